"""Compares a driver's exports and its cuGetProcAddress with a toolkit's headers."""

import ctypes
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

include = Path(sys.argv[1])
library = ctypes.CDLL(sys.argv[2])
DRIVER_VERSION = 13000
PER_THREAD = 2


def address_of(symbol):
    return ctypes.cast(getattr(library, symbol, None), ctypes.c_void_p).value


def look_up(name, version, flags=0):
    function, status = ctypes.c_void_p(1), ctypes.c_int(-1)
    result = library.cuGetProcAddress_v2(
        name.encode(),
        ctypes.byref(function),
        version,
        ctypes.c_uint64(flags),
        ctypes.byref(status),
    )
    return result, status.value, function.value


revisions = defaultdict(set)
for name, since in re.findall(r"\*PFN_(\w+)_v(\d+)\)", (include / "cudaTypedefs.h").read_text()):
    if int(since) <= DRIVER_VERSION:
        revisions[name].add(int(since))


def declared_with(*options):
    header = subprocess.check_output(
        ["clang", "-E", *options, "-xc", include / "cuda.h"], text=True
    )
    return set(re.findall(r"(?<!inline )CUresult\s+(cu\w+)\s*\(", header))


declared = declared_with()
unsupported = address_of("cuGraphCreate")
symbols = {}
compared = 0
for name, versions in revisions.items():
    for number, since in enumerate(sorted(versions), 1):
        symbol = name if number == 1 else f"{name}_v{number}"
        exported = address_of(symbol)
        symbols[exported] = symbol
        compared += 1
        if exported is None and symbol in declared:
            print(symbol, "is not exported")
        if look_up(name, since)[2] != (None if exported == unsupported else exported):
            print(name, since, "does not give", symbol)
        if exported not in (None, unsupported) and look_up(name, since - 10)[2] == exported:
            print(symbol, "is found before", since)
        variants = [address_of(symbol + suffix) for suffix in ("_ptds", "_ptsz")]
        wanted = next(filter(None, variants), exported)
        if exported != unsupported and exported and look_up(name, since, PER_THREAD)[2] != wanted:
            print(name, since, "does not give the per-thread variant of", symbol)
print("compared", compared, "revisions")


def show(title, result, status, function):
    print(f"{title}: result {result}, status {status}, {function and symbols[function]}")


for version in (3010, 11030, 12040, 13000, 99000):
    show(f"cuCtxCreate {version}", *look_up("cuCtxCreate", version))
for name in ("cuCtxCreate_v2", "cuGraphCreate"):
    show(f"{name} 13000", *look_up(name, 13000))
show("cuLaunchHostFunc 9000", *look_up("cuLaunchHostFunc", 9000))

for symbol in sorted(declared_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM") - declared):
    if (address_of(symbol) or 0) in (0, unsupported) and address_of(symbol[:-5]) != unsupported:
        print(symbol, "is missing")
    if address_of(symbol) is None:
        print(symbol, "is not exported")

results = re.findall(r"(CUDA_SUCCESS|CUDA_ERROR_\w+) += (\d+)", (include / "cuda.h").read_text())
for name, code in results:
    ours, meaning = ctypes.c_char_p(), ctypes.c_char_p()
    library.cuGetErrorName(int(code), ctypes.byref(ours))
    library.cuGetErrorString(int(code), ctypes.byref(meaning))
    if ours.value != name.encode() or not meaning.value:
        print(name, "is", ours.value, meaning.value)
print("named", len(results), "results")
print("result 9:", library.cuGetErrorName(9, ctypes.byref(ours)), ours.value)
