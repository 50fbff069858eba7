"""`report --gpu-idle`, and how GPU files line up with a recording."""

import calendar
import io
import struct

import pytest
from pytest import approx

from bench.inputs.oa_writer import TGL, Writer
from support.counting import need, stat
from support.perf_data import Recording, clock_event
from support.programs import hotline, hotline_json
from support.script_text import gpu_log, running, sample, waiting

NOON = calendar.timegm((2024, 3, 1, 12, 0, 0))
# The axis begins at the first sample.
START = sample(100, ["main"], period=1)


@pytest.fixture
def inputs(tmp_path):
    def save(text, *loads):
        (tmp_path / "run.txt").write_text(START + text)
        (tmp_path / "gpu.csv").write_text(gpu_log(*loads))
        return "report", "--gpu-idle", "-i", tmp_path / "run.txt", "--gpu", tmp_path / "gpu.csv"
    return save


def shares(report):
    return [(row["name"], round(row["idle_share"], 2), round(row["busy_share"], 2))
            for row in report["functions"] if row["name"] != "main"]


def stretches(report):
    return [(round(each["begin_s"], 1), round(each["end_s"], 1)) for each in report["stretches"]]


def phases(*names, **who):
    return "".join(running(100 + second, 101 + second, ["main", name], **who)
                   for second, name in enumerate(names))


def test_the_cause_ranks_first_though_another_function_is_hotter(inputs):
    text = phases("launch", "decode", "launch", "launch") + phases(*["spin"] * 4, tid=8)
    words = inputs(text, [95, 3, 90, 99])
    report = hotline_json(*words)
    assert (report["idle_s"], report["busy_s"]) == (approx(1), approx(3, abs=0.01))
    assert shares(report) == [("decode", 0.5, 0), ("spin", 0.5, 0.5), ("launch", 0, 0.5)]
    assert stretches(report) == [(1, 2)]

    lines = hotline(*words).stdout.splitlines()
    assert "The source shows nothing shorter than 1 s" in lines[1]
    assert lines[4].split() == ["50.0%", "0.0%", "decode", "(app)"]
    assert "gpu.csv is assumed to start with the recording" in lines[-1]
    csv = hotline(*words, "--format", "csv").stdout.splitlines()
    assert csv[1].endswith(",decode,app,false,,0.500000,0.000000")


def test_a_wait_is_named_by_its_caller_and_idle_threads_are_left_out(inputs):
    text = (waiting(100, 101, ["main", "synchronize"], "ioctl")
            + waiting(101, 102, ["main", "load"])
            + waiting(100, 102, ["watch"], "poll", tid=8))
    report = hotline_json(*inputs(text, [95, 3]))
    assert shares(report) == [("load", 1, 0), ("synchronize", 0, 1)]
    assert (report["functions"][0]["waiting"], report["functions"][0]["waits_in"]) == (True, "read")
    assert "1 thread that waits alike" in report["notes"][0]


def test_a_wait_is_split_between_the_states(inputs):
    text = running(100, 100.5, ["launch"]) + waiting(100.5, 102, ["load"])
    assert shares(hotline_json(*inputs(text, [95, 3]))) == [("load", 1, 0.5), ("launch", 0, 0.5)]


def test_steady_work_is_not_blamed_when_other_work_stops(inputs):
    text = phases("launch") + phases("spin", "spin", tid=8)
    report = hotline_json(*inputs(text, [95, 3]))
    assert not any(row["stands_out"] for row in report["functions"])
    assert report["notes"] == ["No function or wait stands out while the GPU is idle."]


def test_a_gap_is_unknown_and_not_idle(inputs):
    report = hotline_json(*inputs(phases("launch", "secret", "decode"), [95, None, 3]))
    assert [round(report[key], 1) for key in ("idle_s", "busy_s", "unknown_s")] == [1, 1, 1]
    assert "secret" not in [row["name"] for row in report["functions"]]


def test_each_gpu_is_judged_apart(inputs):
    report = hotline_json(*inputs(phases("first", "second"), [0, 0], [90, 0], [0, 90]))
    never_busy, one, other = report["gpus"]
    assert never_busy["functions"][0]["busy_share"] is None
    assert (shares(one)[0], shares(other)[0]) == (("second", 1, 0), ("first", 1, 0))
    assert report["device"] == one["device"]


@pytest.mark.parametrize("words, expected", [
    ([], [(2, 3)]),
    (["--idle-below", "10.5"], [(1, 3)]),
    (["--idle-below", "50%"], [(1, 4)]),
    (["--gpu-offset", "0.5"], [(2.5, 3.5)]),
    (["--gpu-offset", "-1"], [(1, 2)]),
    (["--time", "102.5,"], [(2.5, 3)]),
])
def test_threshold_offset_and_time(inputs, words, expected):
    assert stretches(hotline_json(*inputs(phases(*"abcd"), [95, 10, 9, 40]), *words)) == expected


def clocked_recording(path, wall_second=NOON, first_second=100, clock=1):
    """Four seconds, of which the first began at `wall_second`."""
    data = Recording(clock_event(clock_id=clock))
    data.features[29] = struct.pack("<IIQQ", 1, clock, (wall_second - 30) * 10**9,
                                    (first_second - 30) * 10**9)
    for step in range(41):
        data.sample(7, 0x1000, period=10**8, time=first_second * 10**9 + step * 10**8)
    return data.write(path)


@pytest.mark.parametrize("hours_east, zone, words", [
    (0, "UTC0", []),
    (2, "EET-2", []),
    (-5.5, "UTC0", ["--gpu-zone", "-05:30"]),
    (0, "EET-2", ["--gpu-zone", "UTC"]),
])
def test_timestamps_line_up_with_the_clock_reference(tmp_path, hours_east, zone, words):
    data = clocked_recording(tmp_path / "perf.data", NOON + 2 - round(hours_east * 3600))
    (tmp_path / "gpu.csv").write_text(gpu_log([0, 0, 90, 0, 90, 90, 0, 0]))
    report = hotline_json("report", "--gpu-idle", "-i", data, "--gpu", tmp_path / "gpu.csv", *words,
                          env={"TZ": zone})
    assert stretches(report)[0] == (1, 2)
    assert (round(report["idle_s"], 3), round(report["busy_s"], 3)) == (1, 3)
    assert "is lined up by its timestamps" in report["alignment"][0]


def oa_recording(folder, loads):
    """Its seconds begin at 1000 on the CPU's clock."""
    (folder / "oa-own.xml").write_text(
        '<metrics><set name="Own" symbol_name="Own" hw_config_guid="1"><counter name="Busy" '
        'symbol_name="GpuBusy" data_type="float" units="percent" '
        'equation="A 0 READ 100 UMUL GPU_CLOCK 0 READ FDIV"/></set></metrics>')
    writer = Writer(io.BytesIO(), TGL)
    writer.header("Own", "1")
    for load in [*loads, 0]:
        writer.correlate()
        writer.report()
        writer.advance(writer.step(TGL.timestamp_hz, 10**9, {"A0": load * 10**7}))
    (folder / "oa.record").write_bytes(writer.file.getvalue())
    return "--gpu", folder / "oa.record", "--metrics-dir", folder


@pytest.mark.parametrize("clock, words, idle, told", [
    (1, [], (1, 2), "on the monotonic clock"),
    (7, ["--gpu-clock", "boot"], (1, 2), "on the boot clock"),
    (7, [], (2, 3), "assumed to start with the recording, which is not on the monotonic clock"),
])
def test_an_oa_recording_lines_up_on_its_clock(tmp_path, clock, words, idle, told):
    data = clocked_recording(tmp_path / "perf.data", first_second=1001, clock=clock)
    report = hotline_json("report", "--gpu-idle", "-i", data, *words,
                          *oa_recording(tmp_path, [90, 90, 5, 90, 90, 90]))
    assert stretches(report) == [idle]
    assert told in report["alignment"][0]


def test_a_log_of_another_time_is_not_forced_to_fit(tmp_path):
    data = clocked_recording(tmp_path / "perf.data", NOON - 3604)
    (tmp_path / "gpu.csv").write_text(gpu_log([0, 90]))
    text = hotline("report", "--gpu-idle", "-i", data, "--gpu", tmp_path / "gpu.csv",
                   env={"TZ": "UTC0"}).stdout
    assert "its load during the recording is unknown" in text
    assert "That puts all of it 3600 s after the recording" in text


def test_a_log_alone_gives_the_stretches(tmp_path):
    (tmp_path / "gpu.csv").write_text(gpu_log([90, 0, 0, 90]))
    report = hotline_json("report", "--gpu-idle", "--gpu", "gpu.csv", cwd=tmp_path)
    assert (stretches(report), report["functions"]) == ([(1, 3)], [])


@pytest.mark.parametrize("words, status, message", [
    (["--gpu-idle"], 1, "the recording has no GPU load"),
    (["--gpu-idle", "--gpu", "gpu.csv", "-s", "comm"], 2, "--sort does not apply"),
    (["--gpu", "gpu.csv"], 2, "--gpu needs --gpu-idle"),
    (["--gpu-idle", "--gpu", "gpu.csv", "--idle-below", "0"], 2, "above 0"),
    (["--gpu-idle", "--gpu", "gpu.csv", "--gpu-zone", "Mars"], 2, "unknown time zone 'Mars'"),
    (["--gpu-idle", "--gpu", "gpu.csv", "--gpu-offset", "nan"], 2, "not a number of seconds"),
])
def test_wrong_use(inputs, tmp_path, words, status, message):
    inputs(phases("a"), [0, 90])
    assert message in hotline("report", "-i", "run.txt", *words, cwd=tmp_path, status=status).stderr


@pytest.mark.parametrize("clock, told", [
    (1, "counts is lined up by its times."), (7, "counts is assumed to start with the recording")])
def test_the_gpus_clock_is_not_that_of_counts(tmp_path, clock, told):
    need("-e", "faults")
    stat("record", "-o", tmp_path / "counts", "-I", "10", "-e", "task-clock", "true")
    clocked_recording(tmp_path / "perf.data", clock=clock)
    assert told in hotline("html", "perf.data", "--stat", "counts", "--gpu-clock", "boottime",
                           cwd=tmp_path).stderr
