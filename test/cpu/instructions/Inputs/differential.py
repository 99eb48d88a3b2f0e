"""Runs random kernels on the device and natively, and compares every bit of their results."""

import ctypes
import random
import subprocess
import sys
from pathlib import Path

from ptx_harness.toolkit_builds import builds, parser, runs
from random_kernel import STATEMENTS, TYPES, kernel, random_bits

THREADS = 64
RESULTS = THREADS * STATEMENTS
HEADER = Path(__file__).absolute().with_name("defined_arithmetic.hpp")


def natively(source, seeds, inputs):
    """g++ shares no code with the device's compilers. It traps on undefined behaviour."""
    path = source.with_suffix(".so")
    command = ["g++", "-std=c++20", "-w", "-shared", "-fPIC", "-ffp-contract=off"]
    command += ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]
    subprocess.run([*command, "-xc++", source, "-o", path], check=True)
    library = ctypes.CDLL(str(path.absolute()))
    # long double has the size and the alignment of the kernels' 128-bit integers.
    operands = (ctypes.c_longdouble * (len(inputs) // 16)).from_buffer_copy(inputs)
    results = (ctypes.c_longdouble * (RESULTS * len(seeds)))()
    for seed in seeds:
        for thread in range(THREADS):
            ctypes.c_uint.in_dll(library, "threadIdx").value = thread
            library[f"kernel_{seed}"](operands, results)
    return bytes(results)


def numbers(data):
    return [int.from_bytes(data[start : start + 16], "little") for start in range(0, len(data), 16)]


def main():
    parser.add_argument("--seed", type=int, default=1, help="that of the first kernel")
    parser.add_argument("--kernels", type=int, default=1)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.kernels)
    kernels = [kernel(seed, index * RESULTS) for index, seed in enumerate(seeds)]

    options.scratch.mkdir(parents=True, exist_ok=True)
    source, inputs, outputs = (options.scratch / name for name in ("all.cu", "in.bin", "out.bin"))
    source.write_text(f'#include "{HEADER}"\n' + "".join(text for text, _ in kernels))
    rng = random.Random(0)
    values = (random_bits(rng, type) for type in TYPES * 2 * THREADS)
    inputs.write_bytes(b"".join(value.to_bytes(16, "little") for value in values))
    expected = numbers(natively(source, seeds, inputs.read_bytes()))

    launch = [f"--kernel=kernel_{seed}" for seed in seeds]
    launch += [f"--block={THREADS}", f"--arg=file:{inputs}", f"--arg=zeros:u64:{2 * len(expected)}"]
    wrong = {}
    for ptx in builds(options, source, ["-w", "-ffp-contract=off"], ["--fmad=false"]):
        for name, _ in runs(options, ptx, *launch, f"--dump=1={outputs}"):
            results = zip(numbers(outputs.read_bytes()), expected, strict=True)
            for position, (got, wanted) in enumerate(results):
                index, place = divmod(position, RESULTS)
                thread, statement = divmod(place, STATEMENTS)
                if got != wanted and (name, index) not in wrong:
                    wrong[name, index] = (
                        f"{name}: kernel_{seeds[index]} (--seed {seeds[index]}), thread {thread}: "
                        f"{got:#x}, not {wanted:#x}, after {kernels[index][1][statement]}"
                    )
    sys.exit("\n".join(wrong.values()) or None)


main()
