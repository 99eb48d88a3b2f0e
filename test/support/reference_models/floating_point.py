"""Floating-point arithmetic and comparison in every format and mode, against exact arithmetic."""

import math
import operator
from fractions import Fraction

from .case import Case, known_result
from .exact_floats import (
    BF16,
    F16,
    F32,
    F64,
    ROUND,
    add,
    is_nan,
    min_or_max,
    multiply,
    packed_pairs,
    read_operand,
    reciprocal,
    sign,
    square_root,
    write_result,
)


def by_magnitude(choose, a, b, keeps_nan):
    return multiply(min_or_max(choose, abs(a), abs(b), keeps_nan), Fraction(sign(a) * sign(b)))


def exact(opcode, modifiers, a, b=None, c=None):
    mode = "rm" if "rm" in modifiers else "rn"
    pick = by_magnitude if "xorsign" in modifiers else min_or_max
    return {
        "add": lambda: add(a, b, mode),
        "sub": lambda: add(a, -b, mode),
        "mul": lambda: multiply(a, b),
        "fma": lambda: add(multiply(a, b), c, mode),
        "div": lambda: multiply(a, reciprocal(b)),
        "rcp": lambda: reciprocal(a),
        "sqrt": lambda: square_root(a),
        "neg": lambda: -a,
        "abs": lambda: abs(a),
        "min": lambda: pick(min, a, b, "NaN" in modifiers),
        "max": lambda: pick(max, a, b, "NaN" in modifiers),
    }[opcode]()


def arithmetic(name, form, lanes=1, values=None):
    opcode, *modifiers = name.split(".")
    count = 3 if opcode == "fma" else 1 if opcode in ("rcp", "sqrt", "neg", "abs") else 2

    def lane(shift, operands):
        numbers = (read_operand(form, bits >> shift, modifiers) for bits in operands)
        return write_result(form, exact(opcode, modifiers, *numbers), modifiers)

    def model(*operands):
        return lane(0, operands) if lanes == 1 else lane(16, operands) << 16 | lane(0, operands)

    samples = form.samples() if lanes == 1 else packed_pairs(form)
    registers = ", ".join(f"{letter}{form.width * lanes}" for letter in "dabc"[: count + 1])
    return Case(
        f"{name}.{form.name}{'x2' * (lanes - 1)} {registers}",
        model,
        values or [samples, samples[:: count // 3 + 1], samples[::4]][:count],
    )


def ties(form):
    """Products that lie halfway between two numbers, and addends that only just decide them."""
    factors = [1 + Fraction(step, 2**form.fraction_bits) for step in (1, 3)]
    tiny = [1, 1 + form.nan + 1, 0]
    return [[form.encode(each) for each in factors], [form.encode(Fraction(3, 2))], tiny]


def comparison(test, form):
    """The result has two bits: the predicate of each lane, or a scalar's and its negation."""
    holds = getattr(operator, test[:2])
    modifiers = test.split(".")

    def model(a, b):
        lanes = [[read_operand(form, each >> at, modifiers) for each in (a, b)] for at in (0, 16)]
        low, high = (test[2:3] == "u" if any(map(is_nan, x)) else holds(*x) for x in lanes)
        return low + 2 * (high if form.width == 16 else not low)

    width = max(form.width, 32)
    return Case(
        f"setp.{test}.{form.name}{'x2' * (form.width == 16)} p|q, a{width}, b{width}; "
        "selp.b32 d32, 1, 0, p; @q add.u32 d32, d32, 2",
        model,
        [packed_pairs(form) if form.width == 16 else form.samples()] * 2,
    )


def approximation(name, form, function):
    """The exact result is far from a tie here, so a close one rounds the same way."""
    values = [form.encode(Fraction(each)) for each in (-3, -0.375, 0.5, 2.25)]
    return Case(
        f"{name}.{form.name}x2 d32, a32",
        lambda a: 0x10001 * form.encode(Fraction(function(form.decode(a)))),
        [[0x10001 * each for each in values]],
    )


def cases():
    for form in (F32, F64):
        for mode in ROUND:
            for opcode in ("add", "sub", "mul", "fma", "div", "rcp", "sqrt"):
                yield arithmetic(f"{opcode}.{mode}", form)
            yield arithmetic(f"fma.{mode}", form, values=ties(form))
        yield from (arithmetic(opcode, form) for opcode in ("min", "max", "neg", "abs"))
    for name in [
        "add.ftz",
        "mul.rp.ftz.sat",
        "div.rz.ftz",
        "sqrt.rn.ftz",
        "max.NaN",
        "min.ftz.xorsign.abs",
    ]:
        yield arithmetic(name, F32)
    for form in (F16, BF16):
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
            yield arithmetic(name, form, 2)
        yield arithmetic("mul.rn", form)
        yield arithmetic("fma.rn", form, values=ties(form))
        yield approximation("tanh.approx", form, math.tanh)
        yield approximation("ex2.approx" + ".ftz" * (form is BF16), form, math.exp2)
    yield from (arithmetic(name, F16, 2) for name in ("add.sat", "mul.ftz", "fma.rn.ftz.sat"))
    for form in (F16, BF16, F32, F64):
        yield from (comparison(test, form) for test in ("ne", "lt", "geu"))
    yield from (comparison("eq.ftz", form) for form in (F16, F32))


def single(number):
    return F32.encode(Fraction(number))


KNOWN_RESULTS = [
    known_result("copysign.f32 d32, a32, b32", single(-3), single(-1), single(3)),
    known_result("set.ne.u32.f32 d32, a32, a32", 0, F32.nan),
    known_result("set.ltu.f32.f32 d32, a32, a32", single(1), F32.nan),
    known_result("set.lt.f16x2.f16x2 d32, a32, b32", 0x3C00_0000, 0x0001_0002, 0x0002_0001),
    known_result("set.gt.u32.bf16x2 d32, a32, b32", 0x0000_FFFF, 0x0001_0002, 0x0002_0001),
    known_result("set.lt.bf16.s32 d16, a32, b32", 0x3F80, 2**32 - 1, 0),
    known_result("set.nan.s16.f16 d16, a16, a16", 0xFFFF, F16.nan),
    known_result("fma.rn.oob.f16x2 d32, a32, b32, b32", 0x0000_7FFF, 0x7FF7_7FF6, 0x3C00_3C00),
    known_result("testp.subnormal.f32 p, a32; selp.b32 d32, 1, 0, p", 1, 1),
    known_result("div.approx.f32 d32, a32, a32", 0, single(2**127)),
    known_result("rcp.approx.ftz.f64 d64, a64; cvt.u32.u64 d64, d64", 0, F64.encode(Fraction(3))),
]

CASES = [*cases(), *KNOWN_RESULTS]
