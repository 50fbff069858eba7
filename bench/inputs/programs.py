"""The programs that get recorded: those built from workloads/, and command lines of others."""

import os
import platform
import shlex
import sys
from pathlib import Path

from bench.inputs import generated_sources
from bench.inputs.store import ROOT, WORKLOADS, Input, Store, Unavailable, Word, run

SEED = 1
ANALYSER_SOURCES = sorted((WORKLOADS / "inlined").glob("*.cpp"))
WITH_FRAME_POINTERS = ("gcc", "-O1", "-g", "-fno-inline", "-fno-omit-frame-pointer", "-pthread")


def compile_with(compiler: str, name: str, *flags: str) -> list[Word]:
    return [compiler, "-std=c++20", *flags, "-c", WORKLOADS / "inlined" / name, "-o", os.devnull]


def repeated(commands: list[list[Word]], cpu_seconds: float) -> list[Word]:
    lines = [shlex.join(map(str, command)) for command in commands]
    return [sys.executable, WORKLOADS / "repeat.py", cpu_seconds, *lines]


PYTHON: list[Word] = [sys.executable, WORKLOADS / "interpreted.py"]
PERL: list[Word] = ["perl", WORKLOADS / "interpreted.pl"]
GCC_AND_PYTHON = [compile_with("g++", "traffic.cpp", "-O2"), PYTHON, PYTHON,
                  compile_with("g++", "invent.cpp", "-O2", "-g"), PYTHON]
COMPILERS_AND_INTERPRETERS = [
    *GCC_AND_PYTHON, PERL, compile_with("clang++", "traffic.cpp", "-O2"), PERL, PYTHON,
    compile_with("g++", "rank.cpp", "-O1"), PERL,
    compile_with("clang++", "invent.cpp", "-O3", "-g")]


def program(name: str, title: str, *compilation: Word) -> Input:
    def build(_: Store, output: Path) -> None:
        run(*compilation, "-o", output)

    return Input(f"programs/{name}", title, build)


def build_deep_calls(_: Store, output: Path) -> None:
    (output.parent / "call_graph.inc").write_text(generated_sources.deep_calls(SEED))
    run(*WITH_FRAME_POINTERS, "-I", output.parent, WORKLOADS / "deep_calls.c", "-o", output)


def build_traced(_: Store, output: Path) -> None:
    if platform.machine() != "x86_64":
        raise Unavailable("the traced program is x86-64 code")
    steps = [source for source in ANALYSER_SOURCES if source.name != "main.cpp"]
    run("g++", "-std=c++20", "-O2", "-g", "-static", WORKLOADS / "traced.cpp", *steps, "-o", output)


DEEP_CALLS = Input("programs/deep_calls", "4,400 generated functions", build_deep_calls)
TRACED = Input("programs/traced", "one round of the log analyser", build_traced)
ANALYSER = program("inlined", "a C++ log analyser",
                   "g++", "-std=c++20", "-O2", "-g", *ANALYSER_SOURCES)
ANALYSER_OBJECT = program("inlined.o", "an object file to link",
                          "g++", "-std=c++20", "-r", *ANALYSER_SOURCES)
MANY_THREADS = program("many_threads", "short threads",
                       *WITH_FRAME_POINTERS, WORKLOADS / "many_threads.c")
PARSER = program("recursion", "a recursive parser", *WITH_FRAME_POINTERS, WORKLOADS / "recursion.c")
STEADY = program("steady", "a loop 20 frames deep", "gcc", "-O2", WORKLOADS / "steady.c")
STEPPER = program("single_step", "a tracer",
                  "g++", "-O2", ROOT / "tests/tools/single_step/single_step.cpp")
WORD_COUNTS = program("word_counts-g", "a Rust program",
                      "rustc", "-O", "-g", WORKLOADS / "word_counts.rs")
