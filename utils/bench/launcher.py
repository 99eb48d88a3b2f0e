"""Runs a sequence of the kernels of kernels.cu in one process, and reads their times."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BLOCK = 256
# The first round meets a cold heap, and pays for the driver's set-up unless a launch came before.
ROUNDS = 4
TIME_LINE = re.compile(r"kernel '(.+)' took ([\d.]+) ms on the device, and ([\d.]+) ms")


@dataclass
class Run:
    """By kernel, the milliseconds of each launch that ended."""

    on_device: dict[str, list[float]]
    with_output: dict[str, list[float]]
    output: bytes
    problem: str  # Empty if every launch ended well.


@dataclass
class Launcher:
    ptxrt: Path
    scratch: Path
    runtime: str
    seconds: float

    def run(self, threads: int, kernels: list[str], options: list[str]) -> Run:
        """A run that is too slow keeps the times that it has, and one that fails has none."""
        prebuilt = HERE / f"{self.runtime}.ptx"
        source = (
            [str(prebuilt)] if prebuilt.exists() else [str(HERE / "kernels.cu"), "--no-toolkit"]
        )
        command = [str(self.ptxrt), "run", *source, f"--runtime={self.runtime}", "--time", *options]
        command += [f"--grid={max(threads // BLOCK, 1)}", f"--block={min(threads, BLOCK)}"]
        command += [f"--kernel={name}" for name in kernels]
        out, log = self.scratch / "out", self.scratch / "log"
        problem = ""
        with out.open("wb") as stdout, log.open("wb") as stderr:
            try:
                status = subprocess.call(
                    command, stdout=stdout, stderr=stderr, timeout=self.seconds
                )
            except subprocess.TimeoutExpired:
                status, problem = 0, f"stopped after {self.seconds:.0f} s"
        messages = log.read_text(errors="replace")
        if status != 0:
            last_line = messages.strip().rpartition("\n")[2]
            return Run({}, {}, b"", last_line or f"exit code {status}")
        run = Run({}, {}, out.read_bytes(), problem)
        for name, on_device, with_output in TIME_LINE.findall(messages):
            run.on_device.setdefault(name, []).append(float(on_device))
            run.with_output.setdefault(name, []).append(float(with_output))
        return run
