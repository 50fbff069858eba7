"""The text of report equals current perf's."""

import re

import pytest

from support.programs import (compile_program, corpus_recording, current_perf, hotline,
                              hotline_json, perf_record, run)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    program = compile_program("recursion.c", folder / "app", "-O0", "-g")
    forms = {"stacks": ["-e", "cpu-clock:u", "-g", "--sample-cpu"],
             "group": ["-e", "{cpu-clock:u,task-clock:u}"],
             "two": ["-e", "cpu-clock:u,task-clock:u"]}
    return {name: perf_record(folder / name, *flags, program)
            for name, flags in forms.items()}


def lines_of(text):
    """Without perf's tip, and with single spaces, since perf measures hidden rows too."""
    text = re.sub(r"#\n# \(Tip.*", "", text, flags=re.S).replace("[...] (inlined)", "[...]")
    return [line if "|" in line or "--" in line else re.sub(r"([ .])\1+", r"\1", line).rstrip()
            for line in text.splitlines()]


def both(path, *flags):
    words = ["report", "--stdio", "--no-inline", "-i", path, *flags]
    return lines_of(hotline(*words).stdout), lines_of(run(current_perf(), *words).stdout)


def content(lines):
    """Two branches that happen to weigh the same may come in either order."""
    return sorted(re.sub(r"^[ |]*", "", line) for line in lines)


# A sample may fall in the loader or in a prologue, where perf and hotline know different things.
STEADY = ["--time", "10%-90%", "--percent-limit", "3"]


@pytest.mark.parametrize("flags", [
    "", "--no-children", "-g callee", "-G --no-children", "-g graph,12", "-g fractal,3",
    "-g fractal,25,callee", "-g flat,callee --no-children -S leaf", "-g folded,count -n",
    "-g graph,period --show-total-period", "-s sym --no-children", "-s comm", "-s dso",
    "-s pid,tgid,socket --no-children", "-s cpu,time --no-children -g none",
    "-g none -t , -n", "--no-children -d app", "--max-stack 2 --no-children",
    "-F sample,sym -g none --no-children", "--no-children -g none -H -n",
    "-g none --no-children -w 10,3,4,9", "-g none --no-children -S leaf --percentage relative",
])
def test_fresh_recording(fresh, flags):
    ours, perfs = both(fresh["stacks"], *STEADY, *flags.split())
    assert any("%" in line for line in ours[9:]) or "-F" in flags
    assert content(ours) == content(perfs)


@pytest.mark.parametrize("name, flags", [
    ("group", "-n --show-total-period"), ("two", ""), ("two", "--group -n -t ;")])
def test_several_events(fresh, name, flags):
    ours, perfs = both(fresh[name], *STEADY, *flags.split())
    assert ours == perfs


def test_counts_by_symbol(fresh):
    _, perfs = both(fresh["stacks"], "-q", "-g", "none", "--no-children", "-F", "sample,dso,sym")
    rows = hotline_json("report", "-i", fresh["stacks"], "--no-children")["events"][0]["rows"]
    ours = {row["symbol"]: row["samples"] for row in rows if row["dso"] == "app"}
    theirs = {words[3]: int(words[0]) for words in map(str.split, perfs) if "app" in words}
    assert ours == theirs and ours["leaf"] > 0


@pytest.mark.parametrize("name", ["callchain-3.8", "event-group", "lost-samples-4.4",
                                  "i686-multi-event-3.4", "fork-exit-3.8"])
def test_real_recording(name, tmp_path):
    ours, perfs = both(corpus_recording(name, tmp_path), "-g", "none", "--no-children", "-n",
                       "-s", "comm,dso")
    assert ours == perfs


def test_source_lines(fresh):
    rows = hotline_json("report", "-i", fresh["stacks"], "-s", "srcline", "-S", "leaf",
                        "--no-children")["events"][0]["rows"]
    assert [(row["srcfile"].rsplit("/")[-1], row["line"]) for row in rows] == [("recursion.c", 7)]
    text = hotline("report", "-i", fresh["stacks"], "-s", "srcfile", "-q", "-g", "none",
                   "--no-children").stdout
    assert text.splitlines()[0].endswith("%  recursion.c")
