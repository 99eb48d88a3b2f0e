"""The H100's matrix product on raw bits, as MMA-Sim (arXiv 2511.10909) describes it."""

import math
import struct
from fractions import Fraction

SIZES = {"s8": 1, "u8": 1, "f16": 2, "bf16": 2, "tf32": 4, "f32": 4, "s32": 4, "f64": 8}
# The bits of the exponent and of the fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "tf32": (8, 23), "f32": (8, 23), "f64": (11, 52)}


def decode(kind, bits):
    if kind == "bf16":
        kind, bits = "f32", bits << 16
    elif kind == "tf32":
        kind, bits = "f32", bits & ~0x1FFF
    letter = {"s8": "b", "u8": "B", "s32": "i", "f16": "e", "f32": "f", "f64": "d"}[kind]
    return struct.unpack(f"<{letter}", bits.to_bytes(SIZES[kind], "little"))[0]


def exponent(kind, number):
    smallest = 2 - (1 << FORMATS[kind][0] - 1)
    return max(math.frexp(number)[1] - 1, smallest) if number else smallest


def encode(kind, number, to_integer=round):
    """`to_integer` rounds a count of last places. It is exact, as it may be given a Fraction."""
    exponent_bits, fraction_bits = FORMATS[kind]
    sign_bit = 1 << exponent_bits + fraction_bits
    infinity = sign_bit - (1 << fraction_bits)
    if number != number:
        return sign_bit - 1
    sign = sign_bit if math.copysign(1, number) < 0 else 0
    if math.isinf(number):
        return sign | infinity
    power = exponent(kind, number)
    power -= abs(number) < Fraction(2) ** power and power > exponent(kind, 0)
    units = abs(to_integer(Fraction(number) * Fraction(2) ** (fraction_bits - power)))
    return sign | min(((power - exponent(kind, 0)) << fraction_bits) + units, infinity)


def fused_sum(kind, left, right, sum_kind, addend):
    plain = sum(a * b for a, b in zip(left, right, strict=True)) + addend
    if not math.isfinite(plain):
        return encode(sum_kind, plain)
    terms = [(addend, exponent(sum_kind, addend))] + [
        (a * b, exponent(kind, a) + exponent(kind, b)) for a, b in zip(left, right, strict=True)
    ]
    top = max((power for term, power in terms if term), default=0)
    units = sum(int(math.ldexp(term, 25 - top)) for term, _ in terms)
    return encode(sum_kind, math.ldexp(units, top - 25), round if sum_kind == "f16" else int)


def product_element(form, left, right, addend):
    """The bits of one element of D, from a row of A, a column of B and an element of C."""
    if form.d == "s32":
        total = addend + sum(a * b for a, b in zip(left, right, strict=True))
        if form.modifier == ".satfinite":
            total = min(max(total, -(2**31)), 2**31 - 1)
        return total % 2**32
    if form.d == "f64":
        to_integer = {"": round, ".rz": int, ".rm": math.floor, ".rp": math.ceil}[form.modifier]
        for a, b in zip(left, right, strict=True):
            bits = encode("f64", Fraction(a) * Fraction(b) + Fraction(addend), to_integer)
            addend = decode("f64", bits)
        return bits
    if form.is_in_quads:
        # These are ordinary FMAs and an addition, in the machine code for sm_90.
        products = 0.0
        for a, b in zip(left, right, strict=True):
            products = decode("f32", encode("f32", products + a * b))
        return encode(form.d, decode("f32", encode("f32", products + addend)))
    sum_kind = "f16" if form.c == form.d == "f16" else "f32"
    depth = 4 if form.is_wmma and form.a == "tf32" else len(left)
    for first in range(0, len(left), depth):
        part = slice(first, first + depth)
        addend = decode(sum_kind, fused_sum(form.a, left[part], right[part], sum_kind, addend))
    return encode(form.d, addend)
