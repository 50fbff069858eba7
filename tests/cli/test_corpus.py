"""Every real recording opens, with the counts that perf gives where perf can read it."""

import collections
import csv

import pytest

from support.programs import ROOT, corpus_recording, hotline

MANIFEST = ROOT.parent / "shared/corpus/perf/MANIFEST.tsv"
# No perf reads this one to its end; the manifest's description gives its counts.
DESCRIBED = {"pipe-intel-pt": "11 1542433 cycles"}


def cases():
    if not MANIFEST.exists():
        return [pytest.param("", "", marks=pytest.mark.skip(f"{MANIFEST} is absent"))]
    lines = [line for line in MANIFEST.read_text().splitlines() if not line.startswith("#")]
    found = []
    for row in csv.DictReader(lines, delimiter="\t"):
        name = row["file"].removesuffix(".perf.data.xz")
        cells = [cell for column, cell in row.items()
                 if column.startswith("counts") and not cell.startswith("perf fails")]
        found.append(pytest.param(name, cells[0] if cells else DESCRIBED[name], id=name))
    return found


def tally(text):
    samples, periods = collections.Counter(), collections.Counter()
    for line in text.splitlines():
        period, event = line.split()
        samples[event[:-1]] += 1
        periods[event[:-1]] += int(period)
    return sorted(f"{samples[event]} {periods[event]} {event}" for event in samples)


@pytest.mark.parametrize("name, counts", cases())
def test_counts(name, counts, tmp_path):
    path = corpus_recording(name, tmp_path)
    result = hotline("script", "-f", "--no-itrace", "-F", "event,period", "-i", path)
    if counts == "no samples":
        assert (result.stdout, result.stderr) == ("", "hotline: the recording has no samples\n")
    else:
        assert tally(result.stdout) == sorted(counts.split(" | "))
        assert result.stderr == ""

    piped = hotline("script", "-i", "-", input=path.read_bytes(), text=False,
                    env={"HOTLINE_THREADS": "5"})
    alone = hotline("script", "-i", path, text=False, env={"HOTLINE_THREADS": "1"})
    assert piped.stdout == alone.stdout


def test_tracepoint_fields(tmp_path):
    text = hotline("script", "-i", corpus_recording("tracepoint-damon-5.12", tmp_path)).stdout
    assert text.splitlines()[0].split(maxsplit=4)[4] == (
        "damon:damon_aggregated: target_id=18446623435582458880 nr_regions=8 "
        "94253027950592-94253031862272: 0")


@pytest.mark.parametrize("name, flaw", [("intel-pt", "trace"),
                                        ("arm64-simpleperf-vendor-records", "unknown"),
                                        ("lost-samples-4.4", "lost")])
def test_what_was_skipped_is_told(name, flaw, tmp_path):
    assert flaw in hotline("report", "--stdio", "-i", corpus_recording(name, tmp_path)).stderr
