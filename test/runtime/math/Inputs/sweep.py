"""Makes the operands of sweep.c, and compares its results with glibc's in long double.

An error is the distance in ulps from the correctly rounded result, as in CUDA's programming guide.
For a longer sweep, raise --count, and with it the kernel's grid and the buffer of results.
"""

import argparse
import ctypes
import itertools
import math
import random
import re
import struct
import sys
from array import array
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "support"))
from reference_models.maths import BOUNDS, DOMAINS, LIBM, glibc

PI = Decimal("3.14159265358979323846264338327950288")
# The codes of a type and of its bits, its fraction bits, and the exponent at which it overflows.
TYPES = {"float": ("f", "i", 23, 128), "double": ("d", "q", 52, 1024)}
EXTRA_BOUNDS = {"rsqrt": (2, 1), "rcbrt": (1, 1), "normcdf": (5, 5)}
EXTRA_BOUNDS |= dict.fromkeys(("sinpi", "cospi"), (1, 2))


def special_values(kind):
    _, _, bits, top = TYPES[kind]
    least, largest = 2.0 ** (2 - top), math.ldexp(1 - 2.0 ** -(bits + 1), top)
    sizes = [0.0, least / 2**bits, least, 0.5, 1.0, 2.0, 2.5, 3.0, 2.0**bits + 1, largest, math.inf]
    return [math.nan, *sizes, *(-size for size in sizes)]


def sample(rng, kind):
    _, _, bits, top = TYPES[kind]
    unit = rng.uniform(-1, 1)
    nudge = math.ldexp(rng.uniform(-1, 1), -rng.randrange(bits + 4))
    return rng.choice(
        [
            unit,
            unit * 3,
            unit * 10,
            unit * 40,
            unit * 200,
            unit * top * 1.2,  # Where exponentials underflow and overflow
            math.ldexp(unit, rng.randrange(-64, 64)),
            math.ldexp(unit, rng.randrange(-top - bits, top + 1)),
            math.ldexp(unit, 5 - top - rng.randrange(bits)),  # Denormals
            math.ldexp(unit, top - rng.randrange(4)),
            rng.choice((1, -1)) + nudge,
            round(unit * 20) / 2 + nudge,  # Poles, zeros and ties
            math.pi / 2 * round(unit * 10 ** rng.randrange(8)),
        ]
    )


def write_operands(options):
    rng = random.Random(options.seed)
    columns = []
    for kind, (code, *_) in TYPES.items():
        pairs = list(itertools.product(special_values(kind), repeat=2))
        for column in (*zip(*pairs, strict=True), ()):
            rest = [sample(rng, kind) for _ in range(options.count - len(column))]
            columns.append(array(code, [*column, *rest]))
    limits = (4, 300, 2200, 2**31)
    columns.append([int(rng.uniform(-1, 1) * rng.choice(limits)) for _ in range(options.count)])
    options.operands.write_bytes(array("d", itertools.chain(*zip(*columns, strict=True))))


def sin_pi(x, half_turns=0):
    """Reduces exactly, and sums Taylor's series in 28 digits."""
    if not math.isfinite(x):
        return math.nan
    rest = math.remainder(x, 2)
    rest = Decimal(0.5) - Decimal(abs(rest)) if half_turns else Decimal(rest)
    if abs(rest) > 0.5:
        rest = Decimal(1).copy_sign(rest) - rest
    total = term = angle = PI * rest
    for power in range(3, 29, 2):
        term *= -angle * angle / (power * (power - 1))
        total += term
    return float(total) or (0.0 if half_turns else math.copysign(0, x))


def inverse_root(name, degree):
    """One step of Newton's method, in 28 digits, refines glibc's root."""
    function = glibc(name)

    def model(x):
        root = function(x)
        if root == 0 or not math.isfinite(root):
            return 1 / root if root else math.copysign(math.inf, root)
        guess = Decimal(root)
        return float(degree / ((degree - 1) * guess + Decimal(x) / guess ** (degree - 1)))

    return model


erfc = glibc("erfc")


def normcdf(x):
    """The derivative makes up for the rounding of erfc's operand."""
    if not abs(x) < 100:
        return erfc(-x) / 2
    exact = -Decimal(x) * Decimal("0.5").sqrt()
    near = float(exact)
    slope = -(-(exact**2)).exp() / PI.sqrt()
    return abs(float(Decimal(erfc(near)) / 2 + slope * (exact - Decimal(near))))


MODELS = {
    "sinpi": sin_pi,
    "cospi": lambda x: sin_pi(x, 1),
    "rsqrt": inverse_root("sqrt", 2),
    "rcbrt": inverse_root("cbrt", 3),
    "normcdf": normcdf,
}


def exact_model(kind, name, parameters, output):
    """Calls glibc's function of the same type. The model gives None where C gives no value."""
    real = ctypes.c_float if kind == "float" else ctypes.c_double
    function = LIBM[name + "f" * (kind == "float")]
    is_long = name in ("lrint", "llrint", "lround", "llround")
    function.restype = ctypes.c_int if name == "ilogb" else ctypes.c_long if is_long else real
    cells = {"&whole": ctypes.c_int(), "&first": real()}
    types = [ctypes.c_long if each == "n" else real for each in parameters if each not in cells]
    if name == "nexttoward":
        types[1] = ctypes.c_longdouble
    pointers = [ctypes.byref(cells[each]) for each in parameters if each in cells]

    def model(*values):
        pairs = zip(types, values, strict=True)
        operands = (of(int(value) if of is ctypes.c_long else value) for of, value in pairs)
        result = function(*operands, *pointers)
        has_whole = math.isfinite(result)
        is_either_zero = name in ("fmin", "fmax") and not any(values)
        if (is_long and not abs(values[0]) < 2**63) or is_either_zero:
            return None
        if output == "whole":
            # glibc may give a quotient of 8, whose three low bits are ours.
            whole = cells["&whole"].value
            return None if not has_whole else int(math.fmod(whole, 8)) if len(values) > 1 else whole
        return cells["&first"].value if output else result

    return model


def ordinals(values, code, bits_code):
    """Neighbours differ by one, and the two zeros by far more than any bound."""
    size = (1 << (8 * struct.calcsize(code) - 1)) - 1
    bits = array(bits_code, array(code, values).tobytes())
    return [each if each >= 0 else -1000 - (each & size) for each in bits]


def check_row(line, columns, results):
    """Returns the bound, the largest error, and a report of where that is."""
    kind, name, listed, output = re.fullmatch(
        r"(\w+) \(?(\w+)\((.*?)\)(?:, (\w+)\))?", line
    ).groups()
    name = name[:-1] if kind == "float" else name
    parameters = listed.split(", ")
    if name.startswith("sincos"):
        name, output = ("sin" if output == "first" else "cos") + name[6:], None
    bound = (BOUNDS | EXTRA_BOUNDS).get(name, (0, 0))[kind == "double"]
    model = MODELS.get(name) or (
        glibc(name) if bound else exact_model(kind, name, parameters, output)
    )
    named = dict(zip("xyz", columns[3 * (kind == "double") :], strict=False))
    named |= {"n": columns[6], "operands_double[1]": columns[4]}
    used = [named[each] for each in parameters if each in named]
    cases = zip(zip(*used, strict=True), results, strict=True)
    is_bounded = DOMAINS.get(name, lambda *_: True)
    rows = [(row, got, model(*row)) for row, got in cases if is_bounded(*row)]
    rows = [
        row for row in rows if row[2] is not None and not (row[1] != row[1] and row[2] != row[2])
    ]
    operands, got, wanted = zip(*rows, strict=True)
    codes = TYPES["double" if isinstance(wanted[0], int) else kind][:2]
    pairs = zip(got, wanted, ordinals(got, *codes), ordinals(wanted, *codes), strict=True)
    errors = [math.inf if math.isnan(a) or math.isnan(b) else abs(i - j) for a, b, i, j in pairs]
    worst = errors.index(max(errors))
    report = f"{line}: {errors[worst]} ulp of {bound}; {operands[worst]} gives {got[worst]!r}"
    return bound, errors[worst], f"{report}, and glibc {wanted[worst]!r}"


def check(options):
    operands = array("d", options.operands.read_bytes())
    results = array("d", options.results.read_bytes())
    columns, count = [operands[index::7] for index in range(7)], len(operands) // 7
    lines = options.calls.read_text().splitlines()
    assert len(lines) * count == len(results), f"{len(lines)} rows do not fill the results"
    failures = []
    for index, line in enumerate(lines):
        bound, error, report = check_row(line, columns, results[index * count :][:count])
        print(report)
        failures += [report] * (error > bound)
    sys.exit("\n".join(failures) or None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    writer, checker = commands.add_parser("operands"), commands.add_parser("check")
    writer.add_argument("operands", type=Path)
    writer.add_argument("--count", type=int, required=True)
    writer.add_argument("--seed", type=int, default=1)
    writer.set_defaults(run=write_operands)
    for name in ("operands", "results", "calls"):
        checker.add_argument(name, type=Path)
    checker.set_defaults(run=check)
    options = parser.parse_args()
    options.run(options)


main()
