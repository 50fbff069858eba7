"""How the frames of the kernel's callchains are named, and when they are called broken."""

import pytest

from support.naming import (LOAD_ADDRESS, PID, build, build_id_of, names, new_recording,
                            offsets_of, symbols_of)
from support.programs import compile_program, hotline, perf_record, run
from support.toy_program import ToyProgram

KERNEL = 0xffffffff81000000


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return ToyProgram(tmp_path_factory.mktemp("toy"), ["main", "run", "walk"])


def verdict(path):
    return hotline("report", "--stdio", "-i", path).stderr


def test_return_address_at_the_start_of_a_function(tmp_path):
    source = tmp_path / "code.s"
    source.write_text("""
        .type leaf,@function;      leaf: nop; nop;       .size leaf,2
        .type gives_up,@function;  gives_up: call leaf;  .size gives_up,5
        .type innocent,@function;  innocent: ret;        .size innocent,1
        .cfi_startproc; .cfi_signal_frame; nop
        .type restorer,@function;  restorer: syscall;    .size restorer,2
        .cfi_endproc
        """)
    program = build(tmp_path / "app", "-shared", "-nostdlib", source=source, compiler="gcc")
    symbols = symbols_of(program)
    offsets = offsets_of(program, [symbols[name][0] for name in ("leaf", "innocent", "restorer")])
    stack = [LOAD_ADDRESS + offset for offset in offsets]
    data = new_recording()
    data.mmap(PID, LOAD_ADDRESS, 1 << 32, program, build_id=build_id_of(program))
    data.sample(PID, stack[0], stack=stack)
    assert names(data.write(tmp_path / "data")) == ["leaf", "gives_up", "restorer"]


def test_kernel_function_that_is_interrupted_as_it_begins(tmp_path):
    listed = ["_text", "before", "interrupted", "gives_up", "__pfx_next", "next", "_etext"]
    (tmp_path / "list").write_text("".join(
        f"{KERNEL + 16 * index:x} T {name}\n" for index, name in enumerate(listed)))
    data = new_recording(host="elsewhere")
    data.mmap(-1, KERNEL, 1 << 24, "[kernel.kallsyms]_text", offset=KERNEL, build_id="ab" * 20)
    data.sample(PID, KERNEL, stack=[KERNEL, KERNEL + 32, KERNEL + 64])
    assert names(data.write(tmp_path / "data"), "--kallsyms", tmp_path / "list") == [
        "_text", "interrupted", "gives_up"]


def test_code_without_frame_pointers_is_told(toy, tmp_path):
    data = toy.recording()
    toy.sample(data, "main;run")
    toy.sample(data, "run;walk")
    assert "50.0% of stacks are broken" in verdict(data.write(tmp_path / "data"))


def test_chain_that_circles_in_data_is_broken_and_not_too_deep(toy, tmp_path):
    data = toy.recording()
    data.sample(7, toy.address("run"), stack=[toy.address("run")] + [0x5500] * 126)
    for _ in range(3):
        toy.sample(data, ["walk"] * 127)
    deep, broken = verdict(data.write(tmp_path / "data")).splitlines()
    assert "75.0% of stacks are cut at the depth limit" in deep
    assert "25.0% of stacks are broken" in broken


def test_stack_inside_execve_is_not_called_broken(toy, tmp_path):
    data = toy.recording()
    data.sample(7, KERNEL, stack=[KERNEL, KERNEL + 8, 0x7f0000001000])
    assert "stacks" not in verdict(data.write(tmp_path / "data"))


def test_stacks_of_a_thread_are_not_called_broken(tmp_path):
    program = compile_program("one_thread.cpp", tmp_path / "app", "-O0", "-pthread")
    path = perf_record(tmp_path / "data", "-g", "-e", "cpu-clock:u", program)
    result = hotline("report", "--stdio", "-i", path)
    assert "_M_run" in result.stdout and "frame pointers" not in result.stderr


def test_stacks_of_a_stripped_static_program_are_not_called_broken(tmp_path):
    program = compile_program("call_tree.c", tmp_path / "app", "-O0", "-static")
    run("strip", program)
    told = verdict(perf_record(tmp_path / "data", "-g", "-e", "cpu-clock:u", program))
    assert "stripped" in told and "frame pointers" not in told
