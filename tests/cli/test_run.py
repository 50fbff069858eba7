"""hotline run: one screen, the page, and the recording beside it."""

import re

import pytest

from support.programs import hotline, run
from support.recorder import build_shapes, need, ordinary_user, stacks_in

BUSY_THEN_ASLEEP = ("sh", "-c", '"$0" plain 200; "$0" sleeping 400; exit 3')


def seconds_of(screen, pattern):
    return float(re.search(rf"^ +([\d.]+) s .*{pattern}", screen, re.MULTILINE)[1])


def check_screen(screen):
    assert len(screen.splitlines()) <= 26
    assert 0.1 < seconds_of(screen, r" spin \(shapes\)") < 0.4
    assert seconds_of(screen, "shapes: sleeping, in .*sleep") >= 0.399
    assert re.search(r"Verdict: \d+ samples of .*% of stacks complete", screen)


def test_it_prints_seconds_and_writes_the_page_and_the_recording(tmp_path):
    need("Deep stacks")
    result = hotline("run", "--", *BUSY_THEN_ASLEEP, build_shapes(tmp_path), cwd=tmp_path, status=3)
    check_screen(result.stdout)
    assert "hotline.html" in result.stderr and "<html" in (tmp_path / "hotline.html").read_text()
    assert stacks_in(tmp_path / "hotline.data", "spin")


def test_it_works_for_an_ordinary_user():
    need("Deep stacks")
    with ordinary_user() as (folder, as_user):
        check_screen(run(*as_user, "run", "-o", folder / "a.html", *BUSY_THEN_ASLEEP,
                         build_shapes(folder), status=3).stdout)
        assert (folder / "a.html").exists() and (folder / "a.data").exists()


def test_an_event_that_is_no_clock_gets_shares_and_no_seconds(tmp_path):
    need()
    screen = hotline("run", "--no-off-cpu", "-e", "page-faults", "true", cwd=tmp_path).stdout
    table = screen[screen.index("On the CPU, by page-faults"):screen.index("Verdict")]
    assert "%" in table and not re.search(r"\d s ", table)


def test_the_stacks_of_waits_do_not_pass_for_those_of_samples(tmp_path):
    need()
    screen = hotline("run", "--call-graph", "none", *BUSY_THEN_ASLEEP, build_shapes(tmp_path),
                     cwd=tmp_path, status=3).stdout
    assert "samples of" in screen and "stacks complete" not in screen


@pytest.mark.parametrize("script, status, told", [
    ("exit 0", 0, []), ("exit 3", 3, ["failed with exit status 3"]),
    ("kill -KILL $$", 137, ["was ended by a signal: Killed"])])
def test_a_command_that_fails_is_told(tmp_path, script, status, told):
    need()
    result = hotline("run", "sh", "-c", script, cwd=tmp_path, status=status)
    assert re.findall("hotline: the command (.*)", result.stderr) == told


def test_a_run_without_samples_says_so(tmp_path):
    need()
    assert "too little ran" in hotline("run", "-D", 60000, "true", cwd=tmp_path).stdout


@pytest.mark.parametrize("words, status", [
    ([], 2), (["-o", "x.data", "true"], 2), (["-o", ".", "true"], 2), (["./tpyo"], 1),
    (["-o", "no/x.html", "true"], 1)])
def test_a_run_that_cannot_start_touches_nothing(tmp_path, words, status):
    assert hotline("run", *words, cwd=tmp_path, status=status).stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_plain_report_points_to_the_recording_of_run(tmp_path):
    assert "No such file" in hotline("report", cwd=tmp_path, status=1).stderr
    (tmp_path / "hotline.data").touch()
    assert "add -i hotline.data" in hotline("report", cwd=tmp_path, status=1).stderr
