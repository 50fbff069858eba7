"""The forms that a perf.data can take, and what becomes of a damaged one."""

import contextlib
import os
import random
import struct
import subprocess

import pytest

from support import perf_data as pd
from support.programs import HOTLINE, current_perf, hotline, perf_record, run

BUSY = ["sh", "-c", "i=0; while [ $i -lt 60000 ]; do i=$((i+1)); done"]


def script(path, fields, *more, **options):
    text = hotline("script", "-i", path, "-F", fields, *more, **options).stdout
    return [line.split() for line in text.splitlines()]


def counting(count, *events):
    data = pd.Recording(*events)
    for number in range(count):
        data.sample(7, 0x1000 + number, period=number + 1)
    return data


@pytest.mark.parametrize("size", [64, 72, 80, 96, 104, 112, 120, 128, 136, 144, 256])
def test_every_attribute_size(size, tmp_path):
    data = counting(2, pd.Event(attribute_size=size))
    (tmp_path / "pipe").write_bytes(data.pipe_bytes())
    for path in data.write(tmp_path / "file"), tmp_path / "pipe":
        assert script(path, "period,event") == [["1", "cycles:"], ["2", "cycles:"]]


def test_unknown_records_and_features_are_skipped_and_counted(tmp_path):
    data = counting(3)
    data.records[1:1] = [pd.record(50, bytes(16)), pd.record(200, bytes(8)), pd.record(200, b"")]
    data.features[99] = b"future"
    path = data.write(tmp_path / "data")
    assert script(path, "period") == [["1"], ["2"], ["3"]]
    text = hotline("report", "--stats", "-i", path).stdout
    stats = [line.split()[:3] for line in text.splitlines()]
    assert ["UNKNOWN_50", "events:", "1"] in stats and ["UNKNOWN_200", "events:", "2"] in stats


def test_samples_whose_contents_look_like_records(tmp_path):
    decoy = bytes(4) + pd.record(9, bytes(8)) * 200
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.RAW))
    for number in range(1, 601):
        data.sample(7, 0x1000, period=number, raw=decoy)
    assert script(data.write(tmp_path / "data"), "period") == [[str(n)] for n in range(1, 601)]


def test_cut_off_file_gives_every_whole_sample(tmp_path):
    data = counting(100)
    whole = data.file_bytes()
    path = tmp_path / "cut"
    path.write_bytes(whole[:whole.index(data.records[60]) + 20])
    result = hotline("script", "-i", path, "-F", "period")
    assert result.stdout.split() == [str(n) for n in range(1, 61)]
    missing = 40 * len(data.records[0]) - 20
    assert result.stderr == (f"hotline: {path} is cut off: {missing} bytes (40%) of its data are "
                             "missing; read the 60 whole samples in it\n")


def test_unfinished_file_gives_every_whole_sample(tmp_path):
    data = counting(10)
    raw = bytearray(data.file_bytes())
    struct.pack_into("<Q", raw, 48, 0)
    path = tmp_path / "unfinished"
    path.write_bytes(raw[:raw.index(data.records[9]) + 9])
    result = hotline("script", "-i", path, "-F", "period,event")
    assert len(result.stdout.splitlines()) == 9 and "cycles" in result.stdout
    assert "unfinished" in result.stderr and result.stderr.count("\n") == 1


def test_finished_file_without_records_is_not_unfinished(tmp_path):
    path = pd.Recording(pd.Event("named")).write(tmp_path / "data")
    assert hotline("script", "-i", path).stderr == "hotline: the recording has no samples\n"
    assert hotline("evlist", "-i", path).stdout == "named\n"
    raw = path.read_bytes()
    path.write_bytes(raw[:struct.unpack_from("<Q", raw, 40)[0]])
    assert "unfinished" in hotline("script", "-i", path).stderr


@pytest.fixture
def folder(tmp_path):
    """As `perf record --threads` leaves it: three parts of ten samples."""
    data = counting(30)
    for part in range(3):
        (tmp_path / f"data.{part}").write_bytes(b"".join(data.records[10 * part:10 * part + 10]))
    data.records = []
    data.comm(7, "app")
    data.features[24] = pd.words(1)
    data.write(tmp_path / "data")
    return tmp_path


def test_folder_with_a_part_cut_short_and_one_missing(folder):
    (folder / "data.0").write_bytes((folder / "data.0").read_bytes()[:-5])
    (folder / "data.1").unlink()
    result = hotline("script", "-i", folder, "-F", "period")
    assert list(map(int, result.stdout.split())) == [*range(1, 10), *range(21, 31)]
    cut, missing = result.stderr.splitlines()
    assert "data.0 is cut off" in cut and "data.1 is missing" in missing


def test_unfinished_folder_counts_all_its_parts(folder):
    raw = bytearray((folder / "data").read_bytes())
    end = sum(struct.unpack_from("<2Q", raw, 40))
    struct.pack_into("<Q", raw, 48, 0)
    (folder / "data").write_bytes(raw[:end])
    assert hotline("script", "-i", folder, "-F", "period").stderr == (
        f"hotline: {folder} is unfinished: its recorder was killed or still runs; read the 30 "
        "whole samples in it\n")


def test_pipe_from_a_machine_with_more_cpus():
    data = pd.Recording()
    data.features[7] = struct.pack("<II", 4096, 4096)
    data.sample(7, 0x1000, cpu=4000)
    result = hotline("script", "-i", "-", "-F", "cpu", input=data.pipe_bytes(), text=False)
    assert result.stdout.split() == [b"[4000]"]


def test_empty_stack_shows_the_sampled_instruction(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.CALLCHAIN))
    data.sample(7, 0x1234, callchain=[])
    assert script(data.write(tmp_path / "data"), "ip") == [[], ["1234"], []]


def test_event_without_a_name_is_named_by_its_attribute(tmp_path):
    path = counting(1, pd.Event("", config=1)).write(tmp_path / "data")
    assert script(path, "event") == [["instructions:"]]


def test_progress_shows_on_a_terminal_and_is_erased_before_the_results():
    screen, terminal = os.openpty()
    process = subprocess.Popen([HOTLINE, "script", "-i", "-", "-F", "period"],
                               stdin=subprocess.PIPE, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = os.read(screen, 4096)  # The input is held back until something shows.
    process.communicate(counting(2, pd.Event()).pipe_bytes())
    with contextlib.suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    status, _, results = shown.rpartition(b"\r\x1b[K")
    assert b"hotline: opening the recording..." in status and b"\n" not in status
    assert results.split() == [b"1", b"2"]


def test_damaged_sample_costs_only_itself(tmp_path):
    data = counting(3, pd.Event(fields=pd.USUAL | pd.CALLCHAIN))
    data.records[1] = data.records[1][:-24] + pd.words(2**60, 0, 0)
    result = hotline("script", "-i", data.write(tmp_path / "data"), "-F", "period,ip")
    assert result.stdout.split() == ["1", "1000", "3", "1002"]
    assert result.stderr == "hotline: 1 damaged samples were skipped\n"


@pytest.mark.parametrize("contents, cause", [
    (b"", "it is empty"),
    (b"\x7fELF" + bytes(100), "it is a program, not a recording"),
    (b"\xfd7zXZ\0" + bytes(100), "it is a compressed archive; unpack it first"),
    (bytes(range(200)), "it is not a perf.data recording"),
    (b"2ELIFREP" + bytes(100), "it comes from a big-endian machine"),
    (b"PERFILE2" + pd.words(104), "it ends within its header"),
    (b"PERFILE2" + pd.words(16), "it describes no events"),
])
def test_other_files_get_one_line(contents, cause, tmp_path):
    (tmp_path / "x").write_bytes(contents)
    result = hotline("script", "-i", "x", cwd=tmp_path, status=1)
    assert result.stderr.startswith(f"hotline: cannot read x: {cause}")
    assert result.stderr.count("\n") == 1 and result.stdout == ""


def test_missing_file_and_plain_folder(tmp_path):
    assert hotline("script", cwd=tmp_path, input="", status=1).stderr == (
        "hotline: cannot open perf.data: No such file or directory\n")
    assert "folder without a recording" in hotline("script", "-i", tmp_path, status=1).stderr


def test_random_damage_never_crashes(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.CALLCHAIN | pd.BRANCH_STACK), pd.Event("b"))
    data.comm(7, "app")
    data.mmap(7, 0x1000, 0x1000, "/no/such/app")
    data.fork(8, 7)
    for pid in 7, 8:
        data.sample(pid, 0x1010, stack=[0x1010, 0x1800], branches=[(0x1000, 0x1010)])
    data.group(0, 2)
    chance = random.Random(1)
    for round_ in range(200):
        raw = bytearray(data.pipe_bytes() if round_ % 2 else data.file_bytes())
        for _ in range(3):
            raw[chance.randrange(8, len(raw))] = chance.choice([0, 1, 9, 0x80, 0xff])
        (tmp_path / "data").write_bytes(raw)
        result = hotline("script", "-i", tmp_path / "data", "-F", "+brstack", "--header",
                         "--show-mmap-events", "--show-task-events", status=None, timeout=20)
        assert result.returncode in (0, 1), round_


def test_leader_sampling_weighs_each_member_by_its_own_count(tmp_path):
    form = {"fields": pd.USUAL | pd.READ, "read_format": pd.READ_GROUP | pd.READ_ID}
    data = pd.Recording(pd.Event("cycles", **form), pd.Event("misses", **form))
    for counts in (100, 7), (250, 7), (300, 9):
        data.sample(7, 0x1000, counts=counts)
    assert script(data.write(tmp_path / "data"), "period,event") == [
        ["100", "cycles:"], ["7", "misses:"], ["150", "cycles:"], ["50", "cycles:"],
        ["2", "misses:"]]


@pytest.mark.parametrize("form, misses", [
    ({}, 1), ({"fields": pd.USUAL | pd.READ, "read_format": pd.READ_GROUP | pd.READ_ID}, 2)])
def test_stats_count_the_samples_that_script_prints(tmp_path, form, misses):
    data = pd.Recording(pd.Event("cycles", **form), pd.Event("misses", **form))
    for counts in (100, 7), (250, 7), (300, 9):
        data.sample(7, 0x1000, counts=counts)
    if not form:
        data.sample(7, 0x1000, event=1)
    text = " ".join(hotline("report", "--stats", "-i", data.write(tmp_path / "d")).stdout.split())
    assert text.endswith(f"cycles stats: SAMPLE events: 3 misses stats: SAMPLE events: {misses}")


def test_deferred_callchain_joins_its_samples(tmp_path):
    kernel = 0xffffffff81000010
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.CALLCHAIN))
    for cookie in 5, 5, 6:
        data.sample(7, kernel, callchain=[pd.KERNEL_CONTEXT, kernel, pd.DEFERRED_CONTEXT, cookie])
    data.add(22, pd.words(5, 2, 0x1010, 0x1020), pid=7)
    text = hotline("script", "-i", data.write(tmp_path / "data"), "-F", "ip").stdout
    joined = ["ffffffff81000010", "1010", "1020"]
    assert text.split() == joined + joined + joined[:1]


def test_branch_call_stack_starts_at_the_sampled_instruction(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.CALLCHAIN | pd.BRANCH_STACK,
                                 branch_filter=pd.BRANCH_USER | pd.BRANCH_CALL_STACK))
    data.sample(7, 0x3044, stack=[0x3044, 0xbad], branches=[(0x2010, 0x3000), (0x1010, 0x2000)])
    data.sample(7, 0x3044, branches=[(0x2010, 0x3000)] * 32)
    first, full = hotline("script", "-i", data.write(tmp_path / "data"), "-F", "ip,sym"
                          ).stdout.strip().split("\n\n")
    assert first.split()[::2] == ["3044", "2010", "1010"]
    assert full.endswith("[stack cut]")


@pytest.mark.parametrize("flags", [["--threads"], ["--threads", "-z"], ["-z"]], ids=" ".join)
def test_forms_that_perf_writes(flags, tmp_path):
    path = perf_record(tmp_path / "data", "-g", "-e", "cpu-clock:u", *flags, *BUSY,
                       perf=current_perf())
    words = ["script", "-i", path, "-F", "tid,time,period,ip", "--no-inline"]
    theirs = run(current_perf(), *words).stdout
    assert theirs.count("\n\n") > 10
    assert hotline(*words).stdout == theirs


def test_fields_after_vector_registers_are_found(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.REGS_USER | pd.WEIGHT, user_registers=0b11))
    data.sample(7, 0x1000, registers=(1, 2), vectors=(2, 4, 3, 1, *[9] * 11), weight=123)
    data.write(tmp_path / "data")
    assert hotline("script", "-i", tmp_path / "data", "-F", "weight").stdout.split() == ["123"]


def test_a_leader_s_samples_have_the_branch_counters_that_a_member_asked_for(tmp_path):
    fields = pd.USUAL | pd.IDENTIFIER | pd.BRANCH_STACK | pd.WEIGHT
    data = pd.Recording(pd.Event(fields=fields, branch_filter=1 << 3),
                        pd.Event("branch-misses", fields, branch_filter=1 << 19))
    data.group(0, 2)
    data.sample(7, 0x1000, branches=[(0x1000, 0x2000)], branch_counters=[9], weight=123)
    data.write(tmp_path / "data")
    assert hotline("script", "-i", tmp_path / "data", "-F", "weight").stdout.split() == ["123"]
