"""the commands that read no samples"""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from bench.case import Bench, Case, Figure
from bench.inputs.gpu_files import INTEL_LOG, OA, OA_TINY, SMI_HOUR, SMI_MINUTE
from bench.inputs.recordings import INTERVALS
from bench.race import no_peers
from bench.suites import sweep
from bench.suites.gpu import igt_reader
from bench.suites.sweep import sweep_race
from bench.table import Row, describe
from bench.timing import Command

EFFORT = replace(sweep.EFFORT, runs=9)
FORMATS = ("text", "json", "csv")
GPU_FILES = {"oa-tiny": OA_TINY, "oa": OA, "smi-tiny": SMI_MINUTE, "smi": SMI_HOUR,
             "intel-json": INTEL_LOG}


def record_then_report(bench: Bench, _: list[str]) -> list[Command]:
    script = "{0} record --call-graph dwarf true && {0} report --stdio"
    return [Command(perf.name, ["sh", "-c", script.format(shlex.quote(str(perf.path)))])
            for perf in bench.perfs]


def kernel_symbols(bench: Bench) -> Iterator[Row]:
    """No tool names a kernel sample of perf's in less."""
    timing, = bench.time(Command("cat", ["cat", "/proc/kallsyms"]))
    yield Row(job="`cat /proc/kallsyms`", result=describe(timing))


CASES: list[Case] = [
    Figure("kallsyms", kernel_symbols),
    sweep_race("list", None, "list"),
    sweep_race("list-sw", None, "list sw"),
    sweep_race("list-json", None, "list --json"),
    *(sweep_race(f"doctor-{name}", None, f"doctor --format {name}", no_peers) for name in FORMATS),
    sweep_race("stat", None, "stat true"),
    sweep_race("stat-csv", None, "stat -x, true"),
    sweep_race("stat-json", None, "stat -j true"),
    sweep_race("stat-record", None, "stat record true"),
    sweep_race("stat-report-text", INTERVALS, "stat report -i {input}"),
    sweep_race("stat-report-json", INTERVALS, "stat -j report -i {input}"),
    sweep_race("record", None, "record true"),
    sweep_race("record-all", None, "record -a true"),
    sweep_race("record-zstd", None, "record -z true"),
    sweep_race("record-tracepoint", None, "record -e sched:sched_switch -a true"),
    sweep_race("run", None, "run true", record_then_report),
    *(sweep_race(f"gpu-{name}@{column}", source, f"gpu report {{input}} --format {name}", no_peers)
      for column, source in GPU_FILES.items() for name in FORMATS),
    *(case for column, source in (("oa-tiny", OA_TINY), ("oa", OA)) for case in (
        sweep_race(f"gpu-spans@{column}", source, "gpu report -c all {input}", igt_reader),
        sweep_race(f"gpu-reports@{column}", source, "gpu report -c all -r {input}", igt_reader),
        sweep_race(f"gpu-summary@{column}", source, "gpu report --summary {input}", no_peers),
        *(sweep_race(f"gpu-reports-{name}@{column}", source,
                     f"gpu report -c all -r --format {name} {{input}}", no_peers)
          for name in ("json", "csv")))),
]
