"""`diff`: what is matched with what, what is flagged, and how it is told."""

import csv
import json
import random
import shutil

import pytest

from support import perf_data as pd
from support.named_recording import MILLISECOND, STACKS, NamedRecording, write_recording
from support.page_parts import part
from support.programs import (ROOT, compile_program, corpus_recording, hotline, hotline_json,
                              may_record, run)

BEFORE = {"main;parse": 300, "main;layout": 300, "main;draw": 400}
AFTER = {"main;draw": 390, "main;layout": 310, "main;parse": 900}


@pytest.fixture
def pair(tmp_path):
    return (write_recording(tmp_path / "before.data", BEFORE),
            write_recording(tmp_path / "after.data", AFTER, build=1))


def compared(folder, before, after, *words, **description):
    return rows(write_recording(folder / "a", before),
                write_recording(folder / "b", after, **{"build": 1, **description}), *words)


def rows(*words):
    return hotline_json("diff", *words)["functions"]


def counts(functions):
    return {row["name"]: (row["before"] / MILLISECOND, row["after"] / MILLISECOND)
            for row in functions}


def flagged(functions, field="significant"):
    return [row["name"] for row in functions if row[field]]


def sides(folder, before, after):
    return [word for side, runs in (("--before", before), ("--after", after))
            for index, stacks in enumerate(runs)
            for word in (side, write_recording(folder / f"{side[2:]}{index}", stacks))]


def test_only_the_function_that_changed_is_flagged(pair):
    result = hotline_json("diff", *pair)
    parse = result["functions"][0]
    assert (parse["name"], parse["before"], parse["after"], parse["change"], parse["ratio"]) == (
        "parse", 300e6, 900e6, 600e6, 3)
    # 1% of the risk times parse's 1200 of 2600 samples is z = 2.83; sqrt(1200) is the deviation.
    assert (parse["high"] - parse["low"]) / 2 == pytest.approx(2.83 * 1200**0.5 * 1e6, rel=0.02)
    assert flagged(result["functions"]) == ["parse"]
    assert flagged(result["functions"], "total_significant") == ["parse", "main"]
    assert (result["unit"], result["noise"], result["whole"]["after"]) == (
        "ns", "sampling only", 1600e6)


def test_text_shows_real_changes_and_folds_the_noise(pair):
    text = hotline("diff", *pair).stdout
    assert "sampling noise only" in text and "layout" not in text
    assert "No change beyond noise in 2 other functions" in text
    assert hotline("diff", "-q", *pair).stdout.split() == (
        "300 ms 900 ms +600 ms +502 ms to +698 ms 3.00x app parse".split())
    assert "layout" in hotline("diff", "--all", *pair).stdout


def test_csv_has_the_fields_of_json(pair):
    table = list(csv.DictReader(hotline("diff", "--format", "csv", *pair).stdout.splitlines()))
    assert [list(row) for row in table] == [list(row) for row in rows(*pair)]
    assert float(table[0]["change"]) == 600e6


def test_tripled_work_in_a_rebuilt_program_comes_first(tmp_path):
    if not may_record():
        pytest.skip("may not record here")
    for factor in (1, 3):
        program = compile_program("three_steps.c", tmp_path / "steps", "-O1", f"-DFACTOR={factor}")
        hotline("record", "-e", "cpu-clock", "-F", 4000, "-o", tmp_path / f"{factor}.data", program)
    first, *others = rows(tmp_path / "1.data", tmp_path / "3.data")
    assert first["name"] == "parse" and first["significant"]
    # A loaded machine can change speed between the runs, but for all steps alike.
    steps = [row["ratio"] for row in others if row["name"] in ("layout", "draw")]
    assert first["ratio"] / (sum(steps) / 2) == pytest.approx(3, rel=0.25)


@pytest.mark.parametrize("runs, spread", [(1, 0), (3, 0.2)])
def test_pairs_from_one_distribution_are_seldom_flagged(tmp_path, runs, spread):
    """tests/unit/analysis tries many more designs, without files."""
    dice = random.Random(runs)
    stacks = [f"main;stage{rank % 5};f{rank}" for rank in range(60)]

    def simulate(path):
        data = NamedRecording(pd.Event(fields=STACKS))
        for rank, stack in enumerate(stacks):
            length, time = 150 / (rank + 1) * dice.lognormvariate(0, spread), 0
            while (time := time + dice.expovariate(1)) < length:
                data.run(stack, period=dice.randrange(500, 1500))
        return data.write(path)

    pool = [simulate(tmp_path / f"{index}") for index in range(40)]
    alarms = 0
    for _ in range(100):
        chosen = dice.sample(pool, 2 * runs)
        result = hotline_json("diff", *(f"--before={path}" for path in chosen[:runs]),
                              *(f"--after={path}" for path in chosen[runs:]))
        alarms += result["whole"]["significant"] or any(
            row["significant"] or row["total_significant"] for row in result["functions"])
    assert alarms <= 5


def test_with_repeats_the_spread_between_runs_decides(tmp_path):
    before = [{"steady": 1000 + step, "jumpy": 1000 + 60 * step} for step in (-10, 0, 10)]
    after = [{"steady": 1400 + step, "jumpy": 1400 + 60 * step} for step in (-10, 0, 10)]
    result = hotline_json("diff", *sides(tmp_path, before, after))
    assert (result["noise"], result["runs_before"]) == ("between runs", 3)
    steady, jumpy = result["functions"]
    assert flagged(result["functions"]) == ["steady"] and steady["before"] == 1000e6
    # Student's t for half of 1% and 4 degrees is 5.598.
    assert jumpy["high"] - jumpy["change"] == pytest.approx(5.598 * 600e6 * (2 / 3)**0.5, rel=1e-3)


def test_runs_that_agree_by_chance_still_have_sampling_noise(tmp_path):
    assert not flagged(rows(*sides(tmp_path, [{"f": 3}] * 2, [{"f": 5}] * 2)))


def test_a_coarse_recording_does_not_make_small_functions_new(tmp_path):
    coarse = write_recording(tmp_path / "a", {"big": 20}, period=100 * MILLISECOND)
    fine = write_recording(tmp_path / "b", {"big": 1950, "small": 50})
    assert not flagged(rows(coarse, fine))


def test_damage_is_told_in_the_order_of_the_recordings(tmp_path):
    paths = [write_recording(tmp_path / name, {"f": samples})
             for name, samples in (("long", 20_000), ("short", 10))]
    for path in paths:
        path.write_bytes(path.read_bytes()[:-1])
    told = hotline("diff", *paths, env={"HOTLINE_THREADS": "2"}).stderr
    assert 0 < told.index("long is cut off") < told.index("short is cut off")
    assert told.count("is cut off") == 2


def test_a_few_long_periods_weigh_as_few_samples(tmp_path):
    before = NamedRecording().run("f", 1000).write(tmp_path / "a")
    after = NamedRecording().run("f", 1000).run("f", 2, period=10**9).write(tmp_path / "b")
    (row,) = rows(before, after)
    assert row["ratio"] == 3 and not row["significant"]


@pytest.mark.parametrize("after, percent, status", [
    ({"a": 9000, "b": 3000}, "150", 3),
    ({"a": 9000, "b": 3000}, "200%", 0),
    ({"a": 9000, "b": 1050}, "1", 0),  # noise
    ({"a": 9000, "b": 1000, "new": 90}, "10", 0),  # under 1% of the total
    ({"a": 9000, "b": 1000, "new": 110}, "1000", 3),
    ({"a": 3000, "b": 1000}, "0", 0),
])
def test_fail_above(tmp_path, after, percent, status):
    words = sides(tmp_path, [{"a": 9000, "b": 1000}], [after])
    result = hotline("diff", *words, "--fail-above", percent, "--format", "json", status=status)
    assert json.loads(result.stdout)["functions"]
    assert (" rose by " in result.stderr) == (status == 3)


@pytest.mark.parametrize("before, after, name", [
    ("parse", "parse.isra.0", "parse"),
    ("parse.constprop.1.cold", "parse.llvm.8812", "parse"),
    ("parse@@LIB_1.2", "parse", "parse"),
    ("_Z5parsei", "_Z5parseil.part.0", "parse"),
    ("_ZN3app5parse17h0123456789abcdefE", "_ZN3app5parse17hfedcba9876543210E.llvm.77",
     "app::parse"),
    ("_RNvCs15kBYyAo9fc_3app5parse", "_RNvCs7qp2U7fqm6G_3app5parse", "app::parse"),
    ("main.(*T).Run.func1", "main.(*T).Run.func1", "main.(*T).Run.func1"),
])
def test_names_match_across_rebuilds(tmp_path, before, after, name):
    assert counts(compared(tmp_path, {before: 5}, {after: 7})) == {name: (5, 7)}


def test_an_overload_matches_where_it_was_sampled_alone(tmp_path):
    found = compared(tmp_path, {"_Z1fi": 5}, {"_Z1fd": 2, "_Z1fi": 6, "_Z1fi.cold": 1})
    assert counts(found) == {"f(int)": (5, 7), "f(double)": (0, 2)}


def test_a_function_and_its_part_count_once_in_a_total(tmp_path):
    (row,) = compared(tmp_path, {"f;f": 4}, {"f;f.part.0": 4})
    assert (row["total_before"], row["total_after"]) == (4e6, 4e6)


def test_a_renamed_program_is_matched_and_other_modules_stay_apart(tmp_path):
    stacks = {"main;f": 4, "libc.so!f": 2}
    found = compared(tmp_path, stacks, stacks, program="app-new")
    assert {(row["dso"], row["name"], row["change"]) for row in found} == {
        ("app", "main", 0), ("app", "f", 0), ("libc.so", "f", 0)}
    assert counts(compared(tmp_path, stacks, stacks, "-s", "sym"))["f"] == (6, 6)
    assert counts(compared(tmp_path, stacks, stacks, "-s", "comm,dso")) == {
        "app app": (4, 4), "app libc.so": (2, 2)}


def test_a_module_without_names_on_one_side_is_compared_whole(tmp_path):
    words = sides(tmp_path, [{"app!": 500}], [{"f": 300, "g": 200}])
    assert counts(rows(*words)) == {"[all of app]": (500, 500)}
    assert "compared as a whole" in hotline("diff", *words, "--fail-above", 5).stderr


def test_orders_and_filters(tmp_path):
    before, after = {"a": 3000, "b": 100, "c": 1000}, {"a": 1000, "b": 500, "c": 2000, "d": 1}
    for words, order in {(): "acbd", ("-c", "delta"): "cbad", ("-c", "ratio"): "bcad",
                         ("-b",): "acb", ("-S", "b,d", "-C", "app"): "bd"}.items():
        assert "".join(counts(compared(tmp_path, before, after, *words))) == order


def test_without_operands_it_compares_as_perf_does(pair, tmp_path):
    shutil.copy(pair[0], tmp_path / "perf.data.old")
    shutil.copy(pair[1], tmp_path / "perf.data")
    expected = hotline("diff", *pair).stdout
    assert hotline("diff", cwd=tmp_path).stdout == expected
    assert hotline("diff", pair[1], cwd=tmp_path).stdout == expected


def test_paths_are_compared_by_their_cycles(tmp_path):
    def write(name, slow, build):
        data = NamedRecording(pd.Event(fields=pd.USUAL | pd.BRANCH_STACK,
                                       branch_filter=pd.BRANCH_ANY), build=build)
        start = data.address("f")
        for turn in range(100):
            data.run("f", branches=[(start + 40, start, slow + turn % 3),
                                    (start + 10, start + 20, 5 + turn % 3)] * 4)
        return data.write(tmp_path / name)

    words = write("a", 10, 0), write("b", 30, 1)
    paths = hotline_json("diff", *words)["paths"]
    assert [(path["name"], path["start"], path["end"], path["significant"]) for path in paths] == [
        ("f", 20, 40, True), ("f", 0, 10, False)]
    assert paths[0]["change"] == pytest.approx(20)
    assert "+0x14 -> +0x28" in hotline("diff", "-c", "cycles", *words).stdout


def test_what_cannot_be_compared_is_refused(pair, tmp_path):
    cycles = NamedRecording(pd.Event()).run("f").write(tmp_path / "cycles")
    empty = NamedRecording().run("f", 0).write(tmp_path / "empty")
    (tmp_path / "folded").write_text("main;f 100\n")
    for words, status, cause in [
        ((pair[0], cycles), 1, "samples of cpu-clock"), ((pair[0], empty), 1, "has no samples"),
        ((pair[0], tmp_path / "folded"), 1, "folded stacks"),
        ((*pair, "-S", "prase", "--fail-above", 5), 1, "did you mean 'parse'"),
        ((*pair, "-c", "cycles"), 1, "record with -b"), ((*pair, "-c", "wdiff:1,2"), 2, "wdiff"),
        ((*pair, cycles), 2, "two recordings"), (("--before", cycles), 2, "both"),
        ((*pair, "--fail-above", "nan"), 2, "percentage"), ((*pair, "-s", "parent"), 2, "parent"),
        ((*pair, "--html", pair[0]), 2, "would replace"),
        (("--before", pair[0], "--after", pair[1], "--after", pair[1]), 2, "given twice"),
    ]:
        result = hotline("diff", *words, status=status)
        assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("other_events", [[], [pd.Event(fields=STACKS)]])
def test_callers_are_not_compared_with_a_recording_that_has_none(tmp_path, pair, other_events):
    flat = NamedRecording(pd.clock_event(fields=pd.USUAL), *other_events)
    for stack, count in BEFORE.items():
        flat.run(stack, count)
    page = tmp_path / "diff.html"
    result = hotline_json("diff", flat.write(tmp_path / "flat"), pair[0], "--html", page)
    assert "total_change" not in result["functions"][0]
    assert "only some recordings have stacks" in result["warnings"][0]
    boxes = json.loads(part(page, "diff"))["total"]
    assert sorted((before, after, is_red) for before, after, _, is_red in boxes) == [
        (count * MILLISECOND, count * MILLISECOND, 0) for count in (300, 300, 400, 1000)]


def test_a_real_recording_equals_itself_on_any_number_of_threads(tmp_path):
    data = corpus_recording("leader-sampling-dwarf-6.6", tmp_path)
    one, many = (hotline_json("diff", data, data, env={"HOTLINE_THREADS": threads})
                 for threads in "15")
    assert one == many and {row["change"] for row in one["functions"]} == {0}
    assert one["whole"]["before"] == hotline_json("report", "-i", data)["events"][0]["period"]


def test_the_page_in_a_browser(tmp_path):
    if not shutil.which("chromium") or not (ROOT / "web" / "node_modules").exists():
        pytest.skip("needs Chromium and tools/install-web")
    markup = "main;</script><img src=x onerror=alert(1)>"
    hotline("diff", *sides(tmp_path, [BEFORE | {markup: 200}], [AFTER]), "--html",
            tmp_path / "diff.html")
    run("esbuild", ROOT / "web" / "test" / "diff.test.ts", "--bundle", "--platform=node",
        "--external:playwright-core", f"--outfile={tmp_path}/diff.test.cjs")
    result = run("node", "diff.test.cjs", cwd=tmp_path, status=None,
                 env={"NODE_PATH": str(ROOT / "web" / "node_modules")})
    assert result.returncode == 0, result.stdout + result.stderr
