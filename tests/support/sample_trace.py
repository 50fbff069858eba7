"""usage: python3 -m support.sample_trace SINGLE_STEP PROGRAM SAMPLES OUTPUT

Writes a recording for the benchmarks: full branch stacks from seeded places in a program's true
trace. Each entry takes its known cost and a seeded delay, as caches would add.
"""

import random
import sys
from pathlib import Path

from support.branch_trace import DEPTH, Trace


def main(single_step, program, samples, output):
    trace, chance = Trace(Path(single_step), Path(program)), random.Random(1)
    entries = [trace.entry(each, each.cycles + int(chance.expovariate(0.2)), chance.random() < 0.03)
               for each in trace.runs]
    starts = (chance.randrange(len(entries) - DEPTH) for _ in range(int(samples)))
    trace.recording(entries[start:start + DEPTH] for start in starts).write(Path(output))


if __name__ == "__main__":
    main(*sys.argv[1:])
