"""Recordings and logs of stat, as the series that the page draws."""

import time

import pytest

from support.counting import need, stat
from support.programs import BUILD, run, shared

READER = BUILD / "tests" / "tools" / "count_series" / "count_series"


def series(path):
    """{(name, unit): [(begin, end, value), ...]}"""
    found = {}
    for line in run(READER, path).stdout.splitlines():
        name, unit, begin, end, value = line.split("\t")
        found.setdefault((name, unit), []).append((int(begin), int(end), float(value)))
    return found


def series_in(tmp_path, text):
    (tmp_path / "log").write_text(text)
    return series(tmp_path / "log")


def test_a_recording_gives_rates_over_the_time_that_passed():
    found = series(shared("corpus/stat/x86/record/all-interval/stat.data"))
    assert list(found) == [("cpu-clock", "CPUs"), ("context-switches", "/s"), ("page-faults", "/s")]
    assert found["context-switches", "/s"][2] == (437365200, 451478290,
                                                  pytest.approx(61 / 0.01411309))


@pytest.mark.parametrize("layout", [[], ["-B"], ["-x,"], ["-x;"], ["-x\t"], ["-j"]])
def test_a_log_gives_what_its_recording_gives(tmp_path, layout):
    recording = shared("corpus/stat/x86/record/all-interval/stat.data")
    found = series_in(tmp_path, stat("report", "-i", recording, *layout))
    assert found == {key: [pytest.approx(reading, rel=1e-4) for reading in readings]
                     for key, readings in series(recording).items()}


@pytest.mark.parametrize("mode, first, count", [
    ("global", "cpu-clock", 3), ("socket", "S0 cpu-clock", 6), ("die", "S0-D0 cpu-clock", 12),
    ("core", "S0-D0-C0 cpu-clock", 24), ("node", "N0 cpu-clock", 6), ("cpu", "CPU0 cpu-clock", 48),
    ("thread", "python3-570 task-clock", 4), ("percore", "S0-D0-C0 clock-percore", 24)])
def test_perfs_logs_in_every_mode_and_format(mode, first, count):
    for suffix in ("txt", "csv", "json"):
        found = series(shared(f"corpus/stat/x86/live/{mode}-interval.{suffix}"))
        assert len(found) == count and first in {name for name, _ in found}
        assert {len(readings) for readings in found.values()} == {2}


@pytest.mark.parametrize("line", [
    "     2.000000000      1,234,568      cycles    busy #    1.250 GHz          (50.00%)",
    "     2.000000000      1.234.568      cycles    busy #    1,250 GHz",
    "     2.000000000      1\u202f234\u202f568      cycles    busy #    1,250 GHz",
    "\ufeff     2.000000000;1234568;;cycles;busy;10;50,00;1,250;GHz\r",
    '"  2.0","1234568","","cycles","busy","10","50","1.25","GHz"'])
def test_spellings_of_one_line(tmp_path, line):
    assert series_in(tmp_path, f"{line}\n3.5 is what the workload printed\n") == {
        ("cycles in busy", "/s"): [(0, 2 * 10**9, 617284)],
        ("GHz in busy", ""): [(0, 2 * 10**9, 1.25)]}


@pytest.mark.parametrize("layout", [[], ["-x,"], ["-j"]])
def test_further_metrics_are_read(tmp_path, layout):
    (tmp_path / "m.json").write_text("""[
        {"MetricName": "one", "MetricExpr": "1 + 0 * faults", "MetricGroup": "g"},
        {"MetricName": "two", "MetricExpr": "2 + 0 * faults", "MetricGroup": "g"}]""")
    log = stat("report", "-i", shared("corpus/stat/x86/record/all-interval/stat.data"), *layout,
               "--per-core", "--metric-table", tmp_path / "m.json", "-M", "g")
    assert [value for *_, value in series_in(tmp_path, log)["S1-D1-C3 two", ""]] == [2, 2, 2]


@pytest.mark.parametrize("label", ["", "S0,8,", "S0-D0-C1,2,", "CPU3,"])
def test_a_damaged_count_is_reported(tmp_path, label):
    (tmp_path / "log").write_text(f"1.000000000,{label}NaN,msec,cpu-clock,9,100.00,,\n"
                                  f"2.000000000,{label}7,,cs,9,100.00,,\n")
    result = run(READER, tmp_path / "log")
    assert result.stdout.count("\n") == 1 and "1 of its lines" in result.stderr
    assert result.stdout.endswith("\t1000000000\t2000000000\t7\n")


def test_gaps_stay_gaps_and_names_stay_whole(tmp_path):
    assert series_in(tmp_path, """
     1.000000000,Web Content-7,<not counted>,,cpu/event=1,umask=2/,0,100.00,,
     2.000000000,Web Content-7,5,,cpu/event=1,umask=2/,9,100.00,,
""") == {("Web Content-7 cpu/event=1,umask=2/", "/s"): [(10**9, 2 * 10**9, 5)]}


@pytest.mark.parametrize("text, cause", [
    ("", "neither"), ("52,,page-faults,1,100.00,,", "neither"),
    ("1.000000000,3,50,msec,cpu-clock,9,100,00,0,004,CPUs utilized", "LC_ALL=C"),
    ('{"interval" : 1.000000000, "counter-value" : "3,5", "pcnt-running" : 100,00}', "LC_ALL=C"),
    ("1.000000000,<not supported>,,cycles,0,100.00,,", "nothing in it was counted")])
def test_what_cannot_be_read_is_refused(tmp_path, text, cause):
    (tmp_path / "log").write_text(text)
    assert cause in run(READER, tmp_path / "log", status=1).stderr


def test_our_recordings_are_on_the_monotonic_clock(tmp_path):
    need("-e", "faults")
    before = time.monotonic_ns()
    stat("record", "-o", tmp_path / "r", "-I", "10", "-e", "task-clock", "true")
    readings, = series(tmp_path / "r").values()
    assert before < readings[0][0] < readings[-1][1] < time.monotonic_ns()
