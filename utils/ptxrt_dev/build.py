"""Configures and builds build/."""

import fcntl
import os
import re
import subprocess
import sys
from pathlib import Path

from . import packages
from .paths import BUILD, ROOT, cached, fail, say

PRODUCT = ("ptxrt_devicelib", "ptxrt_api", "ptxrt_cudart", "ptxrt_cpu", "ptxrt_clang", "ptxrt")
NOTHING_DONE = re.compile(r"Re-checking globbed directories|ninja: no work to do")


def cmake(*arguments: str) -> None:
    """Runs CMake, and prints its output only if it fails."""
    result = subprocess.run(["cmake", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.stderr.write(result.stdout)
    result.check_returncode()


def make(*targets: str, tree: Path = BUILD) -> None:
    """Builds the targets and prints each step. It prints nothing if they are up to date."""
    command = ["cmake", "--build", str(tree), "--target", *targets]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as builder:
        for line in builder.stdout or ():
            if not NOTHING_DONE.search(line):
                sys.stderr.write(line)
    if builder.returncode != 0:
        fail("the build failed")


def configure() -> None:
    # A run under sudo leaves ninja's log to root.
    for path in (BUILD, BUILD / ".ninja_log") if BUILD.exists() else (ROOT,):
        if path.exists() and not os.access(path, os.W_OK):
            fail(f"cannot write to {path}; take over {ROOT} with chown -R, or work in a copy")
    if not (BUILD / "build.ninja").exists():
        say("building for the first time, which takes a few minutes")
        cmake("--preset", "default")
    elif Path(cached("CMAKE_HOME_DIRECTORY")).resolve() != ROOT:
        # CMake's files hold absolute paths, so a copy would build the original's sources.
        say("the checkout has moved, so it is built again")
        cmake("--preset", "default", "--fresh")


def product() -> None:
    packages.install_debian(packages.BUILD)
    configure()
    make(*PRODUCT)


def everything(*extra_targets: str) -> None:
    packages.install_debian(packages.BUILD)
    # CI starts the linters and the tests together. Whichever comes second must change nothing.
    with (ROOT / "CMakeLists.txt").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        configure()
        # A toolkit may have been installed since the tests were configured.
        if cached("PTXRT_CUDA_INCLUDE_DIR").endswith("NOTFOUND") and packages.has_toolkit():
            cmake(str(BUILD))
        make("all", *extra_targets)
