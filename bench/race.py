"""Times one job in hotline and in its peers, and judges hotline against the fastest of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bench.case import Bench
from bench.inputs.store import Input
from bench.table import Row, Verdict, describe, duration, size, times
from bench.timing import Command, Timing, filtered_output, repeat_in_turns, run_once

# Shell filters that draw a total from a tool's output. They print nothing if there is none.
EVENT_COUNT = r"sed -n '/^# Event count (approx.): [1-9]/{s/.*: //p;q}'"
SCRIPT_SAMPLES = "grep -c ' cpu-clock[:a-zA-Z]*: ' | grep -vx 0"

# A peer is stopped when it is this far behind another. Less could be chance.
GRACE_FACTOR, GRACE_SECONDS = 1.2, 0.05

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


def no_peers(_: Bench, __: list[str]) -> list[Command]:
    return []


@dataclass(frozen=True)
class Race:
    """
    line: hotline's arguments, with `{input}` and `{other}` for the paths of those inputs
    speedup: the target for the fastest peer's wall time over hotline's
    total: a shell filter that must print the same for hotline's output and that peer's
    memory_share: the target for hotline's peak memory over that peer's
    onlookers: timed and shown, but no part of the ratio
    unless_under: the target does not hold against a peer that takes fewer seconds
    """

    name: str
    input: Input | None
    line: str
    speedup: float
    total: str | None = None
    memory_share: float | None = None
    peers: Peers = each_perf
    onlookers: Peers = no_peers
    other: Input | None = None
    unless_under: float = 0

    def rows(self, bench: Bench) -> Iterator[Row]:
        ours, peers, onlookers = self.run(bench)
        row = Row(self.input.title if self.input else "", job_of(self.line, self.other),
                  describe(ours), "; ".join(
                      f"{peer.command.name}: {describe(peer)}" for peer in peers + onlookers))
        fastest = min((peer for peer in peers if peer.finished),
                      key=lambda peer: peer.seconds, default=None)
        if not ours.finished:
            yield replace(row, verdict=Verdict.FAILED)
        elif problem := self.difference(ours, fastest, bench.effort.limit):
            yield replace(row, result=problem, verdict=Verdict.FAILED)
        else:
            yield self.judged(row, ours, fastest, peers)
            if fastest and self.memory_share:
                yield memory_row(row, ours, fastest, self.memory_share)

    def run(self, bench: Bench) -> tuple[Timing, list[Timing], list[Timing]]:
        """hotline's timing, the peers' and the onlookers'."""
        words = bench.words(self.line, self.input, self.other)
        pipe = bench.store.cached(self.input) if self.input and self.input.is_piped else None

        def first_runs(commands: list[Command], limit: float) -> list[Timing]:
            timings = []
            for command in commands:
                timings.append(timing := run_once(replace(command, piped_input=pipe), limit))
                if timing.finished:
                    limit = min(limit, timing.seconds * GRACE_FACTOR + GRACE_SECONDS)
            return timings

        effort = bench.effort
        ours, = first_runs([bench.hotline.command(*words)], effort.limit)
        if not ours.finished:
            return ours, [], []
        lost = ours.seconds * self.speedup * GRACE_FACTOR
        limit = min(effort.limit, max(lost, min(effort.cutoff * ours.seconds, effort.patience)))
        peers = first_runs(self.peers(bench, words), limit)
        onlookers = first_runs(self.onlookers(bench, words), limit)
        repeat_in_turns([ours, *peers, *onlookers], effort)
        return ours, peers, onlookers

    def judged(self, row: Row, ours: Timing, fastest: Timing | None, peers: list[Timing]) -> Row:
        target = f"{self.speedup:g}×"
        if fastest:
            ratio = fastest.seconds / ours.seconds
            if fastest.seconds < self.unless_under:
                return replace(row, result=times(ratio), cell=f"({times(ratio)})")
            return replace(row, result=times(ratio), cell=times(ratio), target=target,
                           verdict=Verdict.of(ratio >= self.speedup))
        if stops := [peer.stopped_after for peer in peers if peer.stopped_after]:
            bound = min(stops) / ours.seconds
            return replace(row, result=f"over {times(bound)}", cell=f">{times(bound)}",
                           target=target,
                           verdict=Verdict.MET if bound >= self.speedup else Verdict.NONE)
        return replace(row, result="no peer to compare with", cell=duration(ours.seconds))

    def difference(self, ours: Timing, peer: Timing | None, limit: float) -> str | None:
        if not self.total:
            return None
        our_total = filtered_output(ours.command, self.total, limit)
        if not our_total:
            return "hotline printed no total"
        if peer and (total := filtered_output(peer.command, self.total, 2 * limit)) != our_total:
            return f"totals differ: {our_total}, but {total or 'none'} in {peer.command.name}"
        return None


def job_of(line: str, other: Input | None = None) -> str:
    line = line.replace(" -i {input}", "").replace("{input}", "FILE")
    return "`" + (line.replace("{other}", other.name) if other else line) + "`"


def memory_row(row: Row, ours: Timing, peer: Timing, target: float) -> Row:
    share = ours.peak_bytes / peer.peak_bytes
    return Row(row.input, "peak memory of the same", size(ours.peak_bytes),
               f"{peer.command.name}: {size(peer.peak_bytes)}", f"{share:.0%}",
               f"at most {target:.0%}", Verdict.of(share <= target))
