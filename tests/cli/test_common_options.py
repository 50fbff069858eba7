"""What several commands take means the same in each."""

import pytest

from support.named_recording import NamedRecording
from support.programs import hotline


@pytest.fixture
def data(tmp_path):
    recording = NamedRecording().run("main;parse", 3).run("main;draw", 2, pid=8)
    return recording.run("main", 1, pid=9).write(tmp_path / "one.data")


@pytest.mark.parametrize("command", [
    ["report"], ["script"], ["evlist"], ["buildid-list"], ["html", "-o", "-"]])
def test_the_recording_can_be_an_operand(data, command):
    assert hotline(*command, data).stdout == hotline(*command, "-i", data).stdout != ""


@pytest.mark.parametrize("command", [["script"], ["evlist"], ["html"], ["stat", "report"]])
def test_a_second_recording_is_refused_by_name(data, command):
    assert "'other'" in hotline(*command, data, "other", status=2).stderr


@pytest.mark.parametrize("command, flag", [
    ("report", "--percent-limit"), ("annotate", "--percent-limit"), ("diff", "--fail-above"),
    ("html", "--idle-below")])
def test_a_percentage_may_have_its_sign(command, flag):
    hotline(command, flag, "2.5 %", "--help")
    for amiss in ("-1", "nan", "inf", "%"):
        assert f"'{amiss}' is not a percentage" in hotline(command, flag, amiss, status=2).stderr


@pytest.mark.parametrize("command, flag", [
    ("report", "--time-quantum"), ("top", "--delay"), ("record", "--gpu-interval")])
def test_a_length_of_time_takes_any_unit(command, flag):
    for length in ("0.5s", "500 ms", "500000us", "500000000ns"):
        hotline(command, flag, length, "--help")
    assert "'0' is not a length of time" in hotline(command, flag, "0", status=2).stderr


@pytest.mark.parametrize("command", [
    ["record", "-k"], ["gpu", "record", "-k"], ["html", "--gpu-clock"]])
def test_a_clock_has_the_same_names_everywhere(command):
    for name in ("mono", "monotonic", "mono_raw", "monotonic_raw", "boot", "boottime"):
        hotline(*command, name, "--help")


def test_a_tab_can_be_typed_as_a_separator(data):
    for command in (["report", data], ["diff", data, data, "--all"]):
        assert hotline(*command, "-t", r"\t").stdout == hotline(*command, "-t", "\t").stdout


def test_ids_may_have_spaces_between_them(data):
    lines = hotline("script", data, "--pid", "7 9", "-F", "pid").stdout
    assert lines.split() == ["7", "7", "7", "9"]
