"""Builds all host code with the sanitizers, and runs suites against it."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from . import build, packages, test
from .paths import BUILD, ROOT, say

RUNTIMES = {"address": "asan", "thread": "tsan"}
SUITES = ["api", "check", "cli", "cpu", "runtime", "seed-1", "unit"]
OPTIONS = [
    "exitcode=66",  # ptxrt has no such code
    "print_stacktrace=1",
    "allocator_may_return_null=1",
    "atexit_sleep_ms=0",
    "check_printf=0",  # it warns of the odd formats that the tests give glibc
]
# These tests load our libraries into a program that lacks the sanitizer's runtime.
UNINSTRUMENTED_HOST = re.compile(
    r"%cuda-python|%numba-python|-foffload=|%libcuda|%on_cpu_driver.*(%python|nvptx-none-run)"
)
SKIPPED = [
    "cpu/instructions/differential.test",  # Python loads a library that the wrapped g++ has built
    "check/global_races.cu",  # its lock takes minutes
    # A livelock is detected by a stack that repeats, and an instrumented stack may not.
    "check/synchronisation.cu",
]


def tests_to_skip() -> str:
    files = [path for suite in ("api", "cpu") for path in ROOT.glob(f"test/{suite}/**/*.*")]
    chosen = [
        path for path in files if UNINSTRUMENTED_HOST.search(path.read_text(errors="replace"))
    ]
    names = [str(path.relative_to(ROOT / "test")) for path in chosen]
    return "|".join(map(re.escape, names + SKIPPED))


def wrap_gcc(tree: Path, sanitizer: str) -> None:
    """A test's own program must link the sanitizer's runtime first. lit puts bin/ on PATH."""
    name = f"libclang_rt.{RUNTIMES[sanitizer]}-{os.uname().machine}.so"
    runtime = Path(subprocess.getoutput(f"clang-22 -print-file-name={name}"))
    flag = f"-Wl,--push-state,--no-as-needed,{runtime},--pop-state,-rpath,{runtime.parent}"
    for compiler in ("gcc", "g++"):
        wrapper = tree / "bin" / compiler
        command = shlex.join([shutil.which(compiler) or compiler, flag])
        wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        wrapper.chmod(0o755)


def run(sanitizer: str, names: list[str]) -> int:
    tree = BUILD / "sanitize" / sanitizer
    say(f"building with the {sanitizer} sanitizer in {tree}")
    build.cmake("--preset", sanitizer)
    build.make("ptxrt", "ptxrt_tests", tree=tree)
    wrap_gcc(tree, sanitizer)

    # A test that expects a failure, or that hides stderr, would hide a report too.
    reports = tree / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    options = ":".join([*OPTIONS, f"log_path='{reports}/process'"])
    os.environ.update(ASAN_OPTIONS=options, UBSAN_OPTIONS=options)
    os.environ["TSAN_OPTIONS"] = f"{options}:suppressions='{ROOT}/test/sanitize/races.supp'"
    status = test.run_lit(tree, [test.in_build_tree(tree, name) for name in names])
    found = sorted(reports.iterdir())
    if found:
        print(found[0].read_text(errors="replace"))
        say(f"{len(found)} process(es) left a report in {reports}; one is above")
    return status or int(bool(found))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        usage="utils/dev sanitize [address|thread] [SUITE or FILE]...",
        description=f"By default both sanitizers, and the suites {' '.join(SUITES)}.",
    )
    parser.add_argument("names", nargs="*", help=argparse.SUPPRESS)
    words = parser.parse_args(arguments).names
    sanitizers = [word for word in words if word in RUNTIMES] or list(RUNTIMES)
    names = [word for word in words if word not in RUNTIMES] or SUITES
    packages.install_debian(packages.BUILD + packages.TEST)
    known_leaks = ROOT / "test/sanitize/leaks.supp"
    os.environ["LSAN_OPTIONS"] = f"suppressions='{known_leaks}':print_suppressions=0"
    os.environ["LIT_FILTER_OUT"] = tests_to_skip()
    return max([run(sanitizer, names) for sanitizer in sanitizers])
