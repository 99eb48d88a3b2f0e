"""Builds a .cu file with clang and with nvcc, and runs PTX with and without the checker."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

CHECKED = {"PTXRT_CPU_CHECK": "1", "PTXRT_CPU_SEED": "1"}

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--ptxrt", required=True)
parser.add_argument("--nvcc", required=True)
parser.add_argument("--scratch", required=True, type=Path, help="a folder for what is built")
parser.add_argument("--compiler", action="append", help="with options, as in 'nvcc -G'")


def builds(options, source, clang_flags=(), nvcc_flags=()):
    """Yields the path of each PTX file."""
    options.scratch.mkdir(parents=True, exist_ok=True)
    for choice in options.compiler or ["clang", "nvcc"]:
        compiler, *extra = choice.split()
        ptx = options.scratch / f"{compiler}{''.join(extra)}.ptx"
        if compiler == "clang":
            command = [options.ptxrt, "compile", "--runtime", "driver", "--arch", "sm_90", *extra]
            command += [source, "-o", ptx, "--", *clang_flags]
        else:
            command = [options.nvcc, "-ptx", "-arch=sm_90", "-std=c++20", "-w", *extra]
            command += [source, "-o", ptx, *nvcc_flags]
        subprocess.run(command, check=True)
        yield ptx


def runs(options, ptx, *arguments):
    """Yields the name and output of a plain run, then of a checked one on a seeded schedule."""
    command = [options.ptxrt, "run", "--timeout", "300", "--runtime", "driver", ptx, *arguments]
    for name, modes in ((ptx.name, {}), (f"{ptx.name}, checked", CHECKED)):
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | modes)
        if result.returncode != 0:
            sys.exit(f"{name}: exit code {result.returncode}")
        yield name, result.stdout
