"""annotate and branch reports, beside perf"""

from bench.case import Case
from bench.inputs.recordings import BRANCHES, DEEP, INLINED
from bench.race import EVENT_COUNT, Race

HOTTEST_OF_DEEP = "encode_route_34_74"
FIRST_FUNCTIONS_SAMPLES = r"sed -n '/Source code & Disassembly/{s/.*(\([0-9]*\) samples.*/\1/p;q}'"
ANNOTATE = "annotate -i {input} --stdio"

CASES: list[Case] = [
    Race("annotate-all", INLINED, ANNOTATE, 30, FIRST_FUNCTIONS_SAMPLES),
    Race("annotate-one", DEEP, f"{ANNOTATE} {HOTTEST_OF_DEEP}", 5, FIRST_FUNCTIONS_SAMPLES),
    Race("branches", BRANCHES, "report -i {input} --stdio -b", 10, EVENT_COUNT),
]
