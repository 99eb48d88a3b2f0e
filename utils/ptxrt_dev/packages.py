"""Installs what is missing: from Debian, and from conda-forge into .tools/."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .paths import DISASSEMBLER, LINTERS, NUMBA, PYTHON, TOOLKIT, ZIG, fail, say

BUILD = [
    "clang-22",
    "cmake",
    "libboost-context-dev",
    "libboost-filesystem-dev",
    "libclc-22",
    "libcli11-dev",
    "libfast-float-dev",
    "libfmt-dev",
    "libgtest-dev",
    "liblz4-dev",
    "libzstd-dev",
    "llvm-16",
    "llvm-22-dev",
    "llvm-22-tools",
    "newlib-source",
    "ninja-build",
    "nlohmann-json3-dev",
]
PACKAGE = ["dpkg-dev", "file"]
# clang needs the first to build a whole CUDA program.
BUNDLE = ["clang-tools-22", "patchelf"]
# nvcc preprocesses with gcc, and the install tests build as a user would.
TEST = [
    "g++",
    "gcc-12-offload-nvptx",
    "git",
    "libclang-rt-22-dev",
    "llvm-19",
    "make",
    "nvptx-tools",
    "pkgconf",
    "python3-numpy",
    *PACKAGE,
    *BUNDLE,
]
LINT = ["clang-format-22", "clang-tidy-22", "git", "libclang-22-dev"]
BENCH = ["pocl-opencl-icd", "python3-numpy", "python3-pyopencl"]

PYTHON_VERSION = "3.11"


def install_debian(names: list[str]) -> None:
    script = Path(__file__).with_name("install_debian.sh")
    if status := subprocess.call([script, *dict.fromkeys(names)]):
        sys.exit(status)


def install_conda(prefix: Path, names: list[str], *, alone: bool = False) -> None:
    """With `alone`, adds to an environment, and leaves out what the packages depend on."""
    say(f"installing {' '.join(names)} from conda-forge into {prefix}")
    if shutil.which("micromamba") is None:
        fail("this needs micromamba on PATH; `run`, `build`, `test` and `package` do not")
    action = ["install", "--no-deps"] if alone else ["create"]
    command = ["micromamba", *action, "--quiet", "--yes", "--prefix", str(prefix)]
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([*command, *channel, *names], stdout=sys.stderr, check=True)


def has_programs(prefix: Path, *names: str) -> bool:
    return all((prefix / "bin" / name).exists() for name in names)


def install_linters() -> None:
    if not has_programs(LINTERS, "ruff", "mypy"):
        install_conda(LINTERS, ["ruff", "mypy"])


def cuda_home() -> Path:
    return Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


def cuda_root() -> Path:
    """The folder with the toolkit's include/. conda-forge keeps it below the home."""
    home = cuda_home()
    return home if (home / "include/cuda.h").exists() else home / "targets/x86_64-linux"


def has_toolkit() -> bool:
    return has_programs(cuda_home(), "nvcc", "ptxas")


def use_own_toolkit() -> None:
    """Points every tool at the toolkit that `setup` installed, if the machine has no other."""
    if not has_toolkit() and (TOOLKIT / "bin/ptxas").exists():
        os.environ["CUDA_HOME"] = str(TOOLKIT)


def install_toolkit() -> None:
    if not has_toolkit():
        parts = ("nvcc-tools", "nvcc-impl", "cudart-dev", "driver-dev", "cccl", "nvrtc")
        install_conda(TOOLKIT, [f"cuda-{part}=13.0" for part in parts])


def install_disassembler() -> None:
    names = ("cuobjdump", "nvdisasm")
    if not any(has_programs(prefix, *names) for prefix in (cuda_home(), DISASSEMBLER)):
        install_conda(DISASSEMBLER, [f"cuda-{name}=13.0" for name in names])


def install_cuda_bindings() -> None:
    if not any(PYTHON.glob("lib/python*/site-packages/cuda/bindings")):
        install_conda(PYTHON, [f"python={PYTHON_VERSION}", "cuda-pathfinder"])
        # The driver's bindings need none of NVRTC, NVVM and nvJitLink, which are 90 MB.
        build = "py" + PYTHON_VERSION.replace(".", "")
        install_conda(PYTHON, [f"cuda-bindings=13.*={build}*"], alone=True)


def install_numba() -> None:
    if not any(NUMBA.glob("lib/python*/site-packages/numba")):
        # Numba has deprecated its built-in CUDA target, so a later version may lack it.
        install_conda(NUMBA, [f"python={PYTHON_VERSION}", "numba=0.68"])


def install_zig() -> None:
    if not has_programs(ZIG, "zig"):
        # The package `zig` adds a C toolchain for the host, which kernels do not need.
        install_conda(ZIG, ["zig_impl_linux-64=0.15"])
        (ZIG / "bin/zig").symlink_to("x86_64-conda-linux-gnu-zig")
