"""Checks each #include of a tree against a file of layers, and counts the units of each folder.

Usage: check_layout.py ROOT LAYERS
"""

import os
import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

MAX_UNITS = 22
INCLUDE_PATH = ("host", "host/common", "host/cpu", "host/include", "devicelib/include")
SOURCE_SUFFIXES = {".c", ".cpp", ".cu", ".def", ".h", ".hpp", ""}


def read_layers(text):
    """Returns, for each layer, all layers that it may include."""
    direct = defaultdict(set)
    base = ""
    for line in re.sub(r"\n\s+->", " ->", re.sub(r"#.*", "", text)).splitlines():
        if heading := re.fullmatch(r"\[(.*)\]", line.strip()):
            base = heading[1]
            continue
        tiers = [
            [os.path.normpath(os.path.join(base, name)).lstrip("/") for name in tier.split()]
            for tier in line.split("->")
        ]
        for upper, lower in pairwise(tiers):
            for layer in upper:
                direct[layer].update(lower)
    allowed = {}
    for layer in TopologicalSorter(direct).static_order():
        allowed[layer] = {layer}.union(*(allowed[lower] for lower in direct.get(layer, ())))
    return allowed


def included_files(source):
    for name in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', source.read_text(), re.MULTILINE):
        for folder in (source.parent, *INCLUDE_PATH):
            if Path(folder, name).is_file():
                yield Path(os.path.normpath(Path(folder, name)))
                break


def find_problems(allowed):
    def layer_of(path):
        return str(path) if str(path) in allowed else str(path.parent)

    units = defaultdict(set)
    for source in sorted([*Path("host").rglob("*"), *Path("devicelib").rglob("*")]):
        if source.is_dir() or source.suffix not in SOURCE_SUFFIXES:
            continue
        units[source.parent].add(source.stem)
        if layer_of(source) not in allowed:
            yield f"{source}: its folder is not among the layers"
            continue
        for target in included_files(source):
            if layer_of(target) not in allowed[layer_of(source)]:
                yield f"{source} includes {target}, which is not below it"
    for folder, names in units.items():
        if len(names) > MAX_UNITS:
            yield f"{folder} holds {len(names)} units; split it by topic"
    for layer in allowed:
        if not Path(layer).exists():
            yield f"the layer {layer} does not exist"


def main():
    try:
        allowed = read_layers(Path(sys.argv[2]).read_text())
    except CycleError as cycle:
        sys.exit(f"the layers have a cycle: {' '.join(cycle.args[1])}")
    os.chdir(sys.argv[1])
    sys.exit("\n".join(find_problems(allowed)) or 0)


main()
