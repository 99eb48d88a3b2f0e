"""nonblocking_pipe.py COMMAND...: passes on the command's stdout and stderr, and its exit code.

They share a pipe with O_NONBLOCK, which is full at the start, and is read a little at a time.
"""

import contextlib
import os
import select
import subprocess
import sys
import time

reader, writer = os.pipe()
os.set_blocking(writer, False)
filler = 0
with contextlib.suppress(BlockingIOError):
    while True:
        filler += os.write(writer, bytes(select.PIPE_BUF))
command = subprocess.Popen(sys.argv[1:], stdout=writer, stderr=writer)
os.close(writer)
with contextlib.suppress(subprocess.TimeoutExpired):
    command.wait(0.5)
text = b""
while piece := os.read(reader, 16384):
    text += piece
    time.sleep(0.001)
sys.stdout.buffer.write(text[filler:])
sys.exit(command.wait())
