"""The decoder, against objdump and the assembler."""

import re
from pathlib import Path

import pytest

from support.annotation import needs_x86
from support.programs import BUILD, run

X86_FLOWS = {"jump": r"(notrack |bnd )?jmp", "branch": r"j|loop|xbegin", "return": r"(repz )?ret",
             "call": r"((data16|rex\.W|addr32|notrack) )*call"}
AARCH64_FLOWS = {"jump": r"br?\s", "branch": r"b\.|[ct]bn?z", "call": r"blr?\s", "return": r"ret"}


def decoded(binary, *syntax):
    return [line.split("\t") for line in
            run(BUILD / "decode_text", binary, *syntax).stdout.splitlines()]


def assembled(folder, source, *syntax):
    (folder / "code.s").write_text(source + "\n")
    run("as", folder / "code.s", "-o", folder / "code.o")
    return [" ".join(text.split()) for _, _, text in decoded(folder / "code.o", *syntax)]


@pytest.mark.parametrize("library, objdump, flows", [
    ("/lib/x86_64-linux-gnu/libc.so.6", "objdump", X86_FLOWS),
    ("/lib/x86_64-linux-gnu/libm.so.6", "objdump", X86_FLOWS),
    ("/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2", "objdump", X86_FLOWS),
    ("/usr/aarch64-linux-gnu/lib/libc.so.6", "aarch64-linux-gnu-objdump", AARCH64_FLOWS)],
    ids=["libc", "libm", "ld.so", "aarch64"])
def test_boundaries_flow_and_targets_agree_over_all_of_glibc(library, objdump, flows):
    if not Path(library).exists():
        pytest.skip(f"{library} is absent")
    listing = run(objdump, "-dz", "-j", ".text", "--no-show-raw-insn", library).stdout
    theirs = re.findall(r"^ *([0-9a-f]+):\t(.*)", listing, re.MULTILINE)
    ours = decoded(library)
    assert [address for address, _, _ in ours] == [address for address, _ in theirs]
    kind = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in flows.items()))
    for (address, flow, text), (_, their_text) in zip(ours, theirs):
        match = kind.match(their_text)
        assert flow == (match.lastgroup if match else "next"), (address, their_text)
        if match and "*" not in their_text and "<" in their_text:
            assert text.split()[-1] == their_text.split(" <")[0].split()[-1], address


@needs_x86
def test_text_is_spelt_as_it_was_written(tmp_path):
    lines = [
        "mov %edi,-0x8(%rsp)", "movl $0x0,-0x4(%rsp)", "add $0x1,%eax", "movzbl (%rdi),%eax",
        "shll %cl,(%rax)", "shl %cl,%edx", "setl %al", "cmovl %ecx,%eax", "push %rbp", "ret",
        "call *0x8(%rax)", "cmpq $0x0,(%rax,%rbx,8)", "cvtsi2sdl (%rax),%xmm0", "mov %fs:0x28,%rax",
        "lock cmpxchg %ecx,(%rdx)", "lock incl (%rax)", "endbr64",
        "vaddps %zmm1,%zmm2,%zmm3 {%k1} {z}", "vpdpbusd %zmm1,%zmm2,%zmm3", "kmovq %k1,%rax",
        "vaddph %zmm1,%zmm2,%zmm3", "vpternlogd $0x96,(%rax){1to16},%zmm1,%zmm2",
        "ldtilecfg (%rax)", "tileloadd (%rax,%rbx,4),%tmm1", "tdpbf16ps %tmm1,%tmm2,%tmm3"]
    assert assembled(tmp_path, "\n".join(lines)) == lines


@needs_x86
def test_intel_syntax(tmp_path):
    assert assembled(tmp_path, "1: lock addl $2, 8(%rdi); jne 1b", "intel") == [
        "lock add dword ptr [rdi + 0x8],0x2", "jne 0"]


@needs_x86
def test_bytes_that_are_no_instruction_keep_the_rest_in_step(tmp_path):
    assert assembled(tmp_path, ".byte 0x06; ret; .byte 0xf0") == ["(bad)", "ret", "(bad)"]
