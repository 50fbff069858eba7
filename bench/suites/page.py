"""the page: writing it, its size, and its speed in Chromium"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.case import Bench, Case
from bench.inputs.recordings import BUILD, DEEP, tenfold
from bench.inputs.store import ROOT, Input, Unavailable
from bench.race import Race
from bench.suites.reading import FLAT_REPORT
from bench.table import Row, Verdict, describe, duration
from bench.timing import Command

WEB = ROOT / "web"


def perfs_flat_report(bench: Bench, _: list[str]) -> list[Command]:
    return [perf.command(*bench.words(FLAT_REPORT, DEEP)) for perf in bench.perfs]


def measure_in_browser(page: Path) -> tuple[float, dict[str, float]]:
    """Seconds to open it, and to redraw each view for a new selection."""
    if not shutil.which("chromium") or not (WEB / "node_modules").exists():
        raise Unavailable("needs Chromium and tools/install-web")
    script = page.with_name("measure.cjs")
    subprocess.run(["esbuild", WEB / "test" / "measure.ts", "--bundle", "--platform=node",
                    "--external:playwright-core", "--log-level=warning", f"--outfile={script}"],
                   check=True)
    found = json.loads(subprocess.check_output(
        ["node", script, page], env={**os.environ, "NODE_PATH": str(WEB / "node_modules")}))
    return found["opening"] / 1000, {view: ms / 1000 for view, ms in found["selections"].items()}


@dataclass(frozen=True)
class InBrowser:
    name: str
    input: Input
    has_targets: bool

    def judged(self, job: str, figure: str, target: str, is_met: bool) -> Row:
        row = Row(self.input.title, job, figure)
        return replace(row, target=target, verdict=Verdict.of(is_met)) if self.has_targets else row

    def rows(self, bench: Bench) -> Iterator[Row]:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.html"
            words = bench.words("html -i {input} -o", self.input)
            writing, = bench.time(bench.hotline.command(*words, page))
            yield Row(self.input.title, "`html`", describe(writing),
                      verdict=Verdict.NONE if writing.finished else Verdict.FAILED)
            if not writing.finished:
                return
            megabytes = page.stat().st_size / 1e6
            yield self.judged("size", f"{megabytes:.1f} MB", "10 MB", megabytes < 10)
            opening, selections = measure_in_browser(page)
        yield self.judged("first view drawn", duration(opening), "1 s", opening < 1)
        each = ", ".join(f"{view} {duration(time)}" for view, time in selections.items())
        yield self.judged("selection redrawn", each, "100 ms", max(selections.values()) < 0.1)


CASES: list[Case] = [
    Race("page-write", DEEP, "html -i {input} -o page.html", 1, peers=perfs_flat_report),
    InBrowser("page-deep", DEEP, has_targets=True),
    InBrowser("page-build", BUILD, has_targets=False),
    InBrowser("page-deep-x10", tenfold(DEEP), has_targets=False),
]
