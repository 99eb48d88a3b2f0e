"""Floating-point formats: rounding into them, distances in them, and samples of them."""

import math
from fractions import Fraction
from typing import NamedTuple

ROUNDINGS = {"rn": round, "rz": math.trunc, "ru": math.ceil, "rd": math.floor}


class Format(NamedTuple):
    type: str
    precision: int
    max_exponent: int

    def unit(self, value):
        """The exponent of the last place."""
        exponent = math.frexp(value)[1] - 1 if value else -math.inf
        return max(exponent, 1 - self.max_exponent) - self.precision + 1

    @property
    def largest(self):
        return math.ldexp(2**self.precision - 1, self.max_exponent - self.precision + 1)

    def round(self, value, mode="rn"):
        """Takes a float, or an exact number."""
        if isinstance(value, float):
            if not math.isfinite(value) or self.precision == 53:
                return value
            unit = self.unit(value)
            steps = ROUNDINGS[mode](math.ldexp(value, -unit))
        else:
            value = Fraction(value)
            size = abs(value)
            exponent = size.numerator.bit_length() - size.denominator.bit_length()
            exponent -= size < Fraction(2) ** exponent
            unit = max(exponent, 1 - self.max_exponent) - self.precision + 1
            steps = ROUNDINGS[mode](value / Fraction(2) ** unit)
        sign = math.copysign(1, value) if isinstance(value, float) else -1 if value < 0 else 1
        if steps and abs(steps).bit_length() + unit - 1 > self.max_exponent:
            is_away = mode in ("rn", "ru" if sign > 0 else "rd")
            return sign * (math.inf if is_away else self.largest)
        return math.copysign(math.ldexp(steps, unit), sign)

    def ordinal(self, value):
        """Neighbours differ by one, and infinity follows the largest number."""
        if math.isinf(value):
            size = self.ordinal(self.largest) + 1
        else:
            unit = self.unit(value)
            size = (unit - self.unit(0)) << (self.precision - 1)
            size += int(math.ldexp(abs(value), -unit))
        return -size if value < 0 else size

    def samples(self, rng, count):
        """Edge values, then numbers near 1, near 100, and of any size."""
        tiny = math.ldexp(1, self.unit(0))
        edges = [0.0, 0.5, 1.0, 2.0, 2.5, tiny, tiny * 2 ** (self.precision - 1), self.largest]
        values = [math.nan, *(sign * edge for edge in (*edges, math.inf) for sign in (1, -1))]
        spans = [(-3, 0), (-1, 3), (0, 7), (self.unit(0), self.max_exponent)]
        while len(values) < count:
            value = math.ldexp(rng.uniform(1, 2), rng.randrange(*rng.choice(spans)))
            values.append(self.round(value * rng.choice((1, 1, -1))))
        return rng.sample(values, count)


HALF = Format("__half", 11, 15)
BFLOAT = Format("__nv_bfloat16", 8, 127)
FLOAT = Format("float", 24, 127)
DOUBLE = Format("double", 53, 1023)
