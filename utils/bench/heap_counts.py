"""Counts the heap's atomics and loads on the CPU device, and measures its space and registers.

docs/reference/performance.md gives the method. Nothing here is timed.
"""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from launcher import BLOCK, HERE, ptx_of, registers
from report import Table, common_options, save, show

KIB, MIB = 1 << 10, 1 << 20
FULL = "--resident=full"
RESIDENT_THREADS = 8448 * 32
CHURN_ROUNDS = 2


@dataclass
class Counts:
    """Of one launch. Atomics and loads are for each warp."""

    atomics: float
    loads: float
    hottest_percent: float
    longest: int
    """The most loads by one thread. Only full residency counts it."""

    @property
    def cost(self) -> float:
        return self.atomics + self.loads


def counts_in(report: str, threads: int) -> list[Counts]:
    # The loader's own kernels have a $ in their names.
    pattern = (
        r"stats of kernel '\w+'.*?global atomics +(\d+).*?([\d.]+)% .*?global loads +(\d+)[^\n]*\s+"
    )
    rows = re.findall(pattern + r"(?:most by one thread +(\d+))?", report, re.S)
    warps = threads / 32
    return [
        Counts(int(atomics) / warps, int(loads) / warps, float(hottest), int(longest or 0))
        for atomics, hottest, loads, longest in rows
    ]


@dataclass
class Bench:
    ptxrt: Path
    ptx: Path
    threads: int
    schedule: list[str]

    def launch(
        self, kernels: str, heap: int, threads: int, size: int, other: int, *options: str
    ) -> subprocess.CompletedProcess[str]:
        command = [str(self.ptxrt), "run", str(self.ptx), "--device=cpu", f"--heap={heap}"]
        command += [f"--kernel={name}" for name in kernels.split()]
        command += [f"--grid={threads // BLOCK}", f"--block={BLOCK}", f"--arg=zeros:u64:{threads}"]
        command += [f"--arg=u64:{size}", f"--arg=u64:{other}", *self.schedule, *options]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr[:2000]}")
        return result

    def count(
        self, kernels: str, heap: int, threads: int, size: int, other: int = 0, *options: str
    ) -> list[Counts]:
        report = self.launch(kernels, heap, threads, size, other, "--stats", *options).stderr
        return counts_in(report, threads)

    def totals(self, kernels: str, heap: int, size: int, other: int = 0) -> list[int]:
        """The bytes and blocks that were handed out, and the blocks that `thin` freed."""
        dump = self.launch(kernels, heap, 1024, size, other, "--dump=totals:u64").stdout
        return [int(number) for number in dump.split()]

    def atomics(self) -> Table:
        rows = {}
        for size in (16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256):
            take, give = self.count("take give", 64 * MIB, self.threads, size)
            warm = self.count("take give_half retake", 64 * MIB, self.threads, size)[-1]
            rows[f"{size} B"] = [take.atomics, give.atomics, warm.atomics * 32 / 15]
        return rows

    def hottest(self) -> Table:
        threads = self.threads * 8
        return {
            f"{size} B": [
                each.hottest_percent
                for each in self.count("take give", max(2 * threads * size, MIB), threads, size)
            ]
            for size in (16, 64, 256, 1024)
        }

    def scaling(self) -> Table:
        rows = {}
        for size in (16, 256, 4 * KIB, 64 * KIB):
            threads = max(min(self.threads // 2, 4 * MIB // size), BLOCK)
            heap = max(64 * MIB, 16 * threads * size)
            base = self.count("take give", heap, threads, size)
            tenfold = self.count("take give", 10 * heap, 10 * threads, size)
            full = self.count("occupy take give", heap, threads, size, heap * 9 // 10)[1:]
            rows[f"{size} B"] = [
                figure
                for small, large, tight in zip(base, tenfold, full, strict=True)
                for figure in (small.cost, large.cost / small.cost, tight.cost / small.cost)
            ]
        return rows

    def nulls(self) -> Table:
        rows = {}
        for size in (256, 4 * KIB, 64 * KIB):
            null = self.count("fill refused", 64 * MIB, self.threads * 8, size)[-1]
            rows[f"{size} B"] = [null.atomics, null.loads]
        return rows

    def contention(self, sizes: list[int], threads: int) -> Table:
        rows = {}
        for size in sizes:
            heap = max(64 * MIB, 3 * threads * size)
            cold, give, churn = self.count(
                "take give churn", heap, threads, size, CHURN_ROUNDS, FULL
            )
            kernels = "take_two give_marked take count_marked"
            run = self.launch(kernels, heap, threads, size, 0, FULL, "--stats", "--dump=totals:u64")
            rows[f"{size} B"] = [
                cold.atomics,
                give.atomics,
                counts_in(run.stderr, threads)[2].atomics,
                100 * int(run.stdout.split()[1]) / threads,
                churn.atomics / CHURN_ROUNDS,
            ]
        return rows

    def scratch(self, crowds: list[int]) -> Table:
        """100 kB takes a run of two pages, and 70 kB a slot of a span."""
        return {
            f"{threads} threads": [
                self.count("scratch", 64 * MIB, threads, size, 0, schedule)[0].cost / 32
                for size, schedule in ((100_000, FULL), (100_000, "--seed=1"), (70_000, FULL))
            ]
            for threads in crowds
        }

    def first_null(self, heap: int) -> Table:
        """A heap of one-page runs is the worst case, as every descriptor matters."""
        page = min(64 * KIB, heap // 1024)
        return {
            f"{size} B": [
                self.count(f"occupy_all {kernel}", heap, BLOCK, size, page, FULL)[-1].longest
                * page
                / heap
                * 1024
                for kernel in ("warp_refused", "lane_refused")
            ]
            for size in (256, page * 5 // 8, page, 2 * page, 16 * page)
        }

    def growth(self, steps: list[int]) -> Table:
        rows = {}
        for step in steps:
            reached, moves, _ = self.totals("grow", 64 * MIB, step)
            rows[f"by {step} B"] = [100 * reached / (64 * MIB), moves]
        return rows

    def worst_sizes(self, sizes: list[int]) -> Table:
        return {
            f"{size} B": [100 * self.totals("fill", 64 * MIB, size)[0] / (64 * MIB)]
            for size in sizes
        }

    def space(self, sizes: list[int]) -> Table:
        heap = 64 * MIB
        rows = {}
        for size in sizes:
            other = 512 if size == 4 * KIB else 4 * KIB
            rows[f"{size} B" if size else "1 B to 8 KiB"] = [
                100 * self.totals(kernels, heap, size, second)[0] / heap
                for kernels, second in (
                    ("fill", 0),
                    ("fill empty forget fill_other", other),
                    ("fill empty take_one", heap * 97 // 100),
                )
            ]
        return rows

    def refill(self, sizes: list[int]) -> Table:
        return {
            f"{size} B": [*self.totals("fill thin forget fill", 64 * MIB, size)[:0:-1]]
            for size in sizes
        }

    def registers(self) -> Table:
        used = registers(self.ptxrt, HERE / "registers.cu")
        return {kernel: [count] for kernel, count in used.items()}


def measure(bench: Bench, is_small: bool, only: list[str] | None) -> dict[str, Table]:
    powers = [4 * KIB, MIB] if is_small else [1 << shift for shift in range(4, 21)]
    costs = ["malloc", "tenfold", "90% full", "free", "tenfold", "90% full"]
    # One byte past a class or a page, and the smallest sizes that no span takes.
    awkward = [
        129,
        257,
        4097,
        4162,
        8193,
        20481,
        32769,
        49933,
        65537,
        99865,
        131073,
        196609,
        262145,
    ]
    crowd = bench.threads if is_small else RESIDENT_THREADS
    parts = {
        "atomics": ("Atomics for each warp", ["malloc", "free", "warm"], bench.atomics),
        "hottest": ("% of atomics on one address", ["malloc", "free"], bench.hottest),
        "scaling": ("Atomics and loads, and ratios", costs, bench.scaling),
        "nulls": ("A null, for each warp", ["atomics", "loads"], bench.nulls),
        "contention": (
            "Atomics for each warp, all resident",
            ["cold", "free", "reuse", "% reused", "churn"],
            lambda: bench.contention([64] if is_small else [16, 256], crowd),
        ),
        "scratch": (
            "Atomics and loads for each thread",
            ["100 kB", "seeded", "70 kB"],
            lambda: bench.scratch([1024] if is_small else [1024, 16384, 262144]),
        ),
        "first_null": (
            "Loads by one thread for 1,024 pages",
            ["in a warp", "alone"],
            lambda: bench.first_null(16 * MIB if is_small else 256 * MIB),
        ),
        "growth": (
            "A block that realloc grows",
            ["% of 64 MiB", "moves"],
            lambda: bench.growth([MIB] if is_small else [4 * KIB, 100_000, MIB]),
        ),
        "worst_sizes": (
            "% of 64 MiB requested and granted",
            ["one size"],
            lambda: bench.worst_sizes([32769] if is_small else awkward),
        ),
        "space": (
            "% of 64 MiB handed out",
            ["at first", "other size", "one block"],
            lambda: bench.space([*powers, 0]),
        ),
        "refill": (
            "Every second block",
            ["freed", "taken again"],
            lambda: bench.refill([4 * KIB] if is_small else [16, 256, 4 * KIB]),
        ),
        "registers": ("Registers on sm_90", ["kernel"], bench.registers),
    }
    return {
        name: show(title, columns, rows())
        for name, (title, columns, rows) in parts.items()
        if only is None or name in only
    }


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--only", nargs="+", metavar="TABLE", help="such as atomics or space")
    parser.add_argument("--seed", help="count under this seeded schedule, which splits warps")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ptx = ptx_of(arguments.ptxrt, "heap_counts.cu", "ptxrt", Path(folder))
        schedule = [f"--seed={arguments.seed}"] if arguments.seed else []
        bench = Bench(arguments.ptxrt, ptx, 1 << (11 if arguments.small else 17), schedule)
        tables = measure(bench, arguments.small, arguments.only)
    save(arguments.json, {"heap_counts": tables})


if __name__ == "__main__":
    main()
