"""Removes each order and fence of the ring and the heap in turn, and runs the tests.

    python3 utils/weaken_orders.py [TEXT]

This is mutation testing. With TEXT, it tries only the mutants whose names contain TEXT. It edits
the sources in place and restores them, and needs a finished `utils/dev build`. If a mutant
survives, that memory order is either needless or untested.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

from ptxrt_dev.paths import BUILD, ROOT, llvm_tool

DETAIL = ROOT / "devicelib/include/ptxrt/detail"
SOURCES = ROOT / "devicelib/src"
Tests = dict[str, list[str]]
# The first group runs the code. The second only pins its PTX, and so catches nearly any change.
RING_TESTS = {
    "caught when run": ["check/ring_orders.cu"],
    "caught in the PTX": ["codegen/memory_order/ring.cu"],
}
HEAP_TESTS = {
    "caught when run": ["check/runtime_orders.cu", "check/checked_heap.cu"],
    "caught in the PTX": ["codegen/memory_order/checked_heap.test", "codegen/memory_order/heap.cu"],
}
FOLDERS = {
    DETAIL / "printf": RING_TESTS,
    SOURCES / "call_sites": RING_TESTS,
    DETAIL / "heap": HEAP_TESTS,
    SOURCES / "checked_heap": HEAP_TESTS,
}
WEAKENINGS = [
    (r"(?<=<)(acquire|release|acq_rel)(?=, \w+, global>|>\(heap)", "relaxed"),
    (r"(?<=<acquire, )system|(?<=fence<acq_rel, )system", "device"),
    (r"\bfence<.*>\(\);", ""),
    (r"\bsyncwarp(?=\()", "static_cast<void>"),
]


def mutants(text: str) -> Iterator[tuple[str, str]]:
    for pattern, weaker in WEAKENINGS:
        for found in re.finditer(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            name = f"{line}: {found[0]} -> {weaker or 'nothing'}"
            yield name, text[: found.start()] + weaker + text[found.end() :]


def rebuild() -> None:
    """The program has the writers of call sites and the checked heap inside it."""
    command = ["cmake", "--build", str(BUILD), "--target", "ptxrt_devicelib", "ptxrt"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def run_tests(groups: Tests) -> str:
    rebuild()
    for name, tests in groups.items():
        command = [llvm_tool("lit"), *(BUILD / "test" / test for test in tests)]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode != 0:
            return name
    return "SURVIVED"


def main(wanted: str = "") -> None:
    known_to_pass: list[Tests] = []
    for folder, tests in FOLDERS.items():
        for source in sorted([*folder.glob("*.hpp"), *folder.glob("*.cu")]):
            original = source.read_text()
            prefix = f"{folder.name}/{source.name}:"
            chosen = [each for each in mutants(original) if wanted in prefix + each[0]]
            if chosen and tests not in known_to_pass:
                if run_tests(tests) != "SURVIVED":
                    sys.exit("the tests fail with nothing weakened")
                known_to_pass.append(tests)
            for change, text in chosen:
                try:
                    source.write_text(text)
                    print(f"{prefix}{change}: {run_tests(tests)}", flush=True)
                finally:
                    source.write_text(original)
    rebuild()


if __name__ == "__main__":
    main(*sys.argv[1:])
