"""report and script, beside perf"""

from bench.case import Case
from bench.inputs.recordings import BUILD, DEEP, DWARF, FLAT, INLINED, SMALL
from bench.race import EVENT_COUNT, SCRIPT_SAMPLES, Race, samply_import

REPORT = "report -i {input} --stdio"
FLAT_REPORT = f"{REPORT} --no-children -g none"
CHILDREN = f"{REPORT} --children -g none --no-inline"
FOLDED = f"{REPORT} --no-children -g folded --no-inline"
SCRIPT = "script -i {input}"

CASES: list[Case] = [
    Race("flat", FLAT, REPORT, 10, EVENT_COUNT),
    Race("deep-flat", DEEP, FLAT_REPORT, 5, EVENT_COUNT),
    Race("deep-children", DEEP, CHILDREN, 50, EVENT_COUNT),
    Race("deep-folded", DEEP, FOLDED, 20, EVENT_COUNT, onlookers=samply_import),
    Race("deep-script", DEEP, f"{SCRIPT} --no-inline", 10, SCRIPT_SAMPLES),
    Race("build", BUILD, REPORT, 20, EVENT_COUNT, memory_share=0.5),
    Race("dwarf-report", DWARF, REPORT, 10, EVENT_COUNT, onlookers=samply_import),
    Race("dwarf-script", DWARF, SCRIPT, 5, SCRIPT_SAMPLES),
    Race("inlined", INLINED, REPORT, 20, EVENT_COUNT, onlookers=samply_import),
    Race("small", SMALL, REPORT, 2, EVENT_COUNT),
]
