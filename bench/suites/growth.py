"""time and memory at ten times the input"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.case import Bench, Case
from bench.inputs.recordings import DEEP, FLAT, tenfold
from bench.inputs.store import Input
from bench.race import EVENT_COUNT, SCRIPT_SAMPLES, job_of
from bench.suites.reading import CHILDREN, FLAT_REPORT, FOLDED, REPORT, SCRIPT
from bench.table import Row, Verdict, describe
from bench.timing import filtered_output


@dataclass(frozen=True)
class Growth:
    name: str
    input: Input
    line: str
    total: str = EVENT_COUNT

    def rows(self, bench: Bench) -> Iterator[Row]:
        commands = [bench.hotline.command(*bench.words(self.line, source))
                    for source in (self.input, tenfold(self.input))]
        small, large = bench.time(*commands)
        row = Row(self.input.title, job_of(self.line), f"{describe(small)}, then {describe(large)}",
                  target="at most 10×", verdict=Verdict.FAILED)
        if not (small.finished and large.finished):
            yield row
            return
        before, after = (filtered_output(command, self.total, bench.effort.limit)
                         for command in commands)
        if not before or after != str(10 * int(before)):
            yield replace(row, result=f"the total went from {before!r} to {after!r}")
            return
        time, memory = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
        yield replace(row, result=f"{time:.1f}× the time, {memory:.1f}× the memory",
                      verdict=Verdict.of(max(time, memory) <= 10))


CASES: list[Case] = [
    Growth("flat-x10", FLAT, REPORT),
    Growth("deep-flat-x10", DEEP, FLAT_REPORT),
    Growth("deep-children-x10", DEEP, CHILDREN),
    Growth("deep-folded-x10", DEEP, FOLDED),
    Growth("deep-script-x10", DEEP, f"{SCRIPT} --no-inline", SCRIPT_SAMPLES),
]
