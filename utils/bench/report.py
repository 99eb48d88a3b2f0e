"""The options that all benchmarks take, and how they show and save their figures."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Table = dict[str, list[float]]
"""Figures by row. One that could not be measured is NaN."""


def absolute(name: str) -> Path:
    return Path(name).absolute()


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--ptxrt", type=absolute, required=True, help="the ptxrt program")
    parser.add_argument("--small", action="store_true", help="sizes that prove only that it works")
    parser.add_argument("--json", type=Path, help="add the figures to this file")
    return parser


def table_line(name: str, cells: Sequence[str]) -> str:
    return f"{name:38}" + "".join(f"{cell:>13}" for cell in cells)


def show(title: str, columns: Sequence[str], rows: Table) -> Table:
    """A short row ends in the last column."""
    print("\n" + table_line(title, columns))
    for name, figures in rows.items():
        cells = [f"{figure:.2f}".replace("nan", "-") for figure in figures]
        print(table_line(name, [""] * (len(columns) - len(cells)) + cells), flush=True)
    return rows


def save(path: Path | None, figures: Mapping[str, Any]) -> None:
    if path:
        saved = json.loads(path.read_text()) if path.exists() else {}
        # JSON has no NaN.
        added = json.loads(json.dumps(figures), parse_constant=lambda _: None)
        # A kill in the middle of a write must not cost what was saved before.
        draft = path.with_name(f"{path.name}.part")
        draft.write_text(json.dumps(saved | added, indent=2) + "\n")
        draft.replace(path)
