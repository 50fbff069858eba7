"""The browser of `report` and `annotate`, driven in tmux."""

import os
import re
import signal

import pytest

from support import perf_data as pd
from support.annotation import annotated, needs_x86, the_instruction, trace_branches
from support.branch_trace import tile
from support.programs import hotline
from support.screen import opener
from support.toy_program import STACKS, ToyProgram

pytestmark = needs_x86

SECOND = 10**9
PRESS, RELEASE, WHEEL_DOWN = 0, 3, 65
# std::vector<std::pair<int, long>, std::allocator<std::pair<int, long> > >::_M_default_append
LONG = "_ZNSt6vectorISt4pairIilESaIS1_EE17_M_default_appendEm"


@pytest.fixture
def browse(tmp_path_factory):
    yield from opener(tmp_path_factory)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return ToyProgram(tmp_path_factory.mktemp("toy"),
                      ["main", "parse", "draw", "scan", "copy", "漢字", LONG])


@pytest.fixture(scope="module")
def recording(toy):
    """Ten seconds of one CPU: app parses for six, then tool draws for four."""
    data = toy.recording(pd.clock_event(fields=STACKS), processes=((7, "app"), (9, "tool")))
    data.comm(9, "helper", tid=10)
    work = [(40, "main;parse;scan", 7, 7), (20, ["main", "parse", ("lib.so", "copy")], 7, 7),
            (10, "main;draw;scan", 9, 9), (15, "main;draw", 9, 9), (9, f"main;{LONG}", 9, 10),
            (6, "main;漢字", 9, 10)]
    samples = [each[1:] for each in work for _ in range(each[0])]
    for index, (path, pid, tid) in enumerate(samples):
        toy.sample(data, path, pid, tid=tid, period=SECOND // 10,
                   time=5 * SECOND + index * SECOND // 10)
    return data.write(toy.folder / "perf.data")


@pytest.fixture
def report(browse, recording):
    def open_report(*words, **options):
        screen = browse("report", "-i", recording, *words, **options)
        screen.shows(r"\d%\s+\d+\.\d\d%", r"CPU .*max")
        return screen
    return open_report


@pytest.fixture(scope="module")
def branches(tmp_path_factory):
    trace = trace_branches(tmp_path_factory.mktemp("branches"), "-pie", "-fPIE")
    stacks = tile([trace.entry(each) for each in trace.runs])
    return trace.recording(stacks).write(trace.program.with_suffix(".data"))


def test_it_opens_on_self_time_with_the_hottest_selected_and_the_verdict(report):
    screen = report()
    screen.shows(r"^cpu-clock  100 samples", r"^  15.00%  25.00% ▸ draw +app +tool$",
                 "^Verdict: no flaws found")
    screen.selects(r"40.00%  40.00% ▸ scan +app +app")
    assert screen.press("q").exit_status() == 0


def test_callers_and_callees_expand_in_place(report):
    screen = report("--sort", "sym")
    screen.press("Enter").shows(r"50.00%  50.00% ▾ scan\n  40.00% +├▸ parse\n  10.00% +└▸ draw$")
    screen.press("Down", "+").shows(r"├▾ parse\n  40.00% +│← main\n")
    screen.press("C").lacks("├")
    screen.press("o").selects(r"0.00% 100.00% ▸ main")
    screen.press("c", "e").shows(r"60.00% +├▾ parse\n  40.00%  40.00% +│├─ scan\n",
                                 "with callees")


def test_the_filter_acts_on_each_letter(report):
    screen = report()
    screen.press("/", "A").lacks("copy")
    screen.press("W").selects("draw")
    screen.lacks("scan")
    screen.press("x").shows("No name contains 'AWx'")
    screen.press("Escape").shows("copy")


def test_zooms_stack_up_and_are_undone_one_by_one(report):
    screen = report("--sort", "sym")
    screen.press("p").shows("60 of 100 samples › process 7 app$", "40.00%  40.00% ▸ scan")
    screen.press("Down", "d").shows("20 of 100 samples › process 7 app › lib.so")
    screen.press("%").shows("100.00% 100.00% ▸ copy")
    screen.press("%", "u").shows("60 of 100 samples")
    screen.selects("copy")
    screen.press("Escape").shows("^cpu-clock  100 samples")
    screen.press("/", "vector", "Enter", "t").shows("15 of 100 samples › thread 10 helper")


def test_rows_of_other_keys_lead_to_their_functions(report):
    screen = report()
    screen.press("s").shows(r"80.00% 100.00% ▸ app$", "Module")
    screen.press("s").shows(r"60.00% ▸ 7:app\n  40.00% ▸ 9:tool$")
    screen.press("Down", "Enter").shows("40 of 100 samples › 9:tool", "▸ draw")
    screen.press("u").selects("9:tool")


def test_tab_changes_the_event_and_hybrid_events_are_one(browse, toy, tmp_path):
    names = ["cpu_core/cycles/", "cpu_atom/cycles/", "faults"]
    data = toy.recording(*(pd.Event(name, config=index) for index, name in enumerate(names)))
    for event, path in enumerate(["scan", "draw", "copy"]):
        toy.sample(data, path, event=event, period=[3000, 1000, 1][event])
    screen = browse("report", "-i", data.write(tmp_path / "perf.data"))
    screen.shows(r"^cycles \(1/2\)  2 samples", r"75.00% +scan\n +25.00% +draw\n\n")
    screen.press("Tab").shows(r"^faults \(2/2\)", r"100.00% +copy\n\n")
    screen.press("F").shows("record with -g")


@pytest.mark.parametrize("flags, is_group", [(["--group"], False), ([], True)])
def test_the_events_of_a_group_stand_side_by_side(browse, toy, tmp_path, flags, is_group):
    data = toy.recording(pd.Event("cycles"), pd.Event("faults", config=1))
    if is_group:
        data.group(0, 2)
    for event, path, period in [(0, "scan", 3), (0, "draw", 1), (1, "draw", 1), (1, "copy", 4)]:
        toy.sample(data, path, event=event, period=period)
    screen = browse("report", "-i", data.write(tmp_path / "perf.data"), *flags)
    screen.shows("↓cycles +faults", r"75.00% +0.00% +scan\n +25.00% +20.00% +draw\n"
                 r" +0.00% +80.00% +copy$")
    screen.press("Tab").shows("↓faults +cycles", r"80.00% +0.00% +copy\n +20.00% +25.00% +draw")


def test_a_hierarchy_opens_level_by_level(browse, recording):
    screen = browse("report", "-i", recording, "-H")
    screen.shows("Command › Module › Function", r"60.00% ▸ app\n  25.00% ▸ tool\n  15.00% ▸ helper")
    screen.press("Down", "Enter").shows(r"25.00% ▾ tool\n  25.00%   ▸ app\n  15.00% ▸ helper")
    screen.press("Home", "e").shows(r"▾ app\n  40.00%   ▾ app\n  40.00%     ▾ scan\n"
                                    r"  40.00% +← parse\n.*main\n  20.00%   ▸ lib.so$")
    screen.press("Down", "Left", "Left").selects("60.00% ▾ app")
    screen.press("H").shows(r"40.00%  40.00% . scan +app +app")


def test_several_recordings_are_merged_and_a_zoom_keeps_to_its_host(browse, toy, tmp_path):
    paths = []
    for host, path, samples in [("one", "main;scan", 3), ("two", "main;draw", 1)]:
        data = toy.recording()
        data.features[3] = pd.counted(host)
        for _ in range(samples):
            toy.sample(data, path)
        paths.append(data.write(tmp_path / f"{host}.data"))
    screen = browse("report", *paths)
    screen.shows("4 samples", "75.00%  75.00% ▸ scan", "25.00%  25.00% ▸ draw")
    screen.press("p").shows("3 of 4 samples › process 7 app")
    screen.press("a").shows("push +%rbp")


def test_code_that_differs_between_recordings_is_not_annotated(browse, toy, tmp_path):
    other = ToyProgram(tmp_path, ["draw", "scan"], build_id="71" * 20)
    paths = []
    for index, program in enumerate((toy, other)):
        data = program.recording()
        program.sample(data, "scan")
        paths.append(data.write(tmp_path / f"{index}.data"))
    screen = browse("report", *paths)
    screen.selects("100.00% ▸ scan")
    screen.press("a").shows("differ in its code")


def test_template_arguments_fold_and_the_full_name_is_a_key_away(report):
    screen = report()
    screen.shows(r"std::vector<…>::_M_default_append +app +helper$", r"漢字 {41}\s+app +helper$")
    screen.press("/", "vector", "Enter", "v")
    screen.shows(r"std::vector<std::pair<int, long>, std::allocator<std::pair<int, long> >")


def test_seconds_in_the_strip_filter_the_rest(report):
    screen = report()
    screen.shows(r"^CPU  █{60}.* max 100%$", "0s─+2s─+4s")
    screen.press("T").shows("10 of 100 samples › 0–1 s", "100.00% 100.00% ▸ scan")
    screen.press("NPage", "NPage", "NPage", "NPage", "+").shows("12 of 100 samples › 4–5.2 s")
    screen.press("Escape").shows("^cpu-clock  100 samples")
    screen.press("T", "7-8.5", "Enter").shows("› 7–8.5 s", "100.00% 100.00% ▸ draw")
    screen.press("F").shows("▏draw")
    screen.lacks("parse")


def mouse(button, column, row):
    return "\033[M" + "".join(chr(32 + number) for number in (button, column, row))


def test_the_mouse_scrolls_selects_and_drags_over_seconds(report):
    screen = report()
    screen.press(mouse(WHEEL_DOWN, 30, 10)).selects("scan +app +tool")
    screen.press(mouse(PRESS, 30, 6)).selects("copy")
    screen.press(mouse(RELEASE, 30, 6), mouse(PRESS, 6, 2), mouse(RELEASE, 18, 2))
    screen.shows("20 of 100 samples › 0–2 s")


def test_the_flame_graph_zooms(report):
    screen = report().press("F")
    screen.shows(r"^►all\n▏main\n▏parse {42}▏draw {15}▏.*\n▏scan {27}▏copy {11}▏scan$")
    screen.press("Down", "Down", "Right").shows(r"^25.00% \(self 15.00%\) draw in app$")
    screen.press("Enter").shows(r"^►draw\n▏scan$")
    screen.press("Escape").shows("▏parse")
    screen.press("c").shows(r"^►all\n▏scan {35}▏copy")
    screen.press("q").shows("with callers")


def test_help_leaves_the_data_in_sight_and_lists_all_keys_at_80_by_24(report):
    screen = report().press("?")
    screen.shows("Keys", "▸ scan", "▸ draw", "Zoom to kernel", "Whole verdict", "q Quit")
    screen.press("Down").selects("copy")
    screen.press("?").lacks("Keys")


def test_any_size_works(report):
    screen = report()
    for view in ("?", "F", "Down", "a"):
        screen.press(view)
        for width, height in ((20, 5), (2, 2), (200, 60)):
            screen.tmux("resize-window", "-x", width, "-y", height)
            screen.until(lambda text: width < 200 or re.search(r".{194}\? keys$", text, re.M))
    assert screen.press("Q").exit_status() == 0


def test_ascii_and_no_color(report):
    screen = report("--sort", "sym", env={"LC_ALL": "C", "NO_COLOR": "1"}).press("Enter")
    assert screen.shows(r"\|\+ parse", r"\+ \?", "CPU  #{60}").isascii()
    colors = r"\033\[(\d+;)*[349][0-8]"
    assert not re.search(colors, screen.text("-e"))
    assert re.search(colors, report().text("-e"))


def test_control_characters_are_spelled_out(browse, toy, tmp_path):
    data = toy.recording(processes=((7, "a\033[2J\u009bb"),))
    toy.sample(data, "main;scan")
    browse("report", "-i", data.write(tmp_path / "perf.data")).shows(r"a\\x1b\[2J\\x9bb")


def test_the_verdict_is_in_the_status_line(browse, toy, tmp_path):
    data = toy.recording()
    toy.sample(data, "parse;scan")
    data.lost(3)
    screen = browse("report", "-i", data.write(tmp_path / "perf.data"))
    screen.shows(r"^! 75.0% of samples \(3\) were lost.* i: all 2$")
    screen.press("i").shows("without frame pointers")


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "SEGV", "ABRT", "USR1"])
def test_the_terminal_is_restored_after_a_signal(report, name, monkeypatch):
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS":  # These signals are no faults to report.
        monkeypatch.setenv(variable, "handle_segv=0")
    screen, number = report(), signal.Signals["SIG" + name]
    os.kill(screen.pid(), number)
    assert screen.exit_status() == 128 + number


@pytest.mark.parametrize("words, env, output", [
    (["--stdio", "-g", "none"], {}, "# Samples: 100"), (["--format", "csv"], {}, "scan"),
    (["--header-only"], {}, "hostname"), (["-g", "none"], {"TERM": "dumb"}, "# Samples: 100")])
def test_text_is_printed_on_request_or_for_a_dumb_terminal(browse, recording, words, env, output):
    screen = browse("report", "-i", recording, *words, env=env, size=(200, 50))
    screen.shows(output)
    assert screen.exit_status() == 0


def test_tui_is_refused_where_it_cannot_be(recording):
    assert "must be a terminal" in hotline("report", "-i", recording, "--tui", status=1).stderr
    assert "--format" in hotline("annotate", "--tui", "--format", "json", status=2).stderr


def test_flags_choose_the_first_screen(report):
    report("--children", "-n", "-c", "tool").shows("› tool", r"0.00%  25.00% +0 ▸ main")


def arrow_columns(text):
    return {found.start() for line in text.splitlines() if (found := re.search("[┌│└]", line))}


def test_annotation_with_ipc_and_a_jump(browse, branches):
    function = annotated(branches)["nested"]
    samples = [each for each in function["instructions"] if each["samples"]]
    hottest = sorted(samples, key=lambda each: -each["samples"])
    back = next(each for each in function["instructions"]
                if each["text"].startswith("jne") and each["target"] < each["address"])

    def at(address):
        return rf"\b{int(address, 16):x}\b(?! *$)"

    screen = browse("report", "-i", branches, size=(100, 50))
    screen.shows("nested")
    screen.press("/", "nested", "Enter", "a")
    screen.shows("Percent +IPC +Cycles", f"IPC {function['ipc']:.2f}$", "the inner loop")
    screen.selects(at(hottest[0]["address"]))
    screen.press("Tab").selects(at(hottest[1]["address"]))

    screen.press("/", f"{int(back['address'], 16):x} jne", "Enter")
    assert f" {back['ipc']:.2f} " in screen.selects("└── *" + at(back["address"]))
    (column,) = arrow_columns(screen.shows("┌─► *" + at(back["target"])))
    (wider,) = arrow_columns(screen.press("c").shows("Least Most", "┌─►"))
    assert wider == column + len(" Least Most")
    screen.press("s").lacks("the inner loop")
    screen.press("B").shows("Paths that end at", "Start +Instructions +Runs")

    screen.press("Enter").selects(at(back["target"]))
    screen.press("/", "call", "Enter").selects("<leaf>")
    screen.press("Enter").shows("^leaf ")
    screen.press("BSpace").selects(at(the_instruction(function, "call")["address"]))
    screen.press("Left").selects(at(back["address"]))
    screen.press("q").shows("Function")
    assert screen.press("q").exit_status() == 0


def test_branches_have_the_rows_of_the_text_and_either_end_is_annotated(browse, branches):
    keys = ("-b", "--sort", "symbol_from,symbol_to")
    rows = re.findall(r"^ +(\S+%) +\[.\] (\w+) +\[.\] (\w+)",
                      hotline("report", "-i", branches, *keys).stdout, re.M)
    screen = browse("report", "-i", branches, *keys, size=(80, 50))
    screen.shows("Taken +Source +Target", r"\n +".join(" +".join(row) for row in rows[:5]))
    call = next(row for row in rows if row[1:] == ("nested", "leaf"))
    screen.press("Home", *["Down"] * rows.index(call), "a").shows("^nested ")
    screen.press("q")
    screen.press("A").shows("^leaf ")
    screen.press("q", "b").shows("Self +Function")
    screen.press("b").shows("Taken")


def test_annotate_opens_on_its_function_and_follows_an_indirect_call(browse, branches):
    screen = browse("annotate", "-i", branches, "dispatch")
    screen.shows("^dispatch ", "IPC")
    screen.press("/", "call", "Enter", "Enter").shows("^leaf ")
    assert screen.press("q").exit_status() == 0
