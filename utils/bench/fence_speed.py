"""Times the fence that ends each printf record, in one warp and in a grid that fills the device."""

import math
import statistics
from pathlib import Path

from launcher import Launcher
from report import Table

SOURCE = "fence_kernels.cu"
FENCES = ["device_fence", "system_fence", "host_store"]


def fence_rates(
    ptxrt: Path, scratch: Path, is_full_size: bool, seconds: float
) -> tuple[Table, str]:
    """Returns millions of fences a second, and what went wrong if anything did."""
    many, rounds = (8192, 200) if is_full_size else (64, 10)
    rates: Table = {}
    problem = ""
    for warps in (1, many):
        launcher = Launcher(ptxrt, scratch, SOURCE, "ptxrt", seconds / 2)
        options = [f"--arg=zeros:u32:{warps * 16}", f"--arg=u32:{rounds}"]
        run = launcher.run(warps * 32, FENCES * 4, options)
        problem = problem or run.problem
        rates[f"{warps:,} warp(s)"] = [
            math.nan
            if run.problem
            else warps * rounds / statistics.median(run.on_device[name][1:]) / 1000
            for name in FENCES
        ]
    return rates, problem
