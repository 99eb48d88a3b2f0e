"""Runs every kernel of a file that uses tile.hpp, and compares each result with its model.

A kernel's launch bound is its block size.
"""

import array
import functools
import itertools
import operator
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from toolkit_builds import builds, parser, runs


class Kind(NamedTuple):
    """Floating-point inputs have so few bits that a sum is exact in any order."""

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


def vocabulary(kind):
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


def faults(output, threads):
    """Yields what is wrong with the output of one kernel."""
    heading, *lines = output.splitlines()
    kind, width, items, valid = map(int, heading.split())
    results = defaultdict(list)
    for line in lines:
        group, index, value, model = line.split(" ", 3)
        results[model, int(group)].append((int(index), float(value)))
    if not results:
        yield "no results"
    size = width * items
    names = vocabulary(KINDS[kind]) | {"width": width, "items": items, "valid": valid}
    for model, group in itertools.product({model for model, _ in results}, range(threads // width)):
        x = INPUTS[kind][group * size : (group + 1) * size]
        expected = list(enumerate(map(float, eval(model, names | {"x": x}))))
        for got, wanted in itertools.zip_longest(sorted(results[model, group]), expected):
            if got != wanted:
                yield f"{model}, group {group}: (index, value) is {got}, not {wanted}"
                break


def by_block_size(ptx):
    kernels = defaultdict(list)
    for name, head in re.findall(r"\.entry (\w+)([^{]*)", ptx.read_text()):
        kernels[int(re.search(r"\.maxntid (\d+)", head)[1])].append(name)
    assert kernels
    return kernels.items()


def main():
    parser.add_argument("source")
    options = parser.parse_args()
    inputs = options.scratch / "inputs.bin"
    wrong = []
    for ptx in builds(options, options.source):
        inputs.write_bytes(array.array("d", itertools.chain(*INPUTS)))
        for threads, kernels in by_block_size(ptx):
            launch = [f"--block={threads}", f"--set=inputs=file:{inputs}"]
            launch += [f"--kernel={kernel}" for kernel in kernels]
            for name, output in runs(options, ptx, *launch):
                for kernel, text in zip(kernels, output.split("kernel ")[1:], strict=True):
                    wrong += [f"{name}: {kernel}: {fault}" for fault in faults(text, threads)]
    sys.exit("\n".join(wrong) or None)


main()
