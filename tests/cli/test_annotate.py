"""annotate without branch records: samples, source, names and flags."""

import csv
import io
import os
import re
import shutil
import struct
import time

import pytest
from pytest import approx

from support.annotation import annotated, instructions_of, needs_x86, paths_of, the_instruction
from support.branch_trace import PID, branch_event, disassemble
from support.naming import build_id_of, new_recording
from support.perf_data import Event, Recording
from support.programs import WORKLOADS, compile_program, hotline, perf_record, run

pytestmark = needs_x86

BASE = 0x550000000000


class Program:
    """A position-independent program, and recordings that put samples where a test wants them."""

    def __init__(self, path, objdump="objdump"):
        self.path, self.code = path, disassemble(path, objdump=objdump)

    def at(self, function, mnemonic=""):
        return BASE + next(each.address for each in self.code.values()
                           if function in each.function and each.mnemonic.startswith(mnemonic))

    def recording(self, *events, **options):
        data = Recording(*events, **options)
        data.comm(PID, "program")
        data.mmap(PID, BASE, 1 << 20, self.path, build_id=build_id_of(self.path))
        return data

    def sampled(self, *samples):
        """Each sample is (function, mnemonic, period)."""
        data = self.recording()
        for function, mnemonic, period in samples:
            data.sample(PID, self.at(function, mnemonic), period)
        return data.write(self.path.with_suffix(".data"))


def build(folder, source, *flags):
    flags = ("-O1", "-g", "-pie", "-fPIE", *flags)
    return Program(compile_program(source, folder / "program", *flags))


def from_text(folder, name, text, *flags):
    (folder / name).write_text(text)
    return build(folder, folder / name, *flags)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("program"), "branches.c")


@pytest.fixture(scope="module")
def recording(program):
    return program.sampled(("overlap", "idiv", 500), ("overlap", "ret", 50), ("overlap", "ret", 50),
                           ("leaf", "imul", 300), ("nested", "call", 100))


def text_of(recording, *words, **options):
    return hotline("annotate", "-i", recording, *words, **options).stdout


def line_with(text, word):
    return next(line for line in text.splitlines() if word in line)


def test_without_a_symbol_the_hottest_functions_come_in_order(recording):
    assert list(annotated(recording)) == ["overlap", "leaf", "nested"]
    assert re.findall(r"<(\w+)>:", text_of(recording)) == ["overlap", "leaf", "nested"]
    assert list(annotated(recording, "--percent-limit", "30")) == ["overlap", "leaf"]
    assert list(annotated(recording, "-S", "nested,leaf")) == ["leaf", "nested"]
    assert list(annotated(recording, "-s", "leaf", "-d", "program")) == ["leaf"]


def test_json_has_objdumps_instructions_and_null_for_what_is_unknown(program, recording):
    function = annotated(recording, "overlap")["overlap"]
    assert list(instructions_of(function)) == [
        address for address, each in program.code.items() if each.function == "overlap"]
    assert (function["ipc"], function["coverage"], function["paths"]) == (None, None, [])
    assert (function["samples"], function["percent"]) == (3, 60)
    divide = the_instruction(function, "idiv")
    assert (divide["samples"], divide["ipc"], divide["cycles"]) == (1, None, None)
    assert "the dividing line" in function["sources"][divide["source"]]["chain"][0]["text"]


@pytest.mark.parametrize("words, title, figure", [
    ((), "Percent", "83.33"), (("--percent-type", "local-hits"), "Percent", "33.33"),
    (("--percent-type", "global-period"), "Percent", "50.00"),
    (("--percent-type", "global-hits"), "Percent", "20.00"),
    (("-n",), "Samples", "1"), (("--show-total-period",), "Period", "500")])
def test_the_first_column(recording, words, title, figure):
    text = text_of(recording, "overlap", *words)
    assert text.split()[:2] == [title, "|"]
    assert line_with(text, "idiv").split()[0] == figure


def test_stdio2_adds_jump_marks(recording):
    marked, plain = (text_of(recording, layout, "nested") for layout in ("--stdio2", "--stdio"))
    assert re.search(r"→ call +[0-9a-f]+ <leaf>", marked) and "← ret" in marked
    for target in re.findall(r"[↑↓] j\w+ +([0-9a-f]+) <nested\+", marked):
        assert f"» {target}:" in marked
    assert "↑" in marked and not set(plain) & set("↑↓→←»")


def test_source_lines_and_their_summary(recording):
    assert "the dividing line" in text_of(recording, "overlap")
    assert "branches.c" not in text_of(recording, "overlap", "--no-source")
    number = 1 + next(at for at, line in enumerate((WORKLOADS / "branches.c").open())
                      if "the dividing line" in line)
    text = text_of(recording, "overlap", "-l", "--no-source")
    assert line_with(text, "83.33").split() == ["83.33", f"branches.c:{number}"]
    assert line_with(text, "idiv").endswith(f"// branches.c:{number}")
    assert f"{WORKLOADS}/branches.c:{number}" in text_of(recording, "overlap", "-P")


def test_intel_syntax(recording):
    assert "%" not in "".join(each["text"] for each in
                              annotated(recording, "-M", "intel")["overlap"]["instructions"])


def test_loops_are_named_without_branch_records(recording):
    loops = annotated(recording)["nested"]["loops"]
    assert [(loop["depth"], loop["percent"], loop["cycles_per_iteration"]) for loop in loops] == [
        (1, 100, None), (2, 100, None)]
    assert "Iterations" not in line_with(text_of(recording, "nested"), "Hot loop")


def test_csv_has_a_row_for_each_instruction(recording):
    rows = list(csv.DictReader(io.StringIO(text_of(recording, "overlap", "--format", "csv"))))
    function = annotated(recording)["overlap"]
    assert [(row["address"], row["text"], float(row["percent"]), row["ipc"]) for row in rows] == [
        (each["address"], each["text"], approx(each["percent"], abs=1e-4), "")
        for each in function["instructions"]]


def test_a_function_that_is_only_inlined_is_shown_where_it_was_inlined(recording):
    text = text_of(recording, "scramble")
    assert "scramble is inlined in leaf" in text and "the inlined line" in text
    assert "imul" in text and not re.search(r": +ret", text)
    function = annotated(recording, "scramble")["leaf"]
    chain = function["sources"][the_instruction(function, "imul")["source"]]["chain"]
    assert [level["function"] for level in chain] == ["scramble", "leaf"]
    listed = re.findall(r":   ([0-9a-f]+):", text)
    assert [each["address"][2:] for each in function["instructions"] if "inlined" in each] == listed
    table = text_of(recording, "scramble", "--format", "csv")
    assert listed and re.findall(r",0x([0-9a-f]+),", table) == listed


def test_a_source_file_that_cannot_be_read_is_named(recording, tmp_path):
    note = r"Cannot read \S+\.c; --prefix"
    assert re.search(note, text_of(recording, "leaf", "--prefix", tmp_path))
    assert not re.search(note, text_of(recording, "leaf"))


@pytest.mark.parametrize("words, status, message", [
    (("overlpa",), 1, "did you mean 'overlap'"), (("scrambel",), 1, "did you mean 'scramble'"),
    (("-d", "porgram"), 1, "did you mean 'program'"), (("--percent-limit", "90"), 1, "reaches"),
    (("--pid", "1"), 1, "no sample matches"), (("a", "b"), 2, "one function"),
    (("-M", "arm"), 2, "att, intel"), (("--percent-limit", "nan"), 2, "0 to 100"),
    (("leaf", "-S", "main"), 2, "not both"), (("zzz", "-d", "program"), 1, "'zzz' in program"),
    (("--data-type",), 2, "--data-type"), (("--prefix-strip", "1"), 2, "needs --prefix")])
def test_one_line_names_what_is_wrong(recording, words, status, message):
    result = hotline("annotate", "-i", recording, *words, status=status)
    assert result.stdout == "" and message in result.stderr and result.stderr.count("\n") == 1


def test_a_recording_without_samples_is_a_result(tmp_path):
    recording = Recording().write(tmp_path / "perf.data")
    assert annotated(recording) == {}
    assert "no samples" in hotline("annotate", "-i", recording).stderr


def test_events_come_in_turn_or_side_by_side(program, tmp_path):
    data = program.recording(Event("cycles"), Event("cache-misses", config=3))
    data.sample(PID, program.at("overlap", "idiv"))
    data.sample(PID, program.at("overlap", "ret"), event=1)
    data.sample(PID, program.at("leaf"), event=1, period=1)
    recording = data.write(tmp_path / "perf.data")
    assert re.findall(r" for (.*) \(\d+ samples", text_of(recording)) == [
        "cycles", "cache-misses", "cache-misses"]
    grouped = text_of(recording, "--group", "overlap")
    assert line_with(grouped, "idiv").split()[:2] == ["100.00", "0.00"]
    divide = the_instruction(annotated(recording)["overlap"], "idiv")
    assert [event["samples"] for event in divide["events"]] == [1, 0]
    data.group(0, 2)
    assert text_of(data.write(recording), "overlap") == grouped


def test_moved_and_changed_sources(tmp_path):
    (tmp_path / "old").mkdir()
    source = shutil.copy(WORKLOADS / "branches.c", tmp_path / "old")
    program = build(tmp_path, source)
    recording = program.sampled(("overlap", "idiv", 1))
    assert "newer" not in text_of(recording)

    os.utime(source, (0, program.path.stat().st_mtime + 5))
    assert f"{source} is newer than the binary" in text_of(recording)
    assert annotated(recording)["overlap"]["newer_sources"] == [source]

    (tmp_path / "old").rename(tmp_path / "new")
    assert "branches.c:" in text_of(recording) and "dividing" not in text_of(recording)
    assert "dividing" in text_of(recording, "--prefix", tmp_path / "new",
                                 "--prefix-strip", len(tmp_path.parts))

    root = tmp_path / "root"
    shutil.copytree(tmp_path / "new", f"{root}{tmp_path}/old")
    shutil.move(program.path, f"{root}{tmp_path}")
    assert "is missing" in hotline("annotate", "-i", recording, status=1).stderr
    assert "dividing" in text_of(recording, "--symfs", root)


@pytest.mark.parametrize("start, ending", [("", "\r\n"), ("\ufeff", "\n"), ("", "\r")])
def test_source_as_editors_save_it(tmp_path, start, ending):
    text = start + ending.join(["int main(void) {", "\treturn 7; /* \x1b[2J */", "}"])
    recording = from_text(tmp_path, "saved.c", text, "-O0").sampled(("main", "", 1))
    shown = re.findall(r"saved.c:\d+  (.*)", text_of(recording))
    assert shown == ["int main(void) {", r"return 7; /* \x1b[2J */", "}"]


def test_a_long_source_line_is_cut_between_characters(tmp_path):
    text = "int main(void) {} /* " + "é" * 300 + " */"
    recording = from_text(tmp_path, "long.c", text).sampled(("main", "", 1))
    assert "éé...\n" in text_of(recording)
    assert annotated(recording)["main"]["sources"][0]["chain"][0]["text"].endswith("éé")


def test_a_source_path_is_read_only_if_it_is_a_regular_file(tmp_path):
    recording = from_text(tmp_path, "piped.c", "int main(void) {}").sampled(("main", "", 1))
    (tmp_path / "piped.c").unlink()
    os.mkfifo(tmp_path / "piped.c")
    assert "piped.c:1\n" in text_of(recording, timeout=60)


def test_cpp_names_may_be_shortened(tmp_path):
    program = from_text(tmp_path, "names.cpp", """
        namespace geo {
        template <class T> struct Box { [[gnu::noipa]] T area(T x) { return x; } };
        }
        template <class T> [[gnu::noipa]] bool operator==(geo::Box<T>, int) { return true; }
        using geo::Box;
        int main() { return Box<int>().area(Box<char>().area(Box<long>() == 0)); }""")
    recording = program.sampled(("BoxIiE", "", 2), ("BoxIcE", "", 1), ("main", "", 1),
                                ("_Zeq", "", 1))
    assert list(annotated(recording, "operator==")) == ["operator==<long>"]
    for name in ("area", "Box::area", "geo::Box::area"):
        assert list(annotated(recording, name)) == ["geo::Box<int>::area", "geo::Box<char>::area"]
    for name in ("Box<char>::area", "_ZN3geo3BoxIcE4areaEc"):
        assert list(annotated(recording, name)) == ["geo::Box<char>::area"]
    assert "<geo::Box<int>::area>" in text_of(recording, "main")


@pytest.mark.parametrize("flag, name", [("-fplt", "puts@plt"), ("-fno-plt", "puts")])
def test_calls_into_libraries_have_names(tmp_path, flag, name):
    source = 'int puts(const char*); int main() { puts("a"); }'
    program = from_text(tmp_path, "calls.c", source, flag)
    call = the_instruction(annotated(program.sampled(("main", "", 1)))["main"], "call")
    assert call["target_name"] == name and call["text"].endswith(f"<{name}>")


def test_stripped_code_is_annotated_within_its_unwind_bounds(program, tmp_path):
    stripped = Program(shutil.copy(program.path, tmp_path / "stripped"))
    run("strip", stripped.path)
    ((name, function),) = annotated(stripped.sampled(("overlap", "idiv", 1))).items()
    assert name == f"stripped+{program.at('overlap') - BASE:#x}"
    assert the_instruction(function, "idiv")["samples"] == 1


def test_unreadable_code_is_passed_over_and_told(program, tmp_path):
    data = program.recording()
    data.mmap(PID, 0x1000, 0x1000, "/absent/library.so")
    data.sample(PID, 0x1010, period=3)
    data.sample(PID, program.at("leaf"), period=1)
    recording = data.write(tmp_path / "perf.data")
    result = hotline("annotate", "-i", recording)
    assert "<leaf>:" in result.stdout and "passed over 75.00% in library.so" in result.stderr
    assert hotline("annotate", "-i", recording, "-q").stderr == ""


def test_jit_code_comes_from_the_jitdump_of_its_time(tmp_path):
    def code_load(when, name, code):
        body = struct.pack("<IIQQQQ", PID, PID, 0x7000, 0x7000, len(code), when)
        body += name + b"\0" + code
        return struct.pack("<IIQ", 0, 16 + len(body), when) + body

    dump = tmp_path / f"jit-{PID}.dump"
    dump.write_bytes(struct.pack("<IIIIIIQQ", 0x4A695444, 1, 40, 62, 0, PID, 0, 0)
                     + code_load(10**9, b"first", bytes.fromhex("ffc0c3"))
                     + code_load(2 * 10**9, b"second", bytes.fromhex("31c0ebfc")))
    data = Recording(Event(clock_id=time.CLOCK_MONOTONIC))
    data.mmap(PID, 0x1000, 0x1000, dump)
    data.mmap(PID, 0x7000, 0x1000, "//anon")
    data.sample(PID, 0x7002, time=10**9 + 5000)
    data.sample(PID, 0x7000, time=3 * 10**9)
    found = {name: [(each["address"], each["text"].split()[0], each["samples"])
                    for each in function["instructions"]]
             for name, function in annotated(data.write(tmp_path / "perf.data")).items()}
    assert found == {"first": [("0x7000", "inc", 0), ("0x7002", "ret", 1)],
                     "second": [("0x7000", "xor", 1), ("0x7002", "jmp", 0)]}


def test_kernel_code_comes_from_vmlinux_wherever_it_was_loaded(tmp_path):
    image = Program(compile_program("branches.c", tmp_path / "image", "-O1", "-g", "-no-pie"))
    start = 0xFFFFFFFF9A000000
    divide = start + image.at("overlap", "idiv") - image.at("_init")
    data = new_recording(host="elsewhere")
    data.mmap(-1, start, 1 << 24, "[kernel.kallsyms]_init", offset=start,
              build_id=build_id_of(image.path))
    data.sample(PID, divide)
    recording = data.write(tmp_path / "perf.data")
    assert "kernel" in hotline("annotate", "-i", recording, status=1).stderr
    assert "absent" in hotline("annotate", "-i", recording, "-k", "absent", status=1).stderr
    text = text_of(recording, "-k", image.path)
    assert line_with(text, "idiv").split()[:3] == ["100.00", ":", f"{divide:x}:"]
    assert "the dividing line" in text


def test_a_name_in_both_the_program_and_the_kernel_shows_both(program, tmp_path):
    image = Program(compile_program("branches.c", tmp_path / "image", "-O0", "-no-pie"))
    start = 0xFFFFFFFF9A000000
    data = program.recording()
    data.mmap(-1, start, 1 << 24, "[kernel.kallsyms]_init", offset=start,
              build_id=build_id_of(image.path))
    data.sample(PID, start + image.at("overlap") - image.at("_init"), period=2)
    data.sample(PID, program.at("overlap"), period=1)
    recording = data.write(tmp_path / "perf.data")
    assert re.findall(r"Disassembly of (\S+)", text_of(
        recording, "overlap", "--symbol-path", tmp_path)) == ["[kernel.kallsyms]", "program"]
    assert re.findall(r"Disassembly of (\S+)", text_of(recording, "overlap")) == ["program"]


def test_aarch64_on_any_host(tmp_path):
    (tmp_path / "arm.s").write_text("""
        .globl _start; .type _start, %function
        _start: mov x0, #9
        1: bl work; subs x0, x0, #1; b.ne 1b; ret
        .size _start, .-_start; .type work, %function
        work: fmla v0.4s, v1.4s, v2.4s; ldaddal w0, w1, [x2]; cbz x1, 2f; ptrue p0.b
        2: ret
        .size work, .-work\n""")
    run("aarch64-linux-gnu-as", "-march=armv8.2-a+sve", "arm.s", "-o", "arm.o", cwd=tmp_path)
    run("aarch64-linux-gnu-ld", "-pie", "--build-id", tmp_path / "arm.o", "-o", tmp_path / "arm")
    program = Program(tmp_path / "arm", objdump="aarch64-linux-gnu-objdump")
    call, work, ret = program.at("_start", "bl"), program.at("work"), program.at("work", "ret")
    data = program.recording(branch_event(), arch="aarch64")
    data.sample(PID, work, branches=[(ret, call + 4, 10), (call, work, 1)])
    functions = annotated(data.write(tmp_path / "perf.data"))
    assert [each["text"].split()[0] for each in functions["work"]["instructions"]] == [
        "fmla", "ldaddal", "cbz", "ptrue", "ret"]
    assert paths_of(functions["work"]) == {(work - BASE, ret - BASE): (5, 1, 10)}
    assert the_instruction(functions["_start"], "bl")["target_name"] == "work"


def test_samples_per_instruction_equal_perfs_on_a_live_recording(tmp_path):
    program = from_text(tmp_path, "spin.c", """
        volatile unsigned sink = 1;
        int main(void) { for (int i = 0; i < 30000000; ++i) sink = i / (sink | 1); }""")
    recording = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", "-F", 5000, program.path)

    def samples(text):
        return re.findall(r"^ *([1-9]\d*) +: +([0-9a-f]+):", text, re.MULTILINE)

    theirs = samples(run("perf", "annotate", "--stdio", "-n", "-i", recording, "main").stdout)
    assert theirs and samples(text_of(recording, "--stdio", "-n", "main")) == theirs
