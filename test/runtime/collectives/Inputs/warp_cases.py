"""warp_cases.py make CASES, or check c|c++ RESULTS: inputs for the warp functions, and their model.

The launch is 24 blocks of 5 x 3 x 5 threads, so each block ends in a warp of 11 lanes. A warp is
whole, or is dealt out at random among up to four groups and the lanes that sit out.
"""

import math
import operator
import random
import struct
import sys
from array import array
from functools import reduce
from pathlib import Path
from typing import NamedTuple

BLOCKS, THREADS, RESULTS_PER_THREAD = 24, 75, 320
C_TYPES = ["i32", "u32", "i64", "u64", "f32", "f64"]
NARROW_TYPES = ["i8", "u16"]


class Lane(NamedTuple):
    bits: int
    mask: int
    operand: int
    width: int


def make_warp(rng, size, style):
    whole, run = [0] * size, [0 if 3 <= lane < 9 else None for lane in range(size)]
    choices = [None, *range(rng.randint(1, 4))]
    gap = [None if lane == size // 2 else 0 for lane in range(size)]
    singles = list(range(size))
    dealt = [rng.choice(choices) for _ in range(size)]
    groups = [whole, dealt, run, dealt, gap, dealt, singles, whole][style % 8]
    # Few distinct values make matches. Some differ only in their high half.
    pool = [rng.getrandbits(64) for _ in range(rng.choice([1, 2, 64, 64]))]
    pool += [pool[0] ^ 1 << 40] * rng.randint(0, 1)
    width = rng.choice([1, 2, 4, 8, 16, 32, 32, 32])
    operand_limit = rng.choice([4, 32, 64])
    return [
        Lane(
            rng.choice(pool),
            sum(1 << at for at in range(size) if group is not None and groups[at] == group),
            rng.randrange(operand_limit),
            width,
        )
        for group in groups
    ]


def make_warps():
    rng = random.Random(2024)
    sizes = [min(32, THREADS - first) for first in range(0, THREADS, 32)] * BLOCKS
    return [make_warp(rng, size, style) for style, size in enumerate(sizes)]


def wrap(number, bits, signed):
    return (number + (signed << bits - 1)) % (1 << bits) - (signed << bits - 1)


def value_of(bits, kind):
    if kind[0] == "f":
        return wrap(bits, 16, True) / 4
    return wrap(bits, int(kind[1:]), kind[0] == "i")


def bits_of(value, kind):
    if kind[0] == "f":
        return int.from_bytes(struct.pack("<f" if kind == "f32" else "<d", value), "little")
    return value % (1 << int(kind[1:]))


def operations(kind):
    """Each with its identity."""
    if kind[0] == "f":
        return {"add": (operator.add, 0), "min": (min, math.inf), "max": (max, -math.inf)}
    lowest = -(1 << int(kind[1:]) - 1) if kind[0] == "i" else 0
    return {
        "add": (operator.add, 0),
        "min": (min, lowest + (1 << int(kind[1:])) - 1),
        "max": (max, lowest),
        "and": (operator.and_, -1),
        "or": (operator.or_, 0),
        "xor": (operator.xor, 0),
    }


def sources(me, lane, members):
    """The lane that each shuffle reads."""
    start, delta = me - me % lane.width, lane.operand % 32
    end = start + lane.width
    wanted = {
        "shuffle": start + lane.operand % lane.width,
        "shuffle_up": me - delta if me - delta >= start else me,
        "shuffle_down": me + delta if me + delta < end else me,
        "shuffle_xor": me ^ delta if me ^ delta < end else me,
        "read_first_lane": members[0],
    }
    return {name: at if at in members else me for name, at in wanted.items()}


def typed_results(warp, me, members, kind):
    values = {at: value_of(warp[at].bits, kind) for at in members}
    for name, source in sources(me, warp[me], members).items():
        yield name, bits_of(values[source], kind)
    yield "match_any", sum(1 << at for at in members if values[at] == values[me])
    yield "match_all", len(set(values.values())) == 1
    rank = members.index(me)
    for name, (combine, identity) in operations(kind).items():
        for form, count in (("reduce", 32), ("inclusive", rank + 1), ("exclusive", rank)):
            total = reduce(combine, list(values.values())[:count], identity)
            yield f"{form} {name}", bits_of(total, kind)


def then(first, second):
    """Composes maps x -> scale * x + shift, which is associative and not commutative."""
    return first[0] * second[0] % 2**32, (first[1] * second[0] + second[1]) % 2**32


def class_results(warp, me, members):
    maps = [(warp[at].bits % 2**32 | 1, warp[at].bits >> 32) for at in members]
    rank = members.index(me)
    for form, part in (
        ("reduce", maps),
        ("inclusive", maps[: rank + 1]),
        ("exclusive", [(3, 5), *maps[:rank]]),
    ):
        scale, shift = reduce(then, part)
        yield f"{form} maps", scale << 32 | shift
        yield f"{form} count", len(part)
    for name, source in sources(me, warp[me], members).items():
        yield f"{name} seven bytes", warp[source].bits % 2**56
    yield "match_any wide", sum(1 << at for at in members if warp[at].bits == warp[me].bits)
    yield "match_all wide", len({warp[at].bits for at in members}) == 1


def results(language, index, warp, me):
    yield "lane_id", me
    yield "warp_id", index % 3
    yield "warp_mask", (1 << len(warp)) - 1
    members = [at for at in range(32) if warp[me].mask >> at & 1]
    if not members:
        return
    votes = [at for at in members if warp[at].bits & 2]
    yield "first_lane", members[0]
    yield "last_lane", members[-1]
    yield "is_first_lane", me == members[0]
    yield "lane_rank", members.index(me)
    yield "ballot", sum(1 << at for at in votes)
    yield "warp_any", bool(votes)
    yield "warp_all", votes == members
    yield "syncwarp", warp[members[-1]].bits
    for kind in C_TYPES + (NARROW_TYPES if language == "c++" else []):
        for name, result in typed_results(warp, me, members, kind):
            yield f"{name} {kind}", result
    if language == "c++":
        yield from class_results(warp, me, members)


def check(language, path):
    got = array("Q", Path(path).read_bytes())
    threads = [(at, warp, me) for at, warp in enumerate(make_warps()) for me in range(len(warp))]
    for thread, (index, warp, me) in enumerate(threads):
        wanted = list(results(language, index, warp, me))
        wanted += [("nothing", 0)] * (RESULTS_PER_THREAD - len(wanted))
        for at, (name, want) in enumerate(wanted, thread * RESULTS_PER_THREAD):
            if got[at] != want:
                where = f"warp {index}, lane {me}, mask {warp[me].mask:#x}"
                sys.exit(f"{where}: {name} is {got[at]:#x}, and should be {want:#x}")


if sys.argv[1] == "make":
    cases = (struct.pack("<QIHH", *lane) for each in make_warps() for lane in each)
    Path(sys.argv[2]).write_bytes(b"".join(cases))
else:
    check(*sys.argv[2:])
