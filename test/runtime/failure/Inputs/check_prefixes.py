"""Each thread's lines must count from 0 with no gap, and thread 77 must have its first 50."""

import sys
from collections import Counter
from pathlib import Path

counts = Counter()
for line in Path(sys.argv[1]).read_text().splitlines(keepends=True):
    thread = int(line.split()[0])
    assert line == f"{thread} {counts[thread]} of thread {thread}\n", line
    counts[thread] += 1
assert counts[77] >= 50, counts[77]
