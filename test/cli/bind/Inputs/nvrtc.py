"""nvrtc.py LIBRARY SOURCE [OPTION]...: prints the PTX that NVRTC makes, with its closing zero."""

import ctypes
import sys
from pathlib import Path

library, source, *words = sys.argv[1:]
# NVRTC opens its builtins by name, which finds them wherever they lie once they are loaded.
for builtins in Path(library).parent.glob("libnvrtc-builtins.so.*"):
    ctypes.CDLL(str(builtins))
nvrtc = ctypes.CDLL(library)
program = ctypes.c_void_p()


def fetch(what):
    size = ctypes.c_size_t()
    assert getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size)) == 0
    text = ctypes.create_string_buffer(size.value)
    assert getattr(nvrtc, f"nvrtcGet{what}")(program, text) == 0
    return text.raw


text = Path(source).read_bytes()
assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), text, b"kernel.cu", 0, None, None) == 0
options = (ctypes.c_char_p * len(words))(*(word.encode() for word in words))
if nvrtc.nvrtcCompileProgram(program, len(words), options) != 0:
    sys.exit(fetch("ProgramLog").decode())
sys.stdout.buffer.write(fetch("PTX"))
