"""Runs one step of the GPU bundle, so that a hang costs only its deadline."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path
from typing import IO


def kill_session(leader: int) -> None:
    """`timeout` and shells with job control leave their process group, but not their session."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(ProcessLookupError):
            if os.getsid(int(process.name)) == leader:
                os.kill(int(process.name), signal.SIGKILL)


class Steps:
    def __init__(self) -> None:
        self.running: set[int] = set()

    def run(self, command: list[str], seconds: float, log: IO[bytes] | None = None) -> int | None:
        """Returns the exit code, or None after `seconds`. Nothing that it started lives on."""
        step = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        self.running.add(step.pid)
        try:
            return step.wait(seconds)
        except subprocess.TimeoutExpired:
            # Do not wait for it: a process that is stuck in the GPU's driver may never die.
            return None
        finally:
            kill_session(step.pid)
            self.running.remove(step.pid)

    def abort(self, number: int, _frame: object) -> None:
        """A signal handler. The steps have their own sessions, so no signal reaches them."""
        for leader in list(self.running):
            kill_session(leader)
        os._exit(128 + number)
