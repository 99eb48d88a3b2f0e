#!/usr/bin/env python3
"""Runs ptxrt's tests on this machine's GPU, and then its benchmarks.

Each test and each benchmark is a step with its own deadline, and results are saved after each.
"""

import argparse
import json
import os
import re
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE / "bench"))

from report import save  # noqa: E402
from steps import Steps  # noqa: E402

PYTHON = [sys.executable, "-B"]
# Each part gets its share of the time that the earlier ones have left.
SHARES = {"tests": 0.45, "printf": 0.5, "programs": 0.25, "heap": 1.0}
BENCHMARKS = {
    "printf": [f"{HERE}/bench/printf_speed.py", f"--drain={HERE}/bin/drain_bench"],
    "programs": [f"{HERE}/bench/program_speed.py"],
    "heap": [f"{HERE}/bench/bench.py"],
}
# A benchmark keeps its own time, and is killed only this long after that.
GRACE_SECONDS = 5


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--json", type=Path, default=Path("results.json"), help="where the results go")
    add("--only", action="append", choices=SHARES, help="run this part; may be repeated")
    add("--filter", default="", metavar="REGEX", help="run only the tests whose paths match")
    add("--small", action="store_true", help="benchmark at sizes that prove only that it works")
    add("--seconds", type=float, default=450, help="the time allowed in all")
    add("--test-seconds", type=float, default=90, help="the time allowed for one test")
    add("--jobs", type=int, default=4, help="how many tests run at once")
    return parser.parse_args()


def test_names() -> list[str]:
    """A test is named by its path under test/."""
    return sorted(
        str(path.relative_to(HERE / "test"))
        for path in HERE.glob("test/**/*")
        if path.suffix in (".c", ".cu", ".test") and "Inputs" not in path.relative_to(HERE).parts
    )


def run_test(steps: Steps, test: Path, seconds: float) -> tuple[str, str]:
    """Returns lit's code for the result, and the log."""
    if seconds <= 0:
        return "NOT RUN", ""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as log:
        report = Path(scratch, "report.json")
        lit = [*PYTHON, "-c", "from lit.main import main; main()", "-v", "--workers=1"]
        lit += [f"--param=scratch={scratch}", f"--output={report}", str(test)]
        if steps.run(lit, seconds, log) is None:
            return "TIMEOUT", f"stopped after {seconds:.0f} s\n"
        code = json.loads(report.read_text())["tests"][0]["code"] if report.exists() else "FAIL"
        log.seek(0)
        return code, log.read().decode(errors="replace")


def run_tests(steps: Steps, options: argparse.Namespace, deadline: float) -> list[str]:
    tests = [name for name in test_names() if re.search(options.filter, name)]
    codes = dict.fromkeys(tests, "NOT RUN")
    logs = {}

    def start(name: str) -> tuple[str, str]:
        seconds = min(options.test_seconds, deadline - time.monotonic())
        return run_test(steps, HERE / "test" / name, seconds)

    save(options.json, {"tests": codes})
    with ThreadPoolExecutor(options.jobs) as pool:
        names = {pool.submit(start, name): name for name in tests}
        for done in as_completed(names):
            name = names[done]
            codes[name], log = done.result()
            if codes[name] != "PASS":
                print(f"{codes[name]}: {name}", flush=True)
            if codes[name] not in ("PASS", "UNSUPPORTED"):
                logs[name] = log
                print(log, end="", flush=True)
            save(options.json, {"tests": codes, "logs": logs})
    return list(codes.values())


def run_benchmark(steps: Steps, options: argparse.Namespace, part: str, seconds: float) -> str:
    command = [*PYTHON, *BENCHMARKS[part], f"--ptxrt={HERE}/bin/ptxrt", f"--json={options.json}"]
    command += [f"--seconds={seconds}", *["--small"] * options.small]
    status = steps.run(command, seconds + GRACE_SECONDS)
    code = "TIMEOUT" if status is None else "FAIL" if status else "PASS"
    if code != "PASS":
        print(f"{code}: the {part} benchmarks", flush=True)
    save(options.json, {f"{part}_benchmarks": code})
    return code


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    os.environ.setdefault("PTXRT_DEVICE", "gpu")
    os.environ["PYTHONPATH"] = str(HERE / "python")
    steps = Steps()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, steps.abort)
    try:
        options.json.write_text("{}\n")
    except OSError as problem:
        sys.exit(f"run: cannot save the results: {problem}")
    if steps.run([f"{HERE}/bin/ptxrt", "devices"], options.test_seconds) != 0:
        sys.exit("run: there is no device that works")

    codes: list[str] = []
    parts = [part for part in SHARES if part in (options.only or SHARES)]
    for part in parts:
        left = max(options.seconds - (time.monotonic() - start), 0)
        seconds = left if part == parts[-1] else left * SHARES[part]
        if part == "tests":
            codes += run_tests(steps, options, time.monotonic() + seconds)
        else:
            codes.append(run_benchmark(steps, options, part, seconds))

    passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
    failed = len(codes) - passed - skipped
    if not (HERE / "bin/collatz-nvcc").exists():
        print("Made with no CUDA toolkit, this bundle lacks the programs that launch with <<<>>>")
    print(f"Saved {options.json} after {time.monotonic() - start:.0f} s")
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
