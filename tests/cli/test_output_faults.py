"""Every command and format, when its output meets a full disk, a closed pipe or a signal."""

import os
import re
import resource
import signal
import subprocess

import pytest

from bench.inputs.oa_writer import TGL, Writer
from support import perf_data as pd
from support.counting import count_recording
from support.gpu_machine import Machine
from support.programs import HOTLINE, hotline, run
from support.recorder import build_shapes, need, stacks_in
from support.toy_program import STACKS, ToyProgram


def formats(command, names="text json csv"):
    return [f"{command} --format {name}" for name in names.split()]


WHOLE = ["html -i in.data", "diff in.data in.data",
         *formats("export in.data", "pprof firefox speedscope trace svg")]
PRINTING = [
    "--help", "--version", "report --help", "completion bash", "script -i in.data",
    "evlist -i in.data", "buildid-list -i in.data", "report -i in.data --header-only",
    *formats("report -i in.data", "text json csv folded"), *formats("annotate -i in.data"),
    *formats("diff in.data in.data"), *formats("list sw"), *formats("doctor"),
    *formats("gpu report gpu.log"), *formats("gpu top --sysroot root -s 1ms"),
    *formats("stat report -i counts.data -o -"), "gpu top --sysroot root -L",
    *formats("gpu report oa.record -c raw -r")]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    toy = ToyProgram(folder, ["main", "work"])
    data = toy.recording(pd.Event(fields=STACKS))
    for _ in range(20):
        toy.sample(data, "main;work")
    data.build_ids({str(folder / "app"): "70" * 20})
    data.write(folder / "in.data")
    (folder / "gpu.log").write_text("timestamp, utilization.gpu [%]\n"
                                    "2025/06/13 23:59:58.500, 10 %\n2025/06/13 23:59:59.500, 9 %\n")
    with open(folder / "oa.record", "wb") as file:
        writer = Writer(file, TGL)
        writer.header("Own", "00000000-1111-2222-3333-444444444444")
        for _ in range(3):
            writer.correlate()
            writer.report()
            writer.advance(writer.step(100, 9600, {}))
    count_recording(folder / "counts.data", [pd.Event()], [(10**9, [(0, 0, 0, 1000, 100, 100)])])
    Machine(folder / "root").card("i915", gt_act_freq_mhz=300)
    return folder


def to_file(command, path):
    return [*command.split(), "--html" if command.startswith("diff") else "-o", path]


def to_stdout():
    """Each would run for ever, or for long, if it did not notice."""
    lasting = ["--", "sleep", "600"]
    return [*(command.split() for command in PRINTING),
            *(to_file(command, path) for command in WHOLE for path in ("-", "/dev/stdout")),
            *([*command.split(), "-o", "-", *lasting] for command in [
                *formats("stat -e task-clock -I 10"), "stat record -e task-clock -I 10", "record"]),
            ["top", "--stdio", "-d", "0.1"],
            ["run", "-o", "/ELSEWHERE/page.html", "true"]]


def finish(words, inputs, stdout, tmp_path, **options):
    """The status and standard error, which a workload that was left behind would hold open."""
    if words[0] in ("record", "stat", "top", "run"):
        need()
    words = [str(word).replace("/ELSEWHERE", str(tmp_path)) for word in words]
    result = subprocess.run([HOTLINE, *words], cwd=inputs, stdout=stdout, stderr=subprocess.PIPE,
                            stdin=subprocess.DEVNULL, text=True, timeout=120, **options)
    return result.returncode, result.stderr


def is_one_line_on(cause, errors):
    return re.fullmatch(f"hotline: cannot (write|create) [^\n]*{cause}[^\n]*\n", errors)


@pytest.mark.parametrize("words", to_stdout(), ids=" ".join)
def test_a_full_disk_is_one_line_and_status_1(words, inputs, tmp_path):
    with open("/dev/full", "w") as full:
        status, errors = finish(words, inputs, full, tmp_path)
    assert status == 1 and is_one_line_on("No space left on device", errors), errors


@pytest.mark.parametrize("words", to_stdout(), ids=" ".join)
def test_a_closed_pipe_ends_quietly(words, inputs, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        # So the signal starts out ignored, as under systemd.
        ending = finish(words, inputs, pipe, tmp_path, restore_signals=False)
    assert ending == (-signal.SIGPIPE, "")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")
            if path.is_file() or path.is_dir()}


def small_files(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.parametrize("command", [*WHOLE, "export in.data --format tables"])
def test_past_the_size_limit_nothing_appears_and_nothing_is_lost(command, inputs, tmp_path):
    words = to_file(command, tmp_path / "out")
    for _ in ("absent", "present"):
        before = contents(tmp_path)
        status, errors = finish(words, inputs, subprocess.DEVNULL, tmp_path, **small_files(150))
        assert status == 1 and is_one_line_on("File too large", errors), errors
        assert contents(tmp_path) == before
        hotline(*words, cwd=inputs)
        assert contents(tmp_path)


@pytest.mark.parametrize("command", formats("gpu top --sysroot root -s 1ms")
                         + formats("stat -e task-clock -I 10"))
def test_a_log_keeps_what_fitted(command, inputs, tmp_path):
    words = to_file(command, tmp_path / "log") + ["sleep", "600"] * command.startswith("stat")
    status, errors = finish(words, inputs, None, tmp_path, **small_files(300))
    assert status == 1 and is_one_line_on("File too large", errors), errors
    assert (tmp_path / "log").stat().st_size == 300


def with_own_mounts(script, *words, **options):
    if run("unshare", "-m", "true", status=None).returncode != 0:
        pytest.skip("this user may not mount")
    return run("unshare", "-m", "sh", "-c", script, *words, **options)


@pytest.mark.parametrize("command", WHOLE)
def test_a_disk_that_fills_keeps_the_earlier_file(command, inputs, tmp_path):
    script = """mount -t tmpfs -o size=4k none "$0" && echo earlier >"$0/out" && "$@"
                echo $?; ls -A "$0"; cat "$0/out" """
    result = with_own_mounts(script, tmp_path, HOTLINE, *to_file(command, tmp_path / "out"),
                             cwd=inputs)
    assert result.stdout == "1\nout\nearlier\n"
    assert is_one_line_on("No space left on device", result.stderr), result.stderr


def test_a_recording_keeps_what_it_has_when_the_disk_fills(tmp_path):
    need()
    (tmp_path / "disk").mkdir()
    script = """mount -t tmpfs -o size=1m none disk &&
        "$0" record -q -o disk/r sh -c '"$0" plain 100
            until "$1" script -i disk/r 2>&- | grep -q spin; do sleep 0.1; done
            cat /dev/zero >disk/filler 2>&-; "$0" plain 300; echo finished' "$1" "$0"
        echo $?; cp disk/r kept"""
    result = with_own_mounts(script, HOTLINE, build_shapes(tmp_path), cwd=tmp_path)
    assert result.stdout.endswith("finished\n1\n")
    assert is_one_line_on("No space left on device", result.stderr), result.stderr
    assert stacks_in(tmp_path / "kept", "spin")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_trace(number, tmp_path):
    os.mkfifo(tmp_path / "input")
    (tmp_path / "out").write_text("earlier")
    words = ["env", "--default-signal", HOTLINE, "export", "--format", "svg", "-o", "out", "input"]
    # The output is begun before the input is opened.
    with subprocess.Popen(words, cwd=tmp_path) as process, open(tmp_path / "input", "w"):
        process.send_signal(number)
        assert process.wait() == -number
    assert contents(tmp_path) == {tmp_path / "out": b"earlier"}


def export(inputs, path, **options):
    return hotline("export", "--format", "svg", inputs / "in.data", "-o", path, **options)


def test_links_fifos_and_descriptors_of_ones_own_are_written_through(inputs, tmp_path):
    picture = export(inputs, "-").stdout
    (tmp_path / "link").symlink_to("target")
    for _ in ("dangling", "leading to a file"):
        export(inputs, tmp_path / "link")
        assert (tmp_path / "link").is_symlink() and (tmp_path / "target").read_text() == picture

    os.mkfifo(tmp_path / "fifo")
    with subprocess.Popen(["cat", tmp_path / "fifo"], stdout=subprocess.PIPE, text=True) as reader:
        export(inputs, tmp_path / "fifo")
        assert reader.stdout.read() == picture

    run("sh", "-c", '{ echo first; "$0" export --format svg "$1" -o /dev/stdout; echo last; } >all',
        HOTLINE, inputs / "in.data", cwd=tmp_path)
    assert (tmp_path / "all").read_text() == f"first\n{picture}last\n"

    export(inputs, tmp_path / ("n" * 255))


def test_a_file_appears_also_where_it_cannot_be_linked(inputs, tmp_path):
    with_own_mounts('mount -t tmpfs none /proc/$$/fd && exec "$@"', "sh", HOTLINE, "export",
                    "--format", "svg", inputs / "in.data", "-o", tmp_path / "out")
    assert contents(tmp_path) == {tmp_path / "out": export(inputs, "-", text=False).stdout}


@pytest.mark.parametrize("command", WHOLE)
def test_a_new_file_is_private_and_a_replaced_one_keeps_its_mode(command, inputs, tmp_path):
    path = tmp_path / "out"
    hotline(*to_file(command, path), cwd=inputs, umask=0)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o664)
    hotline(*to_file(command, path), cwd=inputs, umask=0o077)
    assert path.stat().st_mode & 0o777 == 0o664


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_under_sudo_the_caller_can_open_the_page(inputs, tmp_path):
    export(inputs, tmp_path / "out", env={"SUDO_UID": "1234", "SUDO_GID": "567"})
    status = (tmp_path / "out").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 567, 0o600)


def test_run_finds_out_first_that_it_cannot_write_the_page(tmp_path):
    (tmp_path / "page.html").symlink_to("absent/page.html")
    result = hotline("run", "-o", "page.html", "touch", "ran", cwd=tmp_path, status=1)
    assert "cannot create page.html" in result.stderr and not contents(tmp_path)


@pytest.mark.parametrize("command", [
    "record -q", "run", "stat -o log -e task-clock", "stat record -e task-clock",
    "stat -r 2 -o log -e task-clock"])
def test_a_workload_inherits_no_descriptor_and_no_ignored_or_blocked_signal(command, tmp_path):
    need()
    probe = ["sh", "-c",
             'ls /proc/self/fd >fds; exec grep -E "^Sig(Ign|Blk)" /proc/self/status >sigs']
    seen = []
    for words in (probe, [HOTLINE, *command.split(), "--", *probe]):
        run("env", "--default-signal", *words, cwd=tmp_path, status=None)
        seen.append([(tmp_path / name).read_text() for name in ("fds", "sigs")])
        for name in ("fds", "sigs"):
            (tmp_path / name).unlink()
    assert seen[0] == seen[1]


def test_messages_for_a_closed_stream_do_not_land_in_the_recording(tmp_path):
    need()
    run("sh", "-c", '"$0" record true 2>&- >&-', HOTLINE, cwd=tmp_path)
    assert b"hotline: " not in (tmp_path / "perf.data").read_bytes()
    hotline("evlist", cwd=tmp_path, stdin=subprocess.DEVNULL)
