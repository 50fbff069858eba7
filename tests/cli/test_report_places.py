"""report --sort core, die and node."""

import struct

import pytest

from support.counting import describe_places
from support.perf_data import Recording, counted, words
from support.programs import hotline, hotline_json


@pytest.fixture
def recorded(tmp_path):
    """CPU N has a period of 2^N. Core and die ids repeat, and CPU 5 is not described."""
    recording = Recording()
    describe_places(recording, [(0, 0, 7), (1, 0, 7), (0, 0, 7), (0, 1, 7), (0, 0, 70_000)])
    recording.features[14] = struct.pack("<I", 2) + b"".join(
        struct.pack("<I", node) + words(0, 0) + counted(cpus)
        for node, cpus in ((0, "0,2,4"), (12, "1,3")))
    for cpu in range(6):
        recording.sample(1, 0x1000, period=1 << cpu, cpu=cpu)
    return recording.write(tmp_path / "perf.data")


@pytest.mark.parametrize("keys, rows", [
    ("core", [(None, 32), ("S0-D0-C70000", 16), ("S0-D1-C7", 8), ("S0-D0-C7", 5), ("S1-D0-C7", 2)]),
    ("die", [(None, 32), ("S0-D0", 21), ("S0-D1", 8), ("S1-D0", 2)]),
    ("node", [(None, 32), (0, 21), (12, 10)]),
    ("node,socket", [(None, None, 32), (0, 0, 21), (12, 0, 8), (12, 1, 2)])])
def test_rows(recorded, keys, rows):
    found = hotline_json("report", "-i", recorded, "-s", keys)["events"][0]["rows"]
    assert [tuple(row[key] for key in [*keys.split(","), "period"]) for row in found] == rows


def test_columns_in_order_of_place(recorded):
    text = hotline("report", "-i", recorded, "--stdio", "-F", "die,node,period").stdout
    assert [line.split() for line in text.splitlines() if line and line[0] != "#"] == [
        ["S0-D0", "000", "21"], ["S0-D1", "012", "8"], ["S1-D0", "012", "2"], ["?", "?", "32"]]
