"""annotate and branch reports, beside perf"""

import platform
import sys
from pathlib import Path

from bench.case import Case
from bench.inputs.recordings import DEEP, INLINED, INLINED_SOURCES
from bench.inputs.store import WORKLOADS, Input, Store, Unavailable, run
from bench.race import EVENT_COUNT, Race

TESTS = WORKLOADS.parents[1] / "tests"
SAMPLES_OF_32_ENTRIES = 5_000_000 // 32
HOTTEST_OF_DEEP = "encode_route_34_74"
FIRST_FUNCTIONS_SAMPLES = r"sed -n '/Source code & Disassembly/{s/.*(\([0-9]*\) samples.*/\1/p;q}'"


def build_stepper(_: Store, output: Path) -> None:
    run("g++", "-O2", TESTS / "tools" / "single_step" / "single_step.cpp", "-o", output)


def build_traced(_: Store, output: Path) -> None:
    if platform.machine() != "x86_64":
        raise Unavailable("the traced program is x86-64 code")
    steps = [source for source in INLINED_SOURCES if source.name != "main.cpp"]
    run("g++", "-std=c++20", "-O2", "-g", "-static", WORKLOADS / "traced.cpp", *steps, "-o", output)


def sample_trace(store: Store, output: Path) -> None:
    run("env", f"PYTHONPATH={TESTS}", sys.executable, "-m", "support.sample_trace",
        store.get(STEPPER), store.get(TRACED), SAMPLES_OF_32_ENTRIES, output)


STEPPER = Input("programs/single_step", "a tracer", build_stepper)
TRACED = Input("programs/traced", "one round of the log analyser", build_traced)
BRANCHES = Input("branches.data", "5M branch entries of a single-stepped program", sample_trace)

ANNOTATE = "annotate -i {input} --stdio"

CASES: list[Case] = [
    Race("annotate-all", INLINED, ANNOTATE, 30, FIRST_FUNCTIONS_SAMPLES),
    Race("annotate-one", DEEP, f"{ANNOTATE} {HOTTEST_OF_DEEP}", 5, FIRST_FUNCTIONS_SAMPLES),
    Race("branches", BRANCHES, "report -i {input} --stdio -b", 10, EVENT_COUNT),
]
