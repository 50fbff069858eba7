"""recording: complete stacks, file size, overhead and losses"""

import json
import os
import re
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.case import Bench, Case, Figure, Tool
from bench.inputs.programs import (ANALYSER_OBJECT, PYTHON, STEADY, WORD_COUNTS, compile_with,
                                   repeated)
from bench.inputs.recordings import DWARF
from bench.inputs.store import Store, Unavailable, Word, run
from bench.race import Race
from bench.table import Row, Verdict

MEMORY_SECONDS = float(os.environ.get("MEMORY_SECONDS", 40))
PERF_FLAGS = ("-N", "--no-bpf-event", "--call-graph", "dwarf")


@dataclass(frozen=True)
class Recorded:
    output: str
    size: int
    samples: int
    lost: int
    complete: float  # The percentage of samples with a user stack that reach the thread's entry.


def measure(bench: Bench, recording: Path, output: str = "", comm: str = "") -> Recorded:
    """hotline reads every tool's file, so the figures compare what was recorded."""
    text = run(bench.hotline.path, "script", "-i", recording, "--no-inline", "-F", "comm,ip,sym")
    samples = [block.strip() for block in text.split("\n\n") if block.strip()]
    in_user_code = [sample for sample in samples if sample.startswith(comm)
                    and not sample.rpartition("\n")[2].lstrip().startswith("ffff")]
    complete = sum(not sample.endswith("[stack cut]") for sample in in_user_code)
    report = run(bench.hotline.path, "report", "--stdio", "-g", "none", "-i", recording)
    lost = re.search(r"Total Lost Samples: (\d+)", report)
    if not lost or not in_user_code:
        raise Unavailable("the recording has no samples")
    return Recorded(output, recording.stat().st_size, len(samples), int(lost[1]),
                    100 * complete / len(in_user_code))


def record(bench: Bench, tool: Tool, rate: int, command: list[Word], comm: str = "") -> Recorded:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "perf.data")
        flags = () if tool == bench.hotline else PERF_FLAGS
        output = run(tool.path, "record", *flags, "-F", rate, "-o", path, "--", *command)
        return measure(bench, path, output, comm)


def beside_perfs(bench: Bench, figure: Callable[[Tool], str]) -> str:
    return "; ".join(f"{perf.name}, DWARF: {figure(perf)}" for perf in bench.perfs)


def completeness(name: str, title: str, command_of: Callable[[Store], list[Word]],
                 comm: str = "") -> Figure:
    def rows(bench: Bench) -> Iterator[Row]:
        command = command_of(bench.store)
        ours = record(bench, bench.hotline, 999, command, comm).complete
        peers = beside_perfs(
            bench, lambda perf: f"{record(bench, perf, 999, command, comm).complete:.1f}%")
        yield Row(title, "stacks that reach the entry", f"{ours:.1f}%", peers, target="99%",
                  verdict=Verdict.of(ours >= 99))
    return Figure(name, rows)


def link_with_gold(store: Store) -> list[Word]:
    objects = store.get(ANALYSER_OBJECT)
    return repeated([["g++", "-fuse-ld=gold", "-static", objects, "-o", os.devnull]], 2)


def bytes_and_losses(bench: Bench) -> Iterator[Row]:
    command: list[Word] = [bench.store.get(STEADY), 500]
    recorded = {tool: record(bench, tool, 10_000, command)
                for tool in (bench.hotline, *bench.perfs)}

    def size(tool: Tool) -> str:
        return f"{recorded[tool].size / recorded[tool].samples:,.0f}"

    def lost(tool: Tool) -> str:
        return f"{recorded[tool].lost} of {recorded[tool].samples + recorded[tool].lost:,}"

    ours = recorded[bench.hotline]
    yield Row(STEADY.title, "bytes a sample", size(bench.hotline), beside_perfs(bench, size),
              target="under 400", verdict=Verdict.of(ours.size < 400 * ours.samples))
    yield Row(STEADY.title, "samples lost at 10 kHz", lost(bench.hotline),
              beside_perfs(bench, lost), target="none", verdict=Verdict.of(ours.lost == 0))


def slow_down(bench: Bench) -> Iterator[Row]:
    """The workload times itself, in turns with and without each recorder."""
    command: list[Word] = [bench.store.get(STEADY), 100]
    ratios: dict[Tool, list[float]] = {tool: [] for tool in (bench.hotline, *bench.perfs)}
    for _ in range(max(bench.effort.runs, 7)):
        for tool, found in ratios.items():
            found.append(float(record(bench, tool, 1000, command).output) / float(run(*command)))

    def percent(tool: Tool) -> float:
        return 100 * (statistics.median(ratios[tool]) - 1)

    yield Row(STEADY.title, "slow-down at 1 kHz", f"{percent(bench.hotline):.1f}%",
              beside_perfs(bench, lambda perf: f"{percent(perf):.1f}%"), target="2% or less",
              verdict=Verdict.of(percent(bench.hotline) <= 2))


def memory(bench: Bench) -> Iterator[Row]:
    """The recorder's own memory, without the files that it maps, in the second and last quarter."""
    loop = "while :; do ls -l /usr/bin | sort | wc >/dev/null; sleep 0.02; done"
    command = [bench.hotline.path, "record", "-q", "--off-cpu", "-o", os.devnull, "--",
               "timeout", MEMORY_SECONDS + 1, "sh", "-c", loop]
    sizes = []
    with subprocess.Popen(list(map(str, command))) as recorder:
        for _ in range(40):
            time.sleep(MEMORY_SECONDS / 40)
            found = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{recorder.pid}/status").read_text())
            if not found:
                raise Unavailable("hotline could not record")
            sizes.append(int(found[1]) / 1024)
    early, late = statistics.median(sizes[10:20]), statistics.median(sizes[30:])
    yield Row(f"{MEMORY_SECONDS:.0f} s of short-lived processes", "recorder's memory",
              f"{early:.1f} MB, then {late:.1f} MB", target="flat, within 10%",
              verdict=Verdict.of(late <= 1.1 * early))


def entry_offset(path: str) -> int:
    """An ELF file's entry point, from its lowest address."""
    image = Path(path).read_bytes()
    entry, table = struct.unpack_from("<QQ", image, 24)
    segments = struct.iter_unpack("<I12xQ32x", image[table:][:56 * image[56]])
    return int(entry - min(address for kind, address in segments if kind == 1))


def complete_in_samply(samply: Tool, recording: Path) -> float:
    """The percentage of its stacks whose root lies in the first instructions of a program."""
    with tempfile.TemporaryDirectory() as folder:
        run(samply.path, "import", "--save-only", "-o", f"{folder}/p.json", recording)
        profile = json.loads(Path(folder, "p.json").read_text())
    entries = {index: entry_offset(library["path"]) for index, library in enumerate(profile["libs"])
               if os.path.isfile(library["path"])}
    complete = total = 0
    for thread in profile["threads"]:
        frames, roots = thread["frameTable"], list[int]()
        for prefix, frame in zip(thread["stackTable"]["prefix"], thread["stackTable"]["frame"]):
            roots.append(frame if prefix is None else roots[prefix])
        for stack in thread["samples"]["stack"]:
            total += 1
            resource = -1 if stack is None else thread["funcTable"]["resource"][
                frames["func"][roots[stack]]]
            entry = entries.get(thread["resourceTable"]["lib"][resource]) if resource >= 0 else None
            complete += entry is not None and 0 <= frames["address"][roots[stack]] - entry < 96
    return 100 * complete / total


def unwinding(bench: Bench) -> Iterator[Row]:
    recording = bench.store.get(DWARF)
    ours = measure(bench, recording).complete
    theirs = complete_in_samply(bench.samply, recording) if bench.samply else None
    yield Row(DWARF.title, "stacks unwound to the entry", f"{ours:.1f}%",
              "" if theirs is None else f"samply: {theirs:.1f}%", target="samply's",
              verdict=Verdict.NONE if theirs is None else Verdict.of(ours >= theirs))


CASES: list[Case] = [
    completeness("stacks-g++", "g++ -O2",
                 lambda _: repeated([compile_with("g++", "traffic.cpp", "-O2")], 2)),
    completeness("stacks-python", "Python", lambda _: repeated([PYTHON], 2)),
    completeness("stacks-rust", WORD_COUNTS.title, lambda store: [store.get(WORD_COUNTS), 200]),
    completeness("stacks-gold", "the gold linker", link_with_gold, comm="ld"),
    Figure("record-size", bytes_and_losses),
    Figure("record-slow-down", slow_down),
    Race("record-true", None, "record true", 20),
    Figure("record-memory", memory),
    Figure("unwinding", unwinding),
]
