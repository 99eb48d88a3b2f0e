"""Random jumps among barriers, on the loop engine and in Python. Arguments: ptxrt, scratch, seeds.

The jumps make loops of any shape, in which threads drift apart, use up their time slices and exit.
"""

import array
import os
import random
import subprocess
import sys
from pathlib import Path

THREADS = 37
BLOCKS = 2
REGISTERS = 6
JUMPS = 40
WORD = 2**32

HEADER = f""".version 8.0
.target sm_90
.address_size 64
.visible .entry test(.param .u64 out) {{
.reg .u32 %r<{REGISTERS}>, %i, %x, %jumps; .reg .u64 %a, %b; .reg .pred %p;
mov.u32 %i, %ctaid.x; mov.u32 %x, %tid.x; mad.lo.u32 %i, %i, {THREADS}, %x;
ld.param.u64 %a, [out]; mul.wide.u32 %b, %i, 4; add.u64 %a, %a, %b;
mov.u32 %jumps, 0;
"""
# With no weight on %i a register starts out uniform, and so may a jump that it decides.
START = "mad.lo.u32 %r{0}, %i, {1}, {0};"
PTX = {
    "mix": "mad.lo.u32 %r{a}, %r{b}, 40503, %r{a}; add.u32 %r{a}, %r{a}, 1;",
    "barrier": "and.b32 %x, %r{b}, 4; setp.ne.u32 %p, %x, 0; barrier.red.popc.u32 %r{a}, 0, %p;",
    "add": "red.global.add.u32 [%a], %r{a};",
    "jump": "and.b32 %x, %r{a}, 2; setp.ne.u32 %p, %x, 0; add.u32 %jumps, %jumps, 1;"
    f" setp.lt.and.u32 %p, %jumps, {JUMPS}, %p; @%p bra L{{to}};",
    "exit": "and.b32 %x, %r{a}, 15; setp.eq.u32 %p, %x, 7; @%p exit;",
}


def thread(program, weights, index, out):
    """Yields its predicate at each barrier, and is sent the count."""
    r = [index * weight + number for number, weight in enumerate(weights)]
    place = jumps = 0
    while place < len(program):
        kind, a, b, to = program[place]
        place += 1
        if kind == "mix":
            r[a] = (r[b] * 40503 + r[a] + 1) % WORD
        elif kind == "barrier":
            r[a] = yield r[b] & 4 != 0
        elif kind == "add":
            out[index] = (out[index] + r[a]) % WORD
        elif kind == "jump":
            jumps += 1
            place = to if r[a] & 2 and jumps < JUMPS else place
        elif r[a] & 15 == 7:
            return


def model(program, weights):
    out = [0] * (BLOCKS * THREADS)
    for first in range(0, len(out), THREADS):
        live = [thread(program, weights, first + index, out) for index in range(THREADS)]
        count = None
        while live:
            votes = {}
            for each in live:
                try:
                    votes[each] = each.send(count)
                except StopIteration:
                    continue
            live, count = list(votes), sum(votes.values())
    return out


ptxrt, scratch, seeds = sys.argv[1:]
ptx, data = Path(f"{scratch}.random.ptx"), Path(f"{scratch}.random.bin")
for seed in range(int(seeds)):
    rng = random.Random(seed)
    weights = [rng.choice([0, rng.randrange(99)]) for _ in range(REGISTERS)]
    kinds = rng.choices(list(PTX), [10, 4, 3, 4, 1], k=rng.randrange(8, 32))
    program = [
        (kind, rng.randrange(REGISTERS), rng.randrange(REGISTERS), rng.randrange(len(kinds)))
        for kind in kinds
    ] + [("add", number, 0, 0) for number in range(REGISTERS)]
    lines = [START.format(*each) for each in enumerate(weights)] + [
        f"L{place}: " + PTX[kind].format(a=a, b=b, to=to)
        for place, (kind, a, b, to) in enumerate(program)
    ]
    ptx.write_text(HEADER + "\n".join(lines) + "\n}\n")
    result = subprocess.run(
        [ptxrt, "run", ptx, f"--grid={BLOCKS}", f"--block={THREADS}", "--timeout=120"]
        + [f"--arg=zeros:u32:{BLOCKS * THREADS}", f"--dump=0={data}"],
        env={**os.environ, "PTXRT_CPU_ENGINE": "loops", "PTXRT_CPU_TRACE": "1"},
        capture_output=True,
        text=True,
    )
    if result.returncode != 0 or "the loops engine" not in result.stderr:
        sys.exit(f"seed {seed}: {result.stderr}")
    if list(array.array("I", data.read_bytes())) != model(program, weights):
        sys.exit(f"seed {seed}: {ptx} gave a wrong result")
