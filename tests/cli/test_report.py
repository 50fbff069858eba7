"""report on recordings whose every sample is known."""

import collections
import csv
import random
import subprocess
import textwrap
from pathlib import Path

import pytest

from support import perf_data as pd
from support.programs import (HOTLINE, compile_program, corpus_recording, hotline, hotline_json,
                              perf_record)
from support.toy_program import STACKS, ToyProgram

PLAIN = ["main", "run", "parse", "scan", "emit", "walk"]
TEMPLATE = "_ZN3MapIiiE4findEv"  # Map<int, int>::find()


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return ToyProgram(tmp_path_factory.mktemp("toy"), [*PLAIN, TEMPLATE, "=sum;all"])


@pytest.fixture(scope="module")
def small(toy):
    """Ten samples of equal weight, one a second."""
    data = toy.recording(processes=[(7, "app"), (8, "other")])
    paths = ["main;run;parse"] * 4 + ["main;walk;walk;scan"] * 3 + ["main;walk", "main;run"]
    for second, path in enumerate(paths):
        toy.sample(data, path, time=(10 + second) * 10**9, cpu=second % 2)
    toy.sample(data, ["main", ("lib.so", "emit")], pid=8, time=19 * 10**9, cpu=3)
    return data.write(toy.folder / "small.data")


def text(path, *flags):
    lines = hotline("report", "-i", path, *flags).stdout.rstrip().splitlines()
    return "".join(line.rstrip() + "\n" for line in lines)


def rows(path, *flags):
    return hotline_json("report", "-i", path, *flags)["events"][0]["rows"]


def self_samples(path, *flags):
    return {row["symbol"]: row["samples"] for row in rows(path, "--no-children", *flags)}


def test_default_layout(small):
    assert text(small, "--percent-limit", "35", "-g", "10") == textwrap.dedent("""\
        # To display the perf.data header info, please use --header/--header-only options.
        #
        #
        # Total Lost Samples: 0
        #
        # Samples: 10  of event 'cycles'
        # Event count (approx.): 10000
        #
        # Children      Self  Command  Shared Object  Symbol
        # ........  ........  .......  .............  .........
        #
            90.00%     0.00%  app      app            [.] main
                    |
                    ---main
                       |
                       |--50.00%--run
                       |          |
                       |           --40.00%--parse
                       |
                        --40.00%--walk
                                  |
                                   --30.00%--walk
                                             scan

            50.00%    10.00%  app      app            [.] run
                    |
                    |--40.00%--run
                    |          parse
                    |
                     --10.00%--main
                               run

            40.00%    40.00%  app      app            [.] parse
                    |
                    ---main
                       run
                       parse

            40.00%    10.00%  app      app            [.] walk
                    |
                    |--30.00%--walk
                    |          walk
                    |          scan
                    |
                     --10.00%--main
                               walk
        """)


def test_flat_paths_show_only_what_ends_in_them(small):
    assert text(small, "-q", "-g", "flat,count", "--symbol-filter", "main", "-c", "app").split()[
        5:14] == ["4", "main", "run", "parse", "3", "main", "walk", "walk", "scan"]
    assert "1 main;run\n" in text(small, "-g", "folded,count", "--symbol-filter", "main")
    assert "10.00%\n                main\n                run\n\n" in text(small, "-g", "flat")


def test_a_graph_keeps_its_root_when_sorted_by_symbol(small):
    assert "---main\n" in text(small, "-s", "symbol", "--symbol-filter", "parse")


def test_limit_on_branches_and_paths(small):
    tree = text(small, "-q", "-g", "graph,0,1", "--symbol-filter", "main", "-c", "app")
    assert "--run" in tree and "walk" not in tree
    paths = text(small, "-q", "-g", "folded,0,1", "--symbol-filter", "main", "-c", "app")
    assert paths.splitlines()[1:] == ["40.00% main;run;parse"]


def test_fractal_shows_the_rest(small):
    assert " --44.44%--[...]\n" in text(small, "-g", "fractal,50")


def test_totals_never_pass_the_whole(small):
    for keys in ["time", "tid,cpu,time", "comm", "dso"]:
        assert all(row["total_samples"] <= 10 for row in rows(small, "-s", keys))
    assert [row["total_percent"] for row in rows(small, "-s", "cpu")] == [50, 40, 10]


@pytest.mark.parametrize("flags, expected", [
    ("--comms other", {"emit": 1}),
    ("--dsos lib.so", {"emit": 1}),
    ("-S run,walk", {"run": 1, "walk": 1}),
    ("--pid 8", {"emit": 1}),
    ("--tid 7 -C 1", {"parse": 2, "scan": 1, "walk": 1}),
    ("-C 2-3", {"emit": 1}),
    ("--time 13,14", {"parse": 1, "scan": 1}),
    ("--time ,10.5", {"parse": 1}),
    ("--time 18.000000001,", {"emit": 1}),
    ("--time +7,+8", {"walk": 1, "run": 1}),
    ("--time 10%/10", {"emit": 1}),
    ("--time 0%-10%,85%-95%", {"parse": 1, "run": 1}),
])
def test_filters(small, flags, expected):
    assert self_samples(small, *flags.split()) == expected


def test_several_time_ranges(small):
    assert self_samples(small, "--time", "10, 10 19,19") == {"parse": 1, "emit": 1}


def test_time_slices_cover_each_sample_once(small):
    slices = [self_samples(small, "--time", f"25%/{n}") for n in range(1, 5)]
    assert sum(map(collections.Counter, slices), collections.Counter()) == self_samples(small)


def test_what_makes_the_whole(small):
    def share(*flags):
        return rows(small, "--no-children", *flags)[0]["percent"]
    assert share("--pid", "8") == 10
    assert share("--pid", "8", "--percentage", "relative") == 100
    assert share("-C", "3") == 100


def test_lists_from_a_file(small, tmp_path):
    (tmp_path / "list").write_bytes(b"\xef\xbb\xbfrun \r\n\r\nwalk")
    assert self_samples(small, "-S", f"file://{tmp_path}/list") == {"run": 1, "walk": 1}


def test_one_value_moves_to_the_heading_unless_callers_need_the_column(small):
    flat = text(small, "--no-children", "-g", "none", "-S", "scan")
    assert "# symbol: scan\n" in flat and "Symbol" not in flat
    assert "[.] walk" in text(small, "-g", "none", "-S", "scan")


def test_awkward_names(toy, tmp_path):
    data = toy.recording(processes=[(7, "a\x1b;b")])
    toy.sample(data, ["main", TEMPLATE], period=3)
    toy.sample(data, ["main", "=sum;all"], period=2)
    path = data.write(tmp_path / "perf.data")
    for name in ["Map<int, int>::find,run", TEMPLATE]:
        assert self_samples(path, "-S", name) == {"Map<int, int>::find": 1}
    assert TEMPLATE in self_samples(path, "--no-demangle")
    assert text(path, "--format", "folded") == (
        "a\\x1b:b;main;Map<int, int>::find 3\na\\x1b:b;main;=sum:all 2\n")
    table = csv.DictReader(text(path, "--format", "csv", "--no-children").splitlines())
    assert [row["symbol"] for row in table] == ["Map<int, int>::find", "'=sum;all"]
    assert "\x1b" not in text(path)
    assert ";a\\x1b.b;" in text(path, "-t", ";", "-g", "none")


def test_a_sample_counts_where_it_was_taken_though_its_stack_skidded(toy, tmp_path):
    data = toy.recording()
    data.sample(7, toy.address("scan"), stack=[toy.address("emit"), toy.address("main")])
    found = {row["symbol"]: (row["samples"], row["total_samples"])
             for row in rows(data.write(tmp_path / "perf.data"))}
    assert found == {"scan": (1, 1), "emit": (0, 1), "main": (0, 1)}


def test_hierarchy(small):
    assert text(small, "-H", "-q", "-g", "none", "-s", "comm,cpu").splitlines() == [
        "    90.00%     app",
        "       50.00%     000",
        "       40.00%     001",
        "    10.00%     other",
        "       10.00%     003"]


def test_hybrid_events(toy, tmp_path):
    data = toy.recording(*(pd.Event(f"cpu_{kind}/cycles/", STACKS) for kind in ["atom", "core"]),
                         pd.Event("faults", STACKS))
    for event in [0, 1, 1, 2]:
        toy.sample(data, "main;run", event=event)
    path = data.write(tmp_path / "perf.data")
    assert [event["name"] for event in hotline_json("report", "-i", path)["events"]] == [
        "cpu_core/cycles/", "cpu_atom/cycles/", "faults"]
    folded = hotline("report", "-i", path, "--format", "folded")
    assert folded.stdout == "app;main;run 3000\n"
    assert "the stacks of cycles; --event chooses another, such as faults" in folded.stderr
    assert text(path, "--format", "folded", "--event", "faults") == "app;main;run 1000\n"


def test_groups(toy, tmp_path):
    data = toy.recording(pd.Event("cycles"), pd.Event("instructions"))
    data.group(0, 2)
    for event, name in [(0, "run"), (0, "scan"), (1, "scan"), (1, "emit")]:
        toy.sample(data, name, event=event)
    path = data.write(tmp_path / "perf.data")
    assert [line.split() for line in text(path, "-q", "-s", "sym").splitlines()] == [
        ["50.00%", "50.00%", "[.]", "scan"], ["50.00%", "0.00%", "[.]", "run"],
        ["0.00%", "50.00%", "[.]", "emit"]]
    assert text(path, "--no-group").count("# Samples: 2  of event ") == 2


def test_inlined_functions(tmp_path):
    program = compile_program("call_tree.c", tmp_path / "app", "-O1", "-g",
                              "-fno-omit-frame-pointer")
    path = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", "-g", program)
    found = {row["symbol"]: row for row in rows(path)}
    assert found["spin"]["inlined"] and found["spin"]["samples"] == 0
    assert found["spin"]["total_samples"] > found["branch"]["samples"] > 0
    assert "spin" not in {row["symbol"] for row in rows(path, "--no-inline")}
    assert "branch;spin (inlined)\n" in text(path, "-g", "folded")
    assert ";branch;spin " in text(path, "--format", "folded")


@pytest.fixture(scope="module")
def varied(toy):
    """Enough random samples for several chunks of work, and the recording of them."""
    chance = random.Random(2)
    data = toy.recording(processes=[(7, "app"), (8, "app"), (9, "other")])
    samples = []
    for _ in range(40_000):
        path = [(chance.choice(["app", "app", "lib.so"]), chance.choice(PLAIN[:4]))
                for _ in range(chance.randint(1, 6))]
        pid, period = chance.choice([7, 8, 9]), chance.randint(1, 1000)
        toy.sample(data, path, pid, within=chance.randint(8, 12), period=period)
        samples.append(("other" if pid == 9 else "app", path, period))
    return samples, data.write(toy.folder / "varied.data")


@pytest.mark.parametrize("order", ["caller", "callee"])
def test_costs_and_paths_equal_a_plain_model(varied, order):
    samples, path = varied
    own, total, paths = (collections.Counter() for _ in range(3))
    for comm, stack, period in samples:
        own[comm, *stack[-1]] += period
        ordered = stack if order == "caller" else stack[::-1]
        for frame in set(stack):
            total[comm, *frame] += period
            part = ordered if frame == stack[-1] else ordered[ordered.index(frame):]
            paths[comm, *frame, *(name for _, name in part)] += period
    found = collections.Counter()
    for row in rows(path, "-g", f"0,{order}"):
        key = (row["comm"], row["dso"], row["symbol"])
        assert (row["period"], row["total_period"]) == (own.pop(key), total[key])
        for one in row["paths"]:
            found[*key, *one["functions"]] += one["period"]
    assert not own and found == paths


def test_folded_equals_a_plain_model(varied):
    samples, path = varied
    expected = collections.Counter()
    for comm, stack, period in samples:
        expected[";".join([comm, *(name for _, name in stack[-4:])])] += period
    assert sorted(text(path, "--format", "folded", "--max-stack", "4").splitlines()) == sorted(
        f"{stack} {period}" for stack, period in expected.items())


def test_a_threshold_only_prunes(varied):
    def paths(threshold):
        return [row["paths"] for row in rows(varied[1], "-g", threshold)]
    least = sum(period for _, _, period in varied[0]) * 0.002
    kept = [[one for one in row if one["period"] >= least] for row in paths("0")]
    assert any(kept)
    assert [sorted(map(str, row)) for row in paths("0.2")] == [
        sorted(map(str, row)) for row in kept]


@pytest.mark.parametrize("flags", ["", "-g fractal,5 --no-children", "--format folded",
                                   "--format csv -s tid,time,sym --time-quantum 1ms", "-H"])
def test_output_is_the_same_on_any_number_of_threads(varied, flags):
    outputs = {hotline("report", "-i", varied[1], *flags.split(),
                       env={"HOTLINE_THREADS": threads}).stdout for threads in ["1", "2", "7"]}
    assert len(outputs) == 1


def test_a_very_deep_stack(toy, tmp_path):
    data = toy.recording()
    for depth in [8000, 7999]:
        toy.sample(data, ["walk"] * depth)
    assert text(data.write(tmp_path / "perf.data"), "-q").count("walk") == 8001


def test_verdict(toy, small, tmp_path):
    assert hotline("report", "-i", small, "--no-children", "-g", "none").stderr == ""
    data = toy.recording(pd.Event())
    data.mmap(7, 0xC00000, 0x1000, tmp_path / "gone.so")
    toy.sample(data, "run")
    data.sample(7, 0xC00010)
    data.lost(2)
    data.records.append(pd.record(4000, pd.words(0)))
    path = data.write(tmp_path / "perf.data")
    lost, unnamed, unknown = hotline("report", "-i", path).stderr.splitlines()
    assert lost.startswith("hotline: 50.0% of samples (2) were lost: record with a larger buffer")
    assert "50.0% of samples are in unnamed code, in gone.so" in unnamed and "missing" in unnamed
    assert "skipped 1 record of unknown type (4000)" in unknown
    assert len(hotline_json("report", "-i", path)["warnings"]) == 3
    assert self_samples(path, "-U") == {"run": 1}


def test_verdict_on_callers(toy, tmp_path):
    data = toy.recording()
    data.mmap(7, 0xC00000, 0x1000, tmp_path / "gone.so")
    data.sample(7, toy.address("run"), stack=[toy.address("run"), 0xC00010])
    verdict = hotline("report", "-i", data.write(tmp_path / "perf.data")).stderr
    assert "100.0% of samples have unnamed callers, in gone.so" in verdict


@pytest.mark.parametrize("name, finding", [
    ("intel-pt", "skipped 149968 bytes of AUX data"),
    ("dwarf-stacks-4.18", "100.0% of stacks are cut"),
    ("pipe-throttled-3.4", "throttled sampling")])
def test_verdict_on_real_recordings(name, finding, tmp_path):
    assert finding in hotline("report", "-i", corpus_recording(name, tmp_path)).stderr


def test_no_samples_is_a_result(toy, tmp_path):
    path = toy.recording().write(tmp_path / "perf.data")
    for form in ["text", "json", "csv", "folded"]:
        result = hotline("report", "-i", path, "--format", form)
        assert result.stderr == "hotline: the recording has no samples\n"
    assert hotline_json("report", "-i", path)["events"] == []


@pytest.mark.parametrize("keys", ["comm,dso,symbol", "pid,cpu,socket,time,srcline"])
def test_an_empty_table_keeps_its_csv_heading(small, keys):
    def lines(*flags):
        return text(small, "--format", "csv", "-s", keys, *flags).splitlines()

    assert lines("--time", "30,40") == lines()[:1] and len(lines()) > 1


def test_a_graph_of_any_length_is_not_held_in_memory(toy, tmp_path):
    data = toy.recording()
    for depth in range(1, 2600):  # Each depth is a fork, and moves the rest to the right.
        toy.sample(data, ["walk"] * depth + ["scan"])
    command = [HOTLINE, "report", "-i", data.write(tmp_path / "perf.data"), "-g", "graph,0,caller"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          env={"HOTLINE_THREADS": "1"}) as process:
        size = leaves = peak = 0
        for line in process.stdout:
            size += len(line)
            if line.endswith(b"--scan\n") and (leaves := leaves + 1) == 2000:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(status.split("VmHWM:")[1].split()[0]) * 1024
    assert leaves >= 2 * 2598 and 0 < peak < size / 2


@pytest.mark.parametrize("flags, note", [
    ("-S prase", "mean 'parse'"), ("-S main", "only a caller"), ("-c ap", "mean 'app'"),
    ("--time 30,40", "from 10.000000 to 19.000000"), ("--percent-limit 99", "leave none")])
def test_an_empty_report_says_why(small, flags, note):
    assert note in hotline("report", "-i", small, *flags.split()).stderr


@pytest.mark.parametrize("flags, cause", [
    ("-s weight", "no key 'weight'"), ("-g address", "'address' is not supported"),
    ("-g graph,200", "'200' is not a percentage"), ("--time 5,3", "ends before it begins"),
    ("--time 10%/11", "no slice"), ("--time abc", "not a time"), ("--pid x", "not a number"),
    ("--time-quantum 0", "not a length"), ("--event nosuch", "only cycles"),
    ("--format csv -g", "--call-graph needs"), ("--format json --header", "need --format text"),
    ("--format folded --percent-limit 5", "has no rows"), ("-s dso -U", "need the key 'symbol'"),
    ("--format csv -t ;", "need --format text"), ("--mem-mode", "--mem-mode")])
def test_wrong_use(small, flags, cause):
    result = hotline("report", "-i", small, *flags.split(), status=2)
    assert cause in result.stderr and result.stderr.count("\n") == 1 and result.stdout == ""


def test_what_was_not_recorded_is_not_made_up(toy, tmp_path):
    data = toy.recording(pd.Event(fields=pd.USUAL & ~pd.CPU))
    toy.sample(data, "run")
    path = data.write(tmp_path / "perf.data")
    assert [(row["cpu"], row["socket"]) for row in rows(path, "-s", "cpu,socket")] == [(None, None)]
    assert "--sample-cpu" in hotline("report", "-i", path, "-C", "0", status=1).stderr
    assert "no stacks" in hotline("report", "-i", path, "-g").stderr


def test_header_and_stats(small):
    assert "example" in text(small, "--header-only")
    assert text(small, "--header").startswith(text(small, "--header-only"))
    assert "SAMPLE events: 10" in " ".join(text(small, "--stats").split())
