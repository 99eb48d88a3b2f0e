"""PTX that grows in one way at a time. Every kernel takes a buffer of 4 KiB, and adds to it."""

from collections.abc import Callable

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"


def kernel(name: str, body: str, registers: int) -> str:
    return f""".visible .entry {name}(.param .u64 data) {{
.reg .b32 %r<{registers + 1}>; .reg .b32 %x, %i; .reg .b64 %a, %b; .reg .pred %p;
ld.param.u64 %a, [data];
ld.global.u32 %r0, [%a];
{body}
st.global.u32 [%a], %r{registers};
ret;
}}
"""


def step(index: int) -> str:
    """Makes the next register from the last, and from a word whose address depends on it."""
    return f"""and.b32 %x, %r{index}, 4092; cvt.u64.u32 %b, %x; add.u64 %b, %b, %a;
ld.global.u32 %x, [%b];
mad.lo.u32 %r{index + 1}, %r{index}, {2 * index + 3}, %x;
"""


def straight(count: int) -> str:
    return "".join(map(step, range(count)))


def many_kernels(scale: int) -> str:
    return "".join(kernel(f"k{index}", straight(10), 10) for index in range(25 * scale))


def one_function(scale: int) -> str:
    return kernel("k0", straight(250 * scale), 250 * scale)


def many_loops(scale: int) -> str:
    loops = (
        f"""mov.u32 %i, 0;
L{index}: {step(index)} add.u32 %r{index}, %r{index}, 4; add.u32 %i, %i, 1;
setp.lt.u32 %p, %i, 3; @%p bra L{index};
"""
        for index in range(100 * scale)
    )
    return kernel("k0", "".join(loops), 100 * scale)


def many_branches(scale: int) -> str:
    branches = (
        f"""mov.u32 %r{index + 1}, %r{index}; setp.eq.u32 %p, %r{index}, {index}; @%p bra L{index};
{step(index)} st.global.u32 [%b], %r{index};
L{index}:
"""
        for index in range(150 * scale)
    )
    return kernel("k0", "".join(branches), 150 * scale)


SHAPES: dict[str, Callable[[int], str]] = {
    "many kernels": many_kernels,
    "one function": one_function,
    "many loops": many_loops,
    "many branches": many_branches,
}
