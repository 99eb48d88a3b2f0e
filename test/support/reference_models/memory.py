"""Atomics on every type, vector registers, variables of a function, and the special registers."""

import functools

from .case import Case, known_result
from .exact_floats import BF16, F16, F32, add, min_or_max, packed_pairs, read_operand, write_result

A, B, C = 0x1111_2222_3333_4444, 0x5555_6666_7777_8888, 0x9999_AAAA_BBBB_CCCC
UPDATES = {
    "add": add,
    "min": functools.partial(min_or_max, min),
    "max": functools.partial(min_or_max, max),
}


def updated(form, update, width, modifiers=()):
    """The first operand lies at [row], and each of its lanes is updated with that of the second."""

    def lane(a, b):
        numbers = (read_operand(form, bits, modifiers) for bits in (a, b))
        return write_result(form, UPDATES[update](*numbers), modifiers)

    return lambda a, b: sum(lane(a >> at, b >> at) << at for at in range(0, width, form.width))


def float_atomics():
    reload = "; ld.global.b32 d32, [row]"
    for form in (F16, BF16):
        values = [packed_pairs(form)] * 2
        yield Case(
            f"red.add.noftz.{form.name}x2 [row], b32{reload}", updated(form, "add", 32), values
        )
        yield Case(f"atom.add.noftz.{form.name} d16, [row], b16", lambda a, _: a, values)
        for update in UPDATES:
            text = (
                f"mov.b32 {{b16, c16}}, b32; red.{update}.noftz.v2.{form.name} [row], {{b16, c16}}"
            )
            yield Case(text + reload, updated(form, update, 32), values)

    values = [F32.samples()] * 2
    yield Case(f"red.add.f32 [row], b32{reload}", updated(F32, "add", 32, ["ftz"]), values)
    yield Case(
        ".shared .b32 x; st.shared.b32 [x], a32; red.add.f32 [x], b32; ld.shared.b32 d32, [x]",
        updated(F32, "add", 32),
        values,
    )


WIDE = ".reg .b128 x, y, z; mov.b128 x, {a64, b64}; mov.b128 y, {c64, a64}; "
VECTORS = ".reg .v4 .b32 v, w; ld.global.v4.b32 v, [row]; "
ONE, TWO = 0x3F80_0000, 0x4000_0000

KNOWN_RESULTS = [
    known_result(WIDE + "atom.cas.b128 z, [row], x, y; ld.b64 d64, [row+8]", A, A, B, C),
    known_result(WIDE + "atom.cas.b128 z, [row], y, y; mov.b128 {_, d64}, z", B, A, B, C),
    known_result(WIDE + "atom.cas.b128 z, [row], y, y; ld.b64 d64, [row]", A, A, B, C),
    known_result(WIDE + "atom.exch.b128 z, [row], y; mov.b128 {d64, _}, z", A, A, B, C),
    known_result(
        WIDE + "st.release.sys.b128 [row], y; ld.acquire.gpu.b128 z, [row]; mov.b128 {d64, _}, z",
        C,
        A,
        B,
        C,
    ),
    known_result("atom.cas.b16 c16, [row], a16, b16; ld.b64 d64, [row]", A - 0x4444 + 0x8888, A, B),
    known_result(
        "red.add.v4.f32 [row], {a32, a32, a32, b32}; ld.b32 d32, [row+12]", TWO, 0, ONE << 32 | ONE
    ),
    known_result("atom.add.v2.f32 {c32, d32}, [row], {b32, b32}", TWO, TWO << 32, ONE),
    known_result(
        "createpolicy.fractional.L2::evict_last.b64 c64, 0.5; "
        "red.xor.L2::cache_hint.b64 [row], b64, c64; ld.L2::cache_hint.b64 d64, [row], c64",
        A ^ B,
        A,
        B,
    ),
    known_result("st.mmio.relaxed.sys.b64 [row], b64; ld.mmio.relaxed.sys.b64 d64, [row]", B, A, B),
    known_result(
        ".global .align 128 .b8 x[256]; discard.L2 [x], 128; ld.b32 d32, [x+124]", 0xCDCDCDCD
    ),
    known_result(".global .align 128 .b8 x[256]; discard.L2 [x], 128; ld.b32 d32, [x+128]", 0),
    known_result(VECTORS + "mov.b32 d32, v.w", B >> 32, A, B),
    known_result(
        VECTORS + "add.u32 v.g, v.r, 1; st.v4.b32 [row], v; ld.b32 d32, [row+4]", A + 1, A, B
    ),
    known_result(VECTORS + "mov.v4.b32 w, v; mov.v4.b32 {_, _, d32, _}, w", B, A, B),
    known_result(
        ".reg .v2 .b32 v; mov.b64 v, a64; mov.v2.b32 v, {v.y, v.x}; mov.b64 d64, v",
        0x3333_4444_1111_2222,
        A,
    ),
    known_result(".const .u32 x[] = {3, 5}; ld.const.u32 d32, [x+4]", 5),
    known_result(
        ".global .u32 x = 7; .global .u64 y = generic(x); ld.u64 c64, [y]; ld.u32 d32, [c64]", 7
    ),
    Case(".global .u64 x = 40; atom.add.u64 d64, [x], 1", lambda a: 40 + a, [range(3)]),
    known_result(".reg .v4 .u32 v; mov.v4.u32 v, %ntid; mad.lo.u32 d32, v.z, 10, v.w", 10),
    known_result(
        "mov.u32 a32, %cluster_nctarank; mov.u32 b32, %cluster_ctarank; sub.u32 d32, a32, b32", 1
    ),
    known_result("mov.pred p, %is_explicit_cluster; selp.b32 d32, 1, 2, p", 2),
]

CASES = [*float_atomics(), *KNOWN_RESULTS]
