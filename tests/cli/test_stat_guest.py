"""stat on real kernels in emulated machines.

They take minutes, and may install QEMU, so they run only where HOTLINE_GUESTS is set. The Arm test
also needs g++-aarch64-linux-gnu, and HOTLINE_ARM_LIBRARIES to name a folder with the archives of
libabsl-dev:arm64 and libpfm4-dev:arm64.
"""

import os
import re
import shlex

import pytest

from support.programs import HOTLINE, ROOT, compile_program, run, shared

pytestmark = pytest.mark.skipif("HOTLINE_GUESTS" not in os.environ, reason="set HOTLINE_GUESTS")

PAGES = 5000
MODES = ["-A", "--per-core", "--per-die", "--per-socket", "--per-node"]


def in_guest(folder, options, commands):
    """Runs all commands in one boot, and returns the lines of each."""
    script = "".join(f"echo ====; {command} 2>&1\n" for command in commands.values())
    (folder / "script").write_text(script)
    output = run(shared("tools/guest"), *options, "--", "bash", "script", cwd=folder).stdout
    return dict(zip(commands, map(str.splitlines, output.split("====\n")[1:]), strict=True))


@pytest.mark.parametrize("kernel", ["6.1", "6.12"])
@pytest.mark.parametrize("topology", ["sockets=2,dies=2,cores=2,threads=2,nodes=2",
                                      "sockets=3,dies=2,cores=1,threads=1,nodes=6"])
def test_rows_equal_perfs(tmp_path, kernel, topology):
    compile_program("touch_pages.c", tmp_path / "touch", "-pthread")
    stat, pinned = f"{shlex.quote(str(HOTLINE))} stat -x,", f"taskset -c 5 ./touch {PAGES}"
    commands = {"set-up": "mkdir /sys/fs/cgroup/{busy,empty}; "
                          "echo 0 >/sys/devices/system/cpu/cpu2/online"}
    for mode in MODES:
        commands["ours", mode] = f"{stat} -a {mode} -e faults {pinned}"
        commands["perf", mode] = f"perf stat -x, -a {mode} -e faults true"
        commands["home", mode] = f"perf stat -x, -C 5 {mode} -e faults true"
    commands["cgroups"] = (f"{stat} -a --per-socket -e faults --for-each-cgroup '^(busy|empty)$' "
                           f"sh -c 'echo 0 >/sys/fs/cgroup/busy/cgroup.procs; exec {pinned}'")
    commands["writes"] = (f"{stat} -e 'syscalls:sys_enter_writ[e]' --filter 'count == 7' "
                          "dd status=none if=/dev/zero of=/dev/null bs=7 count=123")
    commands["recorded"] = f"{stat} record -a --per-die -e sched:sched_switch {pinned}"
    commands["reported"] = "perf stat -x, report -i perf.data"
    output = in_guest(tmp_path, ["--kernel", kernel, "--topology", topology], commands)
    rows = {key: [line.split(",") for line in lines] for key, lines in output.items()}

    for mode in MODES:
        width = 1 if mode == "-A" else 2
        ours = rows["ours", mode]
        assert [row[:width] for row in ours] == [row[:width] for row in rows["perf", mode]]
        assert [row[0] for row in ours if int(row[width]) >= PAGES] == [rows["home", mode][0][0]]
    counted = [row for row in rows["cgroups"] if row[2].isdigit() and int(row[2]) >= PAGES]
    assert [(row[0], row[5]) for row in counted] == [(rows["home", "--per-socket"][0][0], "busy")]
    assert {row[2] for row in rows["cgroups"] if row[5] == "empty"} == {"<not counted>"}
    assert rows["writes"][0][:3] == ["123", "", "syscalls:sys_enter_write"]
    assert [row[:3] for row in rows["reported"]] == [row[:3] for row in rows["recorded"]]


ARM_SOURCES = re.compile(
    r"base/(bytes|error|file|pages|words)|host/.*|analysis/counts/(aggregate_id|count_table)"
    r"|events/(catalog|event_parser|event_spec|generic_events|syntax|terms|vendor_events)"
    r"|capture/counting/(counter_plan|counting_run|open_counters)")


def test_hardware_events_on_the_arm_pmu(tmp_path):
    if "HOTLINE_ARM_LIBRARIES" not in os.environ:
        pytest.skip("set HOTLINE_ARM_LIBRARIES")
    source = ROOT / "src"
    files = [path for path in source.rglob("*.cpp")
             if ARM_SOURCES.fullmatch(str(path.relative_to(source).with_suffix("")))]
    compile_program("count_on_arm.cpp", tmp_path / "count", *files, "-std=c++20", "-static",
                    "-DFMT_HEADER_ONLY", f"-I{source}", "-idirafter/usr/include",
                    f"-L{os.environ['HOTLINE_ARM_LIBRARIES']}", "-labsl_strings",
                    "-labsl_throw_delegate", "-lpfm", compiler="aarch64-linux-gnu-g++")
    loop = "awk 'BEGIN { for (i = 0; i < 400000; i++) s += i }'"
    many = ",".join(["cycles", "instructions"] * 6)
    lists = {"plain": "cycles,instructions,instructions:u,inst_retired,branches",
             "groups": ",".join(["{cycles,instructions}"] * 6), "multiplexed": many,
             "too large": f"{{{many}}}", "weak": f"{{{many}}}:W"}
    commands = {name: f"./count '{events}' {loop}" for name, events in lists.items()}
    commands["perf"] = f"perf stat -x' ' -e instructions {loop}"
    output = in_guest(tmp_path, ["--arch", "arm64"], commands)
    truth = int(output.pop("perf")[0].split()[0])
    counts, shares = ({name: [float(line.split()[column]) for line in lines]
                       for name, lines in output.items()} for column in (1, 2))

    # The emulator takes two cycles for each instruction.
    cycles, instructions, in_user, by_alias, branches = counts["plain"]
    assert [cycles / 2, instructions, by_alias] == pytest.approx([truth] * 3, rel=0.03)
    assert 0 < in_user < instructions and branches == -1 and shares["plain"] == [100] * 5
    for name in ("groups", "multiplexed", "weak"):
        assert counts[name] == pytest.approx([2 * truth, truth] * 6, rel=0.05), name
        assert max(shares[name]) < 100
    assert shares["groups"][::2] == shares["groups"][1::2]
    assert counts["too large"][0] > 0 and counts["too large"][-1] == -1
