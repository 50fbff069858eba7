"""Small files that claim, or add up to, something huge cost little time and memory."""

import json
import lzma
import resource
import struct

import pytest

from fuzz import extremes
from fuzz.extremes import MANY
from fuzz.formats import ENVIRONMENT, FORMATS, METRIC_XML, jit_dump, prepare
from fuzz.recordings import JIT
from support import perf_data as pd
from support.programs import SANITIZED, hotline

REPORT, PAGE = "report --stdio -i input", "html -o - -i input"


def confine():
    # ASan reserves terabytes of addresses and is slow, so there only the results are checked.
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # Ends a hang; far above any run.


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits")
    prepare(path)
    return path


def read(folder, contents, command, status=0, path="input"):
    before = (folder / path).read_bytes() if (folder / path).exists() else b""
    (folder / path).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    result = hotline(*command.split(), cwd=folder, env={**ENVIRONMENT, "HOTLINE_THREADS": "2"},
                     preexec_fn=confine, status=status)
    (folder / path).write_bytes(before)
    return result


@pytest.mark.parametrize("make, command, text", [
    (extremes.huge_cpu_lists, REPORT, "100.00%"),
    (extremes.huge_cpu_numbers, REPORT + " -s cpu,node,core", "4294967294"),
    (extremes.groups_of_everything, REPORT, "of event 'e0'"),
    (extremes.group_by_functions, REPORT + " -g none", "of event 'e3999'"),
    (extremes.chain_of_forks, REPORT + " -s dso", "[unknown]"),
    (extremes.nested_mappings, REPORT + " -s dso", "app"),
    (extremes.kernel_symbols_of_one_name, REPORT, "[k] bpf"),
    (extremes.centuries, PAGE, "</html>"),
    (extremes.long_waits, PAGE, "</html>"),
    (extremes.deep_stacks, "export --format=svg -o - -i input", "</svg>"),
    (extremes.long_name_in_many_rows, REPORT + " -s comm", " " + "n" * 256 + "\n"),
    (extremes.events_in_text, REPORT, "of event 'e7999'"),
    (extremes.nested_names, REPORT, "_RNvB_1a"),
], ids=lambda value: getattr(value, "__name__", ""))
def test_an_extreme_file_is_read(folder, make, command, text):
    assert text in read(folder, make(), command).stdout


@pytest.mark.parametrize("make, command, cause", [
    (extremes.compression_bomb, REPORT, "expands more than"),
    (extremes.deep_folded_stack, REPORT, "a stack of more than 16384 frames"),
    (extremes.deep_inlining, REPORT, "a stack of more than 16384 frames"),
    (lambda: extremes.centuries(2**64 - 1), PAGE, "beyond 146 years"),
    (lambda: extremes.events_in_text(MANY), REPORT, "more than 8192 events"),
    (extremes.many_gpus, PAGE, "more than 256 GPUs"),
    (extremes.many_engines, PAGE, "more than 256 engines"),
    (extremes.events_without_counts, "stat report -i input", "fewer than one in 256"),
    (extremes.huge_cpu_maps, "stat report -i input", "list of CPUs is damaged"),
    (lambda: f"name, utilization.gpu [%]\n{'n' * 10**6}, 5\n", "gpu report input", "over 1024"),
    (lambda: '{"begin_ns":' + "[" * 10**6, "gpu report input", "no whole sample"),
    (lambda: '{"period":' * 10**5, "gpu report input", "no whole sample"),
    (lambda: '{"interval":1,"metric-value":' + "[" * 10**6 + "]" * 10**6 + "}",
     "html -o - -i jit.data --stat input", "neither"),
], ids=lambda value: getattr(value, "__name__", ""))
def test_an_extreme_file_is_refused(folder, make, command, cause):
    message = read(folder, make(), command, status=1).stderr
    assert cause in message and message.count("\n") == 1


@pytest.mark.parametrize("expression, cause", [
    ("(" * 10**5, "nested more than 200 deep"), ("-" * 10**5, "nested more than 200 deep"),
    ("+".join(f"e{number}" for number in range(10**5)), "more than 1000 events")], ids=range(3))
def test_extreme_metrics(folder, expression, cause):
    table = json.dumps([{"MetricName": "mine", "MetricExpr": expression}])
    assert cause in read(folder, table, FORMATS["metric_table"].uses[0], status=1).stderr


def test_extreme_metric_xml(folder):
    form = FORMATS["metric_xml"]
    deep = METRIC_XML.replace("</set>", "<a>" * 10**6 + "</a>" * 10**6 + "</set>")
    assert "GpuBusy" in read(folder, deep, form.uses[0], path=form.path).stdout
    wide = METRIC_XML.replace("</set>", '<counter equation="1"/>' * 10**5 + "</set>")
    assert "more than 1024 counters" in read(folder, wide, form.uses[0], 1, form.path).stderr


def test_jit_code_with_many_lines_that_moves_often(folder):
    lines = pd.words(JIT, MANY) + (pd.words(JIT, 7) + b"a.js\0") * MANY
    dump = jit_dump((2, 3, lines), (0, 3, pd.words(0, JIT, JIT, 8, 1) + b"first\0" + bytes(8)),
                    *[(1, 4, pd.words(0, JIT, JIT, JIT, 8, 1))] * MANY)
    form = FORMATS["jit_dump"]
    assert "a.js:7" in read(folder, dump, form.uses[-2], path=form.path).stdout


def with_section(elf, name, contents, flags=0):
    """Gives the file's section .comment another name and new contents."""
    raw = bytearray(elf)
    table, count, names_row = struct.unpack_from("<Q12xHH", raw, 40)
    start, size = struct.unpack_from("<QQ", raw, table + 64 * names_row + 24)
    names = raw[start:start + size]
    row = next(row for row in range(table, table + 64 * count, 64)
               if names[struct.unpack_from("<I", raw, row)[0]:].startswith(b".comment\0"))
    names = names.replace(name + b"\0", b"x" * len(name) + b"\0") + name + b"\0"
    struct.pack_into("<QQ", raw, table + 64 * names_row + 24, len(raw), len(names))
    struct.pack_into("<IIQQQQ", raw, row, size, 1, flags, 0, len(raw) + len(names), len(contents))
    return raw + names + contents


@pytest.mark.parametrize("packed", [extremes.zstd_zeros(15 << 30), b"false"], ids=["bomb", "false"])
def test_a_section_that_claims_gigabytes_is_not_read(folder, packed):
    section = struct.pack("<IIQQ", 2, 0, 15 << 30, 1) + packed
    elf = with_section((folder / "root/app").read_bytes(), b".debug_info", section, flags=0x800)
    assert "small::sum" in read(folder, elf, FORMATS["elf"].uses[-2], path="root/app").stdout


def test_sections_that_all_claim_the_same_bytes(folder):
    raw = with_section((folder / "root/app").read_bytes(), b".plt", b"\xff\x25stub.." * MANY)
    table, count = struct.unpack_from("<Q12xH", raw, 40)
    rows = [raw[at:at + 64] for at in range(table, table + 64 * count, 64)]
    stubs = max(rows, key=lambda row: struct.unpack_from("<Q", row, 32))
    struct.pack_into("<Q", raw, 40, len(raw))
    struct.pack_into("<H", raw, 60, count + MANY)
    elf = raw + b"".join(rows) + stubs * MANY
    command = "annotate --stdio -i program.data --symfs root"
    assert "small::sum" in read(folder, elf, command, path="root/app").stdout


def test_a_bomb_in_place_of_packed_symbols_is_not_read(folder):
    # 1 MiB of zeros in one LZMA2 chunk, which sets all of the decoder's state and so can repeat.
    stream = lzma.compress(bytes(1 << 20), check=lzma.CHECK_NONE, preset=0)
    chunk = stream[24:24 + 6 + int.from_bytes(stream[27:29], "big") + 1]
    elf = with_section((folder / "root/app").read_bytes(), b".gnu_debugdata",
                       stream[:24] + chunk * 1000)
    assert "small::sum" in read(folder, elf, FORMATS["elf"].uses[-2], path="root/app").stdout


@pytest.mark.skipif(SANITIZED, reason="ASan cannot start under a limit on addresses")
def test_a_failed_allocation_is_one_line(folder):
    (folder / "names").write_text("".join(f"a;{number:x} 1\n" for number in range(500_000)))
    result = hotline("report", "--stdio", "-i", folder / "names", env={"HOTLINE_THREADS": "1"},
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (96 << 20,) * 2),
                     status=1)
    assert result.stderr.startswith("hotline: out of memory") and result.stderr.count("\n") == 1
