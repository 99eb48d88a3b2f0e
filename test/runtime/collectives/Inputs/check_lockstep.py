"""check_lockstep.py DUMP...: compares the results of lockstep_idioms.h with a model of each idiom.

It prints the outcome of every idiom of every dump, so that one run on a GPU shows every failure.
"""

import sys
from functools import cache
from itertools import accumulate
from pathlib import Path

BLOCK = 128


def by_warp(model):
    return lambda block: [x for w in range(0, BLOCK, 32) for x in model(block[w : w + 32])]


def first_warp_folds(block):
    cells = list(block)
    for distance in (32, 16, 8, 4, 2, 1):
        cells[:32] = [cells[t] + cells[t + distance] for t in range(32)]
    return cells[:32] + [0] * (BLOCK - 32)


@cache
def stepped(state, rounds):
    for _ in range(rounds):
        state = (state * 5 + 1) % 2**32
    return state % 1000


total = by_warp(lambda warp: [sum(warp)] * 32)
inclusive = by_warp(accumulate)
exclusive = by_warp(lambda warp: accumulate(warp[:31], initial=0))
broadcast = by_warp(lambda warp: [warp[19]] * 32)

MODELS = {
    "sum in a loop, shared": first_warp_folds,
    "sum in a loop, global": first_warp_folds,
    "sum, unrolled": lambda block: [sum(block[:64])] + [0] * (BLOCK - 1),
    "sum of a block, templated": lambda block: [sum(block)] + [0] * (BLOCK - 1),
    "sum through calls, shared": total,
    "sum through calls, global": total,
    "guarded sum of shorts": total,
    "guarded sum of doubles": total,
    "scan in a loop, shared": exclusive,
    "scan in a loop, global": exclusive,
    "scan, unrolled in a function": inclusive,
    "scan, padded": inclusive,
    "scan after exits": by_warp(lambda warp: [*accumulate(warp[:19], initial=0)] + [0] * 12),
    "scan between plain accesses": total,
    "broadcast, shared": broadcast,
    "broadcast, global": broadcast,
    "broadcast in turn": by_warp(lambda warp: [sum(i * x for i, x in enumerate(warp))] * 32),
    "exchange after branches": by_warp(
        lambda warp: [-warp[i] if i % 3 else warp[i] + 1000 for i in reversed(range(32))]
    ),
    "exchange after an uneven loop": by_warp(
        lambda warp: [stepped(warp[i ^ 3], (i ^ 3) % 4 * 3000) for i in range(32)]
    ),
    "count with atomics": total,
    "count with tags": by_warp(lambda warp: [sum(x % 8 == i for x in warp) for i in range(32)]),
    "bitonic sort": by_warp(sorted),
    "pass down the lanes": by_warp(lambda warp: [1 + sum(warp[i + 1 :]) for i in range(32)]),
    "add under a lock": total,
}


def compare(model, got):
    values = [index * 37 % 101 for index in range(len(got))]
    wanted = [x for at in range(0, len(got), BLOCK) for x in model(values[at : at + BLOCK])]
    wrong = [i for i, (want, have) in enumerate(zip(wanted, got, strict=True)) if want != have]
    if not wrong:
        return "right"
    first = wrong[0]
    return f"{len(wrong)} of {len(got)} WRONG; thread {first} has {got[first]} for {wanted[first]}"


outcomes = []
for path in map(Path, sys.argv[1:]):
    numbers = [int(word) for word in path.read_text().split()]
    each = len(numbers) // len(MODELS)
    assert each >= BLOCK, f"{path} is too short"
    for row, (name, model) in enumerate(MODELS.items()):
        outcomes.append(compare(model, numbers[row * each : (row + 1) * each]))
        print(f"{path.suffix[1:]}: {name}: {outcomes[-1]}")
sys.exit(set(outcomes) != {"right"})
