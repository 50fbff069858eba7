"""gpu top, and GPU load in recordings, against mock machines, PMUs and NVML."""

import csv
import json
import os
import re
import signal
import subprocess
import time

import pytest

from support.gpu_machine import Machine
from support.programs import HOTLINE, compile_program, hotline, hotline_json, may_record, shared

I915 = "i915 0000:00:02.0"


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "root")


@pytest.fixture(scope="module")
def intel_kernel(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "intel.so"
    return {"LD_PRELOAD": str(compile_program("mock_intel_gpu.c", library, "-shared", "-fPIC"))}


def nvidia_driver(folder, *flags):
    compile_program("mock_nvml.c", folder / "libnvidia-ml.so.1", "-shared", "-fPIC", *flags)
    return {"LD_LIBRARY_PATH": str(folder)}


def figures(sample, pid=None):
    return {f["name"]: f["value"] for f in sample["series"] if f.get("pid") == pid}


def one_sample(machine, period=20, **options):
    return json.loads(hotline("gpu", "top", "-J", "-n", 1, "-s", period, *machine.flags,
                              **options).stdout)


class Top:
    """A running gpu top."""

    def __init__(self, machine):
        self.process = subprocess.Popen([HOTLINE, "gpu", "top", "-J", "-s", "30", *machine.flags],
                                        stdout=subprocess.PIPE)

    def __enter__(self):
        self.until(lambda sample: True)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def until(self, condition):
        for _ in range(2000):
            if condition(sample := json.loads(self.process.stdout.readline())):
                return sample
        raise AssertionError("no such sample came")


def i915_client(render, video=0, client=7):
    return (f"drm-driver:\ti915\ndrm-pdev: 0000:00:02.0\ndrm-client-id: {client}\n"
            f"drm-engine-render: {render} ns\ndrm-engine-capacity-video: 2\n"
            f"drm-engine-video: {video} ns")


def busy_nanos(sample, name, pid=None):
    return round(figures(sample, pid).get(name, 0) / 100 * (sample["end_ns"] - sample["begin_ns"]))


def test_busy_time_counts_each_client_once_and_by_capacity(machine):
    machine.card("i915")
    machine.client(10, i915_client(1000))
    os.symlink("5", machine.root / "proc/10/fdinfo/6")
    os.symlink("10", machine.root / "proc/11")
    machine.client(12, i915_client(0, client=8), target="/etc/passwd")
    with Top(machine) as top:
        machine.client(10, i915_client(3_001_000, video=4_000_000))
        sample = top.until(lambda sample: busy_nanos(sample, "render busy"))
    assert busy_nanos(sample, "render busy") == 3_000_000
    assert busy_nanos(sample, "video busy") == 2_000_000
    assert {(f["pid"], f["process"]) for f in sample["series"] if "pid" in f} == {(11, "game")}


def test_a_total_that_steps_back_is_not_counted_twice(machine):
    machine.client(10, i915_client(5_000_000))
    with Top(machine) as top:
        machine.client(10, i915_client(1_000_000, video=2000))
        assert busy_nanos(top.until(lambda s: busy_nanos(s, "video busy")), "render busy") == 0
        machine.client(10, i915_client(6_000_000, video=2000))
        assert busy_nanos(top.until(lambda s: busy_nanos(s, "render busy")), "render busy") == 10**6


def test_clients_come_and_go(machine):
    machine.card("i915")
    with Top(machine) as top:
        machine.client(20, i915_client(9 * 10**9), name="late")
        sample = top.until(lambda sample: figures(sample, 20))
        assert figures(sample, 20) == {"render busy": 0}
        machine.end_process(20)
        sample = top.until(lambda sample: not figures(sample, 20))
    assert figures(sample) == {"render busy": 0, "video busy": 0}


def test_opening_a_device_starts_a_search_among_many_processes(machine):
    machine.card("i915")
    for pid in range(100, 700):
        (machine.root / f"proc/{pid}").mkdir()
    with Top(machine) as top:
        machine.client(100, i915_client(1))
        (machine.root / "dev/dri/renderD128").read_text()
        opened = time.monotonic_ns()
        top.until(lambda sample: sample["begin_ns"] > opened)
        assert figures(top.until(lambda sample: True), 100) == {"render busy": 0}


def test_xe_load_is_cycles_over_total_cycles(machine):
    text = shared("corpus/gpu/fdinfo/xe.txt").read_text()
    machine.client(10, text)
    with Top(machine) as top:
        machine.client(10, text.replace("7655183225", "7655184225").replace("28257900", "28258500")
                       .replace("ccs: 0", "ccs: 1000"))
        sample = top.until(figures)
    assert figures(sample) == {"rcs busy": 60, "ccs busy": 25, "bcs busy": 0, "vcs busy": 0,
                               "vecs busy": 0}


def test_a_wrap_of_xe_s_clock_is_not_idleness(machine):
    text = "drm-driver: xe\ndrm-client-id: 1\ndrm-cycles-rcs: {}\ndrm-total-cycles-rcs: {}\n"
    machine.client(10, text.format(0, (1 << 36) - 2000))
    with Top(machine) as top:
        machine.client(10, text.format(500, (1 << 36) - 1000))
        assert figures(top.until(figures)) == {"rcs busy": 50}
        machine.client(10, text.format(2000, 1000) + "drm-resident-gtt: 1 MiB")
        assert figures(top.until(lambda sample: figures(sample, 10))) == {}


def test_a_card_is_one_device_though_sysfs_names_another_driver(machine):
    machine.card("msm_dpu", None, device__devfreq__gpu__cur_freq=800_000_000)
    machine.client(10, "drm-driver: msm\ndrm-client-id: 1\ndrm-engine-gpu: 5 ns")
    assert {figure["device"] for figure in one_sample(machine)["series"]} == {"msm"}


def test_xe_s_sensors_are_those_of_its_package(machine):
    machine.card("xe", device__hwmon__hwmon1__temp2_input=48_000,
                 device__hwmon__hwmon1__energy2_input=5)
    assert figures(one_sample(machine)) == pytest.approx({"temperature": 48, "power": 0})


@pytest.mark.parametrize("name, engines, memory", [
    ("amdgpu-2024", "compute", {"gtt memory resident": 2392, "vram memory resident": 44564}),
    ("amdgpu-older", "gfx", {"gtt memory resident": 8192, "vram memory resident": 2068}),
    ("i915-dg2", "compute copy render video video-enhance",
     {"local0 memory resident": 19848, "system0 memory resident": 272}),
    ("i915-early", "copy render video video-enhance", {}),
    ("msm", "gpu", {}),
    ("panfrost", "fragment vertex-tiler", {"memory resident": 36496}),
    ("panthor", "panthor", {"memory resident": 16480}),
    ("v3d", "bin cache_clean cpu csd render tfu", {"memory total": 15168})])
def test_each_driver_s_fdinfo(name, engines, memory, machine):
    machine.client(10, shared(f"corpus/gpu/fdinfo/{name}.txt").read_text())
    machine.client(11, shared("corpus/gpu/fdinfo/dma-buf-not-a-client.txt").read_text())
    sample = one_sample(machine)
    assert {n for n in figures(sample) if "busy" in n} == {f"{e} busy" for e in engines.split()}
    assert {n: value * 1024 for n, value in figures(sample, 10).items() if "memory" in n} == memory
    assert not figures(sample, 11)


def test_a_driver_that_does_not_count_is_not_shown_as_idle(machine):
    machine.card("panfrost", None, device__profiling=0, device__devfreq__gpu__cur_freq=800_000_000)
    machine.client(10, "drm-driver: panfrost\ndrm-client-id: 1\ndrm-engine-fragment: 0 ns")
    result = hotline("gpu", "top", "-J", "-n", 1, "-s", 10, *machine.flags)
    assert figures(json.loads(result.stdout)) == {"frequency actual": pytest.approx(800)}
    assert "device/profiling" in result.stderr


def test_sensors_are_read_unless_the_card_sleeps(machine):
    machine.card("amdgpu", device__hwmon__hwmon3__power1_average=35_000_000,
                 device__hwmon__hwmon3__temp1_input=61_000, device__mem_info_vram_used=3 << 20)
    assert figures(one_sample(machine)) == pytest.approx(
        {"power": 35, "temperature": 61, "vram memory used": 3})
    machine.card("amdgpu", device__power__runtime_status="suspended")
    assert figures(one_sample(machine)) == {}


def add_i915_pmu(machine):
    """The mock's events gain their own number in each half second."""
    machine.card("i915", gt_act_freq_mhz=350)
    machine.pmu("i915", 1001, {
        "rcs0-busy": "config=200000000", "rcs0-sema": "config=5000000", "interrupts": "config=50",
        "actual-frequency": "config=600", "rc6-residency-gt1": "config=100000000"})
    machine.pmu("power", 1003, {"energy-gpu": "config=8", "energy-gpu.scale": 0.25})
    machine.client(10, i915_client(0))


def test_i915_pmu(machine, intel_kernel):
    add_i915_pmu(machine)
    sample = one_sample(machine, env=intel_kernel)
    assert {figure["device"] for figure in sample["series"]} == {I915}
    assert figures(sample) == pytest.approx({
        "rcs0 busy": 40, "rcs0 sema": 1, "interrupts": 100, "frequency actual": 1200,
        "rc6-gt1": 20, "power GPU": 4})


def test_without_privilege_clients_and_sysfs_stand_in_for_the_pmu(machine, intel_kernel):
    add_i915_pmu(machine)
    machine.write("proc/sys/kernel/perf_event_paranoid", 2)
    result = hotline("gpu", "top", "-J", "-n", 1, "-s", 10, *machine.flags,
                     env={**intel_kernel, "MOCK_DENIED": "1"})
    assert figures(json.loads(result.stdout)) == pytest.approx(
        {"render busy": 0, "video busy": 0, "frequency actual": 350})
    assert "PMU cannot be opened" in result.stderr


def test_xe_pmu(machine, intel_kernel):
    names = ["gt-c6-residency", "engine-active-ticks", "engine-total-ticks", "gt-actual-frequency",
             "gt-requested-frequency"]
    events = {name: f"event={n + 1:#04x}" for n, name in enumerate(names)}
    machine.pmu("xe_0000_03_00.0", 1002, events,
                {"event": "config:0-11", "engine_instance": "config:12-19",
                 "engine_class": "config:20-27", "gt": "config:60-63"})
    sample = one_sample(machine, env=intel_kernel)
    assert sample["series"][0]["device"] == "xe 0000:03:00.0"
    assert figures(sample) == pytest.approx({
        "rcs0 busy": 25, "vcs0-gt1 busy": 50, "vcs1-gt1 busy": 75, "rc6": 20, "rc6-gt1": 20,
        "frequency actual": 800, "frequency requested": 1000, "frequency-gt1 actual": 801,
        "frequency-gt1 requested": 1001})


def test_nvml(machine, tmp_path):
    machine.write("proc/42/comm", "train")
    sample = one_sample(machine, 400, env=nvidia_driver(tmp_path))
    device = figures(sample)
    assert 20 < device.pop("gpu busy") < 60
    assert device == pytest.approx({"memory activity": 11, "power": 123.5, "memory used": 1024,
                                    "frequency actual": 1980, "memory frequency": 2619,
                                    "temperature": 64})
    assert figures(sample, 42) == pytest.approx({"gpu busy": 40, "memory used": 512}, abs=20)
    assert figures(sample, 43) == {"gpu busy": 0}
    assert {f["process"] for f in sample["series"] if f.get("pid") == 42} == {"train"}


def test_old_and_broken_nvml(machine, tmp_path):
    device = figures(one_sample(machine, env=nvidia_driver(tmp_path, "-DOLD_DRIVER")))
    assert (device["gpu busy"], device["memory used"]) == pytest.approx((55, 1536))
    assert device["temperature"] == pytest.approx(41)
    result = hotline("gpu", "top", *machine.flags, env=nvidia_driver(tmp_path, "-DFAILS"), status=1)
    assert "NVML does not start: version mismatch" in result.stderr


def test_nvidia_gpus_without_a_load_are_named_with_the_cause(machine, tmp_path):
    notes = hotline("gpu", "top", "-n", 1, "-s", 1, *machine.flags,
                    env=nvidia_driver(tmp_path, "-DMIG")).stderr
    assert "Mock H1 #0 has MIG on" in notes and "GPU #1 is left out: no access" in notes


def test_text_csv_and_list_keep_names_plain(machine):
    machine.client(10, i915_client(5), name="=cmd,\033[2J")
    words = ["gpu", "top", "-n", 1, "-s", 10, *machine.flags]
    text = hotline(*words).stdout
    assert re.search(r"render busy +0\.0 % \|", text) and "=cmd,\\x1b[2J" in text
    rows = list(csv.DictReader(hotline(*words, "--format", "csv").stdout.splitlines()))
    assert [row["process"] for row in rows] == ["", "", "'=cmd,\\x1b[2J"]
    assert hotline(*words, "-L").stdout == I915 + "\n"
    assert I915 in hotline(*words, "-d", "amd", status=2).stderr


@pytest.mark.parametrize("flag", ["-J", "-c"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_log_is_whole_and_can_be_reported(flag, ending, machine, tmp_path):
    machine.card("i915", gt_act_freq_mhz=350)
    with subprocess.Popen([HOTLINE, "gpu", "top", flag, "-s", "1", *machine.flags],
                          stdout=subprocess.PIPE) as top:
        log = b"".join(top.stdout.readline() for _ in range(5))
        top.send_signal(ending)
        log += top.stdout.read()
    assert top.returncode == (0 if ending == signal.SIGINT else -ending)
    (tmp_path / "log").write_bytes(log)
    report = hotline_json("gpu", "report", tmp_path / "log")
    assert report["notes"] == []
    assert [(s["name"], s["mean"]) for s in report["series"]] == [("frequency actual", 350)]


TOP_ROWS = [("begin_ns", "end_ns", "device", "pid", "process", "name", "unit", "value"),
            (7 * 10**12, 7001 * 10**9, "xe", 1234, "game", "rcs busy", "%", 10),
            (7001 * 10**9, 7004 * 10**9, "xe", 1234, "game", "rcs busy", "%", 50)]


def table(cell=str, arrange=list, separator=","):
    return "".join(separator.join(arrange([cell(c) if isinstance(c, int) else c for c in row]))
                   + "\n" for row in TOP_ROWS)


def sorted_json():
    rows = (dict(zip(TOP_ROWS[0], row)) for row in TOP_ROWS[1:])
    return "".join(json.dumps({"series": [row], "end_ns": row["end_ns"],
                               "begin_ns": row["begin_ns"]}) + "\n" for row in rows)


@pytest.mark.parametrize("text", [
    table(), "hotline: a note, kept by 2>&1\n" + table(), "sep=;\n" + table(separator=";"),
    table(arrange=reversed), table(arrange=lambda row: ["note", *row, ""]),
    table('"{:,}"'.format), table("{}.0".format), "# a title\n" + sorted_json(),
    table(lambda number: f"{number:,}".replace(",", "."), separator=";")])
def test_a_log_of_gpu_top_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "log").write_text(text)
    report = hotline_json("gpu", "report", tmp_path / "log")
    assert (report["duration_s"], report["notes"]) == (4, [])
    assert [(s["name"], s["mean"]) for s in report["series"]] == [("game[1234] rcs busy", 40)]


def test_times_that_a_spreadsheet_has_rounded_are_refused(tmp_path):
    (tmp_path / "log").write_text(table(lambda n: f"{n:.2E}" if n > 10**9 else str(n)))
    assert "7.00E+12" in hotline("gpu", "report", tmp_path / "log", status=1).stderr


def test_no_gpu(machine):
    assert "no GPU" in hotline("gpu", "top", *machine.flags, status=1).stderr


def record(path, *words, **options):
    if not may_record():
        pytest.skip("perf events are not permitted here")
    return hotline("record", "-q", "-o", path, *words, **options)


def test_a_recording_holds_the_load_of_every_gpu(machine, tmp_path):
    machine.client(10, i915_client(0))
    (tmp_path / "next").write_text(i915_client(2_000_000))
    work = f"sleep 0.5; mv {tmp_path}/next {machine.root}/proc/10/fdinfo/5; sleep 0.5"
    record(tmp_path / "perf.data", *machine.flags, "--", "sh", "-c", work,
           env=nvidia_driver(tmp_path))
    report = hotline_json("gpu", "report", tmp_path / "perf.data")
    series = {(s["device"], s["name"]): s for s in report["series"]}
    assert len(series) == len(report["series"])
    assert series[I915, "render busy"]["mean"] / 100 * report["duration_s"] == pytest.approx(0.002)
    assert series[I915, "game[10] render busy"]["mean"] == pytest.approx(
        series[I915, "render busy"]["mean"])
    nvidia = series["Mock H1 #0", "gpu busy"]
    assert (nvidia["min"], nvidia["max"], nvidia["resolution_s"]) == (0, 80, 0.02)


@pytest.mark.parametrize("row, devices", [
    ("0, Mock H1, 55 %", ["Mock H1 #0"]),
    ("0, Mock H1, 95 %", ["Mock H1 #0", "Mock H1 #0 (smi.csv)"]),
    ("1, Mock H1, 55 %", ["Mock H1 #0", "Mock H1 #1"]),
    ("0, Other, 55 %", ["Mock H1 #0", "Other #0"])])
def test_a_log_of_the_recorded_card_is_no_second_gpu(row, devices, machine, tmp_path):
    record(tmp_path / "r", *machine.flags, "--off-cpu", "sleep", "0.1",
           env=nvidia_driver(tmp_path, "-DOLD_DRIVER"))
    (tmp_path / "smi.csv").write_text("index, name, utilization.gpu [%]\n" + f"{row}\n" * 2)
    report = hotline_json("report", "--gpu-idle", "-i", tmp_path / "r", "--gpu",
                          tmp_path / "smi.csv")
    assert [gpu["device"] for gpu in report["gpus"]] == devices


@pytest.mark.parametrize("rows, is_judge", [(5000, True), (5, False)])
def test_a_finer_log_of_the_card_judges_if_it_covers_the_recording(rows, is_judge, machine,
                                                                   tmp_path):
    machine.client(10, i915_client(5))
    record(tmp_path / "r", *machine.flags, "--off-cpu", "sleep", "0.3")
    (tmp_path / "top.csv").write_text("Freq MHz req,RCS %\n" + "300,1\n" * rows)
    [gpu] = hotline_json("report", "--gpu-idle", "-i", tmp_path / "r", "--gpu",
                         tmp_path / "top.csv", "--interval", "10ms")["gpus"]
    assert (gpu["device"], gpu["resolution_s"] == 0.01) == (I915, is_judge)


@pytest.mark.parametrize("namespace", [None, 4026532201])
def test_a_load_without_other_users_is_not_called_the_gpus(namespace, machine, tmp_path):
    machine.card("i915", gt_act_freq_mhz=350)
    machine.client(10, i915_client(5))
    machine.set_pid_namespace(namespace)
    own = f"{I915} (own processes only)"
    assert "leaves out other users" in hotline("gpu", "top", "-n", 1, "-s", 1,
                                               *machine.flags).stderr
    record(tmp_path / "perf.data", *machine.flags, "--off-cpu", "sleep", "0.3")
    report = hotline_json("gpu", "report", tmp_path / "perf.data")
    assert {s["name"]: s["device"] for s in report["series"]} == {
        "frequency actual": I915, "render busy": own, "video busy": own,
        "game[10] render busy": own}
    idle = hotline("report", "--gpu-idle", "-i", tmp_path / "perf.data").stdout
    assert f"{own} was idle" in idle


def test_a_pmu_gives_the_whole_gpus_load_whoever_is_hidden(machine, intel_kernel):
    add_i915_pmu(machine)
    machine.set_pid_namespace(None)
    result = hotline("gpu", "top", "-J", "-n", 1, "-s", 10, *machine.flags, env=intel_kernel)
    assert {figure["device"] for figure in json.loads(result.stdout)["series"]} == {I915}
    assert result.stderr == ""


def test_the_only_process_of_an_nvidia_gpu_has_its_mean_idle_time_included(machine, tmp_path):
    record(tmp_path / "perf.data", *machine.flags, "sleep", "2.4",
           env=nvidia_driver(tmp_path, "-DPHASE_MICROS=1200000"))
    series = {s["name"]: s for s in hotline_json("gpu", "report", tmp_path / "perf.data")["series"]}
    assert series["[42] gpu busy"]["mean"] == pytest.approx(series["gpu busy"]["mean"], abs=2)


def test_a_recording_without_a_gpu_says_nothing_of_one(machine, tmp_path):
    assert record(tmp_path / "none.data", *machine.flags, "true").stderr == ""
    machine.client(10, i915_client(0))
    record(tmp_path / "off.data", *machine.flags, "--no-gpu", "sleep", "0.2")
    for name in ("none.data", "off.data"):
        assert "no GPU figures" in hotline("gpu", "report", tmp_path / name, status=1).stderr
