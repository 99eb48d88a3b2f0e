"""Runs `ptxrt run ARGS` on each engine, and prints the errors and exit code once if all agree."""

import argparse
import array
import os
import re
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
parser.add_argument("--scratch", type=Path, required=True)
parser.add_argument("--engines", default="loops,quick")
parser.add_argument("--words", type=int, help="add a first argument: this many zeroed u32")
parser.add_argument("--model", help="what its word i must hold in the end, in Python")
parser.add_argument("ptxrt")
options, launch = parser.parse_known_args()

if options.words:
    launch = ["--arg", f"zeros:u32:{options.words}", "--dump", f"0={options.scratch}", *launch]
if options.model:
    wanted = eval(f"[({options.model}) % 2**32 for i in range({options.words})]")

outcomes = set()
for engine in options.engines.split(","):
    options.scratch.unlink(missing_ok=True)
    result = subprocess.run(
        [options.ptxrt, "run", "--timeout", "120", *launch],
        env={**os.environ, "PTXRT_CPU_ENGINE": engine, "PTXRT_CPU_TRACE": "1"},
        stderr=subprocess.PIPE,
        text=True,
    )
    errors, traces = re.subn(f".* runs on the {engine} engine\n", "", result.stderr)
    if traces != 1:
        sys.exit(f"it did not run on the {engine} engine:\n{result.stderr}")
    outcomes.add(f"{errors}exit {result.returncode}")
    if options.model:
        if result.returncode != 0:
            sys.exit(f"{engine}: {errors}")
        words = array.array("I", options.scratch.read_bytes())
        for i, (got, expected) in enumerate(zip(words, wanted, strict=True)):
            if got != expected:
                sys.exit(f"{engine}: word {i} is {got}, not {expected}")
if len(outcomes) != 1:
    sys.exit("\n".join(["the engines disagree:", *outcomes]))
print(*outcomes)
