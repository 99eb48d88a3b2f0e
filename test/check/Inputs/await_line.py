"""await_line.py TEXT COMMAND...: passes if the command prints TEXT on stderr, and keeps running."""

import signal
import subprocess
import sys

with subprocess.Popen(sys.argv[2:], stderr=subprocess.PIPE, text=True) as running:
    assert any(sys.argv[1] in line for line in running.stderr), "it ended without that line"
    running.send_signal(signal.SIGINT)
    running.communicate()
assert running.returncode == 130, running.returncode
