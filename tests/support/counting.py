"""Made-up machines and recordings for stat, and its output taken apart."""

import csv
import functools
import json
import struct

import pytest

from support.perf_data import Recording, counted, record, words
from support.programs import hotline


def stat(*words, **options):
    """What stat printed."""
    return hotline("stat", *words, **options).stderr


def stat_csv(*words, **options):
    return list(csv.reader(stat("-x,", *words, **options).splitlines()))


def stat_json(*words, **options):
    return [json.loads(line) for line in stat("-j", *words, **options).splitlines()]


@functools.cache
def counts(*words):
    result = hotline("stat", "-x,", *words, "true", status=None)
    return result.returncode == 0 and "<not" not in result.stderr


def need(*words):
    if not counts(*words):
        pytest.skip(f"stat {' '.join(words)} cannot count here")


class Machine:
    """A /sys of plain files. PMUs of type 1 pass their events to the kernel's software PMU."""

    def __init__(self, root, online="0"):
        self.root = root
        self.env = {"HOTLINE_SYSROOT": str(root)}
        self.write("sys/devices/system/cpu/online", online)

    def write(self, relative, text):
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")

    def cpu(self, number, **ids):
        for name, value in ids.items():
            self.write(f"sys/devices/system/cpu/cpu{number}/topology/{name}_id", value)

    def cache(self, cpu, index, level, sharers):
        folder = f"sys/devices/system/cpu/cpu{cpu}/cache/index{index}"
        self.write(f"{folder}/level", level)
        self.write(f"{folder}/shared_cpu_list", sharers)

    def node(self, number, cpus):
        self.write(f"sys/devices/system/node/node{number}/cpulist", cpus)

    def pmu(self, name, type, formats=None, events=None, **files):
        files = {"type": type, **files,
                 **{f"format/{term}": bits for term, bits in (formats or {}).items()},
                 **{f"events/{alias}": terms for alias, terms in (events or {}).items()}}
        for relative, text in files.items():
            self.write(f"sys/bus/event_source/devices/{name}/{relative}", text)


def describe_places(recording, places):
    """places: (socket, die, core) for each CPU"""
    no_lists = struct.pack("<I", 0)
    recording.features[7] = struct.pack("<II", len(places), len(places))
    recording.features[13] = (
        2 * no_lists + b"".join(struct.pack("<ii", core, socket) for socket, _, core in places)
        + struct.pack("<I", 1) + counted("0")
        + b"".join(struct.pack("<i", die) for _, die, _ in places))


def count_recording(path, events, rounds, places=(), tasks=(), interval=0, version="6.1.0",
                    cpu_map=()):
    """rounds: (time, [(event, cpu, thread, value, enabled, running), ...]), as running totals"""
    recording = Recording(*events)
    recording.features[5] = counted(version)
    if places:
        describe_places(recording, places)
    threads = b"".join(struct.pack("<q16s", tid, name.encode()) for name, tid in tasks)
    cpus = struct.pack(f"<HH{len(cpu_map)}H", 0, len(cpu_map), *cpu_map)
    recording.records += [record(73, words(len(tasks)) + threads),
                          record(74, cpus + bytes(-len(cpus) % 8)),
                          record(75, words(3, 0, 1, 1, interval, 2, 1))]
    for time, entries in rounds:
        recording.records += [record(76, struct.pack("<QiIQQQ", recording.id_of(event), *rest))
                              for event, *rest in entries]
        recording.records.append(record(77, words(0 if interval else 1, time)))
    return recording.write(path)
