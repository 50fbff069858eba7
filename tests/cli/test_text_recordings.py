"""`perf script` text and folded stacks as recordings."""

import pytest

from support.programs import compile_program, hotline, hotline_json, perf_record, run
from support.script_text import running

STACKS = """\
Web Content 2  41/43 [003] 12.000100:       700 cycles:u: 
\t    7f0000001010 std::less<int>::operator()(int, int) const+0x4 (inlined)
\t    7f0000001010 sort(std::function<void (int)>)+0x10 (/opt/my app (old)/libsort.so)
\t          401020 main+0x20 (/bin/app)

browser    41/41 [001] 12.500000:       300 cycles:u: 
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\t          401020 main+0x20 (/bin/app)

"""  # noqa: W291
FOLDED = "app;main;parse 30\napp;main;draw line;blit_[k] 50\nother;main 20\n"


def rows(path, keys, *words):
    report = hotline_json("report", "-i", path, "--no-children", "-g", "none", "-s", keys, *words)
    return {tuple(row[key] for key in keys.split(",")): row["period"]
            for event in report["events"] for row in event["rows"]}


def saved(tmp_path, text):
    path = tmp_path / "recording.txt"
    path.write_bytes(text.encode())
    return path


def folded(path, *words):
    return sorted(hotline("report", "-i", path, "--format", "folded", *words).stdout.splitlines())


@pytest.mark.parametrize("change", [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff# captured on: today\n#\n" + text,
    lambda text: text.replace("\t", "        "),
    lambda text: text.replace("\n\n", "\n").rstrip(),
    lambda text: text.replace("(/bin/app)\n", "(/bin/app)\n  app.c:12\n"),
    lambda text: "perf 41 [000] 11.0: PERF_RECORD_COMM: perf:41/41\n" + text,
])
def test_script_with_stacks(tmp_path, change):
    path = saved(tmp_path, change(STACKS))
    assert rows(path, "comm,dso,symbol") == {
        ("Web Content 2", "libsort.so", "sort(std::function<void (int)>)"): 700,
        ("browser", "[kernel.kallsyms]", "clear_page"): 300}
    assert rows(path, "comm", "--tid", "43", "--pid", "41", "-C", "3", "--time", "12,12.1") == {
        ("Web Content 2",): 700}
    assert folded(path)[0] == ("Web Content 2;main;sort(std::function<void (int)>);"
                               "std::less<int>::operator()(int, int) const 700")


@pytest.mark.parametrize("line, period", [
    ("             app  7 [001]  5.25:     250 cpu-clock:pppH:  401136 add+0x6 (/bin/app)", 250),
    ("             app  7  5.250000001: cycles:  401136 add (/bin/app)", 1),
    ("             app  7  5.25:  401136 add (/bin/app)", 1),
    ("             app  7  5.25:  250  401136 add (/bin/app)", 250),
    ("             app  7  250 cycles:  401136 add", 250),
    ("             app  5.25: cycles:  401136 add (app)", 1),
])
def test_script_with_other_fields(tmp_path, line, period):
    assert rows(saved(tmp_path, line), "comm,symbol") == {("app", "add"): period}


def test_a_tracepoints_fields_are_no_place(tmp_path):
    line = "  app 7 [001] 5.25: sched:sched_switch: dead prev_comm=app (x) prev_pid=7\n"
    event, = hotline_json("report", "-i", saved(tmp_path, line), "-s", "symbol")["events"]
    assert (event["name"], event["rows"][0]["symbol"]) == ("sched:sched_switch", "[unknown]")


def test_stray_lines_are_counted(tmp_path):
    result = hotline("report", "-i", saved(tmp_path, f"My run\n{STACKS}Warning: lost chunks\n"))
    assert "2 lines are not part of a sample" in result.stderr
    assert "the first is line 1" in result.stderr
    assert "70.00%" in result.stdout


@pytest.mark.parametrize("change", [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n"),
    lambda text: "Profile of run 2\n" + text.replace(" 30", "\t30"),
])
def test_folded_stacks(tmp_path, change):
    path = saved(tmp_path, change(FOLDED))
    assert rows(path, "comm,symbol") == {("app", "parse"): 30, ("app", "blit"): 50,
                                         ("other", "main"): 20}
    assert rows(path, "symbol", "--dsos", "[kernel.kallsyms]") == {("blit",): 50}


def test_folded_stacks_without_thread_names_keep_their_root(tmp_path):
    path = saved(tmp_path, "run;step 3\nrun 1\n")
    assert rows(path, "symbol") == {("step",): 3, ("run",): 1}


@pytest.mark.parametrize("text", [STACKS, FOLDED])
def test_lines_that_end_in_a_carriage_return_are_refused(tmp_path, text):
    result = hotline("report", "-i", saved(tmp_path, text.replace("\n", "\r")), status=1)
    assert "carriage return" in result.stderr


def test_other_text_is_refused(tmp_path):
    result = hotline("report", "-i", saved(tmp_path, "Dear reader: 12 apples\nsum 12\n"), status=1)
    assert len(result.stderr.splitlines()) == 1


def test_a_long_text_is_the_same_on_any_number_of_threads(tmp_path):
    text = "".join(running(second, second + 1, ["main", f"step{second % 7}", f"leaf{second}"])
                   for second in range(600))
    assert len(text) > 2 * 4 * 2**20
    outputs = {hotline("report", "-i", "-", "--format", "folded", input=text,
                       env={"HOTLINE_THREADS": threads}).stdout for threads in "14"}
    assert len(outputs) == 1
    assert [line.split()[-1] for line in outputs.pop().splitlines()] == ["1000000000"] * 600


def test_perfs_text_and_our_folded_stacks_agree_with_the_recording(tmp_path):
    program = compile_program("gpu_feeder.c", tmp_path / "feeder", "-O1", "-pthread",
                              "-fno-omit-frame-pointer")
    data = perf_record(tmp_path / "perf.data", "-g", "-e", "cpu-clock:u", "--",
                       "timeout", "--preserve-status", "0.3", program, tmp_path / "log",
                       status=None)
    text = saved(tmp_path, run("perf", "script", "-i", data).stdout)
    key = ("feeder", "submit_work")
    assert rows(text, "comm,symbol")[key] == rows(data, "comm,symbol")[key]
    stacks = folded(data)
    assert folded(saved(tmp_path, "\n".join(stacks))) == stacks


def test_text_does_not_claim_that_nothing_was_lost(tmp_path):
    path = saved(tmp_path, FOLDED)
    assert hotline_json("report", "-i", path)["lost_samples"] is None
    assert "# Total Lost Samples: unknown\n" in hotline("report", "-i", path).stdout
