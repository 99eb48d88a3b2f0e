"""stop_program.py timeout|ctrl-c|SIGNAL PTXRT PROGRAM...: ends a program under `exec --tail 1`.

The program writes "ready" to stderr once it hangs. This passes on the rest of the output, and the
exit code.
"""

import fcntl
import os
import signal
import subprocess
import sys
import termios

how, ptxrt, *program = sys.argv[1:]


def start(*words, **options):
    command = [ptxrt, "exec", "--tail=1", *words]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


if how == "timeout":
    # A busy machine needs longer to get as far as the hang. The script must not go on either.
    for seconds in (1, 4, 16, 64):
        run = start(f"--timeout={seconds}", "sh", "-c", '"$@"; sleep 600', "sh", *program)
        if run.stderr.readline() == "ready\n":
            break
        run.wait()
elif how == "ctrl-c":
    # A terminal signals ptxrt and the program at once.
    keyboard, terminal = os.openpty()
    run = start(
        *program,
        stdin=terminal,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    assert run.stderr.readline() == "ready\n"
    os.write(keyboard, b"\x03")
else:
    run = start(*program)
    assert run.stderr.readline() == "ready\n"
    run.send_signal(getattr(signal, how))
print(run.stdout.read() + run.stderr.read(), end="")
sys.exit(run.wait())
