"""Times the CPU device beside PoCL, and measures --check, peak memory and load time.

docs/reference/performance.md gives the method. Each mode and each peak of memory needs a process
of its own.
"""

import ctypes
import math
import multiprocessing
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from cuda_driver import Driver
from growing_ptx import HEADER, SHAPES
from launcher import ptx_of
from report import Table, common_options, save, show
from workloads import TILE, Pocl, on_cpu_device, tensor_core_workloads, workloads

SCALES = (1, 2, 4, 8)

T = TypeVar("T")


def subprocess_with(settings: dict[str, str]) -> ProcessPoolExecutor:
    """A new process, with these variables added to its environment."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, set_environment, (settings,))


def in_subprocess(settings: dict[str, str], function: Callable[..., T], *arguments: Any) -> T:
    with subprocess_with(settings) as pool:
        return pool.submit(function, *arguments).result()


def set_environment(settings: dict[str, str]) -> None:
    os.environ.update(settings)


def median_milliseconds(launches: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """Interleaves the launches, so that noise affects all alike. The first round only compiles."""
    times = [[launch() for launch in launches] for _ in range(rounds + 1)]
    return [1000 * statistics.median(column) for column in zip(*times[1:], strict=True)]


def with_ratios(rows: Table) -> Table:
    """Adds the first column over each other, and a row of their geometric means."""
    ratios = {name: [first / other for other in rest] for name, (first, *rest) in rows.items()}
    means = [statistics.geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
    return {**{name: row + ratios[name] for name, row in rows.items()}, "geometric mean": means}


@dataclass(frozen=True)
class Bench:
    library: Path
    ptx: str
    is_small: bool

    def beside_pocl(self) -> tuple[str, Table]:
        driver, pocl = Driver(self.library), Pocl()
        return pocl.name, {
            work.name: median_milliseconds(
                [on_cpu_device(driver, self.ptx, work), pocl.prepare(work)], 7
            )
            for work in workloads(64 if self.is_small else 1024)
        }

    def tensor_cores(self, ptx: str) -> Table:
        driver = Driver(self.library)
        plain = next(w for w in workloads(64 if self.is_small else 512) if w.name == "matmul")
        in_fmas = on_cpu_device(driver, self.ptx, plain)
        return {
            work.name: median_milliseconds([on_cpu_device(driver, ptx, work), in_fmas], 7)
            for work in tensor_core_workloads(plain)
        }

    def launch(self, name: str) -> float:
        return launches_of(self)[name]()

    def in_modes(self, modes: Sequence[dict[str, str]]) -> Table:
        """Each mode has a process, and they take turns."""

        def launch_in(pool: ProcessPoolExecutor, name: str) -> float:
            return pool.submit(self.launch, name).result()

        with ExitStack() as stack:
            pools = [stack.enter_context(subprocess_with(settings)) for settings in modes]
            return {
                work.name: median_milliseconds(
                    [partial(launch_in, pool, work.name) for pool in pools],
                    1 if self.is_small else 15,
                )
                for work in workloads(TILE)
            }

    def peak_mebibytes(self, blocks: int) -> float:
        """Of a kernel with shared memory and barriers, whose buffers do not grow with the grid."""
        driver = Driver(self.library)
        counts = driver.allocate(1024)
        driver.write(counts, bytes(1024))
        arguments = [ctypes.c_int(0), counts, counts]
        driver.run(driver.load(self.ptx), "histogram", (blocks, 1), (2, 1), arguments)
        # getrusage would count the process that started this one.
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024

    def load_times(self) -> Table:
        driver = Driver(self.library)
        data = driver.allocate(4096)

        def load_and_launch(ptx: str) -> float:
            driver.write(data, bytes(4096))
            start = time.process_time()
            module = driver.load(HEADER + ptx)
            for name in re.findall(r"\.entry (\w+)", ptx):
                driver.run(module, name, (1, 1), (1, 1), [data])
            seconds = time.process_time() - start
            driver.call("cuModuleUnload", module)
            return seconds

        rows = {}
        for name, shape in SHAPES.items():
            loads = [partial(load_and_launch, shape(scale)) for scale in SCALES]
            times = median_milliseconds(loads, 1 if self.is_small else 3)
            rows[name] = [*times, math.log(times[-1] / times[0], SCALES[-1])]
        return rows


@cache
def launches_of(bench: Bench) -> dict[str, Callable[[], float]]:
    driver = Driver(bench.library)
    return {
        work.name: on_cpu_device(driver, bench.ptx, work)
        for work in workloads(64 if bench.is_small else 256)
    }


def measure(ptxrt: Path, is_small: bool, scratch: Path) -> dict[str, Table]:
    """Prints each table as it is measured, and returns them all."""
    ptx = ptx_of(ptxrt, "cpu_kernels.cu", "ptxrt", scratch)
    folder = subprocess.check_output([ptxrt, "config", "--cpu-driver-dir"], text=True).strip()
    bench = Bench(Path(folder) / "libcuda.so.1", ptx.read_text(), is_small)
    check, fibers = {"PTXRT_CPU_CHECK": "1"}, {"PTXRT_CPU_ENGINE": "optimized"}
    tables = {}

    peer, rows = in_subprocess({}, bench.beside_pocl)
    tables["pocl"] = show(peer, ["ptxrt ms", "PoCL ms", "ptxrt/PoCL"], with_ratios(rows))

    matrices = ptx_of(ptxrt, "matrix_kernels.cu", "ptxrt", scratch, "--arch=sm_80").read_text()
    tables["tensor_cores"] = show(
        "Tensor cores",
        ["ms", "FMAs, ms", "ratio"],
        with_ratios(in_subprocess({}, bench.tensor_cores, matrices)),
    )

    tables["check"] = show(
        "--check",
        ["check ms", "plain ms", "fibers ms", "over plain", "over fibers"],
        with_ratios(bench.in_modes([check, {}, fibers])),
    )

    counts = (10**3, 10**4 if is_small else 10**6)
    engines = {"loops": {"PTXRT_CPU_ENGINE": "loops"}, "fibers": fibers, "--check": check | fibers}
    tables["memory"] = show(
        "Peak MiB, by blocks",
        [str(count) for count in counts],
        {
            name: [in_subprocess(settings, bench.peak_mebibytes, count) for count in counts]
            for name, settings in engines.items()
        },
    )

    tables["load"] = show(
        "Load and first launch, ms",
        [*(f"{scale} x PTX" for scale in SCALES), "exponent"],
        in_subprocess({}, bench.load_times),
    )
    return tables


def main() -> None:
    arguments = common_options(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = measure(arguments.ptxrt, arguments.small, Path(scratch))
    save(arguments.json, {"cpu_speed": tables})


if __name__ == "__main__":
    main()
