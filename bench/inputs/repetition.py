"""Makes a long recording from a short one, as if its workload had been run several times in a row.

Each copy of the records gets later times and new process ids. So samples, processes and mappings
multiply, while the set of distinct functions and stacks stays the same.
"""

import struct
from array import array
from dataclasses import dataclass, field
from pathlib import Path

from bench.inputs.store import Unavailable

MMAP, COMM, EXIT, FORK, SAMPLE, MMAP2, FIRST_TOOL_RECORD = 1, 3, 4, 7, 9, 10, 64
IP_TID_TIME, CALLCHAIN, PERIOD = 0x7, 0x20, 0x100
SAMPLE_TIME_FEATURE = 21


@dataclass
class Places:
    """Indexes of the 64-bit words that differ between copies."""

    times: list[int] = field(default_factory=list)
    id_pairs: list[int] = field(default_factory=list)


def skip_prologue(words: "array[int]") -> int:
    """What perf writes before the workload starts has no time, and is needed only once."""
    at = 0
    while True:
        end = at + (words[at] >> 48) // 8
        if words[at] & 0xFFFFFFFF < FIRST_TOOL_RECORD and words[end - 1]:
            return at
        at = end


def find_places(words: "array[int]", at: int) -> Places:
    places = Places()
    while at < len(words):
        kind, end = words[at] & 0xFFFFFFFF, at + (words[at] >> 48) // 8
        if kind == SAMPLE:
            places.id_pairs.append(at + 2)
            places.times.append(at + 3)
        elif kind < FIRST_TOOL_RECORD:
            places.id_pairs.append(end - 2)
            places.times.append(end - 1)
            if kind in (MMAP, MMAP2, COMM):
                places.id_pairs.append(at + 1)
            elif kind in (FORK, EXIT):
                places.id_pairs += (at + 1, at + 2)
                places.times.append(at + 3)
        at = end
    return places


def moved_features(head: bytes, tail: bytearray, start: int, growth: int, delay: int) -> bytes:
    """The feature sections, which began at offset `start` and now lie `growth` bytes later."""
    present = int.from_bytes(head[72:104], "little")
    for index, feature in enumerate(bit for bit in range(256) if present >> bit & 1):
        offset, = struct.unpack_from("<Q", tail, 16 * index)
        struct.pack_into("<Q", tail, 16 * index, offset + growth)
        if feature == SAMPLE_TIME_FEATURE:
            last_time, = struct.unpack_from("<Q", tail, offset - start + 8)
            struct.pack_into("<Q", tail, offset - start + 8, last_time + delay)
    return bytes(tail)


def repeat_recording(source: Path, output: Path, copies: int) -> None:
    with source.open("rb") as file:
        attr_size, attrs, attrs_size, data, data_size = struct.unpack("<16x5Q", file.read(56))
        file.seek(0)
        head = bytearray(file.read(data))
        words = array("Q")
        words.fromfile(file, data_size // 8)
        tail = bytearray(file.read())
    sample_type, = struct.unpack_from("<Q", head, attrs + 24)
    if attrs_size != attr_size or sample_type & ~(CALLCHAIN | PERIOD) != IP_TID_TIME:
        raise Unavailable(f"{source.name}: only plain samples of one event can be repeated")

    start = skip_prologue(words)
    places = find_places(words, start)
    times = [words[at] for at in places.times]
    time_step = max(times) - min(times) + 1_000_000
    ids = {half for pair in {words[at] for at in places.id_pairs} for half in divmod(pair, 1 << 32)}
    id_step = max(ids - {0xFFFFFFFF}) - min(ids) + 1
    # An exiting thread may have lost its ids, and is then -1 in every copy.
    id_pairs = [at for at in places.id_pairs if 0xFFFFFFFF not in divmod(words[at], 1 << 32)]
    growth = (copies - 1) * (len(words) - start) * 8
    struct.pack_into("<Q", head, 48, data_size + growth)

    with output.open("wb") as file:
        file.write(head)
        file.write(words)
        for _ in range(copies - 1):
            for at in places.times:
                words[at] += time_step
            for at in id_pairs:
                words[at] += id_step << 32 | id_step
            file.write(memoryview(words)[start:])
        file.write(moved_features(head, tail, data + data_size, growth, (copies - 1) * time_step))
