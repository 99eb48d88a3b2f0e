"""check_complete.py BUNDLE LLVM_BIN: the bundle holds all that the runtime tests' commands need."""

import re
import shlex
import sys
from pathlib import Path

bundle, llvm = (Path(name).resolve() for name in sys.argv[1:])
sys.path.insert(0, str(bundle / "python"))

from lit import LitConfig, TestRunner, discovery  # noqa: E402

settings = LitConfig.LitConfig(
    "lit", [], "error", False, False, [], False, False, False, "lexical", {"scratch": "/scratch"}
)
absent = {path.name for path in llvm.iterdir()} - {path.name for path in bundle.glob("bin/*")}


def commands_of(test):
    script = TestRunner.parseIntegratedTestScript(test)
    # A test that needs a real GPU is read too.
    if not isinstance(script, list):
        test.config.available_features.update(test.requires)
        script = TestRunner.parseIntegratedTestScript(test)
    substitutions = TestRunner.getDefaultSubstitutions(test, *TestRunner.getTempPaths(test))
    limit = test.config.recursiveExpansionLimit
    features = dict.fromkeys(test.config.available_features, True)
    for line in TestRunner.applySubstitutions(script, substitutions, features, limit):
        lexer = shlex.shlex(
            re.sub(r"^%dbg\(.*?\)", "", line), posix=True, punctuation_chars="();|&"
        )
        lexer.whitespace_split = True
        command = []
        for word in [*lexer, ";"]:
            if word.strip("();|&"):
                command.append(word)
            elif command:
                yield command
                command = []


def problems_of(command):
    # The commands that run another come first, with their numbers and settings.
    programs = [
        word for word in command if not re.fullmatch(r".*/exits|\d+|env|not|do|\w+=.*", word)
    ]
    if programs and (programs[0] in absent or re.match(r"%[\w{]", programs[0])):
        yield f"{programs[0]} is not in the bundle"
    for word in command:
        if word.startswith(str(bundle)) and not Path(word).exists():
            yield f"{word} is missing"
        if str(bundle / "bin/ptxrt") in command and word.endswith((".c", ".cu", ".ll")):
            yield f"{word} needs clang; name it as %kernel"


tests = discovery.find_tests_for_inputs(settings, [str(bundle / "test/runtime")])
problems = [
    f"{test.getFullName()}: {problem}"
    for test in tests
    for command in commands_of(test)
    for problem in problems_of(command)
]
print(*problems, f"{len(tests)} tests", sep="\n")
sys.exit(bool(problems))
