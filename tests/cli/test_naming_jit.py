"""Names of code that a JIT compiler made."""

import os
import struct
import time
from pathlib import Path

import pytest

from support.naming import PID, names, new_recording, script, verdict
from support.perf_data import words

CODE = 0x10000


def record_jit(folder, samples, dump=None, monotonic=True, padding=0):
    """A sample is (time, offset in the code)."""
    data = new_recording()
    if monotonic:
        data.events[0].clock_id = time.CLOCK_MONOTONIC
    data.mmap(PID, CODE, 0x10000, "//anon", time=1)
    if dump:
        header = struct.pack("<6I2Q", 0x4a695444, 1, 40, 62, padding, PID, 0, 0)
        (folder / f"jit-{PID}.dump").write_bytes(header + dump)
        data.mmap(PID, 0x900000, 0x1000, folder / f"jit-{PID}.dump", time=2)
    for when, offset in samples:
        data.sample(PID, CODE + offset, time=when)
    return data.write(folder / "perf.data")


def entry(kind, when, body):
    return struct.pack("<IIQ", kind, 16 + len(body), when) + body


def load(when, offset, size, name, index=0):
    fields = words(0, CODE + offset, CODE + offset, size, index)
    return entry(0, when, fields + name.encode() + bytes(1 + size))


def move(when, old, new, size, index):
    return entry(1, when, words(0, CODE + new, CODE + old, CODE + new, size, index))


def map_path(root):
    (root / "tmp").mkdir()
    return Path(root, f"tmp/perf-{PID}.map")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n\n"])
def test_perf_map(tmp_path, ending):
    lines = ["10000 100 replaced", "0x0000000000010200 0x10 JS:*run /app/a b.js:1:2",
             "not a line", "10040\t20  later", "10300 0 empty", "10400 1"]
    map_path(tmp_path).write_bytes(ending.join(lines).encode())
    recording = record_jit(tmp_path, enumerate([0x3f, 0x40, 0x60, 0x100, 0x20f, 0x300], 10))
    assert names(recording, "--symfs", tmp_path) == [
        "replaced", "later", "replaced", "[unknown]", "JS:*run /app/a b.js:1:2", "[unknown]"]


def test_a_missing_map_is_explained(tmp_path):
    map_path(tmp_path).touch()
    assert "node --perf-basic-prof" in verdict(record_jit(tmp_path, [(10, 0)]), "--symfs", tmp_path)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a link away")
def test_another_users_link_is_not_followed(tmp_path):
    (tmp_path / "private").write_text("10000 100 text\n")
    link = map_path(tmp_path)
    link.symlink_to(tmp_path / "private")
    recording = record_jit(tmp_path, [(10, 0)])
    assert names(recording, "--symfs", tmp_path) == ["text"]
    os.lchown(link, 65534, 65534)
    assert names(recording, "--symfs", tmp_path) == ["[unknown]"]


REUSE = (load(10, 0, 64, "first") + load(11, 64, 64, "steady", index=1)
         + load(100, 16, 32, "second") + move(200, 64, 0, 64, index=1))


def test_jitdump_times_settle_a_reused_address(tmp_path):
    samples = [(50, 20), (60, 70), (99, 20), (100, 20), (150, 70), (250, 20)]
    cut_off = load(300, 0, 64, "unfinished")[:-9]
    assert names(record_jit(tmp_path, samples, REUSE + cut_off)) == [
        "first", "steady", "first", "second", "steady", "steady"]


def test_on_another_clock_a_reused_address_is_not_guessed(tmp_path):
    recording = record_jit(tmp_path, [(50, 20), (60, 70)], REUSE, monotonic=False)
    assert names(recording) == ["[unknown]", "steady"]
    assert "record with -k mono" in verdict(recording)


@pytest.mark.parametrize("padding, shift", [(0, 0), (0xdeadbeef, 0x40)], ids=["plain", "v8"])
def test_jitdump_lines(tmp_path, padding, shift):
    def lines(start, second):
        rows = (struct.pack("<QII", CODE + start + shift, 5, 0) + b"/src/app.js\0"
                + struct.pack("<QII", CODE + start + second + shift, 9, 0) + b"\xff\0")
        return entry(2, 10, words(CODE + start, 2) + rows)

    dump = (entry(2, 10, b"short") + lines(0, 8) + load(10, 0, 64, "run")
            + lines(64, 1 << 40) + load(10, 64, 64, "garbled"))
    recording = record_jit(tmp_path, [(50, 7), (51, 8), (52, 64)], dump, padding=padding)
    places = script(recording, "-F", "ip,srcline").stdout.split()[1::2]
    assert places[:2] == ["app.js:5", "app.js:9"] and "app.js:5" not in places[2:]
