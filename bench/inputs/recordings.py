"""The recordings that suites share. A workload runs for samples / rate seconds of CPU time."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from bench.inputs import generated_sources
from bench.inputs.repetition import repeat_recording
from bench.inputs.store import WORKLOADS, Input, Store, Word, run

SEED = 1
HIGH_RATE = 50_000
DWARF_RATE = 4_000
INLINED_SOURCES = sorted((WORKLOADS / "inlined").glob("*.cpp"))


def compile_with(compiler: str, name: str, *flags: str) -> list[Word]:
    return [compiler, "-std=c++20", *flags, "-c", WORKLOADS / "inlined" / name, "-o", os.devnull]


PYTHON: list[Word] = [sys.executable, WORKLOADS / "interpreted.py"]
PERL: list[Word] = ["perl", WORKLOADS / "interpreted.pl"]
GCC_AND_PYTHON = [compile_with("g++", "traffic.cpp", "-O2"), PYTHON, PYTHON,
                  compile_with("g++", "invent.cpp", "-O2", "-g"), PYTHON]
COMPILERS_AND_INTERPRETERS = [
    *GCC_AND_PYTHON, PERL, compile_with("clang++", "traffic.cpp", "-O2"), PERL, PYTHON,
    compile_with("g++", "rank.cpp", "-O1"), PERL,
    compile_with("clang++", "invent.cpp", "-O3", "-g")]


def repeated(commands: list[list[Word]], cpu_seconds: float) -> list[Word]:
    lines = [shlex.join(map(str, command)) for command in commands]
    return [sys.executable, WORKLOADS / "repeat.py", cpu_seconds, *lines]


def sampling(rate: int) -> list[Word]:
    """High rates need a large buffer, which only root may lock by default."""
    return ["-F", rate, *(["-m", "64M"] if os.geteuid() == 0 else [])]


def build_deep_calls(_: Store, output: Path) -> None:
    (output.parent / "call_graph.inc").write_text(generated_sources.deep_calls(SEED))
    run("gcc", "-O1", "-g", "-fno-inline", "-fno-omit-frame-pointer", "-pthread",
        "-I", output.parent, WORKLOADS / "deep_calls.c", "-o", output)


def build_inlined(_: Store, output: Path) -> None:
    run("g++", "-std=c++20", "-O2", "-g", *INLINED_SOURCES, "-o", output)


def record_flat(store: Store, output: Path) -> None:
    store.record(output, *sampling(HIGH_RATE), "--",
                 *repeated(COMPILERS_AND_INTERPRETERS, 2_000_000 / HIGH_RATE))


def record_deep(store: Store, output: Path) -> None:
    store.record(output, *sampling(HIGH_RATE), "-g", "--",
                 store.get(DEEP_CALLS_PROGRAM), 1_000_000 / HIGH_RATE)


def record_build(store: Store, output: Path) -> None:
    with tempfile.TemporaryDirectory() as project:
        generated_sources.write_small_project(Path(project), 2000, SEED)
        store.record(output, *sampling(25_000), "-a", "-g", "--",
                     "make", "-s", "-j", os.cpu_count() or 1, "-C", project)


def record_dwarf(store: Store, output: Path) -> None:
    store.record(output, *sampling(DWARF_RATE), "--call-graph", "dwarf", "--",
                 *repeated(GCC_AND_PYTHON, 58_000 / DWARF_RATE))


def record_inlined(store: Store, output: Path) -> None:
    store.record(output, *sampling(DWARF_RATE), "--call-graph", "dwarf", "--",
                 store.get(INLINED_PROGRAM), 20_000 / DWARF_RATE)


def record_small(store: Store, output: Path) -> None:
    store.record(output, "-F", 1000, "--", *repeated(GCC_AND_PYTHON, 3.5))


def tenfold(original: Input) -> Input:
    return Input(original.name.replace(".data", "-x10.data"), f"ten times {original.title}",
                 lambda store, output: repeat_recording(store.get(original), output, 10))


DEEP_CALLS_PROGRAM = Input("programs/deep_calls", "4,400 generated functions", build_deep_calls)
INLINED_PROGRAM = Input("programs/inlined", "a C++ log analyser", build_inlined)

FLAT = Input("flat.data", "2M samples of compilers and interpreters, no stacks", record_flat)
DEEP = Input("deep.data", "1M samples, 35 frames deep", record_deep)
BUILD = Input("build.data", "system-wide build, 6,000 processes", record_build)
DWARF = Input("dwarf.data", "60,000 DWARF stacks of g++ and Python", record_dwarf)
INLINED = Input("inlined.data", "20,000 DWARF stacks, heavy inlining", record_inlined)
SMALL = Input("small.data", "4,000 samples", record_small)
