"""The recordings that have targets of their own. A workload runs for samples / rate seconds."""

import os
import sys
import tempfile
from pathlib import Path

from bench.inputs import generated_sources, programs
from bench.inputs.programs import COMPILERS_AND_INTERPRETERS, GCC_AND_PYTHON, repeated
from bench.inputs.repetition import repeat_recording
from bench.inputs.store import ROOT, Input, Store, Word, run

HIGH_RATE = 50_000
DWARF_RATE = 4_000
COUNTED = ",".join(["cpu-clock,context-switches,cpu-migrations,page-faults,minor-faults"] * 4)


def sampling(rate: int) -> list[Word]:
    """High rates need a large buffer, which only root may lock by default."""
    return ["-e", "cpu-clock", "-F", rate, *(["-m", "64M"] if os.geteuid() == 0 else [])]


def record_flat(store: Store, output: Path) -> None:
    store.record(output, *sampling(HIGH_RATE), "--",
                 *repeated(COMPILERS_AND_INTERPRETERS, 2_000_000 / HIGH_RATE))


def record_deep(store: Store, output: Path) -> None:
    store.record(output, *sampling(HIGH_RATE), "-g", "--",
                 store.get(programs.DEEP_CALLS), 1_000_000 / HIGH_RATE)


def record_build(store: Store, output: Path) -> None:
    with tempfile.TemporaryDirectory() as project:
        generated_sources.write_small_project(Path(project), 2000, programs.SEED)
        store.record(output, *sampling(25_000), "-a", "-g", "--",
                     "make", "-s", "-j", os.cpu_count() or 1, "-C", project)


def record_dwarf(store: Store, output: Path) -> None:
    store.record(output, *sampling(DWARF_RATE), "--call-graph", "dwarf", "--",
                 *repeated(GCC_AND_PYTHON, 58_000 / DWARF_RATE))


def record_inlined(store: Store, output: Path) -> None:
    store.record(output, *sampling(DWARF_RATE), "--call-graph", "dwarf", "--",
                 store.get(programs.ANALYSER), 20_000 / DWARF_RATE)


def record_small(store: Store, output: Path) -> None:
    store.record(output, *sampling(1000), "--", *repeated(GCC_AND_PYTHON, 3.5))


def sample_branches(store: Store, output: Path) -> None:
    run("env", f"PYTHONPATH={ROOT / 'tests'}", sys.executable, "-m", "support.sample_trace",
        store.get(programs.STEPPER), store.get(programs.TRACED), 5_000_000 // 32, output)


def record_intervals(store: Store, output: Path) -> None:
    run(store.perf, "stat", "record", "-o", output, "-a", "-I", "1", "-e", COUNTED, "sleep", "20")


def tenfold(original: Input) -> Input:
    return Input(original.name.replace(".data", "-x10.data"), f"ten times {original.title}",
                 lambda store, output: repeat_recording(store.get(original), output, 10))


FLAT = Input("flat.data", "2M samples of compilers and interpreters, no stacks", record_flat)
DEEP = Input("deep.data", "1M samples, 35 frames deep", record_deep)
DEEP_AGAIN = Input("deep-again.data", "another run of deep.data's workload", record_deep)
BUILD = Input("build.data", "system-wide build, 6,000 processes", record_build)
DWARF = Input("dwarf.data", "60,000 DWARF stacks of g++ and Python", record_dwarf)
INLINED = Input("inlined.data", "20,000 DWARF stacks, heavy inlining", record_inlined)
SMALL = Input("small.data", "4,000 samples", record_small)
BRANCHES = Input("branches.data", "5M branch entries of a single-stepped program", sample_branches)
INTERVALS = Input("intervals.data", "20 events on every CPU, each millisecond for 20 s",
                  record_intervals)
