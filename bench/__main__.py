"""Times hotline beside its peers, and prints a Markdown table for each suite."""

import argparse
import importlib
import pkgutil
import shutil
import sys
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path

from bench import suites
from bench.case import Bench, Case, Tool
from bench.inputs.store import ROOT, Store, Unavailable, run
from bench.machine import describe_machine
from bench.table import HEADING, Row, Verdict, markdown, matrix
from bench.timing import Effort

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


@dataclass(frozen=True)
class Suite:
    title: str
    cases: list[Case]
    effort: Effort


def option_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("--hotline", default=str(ROOT / "build/hotline"), help="the binary to measure")
    add("--perfs", nargs="*", metavar="PERF", help="the first one records; none is allowed")
    add("--samply", nargs="?", default=shutil.which("samply"), help="default: the one on PATH")
    add("--suites", nargs="+", choices=SUITES, default=SUITES)
    add("--only", nargs="+", default=["*"], metavar="CASE", help="names, or patterns with *")
    add("--runs", type=int, help="the most runs of a command")
    add("--seconds", type=float, help="repeat a command until its runs add up to this")
    add("--limit", type=float, help="seconds for one run")
    add("--cutoff", type=float, help="stop a peer once it is this many times slower")
    add("--patience", type=float, help="or after this many seconds, if it has lost by the target")
    add("--inputs", type=Path, default=ROOT / "build/bench-inputs", help="made once, then reused")
    add("--list", action="store_true", help="print the names of the cases")
    return parser


def default_perfs() -> list[str]:
    perfs = ["perf"] if shutil.which("perf") else []
    if (launcher := ROOT.parent / "shared/tools/current-perf").exists():
        try:
            perfs.append(run("bash", launcher).strip())
        except Unavailable as error:
            print(f"going on without a current perf: {error}", file=sys.stderr)
    return perfs


def find_tool(program: str) -> Tool:
    """Names a tool by its own word, such as "perf 6.1.187"."""
    if not (found := shutil.which(program)):
        raise Unavailable(f"{program}: no such program")
    return Tool(run(found, "--version").replace(" version", "").strip(), Path(found).absolute())


def set_up(options: argparse.Namespace) -> Bench:
    hotline = find_tool(options.hotline)
    names = default_perfs() if options.perfs is None else options.perfs
    perfs = [find_tool(name) for name in names]
    store = Store(options.inputs, hotline.path, perfs[0].path if perfs else None)
    samply = find_tool(options.samply) if options.samply else None
    return Bench(hotline, perfs, samply, store, Effort())


def chosen_suites(options: argparse.Namespace) -> list[Suite]:
    asked = {field.name: value for field in fields(Effort)
             if (value := getattr(options, field.name)) is not None}
    chosen = []
    for name in options.suites:
        module = importlib.import_module(f"bench.suites.{name}")
        if cases := [case for case in module.CASES
                     if any(fnmatchcase(case.name, pattern) for pattern in options.only)]:
            chosen.append(Suite(f"{name}: {str(module.__doc__).splitlines()[0]}", cases,
                                replace(getattr(module, "EFFORT", Effort()), **asked)))
    return chosen


def run_case(case: Case, bench: Bench) -> list[Row]:
    try:
        return list(case.rows(bench))
    except Unavailable as error:
        return [Row(result=str(error), verdict=Verdict.SKIPPED)]


def run_suite(suite: Suite, bench: Bench) -> set[Verdict]:
    print(f"\n### {suite.title}\n\n{HEADING}", flush=True)
    verdicts, last_rows = set(), {}
    for case in suite.cases:
        for row in run_case(case, replace(bench, effort=suite.effort)):
            print(markdown(case.name, row), flush=True)
            verdicts.add(row.verdict)
            last_rows[case.name] = row
    if summary := matrix(last_rows):
        print(f"\n{summary}")
    return verdicts


def main() -> int:
    parser = option_parser()
    options = parser.parse_args()
    if not (chosen := chosen_suites(options)):
        parser.error(f"no case matches {' '.join(options.only)}; see --list")
    if options.list:
        for suite in chosen:
            print(suite.title, *(case.name for case in suite.cases), sep="\n  ")
        return 0
    try:
        bench = set_up(options)
    except Unavailable as error:
        parser.error(str(error))

    print(f"{bench.hotline.name} on {describe_machine()}")
    verdicts = {verdict for suite in chosen for verdict in run_suite(suite, bench)}
    return 1 if Verdict.FAILED in verdicts or verdicts == {Verdict.SKIPPED} else 0


if __name__ == "__main__":
    sys.exit(main())
