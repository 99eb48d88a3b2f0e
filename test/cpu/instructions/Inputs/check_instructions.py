"""check_instructions.py MODULE PTXRT SCRATCH: runs the cases of a module of reference_models.

Each runs on every engine. The instructions whose results differ from their models are printed.
"""

import importlib
import itertools
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

# The device does not optimise a kernel that is much larger.
CASES_IN_A_KERNEL = 32

HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n"
KERNEL = """.entry cases{index}(.param .u64 rows) {{
.reg .pred p, q; .reg .b16 a16, b16, c16, d16; .reg .b32 a32, b32, c32, d32, left;
.reg .b64 a64, b64, c64, d64, row;
ld.param.u64 row, [rows]; add.u64 row, row, {offset};
{loops}}}
"""

# A row is three operands and a result, of 8 bytes each.
LOOP = """mov.u32 left, {count};
case{index}:
{loads}
{{ {text}; }}
st.global.b{width} [row+24], d{width};
add.u64 row, row, 32; sub.u32 left, left, 1; setp.ne.u32 p, left, 0; @p bra case{index};
"""


def result_width(case):
    return next(width for width in (64, 32, 16) if f"d{width}" in case.text)


def rows_of(cases):
    return [(case, row) for case in cases for row in itertools.product(*case.values)]


def loop(index, case):
    loads = " ".join(
        f"ld.global.b{width} {name}{width}, [row+{8 * 'abc'.index(name)}];"
        for name, width in sorted(set(re.findall(r"(?<![.\w])([abc])(16|32|64)\b", case.text)))
    )
    count = len(rows_of([case]))
    return LOOP.format(
        count=count, index=index, loads=loads, text=case.text, width=result_width(case)
    )


def main(module: str, ptxrt: str, scratch: str) -> None:
    cases = importlib.import_module(f"reference_models.{module}").CASES
    ptx, data = Path(f"{scratch}.ptx"), Path(f"{scratch}.bin")
    text, rows = HEADER, []
    command = [ptxrt, "run", "--timeout", "120", ptx, "--arg", f"file:{data}"]
    for index in range(0, len(cases), CASES_IN_A_KERNEL):
        group = cases[index : index + CASES_IN_A_KERNEL]
        loops = "".join(itertools.starmap(loop, enumerate(group)))
        text += KERNEL.format(index=index, offset=32 * len(rows), loops=loops)
        rows += rows_of(group)
        command += ["--kernel", f"cases{index}"]
    ptx.write_text(text)
    data.write_bytes(b"".join(struct.pack("4Q", *(*row, 0, 0, 0, 0)[:4]) for _, row in rows))
    expected = [case.model(*row) for case, row in rows]

    wrong = {}
    for engine in ("quick", "optimized", "loops"):
        output = Path(f"{scratch}.{engine}.bin")
        environment = os.environ | {"PTXRT_CPU_ENGINE": engine}
        subprocess.run([*command, "--dump", f"0={output}"], check=True, env=environment)
        results = struct.iter_unpack("24xQ", output.read_bytes())
        for (case, row), wanted, (got,) in zip(rows, expected, results, strict=True):
            if wanted is not None and got != wanted % (1 << result_width(case)):
                operands = ", ".join(map(hex, row))
                problem = f"{case.text} of {operands}, {engine}: {got:#x}, not {wanted:#x}"
                wrong.setdefault(case.text, problem)
    sys.exit("\n".join(wrong.values()) or 0)


main(*sys.argv[1:])
