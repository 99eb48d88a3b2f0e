"""Installs Rust, and builds the libraries for NVPTX, which conda-forge has only as source."""

import os
import subprocess
import tempfile
from pathlib import Path

from . import packages
from .paths import RUST, say

# Its LLVM is 22. A later one may write bitcode that ours cannot read.
VERSION = "1.96"
TARGET = "nvptx64-nvidia-cuda"
LIBRARY_FLAGS = [f"--target={TARGET}", "-Ctarget-cpu=sm_70", "--edition=2024", "--crate-type=rlib"]

# Every crate depends on this one, though the NVPTX back end never calls into it.
EMPTY_BUILTINS = "#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]"


def build_crate(name: str, source: Path, folder: Path) -> None:
    flags = ["-O", "-Zforce-unstable-if-unmarked", "--cap-lints=allow", f"--crate-name={name}"]
    subprocess.run(
        [RUST / "bin/rustc", *LIBRARY_FLAGS, *flags, "-L", folder, "--out-dir", folder, source],
        env=os.environ | {"RUSTC_BOOTSTRAP": "1"},
        check=True,
    )


def install() -> None:
    rustlib = RUST / "lib/rustlib"
    if (rustlib / TARGET).exists():
        return
    sources = rustlib / "src/rust/library"
    if not sources.exists():
        packages.install_conda(RUST, [f"rust={VERSION}", f"rust-src={VERSION}"])
    say(f"building Rust's core and alloc for {TARGET}")
    with tempfile.TemporaryDirectory(dir=rustlib) as scratch:
        builtins = Path(scratch, "builtins.rs")
        builtins.write_text(EMPTY_BUILTINS)
        folder = Path(scratch, TARGET, "lib")
        build_crate("core", sources / "core/src/lib.rs", folder)
        build_crate("compiler_builtins", builtins, folder)
        build_crate("alloc", sources / "alloc/src/lib.rs", folder)
        # Move them to where rustup would put them, but only once all are built.
        folder.parent.rename(rustlib / TARGET)
