"""What a compiled call site costs, in PTX from clang and from nvcc, beside NVIDIA's call.

The CPU device and ptxas count it, so it needs the toolkit and no GPU.
"""

import re
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from launcher import HERE, RUNTIMES
from program_speed import toolkit
from report import Table, common_options, save, show

SOURCE = HERE / "site_kernels.cu"
PRINTS = ["numbers", "string", "constant"]
CALLS = [*PRINTS, "assertion"]
COMPILERS = ["clang", "nvcc"]
SHAPES = {"once": "no loop", "live_1": "1 float", "live_12": "12 floats", "live_40": "40 floats"}
SHAPES |= {f"many_{count}": f"17 calls, {count} held" for count in (1, 12, 40)}
WARPS = 8
SMALL_KERNEL = """extern "C" __global__ void small_{0}(float *values, int count) {{
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  assert(index < count);
  values[index] += {0};
}}
"""


def compile_both(ptxrt: Path, source: Path, compiler: str, scratch: Path) -> list[Path]:
    """The PTX for each of RUNTIMES."""
    outputs = [scratch / f"{source.stem}.{compiler}.{runtime}.ptx" for runtime in RUNTIMES]
    for runtime, output in zip(RUNTIMES, outputs, strict=True):
        options = [f"--compiler={compiler}", f"--runtime={runtime}", "--arch=sm_90"]
        subprocess.run([ptxrt, "compile", source, *options, "-o", output], check=True)
    return outputs


def assemble(ptx: Path) -> tuple[dict[str, int], float]:
    """Each kernel's registers, and the seconds of CPU time that ptxas took."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = cpu_seconds()
    command = [str(toolkit() / "bin/ptxas"), "-v", "-arch=sm_90", "-o", "/dev/null", str(ptx)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    found = re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.S)
    return {kernel: int(count) for kernel, count in found}, cpu_seconds() - start


def each_warp(ptxrt: Path, ptx: Path, lanes: int, *options: str) -> Table:
    """The counts of --stats for each of PRINTS, when so many lanes of a warp call."""
    command = [str(ptxrt), "run", str(ptx), "--device=cpu", "--stats", f"--block={WARPS * 32}"]
    command += [f"--arg=u32:{lanes}", *options, *(f"--kernel=once_{name}" for name in PRINTS)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {
        label: [int(count) / WARPS for count in re.findall(rf"'once_.*?{label} +(\d+)", log, re.S)]
        for label in ("instructions", "stores to host memory")
    }


def call_costs(ptxrt: Path, ptx: Path) -> Table:
    """A call's instructions are those that its kernel runs beyond a run in which no lane calls."""
    idle = each_warp(ptxrt, ptx, 0)["instructions"]
    full = each_warp(ptxrt, ptx, 32)
    filtered = each_warp(ptxrt, ptx, 32, "--json", "--only-block=1")

    def a_lane(counts: Table, lanes: int) -> list[float]:
        return [(a - b) / lanes for a, b in zip(counts["instructions"], idle, strict=True)]

    return {
        "instructions a lane (150; 400; 120)": a_lane(full, 32),
        "  if a lane calls alone": a_lane(each_warp(ptxrt, ptx, 1), 1),
        "stores to host a warp (7 for numbers)": full["stores to host memory"],
        "  if filtered out, with --json (0)": filtered["stores to host memory"],
    }


def register_table(both: list[Path]) -> Table:
    ours, nvidias = (assemble(ptx)[0] for ptx in both)
    table: Table = {}
    for shape, label in SHAPES.items():
        table[f"{label} (<= NVIDIA's, or 32)"] = [ours[f"{shape}_{call}"] for call in CALLS]
        table[f"{label}, NVIDIA's"] = [nvidias[f"{shape}_{call}"] for call in CALLS]
    return table


def assembly_times(ptxrt: Path, scratch: Path, kernels: int) -> Table:
    """The least of three runs, since other work only adds to them."""
    source = scratch / "asserts.cu"
    source.write_text("#include <assert.h>\n" + "".join(map(SMALL_KERNEL.format, range(kernels))))
    pairs = [
        [min(assemble(ptx)[1] for _ in range(3)) * 1000 for ptx in both]
        for both in (compile_both(ptxrt, source, compiler, scratch) for compiler in COMPILERS)
    ]
    return {
        "ptxrt": [ours for ours, _ in pairs],
        "NVIDIA's": [nvidias for _, nvidias in pairs],
        "ptxrt/NVIDIA's (<= 3)": [ours / nvidias for ours, nvidias in pairs],
    }


def site_costs(ptxrt: Path, scratch: Path) -> Iterator[tuple[str, Table]]:
    for compiler in COMPILERS:
        both = compile_both(ptxrt, SOURCE, compiler, scratch)
        costs = call_costs(ptxrt, both[0])
        yield f"calls_{compiler}", show(f"A call, from {compiler}", PRINTS, costs)
        table = register_table(both)
        yield f"registers_{compiler}", show(f"Registers on sm_90, {compiler}", CALLS, table)
    times = assembly_times(ptxrt, scratch, 60)
    yield "ptxas", show("ms of ptxas, 60 kernels with an assert", COMPILERS, times)


def main() -> None:
    arguments = common_options(__doc__).parse_args()
    if not (toolkit() / "bin/nvcc").exists():
        print("The costs of call sites are not measured: they need the CUDA toolkit.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        save(arguments.json, {"sites": dict(site_costs(arguments.ptxrt, Path(scratch)))})


if __name__ == "__main__":
    main()
