"""The rows that cases report, and their Markdown form."""

from dataclasses import dataclass
from enum import Enum

from bench.timing import Timing


class Verdict(Enum):
    MET = "met"
    MISSED = "MISSED"
    NONE = ""  # no target, or nothing to judge it by
    SKIPPED = "skipped"
    FAILED = "FAILED"  # hotline failed, or did another job than its peer

    @staticmethod
    def of(met: bool) -> "Verdict":
        return Verdict.MET if met else Verdict.MISSED


@dataclass(frozen=True)
class Row:
    input: str = ""
    job: str = ""
    hotline: str = ""
    peers: str = ""
    result: str = ""
    target: str = ""
    verdict: Verdict = Verdict.NONE


HEADING = ("| case | input | job | hotline | peers | result | target | verdict |\n"
           "|---|---|---|---|---|---|---|---|")


def markdown(case: str, row: Row) -> str:
    cells = (case, row.input, row.job, row.hotline, row.peers, row.result, row.target,
             row.verdict.value)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def times(ratio: float) -> str:
    """Rounded down, so that a near miss does not read as its target."""
    return f"{int(ratio * 10) / 10}×"


def size(count: int) -> str:
    return f"{count / 1e6:.0f} MB" if count < 1e9 else f"{count / 1e9:.1f} GB"


def describe(timing: Timing) -> str:
    if timing.failure:
        return f"failed ({timing.failure})"
    if timing.stopped_after is not None:
        return f"over {duration(timing.stopped_after)}"
    return (f"{duration(timing.seconds)} "
            f"({duration(timing.cpu_seconds)} CPU, {size(timing.peak_bytes)})")
