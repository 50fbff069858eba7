"""Inline chains and lines at every instruction, against LLVM's reading of the same DWARF."""

import json
import os
import re
import shutil

import pytest

from support.naming import (PID, build, build_id_of, new_recording, record_addresses, script,
                            symbols_of, tool)
from support.programs import WORKLOADS, run


def build_inlined(folder, *flags, compiler="g++"):
    return build(folder / "app", "-g", *flags, source="naming/inlined.cpp", compiler=compiler)


def instructions(binary):
    bounds = [place for name, place in symbols_of(binary).items() if name[:2] in ("_Z", "ma")]
    listing = run("objdump", "-d", "-j", ".text", "--no-show-raw-insn", binary).stdout
    addresses = (int(address, 16) for address in re.findall(r"^ +(\w+):\t", listing, re.M))
    return [at for at in addresses if any(start <= at < start + size for start, size in bounds)]


def expected_chains(binary, addresses):
    """For each address, innermost first: the inlined function, or None, and FILE:LINE or 0."""
    answers = json.loads(run(tool("llvm-symbolizer-19"), "--no-demangle", "--output-style=JSON",
                             "-e", binary, *map(hex, addresses)).stdout)
    symbols = sorted({level["FunctionName"] for answer in answers for level in answer["Symbol"]})
    plain = run("c++filt", "-p", "-i", input="\n".join(symbols)).stdout.splitlines()
    name_of = dict(zip(symbols, plain))
    return [[(None if level is answer["Symbol"][-1] else name_of[level["FunctionName"]],
              level["Line"] and f"{os.path.basename(level['FileName'])}:{level['Line']}")
             for level in answer["Symbol"]] for answer in answers]


def chains(recording, *flags, **options):
    text = script(recording, "-F", "ip,sym,srcline", *flags, **options).stdout
    pattern = r"^\t *\w+ (.*?)( \(inlined\))?\n +(\S+)( \(inlined\))?$"
    return [[(name if before or after else None, ":" in place and place)
             for name, before, place, after in re.findall(pattern, sample, re.M)]
            for sample in text.strip("\n").split("\n\n\n")]


def prepare(binary):
    addresses = instructions(binary)
    expected = expected_chains(binary, addresses)
    assert max(map(len, expected)) > 5
    assert any("square" in chain[0][0] for chain in expected if len(chain) > 1)
    return record_addresses(binary, addresses), expected


def record_module(module, offsets):
    start = 0xffffffffc0000000
    path = shutil.copy(module, module.parent / "module.ko")
    data = new_recording(host="elsewhere")
    data.mmap(-1, start, 0x4000, path, build_id=build_id_of(module))
    for offset in offsets:
        data.sample(PID, start + offset, stack=[start + offset])
    return data.write(module.parent / "perf.data")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    binary = build_inlined(tmp_path_factory.mktemp("original"))
    return binary, prepare(binary)[1]


@pytest.fixture
def copy(original, tmp_path):
    binary = tmp_path / "app"
    shutil.copy(original[0], binary)
    return binary, record_addresses(binary, instructions(binary)), original[1]


@pytest.mark.parametrize("threads", ["1", "4"])
def test_gcc(copy, threads):
    _, recording, expected = copy
    assert chains(recording, env={"HOTLINE_THREADS": threads}) == expected


@pytest.mark.parametrize("compiler, flags", [
    ("g++", ["-gdwarf-4"]), ("g++", ["-flto"]), ("g++", ["-gsplit-dwarf"]),
    ("g++", ["-gsplit-dwarf", "-gdwarf-4"]), ("clang++", []), ("clang++", ["-gsplit-dwarf"]),
    ("clang++", ["-gline-tables-only", "-fuse-ld=lld"])])
def test_other_forms_of_dwarf(tmp_path, monkeypatch, compiler, flags):
    monkeypatch.chdir(tmp_path)
    recording, expected = prepare(build_inlined(tmp_path, *flags, compiler=compiler))
    assert chains(recording) == expected


@pytest.mark.parametrize("compiler, flags, packer", [
    ("g++", ["-gdwarf-4"], "dwp"), ("g++", ["-gdwarf-5", "-fdebug-types-section"], "llvm-dwp-19"),
    ("clang++", ["-gdwarf-5", "-fdebug-types-section", "-ffunction-sections"], "llvm-dwp-19")])
def test_split_dwarf_of_a_unit_that_is_not_the_first(tmp_path, compiler, flags, packer):
    flags = ["-O2", "-g", "-gsplit-dwarf", *flags]
    source = WORKLOADS / "naming/inlined.cpp"
    run(tool(compiler), *flags, "-Dmain=other", "-c", source, "-o", "first.o", cwd=tmp_path)
    run("objcopy", "--prefix-symbols=first", "--weaken", "first.o", cwd=tmp_path)
    run(compiler, *flags, "-c", source, "-o", "second.o", cwd=tmp_path)
    run(compiler, "-Wl,--build-id", "first.o", "second.o", "-o", "app", cwd=tmp_path)
    recording, expected = prepare(tmp_path / "app")
    assert chains(recording) == expected
    run(tool(packer), "-o", "app.dwp", "first.dwo", "second.dwo", cwd=tmp_path)
    for path in tmp_path.glob("*.dwo"):
        path.unlink()
    assert chains(recording) == expected


@pytest.mark.parametrize("flags", [["-gdwarf-4"], ["-gdwarf-5", "-gz"]])
def test_a_kernel_module(tmp_path, flags):
    module = build_inlined(tmp_path, "-r", "-fno-reorder-functions", "-fno-weak", *flags)
    addresses = instructions(module)
    # LLVM is asked about a linked copy, in which no two sections share addresses.
    linked = tmp_path / "linked"
    run("g++", module, "-o", linked)
    shift = symbols_of(linked)["main"][0] - symbols_of(module)["main"][0]
    expected = expected_chains(linked, [address + shift for address in addresses])
    assert max(map(len, expected)) > 5
    assert chains(record_module(module, addresses)) == expected


@pytest.mark.parametrize("target", ["aarch64", "i386", "armv7"])
def test_a_kernel_module_of_another_processor(tmp_path, target):
    (tmp_path / "a.c").write_text("extern volatile int v; void first(void) { v = 1; }\n"
                                  "static void inner(void) {\n v = 2; }\n"
                                  "void outer(void) { inner(); }\n")
    module = build(tmp_path / "a.ko", "-g", "-r", "-nostdlib", "-fuse-ld=lld",
                   f"--target={target}-linux-gnu", source=tmp_path / "a.c", compiler="clang")
    start, size = symbols_of(module)["outer"]
    found = chains(record_module(module, range(start, start + size)))
    assert [("inner", "a.c:3"), (None, "a.c:4")] in found
    assert {chain[-1] for chain in found} <= {(None, "a.c:4"), (None, False)}


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections(copy, method):
    binary, recording, expected = copy
    run("objcopy", f"--compress-debug-sections={method}", binary)
    assert chains(recording) == expected


def test_dwz(copy, tmp_path):
    binary, recording, expected = copy
    twin = shutil.copy(binary, tmp_path / "twin")
    run(tool("dwz"), "-m", tmp_path / "common", binary, twin)
    assert chains(recording) == expected
    (tmp_path / "store").mkdir()
    (tmp_path / "common").rename(tmp_path / "store/moved")
    assert chains(recording, "--symbol-path", tmp_path / "store") == expected
    assert [chain[-1] for chain in chains(recording)] == [chain[-1] for chain in expected]


def test_lines_remain_when_a_fifo_replaces_the_split_dwarf(tmp_path):
    recording, expected = prepare(build_inlined(tmp_path, "-gsplit-dwarf"))
    (split,) = tmp_path.glob("*.dwo")
    split.unlink()
    os.mkfifo(split)
    assert chains(recording, timeout=60) == [[(None, chain[0][1])] for chain in expected]


@pytest.mark.parametrize("linker", ["bfd", "lld", "mold"])
def test_code_that_the_linker_dropped_lends_no_lines(tmp_path, linker):
    source = tmp_path / "big.c"
    source.write_text("int main() { return 0; }\n"
                      "volatile int v; void dropped() {\n" + "v += 3;\n" * 1000 + "}\n")
    binary = build(tmp_path / "app", "-g", "-pie", "-ffunction-sections", "-Wl,--gc-sections",
                   f"-fuse-ld={linker}", "-O0", source=source)
    start, size = symbols_of(binary)["main"]
    recording = record_addresses(binary, range(start, start + size))
    assert chains(recording) == [[(None, "big.c:1")]] * size
