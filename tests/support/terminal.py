"""Runs a program on a terminal 80 columns wide, types its own input there, and prints what appears."""

import fcntl
import os
import pty
import signal
import struct
import sys
import termios

typed = sys.stdin.buffer.read()
child, terminal = pty.fork()
if not child:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    os.execvp(sys.argv[1], sys.argv[1:])
signal.alarm(120)
try:
    while shown := os.read(terminal, 4096):
        sys.stdout.buffer.write(shown.replace(b"\r", b""))
        # Only once the program has spoken, since shells discard what was typed before they started.
        os.write(terminal, typed)
        typed = b""
except OSError:
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
