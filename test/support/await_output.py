"""Ends a run that hangs once it has printed enough, however long its JIT takes.

await_output.py interrupt|timeout COUNT PATTERN COMMAND...

It waits for COUNT lines that match PATTERN. `interrupt` sends Ctrl-C once it has read them, which
proves that they came while the kernel ran. `timeout` doubles --timeout until a run prints them; use
it for output that is held back, and to test that option. Both pass on the output and the exit code
of one run.
"""

import re
import signal
import subprocess
import sys

how, count, pattern, *command = sys.argv[1:]


def interrupt():
    left = int(count)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout:
            sys.stdout.write(line)
            if left and re.search(pattern, line):
                left -= 1
                if left == 0:
                    run.send_signal(signal.SIGINT)
    return run.returncode


def timeout():
    for seconds in (0.5, 1, 2, 4, 8, 16, 32):
        run = subprocess.run([*command, f"--timeout={seconds}"], capture_output=True, text=True)
        found = sum(bool(re.search(pattern, line)) for line in run.stdout.splitlines())
        if run.returncode != 124 or found >= int(count):
            break
    print(run.stdout, end="", flush=True)
    print(run.stderr, end="", file=sys.stderr)
    return run.returncode


sys.exit({"interrupt": interrupt, "timeout": timeout}[how]())
