"""hotline doctor, on made-up machines."""

import csv

import pytest

from support.counting import Machine
from support.programs import hotline, hotline_json


@pytest.fixture
def machine(tmp_path):
    made = Machine(tmp_path)
    made.write("proc/sys/kernel/perf_event_paranoid", 2)
    made.write("proc/sys/kernel/perf_event_max_sample_rate", 100000)
    return made


def checks(machine):
    return {check["name"]: check for check in hotline_json("doctor", env=machine.env)["checks"]}


@pytest.mark.parametrize("file, text, name, fix", [
    ("proc/sys/kernel/perf_event_paranoid", 3, "Own programs", "kernel.perf_event_paranoid=2"),
    ("proc/sys/kernel/perf_event_paranoid", 2, "Kernel code", "kernel.perf_event_paranoid=1"),
    ("proc/sys/kernel/perf_event_paranoid", 1, "Whole system", "kernel.perf_event_paranoid=0"),
    ("proc/kallsyms", "0000000000000000 T _text", "Kernel symbols", "kernel.kptr_restrict=0"),
    ("proc/mounts", "", "Tracepoints", "mount -t tracefs"),
    ("proc/sys/kernel/yama/ptrace_scope", 2, "Deep stacks", "kernel.yama.ptrace_scope=1"),
    ("proc/sys/kernel/perf_event_max_sample_rate", 250, "Sample rate", "max_sample_rate=100000"),
])
def test_each_gap_comes_with_its_command(machine, file, text, name, fix):
    machine.write(file, text)
    check = checks(machine)[name]
    assert not check["available"] and check["fix"].startswith("sudo ") and fix in check["fix"]
    assert f"fix: {check['fix']}\n" in hotline("doctor", env=machine.env).stdout


def test_what_works_needs_no_fix(machine):
    machine.write("proc/kallsyms", "ffffffff81000000 T _text")
    check = checks(machine)["Kernel symbols"]
    assert check["available"] and check["fix"] is None


def test_a_machine_without_counters_is_told_why(machine):
    assert "no hardware counters" in checks(machine)["Branch records"]["detail"]


def test_csv_has_the_same_rows(machine):
    rows = csv.DictReader(hotline("doctor", "--format", "csv", env=machine.env).stdout.splitlines())
    assert {row["name"]: row["fix"] or None for row in rows} == {
        name: check["fix"] for name, check in checks(machine).items()}
