"""counting with stat"""

from collections.abc import Iterator
from dataclasses import replace

from bench.case import Bench, Case, Figure
from bench.inputs.recordings import INTERVALS
from bench.race import Race
from bench.table import Row, Verdict, duration


def interval_cpu_time(bench: Bench) -> Iterator[Row]:
    words = ["stat", "-a", "-I", "10", "--interval-count", "200"]
    ours, *peers = bench.time(*(tool.command(*words) for tool in (bench.hotline, *bench.perfs)))
    peers = [peer for peer in peers if peer.finished]
    row = Row(job=f"CPU time of `{' '.join(words)}`", target="at most perf's", peers="; ".join(
        f"{peer.command.name}: {duration(peer.cpu_seconds)}" for peer in peers))
    if not ours.finished:
        yield replace(row, result=ours.failure or "",
                      verdict=Verdict.FAILED if peers else Verdict.SKIPPED)
        return
    row = replace(row, hotline=duration(ours.cpu_seconds))
    if peers:
        share = ours.cpu_seconds / min(peer.cpu_seconds for peer in peers)
        row = replace(row, result=f"{share:.0%}", verdict=Verdict.of(share <= 1))
    yield row


CASES: list[Case] = [
    Race("stat-true", None, "stat true", 2),
    Figure("stat-interval-cpu", interval_cpu_time),
    # No totals are compared: perf prints these on standard error, whatever it is told.
    Race("stat-report", INTERVALS, "stat report -i {input}", 5),
    Race("stat-report-cpus", INTERVALS, "stat -x, report -A -i {input}", 5),
]
