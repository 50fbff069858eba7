"""What hotline record puts in a sample: complete stacks, names, and waiting."""

import os
import shutil
import signal

import pytest

from support.programs import HOTLINE, hotline, hotline_json, run
from support.recorder import (CUT, build_shapes, need, ordinary_user, record, samples, stacks_in,
                              started, wait_until)

MILLISECOND = 10**6


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return build_shapes(tmp_path_factory.mktemp("shapes"))


@pytest.mark.parametrize("flags", [[], ["-g"], ["--call-graph", "dwarf"], ["-z"]])
def test_stacks_are_complete_without_frame_pointers(tmp_path, shapes, flags):
    for stack in stacks_in(record(tmp_path / "r", *flags, shapes, "plain", 60), "spin"):
        assert stack[:17] == ["spin", *["nest"] * 14, "plain", "main"] and stack[-1] == "_start"


@pytest.mark.parametrize("shape, caller", [
    ("signalled", "handler"), ("realigned", "realigned"), ("threaded", "worker")])
def test_odd_frames_and_threads_reach_their_entry(tmp_path, shapes, shape, caller):
    for stack in stacks_in(record(tmp_path / "r", shapes, shape, 60), "spin"):
        assert stack[1] == caller and CUT not in stack


@pytest.mark.parametrize("shape, callers", [
    ("deep", [*["nest_kilobytes"] * 200, "deep", "main"]), ("wide", ["wide", "main"])])
def test_stacks_beyond_the_window_are_joined_or_marked(tmp_path, shapes, shape, callers):
    need("Deep stacks")
    stacks = stacks_in(record(tmp_path / "r", shapes, shape, 300), "spin")
    whole = [stack for stack in stacks if stack[-1] != CUT]
    assert len(whole) > len(stacks) / 2
    assert all(stack[1:len(callers) + 1] == callers for stack in whole)


def test_joining_never_invents_a_caller(tmp_path, shapes):
    for stack in stacks_in(record(tmp_path / "r", shapes, "alternating", 400), "nest_kilobytes"):
        outer = [name for name in stack if name != "nest_kilobytes"]
        assert outer == [CUT] or outer[:3] == ["deep_turn", "alternating", "main"]


def test_a_stack_too_deep_for_its_copy_shows_in_the_verdict(tmp_path, shapes):
    recording = record(tmp_path / "r", "--call-graph", "dwarf,4096", shapes, "deep", 50)
    assert "stacks are cut" in hotline("report", "--stdio", "-i", recording).stderr


def test_files_are_small_and_private(tmp_path, shapes):
    recording = record(tmp_path / "r", "-F", 4000, shapes, "plain", 200)
    assert recording.stat().st_size / len(samples(recording)) < 400
    assert recording.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("flags", [[], ["--off-cpu"], ["--call-graph", "dwarf"]])
def test_stack_memory_is_kept_only_when_asked_for(tmp_path, shapes, flags):
    recording = record(tmp_path / "r", *flags, shapes, "deep", 30)
    assert (b"\2" * 64 in recording.read_bytes()) == ("dwarf" in flags)


def test_names_travel_to_another_machine(tmp_path, shapes):
    recording = record(tmp_path / "r", shapes, "plain", 60)
    (tmp_path / "root").mkdir()
    assert samples(recording, "--symfs", tmp_path / "root") == samples(recording)
    assert stacks_in(recording, "spin", "--symfs", tmp_path / "root")[0][16] == "main"


def test_kernel_names_travel_too(tmp_path):
    need("Kernel code", "Kernel symbols")
    recording = record(tmp_path / "r", "dd", "if=/dev/zero", "of=/dev/null", "count=200000")
    own = hotline("script", "-i", recording).stdout
    assert "vfs_read" in own
    renamed = tmp_path / "list"
    with open("/proc/kallsyms") as listed:
        renamed.write_text(listed.read().replace(" vfs_read\n", " as_given\n"))
    assert "as_given" in hotline("script", "-i", recording, "--kallsyms", renamed).stdout
    release = os.uname().release.encode()
    kernel = bytes.fromhex(next(line for line in hotline("buildid-list", "-i", recording)
                                .stdout.splitlines() if "kernel" in line).split()[0])
    recording.write_bytes(recording.read_bytes().replace(kernel, kernel[::-1])
                          .replace(release + b"\0", release[::-1] + b"\0"))
    assert hotline("script", "-i", recording).stdout == own


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_rebuilt_binary_does_not_lend_its_names(tmp_path, build_id):
    flag = f"-Wl,--build-id={build_id}"
    recording = record(tmp_path / "r", build_shapes(tmp_path, flag), "plain", 60)
    build_shapes(tmp_path, flag, "-O0", "-Dspin=other", "-Dnest=another")
    assert stacks_in(recording, "spin")[0][1] == "nest"


def test_a_binary_that_is_deleted_while_it_runs_keeps_its_names(tmp_path, shapes):
    program = shutil.copy(shapes, tmp_path / "doomed")
    with started(HOTLINE, "record", "-q", "-o", tmp_path / "r", program, "plain", 300) as recorder:
        program.unlink()
        assert recorder.wait() == 0
    assert all("main" in stack for stack in stacks_in(tmp_path / "r", "spin"))


def test_a_binary_that_is_overwritten_in_place_does_not_end_the_recording(tmp_path, shapes):
    loop = 'for i in 1 2 3 4 5 6 7 8; do cp "$0" "$1"; "$1" plain 8; : >"$1"; done; "$0" wide 50'
    assert stacks_in(record(tmp_path / "r", "sh", "-c", loop, shapes, tmp_path / "app"), "wide")


def test_a_container_that_has_gone_leaves_its_names(tmp_path, shapes):
    if run("unshare", "-m", "true", status=None).returncode:
        pytest.skip("this user may not make a mount namespace")
    (tmp_path / "private").mkdir()
    inside = 'mount -t tmpfs none "$1" && cp "$0" "$1/app" && "$1/app" plain 300'
    recording = record(tmp_path / "r", "unshare", "-m", "sh", "-c", inside, shapes,
                       tmp_path / "private")
    assert all("main" in stack for stack in stacks_in(recording, "spin"))


def waited(recording, function=None):
    return sum(period for period, stack in samples(recording, event="offcpu-time")
               if function is None or function in stack)


@pytest.mark.parametrize("milliseconds", [400, 1200])
def test_sleeping_shows_as_waiting(tmp_path, shapes, milliseconds):
    recording = record(tmp_path / "r", "--off-cpu", shapes, "sleeping", milliseconds)
    assert milliseconds * 0.99 < waited(recording, "sleeping") / MILLISECOND < milliseconds * 1.9
    events = hotline_json("report", "-i", recording)["events"]
    assert "offcpu-time" in [event["name"] for event in events]


def test_short_waits_add_up_in_few_samples(tmp_path, shapes):
    recording = record(tmp_path / "r", "--off-cpu", shapes, "napping", 50)
    assert waited(recording) > 45 * MILLISECOND
    assert len(samples(recording, event="offcpu-time")) <= waited(recording) / MILLISECOND + 1


def test_being_preempted_is_not_waiting(tmp_path, shapes):
    cpu = min(os.sched_getaffinity(0))
    recording = record(tmp_path / "r", "--off-cpu", "taskset", "-c", cpu, shapes, "threaded", 200)
    assert waited(recording, "spin") == 0 and stacks_in(recording, "spin")


def test_a_thread_that_was_asleep_before_attaching_waits_too(tmp_path, shapes):
    need("Deep stacks")
    with started(shapes, "sleeping", 60000) as sleeper:
        wait_until(lambda: ") S" in open(f"/proc/{sleeper.pid}/stat").read())
        recording = record(tmp_path / "r", "--off-cpu", "-p", sleeper.pid, "sleep", 0.3)
    assert waited(recording) > 290 * MILLISECOND


@pytest.mark.parametrize("flags", [[], ["-g"], ["--call-graph", "fp"], ["--call-graph", "dwarf"]])
def test_an_ordinary_user_gets_user_stacks_without_extra_flags(flags):
    with ordinary_user() as (folder, as_user):
        program = build_shapes(folder, "-O0")
        run(*as_user, "record", "-o", folder / "r", *flags, program, "plain", 60)
        assert all("main" in stack for stack in stacks_in(folder / "r", "nest"))


@pytest.mark.parametrize("optimisation", ["-O2", "-O0"])
def test_an_ordinary_user_sees_waiting_and_the_stack_of_a_long_wait(optimisation):
    need("Deep stacks")
    with ordinary_user() as (folder, as_user):
        program = build_shapes(folder, optimisation)
        run(*as_user, "record", "--off-cpu", "-o", folder / "r", program, "sleeping", 400)
        assert waited(folder / "r", "main") > 395 * MILLISECOND
        run(*as_user, "record", "--off-cpu", "-o", folder / "r", program, "napping", 20)
        assert waited(folder / "r", "[no stack]") > 15 * MILLISECOND


def test_an_ordinary_user_with_little_lockable_memory_still_gets_whole_stacks():
    need("Deep stacks")
    with ordinary_user() as (folder, as_user):
        run("prlimit", "--memlock=65536", *as_user, "record", "-o", folder / "r",
            build_shapes(folder), "wide", 300)
        assert stacks_in(folder / "r", "wide")[0][1] in ("main", CUT)
        assert stacks_in(folder / "r", "main")


def test_a_recorder_that_stalls_counts_what_it_lost_and_keeps_the_mappings(tmp_path, shapes):
    script = 'echo ready; read go; "$0" plain 300 >/dev/null; echo done'
    with started(HOTLINE, "record", "-q", "-m", "256K", "-o", tmp_path / "r", "sh", "-c", script,
                 shapes) as recorder:
        recorder.send_signal(signal.SIGSTOP)
        recorder.stdin.close()
        assert recorder.stdout.readline() == "done\n"
        recorder.send_signal(signal.SIGCONT)
        assert recorder.wait() == 0
    assert "were lost" in hotline("report", "--stdio", "-i", tmp_path / "r").stderr
    assert all("main" in stack for stack in stacks_in(tmp_path / "r", "spin"))
