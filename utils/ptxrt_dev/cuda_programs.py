"""Builds the programs that launch with <<<>>>, for the GPU bundle."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import packages
from .paths import BUILD, ROOT, llvm_tool

Command = list[str | Path]


def commands() -> dict[str, Command]:
    """Each program has a cubin for one architecture, and PTX for any GPU from sm_75 on."""
    home = packages.cuda_home()
    root = packages.cuda_root()
    common = ["-std=c++20", "-O2", f"-I{BUILD}/include", f"-L{BUILD}/lib"]
    nvcc: Command = [home / "bin/nvcc", "-arch=compute_75", "-code=sm_90,compute_75", *common]
    clang: Command = [llvm_tool("clang++"), "--cuda-gpu-arch=sm_75", "--cuda-include-ptx=all"]
    clang += [f"--cuda-path={root}", f"-B{home}/bin", "-Wno-unknown-cuda-version", *common]
    clang += ["-idirafter", BUILD / "include/ptxrt/detail/shims/after_toolkit"]
    clang += [f"-L{root}/lib64", f"-L{root}/lib"]
    clang += ["-Xarch_device", "-ffp-contract=fast-honor-pragmas"]
    clang += ["-Xclang", "-no-enable-noundef-analysis"]
    example = sorted((ROOT / "examples/cuda_program").glob("*.cu"))
    return {
        "collatz-nvcc": [*nvcc, *example],
        "collatz-nvcc-rdc": [*nvcc, "-rdc=true", *example],
        "collatz-clang": [*clang, *example, "-lcudart_static"],
        "probe-nvcc": [*nvcc, ROOT / "test/runtime/cuda_program.cu"],
    }


def make(folder: Path) -> list[Path]:
    # The path lets ldd find the library. With new tags, the bundle's own copy takes precedence.
    options = (f"-rpath={BUILD}/lib", "--enable-new-dtags", "--strip-all")
    linker = [word for option in options for word in ("-Xlinker", option)]

    def build(name: str, command: Command) -> Path:
        subprocess.run([*command, "-lptxrt", *linker, "-o", folder / name], check=True)
        return folder / name

    wanted = commands()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(build, wanted.keys(), wanted.values()))


def make_unmodified(folder: Path) -> None:
    """These know nothing of ptxrt, and take whichever cudart is first on the library path."""
    nvcc: Command = [packages.cuda_home() / "bin/nvcc", "-arch=compute_75", "-cudart", "shared"]
    nvcc += [f"-I{ROOT}/test/cudart/Inputs", "-Xlinker", "--strip-all"]
    for source in (ROOT / "examples/vector_add.cu", ROOT / "test/cudart/api.cu"):
        subprocess.run([*nvcc, source, "-o", folder / source.stem], check=True)
