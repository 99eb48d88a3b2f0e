"""Removes each order and fence of the ring and the heap in turn, and runs the tests.

    python3 utils/weaken_orders.py [TEXT]

This is mutation testing. With TEXT, it tries only the mutants whose names contain TEXT. It edits
the headers in place and restores them, and needs a finished `utils/dev build`. If a mutant
survives, that memory order is either needless or untested.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

from ptxrt_dev.paths import BUILD, ROOT, llvm_tool

DETAIL = ROOT / "devicelib/include/ptxrt/detail"
FOLDERS = [DETAIL / "printf", DETAIL / "heap", ROOT / "devicelib/src/checked_heap"]
# The first group runs the code. The second only pins its PTX, and so catches nearly any change.
TESTS = {
    "caught when run": ["check/runtime_orders.cu", "check/checked_heap.cu"],
    "caught in the PTX": [
        "codegen/memory_order/checked_heap.test",
        "codegen/memory_order/heap.cu",
        "codegen/memory_order/ring.cu",
    ],
}
WEAKENINGS = [
    (r"(?<=<)(acquire|release|acq_rel)(?=, \w+, global>)", "relaxed"),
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
    command = ["cmake", "--build", str(BUILD), "--target", "ptxrt_devicelib"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def run_tests() -> str:
    rebuild()
    for name, tests in TESTS.items():
        command = [llvm_tool("lit"), *(BUILD / "test" / test for test in tests)]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode != 0:
            return name
    return "SURVIVED"


def main(wanted: str = "") -> None:
    if run_tests() != "SURVIVED":
        sys.exit("the tests fail with nothing weakened")
    for header in sorted(header for folder in FOLDERS for header in folder.glob("*.hpp")):
        original = header.read_text()
        try:
            for change, text in mutants(original):
                if wanted in (name := f"{header.parent.name}/{header.name}:{change}"):
                    header.write_text(text)
                    print(f"{name}: {run_tests()}", flush=True)
        finally:
            header.write_text(original)
    rebuild()


if __name__ == "__main__":
    main(*sys.argv[1:])
