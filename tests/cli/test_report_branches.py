"""The branch modes of report, and BOLT's use of script, on a single-stepped program."""

import os
import re
import shutil
from collections import Counter

import pytest
from pytest import approx

from support.annotation import annotated, needs_x86, trace_branches
from support.branch_trace import PID, branch_event, tile
from support.perf_data import BRANCH_ANY, BRANCH_ANY_CALL, CALLCHAIN, Recording
from support.programs import HOTLINE, corpus_recording, current_perf, hotline, hotline_json, run

pytestmark = needs_x86


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return trace_branches(tmp_path_factory.mktemp("traced"), "-pie", "-fPIE")


@pytest.fixture(scope="module")
def stacks(trace):
    return tile([trace.entry(each, mispredicted=at % 7 == 0) for at, each in enumerate(trace.runs)])


@pytest.fixture(scope="module")
def recording(trace, stacks):
    return trace.recording(stacks).write(trace.program.with_suffix(".data"))


def rows_of(recording, *words):
    (event,) = hotline_json("report", "-i", recording, *words)["events"]
    return event["rows"]


def table_of(text):
    """The titles and the rows, in no order, with one space between words."""
    return sorted(" ".join(line.split()) for line in text.splitlines()
                  if re.match(r"# (Overhead|Event count|Samples)| +\d", line))


def test_rows_count_the_true_entries(trace, stacks, recording):
    def function(address):
        return trace.instruction_at(address - trace.bias).function

    expected = Counter((function(source), function(target), cycles, mispredicted)
                       for stack in stacks for source, target, cycles, mispredicted in stack)
    rows = rows_of(recording, "-b", "-s", "symbol_from,symbol_to,cycles,mispredict,dso_from,dso_to")
    assert {(row["symbol_from"], row["symbol_to"], row["cycles"], row["mispredict"]): row["samples"]
            for row in rows} == expected
    assert [row["samples"] for row in rows] == sorted(expected.values(), reverse=True)
    assert {(row["dso_from"], row["dso_to"]) for row in rows} == {("branches", "branches")}


@pytest.mark.parametrize("keys", [
    (), ("-s", "dso_from,dso_to,mispredict"), ("-n", "-s", "pid,cycles"),
    ("-s", "abort,in_tx,dso", "--show-total-period")])
def test_text_equals_current_perfs(recording, keys):
    words = ("report", "-i", recording, "--stdio", "-b", *keys)
    assert table_of(hotline(*words).stdout) == table_of(run(current_perf(), *words).stdout)


def test_a_real_recording_equals_current_perfs(tmp_path):
    recording = corpus_recording("lbr-cycles-skylake-loop", tmp_path)
    words = ("report", "-i", recording, "--stdio", "-b", "-n", "-s", "mispredict,cycles")
    assert table_of(hotline(*words).stdout) == table_of(run(current_perf(), *words).stdout)


def test_lines_and_addresses_of_both_ends(recording):
    rows = rows_of(recording, "-s", "addr_from,addr_to,srcline_from,srcline_to")
    (call,) = [row for row in rows if row["addr_from"].startswith("nested+")
               and row["addr_to"] == "leaf+0x0"]
    source = open(call["srcfile_from"]).read().splitlines()
    assert "sink = leaf(j)" in source[call["line_from"] - 1]
    assert call["srcfile_to"] == call["srcfile_from"] and call["line_to"] != call["line_from"]


@pytest.mark.parametrize("words, name", [
    (("-s", "symbol"), "symbol"), (("-b", "-s", "symbol"), "symbol"),
    (("-s", "symbol_from"), "symbol_from"), (("-s", "symbol_from,symbol_to"), "symbol_to"),
    (("-s", "symbol", "-S", "leaf"), "symbol")])
def test_ipc_columns_are_annotates_figures(recording, words, name):
    functions = annotated(recording)
    rows = [row for row in rows_of(recording, *words) if row[name] in functions]
    assert rows
    for row in rows:
        function = functions[row[name]]
        assert (row["ipc"], row["coverage"]) == (function["ipc"], function["coverage"])
    text, leaf = hotline("report", "-i", recording, *words).stdout, functions["leaf"]
    assert "IPC   [IPC Coverage]" in text
    assert re.search(rf"leaf +{leaf['ipc']:.2f}  \[100\.0%\]$", text, re.MULTILINE)


def test_without_b_rows_are_samples(stacks, recording):
    assert sum(row["samples"] for row in rows_of(recording)) == len(stacks)
    assert "IPC" not in hotline("report", "-i", recording, "-s", "sym", "--no-branch-stack").stdout


def test_a_filter_keeps_the_whole_unless_it_is_relative(recording):
    focus = ("-b", "-S", "leaf")
    assert sum(row["percent"] for row in rows_of(recording, *focus)) < 90
    assert sum(row["percent"] for row in
               rows_of(recording, *focus, "--percentage", "relative")) == approx(100, abs=1e-3)


def test_entries_of_zeros_are_no_branches(trace, stacks, tmp_path):
    recording = trace.recording([[(0, 0, 0)] * 5 + stacks[0][:3]]).write(tmp_path / "perf.data")
    assert "Event count (approx.): 3\n" in hotline("report", "-i", recording, "-b").stdout


def test_total_cycles_ranks_the_true_paths(trace, recording):
    cycles = Counter()
    for each in trace.runs[1:]:
        cycles[hex(each.start), hex(each.last.address)] += each.cycles
    ranking = hotline_json("report", "-i", recording, "--total-cycles")
    assert {(path["start"], path["end"]): path["cycles"] for path in ranking["paths"]} == cycles
    assert [path["cycles"] for path in ranking["paths"]] == sorted(cycles.values(), reverse=True)
    assert ranking["cycles"] == cycles.total()

    first = hotline("report", "-i", recording, "--total-cycles", "-q").stdout.splitlines()[0]
    most = max(cycles.values())
    assert re.match(rf" +{100 * most / cycles.total():.2f}% +{most} .*"
                    r"\[branches.c:\d+ -> branches.c:\d+\] +branches ", first)
    focused = hotline("report", "-i", recording, "--total-cycles", "-S", "locked", "--format=csv")
    assert [line.split(",")[1] for line in focused.stdout.splitlines()] == ["symbol", "locked"]


def test_history_shows_branches_newest_first_then_callers(trace, tmp_path):
    start = next(at for at, each in enumerate(trace.runs) if each.last.function == "leaf") - 1
    loop = trace.runs[start + 3:start + 12]  # Three times: the call, the return, the jump back.
    event = branch_event()
    event.fields |= CALLCHAIN
    data = trace.recording([], event)
    place, caller = loop[-1].target + trace.bias, trace.runs[0].last.address + trace.bias + 1
    data.sample(PID, place, stack=[place, caller],
                branches=[trace.entry(each) for each in loop[::-1]])
    text = hotline("report", "-i", data.write(tmp_path / "perf.data"), "--branch-history").stdout
    steps = [re.sub(r" branches.c:\d+", "", line.strip(" -"))
             for line in text.split("|\n")[1].strip().splitlines()]
    call, ret, back = (each.cycles for each in loop[:3])
    assert steps == [
        "nested", f"nested (cycles:{back}.0)", "nested", f"leaf (cycles:{ret}.0)", "leaf",
        f"nested (cycles:{call}.0 iter:3.0 avg_cycles:{call + ret + back}.0)", "main"]


def test_history_forks_where_samples_came_different_ways(trace, tmp_path):
    calls = {each.last.function: trace.entry(each) for each in trace.runs
             if each.last.mnemonic == "call" and trace.code[each.target].function == "leaf"}
    data = trace.recording([[calls["nested"]]] * 3 + [[calls["dispatch"]]])
    text = hotline("report", "-i", data.write(tmp_path / "perf.data"), "--branch-history").stdout
    assert re.findall(r"--([\d.]+)%--(\w+)", text) == [("75.00", "nested"), ("25.00", "dispatch")]


@pytest.mark.parametrize("words", [("-b",), ("--total-cycles",), ("--branch-history",),
                                   ("-s", "symbol_to")])
def test_a_recording_without_branches_says_how_to_get_them(tmp_path, words):
    recording = Recording().write(tmp_path / "perf.data")
    assert "record with -b" in hotline("report", "-i", recording, *words, status=1).stderr


def test_a_call_only_filter_has_no_paths(trace, stacks, tmp_path):
    recording = trace.recording(stacks, branch_event(BRANCH_ANY_CALL)).write(tmp_path / "perf.data")
    assert "IPC" not in hotline("report", "-i", recording, "-b", "-s", "symbol").stdout
    assert "every taken" in hotline("report", "-i", recording, "--total-cycles", status=1).stderr


@pytest.mark.parametrize("words", [
    ("--total-cycles", "--branch-history"), ("--total-cycles", "-s", "dso"), ("-b", "-g"),
    ("--branch-history", "--format", "json"), ("--no-branch-stack", "-s", "cycles")])
def test_flags_that_contradict_each_other(recording, words):
    assert hotline("report", "-i", recording, *words, status=2).stderr.count("\n") == 1


def test_output_does_not_depend_on_threads(trace, stacks, tmp_path):
    recording = trace.recording(stacks * 250).write(tmp_path / "perf.data")
    for words in (("-b",), ("--total-cycles",), ("--branch-history",)):
        assert len({hotline("report", "-i", recording, *words,
                            env={"HOTLINE_THREADS": threads}).stdout for threads in "15"}) == 1


@pytest.mark.parametrize("linking", ["-pie", "-no-pie"])
@pytest.mark.parametrize("flags", [(), ("-nl",)], ids=["branches", "samples"])
def test_perf2bolt_gives_the_same_profile_with_us_as_its_perf(tmp_path, linking, flags):
    perf2bolt = shutil.which("perf2bolt", path="/usr/lib/llvm-19/bin")
    if not perf2bolt:
        pytest.skip("bolt-19 is not installed")
    trace = trace_branches(tmp_path, linking, "-Wl,--emit-relocs")
    data = trace.recording(tile([trace.entry(each) for each in trace.runs]))
    data.build_ids({trace.program: trace.build_id})
    recording = data.write(tmp_path / "perf.data")
    profiles = []
    for name, perf in (("theirs", shutil.which("perf")), ("ours", HOTLINE)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "perf").symlink_to(perf)
        result = run(perf2bolt, trace.program, "-p", recording, "-o", tmp_path / name / "fdata",
                     *flags, env={"PATH": f"{tmp_path / name}:{os.environ['PATH']}"})
        assert "matched build-id" in result.stdout
        profiles.append(sorted((tmp_path / name / "fdata").read_text().splitlines()))
    assert profiles[0] == profiles[1] and any("leaf" in line for line in profiles[0])


@pytest.mark.parametrize("branch_filter, repeats", [(BRANCH_ANY, False), (BRANCH_ANY_CALL, True)])
def test_history_takes_no_echo_for_a_loop(trace, tmp_path, branch_filter, repeats):
    call = next(trace.entry(each, 9) for each in trace.runs if each.last.mnemonic == "call")
    data = trace.recording([[call, (*call[:2], 1)]], branch_event(branch_filter))
    text = hotline("report", "-i", data.write(tmp_path / "perf.data"), "--branch-history").stdout
    assert ("(cycles:5.0 iter:2.0" if repeats else "(cycles:9.0)") in text


def test_history_keeps_a_loop_of_one_branch(trace, tmp_path):
    jump = next(each for each in trace.code.values() if each.mnemonic == "ret").address + trace.bias
    data = trace.recording([[(jump, jump, 4)] * 2])
    text = hotline("report", "-i", data.write(tmp_path / "perf.data"), "--branch-history").stdout
    assert "iter:2.0" in text
