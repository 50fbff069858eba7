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
    """`cell` is the result at its shortest, for a matrix."""

    input: str = ""
    job: str = ""
    hotline: str = ""
    peers: str = ""
    result: str = ""
    target: str = ""
    verdict: Verdict = Verdict.NONE
    cell: str = ""


HEADING = ("| case | input | job | hotline | peers | result | target | verdict |\n"
           "|---|---|---|---|---|---|---|---|")


def table_line(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def markdown(case: str, row: Row) -> str:
    return table_line(case, row.input, row.job, row.hotline, row.peers, row.result, row.target,
                      row.verdict.value)


def matrix(rows: dict[str, Row]) -> str:
    """Of the cases that are named JOB@INPUT, with misses in bold. Empty if there are none."""
    jobs: dict[str, dict[str, str]] = {}
    for case, row in rows.items():
        job, _, column = case.partition("@")
        if column:
            cell = row.cell or row.verdict.value
            is_miss = row.verdict in (Verdict.MISSED, Verdict.FAILED)
            jobs.setdefault(job, {})[column] = f"**{cell}**" if is_miss else cell
    columns = list(dict.fromkeys(case.partition("@")[2] for case in rows if "@" in case))
    lines = [table_line("job", *columns), "|---" * (1 + len(columns)) + "|",
             *(table_line(job, *(cells.get(column, "") for column in columns))
               for job, cells in jobs.items())]
    return "\n".join(lines) if jobs else ""


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def times(ratio: float) -> str:
    """Rounded down, so that a near miss does not read as its target."""
    return f"{int(ratio * 10) / 10 if ratio < 10 else int(ratio)}×"


def size(count: int) -> str:
    return f"{count / 1e6:.0f} MB" if count < 1e9 else f"{count / 1e9:.1f} GB"


def describe(timing: Timing) -> str:
    if timing.failure:
        return f"failed ({timing.failure})"
    if timing.stopped_after is not None:
        return f"over {duration(timing.stopped_after)}"
    return (f"{duration(timing.seconds)} "
            f"({duration(timing.cpu_seconds)} CPU, {size(timing.peak_bytes)})")
