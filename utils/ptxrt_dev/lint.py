"""Runs the formatters in check mode, and the linters."""

import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import build, packages, rust
from .paths import BUILD, LINTERS, PTXRT, ROOT, RUST, llvm_tool, say

Command = list[str | Path]

PLUGIN_PROJECT = "utils/lint"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def sources(*suffixes: str) -> list[str]:
    names = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [
        name for name in names.split("\0") if name.endswith(suffixes) and (ROOT / name).exists()
    ]


def configure_alone(project: str) -> Path:
    """Configures a standalone CMake project, and returns the folder of its compilation database."""
    folder = BUILD / "lint" / project
    settings = [f"-DCMAKE_PREFIX_PATH={BUILD}", f"-DCMAKE_CXX_COMPILER={llvm_tool('clang++')}"]
    build.cmake(
        "-S", project, "-B", str(folder), "-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *settings
    )
    return folder


def write_database() -> None:
    """A unity build lists only its units, and clang-tidy needs a command for each file."""
    entries = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        files = [str(unit)]
        if unit.parent.name == "Unity":
            files = re.findall(r'#include "(.+)"', unit.read_text())
        flags = shlex.split(entry["command"])[:-1]
        entries += [
            {"directory": entry["directory"], "file": file, "arguments": [*flags, file]}
            for file in files
        ]
    (BUILD / "lint").mkdir(exist_ok=True)
    (BUILD / "lint/compile_commands.json").write_text(json.dumps(entries))


def build_plugin() -> Path:
    folder = configure_alone(PLUGIN_PROJECT)
    build.cmake("--build", str(folder))
    return folder / "libown_code_only.so"


def tidy_flags(name: str) -> Command:
    """How the file is compiled. Headers are checked through the files that include them."""
    include = ROOT / "devicelib/include"
    if (flags := BUILD / f"{name.replace('/src/', '/', 1)}.flags").exists():
        return ["--", *flags.read_text().splitlines()]
    if name.startswith("examples/host_program/") and name.endswith(".cpp"):
        return ["-p", configure_alone("examples/host_program")]
    if name.startswith(PLUGIN_PROJECT):
        return ["-p", BUILD / "lint" / PLUGIN_PROJECT]
    if name.endswith(".cpp") and "/Inputs/" not in name:
        return ["-p", BUILD / "lint"]
    if name.startswith("devicelib/") and name.endswith(".cu"):
        # HeaderFilterRegex would miss the relative paths that compile_flags.txt gives.
        return ["-p", "devicelib", f"--extra-arg-before=-I{include}"]
    if name.endswith(".cpp"):
        return ["--", "-std=c++20", f"-I{include}", f"-I{ROOT}/host/include"]
    root = packages.cuda_root()
    if name.endswith(".c") and "<cuda.h>" in (ROOT / name).read_text():
        return ["--", "-isystem", root / "include", f"-I{ROOT}/host/include"]
    if name == "test/ir/variable_length_arrays.c":
        # For NVPTX, clang takes them only in the mode that ptxrt falls back on.
        return ["--"]
    if name.endswith(".c"):
        return ["--", "--target=nvptx64", "-nostdlibinc", f"-I{include}", f"-I{include}/ptxrt/libc"]
    if "cuda_program" not in name and "REQUIRES: nvcc" not in (ROOT / name).read_text():
        return ["--", *shlex.split(output_of(PTXRT, "config", "--cflags", "--arch", "sm_90"))]
    return [
        *("--", "-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-std=c++20"),
        *(f"--cuda-path={root}", "-Wno-unknown-cuda-version", "-isystem", root / "include/cccl"),
        *("-idirafter", include / "ptxrt/detail/shims/after_toolkit"),
        *(f"-I{include}", "-include", "ptxrt/prelude.h"),
        f"-I{ROOT}/host/include",
    ]


def rust_commands() -> list[Command]:
    """The binding comes first, because the rest need its metadata."""
    binding = "devicelib/include/ptxrt/ptxrt.rs"
    output = BUILD / "lint"
    clippy: Command = ["env", "RUSTC_BOOTSTRAP=1", RUST / "bin/clippy-driver", *rust.LIBRARY_FLAGS]
    clippy += ["--emit=metadata", "-Dwarnings", "--out-dir", output, "-L", output]
    return [
        [*clippy, binding],
        *([*clippy, "--extern=ptxrt", name] for name in sources(".rs") if name != binding),
        [RUST / "bin/rustfmt", "--edition=2024", "--check", *sources(".rs")],
    ]


def passes(command: Command) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(
            shlex.join(map(str, command[:4])), result.stdout + result.stderr, sep="\n", flush=True
        )
    return result.returncode == 0


def main(arguments: list[str]) -> int:
    """With arguments, clang-tidy reads only the files whose paths start with one of them."""
    packages.install_debian(packages.BUILD + packages.LINT)
    packages.install_linters()
    rust.install()
    # clang-tidy reads the precompiled headers, the tests' too.
    build.everything()
    write_database()
    python_source = [
        name for name in sources(".py") if name.startswith(("examples/driver_api/", "utils/"))
    ]
    commands: list[Command] = [
        [
            llvm_tool("clang-format"),
            "--dry-run",
            "-Werror",
            *sources(".c", ".cu", ".cpp", ".h", ".hpp"),
        ],
        [LINTERS / "bin/ruff", "check"],
        [LINTERS / "bin/ruff", "format", "--check"],
        [LINTERS / "bin/mypy", *python_source],
    ]
    tidy: Command = [llvm_tool("clang-tidy"), "--quiet", f"--load={build_plugin()}"]
    commands += [
        [*tidy, name, *tidy_flags(name)]
        for name in sources(".c", ".cu", ".cpp")
        if name.startswith(tuple(arguments) or "")
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        in_order = pool.submit(lambda: list(map(passes, rust_commands())))
        results = [*pool.map(passes, commands), *in_order.result()]
    say(f"{sum(results)} of {len(results)} lint commands are clean")
    return 0 if all(results) else 1
