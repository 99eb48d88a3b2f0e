"""Writes a unit that compiles only if host/cudart/driver.hpp agrees with the toolkit's cuda.h.

Usage: compare_driver_calls.py HEADER
"""

import re
import sys
from pathlib import Path

names = re.findall(r"^PTXRT_FUNCTION\((\w+)", Path(sys.argv[1]).read_text(), re.MULTILINE)
assert len(names) > 80

print('#include "cudart/driver.hpp"\nusing namespace ptxrt::cudart;')
# Before cuda.h renames any of them.
for name in names:
    print(f"using our_{name} = decltype(driver::{name});")
print("""#include <cuda.h>
template <class T> constexpr size_t pointee_size = 0;
template <class T> requires requires { sizeof(T); } constexpr size_t pointee_size<T *> = sizeof(T);
// A device address is a number to the driver, and a pointer to the runtime.
template <class Ours, class Theirs> constexpr bool is_alike =
    sizeof(Ours) == sizeof(Theirs) && pointee_size<Ours> == pointee_size<Theirs>;
template <class... Ours, class... Theirs>
constexpr bool agree(driver_function<Ours...> *, CUresult (*)(Theirs...)) {
  return (is_alike<Ours, Theirs> && ...);
}""")
for name in names:
    if not name.startswith("cuProfiler"):  # Their header is in an optional package.
        print(f"static_assert(agree(static_cast<our_{name} *>(nullptr), ::{name}));")

sides = {"x": "XInBytes", "y": "Y", "z": "Z", "level": "LOD", "memory_type": "MemoryType"}
sides |= {"address": "Device", "owner": "Context", "pitch": "Pitch", "height": "Height"}
copy = {f"from.{ours}": f"src{theirs}" for ours, theirs in sides.items()}
copy |= {f"to.{ours}": f"dst{theirs}" for ours, theirs in sides.items()}
copy |= {"extent.width": "WidthInBytes", "extent.height": "Height", "extent.depth": "Depth"}
launch = {"grid": "gridDimX", "block": "blockDimX", "shared": "sharedMemBytes"}
launch |= {"stream": "hStream", "attributes": "attrs", "attribute_count": "numAttrs"}
for ours, theirs, fields in (
    ("driver::copy_3d", "CUDA_MEMCPY3D_PEER", copy),
    ("driver::launch_config", "CUlaunchConfig", launch),
    ("cudaLaunchAttribute", "CUlaunchAttribute", {"id": "id", "val": "value"}),
):
    for field, its_name in fields.items():
        print(f"static_assert(offsetof({ours}, {field}) == offsetof({theirs}, {its_name}));")

for name in ("memory_type", "device_pointer", "host_pointer", "is_managed", "device_ordinal"):
    ours = f"int(driver::pointer_attribute::{name})"
    print(f"static_assert({ours} == CU_POINTER_ATTRIBUTE_{name.upper()});")
print("static_assert(driver::copy_side().memory_type == CU_MEMORYTYPE_UNIFIED);")
