"""Times malloc and free beside `--runtime driver`, on the device that PTXRT_DEVICE names.

They are also timed beside a bare atomic bump. docs/reference/performance.md gives the method.
"""

import re
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from cases import SOURCE, Row, all_cases, small_cases
from launcher import Launcher, announce_device
from report import common_options, save, table_line

ALLOCATORS = ("ptxrt", "driver", "bump")
RATIOS = (("driver", "ptxrt"), ("ptxrt", "bump"))
# A run may take this many equal shares of the time that is left. ptxrt's figures matter more.
SHARES = {"ptxrt": 3, "driver": 1}


def row_text(row: Row) -> str:
    times = row.milliseconds
    cells = [str(row.threads)]
    cells += [f"{times[name]:.4f}" if name in times else "-" for name in ALLOCATORS]
    cells += [
        f"{times[a] / times[b]:.2f}" if a in times and times.get(b) else "-" for a, b in RATIOS
    ]
    remarks = [*row.problems.items(), *row.notes.items()]
    return table_line(row.name, cells) + "".join(f"  ({who}: {what})" for who, what in remarks)


def target_lines(rows: list[Row], threads: int) -> list[str]:
    """The worst ratios of a warm malloc by every thread, from 16 B to 4 KiB."""
    chosen = [
        row.milliseconds
        for row in rows
        if row.threads == threads and re.fullmatch(r"malloc \d+ B, warm", row.name)
    ]
    lines = []
    for (a, b), worst, target in zip(RATIOS, (min, max), (">= 200", "<= 3"), strict=True):
        ratios = [times[a] / times[b] for times in chosen if a in times and times.get(b)]
        if ratios:
            name = f"worst {a}/{b} ({target} on a GPU)"
            counted = f"  (of {len(ratios)} sizes in {len(chosen)})"
            lines.append(table_line(name, [f"{worst(ratios):.2f}"]) + counted)
    return lines


def main() -> int:
    parser = common_options(__doc__)
    parser.add_argument("--seconds", type=float, default=400, help="the time allowed in all")
    arguments = parser.parse_args()
    deadline = time.monotonic() + arguments.seconds

    device, is_gpu = announce_device(arguments.ptxrt)
    heads = ["threads", *(f"{name} ms" for name in ALLOCATORS), *map("/".join, RATIOS)]
    print(table_line("", heads), flush=True)

    # A host cannot be expected to hold the 8 GiB that a million threads need.
    threads = 2**20 if is_gpu else 2**16
    cases = small_cases() if arguments.small else all_cases(threads)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        for done, case in enumerate(cases):
            for runtime, shares in SHARES.items():
                seconds = (deadline - time.monotonic()) * min(shares / (len(cases) - done), 1)
                case.measure(
                    Launcher(arguments.ptxrt, Path(scratch), SOURCE, runtime, max(seconds, 0))
                )
            print("\n".join(map(row_text, case.rows)), flush=True)
            rows += case.rows
            save(arguments.json, {"device": device, "benchmarks": [asdict(row) for row in rows]})
    for line in target_lines(rows, threads):
        print(line)
    return 1 if any("ptxrt" in row.problems for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
