"""Runs a .cu file as each compiler builds it, and prints the output once if all agree."""

import argparse
import difflib
import subprocess
import sys
import tempfile
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
parser.add_argument("--ptxrt", required=True)
parser.add_argument("--nvcc", help="without it, the builds that need a toolkit are left out")
parser.add_argument("--toolkit-only", action="store_true", help="the prelude is not enough")
parser.add_argument("--no-fast-math", action="store_true", help="it would change the output")
parser.add_argument("source")
options, launch = parser.parse_known_args()


def builds(ptx):
    """Yields the name of each build, and the arguments that make `ptxrt run` use it."""
    if not options.toolkit_only:
        for level in ("-O0", "-O1", "-O2", "-O3"):
            for flags in ([level], [level, "-g"]):
                yield f"clang {flags}", [options.source, "--no-toolkit", *flags]
    if not options.nvcc:
        return
    for flags in [["-O2"]] + [["-O0", "-g"]] * options.toolkit_only:
        yield f"clang {flags} with the toolkit", [options.source, *flags]
    for flags in [[], ["-G"]] + [["--use_fast_math"]] * (not options.no_fast_math):
        command = [options.nvcc, "-ptx", "-arch=sm_90", "-std=c++20", "-w", *flags]
        subprocess.run([*command, options.source, "-o", ptx], check=True)
        yield f"nvcc {flags}", [ptx, "--runtime", "driver"]


with tempfile.TemporaryDirectory() as folder:
    first = None
    for name, arguments in builds(Path(folder) / "kernel.ptx"):
        command = [options.ptxrt, "run", "--timeout", "120", *arguments, *launch]
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if result.returncode != 0:
            sys.exit(f"{name}: exit code {result.returncode}")
        lines = result.stdout.splitlines(keepends=True)
        first = first or (name, lines)
        if lines != first[1]:
            sys.exit("".join(difflib.unified_diff(first[1], lines, first[0], name)))
    sys.stdout.writelines(first[1])
