"""diff and export"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.case import Bench, Case
from bench.inputs.recordings import DEEP, FLAT, record_deep
from bench.inputs.store import Input
from bench.race import Race
from bench.table import Row, Verdict, describe
from bench.timing import Command

DEEP_AGAIN = Input("deep-again.data", "another run of deep.data's workload", record_deep)


@dataclass(frozen=True)
class Diff:
    """perf diff has no totals, so it takes neither --children nor --no-children."""

    name: str
    before: Input
    after: Input
    flags: str = ""

    def rows(self, bench: Bench) -> Iterator[Row]:
        (after,) = bench.words("{input}", self.after)

        def peers(bench: Bench, words: list[str]) -> list[Command]:
            return [perf.command(*words[:3]) for perf in reversed(bench.perfs)]

        race = Race(self.name, self.before, f"diff {{input}} '{after}' {self.flags}", 5,
                    peers=peers)
        for row in race.rows(bench):
            yield replace(row, job=f"`diff FILE {Path(after).name} {self.flags}".strip() + "`")


@dataclass(frozen=True)
class Export:
    name: str
    format: str

    def rows(self, bench: Bench) -> Iterator[Row]:
        output = "tables" if self.format == "tables" else "-"
        ours, folded = bench.time(*(bench.hotline.command(*bench.words(line, DEEP)) for line in (
            f"export --format {self.format} -o {output} {{input}}",
            "report --format folded -i {input}")))
        row = Row(DEEP.title, f"`export --format {self.format}`", describe(ours),
                  f"`report --format folded`: {describe(folded)}", target="under 2× the time",
                  verdict=Verdict.FAILED)
        if ours.finished and folded.finished:
            ratio = ours.seconds / folded.seconds
            row = replace(row, result=f"{ratio:.2f}× the time", verdict=Verdict.of(ratio < 2))
        yield row


def samply_without_names(bench: Bench, words: list[str]) -> list[Command]:
    flags = ("--save-only", "-o", "profile.json", words[words.index("-i") + 1])
    return [bench.samply.command("import", *flags)] if bench.samply else []


CASES: list[Case] = [
    Diff("diff-deep", DEEP, DEEP_AGAIN),
    Diff("diff-deep-self", DEEP, DEEP_AGAIN, "--no-children"),
    Diff("diff-flat", FLAT, FLAT),
    *(Export(f"export-{name}", name)
      for name in ("pprof", "firefox", "speedscope", "trace", "svg", "tables")),
    Race("export-samply", DEEP, "export --format firefox -o profile.json -i {input}", 5,
         peers=samply_without_names),
]
