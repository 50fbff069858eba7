"""The text of script, evlist and buildid-list: beside current perf's, and on its own."""

import os
import random

import pytest

from support import perf_data as pd
from support.programs import (HOTLINE, compile_program, corpus_recording, current_perf, hotline,
                              perf_record, run)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """Recordings of a small C program, by name."""
    folder = tmp_path_factory.mktemp("script")
    program = compile_program("call_tree.c", folder / "call_tree", "-O1", "-g",
                              "-fno-omit-frame-pointer")
    forms = {"flat": ["-e", "cpu-clock:u", "--switch-events", "--sample-cpu"],
             "stacks": ["-e", "cpu-clock:u", "-g"],
             "faults": ["-e", "page-faults:u,cpu-clock:u", "-d"]}
    return {name: perf_record(folder / name, *flags, program, perf=current_perf())
            for name, flags in forms.items()}


def assert_same_as_perf(*words):
    ours = hotline(*words).stdout
    assert ours.strip()
    assert ours.splitlines() == run(current_perf(), *words).stdout.splitlines()


OURS_ONLY = ["--dsos", "call_tree"]  # The C library's stubs are where we are more exact.


@pytest.mark.parametrize("name, flags", [
    ("flat", OURS_ONLY),
    ("flat", [*OURS_ONLY, "--ns", "-F", "+pid,-period"]),
    ("flat", [*OURS_ONLY, "-F", "ip,sym,dsoff"]),
    ("flat", ["-F", "pid,event,ip"]),
    ("flat", ["-F", "-sym,-symoff", "--show-mmap-events", "--show-task-events",
              "--show-switch-events"]),
    ("stacks", [*OURS_ONLY, "--no-inline", "--max-stack", "3"]),
    ("stacks", ["-F", "comm,time,ip,dso", "--no-inline"]),
    ("stacks", [*OURS_ONLY, "-G"]),
    ("faults", ["-F", "comm,event,addr,ip"]),
    ("faults", ["-F", "sw:tid,period"]),
], ids=lambda value: value if isinstance(value, str) else " ".join(value))
def test_script_equals_perf(fresh, name, flags):
    assert_same_as_perf("script", "-i", fresh[name], *flags)


@pytest.mark.parametrize("name, fields", [
    ("lbr-cycles-skylake-loop", "pid,brstack"),
    ("lbr-cycles-tigerlake-6.10", "ip,dso,brstack"),
    ("lbr-cycles-tigerlake-6.10", "brstackoff"),
    ("amd-branch-spec-5.19", "brstack"),
    ("tracepoints-user-events-6.6", "comm,tid,cpu,time,event,trace"),
    ("weight-struct-5.17", "weight,ins_lat,retire_lat"),
    ("fork-exit-3.8", "pid,tid,time,ip"),
    ("remap-3.4", "comm,ip,dso"),
])
def test_script_equals_perf_on_real_recordings(name, fields, tmp_path):
    assert_same_as_perf("script", "-i", corpus_recording(name, tmp_path), "-F", fields)


def spaced_alike(*words):
    """perf pads a data source to the widest one so far."""
    return [[line.split() for line in result.stdout.splitlines()]
            for result in (hotline(*words), run(current_perf(), *words))]


def test_memory_samples_show_their_source_and_weight_by_default(tmp_path):
    path = corpus_recording("weight-struct-5.17", tmp_path)
    ours, theirs = spaced_alike("script", "-i", path, "-F", "-sym,-symoff")
    assert ours == theirs and "|OP" in ours[0]


def test_every_data_source_is_described_as_by_perf(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.USUAL | pd.WEIGHT | pd.DATA_SOURCE))
    chance = random.Random(1)
    for _ in range(500):
        source = sum(1 << bit for bit in chance.sample(range(43), 4))
        source |= chance.randrange(16) << 33 if chance.random() < 0.5 else 0
        data.sample(7, 0x1000, weight=chance.randrange(1 << 40), source=source)
    ours, theirs = spaced_alike("script", "-i", data.write(tmp_path / "data"), "-F", "data_src")
    ours, theirs = ([" ".join(words) for words in lines] for lines in (ours, theirs))
    assert len(ours) == 500 and all(map(str.startswith, ours, theirs))  # perf cuts long ones.
    assert sum(map(str.__eq__, ours, theirs)) > 450
    assert_same_as_perf("script", "-i", tmp_path / "data", "-F", "weight")


def test_fields_of_many_tracepoints_equal_perf(tmp_path):
    if not os.access("/sys/kernel/tracing/events", os.R_OK):
        pytest.skip("tracepoints are not readable here")
    path = perf_record(tmp_path / "data", "-m", "512", "-e", "sched:sched_switch,kmem:kmalloc,"
                       "sched:sched_process_exec,raw_syscalls:sys_enter,raw_syscalls:sys_exit,"
                       "kmem:kfree,kmem:mm_page_alloc,timer:hrtimer_start", "sleep", "0.01")
    assert_same_as_perf("script", "-i", path, "-F", "event,trace")


def test_tracepoints_with_stacks_equal_perf(tmp_path):
    if not os.access("/sys/kernel/tracing/events", os.R_OK):
        pytest.skip("tracepoints are not readable here")
    path = perf_record(tmp_path / "data", "-g", "-e", "sched:sched_switch,timer:hrtimer_start",
                       "sleep", "0.01")
    assert_same_as_perf("script", "-i", path, "-F", "comm,cpu,event,trace,ip,dso", "--no-inline")
    assert "\n\t" in hotline("script", "-i", path, "-F", "+pid").stdout  # perf drops the stacks.


@pytest.mark.parametrize("words", [["evlist", "-v"], ["evlist", "-F"], ["evlist"],
                                   ["buildid-list"]], ids=" ".join)
def test_lists_equal_perf(fresh, words):
    theirs = run(current_perf(), *words, "-i", fresh["faults"]).stdout
    ours = hotline(*words, "-i", fresh["faults"]).stdout
    assert ours and sorted(ours.splitlines()) == sorted(theirs.splitlines())


def test_groups_and_header(tmp_path):
    path = corpus_recording("event-group", tmp_path)
    assert hotline("evlist", "-g", "-i", path).stdout == "{cache-references,branch-misses}\n"
    assert_same_as_perf("script", "--header-only", "-i", path)


def test_build_id_of_a_program(tmp_path):
    program = compile_program("call_tree.c", tmp_path / "app", "-Wl,--build-id=0x" + "5a" * 20)
    assert hotline("buildid-list", "-i", program).stdout == "5a" * 20 + "\n"


def test_build_id_of_the_recorded_kernel(tmp_path):
    data = pd.Recording()
    data.mmap(-1, pd.KERNEL_HALF, 0x1000, "[kernel.kallsyms]_text", build_id="ab" * 20)
    data.sample(7, pd.KERNEL_HALF)
    assert hotline("buildid-list", "-k", "-i", data.write(tmp_path / "data")).stdout == (
        "ab" * 20 + "\n")


def test_source_lines_and_inlined_frames(fresh):
    text = hotline("script", "-i", fresh["stacks"], "-F", "ip,sym,srcline", "-S", "branch").stdout
    frames = [line.split()[-2:] for line in text.strip().split("\n\n")[0].splitlines()]
    assert frames[0][1] == "spin" and frames[1][1] == "(inlined)"
    assert frames[2][1] == "branch" and frames[3] == ["call_tree.c:12"]


@pytest.fixture
def one_sample(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.IP | pd.TID | pd.TIME))
    data.comm(7, "a\x1b[2J\nb")
    data.sample(7, 0x1000)
    return data.write(tmp_path / "data")


def test_control_characters_in_names_stay_text(one_sample):
    assert hotline("script", "-i", one_sample, "-F", "comm").stdout == "   a\\x1b[2J\\x0ab \n"


@pytest.mark.parametrize("words, status, message", [
    (["-F", "cpu"], 1, "Samples for 'cycles' event do not have CPU attribute set."),
    (["-F", "symof"], 2, "--fields: hotline has no field 'symof'; did you mean 'symoff' or 'sym'?"),
    (["-F", "ip,+sym"], 2, "--fields: give every field a + or -, or none of them"),
    (["--max-stack", "many"], 2, "--max-stack: 'many' is not a number that it can take"),
    (["--itrace=i1us"], 2, "unknown option --itrace"),
    (["-F"], 2, "--fields needs a value"),
    (["stray"], 2, "unexpected word 'stray'"),
])
def test_wrong_use_gets_one_line(one_sample, words, status, message):
    result = hotline("script", "-i", one_sample, *words, status=status)
    assert result.stderr.startswith(f"hotline: {message}") and result.stderr.count("\n") == 1


def test_an_empty_result_says_why(one_sample):
    result = hotline("script", "-i", one_sample, "--pid", "1")
    assert result.stderr.startswith("hotline: no sample matches the filter\n") and not result.stdout


def test_full_disk_is_an_error(one_sample):
    result = run("sh", "-c", '"$0" script -i "$1" >/dev/full', HOTLINE, one_sample, status=1)
    assert result.stderr == "hotline: cannot write standard output: No space left on device\n"
