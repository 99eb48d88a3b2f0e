"""The paths of a checkout, and the messages of utils/dev."""

import re
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PTXRT = BUILD / "bin/ptxrt"
LINTERS = ROOT / ".tools/linters"
TOOLKIT = ROOT / ".tools/cuda"
DISASSEMBLER = ROOT / ".tools/disassembler"
NUMBA = ROOT / ".tools/numba"
PYTHON = ROOT / ".tools/python"
RUST = ROOT / ".tools/rust"
ZIG = ROOT / ".tools/zig"


def cached(variable: str) -> str:
    """The variable's value in CMake's cache, or the empty string."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    found = re.search(rf"^{variable}:\w+=(.*)$", cache, re.MULTILINE)
    return found[1] if found else ""


def llvm_tool(name: str) -> Path:
    """A program of the LLVM that the build found."""
    return Path(cached("PTXRT_CLANG")).resolve().with_name(name)


def say(message: str) -> None:
    """Prints to stderr, because stdout carries the output of kernels and the results."""
    print(f"utils/dev: {message}", file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    """Exits with 2, ptxrt's code for bad input. From `run`, 1 would mean that a kernel failed."""
    say(message)
    sys.exit(2)
