"""`make PREFIX` writes a kernel with every form of matrix instruction, and its input.

`check PREFIX OUTPUT` compares the kernel's output with the model. Each block is one warp, with its
own kind of numbers. The layouts are the formulas of the PTX manual, lane by lane.
"""

import random
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from matrix_model import FORMATS, SIZES, decode, product_element

# Of each operand of one form in one block, in the input and in the output.
SLOT = 8192
REGIMES = ["similar", "wide", "tiny", "huge", "special"]


def random_bits(rng, kind, regime, is_addend):
    if kind == "s32":
        return (2**31 + rng.randrange(-50000, 50000)) if regime == "huge" else rng.getrandbits(32)
    if kind not in FORMATS:
        return rng.getrandbits(8)
    exponent_bits, fraction_bits = FORMATS[kind]
    bias = (1 << exponent_bits - 1) - 1
    regime = "wide" if kind == "f64" else regime
    edge = bias if is_addend or kind == "f16" and regime == "tiny" else bias // 2
    centre = {"tiny": bias - edge - 3, "huge": bias + edge - 3}.get(regime, bias)
    spread = 12 if regime == "wide" else 3
    field = min(max(centre + rng.randint(-spread, spread), 0), 2 * bias)
    bits = field << fraction_bits | rng.getrandbits(fraction_bits)
    if regime == "special" and rng.random() < 0.2:
        infinity = (2 * bias + 1) << fraction_bits
        bits = rng.choice([0] * 18 + [infinity, infinity | 1 << fraction_bits - 1])
    return bits | rng.getrandbits(1) << exponent_bits + fraction_bits


def registers(name, kind, count):
    return [f"%{name}{'d' if kind == 'f64' else 'w'}{index}" for index in range(count)]


def braces(names):
    return f"{{{', '.join(names)}}}"


def move_own(action, names, base, slot):
    """Loads or stores a lane's registers, which have 64 bytes of the slot."""
    size = 8 if names[0][2] == "d" else 4
    places = [f"[%own_{base}+{slot * SLOT + index * size}]" for index in range(len(names))]
    pairs = zip(names, places, strict=True) if action == "ld" else zip(places, names, strict=True)
    return [f"{action}.global.b{8 * size} {first}, {second};" for first, second in pairs]


@dataclass
class Product:
    is_wmma: bool
    shape: tuple
    a: str
    d: str
    b: str = ""
    c: str = ""
    layouts: tuple = ("row", "col", "row", "row")
    modifier: str = ""

    def __post_init__(self):
        self.b, self.c = self.b or self.a, self.c or self.d
        self.is_in_quads = self.a == "f16" and self.shape[2] == 4
        m, n, k = self.shape
        self.extents = {"a": (m, k), "b": (k, n), "c": (m, n), "d": (m, n)}
        self.name = f"m{m}n{n}k{k}"

    def count(self, operand):
        rows, columns = self.extents[operand]
        return rows * columns // (8 if self.is_in_quads else 32)

    def registers(self, operand):
        kind = getattr(self, operand)
        count = self.count(operand) * SIZES[kind] // max(SIZES[kind], 4)
        is_repeated = self.is_wmma and kind == "f16" and operand in "ab"
        return registers(operand, kind, 8 if is_repeated else count)

    def stride(self, operand):
        is_by_rows = self.layouts["abcd".index(operand)] == "row"
        return max(self.extents[operand][is_by_rows], 16) + 16

    def position(self, operand, lane, i):
        """The product, row and column of element `i` of a lane's fragment."""
        group, member = divmod(lane, 4)
        if self.is_in_quads:
            high = 4 * (lane >= 16)
            if getattr(self, operand) == "f32":
                return group % 4, (lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1)
            by_rows = operand in "cd" or self.layouts["ab".index(operand)] == "row"
            if operand == "b":
                return group % 4, *((member, i + high) if by_rows else (i, member + high))
            return group % 4, *((member + high, i) if by_rows else (i + high, member))
        if operand in "cd":
            return 0, group + 8 * (i // 2), member * 2 + i % 2
        packed = max(4 // SIZES[self.a], 1)
        register, part = divmod(i, packed)
        if operand == "b":
            return 0, (register * 4 + member) * packed + part, group
        return 0, group + 8 * (register % 2), (register // 2 * 4 + member) * packed + part

    def offsets(self, operand):
        size = SIZES[getattr(self, operand)]
        if not self.is_wmma:
            places = product(range(32), range(self.count(operand)))
            return {self.position(operand, lane, i): lane * 64 + i * size for lane, i in places}
        stride = self.stride(operand)
        steps = (stride, 1) if self.layouts["abcd".index(operand)] == "row" else (1, stride)
        places = product(*map(range, self.extents[operand]))
        return {
            (0, row, column): (row * steps[0] + column * steps[1]) * size for row, column in places
        }

    def code(self, slot):
        operands = ", ".join(braces(self.registers(each)) for each in "dabc")
        types = [self.d, self.a, self.b, self.c]
        layouts = ".".join(self.layouts[:2])
        if not self.is_wmma:
            lines = [
                line
                for index, each in enumerate("abc")
                for line in move_own("ld", self.registers(each), "in", 3 * slot + index)
            ]
            suffix = f"{self.name}.{layouts}{self.modifier}.{'.'.join(types)}"
            lines += [f"mma.sync.aligned.{suffix} {operands};"]
            return lines + move_own("st", self.registers("d"), "out", slot)
        types = ".".join([self.d, self.c] if self.a == "f16" else types)
        suffixes = [
            f"{each}.sync.aligned.{layout}.{self.name}.global.{getattr(self, each)}"
            for each, layout in zip("abcd", self.layouts, strict=True)
        ]
        return [
            *(
                f"wmma.load.{suffixes[index]} {braces(self.registers(each))}, "
                f"[%in+{(3 * slot + index) * SLOT}], {self.stride(each)};"
                for index, each in enumerate("abc")
            ),
            f"wmma.mma.sync.aligned.{layouts}.{self.name}.{types}{self.modifier} {operands};",
            f"wmma.store.{suffixes[3]} [%out+{slot * SLOT}], {braces(self.registers('d'))}, "
            f"{self.stride('d')};",
        ]

    def make(self, rng, regime):
        """Returns the three slots of the input, and a function that gives that of the output."""
        slots = [bytearray(SLOT) for _ in range(4)]
        numbers = {}
        for slot, operand in zip(slots, "abc", strict=False):
            kind = getattr(self, operand)
            for position, offset in self.offsets(operand).items():
                bits = random_bits(rng, kind, regime, operand == "c")
                slot[offset : offset + SIZES[kind]] = bits.to_bytes(SIZES[kind], "little")
                numbers[operand, *position] = decode(kind, bits)

        def expected():
            depth = range(self.shape[2])
            for (quad, row, column), offset in self.offsets("d").items():
                left = [numbers["a", quad, row, k] for k in depth]
                right = [numbers["b", quad, k, column] for k in depth]
                bits = product_element(self, left, right, numbers["c", quad, row, column])
                slots[3][offset : offset + SIZES[self.d]] = bits.to_bytes(SIZES[self.d], "little")
            return slots[3]

        return b"".join(slots[:3]), expected


@dataclass
class Move:
    """Lane L names row 31 - L of a shared array, which no other instruction orders."""

    opcode: str
    count: int
    modifier: str

    def code(self, slot):
        data, moved = registers("a", "f16", 4), registers("d", "f16", 4)
        suffix = f"sync.aligned.m8n8.x{self.count}{self.modifier}.shared.b16"
        lines = move_own("ld", data, "in", 3 * slot)
        if self.opcode == "movmatrix":
            lines += [f"movmatrix.sync.aligned.m8n8.trans.b16 {moved[0]}, {data[0]};"]
        elif self.opcode == "ldmatrix":
            lines += [
                f"st.shared.v4.b32 [%own_row], {braces(data)};",
                f"ldmatrix.{suffix} {braces(moved[: self.count])}, [%other_row];",
            ]
        else:
            lines += [
                "st.shared.v4.b32 [%own_row], {0, 0, 0, 0};",
                f"stmatrix.{suffix} [%other_row], {braces(data[: self.count])};",
                f"ld.shared.v4.b32 {braces(moved)}, [%own_row];",
            ]
        count = 4 if self.opcode == "stmatrix" else self.count
        return lines + move_own("st", moved[:count], "out", slot)

    def make(self, rng, _regime):
        given, result = rng.randbytes(SLOT), bytearray(SLOT)
        for tile, lane, half in product(range(self.count), range(32), range(2)):
            row, column = lane // 4, lane % 4 * 2 + half
            if self.modifier:
                row, column = column, row
            held = lane * 64 + tile * 4 + half * 2
            stored = (31 - 8 * tile - row) * 64 + column * 2
            if self.opcode == "movmatrix":
                stored = (row * 4 + column // 2) * 64 + column % 2 * 2
            source, target = (held, stored) if self.opcode == "stmatrix" else (stored, held)
            result[target : target + 2] = given[source : source + 2]
        return given + bytes(2 * SLOT), lambda: result


def all_forms():
    rng = random.Random(1)
    both = ("row", "col")
    for opcode, count, modifier in product(("ldmatrix", "stmatrix"), (1, 2, 4), ("", ".trans")):
        yield Move(opcode, count, modifier)
    yield Move("movmatrix", 1, ".trans")
    for a, d, depths in (
        ("f16", "f16", (8, 16)),
        ("f16", "f32", (8, 16)),
        ("bf16", "f32", (8, 16)),
        ("tf32", "f32", (4, 8)),
        ("f64", "f64", (4, 8, 16)),
    ):
        yield from (Product(False, (16, 8, k), a, d) for k in depths)
    yield Product(False, (8, 8, 4), "f64", "f64")
    yield Product(False, (8, 8, 16), "s8", "s32")
    yield Product(False, (16, 8, 16), "u8", "s32", b="s8")
    yield Product(False, (16, 8, 32), "s8", "s32", b="u8", modifier=".satfinite")
    sums = (("f16", "f16"), ("f32", "f16"), ("f32", "f32"), ("f32", "f32"))
    for layouts, (d, c) in zip(product(both, both), sums, strict=True):
        yield Product(False, (8, 8, 4), "f16", d, c=c, layouts=layouts)

    def wmma(shape, a, d, **more):
        return Product(True, shape, a, d, layouts=tuple(rng.choices(both, k=4)), **more)

    for shape in ((16, 16, 16), (8, 32, 16), (32, 8, 16)):
        yield from (wmma(shape, *each) for each in (("f16", "f32"), ("bf16", "f32"), ("s8", "s32")))
    yield wmma((8, 32, 16), "f16", "f16")
    yield wmma((16, 16, 16), "f16", "f16", c="f32")
    yield wmma((32, 8, 16), "f16", "f32", c="f16")
    yield wmma((16, 16, 16), "u8", "s32", modifier=".satfinite")
    yield from (wmma((16, 16, 8), "tf32", "f32") for _ in range(2))
    yield from (wmma((8, 8, 4), "f64", "f64", modifier=each) for each in ("", ".rz", ".rm", ".rp"))


def kernel(forms):
    size = len(forms) * SLOT
    declared = "".join(f".reg .b32 %{each}w<8>; .reg .f64 %{each}d<8>;\n" for each in "abcd")
    body = "\n".join(line for slot, form in enumerate(forms) for line in form.code(slot))
    return f""".version 7.8
.target sm_90
.address_size 64
.visible .entry matrices(.param .u64 in, .param .u64 out) {{
.shared .align 16 .b8 rows[512];
.reg .b64 %in, %out, %own_in, %own_out;
.reg .b32 %lane, %block, %own_row, %other_row;
{declared}mov.u32 %lane, %tid.x;
mov.u32 %block, %ctaid.x;
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mad.wide.u32 %in, %block, {3 * size}, %in;
mad.wide.u32 %out, %block, {size}, %out;
mad.wide.u32 %own_in, %lane, 64, %in;
mad.wide.u32 %own_out, %lane, 64, %out;
mov.u32 %own_row, rows;
mad.lo.s32 %other_row, %lane, -16, %own_row;
add.u32 %other_row, %other_row, 496;
mad.lo.u32 %own_row, %lane, 16, %own_row;
{body}
}}
"""


def main(action, prefix, output=None):
    forms = list(all_forms())
    rng = random.Random(2)
    cases = [(regime, form, *form.make(rng, regime)) for regime in REGIMES for form in forms]
    if action == "make":
        Path(f"{prefix}.ptx").write_text(kernel(forms))
        Path(f"{prefix}.in").write_bytes(b"".join(given for *_, given, _ in cases))
        Path(f"{prefix}.zeros").write_bytes(bytes(len(cases) * SLOT))
        return
    result = Path(output).read_bytes()
    for index, (regime, form, _, expected) in enumerate(cases):
        found, wanted = result[index * SLOT : (index + 1) * SLOT], expected()
        if wrong := [at for at in range(0, SLOT, 4) if found[at : at + 4] != wanted[at : at + 4]]:
            ours, model = (each[wrong[0] : wrong[0] + 4][::-1].hex() for each in (found, wanted))
            print(f"{form}, {regime}: {len(wrong)} wrong words, as {ours} for {model}")
    print(f"compared {len(forms)} forms")


if __name__ == "__main__":
    main(*sys.argv[1:])
