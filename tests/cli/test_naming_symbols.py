"""Names from one ELF file: symbols, aliases, stubs, stripped code and demangling."""

import lzma
import random
import re

import pytest

from support.naming import (build, names, new_recording, record_addresses, record_functions, script,
                            symbols_of, tool, verdict)
from support.programs import current_perf, run

FUNCTIONS = ["hidden", "exported", "after", "main"]


def assemble(folder, text, *link_flags, prefix="", flags=()):
    (folder / "code.s").write_text(text + "\n")
    run(tool(prefix + "as"), *flags, folder / "code.s", "-o", folder / "code.o")
    run(prefix + "ld", "-shared", "--build-id", *link_flags, folder / "code.o", "-o",
        folder / "code.so")
    return folder / "code.so"


def function(name):
    return f'.type "{name}", @function\n"{name}": .skip 16\n.size "{name}", 16\n'


def stubs_by_objdump(binary, objdump="objdump"):
    listing = run(objdump, "-d", binary).stdout
    return {name: int(address, 16)
            for address, name in re.findall(r"^(\w+) <(\w+@plt)>:", listing, re.M)}


@pytest.mark.parametrize("flags", ["-pie", "-no-pie", "-static", "-fuse-ld=lld", "-fuse-ld=mold",
                                   "-Wl,-z,noseparate-code"])
def test_every_layout_is_named_to_the_last_byte(tmp_path, flags):
    binary = build(tmp_path / "app", flags)
    bounds = [symbols_of(binary)[name] for name in FUNCTIONS]
    addresses = [start for start, _ in bounds] + [start + size - 1 for start, size in bounds]
    assert names(record_addresses(binary, addresses)) == FUNCTIONS * 2


def test_stripped_code_is_grouped_by_function_between_exported_symbols(tmp_path):
    binary = build(tmp_path / "app", "-rdynamic", "-no-pie")
    symbols = symbols_of(binary)
    run("strip", binary)
    bounds = [symbols[name] for name in ("hidden", "exported", "after")]
    recording = record_addresses(binary, [start + at for start, size in bounds
                                          for at in (0, size - 1)])
    hidden, after = (f"app+{symbols[name][0]:#x}" for name in ("hidden", "after"))
    assert names(recording) == [hidden, hidden, "exported", "exported", after, after]
    assert f"{binary} is stripped; install its debug package" in verdict(recording)


def test_mini_debug_info(tmp_path):
    binary = build(tmp_path / "app", "-rdynamic")
    recording = record_functions(binary, FUNCTIONS)
    mini = tmp_path / "mini"
    run("objcopy", "--only-keep-debug", "-N", "exported", "-N", "main", binary, mini)
    mini.write_bytes(lzma.compress(mini.read_bytes()))
    run("objcopy", "--strip-all", "--add-section", f".gnu_debugdata={mini}", binary)
    assert names(recording) == FUNCTIONS


@pytest.mark.parametrize("flags", [[], ["-Wl,-z,now"], ["-Wl,-z,ibtplt"], ["-fuse-ld=lld"],
                                   ["-fuse-ld=lld", "-Wl,-z,force-ibt"], ["-fuse-ld=mold"]])
def test_plt_stubs(tmp_path, flags):
    binary = build(tmp_path / "app", *flags)
    listing = run("objdump", "-d", "--no-show-raw-insn", binary).stdout

    def targets(caller):
        body = listing.split(f"<{caller}>:\n")[1].split("\n\n")[0]
        return [int(target, 16) for target in re.findall(r"(?:call|jmp) +(\w+) <", body)]

    called = names(record_addresses(binary, [target + at for target in targets("hidden")
                                             for at in (0, 5)]))
    assert called == ["strlen@plt"] * 2
    called = set(names(record_addresses(binary, targets("main"))))
    assert {"printf@plt", "system@plt", "indirect@plt"} <= called


def test_plt_of_a_static_program_names_the_indirect_functions(tmp_path):
    binary = build(tmp_path / "app", "-static")
    body = run("objdump", "--disassemble=hidden", binary).stdout
    target = int(re.search(r"call +(\w+) <", body)[1], 16)
    assert names(record_addresses(binary, [target])) == ["strlen@plt"]


@pytest.mark.parametrize("prefix, arch, call, flags, link_flags", [
    ("", "i686", "call {}@PLT", ["--32"], ["-m", "elf_i386"]),
    ("aarch64-linux-gnu-", "aarch64", "bl {}", [], []),
    ("aarch64-linux-gnu-", "aarch64", "bl {}", [], ["-z", "force-bti", "-z", "pac-plt"]),
])
def test_other_architectures(tmp_path, prefix, arch, call, flags, link_flags):
    calls = "\n".join(call.format(name) for name in ("first", "second", "third"))
    binary = assemble(tmp_path, function("own") + calls, *link_flags, prefix=prefix, flags=flags)
    stubs = stubs_by_objdump(binary, prefix + "objdump")
    assert len(stubs) == 3
    addresses = [symbols_of(binary)["own"][0], *(address + 12 for address in stubs.values())]
    addresses.append(min(stubs.values()) - 4)
    recording = record_addresses(binary, addresses, data=new_recording(arch))
    assert names(recording) == ["own", *stubs, ".plt"]


def test_labels_and_nested_symbols(tmp_path):
    binary = assemble(tmp_path, f"""
        outer: .skip 16
        inner_label: .skip 16
        {function("nested")}
        .skip 16
        .size outer, 64
        .skip 16
        unsized: .skip 32
        {function("last")}""")
    start = symbols_of(binary)["outer"][0]
    assert names(record_addresses(binary, range(start + 8, start + 128, 16))) == [
        "outer", "outer", "nested", "outer", "[unknown]", "unsized", "unsized", "last"]


def test_aliases_get_the_name_that_perf_prints(tmp_path):
    chance = random.Random(1)
    text = ""
    for place in range(200):
        for alias in range(chance.randint(2, 4)):
            name = "_" * chance.randrange(3) + f"f{place}_{alias}" + "x" * chance.randrange(3)
            text += chance.choice(["", f".globl {name}\n", f".weak {name}\n"])
            text += chance.choice([f".type {name}, @function\n"] * 3 + [""])
            text += chance.choice([f".size {name}, 16\n"] * 3 + [""]) + f"{name}:\n"
        text += ".skip 16\n"
    binary = assemble(tmp_path, text)
    places = sorted({address for address, _ in symbols_of(binary).values()})
    recording = record_addresses(binary, places[:200])
    theirs = run(current_perf(), "script", "-i", recording, "-F", "ip,sym", "--no-inline").stdout
    assert names(recording) == theirs.split()[1::2]


def test_demangling(tmp_path):
    expected = {
        "f": "f",
        "_Znot_mangled": "_Znot_mangled",
        "_ZN5outer5aloneIiEEvPKc": "outer::alone<int>",
        "_ZN12_GLOBAL__N_14workEv": "(anonymous namespace)::work",
        "_Z5splitv": "split",
        "_Z5splitv.cold": "split",
        "_ZN1AC1Ev": "A::A",
        "_ZN1AC2Ev": "A::A",
        "_Z4areai": "area(int)",
        "_Z4aread": "area(double)",
        "_Z4aread.isra.0": "area(double)",
        "_ZN1B3getEv": "B::get()",
        "_ZNK1B3getEv": "B::get() const",
        "_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE": "core::ptr::drop_in_place<u8>",
        "_ZN3app4main17h0123456789abcdefE.llvm.1234": "app::main",
        "_RNvNtCs1234_7mycrate3foo3bar": "mycrate::foo::bar",
        "_RINvCs1234_7mycrate3maxmE.llvm.99": "mycrate::max::<u32>",
        "_Z2000" + "n" * 2000 + "v": "n" * 2000,
    }
    binary = assemble(tmp_path, "".join(map(function, expected)))
    assert names(record_functions(binary, expected)) == list(expected.values())


def test_a_damaged_binary_never_stops_the_report(tmp_path):
    binary = build(tmp_path / "app", "-g")
    recording = record_functions(binary, FUNCTIONS)
    whole = binary.read_bytes()
    chance = random.Random(2)
    for size in [0, 3, 64, 1000, len(whole) // 2, len(whole) - 1, *[len(whole)] * 30]:
        damaged = bytearray(whole[:size])
        for _ in range(40 if size == len(whole) else 0):
            damaged[chance.randrange(size)] = chance.randrange(256)
        binary.write_bytes(damaged)
        text = script(recording, "-F", "comm,ip,sym,srcline").stdout
        assert len(re.findall(r"^ *app", text, re.M)) >= len(FUNCTIONS)
