"""random_calls.py CALLS EXPECTED [extended]: writes random printf calls, and what glibc prints.

`extended` adds wide characters, and numbers the arguments of most calls.
"""

import ctypes
import locale
import random
import struct
import sys
from pathlib import Path

IS_EXTENDED = sys.argv[3:] == ["extended"]
COUNT = 600 if IS_EXTENDED else 3000
# The first and the last character of each length in UTF-8, and those beside the surrogates.
WIDE = "a%\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"
locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
rng = random.Random(20)
libc = ctypes.CDLL("libc.so.6")


class Call:
    def __init__(self):
        self.format = self.packed = self.text = b""
        self.string_words = 0
        self.arguments = []
        self.conversions = []

    def add(self, code, value, argument, is_string=False):
        """Returns a field of `str.format`, which stands for the argument's position."""
        self.arguments.append((code, value, argument, is_string))
        return f"{{{len(self.arguments) - 1}}}"

    def add_string(self, letters, argument):
        self.text += bytes(-len(self.text) % 4)
        field = self.add("Q", len(self.text), argument, is_string=True)
        self.text += letters
        return field

    def number(self):
        """A width or a precision."""
        value = rng.randint(-12, 24)
        if rng.random() < 0.3:
            return "*" + self.add("i", value, ctypes.c_int(value))
        return str(value) if value > 0 else ""

    def add_conversion(self):
        spec = "".join(rng.sample("-+ #0", rng.randint(0, 3))) + self.number()
        spec += "." + self.number() if rng.random() < 0.5 else ""
        wide = ["ls", "ls", "ls", "S", "lc", "C"] if IS_EXTENDED else []
        letter = rng.choice([*"diuoxXcspfFeEgGaAss", *wide])
        if letter in "diuoxX":
            spec += rng.choice(["", "hh", "h", "l", "ll", "j", "z", "t"])
        bits = rng.getrandbits(rng.choice([1, 8, 32, 64]))
        if letter == "s":
            word = bytes(rng.choices(b"abc %\xc3\xa9", k=rng.randint(0, 16)))
            field = self.add_string(word + b"\0", ctypes.c_char_p(word))
        elif letter in ("ls", "S"):
            word = "".join(rng.choices(WIDE, k=rng.randint(0, 7)))
            field = self.add_string(f"{word}\0".encode("utf-32-le"), ctypes.c_wchar_p(word))
        elif letter in ("lc", "C"):
            code = ord(rng.choice(WIDE + "\0"))
            field = self.add("I", code, ctypes.c_uint32(code))
        elif letter in "fFeEgGaA":
            value = rng.uniform(-1, 1) * 10 ** rng.randint(-8, 12)
            field = self.add("d", value, ctypes.c_double(value))
        elif letter == "p" or spec.endswith(tuple("ljzt")):
            field = self.add("Q", bits, ctypes.c_uint64(bits))
        else:
            field = self.add("I", bits % 2**32, ctypes.c_uint32(bits))
        self.conversions.append("%" + field + spec + letter + rng.choice(["", " ", "%%", "text"]))

    def finish(self):
        positions = [""] * len(self.arguments)
        if IS_EXTENDED and rng.random() < 0.8:
            order = rng.sample(range(len(positions)), len(positions))
            positions = [f"{order.index(index) + 1}$" for index in range(len(order))]
            self.arguments = [self.arguments[index] for index in order]
            self.conversions += rng.choices(self.conversions, k=rng.randint(0, 1))
        self.format = ("".join(self.conversions).format(*positions) + "\n").encode()
        for code, value, _, is_string in self.arguments:
            self.packed += bytes(-len(self.packed) % struct.calcsize(code))
            self.string_words |= is_string << len(self.packed) // 8
            self.packed += struct.pack(code, value)


calls = struct.pack("Q", COUNT)
expected = b""
for _ in range(COUNT):
    call = Call()
    for _ in range(rng.randint(1, 4)):
        call.add_conversion()
    call.finish()
    calls += struct.pack("128s112sQ128s", call.format, call.packed, call.string_words, call.text)
    line = ctypes.create_string_buffer(4096)
    length = libc.snprintf(line, len(line), call.format, *(each[2] for each in call.arguments))
    assert length > 0 and len(call.format) < 128
    expected += line.raw[:length]
Path(sys.argv[1]).write_bytes(calls)
Path(sys.argv[2]).write_bytes(expected)
