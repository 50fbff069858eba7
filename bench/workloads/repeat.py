"""Runs commands in turn, two at a time, until they have used so much CPU time.

usage: repeat.py CPU_SECONDS COMMAND...

Counting CPU time gives about the same number of samples on any machine, idle or busy.
"""

import itertools
import os
import shlex
import subprocess
import sys


def main() -> None:
    commands = itertools.cycle(sys.argv[2:])
    running: dict[int, subprocess.Popen[bytes]] = {}
    used = 0.0
    while running or used < float(sys.argv[1]):
        while len(running) < 2 and used < float(sys.argv[1]):
            child = subprocess.Popen(shlex.split(next(commands)), stdout=subprocess.DEVNULL)
            running[child.pid] = child
        pid, status, usage = os.wait4(-1, 0)
        child = running.pop(pid)
        if status:
            sys.exit(f"failed: {child.args!r}")
        used += usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
