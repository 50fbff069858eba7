"""Random contents, written in each format, are read back as they were. OA has test_gpu_oa.py."""

import json
import random
from collections import Counter

import pytest

from fuzz import recordings
from fuzz.formats import jit_dump
from fuzz.recordings import JIT, KERNEL, PID
from support import perf_data as pd
from support.named_recording import NamedRecording
from support.programs import hotline, hotline_json
from support.script_text import gpu_log

NAMES = ["main", "a b", "operator()", "f<int, 2>", "naïve", "x::y", "9", "#"]


@pytest.fixture(params=range(3))
def dice(request):
    return random.Random(request.param)


def folded(path):
    text = hotline("report", "-i", path, "--format", "folded").stdout
    return {stack: int(weight) for stack, weight in (line.rsplit(" ", 1)
                                                     for line in text.splitlines())}


def test_stacks_survive_every_form_of_recording(dice, tmp_path):
    data, truth = NamedRecording(), Counter()
    for _ in range(60):
        stack, period = dice.choices(NAMES, k=dice.randint(1, 6)), dice.randrange(1, 10**9)
        data.run(stack, period=period)
        truth[";".join(["app", *stack])] += period
    original = data.write(tmp_path / "original")
    for contents in (data.file_bytes(), data.pipe_bytes(), recordings.compressed(data).file_bytes(),
                     hotline("script", "-i", original, text=False).stdout,
                     hotline("report", "-i", original, "--format", "folded", text=False).stdout):
        (tmp_path / "copy").write_bytes(contents)
        assert folded(tmp_path / "copy") == truth


@pytest.mark.parametrize("form", [pd.Recording.file_bytes, pd.Recording.pipe_bytes])
def test_a_cut_recording_gives_exactly_its_whole_samples(dice, form, tmp_path):
    data = pd.Recording(pd.Event(fields=recordings.STACKS))
    for period in range(1, 30):
        data.sample(PID, 1, period, stack=range(1, dice.randint(2, 9)))
    whole = form(data)
    ends = [whole.index(record) + len(record) for record in data.records]
    for size in dice.sample(range(ends[0], len(whole)), 3):
        (tmp_path / "cut").write_bytes(whole[:size])
        periods = hotline("script", "-i", tmp_path / "cut", "-F", "period").stdout.split()
        assert periods == [str(row + 1) for row, end in enumerate(ends) if end <= size]


def symbols_in(data, start, folder, *flags):
    for offset in range(300):
        data.sample(PID, start + offset)
    text = hotline("script", "-i", data.write(folder / "data"), "-F", "ip,sym", "--symfs", folder,
                   *flags).stdout
    return [line.split()[1] for line in text.splitlines()]


@pytest.mark.parametrize("as_dump", [False, True])
def test_an_address_has_the_latest_jit_function_that_covers_it(dice, as_dump, tmp_path):
    functions = [(JIT + dice.randrange(300), dice.randint(1, 40), f"f{n}") for n in range(25)]
    data = pd.Recording(pd.Event(clock_id=1))
    data.mmap(PID, JIT, 4096, "//anon")
    (tmp_path / "tmp").mkdir()
    (tmp_path / f"tmp/perf-{PID}.map").write_text(
        "".join(f"{start:x} {size:x} {name}\n" for start, size, name in functions if not as_dump))
    if as_dump:
        data.mmap(PID, 1 << 30, 4096, f"/jit-{PID}.dump")
        (tmp_path / f"jit-{PID}.dump").write_bytes(jit_dump(*(
            (0, when, pd.words(0, start, start, size, when) + name.encode() + bytes(1 + size))
            for when, (start, size, name) in enumerate(functions))))
    truth = {start + at: name for start, size, name in functions for at in range(size)}
    assert symbols_in(data, JIT, tmp_path) == [
        truth.get(JIT + at, "[unknown]") for at in range(300)]


def test_kallsyms_in_any_order(dice, tmp_path):
    starts = {0: "_text", 400: "_etext", **{at: f"f{at}" for at in dice.sample(range(1, 300), 20)}}
    lines = [f"{KERNEL + at:x} T {name}\n" for at, name in starts.items()]
    (tmp_path / "list").write_text("".join(dice.sample(lines, len(lines))))
    data = pd.Recording()
    data.mmap(-1, KERNEL, 4096, "[kernel.kallsyms]_text", offset=KERNEL)
    assert symbols_in(data, KERNEL, tmp_path, "--kallsyms", tmp_path / "list") == [
        starts[max(start for start in starts if start <= at)] for at in range(300)]


def test_loads_survive_every_form_of_gpu_log(dice, tmp_path):
    loads = [dice.randint(0, 100) for _ in range(dice.randint(3, 50))]
    for text in (
        gpu_log(loads),
        "# gpu sm\n# Idx %\n" + "".join(f"0 {load}\n" for load in loads),
        "RCS %,RCS se\n" + "".join(f"{load},\n" for load in loads),
        json.dumps([{"period": {"duration": 1000}, "engines": {"R": {"busy": load, "unit": "%"}}}
                    for load in loads]),
        "begin_ns,end_ns,device,pid,process,name,unit,value\n"
        + "".join(f"{at},{at + 1},GPU,,,busy,%,{load}\n" for at, load in enumerate(loads)),
    ):
        (tmp_path / "log").write_text(text)
        [series] = hotline_json("gpu", "report", tmp_path / "log")["series"]
        assert [series[figure] for figure in ("min", "mean", "max")] == pytest.approx(
            [min(loads), sum(loads) / len(loads), max(loads)], abs=0.01)
