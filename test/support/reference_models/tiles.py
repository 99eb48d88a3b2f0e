"""The inputs of the kernels that use tile.hpp, and the functions that their models may call."""

import functools
import itertools
import operator
import random
from collections.abc import Callable
from typing import NamedTuple


class Kind(NamedTuple):
    """A type of item. Floating-point items have so few bits that a sum is exact in any order."""

    draw: Callable
    wrap: Callable = lambda value: value
    add: Callable = operator.add
    key: Callable = lambda value: value


rng = random.Random(1)
KINDS = [
    Kind(lambda: rng.randrange(256), lambda value: value % 256),
    Kind(lambda: rng.randint(-300, 300), lambda value: (value + 2**15) % 2**16 - 2**15),
    Kind(lambda: rng.randint(-(2**22), 2**22)),
    Kind(lambda: rng.randrange(2**32), lambda value: value % 2**32),
    Kind(lambda: rng.randint(-(2**42), 2**42)),
    Kind(lambda: rng.randint(-20, 20) / 2),
    Kind(lambda: rng.randint(-9999, 9999) / 8),
    Kind(lambda: rng.randint(-(2**40), 2**40) / 1024),
    Kind(
        lambda: rng.randrange(20) << 24 | rng.randrange(999),
        add=lambda a, b: a + b % 2**24,
        key=lambda value: value >> 24,
    ),
]
INPUTS = [[kind.draw() for _ in range(2048)] for kind in KINDS]


def model_globals(kind):
    """What a model may use, beside Python's built-in functions."""

    def scan(values, step=kind.add):
        return list(itertools.accumulate(values, lambda a, b: kind.wrap(step(a, b))))

    return {
        "scan": scan,
        "total": lambda values, step=kind.add: scan(values, step)[-1],
        "wrap": kind.wrap,
        "sort": functools.partial(sorted, key=kind.key),
        "order": lambda values: sorted(range(len(values)), key=lambda i: kind.key(values[i])),
        "pairs": itertools.pairwise,
        "mask": lambda bits: sum(bit << lane for lane, bit in enumerate(bits)),
        "op": operator,
    }
