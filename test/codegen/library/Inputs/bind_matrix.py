"""bind_matrix.py PTXRT PTXAS FOLDER: binds one kernel under many headers and launch bounds."""

import re
import subprocess
import sys
from pathlib import Path

ptxrt, ptxas, folder = sys.argv[1:]

MODULE = """.version {version}
.target {target}
.address_size 64
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 packed);
.extern .func (.param .b64 block) malloc(.param .b64 size);
.extern .func free(.param .b64 block);
.extern .func __assertfail(.param .b64 text, .param .b64 file, .param .b32 line,
                           .param .b64 function, .param .b64 size);
.visible .entry kernel(.param .u64 input) {bounds} {{
  .reg .b64 %rd;
  .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d; .param .b64 e;
  .param .b64 block; .param .b32 count;
  ld.param.u64 %rd, [input];
  st.param.b64 [a], %rd;
  call (block), malloc, (a);
  ld.param.b64 %rd, [block];
  st.param.b64 [a], %rd; st.param.b64 [b], %rd;
  call (count), vprintf, (a, b);
  st.param.b64 [a], %rd;
  call free, (a);
  st.param.b64 [a], %rd; st.param.b64 [b], %rd; st.param.b32 [c], 1;
  st.param.b64 [d], %rd; st.param.b64 [e], 1;
  call __assertfail, (a, b, c, d, e);
}}
"""

# The oldest version of each target, by the PTX manual, and then the newest.
HEADERS = [
    ("3.2", "sm_35", "sm_75"),
    ("4.1", "sm_52", "sm_86"),
    ("6.0", "sm_70", "sm_90"),
    ("6.3", "sm_75", "sm_75"),
    ("7.0", "sm_80", "sm_80"),
    ("7.8", "sm_89", "sm_89"),
    ("8.0", "sm_90a", "sm_90a"),
    ("8.6", "sm_100", "sm_100"),
    ("8.7", "sm_120", "sm_120"),
    ("8.8", "sm_100f", "sm_103"),
    ("9.0", "sm_75", "sm_120"),
]
# With the most registers that each leaves a thread, of a multiprocessor's 65,536.
BOUNDS = [
    ("", 255),
    (".maxnreg 24", 24),
    (".maxntid 1024", 64),
    (".maxntid 1024 .minnctapersm 2", 32),
    (".reqntid 128 .minnctapersm 12", 40),
]


def check(version, target, gpu, bounds, most):
    print(version, target, gpu, bounds, flush=True)
    source = Path(folder) / "kernel.ptx"
    source.write_text(MODULE.format(version=version, target=target, bounds=bounds))
    bound = subprocess.check_output([ptxrt, "compile", source, "-o", "-"], text=True)
    assert ".extern" not in bound
    assert bound.startswith(f".version {max(version, '6.3')}\n")
    command = [ptxas, "-v", "--warning-as-error", f"-arch={gpu}", "-o", "/dev/null", "-"]
    result = subprocess.run(command, input=bound, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    registers = int(re.findall(r"Used (\d+) registers", result.stderr)[0])
    assert registers <= most, registers
    return registers


for header in HEADERS:
    check(*header, *BOUNDS[1])
used = [check("7.8", "sm_90", "sm_90", *bounds) for bounds in BOUNDS]
assert used[0] > BOUNDS[1][1], "no bound is below what the runtime takes, so none is tested"
