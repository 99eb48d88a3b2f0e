"""atomic_cases.py make CASES, or check RESULTS: inputs for the atomics, and their model.

For each type and operation, each of 120 threads stores `first` in a cell of its own, applies the
operation with `second`, and gives what that returned and what a load then finds.
"""

import math
import operator
import random
import struct
import sys
from array import array
from pathlib import Path

THREADS = 120
FORMATS = {"i32": "<i", "u32": "<I", "i64": "<q", "u64": "<Q", "f32": "<f", "f64": "<d"}
ON_NUMBERS = {
    "exchange": lambda _, second: second,
    "add": operator.add,
    "sub": operator.sub,
    "min": lambda a, b: a if math.isnan(b) or a < b else b,
    "max": lambda a, b: a if math.isnan(b) or a > b else b,
    "cas that misses": lambda first, _: first,
    "cas that hits": lambda _, second: second,
}
ON_INTEGERS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


def make_cases():
    """Two integers and two floats for each thread. The floats add up exactly."""
    rng = random.Random(7)

    def real():
        return math.nan if rng.random() < 0.1 else rng.randint(-4000, 4000) / 4

    return [(rng.getrandbits(64), rng.getrandbits(64), real(), real()) for _ in range(THREADS)]


def decode(bits, kind):
    return struct.unpack_from(FORMATS[kind], bits.to_bytes(8, "little"))[0]


def wanted_results(case):
    for kind in FORMATS:
        is_float = kind[0] == "f"
        first, second = case[2:] if is_float else (decode(bits, kind) for bits in case[:2])
        for name, apply in (ON_NUMBERS if is_float else ON_NUMBERS | ON_INTEGERS).items():
            after = apply(first, second)
            yield kind, f"the result of {name}", first
            yield kind, f"the cell after {name}", after if is_float else decode(after % 2**64, kind)


def check(path):
    got = array("Q", Path(path).read_bytes())
    wanted = [(case, *each) for case in make_cases() for each in wanted_results(case)]
    for bits, (case, kind, what, want) in zip(got, wanted, strict=True):
        have = decode(bits, kind)
        if have != want and not (math.isnan(have) and math.isnan(want)):
            sys.exit(f"{case}: for {kind}, {what} is {have}, and should be {want}")


if sys.argv[1] == "make":
    Path(sys.argv[2]).write_bytes(b"".join(struct.pack("<QQdd", *case) for case in make_cases()))
else:
    check(sys.argv[2])
