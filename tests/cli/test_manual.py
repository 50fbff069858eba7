"""Runs each `hotline` line in the sh blocks of the README and docs/, and follows their links.

Each block gets a folder with the files that the examples name, an NVIDIA and an Intel mock, and
quick stand-ins for the other programs. One that begins by recording starts without a perf.data.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.gpu_machine import Machine
from support.manual import COMMANDS, help_of, write_oa_recording
from support.programs import BUILD, ROOT, compile_program, hotline, may_record
from support.script_text import gpu_log

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNS_HOTLINE = re.compile(r"(^|[(|&] *|^(\w+=\S+ )+)hotline ")
ENDLESS = re.compile(r"Ctrl-C|^hotline (gpu )?top(?!.* (-n|--iterations) )")
# What a machine without a PMU may refuse, and the refusal.
NEEDS_HARDWARE = {r"hotline record -b": "branch", r"hotline list hw": "no hardware counters"}
STAND_INS = {"sleep": "exec /bin/sleep 0.03", "pidof": "echo $SERVICE", "make": "true",
             "python": "exec ./app", "flamegraph.pl": "cat"}
DEFINITIONS = """<metrics><set symbol_name="RenderBasic" name="Render"
  hw_config_guid="00000000-1111-2222-3333-444444444444">
<counter symbol_name="GpuBusy" data_type="uint64" equation="A 0 READ"/>
<counter symbol_name="AvgGpuCoreFrequency" data_type="uint64" equation="GPU_CLOCK 0 READ"/>
<register_config type="NOA"><register address="0x10" value="0x1"/></register_config>
<register_config type="OA"><register address="0x20" value="0x2"/></register_config>
<register_config type="FLEX"><register address="0x30" value="0x3"/></register_config>
</set></metrics>"""
TEXTS = {
    "nvidia-smi.csv": gpu_log([90, 0, 90]),
    "smi.csv": "2024/03/01 12:00:01.000, 10 %, 5 MiB\n2024/03/01 12:00:02.000, 20 %, 5 MiB\n",
    "dmon.log": "# gpu   pwr    sm\n# Idx     W     %\n    0    40    10\n    0    50    20\n",
    **dict.fromkeys(["top.json", "intel_gpu_top.json"], json.dumps(
        {"period": {"duration": 1000, "unit": "ms"},
         "engines": {"Video/0": {"busy": 5, "unit": "%"}}})),
    "linux/tools/perf/pmu-events/arch/x86/skylakex/metrics.json": json.dumps(
        [{"MetricName": "Traffic", "MetricExpr": "faults", "MetricGroup": "Memory_BW"}]),
    "metrics/oa-tglgt2.xml": DEFINITIONS,
}


def blocks():
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^```sh\n(.*?)^```", text, re.S | re.M):
            lines = block[1].splitlines()
            if any(map(RUNS_HOTLINE.search, lines)):
                number = text.count("\n", 0, block.start()) + 1
                yield pytest.param(lines, id=f"{page.name}:{number}")


def make_inputs(folder):
    for name, text in TEXTS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    compile_program("manual_app.cpp", folder / "app", "-O1", "-g")
    for name in "game", "train":
        (folder / name).symlink_to("app")
    write_oa_recording(folder / "i915_perf.record")
    write_oa_recording(folder / "stream", is_stream=True)
    hotline("stat", "record", "-a", "-I", "10", "-o", "counts.data", "./app", cwd=folder)
    hotline("stat", "-I", "10", "-x,", "-o", "counts.csv", "./app", cwd=folder)
    hotline("record", "-F", "4000", "./app", cwd=folder,
            env={"LD_LIBRARY_PATH": str(folder.parent)})
    for name in "old new before after a1 a2 a3 b1 b2 b3 web1 web2".split():
        shutil.copy(folder / "perf.data", folder / f"{name}.data")


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """The folder of inputs, and the environment."""
    if os.geteuid() != 0 or not may_record():
        pytest.skip("the examples watch whole CPUs")
    tools = tmp_path_factory.mktemp("manual")
    for name, script in STAND_INS.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    compile_program("mock_nvml.c", tools / "libnvidia-ml.so.1", "-shared", "-fPIC",
                    "-DPHASE_MICROS=20000")
    compile_program("mock_intel_gpu.c", tools / "intel.so", "-shared", "-fPIC")
    Machine(tools / "intel").card("i915", gt_min_freq_mhz=300, gt_max_freq_mhz=1300)
    (tools / "inputs").mkdir()
    make_inputs(tools / "inputs")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as service:
        yield tools, {"PATH": f"{tools}:{BUILD}:{os.environ['PATH']}", "SERVICE": str(service.pid),
                      "LD_LIBRARY_PATH": str(tools), "DEBUGINFOD_URLS": ""}


def interrupt_when_ready(process):
    """Presses Ctrl-C once hotline catches or blocks it."""
    deadline = time.monotonic() + 60
    while process.poll() is None:
        status = dict(re.findall(r"(\w+):\t(.*)", Path(f"/proc/{process.pid}/status").read_text()))
        if status["Name"] == "hotline" and (
                int(status["SigCgt"], 16) | int(status["SigBlk"], 16)) & 1 << signal.SIGINT - 1:
            time.sleep(0.1)
            return process.send_signal(signal.SIGINT)
        assert time.monotonic() < deadline
        time.sleep(0.01)


def run_example(line, folder, tools, env):
    if re.match(r"hotline gpu (record|report i915)", line):
        line = re.sub(r"^hotline gpu \w+", r"\g<0> --metrics-dir metrics", line)
        line = line.replace("gpu record", f"gpu record --sysroot {tools}/intel")
        env = {**env, "LD_PRELOAD": str(tools / "intel.so"),
               "MOCK_STREAM": "stream", "MOCK_LOG": "log"}
    process = subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", line], cwd=folder, stdin=subprocess.DEVNULL,
        env={**os.environ, **env, "HOME": folder},
        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    try:
        if ENDLESS.search(line):
            interrupt_when_ready(process)
        errors = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    is_excused = process.returncode == 1 and any(
        re.match(command, line) and refusal in errors
        for command, refusal in NEEDS_HARDWARE.items())
    assert process.returncode == 0 or is_excused, f"{line}\n{errors}"


@pytest.mark.parametrize("lines", blocks())
def test_examples(lines, stage, tmp_path):
    tools, env = stage
    folder = shutil.copytree(tools / "inputs", tmp_path / "work", symlinks=True)
    if re.match(r"hotline (run|record) ", lines[0]):
        (folder / "perf.data").unlink()
    for line in lines:
        if RUNS_HOTLINE.search(line):
            run_example(line, folder, tools, env)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_lead_somewhere_and_the_readme_reaches_every_page():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {name}#{anchor}"
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[2:]}


def flags_of(command):
    pairs = re.findall(r"^ +(-\w)?(?:, )?(--[\w-]+)?", help_of(command), re.M)
    return {name for pair in pairs for name in pair}


def test_the_flags_that_are_said_to_carry_over_exist():
    text = (ROOT / "docs/from-perf.md").read_text()
    rows = re.findall(r"^\| (?:`\S+` as )?`([a-z ]+)` \| (`-.*)", text, re.M)
    assert len(rows) >= 10
    for command, cells in rows:
        assert set(re.findall("`(.*?)`", cells)) <= flags_of(command)


def test_commands_within_sentences_and_tables_exist_with_their_flags():
    for page in PAGES:
        for line in re.findall(r"`hotline\s((?!help|-|[A-Z])[^`]+)`", page.read_text()):
            words = " ".join(line.split()).partition(" -- ")[0] + " "
            names = [name for name in COMMANDS if words.startswith(name + " ")]
            assert names, f"{page.name}: {line}"
            flags = set(re.findall(r" (--[\w-]+|-[a-zA-Z])", words))
            assert flags <= flags_of(max(names, key=len)), f"{page.name}: {line}"
