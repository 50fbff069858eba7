"""diff and export"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.case import Bench, Case
from bench.inputs.recordings import DEEP, DEEP_AGAIN, FLAT
from bench.race import Race, each_perf
from bench.table import Row, Verdict, describe
from bench.timing import Command

DIFF = "diff {input} {other}"


def perf_diff(bench: Bench, words: list[str]) -> list[Command]:
    """It has no totals, so it takes neither --children nor --no-children."""
    return each_perf(bench, words[:3])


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
    Race("diff-deep", DEEP, DIFF, 5, other=DEEP_AGAIN),
    Race("diff-deep-self", DEEP, f"{DIFF} --no-children", 5, peers=perf_diff, other=DEEP_AGAIN),
    Race("diff-flat", FLAT, DIFF, 5, other=FLAT),
    *(Export(f"export-{name}", name)
      for name in ("pprof", "firefox", "speedscope", "trace", "svg", "tables")),
    Race("export-samply", DEEP, "export --format firefox -o profile.json -i {input}", 5,
         peers=samply_without_names),
]
