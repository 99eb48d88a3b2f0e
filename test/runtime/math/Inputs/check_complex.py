"""Compares the results of complex.c with glibc's and libgcc's.

Usage: check_complex.py OPERANDS RESULTS CALLS
"""

import cmath
import ctypes
import math
import sys
from array import array
from fractions import Fraction
from pathlib import Path

LIBM, LIBGCC = ctypes.CDLL("libm.so.6"), ctypes.CDLL("libgcc_s.so.1")
# Each part may be off by this many epsilons of the larger part. glibc's own error is a few.
TOLERANCE = 8
# The C type, its epsilon, and its least denormal.
TYPES = {"float": (ctypes.c_float, 2**-23, 2**-149), "double": (ctypes.c_double, 2**-52, 2**-1074)}


def host_function(kind, name):
    """x86-64 passes a complex number as it does a pair, and so as two doubles."""
    real = TYPES[kind][0]
    suffix = "f" * (kind == "float")

    class Pair(ctypes.Structure):
        _fields_ = (("real", real), ("imag", real))

    is_operator = name in ("mul", "div")
    function = LIBGCC[f"__{name}{'s' if suffix else 'd'}c3"] if is_operator else LIBM[name + suffix]
    function.restype = Pair

    def call(z, w):
        parts = [z.real, z.imag, w.real, w.imag]
        result = function(
            *(map(real, parts) if is_operator else (Pair(*parts[:2]), Pair(*parts[2:])))
        )
        return complex(result.real, result.imag)

    return call


def model_of(kind, name):
    """The model gives None where nothing is promised."""
    real = TYPES[kind][0]

    def rounded(value):
        return real(
            math.inf * (1 if value > 0 else -1) if abs(value) > sys.float_info.max else value
        ).value

    if name == "polar":
        return lambda z, _: complex(rounded(math.hypot(z.real, z.imag)), math.atan2(z.imag, z.real))
    host = host_function(kind, name)

    def quotient(z, w):
        """libgcc's overflows too soon."""
        if not (z and w and cmath.isfinite(z) and cmath.isfinite(w)):
            return host(z, w)
        a, b, c, d = map(Fraction, (z.real, z.imag, w.real, w.imag))
        norm = c * c + d * d
        return complex(rounded((a * c + b * d) / norm), rounded((b * c - a * d) / norm))

    def power(z, w):
        """The error grows with the size of the exponent."""
        sizes = [math.hypot(each.real, each.imag) for each in (z, w)]
        return host(z, w) if 0.1 < sizes[0] < 10 and sizes[1] < 2 else None

    return {"div": quotient, "cpow": power}.get(name, host)


def agrees(kind, name, got, wanted, has_signs):
    _, epsilon, least = TYPES[kind]
    if name in ("mul", "div") and cmath.isinf(wanted):
        return cmath.isinf(got)
    pairs = ((got.real, wanted.real), (got.imag, wanted.imag))
    size = max((abs(part) for _, part in pairs if math.isfinite(part)), default=0)
    for ours, theirs in pairs:
        if math.isnan(ours) or math.isnan(theirs):
            is_near = math.isnan(ours) and math.isnan(theirs)
        elif has_signs and ours == theirs == 0 and name not in ("mul", "div", "cpow"):
            is_near = math.copysign(1, ours) == math.copysign(1, theirs)
        else:
            ours, theirs = (ours, theirs) if has_signs else (abs(ours), abs(theirs))
            is_near = ours == theirs or abs(ours - theirs) <= TOLERANCE * max(size * epsilon, least)
        if not is_near:
            return False
    return True


def main():
    operands, results = (array("d", Path(name).read_bytes()) for name in sys.argv[1:3])
    lines = Path(sys.argv[3]).read_text().splitlines()
    count = len(operands) // 7
    assert 2 * count * len(lines) == len(results), f"{len(lines)} rows do not fill the results"
    got = iter(map(complex, results[::2], results[1::2]))
    failures = []
    for line in lines:
        kind, name = line.split()
        start = 3 * (kind == "double")
        numbers = list(map(complex, operands[start::7], operands[start + 1 :: 7]))
        model = model_of(kind, name)
        for index, z in enumerate(numbers):
            w = numbers[index * 37 % count]
            ours, wanted = next(got), model(z, w)
            # C leaves many signs open where an operand is not finite, and in the zeros of products.
            has_signs = cmath.isfinite(z)
            if wanted is not None and not agrees(kind, name, ours, wanted, has_signs):
                failures.append(f"{line} of {z} and perhaps {w} is {ours}, and not {wanted}")
    sys.exit("\n".join(failures) or None)


main()
