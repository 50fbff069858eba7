"""`html`. The tests in web/test drive the pages that are written here in a browser."""

import json
import platform
import random
import re
import shutil

import pytest

from support.page_parts import part
from support.perf_data import BRANCH_ANY, BRANCH_STACK, USUAL, Event, Recording
from support.programs import HOTLINE, ROOT, compile_program, hotline, may_record, run
from support.script_text import gpu_log, running, sample

BUILD_ID = "fe" * 20
MARKUP = "</script><img src=x onerror=alert(1)>&amp;"


def write_page(folder, name, text, *words):
    (folder / f"{name}.txt").write_text(text)
    hotline("html", "-i", f"{name}.txt", "-o", f"{name}.html", *words, cwd=folder)
    return folder / f"{name}.html"


def varied_stacks():
    """Too many distinct paths for a page's trees."""
    dice = random.Random(1)
    return "".join(
        sample(10 + step / 5000, ["main", *(f"f{dice.randrange(40)}" for _ in range(30))],
               period=dice.randrange(1, 10**6), event="cycles",
               inlined=[f"i{dice.randrange(40)}" for _ in range(step % 4)])
        for step in range(20000))


def inlined_stacks():
    """`get` is also a function of its own."""
    return (running(1, 1.03, ["main", "parse"], inlined=["scan", "get"])
            + running(2, 2.01, ["main", "get"]))


def build_feeder(folder):
    return compile_program("gpu_feeder.c", folder / "feeder", "-O1", "-g", "-pthread", "-no-pie",
                           f"-Wl,--build-id=0x{BUILD_ID}")


def write_branches_page(folder, cycles=20):
    """Each turn of decode_batch's inner loop takes so many cycles."""
    code = run("objdump", "-d", "--no-show-raw-insn", "--disassemble=decode_batch",
               folder / "feeder").stdout
    jumps = re.findall(r"^ *(\w+):\s+(?:j|b\.)\w+\s+(\w+) <", code, re.MULTILINE)
    loops = [(int(source, 16), int(target, 16)) for source, target in jumps if target < source]
    end, start = min(loops, key=lambda loop: loop[0] - loop[1])
    data = Recording(Event(fields=USUAL | BRANCH_STACK, branch_filter=BRANCH_ANY),
                     arch=platform.machine())
    data.mmap(7, 0x400000, 0x10000, folder / "feeder", build_id=BUILD_ID)
    for _ in range(10):
        data.sample(7, start, branches=[(end, start, cycles)] * 8)
    hotline("html", "-i", data.write(folder / "branches.data"), "-o", folder / "branches.html")


def test_pages_in_a_browser(tmp_path):
    if not shutil.which("chromium") or not (ROOT / "web" / "node_modules").exists():
        pytest.skip("needs Chromium and tools/install-web")
    feeder = build_feeder(tmp_path)
    if may_record():
        hotline("record", "-g", "--off-cpu", "-o", "feeder.data", "--", feeder, "gpu.csv",
                cwd=tmp_path)
        for name, words in {"feeder": [], "no-source": ["--no-source"]}.items():
            hotline("html", "-i", "feeder.data", "--gpu", "gpu.csv", "-o", f"{name}.html", *words,
                    cwd=tmp_path)
    write_branches_page(tmp_path)
    write_page(tmp_path, "markup", running(5, 7, [MARKUP, "a<b<c>>::d"], comm="a.b/%?#<i> é"),
               "--title", MARKUP)
    write_page(tmp_path, "varied", varied_stacks())
    write_page(tmp_path, "inlined", inlined_stacks())
    write_page(tmp_path, "hour", "".join(
        running(second, second + 0.03, ["main", f"minute{second // 60}"])
        for second in range(3600)))
    write_page(tmp_path, "folded", "app;main;parse 30\napp;main;draw 10\n")
    (tmp_path / "load.csv").write_text(gpu_log([80, 0, 40, None, 100]))
    hotline("html", "--gpu", "load.csv", "-o", "log.html", cwd=tmp_path)

    bundle = tmp_path / "pages.test.cjs"
    run("esbuild", ROOT / "web" / "test" / "pages.test.ts", "--bundle", "--platform=node",
        "--external:playwright-core", f"--outfile={bundle}")
    result = run("node", bundle, cwd=tmp_path, status=None, timeout=900, env={
        "HOTLINE": str(HOTLINE), "NODE_PATH": str(ROOT / "web" / "node_modules")})
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_page_is_the_same_on_any_number_of_threads(tmp_path):
    (tmp_path / "varied.txt").write_text(varied_stacks())
    pages = {hotline("html", "-i", tmp_path / "varied.txt", "-o", "-",
                     env={"HOTLINE_THREADS": threads}).stdout for threads in "14"}
    assert len(pages) == 1


def test_source_is_embedded_unless_refused(tmp_path):
    build_feeder(tmp_path)
    write_branches_page(tmp_path)
    page = tmp_path / "page.html"
    words = "html", "-i", tmp_path / "branches.data", "-o", page
    assert "with source code in it" in hotline(*words).stderr
    assert b"the hot line" in part(page, "listings")
    assert "source" not in hotline(*words, "--no-source").stderr.replace(str(tmp_path), "")
    listing, = json.loads(part(page, "listings"))
    assert listing["lines"] and not any("text" in line for line in listing["lines"])


def test_a_tiny_ipc_is_not_zero(tmp_path):
    build_feeder(tmp_path)
    write_branches_page(tmp_path, cycles=60000)
    assert json.loads(part(tmp_path / "branches.html", "listings"))[0]["ipc"] == "≤0.01"


def test_a_recording_that_nobody_named_stays_out_of_a_logs_page(tmp_path):
    (tmp_path / "perf.data").write_text(running(1, 2, ["private"]))
    (tmp_path / "gpu.csv").write_text(gpu_log([80, 0]))
    hotline("html", "--gpu", "gpu.csv", cwd=tmp_path)
    assert b"private" not in part(tmp_path / "hotline.html", "run")


def test_two_files_keep_their_gpus_apart(tmp_path):
    (tmp_path / "one.csv").write_text(gpu_log([80, 0, 0]))
    (tmp_path / "two.csv").write_text(gpu_log([0, 80], first_second=1))
    hotline("html", "--gpu", "one.csv", "--gpu", "two.csv", cwd=tmp_path)
    gpus = json.loads(part(tmp_path / "hotline.html", "run"))["gpus"]
    assert [gpu["stretches"] for gpu in gpus] == [{"begin": [1], "end": [3]},
                                                  {"begin": [1], "end": [2]}]
    assert gpus[0]["device"] != gpus[1]["device"]


def test_counters_alone_give_a_page(tmp_path):
    (tmp_path / "counts.csv").write_text("1.0,100,,page-faults,1000,100.00,,\n"
                                         "3.0,800,,page-faults,2000,100.00,,\n")
    hotline("html", "--stat", "counts.csv", cwd=tmp_path)
    series, = json.loads(part(tmp_path / "hotline.html", "run"))["series"]
    assert series["figures"] == {"min": 100, "mean": 300, "max": 400}


def test_a_recording_without_samples_gives_a_page(tmp_path):
    Recording().write(tmp_path / "perf.data")
    assert "has no samples" in hotline("html", cwd=tmp_path).stderr
    assert json.loads(part(tmp_path / "hotline.html", "run"))["threads"] == []


def test_a_failure_leaves_files_as_they_were(tmp_path):
    page = write_page(tmp_path, "run", running(1, 2, ["main"]))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    hotline("html", "-i", "run.txt", "--gpu", "absent", "-o", page, cwd=tmp_path, status=1)
    hotline("html", "-i", "run.txt", "-o", "./run.txt", cwd=tmp_path, status=2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_inlined_frames_can_be_left_out(tmp_path):
    def functions(*words):
        page = write_page(tmp_path, "inlined", inlined_stacks(), *words)
        columns = json.loads(part(page, "run"))["functions"]
        return set(list(zip(columns["name"], columns["isInlined"]))[1:])

    real = {("main", 0), ("parse", 0), ("get", 0)}
    assert functions() == real | {("scan", 1), ("get", 1)}
    assert functions("--no-inline") == real
