"""Makes the GPU bundle: one movable folder that needs no clang, LLVM or network."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import build, cuda_programs, packages
from .paths import BUILD, PTXRT, ROOT, llvm_tool, say

DRAIN_BENCH = BUILD / "utils/bench/drain_bench"
CUDART = "libcudart.so.13"
SIZE_LIMIT = 56 << 20

# Every Linux has these, and they must match its own dynamic linker or driver.
SYSTEM_LIBRARIES = ("libc.", "libm.", "libdl.", "libpthread.", "libgcc_s.", "libstdc++.")
# Debian's FileCheck and `not` link this library and never call it. It would double the bundle.
UNUSED_LIBRARY = "libz3.so.4"

WRAPPER = """#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
LD_LIBRARY_PATH="$here/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$here/../libexec/%s" "$@"
"""


def add_program(program: Path, folder: Path) -> None:
    copy = shutil.copy(program, folder / "libexec")
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    for name, path in re.findall(r"^\s*(\S+) => (.+) \(0x", listing, re.MULTILINE):
        if name == UNUSED_LIBRARY:
            subprocess.run(["patchelf", "--remove-needed", name, copy], check=True)
        elif not name.startswith(SYSTEM_LIBRARIES):
            shutil.copy(path, folder / "lib" / name)
    wrapper = folder / "bin" / program.name
    wrapper.write_text(WRAPPER % program.name)
    wrapper.chmod(0o755)


def add_cuda_programs(folder: Path) -> None:
    if not packages.has_toolkit():
        say("with no CUDA toolkit, the bundle lacks the programs that launch with <<<>>>")
        return
    with tempfile.TemporaryDirectory() as scratch:
        for program in cuda_programs.make(Path(scratch)):
            add_program(program, folder)


def add_whole_programs(folder: Path) -> None:
    """Each cudart has a folder of its own, so that a test or a benchmark can choose."""
    tests = folder / "test/programs"
    for path in (tests, folder / "programs", folder / "lib/ptxrt/cudart", folder / "lib/nvidia"):
        path.mkdir(parents=True)
    shutil.copy(BUILD / "lib/ptxrt/cudart" / CUDART, folder / "lib/ptxrt/cudart")
    shutil.copy(ROOT / "test/runtime/lit.local.cfg", tests)
    for test in (ROOT / "utils/gpu_bundle").glob("*.test"):
        shutil.copy(test, tests)
    if packages.has_toolkit():
        shutil.copy(next(packages.cuda_root().glob(f"lib*/{CUDART}")), folder / "lib/nvidia")
        cuda_programs.make_unmodified(folder / "programs")


def add_c_api_test(folder: Path) -> None:
    """This test builds its program with the nvcc of the machine that has the GPU."""
    shutil.copytree(ROOT / "test/api/Inputs", folder / "test/api/Inputs")
    for name in ("c_api.test", "lit.local.cfg"):
        shutil.copy(ROOT / "test/api" / name, folder / "test/api")
    headers = folder / "lib/ptxrt/include/ptxrt"
    headers.mkdir(parents=True)
    shutil.copy(BUILD / "include/ptxrt/host.h", headers)
    shutil.copy(BUILD / "lib/libptxrt.so.0", folder / "lib")
    # A linker script, because a symbolic link may be lost when the bundle is copied.
    (folder / "lib/libptxrt.so").write_text("INPUT(libptxrt.so.0)\n")


def add_examples(folder: Path) -> None:
    """The matrix product, the word count and the printf guide, each with its input."""
    files = [f"examples/{name}.cu" for name in ("matmul", "word_count", "three_bugs")]
    files += [f"test/examples/{name}.test" for name in ("matmul", "word_count", "printf_guide")]
    files += [f"test/examples/Inputs/{name}.py" for name in ("matrices", "run_guide")]
    for name in (*files, "docs/guides/debug-with-printf.md"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    shutil.copy("/usr/share/common-licenses/GPL-3", folder / "test/examples/Inputs")


def precompile(folder: Path, source: Path, options: str) -> None:
    """Builds `source` from within `folder`, under the name that lit.cfg.py gives its PTX."""
    command = [str(PTXRT), "compile", str(source), "-o", f"{source} {options}.ptx", "--no-toolkit"]
    subprocess.run([*command, *options.split()], cwd=folder, check=True)


def ptx_to_build(folder: Path) -> set[tuple[Path, Path, str]]:
    """The arguments of `precompile` for each `%kernel` and `%example` of each test."""
    wanted = set()
    for test in (folder / "test/runtime").rglob("*.c*"):
        for options in re.findall(r"%kernel(?:\{([^}]*)\})?", test.read_text()):
            wanted.add((test.parent, Path(test.name), options))
    for test in (folder / "test/examples").glob("*.test"):
        for name, options in re.findall(r"%example\{(\w+) ?([^}]*)\}", test.read_text()):
            wanted.add((folder, Path(f"examples/{name}.cu"), options))
    return wanted


def add_benchmarks(folder: Path) -> None:
    needless = shutil.ignore_patterns("__pycache__", "*.cpp", "CMakeLists.txt")
    shutil.copytree(ROOT / "utils/bench", folder / "bench", ignore=needless)
    add_program(DRAIN_BENCH, folder)
    subprocess.run([sys.executable, "-B", folder / "bench/prepare.py", PTXRT], check=True)


def fill(folder: Path) -> None:
    no_caches = shutil.ignore_patterns("__pycache__")
    for name in ("bin", "lib/ptxrt", "libexec"):
        (folder / name).mkdir(parents=True)
    for program in (PTXRT, llvm_tool("FileCheck"), llvm_tool("not")):
        add_program(program, folder)
    add_cuda_programs(folder)
    add_whole_programs(folder)
    add_c_api_test(folder)
    lit = llvm_tool("lit").resolve().parents[1] / "utils/lit/lit"
    shutil.copytree(lit, folder / "python/lit", ignore=no_caches)
    for name in ("runtime", "stored", "support"):
        shutil.copytree(ROOT / "test" / name, folder / "test" / name, ignore=no_caches)
    shutil.copytree(BUILD / "share/doc/ptxrt/notices", folder / "notices")
    add_examples(folder)
    add_benchmarks(folder)
    shutil.copy(ROOT / "utils/lit_helper/ptxrt_lit.py", folder / "lib/ptxrt")
    shutil.copy(ROOT / "test/lit.cfg.py", folder / "test")
    shutil.copy(ROOT / "utils/gpu_bundle/lit.site.cfg.py.in", folder / "test/lit.site.cfg.py")
    shutil.copy(ROOT / "utils/gpu_bundle/run.py", folder / "run")
    shutil.copy(ROOT / "utils/gpu_bundle/steps.py", folder)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda job: precompile(*job), ptx_to_build(folder)))


def make(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / "libexec/ptxrt").exists():
        sys.exit(f"utils/dev: {folder} is not empty, and is not an earlier bundle")
    shutil.rmtree(folder, ignore_errors=True)
    fill(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    say(f"{folder} holds {size / 2**20:.1f} MiB; start its `run` where there is a GPU")
    if size >= SIZE_LIMIT:
        sys.exit("utils/dev: the bundle must stay under 56 MiB")


def main(arguments: list[str]) -> int:
    packages.install_debian(packages.BUNDLE)
    build.product()
    build.make(DRAIN_BENCH.name)
    make(Path(arguments[0]).resolve() if arguments else ROOT / "gpu-bundle")
    return 0
