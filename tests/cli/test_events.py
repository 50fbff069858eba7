"""Event syntax and `list`, on made-up machines. stat -v shows what a name became."""

import json
import re

import pytest

from support.counting import Machine, need, stat
from support.programs import current_perf, hotline, hotline_json, run

CORE_FORMAT = {"event": "config:0-7,32-35", "umask": "config:8-15", "edge": "config:18",
               "cmask": "config:24-31", "offcore_rsp": "config1:0-63"}


@pytest.fixture
def server(tmp_path):
    machine = Machine(tmp_path, online="0-7")
    machine.pmu("cpu", 4, CORE_FORMAT, {"mem-loads": "event=0xcd,umask=0x1"})
    for box in (0, 1, 10):
        machine.pmu(f"uncore_imc_{box}", 1000 + box, {"event": "config:0-7"},
                    {"reads": "event=4", "writes": "event=5"}, cpumask="0,4")
    machine.pmu("uncore_imc_free_running", 1020, cpumask="0")
    machine.pmu("i915", 1030, {"i915_eventid": "config:0-20"},
                {"rcs0-busy": "config=0x0", "rcs0-busy.unit": "ns"}, cpumask="0")
    machine.pmu("xe_0000_03_00.0", 1031, {"event": "config:0-11", "gt": "config:60-63"},
                {"gt-c6-residency": "event=0x01", "open": "event=2,gt=?"}, cpumask="0")
    for number, name in enumerate(["sched/sched_switch", "sched/sched_wakeup", "irq/irq_entry"]):
        machine.write(f"sys/kernel/tracing/events/{name}/id", 60_000 + number)
    return machine


@pytest.fixture
def hybrid(tmp_path):
    machine = Machine(tmp_path, online="0-7")
    machine.pmu("cpu_atom", 1010, CORE_FORMAT, cpus="4-7")
    machine.pmu("cpu_core", 4, CORE_FORMAT, {"slots": "event=0,umask=4"}, cpus="0-3")
    return machine


def encodings(machine, *words, **env):
    text = stat("-v", *words, "true", env={**machine.env, **env}, status=None)
    return [{"name": name, **dict(field.split("=", 1) for field in fields.split())}
            for name, fields in re.findall(r"^hotline: (.*): (type=.*)", text, flags=re.M)]


def columns(events, *keys):
    return [tuple(event[key] for key in keys) for event in events]


@pytest.mark.parametrize("text, type, config", [
    ("cpu-cycles", 0, 0), ("Branch-Misses:ppu", 0, 5), ("cs", 1, 3), ("r1a8", 4, 0x1a8),
    ("LLC-store-misses", 3, 0x10102), ("l1d-read-miss", 3, 0x10000), ("branch-loads", 3, 5),
    ("cpu/event=0x1c2,umask=3,edge,cmask=1/k", 4, 0x1010403c2), ("cpu/r1a8/", 4, 0x1a8),
    ("mem-loads", 4, 0x1cd), ("cpu/MEM-LOADS,umask=2/", 4, 0x2cd), ("cpu/cycles/", 0, 0),
    ("cycles/period=1000,call-graph=no/", 0, 0), ("irq:irq_entry:k", 2, 60_002),
    ("i915/rcs0-busy/", 1030, 0), ("xe/gt-c6-residency,gt=1/", 1031, 1 << 60 | 1),
    ("mem:0x1000/8:w", 5, 0)])
def test_names_and_terms(server, text, type, config):
    assert columns(encodings(server, "-e", text), "name", "type", "config") == [
        (text, str(type), hex(config))]


def test_generic_names_are_encoded_as_perf_encodes_them(server):
    names = ["L1-icache-prefetch-misses", "dTLB-stores", "iTLB-load-misses", "node-prefetches",
             "ref-cycles", "idle-cycles-backend", "bus-cycles", "major-faults", "cgroup-switches"]
    for name, ours in zip(names, encodings(server, "-e", ",".join(names)), strict=True):
        text = run(current_perf(), "stat", "-vv", "-e", name, "true", status=None).stderr
        theirs = [int(re.search(rf"^  {key} +(\w+)", text, flags=re.M)[1], 0)
                  for key in ("type", "config")]
        assert [int(ours["type"]), int(ours["config"], 0)] == theirs, name


def test_a_group_is_opened_on_each_uncore_box(server):
    events = encodings(server, "-e", "{imc/reads/,writes}")
    assert columns(events, "type", "config", "cpus", "leader") == [
        (type, config, "0,4", "imc/reads/") for type in ("1000", "1001", "1010")
        for config in ("0x4", "0x5")]


def test_wildcards_and_lists(server):
    events = encodings(server, "-e", " sched:* , cpu/event=1,name='a,b'/,", "-e", "cs")
    assert [event["name"] for event in events] == [
        "sched:sched_switch", "sched:sched_wakeup", "a,b", "cs"]


def test_hybrid_cpus_count_on_each_kind_of_core(hybrid):
    events = encodings(hybrid, "-a", "-e", "{cycles,instructions:u},slots")
    assert columns(events, "name", "config", "cpus", "leader") == [
        ("cpu_core/cycles/", "0x400000000", "0-3", "cpu_core/cycles/"),
        ("cpu_core/instructions/u", "0x400000001", "0-3", "cpu_core/cycles/"),
        ("cpu_atom/cycles/", hex(1010 << 32), "4-7", "cpu_atom/cycles/"),
        ("cpu_atom/instructions/u", hex(1010 << 32 | 1), "4-7", "cpu_atom/cycles/"),
        ("cpu_core/slots/", "0x400", "0-3", "none")]
    assert columns(encodings(hybrid, "--cputype", "atom", "-e", "r3c"), "name", "type") == [
        ("cpu_atom/r3c/", "1010")]


def test_kinds_of_core_are_merged_on_request(tmp_path):
    need("-e", "faults")
    machine = Machine(tmp_path, online="0-1")
    for cpu, name in enumerate(["cpu_core", "cpu_atom"]):
        machine.pmu(name, 1, events={"misses": "config=2"}, cpus=cpu)
    apart = stat("-x,", "-e", "misses:u", "true", env=machine.env).splitlines()
    assert [line.split(",")[2:5:2] for line in apart] == [
        ["cpu_core/misses/u", "100.00"], ["cpu_atom/misses/u", "100.00"]]
    merged = stat("-x,", "--hybrid-merge", "-e", "misses:u", "true", env=machine.env)
    assert merged.count("\n") == 1 and ",misses:u," in merged


def test_vendor_events(server):
    if run("uname", "-m").stdout.strip() != "x86_64":
        pytest.skip("libpfm4 has only this architecture's tables")
    events = encodings(server, "-e", "br_misp_retired.all_branches:u,UOPS_ISSUED:ANY:c=2",
                       LIBPFM_FORCE_PMU="skl")
    assert [int(event["config"], 0) & 0xff00ffff for event in events] == [0xc5, 0x200010e]


def test_events_from_a_table(server, tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "a.json").write_text(json.dumps([
        {"EventName": "OCR.READS", "EventCode": "0xB7, 0xBB", "UMask": "0x1",
         "MSRIndex": "0x1a6,0x1a7", "MSRValue": "0x10001", "CounterMask": "2"},
        {"EventName": "INST_RETIRED.ANY", "UMask": "0x1"},
        {"EventName": "UNC_M_TICKS", "EventCode": "0x7", "Unit": "iMC"},
        {"MetricName": "reads", "MetricExpr": "OCR.READS / INST_RETIRED.ANY + UNC_M_TICKS"}]))
    events = encodings(server, "--metric-table", tmp_path / "tables", "-M", "reads")
    assert columns(events, "type", "config", "config1") == [
        ("4", "0x20001b7", "0x10001"), ("4", "0xc0", "0x0"),
        *[(type, "0x7", "0x0") for type in ("1000", "1001", "1010")]]


@pytest.mark.parametrize("text, cause", [
    ("cycels", "did you mean 'cycles'"), ("sched:sched_swich", "'sched:sched_switch'"),
    ("cpu/umsk=1/", "'umask'"), ("cpu/mem-lods/", "'mem-loads'"), ("i951/rcs0-busy/", "'i915'"),
    ("cpu/umask=256/", "8 bits"), ("cpu/event=zz/", "not a number"), ("cpu/event=1", "lacks the /"),
    ("{cs,faults", "lacks the }"), ("{cs,{faults}}", "holds no group"), ("cs:z", "not a modifier"),
    ("cycles:pppp", ":ppp"), ("xe/open/", "'gt'"), ("mem:zz", "mem:ADDRESS"), (",", "empty")])
def test_mistakes_get_one_line(server, text, cause):
    message = stat("-e", text, "true", env=server.env, status=2)
    assert cause in message and message.count("\n") == 1


def test_missing_tracefs_names_the_fix(hybrid):
    assert "mount -t tracefs" in stat("-e", "sched:sched_switch", "true", env=hybrid.env, status=1)


def test_list(server):
    def names(*words):
        return [event["name"] for event in hotline_json("list", *words, env=server.env)]

    assert names("tracepoint") == ["irq:irq_entry", "sched:sched_switch", "sched:sched_wakeup"]
    assert names("rcs0", "tool") == ["duration_time", "user_time", "system_time", "i915/rcs0-busy/"]
    assert {"cpu-clock", "uncore_imc_10/reads/", "ipc", "TopdownL1"} <= set(names())
    assert re.search(r"page-faults OR faults +\[Software event\]", hotline("list", "sw").stdout)
    assert "'task-clock'" in hotline("list", "tsak-clock", status=1).stderr
