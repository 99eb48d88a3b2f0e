"""Measures printf on the device that PTXRT_DEVICE names. A row's target is in its brackets.

docs/reference/performance.md gives the method.
"""

import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fence_speed import FENCES, fence_rates
from launcher import BLOCK, RUNTIMES, Launcher, Run, announce_device, ptx_of
from printf_counts import FORMATS, SOURCE, counts
from report import Table, common_options, save, show

MIB = 1 << 20
EVERY_LANE = "--arg=u32:0"
# NVIDIA does not document the size of its records, so lines are also counted.
DRIVER_BYTES_PER_LINE = 400


@dataclass
class Sizes:
    recorded: int  # Lines that the drain is timed on.
    streamed: int
    sorted: int
    filed: int
    filed_by_one_lane: int
    unreached: int  # Threads.
    steps: int


def in_blocks(threads: int) -> int:
    return math.ceil(threads / BLOCK) * BLOCK


SMALL = Sizes(1 << 10, 1 << 12, 1 << 12, 1 << 10, 1 << 6, 1 << 8, 10)
ON_CPU = Sizes(1 << 18, 10**7, 1 << 21, 1 << 18, 1 << 14, 1 << 14, 1000)
ON_GPU = Sizes(1 << 18, 10**8, 10**7, 10**7, 10**6, 1 << 20, 10000)


def ratios(first: list[float], second: list[float]) -> list[float]:
    return [a / b if b else math.nan for a, b in zip(first, second, strict=True)]


@dataclass
class Bench:
    ptxrt: Path
    scratch: Path
    sizes: Sizes
    deadline: float
    notes: list[str] = field(default_factory=list)
    has_failed: bool = False

    def time_for_one_run(self) -> float:
        return max(self.deadline - time.monotonic(), 0) / 3

    def fail(self, note: str) -> None:
        self.notes.append(note)
        self.has_failed = True

    def run(
        self,
        runtime: str,
        threads: int,
        kernels: list[str],
        options: list[str],
        lines: int,
        to_file: bool = True,
    ) -> Run | None:
        """A run that loses a line gives no figure."""
        launcher = Launcher(self.ptxrt, self.scratch, SOURCE, runtime, self.time_for_one_run())
        run = launcher.run(threads, kernels, options, to_file)
        if not run.problem and run.lines == lines:
            return run
        problem = run.problem or f"{run.lines} of {lines} lines arrived"
        self.notes.append(f"{kernels[-1]}, {runtime}, {threads} threads: {problem}")
        self.has_failed |= runtime == "ptxrt"
        return None

    def drain(self, program: Path) -> Table:
        ptx = ptx_of(self.ptxrt, SOURCE, "ptxrt", self.scratch)
        folder = self.ptxrt.resolve().parents[1] / "lib/ptxrt/cpu"
        command = [str(program), str(ptx), str(folder), str(self.sizes.recorded // BLOCK)]
        try:
            output = subprocess.check_output(command, text=True, timeout=self.time_for_one_run())
        except subprocess.SubprocessError as problem:
            self.fail(f"drain: {problem}")
            return {}
        rows: Table = {}
        for line in output.splitlines():
            _, measure, nanoseconds = line.split("\t")
            rows.setdefault(measure, []).append(float(nanoseconds))
        table: Table = {}
        over_snprintf = {
            f"{option}/snprintf (<= {most})": ratios(rows[option], rows["snprintf"])
            for option, most in (("--json", 0.5), ("--collapse", 1))
        }
        for lanes, target in (("", " (>= 11, 5, 12)"), ("one lane, ", " (>= 8, 3, 2)")):
            ours, baseline = (rows.pop(lanes + name) for name in ("drain", "snprintf"))
            table |= {f"{lanes}drain": ours, f"{lanes}snprintf": baseline}
            table[f"{lanes}snprintf/drain{target}"] = ratios(baseline, ours)
        table |= {f"drain {measure}": times for measure, times in rows.items()}
        return table | over_snprintf

    def peak(self, name: str, lines: int, *options: str, to_file: bool = False) -> float:
        lines = in_blocks(lines)
        run = self.run("ptxrt", lines, [name], [EVERY_LANE, *options], lines, to_file)
        return run.peak_bytes / MIB if run else math.nan

    def memory(self) -> Table:
        # A ring's pages count once they are touched, and even the short run fills a small one.
        ring = "--buffer=64K" if self.sizes is SMALL else "--buffer=1M"
        few, many = self.sizes.streamed // 100, self.sizes.streamed
        short, long = ([self.peak(name, n, ring) for name in FORMATS] for n in (few, many))
        over_text = []
        for name, base in zip(FORMATS, short, strict=True):
            held = self.peak(name, self.sizes.sorted, ring, "--sort", to_file=True) - base
            over_text.append(held * MIB / max((self.scratch / "out").stat().st_size, 1))
        return {
            f"{few:,} lines": short,
            f"{many:,} lines": long,
            "long/short (flat)": ratios(long, short),
            f"--sort of {self.sizes.sorted:,}, over its text": over_text,
        }

    def to_file(self, lines: int, lanes: int, runtime: str, name: str) -> float:
        """NVIDIA's buffer is emptied between launches, so several serve if one loses lines."""
        for launches in (1,) if runtime == "ptxrt" else (1, 10):
            threads = in_blocks(lines // launches * 32 // lanes)
            each = threads * lanes // 32
            options = [f"--arg=u32:{32 - lanes}"]
            if runtime == "driver":
                options.append(f"--buffer={each * DRIVER_BYTES_PER_LINE + MIB}")
            kernels = ["toggle_mute", name, "toggle_mute", *[name] * launches]
            if run := self.run(runtime, threads, kernels, options, each * launches):
                if launches > 1:
                    self.notes.append(f"{name}, {runtime}: timed as {launches} launches instead")
                return sum(run.with_output[name][1:])
        return math.nan

    def fences(self) -> Table:
        rates, problem = fence_rates(
            self.ptxrt, self.scratch, self.sizes is ON_GPU, self.time_for_one_run()
        )
        if problem:
            self.fail(f"fences: {problem}")
        return rates

    def unreached(self, runtime: str, name: str) -> float:
        threads, kernel = self.sizes.unreached, f"unreached_{name}"
        options = [f"--arg=random:f32:{threads}", f"--arg=u32:{self.sizes.steps}"]
        run = self.run(runtime, threads, [kernel] * 22, options, lines=0)
        return statistics.median(run.on_device[kernel][1:]) if run else math.nan


def by_runtime(measure: Callable[[str, str], float]) -> Table:
    """Interleaves the runtimes, so that both run at the same clock speeds."""
    pairs = [[measure(runtime, name) for runtime in RUNTIMES] for name in FORMATS]
    return {runtime: [pair[at] for pair in pairs] for at, runtime in enumerate(RUNTIMES)}


def measure(bench: Bench, drain_program: Path) -> Iterator[tuple[str, Table]]:
    """The figures that need a GPU come first, in case the time runs out."""
    for key, lines, lanes, who, target in (
        ("to_file", bench.sizes.filed, 32, "", " (>= 10 on a GPU)"),
        ("one_lane_to_file", bench.sizes.filed_by_one_lane, 1, ", one lane", ""),
    ):
        rows = by_runtime(partial(bench.to_file, lines, lanes))
        rows[f"driver/ptxrt{target}"] = ratios(rows["driver"], rows["ptxrt"])
        yield key, show(f"ms to file {lines:,} lines{who}", FORMATS, rows)
    rows = by_runtime(bench.unreached)
    rows["% more than driver (<= 1 on a GPU)"] = [
        100 * (ratio - 1) for ratio in ratios(rows["ptxrt"], rows["driver"])
    ]
    yield "unreached", show("ms with a printf never reached", FORMATS, rows)
    yield "fences", show("Million fences a second", FENCES, bench.fences())
    yield "drain", show("CPU ns a line, on one core", FORMATS, bench.drain(drain_program))
    yield "counts", show("A full warp's call", FORMATS, counts(bench.ptxrt, bench.scratch))
    yield "memory", show("Peak MiB of the host", FORMATS, bench.memory())


def main() -> int:
    parser = common_options(__doc__)
    parser.add_argument("--drain", type=Path, required=True, help="the drain_bench program")
    parser.add_argument("--seconds", type=float, default=3600, help="the time allowed in all")
    parser.add_argument("--streamed", type=int, help="the lines of the long run")
    arguments = parser.parse_args()
    deadline = time.monotonic() + arguments.seconds
    device, is_gpu = announce_device(arguments.ptxrt)
    sizes = SMALL if arguments.small else ON_GPU if is_gpu else ON_CPU
    sizes.streamed = arguments.streamed or sizes.streamed
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.ptxrt, Path(scratch), sizes, deadline)
        figures: dict[str, object] = {"formats": FORMATS, "notes": bench.notes}
        for key, table in measure(bench, arguments.drain):
            figures[key] = table
            save(arguments.json, {"device": device, "printf": figures})
    print(*bench.notes, sep="\n")
    return 1 if bench.has_failed else 0


if __name__ == "__main__":
    sys.exit(main())
