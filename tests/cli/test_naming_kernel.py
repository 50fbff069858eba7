"""Names of the kernel, its modules and the vdso."""

import os
from pathlib import Path

import pytest

from support.naming import (PID, build, build_id_of, names, new_recording, script, symbols_of,
                            verdict)
from support.perf_data import Recording
from support.programs import current_perf, hotline, perf_record, run

KERNEL = 0xffffffff9a000000
MODULE = 0xffffffffc0700000
BUILD_ID = "ab" * 20
# As listed in another boot, with the kernel and the module elsewhere.
KALLSYMS = """\
0000000000000000 A fixed_percpu_data
ffffffff81000000 T _stext
ffffffff81000000 T _text
ffffffff81000100 t first_alias
ffffffff81000100 T last_alias
ffffffff81000200 W weak_function
ffffffff81000300 T _etext
ffffffff82000000 D some_data
ffffffffc0100040 t second_in_module\t[snd_hda]
ffffffffc0100000 T first_in_module\t[snd_hda]
"""
NAMES = ["_text", "last_alias", "weak_function", "[unknown]"]


def record_kernel(folder, offsets=(0, 0x1ff, 0x200, 0x310), anchor="_text", build_id=BUILD_ID):
    data = new_recording(host="elsewhere")
    data.mmap(-1, KERNEL, 1 << 24, f"[kernel.kallsyms]{anchor}", offset=KERNEL, build_id=build_id)
    for offset in offsets:
        data.sample(PID, KERNEL + offset)
    return data.write(folder / "perf.data")


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("text", [KALLSYMS, "\ufeff\n" + KALLSYMS.replace("\n", " \r\n\r\n"),
                                  KALLSYMS.replace("ffffffff", "0xFFFFFFFF").rstrip()])
def test_kallsyms_of_another_boot_are_shifted_by_the_anchor(tmp_path, text):
    assert names(record_kernel(tmp_path), "--kallsyms", save(tmp_path / "list", text)) == NAMES


def test_several_recordings_share_one_reading_of_the_list(tmp_path):
    first = record_kernel(tmp_path, offsets=[0x1ff]).rename(tmp_path / "first")
    text = hotline("diff", first, record_kernel(tmp_path, offsets=[0x200]), "--all",
                   "--kallsyms", "/dev/stdin", input=KALLSYMS).stdout
    assert "last_alias" in text and "weak_function" in text


def test_kallsyms_in_perfs_cache(tmp_path):
    save(tmp_path / "cache/.build-id/ab" / BUILD_ID[2:] / "kallsyms", KALLSYMS)
    assert names(record_kernel(tmp_path)) == NAMES


@pytest.mark.parametrize("build_id", [BUILD_ID, None])
def test_the_running_kernel_lends_no_names_to_another(tmp_path, build_id):
    recording = record_kernel(tmp_path, build_id=build_id)
    assert set(names(recording)) == {"[unknown]"}
    assert "pass --kallsyms FILE" in verdict(recording)


def test_kallsyms_copied_without_privilege_are_refused(tmp_path):
    hidden = "".join("0" * 16 + line[16:] for line in KALLSYMS.splitlines(keepends=True))
    copy = save(tmp_path / "list", hidden)
    result = script(record_kernel(tmp_path), "--kallsyms", copy, status=1)
    assert "lists no kernel addresses; as root, copy" in result.stderr


def record_module(folder, path, offsets, build_id=None):
    data = new_recording(host="elsewhere")
    data.mmap(-1, MODULE, 0x4000, path, build_id=build_id)
    for offset in offsets:
        data.sample(PID, MODULE + offset)
    return data.write(folder / "perf.data")


def test_a_module_is_shifted_to_where_it_was_loaded(tmp_path):
    recording = record_module(tmp_path, "/lib/modules/6.1/snd-hda.ko.xz", [0x3f, 0x40])
    assert names(recording, "--kallsyms", save(tmp_path / "list", KALLSYMS)) == [
        "first_in_module", "second_in_module"]


def test_a_module_is_named_from_its_file(tmp_path):
    module = build(tmp_path / "calls.ko", "-r")
    offsets = [symbols_of(module)[name][0] for name in ("hidden", "after")]
    assert names(record_module(tmp_path, module, offsets, build_id_of(module))) == [
        "hidden", "after"]


def test_vmlinux_gives_names_and_lines(tmp_path):
    image = build(tmp_path / "vmlinux", "-g", "-no-pie")
    symbols = symbols_of(image)
    recording = record_kernel(tmp_path, [symbols["after"][0] - symbols["_init"][0]], "_init",
                              build_id_of(image))
    text = script(recording, "-F", "ip,sym,srcline", "--symbol-path", tmp_path).stdout
    assert text.split()[1] == "after" and text.split()[2].startswith("calls.c:")


def test_the_running_kernel_and_its_vdso_are_named_as_by_perf(tmp_path):
    if os.geteuid() != 0 or Path("/proc/kallsyms").read_text().startswith("0" * 16 + " T"):
        pytest.skip("the kernel hides its addresses")
    source = save(tmp_path / "clock.c", """
        #include <time.h>
        #include <unistd.h>
        int main() {
          for (int i = 0; i < 300000; ++i) getppid();
          for (int i = 0; i < 30000000; ++i) time(0);
        }""")
    recording = perf_record(tmp_path / "perf.data", "-e", "cpu-clock", "-g",
                            build(tmp_path / "app", source=source), perf=current_perf())
    fields = ["script", "-i", recording, "-F", "ip,sym,dso", "--no-inline"]
    ours, theirs = (result.stdout.splitlines()
                    for result in (hotline(*fields), run(current_perf(), *fields)))
    for module in ("([kernel.kallsyms])", "([vdso])"):
        named = [line for line in theirs if line.endswith(module) and "[unknown]" not in line]
        assert named and set(named) <= set(ours)


@pytest.mark.parametrize("extra, is_named", [(0, True), (16, False)])
def test_a_cut_off_recording_knows_the_running_kernel_by_its_bounds(tmp_path, extra, is_named):
    listed = {line.split()[2]: int(line.split()[0], 16)
              for line in Path("/proc/kallsyms").read_text().splitlines()}
    if not listed.get("_text"):
        pytest.skip("the kernel hides its addresses")
    data = Recording()
    start = listed["_text"]
    data.mmap(-1, start, listed["_etext"] - start + extra, "[kernel.kallsyms]_text", offset=start)
    data.sample(PID, listed["schedule"] + 1)
    data.mmap(PID, 0x7fff00000000, 0x4000, "[vdso]")
    for offset in range(0, 0x2000, 0x200):
        data.sample(PID, 0x7fff00000000 + offset)
    whole = data.file_bytes()
    (tmp_path / "cut").write_bytes(whole[:whole.index(data.records[-1]) + len(data.records[-1])])
    kernel, *vdso = names(tmp_path / "cut")
    assert kernel == ("schedule" if is_named else "[unknown]")
    assert (set(vdso) != {"[unknown]"}) == is_named


def test_a_module_in_perfs_cache_counts_only_at_its_recorded_address(tmp_path):
    save(tmp_path / "cache/.build-id/ab" / BUILD_ID[2:] / "kallsyms", KALLSYMS)
    for start, name in [(0xffffffffc0100000, "second_in_module"), (MODULE, "[unknown]")]:
        data = new_recording(host="elsewhere")
        data.mmap(-1, KERNEL, 1 << 24, "[kernel.kallsyms]_text", offset=KERNEL, build_id=BUILD_ID)
        data.mmap(-1, start, 0x4000, "[snd_hda]")
        data.sample(PID, start + 0x40)
        assert names(data.write(tmp_path / "perf.data")) == [name]
