"""Times the start and the launches of whole programs, and measures their memory.

docs/reference/performance.md gives the method.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from launcher import HERE, device_name
from report import Table, common_options, save, show

SOURCES = ("small_program.cu", "launch_program.cu")


def toolkit() -> Path:
    return Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


def compilers() -> list[str]:
    # The GPU bundle comes with one compiler's programs.
    built = [name for name in ("clang", "nvcc") if (HERE / f"small_program.{name}").exists()]
    return built or (["clang", "nvcc"] if (toolkit() / "bin/nvcc").exists() else ["clang"])


def program_of(ptxrt: Path, source: str, compiler: str, folder: Path) -> Path:
    """Builds into `folder`, unless that is done. nvcc's build knows nothing of ptxrt."""
    name = f"{Path(source).stem}.{compiler}"
    program = HERE / name if (HERE / name).exists() else folder / name
    if not program.exists():
        nvcc = [str(toolkit() / "bin/nvcc"), "-O2", "-cudart", "shared"]
        build = nvcc if compiler == "nvcc" else [str(ptxrt), "build", "--no-toolkit"]
        subprocess.run([*build, source, "-o", str(program)], cwd=HERE, check=True)
    return program


def nvidia_cudart(ptxrt: Path) -> Path | None:
    """The folder of NVIDIA's runtime library, in the GPU bundle or in the toolkit."""
    folders = (ptxrt.parents[1] / "lib/nvidia", toolkit() / "lib64", toolkit() / "lib")
    return next((folder for folder in folders if (folder / "libcudart.so.13").exists()), None)


@dataclass
class Setup:
    """One compiler's programs on one runtime library."""

    name: str
    compiler: str
    launcher: list[str]
    seconds: float

    def output_of(self, program: Path, *arguments: str) -> str:
        command = [*self.launcher, str(program), *arguments]
        try:
            result = subprocess.run(command, capture_output=True, text=True, timeout=self.seconds)
        except subprocess.TimeoutExpired:
            sys.exit(f"bench: {program.name} took over {self.seconds:.0f} s on {self.name}")
        if result.returncode != 0:
            sys.exit(f"bench: {program.name} failed on {self.name}\n{result.stderr}")
        return result.stdout

    def start_milliseconds(self, program: Path) -> float:
        start = time.perf_counter()
        if self.output_of(program) != "squared\n":
            sys.exit(f"bench: {program.name} lost its line on {self.name}")
        return 1000 * (time.perf_counter() - start)


def setups(ptxrt: Path, is_gpu: bool, seconds: float) -> list[Setup]:
    found = [Setup(f"ptxrt/{name}", name, [str(ptxrt), "exec"], seconds) for name in compilers()]
    # NVIDIA's library works only with NVIDIA's driver.
    if is_gpu and "nvcc" in compilers() and (folder := nvidia_cudart(ptxrt)):
        path = ":".join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")]))
        found.append(Setup("NVIDIA/nvcc", "nvcc", ["env", f"LD_LIBRARY_PATH={path}"], seconds))
    return found


def measure(setup: Setup, small: Path, launching: Path, is_small: bool) -> dict[str, float]:
    starts = [setup.start_milliseconds(small) for _ in range(2 if is_small else 21)]
    figures = {"start to exit, ms (< 300 on the CPU)": statistics.median(starts[1:])}
    count = 200 if is_small else 100_000
    measured = json.loads(setup.output_of(launching, str(count)))
    for kind in ("queued", "waited"):
        runtime, driver = map(statistics.median, zip(*measured[kind], strict=True))
        figures[f"{kind} launch by cudart, us"] = runtime
        figures[f"{kind} launch by the driver, us"] = driver
        figures[f"{kind} cudart/driver (<= 1.2)"] = runtime / driver
    before, after = measured["memory"]
    figures["resident MiB"] = before
    figures[f"growth over {count:,} launches (flat)"] = after - before
    return figures


def main() -> int:
    parser = common_options(__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="the time allowed for one run")
    arguments = parser.parse_args()
    device = device_name(arguments.ptxrt)
    print(device, flush=True)
    chosen = setups(arguments.ptxrt, "CPU device" not in device, arguments.seconds)
    rows: Table = {}
    with tempfile.TemporaryDirectory() as scratch:
        for setup in chosen:
            small, launching = (
                program_of(arguments.ptxrt, source, setup.compiler, Path(scratch))
                for source in SOURCES
            )
            for name, figure in measure(setup, small, launching, arguments.small).items():
                rows.setdefault(name, []).append(figure)
    columns = [setup.name for setup in chosen]
    show("Whole programs, by cudart/compiler", columns, rows)
    save(arguments.json, {"device": device, "programs": {"columns": columns, "rows": rows}})
    return 0


if __name__ == "__main__":
    sys.exit(main())
