"""Recording with hotline, as root or as an ordinary user, and taking its stacks apart."""

import contextlib
import fcntl
import functools
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support.programs import HOTLINE, compile_program, hotline, hotline_json, run

CUT = "[stack cut]"
NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")


@functools.cache
def abilities():
    return {check["name"]: check["available"] for check in hotline_json("doctor")["checks"]}


def need(*names):
    for name in ("Own programs", *names):
        if not abilities()[name]:
            pytest.skip(f"hotline doctor says no to: {name}")


def build_shapes(folder, *flags, name="shapes"):
    return compile_program("stack_shapes.c", folder / name, "-O2", "-pthread", *flags)


def record(output, *words, **options):
    need()
    hotline("record", "-q", "-o", output, *words, **options)
    return output


@contextlib.contextmanager
def started(*command, ready="ready\n", **options):
    """Runs a command in a session of its own, from the moment that it prints `ready`."""
    need()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True,
                          stdin=subprocess.PIPE, start_new_session=True, **options) as process:
        try:
            while ready and (line := process.stdout.readline()) != ready:
                assert line, "it ended early"
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def ordinary_user():
    """A folder that such a user can write, and the words that run hotline as that user."""
    paranoid = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
    if paranoid != 2:
        pytest.skip(f"perf_event_paranoid is {paranoid}, not 2")
    need()
    with tempfile.TemporaryDirectory() as name, open(__file__) as lock:
        # One user's recorders share one allowance of locked memory, so these tests take turns.
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.chmod(name, 0o777)
        yield Path(name), (*(NOBODY if os.geteuid() == 0 else ()), shutil.copy(HOTLINE, name))


def samples(recording, *flags, event=None):
    """(period, user functions from the leaf on) for each sample, or each of one event."""
    text = hotline("script", "-f", "-i", recording, "-F", "period,event,ip,sym,dso", "--no-inline",
                   *flags).stdout
    found = []
    for block in filter(str.strip, text.split("\n\n")):
        head, *frames = block.strip().split("\n")
        period, name = head.split()[:2]
        if event is None or name.startswith(event):
            parts = (re.fullmatch(r"\s*(\w+) (.*) \((\[|/).*\)", frame) for frame in frames)
            found.append((int(period), [part[2] for part in parts if int(part[1], 16) < 1 << 63]))
    return found


def stacks_in(recording, function, *flags):
    """The stacks that hold `function`, from there on. There must be some."""
    found = [stack[stack.index(function):] for _, stack in samples(recording, *flags)
             if function in stack]
    assert found, f"no sample is in {function}"
    return found


def counts_by_event(recording):
    report = hotline_json("report", "-f", "-i", recording, "--sort", "comm")
    return {event["name"]: event["samples"] for event in report["events"] if event["samples"]}


def is_readable_with(recording, text):
    return text in run(HOTLINE, "script", "-i", recording, status=None).stdout
