"""What bench.py measures. A case fills its rows with one run for each runtime."""

import statistics
from dataclasses import dataclass, field

from launcher import Launcher

# The first round meets a cold heap, and pays for the driver's set-up unless a launch came before.
ROUNDS = 4
SOURCE = "kernels.cu"
RECORD = 16
DEFAULT_HEAP = 64 << 20


@dataclass
class Row:
    name: str
    threads: int
    # These are by allocator: ptxrt, driver or bump.
    milliseconds: dict[str, float] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def record(self, allocator: str, times: list[float], problem: str) -> None:
        if times:
            self.milliseconds[allocator] = statistics.median(times)
        if problem:
            self.problems[allocator] = problem


@dataclass
class Heap:
    name: str
    threads: int
    smallest: int
    largest: int
    kernel: str = "allocate"
    one_lane: bool = False
    # If this is set, the threads ask for more than the heap has.
    exhausted_heap: int | None = None

    def __post_init__(self) -> None:
        names = [f"{self.name}, cold", f"{self.name}, warm"]
        if self.kernel == "allocate":
            names = [f"malloc {name}" for name in names] + [f"free {self.name}"]
        self.rows = [Row(name, self.threads) for name in names]

    def options(self) -> list[str]:
        # Half the heap is the bump's arena, which must hold all that a kernel ever takes.
        blocks = {"allocate": 1, "churn": 8, "grow": 2}[self.kernel]
        callers = self.threads // 32 if self.one_lane else self.threads
        heap = self.exhausted_heap or max(2 * callers * blocks * (self.largest + 128), DEFAULT_HEAP)
        plan = [f"zeros:u64:{self.threads}", f"u64:{heap // 2}"]
        plan += [f"u32:{size // RECORD}" for size in (self.smallest, self.largest)]
        plan += [f"u32:{31 * self.one_lane}", f"bool:{'true' if self.exhausted_heap else 'false'}"]
        return [f"--heap={heap}", f"--arg=struct({';'.join(plan)})", "--dump=nulls:u32"]

    def measure(self, launcher: Launcher) -> None:
        """The bump allocator runs after ptxrt's rounds, in the same process."""
        on_heap, on_bump = f"{self.kernel}<heap>", f"{self.kernel}<bump>"
        checks = ["mark", "verify"] if self.kernel == "allocate" else ["verify"]
        kernels = [on_heap, "release", "start"] + [on_heap, *checks, "release"] * ROUNDS
        if launcher.runtime == "ptxrt":
            kernels += ["reset_arena", on_bump, *checks] * ROUNDS
        run = launcher.run(self.threads, kernels, self.options())

        verified = len(run.on_device.get("verify", []))
        taken, freed = (run.on_device.get(name, [])[1:][:verified] for name in (on_heap, "release"))
        bumped = [] if run.problem else run.on_device.get(on_bump, [])[1:]
        for row, times in zip(self.rows, [taken[:1], taken[1:], freed[1:] or freed], strict=False):
            row.record(launcher.runtime, times, run.problem)
            row.record("bump", bumped, "")
        if self.exhausted_heap and not run.problem:
            granted = (self.threads - int(run.output.read_text()) / ROUNDS) * self.largest
            self.rows[1].notes[launcher.runtime] = f"{granted / self.exhausted_heap:.0%} handed out"


def small_cases() -> list[Heap]:
    """One of each kind."""
    return [
        Heap("16 B", 1, 16, 16),
        Heap("mixed, one lane", 1024, 16, 4096, one_lane=True),
        Heap("to exhaustion", 512, 4096, 4096, exhausted_heap=1 << 20),
        Heap("churn", 256, 16, 256, "churn"),
        Heap("graph", 256, 16, 1024, "grow"),
    ]


def all_cases(threads: int) -> list[Heap]:
    """Those on which NVIDIA's heap may use up its time come last."""
    return [
        *(Heap("16 B", 16**power, 16, 16) for power in range(5) if 16**power < threads),
        *(Heap(f"{size} B, one lane", threads, size, size, one_lane=True) for size in (16, 1024)),
        *(Heap(f"{16 << shift} B", threads, 16 << shift, 16 << shift) for shift in range(9)),
        Heap("mixed", threads, 16, 4096),
        Heap("churn", threads, 16, 256, "churn"),
        Heap("graph", threads, 16, 1024, "grow"),
        Heap("to exhaustion", threads, 256, 256, exhausted_heap=threads * 64),
    ]
