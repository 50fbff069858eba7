"""Fuzzes each format in turn, and prints the CPU time, executions and coverage that it got.

usage: python3 -m fuzz.run BUILD_FOLDER SECONDS [FORMAT...]

Each format has a folder BUILD_FOLDER/fuzz/FORMAT, with its corpus, which later runs go on from, and
its log. An input that fails is left there too, and the exit status is then 1.
"""

import lzma
import os
import re
import subprocess
import sys
from pathlib import Path

from fuzz.formats import ENVIRONMENT, FORMATS, prepare, seeds_of
from support.programs import ROOT

LIMITS = ["-timeout=60", "-report_slow_units=5", "-rss_limit_mb=2048", "-malloc_limit_mb=256"]
QUICK = "malloc_context_size=0:quarantine_size_mb=64"  # Trying the input again tells the rest.


def real_seeds(form):
    for pattern in form.real_files:
        for path in sorted((ROOT.parent / "shared/corpus").glob(pattern)):
            content = path.read_bytes()
            if path.suffix == ".xz":
                content = lzma.decompress(content)
            # A text that is cut short is still a good start; a recording loses its description.
            if len(content) < form.longest or b"\0" not in content:
                yield content[:form.longest - 1]


def set_up(form, folder):
    prepare(folder)
    for name in "seeds", "corpus":
        (folder / name).mkdir(exist_ok=True)
    for number, seed in enumerate([*seeds_of(form, folder), *real_seeds(form)]):
        for use in set(map(form.uses.index, form.uses)):
            (folder / f"seeds/{number}-{use}").write_bytes(seed + bytes([use]))
    (folder / "uses").write_text("\n".join(form.uses))
    (folder / form.path).touch()
    if not (folder / "input").exists():
        os.link(folder / form.path, folder / "input")


def fuzz(build, name, seconds):
    form, folder = FORMATS[name], build / "fuzz" / name
    set_up(form, folder)
    command = [build / "tests/fuzz/fuzzer", "corpus", "seeds", *LIMITS, f"-max_len={form.longest}",
               f"-max_total_time={seconds}" if seconds else "-runs=0", "-len_control=0",
               f"-dict={Path(__file__).with_name('words.dict')}", "-close_fd_mask=2",
               "-print_final_stats=1", "-print_funcs=0"]
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log,
                                 env={**os.environ, **ENVIRONMENT, "ASAN_OPTIONS": QUICK})
        _, status, usage = os.wait4(child.pid, 0)
    text = (folder / "log").read_text(errors="replace")
    runs, edges = (([0] + re.findall(pattern, text))[-1]
                   for pattern in (r"executed_units: (\d+)", r" cov: (\d+)"))
    print(f"{name:17}{usage.ru_utime + usage.ru_stime:6.0f} s of CPU {runs:>10} runs {edges:>6} "
          f"edges  {f'FAILED: see {folder}/log' if status else 'ok'}", flush=True)
    if status:
        print(*[line for line in text.splitlines() if not re.match(r"#\d|INFO", line)][-60:],
              sep="\n", file=sys.stderr)
    return status == 0


if __name__ == "__main__":
    build_folder, duration, *names = sys.argv[1:]
    sys.exit(not all([fuzz(Path(build_folder).resolve(), name, int(duration))
                      for name in names or FORMATS]))
