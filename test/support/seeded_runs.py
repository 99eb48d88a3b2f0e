"""Finds the tests that ask to run again under seeded schedules of the CPU device.

A test asks with one line, which lists the seeds and says which of them run with the checker:

    // SEEDS: 1 --check, 2, 3

Each seed is a lit suite of its own: seed-1, seed-2 and seed-3.
"""

import copy
import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

# test/CMakeLists.txt makes a suite for each.
SEEDS = (1, 2, 3)
MARKER = re.compile(r"(?:// |; )?SEEDS: (.*)")
RUN = re.compile(r"(\d+)( --check)?")
# The first word of a line or a comment, if it is in capitals or a colon or a number follows it.
DIRECTIVE = re.compile(r"[\s/;#*]*([A-Z]+\b|[A-Za-z]+(?=\s*:|\s+\d))")


def resembles_marker(line: str) -> bool:
    found = DIRECTIVE.match(line)
    return bool(found and difflib.get_close_matches(found[1].upper(), ["SEEDS"], cutoff=0.8))


def seeded_runs(test: Path) -> dict[int, bool]:
    """Maps each seed of the test to whether it runs with the checker."""
    runs: dict[int, bool] = {}
    for number, line in enumerate(test.read_text(errors="replace").splitlines(), 1):
        if not resembles_marker(line):
            continue
        marker = MARKER.fullmatch(line)
        for text in marker[1].split(", ") if marker else [""]:
            run = RUN.fullmatch(text)
            if not run or int(run[1]) not in SEEDS or int(run[1]) in runs:
                raise ValueError(
                    f"{test}:{number}: expected a line such as 'SEEDS: 1 --check, 2, 3', "
                    f"with each of the seeds {SEEDS} at most once"
                )
            runs[int(run[1])] = bool(run[2])
    return runs


class SeededShTest(lit.formats.ShTest):
    """With a seed, finds only the tests that list it. With None, finds all and checks markers."""

    def __init__(self, seed: int | None) -> None:
        super().__init__(execute_external=True)
        self.seed = seed

    def getTestsForPath(
        self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[lit.Test.Test]:
        for test in super().getTestsForPath(suite, path, lit_config, config):
            try:
                runs = seeded_runs(Path(test.getSourcePath()))
            except ValueError as problem:
                lit_config.fatal(str(problem))
            if self.seed is None or self.seed in runs:
                yield test

    def execute(self, test: lit.Test.Test, lit_config: Any) -> lit.Test.Result:
        if self.seed is not None:
            is_checked = seeded_runs(Path(test.getSourcePath()))[self.seed]
            # The tests of one folder share their configuration.
            test.config = copy.copy(test.config)
            test.config.environment = test.config.environment | {
                "PTXRT_CPU_SEED": str(self.seed),
                "PTXRT_CPU_CHECK": str(int(is_checked)),
            }
        return super().execute(test, lit_config)
