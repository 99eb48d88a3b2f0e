"""CUDA's mathematical functions, each with a model and the error that it is allowed.

The bounds for float and double are the CUDA C++ Programming Guide's, in units in the last place.
A model gives a float, an exact number, or None where no bound is documented.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from .cuda_floats import BFLOAT, DOUBLE, FLOAT, HALF, ROUNDINGS, CudaFloat
from .exact_floats import ROUND


class Function(NamedTuple):
    """`call` uses the first `arity` of x, y and z, which have the type `source`."""

    call: str
    source: CudaFloat
    result: CudaFloat
    model: Callable
    arity: int = 1
    ulps: int = 0
    rounding: str = "rn"


LIBM = ctypes.CDLL("libm.so.6")
WIDE = Context(prec=40)


def glibc(name):
    """Uses long double, except where the result must be exact: rounding twice would spoil it."""
    is_exact = name in ("sqrt", "fdim")
    function = LIBM[name if is_exact else name + "l"]
    function.restype = number = ctypes.c_double if is_exact else ctypes.c_longdouble
    return lambda *values: function(*map(number, values))


def where(condition, model):
    return lambda *values: model(*values) if condition(*values) else None


def finite(*values):
    return all(map(math.isfinite, values))


def exact(operation):
    return where(finite, lambda *values: operation(*map(Fraction, values)))


def root_of_squares(*values):
    return WIDE.sqrt(sum(WIDE.multiply(Decimal(value), Decimal(value)) for value in values))


def solve(function, target):
    """Bisects a monotonic function, over a range that holds every root that we need."""
    low, high = 0.0, 30.0
    while low < (middle := (low + high) / 2) < high:
        is_below = (function(middle) < target) == (function(0.0) < target)
        low, high = (middle, high) if is_below else (low, middle)
    return high


def erfinv(x):
    size = solve(math.erf, abs(x)) if abs(x) < 0.5 else solve(math.erfc, 1 - abs(x))
    return math.copysign(size, x)


def erfcinv(x):
    return solve(math.erfc, x) if x < 0.5 else erfinv(1 - x)


def sinpi(x, quarter_turns=0):
    """Reduces the argument exactly, to where the sine is well conditioned."""
    turns = Fraction(x) + Fraction(quarter_turns, 2)
    whole = round(turns)
    return Fraction(math.sin(math.pi * (turns - whole))) * (-1) ** (whole % 2)


def positive(*values):
    return all(0 < value < math.inf for value in values)


def call(name, arity):
    return f"{name}({', '.join('xyz'[:arity])})"


# name/arity:float/double, where glibc has a function of that name.
STANDARD = """
    sqrt/1:0/0 cbrt/1:1/1 hypot/2:3/2 exp/1:2/1 exp2/1:2/1 exp10/1:2/1 expm1/1:1/1 log/1:1/1
    log2/1:1/1 log10/1:2/1 log1p/1:1/1 sin/1:2/2 cos/1:2/2 tan/1:4/2
    asin/1:2/2 acos/1:2/2 atan/1:2/2 atan2/2:3/2 sinh/1:3/2 cosh/1:2/1 tanh/1:2/1 asinh/1:3/3
    acosh/1:4/3 atanh/1:3/2 pow/2:4/2 erf/1:2/2 erfc/1:4/5 lgamma/1:6/4 tgamma/1:5/10 j0/1:9/7
    j1/1:9/7 y0/1:9/7 y1/1:9/7 logb/1:0/0 fmod/2:0/0 remainder/2:0/0 fdim/2:0/0 trunc/1:0/0
    round/1:0/0 rint/1:0/0 ceil/1:0/0 floor/1:0/0 copysign/2:0/0
"""
ENTRIES = [entry.replace(":", "/").split("/") for entry in STANDARD.split()]
BOUNDS = {name: (int(single), int(double)) for name, _, single, double in ENTRIES}
DOMAINS = dict.fromkeys(("j0", "j1", "y0", "y1"), lambda x: abs(x) < 8) | {
    "lgamma": lambda x: not -23.0001 < x < -2.2637,
}

# (name, arity, float ulps, double ulps, model), where glibc has no such function. The last bound is
# None if the model is computed in double, and so is too coarse to judge a double.
CUDA_ONLY = [
    ("rsqrt", 1, 2, 1, where(positive, lambda x: 1 / Fraction(WIDE.sqrt(Decimal(x))))),
    ("rcbrt", 1, 1, None, where(positive, lambda x: 1 / math.cbrt(x))),
    ("rhypot", 2, 2, 1, where(positive, lambda *v: 1 / Fraction(root_of_squares(*v)))),
    ("norm3d", 3, 3, 2, where(finite, root_of_squares)),
    ("sinpi", 1, 1, None, where(finite, sinpi)),
    ("cospi", 1, 1, None, where(finite, lambda x: sinpi(x, 1))),
    ("erfinv", 1, 2, 5, where(lambda x: 0 < abs(x) < 1, erfinv)),
    ("erfcinv", 1, 4, 6, where(lambda x: 1e-300 < x < 2 and x != 1, erfcinv)),
    ("erfcx", 1, 4, None, where(lambda x: abs(x) < 25, lambda x: math.exp(x * x) * math.erfc(x))),
    ("normcdf", 1, 5, None, lambda x: math.erfc(-x / math.sqrt(2)) / 2),
]

ARITHMETIC = {
    "add": (2, exact(operator.add)),
    "sub": (2, exact(operator.sub)),
    "mul": (2, exact(operator.mul)),
    "div": (2, where(lambda x, y: y != 0, exact(operator.truediv))),
    "fma": (3, exact(lambda x, y, z: x * y + z)),
}


def libdevice():
    rows = list(CUDA_ONLY)
    for name, *numbers in ENTRIES:
        model = where(DOMAINS.get(name, lambda *_: True), glibc(name))
        rows.append((name, *map(int, numbers), model))
    for name, arity, float_ulps, double_ulps, model in rows:
        yield Function(call(name + "f", arity), FLOAT, FLOAT, model, arity, float_ulps)
        if double_ulps is not None:
            yield Function(call(name, arity), DOUBLE, DOUBLE, model, arity, double_ulps)
    for mode in ROUNDINGS:
        for name, (arity, model) in ARITHMETIC.items():
            single, double = ("fmaf", "fma") if name == "fma" else ("f" + name, "d" + name)
            for stem, form in ((single, FLOAT), (double, DOUBLE)):
                yield Function(call(f"__{stem}_{mode}", arity), form, form, model, arity, 0, mode)
        yield Function(f"__double2float_{mode}(x)", DOUBLE, FLOAT, float, rounding=mode)


def half_functions(form, name):
    """The headers promise rounding to nearest, but use approximate instructions: allow 1 ulp."""
    pair = f"__halves2{name}2"
    rows = [(f"__h{stem}", arity, stem == "div", m) for stem, (arity, m) in ARITHMETIC.items()]
    rows += [(f"h{stem}", 1, 0, glibc(stem)) for stem in ("ceil", "floor", "rint", "trunc")]
    rows += [
        (f"h{stem}", 1, 1, glibc(stem))
        for stem in ("sqrt", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tanh")
    ]
    rows += [
        ("hrcp", 1, 1, where(positive, lambda x: 1 / x)),
        ("hrsqrt", 1, 1, where(positive, lambda x: x**-0.5)),
        ("__hneg", 1, 0, operator.neg),
        ("__habs", 1, 0, abs),
        ("__hmin", 2, 0, where(lambda x, y: x or y, glibc("fmin"))),
        ("__hmax", 2, 0, where(lambda x, y: x or y, glibc("fmax"))),
        ("__hlt", 2, 0, operator.lt),
        ("__hgeu", 2, 0, lambda x, y: not x < y),
        ("__heq", 2, 0, operator.eq),
        ("__hadd_sat", 2, 0, exact(lambda x, y: min(max(x + y, 0), 1))),
        ("__hfma_relu", 3, 0, exact(lambda x, y, z: max(x * y + z, 0))),
    ]
    for stem, arity, ulps, model in rows:
        yield Function(call(stem, arity), form, form, model, arity, ulps)
        # __hadd2_sat and h2sin. The other half of each pair holds something else.
        head, bar, tail = stem.lstrip("_").partition("_")
        packed = f"__{head}2{bar}{tail}" if stem.startswith("__") else f"h2{stem[1:]}"
        packed = packed.replace("__hdiv2", "__h2div")
        operands = ", ".join(
            f"{pair}({a}, {b})" for a, b in list(zip("yzx", "xyz", strict=True))[:arity]
        )
        yield Function(f"{packed}({operands}).y", form, form, model, arity, ulps)
    yield Function(f"__double2{name}(x)", DOUBLE, form, float)
    for mode, ptx_mode in ROUNDINGS.items():
        yield Function(f"__float2{name}_{mode}(x)", FLOAT, form, float, rounding=mode)
        small = where(lambda x: abs(x) < 2**31, ROUND[ptx_mode])
        yield Function(f"__{name}2int_{mode}(x)", form, DOUBLE, small)
        whole = where(lambda x: abs(x) < 2**31, math.trunc)
        yield Function(f"__int2{name}_{mode}(int(x))", DOUBLE, form, whole, rounding=mode)


FAMILIES = {
    "libdevice": list(libdevice()),
    "half": list(half_functions(HALF, "half")),
    "bfloat16": list(half_functions(BFLOAT, "bfloat16")),
}
