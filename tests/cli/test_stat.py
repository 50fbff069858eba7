"""stat on this kernel's software events."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.counting import Machine, need, stat, stat_csv, stat_json
from support.programs import HOTLINE, compile_program, hotline, run, shared

PAGES = 4000


@pytest.fixture(autouse=True)
def can_count():
    need("-e", "faults")


@pytest.fixture(scope="module")
def touch_pages(tmp_path_factory):
    return compile_program("touch_pages.c", tmp_path_factory.mktemp("stat") / "touch", "-pthread")


def about(count, expected):
    return expected <= float(count) < expected + 500


def test_children_are_counted_unless_told_otherwise(touch_pages):
    command = ("-e", "faults", "sh", "-c", f"{touch_pages} {PAGES}; true")
    assert about(stat_csv(*command)[0][0], PAGES)
    assert about(stat_csv("--no-inherit", *command)[0][0], 0)


def test_the_layout_for_people_is_perfs():
    need("-e", "cs")

    def shape(text):
        text = re.sub(r"[KM]?/sec *", "/sec", text)
        return re.sub(r" *[\d.]+", lambda number: "9" * len(number[0]), text)

    saved = shared("corpus/stat/x86/live/default.txt").read_text()
    ours = stat("-e", "task-clock,context-switches,cpu-migrations,page-faults", "true")
    assert shape(ours) == shape(re.sub(r".*<not supported>.*\n", "", saved))


def test_a_group_counts_at_the_same_moments(touch_pages):
    first, second = stat_csv("-e", "{faults,minor-faults}:u", touch_pages, PAGES)
    assert about(first[0], PAGES) and first[3] == second[3]


@pytest.mark.parametrize("script, status", [("exit 7", 7), ("kill -SEGV $$", 139)])
def test_the_workloads_status_is_passed_on(script, status):
    assert "task-clock" in stat("sh", "-c", f"ulimit -c 0; {script}", status=status)


def test_a_crash_is_told_where_no_program_parses_it():
    crash = ("-e", "faults", "sh", "-c", "ulimit -c 0; kill -SEGV $$")
    assert "sh was ended by signal 11: Segmentation fault" in stat(*crash, status=139)
    assert len(stat_json(*crash, status=139)) == 1
    assert "signal" not in stat("--timeout", "1", "-e", "faults", "sleep", "60")


@pytest.mark.parametrize("words", [("-e", "cs:u"), ("-e", "{faults,cs}:u"), ("--all-user",)])
def test_a_count_that_can_only_be_0_says_so(words):
    assert stat(*words, "true").count("always 0, since only user code") == 1
    assert "always 0" not in stat("-e", "faults:u", "true")


@pytest.mark.parametrize("event", ["cpu/event=0x3c/", "INST_RETIRED.NONSUCH"])
def test_a_processors_own_event_without_a_pmu_gets_the_reason(tmp_path, event):
    message = stat("-e", event, "true", env=Machine(tmp_path).env, status=2)
    assert "no hardware counters" in message


def test_metric_only_without_a_metric_is_refused_before_the_run(tmp_path):
    assert "no metric" in stat("--metric-only", "-e", "faults", "touch", tmp_path / "ran", status=2)
    assert not (tmp_path / "ran").exists()


def test_a_missing_event_brings_back_no_idle_thread():
    need("-a", "-e", "faults")
    rows = stat_csv("-a", "--per-thread", "-e", "task-clock,dummy/config=999/", "sleep", "0.01")
    threads = [{row[0] for row in rows if row[1].startswith("<") == gap} for gap in (False, True)]
    assert threads[0] and threads[0] == threads[1]


def test_a_report_of_intervals_knows_how_long_counters_were_on(tmp_path):
    for name in ("ctl", "ack"):
        os.mkfifo(tmp_path / name)
    script = "sleep 0.05; echo enable >ctl; head -c5 ack; sleep 0.01"
    live = stat_json("record", "-I", "30", "--summary", "-D", "-1", "--control", "fifo:ctl,ack",
                     "-e", "task-clock", "sh", "-c", script, cwd=tmp_path)
    assert live[-1]["metric-value"] > 0
    assert stat_json("report", "--summary", cwd=tmp_path) == live


def test_a_mistyped_command_leaves_the_output_file(tmp_path):
    (path := tmp_path / "out").write_text("earlier")
    assert stat("-o", path, "./tpyo", status=1) == (
        "hotline: cannot run ./tpyo: No such file or directory\n")
    assert path.read_text() == "earlier"


def test_the_workload_keeps_its_limits_and_signals():
    probe = "ulimit -n; grep SigBlk /proc/self/status; ls /proc/self/fd"
    plain = run("prlimit", "--nofile=100:", "sh", "-c", probe).stdout
    assert run("prlimit", "--nofile=100:", HOTLINE, "stat", "sh", "-c", probe).stdout == plain


def test_too_few_descriptors_are_named():
    result = run("prlimit", "--nofile=20", HOTLINE, "stat", "-e", "faults," * 30, "true", status=1)
    assert "limit of 20 open files" in result.stderr


def test_a_missing_pmu_is_explained_once():
    text = stat("-d", "true")
    if "<not supported>      cycles" not in text:
        pytest.skip("this machine has a PMU")
    assert text.count("no hardware counters") == 1
    assert {len(row) for row in stat_csv("-d", "true")} == {7}


@pytest.fixture
def as_nobody():
    paranoid = Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip()
    if os.geteuid() != 0 or paranoid != "2":
        pytest.skip("needs root, to become an ordinary user at perf_event_paranoid 2")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        binary = shutil.copy(HOTLINE, folder)
        yield lambda *words, **options: run(
            binary, "stat", *words, user=65534, group=65534, cwd=folder, **options).stderr


def test_what_a_user_may_not_see_is_never_0(as_nobody):
    text = as_nobody("-e", "cs,faults", "sleep", "0.01")
    assert re.search(r"<not permitted> +cs ", text) and re.search(r" [1-9]\d* +faults:u ", text)
    assert text.count("sudo sysctl kernel.perf_event_paranoid=1") == 1
    assert json.loads(as_nobody("-j", "-e", "cs", "true"))["counter-value"] == "<not permitted>"
    assert "perf_event_paranoid=0" in as_nobody("-a", "true", status=1)
    assert "another user" in as_nobody("-p", os.getpid(), "true", status=1)


def test_the_locale_changes_nothing(tmp_path):
    definition = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    (tmp_path / "source").write_text(definition)
    run("localedef", "-c", "-i", tmp_path / "source", tmp_path / "comma", status=None)
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "", "LC_NUMERIC": "comma"}
    if run("/usr/bin/printf", "%.1f", "1", env=env).stdout != "1,0":
        pytest.skip("no locale can be built here")
    stat("record", "-o", tmp_path / "r", "true")
    for flag in ("-x,", "-j"):
        report = ("report", "-i", tmp_path / "r", flag)
        assert stat(*report, env=env) == stat(*report)
    assert len(stat_csv("-e", "task-clock", "true", env=env)[0]) == 7


def test_repeats_give_the_mean_and_its_error(touch_pages, tmp_path):
    # The runs touch 1, 2 and 3 times as many pages: a standard error of 28.9% of the mean.
    script = f"{touch_pages} $(($(wc -l <log) * {PAGES}))"
    clock, faults = stat_json("-r3", "--pre", "echo >>log", "--post", "echo >>done",
                              "-e", "task-clock,faults", "sh", "-c", script, cwd=tmp_path)
    assert about(faults["counter-value"], 2 * PAGES) and 27 < faults["variance"] < 29
    assert (tmp_path / "done").read_text() == "\n" * 3
    rate = faults["metric-value"] * {"/": 1, "K": 1e3, "M": 1e6}[faults["metric-unit"][0]]
    seconds = float(clock["counter-value"]) / 1000
    assert rate == pytest.approx(float(faults["counter-value"]) / seconds, rel=1e-4)
    assert stat("-r3", "--table", "true").count(") #") == 3


def test_a_failed_pre_command_stops_the_run(tmp_path):
    assert "status 3" in stat("--pre", "exit 3", "touch", tmp_path / "ran", status=1)
    assert not (tmp_path / "ran").exists()


def test_intervals_add_up_to_the_summary():
    rows = stat_csv("-I", "10", "--interval-count", "3", "--summary", "-e", "duration_time",
                    "sleep", "60")
    assert [row[0].strip() == "summary" for row in rows] == [False, False, False, True]
    assert sum(int(row[1]) for row in rows[:3]) == int(rows[3][1]) == round(float(rows[2][0]) * 1e9)


def test_timeout_ends_the_workload():
    (nanos, *_), = stat_csv("--timeout", "50", "-e", "duration_time", "sleep", "60")
    assert 50e6 <= int(nanos) < 60e9


def test_nothing_is_counted_before_the_delay(touch_pages):
    assert stat_csv("-D", "60000", "-e", "faults", touch_pages, PAGES)[0][0] == "<not counted>"


def test_control_counts_only_between_enable_and_disable(touch_pages, tmp_path):
    for name in ("ctl", "ack"):
        os.mkfifo(tmp_path / name)
    steps = ["", "enable", "disable"]
    script = "; ".join(f"echo {step or 'ping'} >ctl; head -c5 ack; {touch_pages} {PAGES}"
                       for step in steps)
    result = hotline("stat", "-x,", "-D", "-1", "--control", "fifo:ctl,ack", "-e", "faults",
                     "sh", "-c", script, cwd=tmp_path)
    assert result.stdout == "ack\n\0" * 3 and about(result.stderr.split(",")[0], PAGES)


def test_threads_of_a_running_process(touch_pages):
    with subprocess.Popen([touch_pages, str(PAGES), "in-a-thread"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as target:
        tid = int(target.stdout.readline())
        start = f"echo >/proc/{target.pid}/fd/0; head -1 /proc/{target.pid}/fd/1"
        rows = stat_csv("--per-thread", "-p", target.pid, "-e", "faults", "sh", "-c", start)
    assert [row[0] for row in rows] == [f"worker-{tid}", f"touch-{target.pid}"]
    assert about(rows[0][1], PAGES)


def test_counting_ends_with_the_watched_process():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as target:
        with subprocess.Popen([HOTLINE, "stat", "-I10", "-x,", "-t", str(target.pid)],
                              stderr=subprocess.PIPE) as watcher:
            watcher.stderr.readline()
            target.stdin.close()
            watcher.communicate(timeout=60)
    assert watcher.returncode == 0


def test_a_signal_reaches_the_workload_and_counts_are_printed():
    with subprocess.Popen([HOTLINE, "stat", "sh", "-c", "echo; exec sleep 60"],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as counting:
        counting.stdout.readline()
        counting.send_signal(signal.SIGTERM)
        assert "seconds time elapsed" in counting.communicate(timeout=60)[1]
    assert counting.returncode == 143


def test_output_files_and_descriptors(tmp_path):
    path = tmp_path / "out"
    for flags, lines in (([], 1), (["--append"], 2), ([], 1)):
        assert stat("-x", "\\t", "-e", "faults:u", "-o", path, *flags, "true") == ""
        assert path.read_text().count("\t\tfaults:u\t") == lines
    assert path.read_text().startswith("# started on ")
    assert hotline("stat", "-j", "--log-fd", "1", "-e", "faults", "true").stdout.startswith("{")
    assert "No space left" in stat("-o", "/dev/full", "true", status=1)


def test_a_pinned_workload_lands_on_its_cpu(touch_pages):
    need("-a", "-e", "faults")
    cpu = max(os.sched_getaffinity(0))
    rows = stat_csv("-A", "-C", cpu, "-e", "faults,cpu-clock", "taskset", "-c", cpu, touch_pages,
                    PAGES)
    assert [row[0] for row in rows] == [f"CPU{cpu}"] * 2 and int(rows[0][1]) >= PAGES


def test_software_events_in_a_cgroup_are_never_scaled():
    words = ("-a", "-e", "cs,cpu-clock", "-G", "/")
    if hotline("stat", *words, "true", status=None).returncode != 0:
        pytest.skip("cgroups cannot be counted here")
    rows = stat_csv(*words, "-I", "1", "--interval-count", "10") + stat_csv(*words, "true")
    assert {(row[-5], row[-3]) for row in rows} == {("/", "100.00")}


def test_percore_events_in_json():
    need("-a", "-e", "faults")
    words = ("-a", "-A", "-e", "software/config=0,percore=1,name=clock/,cs", "true")
    lines = stat_json(*words)
    cores = [line["core"] for line in lines if line["event"] == "clock"]
    cpus = [line["cpu"] for line in lines if line["event"] == "cs"]
    assert len(set(cores)) == len(cores) > 0
    assert [line["cpu"] for line in stat_json("--percore-show-thread", *words)] == cpus * 2
    assert [line["core"] for line in stat_json("--metric-only", *words) if "core" in line] == cores


@pytest.mark.parametrize("mode, rows", [
    ("--per-socket", [["S?", "1"], ["S3", "2"], ["S70000", "1"]]),
    ("--per-die", [["S?-D?", "1"], ["S3-D0", "2"], ["S70000-D300", "1"]]),
    ("--per-core", [["S?-D?-C?", "1"], ["S3-D0-C9", "1"], ["S3-D0-C80000", "1"],
                    ["S70000-D300-C9", "1"]]),
    ("--per-cluster", [["S?-D?-CLS?", "1"], ["S3-D0-CLS4", "2"], ["S70000-D300-CLS?", "1"]]),
    ("--per-cache", [["S?-D?-L?-ID?", "1"], ["S3-D0-L3-ID0", "2"], ["S70000-D300-L2-ID5", "1"]]),
    ("--per-cache=L2", [["S?-D?-L2-ID?", "1"], ["S3-D0-L2-ID0", "1"], ["S3-D0-L2-ID2", "1"],
                        ["S70000-D300-L2-ID5", "1"]]),
    ("--per-node", [["N0", "2"], ["N12", "2"]])])
def test_sparse_ids_offline_cpus_and_missing_levels(tmp_path, mode, rows):
    need("-a", "-e", "faults")
    machine = Machine(tmp_path, online="0,2,5-6")
    machine.cpu(0, physical_package=3, core=80000, cluster=4)
    machine.cpu(2, physical_package=3, die=-1, core=9, cluster=4)
    machine.cpu(5, physical_package=70000, die=300, core=9)
    for cpu in (0, 2, 5):
        machine.cache(cpu, 0, 2, cpu)
    machine.cache(0, 1, 3, "0,2")
    for node, cpus in ((0, "0-2"), (1, ""), (12, "5-6")):
        machine.node(node, cpus)
    # An event that no kernel has still gets its rows.
    words = ("-a", mode, "-e", "dummy/config=999/", "true")
    assert [row[:2] for row in stat_csv(*words, env=machine.env)] == rows


def test_a_machine_of_4096_cpus(tmp_path):
    need("-a", "-e", "faults")
    machine = Machine(tmp_path, online="0-4095")
    for cpu in range(4096):
        machine.cpu(cpu, physical_package=cpu % 2048 // 64, core=cpu % 64)
    rows = stat_csv("-a", "--per-core", "-e", "dummy/config=999/", "true", env=machine.env)
    assert [row[:2] for row in rows] == [
        [f"S{socket}-D0-C{core}", "2"] for socket in range(32) for core in range(64)]


def test_uncore_boxes_are_summed_in_their_unit(tmp_path):
    need("-a", "-e", "faults")
    machine = Machine(tmp_path, online="0-1")
    for box in (0, 1):
        machine.pmu(f"uncore_imc_{box}", 1, {"event": "config:0-7"}, cpumask=0, events={
            "ticks": "event=0", "ticks.unit": "Joules", "ticks.scale": "1e-3"})
    words = ("-e", "imc/ticks/", "sleep", "0.02")
    (value, unit, name, running, *_), = stat_csv(*words, env=machine.env)
    assert (unit, name) == ("Joules", "imc/ticks/")
    assert float(value) * 1000 == pytest.approx(int(running), rel=0.5) and float(value) >= 40_000
    assert [row[2] for row in stat_csv("--no-merge", *words, env=machine.env)] == [
        "imc/ticks/ [uncore_imc_0]", "imc/ticks/ [uncore_imc_1]"]


def test_topdown_sorts_the_slots(tmp_path, touch_pages):
    machine = Machine(tmp_path)
    # Page faults stand in for two of the classes, and an event that never happens for the rest.
    machine.pmu("cpu", 1, {"event": "config:0-7"}, {
        "slots": "event=2", "topdown-retiring": "event=2", "topdown-bad-spec": "event=9",
        "topdown-fe-bound": "event=9", "topdown-be-bound": "event=2"})
    assert stat_json("--topdown", touch_pages, PAGES, env=machine.env) == [{
        "%  retiring": 50, "%  bad_speculation": 0, "%  frontend_bound": 0, "%  backend_bound": 50}]
    assert stat("-v", "--topdown", "true", env=machine.env).count("leader=slots") == 5
    assert "only level 1" in stat("--td-level", "2", "true", env=machine.env, status=1)
    assert "no top-down" in stat("--topdown", "true", env=Machine(tmp_path / "bare").env, status=1)


def test_built_in_metrics(touch_pages):
    faults, time = stat_json("-M", "faults_per_second", "-e", "duration_time", touch_pages,
                             PAGES)[::-1]
    assert faults["metric-value"] == pytest.approx(
        float(faults["counter-value"]) / float(time["counter-value"]) * 1e9)


@pytest.mark.parametrize("words, cause", [
    ("-A true", "need -a or -C"), ("--per-thread true", "needs -p, -t or -a"),
    ("-r2 -I10 true", "exclude each other"), ("--interval-count 2 true", "needs -I"),
    ("-D -1 true", "needs --control"), ("-x, -j true", "exclude each other"),
    ("-C 99999 true", "not online"), ("-G x true", "need -a or -C"), ("-M ipcc true", "'ipc'"),
    ("--log-fd 77 true", "not open"), ("--control x true", "fd:CTL"), ("--iostat true", "--iostat"),
    ("--per-cache=L9 -a true", "L1 to L4"), ("record -r2 true", "one run")])
def test_wrong_use_gets_one_line(words, cause):
    message = stat(*words.split(), status=2)
    assert cause in message and message.count("\n") == 1
