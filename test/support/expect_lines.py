"""expect_lines.py ORDER FILE LINES: checks FILE against the Python expression LINES.

ORDER is `exact`, `unordered`, or `by-first-word`: lines that start with the same word keep their
order, and may be mixed with others in any way.
"""

import sys
from itertools import product, zip_longest
from pathlib import Path

order, path, expression = sys.argv[1:]
arrange = {
    "exact": list,
    "unordered": sorted,
    "by-first-word": lambda lines: sorted(lines, key=lambda line: line.partition(" ")[0]),
}[order]
wanted = arrange(str(line) for line in eval(expression, {"product": product}))
got = arrange(Path(path).read_text().splitlines())
assert wanted, "the test expects nothing"
for number, (want, have) in enumerate(zip_longest(wanted, got)):
    if want != have:
        sys.exit(f"line {number} of {len(got)}: wanted {want!r:.200}, but got {have!r:.200}")
