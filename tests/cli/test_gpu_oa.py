"""gpu report on OA recordings, against known truth and against i915-perf-reader."""

import csv
import io
import json
import random
import re
import shutil
import struct
import tarfile
import xml.etree.ElementTree as xml
from dataclasses import replace

import pytest

from bench.inputs.oa_writer import (BDW, DG2, HSW, ICL, LNL, MTL, MTL_MEDIA, NO_CONTEXT, SKL, TGL,
                                    Writer)
from support.programs import BUILD, HOTLINE, ROOT, hotline, hotline_json, run, shared

# The reference halves DG2's times, which is right only with the rate that old recorders store.
OLD_DG2 = replace(DG2, stores_stamp_rate=False)
GUID = "00000000-1111-2222-3333-444444444444"
DEFINITIONS = f"""<metrics><set name="Own set" symbol_name="Own" hw_config_guid="{GUID}">
<counter symbol_name="GpuTime" name="Time" data_type="uint64" units="ns"
  equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
<counter symbol_name="Clocks" name="Clocks" data_type="uint64" units="cycles"
  equation="GPU_CLOCK 0 READ"/>
<counter symbol_name="AvgGpuCoreFrequency" name="Frequency" data_type="uint64" units="hz"
  equation="$Clocks 1000000000 UMUL $GpuTime UDIV"/>
<counter symbol_name="GpuBusy" name="Busy" data_type="float" units="percent"
  equation="A 0 READ 100 UMUL $Clocks FDIV"/>
<counter symbol_name="PerBank" name="Bank" data_type="float" units="events"
  equation="A 0 READ $L3BankTotalCount FDIV"/>
<counter symbol_name="PerEu" name="EU" data_type="uint64" units="events"
  equation="A 0 READ $EuCoresTotalCount UDIV"/>
<counter symbol_name="Absent" name="Absent" data_type="uint64" units="events"
  equation="A 1 READ" availability="$SliceMask 2 AND"/>
</set></metrics>"""


@pytest.fixture
def own(tmp_path):
    """Flags that select the definitions above, which are found by their GUID."""
    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/oa-own.xml").write_text(DEFINITIONS)
    return "--metrics-dir", tmp_path / "metrics"


@pytest.fixture(scope="module")
def igt_metrics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("igt")
    with tarfile.open(shared("corpus/gpu/oa-metrics.tar.xz")) as archive:
        archive.extractall(folder)
    return folder / "oa-metrics"


def begin(gpu=TGL, symbol="Own", guid=GUID, topology=True, **options):
    writer = Writer(io.BytesIO(), gpu, **options)
    writer.header(symbol, guid, topology)
    return writer


def saved(writer, folder):
    path = folder / "oa.record"
    path.write_bytes(writer.file.getvalue())
    return path


def steady(writer, seconds, contexts=lambda second: 1, correlates=True):
    """A report each second, at 1 GHz and 75% busy."""
    step = writer.step(writer.gpu.timestamp_hz, 10**9, {"A0": 750_000_000})
    for second in range(seconds + 1):
        if second:
            writer.advance(step)
        if correlates:
            writer.correlate()
        writer.report(contexts(second))
    return writer


def varied(writer, reports, switch_chance=0.2):
    """Random short intervals. Returns each one's context, CPU times and counts."""
    rng = random.Random(reports)
    writer.correlate(-100)
    truth, context = [], 1
    for number in range(reports):
        writer.report(context, 1 << rng.randrange(7))
        if number % 700 == 699:
            writer.correlate(5)
        if number + 1 == reports:
            break
        ticks, cycles = rng.randrange(1, 20_000), rng.randrange(10**6, 2 * 10**6)
        counts = {name: rng.randrange(10**6) for name in writer.names}
        start = writer.cpu_time()
        writer.advance(writer.step(ticks, cycles, counts))
        truth.append((context, start, writer.cpu_time(),
                      {"GPU_TIME": ticks, "GPU_CLOCK": cycles, **counts}))
        if rng.random() < switch_chance:
            context = rng.choice([1, 0x20, 0x1234, NO_CONTEXT])
    writer.correlate(100)
    return truth


def spans_of(path, *flags):
    return hotline_json("gpu", "report", path, *flags)["spans"]


def reference(*words):
    if not shutil.which("i915-perf-reader"):
        pytest.skip("i915-perf-reader is not installed")
    return run("i915-perf-reader", *words).stdout


def differing_counters(ours, theirs):
    """Lines may differ only in the value of a counter."""
    for our_line, their_line in zip(ours.splitlines(), theirs.splitlines(), strict=True):
        if our_line != their_line:
            assert our_line.split(":")[0] == their_line.split(":")[0]
            yield our_line.split(":")[0].strip()


@pytest.mark.parametrize("gpu, name", [
    (HSW, "hsw"), (BDW, "bdw"), (SKL, "sklgt2"), (ICL, "icl"), (TGL, "tglgt2"),
    (replace(SKL, pci_id=0x5A84), "bxt"), (replace(TGL, pci_id=0x46A6), "adl")])
def test_text_equals_the_reference_for_every_set(gpu, name, igt_metrics, tmp_path):
    for node in xml.parse(igt_metrics / f"i915/oa-{name}.xml").iter("set"):
        equations = {c.get("symbol_name"): c.get("equation") for c in node.iter("counter")}
        # Where an equation goes below zero, the reference wraps around 2^64.
        subtracting = {symbol for symbol, text in equations.items() if "SUB" in text}
        subtracting |= {symbol for symbol, text in equations.items()
                        if subtracting & set(re.findall(r"\$(\w+)", text))}
        writer = begin(gpu, node.get("symbol_name"), node.get("hw_config_guid"))
        varied(writer, 12)
        words = ["-c", "all", "-r", saved(writer, tmp_path)]
        ours = hotline("gpu", "report", "--metrics-dir", igt_metrics, *words).stdout
        assert set(differing_counters(ours, reference(*words))) <= subtracting


@pytest.mark.parametrize("flags", [[], ["-r"], ["-c", "list"], ["-c", "GpuBusy,GpuTime", "-r"],
                                   ["--counters", "all", "--reports"]])
@pytest.mark.parametrize("gpu", [TGL, OLD_DG2], ids=["tgl", "dg2"])
def test_installed_definitions_give_the_reference_s_bytes(gpu, flags, tmp_path):
    if not (BUILD / "oa-metrics").exists():
        pytest.skip("the metric definitions were not fetched")
    writer = begin(gpu, "RenderBasic", GUID)
    varied(writer, 1500, switch_chance=0.01)
    path = saved(writer, tmp_path)
    assert hotline("gpu", "report", path, *flags).stdout == reference(path, *flags)


@pytest.mark.parametrize("gpu, driver", [
    (HSW, "i915"), (BDW, "i915"), (TGL, "i915"), (TGL, "xe"), (DG2, "i915"), (MTL, "xe"),
    (MTL_MEDIA, "i915"), (MTL_MEDIA, "xe"), (LNL, "xe")])
@pytest.mark.parametrize("switch_chance", [0.3, 0.001])
def test_raw_counts_and_times_are_true_in_every_layout(gpu, driver, switch_chance, tmp_path):
    writer = begin(gpu, driver=driver, ticks=(1 << 36) - 9_000_000)
    truth = varied(writer, 1800, switch_chance)
    spans = spans_of(saved(writer, tmp_path), "-c", "raw", "-r")
    reports = [(span, report) for span in spans for report in span["reports"]]
    for (span, report), (context, start, end, counts) in zip(reports, truth, strict=True):
        if gpu is HSW:
            context = NO_CONTEXT
            del counts["GPU_CLOCK"]
        assert (span["context"], report["counters"]) == (context, counts)
        assert abs(report["cpu_begin_ns"] - start) <= 2 and abs(report["cpu_end_ns"] - end) <= 2
    for span, following in zip(spans, spans[1:]):
        assert span["context"] != following["context"]
        assert span["cpu_end_ns"] == following["cpu_begin_ns"]
    for span in spans:
        assert span["counters"] == {name: sum(r["counters"][name] for r in span["reports"])
                                    for name in span["counters"]}


@pytest.mark.parametrize("gpu", [TGL, MTL, OLD_DG2], ids=["tgl", "mtl", "old-dg2"])
@pytest.mark.parametrize("seconds", [5, 400, 4000])
def test_a_long_span_outlasts_every_wrap_and_overflow(gpu, seconds, own, tmp_path):
    writer = steady(begin(gpu), seconds)
    [span] = spans_of(saved(writer, tmp_path), *own)
    assert span["cpu_end_ns"] - span["cpu_begin_ns"] == seconds * 10**9
    assert span["counters"] == {
        "GpuTime": seconds * 10**9, "Clocks": seconds * 10**9, "AvgGpuCoreFrequency": 10**9,
        "GpuBusy": 75, "PerBank": None, "PerEu": seconds * 750_000_000 // (gpu.subslices * 16)}


@pytest.mark.parametrize("gpu, driver", [(TGL, "i915"), (DG2, "i915"), (LNL, "xe")])
@pytest.mark.parametrize("points", ["each second", "ends", "all first", "all last"])
def test_cpu_times_run_on_through_timestamp_wraps(gpu, driver, points, tmp_path):
    writer = begin(gpu, driver=driver, ticks=(1 << 32) - 5)
    length = 500 * gpu.timestamp_hz
    for ahead in {"ends": [0], "all first": [0, length]}.get(points, []):
        writer.correlate(ahead)
    steady(writer, 500, lambda second: second, correlates=points == "each second")
    for ahead in {"ends": [0], "all last": [-length, 0]}.get(points, []):
        writer.correlate(ahead)
    times = [span["cpu_begin_ns"] for span in spans_of(saved(writer, tmp_path), "-c", "raw")]
    assert times == [10**12 + second * 10**9 for second in range(500)]


def test_counts_across_a_gap_that_hides_wraps_are_unknown(own, tmp_path):
    for gap in (10, 1000):
        writer = steady(begin(), 2)
        writer.record(3)
        writer.advance(writer.step(gap * TGL.timestamp_hz, gap * 10**9, {}))
        steady(writer, 2, lambda second: 2)
        first, second = spans_of(saved(writer, tmp_path), *own, "-r")
        assert first["counters"]["GpuTime"] == (2 + gap) * 10**9
        assert [r["counters"]["GpuBusy"] for r in first["reports"]] == [75, 75, None]
        assert first["counters"]["Clocks"] is None
        assert (second["cpu_end_ns"], second["counters"]["GpuBusy"]) == (writer.cpu_time(), 75)


@pytest.mark.parametrize("tail", [b"", bytes(4096)], ids=["cut", "zeros"])
def test_a_damaged_end_loses_only_itself(tail, own, tmp_path):
    path = saved(steady(begin(), 9), tmp_path)
    path.write_bytes(path.read_bytes() + tail if tail else path.read_bytes()[:-100])
    result = hotline("gpu", "report", path, *own, "-c", "GpuTime")
    assert f"GpuTime: {(9 if tail else 8) * 10**9}\n" in result.stdout
    assert "cut off or damaged" in result.stderr


def test_every_cut_gives_a_result_or_one_line(tmp_path):
    path = saved(steady(begin(), 2), tmp_path)
    whole = path.read_bytes()
    for size in range(0, len(whole), 41):
        path.write_bytes(whole[:size])
        result = hotline("gpu", "report", path, "-c", "raw", "-r", status=None)
        assert result.returncode == 0 or (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_few_correlation_points(tmp_path):
    writer = steady(begin(), 3, correlates=False)
    path = saved(writer, tmp_path)
    [span] = spans_of(path, "-c", "raw")
    assert (span["cpu_begin_ns"], span["counters"]["GPU_CLOCK"]) == (None, 3 * 10**9)
    assert "Time: CPU=unknown GPU=0x" in hotline("gpu", "report", path).stdout
    writer.correlate()
    [span] = spans_of(saved(writer, tmp_path), "-c", "raw")
    assert (span["cpu_begin_ns"], span["cpu_end_ns"]) == (10**12, 10**12 + 3 * 10**9)


def test_no_reports_is_no_result(tmp_path):
    assert "no reports" in hotline("gpu", "report", saved(begin(), tmp_path), status=1).stderr


def test_without_definitions_time_clocks_and_raw_counters_remain(tmp_path):
    path = saved(steady(begin(symbol="Novel"), 2), tmp_path)
    result = hotline("gpu", "report", path, "-c", "all")
    for line in ("AvgGpuCoreFrequency: 1000000000", "GpuTime: 2000000000", "A0: 1500000000"):
        assert f"   {line}\n" in result.stdout
    assert "--metrics-dir" in result.stderr
    assert hotline("gpu", "report", path, "-c", "raw").stderr == ""
    assert "--metrics-dir" in hotline("gpu", "report", path, "-c", "GpuBusy", status=1).stderr


def test_what_the_file_lacks_is_unknown(own, tmp_path):
    path = saved(steady(begin(topology=False), 1), tmp_path)
    text = hotline("gpu", "report", path, *own, "-c", "PerEu,PerBank,GpuBusy").stdout
    assert text.endswith("   PerEu: unknown\n   PerBank: unknown\n   GpuBusy: 75.000000\n")


def test_xe2_has_reasons_and_unknowns(igt_metrics, tmp_path):
    nodes = xml.parse(igt_metrics / "xe/oa-lnl.xml").iter("set")
    node, counter = next((node, counter) for node in nodes for counter in node.iter("counter")
                         if "$L3BankTotalCount" in counter.get("equation"))
    writer = begin(LNL, node.get("symbol_name"), node.get("hw_config_guid"), driver="xe")
    [span] = spans_of(saved(steady(writer, 1), tmp_path), "--metrics-dir", igt_metrics, "-r")
    assert span["reports"][0]["reason"] == "timer"
    assert span["counters"][counter.get("symbol_name")] is None
    assert span["counters"]["AvgGpuCoreFrequency"] == 10**9


def test_losses_are_shown_where_they_happened(tmp_path):
    writer = steady(begin(), 1)
    writer.record(2)
    writer.record(3)
    writer.advance(writer.step(100, 100, {}))
    path = saved(steady(writer, 1), tmp_path)
    result = hotline("gpu", "report", path, "-r")
    assert "1 report-lost and 1 buffer-lost" in result.stdout and "lost" in result.stderr
    assert " report1 = timer\nWARNING: Reports were lost after this one (2x).\n" in result.stdout
    assert [report["lost"] for report in spans_of(path, "-r")[0]["reports"]] == [0, 2, 0]


def test_an_unknown_counter_is_wrong_use(own, tmp_path):
    path = saved(steady(begin(), 1), tmp_path)
    assert "'GpuBusy'" in hotline("gpu", "report", path, *own, "-c", "GpuBsy", status=2).stderr


def test_a_pipe_and_any_thread_count_give_the_same_bytes(own, tmp_path):
    writer = begin()
    varied(writer, 3000)
    words = ["gpu", "report", *own, "-c", "all", "-r"]
    expected = hotline(*words, saved(writer, tmp_path), text=False).stdout
    for threads in "15":
        assert hotline(*words, "-", input=writer.file.getvalue(), text=False,
                       env={"HOTLINE_THREADS": threads}).stdout == expected


def test_csv_and_summary(own, tmp_path):
    path = saved(steady(begin(), 6, lambda second: 7 if second % 3 else 9), tmp_path)
    words = ["gpu", "report", path, *own, "-c", "GpuTime,GpuBusy,PerBank,GpuTime"]
    rows = list(csv.DictReader(hotline(*words, "--format", "csv", "-r").stdout.splitlines()))
    assert len(rows) == 6 and rows[1] == {
        "context": "7", "cpu_begin_ns": "1001000000000", "cpu_end_ns": "1002000000000",
        "reason": "timer", "lost": "0", "GpuTime": "1000000000", "GpuBusy": "75.000000",
        "PerBank": ""}
    totals = hotline_json(*words, "--summary")
    assert [(c["context"], c["spans"], c["counters"]["GpuTime"]) for c in totals["contexts"]] == [
        (7, 2, 4 * 10**9), (9, 2, 2 * 10**9)]
    assert totals["units"]["GpuTime"] == "ns"
    assert re.search(r"Context 0x7: spans 2, reports 4\n  GpuTime +4000000000 ns\n.*75.000000 %\n",
                     hotline(*words, "--summary").stdout)


def test_a_clock_rate_that_contradicts_the_points_is_told(tmp_path):
    path = saved(steady(begin(), 2), tmp_path)
    path.write_bytes(path.read_bytes().replace(struct.pack("<Q", 19_200_000),
                                               struct.pack("<Q", 38_400_000), 1))
    assert "19200000 Hz" in hotline("gpu", "report", path, "-c", "raw").stderr


def test_definitions_from_an_archive_are_found_beside_an_installed_program(tmp_path):
    tree = tmp_path / "mesa/src/intel/perf"
    tree.mkdir(parents=True)
    (tree / "oa-tglgt2.xml").write_text(DEFINITIONS)
    (tmp_path / "mesa/COPYING").write_text("terms")
    archive = shutil.make_archive(tmp_path / "mesa", "gztar", tmp_path, "mesa")
    installed = tmp_path / "prefix/share/hotline/oa-metrics"
    run(ROOT / "tools/fetch-oa-metrics", installed, archive)
    assert (installed / "LICENSE").read_text() == "terms"
    (tmp_path / "prefix/bin").mkdir()
    program = shutil.copy(HOTLINE, tmp_path / "prefix/bin")
    path = saved(steady(begin(), 1), tmp_path)
    assert "GpuBusy: 75.000000" in run(program, "gpu", "report", path, "-c", "all").stdout


def test_a_changed_byte_gives_a_result_or_one_line(own, tmp_path):
    writer = steady(begin(), 3, lambda second: second // 2)
    path, whole, rng = saved(writer, tmp_path), writer.file.getvalue(), random.Random(1)
    # Headers, the device's numbers, the topology, a correlation and a report's first words.
    for offset in [*range(0, 60, 3), *range(360, 450, 2)]:
        path.write_bytes(whole[:offset] + rng.randbytes(2) + whole[offset + 2:])
        result = hotline("gpu", "report", path, *own, "-r", "--format", "json", status=None)
        if result.returncode:
            assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        else:
            assert "spans" in json.loads(result.stdout)


def test_more_spans_than_the_index_keeps(tmp_path):
    writer = begin()
    step = writer.step(10, 7, {})
    writer.correlate()
    for number in range(70_001):
        writer.report(number // 2)
        writer.advance(step)
    writer.correlate()
    text = hotline("gpu", "report", saved(writer, tmp_path), "-c", "GPU_CLOCK", "--format", "csv")
    rows = [row.split(",") for row in text.stdout.splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [(str(span), "14") for span in range(35_000)]


def test_long_unknown_records_between_reports_change_nothing(tmp_path):
    def spans(padding):
        writer = begin()
        step = writer.step(100, 5000, {"A0": 7})
        for number in range(40):
            writer.report(number // 10)
            writer.record(0x777, bytes(padding))
            writer.advance(step)
        return hotline_json("gpu", "report", saved(writer, tmp_path), "-c", "raw")
    assert spans(65_000) == spans(0)
