"""Runs a command on a pseudo-terminal, and notes when it draws."""

import os
import pty
import re
import select
import signal
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bench.timing import Command

ROWS, COLUMNS = 40, 120


@dataclass(frozen=True)
class Terminal:
    pid: int
    descriptor: int
    started: float

    def read(self, seconds: float) -> bytes:
        """Nothing if the command stays silent for that long, or has ended."""
        with suppress(OSError):
            if select.select([self.descriptor], [], [], max(0, seconds))[0]:
                return os.read(self.descriptor, 1 << 16)
        return b""

    def seconds_until(self, pattern: bytes, limit: float) -> float | None:
        """From the start of the command."""
        seen = b""
        while not re.search(pattern, seen):
            if not (more := self.read(self.started + limit - time.perf_counter())):
                return None
            seen = seen[-100:] + more
        return time.perf_counter() - self.started

    def press(self, key: bytes, calm: float) -> list[float]:
        """The seconds after the key at which it drew, until it has been silent for `calm`."""
        start = time.perf_counter()
        os.write(self.descriptor, key)
        moments = []
        while self.read(calm):
            moments.append(time.perf_counter() - start)
        return moments

    def watch(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while self.read(end - time.perf_counter()):
            pass

    def cpu_seconds(self) -> float:
        """Of all its threads, ended ones too. The clock's id is what clock_getcpuclockid gives."""
        return time.clock_gettime(~self.pid << 3 | 2)


@contextmanager
def on_terminal(command: Command) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "HOME": home, "DEBUGINFOD_URLS": "", "LC_ALL": "C.UTF-8",
                       "TERM": "xterm-256color", **command.environment}
        words = [str(word) for word in command.words]
        started = time.perf_counter()
        pid, descriptor = pty.fork()
        if pid == 0:
            try:
                termios.tcsetwinsize(0, (ROWS, COLUMNS))
                os.chdir(Path(home))
                os.execvpe(words[0], words, environment)
            finally:
                os._exit(127)
        try:
            yield Terminal(pid, descriptor, started)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.close(descriptor)
            os.waitpid(pid, 0)
