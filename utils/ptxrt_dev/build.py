"""Fills build/."""

import fcntl
import subprocess
import sys

from . import packages
from .paths import BUILD, PTXRT, ROOT, say


def cmake(*arguments: str) -> None:
    """Shows progress while there is nothing to run yet, and otherwise only a failure."""
    if not PTXRT.exists():
        subprocess.run(["cmake", *arguments], cwd=ROOT, stdout=sys.stderr, check=True)
        return
    result = subprocess.run(["cmake", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.stderr.write(result.stdout)
    result.check_returncode()


def product() -> None:
    packages.install_debian(packages.BUILD)
    if not (BUILD / "build.ninja").exists():
        say("building for the first time, which takes a few minutes")
        cmake("--preset", "default")
    targets = ("ptxrt_devicelib", "ptxrt_api", "ptxrt_cpu", "ptxrt")
    cmake("--build", "--preset", "default", "--target", *targets)


def everything() -> None:
    BUILD.mkdir(exist_ok=True)
    # CI starts the linters and the tests together. Whichever comes second must change nothing.
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        product()
        # A toolkit may have been installed since the tests were configured.
        cache = (BUILD / "CMakeCache.txt").read_text()
        if "PTXRT_CUDA_INCLUDE_DIR-NOTFOUND" in cache and packages.has_toolkit():
            cmake("--preset", "default")
        cmake("--build", "--preset", "default")
