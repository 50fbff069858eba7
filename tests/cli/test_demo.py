"""The demo ends with hot functions and a page, whether or not the system lets it record."""

import os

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
    perf = tmp_path / "perf"
    perf.write_text("#!/bin/sh\necho No permission to enable the event. >&2\nexit 255\n")
    perf.chmod(0o755)
    result = run(EXAMPLES / "demo", HOTLINE, "true", tmp_path,
                 env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert "No permission to enable the event." in result.stderr
    assert "perf_event_paranoid=2" in result.stderr or "--cap-add PERFMON" in result.stderr
    check_results(result, tmp_path)
