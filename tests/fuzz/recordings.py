"""Small perf.data files that together use every part of the format that hotline reads."""

import struct

from support import perf_data as pd
from support.counting import count_recording, describe_places
from support.named_recording import NamedRecording, text

PID, CODE, JIT, STACK, KERNEL = 7, 0x400000, 0x10000, 0x7F0000001000, 0xffffffff81000000
STACKS = pd.USUAL | pd.CALLCHAIN

TRACEPOINT = """name: example
ID: 5
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:char comm[8];\toffset:8;\tsize:8;\tsigned:0;
\tfield:long state;\toffset:16;\tsize:8;\tsigned:1;
\tfield:__data_loc char[] path;\toffset:24;\tsize:4;\tsigned:0;
\tfield:u16 pair[2];\toffset:28;\tsize:4;\tsigned:0;

print fmt: """
PRINT_FORMATS = [
    '"%s %08lx %s %d %p", REC->comm, REC->state, __get_str(path), REC->pair[1], (void *)REC->state',
    '"%s %s %ld", REC->state & (1 << 2) ? __print_flags(REC->state, "|", { 1, "S" }, { 4, "T" }) :'
    ' "R", __print_symbolic(REC->state, { -1, "none" }), REC->state / 1000 % 10',
    r'"%pS\t%*d %s %s %pI4", REC->state, 4, REC->state, __print_hex(REC->comm, 8),'
    ' __print_array(__get_dynamic_array(path), __get_dynamic_array_len(path), 1), REC->pair',
]


def tracepoint_recording(print_format, layout=TRACEPOINT):
    description = (layout + print_format + "\n").encode()
    data = pd.Recording(pd.Event("own:example", pd.USUAL | pd.RAW, type=2, config=5))
    data.features[1] = (
        b"\x17\x08\x44tracing0.6\0" + struct.pack("<BBI", 0, 8, 4096) + b"header_page\0"
        + pd.words(0) + b"header_event\0" + pd.words(0) + struct.pack("<II", 0, 1) + b"own\0"
        + struct.pack("<IQ", 1, len(description)) + description + struct.pack("<II", 0, 0))
    for state in 5, 0:
        data.sample(PID, CODE, raw=struct.pack("<HHi8sqHHHH4s", 5, 0, PID, b"app", state, 32, 4, 1,
                                               2, b"/a"))
    return data


def compressed(data, kind=81):
    """The same records in a zstd frame of one stored block, so that damage reaches them."""
    plain = b"".join(data.records)
    frame = b"\x28\xb5\x2f\xfd\0\x58" + (len(plain) << 3 | 1).to_bytes(3, "little") + plain
    body = frame if kind == 81 else pd.words(len(frame)) + frame + bytes(-len(frame) % 8)
    data.records = [pd.record(kind, body)]
    data.features[27] = struct.pack("<5I", 0, 1, 1, 2, 4096)
    return data


def named():
    """As hotline records: with names, a GPU's load and waits."""
    data = NamedRecording(pd.clock_event(fields=STACKS),
                          pd.Event("offcpu-time", fields=STACKS, type=1, config=10))
    data.note(1, b"\1\2")
    data.series("GPU", "busy", "%", [(10**9, 10**9 + 10**6, 2), (10**9 + 10**6, 2 * 10**9, 90)])
    data.span("GPU", "draw", 10**9, 10**9 + 500)
    data.run("main;_ZN1a1bEv", 2).run("main;libc!read", event=1).run("main;draw", tid=8)
    data.note(5, pd.words(1, 1))
    data.note(6, text("a warning"))
    data.note(7, b"")
    describe_places(data, [(0, 0, 0), (0, 0, 1)])
    data.features[14] = struct.pack("<IIQQ", 1, 0, 1, 1) + pd.counted("0-1")
    data.features[29] = struct.pack("<IiQQ", 1, 1, 10**18, 10**9)
    return data


def processes():
    data = pd.Recording(pd.Event(fields=STACKS | pd.ADDR | pd.WEIGHT | pd.DATA_SOURCE))
    data.mmap(-1, KERNEL, 1 << 20, "[kernel.kallsyms]_text", offset=KERNEL)
    data.mmap(-1, KERNEL + (1 << 30), 4096, "/lib/modules/snd.ko")
    data.add(17, pd.words(KERNEL + (1 << 21)) + struct.pack("<IHH", 64, 1, 0) + pd.padded("bpf"))
    data.comm(PID, "app", exec=True)
    data.mmap(PID, CODE, 4096, "/app")
    data.mmap(PID, JIT, 4096, "//anon")
    data.fork(8, PID)
    data.lost(3)
    data.add(14, b"", pid=8)
    for ip in KERNEL + 0x110, KERNEL + (1 << 21), KERNEL + (1 << 30) + 0x50:
        data.sample(8, ip, stack=[ip, CODE + 0x300, JIT + 0x50], address=CODE, source=0x1042)
    data.sample(8, KERNEL, callchain=[pd.KERNEL_CONTEXT, KERNEL, pd.DEFERRED_CONTEXT, 5])
    data.add(22, pd.words(5, 1, CODE), pid=8)
    data.add(4, struct.pack("<iiiiQ", 8, PID, 8, PID, 0), pid=8)
    return data


def counted_group():
    form = {"fields": pd.USUAL | pd.READ, "read_format": pd.READ_GROUP | pd.READ_ID}
    data = pd.Recording(pd.Event("cycles", **form), pd.Event("misses", **form))
    data.group(0, 2)
    data.build_ids({"/app": "ab" * 20})
    for counts in (100, 7), (250, 9):
        data.sample(PID, CODE, counts=counts)
    return data


def in_program(offsets, path="/app"):
    """Samples with branches and stack memory, at these places of a file."""
    data = pd.Recording(
        pd.Event(fields=STACKS | pd.REGS_USER | pd.STACK_USER, user_registers=0x1c0, user_stack=64),
        pd.Event("branches", pd.USUAL | pd.BRANCH_STACK, branch_filter=pd.BRANCH_ANY))
    data.mmap(PID, CODE, 1 << 20, path)
    places = [CODE + offset for offset in offsets]
    for ip in places:
        data.sample(PID, ip, callchain=[], registers=[STACK + 16, STACK, ip],
                    memory=pd.words(*places[-6:]))
    for turn in range(2):
        data.sample(PID, places[turn], event=1, branches=[
            (source, target, 3) for source, target in zip(places[1:], places[turn::2])])
    return data


def in_jit_code():
    data = pd.Recording(pd.Event(clock_id=1))
    data.mmap(PID, JIT, 4096, "//anon", time=1)
    data.mmap(PID, CODE, 4096, f"/jit-{PID}.dump", time=2)
    for when, offset in enumerate([0, 4, 0x44, 0x104]):
        data.sample(PID, JIT + offset, time=10 + 10 * when)
    return data


def counts(folder):
    events = [pd.Event("cycles"), pd.Event("instructions", config=1), pd.clock_event(config=1)]
    for interval, tasks, version in (0, (), "6.12.0"), (100, [("app", PID)], "5.4.0"):
        rounds = [(step * 10**8, [(event, -1 if tasks else cpu, 0, 900 * step, 50 * step, 40 * step)
                                  for event in range(3) for cpu in range(2)])
                  for step in range(1, 3 if interval else 2)]
        yield count_recording(folder / "counts", events, rounds, [(0, 0, 0), (1, 0, 1)], tasks,
                              interval, version, (0, 1)).read_bytes()
