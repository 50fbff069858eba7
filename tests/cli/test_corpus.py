"""Every real recording opens, with the counts that perf gives where perf can read it."""

import collections
import csv
import re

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
        assert result.stdout == ""
        assert result.stderr.startswith("hotline: the recording has no samples\n")
    else:
        assert tally(result.stdout) == sorted(counts.split(" | "))
        assert not re.search("damaged|cut off|unfinished", result.stderr)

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
    path = corpus_recording(name, tmp_path)
    assert flaw in hotline("report", "--stdio", "-i", path).stderr
    assert flaw in hotline("script", "-F", "period", "-i", path).stderr


@pytest.mark.parametrize("name", ["pipe-features-6.12", "pipe-intel-pt", "pipe-no-attr-ids",
                                  "pipe-throttled-3.4", "pipe-unaligned-records-4.16",
                                  "pipe-uprobe", "pipe-zstd2-dwarf-6.16", "zstd2-6.16"])
def test_cut_short(name, tmp_path):
    whole = corpus_recording(name, tmp_path).read_bytes()

    def samples(size):
        result = hotline("script", "-i", "-", "-F", "tid", "-G", input=whole[:size], text=False,
                         status=None)
        assert result.returncode == 0 or result.stderr.count(b"\n") == 1
        assert size == len(whole) or re.search(b"cut off|cannot read", result.stderr)
        return collections.Counter(result.stdout.split())

    found = [samples(len(whole) * eighths // 8 - 3) for eighths in (2, 4, 6, 7, 8)]
    assert all(fewer <= more for fewer, more in zip(found, found[1:]))
    assert found[-1].total() >= max(1, samples(len(whole)).total() * 0.9)
