"""Runs builds of examples/cuda_program and of cuda_program.cu, and checks all that they print."""

import argparse
import re
import subprocess
import sys

USAGE_ERROR = 1
KERNEL_FAILED = 50


def expect(command, code=0, lines=(), errors=""):
    """`lines` may come in any order, and `errors` is a pattern for the whole of stderr."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    if (
        result.returncode != code
        or sorted(result.stdout.splitlines()) != sorted(lines)
        or not re.fullmatch(errors, result.stderr, re.DOTALL)
    ):
        sys.exit(f"{command} gave {result.returncode}:\n{result.stdout[:2000]}\n{result.stderr}")


def collatz_line(start):
    value, peak, steps = start, start, 0
    while value != 1:
        value = value // 2 if value % 2 == 0 else 3 * value + 1
        peak, steps = max(peak, value), steps + 1
    return f"{start}: {steps} steps, peak {peak}"


def check_collatz(program, large):
    count = 40000 if large else 500
    expect([program, str(count)], lines=map(collatz_line, range(1, count + 1)))
    if large:
        expect([program, "100000"], 1, errors=r".*Assertion `values != nullptr` failed\..*")


def check_kernels(program, on_our_cudart):
    no_room = r"ptxrt: malloc returned null, because the heap of 1 MiB had no room[^\n]*\n"
    expect([program, "mix"], lines=["5 true", "37 true", "69 true"], errors=no_room)
    failed = r"\S*cuda_program.cu:\d+: void fail\(\): block: \[0,0,0\], thread: \[0,0,0\] "
    failed += r"Assertion `threadIdx.x == 99` failed.\n"
    failed += r"ptxrt: [^\n]* failed an assert at [^\n]*\n" if on_our_cudart else ".*"
    expect([program, "assert"], KERNEL_FAILED, ["before"], failed)
    if on_our_cudart:
        # It attaches the kernels itself. Only the flush misses ptxrt_cuda_init.
        expect([program, "forget-printf"], KERNEL_FAILED, ["before"], failed)
        expect([program, "forget-malloc"], USAGE_ERROR)
    else:
        expect([program, "forget-printf"], KERNEL_FAILED)
        expect([program, "forget-malloc"], KERNEL_FAILED)


def check_host(program):
    expect([program, "no-sync"], lines=map(str, range(200 * 128)))
    expect([program, "reset"], lines=["0", "0"])
    expect([program, "twice"], USAGE_ERROR, errors=r"ptxrt: ptxrt_create has already been .*")
    too_early = r"ptxrt: cannot attach \S*cuda_program.cu: ptxrt_create has not been called .*"
    expect([program, "attach-first"], USAGE_ERROR, errors=too_early)
    too_small = "sink: ptxrt: the heap must be from 1 MiB to 512 GiB, not 1 bytes"
    expect([program, "bad-options"], USAGE_ERROR, [too_small])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--collatz", help="a build of the example")
parser.add_argument("--kernels", help="a build of cuda_program.cu, for its device code")
parser.add_argument("--host", help="the same, for the header's host half")
parser.add_argument("--large", action="store_true", help="pass NVIDIA's heap, and then fill ours")
parser.add_argument("--our-cudart", action="store_true", help="the builds use ptxrt's cudart")
arguments = parser.parse_args()
if arguments.collatz:
    check_collatz(arguments.collatz, arguments.large)
if arguments.kernels:
    check_kernels(arguments.kernels, arguments.our_cudart)
if arguments.host:
    check_host(arguments.host)
