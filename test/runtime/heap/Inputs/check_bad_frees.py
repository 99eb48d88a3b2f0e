"""check_bad_frees.py COMMAND...: runs each kernel of bad_free.cu on slots, a span and a run."""

import subprocess
import sys

SLOT, LARGE_SLOT, SPAN, RUN = 48, 4096, 40000, 250000
KERNELS = {
    "twice": ([SLOT, LARGE_SLOT, SPAN, RUN], []),
    "twice_after_all": ([LARGE_SLOT], []),
    "inner": ([SLOT, SPAN, RUN], []),
    "never_handed_out": ([SLOT], []),
    "realloc_freed": ([SLOT, RUN], []),
    "realloc_inner": ([SLOT], []),
    "two_lanes": ([SLOT, RUN], ["--block=32"]),
    "one_lane_again": ([SLOT], ["--block=32"]),
    "two_warps": ([SLOT, RUN], ["--grid=2"]),
}

for kernel, (sizes, shape) in KERNELS.items():
    for size in sizes:
        command = [*sys.argv[1:], f"--kernel={kernel}", f"--arg=u64:{size}", *shape]
        result = subprocess.run(command, capture_output=True, text=True)
        notice = f"ptxrt: a thread freed {result.stdout.strip()}, which is not a live heap block"
        assert result.returncode == 1 and notice in result.stderr, result
