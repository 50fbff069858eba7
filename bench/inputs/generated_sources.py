"""C sources made from a seed, so that every machine records the same programs."""

import random
from pathlib import Path

LEVELS = 44
FUNCTIONS_PER_LEVEL = 100
FIRST_LEAF_LEVEL = 23
VERBS = "parse build resolve merge visit encode flush check lookup expand emit fold".split()
NOUNS = "node table request block entry scope token page index frame batch route".split()
STATEMENTS = [
    "sum = sum * N + values[i];",
    "if (values[i] % N == 0) continue;",
    "for (long j = 0; j < N; ++j) values[j] ^= sum >> 3;",
    'sum += snprintf(text, N, "%ld", values[i]);',
    "if (strlen(text) > N) memset(values, 0, N);",
    "switch (values[i]) { case 0: sum /= N; break; case 1: sum -= i; break; case N: return i; }",
    "values[i] = (long)((double)sum / N.5);",
]


def deep_calls(seed: int) -> str:
    """The call graph for workloads/deep_calls.c.

    As in real programs, each function has one usual callee and two rare ones. That gives a few
    hot paths and a long tail of stacks that are seen once.
    """
    rng = random.Random(seed)
    levels = [[f"{rng.choice(VERBS)}_{rng.choice(NOUNS)}_{level}_{index}"
               for index in range(FUNCTIONS_PER_LEVEL)] for level in range(LEVELS)]
    lines = []
    for level in reversed(range(LEVELS)):
        for name in levels[level]:
            if level == LEVELS - 1 or (level >= FIRST_LEAF_LEVEL and rng.random() < 0.08):
                lines.append(f"LEAF({name}, {rng.randrange(2000, 9000)})")
            else:
                callees = ", ".join(rng.sample(levels[level + 1], 3))
                lines.append(f"CALLER({name}, {rng.randrange(4, 60)}, {callees})")
    lines.append(f"static Function* const entries[] = {{{', '.join(levels[0])}}};")
    return "\n".join(lines) + "\n"


def write_small_project(folder: Path, files: int, seed: int) -> None:
    """Many short C files and their Makefile. Each costs three processes: gcc, cc1 and as."""
    rng = random.Random(seed)
    for index in range(files):
        name = f"{rng.choice(VERBS)}_{rng.choice(NOUNS)}_{index}"
        body = "\n    ".join(rng.choice(STATEMENTS).replace("N", str(rng.randrange(2, 99)))
                             for _ in range(rng.randrange(2, 7)))
        (folder / f"{name}.c").write_text(f"""\
#include <stdio.h>
#include <string.h>
long {name}(long* values, long count, char* text) {{
  long sum = 0;
  for (long i = 0; i < count; ++i) {{
    {body}
  }}
  return sum;
}}
""")
    (folder / "Makefile").write_text(
        "all: $(patsubst %.c,%.o,$(wildcard *.c))\n%.o: %.c\n\tgcc -O2 -g -c $<\n")
