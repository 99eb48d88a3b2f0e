"""Counts the SASS instructions and registers of ten maths functions, beside libdevice's, for sm_90.

Nothing is run. docs/reference/performance.md gives the method.
"""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from launcher import HERE, registers
from report import common_options, save, show

SOURCE = HERE / "math_kernels.cu"
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
PATH = os.pathsep.join(map(str, (TOOLKIT / "bin", HERE.parents[1] / ".tools/disassembler/bin")))
COLUMNS = ["instructions", "libdevice's", "ratio", "registers", "libdevice's", "ratio"]


def counts(ptxrt: Path, scratch: Path, *options: str) -> dict[str, tuple[int, int]]:
    """The instructions and registers of each function's kernel. NOPs are only padding."""
    ptx, cubin = scratch / "math.ptx", scratch / "math.cubin"
    subprocess.check_call([ptxrt, "compile", SOURCE, "--arch=sm_90", "-o", ptx, *options])
    tools = os.environ | {"PATH": PATH}
    subprocess.check_call(["ptxas", "-arch=sm_90", ptx, "-o", cubin], env=tools)
    listing = subprocess.check_output(["cuobjdump", "-sass", cubin], env=tools, text=True)
    used = registers(ptxrt, ptx)
    _, *parts = re.split(r"Function : call_(\w+)", listing)
    return {
        name: (len(re.findall(r"/\*[0-9a-f]{4}\*/ +(?! |NOP)", code)), used[f"call_{name}"])
        for name, code in zip(parts[::2], parts[1::2], strict=True)
    }


def main() -> None:
    arguments = common_options(__doc__).parse_args()
    if not all(shutil.which(tool, path=PATH) for tool in ("ptxas", "cuobjdump", "nvdisasm")):
        print("\nThe maths counts need a CUDA toolkit and cuobjdump; `utils/dev setup` adds them.")
        return
    with tempfile.TemporaryDirectory() as folder:
        ours = counts(arguments.ptxrt, Path(folder), "--no-toolkit")
        nvidias = counts(arguments.ptxrt, Path(folder), "--compiler=clang")
    rows: dict[str, list[float]] = {}
    for name in sorted(ours):
        pairs = zip(ours[name], nvidias[name], strict=True)
        rows[name] = [figure for own, other in pairs for figure in (own, other, own / other)]
    means = [statistics.geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    rows["geometric mean (ratios <= 1.5)"] = means
    save(arguments.json, {"math_counts": show("Maths on sm_90", COLUMNS, rows)})


if __name__ == "__main__":
    main()
