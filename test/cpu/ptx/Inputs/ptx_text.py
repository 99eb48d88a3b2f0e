"""Compares the CPU device's parser with ptxas, and tests its limits."""

import random
import re
import struct
import subprocess
import sys
from ctypes import c_uint64
from pathlib import Path

from ptx_harness.driver import HEADER, load, load_error, read_global, run


def assembles(ptxas, text, output):
    command = [ptxas, "-O0", "-arch=sm_90", "--input-as-string", text, "-o", output]
    return subprocess.run(command, capture_output=True).returncode == 0


def integer_expression(pick, depth):
    if depth == 0:
        return pick(["0", "1", "7", "3U", "017", "0b101", "WARP_SZ", "0x8000000000000001", "64"])
    a, b, c = (integer_expression(pick, pick(range(depth))) for _ in range(3))
    sign = pick(
        ["||", "&&", "|", "^", "&", "==", "!=", "<", "<=", ">", ">=", "<<", ">>", "+", "-", "*"]
    )
    unary = pick(["-", "+", "!", "~", "(.s64)", "(.u64)"])
    divisor = pick(["3", "-7", "5U"])
    forms = [f"{a} {sign} {b}", f"({a}{sign} {b}){sign}-9", f"{unary} {a}", f"{unary}({a})"]
    return pick([*forms, f"{a} / {divisor}", f"{a} % {divisor}", f"({a} ? {b} : {c})"])


def constants(ptxas, scratch):
    pick = random.Random(5).choice
    integers = [integer_expression(pick, 5) for _ in range(600)] + ["1.5 < 2."]
    reals = ["-1.5", "(.5 + 1e-3) * 3. / 7E+1", "0d3FF8000000000000 - .25e1"]
    values = ",\n".join(integers + reals)
    text = f"{HEADER}.global .b64 x[] = {{{values}}};"
    assert assembles(ptxas, text, scratch)
    dump = ["llvm-readobj", "--hex-dump=.nv.global.init", scratch]
    rows = re.findall(r"^0x\w+ (.{35})", subprocess.check_output(dump, text=True), re.M)
    wanted = [word for (word,) in struct.iter_unpack("Q", bytes.fromhex("".join(rows)))]
    got = read_global(load(text), "x", c_uint64)
    for each, ours, theirs in zip(integers + reals, got, wanted, strict=True):
        if ours != theirs:
            print(f"{each} is {theirs:#x}, not {ours:#x}")
    print("compared", len(got), "constants")


def in_kernel(body):
    return f".entry k() {{ .reg .b32 r; .reg .b64 a; .reg .f32 f; {body} }}"


MALFORMED = [
    *(
        f".global .u32 {rest};"
        for rest in [
            *("x = 1/0", "x = 1.5+1", "x = 1 < < 2", "x = (.u32)1", "x = 1.0?1:2", "x = (1", "x ="),
            *("x = {1}", "x[2] = 1", "x[2] = {1 2}", "x[2] = {1,}", "x[2] = {1,2,3}", "x[]"),
            *("x[2][2] = {1,2}", "x[2] = {{1},{2}}", "x[2][] = {{1},{2}}", "x[] = {}", ".u64 x"),
            *("y; .global .u64 x = y-8", "y; .global .u8 x = y", "x; .func x()"),
        ]
    ),
    ".global .f32 x = -0f3F800000;",
    ".global .f64 x = 1e400;",
    ".global .u8 x[1] = {0xF(1000)};",
    ".global .v2 .u32 x = {1};",
    ".global .pred x;",
    ".extern .global .u32 x = 1;",
    ".extern .func f() { ret; }",
    ".visible .weak .global .u32 x;",
    ".func f(.param .b32 a); .func f(.param .b64 a) { ret; }",
    ".entry f(); .func f() { ret; }",
    ".entry k() .maxntid 0 { ret; }",
    ".entry k() .reqntid 4294967297 { ret; }",
    ".file 1",
    *map(in_kernel, ["ld.u32 r, [a-4];", "ld.local.u32 r, [1.5];", "@1 ret;", ".loc 1 1 { }"]),
    *(
        f".func {head} {{ ret; }}"
        for head in [
            *("f(.reg .b32 x[100])", "f(.param .pred x)", "f(.param .v2 .b32 x)"),
            *("f(.local .b32 x)", "f(.reg .b32 x<4>)", "(.param .b32 x, .param .b32 y) f()"),
            *("(.param .b32 x) f() .noreturn", "f() .maxntid 32", "f() .maxnreg 32"),
        ]
    ),
    ".func f(.reg .b32 x) { .reg .b32 x; }",
    ".func f(.param .b32 x) { st.param.b32 [x], 1; }",
    ".func (.param .b32 x) f() { .reg .b32 r; ld.param.b32 r, [x]; }",
    ".entry k(.param .f16x2 x) { ret; }",
    ".entry k() .noreturn { ret; }",
    ".entry k() .maxntid 32 .reqntid 32 { ret; }",
    ".shared .v4 .b64 x;",
    *map(in_kernel, [".shared .b32 x[];", "bra L+4; L: ret;", "bra [L]; L: ret;"]),
    *map(in_kernel, ["ld.u32 r, [a.x];", "T: .branchtargets L; brx.idx r, !T; L: ret;"]),
    *(
        ".func g(.param .b32 x) { ret; } " + in_kernel(f".param .b32 p; {body};")
        for body in ["call g+4, (p)", "call g, (p+4)", "mov.u64 a, g+4", "ld.u32 r, [g]"]
    ),
    *map(in_kernel, ["T: .branchtargets L; ret;", "T: .branchtargets L; { L: brx.idx r, T; }"]),
    ".global .u64 p = p;",
    ".func f() { ret; } .alias g, f;",
]

# Each has a frame, a declaration and a use, and is valid only with the last two in that order.
FUNCTION = ".func h() { ret; }"
ORDERED = [
    *(
        ("{}", declaration, use)
        for declaration, uses in {
            FUNCTION: [
                *map(in_kernel, ["call h;", "mov.u64 a, h;", "T: .calltargets h;"]),
                ".global .u64 p = h;",
            ],
            ".global .u32 x;": [
                *map(in_kernel, ["ld.global.u32 r, [x];", "cvta.global.u64 a, x;"]),
                in_kernel(".global .u64 p = x;"),
                ".global .u64 p = generic(x);",
            ],
            ".shared .u32 x;": [in_kernel("mov.u32 r, x;")],
            ".extern .func free(.param .b64 x);": [in_kernel("call free, (a);")],
        }.items()
        for use in uses
    ),
    (FUNCTION + " {}", ".func g();", ".alias g, h;"),
    (in_kernel("{} L: ret;"), "T: .branchtargets L;", "brx.idx r, T;"),
    (in_kernel("{}"), "P: .callprototype _ ();", "call a, P;"),
]


def order(ptxas, scratch):
    for frame, declaration, use in ORDERED:
        for parts, is_valid in ((declaration, use), True), ((use, declaration), False):
            text = HEADER + frame.replace("{}", " ".join(parts))
            assert assembles(ptxas, text, scratch) == is_valid, text
            assert (load_error(text) is None) == is_valid, (text, load_error(text))
    print("both need", len(ORDERED), "declarations first")


def malformed(ptxas, scratch):
    for text in MALFORMED:
        if assembles(ptxas, HEADER + text, scratch):
            print("ptxas accepts", text)
        if not (load_error(HEADER + text) or "").startswith("PTX line 4: "):
            print(text, "gives", load_error(HEADER + text))
    print("both refuse", len(MALFORMED), "modules")


def expressions():
    module = load(
        HEADER
        + ".global .u32 first = 1 << 4, x[][2] = {{10, 20}, {3 * 10}};"
        + ".global .u8 bytes[4] = {0xFF(1000+546), 0xFF00(1000+546)};"
        + in_kernel(
            "ld.global.u32 r, [x+2*4]; add.u32 r, r, (1+2)*-3; mov.u64 a, x+(16-4);"
            ".loc 1 1 1 st.global.u32 [a], r; st.global.u32 [a+-4-4], ~0 >> 60;"
        )
    )
    run(module, "k")
    print(*(read_global(module, name) for name in ("first", "x", "bytes")))


def dotted_name():
    print(load_error(HEADER + ".global .u32 table.1;"))


def truncations(path):
    """A cut is either between two items, or is reported on the last line that has a token."""
    text = re.sub("//.*", "", Path(path).read_text())
    refused = 0
    for size in range(text.index(".visible"), len(text.rstrip())):
        cut = text[:size].rstrip()
        if message := load_error(cut):
            assert message.startswith(f"PTX line {len(cut.splitlines())}: "), (cut, message)
            refused += 1
        else:
            assert cut.endswith(("64", "1000;")), cut
    print("refused", refused, "cuts")


def limits():
    """Each shape loads at its limit, and is refused just past it."""
    for limit, shape in [
        (64, lambda n: in_kernel("{" * n + "}" * n)),
        (64, lambda n: f".global .u32 x = {'(' * n}1{')' * n};"),
        (64, lambda n: f".global .u32 x = {'- ' * n}1;"),
        (64, lambda n: f".global .u32 x = {'0?0:' * n}1;"),
        (64, lambda n: f".global .u32 x{'[1]' * n} = {'{' * n}1{'}' * n};"),
        (64, lambda n: f".global .u32 x{'[1]' * n};"),
        (65536, lambda n: f".global .u32 {'x' * n};"),
        (2**32 - 1, lambda n: in_kernel(f".reg .b32 many<{n}>;")),
        (2**39, lambda n: f".extern .global .u8 x[2][{n}];"),
        (20, lambda n: f".extern .global .align {2**n} .u8 x;"),
    ]:
        assert load_error(HEADER + shape(limit)) is None
        print(load_error(HEADER + shape(limit + 1)))
    print(load_error(HEADER + in_kernel("{" * 10**6)))
    print(load_error(b" " * (2**28 + 1)))


globals()[sys.argv[1]](*sys.argv[2:])
