"""cvt to and from every floating-point format, against exact arithmetic."""

import itertools
from fractions import Fraction

from .case import Case
from .exact_floats import (
    BF16,
    E4M3,
    E5M2,
    F16,
    F32,
    F64,
    ROUND,
    TF32,
    is_finite,
    is_nan,
    read_operand,
    sign,
    write_result,
)

INTEGERS = [0, 1, 2049, 2**24 + 1, 2**31, 2**53 + 1, 2**63 + 2**39 + 1, 2**64 - 2**24 - 3]
INTEGERS += [2**64 - 1, 2**62 + 2**54 + 1]


def edges(source, to):
    """The samples of `source`, and its numbers at and beside the ties of rounding to `to`."""
    found = set(source.samples())
    for bits in (0, 1, (1 << to.fraction_bits) - 1, to.nan // 2, to.largest - 1, to.largest):
        low = Fraction(to.decode(bits))
        step = to.decode(bits + 1) - low if bits < to.largest else low - to.decode(bits - 1)
        middle = source.encode(low + step / 2)
        found |= {max(middle + near, 0) | high for near in (-1, 0, 1) for high in (0, ~source.nan)}
    return sorted(bits % (1 << source.width) for bits in found)


def between_floats(name, to, source):
    modifiers = name.split(".")

    def model(a):
        x = read_operand(source, a, modifiers if source is F32 else [])
        bits = write_result(to, x, [each for each in modifiers if each != "ftz" or to is F32])
        return bits << 13 if to is TF32 else bits

    width = 32 if to is TF32 else to.width
    values = edges(source, to) if to.width <= source.width else source.samples()
    return Case(f"{name}.{to.name}.{source.name} d{width}, a{source.width}", model, [values])


def to_pair(name, to, source, values):
    """Two operands of .f32 give the high lane and then the low one."""

    def model(a, b=None):
        lanes = (a, b) if source is F32 else (a >> source.width, a)
        high, low = (write_result(to, source.decode(each), name.split(".")) for each in lanes)
        return high << to.width | low

    operands = "a32, b32" if source is F32 else f"a{2 * source.width}"
    types = f"{to.name}x2.{source.name}{'x2' * (source is not F32)}"
    return Case(f"{name}.{types} d{2 * to.width}, {operands}", model, values)


def integer_conversions(form, mode, kind, width):
    least = -(1 << (width - 1)) if kind == "s" else 0

    def to_integer(bits):
        if is_nan(x := form.decode(bits)):
            return 1 << (width - 1) if 64 in (form.width, width) else 0
        return max(least, min(ROUND[mode](x) if is_finite(x) else x, least + (1 << width) - 1))

    yield Case(
        f"cvt.{mode}i.{kind}{width}.{form.name} d{width}, a{form.width}",
        to_integer,
        [form.samples()],
    )
    yield Case(
        f"cvt.{mode}.{form.name}.{kind}{width} d{form.width}, a{width}",
        lambda a: form.encode(Fraction((a - least) % (1 << width) + least) or 0.0, mode),
        [INTEGERS],
    )


def to_integral(form, mode):
    def model(bits):
        x = form.decode(bits)
        return form.encode(Fraction(ROUND[mode](x)) or sign(x) * 0.0 if is_finite(x) else x)

    types = f"{form.name}.{form.name}"
    return Case(f"cvt.{mode}i.{types} d{form.width}, a{form.width}", model, [form.samples()])


def cases():
    forms = (F16, BF16, F32, F64)
    for to, source in itertools.permutations(forms, 2):
        names = [f"cvt.{mode}" for mode in ROUND] if to.width <= source.width else ["cvt"]
        yield from (between_floats(name, to, source) for name in names)
    integers = list(itertools.product("su", (16, 32, 64)))
    for index, (form, mode) in enumerate(itertools.product(forms, ROUND)):
        yield to_integral(form, mode)
        for kind, width in integers[index % 2 :: 2]:
            yield from integer_conversions(form, mode, kind, width)

    yield between_floats("cvt.rn.ftz.sat", F32, F64)
    yield between_floats("cvt.ftz", F64, F32)
    yield between_floats("cvt.rp.ftz", F16, F32)
    for name in ("cvt.rn", "cvt.rz.relu", "cvt.rna", "cvt.rna.satfinite"):
        yield between_floats(name, TF32, F32)
    for to in (F16, BF16):
        yield between_floats("cvt.rn.relu.satfinite", to, F32)
        for name in ("cvt.rn", "cvt.rz.relu", "cvt.rn.satfinite"):
            yield to_pair(name, to, F32, [edges(F32, to), F32.samples()[::8]])
    for byte, relu in itertools.product((E4M3, E5M2), ("", ".relu")):
        name = f"cvt.rn.satfinite{relu}"
        yield to_pair(name, byte, F32, [edges(F32, byte), F32.samples()[::8]])
        yield to_pair(name, byte, F16, [[each << 16 | each ^ 0x8001 for each in edges(F16, byte)]])
        yield to_pair(f"cvt.rn{relu}", F16, byte, [[each << 8 | 255 - each for each in range(256)]])


CASES = list(cases())
