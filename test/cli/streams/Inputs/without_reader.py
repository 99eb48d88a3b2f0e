"""Runs a command whose stdout is a pipe that nobody has open for reading."""

import os
import sys

reader, writer = os.pipe()
os.close(reader)
os.dup2(writer, 1)
os.execvp(sys.argv[1], sys.argv[1:])
