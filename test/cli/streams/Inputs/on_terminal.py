"""on_terminal.py [SIGNAL,... TEXT] -- COMMAND...: shows what a terminal gets, with `^` for escape.

It sends the signals once the terminal has got what TEXT matches, and exits as the command does.
"""

import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress

split = sys.argv.index("--")
trigger = sys.argv[1:split]
screen, terminal = pty.openpty()
with subprocess.Popen(sys.argv[split + 1 :], stdout=terminal, stderr=terminal) as command:
    os.close(terminal)
    shown = b""
    # Linux signals the end of a terminal's output by an error.
    with suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
            if trigger and re.search(trigger[1].encode(), shown, re.DOTALL):
                for name in trigger[0].split(","):
                    command.send_signal(signal.Signals[name])
                trigger = []
sys.stdout.buffer.write(shown.replace(b"\33", b"^").replace(b"\r", b""))
sys.exit(command.returncode)
