"""Writes a random arithmetic kernel over defined_arithmetic.hpp, with no undefined behaviour."""

import random

INTEGERS = [f"{sign}{bits}" for bits in (8, 16, 32, 64, 128) for sign in "iu"]
FLOATS = ["f32", "f64"]
TYPES = INTEGERS + FLOATS
STATEMENTS = 12

# T is the type, U its unsigned counterpart, and W an unsigned type that is not promoted to int.
# {a}, {b} and {c} have type T, {n} is a count below its width, and {k} a constant.
INTEGER_FORMS = [
    "W({a}) + W({b})",
    "W({a}) - W({b})",
    "W({a}) * W({b})",
    "W({a}) * W({b}) + W({c})",
    "-W({a})",
    "~{a}",
    "{a} & {b}",
    "{a} | {b}",
    "{a} ^ {b}",
    "({a} & {b}) | (~{a} & {c})",
    "W({a}) << {n}",
    "{a} >> {n}",
    "({a} >> {n}) & T((W(1) << {n}) - 1)",
    "rotate(U({a}), {n})",
    "smaller({a}, {b})",
    "larger({a}, {b})",
    "{a} < 0 ? -W({a}) : W({a})",
    "W({a}) + W({b}) + (U(W({b}) + W({c})) < U({c}))",
    "W({a}) - W({b}) - (U({b}) < U({c}))",
]
# The compilers expand a 128-bit division into much code, so these are rarer for that width.
DIVISIONS = ["quotient({a}, {b})", "modulo({a}, {b})", "quotient({a}, {k})", "modulo({a}, {k})"]
FLOAT_FORMS = [
    "{a} + {b}",
    "{a} - {b}",
    "{a} * {b}",
    "{a} / {b}",
    "{a} * {b} + {c}",
    "fma({a}, {b}, {c})",
    "T(1) / {a}",
    "-{a}",
    "sqrt(fabs({a}))",
    "floor({a})",
    "ceil({a})",
    "trunc({a})",
    "rint({a})",
    "round({a})",
    # nvcc makes a min instruction of `a < 0 ? a : 0`, which keeps -0. Adding zero drops the sign.
    "smaller({a}, {b}) + 0",
    "larger({a}, {b}) + 0",
    "{b} == {b} ? copysign({a}, {b}) : {c}",
]


def width(type):
    return int(type[1:])


def random_bits(rng, type):
    """Favours small numbers, and those at the edges of each width."""
    bits = width(type)
    if type in FLOATS:
        fraction = 23 if bits == 32 else 52
        bias = 2 ** (bits - fraction - 2) - 1
        usual = [bias + rng.randrange(-6, span) for span in (4, 4, 4, 4, 10, 34, 66)]
        exponent = rng.choice([*usual, rng.choice([0, 1, 2 * bias, 2 * bias + 1])])
        digits = rng.getrandbits(fraction) & -(1 << rng.choice([0, 0, fraction - 3, fraction]))
        return rng.getrandbits(1) << (bits - 1) | exponent << fraction | digits
    edge = (1 << rng.choice([0, 7, 8, 15, 16, 31, 32, 63, 64, 127])) + rng.randint(-2, 1)
    value = rng.choice([edge, rng.getrandbits(bits), rng.getrandbits(rng.randint(1, bits))])
    return rng.choice([value, value, -value]) % 2**bits


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.assigned = set()

    def any_type(self):
        return self.rng.choice([*TYPES, "i32", "u32", "i64", "u64", *FLOATS])

    def constant(self, type):
        high, low = divmod(random_bits(self.rng, type), 2**64)
        return f"from_bits<{type}>({f'u128({high:#x}u) << 64 | ' if high else ''}{low:#x}u)"

    def condition(self, depth):
        if depth > 0 and self.rng.random() < 0.25:
            first, second = self.condition(depth - 1), self.condition(depth - 1)
            return f"({first} {self.rng.choice(['&&', '||', '!='])} !{second})"
        type = self.any_type()
        relation = self.rng.choice(["<", "<=", ">", ">=", "<", ">", "==", "!="])
        return f"({self.value(type, depth)} {relation} {self.value(type, depth)})"

    def conversion(self, type, depth):
        source = self.any_type()
        value = self.value(source, depth)
        if width(source) == width(type) and self.rng.random() < 0.3:
            return f"from_bits<{type}>(to_bits({value}))"
        # clang has no conversion between 128 bits and floating point.
        if type in FLOATS and width(source) == 128:
            return f"i64({value})"
        if source in FLOATS and type in INTEGERS:
            type = type.replace("128", "64")
            limit = 2.0 ** (width(type) - (type[0] == "i"))
            return f"to_integer<{type}, {source}>({value}, {-limit * (type[0] == 'i')}, {limit})"
        return value

    def integer_forms(self, type):
        bits = width(type)
        forms = INTEGER_FORMS + DIVISIONS * (bits < 128 or self.rng.random() < 0.2)
        if bits < 128:
            wide = f"{type[0]}{2 * bits}"
            forms += [f"u128({wide}({{a}})) * u128({wide}({{b}})) >> {bits}"] * 2
        if bits in (32, 64):
            forms += [f"__{name}{'ll' * (bits == 64)}({{a}})" for name in ("popc", "clz", "ffs")]
        return forms

    def operation(self, type, depth):
        bits = width(type)
        form = self.rng.choice(FLOAT_FORMS if type in FLOATS else self.integer_forms(type))
        for name, meaning in (("T", type), ("U", f"u{bits}"), ("W", f"u{max(bits, 32)}")):
            form = form.replace(f"{name}(", f"{meaning}(")
        counts = [self.rng.randrange(bits), f"({self.value('u32', 0)} & {bits - 1})"]
        operands = {name: self.value(type, depth) for name in "abc" if f"{{{name}}}" in form}
        return form.format(n=self.rng.choice(counts), k=self.constant(type), **operands)

    def value(self, type, depth):
        choice = self.rng.random()
        if depth == 0:
            return self.constant(type) if choice < 0.15 else f"{self.rng.choice('ab')}_{type}"
        depth -= 1
        if choice < 0.2:
            return f"{type}({self.conversion(type, depth)})"
        if choice < 0.3:
            return f"({self.condition(0)} ? {self.value(type, depth)} : {self.value(type, depth)})"
        if choice < 0.34:
            return f"{type}({self.condition(depth)})"
        return f"{type}({self.operation(type, depth)})"

    def statement(self, depth, in_loop=False):
        choice = self.rng.random() if depth else 1
        if choice < 0.15:
            then, otherwise = (self.statement(depth - 1, in_loop) for _ in range(2))
            return f"if {self.condition(1)} {{ {then} }} else {{ {otherwise} }}"
        if choice < 0.3:
            body = " ".join(self.statement(depth - 1, True) for _ in range(2))
            return f"for (int left = {self.value('u8', 1)} % 6; left > 0; --left) {{ {body} }}"
        if choice < 0.35:
            cases = "".join(
                f"case {case}: {self.statement(0)} {self.rng.choice(['', 'break;', 'break;'])} "
                for case in range(4)
            )
            return f"switch ({self.value('u16', 0)} % 5) {{ {cases}}}"
        if in_loop and self.rng.random() < 0.2:
            return f"if {self.condition(0)} {self.rng.choice(['break', 'continue'])};"
        type = self.any_type()
        target = f"{self.rng.choice('ab')}_{type}"
        self.assigned.add(target)
        return f"{target} = {self.value(type, self.rng.randint(1, 3))};"


def kernel(seed, first_result):
    """Gives the source, and each statement. Each thread stores one result after each statement."""
    writer = Writer(seed)
    lines = [
        f'extern "C" __global__ void kernel_{seed}(const u128 *in, u128 *out) {{',
        f"in += threadIdx.x * {2 * len(TYPES)};",
        f"out += {first_result} + threadIdx.x * {STATEMENTS};",
    ]
    for index, type in enumerate(TYPES * 2):
        lines.append(f"{type} {'ab'[index // len(TYPES)]}_{type} = from_bits<{type}>(in[{index}]);")
    statements = []
    for index in range(STATEMENTS):
        writer.assigned.clear()
        statements.append(writer.statement(2))
        result = " + ".join(f"to_bits({name})" for name in sorted(writer.assigned))
        lines += [statements[-1], f"out[{index}] = {result or 0};"]
    return "\n  ".join(lines) + "\n}\n", statements
