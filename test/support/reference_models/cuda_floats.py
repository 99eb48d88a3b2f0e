"""CUDA's floating-point types, with their values as Python floats."""

import math
import random
from fractions import Fraction
from typing import NamedTuple, SupportsFloat

from .exact_floats import BF16, F16, F32, F64, Format

# The suffixes of CUDA's intrinsics, and PTX's names for those modes.
ROUNDINGS = {"rn": "rn", "rz": "rz", "ru": "rp", "rd": "rm"}


class CudaFloat(NamedTuple):
    type: str
    form: Format

    def encode(self, value: SupportsFloat, mode: str) -> int:
        is_special = isinstance(value, float) and (value == 0 or math.isinf(value))
        return self.form.encode(value if is_special else Fraction(value) or 0.0, ROUNDINGS[mode])

    def round(self, value: SupportsFloat, mode: str = "rn") -> float:
        """Takes a float, or an exact number."""
        if isinstance(value, float) and math.isnan(value):
            return value
        return float(self.form.decode(self.encode(value, mode)))

    def ordinal(self, value: float) -> int:
        """Neighbours differ by one, and infinity follows the largest number."""
        size = self.encode(abs(value), "rz")
        return -size if value < 0 else size

    def samples(self, rng: random.Random, count: int) -> list[float]:
        """Edge values, then numbers near 1, near 100, and of any size."""
        form = self.form
        limits = [float(form.decode(bits)) for bits in (1, 1 << form.fraction_bits, form.largest)]
        edges = [0.0, 0.5, 1.0, 2.0, 2.5, *limits, math.inf]
        values = [math.nan, *(sign * edge for edge in edges for sign in (1, -1))]
        exponents = (form.least_exponent - form.fraction_bits, 1 - form.least_exponent)
        while len(values) < count:
            significand = rng.uniform(1, 2)
            exponent = rng.randrange(*rng.choice([(-3, 0), (-1, 3), (0, 7), exponents]))
            values.append(self.round(math.ldexp(significand, exponent) * rng.choice((1, 1, -1))))
        return rng.sample(values, count)


HALF = CudaFloat("__half", F16)
BFLOAT = CudaFloat("__nv_bfloat16", BF16)
FLOAT = CudaFloat("float", F32)
DOUBLE = CudaFloat("double", F64)
