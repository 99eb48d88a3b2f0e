"""Runs a sequence of kernels in one process of `ptxrt run`, and reads what it measured."""

import os
import re
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

HERE = Path(__file__).resolve().parent
BLOCK = 256
RUNTIMES = ("ptxrt", "driver")
TIME_LINE = re.compile(r"kernel '(.+)' took ([\d.]+) ms on the device, and ([\d.]+) ms")


@dataclass
class Run:
    output: Path
    lines: int
    messages: str
    peak_bytes: int
    problem: str  # Empty if every launch ended well.
    # By kernel, the milliseconds of each launch that ended.
    on_device: dict[str, list[float]] = field(default_factory=dict)
    with_output: dict[str, list[float]] = field(default_factory=dict)


def device_name(ptxrt: Path) -> str:
    wanted = os.environ.get("PTXRT_DEVICE", "auto").replace("auto", "")
    listing = subprocess.run([ptxrt, "devices"], capture_output=True, text=True, check=True)
    for line in listing.stdout.splitlines():
        if line.startswith(wanted):
            return line.split(maxsplit=1)[1]
    sys.exit(f"bench: there is no device '{wanted}'\n{listing.stderr}")


def announce_device(ptxrt: Path) -> tuple[str, bool]:
    """Returns its name, and whether it is a GPU."""
    name = device_name(ptxrt)
    is_gpu = "CPU device" not in name
    print(name, flush=True)
    if not is_gpu:
        print("Not measured on a GPU: `driver` is the CPU device's version of NVIDIA's runtime.")
    return name, is_gpu


def registers(ptxrt: Path, source: Path, runtime: str = "ptxrt") -> dict[str, int]:
    """Of each kernel on sm_90. There are none without ptxas."""
    command = [str(ptxrt), "inspect", str(source), "--arch=sm_90", f"--runtime={runtime}"]
    report = subprocess.check_output(command, text=True)
    found = re.findall(r"^kernel (\w+).*?registers: +(\d+)", report, re.S | re.M)
    return {kernel: int(count) for kernel, count in found}


def ptx_of(ptxrt: Path, source: str, runtime: str, folder: Path, *more: str) -> Path:
    """Compiles into `folder`, unless that is done. The GPU bundle comes with its PTX."""
    name = f"{Path(source).stem}.{runtime}.ptx"
    ptx = HERE / name if (HERE / name).exists() else folder / name
    if not ptx.exists():
        options = ["--no-toolkit", f"--runtime={runtime}", *more, "-o", str(ptx)]
        subprocess.run([ptxrt, "compile", source, *options], cwd=HERE, check=True)
    return ptx


def count_lines(stream: IO[bytes]) -> int:
    return sum(piece.count(b"\n") for piece in iter(partial(stream.read, 1 << 20), b""))


@dataclass
class Launcher:
    ptxrt: Path
    scratch: Path
    source: str
    runtime: str
    seconds: float

    def run(
        self, threads: int, kernels: list[str], options: list[str], to_file: bool = True
    ) -> Run:
        """A run that is too slow keeps the times that it has, and one that fails has none.

        The output goes to a file, or with `to_file` false through a pipe, and is only counted.
        """
        ptx = ptx_of(self.ptxrt, self.source, self.runtime, self.scratch)
        command = [str(self.ptxrt), "run", str(ptx), f"--runtime={self.runtime}", "--time"]
        command += [f"--grid={max(threads // BLOCK, 1)}", f"--block={min(threads, BLOCK)}"]
        command += [*options, *(f"--kernel={name}" for name in kernels)]
        out, log = self.scratch / "out", self.scratch / "log"
        with (
            out.open("wb") as file,
            log.open("wb") as stderr,
            subprocess.Popen(
                command, stdout=file if to_file else subprocess.PIPE, stderr=stderr
            ) as process,
        ):
            timer = threading.Timer(self.seconds, os.kill, (process.pid, signal.SIGKILL))
            timer.daemon = True
            timer.start()
            piped = count_lines(process.stdout) if process.stdout else 0
            # Only wait4 reports the peak memory of one child.
            _, status, usage = os.wait4(process.pid, 0)
            timer.cancel()
            process.returncode = os.waitstatus_to_exitcode(status)
        with out.open("rb") as written:
            lines = piped + count_lines(written)
        run = Run(out, lines, log.read_text(errors="replace"), usage.ru_maxrss << 10, "")
        if process.returncode == -signal.SIGKILL:
            run.problem = f"out of memory, or stopped after {self.seconds:.0f} s"
        elif process.returncode != 0:
            last_line = run.messages.strip().rpartition("\n")[2]
            run.problem = last_line or f"exit code {process.returncode}"
            return run
        for name, on_device, with_output in TIME_LINE.findall(run.messages):
            run.on_device.setdefault(name, []).append(float(on_device))
            run.with_output.setdefault(name, []).append(float(with_output))
        return run
