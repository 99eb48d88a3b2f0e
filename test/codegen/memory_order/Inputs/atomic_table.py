"""atomic_table.py source c|c++, or check c|c++: a kernel for each atomic, order and scope.

`check` reads the kernels' PTX, in which each must have exactly the fences and accesses that PTX's
atomics ABI gives its operation.
"""

import re
import sys
from itertools import cycle, product

ORDERS = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]
SCOPES = {"block": "cta", "device": "gpu", "system": "sys"}
SPACES = {"generic": "", "global": ".global", "shared": ".shared"}
TYPES = {"i32": "int32_t", "u32": "uint32_t", "i64": "int64_t", "u64": "uint64_t"}
TYPES |= {"f32": "float", "f64": "double"}
UPDATES = ["exchange", "cas", "add", "sub", "min", "max", "and", "or", "xor"]
UNSUITABLE = {"load": ["release", "acq_rel"], "store": ["acquire", "acq_rel"]}


def instructions(name, kind, order, scope, space):
    if order in UNSUITABLE.get(name, []):
        order = "seq_cst"
    first = [f"fence.sc.{scope}"] if order == "seq_cst" else []
    if name == "fence":
        return first or ([] if order == "relaxed" else [f"fence.acq_rel.{scope}"])
    if order == "seq_cst":
        order = "relaxed" if name == "store" else "acquire"
    where, letter, bits = f"{order}.{scope}{space}", kind[0], kind[1:]
    if name in ("load", "store"):
        return [*first, f"{'ld' if name == 'load' else 'st'}.{where}.b{bits}"]
    if name in ("min", "max") and letter == "f":
        return [f"ld.relaxed.{scope}{space}.b{bits}", *first, f"atom.{where}.cas.b{bits}"]
    operation = {
        "exchange": "exch.b",
        "add": "add.f" if letter == "f" else "add.u",
        "sub": "add.f" if letter == "f" else "add.u",
        "min": "min.s" if letter == "i" else "min.u",
        "max": "max.s" if letter == "i" else "max.u",
    }.get(name, f"{name}.b")
    return [*first, f"atom.{where}.{operation}{bits}"]


def call(language, name, kind, order, scope, space):
    values = {"fence": [], "load": ["p"], "cas": ["p", "v", "v + 1"]}.get(name, ["p", "v"])
    function = "fence" if name == "fence" else f"atomic_{name}"
    if language == "c":
        values += [f"PTXRT_ORDER_{order.upper()}", f"PTXRT_SCOPE_{scope.upper()}"]
        return f"ptxrt_{function}{'' if name == 'fence' else '_' + kind}({', '.join(values)})"
    terms = [f"order::{order}", f"scope::{scope}"] + [f"space::{space}"] * (name != "fence")
    return f"{function}<{', '.join(terms)}>({', '.join(values)})"


def cases(language):
    """Every operation meets every order and scope, while the types and spaces rotate."""
    spaces = cycle(["generic"] if language == "c" else [*SPACES, "generic"])
    for name in ["fence", "load", "store", *UPDATES]:
        kinds = cycle(list(TYPES)[:4] if name in ("and", "or", "xor") else TYPES)
        for order, scope in product(ORDERS, SCOPES):
            if language == "c" or order not in UNSUITABLE.get(name, []):
                yield name, next(kinds), order, scope, next(spaces)


def source(language):
    print("#include <ptxrt/ptxrt.h>")
    if language != "c":
        print("#include <ptxrt/atomic.hpp>\nusing namespace ptxrt;")
    for case in cases(language):
        parameters = f"{TYPES[case[1]]} *p, {TYPES[case[1]]} v"
        print(f"PTXRT_KERNEL void k_{'_'.join(case)}({parameters}) {{ {call(language, *case)}; }}")


def check(language):
    parts = re.split(r"\.entry k_(\w+)\(", sys.stdin.read())
    bodies = dict(zip(parts[1::2], parts[2::2], strict=True))
    ordered = r"\b(?:atom|red|fence|membar|(?:ld|st)\.(?:relaxed|acquire|release|volatile))\.[\w.]+"
    for case in cases(language):
        name, kind, order, scope, space = case
        got = re.findall(ordered, bodies["_".join(case)])
        wanted = instructions(name, kind, order, SCOPES[scope], SPACES[space])
        if got != wanted:
            sys.exit(f"{call(language, *case)} is {got}, and should be {wanted}")


{"source": source, "check": check}[sys.argv[1]](sys.argv[2])
