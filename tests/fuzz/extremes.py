"""Small files that claim, or add up to, something huge. Each function returns a file's contents."""

import struct

from fuzz.recordings import CODE, PID, STACKS
from support import perf_data as pd
from support.named_recording import NamedRecording

MANY = 30_000


def one_sample(data, **fields):
    data.sample(PID, CODE, **fields)
    return data.file_bytes()


def many_events(count, **form):
    return pd.Recording(*(pd.Event(f"e{number}", config=number, **form) for number in range(count)))


def huge_cpu_lists():
    data = pd.Recording()
    data.features[14] = struct.pack("<I", 2000) + 2000 * (
        struct.pack("<IQQ", 0, 0, 0) + pd.counted(",".join(["0-65535"] * 20)))
    return one_sample(data)


def huge_cpu_numbers():
    data = pd.Recording()
    data.features[7] = struct.pack("<II", 2**32 - 1, 2**32 - 1)
    data.features[14] = struct.pack("<IIQQ", 1, 2**31, 0, 0) + pd.counted("1048575")
    return one_sample(data, cpu=2**32 - 2)


def groups_of_everything():
    data = many_events(2000)
    data.features[17] = struct.pack("<I", MANY + 1) + b"".join(
        pd.counted(name) + struct.pack("<II", 0, 2000) for name in ["g" * 10**6] + ["g"] * MANY)
    return one_sample(data)


def group_by_functions():
    data = many_events(4000, fields=STACKS)
    data.group(0, 4000)
    for number in range(MANY):
        data.sample(PID, CODE + number, event=number % 4000)
    return data.file_bytes()


def chain_of_forks():
    data = pd.Recording()
    for pid in range(1, MANY):
        data.fork(pid + 1, pid)
        data.mmap(pid + 1, pid << 12, 4096, "/app")
        data.sample(pid + 1, 1)
    return data.file_bytes()


def nested_mappings():
    data = pd.Recording()
    for number in range(MANY):
        data.mmap(PID, CODE + number, 2 * (MANY - number), "/app", inode=(number + 1, 1))
        data.sample(PID, CODE + number // 2)
    return data.file_bytes()


def kernel_symbols_of_one_name():
    data = pd.Recording()
    for number in range(2 * MANY):
        data.add(17, pd.words(2**64 - 4096 - 64 * number) + struct.pack("<IHH", 64, 1, 0)
                 + pd.padded("bpf"))
    data.sample(PID, 2**64 - 4096)
    return data.file_bytes()


def centuries(end=2**62 - 1):
    data = NamedRecording()
    data.series("GPU", "busy", "%", [(0, 1, 0), (1, 2**61, 0), (2**61, end, 50)])
    data.run("main", period=1).run("main", period=2**63).run("main", period=2**62)
    return data.file_bytes()


def long_waits():
    data = NamedRecording(pd.clock_event(fields=STACKS), pd.Event("offcpu-time", fields=STACKS))
    data.run("main")
    for number in range(MANY):
        data.sample(PID, CODE + number, 10**12, tid=number, time=10**9, event=1)
    return data.file_bytes()


def many_gpus():
    data = NamedRecording()
    for number in range(MANY):
        data.series(f"GPU {number}", "busy", "%", [(10**9, 2 * 10**9, 0)])
    return data.run("main", 1000).file_bytes()


def many_engines():
    data = NamedRecording()
    for number in range(MANY):
        data.series("GPU", f"busy {number}", "%", [(10**9 + number, 2 * 10**9 + number, 50)])
    return data.run("main", 1000).file_bytes()


def deep_stacks():
    data = pd.Recording(pd.Event(fields=STACKS))
    for turn in range(3):
        data.sample(PID, CODE, stack=[CODE + frame * (turn + 1) for frame in range(8000)])
    return data.file_bytes()


def deep_folded_stack():
    return "".join(f"app;{';'.join(f'f{frame}' for frame in range(depth))} 1\n"
                   for depth in (10 * MANY, 5 * MANY))


def deep_inlining():
    return "app 7 1.0: cycles:\n" + "".join(
        f"\t40 f{frame} (inlined)\n" for frame in range(3 * MANY)) + "\t40 main (/app)\n"


def long_name_in_many_rows():
    data = pd.Recording(pd.Event("e" * 10**6))
    data.comm(1, "n" * 60_000)
    for tid in range(2, MANY):
        data.fork(1, 1, tid=tid)
        data.sample(1, CODE + tid, tid=tid)
    return data.file_bytes()


def events_in_text(count=8000):
    return "".join(f"app {number} 1.0: e{number}: 40 f{number} (/app)\n" for number in range(count))


def nested_names():
    data = NamedRecording()
    doubling = "".join(f"S_IS{level}_S{level}_E" for level in "0123456789ABCDEFGHIJKLMNOPQRSTUV")
    for name in ("_Z1f" + "P" * 8000 + "i", "_Z1fI" + "1aI" * 2000 + "i" + "E" * 2001 + "v",
                 "_RINvC1a1f" + "R" * 8000 + "uE", "_RNvB_1a", "_Z1fI1aIiE" + doubling + "Ev"):
        data.run(["main", name])
    return data.file_bytes()


def zstd_zeros(size):
    """A frame of repeated bytes: four for each 128 KiB."""
    return b"\x28\xb5\x2f\xfd\0\x58" + b"\x02\0\x10\0" * (size >> 17) + b"\1\0\0"


def compression_bomb():
    data = pd.Recording()
    data.records = [pd.record(81, zstd_zeros(1 << 28))] * 20
    return data.file_bytes()


def counts(data, *records):
    data.records = [pd.record(75, pd.words(0)), *records, pd.record(77, pd.words(1, 1))]
    return data.file_bytes()


def events_without_counts():
    return counts(many_events(4000), *(pd.record(76, struct.pack("<QiIQQQ", 100, cpu, 0, 1, 1, 1))
                                       for cpu in range(MANY)))


def huge_cpu_maps():
    data = many_events(4000)
    data.features[5] = pd.counted("5.4")
    every_cpu = struct.pack("<4H", 2, 0, 0, 65534)
    return counts(data, *(pd.record(78, pd.words(3, data.id_of(event)) + every_cpu)
                          for event in range(4000)))
