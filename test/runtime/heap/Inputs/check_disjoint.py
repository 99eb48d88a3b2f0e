"""Reads pairs of an address and a size. The blocks must exist, be aligned, and not overlap."""

import sys
from itertools import pairwise

numbers = [int(line) for line in sys.stdin]
blocks = sorted(zip(numbers[::2], numbers[1::2], strict=True))
assert blocks and all(address != 0 and address % 16 == 0 for address, _ in blocks)
for (address, size), (following, _) in pairwise(blocks):
    assert address + size <= following, f"{size} bytes at {address:#x} reach {following:#x}"
