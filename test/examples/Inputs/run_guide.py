"""run_guide.py PAGE SCRATCH [DONE]: runs a page's `console` blocks, and compares what they show.

A `…` stands for a number, or after a colon at the end of a line for any text. SCRATCH takes the
place of /tmp. Commands that start with DONE are left out.
"""

import re
import subprocess
import sys
from pathlib import Path

page, scratch, *done = sys.argv[1:]
text = "".join(re.findall(r"^```console\n(.*?)^```", Path(page).read_text(), re.M | re.S))
steps = re.findall(r"^\$ (.*\n(?:>  .*\n|> done\n)*)((?:(?!\$ ).*\n)*)", text, re.M)
assert len(steps) == text.count("\n$ ") + 1


def output_of(script):
    script = re.sub(r"^> ", "", script, flags=re.M).replace("/tmp/", '"$0"/')
    command = ["bash", "-c", script, scratch]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout.decode()


def matches(shown, got):
    pattern = re.escape(shown).replace(re.escape(": …\n"), ": .+\n")
    return re.fullmatch(pattern.replace("0x…", "0x[0-9a-f]+").replace("…", r"\d+"), got)


functions = ""
for command, shown in steps:
    if command.startswith(tuple(done)):
        continue
    if re.match(r"\w+\(\) ", command):
        functions += command
        continue
    got = output_of(functions + command)
    # A busy machine may need longer to get as far as the hang.
    if not matches(shown, got) and "--timeout 3" in command:
        got = output_of(functions + command.replace("--timeout 3", "--timeout 30"))
        shown = shown.replace("after 3 s", "after 30 s")
    if not matches(shown, got):
        sys.exit(f"$ {command}shows:\n{shown}but gives:\n{got}")
print(f"{len(steps)} steps")
