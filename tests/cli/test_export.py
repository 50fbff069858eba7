"""`export`, read back by our own decoders. test_export_readers.py has the real readers."""

import json
import random
import shutil
from xml.etree import ElementTree

import pytest

from support import perf_data as pd
from support.exports import (READERS, Pprof, export, exported_stacks, pprof_stacks, summed, table,
                             trace_events)
from support.named_recording import MILLISECOND, STACKS, NamedRecording, write_recording
from support.naming import PID, build_id_of, record_functions
from support.programs import compile_program, corpus_recording, hotline, hotline_json
from support.script_text import gpu_log

FORMATS = [*READERS, "svg"]
SVG = "{http://www.w3.org/2000/svg}"


def varied(path, seed, samples=3000, **description):
    """A recording of two threads, and its weights by stack."""
    dice = random.Random(seed)
    data, stacks = NamedRecording(**description), []
    for tid in (7, 8):
        for _ in range(samples // 2):
            stack = ["main", *(f"f{dice.randrange(4)}" for _ in range(dice.randrange(6)))]
            stacks.append((stack, dice.choice([250_000, 250_001, 400_000])))
            data.run(stack, period=stacks[-1][1], tid=tid)
    return data.write(path), stacks


def boxes(path):
    return [(box.find(f"{SVG}title").text, float(box.find(f"{SVG}rect").get("x")),
             float(box.find(f"{SVG}rect").get("width")))
            for box in ElementTree.parse(path).iter(f"{SVG}g")]


@pytest.mark.parametrize("form", READERS)
def test_every_stack_keeps_its_weight_across_hosts_and_builds(form, tmp_path):
    first, some = varied(tmp_path / "a", 1, host="one")
    second, more = varied(tmp_path / "b", 2, host="two", build=1)
    assert exported_stacks(form, tmp_path, first, second) == summed(some + more)


@pytest.mark.parametrize("form", READERS)
def test_filters_and_stack_limits(form, tmp_path):
    data = NamedRecording().run("main;a;b", 3).run("main;c", 2).run("main;a;b", 5, pid=9, comm="x")
    words = data.write(tmp_path / "data"), "-c", "app", "-S", "b", "--max-stack", 2
    assert exported_stacks(form, tmp_path, *words) == {("a", "b"): 3 * MILLISECOND}


@pytest.mark.parametrize("form", READERS)
def test_a_precise_sample_counts_where_it_was_taken(form, tmp_path):
    data = NamedRecording()
    data.sample(7, data.address("taken"), stack=[data.address("skidded")])
    path = data.write(tmp_path / "data")
    assert exported_stacks(form, tmp_path, path) == {("skidded", "taken"): 1000}


@pytest.mark.parametrize("form", FORMATS)
def test_names_stay_text(form, tmp_path):
    name = '=cmd|"x",<b>&amp;</script>\\\n\x1b\udcff\uffffé'
    data = NamedRecording(host="../up/..").run([name], comm="@a,\"<b>").write(tmp_path / "data")
    exact = name.replace("\udcff", "\ufffd")
    shown = exact.replace("\n", "\\x0a").replace("\x1b", "\\x1b")
    if form == "svg":
        assert boxes(export(form, tmp_path, data))[2][0].startswith(shown.replace("\uffff", "?"))
        return
    assert list(exported_stacks(form, tmp_path, data)) == [
        ("'" + shown if form == "tables" else exact,)]
    if form == "tables":
        (sample,) = table(tmp_path / "out.tables", "samples")
        assert (sample["comm"], sample["host"]) == ("'@a,\"<b>", "..%2Fup%2F..")


@pytest.mark.parametrize("form", FORMATS)
def test_output_is_the_same_on_any_number_of_threads(form, tmp_path):
    data, _ = varied(tmp_path / "data", 3, samples=20_000)
    results = []
    for threads in "15":
        out = export(form, tmp_path, data, env={"HOTLINE_THREADS": threads})
        results.append([file.read_bytes() for file in sorted(out.rglob("*.gz")) or [out]])
    assert results[0] == results[1]


def test_pprof_has_lines_inlines_mappings_and_labels(tmp_path):
    source = tmp_path / "app.c"
    source.write_text("volatile long v;\n"
                      "static inline void inner(void) { v = 1; }\n"
                      "__attribute__((noipa)) void outer(void) { inner(); }\n"
                      "int main(void) { outer(); }\n")
    program = compile_program(source, tmp_path / "app", "-O2", "-g", "-Wl,--build-id",
                              "-fcf-protection=none")
    data = record_functions(program, ["outer"])
    profile = Pprof(export("pprof", tmp_path, data))
    (sample,) = profile.samples
    assert profile.lines(sample) == [("outer", str(source), 3), ("inner", str(source), 2)]
    assert [profile.text(profile.mappings[1], field) for field in (5, 6)] == [
        str(program), build_id_of(program)]
    labels = {"comm": "app", "pid": str(PID), "tid": str(PID)}
    assert profile.labels(sample).items() >= labels.items()
    assert profile.types == [("samples", "count"), ("cycles", "count")]
    assert exported_stacks("pprof", tmp_path, data, "--no-inline") == {("outer",): 1000}


def test_events_are_never_added_up(tmp_path):
    data = NamedRecording(pd.clock_event(fields=STACKS), pd.Event("faults", STACKS, 1, 2))
    path = data.run("a", 2).run("b", 3, period=7, event=1).write(tmp_path / "data")
    out = export("pprof", tmp_path, path)
    assert [summed(pprof_stacks(out, value)) for value in range(4)] == [
        {("a",): 2}, {("a",): 2 * MILLISECOND}, {("b",): 3}, {("b",): 21}]
    assert exported_stacks("speedscope", tmp_path, path) == {("a",): 2 * MILLISECOND}
    assert exported_stacks("speedscope", tmp_path, path, "--event", "faults") == {("b",): 21}


@pytest.mark.parametrize("name", ["leader-sampling-dwarf-6.6", "arm64-multi-event-4.0"])
def test_real_recordings_have_the_totals_of_report(name, tmp_path):
    data = corpus_recording(name, tmp_path)
    event = hotline_json("report", "-i", data)["events"][0]
    for form in ("pprof", "speedscope", "tables"):
        stacks = exported_stacks(form, tmp_path, data, "--event", event["name"])
        assert sum(stacks.values()) == event["period"]


def test_a_trace_has_waits_gaps_series_and_spans(tmp_path):
    second = 10**9
    data = NamedRecording(pd.clock_event(fields=STACKS), pd.Event("offcpu-time", STACKS, 1, 10))
    data.run("main;work", 4)
    data.sample(7, data.address("read"), 6 * MILLISECOND,
                [data.address("read"), data.address("main") + 8], time=data.now, event=1)
    data.now += 6 * MILLISECOND
    data.run("main;work", 2)
    data.now += 100 * MILLISECOND
    data.run("main", 1)
    data.series("card0", "render", "%",
                [(second, second + 1000, 80), (second + 5000, second + 6000, 5)])
    data.span("card0", "context 1", second, second + 3000)
    data.span("card0", "context 2", second + 2000, second + 4000)
    out = export("trace", tmp_path, data.write(tmp_path / "data"))
    slices = trace_events(out, "X")
    assert [(it["name"], it["ts"] - 1e6, it["dur"]) for it in slices] == [
        ("main", 0, 12000), ("work", 0, 4000), ("read", 4000, 6000), ("[waiting]", 4000, 6000),
        ("work", 10000, 2000), ("main", 112000, 1000), ("no readings", 1, 4),
        ("context 1", 0, 3), ("context 2", 2, 2)]
    assert slices[-1]["tid"] != slices[-2]["tid"]
    assert [(it["name"], it["ts"] - 1e6, it["args"]["value"]) for it in trace_events(out, "C")] == [
        ("render (%)", 0, 80), ("render (%)", 5, 5)]
    series = table(export("tables", tmp_path, tmp_path / "data"), "series")
    assert [(row["device"], row["value"]) for row in series] == [("card0", "80"), ("card0", "5")]


def test_a_trace_takes_a_gpu_log(tmp_path):
    data = write_recording(tmp_path / "data", {"f": 300}, period=10 * MILLISECOND)
    (tmp_path / "gpu.csv").write_text(gpu_log([80, 20]))
    out = export("trace", tmp_path, data, "--gpu", tmp_path / "gpu.csv", "--gpu-offset", 0.5)
    assert [(it["ts"], it["args"]["value"]) for it in trace_events(out, "C")] == [
        (1.51e6, 80), (2.51e6, 20)]


def test_a_long_trace_keeps_its_longest_calls_and_says_so(tmp_path):
    data = write_recording(tmp_path / "data", {"main;a": 1, "main;long": 50, "main;b": 1})
    result = hotline("export", "--format", "trace", "-o", "-", "--max-slices", 2, data)
    assert [event["name"] for event in json.loads(result.stdout)["traceEvents"]
            if event["ph"] == "X"] == ["main", "long"]
    assert "show as time in their callers" in result.stderr


def test_the_boxes_of_a_flame_graph(tmp_path):
    data = write_recording(tmp_path / "data", {"main;z": 1, "main": 1, "main;a": 2})
    assert boxes(export("svg", tmp_path, data)) == [
        ("all (4 samples, 100.00%)", 10, 1180), ("app (4 samples, 100.00%)", 10, 1180),
        ("main (4 samples, 100.00%)", 10, 1180), ("a (2 samples, 50.00%)", 10, 590),
        ("z (1 samples, 25.00%)", 600, 295)]


def test_a_flame_graph_of_a_recording_without_stacks(tmp_path):
    data = NamedRecording(pd.clock_event()).run("f", 3, comm="b").run("f", pid=8, comm="a")
    found = boxes(export("svg", tmp_path, data.write(tmp_path / "data")))
    assert [(title.split()[0], width) for title, _, width in found] == [
        ("all", 1180), ("a", 295), ("f", 295), ("b", 885), ("f", 885)]


def test_hosts_arrive_at_the_same_ids_on_their_own(tmp_path):
    for host, stacks in {"one": {"main;_Z1fi": 1}, "two": {"_Z1fd": 1, "main;_Z1fi": 2}}.items():
        out = export("tables", tmp_path, write_recording(tmp_path / host, stacks, host=host))
    export("tables", tmp_path, shutil.copy(tmp_path / "two", tmp_path / "renamed"))
    samples = table(out, "samples")
    assert [row["host"] for row in samples] == ["one", "two", "two", "two"]
    ids = [(row["function_id"], row["stack_id"]) for row in samples]
    assert ids[0] == ids[2] == ids[3] != ids[1]
    # Tables of different versions are joined, so these never change.
    assert ids[0] == ("punb7qjd5o6sk", "dukikavcurhb7")
    assert {(row["name"], row["signature"]) for row in table(out, "functions")} == {
        ("main", "main"), ("f", "f(int)"), ("f", "f(double)")}


def test_wrong_use_leaves_files_alone(tmp_path):
    data = write_recording(tmp_path / "data", {"parse": 1})
    old = tmp_path / "old"
    old.write_text("old")
    for words, status, cause in [
        (("-o", old), 2, "--format is needed"), (("--format", "svg"), 2, "-o is needed"),
        (("--format", "svg", "-o", data), 2, "would replace"),
        (("--format", "pprof", "-o", old, "-S", "prase"), 1, "did you mean 'parse'"),
        (("--format", "tables", "-o", old), 1, "cannot create"),
        (("--format", "svg", "-o", old, "--gpu", data), 2, "--gpu goes with"),
    ]:
        assert cause in hotline("export", data, *words, status=status).stderr
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_losses_are_unknown_for_text(tmp_path):
    (tmp_path / "folded").write_text("main;parse 30\n")
    write_recording(tmp_path / "binary", {"main;parse": 30})
    hotline("export", "--format", "tables", "-o", "fleet", "folded", "binary", cwd=tmp_path)
    rows = table(tmp_path / "fleet", "recordings")
    assert {row["file"]: row["lost_samples"] for row in rows} == {"folded": "", "binary": "0"}
