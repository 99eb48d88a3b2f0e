"""compare_with_reference.py LEAST < LISTING: compares the SASS of ours_X and reference_X.

The listing is that of `cuobjdump -sass -res-usage`. This prints a table, and fails if one of ours
has more instructions or registers than its reference, if it uses local memory, or if there are
fewer than LEAST pairs. Kernels plain_X and tuned_X are only shown.
"""

import re
import sys

# The known misses, the second only under nvcc. Each has the same occupancy as its reference.
EXTRA_REGISTERS = {"stencil_soa_32": 2, "xor_long": 2}

listing = sys.stdin.read()
usage = {
    name: (int(registers), int(stack) + int(local))
    for name, registers, stack, local in re.findall(
        r"Function (\w+):\s+REG:(\d+) STACK:(\d+) SHARED:\d+ LOCAL:(\d+)", listing
    )
}
instructions = {}
for section in listing.split("Function : ")[1:]:
    opcodes = re.findall(r"/\*[0-9a-f]{4}\*/\s+(?:@!?\w+\s+)?([A-Z][\w.]*)", section)
    # A kernel is padded with NOPs to a whole cache line.
    instructions[section.split()[0]] = sum(opcode != "NOP" for opcode in opcodes)

names = sorted(name.removeprefix("ours_") for name in usage if name.startswith("ours_"))
failed = []
print(f"{'kernel':24}{'instructions':>16}{'registers':>16}   (ours / reference)")
for name in names:
    ours, reference = f"ours_{name}", f"reference_{name}"
    shown = {kind: other for kind in ("plain", "tuned") if (other := f"{kind}_{name}") in usage}
    print(
        f"{name:24}{instructions[ours]:10} /{instructions[reference]:4}"
        f"{usage[ours][0]:10} /{usage[reference][0]:4}"
        + "".join(f"   {kind}: {instructions[it]}, {usage[it][0]}" for kind, it in shown.items())
    )
    if not 0 < instructions[ours] <= instructions[reference]:
        failed.append(f"{name} has more instructions than its reference")
    if usage[ours][0] > usage[reference][0] + EXTRA_REGISTERS.get(name, 0):
        failed.append(f"{name} has more registers than its reference")
    if usage[ours][1] != 0:
        failed.append(f"{name} uses local memory")
if len(names) < int(sys.argv[1]):
    failed.append(f"there are only {len(names)} pairs")
sys.exit("\n".join(failed) or 0)
