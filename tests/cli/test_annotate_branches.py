"""IPC, cycles and loops, against a single-stepped program whose every figure is known."""

import re
from collections import Counter, defaultdict

import pytest
from pytest import approx

from support.annotation import (annotated, instructions_of, needs_x86, paths_of, the_instruction,
                                trace_branches)
from support.branch_trace import PID, branch_event, tile
from support.perf_data import BRANCH_ANY_CALL, READ, READ_GROUP, READ_ID, Event
from support.programs import WORKLOADS, current_perf, hotline, run

pytestmark = needs_x86

KERNEL = 0xFFFFFFFF81000000


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return trace_branches(tmp_path_factory.mktemp("pie"), "-pie", "-fPIE")


@pytest.fixture(scope="module")
def whole(trace):
    stacks = tile([trace.entry(each) for each in trace.runs])
    return trace.recording(stacks).write(trace.program.with_suffix(".data"))


@pytest.fixture
def annotate_stacks(trace, tmp_path):
    def annotate(stacks, *events):
        return annotated(trace.recording(stacks, *events).write(tmp_path / "perf.data"))
    return annotate


def true_paths(runs):
    paths = defaultdict(dict)
    for each, count in Counter(runs).items():
        key = (each.start, each.last.address)
        _, times, cycles = paths[each.last.function].get(key, (0, 0, 0))
        paths[each.last.function][key] = (len(each.instructions), times + count,
                                          cycles + count * each.cycles)
    return paths


def pair_ending_in(trace, function):
    """The first run that ends in a function, after the run that led there."""
    at = next(at for at, each in enumerate(trace.runs) if each.last.function == function)
    return trace.runs[at - 1], trace.runs[at]


def ipc_of(runs):
    return sum(len(each.instructions) for each in runs) / sum(each.cycles for each in runs)


@pytest.mark.parametrize("flags", [("-pie", "-fPIE"), ("-no-pie",), ("-O2",), ("-O0",)])
def test_every_path_has_its_true_figures(tmp_path, flags):
    trace = trace_branches(tmp_path, *flags)
    stacks = tile([trace.entry(each) for each in trace.runs])
    functions = annotated(trace.recording(stacks).write(tmp_path / "perf.data"))
    found = {name: paths_of(function) for name, function in functions.items() if function["paths"]}
    assert found == true_paths(trace.runs[1:])
    assert {function["dropped_paths"] for function in functions.values()} == {0}


def test_ipc_and_coverage_sum_over_overlapping_paths(trace, whole):
    function = annotated(whole)["overlap"]
    runs = [each for each in trace.runs if each.last.function == "overlap"]
    assert max(Counter(end for _, end in paths_of(function)).values()) == 2
    assert function["ipc"] == approx(ipc_of(runs))
    covered = 0
    for address, instruction in instructions_of(function).items():
        covering = [each for each in runs if trace.code[address] in each.instructions]
        assert instruction["ipc"] == (approx(ipc_of(covering)) if covering else None)
        covered += bool(covering)
    assert function["coverage"] == approx(covered / len(function["instructions"]))


def test_a_branch_has_the_mean_of_all_its_entries(trace, whole):
    ret = the_instruction(annotated(whole)["overlap"], "ret")
    stacks = tile([trace.entry(each) for each in trace.runs])
    source = int(ret["address"], 16) + trace.bias
    cycles = [entry[2] for stack in stacks for entry in stack if entry[0] == source]
    assert ret["cycles"] == approx(sum(cycles) / len(cycles))
    assert (ret["min_cycles"], ret["max_cycles"]) == (min(cycles), max(cycles))


def test_taken_and_mispredicted_rates(trace, annotate_stacks):
    taken = [at for at, each in enumerate(trace.runs)
             if each.last.function == "skips_lock" and each.last.mnemonic == "jne"]
    entries = [trace.entry(each, mispredicted=at in taken[:3])
               for at, each in enumerate(trace.runs)]
    stacks = [entries[at - 2:at + 3] for at, each in enumerate(trace.runs)
              if each.last.function == "skips_lock" and each.last.mnemonic == "ret"]
    jump = the_instruction(annotate_stacks(stacks)["skips_lock"], "jne")
    assert (jump["taken_rate"], jump["mispredicted_rate"]) == (0.5, 3 / 12)


def test_lock_is_part_of_its_instruction(whole):
    function = annotated(whole)["locked"]
    assert [each["text"].split()[0] for each in function["instructions"]] == ["lock", "ret"]
    assert function["ipc"] == approx(2 / 19)


def test_an_indirect_call_lists_where_it_went(whole):
    call = the_instruction(annotated(whole)["dispatch"], "call")
    assert [each["function"] for each in call["destinations"]] == ["leaf", "overlap"]
    assert re.search(r"call .*# to leaf 7\d\.\d%, to overlap 2\d\.\d%",
                     hotline("annotate", "-i", whole, "dispatch").stdout)


def test_loops_have_their_iterations_and_cycles(trace, whole):
    functions = annotated(whole)
    outer, inner = sorted(functions["nested"]["loops"], key=lambda loop: loop["depth"])
    source = (WORKLOADS / "branches.c").read_text().splitlines()
    assert "the outer loop" in source[outer["line"] - 1]
    assert "the inner loop" in source[inner["line"] - 1]
    assert inner["iterations_per_entry"] == 5
    assert outer["iterations_per_entry"] == approx((24 * 3 + 1) / 25)
    at = trace.runs.index(pair_ending_in(trace, "leaf")[1])
    assert inner["cycles_per_iteration"] == sum(each.cycles for each in trace.runs[at:at + 3])
    assert functions["jumps_back"]["loops"] == []
    # It is far longer than a branch stack: its count is known, and its time is not.
    (rounds,) = functions["everything"]["loops"]
    assert (rounds["iterations_per_entry"], rounds["cycles_per_iteration"]) == (24, None)


def test_a_repeated_newest_entry_makes_no_path(trace, annotate_stacks):
    stacks = tile([trace.entry(each) for each in trace.runs])
    calls = {each.last.address + trace.bias for each in trace.runs if each.last.mnemonic == "ret"}
    repeated = [stack + [(*stack[-1][:2], 1)] if stack[-1][0] in calls else stack
                for stack in stacks]
    clean, functions = annotate_stacks(stacks), annotate_stacks(repeated)
    extra = sum(map(len, repeated)) - sum(map(len, stacks))
    assert extra > 5 and sum(each.pop("dropped_paths") for each in functions.values()) == extra
    assert {each.pop("dropped_paths") for each in clean.values()} == {0}
    assert functions == clean


@pytest.mark.parametrize("fault", ["backwards", "through a call", "starts inside", "ends inside"])
def test_a_path_that_cannot_have_run_is_dropped_with_its_cycles(trace, annotate_stacks, fault):
    calls = [each for each in trace.code.values()
             if each.function == "everything" and each.mnemonic == "call"]
    start, end = {"backwards": (calls[1].address, calls[0].address),
                  "through a call": (calls[0].address, calls[1].address),
                  "starts inside": (calls[0].address - 1, calls[0].address),
                  "ends inside": (calls[0].address, calls[0].address + 1)}[fault]
    assert fault != "starts inside" or start not in trace.code
    stack = [(KERNEL, start + trace.bias, 5), (end + trace.bias, start + trace.bias, 7)]
    function = annotate_stacks([stack])["everything"]
    assert (function["paths"], function["ipc"], function["dropped_paths"]) == ([], None, 1)
    assert {each["cycles"] for each in function["instructions"]} == {None}


@pytest.mark.parametrize("kernel_is_recorded", [True, False])
def test_an_interrupt_splits_a_path(trace, annotate_stacks, kernel_is_recorded):
    before, path = pair_ending_in(trace, "leaf")
    struck = path.instructions[2].address
    into_kernel = [(struck + trace.bias, KERNEL, 4)] if kernel_is_recorded else []
    stack = [trace.entry(before), *into_kernel, (KERNEL + 64, struck + trace.bias, 900),
             trace.entry(path, cycles=6)]
    expected = {(struck, path.last.address): (len(path.instructions) - 2, 1, 6)}
    if kernel_is_recorded:
        expected[path.start, struck] = (3, 1, 4)
    assert paths_of(annotate_stacks([stack])["leaf"]) == expected


def test_zero_cycles_count_in_neither_runs_nor_cycles(trace, annotate_stacks):
    before, path = pair_ending_in(trace, "locked")
    stacks = [[trace.entry(before), trace.entry(path, cycles)] for cycles in (0, 10, 0, 15)]
    function = annotate_stacks(stacks)["locked"]
    assert list(paths_of(function).values()) == [(2, 2, 25)]
    assert the_instruction(function, "ret")["cycles"] == 12.5

    unknown = annotate_stacks(stacks[:1])["locked"]
    assert (unknown["paths"], unknown["ipc"], unknown["coverage"]) == ([], None, 1)
    assert the_instruction(unknown, "ret")["cycles"] is None


def test_a_saturated_count_gives_bounds_in_columns_that_widen(trace, tmp_path):
    before, path = pair_ending_in(trace, "locked")
    stacks = [[trace.entry(before), trace.entry(path, cycles)] for cycles in (65535, 65001)]
    recording = trace.recording(stacks).write(tmp_path / "perf.data")
    function = annotated(recording)["locked"]
    assert function["ipc_is_upper_bound"] and function["paths"][0]["cycles_is_lower_bound"]
    lines = hotline("annotate", "-i", recording, "locked", "--cycle-range").stdout.splitlines()
    (ret,) = [line for line in lines if line.endswith("ret")]
    assert ret.split()[:5] == ["0.00", "<0.01", ">65268.00", "65001", "65535"]
    assert ret.index(":") == lines[0].index("|")


def test_unused_entries_of_zeros_are_passed_over(trace, annotate_stacks):
    _, path = pair_ending_in(trace, "locked")
    function = annotate_stacks([[(0, 0, 0), (0, 0, 0), trace.entry(path)]])["locked"]
    assert (function["dropped_paths"], the_instruction(function, "ret")["cycles"]) == (0, 19)


def test_a_call_only_filter_gives_cycles_and_no_ipc(trace, tmp_path):
    calls = [trace.entry(each, cycles=40) for each in trace.runs if each.last.mnemonic == "call"]
    data = trace.recording(tile(calls), branch_event(BRANCH_ANY_CALL))
    recording = data.write(tmp_path / "perf.data")
    for function in annotated(recording).values():
        assert (function["ipc"], function["coverage"], function["paths"]) == (None, None, [])
        assert {each["ipc"] for each in function["instructions"]} == {None}
    assert the_instruction(annotated(recording)["nested"], "call")["cycles"] == 40
    text = hotline("annotate", "-i", recording, "nested").stdout
    assert text.split()[:3] == ["Percent", "Cycle", "|"] and "IPC" not in text


def test_filtered_entries_stay_out_of_the_cycles_of_paths(trace, tmp_path):
    before, path = pair_ending_in(trace, "locked")
    data = trace.recording([[trace.entry(before), trace.entry(path, 10)]],
                           branch_event(), branch_event(BRANCH_ANY_CALL, config=1))
    data.sample(PID, path.start + trace.bias, event=1, branches=[trace.entry(path, 900)])
    function = annotated(data.write(tmp_path / "perf.data"))["locked"]
    assert the_instruction(function, "ret")["cycles"] == 10


def test_coverage_is_shown_where_the_processor_counts_no_cycles(trace, tmp_path):
    stack = [trace.entry(each, 0) for each in pair_ending_in(trace, "locked")]
    recording = trace.recording([stack]).write(tmp_path / "perf.data")
    assert "IPC unknown (no cycle counts), coverage 100.0%" in hotline(
        "annotate", "-i", recording, "locked").stdout
    report = hotline("report", "-i", recording, "-b", "-s", "symbol_from").stdout
    assert re.search(r"locked +- +\[100\.0%\]", report)


def test_a_stack_that_a_group_shares_counts_once(trace, tmp_path):
    leader = branch_event(read_format=READ_ID | READ_GROUP)
    leader.fields |= READ
    member = Event("instructions", leader.fields, config=1, read_format=leader.read_format,
                   branch_filter=leader.branch_filter)
    data = trace.recording([], leader, member)
    data.group(0, 2)
    before, path = pair_ending_in(trace, "locked")
    data.sample(PID, path.start + trace.bias, counts=(10, 20),
                branches=[trace.entry(path), trace.entry(before)])
    function = annotated(data.write(tmp_path / "perf.data"))["locked"]
    assert [event["period"] for event in function["events"]] == [10, 20]
    assert list(paths_of(function).values()) == [(2, 1, 19)]


def test_percent_means_samples_and_not_branches(trace, tmp_path):
    data = trace.recording([])
    divide = next(each for each in trace.code.values() if each.mnemonic.startswith("idiv"))
    for stack in tile([trace.entry(each) for each in trace.runs]):
        data.sample(PID, divide.address + trace.bias, branches=stack[::-1])
    recording = data.write(tmp_path / "perf.data")
    for layout in ("--stdio", "--stdio2"):
        text = hotline("annotate", "-i", recording, layout, "overlap").stdout
        assert re.search(r"Percent +IPC +Cycle", text)
        assert re.search(r"^ +100\.00 +0\.\d\d .*idiv", text, re.MULTILINE)


def test_one_function_has_the_figures_that_it_has_among_all(whole):
    assert annotated(whole, "nested") == {"nested": annotated(whole)["nested"]}


def test_output_does_not_depend_on_threads(trace, tmp_path):
    stacks = tile([trace.entry(each) for each in trace.runs]) * 250
    recording = trace.recording(stacks).write(tmp_path / "perf.data")
    assert len({hotline("annotate", "-i", recording, "--format", "json",
                        env={"HOTLINE_THREADS": threads}).stdout for threads in "15"}) == 1


def test_current_perf_reads_the_same_stacks(trace, whole):
    lines = run(current_perf(), "script", "-i", whole, "-F", "brstack").stdout.splitlines()
    read = [[(int(source, 16), int(target, 16), int(cycles), False) for source, target, cycles
             in re.findall(r"(0x\w+)/(0x\w+)/P/-/-/(\d+)", line)][::-1] for line in lines]
    assert read == tile([trace.entry(each) for each in trace.runs])
