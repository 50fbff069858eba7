"""Times one job in hotline and in its peers, and judges hotline against the fastest of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bench.case import Bench
from bench.inputs.store import Input
from bench.table import Row, Verdict, describe, size, times
from bench.timing import Command, Timing, filtered_output, repeat_in_turns, run_once

# Shell filters that draw a total from a tool's output. They print nothing if there is none.
EVENT_COUNT = r"sed -n '/^# Event count (approx.): [1-9]/{s/.*: //p;q}'"
SCRIPT_SAMPLES = "grep -c ' cpu-clock[:a-zA-Z]*: ' | grep -vx 0"

# A peer is stopped when it is this far behind another. Less could be chance.
GRACE_SECONDS = 1.0

# Given hotline's arguments, the commands that do the same job.
Peers = Callable[[Bench, list[str]], list[Command]]


def each_perf(bench: Bench, words: list[str]) -> list[Command]:
    """The last goes first: it is the newest, and so the likeliest to cut the others short."""
    return [perf.command(*words) for perf in reversed(bench.perfs)]


def samply_import(bench: Bench, words: list[str]) -> list[Command]:
    """samply makes no report, but it reads, unwinds and names the same samples."""
    flags = ("--save-only", "--unstable-presymbolicate", "-o", "profile.json")
    recording = words[words.index("-i") + 1]
    return [bench.samply.command("import", *flags, recording)] if bench.samply else []


@dataclass(frozen=True)
class Race:
    """
    line: hotline's arguments, with `{input}` for the input's path
    speedup: the target for the fastest peer's wall time over hotline's
    total: a shell filter that must print the same for hotline's output and that peer's
    memory_share: the target for hotline's peak memory over that peer's
    onlookers: timed and shown, but no part of the ratio
    """

    name: str
    input: Input | None
    line: str
    speedup: float
    total: str | None = None
    memory_share: float | None = None
    peers: Peers = each_perf
    onlookers: Peers | None = None

    def rows(self, bench: Bench) -> Iterator[Row]:
        words = bench.words(self.line, self.input)
        row = Row(self.input.title if self.input else "", job_of(self.line),
                  target=f"{self.speedup:g}×")
        ours = run_once(bench.hotline.command(*words), bench.limit)
        if not ours.finished:
            yield replace(row, hotline=describe(ours), verdict=Verdict.FAILED)
            return
        peers = first_runs(self.peers(bench, words), bench.limit)
        onlookers = first_runs(self.onlookers(bench, words), bench.limit) if self.onlookers else []
        repeat_in_turns([ours, *peers, *onlookers], bench.runs, bench.limit)
        row = replace(row, hotline=describe(ours), peers="; ".join(
            f"{peer.command.name}: {describe(peer)}" for peer in peers + onlookers))

        fastest = min((peer for peer in peers if peer.finished),
                      key=lambda peer: peer.seconds, default=None)
        if not ours.finished:
            yield replace(row, verdict=Verdict.FAILED)
        elif problem := self.difference(ours, fastest, bench.limit):
            yield replace(row, result=problem, verdict=Verdict.FAILED)
        elif fastest:
            ratio = fastest.seconds / ours.seconds
            yield replace(row, result=times(ratio), verdict=Verdict.of(ratio >= self.speedup))
            if self.memory_share:
                yield memory_row(row, ours, fastest, self.memory_share)
        elif stops := [peer.stopped_after for peer in peers if peer.stopped_after]:
            bound = min(stops) / ours.seconds
            yield replace(row, result=f"over {times(bound)}",
                          verdict=Verdict.MET if bound >= self.speedup else Verdict.NONE)
        else:
            yield replace(row, result="no peer to compare with")

    def difference(self, ours: Timing, peer: Timing | None, limit: float) -> str | None:
        if not self.total:
            return None
        our_total = filtered_output(ours.command, self.total, limit)
        if not our_total:
            return "hotline printed no total"
        if peer and (total := filtered_output(peer.command, self.total, 2 * limit)) != our_total:
            return f"totals differ: {our_total}, but {total or 'none'} in {peer.command.name}"
        return None


def job_of(line: str) -> str:
    return "`" + line.replace(" -i {input}", "").replace("{input}", "FILE") + "`"


def first_runs(commands: list[Command], limit: float) -> list[Timing]:
    timings = []
    for command in commands:
        timings.append(timing := run_once(command, limit))
        if timing.finished:
            limit = min(limit, timing.seconds + GRACE_SECONDS)
    return timings


def memory_row(row: Row, ours: Timing, peer: Timing, target: float) -> Row:
    share = ours.peak_bytes / peer.peak_bytes
    return Row(row.input, "peak memory of the same", size(ours.peak_bytes),
               f"{peer.command.name}: {size(peer.peak_bytes)}", f"{share:.0%}",
               f"at most {target:.0%}", Verdict.of(share <= target))
