"""speed on 1, 2, 4 and more threads"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.case import Bench, Case
from bench.machine import cpu_count
from bench.race import Race, job_of
from bench.suites import reading
from bench.table import Row, Verdict, describe
from bench.timing import filtered_output


def thread_counts() -> list[int]:
    return sorted({1 << power for power in range(cpu_count().bit_length())} | {cpu_count()})


@dataclass(frozen=True)
class Scaling:
    race: Race

    @property
    def name(self) -> str:
        return f"{self.race.name}-threads"

    def rows(self, bench: Bench) -> Iterator[Row]:
        words = bench.words(self.race.line, self.race.input)
        counts = thread_counts()
        timings = bench.time(*(bench.hotline.command(*words, HOTLINE_THREADS=str(count))
                               for count in counts))
        row = Row(self.race.input.title if self.race.input else "", job_of(self.race.line),
                  "; ".join(f"{count}: {describe(run)}" for count, run in zip(counts, timings)))
        one, most = timings[0], timings[-1]
        if not all(timing.finished for timing in timings):
            yield replace(row, verdict=Verdict.FAILED)
            return
        first, second = (filtered_output(run.command, "cksum", bench.effort.limit)
                         for run in (one, most))
        if not first or first != second:
            yield replace(row, result="the output depends on the threads", verdict=Verdict.FAILED)
        else:
            yield replace(row, result=f"{one.seconds / most.seconds:.1f}× on {counts[-1]}")


CASES: list[Case] = [Scaling(case) for case in reading.CASES if isinstance(case, Race)]
