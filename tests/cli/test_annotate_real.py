"""Recordings from real processors. Their binaries are other people's, so these tests need a
folder that holds them, in HOTLINE_TEST_BINARIES; the corpus's MANIFEST.tsv says where they are."""

import os
import re
from collections import defaultdict
from pathlib import Path

import pytest
from pytest import approx

from support.annotation import annotated, instructions_of, paths_of
from support.branch_trace import disassemble
from support.programs import corpus_recording, current_perf, hotline, run

SKYLAKE_PATHS = {
    "compute_flag": {
        (0x18D0, 0x18E3): (7, 8794, 89924), (0x18D0, 0x18F4): (11, 5404, 113567),
        (0x18F9, 0x1905): (3, 9699, 9927), (0x1901, 0x1905): (2, 5425, 9456)},
    "main": {
        (0x1957, 0x1967): (4, 15312, 15455), (0x196C, 0x1982): (6, 15304, 22763),
        (0x19DA, 0x19DE): (2, 10078, 10087), (0x19DA, 0x1A26): (18, 4598, 85353),
        (0x1A12, 0x1A26): (6, 10117, 56743), (0x1A60, 0x1A60): (1, 14940, 14944),
        (0x1A65, 0x1A6E): (4, 15047, 15052)},
}


@pytest.fixture(scope="module")
def binaries():
    if "HOTLINE_TEST_BINARIES" not in os.environ:
        pytest.skip("HOTLINE_TEST_BINARIES names no folder of binaries")
    return Path(os.environ["HOTLINE_TEST_BINARIES"])


@pytest.fixture(scope="module")
def skylake(tmp_path_factory):
    return corpus_recording("lbr-cycles-skylake-loop", tmp_path_factory.mktemp("skylake"))


def test_skylake_has_the_known_figures(binaries, skylake):
    functions = annotated(skylake, "--symbol-path", binaries)
    for name, expected in SKYLAKE_PATHS.items():
        paths = paths_of(functions[name])
        assert {key: path for key, path in paths.items() if path[1] > 1} == expected
    main, callee = functions["main"], functions["compute_flag"]
    assert (round(main["ipc"], 2), round(callee["ipc"], 2)) == (1.78, 0.72)
    assert round(main["coverage"], 2) == 0.42
    assert main["dropped_paths"] + callee["dropped_paths"] == 966
    assert instructions_of(main)[0x1A6E]["ipc"] == approx(4, abs=0.005)
    assert max(callee["instructions"], key=lambda each: each["samples"])["address"] == "0x18e0"


def test_skylake_report_has_the_same_ipc(binaries, skylake):
    text = hotline("report", "-i", skylake, "--symbol-path", binaries, "-b", "-s", "symbol").stdout
    assert re.search(r"73\.75%  \[\.\] main +1\.78  \[ 42\.3%\]", text)
    assert re.search(r"26\.25%  \[\.\] compute_flag +0\.72  \[100\.0%\]", text)


def test_tiger_lake_agrees_with_perf_script_and_objdump(binaries, tmp_path):
    recording = corpus_recording("lbr-cycles-tigerlake-6.10", tmp_path)
    text = run(current_perf(), "script", "-i", recording, "--show-mmap-events", "-F",
               "brstack").stdout
    base = int(re.search(r"\[(0x\w+)\(0x1000\) @ 0 .*simple_x86_elf_object", text)[1], 16) - 0x1000
    code = disassemble(binaries / "simple_x86_elf_object")
    times = defaultdict(list)
    for line in text.splitlines():
        entries = [(int(source, 16) - base, int(target, 16) - base, int(cycles)) for
                   source, target, cycles in re.findall(r"(0x\w+)/(0x\w+)/\S+?/-/-/(\d+)", line)]
        for (end, _, cycles), (_, start, _) in zip(entries, entries[1:]):
            if start in code and end in code and cycles:
                times[start, end].append(cycles)
    expected = {(start, end): (sum(start <= address <= end for address in code),
                               len(each), sum(each))
                for (start, end), each in times.items()}
    assert expected == {(0x16CB, 0x16D4): (5, 62, 95)}
    assert paths_of(annotated(recording, "--symbol-path", binaries)["main"]) == expected


def test_without_its_binary_the_cause_is_named(skylake):
    result = hotline("annotate", "-i", skylake, status=1)
    assert result.stdout == "" and len(result.stderr.splitlines()) == 1
    assert "propeller_sample_1.bin.gen is missing" in result.stderr
