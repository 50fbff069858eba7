"""Every format that hotline reads: small valid files, and the commands that read them.

The fuzzer starts from these, and tests/cli/test_damage.py damages them. A use is a command, or
"parse NAME" for a function of run_parser.cpp.
"""

import io
import json
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bench.inputs import oa_writer
from fuzz import recordings
from fuzz.recordings import JIT, PID
from support import script_text
from support.counting import Machine
from support.naming import symbols_of
from support.perf_data import words
from support.programs import compile_program, run

ENVIRONMENT = {"HOME": "home", "PERF_BUILDID_DIR": "home", "XDG_CACHE_HOME": "home", "TMPDIR": ".",
               "HOTLINE_SYSROOT": "machine", "DEBUGINFOD_URLS": ""}

METRIC_XML = """<metrics><set name="Own" symbol_name="Own" hw_config_guid="1-2" oa_format="256B">
<counter symbol_name="GpuTime" name="Time" data_type="uint64" units="ns"
 equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
<counter symbol_name="GpuBusy" description="&lt;" data_type="float" units="percent"
 equation="A 0 READ 100 UMUL $GpuTime FDIV $EuCoresTotalCount FMAX"
 availability="$GtSlice0XeCore1 $SubsliceMask 0x1 AND &amp;&amp;"/>
<register_config type="NOA"><register address="0x9888" value="0x1"/></register_config>
</set></metrics>"""
METRIC_TABLE = json.dumps([
    {"MetricName": "mine", "MetricExpr": "other / #num_packages", "ScaleUnit": "100%"},
    {"MetricName": "other", "MetricExpr": "d_ratio(cycles, instructions)", "MetricGroup": "a;b"},
    {"EventName": "A.B", "EventCode": "0xb7,0xbb", "UMask": "1", "MSRIndex": "0x1a6",
     "MSRValue": "5", "Unit": "cpu", "PerPkg": "1"}])
KALLSYMS = """ffffffff81000000 T _stext\nffffffff81000000 T _text\nffffffff81000100 t work
ffffffff81000300 T _etext\nffffffff82000000 D data\nffffffffc0100040 t inner\t[snd]\n"""
JIT_MAP = "10000 100 first\n0x10040 0x20 JS:*run /a b.js:1:2\n"
SCRIPT_TEXT = (script_text.running(1, 1.02, ["main", "work"])
               + script_text.waiting(1.1, 2, ["main"])
               + "a b 7 3.5: cycles:\n\t40 inner (inlined)\n\t40 outer+0x4 (/app)\n")
GPU_LOGS = [
    script_text.gpu_log([5, None, 90], [0, 0, 1]),
    "#Date Time gpu sm pwr\n#YYYYMMDD HH:MM:SS Idx % W\n20240301 12:00:01 0 5 -\n"
    "20240301 12:00:02 0 7 70\n",
    "Freq MHz req;Freq MHz act;RCS %;RCS se\n1.000,5;300;7,5;0\n",
    '[{"period": {"duration": 9.5}, "engines": {"R/0": {"busy": 5, "unit": "%"}},\n'
    ' "clients": {"1": {"name": "a", "pid": "7", "engine-classes": {"R": {"busy": "1"}}}}}]',
    "begin_ns,end_ns,device,pid,process,name,unit,value\n5,9,GPU,,,render busy,%,3\n",
    '{"begin_ns":5,"end_ns":9,"series":[{"device":"G","name":"r busy","unit":"%","value":3,'
    '"pid":7,"process":"a"}]}\n']
INTERVAL_LOGS = [
    "1.000000000,S0-D0-C1,2,50,msec,task-clock,9,100.00,0.5,CPUs utilized\n"
    "2.000000000,S0-D0-C1,2,<not counted>,,cpu/event=1,umask=2/,0,100.00,,\n",
    "  1.000000000 CPU1  1,234      cycles  #  1.5 GHz  (50.00%)\n",
    '{"interval" : 1.5, "cpu" : "1", "counter-value" : "5.0", "unit" : "", "event" : "cs", '
    '"metric-value" : 2, "metric-unit" : "/sec"}\n']
FDINFO = ("drm-driver:\txe\ndrm-client-id:\t3\ndrm-engine-gfx:\t{0} ns\ndrm-cycles-rcs:\t{0}\n"
          "drm-total-cycles-rcs:\t{0}0\ndrm-maxfreq-rcs: 5 MHz\ndrm-resident-vram:\t8 KiB\n")


def oa_recording(gpu=oa_writer.TGL, driver="i915"):
    file = io.BytesIO()
    writer = oa_writer.Writer(file, gpu, driver)
    writer.header("Own", "1-2")
    for context in 1, 1, 2:
        writer.correlate()
        writer.report(context)
        writer.advance(writer.step(1000, 5000, {"A0": 2000}))
    writer.record(2)
    writer.report(oa_writer.NO_CONTEXT)
    return file.getvalue()


def jit_dump(*entries):
    """An entry is (type, time, body)."""
    return struct.pack("<6I2Q", 0x4a695444, 1, 40, 62, 0, PID, 0, 0) + b"".join(
        struct.pack("<IIQ", kind, 16 + len(body), when) + body for kind, when, body in entries)


JIT_DUMP = jit_dump((2, 3, words(JIT, 1, JIT, 7) + b"a.js\0"),
                    (0, 3, words(0, JIT, JIT, 8, 1) + b"first\0" + b"\x90" * 6 + b"\xeb\xf8"),
                    (1, 25, words(0, JIT + 64, JIT, JIT + 64, 8, 1)),
                    (0, 35, words(0, JIT + 66, JIT + 66, 1, 2) + b"second\0\xc3"))


def small_library(path, *flags):
    return compile_program("small_library.cpp", path, "-O2", "-shared", "-fPIC", "-nostdlib",
                           "-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16", *flags)


def places_in(library):
    start = min(start for name, (start, _) in symbols_of(library).items() if "small" in name)
    return range(start - 12, start + 108, 12)


def sample_recordings(folder):
    yield from (make().file_bytes() for make in (recordings.named, recordings.processes,
                                                 recordings.counted_group))
    yield recordings.processes().pipe_bytes()
    yield recordings.in_program(places_in(folder / "root/app")).file_bytes()
    yield recordings.compressed(recordings.named()).file_bytes()
    yield recordings.compressed(recordings.counted_group(), 83).pipe_bytes()


def libraries(folder):
    yield (folder / "root/app").read_bytes()
    for flags in ["-gdwarf-4", "-gz", "-fno-asynchronous-unwind-tables", "-fno-exceptions"], ["-s"]:
        yield small_library(folder / "library", *flags).read_bytes()
    yield small_library(folder / "library", "-g", "-c").read_bytes()
    run("objcopy", "--only-keep-debug", folder / "root/app", folder / "library")
    yield (folder / "library").read_bytes()


def split_dwarf(folder):
    run("llvm-dwp-19", "-e", "root/split", "-o", "package", cwd=folder)
    yield (folder / "package").read_bytes()


@dataclass
class Format:
    uses: list[str]
    seeds: Callable[[Path], Iterable[bytes | str]]
    path: str = "input"         # Where the commands look for the file.
    real_files: tuple = ()      # More seeds for the fuzzer: patterns under shared/corpus.
    longest: int = 4096         # The fuzzer's largest input.


def on(path, *commands):
    return [f"{command} -i {path} --symfs root" for command in commands]


GPU_USES = ["gpu report input", "gpu report input --format=json", "gpu report input --format=csv",
            *on("named.data", "report --gpu-idle --gpu input --format=json")]
FORMATS = {
    "perf_data": Format(
        on("input", "script --header -I --show-mmap-events --show-task-events --show-switch-events",
           "script -F +srcline,+brstacksym,+dsoff", "report --stdio -g fractal --header",
           "report --format=json -s pid,time,node,srcline --group", "report --stdio -H",
           "report --stdio --total-cycles", "report --stdio --branch-history",
           "report --gpu-idle --format=json", "annotate --format=json", "html -o -",
           "export -o - --format=firefox", "export -o - --format=trace",
           "export -o - --format=pprof", "export -o - --format=speedscope")
        + ["diff input named.data --symfs root --format=json", "evlist -v -i input",
           "report input named.data --symfs root --format=folded"],
        sample_recordings, real_files=("perf/*.xz",), longest=24_000),
    "tracepoints": Format(
        on("input", "script"), lambda _: [recordings.tracepoint_recording(each).file_bytes()
                                          for each in recordings.PRINT_FORMATS]),
    "stat_recording": Format(
        [f"stat report -i input --log-fd 1 {flags}"
         for flags in ("", "--per-core -x,", "-A -j", "--per-thread --metric-only")]
        + on("named.data", "html -o - --stat input"),
        recordings.counts, real_files=("stat/*/record/*/stat.data",), longest=20_000),
    "interval_log": Format(on("named.data", "html -o - --stat input"), lambda _: INTERVAL_LOGS,
                           real_files=("stat/x86/live/*interval*",)),
    "script_text": Format(
        on("input", "report --stdio", "report --format=json -s comm,cpu,time,sym", "html -o -",
           "export -o - --format=trace", "export -o - --format=svg")
        + ["diff input named.data --symfs root"],
        lambda _: [SCRIPT_TEXT, "app;main;work 5\napp;main;read_[k] 1\n"], longest=2048),
    "jit_dump": Format(["parse jit_dump"] * 6 + on("jit.data", "script -F +srcline", "annotate"),
                       lambda _: [JIT_DUMP], f"root/jit-{PID}.dump", longest=1024),
    "jit_map": Format(["parse jit_map"] * 7 + on("jit.data", "script"), lambda _: [JIT_MAP],
                      f"root/tmp/perf-{PID}.map", longest=1024),
    "kallsyms": Format(on("kernel.data", "script --kallsyms input"), lambda _: [KALLSYMS],
                       longest=1024),
    "elf": Format(
        ["parse elf"] * 2 + on("program.data", "script -F +srcline", "annotate --stdio2 -l"),
        libraries, "root/app", longest=10_000),
    "split_dwarf": Format(on("split.data", "script -F +srcline"), split_dwarf, "root/split.dwp"),
    "dwarf_expression": Format(["parse dwarf_expression"],
                               lambda _: [bytes.fromhex("770880003f1a3b2a332422")], longest=64),
    "oa": Format(
        [f"{use} --metrics-dir metrics" for use in [*GPU_USES, "gpu report input -r -c all,raw",
                                                    "gpu report input --summary --format=json"]],
        lambda _: [oa_recording(), oa_recording(oa_writer.HSW), oa_recording(oa_writer.DG2),
                   oa_recording(oa_writer.MTL_MEDIA), oa_recording(oa_writer.LNL, "xe")]),
    "metric_xml": Format(
        [f"gpu report oa.record --metrics-dir metrics {flags}"
         for flags in ("-c all", "-c list --format=json", "--summary", "-r --format=json")],
        lambda _: [METRIC_XML], "metrics/oa-tglgt2.xml", longest=2048),
    "metric_table": Format(
        ["stat report -i counts --log-fd 1 --metric-table input -M mine"],
        lambda _: [METRIC_TABLE], longest=1024),
    "formulas": Format(
        ["parse metric", "parse equation"],
        lambda _: ["d_ratio(cpu@x\\,y\\=1@, b) if #smt_on | has_event(z) else min(-b, 4e1) % 3\n"
                   "source_count(x) ^ 2 > (x & 1)", "A 3 READ 0x10 UMUL B 4 READ 1.5 FDIV FMAX"],
        longest=512),
    "gpu_log": Format(GPU_USES, lambda _: GPU_LOGS,
                      real_files=("gpu/intel_gpu_top/*", "gpu/nvidia-smi/*"), longest=3000),
    "fdinfo": Format(["parse fdinfo"], lambda _: [FDINFO.format(5) + "\0" + FDINFO.format(9)],
                     real_files=("gpu/fdinfo/*",), longest=1500),
    "event_syntax": Format(
        ["parse event_list"],
        lambda _: ["g{cycles:ppu,imc/reads/,cpu_core/event=0x1c2,edge,name='a,b',period=9/k}:S",
                   "sched:sched_*,mem:0x1000/8:w,r1a8,L1-dcache-load-misses,xe/open,gt=1/"],
        longest=200),
}


def describe_machine(root):
    machine = Machine(root, online="0-3")
    terms = {"event": "config:0-7,32-35", "edge": "config:18", "gt": "config1:60-63"}
    machine.pmu("cpu_core", 4, terms, {"slots": "event=4"}, cpus="0-1")
    machine.pmu("cpu_atom", 10, terms, cpus="2-3")
    for box in range(2):
        machine.pmu(f"uncore_imc_{box}", 20 + box, terms, {"reads": "event=4"}, cpumask="0")
    machine.pmu("xe", 30, terms, {"open": "event=2,gt=?"}, cpumask="0")
    machine.write("sys/kernel/tracing/events/sched/sched_switch/id", 5)


def prepare(folder):
    """Writes the files that the commands read beside their input."""
    for name in "root/tmp", "metrics", "home":
        (folder / name).mkdir(parents=True, exist_ok=True)
    library = small_library(folder / "root/app", "-g")
    recordings.in_program(places_in(library)).write(folder / "program.data")
    small_library(folder / "root/split", "-g", "-gsplit-dwarf")
    recordings.in_program(places_in(library), "/split").write(folder / "split.data")
    recordings.named().write(folder / "named.data")
    recordings.processes().write(folder / "kernel.data")
    recordings.in_jit_code().write(folder / "jit.data")
    (folder / "counts").write_bytes(next(recordings.counts(folder)))
    (folder / "oa.record").write_bytes(oa_recording())
    (folder / "metrics/oa-tglgt2.xml").write_text(METRIC_XML)
    describe_machine(folder / "machine")


def seeds_of(form, folder):
    return [seed.encode() if isinstance(seed, str) else seed for seed in form.seeds(folder)]
