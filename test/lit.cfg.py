"""The lit suites. A site file, from CMake or from the GPU bundle, says where the tools are."""

import importlib.util
import os
import shlex
import shutil
import sys
from pathlib import Path

from lit.TestingConfig import SubstituteCaptures

root = Path(__file__).parent
own_tools = root.parent / ".tools"

config.name = "ptxrt"
config.test_source_root = str(root)
config.suffixes = [".cu", ".c", ".cc", ".test"] + ([] if config.is_bundle else [".ll", ".ptx"])
config.excludes = ["Inputs", "support", "unit"]

config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

lit_config.load_config(config, f"{config.ptxrt_prefix}/lib/ptxrt/ptxrt_lit.py")

# The suites seed-1 to seed-3 run again the tests that list their seed in a SEEDS line.
sys.dont_write_bytecode = True
sys.path.insert(0, str(root / "support"))
config.test_format = importlib.import_module("seeded_runs").SeededShTest(config.seed)
if config.seed is not None:
    config.name = f"ptxrt-seed-{config.seed}"
    config.environment["PTXRT_DEVICE"] = "cpu"

toolkit_bin = os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "bin")
for folder in (toolkit_bin, own_tools / "disassembler/bin"):
    if all(shutil.which(tool, path=folder) for tool in ("cuobjdump", "nvdisasm")):
        config.available_features.add("cuobjdump")
        # cuobjdump leaves -sass to nvdisasm.
        command = ["env", f"NVDISASM_PATH={folder}", f"{folder}/cuobjdump"]
        config.substitutions.append(("%cuobjdump", shlex.join(command)))
        break

# Use only the Rust that `utils/dev setup` installs: it has the NVPTX target, and a compatible LLVM.
if (own_tools / "rust/lib/rustlib/nvptx64-nvidia-cuda").exists():
    config.available_features.add("rust")
    config.environment["PATH"] = f"{own_tools}/rust/bin{os.pathsep}{config.environment['PATH']}"

if (own_tools / "zig/bin/zig").exists():
    config.available_features.add("zig")
    config.environment["PATH"] = f"{own_tools}/zig/bin{os.pathsep}{config.environment['PATH']}"

for release in ("llvm-16", "llvm-19"):
    if os.path.exists(f"/usr/lib/{release}/bin/llc"):
        config.available_features.add(release)

cuda_python = own_tools / "python/bin/python"
if cuda_python.exists():
    config.available_features.add("cuda-bindings")
    config.substitutions.append(("%cuda-python", shlex.quote(str(cuda_python))))

if importlib.util.find_spec("numpy"):
    config.available_features.add("numpy")

# %kernel is the test's own file, %kernel{-O0 -g} the same with build options, and %example{NAME}
# or %example{NAME OPTIONS} a file of examples/. The GPU bundle has no clang, so there each stands
# for PTX that was built ahead.
if config.is_bundle:
    config.available_features.add("bundle")
    kernel = r"'%s \1.ptx' \1"
    example = r"%root/'examples/\1.cu \2.ptx'"
    licences = "%S/Inputs"
else:
    kernel = r"'%s' --no-toolkit \1"
    example = r"%root/examples/\1.cu --no-toolkit \2"
    licences = "/usr/share/common-licenses"
config.substitutions += [
    (r"%kernel(?:\{([^}]*)\})?", SubstituteCaptures(kernel)),
    (r"%example\{(\w+) ?([^}]*)\}", SubstituteCaptures(example)),
    ("%licences", licences),
    ("%await-output", "%python %root/test/support/await_output.py"),
    ("%expect-lines", "%python %root/test/support/expect_lines.py"),
    ("%nonblocking-pipe", "%python %root/test/support/nonblocking_pipe.py"),
    ("%exits", "%root/test/support/exits"),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(str(root.parent))),
]
config.recursiveExpansionLimit = 4
