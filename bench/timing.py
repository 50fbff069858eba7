"""Runs commands under a stopwatch. Every run gets an empty HOME, so none inherits a cache."""

import math
import os
import select
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bench.inputs.store import Word


@dataclass(frozen=True)
class Effort:
    """
    runs, seconds: a command is repeated until it has had either, so slow ones run once
    limit: the seconds after which a run is stopped
    cutoff, patience: a peer is stopped once it is `cutoff` times slower than hotline, or after
        `patience` seconds, but not before it has lost by the target
    """

    runs: int = 9
    seconds: float = 4
    limit: float = 120
    cutoff: float = math.inf
    patience: float = math.inf

    def wants_more(self, times: list[float]) -> bool:
        """It takes three runs for the median to pass over a stray one."""
        return sum(times) < self.seconds or (len(times) < 3 and min(times) < 2 * self.seconds)


@dataclass(frozen=True)
class Command:
    """Runs in its empty HOME, so a relative path is a scratch file."""

    name: str
    words: Sequence[Word]
    environment: Mapping[str, str] = field(default_factory=dict)
    piped_input: Path | None = None


@dataclass
class Timing:
    """The runs of one command. It has figures only if it `finished`."""

    command: Command
    wall_times: list[float] = field(default_factory=list)
    cpu_times: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    stopped_after: float | None = None
    failure: str | None = None

    @property
    def finished(self) -> bool:
        return bool(self.wall_times) and self.stopped_after is None and self.failure is None

    @property
    def seconds(self) -> float:
        return statistics.median(self.wall_times)

    @property
    def cpu_seconds(self) -> float:
        return statistics.median(self.cpu_times)


@contextmanager
def started(command: Command, home: str, stdout: int, stderr: int | IO[bytes],
            wrapper: Sequence[str] = ()) -> Iterator["subprocess.Popen[bytes]"]:
    """Whatever the command started ends with the block: perf leaves addr2line processes."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    pipe = ["sh", "-c", 'cat "$0" | "$@"', command.piped_input] if command.piped_input else []
    process = subprocess.Popen(
        [*wrapper, *map(str, [*pipe, *command.words])], cwd=home, start_new_session=True,
        env={**inherited, "HOME": home, "DEBUGINFOD_URLS": "", **command.environment},
        stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def ends_within(pid: int, seconds: float) -> bool:
    """Unlike Popen.wait with a timeout, this does not poll, so it returns at once."""
    with open(os.pidfd_open(pid), "rb") as handle:
        return bool(select.select([handle], [], [], seconds)[0])


def add_run(timing: Timing, limit: float) -> None:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as errors:
        # A child inherits its parent's peak memory, so GNU time, which is tiny, starts the first
        # run. Later runs do without its millisecond.
        peak = Path(home, ".peak")
        wrapper = [] if timing.wall_times else ["time", "-q", "-f", "%M", "-o", str(peak)]
        start = time.perf_counter()
        with started(timing.command, home, subprocess.DEVNULL, errors, wrapper) as process:
            if not ends_within(process.pid, limit):
                timing.stopped_after = limit
                return
            timing.wall_times.append(time.perf_counter() - start)
            _, status, usage = os.wait4(process.pid, 0)
        timing.cpu_times.append(usage.ru_utime + usage.ru_stime)
        if status:
            errors.seek(0)
            last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            timing.failure = f"status {os.waitstatus_to_exitcode(status)} {last_line[:80]}".strip()
        elif wrapper:
            timing.peak_bytes = int(peak.read_text()) * 1024


def run_once(command: Command, limit: float) -> Timing:
    timing = Timing(command)
    add_run(timing, limit)
    return timing


def repeat_in_turns(timings: Sequence[Timing], effort: Effort) -> None:
    """Taking turns spreads any change in the machine's load over all commands."""
    for _ in range(effort.runs - 1):
        for timing in timings:
            if timing.finished and effort.wants_more(timing.wall_times):
                add_run(timing, effort.limit)


def filtered_output(command: Command, shell_filter: str, limit: float) -> str:
    """What a shell command makes of the output of one more run, which is not timed."""
    with tempfile.TemporaryDirectory() as home:
        with started(command, home, subprocess.PIPE, subprocess.DEVNULL) as process:
            with suppress(subprocess.TimeoutExpired):
                return subprocess.run(
                    shell_filter, shell=True, stdin=process.stdout, stdout=subprocess.PIPE,
                    text=True, timeout=limit, env={**os.environ, "LC_ALL": "C"}).stdout.strip()
    return ""
