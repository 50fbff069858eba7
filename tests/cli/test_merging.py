"""`report` on many recordings."""

import collections
import shutil

import pytest

from support import perf_data as pd
from support.named_recording import MILLISECOND, NamedRecording, write_recording
from support.programs import HOTLINE, corpus_recording, hotline, hotline_json, run


@pytest.fixture
def fleet(tmp_path):
    return [write_recording(tmp_path / "a", {"main;parse": 3, "main;draw": 1}, host="web1"),
            write_recording(tmp_path / "b", {"main;draw": 2, "main;parse.cold": 4}, host="web2",
                            build=1),
            write_recording(tmp_path / "c", {"main;libz.so!parse": 5}, host="web1")]


def samples(files, *keys, words=()):
    (event,) = hotline_json("report", *files, "-s", ",".join(keys), *words)["events"]
    return sorted((*(row[key] for key in keys), row["samples"]) for row in event["rows"])


def test_code_is_merged_by_name_across_builds(fleet):
    assert samples(fleet, "dso", "symbol") == [
        ("app", "draw", 3), ("app", "main", 0), ("app", "parse", 7), ("libz.so", "parse", 5)]
    assert sorted(hotline("report", *fleet, "--format", "folded").stdout.splitlines()) == [
        f"app;main;draw {3 * MILLISECOND}", f"app;main;parse {12 * MILLISECOND}"]


def test_one_build_under_two_names_is_one_module(tmp_path):
    renamed = NamedRecording(program="app.old")
    renamed.build_id = lambda module: NamedRecording().build_id("app")
    files = write_recording(tmp_path / "a", {"f": 1}), renamed.run("f", 2).write(tmp_path / "b")
    assert samples(files, "dso", "symbol") == [("app", "f", 3)]


def test_host_is_a_key_and_each_host_has_its_own_ids(fleet):
    assert samples(fleet, "host") == [("web1", 9), ("web2", 6)]
    assert samples(fleet, "pid") == [(7, 6), (7, 9)]
    assert samples(fleet[1:2], "host") == [("web2", 6)]
    text = hotline("report", "-i", fleet[0], "-i", fleet[1], "-qs", "host", "--no-children",
                   "-g", "none").stdout
    assert text.split() == ["60.00%", "web2", "40.00%", "web1"]


def test_the_clocks_of_hosts_begin_together(tmp_path):
    late = NamedRecording(host="late")
    late.now = 10**15
    files = [write_recording(tmp_path / "a", {"first": 5, "second": 5}),
             late.run("first", 5).run("second", 5).write(tmp_path / "b")]
    assert samples(files, "symbol", words=["--time", "+0.0045,"]) == [("second", 10)]


def test_recordings_without_stacks_or_samples_take_part(fleet, tmp_path):
    flat = NamedRecording(pd.clock_event()).run("draw", 6).write(tmp_path / "flat")
    empty = NamedRecording().run("f", 0).write(tmp_path / "empty")
    folded = hotline("report", empty, flat, fleet[0], "--format", "folded").stdout
    assert sorted(line.split()[0] for line in folded.splitlines()) == [
        "app;draw", "app;main;draw", "app;main;parse"]


def test_real_recordings_add_up(tmp_path):
    def periods(*files):
        sums = collections.Counter()
        for event in hotline_json("report", *files, "-s", "comm")["events"]:
            for row in event["rows"]:
                sums[event["name"], row["comm"]] += row["period"]
        return sums

    files = [corpus_recording(name, tmp_path) for name in (
        "leader-sampling-dwarf-6.6", "arm64-multi-event-4.0", "tracepoint-damon-5.12")]
    files += [shutil.copy(path, f"{path}.copy") for path in files]
    assert periods(*files) == sum(map(periods, files), collections.Counter())


def test_what_needs_one_recording_is_refused(fleet):
    for flag in ("-b", "--total-cycles", "--gpu-idle"):
        assert "one recording" in hotline("report", *fleet, flag, status=2).stderr


@pytest.mark.parametrize("command", [["report"], ["export", "--format", "svg", "-o", "-"]])
def test_a_file_is_never_counted_twice(fleet, tmp_path, command):
    (tmp_path / "link").symlink_to(fleet[0])
    result = hotline(*command, *fleet, tmp_path / "link", status=2)
    assert "link is given twice" in result.stderr and not result.stdout


def test_more_recordings_than_the_soft_limit_on_open_files(tmp_path):
    first = write_recording(tmp_path / "first", {"f": 1})
    files = [shutil.copy(first, tmp_path / str(number)) for number in range(40)]
    result = run("prlimit", "--nofile=20:", HOTLINE, "report", "--stats", *files)
    assert result.stdout.count("Aggregated stats") == 40
