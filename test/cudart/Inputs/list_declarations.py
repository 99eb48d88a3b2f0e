"""Writes a program that prints the ABI of all that our <cuda_runtime_api.h> declares.

Usage: list_declarations.py CLANG FOLDER
"""

import json
import re
import subprocess
import sys

clang, folder = sys.argv[1:]
command = [clang, "-xc", "-w", f"-I{folder}", f"{folder}/cuda_runtime_api.h"]
tree = json.loads(subprocess.check_output([*command, "-fsyntax-only", "-Xclang", "-ast-dump=json"]))
macros = subprocess.check_output([*command, "-E", "-dM"], text=True)

values = re.findall(r"#define (cuda\w+|CUDART_VERSION) [(\d]", macros)
functions = []
for item in tree["inner"]:
    name = item.get("name", "")
    members = [each["name"] for each in item.get("inner", []) if "name" in each]
    if item["kind"] == "EnumDecl":
        values += [*members, f"sizeof({name})"]
    elif item["kind"] == "RecordDecl" and members and not name.startswith("_") and name:
        name = name.replace("cudaLaunchConfig_st", "cudaLaunchConfig_t")
        values += [f"sizeof({name})", f"alignof({name})"]
        for member in members:
            values += [f"offsetof({name}, {member})", f"sizeof({name}::{member})"]
    elif item["kind"] == "FunctionDecl" and name.startswith("cuda"):
        functions.append(name)

print("#include <cstddef>\n#include <cstdio>\n#include <typeinfo>")
print("#include <cuda_runtime_api.h>")
# The toolkit keeps these two in a header of an optional package.
print('extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();')
print("#define TEXT(name) #name\n#define EXPANDED(name) TEXT(name)\nint main() {")
for value in values:
    print(f'  std::printf("{value} %lld\\n", (long long){value});')
for name in functions:
    print(f'  std::printf("%s %s\\n", EXPANDED({name}), typeid({name}).name());')
print("}")
