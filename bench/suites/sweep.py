"""every job on every kind of recording

Cases are named JOB@INPUT. A job that no peer has is only timed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.case import Bench, Case
from bench.inputs import assorted
from bench.inputs.gpu_files import SMI_MINUTE
from bench.inputs.store import Input
from bench.race import EVENT_COUNT, Peers, Race, each_perf, no_peers
from bench.timing import Command, Effort

EFFORT = Effort(runs=5, seconds=0.2, limit=30, cutoff=5, patience=1.5)
SPEEDUP, TOO_QUICK_TO_MATTER = 2, 0.020

REPORT = "report -i {input} --stdio"
FLAT = f"{REPORT} --no-children -g none"
SCRIPT = "script -i {input}"
ANNOTATE = "annotate -i {input} --stdio"

PERFS_JOBS = {
    "report": REPORT,
    "flat": FLAT,
    "callers": f"{REPORT} --no-children --no-inline -g caller",
    "hierarchy": f"{FLAT} --hierarchy",
    "by-thread": f"{FLAT} --sort pid,dso",
    "by-time": f"{FLAT} --sort time,symbol",
    "srcline": f"{FLAT} --sort srcline",
    "header": f"{REPORT} --header-only",
    "stats": f"{REPORT} --stats",
    "script": SCRIPT,
    "script-no-inline": f"{SCRIPT} --no-inline --show-mmap-events --show-task-events",
    "script-times": f"{SCRIPT} -F comm,tid,time",
    "script-srcline": f"{SCRIPT} -G -F ip,sym,srcline",
    "annotate": ANNOTATE,
    "diff": "diff {input} {input}",
    "evlist": "evlist -v -i {input}",
    "buildid-list": "buildid-list --with-hits -i {input}",
}
OWN_JOBS = {
    **{f"report-{name}": f"{REPORT} --format {name}" for name in ("json", "csv", "folded")},
    **{f"annotate-{name}": f"{ANNOTATE} --format {name}" for name in ("json", "csv")},
    "gpu-idle": f"{REPORT} --gpu-idle --gpu {{other}} --gpu-offset 0",
    "diff-page": "diff {input} {input} --format json --html page.html",
    "html": "html -i {input}",
    **{f"export-{name}": f"export -i {{input}} --format {name} -o output"
       for name in ("pprof", "firefox", "speedscope", "trace", "svg", "tables")},
}
ANNOTATING = ("annotate", "annotate-json", "annotate-csv")
DIFFING = ("diff", "diff-page")
NOT_FOR_TEXT = (*ANNOTATING, "srcline", "header", "stats", "evlist", "buildid-list",
                *(job for job in PERFS_JOBS if job.startswith("script")))
NOT_FOR_FOLDED = (*NOT_FOR_TEXT, *DIFFING, "export-firefox", "export-trace", "gpu-idle", "by-time")


def sweep_race(name: str, source: Input | None, line: str, peers: Peers = each_perf) -> Race:
    return Race(name, source, line, SPEEDUP, peers=peers, unless_under=TOO_QUICK_TO_MATTER)


def perf_after_inject(bench: Bench, words: list[str]) -> list[Command]:
    """perf reads no jitdump until `perf inject` has run, whose time is not held against it."""
    raw, injected = bench.words("{input} {other}", assorted.NODE_DUMP, assorted.NODE_INJECTED)
    return each_perf(bench, [injected if word == raw else word for word in words])


@dataclass(frozen=True)
class Column:
    name: str
    input: Input
    left_out: tuple[str, ...] = ()
    peers: Peers = each_perf

    def cases(self) -> Iterator[Race]:
        for job, line in (PERFS_JOBS | OWN_JOBS).items():
            if job not in self.left_out:
                peers = self.peers if job in PERFS_JOBS else no_peers
                yield replace(sweep_race(f"{job}@{self.name}", self.input, line, peers),
                              total=EVENT_COUNT if job == "flat" else None,
                              other=SMI_MINUTE if "{other}" in line else None)


COLUMNS = [
    Column("tiny", assorted.TINY),
    Column("rust", assorted.RUST),
    Column("jit-map", assorted.NODE_MAP),
    Column("jitdump", assorted.NODE_DUMP, peers=perf_after_inject),
    Column("recursion", assorted.RECURSION),
    Column("threads", assorted.THREADS),
    Column("zstd", assorted.COMPRESSED),
    Column("pipe", assorted.PIPE, DIFFING),
    Column("tracepoints", assorted.TRACEPOINTS, (*ANNOTATING, "callers")),
    Column("libjvm", assorted.JAVA),
    Column("text", assorted.SCRIPT_TEXT, NOT_FOR_TEXT, no_peers),
    Column("folded", assorted.FOLDED_TEXT, NOT_FOR_FOLDED, no_peers),
]

CASES: list[Case] = [case for column in COLUMNS for case in column.cases()]
