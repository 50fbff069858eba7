"""What hotline record opens for each option, and what it says when it cannot."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.counting import Machine
from support.programs import HOTLINE, compile_program, current_perf, hotline, run
from support.recorder import (build_shapes, counts_by_event, need, ordinary_user, record, samples,
                              stacks_in, started, wait_until)

SAMPLE_FIELDS = ("IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK "
                 "REGS_USER STACK_USER WEIGHT DATA_SRC IDENTIFIER").split()
BRANCH_FIELDS = ("USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND "
                 "CALL_STACK IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX").split()
ALWAYS_RECORDED = {"ID", "IDENTIFIER", "CPU", "PERIOD"}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return build_shapes(tmp_path_factory.mktemp("shapes"))


def planned(*flags, **options):
    events = {}
    for line in hotline("record", "--dry-run", *flags, "true", **options).stdout.splitlines():
        if line.startswith(" "):
            events[list(events)[-1]][line.split()[0]] = int(line.split()[1], 16)
        else:
            events[line] = {}
    return events


def refusing_kernel(folder, *flags):
    library = compile_program("refuse_events.c", folder / "refuse.so", "-shared", "-fPIC", *flags)
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def names_of(bits, names):
    return {name for bit, name in enumerate(names) if bits >> bit & 1}


@pytest.mark.parametrize("line", [
    "-e cycles -F 500 -b",
    "-e cycles:u -F 500 -j any_call,u",
    "-e cycles -F 500 -j any,k",
    "-e branches -c 100003 -j cond,ind_jmp,any_ret,save_type,no_cycles",
    "-e cycles -F 500 --call-graph lbr",
    "-e instructions:k -c 5000 --call-graph fp",
    "-e cycles -F 500 --call-graph dwarf,4096",
    "-e cycles:pp -c 1000 -d",
    "-e r01c4:upp -c 1000 -b",
    "-e L1-dcache-load-misses/period=777/",
    "-e {cycles,instructions}:S -c 1000",
])
def test_hardware_events_get_the_attributes_that_perf_gives_them(tmp_path, line):
    log = run(current_perf(), "record", "-vv", "-N", "--no-bpf-event", "-o", tmp_path / "r",
              *line.split(), "true", status=None).stderr
    block = log.split("perf_event_attr:\n")[1].split("-----")[0]
    theirs = dict(re.findall(r"^  (\w+|\{.*\}) +(\S+)", block, re.MULTILINE))
    ours = next(iter(planned(*line.split()).values()))

    for field in ("type", "config", "precise_ip", "exclude_user", "exclude_kernel", "exclude_hv",
                  "sample_stack_user", "exclude_callchain_user", "disabled", "enable_on_exec"):
        assert ours.get(field, 0) == int(theirs.get(field, "0"), 0), field
    rate = ours["sample_freq" if "freq" in theirs else "sample_period"]
    assert rate == int(theirs["{ sample_period, sample_freq }"])
    assert names_of(ours.get("branch_sample_type", 0), BRANCH_FIELDS) == set(
        filter(None, theirs.get("branch_sample_type", "").split("|")))
    # With DWARF stacks, perf also records data addresses that nobody asked for.
    ignored = ALWAYS_RECORDED | ({"ADDR", "DATA_SRC"} if "dwarf" in line else set())
    assert names_of(ours["sample_type"], SAMPLE_FIELDS) - ignored == set(
        theirs["sample_type"].split("|")) - ignored


def test_the_default_event_follows_the_machine(tmp_path):
    machine = Machine(tmp_path, online="0-3")
    assert list(planned(env=machine.env))[0] == "cpu-clock"
    machine.pmu("cpu_core", 4, cpus="0-1")
    machine.pmu("cpu_atom", 10, cpus="2-3")
    events = planned(env=machine.env)
    assert [events[f"{pmu}/cycles/"]["config"] for pmu in ("cpu_core", "cpu_atom")] == [
        4 << 32, 10 << 32]


def test_events_that_can_flood_get_stacks_only_when_asked():
    assert "sample_stack_user" not in planned("-e", "page-faults", "-c", 1)["page-faults"]
    assert "sample_stack_user" in planned("-e", "page-faults", "-c", 1, "-g")["page-faults"]


@pytest.mark.parametrize("line, cause", [
    ("-F 100 -c 100", "not both"),
    ("-F 0", "cannot be 0"),
    ("--call-graph dwarf,99999", "from 1 to 65528"),
    ("--call-graph pf", "not one of"),
    ("-j sideways", "not one of"),
    ("-m 3X", "number of pages"),
    ("-k sundial", "not one of"),
    ("-z99", "from 0 to 22"),
    ("-e duration_time", "cannot be sampled"),
    ("--off-cpu -C 0", "cannot go with -C"),
    ("-D -1", "needs --control"),
    ("--aio", "--aio"),
])
def test_wrong_use_gets_one_line(tmp_path, line, cause):
    result = hotline("record", *line.split(), "true", status=2, cwd=tmp_path)
    assert cause in result.stderr and result.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_the_exit_status_is_the_workloads(tmp_path):
    record(tmp_path / "r", "sh", "-c", "exit 7", status=7)
    record(tmp_path / "r", "sh", "-c", "kill -SEGV $$", status=139, cwd=tmp_path)


def test_a_period_is_kept(tmp_path, shapes):
    recording = record(tmp_path / "r", "-e", "task-clock", "-c", 500_000, shapes, "plain", 50)
    assert {period for period, _ in samples(recording)} == {500_000}


def test_switch_events_are_in_the_file(tmp_path):
    recording = record(tmp_path / "r", "--switch-events", "sleep", 0.01)
    assert "SWITCH OUT" in hotline("script", "-i", recording, "--show-switch-events").stdout


def test_tracepoints_keep_their_fields_and_can_have_stacks(tmp_path, shapes):
    need("Tracepoints")
    recording = record(tmp_path / "r", "-g", "-e", "sched:sched_switch", shapes, "sleeping", 10)
    assert "prev_comm=shapes" in hotline("script", "-i", recording).stdout
    assert stacks_in(recording, "sleeping")[0][1] == "main"


def test_children_are_followed_unless_told_otherwise(tmp_path, shapes):
    command = ("sh", "-c", '"$0" plain 40; true', shapes)
    assert stacks_in(record(tmp_path / "r", *command), "spin")
    assert not any("spin" in stack for _, stack in samples(record(tmp_path / "r", "-i", *command)))


@pytest.mark.parametrize("flag", ["-p", "-t", "-a", "-C"])
def test_running_programs_get_complete_stacks(tmp_path, shapes, flag):
    need(*(["Whole system"] if flag in ("-a", "-C") else []))
    cpu = max(os.sched_getaffinity(0))
    with started("taskset", "-c", cpu, shapes, "plain", 60000) as program:
        value = {"-a": [], "-C": [cpu]}.get(flag, [program.pid])
        recording = record(tmp_path / "r", flag, *value, "sleep", 0.4)
    assert all("main" in stack for stack in stacks_in(recording, "plain", "--pid", program.pid))
    if flag == "-C":
        cpus = hotline("script", "-i", recording, "-G", "-F", "cpu").stdout.split()
        assert set(cpus) == {f"[{cpu:03}]"}


def test_a_cgroup_can_be_watched(tmp_path, shapes):
    need("Whole system")
    own = re.search(r"^0::(.*)", Path("/proc/self/cgroup").read_text(), re.MULTILINE)
    if not own or " cgroup2 " not in Path("/proc/mounts").read_text():
        pytest.skip("cgroup2 is not mounted")
    assert stacks_in(record(tmp_path / "r", "-a", "-G", own[1], shapes, "plain", 50), "spin")


def test_many_threads_work_or_name_the_limit(tmp_path, shapes):
    with started(shapes, "crowd", 400, ready="started\n") as program:
        attach = (HOTLINE, "record", "-o", tmp_path / "r", "-p", program.pid)
        refusal = run("prlimit", "--nofile=128:128", *attach, status=1).stderr
        assert "limit of 128 open files" in refusal
        with started("prlimit", "--nofile=128:", *attach, ready=None) as recorder:
            wait_until((tmp_path / "r").exists)
            program.stdin.close()
            assert recorder.wait() == 0
    assert stacks_in(tmp_path / "r", "worker")
    run("prlimit", "--nofile=128:128", HOTLINE, "record", "-o", tmp_path / "r", shapes, "crowd",
        400, stdin=subprocess.DEVNULL)
    assert stacks_in(tmp_path / "r", "worker")


def test_a_delay_leaves_out_the_start(tmp_path, shapes):
    assert not counts_by_event(record(tmp_path / "r", "-D", 60000, shapes, "plain", 20))
    assert stacks_in(record(tmp_path / "r", "-D", 20, shapes, "plain", 300), "spin")


def test_control_switches_sampling_on_and_off(tmp_path, shapes):
    for name in ("ctl", "ack"):
        os.mkfifo(tmp_path / name)
    script = ('say() { echo $1 >ctl; read answer <ack; }; "$0" wide 30; say enable; "$0" plain 30; '
              'say disable; "$0" deep 30; say stop; exec sleep 60')
    recording = record(tmp_path / "r", "-D", -1, "--control", "fifo:ctl,ack", "sh", "-c", script,
                       shapes, cwd=tmp_path)
    seen = {name for _, stack in samples(recording) for name in stack}
    assert seen & {"wide", "plain", "nest_kilobytes"} == {"plain"}


def test_refusals_give_the_doctors_fix():
    with ordinary_user() as (folder, as_user):
        advice = run(*as_user, "doctor").stdout
        for flags, level in ((["-a"], 0), (["-e", "cpu-clock:k"], 1), (["-e", "cs"], 1)):
            fix = f"sudo sysctl kernel.perf_event_paranoid={level}"
            assert fix in run(*as_user, "record", *flags, "true", status=1, cwd=folder).stderr
            assert fix in advice


def test_a_software_event_is_sampled_once_in_each_period(tmp_path):
    program = compile_program("touch_pages.c", tmp_path / "touch")
    every, some = (samples(record(tmp_path / "r", "-e", "page-faults:u", "-c", period,
                                  "--call-graph", "fp", "taskset", "-c",
                                  min(os.sched_getaffinity(0)), program, 1000))
                   for period in (1, 100))
    assert {period for period, _ in some} == {100}
    assert len(some) == pytest.approx(len(every) / 100, abs=3)


def test_a_member_that_its_leader_reads_still_counts_in_branch_records():
    leader, member, *_ = planned(
        "-e", "{branches/branch_type=any/,branch-misses/branch_type=counter/}:S").values()
    assert (leader["branch_sample_type"], member["branch_sample_type"]) == (1 << 3, 1 << 19)


def test_samples_cannot_go_without_times():
    assert "time=0" in hotline("record", "-e", "cpu-clock/time=0/", "true", status=2).stderr


@pytest.mark.parametrize("flags, paranoid, capability, advice", [
    ("-e cycles:u -j any,k", 2, 0, "perf_event_paranoid=1"),
    ("-e sched:sched_switch", 1, 0, "perf_event_paranoid=-1"),
    ("-e cpu-clock", 3, 1 << 38, "CAP_PERFMON is not enough")])
def test_a_refusal_names_the_level_that_the_kernel_asks_for(tmp_path, flags, paranoid, capability,
                                                            advice):
    machine = Machine(tmp_path)
    machine.write("proc/sys/kernel/perf_event_paranoid", paranoid)
    machine.write("proc/self/status", f"CapEff: {capability:x}")
    machine.write("sys/kernel/tracing/events/sched/sched_switch/id", 1)
    result = hotline("record", "-o", tmp_path / "r", *flags.split(), "true", status=1,
                     env={**machine.env, **refusing_kernel(tmp_path, "-DREFUSAL=EACCES")})
    assert advice in result.stderr


def test_a_pmu_that_cannot_count_guests_is_opened_without_them(tmp_path):
    need()
    kernel = refusing_kernel(tmp_path, "-DREFUSAL=EOPNOTSUPP", "-DUNLESS=attr->exclude_guest")
    record(tmp_path / "r", "true", env=kernel)
    assert "<not" not in hotline("stat", "-e", "task-clock", "true", env=kernel).stderr


def test_a_pinned_event_without_a_counter_says_so(tmp_path):
    need()
    kernel = refusing_kernel(tmp_path, "-DREFUSAL=0", "-DUNLESS=1", "-DUNSCHEDULED")
    text = hotline("stat", "-e", "task-clock:D", "true", env=kernel, status=None).stderr
    assert "<not counted>" in text and "found no counter free" in text
