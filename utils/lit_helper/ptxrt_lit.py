"""Gives a lit suite ptxrt's substitutions and features. In the suite's lit.cfg.py:

    import subprocess
    lit_config.load_config(config, subprocess.getoutput("ptxrt config --lit-helper"))

It works from lib/ptxrt/ of a build tree or an installation, and finds the rest from there.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats
from lit.TestingConfig import SubstituteCaptures

# lit defines these two before it runs this file.
config: Any
lit_config: Any

PREFIX = Path(__file__).resolve().parents[2]
PTXRT = PREFIX / "bin/ptxrt"

# lit hides most of the environment from tests.
INHERITED_VARIABLES = (
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_VISIBLE_DEVICES",
    "LD_LIBRARY_PATH",
    "PTXRT_CLANG",
    "PTXRT_CPU_CHECK",
    "PTXRT_CPU_RESIDENT",
    "PTXRT_CPU_SEED",
    "PTXRT_CPU_STATS",
    "PTXRT_DEVICE",
)


def run_ptxrt(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [PTXRT, *arguments], env=config.environment, capture_output=True, text=True
    )


def quoted(*words: str | Path) -> str:
    return shlex.join(map(str, words))


def substitute(name: str, command: str) -> None:
    """Matches a whole word, so that %run leaves a suite's own %runner alone."""
    config.substitutions.append((rf"%{name}\b", command))


def substitute_with_file(name: str, before: str, after: str) -> None:
    """%NAME reads the test's own file, and %NAME{FILE} another."""
    config.substitutions.append(
        (rf"%{name}\{{([^}}]+)\}}", SubstituteCaptures(rf"{before} \1 {after}"))
    )
    substitute(name, f"{before} '%s' {after}")


def add_device() -> None:
    """Adds the feature `gpu` or `cpu-device`. With no device, tests that only compile still run."""
    wanted = config.environment.get("PTXRT_DEVICE", "auto").replace("auto", "")
    listing = run_ptxrt("devices")
    for line in listing.stdout.splitlines():
        if line.startswith(wanted):
            # Naming the device keeps `auto`'s notice out of what the tests check.
            config.environment["PTXRT_DEVICE"] = line.split()[0]
            config.available_features.add("cpu-device" if "ptxrt CPU device" in line else "gpu")
            return
    if wanted:
        lit_config.fatal(f"PTXRT_DEVICE: there is no device '{wanted}'\n{listing.stderr}")


def add_toolkit() -> None:
    home = config.environment.get("CUDA_HOME") or config.environment.get("CUDA_PATH")
    folder = Path(home or "/usr/local/cuda", "bin")
    for tool in ("ptxas", "nvcc"):
        if found := shutil.which(tool, path=folder) or shutil.which(tool):
            config.available_features.add(tool)
            substitute(tool, quoted(found))


def add_programs() -> None:
    """FileCheck and LLVM's other programs lie beside clang. Running PTX needs none of them."""
    folders = [str(PTXRT.parent)]
    if clang := shutil.which(run_ptxrt("config", "--clang").stdout.rstrip("\n")):
        # It may be a wrapper, such as ccache's, so ask it where the real one is.
        real = subprocess.check_output([clang, "-print-prog-name=clang"], text=True)
        llvm = Path(real.rstrip("\n")).resolve().parent
        folders.append(str(llvm))
        substitute("clang", quoted(llvm / "clang"))
        link = quoted(llvm / "llvm-link")
        rest = f"| %ptxrt lower --llvm 22 | {link} - --only-needed --internalize %bitcode -o -"
        substitute_with_file("link", f"{link} -S", rest)
    config.environment["PATH"] = os.pathsep.join([*folders, config.environment["PATH"]])


config.environment.update(
    {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
)
config.test_format = config.test_format or lit.formats.ShTest(execute_external=True)
add_device()
add_toolkit()
add_programs()
# lit substitutes in this order, so each may use those after it.
substitute_with_file("compile", "%ptxrt compile", "--no-toolkit -o -")
# A test that hangs must not hang the suite.
substitute("run", "%ptxrt run --timeout 120")
substitute("ptxrt", quoted(PTXRT))
substitute("bitcode", quoted(PREFIX / "lib/ptxrt/ptxrt.bc"))
substitute("include", quoted(PREFIX / "lib/ptxrt/include"))
substitute("lib", quoted(PREFIX / "lib"))
