"""prepare.py PTXRT: precomputes, for the GPU bundle, whatever needs clang, ptxas or LLVM."""

import json
import sys
import tempfile
from pathlib import Path

import cases
import fence_speed
import printf_counts
import program_speed
from launcher import HERE, RUNTIMES, ptx_of

if __name__ == "__main__":
    ptxrt = Path(sys.argv[1])
    for source in (cases.SOURCE, printf_counts.SOURCE):
        for runtime in RUNTIMES:
            ptx_of(ptxrt, source, runtime, HERE)
    ptx_of(ptxrt, fence_speed.SOURCE, "ptxrt", HERE)
    compiler = program_speed.compilers()[-1]
    for source in program_speed.SOURCES:
        program_speed.program_of(ptxrt, source, compiler, HERE)
    with tempfile.TemporaryDirectory() as scratch:
        printf_counts.SAVED.write_text(json.dumps(printf_counts.count(ptxrt, Path(scratch))))
