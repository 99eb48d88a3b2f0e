"""Floating-point arithmetic and comparison in every format and mode, against exact arithmetic."""

import math
import operator
from fractions import Fraction

from exact_floats import (
    BF16,
    F16,
    F32,
    F64,
    ROUND,
    add,
    extreme,
    finish,
    inverse,
    is_nan,
    multiply,
    pairs,
    root,
    sign,
    start,
)
from harness import Case, check, fact


def by_size(choose, a, b, keeps_nan):
    return multiply(extreme(choose, abs(a), abs(b), keeps_nan), Fraction(sign(a) * sign(b)))


def exact(opcode, modifiers, a, b=None, c=None):
    mode = "rm" if "rm" in modifiers else "rn"
    pick = by_size if "xorsign" in modifiers else extreme
    return {
        "add": lambda: add(a, b, mode),
        "sub": lambda: add(a, -b, mode),
        "mul": lambda: multiply(a, b),
        "fma": lambda: add(multiply(a, b), c, mode),
        "div": lambda: multiply(a, inverse(b)),
        "rcp": lambda: inverse(a),
        "sqrt": lambda: root(a),
        "neg": lambda: -a,
        "abs": lambda: abs(a),
        "min": lambda: pick(min, a, b, "NaN" in modifiers),
        "max": lambda: pick(max, a, b, "NaN" in modifiers),
    }[opcode]()


def arithmetic(name, real, lanes=1, values=None):
    opcode, *modifiers = name.split(".")
    count = 3 if opcode == "fma" else 1 if opcode in ("rcp", "sqrt", "neg", "abs") else 2

    def lane(shift, operands):
        numbers = (start(real, bits >> shift, modifiers) for bits in operands)
        return finish(real, exact(opcode, modifiers, *numbers), modifiers)

    def model(*operands):
        return lane(0, operands) if lanes == 1 else lane(16, operands) << 16 | lane(0, operands)

    samples = real.samples() if lanes == 1 else pairs(real)
    registers = ", ".join(f"{letter}{real.width * lanes}" for letter in "dabc"[: count + 1])
    return Case(
        f"{name}.{real.name}{'x2' * (lanes - 1)} {registers}",
        model,
        values or [samples, samples[:: count // 3 + 1], samples[::4]][:count],
    )


def ties(real):
    """Products that lie halfway between two numbers, and addends that only just decide them."""
    factors = [1 + Fraction(step, 2**real.fraction_bits) for step in (1, 3)]
    tiny = [1, 1 + real.nan + 1, 0]
    return [[real.encode(each) for each in factors], [real.encode(Fraction(3, 2))], tiny]


def comparison(test, real):
    """The result has each lane's predicate, or the one lane's and its opposite."""
    holds = getattr(operator, test[:2])
    modifiers = test.split(".")

    def model(a, b):
        lanes = [[start(real, each >> at, modifiers) for each in (a, b)] for at in (0, 16)]
        low, high = (test[2:3] == "u" if any(map(is_nan, x)) else holds(*x) for x in lanes)
        return low + 2 * (high if real.width == 16 else not low)

    width = max(real.width, 32)
    return Case(
        f"setp.{test}.{real.name}{'x2' * (real.width == 16)} p|q, a{width}, b{width}; "
        "selp.b32 d32, 1, 0, p; @q add.u32 d32, d32, 2",
        model,
        [pairs(real) if real.width == 16 else real.samples()] * 2,
    )


def approximation(name, real, function):
    """The exact result is far from a tie here, so a close one rounds the same way."""
    values = [real.encode(Fraction(each)) for each in (-3, -0.375, 0.5, 2.25)]
    return Case(
        f"{name}.{real.name}x2 d32, a32",
        lambda a: 0x10001 * real.encode(Fraction(function(real.decode(a)))),
        [[0x10001 * each for each in values]],
    )


def cases():
    for real in (F32, F64):
        for mode in ROUND:
            for opcode in ("add", "sub", "mul", "fma", "div", "rcp", "sqrt"):
                yield arithmetic(f"{opcode}.{mode}", real)
            yield arithmetic(f"fma.{mode}", real, values=ties(real))
        yield from (arithmetic(opcode, real) for opcode in ("min", "max", "neg", "abs"))
    for name in [
        "add.ftz",
        "mul.rp.ftz.sat",
        "div.rz.ftz",
        "sqrt.rn.ftz",
        "max.NaN",
        "min.ftz.xorsign.abs",
    ]:
        yield arithmetic(name, F32)
    for real in (F16, BF16):
        for name in [
            "add",
            "sub",
            "mul",
            "fma.rn",
            "fma.rn.relu",
            "neg",
            "abs",
            "min",
            "max.NaN",
            "max.xorsign.abs",
        ]:
            yield arithmetic(name, real, 2)
        yield arithmetic("mul.rn", real)
        yield arithmetic("fma.rn", real, values=ties(real))
        yield approximation("tanh.approx", real, math.tanh)
        yield approximation("ex2.approx" + ".ftz" * (real is BF16), real, math.exp2)
    yield from (arithmetic(name, F16, 2) for name in ("add.sat", "mul.ftz", "fma.rn.ftz.sat"))
    for real in (F16, BF16, F32, F64):
        yield from (comparison(test, real) for test in ("ne", "lt", "geu"))
    yield from (comparison("eq.ftz", real) for real in (F16, F32))


def single(number):
    return F32.encode(Fraction(number))


FACTS = [
    fact("copysign.f32 d32, a32, b32", single(-3), single(-1), single(3)),
    fact("set.ne.u32.f32 d32, a32, a32", 0, F32.nan),
    fact("set.ltu.f32.f32 d32, a32, a32", single(1), F32.nan),
    fact("set.lt.f16x2.f16x2 d32, a32, b32", 0x3C00_0000, 0x0001_0002, 0x0002_0001),
    fact("set.gt.u32.bf16x2 d32, a32, b32", 0x0000_FFFF, 0x0001_0002, 0x0002_0001),
    fact("set.lt.bf16.s32 d16, a32, b32", 0x3F80, 2**32 - 1, 0),
    fact("set.nan.s16.f16 d16, a16, a16", 0xFFFF, F16.nan),
    fact("fma.rn.oob.f16x2 d32, a32, b32, b32", 0x0000_7FFF, 0x7FF7_7FF6, 0x3C00_3C00),
    fact("testp.subnormal.f32 p, a32; selp.b32 d32, 1, 0, p", 1, 1),
    fact("div.approx.f32 d32, a32, a32", 0, single(2**127)),
    fact("rcp.approx.ftz.f64 d64, a64; cvt.u32.u64 d64, d64", 0, F64.encode(Fraction(3))),
]

check([*cases(), *FACTS])
