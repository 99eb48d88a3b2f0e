"""Times printf, malloc and free beside `--runtime driver`, on the device that PTXRT_DEVICE names.

The heap is also timed beside a bare atomic bump. printf is timed from the launch until its text is
in a file, and the heap by the device's events.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from cases import Row, all_cases, small_cases
from launcher import Launcher

CONTESTANTS = ("ptxrt", "driver", "bump")
RATIOS = (("driver", "ptxrt"), ("ptxrt", "bump"))
# How many even shares of the time left a run may take. Ours seldom needs one, and matters more.
SHARES = {"ptxrt": 3, "driver": 1}


def table_line(name: str, cells: list[str]) -> str:
    return f"{name:30}" + "".join(f"{cell:>13}" for cell in cells)


def row_text(row: Row) -> str:
    times = row.milliseconds
    cells = [str(row.threads)]
    cells += [f"{times[name]:.4f}" if name in times else "-" for name in CONTESTANTS]
    cells += [
        f"{times[a] / times[b]:.2f}" if a in times and times.get(b) else "-" for a, b in RATIOS
    ]
    remarks = [*row.problems.items(), *row.notes.items()]
    return table_line(row.name, cells) + "".join(f"  ({who}: {what})" for who, what in remarks)


def device_name(ptxrt: Path) -> str:
    wanted = os.environ.get("PTXRT_DEVICE", "auto").replace("auto", "")
    listing = subprocess.run([ptxrt, "devices"], capture_output=True, text=True, check=True)
    for line in listing.stdout.splitlines():
        if line.startswith(wanted):
            return line.split(maxsplit=1)[1]
    sys.exit(f"bench: there is no device '{wanted}'\n{listing.stderr}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ptxrt", type=Path, required=True, help="the ptxrt program")
    parser.add_argument("--small", action="store_true", help="sizes that prove only that it works")
    parser.add_argument("--json", type=Path, help="also save the figures here")
    parser.add_argument("--seconds", type=float, default=400, help="the time allowed in all")
    arguments = parser.parse_args()
    deadline = time.monotonic() + arguments.seconds

    device = device_name(arguments.ptxrt)
    print(device)
    if "CPU device" in device:
        print(
            "This is no GPU: `driver` is the CPU device's stand-in, and says nothing of NVIDIA's."
        )
    heads = ["threads", *(f"{name} ms" for name in CONTESTANTS), *map("/".join, RATIOS)]
    print(table_line("", heads), flush=True)

    # A host cannot be expected to hold the 8 GiB that a million threads need.
    threads = 2**16 if "CPU device" in device else 2**20
    cases = small_cases() if arguments.small else all_cases(threads)
    with tempfile.TemporaryDirectory() as scratch:
        for done, case in enumerate(cases):
            for runtime, shares in SHARES.items():
                seconds = (deadline - time.monotonic()) * min(shares / (len(cases) - done), 1)
                case.measure(Launcher(arguments.ptxrt, Path(scratch), runtime, max(seconds, 0)))
            print("\n".join(map(row_text, case.rows)), flush=True)
    rows = [row for case in cases for row in case.rows]
    if arguments.json:
        figures = {"device": device, "benchmarks": [asdict(row) for row in rows]}
        arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    return 1 if any("ptxrt" in row.problems for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
