"""stat report: perf's recordings, made-up ones with known answers, and ours in perf."""

import json
import re

import pytest

from support.counting import count_recording, need, stat, stat_csv, stat_json
from support.perf_data import Event, Recording, clock_event
from support.programs import current_perf, hotline, may_record, run, shared

SECOND = 10**9
MODES = {"global": [], "socket": ["--per-socket"], "die": ["--per-die"], "core": ["--per-core"],
         "node": ["--per-node"], "cpu": ["-A"]}
RECORDINGS = ["x86/record/all", "x86/record/by-core", "x86/record/some-cpus", "x86/record/task",
              "x86-four-nodes/record/all", "arm64/record/all"]
CYCLES, INSTRUCTIONS = Event("cycles"), Event("instructions", config=1)


def without_warnings(text):
    # Without a clock to divide by, perf gives 0 "Ghz".
    return re.sub(r"^(warning|hotline): .*\n", "", text, flags=re.M).replace('"Ghz"', '""')


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_mode_prints_what_perf_printed(name):
    folder = shared(f"corpus/stat/{name}")
    cases = {**{f"{mode}.txt": flags for mode, flags in MODES.items()},
             "die.csv": ["--per-die", "-x,"], "die.json": ["--per-die", "-j"]}
    for saved, flags in cases.items():
        ours = stat("report", "-i", folder / "stat.data", *flags)
        assert without_warnings(ours) == without_warnings((folder / saved).read_text()), saved


@pytest.mark.parametrize("mode", MODES)
def test_intervals_have_perfs_counts(mode):
    folder = shared("corpus/stat/x86/record/all-interval")

    def counts_of(text):
        return [line[1:].partition("#")[0].rstrip() for line in text.splitlines()]

    ours = stat("report", "-i", folder / "stat.data", *MODES[mode])
    assert counts_of(ours) == counts_of((folder / f"{mode}.txt").read_text())


def test_interval_metrics_use_the_time_that_passed():
    rows = stat_csv("report", "-i", shared("corpus/stat/x86/record/all-interval/stat.data"))
    # The last interval took 14.1 ms of the nominal 200.
    assert rows[6][6:] == ["13.730", "CPUs utilized"]
    assert rows[7][6:] == ["314.792", "/sec"]


def test_multiplexed_counts_are_scaled_for_each_cpu(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [
        (SECOND, [(0, 0, 0, 1000, 100, 100), (0, 1, 0, 10, 100, 10)])])
    assert stat_csv("report", "-i", path)[0][:5] == ["1100", "", "cycles", "110", "55.00"]
    assert stat_csv("report", "-i", path, "--no-scale")[0][0] == "1010"
    assert "(55.00%)" in stat("report", "-i", path)


def test_a_cpu_that_did_not_count_leaves_its_socket_counted(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [
        (SECOND, [(0, 0, 0, 0, 0, 0), (0, 1, 0, 7, 9, 9), (0, 2, 0, 0, 0, 0)])],
        places=[(0, 0, 0), (0, 0, 1), (1, 0, 0)])
    rows = stat_csv("report", "-i", path, "--per-socket")
    assert [row[:3] for row in rows] == [["S0", "2", "7"], ["S1", "1", "<not counted>"]]


def test_a_count_without_a_time_is_kept(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [(SECOND, [(0, 0, 0, 7, 0, 0)])])
    assert stat_csv("report", "-i", path)[0][0] == "7"


def test_large_ids_and_4096_cpus(tmp_path):
    places = [(cpu // 512 * 70_000, cpu // 256 % 2 * 300, cpu // 2 * 1000) for cpu in range(4096)]
    path = count_recording(tmp_path / "r", [CYCLES], [
        (SECOND, [(0, cpu, 0, cpu, 1, 1) for cpu in range(4096)])], places=places)
    cores = stat_csv("report", "-i", path, "--per-core")
    assert [row[:3] for row in cores] == [
        ["S{}-D{}-C{}".format(*places[cpu]), "2", str(2 * cpu + 1)] for cpu in range(0, 4096, 2)]
    assert stat_csv("report", "-i", path, "-A")[-1][:2] == ["CPU4095", "4095"]
    assert [row[:2] for row in stat_csv("report", "-i", path, "--per-node")] == [["N?", "4096"]]


def test_old_perf_numbered_cpus_by_their_place_in_the_map(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [(SECOND, [(0, 1, 0, 5, 1, 1)])],
                           version="5.15.3", cpu_map=[4, 13])
    assert stat_csv("report", "-i", path, "-A")[0][:2] == ["CPU13", "5"]


def test_thread_names_stay_text(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [
        (SECOND, [(0, -1, 0, 1, 1, 1), (0, -1, 1, 2, 1, 1)])], tasks=[('=a,"b', 5), ("\x1b[2J", 6)])
    report = ("report", "-i", path, "--per-thread")
    assert [row[:2] for row in stat_csv(*report)] == [["\\x1b[2J-6", "2"], ["'=a,\"b-5", "1"]]
    assert [row["thread"] for row in stat_json(*report)] == ["\x1b[2J-6", '=a,"b-5']
    assert "\x1b" not in stat(*report)


@pytest.fixture
def pipeline(tmp_path):
    events = [CYCLES, INSTRUCTIONS, Event("branches", config=4), Event("branch-misses", config=5),
              clock_event()]
    values = [4000, 6000, 1000, 25, 2000]
    return count_recording(tmp_path / "r", events, [
        (step * 4000, [(event, cpu, 0, step * value, step, step)
                       for event, value in enumerate(values) for cpu in (0, 1)])
        for step in (1, 2)], places=[(0, 0, 0), (1, 0, 0)], interval=1)


def test_derived_metrics(pipeline):
    assert [row[6:] for row in stat_csv("report", "-i", pipeline)[:5]] == [
        ["2.000", "GHz"], ["1.50", "insn per cycle"], ["500.000", "M/sec"],
        ["2.50", "of all branches"], ["1.000", "CPUs utilized"]]


@pytest.mark.parametrize("mode", [*MODES.values(), ["--per-cluster"], ["--per-cache"]])
def test_metric_only_in_every_mode_and_format(pipeline, mode):
    report = ("report", "-i", pipeline, "--metric-only", *mode)
    heading, *rows = stat_csv(*report)
    assert {dict(zip(heading, row, strict=True))["insn per cycle"] for row in rows} == {"1.50"}
    assert [line["insn per cycle"] for line in stat_json(*report)] == [1.5] * len(rows)
    heading, line, *_ = stat(*report).splitlines()
    assert line[:heading.index("insn per cycle") + len("insn per cycle")].endswith(" 1.50")


def test_metrics_from_a_table(pipeline, tmp_path):
    table = tmp_path / "metrics.json"
    table.write_text(json.dumps([
        {"MetricName": "per_socket", "MetricExpr": "cycles / #num_packages", "MetricGroup": "Mine"},
        {"MetricName": "share", "MetricExpr": "per_socket / instructions", "ScaleUnit": "100%",
         "MetricGroup": "Other;Mine"},
        {"MetricName": "unknown", "MetricExpr": "cycles + NaN * #target_cpu",
         "MetricGroup": "Mine"}]))
    report = ("report", "-i", pipeline, "--metric-table", table, "-M", "mine")
    assert [row[6:] for row in stat_csv(*report)[:3]] == [
        ["4000.00", "per_socket"], ["33.33", "%  share"], ["", "unknown"]]
    assert stat_json(*report)[2]["metric-value"] is None
    table.write_text('[{"MetricName": "mine", "MetricExpr": "cycles / #nosuch"}]')
    assert "needs #nosuch" in stat(*report, status=1)
    assert "were not all counted" in stat("report", "-i", pipeline, "-M", "cache", status=1)


def test_long_reports_do_not_depend_on_threads(tmp_path):
    path = count_recording(tmp_path / "r", [CYCLES], [
        (step, [(0, cpu, 0, step * step, step, step) for cpu in range(64)])
        for step in range(1, 400)], interval=1)
    one, many = (stat("report", "-i", path, "-x,", env={"HOTLINE_THREADS": n}) for n in "15")
    assert one == many
    assert [int(line.split(",")[1]) for line in one.splitlines()] == [
        64 * (2 * step - 1) for step in range(1, 400)]


def test_a_cut_recording_gives_its_whole_rounds(pipeline):
    whole = pipeline.read_bytes()
    pipeline.write_bytes(whole[:whole.rindex(b"\x4d\0\0\0\0\0\x18\0") - 20])
    assert stat("report", "-i", pipeline).count("0.000004000") == 5
    assert "0.000008000" not in stat("report", "-i", pipeline)


def test_samples_are_refused(tmp_path):
    recording = Recording()
    recording.sample(1, 0x1000)
    assert "hotline report" in stat("report", "-i", recording.write(tmp_path / "r"), status=1)


@pytest.mark.parametrize("flags", [[], ["-a", "--per-core"], ["-C", "0", "-A"], ["-a", "-I", "20"]])
@pytest.mark.parametrize("find_perf", [lambda: "perf", current_perf], ids=["6.1", "current"])
def test_files_go_both_ways(tmp_path, flags, find_perf):
    need("-a", "-e", "cs")
    if not may_record():
        pytest.skip("perf may not count here")
    perf, path = find_perf(), tmp_path / "stat.data"
    mode = [flag for flag in flags if flag == "--per-core" and perf != "perf"]
    events = ("-e", "cpu-clock,page-faults", "--", "sleep", "0.03")

    def counts_of(text):
        return re.findall(r"^ *(.*),(?:msec)?,(cpu-clock|page-faults),", text, flags=re.M)

    live = stat("record", "-x,", "-o", path, *flags, *events)
    assert stat("-x,", "report", "-i", path) == live
    theirs = counts_of(run(perf, "stat", "-x,", "report", "-i", path, *mode).stderr)
    # Current perf prints the running totals of a recording's intervals, not what each added.
    compared = 2 if perf != "perf" and "-I" in flags else None
    assert theirs[:compared] == counts_of(live)[:compared]
    live = run(perf, "stat", "-x,", "record", "-o", path, *flags, *events).stderr
    assert counts_of(stat("-x,", "report", "-i", path)) == counts_of(live) != []


def test_a_recording_through_a_pipe():
    need("-e", "faults")
    recorded = hotline("stat", "record", "-x,", "-o", "-", "-e", "faults", "true", text=False)
    assert stat("report", "-x,", input=recorded.stdout, text=False) == recorded.stderr


def test_a_mistyped_command_leaves_the_last_recording(tmp_path):
    need("-e", "faults")
    (tmp_path / "perf.data").write_text("earlier")
    stat("record", "./tpyo", cwd=tmp_path, status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
