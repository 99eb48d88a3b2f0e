"""Calls the functions of reference_models.maths in a kernel, and compares each with its model."""

import array
import itertools
import math
import random
import sys

from ptx_harness.toolkit_builds import builds, parser, runs
from reference_models.maths import FAMILIES

HEADERS = {"half": "#include <cuda_fp16.h>\n", "bfloat16": "#include <cuda_bf16.h>\n"}

FUNCTION = """static __device__ __noinline__ double function{index}(const double *operands) {{
  const {type} x(operands[0]), y(operands[1]), z(operands[2]);
  return {widen}({call});
}}
"""

KERNEL = """extern "C" __global__ void test(const double *operands, double *results) {{
  const int self = blockIdx.x * blockDim.x + threadIdx.x;
{calls}}}
"""


def source_of(functions, formats, count):
    definitions = calls = ""
    for index, function in enumerate(functions):
        widen = "double" if function.result.form.width > 16 else "float"
        definitions += FUNCTION.format(
            index=index, type=function.source.type, widen=widen, call=function.call
        )
        start = formats.index(function.source) * count
        calls += f"  results[{index * count} + self] = "
        calls += f"function{index}(operands + 3 * ({start} + self));\n"
    return definitions + KERNEL.format(calls=calls)


def expectation(function, operands):
    """The correctly rounded result, and whether the sign of a zero is known."""
    value = function.model(*operands[: function.arity])
    if value is None:
        return None
    return function.result.round(value, function.rounding), isinstance(value, float)


def is_near(function, got, wanted, has_sign):
    if math.isnan(got) or math.isnan(wanted):
        return math.isnan(got) and math.isnan(wanted)
    if got == wanted:
        return not has_sign or math.copysign(1, got) == math.copysign(1, wanted)
    return abs(function.result.ordinal(got) - function.result.ordinal(wanted)) <= function.ulps


def main():
    parser.add_argument("families", nargs="+", choices=FAMILIES)
    parser.add_argument("--blocks", type=int, default=2, help="each tries 64 sets of operands")
    options = parser.parse_args()
    functions = [function for family in options.families for function in FAMILIES[family]]
    formats = sorted({function.source for function in functions})
    count, rng = options.blocks * 64, random.Random(1)
    operands = {
        form: list(zip(*(form.samples(rng, count) for _ in "xyz"), strict=True)) for form in formats
    }
    cases = [(function, row) for function in functions for row in operands[function.source]]
    expected = list(itertools.starmap(expectation, cases))

    source, inputs, outputs = (options.scratch / name for name in ("maths.cu", "in.bin", "out.bin"))
    options.scratch.mkdir(parents=True, exist_ok=True)
    headers = "".join(HEADERS.get(family, "") for family in options.families)
    source.write_text(headers + source_of(functions, formats, count))
    inputs.write_bytes(array.array("d", (v for f in formats for row in operands[f] for v in row)))
    launch = ["--grid", str(options.blocks), "--block", "64", "--arg", f"file:{inputs}"]
    launch += ["--arg", f"zeros:f64:{len(cases)}", "--dump", f"1={outputs}"]

    wrong = {}
    for ptx in builds(options, source):
        for name, _ in runs(options, ptx, *launch):
            results = array.array("d", outputs.read_bytes())
            for (function, row), got, wanted in zip(cases, results, expected, strict=True):
                if wanted and not is_near(function, got, *wanted):
                    wrong[name, function] = (
                        f"{name}: {function.call} of {function.source.type} "
                        f"{row[: function.arity]} is {got!r}, not {wanted[0]!r}"
                    )
    sys.exit("\n".join(wrong.values()) or None)


main()
