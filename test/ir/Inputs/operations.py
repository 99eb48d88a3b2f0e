"""Every operation that the lowering handles, against the host's C library and exact arithmetic.

operations.py write LLVM: writes operations.ll, for that release, and inputs.bin.
operations.py check LLVM: compares outputs.bin with the expected results.

Each case has a column of ROWS values for each operand and result, and each thread takes a row.
"""

import ctypes
import math
import operator
import random
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from formats import BFLOAT, BOOL, DOUBLE, FLOAT, FLOATS, HALF, Float, Integer

ROWS = 48
COLUMN = ROWS * 32
I32, I64 = Integer(32), Integer(64)
SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan, 1.0, -1.0, 0.5, -2.5, 1e10, 3.0, 6e-8]
UNDEFINED = None
libm = ctypes.CDLL("libm.so.6")


@dataclass
class Case:
    name: str  # An opcode, or an intrinsic with a {N} for each type in its name.
    results: list
    parameters: list
    model: object
    ulps: int = 0
    lanes: int = 0
    since: int = 16
    mode: str = "tonearest"
    more_arguments: str = ""


def host(name):
    def call(*values):
        function = getattr(libm, name)
        function.restype = ctypes.c_double
        kinds = {float: ctypes.c_double, int: lambda n: ctypes.c_int(max(-9999, min(n, 9999)))}
        return function(*(kinds[type(each)](each) for each in values))

    return call


def exactly(function):
    """Only the host knows the infinities, the NaNs and the signs of zero."""

    def call(*values):
        is_plain = all(math.isfinite(each) and each != 0 for each in values)
        return (is_plain and function(*map(Fraction, values))) or UNDEFINED

    return call


def extremum(choose, keeps_nan):
    def call(*values):
        numbers = [each for each in values if not math.isnan(each)]
        if not numbers or (keeps_nan and len(numbers) < len(values)):
            return math.nan
        return choose(numbers, key=lambda each: (each, math.copysign(1, each)))

    return call


def to_integer(kind, whole=math.trunc, saturates=False):
    def call(value):
        if math.isnan(value):
            return 0 if saturates else UNDEFINED
        number = value if math.isinf(value) else int(whole(value))
        clamped = max(kind.lowest, min(number, kind.highest))
        return clamped if saturates or clamped == number else UNDEFINED

    return call


def quotient(kind, wants_remainder):
    def call(left, right):
        whole = math.trunc(Fraction(left, right))
        if whole > kind.highest:
            return UNDEFINED
        return left - whole * right if wants_remainder else whole

    return call


def sincospi(value):
    if not math.isfinite(value):
        return math.nan, math.nan
    quadrant = round(2 * Fraction(value))
    angle = math.pi * float(Fraction(value) - Fraction(quadrant, 2))
    wave = [math.sin(angle), math.cos(angle), -math.sin(angle), -math.cos(angle)]
    return wave[quadrant % 4] or math.copysign(0, value), wave[(quadrant + 1) % 4] + 0.0


def powi(kind):
    def call(value, exponent):
        # The last step takes the reciprocal, so what comes before must be in range.
        power = abs(host("pow")(value, float(abs(exponent))))
        is_normal = abs(exponent) < 20 and 2.0 ** (1 - kind.max_exponent) < power < 2.0**100
        return host("pow")(value, float(exponent)) if is_normal else UNDEFINED

    return call


def frexp(value):
    return math.frexp(value) if math.isfinite(value) else (value, UNDEFINED)


def maths_cases(kind, lanes):
    def case(name, count, model, **options):
        return Case(f"llvm.{name}.{{0}}", [kind], [kind] * count, model, lanes=lanes, **options)

    ulps = 1 if kind.size == 2 else 4
    yield Case("frem", [kind], [kind] * 2, host("fmod"), lanes=lanes)
    yield case("pow", 2, host("pow"), ulps=ulps)
    yield case("minimum", 2, extremum(min, True))
    yield Case("llvm.frexp.{0}.{1}", [kind, I32], [kind], frexp, lanes=lanes, since=19)
    yield Case("llvm.ldexp.{0}.{2}", [kind], [kind, I32], host("ldexp"), lanes=lanes, since=19)
    if lanes:
        return
    for since, names in {16: "sin cos exp exp2 log log2 log10", 19: "exp10 tan"}.items():
        yield from (case(name, 1, host(name), ulps=ulps, since=since) for name in names.split())
    for name in ["asin", "acos", "atan", "sinh", "cosh", "tanh"]:
        yield case(name, 1, host(name), ulps=ulps, since=19)
    for name in ["sqrt", "fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round"]:
        yield case(name, 1, host(name))
    yield case("roundeven", 1, host("rint"))
    yield case("copysign", 2, lambda x, y: UNDEFINED if math.isnan(y) else math.copysign(x, y))
    yield case("canonicalize", 1, lambda x: x)
    yield case("maxnum", 2, lambda x, y: host("fmax")(x, y) or UNDEFINED)
    yield case("maximum", 2, extremum(max, True))
    yield case("minimumnum", 2, extremum(min, False), since=22)
    yield case("maximumnum", 2, extremum(max, False), since=22)
    yield case("atan2", 2, host("atan2"), ulps=ulps, since=22)
    yield case("fma", 3, exactly(lambda x, y, z: x * y + z), ulps=int(kind == BFLOAT))
    yield Case("fdiv", [kind], [kind] * 2, exactly(operator.truediv))
    yield Case("fcmp ult", [BOOL], [kind] * 2, lambda x, y: int(not x >= y))
    yield Case("llvm.powi.{0}.{2}", [kind], [kind, I32], powi(kind), ulps=16)
    for name, model in {
        "sincos": lambda x: (host("sin")(x), host("cos")(x)),
        "sincospi": sincospi,
        "modf": math.modf,
    }.items():
        yield Case(f"llvm.{name}.{{0}}", [kind] * 2, [kind], model, ulps=ulps, since=22)
    for name, result in {"lround": I32, "llround": I64, "lrint": I64, "llrint": I64}.items():
        whole = host(name.lstrip("l"))
        yield Case(f"llvm.{name}.{{0}}.{{1}}", [result], [kind], to_integer(result, whole))


def integer_cases(bits, lanes, kinds):
    for letter, kind in {"s": Integer(bits), "u": Integer(bits, is_signed=False)}.items():
        for real in kinds:
            yield Case(f"{letter}itofp", [real], [kind], lambda x: x, lanes=lanes)
            yield Case(f"fpto{letter}i", [kind], [real], to_integer(kind), lanes=lanes)
        saturated = to_integer(kind, saturates=True)
        yield Case(f"llvm.fpto{letter}i.sat.{{0}}.{{1}}", [kind], [real], saturated, lanes=lanes)
        yield Case(f"{letter}div", [kind], [kind] * 2, quotient(kind, False), lanes=lanes)
        yield Case(f"{letter}rem", [kind], [kind] * 2, quotient(kind, True), lanes=lanes)

        def multiply(x, y, kind=kind):
            return x * y, int(kind.round(x * y) != x * y)

        name = f"llvm.{letter}mul.with.overflow.{{0}}"
        yield Case(name, [kind, BOOL], [kind] * 2, multiply, lanes=lanes)


def constrained_cases(kind, mode):
    def case(name, result, parameters, model, rounds=True, **options):
        more = f', metadata !"round.{mode}"' * rounds + ', metadata !"fpexcept.strict"'
        name = f"llvm.experimental.constrained.{name}"
        return Case(name, [result], parameters, model, mode=mode, more_arguments=more, **options)

    yield case("fadd.{0}", kind, [kind] * 2, exactly(operator.add))
    yield case("fdiv.{0}", kind, [kind] * 2, exactly(operator.truediv))
    yield case("sitofp.{0}.{1}", kind, [Integer(128)], lambda x: x)
    yield case("uitofp.{0}.{1}", kind, [Integer(32, is_signed=False)], lambda x: x)
    if kind != DOUBLE:
        yield case("fptrunc.{0}.{1}", kind, [DOUBLE], lambda x: x)
    whole = {"tonearest": "rint", "upward": "ceil", "downward": "floor", "towardzero": "trunc"}
    yield case("rint.{0}", kind, [kind], host(whole[mode]))
    if mode == "tonearest":
        yield case("frem.{0}", kind, [kind] * 2, host("fmod"), lanes=2)
        yield case("exp.{0}", kind, [kind], host("exp"), ulps=4)
        yield case("fptosi.{0}.{1}", I32, [kind], to_integer(I32), rounds=False)
        compare = case("fcmps.{1}", BOOL, [kind] * 2, lambda x, y: int(x > y), rounds=False)
        compare.more_arguments = ', metadata !"ogt"' + compare.more_arguments
        yield compare


def named_cases():
    for letter, name, kind in [("", "", Integer(128)), ("u", "un", Integer(128, is_signed=False))]:
        yield Case(f"__{letter}divti3", [kind], [kind] * 2, quotient(kind, False))
        yield Case(f"__{letter}modti3", [kind], [kind] * 2, quotient(kind, True))
        for code, real in {"sf": FLOAT, "df": DOUBLE}.items():
            yield Case(f"__float{name}ti{code}", [real], [kind], lambda x: x)
            yield Case(f"__fix{name and 'uns'}{code}ti", [kind], [real], to_integer(kind))


def fixed_point_cases():
    for letter, kind in {"s": I64, "u": Integer(64, is_signed=False)}.items():

        def divide(x, y, kind=kind):
            # LLVM lets it round either way, and ours truncates.
            return max(kind.lowest, min(math.trunc(Fraction(x << 20, y)), kind.highest))

        name = f"llvm.{letter}div.fix.sat.{{0}}"
        yield Case(name, [kind], [kind] * 2, divide, more_arguments=", i32 20")


def all_cases():
    yield from fixed_point_cases()
    for kind in FLOATS:
        yield from maths_cases(kind, 0)
        yield from maths_cases(kind, 2)
        yield from constrained_cases(kind, "tonearest")
    for kind, mode in zip(FLOATS * 2, ["upward", "downward", "towardzero"] * 2, strict=False):
        yield from constrained_cases(kind, mode)
    yield from integer_cases(128, 0, FLOATS)
    yield from integer_cases(128, 2, [FLOAT])
    yield from integer_cases(200, 0, [FLOAT, DOUBLE])
    yield from integer_cases(65, 0, [HALF])
    yield from named_cases()


def some_float(kind, rng):
    span = rng.choice([1, 3, 6, 70, min(kind.max_exponent, 210)])
    return kind.round(rng.uniform(-2, 2) * 2.0 ** rng.randint(-span // 2, span))


def some_integer(kind, rng):
    length = (
        rng.choice([4, rng.randint(1, kind.bits)]) if kind == I32 else rng.randint(1, kind.bits)
    )
    # The second lies on or beside a tie between two floats.
    tie = (1 << length) + (1 << length >> rng.choice(FLOATS).precision) + rng.randint(-1, 1)
    number = rng.choice([rng.getrandbits(length), tie, 1 << length - 1])
    return kind.round(number * rng.choice([1, -1])) or 1


def column(kind, place, rng):
    if isinstance(kind, Integer):
        # The lowest number never meets -1, whose quotient would be undefined behaviour.
        values = [kind.highest, kind.lowest or 1] if place == 0 else [kind.round(-1), 7]
        others = (some_integer(kind, rng) for _ in range(ROWS - len(values)))
        return values + [each + (each == kind.lowest) for each in others]
    # So that 0 meets -0, and 1e10 meets 3.
    special = SPECIAL[place:] + SPECIAL[:place] + SPECIAL[::-1][: 12 - 6 * place]
    values = [kind.round(each) for each in special]
    return values + [some_float(kind, rng) for _ in range(ROWS - len(values))]


def emit(case, first_input, first_output, declarations):
    """The body of a function, in which %row is the thread's row."""

    def typed(kind):
        return f"<{case.lanes} x {kind.name}>" if case.lanes else kind.name

    def address(name, base, place, kind):
        yield f"%{name}.column = getelementptr i8, ptr %{base}, i64 {place * COLUMN}"
        row = "%pair" if case.lanes and base == "in" else "%row"
        yield f"%{name} = getelementptr [{kind.size} x i8], ptr %{name}.column, i32 {row}"

    for n, kind in enumerate(case.parameters):
        yield from address(f"from{n}", "in", first_input + n, kind)
        yield f"%x{n} = load {typed(kind)}, ptr %from{n}, align {min(kind.size, 8)}"
    arguments = ", ".join(f"{typed(kind)} %x{n}" for n, kind in enumerate(case.parameters))
    result = ", ".join(map(typed, case.results))
    result = f"{{ {result} }}" if len(case.results) > 1 else result
    if case.name.startswith(("llvm.", "__")):
        prefix = f"v{case.lanes}" if case.lanes else ""
        name = case.name.format(*(prefix + kind.mangled for kind in case.results + case.parameters))
        types = [each.split()[0] for each in case.more_arguments.split(",")[1:]]
        types = [*map(typed, case.parameters), *types]
        declarations[f"declare {result} @{name}({', '.join(types)})"] = None
        strict = " strictfp" if "constrained" in case.name else ""
        yield f"%y = call {result} @{name}({arguments}{case.more_arguments}){strict}"
    elif len(case.parameters) == 1:
        yield f"%y = {case.name} {arguments} to {result}"
    else:
        yield f"%y = {case.name} {typed(case.parameters[0])} %x0, %x1"
    for n, kind in enumerate(case.results):
        value = "%y"
        if len(case.results) > 1:
            yield f"%y{n} = extractvalue {result} %y, {n}"
            value = f"%y{n}"
        if case.lanes:
            yield f"%own{n} = extractelement {typed(kind)} {value}, i32 %lane"
            value = f"%own{n}"
        yield from address(f"to{n}", "out", first_output + n, kind)
        yield f"store {kind.name} {value}, ptr %to{n}, align {min(kind.size, 8)}"


def write(cases, inputs):
    lines, calls, declarations = ['target triple = "nvptx64-nvidia-cuda"'], [], {}
    data, first_output = b"", 0
    for number, (case, columns) in enumerate(zip(cases, inputs, strict=True)):
        call = f"void @case{number}(ptr %in, ptr %out, i32 %row, i32 %pair, i32 %lane)"
        strict = " strictfp" if "constrained" in case.name else ""
        body = emit(case, len(data) // COLUMN, first_output, declarations)
        lines += [f"define internal {call} noinline{strict} {{", *body, "ret void", "}"]
        calls.append(f"call {call}")
        first_output += len(case.results)
        for kind, values in zip(case.parameters, columns, strict=True):
            data += b"".join(map(kind.encode, values)).ljust(COLUMN, b"\0")
    lines += [
        "define ptx_kernel void @operations(ptr %in, ptr %out) {",
        "%row = call i32 @ptxrt_thread_idx_x()",
        "%pair = and i32 %row, -2",
        "%lane = and i32 %row, 1",
        *calls,
        "ret void\n}",
        "declare i32 @ptxrt_thread_idx_x()",
        *declarations,
    ]
    Path("operations.ll").write_text("\n".join(lines))
    Path("inputs.bin").write_bytes(data)
    print(f"--block {ROWS} --arg raw:file:inputs.bin --arg zeros:u8:{first_output * COLUMN}")


def agrees(case, kind, actual, exact):
    expected = kind.round(exact, case.mode)
    if isinstance(kind, Float) and case.ulps and math.isfinite(actual + expected) and exact != 0:
        return abs(Fraction(actual) - Fraction(expected)) <= case.ulps * kind.ulp(expected)
    # This tells the zeros apart, and not the NaNs.
    return repr(actual) == repr(expected)


def check(cases, inputs):
    data, place, failures = Path("outputs.bin").read_bytes(), 0, []
    for case, columns in zip(cases, inputs, strict=True):
        compared = 0
        for row, values in enumerate(zip(*columns, strict=True)):
            exact = case.model(*values)
            for n, kind in enumerate(case.results):
                start = (place + n) * COLUMN + row * kind.size
                actual = kind.decode(data[start : start + kind.size])
                wanted = exact[n] if len(case.results) > 1 else exact
                compared += wanted is not UNDEFINED
                if wanted is not UNDEFINED and not agrees(case, kind, actual, wanted):
                    types = " ".join(each.name for each in case.results + case.parameters)
                    failures.append(
                        f"{case.name} [{types}] x{case.lanes} {case.mode} of {values}: "
                        f"{actual}, not {kind.round(wanted, case.mode)}"
                    )
        assert compared >= 4, case
        place += len(case.results)
    print(*failures, f"{len(cases)} cases, {len(failures)} wrong results", sep="\n")
    sys.exit(bool(failures))


action, llvm = sys.argv[1], int(sys.argv[2])
chosen = [case for case in all_cases() if case.since <= llvm]
if llvm == 16:
    # Its back end cannot take a lane from a vector of bfloat.
    chosen = [case for case in chosen if not (case.lanes and BFLOAT in case.parameters)]
generator = random.Random(1)
columns = [[column(kind, n, generator) for n, kind in enumerate(c.parameters)] for c in chosen]
{"write": write, "check": check}[action](chosen, columns)
