"""gpu record against a mock of the i915 and xe ioctls."""

import io
import os
import shutil
import signal
import subprocess
import time

import pytest

from bench.inputs.oa_writer import LNL, TGL, Writer
from support.gpu_machine import Machine
from support.programs import HOTLINE, compile_program, hotline, hotline_json, run

GUID = "00000000-1111-2222-3333-444444444444"
DEFINITIONS = f"""<metrics><set name="Own set" symbol_name="RenderBasic" hw_config_guid="{GUID}">
<counter symbol_name="PerEu" description="Work of one EU" data_type="uint64"
  equation="GPU_CLOCK 0 READ $EuCoresTotalCount UDIV"/>
<register_config type="NOA" availability="$SliceMask 2 AND"><register address="0x8" value="0x9"/>
</register_config>
<register_config type="NOA"><register address="0x10" value="0x1"/>
<register address="0x14" value="0"/>
</register_config>
<register_config type="OA"><register address="0x20" value="0x2"/></register_config>
<register_config type="FLEX"><register address="0x30" value="0x3"/></register_config>
</set></metrics>"""
REPORTS = 100


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "intel.so"
    return compile_program("mock_intel_gpu.c", library, "-shared", "-fPIC")


class Rig:
    def __init__(self, folder, kernel, driver):
        self.machine = Machine(folder / "root")
        self.machine.card(driver, gt_min_freq_mhz=300, gt_max_freq_mhz=1300)
        for name in ("tglgt2", "lnl"):
            self.machine.write(f"metrics/oa-{name}.xml", DEFINITIONS)
        writer = Writer(io.BytesIO(), TGL if driver == "i915" else LNL, ticks=5000)
        for _ in range(REPORTS):
            writer.report()
            writer.advance(writer.step(100, 9600, {}))
        stream = writer.file.getvalue()
        if driver == "xe":
            stream = b"".join(stream[at + 8:at + 584] for at in range(0, len(stream), 584))
        (folder / "stream").write_bytes(stream)
        self.log, self.output = folder / "log", folder / "out.record"
        self.metrics = ("--metrics-dir", self.machine.root / "metrics")
        self.words = ["gpu", "record", *self.machine.flags, *self.metrics, "-o", self.output]
        self.env = {"LD_PRELOAD": str(kernel), "MOCK_STREAM": str(folder / "stream"),
                    "MOCK_LOG": str(self.log)}

    def record(self, *flags, env=None, **options):
        return hotline(*self.words, "--duration", "0.02", *flags, env={**self.env, **(env or {})},
                       **options)

    def start(self, *flags):
        return subprocess.Popen([HOTLINE, *self.words, "-c", "0.01", *flags],
                                env={**os.environ, **self.env}, stderr=subprocess.DEVNULL)

    def report(self, path=None):
        return hotline_json("gpu", "report", path or self.output, *self.metrics)


@pytest.fixture
def i915(tmp_path, kernel):
    return Rig(tmp_path, kernel, "i915")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def igt(program, *words):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return run(program, *words).stdout


def test_i915_recording_opens_in_the_reference(i915):
    before = time.monotonic_ns()
    assert "100 reports" in i915.record("-m", "renderbasic", "-p", "0.002", "-P", 1000).stderr
    assert i915.log.read_text().splitlines() == [
        "mux 2 1", "boolean 1 2", "flex 1 3", "property 2 1", "property 3 77", "property 4 10",
        "property 5 14", "property 8 1000000"]
    [span] = i915.report()["spans"]
    assert span["counters"] == {"PerEu": (REPORTS - 1) * 9600 // 96}
    assert before < span["cpu_begin_ns"] < span["cpu_end_ns"] < time.monotonic_ns()
    text = igt("i915-perf-reader", "-c", "GpuCoreClocks", i915.output)
    assert f"GpuCoreClocks: {(REPORTS - 1) * 9600}\n" in text
    assert f"CPU={span['cpu_begin_ns']:#018x}-{span['cpu_end_ns']:#018x}" in text


@pytest.mark.parametrize("flags", [[], ["-s", 64, "-f", "fifo"]])
def test_the_file_is_private_and_the_workloads_files_are_as_usual(flags, i915, tmp_path):
    usual = run("sh", "-c", "umask").stdout
    assert hotline(*i915.words, *flags, "sh", "-c", "umask", env=i915.env,
                   cwd=tmp_path).stdout == usual
    assert i915.output.stat().st_mode & 0o777 == 0o600


def test_a_set_that_the_kernel_has_is_not_loaded_again(i915):
    i915.machine.write(f"sys/class/drm/card0/metrics/{GUID}/id", 5)
    i915.record("-e", 2, "-i", 1)
    assert i915.log.read_text().splitlines() == [
        "property 2 1", "property 3 5", "property 4 10", "property 5 13", "property 9 2",
        "property 10 1"]


@pytest.mark.parametrize("unit, engine_class", [(0, 0), (1, 2), (2, 2)])
def test_xe_recording_has_headers_and_losses(unit, engine_class, tmp_path, kernel):
    xe = Rig(tmp_path, kernel, "xe")
    assert "lost" in xe.record("-u", unit, "-k", "boot").stderr
    assert xe.log.read_text().splitlines() == [
        "registers 4 1", f"property 1 {unit}", "property 2 1", "property 3 77",
        f"property 4 {0x010105}", "property 5 13"]
    assert xe.output.read_bytes()[48] == engine_class
    report = xe.report()
    assert (report["driver"], report["report_count"], report["lost_buffers"]) == ("xe", REPORTS, 1)
    assert report["spans"][0]["counters"] == {"PerEu": (REPORTS - 1) * 9600 // 64}


def test_lists(i915):
    assert i915.record("-d", "list").stdout == "0: i915 0000:00:02.0\n"
    assert i915.record("-m", "list").stdout.startswith("RenderBasic:")
    assert "  PerEu: Work of one EU\n" in i915.record("-C", "-m", "RenderBasic").stdout
    assert "'RenderBasic'" in i915.record("-m", "RenderBasik", status=2).stderr
    assert "card 3" in i915.record("-d", 3, status=2).stderr


def test_a_failed_start_spares_the_last_file(i915):
    i915.output.write_text("precious")
    assert "perf_stream_paranoid=0" in i915.record(env={"MOCK_DENIED": "1"}, status=1).stderr
    i915.record("./no-such-command", status=1)
    assert i915.output.read_text() == "precious"


def test_a_command_ends_it_and_gives_its_status(i915):
    hotline(*i915.words, "sh", "-c", "exit 3", env=i915.env, status=3)
    assert i915.report()["report_count"] == REPORTS


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_recorder_leaves_its_reports(ending, i915):
    with i915.start() as recorder:
        wait_for(lambda: i915.output.exists() and i915.output.stat().st_size > REPORTS * 264)
        recorder.send_signal(ending)
    assert i915.report()["report_count"] == REPORTS


def test_the_ring_keeps_the_newest_and_obeys_i915_perf_control(i915, tmp_path):
    fifo, dump = tmp_path / "fifo", tmp_path / "dump"
    with i915.start("-s", "8", "-f", fifo, "-c", "100") as recorder:
        try:
            wait_for(lambda: fifo.exists() and any(
                link.resolve() == fifo for link in
                (tmp_path / f"/proc/{recorder.pid}/fd").iterdir()))
            assert fifo.stat().st_mode & 0o777 == 0o600
            igt("i915-perf-control", "-f", fifo, "-d", dump, "-q")
            assert recorder.wait(60) == 0
        finally:
            recorder.kill()
    assert i915.report(dump)["report_count"] == i915.report()["report_count"] == 8192 // 264 - 1
    assert not fifo.exists()


@pytest.mark.parametrize("flags", [[], ["-s", 64, "-f", "fifo"]])
def test_a_full_disk_is_one_line_and_leaves_no_fifo(flags, i915, tmp_path):
    errors = i915.record("-o", "/dev/full", *flags, cwd=tmp_path, status=1).stderr
    assert errors == "hotline: cannot write /dev/full: No space left on device\n"
    assert not (tmp_path / "fifo").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a link away")
@pytest.mark.parametrize("flag", ["-o", "-f"])
def test_another_users_link_is_not_followed(flag, i915, tmp_path):
    tmp_path.chmod(0o1777)
    (tmp_path / "vault").mkdir()
    (tmp_path / "way").symlink_to("vault")
    os.lchown(tmp_path / "way", 54321, 54321)
    assert "another user's link" in i915.record(flag, tmp_path / "way/new", status=1).stderr
    assert not list((tmp_path / "vault").iterdir())
