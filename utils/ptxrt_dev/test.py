"""Runs the lit suites, the unit tests among them, and counts the results."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from . import build, packages
from .paths import BUILD, ROOT, llvm_tool


def in_build_tree(tree: Path, name: str) -> Path:
    """Takes a suite such as `runtime`, or a path such as `test/runtime/hello.cu`."""
    path = Path(name).resolve()
    return tree / (path.relative_to(ROOT) if path.is_relative_to(ROOT / "test") else f"test/{name}")


def wrongly_skipped(cases: ElementTree.Element) -> list[str]:
    """CI installs all that a test can need, except a GPU. Any other skip is a failure."""
    if os.environ.get("PTXRT_NO_SKIPS") != "ON":
        return []
    return [
        f"{case.get('classname')}/{case.get('name')}: {skip.get('message')}"
        for case in cases.iter("testcase")
        for skip in case.iter("skipped")
        if not re.match(r"Missing required feature.*[ ,]gpu(,|$)", skip.get("message", ""))
    ]


def run_lit(tree: Path, tests: list[Path]) -> int:
    # lit's JSON report leaves skipped tests out.
    report = tree / "test/results.xml"
    report.unlink(missing_ok=True)
    shown = ["--succinct", "--verbose", "--show-unsupported", "--show-skipped"]
    if not sys.stdout.isatty():
        shown.append("--no-progress-bar")
    status = subprocess.call([llvm_tool("lit"), *shown, "--xunit-xml-output", report, *tests])
    if report.exists():
        cases = ElementTree.parse(report).getroot()
        total, failed, skipped = (
            len(cases.findall(f".//{tag}")) for tag in ("testcase", "failure", "skipped")
        )
        wrong = wrongly_skipped(cases)
        for reason in wrong:
            print(f"FAIL: skipped, and not for lack of a GPU: {reason}")
        failed, skipped = failed + len(wrong), skipped - len(wrong)
        status = status or int(bool(wrong))
        if skipped:
            print(f"{skipped} skipped")
        print(f"{total - failed - skipped} passed, {failed} failed")
    return status


def main(arguments: list[str]) -> int:
    packages.install_debian(packages.BUILD + packages.TEST)
    chosen = [in_build_tree(BUILD, name) for name in arguments]
    # They take minutes to build, and only that suite needs them.
    sanitizes = not chosen or any(path.is_relative_to(BUILD / "test/sanitize") for path in chosen)
    build.everything(*["ptxrt_sanitized"] * sanitizes)
    suites = [BUILD / "test", *sorted(BUILD.glob("test/seed-*")), BUILD / "test/unit"]
    return run_lit(BUILD, chosen or suites)
