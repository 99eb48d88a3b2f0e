"""LLVM's number types, with exact rounding. A floating-point value is held as a Python float."""

import math
import struct
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Float:
    name: str
    mangled: str
    precision: int
    max_exponent: int
    code: str

    @property
    def size(self):
        return 2 if self.name == "bfloat" else struct.calcsize(self.code)

    def ulp(self, value):
        value = abs(Fraction(value))
        exponent = value.numerator.bit_length() - value.denominator.bit_length()
        exponent -= value < Fraction(2) ** exponent
        exponent = max(exponent, 1 - self.max_exponent) if value else 1 - self.max_exponent
        return Fraction(2) ** (exponent + 1 - self.precision)

    def round(self, value, mode="tonearest"):
        if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
            return value
        sign = -1.0 if value < 0 else 1.0
        grows = mode == ("downward" if value < 0 else "upward")
        to_whole = round if mode == "tonearest" else math.ceil if grows else math.floor
        ulp = self.ulp(value)
        size = to_whole(abs(Fraction(value)) / ulp) * ulp
        largest = (2**self.precision - 1) * 2 ** (self.max_exponent + 1 - self.precision)
        if size > largest:
            size = math.inf if grows or mode == "tonearest" else largest
        return sign * float(size)

    def encode(self, value):
        return struct.pack(self.code, value)[-self.size :]

    def decode(self, data):
        return struct.unpack(self.code, data.rjust(struct.calcsize(self.code), b"\0"))[0]


@dataclass(frozen=True)
class Integer:
    bits: int
    is_signed: bool = True

    @property
    def name(self):
        return f"i{self.bits}"

    mangled = name

    @property
    def size(self):
        return 1 << max(0, (self.bits - 1).bit_length() - 3)

    @property
    def lowest(self):
        return -(1 << self.bits - 1) * self.is_signed

    @property
    def highest(self):
        return self.lowest + (1 << self.bits) - 1

    def round(self, value, mode=None):
        return (value - self.lowest) % (1 << self.bits) + self.lowest

    def encode(self, value):
        return (value % (1 << self.bits)).to_bytes(self.size, "little")

    def decode(self, data):
        return self.round(int.from_bytes(data, "little"))


HALF = Float("half", "f16", 11, 15, "<e")
BFLOAT = Float("bfloat", "bf16", 8, 127, "<f")
FLOAT = Float("float", "f32", 24, 127, "<f")
DOUBLE = Float("double", "f64", 53, 1023, "<d")
FLOATS = (HALF, BFLOAT, FLOAT, DOUBLE)
BOOL = Integer(1, is_signed=False)
