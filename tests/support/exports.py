"""Reads each export back into weights by stack, as a tuple of names from the root."""

import collections
import csv
import gzip
import json

from support.programs import hotline


def export(form, folder, *words, **options):
    path = folder / f"out.{form}"
    hotline("export", "--format", form, "-o", path, *words, **options)
    return path


def varints(data):
    value = shift = 0
    for byte in data:
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield value
            value = shift = 0


def message(data):
    """A protobuf message's values by field number."""
    fields, rest = collections.defaultdict(list), iter(data)
    for key in (numbers := varints(rest)):
        value = next(numbers)
        assert key & 7 in (0, 2)
        fields[key >> 3].append(bytes(next(rest) for _ in range(value)) if key & 7 else value)
    return fields


class Pprof:
    def __init__(self, path):
        self.fields = message(gzip.decompress(path.read_bytes()))
        self.strings = [text.decode() for text in self.fields[6]]
        self.mappings, self.locations, self.functions = (
            {item[1][0]: item for item in map(message, self.fields[field])} for field in (3, 4, 5))
        self.types = [(self.text(kind, 1), self.text(kind, 2))
                      for kind in map(message, self.fields[1])]
        self.samples = list(map(message, self.fields[2]))

    def text(self, item, field):
        return self.strings[item[field][0]]

    def lines(self, sample):
        """(function, file, line), root first."""
        lines = [message(line) for location in varints(sample[1][0])
                 for line in self.locations[location][4]]
        return [(self.text(self.functions[line[1][0]], 2), self.text(self.functions[line[1][0]], 4),
                 line[2][0]) for line in reversed(lines)]

    def labels(self, sample):
        return {self.text(label, 1): self.text(label, 2) for label in map(message, sample[3])}


def pprof_stacks(path, value=1):
    profile = Pprof(path)
    for sample in profile.samples:
        yield [line[0] for line in profile.lines(sample)], list(varints(sample[2][0]))[value]


def firefox_stacks(path):
    """For a clock."""
    profile = json.loads(path.read_text())
    for thread in profile["threads"]:
        samples, stacks = thread["samples"], thread["stackTable"]
        weights = samples["weight"] or [profile["meta"]["interval"]] * samples["length"]
        for stack, weight in zip(samples["stack"], weights, strict=True):
            names = []
            while stack is not None:
                function = thread["frameTable"]["func"][stacks["frame"][stack]]
                names.insert(0, thread["stringArray"][thread["funcTable"]["name"][function]])
                stack = stacks["prefix"][stack]
            yield names, round(weight * 1e6)


def speedscope_stacks(path):
    file = json.loads(path.read_text())
    for profile in file["profiles"]:
        for stack, weight in zip(profile["samples"], profile["weights"], strict=True):
            yield [file["shared"]["frames"][frame]["name"] for frame in stack], weight


def trace_events(path, phase):
    return [event for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == phase]


def trace_stacks(path):
    open_slices = collections.defaultdict(list)
    for event in trace_events(path, "X"):
        begin, length = round(event["ts"] * 1000), round(event["dur"] * 1000)
        stack = open_slices[event["pid"], event["tid"]]
        while stack and stack[-1][1] <= begin:
            stack.pop()
        if stack:
            assert begin + length <= stack[-1][1], "slices must nest"
            yield [name for name, _ in stack], -length
        stack.append((event["name"], begin + length))
        yield [name for name, _ in stack], length


def table(folder, name):
    rows = []
    for path in sorted(folder.glob(f"{name}/*/*/*")):
        partition = dict(part.split("=") for part in path.parts[-3:-1])
        with gzip.open(path, "rt", newline="") as file:
            rows += [row | partition for row in csv.DictReader(file)]
    return rows


def tables_stacks(folder):
    names = {row["function_id"]: row["name"] for row in table(folder, "functions")}
    stacks = {row["stack_id"]: row["function_ids"].split() for row in table(folder, "stacks")}
    for sample in table(folder, "samples"):
        yield [names[function] for function in stacks[sample["stack_id"]]], int(sample["period"])


READERS = {"pprof": pprof_stacks, "firefox": firefox_stacks, "speedscope": speedscope_stacks,
           "trace": trace_stacks, "tables": tables_stacks}


def summed(stacks):
    sums = collections.Counter()
    for names, weight in stacks:
        sums[tuple(names)] += weight
    return {stack: weight for stack, weight in sums.items() if weight}


def exported_stacks(form, folder, *words):
    return summed(READERS[form](export(form, folder, *words)))
