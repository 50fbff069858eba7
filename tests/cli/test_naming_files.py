"""Finding a binary and its debug file, and refusing any other than the recorded one."""

import functools
import http.server
import os
import shutil
import threading

import pytest

from support.naming import (build, build_id_of, names, new_recording, record_functions, script,
                            symbols_of, verdict)
from support.programs import hotline, perf_record, run

FUNCTIONS = ["hidden", "exported", "after"]
UNKNOWN = ["[unknown]"] * 3
NO_BUILD_ID = "-Wl,--build-id=none"


def move(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return source.rename(target)


def split(binary):
    """Strips the binary, and returns its debug file."""
    debug = binary.with_name("app.debug")
    run("objcopy", "--only-keep-debug", binary, debug)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", binary)
    return debug


def by_build_id(binary):
    build_id = build_id_of(binary)
    return f".build-id/{build_id[:2]}/{build_id[2:]}"


def settle(recording):
    """Dates the recording to the last change of the files beside it."""
    latest = max(path.stat().st_ctime_ns for path in recording.parent.iterdir())
    os.utime(recording, ns=(latest, latest))


@pytest.fixture
def app(tmp_path):
    binary = build(tmp_path / "app", "-g")
    return binary, record_functions(binary, FUNCTIONS)


@pytest.mark.parametrize("folder", [".", ".debug"])
def test_debuglink(app, tmp_path, folder):
    binary, recording = app
    move(split(binary), tmp_path / folder / "app.debug")
    assert names(recording) == FUNCTIONS
    assert "calls.c:" in script(recording, "-F", "ip,srcline").stdout


@pytest.mark.parametrize("flags", [[], [NO_BUILD_ID]])
def test_debuglink_to_another_build_is_refused(tmp_path, flags):
    binary = build(tmp_path / "app", "-g", *flags)
    stripped = [f"app+{symbols_of(binary)[name][0]:#x}" for name in FUNCTIONS]
    recording = record_functions(binary, FUNCTIONS)
    debug = split(binary)
    settle(recording)
    assert names(recording) == FUNCTIONS
    run("objcopy", "--only-keep-debug", build(tmp_path / "new", "-g", "-DREBUILT", *flags), debug)
    assert names(recording) == stripped


def test_symfs_with_a_debug_package(tmp_path):
    binary = build(tmp_path / "app", "-g")
    recording = record_functions(binary, FUNCTIONS, path="/opt/bin/app")
    root = tmp_path / "root"
    move(split(binary), root / "usr/lib/debug" / f"{by_build_id(binary)}.debug")
    move(binary, root / "opt/bin/app")
    assert names(recording) == UNKNOWN
    assert "/opt/bin/app is missing; pass --symbol-path DIR" in verdict(recording)
    assert names(recording, "--symfs", root) == FUNCTIONS


def test_symbol_path_goes_by_build_id_not_by_name(app, tmp_path):
    binary, recording = app
    move(binary, tmp_path / "store/deep/er/renamed")
    build(tmp_path / "store/app", "-DREBUILT")
    os.mkfifo(tmp_path / "store/pipe")
    assert names(recording, "--symbol-path", tmp_path / "store") == FUNCTIONS


@pytest.mark.parametrize("flags", ["-pie", "-static", "-fuse-ld=lld", "-fuse-ld=mold"])
def test_a_debug_file_stands_in_for_a_lost_binary(tmp_path, flags):
    binary = build(tmp_path / "app", "-g", flags)
    recording = record_functions(binary, FUNCTIONS)
    split(binary)
    binary.unlink()
    assert names(recording, "--symbol-path", tmp_path) == FUNCTIONS


def test_rebuilt_binary_is_refused_and_perfs_cache_has_the_old_one(app, tmp_path):
    binary, recording = app
    old = shutil.copy(binary, tmp_path / "old")
    build(binary, "-DREBUILT")
    assert names(recording) == UNKNOWN
    assert f"{binary} differs from the recorded file" in verdict(recording)
    run("perf", "--buildid-dir", tmp_path / "cache", "buildid-cache", "--add", old)
    os.remove(old)
    assert names(recording) == FUNCTIONS


@pytest.mark.parametrize("stripped_copy_remains", [True, False])
def test_debuginfod_only_where_it_is_set_up(app, tmp_path, stripped_copy_remains):
    binary, recording = app
    served = tmp_path / "served/buildid" / build_id_of(binary)
    move(split(binary), served / "debuginfo")
    if not stripped_copy_remains:
        move(binary, served / "executable")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        env = {"DEBUGINFOD_CACHE_PATH": str(tmp_path / "downloads"), "no_proxy": "127.0.0.1"}
        without = names(recording, env=env)
        env["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{server.server_port}"
        with_server = names(recording, env=env)
        os.chmod(tmp_path / "downloads", 0o1777)
        with_shared_cache = names(recording, env=env)
        server.shutdown()
    assert with_shared_cache == (without if os.geteuid() == 0 else with_server)
    assert not set(without) & set(FUNCTIONS)
    assert with_server == FUNCTIONS


def test_rebuilt_binary_without_build_id(tmp_path):
    source = tmp_path / "spin.c"
    source.write_text("void NAME() { for (volatile int i = 0; i < 50000000; ++i); }\n"
                      "int main() { NAME(); }\n")
    binary = build(tmp_path / "app", "-O0", NO_BUILD_ID, "-DNAME=recorded", source=source)
    recording = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", binary)
    assert "recorded" in names(recording)
    build(binary, "-O0", NO_BUILD_ID, "-DNAME=impostor", source=source)
    assert not {"recorded", "impostor"} & set(names(recording))
    assert "after the recording, and the recording has no build id" in verdict(recording)


def test_overwriting_in_place_is_noticed_though_the_old_date_is_kept(tmp_path):
    other = build(tmp_path / "other", NO_BUILD_ID, "-DREBUILT")
    binary = build(tmp_path / "app", NO_BUILD_ID)
    recording = record_functions(binary, FUNCTIONS, inode=(binary.stat().st_ino, 0))
    assert names(recording) == FUNCTIONS
    run("cp", "-p", other, binary)
    before = binary.stat().st_ctime_ns - 1
    os.utime(recording, ns=(before, before))
    assert names(recording) == UNKNOWN


def test_a_copy_without_build_id_needs_the_users_word(tmp_path):
    binary = build(tmp_path / "app", NO_BUILD_ID)
    recording = record_functions(binary, FUNCTIONS, inode=(binary.stat().st_ino + 1, 0))
    assert names(recording) == UNKNOWN
    move(binary, tmp_path / "root" / binary.relative_to("/"))
    assert names(recording, "--symfs", tmp_path / "root") == FUNCTIONS


@pytest.mark.parametrize("machine", [{"host": "elsewhere"}, {"arch": "aarch64"}])
def test_another_machines_path_without_build_id_is_not_ours(tmp_path, machine):
    binary = build(tmp_path / "app", NO_BUILD_ID)
    assert names(record_functions(binary, FUNCTIONS)) == FUNCTIONS
    assert names(record_functions(binary, FUNCTIONS, data=new_recording(**machine))) == UNKNOWN


def test_a_fifo_in_place_of_the_binary_is_not_opened(app):
    binary, recording = app
    binary.unlink()
    os.mkfifo(binary)
    assert "is not a regular file" in verdict(recording)


@pytest.mark.parametrize("option", ["--symfs", "--symbol-path", "--kallsyms"])
def test_a_mistyped_path_is_an_error(app, tmp_path, option):
    result = hotline("script", "-i", app[1], option, tmp_path / "tpyo", status=1)
    assert result.stderr == (f"hotline: cannot use {option} {tmp_path}/tpyo: "
                             "No such file or directory\n")
