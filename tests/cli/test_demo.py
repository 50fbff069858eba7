"""The demo ends with hot functions and a page, whether or not the system lets it record."""

import pytest

from support.programs import HOTLINE, ROOT, compile_program, may_record, run

EXAMPLES = ROOT / "examples"


def check_results(result, folder):
    assert "island::smooth_noise" in result.stdout
    assert "island::lowest_neighbour" in result.stdout
    assert f"file://{folder}/island.html" in result.stdout
    assert (folder / "island.html").read_text().lower().startswith("<!doctype html>")


def test_it_profiles_the_example(tmp_path):
    if not may_record():
        pytest.skip("perf may not record here")
    island = compile_program(EXAMPLES / "island.cpp", tmp_path / "island", "-std=c++20", "-O2")
    result = run(EXAMPLES / "demo", HOTLINE, island, tmp_path)
    assert "bundled" not in result.stderr
    check_results(result, tmp_path)


def test_where_recording_is_refused_it_gives_the_fix_and_goes_on(tmp_path):
    forbidding = compile_program("forbid_recording.c", tmp_path / "forbidding")
    result = run(forbidding, EXAMPLES / "demo", HOTLINE, "true", tmp_path)
    assert "PERFMON" in result.stderr and "bundled recording" in result.stderr
    check_results(result, tmp_path)
