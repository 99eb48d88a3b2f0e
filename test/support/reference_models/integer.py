"""The integer instructions, as the PTX manual defines them."""

import itertools
import operator

from .case import Case

WORDS = [0, 1, 7, 0x80, 0xFF8000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x89ABCDEF]
LONGS = [0, 1, 2**32, 2**63 - 1, 2**63, 2**64 - 1, 0xFEDCBA9876543210]
COUNTS = [0, 1, 7, 16, 31, 32, 33, 63, 64, 200, 261]


def extend(value, width, kind="s"):
    value %= 1 << width
    return value - (1 << width) if kind == "s" and value >> (width - 1) else value


def clamp(value, width, kind="s"):
    least = -(1 << (width - 1)) if kind == "s" else 0
    return max(least, min(value, least + (1 << width) - 1))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def typed_cases(kind, width):
    name, values = f"{kind}{width}", LONGS if width == 64 else WORDS
    d, a, b, c = (f"{letter}{width}" for letter in "dabc")

    def case(text, model, count):
        def on_bits(*bits):
            return model(*(extend(each, width, kind) for each in bits))

        return Case(text, on_bits, [values] * count)

    def field(bits, start, length):
        start, length = start % 256, length % 256
        return extend(extend(bits, width, kind) >> start, length, kind) if length else 0

    yield case(f"mul.hi.{name} {d}, {a}, {b}", lambda x, y: x * y >> width, 2)
    yield case(f"mad.lo.{name} {d}, {a}, {b}, {c}", lambda x, y, z: x * y + z, 3)
    yield case(f"div.{name} {d}, {a}, {b}", lambda x, y: quotient(x, y) if y else None, 2)
    yield case(f"rem.{name} {d}, {a}, {b}", lambda x, y: x - y * quotient(x, y) if y else None, 2)
    yield case(f"max.{name} {d}, {a}, {b}", max, 2)
    yield case(f"sad.{name} {d}, {a}, {b}, {c}", lambda x, y, z: abs(x - y) + z, 3)
    yield case(f"set.le.u32.{name} d32, {a}, {b}", lambda x, y: -(x <= y), 2)
    yield case(f"cvt.sat.s8.{name} d32, {a}", lambda x: clamp(x, 8), 1)
    yield case(f"cvt.sat.u8.{name} d32, {a}", lambda x: clamp(x, 8, "u"), 1)
    yield Case(
        f"shr.{name} {d}, {a}, b32", lambda x, n: extend(x, width, kind) >> n, [values, COUNTS]
    )
    if width < 64:
        yield case(f"mul.wide.{name} d{2 * width}, {a}, {b}", lambda x, y: x * y, 2)
    if width > 16:
        yield case(f"bfind.{name} d32, {a}", lambda x: max(x, ~x).bit_length() - 1, 1)
        yield Case(f"bfe.{name} {d}, {a}, b32, c32", field, [values, COUNTS, COUNTS])


def permute(a, b, selectors):
    result = 0
    for place in range(4):
        selector = selectors >> 4 * place
        byte = (b << 32 | a) >> 8 * (selector & 7) & 255
        result |= (255 * (byte >> 7) if selector & 8 else byte) << 8 * place
    return result


def insert(bits, start, length):
    mask = ((1 << length % 256) - 1) << start % 256
    return bits << start % 256 & mask | 0x55555555 & ~mask


def dot(a, b, c):
    return c + sum(extend(a >> bit, 8) * (b >> bit & 255) for bit in (0, 8, 16, 24))


def by_halves(function, kind, a, b):
    low, high = (function(extend(a >> at, 16, kind), extend(b >> at, 16, kind)) for at in (0, 16))
    return high << 16 | low % 2**16


def nth_set(mask, base, n):
    found = [bit for bit in range(base, 32) if mask >> bit & 1]
    return found[n - 1] if n <= len(found) else -1


def pack(kind, width, a, b, c=0):
    high, low = (clamp(extend(each, 32), width, kind) % (1 << width) for each in (a, b))
    return (c << width | high) << width | low


VIDEO = {
    "vadd": operator.add,
    "vsub": operator.sub,
    "vavrg": lambda a, b: quotient(a + b + (1 if a + b >= 0 else -1), 2),
    "vabsdiff": lambda a, b: abs(a - b),
    "vmin": min,
    "vmax": max,
}


def lanewise(name, function, kinds, width, places=None):
    """`places` maps each lane of the result to the indices of its two operands in b:a."""
    lanes = 32 // width
    places = places or {lane: (lane, lanes + lane) for lane in range(lanes)}

    def model(a, b, c):
        for lane, sources in places.items():
            parts = ((b << 32 | a) >> width * each for each in sources)
            part = function(*map(extend, parts, [width] * 2, kinds[-2:]))
            part = clamp(part, width, kinds[0]) if ".sat" in name else part
            if ".add" not in name:
                part = (part % (1 << width) - (c >> width * lane) % (1 << width)) << width * lane
            c += part
        return c

    return word(name, model, [0x7FFF_FF80])


def video_cases():
    forms = itertools.cycle(
        [("sss", ".sat"), ("uuu", ""), ("usu", ".sat"), ("ssu", ".add"), ("uus", "")]
    )
    for (name, function), lanes, _ in itertools.product(VIDEO.items(), (2, 4), range(2)):
        kinds, modifier = next(forms)
        types = "".join(f".{kind}32" for kind in kinds)
        yield lanewise(
            f"{name}{lanes}{types}{modifier} d32, a32, b32, c32", function, kinds, 32 // lanes
        )
    yield lanewise("vset4.s32.u32.lt d32, a32, b32, c32", operator.lt, "su", 8)
    yield lanewise("vset2.u32.u32.ge.add d32, a32, b32, c32", operator.ge, "uu", 16)
    yield lanewise(
        "vadd2.u32.u32.u32 d32.h1, a32.h21, b32.h03, c32", operator.add, "uuu", 16, {1: (2, 0)}
    )
    yield lanewise(
        "vsub4.s32.s32.s32 d32.b30, a32.b0127, b32, c32",
        operator.sub,
        "sss",
        8,
        {0: (7, 4), 3: (0, 7)},
    )
    yield word(
        "vsub.u32.s32.u32.sat d32, a32, b32.h1",
        lambda a, b: clamp(extend(a, 32) - (b >> 16), 32, "u"),
    )
    yield word(
        "vabsdiff.s32.s32.s32.max d32, a32.b1, b32.b0, c32",
        lambda a, b, c: max(abs(extend(a >> 8, 8) - extend(b, 8)), extend(c, 32)),
    )
    yield word(
        "vadd.s32.u32.u32.sat d32.b2, a32, b32, c32",
        lambda a, b, c: c & ~0xFF0000 | min(a + b, 127) << 16,
    )
    yield word("vset.s32.u32.ge d32, a32, b32", lambda a, b: int(extend(a, 32) >= b))
    yield word("vshl.u32.u32.u32.wrap.add d32, a32, b32, 5", lambda a, n: (a << n % 32) + 5, COUNTS)
    yield word("vshr.s32.s32.u32.clamp d32, a32, b32", lambda a, n: extend(a, 32) >> n, COUNTS)


def word(text, model, *more):
    """`more` has the values of the last operands. The others range over WORDS."""
    return Case(text, model, [WORDS] * (model.__code__.co_argcount - len(more)) + list(more))


CASES = [
    *(case for kind in "us" for width in (16, 32, 64) for case in typed_cases(kind, width)),
    word("add.sat.s32 d32, a32, b32", lambda a, b: clamp(extend(a, 32) + extend(b, 32), 32)),
    word("sub.sat.s32 d32, a32, b32", lambda a, b: clamp(extend(a, 32) - extend(b, 32), 32)),
    word("mul24.hi.s32 d32, a32, b32", lambda a, b: extend(a, 24) * extend(b, 24) >> 16),
    word("mad24.lo.u32 d32, a32, b32, c32", lambda a, b, c: a % 2**24 * (b % 2**24) + c),
    word("add.cc.u32 d32, a32, b32; addc.u32 d32, c32, 0", lambda a, b, c: c + (a + b >> 32)),
    word("sub.cc.u32 d32, a32, b32; subc.u32 d32, c32, 0", lambda a, b, c: c - (a < b)),
    # Not in the manual: nvcc's 128-bit division relies on it.
    word("sub.cc.u32 d32, a32, b32; addc.u32 d32, 0, 0", lambda a, b: int(a >= b)),
    word(
        "mad.lo.cc.u32 d32, a32, b32, c32; madc.hi.u32 d32, a32, b32, 0",
        lambda a, b, c: a * b + c >> 32,
    ),
    word("add.s16x2 d32, a32, b32", lambda a, b: by_halves(lambda x, y: x + y, "s", a, b)),
    word("min.s16x2 d32, a32, b32", lambda a, b: by_halves(min, "s", a, b)),
    word("max.u16x2 d32, a32, b32", lambda a, b: by_halves(max, "u", a, b)),
    word(
        "max.relu.s16x2 d32, a32, b32", lambda a, b: by_halves(lambda x, y: max(x, y, 0), "s", a, b)
    ),
    word("min.relu.s32 d32, a32, b32", lambda a, b: max(min(extend(a, 32), extend(b, 32)), 0)),
    word("cvt.pack.sat.s16.s32 d32, a32, b32", lambda a, b: pack("s", 16, a, b)),
    word("cvt.pack.sat.u8.s32.b32 d32, a32, b32, c32", lambda a, b, c: pack("u", 8, a, b, c)),
    word("cvt.pack.sat.s2.s32.b32 d32, a32, b32, c32", lambda a, b, c: pack("s", 2, a, b, c)),
    word("cvt.sat.s32.u32 d32, a32", lambda a: clamp(a, 32)),
    word("cvt.sat.u64.s16 d64, a16", lambda a: max(extend(a, 16), 0)),
    word(
        "lop3.and.b32 _|p, a32, b32, b32, 0xC0, 1; selp.b32 d32, 1, 0, p",
        lambda a, b: int(a & b != 0),
    ),
    *video_cases(),
    word("abs.s32 d32, a32", lambda a: abs(extend(a, 32))),
    word("popc.b32 d32, a32", lambda a: a.bit_count()),
    word("clz.b64 d32, a64", lambda a: 64 - a.bit_length(), LONGS),
    word("brev.b32 d32, a32", lambda a: int(f"{a:032b}"[::-1], 2)),
    word("bfind.shiftamt.u32 d32, a32", lambda a: 32 - a.bit_length() if a else -1),
    word("cnot.b32 d32, a32", lambda a: int(a == 0)),
    word("lop3.b32 d32, a32, b32, c32, 0x1A", lambda a, b, c: (a & b | c) ^ a),
    word("shl.b32 d32, a32, b32", lambda a, n: a << n, COUNTS),
    word(
        "shf.l.wrap.b32 d32, a32, b32, c32", lambda a, b, n: (b << 32 | a) << n % 32 >> 32, COUNTS
    ),
    word("shf.r.clamp.b32 d32, a32, b32, c32", lambda a, b, n: (b << 32 | a) >> min(n, 32), COUNTS),
    word("bfi.b32 d32, a32, 0x55555555, b32, c32", insert, COUNTS, COUNTS),
    word("bmsk.clamp.b32 d32, a32, b32", lambda at, n: ((1 << n) - 1) << at, COUNTS, COUNTS),
    word("szext.wrap.s32 d32, a32, b32", lambda a, n: extend(a, n % 32) if n % 32 else 0, COUNTS),
    word("prmt.b32 d32, a32, b32, c32", permute),
    word("prmt.b32.f4e d32, a32, b32, c32", lambda a, b, c: (b << 32 | a) >> 8 * (c % 4), range(5)),
    word("dp4a.s32.u32 d32, a32, b32, c32", dot),
    word("fns.b32 d32, a32, b32, c32", nth_set, [0, 7, 31], [1, 2, 9]),
    word("slct.b32.s32 d32, a32, b32, c32", lambda a, b, c: b if c >> 31 else a),
    word("mov.b64 d64, {a32, b32}", lambda a, b: b << 32 | a),
    word("mov.b32 {_, d16}, a32", lambda a: a >> 16),
]
