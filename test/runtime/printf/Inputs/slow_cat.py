"""Copies stdin to stdout, with a long pause once it starts and short ones after."""

import os
import sys
import time

pause = 0.4
while piece := os.read(0, 8192):
    sys.stdout.buffer.write(piece)
    time.sleep(pause)
    pause = 0.004
