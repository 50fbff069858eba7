"""the terminal browser and top, beside perf's"""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.case import Bench, Case, Figure
from bench.inputs.programs import DEEP_CALLS
from bench.inputs.recordings import DEEP
from bench.inputs.store import Unavailable
from bench.table import Row, Verdict, duration, times
from bench.terminal import on_terminal
from bench.timing import Command, started

A_ROW = rb"\d\.\d\d%"
PAUSE = 0.5  # A quick user's, between two keys.
KEYS = [("down", b"\033OB"), ("expand", b"\n"), ("hot path", b"e"), ("callees", b"c"),
        ("collapse", b"C"), ("page", b"\033[6~"), ("home", b"\033OH"), ("annotate", b"a"),
        ("next hot", b"\t"), ("back", b"q"), ("filter", b"/"), ("letter", b"e"), ("keep", b"\n"),
        ("clear", b"u"), ("total first", b"o"), ("self first", b"o"), ("zoom", b"t"),
        ("undo", b"u"), ("flame graph", b"F"), ("deeper", b"\033OB"), ("zoom flame", b"\n"),
        ("back", b"q"), ("select time", b"T"), ("move time", b"\033OC"), ("keep", b"\n"),
        ("modules", b"s"), ("help", b"?")]
TOP_SECONDS = 20  # Until `top` has filled its memory, and then again to measure.


def first_screen(command: Command, limit: float) -> tuple[float, bool]:
    """The seconds, and whether rows appeared. If not, the CPU time so far is a lower bound."""
    with on_terminal(command) as terminal:
        seconds = terminal.seconds_until(A_ROW, limit)
        return (seconds, True) if seconds else (min(limit, terminal.cpu_seconds()), False)


def opening(bench: Bench) -> Iterator[Row]:
    words = bench.words("report --tui -i {input}", DEEP)
    row = Row(DEEP.title, "first screen of `report`", target="20×")
    limit = bench.effort.limit
    runs = [first_screen(bench.hotline.command(*words), limit) for _ in range(bench.effort.runs)]
    if not all(appeared for _, appeared in runs):
        yield replace(row, verdict=Verdict.FAILED)
        return
    ours = statistics.median(seconds for seconds, _ in runs)
    peers = {perf.name: first_screen(perf.command(*words), limit) for perf in bench.perfs}
    row = replace(row, hotline=duration(ours), peers="; ".join(
        f"{name}: {'' if appeared else 'none after '}{duration(seconds)}"
        for name, (seconds, appeared) in peers.items()))
    if peers:
        best, appeared = min(peers.values())
        row = replace(row, result=("" if appeared else "over ") + times(best / ours),
                      verdict=Verdict.of(best >= 20 * ours))
    yield row


def keys(bench: Bench) -> Iterator[Row]:
    with on_terminal(bench.hotline.command(*bench.words("report -i {input}", DEEP))) as terminal:
        terminal.seconds_until(A_ROW, bench.effort.limit)
        terminal.watch(2)
        drawn = [(name, terminal.press(key, PAUSE)) for name, key in KEYS]
    if silent := [name for name, moments in drawn if not moments]:
        yield Row(DEEP.title, "keys", f"no answer to {silent[0]}", verdict=Verdict.FAILED)
        return
    first = [moments[0] for _, moments in drawn]
    yield Row(DEEP.title, f"{len(KEYS)} keys, until the screen answers",
              f"median {duration(statistics.median(first))}, worst {duration(max(first))}",
              target="30 ms", verdict=Verdict.of(max(first) <= 0.030))
    slowest, moments = max(drawn, key=lambda key: key[1][-1])
    yield Row(DEEP.title, "the same, until the last figure is there",
              f"worst {duration(moments[-1])} ({slowest})", target="30 ms",
              verdict=Verdict.of(moments[-1] <= 0.030))


@dataclass(frozen=True)
class Top:
    """Start-up is left out, which favours perf. Two threads are kept busy."""

    name: str
    flags: str = ""

    def cpu_share(self, bench: Bench, command: Command) -> float | None:
        with on_terminal(command) as terminal:
            if terminal.seconds_until(A_ROW, bench.effort.limit) is None:
                return None
            terminal.watch(TOP_SECONDS)
            before = terminal.cpu_seconds()
            terminal.watch(TOP_SECONDS)
            return (terminal.cpu_seconds() - before) / TOP_SECONDS

    def rows(self, bench: Bench) -> Iterator[Row]:
        words = f"top -a -F 4000 -d 2 {self.flags}".split()
        load = Command("load", [bench.store.get(DEEP_CALLS), 3600])
        with tempfile.TemporaryDirectory() as home:
            with started(load, home, subprocess.DEVNULL, subprocess.DEVNULL):
                ours = self.cpu_share(bench, bench.hotline.command(*words))
                peers = {perf.name: self.cpu_share(bench, perf.command(*words))
                         for perf in bench.perfs}
        row = Row("deep calls, live", f"`{' '.join(words)}`")
        if ours is None:
            raise Unavailable("this user may not watch all CPUs")
        best = min(filter(None, peers.values()), default=None)
        yield replace(
            row, hotline=f"{ours:.2%} of a CPU", target="2×",
            peers="; ".join(f"{name}: {f'{share:.2%}' if share else 'no screen'}"
                            for name, share in peers.items()),
            result=times(best / ours) if best else "",
            verdict=Verdict.of(best >= 2 * ours) if best else Verdict.NONE)


CASES: list[Case] = [
    Figure("first-screen", opening),
    Figure("keys", keys),
    Top("top"),
    Top("top-fp", "--call-graph fp"),
    Top("top-g", "-g"),  # hotline unwinds where perf follows frame pointers.
    Top("top-dwarf", "--call-graph dwarf"),
]
