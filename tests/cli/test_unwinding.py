"""Unwinding the stack memory in recordings: real ones from perf, and ones laid out by hand."""

import platform

import pytest

from support.naming import build_id_of, offsets_of, symbols_of, tool
from support.perf_data import CALLCHAIN, REGS_USER, STACK_USER, USUAL, Event, Recording, words
from support.programs import WORKLOADS, hotline, perf_record, run
from support.recorder import CUT, build_shapes, samples, stacks_in

CODE, JIT, SP = 0x55_0000_0000, 0x56_0000_0000, 0x7F_0000_1000


class Program:
    """Assembled functions, and recordings of a single stack in them."""

    def __init__(self, folder, arch, register_bits):
        self.arch, self.register_bits, self.path = arch, register_bits, folder / arch
        run(tool("clang"), f"--target={arch}-linux-gnu", "-nostdlib", "-static", "-fuse-ld=lld",
            "-Wl,--build-id=sha1", WORKLOADS / f"frames_{arch}.s", "-o", self.path)
        labels = {name: address for name, (address, _) in symbols_of(self.path).items()
                  if name.startswith("in_") or name == "restorer"}
        self.at = {name: CODE + offset
                   for name, offset in zip(labels, offsets_of(self.path, labels.values()))}

    def record(self, memory, **registers):
        """Words of `memory` and registers may be labels."""
        values = {name: self.at.get(value, value) for name, value in registers.items()}
        data = Recording(Event(fields=USUAL | CALLCHAIN | REGS_USER | STACK_USER, user_stack=8192,
                               user_registers=sum(1 << bit for bit in self.register_bits.values())),
                         arch=self.arch)
        data.mmap(7, CODE, 1 << 20, self.path, build_id=build_id_of(self.path))
        data.mmap(7, JIT, 4096, "//anon")
        data.sample(7, values["pc"], callchain=[],
                    registers=[{"sp": SP, **values}.get(name, 0) for name in self.register_bits],
                    memory=words(*(self.at.get(word, word) for word in memory)))
        return data.write(self.path.with_suffix(".data"))

    def unwind(self, memory, **registers):
        [(_, stack)] = samples(self.record(memory, **registers))
        return stack


@pytest.fixture(scope="module")
def x86(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("x86"), "x86_64", {"bx": 1, "fp": 6, "sp": 7, "pc": 8})


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("arm"), "aarch64",
                   {"fp": 29, "lr": 30, "sp": 31, "pc": 32})


def test_a_saved_frame_pointer_is_restored_for_the_caller(x86):
    memory = [SP + 32, 0, "in_outer", 0, 0, "in_start"]
    assert x86.unwind(memory, pc="in_saver", fp=1) == ["saver", "outer", "_start"]


def test_an_epilogue_has_already_restored_what_lies_below_the_stack_pointer(x86):
    memory = [0, "in_outer", 0, "in_start"]
    assert x86.unwind(memory, pc="in_epilogue", fp=SP + 16) == ["saver", "outer", "_start"]


def test_a_frame_may_depend_on_a_register_that_a_callee_saved(x86):
    memory = [0, SP + 24, "in_by_rbx", 0, 0, 0, "in_start"]
    assert x86.unwind(memory, pc="in_saver", bx=1) == ["saver", "by_rbx", "_start"]


def test_assembly_without_rules_does_not_skip_its_caller(x86):
    memory = [0, "in_outer", 0, "in_start"]
    assert x86.unwind(memory, pc="in_without_rules", fp=SP + 16) == [
        "without_rules", "outer", "_start"]


def test_jit_code_is_left_by_its_frame_pointer(x86):
    memory = ["in_by_rbx", SP + 24, "in_outer", 0, "in_start"]
    assert x86.unwind(memory, pc=JIT + 8, fp=SP + 8) == ["[unknown]", "outer", "_start"]


@pytest.mark.parametrize("memory, registers, stack, verdict", [
    ([SP + 800, 0, "in_outer"], {"pc": "in_saver"}, ["saver", "outer", CUT], "deeper than"),
    ([0, 0], {"pc": JIT + 8, "fp": 3}, ["[unknown]", CUT], "without unwind tables"),
    ([SP, JIT + 8], {"pc": JIT + 8, "fp": SP}, ["[unknown]", "[unknown]", CUT], "without unwind"),
    ([0, 0, 0x1234], {"pc": "in_saver"}, ["saver", CUT], "without unwind tables"),
])
def test_a_cut_stack_says_so_and_why(x86, memory, registers, stack, verdict):
    assert x86.unwind(memory, **registers) == stack
    assert verdict in hotline("report", "--stdio", "-i", x86.record(memory, **registers)).stderr


@pytest.mark.parametrize("signature", [0, 0x2B << 48, 0x5A3C << 39])
def test_aarch64_return_addresses_lose_their_signature(arm, signature):
    memory = [0, arm.at["in_start"] | signature, 0, 0, 0, 0]
    assert arm.unwind(memory, pc="in_leaf", lr="in_outer") == ["leaf", "outer", "_start"]


def test_aarch64_frames_above_jit_code_are_found_by_their_frame_records(arm):
    memory = [SP + 40, "in_outer", 0, 0, 0, 0, "in_start", 0, 0, 0, 0]
    assert arm.unwind(memory, pc=JIT + 8, fp=SP) == ["[unknown]", "outer", "_start"]


def test_aarch64_leaves_without_rules_or_a_frame_record_keep_their_caller(arm):
    memory = [0, 0, 0, "in_start", 0, 0, 0, 0]
    assert arm.unwind(memory, pc=JIT + 8, fp=SP + 16, lr="in_outer") == [
        "[unknown]", "outer", "_start"]


def test_aarch64_signal_frames_restore_the_link_register(arm):
    saved = [0] * 30 + ["in_outer", SP + 8 * 72, "in_leaf"]
    memory = [0] * 39 + saved + [0, "in_start", 0, 0, 0, 0]
    assert arm.unwind(memory, pc="in_leaf", lr="restorer") == [
        "leaf", "restorer", "leaf", "outer", "_start"]


def perf_dwarf(folder, shape, *flags):
    if platform.machine() not in ("x86_64", "aarch64"):
        pytest.skip("this processor's stacks cannot be unwound")
    return perf_record(folder / "perf.data", "-e", "cpu-clock:u", "-F", 2000, "--call-graph",
                       "dwarf,16384", "--", build_shapes(folder, *flags), shape, 100)


@pytest.mark.parametrize("shape, through, flags", [
    ("plain", "nest", []),
    ("plain", "nest", ["-static"]),
    ("plain", "nest", ["-g", "-fno-asynchronous-unwind-tables"]),
    ("signalled", "handler", []),
    ("realigned", "realigned", []),
])
def test_perf_recordings_unwind_to_the_entry(tmp_path, shape, through, flags):
    for stack in stacks_in(perf_dwarf(tmp_path, shape, *flags), "spin"):
        assert stack[1] == through and "main" in stack and stack[-1] == "_start"


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_stacks_pass_through_plt_stubs_and_the_vdso(tmp_path, linker):
    tool(f"ld.{linker}")
    recording = perf_dwarf(tmp_path, "library", f"-fuse-ld={linker}")
    stacks = [stack for _, stack in samples(recording)]
    assert sum("library" in stack for stack in stacks) > len(stacks) / 2
    assert all(stack[-1] == "_start" for stack in stacks
               if stack[0].endswith("@plt") or "clock_gettime" in stack[0])


def test_a_stack_deeper_than_perfs_copy_is_marked(tmp_path):
    recording = perf_dwarf(tmp_path, "deep")
    assert all(stack[-1] == CUT for stack in stacks_in(recording, "spin"))
    assert hotline("script", "-i", recording, env={"HOTLINE_THREADS": "1"}).stdout == hotline(
        "script", "-i", recording, env={"HOTLINE_THREADS": "4"}).stdout
