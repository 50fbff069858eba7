"""The benchmark harness gives no credit for a failure, a time-out or a different job."""

import math
import sys
from pathlib import Path

import pytest

from bench.case import Bench, Tool
from bench.inputs.repetition import repeat_recording
from bench.inputs.store import Input, Store, Unavailable
from bench.race import EVENT_COUNT, Race
from bench.table import Row, Verdict, matrix
from bench.timing import Command, Effort, run_once
from support.programs import HOTLINE, ROOT, perf_record, run

REPORT = "echo '# Event count (approx.): 42'"


def race(folder, ours, *peers, speedup=0.0, limit=60, cutoff=math.inf, source=None, **options):
    """The rows of a race between shell scripts."""
    tools = []
    for index, script in enumerate((ours, *peers)):
        path = folder / f"tool{index}"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        tools.append(Tool(path.name, path))
    bench = Bench(tools[0], tools[1:], None, Store(folder, HOTLINE, None),
                  Effort(runs=2, limit=limit, cutoff=cutoff))
    return list(Race("race", source, "report", speedup, EVENT_COUNT, **options).rows(bench))


@pytest.mark.parametrize("speedup, verdict", [(1e-9, Verdict.MET), (1e9, Verdict.MISSED)])
def test_the_ratio_is_judged_by_the_target(tmp_path, speedup, verdict):
    assert race(tmp_path, REPORT, REPORT, speedup=speedup)[0].verdict == verdict


def test_memory_is_judged_in_a_row_of_its_own(tmp_path):
    rows = race(tmp_path, REPORT, REPORT, memory_share=0.1)
    assert [row.verdict for row in rows] == [Verdict.MET, Verdict.MISSED]


def test_a_failing_peer_gives_no_ratio(tmp_path):
    row, = race(tmp_path, REPORT, "echo cannot read >&2; exit 3")
    assert row.peers == "tool1: failed (status 3 cannot read)"
    assert (row.result, row.verdict) == ("no peer to compare with", Verdict.NONE)


@pytest.mark.parametrize("ours", [f"{REPORT}; exit 1", "true", REPORT.replace("42", "41")])
def test_failing_or_doing_less_is_no_win(tmp_path, ours):
    assert race(tmp_path, ours, REPORT)[0].verdict == Verdict.FAILED


def test_a_peer_that_falls_behind_is_stopped(tmp_path):
    row, = race(tmp_path, REPORT, "sleep 600", REPORT, limit=500)
    assert "tool1: over " in row.peers and "over 500" not in row.peers
    assert row.verdict == Verdict.MET


def test_a_peer_is_stopped_at_the_cutoff_and_gives_a_bound(tmp_path):
    row, = race(tmp_path, REPORT, "sleep 600", limit=500, cutoff=3)
    assert row.result.startswith("over ") and row.cell.startswith(">")


def test_a_quick_peer_sets_no_target(tmp_path):
    row, = race(tmp_path, REPORT, REPORT, speedup=1e9, unless_under=100)
    assert (row.target, row.verdict) == ("", Verdict.NONE)


def test_every_tool_gets_a_piped_input_through_a_pipe(tmp_path):
    source = Input("a", "", lambda _, path: path.write_text("42\n"), is_piped=True)
    script = 'test -p /dev/stdin && echo "# Event count (approx.): $(cat)"'
    assert race(tmp_path, script, script, source=source)[0].verdict == Verdict.MET


def test_the_matrix_has_a_line_for_each_job_and_marks_misses():
    rows = {"a@x": Row(cell="3.0×"), "b@y": Row(cell="1.5×", verdict=Verdict.MISSED),
            "a@y": Row(verdict=Verdict.FAILED), "other": Row()}
    assert matrix(rows).splitlines() == [
        "| job | x | y |", "|---|---|---|", "| a | 3.0× | **FAILED** |", "| b |  | **1.5×** |"]


def test_no_run_inherits_a_cache(tmp_path):
    script = f'test -z "$(ls ~)" && touch ~/cache && {REPORT}'
    assert race(tmp_path, script, script)[0].verdict == Verdict.MET


def test_peak_memory_is_the_commands_own():
    ballast = b"x" * 100_000_000
    assert run_once(Command("small", ["true"]), 60).peak_bytes < len(ballast) / 10
    large = Command("large", [sys.executable, "-c", "b'x' * 50_000_000"])
    assert run_once(large, 60).peak_bytes > 50_000_000


def test_an_input_is_made_once_and_never_by_half(tmp_path):
    def interrupted(_, path):
        path.write_text("half")
        raise Unavailable("interrupted")

    store = Store(tmp_path, HOTLINE, None)
    with pytest.raises(Unavailable):
        store.get(Input("a", "", interrupted))
    store.get(Input("a", "", lambda _, path: path.write_text("whole")))
    assert store.get(Input("a", "", interrupted)).read_text() == "whole"


def test_a_repeated_recording_has_the_same_samples_in_later_processes(tmp_path):
    def samples(path: Path):
        lines = run("perf", "script", "-i", path, "-F", "comm,pid,ip,dso").stdout.splitlines()
        return [(int(pid), (comm, *place)) for comm, pid, *place in map(str.split, lines)]

    once = perf_record(tmp_path / "once", "-e", "cpu-clock:u", "--", "sh", "-c",
                       "seq 3000000 | cksum")
    repeat_recording(once, tmp_path / "thrice", 3)
    before, after = samples(once), samples(tmp_path / "thrice")
    assert before and [place for _, place in after] == 3 * [place for _, place in before]
    assert len(dict(after)) == 3 * len(dict(before))


def test_without_perf_a_missing_input_is_skipped_with_its_cause(tmp_path):
    result = run(sys.executable, "-m", "bench", "--hotline", HOTLINE, "--inputs", tmp_path,
                 "--perfs", "--only", "small", cwd=ROOT, status=1)
    assert "| there is no perf to record the input with |  | skipped |" in result.stdout
