"""Sets up, builds, runs and tests ptxrt. Each command installs what it needs, and says what."""

import argparse
import os
import subprocess
import sys

from . import build, bundle, lint, packages, release, rust, sanitize, test
from .paths import PTXRT, ROOT, fail


def run(arguments: list[str]) -> int:
    # Someone who starts with `run` is unlikely to edit the sources, so a unity build suits them.
    os.environ.setdefault("PTXRT_UNITY_BUILD", "ON")
    build.product()
    os.execv(PTXRT, [str(PTXRT), "run", *arguments])


def bench(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="utils/dev bench", allow_abbrev=False)
    parts = ("printf", "sites", "runtime", "heap", "maths", "programs", "cpu")
    parser.add_argument("--only", choices=parts, help="run one part")
    parser.add_argument("--small", action="store_true", help="sizes that prove only that it works")
    parser.add_argument("--json", metavar="PATH", help="also save the figures here")
    parser.add_argument("--seconds", help="the time allowed for the runtime's part")
    parser.add_argument("--streamed", metavar="LINES", help="the size of printf's longest run")
    options = parser.parse_args(arguments)
    common = ["--small"] * options.small + ([f"--json={options.json}"] if options.json else [])
    build.product()

    def call(script: str, *more: str) -> int:
        path = ROOT / "utils/bench" / script
        return subprocess.call([sys.executable, "-B", path, "--ptxrt", PTXRT, *common, *more])

    def given(name: str) -> list[str]:
        return [f"--{name}={value}"] if (value := getattr(options, name)) else []

    status = 0
    if options.only in (None, "printf"):
        build.make(bundle.DRAIN_BENCH.name)
        status = call("printf_speed.py", f"--drain={bundle.DRAIN_BENCH}", *given("streamed"))
    if options.only in (None, "sites"):
        status = call("site_costs.py") or status
    if options.only in (None, "runtime"):
        status = call("bench.py", *given("seconds")) or status
    if options.only in (None, "heap"):
        status = call("heap_counts.py") or status
    if options.only in (None, "maths"):
        status = call("math_counts.py") or status
    if options.only in (None, "programs"):
        status = call("program_speed.py") or status
    if options.only in (None, "cpu"):
        packages.install_debian(packages.BENCH)
        status = call("cpu_speed.py") or status
    return status


def build_product(_: list[str]) -> int:
    build.product()
    return 0


def setup(_: list[str]) -> int:
    packages.install_debian(packages.BUILD + packages.TEST + packages.LINT)
    packages.install_linters()
    packages.install_toolkit()
    packages.install_disassembler()
    packages.install_cuda_bindings()
    packages.install_numba()
    packages.install_zig()
    rust.install()
    return 0


COMMANDS = {
    "run": (run, "build, and call `ptxrt run ARGS`"),
    "build": (build_product, "fill build/"),
    "test": (test.main, "build, and run the tests: all, or the suites or files in ARGS"),
    "sanitize": (sanitize.main, "run suites with the host code under ASan and UBSan, and TSan"),
    "lint": (lint.main, "run clang-format, clang-tidy, ruff, mypy, rustfmt and clippy"),
    "bench": (bench, "time the runtime beside --runtime driver, and the CPU device beside PoCL"),
    "gpu-bundle": (
        bundle.main,
        "make gpu-bundle/, or the folder in ARGS, for a machine with a GPU",
    ),
    "package": (release.main, "make a tarball and a .deb in build/packages, or the folder in ARGS"),
    "setup": (setup, "install all that CI needs, a CUDA toolkit and Rust included"),
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="utils/dev",
        description=__doc__,
        usage="utils/dev COMMAND [ARGS]",
        epilog="\n".join(f"  {name:12}{text}" for name, (_, text) in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    # The rest goes on untouched; argparse would drop a `--`.
    command = parser.parse_args(sys.argv[1:2] or ["--help"]).command
    if command not in ("run", "bench"):
        # These have no options, and must not take --help for a folder or a test.
        parser.parse_args([command, *(word for word in sys.argv[2:] if word.startswith("-"))])
    if command == "test" and " " in str(ROOT):
        fail(f"lit does not quote paths, so the tests cannot run in '{ROOT}', which has a space")
    packages.use_own_toolkit()
    try:
        return COMMANDS[command][0](sys.argv[2:])
    except subprocess.CalledProcessError as failure:
        fail(f"{failure.cmd[0]} failed with exit code {failure.returncode}")
    except OSError as problem:
        fail(str(problem))
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
