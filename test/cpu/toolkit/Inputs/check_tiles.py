"""Runs every kernel of a file that uses tile.hpp, and compares each result with its model.

A kernel's launch bound is its block size.
"""

import array
import itertools
import re
import sys
from collections import defaultdict

from ptx_harness.toolkit_builds import builds, parser, runs
from reference_models.tiles import INPUTS, KINDS, model_globals


def mismatches(output, threads):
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
    names = model_globals(KINDS[kind]) | {"width": width, "items": items, "valid": valid}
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
                    wrong += [
                        f"{name}: {kernel}: {mismatch}" for mismatch in mismatches(text, threads)
                    ]
    sys.exit("\n".join(wrong) or None)


main()
