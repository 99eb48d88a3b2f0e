"""PTX's floating-point formats as bits, and arithmetic on them that does not round.

A number is a Fraction, or a float where it must be: for the zeros, the infinities and NaN.
"""

import functools
import math
from fractions import Fraction
from typing import NamedTuple

ROUND = {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}
NUMBERS = [1, -1, 0.1, -2.5, 3.5, 1 / 3, 65519, -16777217, 3e9, 6e-8, 1e-40, 3e38, -1e300, 1e-310]


def is_finite(x):
    return isinstance(x, Fraction) or x == 0


def is_nan(x):
    return isinstance(x, float) and math.isnan(x)


def sign(x):
    return math.copysign(1, x) if isinstance(x, float) else -1.0 if x < 0 else 1.0


def special_or_sign(x):
    """If the other operand is a zero, an infinity or NaN, only the sign of a Fraction matters."""
    return x if isinstance(x, float) else sign(x)


class Format(NamedTuple):
    name: str
    width: int
    fraction_bits: int
    has_infinity: bool = True

    @property
    def least_exponent(self):
        return 2 - (1 << (self.width - self.fraction_bits - 2))

    @property
    def nan(self):
        return (1 << (self.width - 1)) - 1

    @property
    def largest(self):
        return self.nan - (1 << self.fraction_bits if self.has_infinity else 1)

    def encode(self, x, mode="rn", finite=False):
        """None for a NaN of .f64, which has no canonical one."""
        if is_nan(x):
            return None if self.width == 64 else self.nan
        high = (sign(x) < 0) << (self.width - 1)
        if isinstance(x, float):
            return high | (self.largest + (not finite) if x else 0)
        size = abs(x)
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent = max(exponent - (size < Fraction(2) ** exponent), self.least_exponent)
        steps = x / Fraction(2) ** (exponent - self.fraction_bits)
        units = math.floor(abs(steps) + Fraction(1, 2)) if mode == "rna" else ROUND[mode](steps)
        overflows = not finite and mode in ("rn", "rna", "rp" if x > 0 else "rm")
        bits = ((exponent - self.least_exponent) << self.fraction_bits) + abs(units)
        return high | min(bits, self.largest + overflows)

    def decode(self, bits):
        return decode(self, bits % (1 << self.width))

    def flush(self, bits):
        is_tiny = bits is not None and (bits & self.nan) >> self.fraction_bits == 0
        return bits & ~self.nan if is_tiny else bits

    def samples(self):
        """Numbers of every size, then the zeros, the infinities and NaN."""
        numbers = {self.encode(Fraction(number), "rz") for number in NUMBERS}
        others = [self.encode(each) for each in (0.0, -0.0, math.inf, -math.inf)]
        return [*sorted(numbers - set(others)), *others, self.nan - 1]


@functools.cache
def decode(form, bits):
    signed = -1 if bits > form.nan else 1
    if (magnitude := bits & form.nan) > form.largest:
        return (
            signed * math.inf if form.has_infinity and magnitude == form.largest + 1 else math.nan
        )
    field, units = divmod(magnitude, 1 << form.fraction_bits)
    units += (field > 0) << form.fraction_bits
    scale = Fraction(2) ** (max(field - 1, 0) + form.least_exponent - form.fraction_bits)
    return signed * (units * scale or 0.0)


F16, BF16 = Format("f16", 16, 10), Format("bf16", 16, 7)
F32, F64 = Format("f32", 32, 23), Format("f64", 64, 52)
E4M3, E5M2, TF32 = Format("e4m3", 8, 3, False), Format("e5m2", 8, 2), Format("tf32", 19, 10)


def add(a, b, mode="rn"):
    if not is_finite(a) or not is_finite(b):
        return special_or_sign(a) + special_or_sign(b)
    is_negative = sign(a) < 0 if sign(a) == sign(b) else mode == "rm"
    return Fraction(a) + Fraction(b) or (-0.0 if is_negative else 0.0)


def multiply(a, b):
    return special_or_sign(a) * special_or_sign(b) if float in (type(a), type(b)) else a * b


def reciprocal(x):
    return sign(x) * math.inf if x == 0 else 1 / x


def square_root(x):
    """Exact, or so close that it rounds as the root does."""
    if isinstance(x, float) or x < 0:
        return math.nan if x < 0 else x
    return Fraction(math.isqrt(int(x * 4**1100)), 2**1100)


def min_or_max(choose, a, b, keeps_nan=False):
    numbers = [each for each in (a, b) if not is_nan(each)]
    if len(numbers) < (2 if keeps_nan else 1):
        return math.nan
    return choose(numbers, key=lambda each: (each, sign(each)))


def write_result(form, x, modifiers):
    """The bits of a result under an instruction's modifiers."""
    if "sat" in modifiers:
        x = min(x, Fraction(1)) if x > 0 else 0.0
    if "relu" in modifiers and x <= 0:
        x = 0.0
    mode = next((each for each in modifiers if each in (*ROUND, "rna")), "rn")
    bits = form.encode(x, mode, "satfinite" in modifiers)
    return form.flush(bits) if "ftz" in modifiers else bits


def read_operand(form, bits, modifiers):
    """The number that an instruction sees in an operand."""
    bits %= 1 << form.width
    return form.decode(form.flush(bits) if "ftz" in modifiers else bits)


def packed_pairs(form):
    """Two samples in one word, so that each sample is in each lane once."""
    samples = form.samples()
    return [high << form.width | low for low, high in zip(samples, samples[::-1], strict=True)]
