"""Links small inputs, and prints what their kernel leaves in `out`, or why it cannot run.

With the path of ptxas and a scratch prefix, it prints instead where nvlink disagrees on what links.
"""

import subprocess
import sys
from pathlib import Path

from ptx_harness.driver import HEADER, DriverError, link, load, read_global, run


def kernel(body):
    """The body leaves its result in `r`."""
    return (
        "\n.visible .global .u32 out;\n.visible .entry k() { .reg .b32 r; .reg .b64 p;\n"
        f"{body}\nst.global.u32 [out], r; }}"
    )


def function(linkage, name, body):
    return f"{linkage} .func (.reg .b32 r) {name}() {{ {body} ret; }}\n"


READ = kernel("ld.global.u32 r, [x];")
CALL = kernel("call (r), f;")
IMPORT = ".extern .func (.reg .b32 r) f();"
F = {number: f"mov.u32 r, {number};" for number in (1, 2, 3)}

CASES = {
    "extern function": [IMPORT + CALL, function(".visible", "f", F[2])],
    "extern variable": [".visible .global .u32 x = 5;", ".extern .global .u32 x;" + READ],
    "open array": [".extern .global .u32 x[];" + READ, ".visible .global .u32 x[] = {6, 7};"],
    "first weak": [function(".weak", "f", F[1]) + CALL, function(".weak", "f", F[2])],
    "strong function": [
        function(".weak", "f", F[1]) + CALL,
        function(".visible", "f", F[2]),
        function(".weak", "f", F[3]),
    ],
    "strong variable": [".weak .global .u32 x = 1;" + READ, ".visible .global .u32 x = 2;"],
    "largest common": [
        ".common .global .u32 x[1];" + kernel("st.global.u32 [x+12], 9; ld.global.u32 r, [x+12];"),
        ".common .global .u32 x[4];",
    ],
    "common defined": [".common .global .u32 x;" + READ, ".visible .global .u32 x = 3;"],
    "own statics": [
        ".global .u32 x = 10;" + function(".visible", "f", "ld.global.u32 r, [x];"),
        ".visible .global .u32 x = 500;",
        ".global .u32 x = 1;"
        + IMPORT
        + kernel(".reg .b32 s; call (r), f; ld.global.u32 s, [x]; add.u32 r, r, s;"),
    ],
    "named as instructions": [
        function("", "abs", F[1]) + ".visible .func exit() { trap; }",
        function("", "abs", "abs.s32 r, -8;")
        + ".func exit() { ret; }"
        + kernel("call exit; call (r), abs; st.global.u32 [out], r; exit;"),
    ],
    "table of imports": [
        IMPORT
        + ".global .u64 table[1] = {f};"
        + kernel("ld.global.u64 p, [table]; P: .callprototype (.reg .b32 _) _; call (r), p, P;"),
        function(".visible", "f", F[3]),
    ],
    "call targets": [
        IMPORT + kernel("mov.u64 p, f; P: .calltargets f; call (r), p, P;"),
        function(".visible", "f", F[2]),
    ],
    "alias": [
        IMPORT + CALL,
        function(".visible", "g", F[2]) + ".visible .func (.reg .b32 r) f(); .alias f, g;",
    ],
    "dead import": [".extern .func lost(); .visible .func g() { call lost; }" + kernel(F[1])],
    "twice": [function(".visible", "f", F[1]) + CALL, "\n" + function(".visible", "f", F[2])],
    "static only": [IMPORT + CALL, function("", "f", F[1])],
    "two missing": [".extern .global .u32 x;\n" + IMPORT + CALL],
    "prototype": [IMPORT + CALL, ".visible .func (.reg .f32 r) f() { ret; }"],
    "size": [".extern .global .u32 x;" + READ, ".visible .global .u64 x;"],
    "small definition": [".common .global .u32 x[2];" + READ, ".visible .global .u32 x = 1;"],
    "space": [".extern .global .u32 x;" + READ, ".visible .const .u32 x;"],
    "kind": [".extern .global .u32 x;" + READ, ".visible .func x() { ret; }"],
    "bad instruction": [kernel(F[1]), ".func g() {\nfrobnicate; }"],
    "cut short": [kernel(F[1]), ".func g() {\nret;"],
    "constants": [".const .b8 x[40000];" + kernel(F[1]), "\n\n.const .b8 y[40000];"],
}
CASES = {title: [HEADER + text for text in texts] for title, texts in CASES.items()}

OLD = ".version 6.3\r\n.target sm_75\r\n.address_size 64\r\n"
SUM = function(".visible", "f", "redux.sync.add.u32 r, 4, 1;")
CASES["older input"] = [OLD + IMPORT + CALL, HEADER + SUM]
CASES["past its own target"] = [HEADER + IMPORT + CALL, OLD + SUM]
CASES["newer version"] = [HEADER.replace("8.0", "9.9")]


def outcome(texts):
    try:
        module = load(link(*texts))
        run(module, "k")
        return read_global(module, "out")[0]
    except DriverError as problem:
        return f"error {problem.status}: {problem}"


def nvlink_accepts(texts, ptxas, scratch):
    objects = [f"{scratch}{number}.cubin" for number in range(len(texts))]
    steps = [
        [ptxas, "-O0", "-c", "--input-as-string", text, "-o", name]
        for text, name in zip(texts, objects, strict=True)
    ]
    steps.append([Path(ptxas).resolve().with_name("nvlink"), *objects, "-o", f"{scratch}.cubin"])
    return all(
        subprocess.run([*step, "-arch=sm_90"], capture_output=True).returncode == 0
        for step in steps
    )


if len(sys.argv) == 3:
    for title, texts in CASES.items():
        if nvlink_accepts(texts, *sys.argv[1:]) != isinstance(outcome(texts), int):
            print("nvlink disagrees on", title)
    print("compared", len(CASES), "links")
else:
    for title, texts in CASES.items():
        print(f"{title}: {outcome(texts)}")
    located = HEADER + '.file 1 "{0}.cu"\n.func {0}() {{\n.loc 1 7 0\nret; }}'
    image = link(located.format("a"), located.format("b"))
    print(*(line for line in image.splitlines() if line.startswith((".file", ".loc"))))
    print(outcome([HEADER + IMPORT + CALL, HEADER + "\n" + function(".visible", "f", "trap;")]))
