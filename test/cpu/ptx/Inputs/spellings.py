"""Prints the spellings of instructions on which ptxas and the CPU device disagree."""

import argparse
import itertools
import math
import random
import re
import subprocess
from pathlib import Path

from ptx_harness.driver import refusal
from spelling_forms import FORMS, MODIFIERS, OPERANDS, REFUSED

# Each architecture, with the first version that has it.
TARGETS = {
    **{"20": 23, "30": 30, "35": 31, "32": 40, "50": 40, "52": 41, "53": 42, "60": 50, "61": 50},
    **{"70": 60, "72": 61, "75": 63, "80": 70, "86": 71, "89": 78, "90": 78, "90a": 80},
}
VERSIONS = [23, 30, 31, 32, *range(40, 44), 50, *range(60, 66), *range(70, 79), *range(80, 89), 90]

# For each spelling of --older-targets, so that a small sample tries only some of them.
HEADERS_FOR_EACH = 16

REGISTERS = "b8 b16 b32 b64 b128 u16 u32 s32 u64 s64 f16 f16x2 f32 f64"
WIDTHS = {"f16x2": 32, "bf16x2": 32, "u16x2": 32, "s16x2": 32, "e4m3x2": 16, "e5m2x2": 16}


def module(target, version, lines):
    """The first of `lines` is line 2. It declares only the registers that are used."""
    body = "\n".join(lines)
    used = set(re.findall(r"%(\w+)", body))
    registers = "".join(f".reg .{name} %{name}; " for name in REGISTERS.split() if name in used)
    return (
        f".version {version / 10} .target sm_{target} .address_size 64 "
        ".global .u32 in_global; .shared .u32 in_shared; .entry kernel(.param .u32 argument) { "
        f".reg .pred %p; .reg .v2 .b32 %v2; .reg .v4 .f32 %v4; {registers}\n{body}\n}}\n"
    )


def with_registers(text):
    name, _, operands = text.replace("~", "|").partition(" ")
    types = re.findall(r"\.(pred|e\dm\dx2|(?:[busf]|bf|tf)\d+(?:x2)?)\b", name) or ["b32"]
    widths = [WIDTHS.get(each) or int(re.sub(r"\D", "", each) or 1) for each in types]
    vector = re.search(r"\.v(\d)", name)
    operands = operands.replace("V", f"{{{', '.join('T' * int(vector[1]))}}}" if vector else "T")
    operands = re.sub(
        r"\{(\d):(\w+)\}", lambda v: f"{{{', '.join(['%' + v[2]] * int(v[1]))}}}", operands
    )
    for letter, width in (("T", widths[0]), ("U", widths[-1]), ("W", 2 * widths[0])):
        operands = re.sub(rf"\b{letter}\b", "%p" if width == 1 else f"%b{width}", operands)
    return f"{name} {operands}" + ";" * (name != "{")


def spellings(form, most, rng):
    choices = [part.split("|") for part in re.split("<(.*?)>", form)]
    if math.prod(map(len, choices)) <= most:
        chosen = itertools.product(*choices)
    else:
        chosen = ([rng.choice(each) for each in choices] for _ in range(most))
    return sorted({with_registers("".join(each)) for each in chosen})


def mutants(line):
    """The line with an operand swapped, dropped or added, or with one more modifier."""
    name, _, rest = line.removesuffix(";").partition(" ")
    operands = re.findall(r"\{.*?\}|[^, ]+", rest)
    changed = [operands[:-1], [*operands, "%b32"]] + [
        [*operands[:index], other, *operands[index + 1 :]]
        for index in range(len(operands))
        for other in OPERANDS.split()
    ]
    return [f"{name} {', '.join(each)};" for each in changed] + [
        f"{name}{modifier} {rest};" for modifier in MODIFIERS.split() if modifier not in name
    ]


def may_refuse(line):
    return any(re.search(pattern, line) for pattern in REFUSED.values())


class Assembler:
    def __init__(self, ptxas, scratch):
        self.ptxas, self.scratch = ptxas, scratch

    def refusals(self, target, version, lines):
        """ptxas reports a phase at a time, and stops at bad syntax, so it is asked again."""
        refused = {}
        pending = [lines[start : start + 1000] for start in range(0, len(lines), 1000)]
        while pending:
            batch = pending.pop()
            self.scratch.write_text(module(target, version, batch))
            architecture = "-arch=sm_90a" if target == "90a" else "-arch=sm_90"
            command = [self.ptxas, architecture, "-O1", self.scratch, "-o", f"{self.scratch}.cubin"]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            # It also blames lines of its own built-in PTX.
            pattern = re.escape(self.scratch.name) + r", line (\d+); (?:error|fatal) *: (.*)"
            errors = re.findall(pattern, result.stderr)
            bad = {
                batch[int(line) - 2]: why for line, why in errors if 1 < int(line) < len(batch) + 2
            }
            if bad:
                refused |= bad
                pending += filter(None, [[line for line in batch if line not in bad]])
            elif result.returncode != 0 and len(batch) > 1:
                pending += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            elif result.returncode != 0:
                refused[batch[0]] = " ".join(result.stderr.split()) or "a crash"
        return refused


class Comparison:
    def __init__(self, assembler):
        self.assembler = assembler
        self.accepted = self.refused = 0

    def compare(self, lines, target="90a", version=90):
        """Prints the disagreements, and returns the lines that both accept."""
        refused = self.assembler.refusals(target, version, lines)
        self.refused += len(refused)
        self.accepted += len(set(lines)) - len(refused)
        valid = []
        for line in lines:
            ours = refusal(module(target, version, [line]), "kernel")
            if not ours and line not in refused:
                valid.append(line)
            elif not ours or not (line in refused or may_refuse(line)):
                # One bad line can make ptxas misjudge those after it.
                theirs = self.assembler.refusals(target, version, [line]).get(line)
                # ptxas expands some instructions as text, and fails on its own result.
                if bool(ours) != bool(theirs) and "<builtin>" not in (theirs or ""):
                    who = "the device" if theirs else "ptxas"
                    print(f"sm_{target} {version / 10}: only {who} accepts", line, ours or theirs)
        return valid


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxas")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--forms", default="", help="a pattern that picks among the forms")
    parser.add_argument("--spellings", type=int, default=60, help="the most of each form")
    parser.add_argument("--mutants", type=int, default=10, help="of each form's valid spellings")
    parser.add_argument("--older-targets", type=int, default=1, help="of them, to try on those")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    comparison = Comparison(Assembler(options.ptxas, options.scratch))

    def some(lines, most):
        return rng.sample(lines, min(most, len(lines)))

    forms = [form for form in FORMS if re.search(options.forms, form)]
    groups = [spellings(form, options.spellings, rng) for form in forms]
    valid = set(comparison.compare([line for group in groups for line in group]))
    groups = [[line for line in group if line in valid and line[0] != "{"] for group in groups]

    changed = ([each for line in some(group, 200) for each in mutants(line)] for group in groups)
    comparison.compare([line for group in changed for line in some(group, options.mutants)])

    sample = [line for group in groups for line in some(group, options.older_targets)]
    newest = ([each for each in TARGETS if TARGETS[each] <= version][-1] for version in VERSIONS)
    headers = [(each, 90) for each in TARGETS] + list(zip(newest, VERSIONS, strict=True))
    for target, version in some(headers, HEADERS_FOR_EACH * options.older_targets):
        comparison.compare(sample, target, version)
    print(f"ptxas accepts {comparison.accepted} spellings, and refuses {comparison.refused}")


if __name__ == "__main__":
    main()
