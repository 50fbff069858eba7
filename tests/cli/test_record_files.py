"""The file that hotline record writes: who can read it, and what it survives."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from collections import Counter

import pytest

from support.naming import build_id_of, tool
from support.programs import HOTLINE, current_perf, hotline, run
from support.recorder import (build_shapes, counts_by_event, is_readable_with, need, record,
                              samples, stacks_in, started, wait_until)


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return build_shapes(tmp_path_factory.mktemp("shapes"))


@pytest.fixture(params=["installed", "current"])
def perf(request):
    return tool("perf") if request.param == "installed" else current_perf()


def perf_counts(perf, recording):
    result = run(perf, "script", "-i", recording, "-G", "-F", "event")
    assert "order" not in result.stderr and "WARNING" not in result.stderr
    return Counter(name.rstrip(":") for name in result.stdout.split())


@pytest.mark.parametrize("flags, needs", [
    ([], []),
    (["-z"], []),
    (["--off-cpu", "--switch-events"], []),
    (["--call-graph", "dwarf"], []),
    (["--call-graph", "fp", "-d", "-k", "raw"], []),
    (["-e", "cpu-clock,page-faults/period=1/"], []),
    (["-e", "{cpu-clock,task-clock}:S"], []),
    (["-a"], ["Whole system"]),
    (["-g", "-e", "sched:sched_switch,cpu-clock"], ["Tracepoints"]),
])
def test_perf_reads_the_same_counts(tmp_path, shapes, perf, flags, needs):
    need(*needs)
    recording = record(tmp_path / "r", *flags, "sh", "-c", '"$0" plain 30; sleep 0.25', shapes)
    assert counts_by_event(recording) == perf_counts(perf, recording) != {}


def test_perf_sees_the_same_stacks_and_build_ids(tmp_path, shapes, perf):
    recording = record(tmp_path / "r", shapes, "signalled", 50)
    flags = ("script", "-i", recording, "--no-inline", "-F", "tid,time,cpu,ip")
    # Old perfs print offsets in files, which end as the addresses do.
    theirs, ours = ([word.zfill(3)[-3:] for word in run(reader, *flags).stdout.split()]
                    for reader in (perf, HOTLINE))
    assert theirs == ours
    assert f"{build_id_of(shapes)} {shapes}" in run(perf, "buildid-list", "-i", recording).stdout
    assert "clockid: monotonic" in run(perf, "report", "--header-only", "-i", recording).stdout


def test_samply_reads_the_same_count(tmp_path, shapes):
    samply = shutil.which("samply") or pytest.skip("samply is not installed")
    recording = record(tmp_path / "r", shapes, "plain", 50)
    run(samply, "import", "--save-only", "-o", tmp_path / "p.json", recording)
    threads = json.loads((tmp_path / "p.json").read_text())["threads"]
    assert sum(thread["samples"]["length"] for thread in threads) == len(samples(recording))


@pytest.mark.parametrize("flags, needs", [
    ([], []), (["-z"], []), (["-e", "sched:sched_switch,cpu-clock"], ["Tracepoints"])])
def test_a_stream_holds_nothing_but_the_recording(tmp_path, shapes, perf, flags, needs):
    need(*needs)
    result = hotline("record", "-q", "-o", "-", *flags, shapes, "plain", 50, text=False)
    assert result.stderr == b"ready\n"
    (tmp_path / "r").write_bytes(result.stdout)
    assert counts_by_event(tmp_path / "r") == perf_counts(perf, tmp_path / "r") != {}


def test_what_the_workload_prints_stays_out_of_dev_stdout(tmp_path, shapes):
    result = hotline("record", "-q", "-o", "/dev/stdout", shapes, "plain", 30, text=False)
    assert result.stderr == b"ready\n"
    (tmp_path / "r").write_bytes(result.stdout)
    assert stacks_in(tmp_path / "r", "spin")


def test_a_link_to_a_descriptor_is_written_through(tmp_path, shapes):
    with open(tmp_path / "r", "wb") as file:
        record(f"/proc/self/fd/{file.fileno()}", shapes, "plain", 30, pass_fds=[file.fileno()])
    assert stacks_in(tmp_path / "r", "spin")


def test_ctrl_c_finishes_the_file_and_reaches_the_workload_once(tmp_path):
    keyboard, terminal = os.openpty()
    script = ('trap "echo once; seen=1" INT; echo ready; until [ $seen ]; do sleep 0.01; done; '
              'sleep 0.2; exit 5')
    with started("sh", "-c", 'exec 3<"$0"; exec env --default-signal "$@"', os.ttyname(terminal),
                 HOTLINE, "record", "-q", "-o", tmp_path / "r", "sh", "-c", script) as recorder:
        os.write(keyboard, b"\x03")
        assert recorder.stdout.readline() == "once\n"
        assert recorder.stdout.read() == "" and recorder.wait() == 5
    assert "did not finish" not in hotline("script", "-i", tmp_path / "r").stderr


def test_piped_output_is_the_workloads_and_the_recording_is_a_file(tmp_path, shapes):
    need()
    line = f"{shlex.join(map(str, [HOTLINE, 'record', shapes, 'plain', 50]))} 2>&1 | head -1"
    assert run("sh", "-c", line, cwd=tmp_path).stdout == "ready\n"
    assert stacks_in(tmp_path / "perf.data", "spin")


def test_a_mistyped_command_leaves_earlier_recordings_untouched(tmp_path):
    record(tmp_path / "perf.data", "true")
    record(tmp_path / "perf.data", "true")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert sorted(path.name for path in before) == ["perf.data", "perf.data.old"]
    for words in (["./tpyo"], ["./tpyo"], ["-e", "cycels", "true"]):
        result = hotline("record", *words, cwd=tmp_path, status=None)
        assert result.returncode in (1, 2) and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_unwritable_path_is_refused_before_the_workload_runs(tmp_path):
    result = hotline("record", "-o", tmp_path / "no" / "r", "touch", tmp_path / "ran", status=1)
    assert "cannot write" in result.stderr and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("flags", [[], ["-z"]])
def test_a_killed_recorder_leaves_samples_and_names(tmp_path, shapes, perf, flags):
    program, recording = shutil.copy(shapes, tmp_path / "app"), tmp_path / "r"
    with started(HOTLINE, "record", *flags, "-o", recording, program, "plain", 60000) as recorder:
        program.unlink()
        wait_until(lambda: is_readable_with(recording, " spin+"))
        recorder.kill()
    assert all("main" in stack for stack in stacks_in(recording, "spin"))
    assert "did not finish" in hotline("script", "-i", recording).stderr
    assert counts_by_event(recording) == perf_counts(perf, recording)


def test_a_full_disk_ends_the_recording_but_not_the_workload(tmp_path, shapes, perf):
    need()
    result = run("prlimit", "--fsize=100000", HOTLINE, "record", "-o", tmp_path / "r", "sh", "-c",
                 '"$0" plain 800; echo finished', shapes, status=1)
    assert "cannot write" in result.stderr and result.stdout.endswith("finished\n")
    assert stacks_in(tmp_path / "r", "spin")
    assert counts_by_event(tmp_path / "r") == perf_counts(perf, tmp_path / "r")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_finishes_the_file_and_ends_the_workload(tmp_path, shapes, number):
    with started("env", "--default-signal", HOTLINE, "record", "-o", tmp_path / "r", shapes,
                 "plain", 60000, stderr=subprocess.PIPE) as recorder:
        recorder.stderr.close()
        wait_until(lambda: is_readable_with(tmp_path / "r", " spin+"))
        os.kill(recorder.pid, number)
        assert recorder.wait() == 128 + number
    assert "did not finish" not in hotline("script", "-i", tmp_path / "r").stderr


def test_notes_of_a_later_version_are_skipped_with_a_warning(tmp_path, shapes):
    recording = record(tmp_path / "r", shapes, "plain", 30)
    counts = counts_by_event(recording)
    recording.write_bytes(recording.read_bytes().replace(b"HOTLINE\0\1\0", b"HOTLINE\0\2\0"))
    assert "need a newer hotline" in hotline("script", "-i", recording).stderr
    assert counts_by_event(recording) == counts
