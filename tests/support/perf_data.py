"""Builds perf.data files whose contents a test knows exactly.

    data = Recording(Event("cycles", fields=USUAL | CALLCHAIN))
    data.comm(7, "app")
    data.mmap(7, 0x400000, 0x1000, "/bin/app")
    data.sample(7, 0x400010, period=5, stack=[0x400010, 0x400800])
    data.write(path)

Each record gets the next microsecond unless it is given a time.
"""

import struct
from dataclasses import dataclass

IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD = (1 << bit for bit in range(9))
RAW, BRANCH_STACK, REGS_USER, STACK_USER, WEIGHT, DATA_SOURCE = (1 << bit for bit in range(10, 16))
IDENTIFIER = 1 << 16
USUAL = IDENTIFIER | IP | TID | TIME | CPU | PERIOD

READ_ID, READ_GROUP = 4, 8
BRANCH_USER, BRANCH_ANY, BRANCH_ANY_CALL, BRANCH_CALL_STACK = 1, 1 << 3, 1 << 4, 1 << 11
IN_KERNEL, IN_USER = 1, 2
KERNEL_CONTEXT, USER_CONTEXT, DEFERRED_CONTEXT = 2**64 - 128, 2**64 - 512, 2**64 - 640
KERNEL_HALF = 1 << 63


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    raw = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return raw + bytes(8 - len(raw) % 8)


def counted(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


@dataclass
class Event:
    name: str = "cycles"
    fields: int = USUAL
    type: int = 0
    config: int = 0
    period: int = 1000
    read_format: int = 0
    branch_filter: int = 0
    user_registers: int = 0
    user_stack: int = 0
    attribute_size: int = 128
    sample_id_all: bool = True
    clock_id: int | None = None

    def attribute(self):
        flags = self.sample_id_all << 18 | (self.clock_id is not None) << 25
        known = struct.pack(
            "<II5QIIQQQQII", self.type, self.attribute_size, self.config, self.period, self.fields,
            self.read_format, flags, 0, 0, 0, 0, self.branch_filter, self.user_registers,
            self.user_stack, self.clock_id or 0)
        return known[:self.attribute_size].ljust(self.attribute_size, b"\0")


def clock_event(**changes):
    """The CPU clock, whose periods are nanoseconds."""
    return Event(**{"name": "cpu-clock", "type": 1, **changes})


class Recording:
    def __init__(self, *events, arch="x86_64"):
        self.events = list(events) or [Event()]
        self.records = []
        self.features = {3: counted("example"), 6: counted(arch)}
        self.now = 10**9

    @staticmethod
    def id_of(event):
        return 100 + event

    def tick(self, time):
        self.now = self.now + 1000 if time is None else time
        return self.now

    def add(self, kind, body, misc=0, pid=0, tid=None, time=None, cpu=0, event=0):
        """Any kernel record but a sample."""
        fields = self.events[event].fields if self.events[event].sample_id_all else 0
        parts = {TID: struct.pack("<ii", pid, pid if tid is None else tid),
                 TIME: words(self.tick(time)), ID: words(self.id_of(event)), CPU: words(cpu),
                 IDENTIFIER: words(self.id_of(event))}
        body += b"".join(part for field, part in parts.items() if fields & field)
        self.records.append(record(kind, body, misc))

    def comm(self, pid, name, tid=None, exec=False, **when):
        body = struct.pack("<ii", pid, pid if tid is None else tid) + padded(name)
        self.add(3, body, exec << 13, pid, tid, **when)

    def fork(self, pid, parent, tid=None, **when):
        body = struct.pack("<iiiiQ", pid, parent, pid if tid is None else tid, parent, 0)
        self.add(7, body, 0, parent, **when)

    def mmap(self, pid, start, size, path, offset=0, build_id=None, inode=(0, 0), **when):
        """A mapping of code; of the kernel's if `pid` is -1. `inode` is (number, generation)."""
        misc = IN_KERNEL if pid == -1 else IN_USER
        identity = words(0, *inode)
        if build_id:
            misc |= 1 << 14
            identity = struct.pack("<I20s", len(build_id) // 2, bytes.fromhex(build_id))
        body = struct.pack("<ii", pid, pid) + words(start, size, offset) + identity
        self.add(10, body + struct.pack("<II", 5, 2) + padded(str(path)), misc, pid, **when)

    def lost(self, count, **when):
        self.add(2, words(self.id_of(0), count), **when)

    def sample(self, pid, ip, period=1000, stack=None, tid=None, time=None, cpu=0, event=0,
               callchain=None, branches=(), counts=(), address=0, raw=b"", registers=(),
               memory=b"", weight=0, source=0, vectors=(), branch_counters=()):
        """`stack` is leaf first, and gets the context words that `callchain` must bring itself.

        A branch is (from, to) or (from, to, cycles) or (from, to, cycles, mispredicted).
        """
        if callchain is None:
            frames = [ip] if stack is None else stack
            kernel = [frame for frame in frames if frame >= KERNEL_HALF]
            user = [frame for frame in frames if frame < KERNEL_HALF]
            callchain = (kernel and [KERNEL_CONTEXT, *kernel]) + (user and [USER_CONTEXT, *user])
        raw += bytes(-(len(raw) + 4) % 8)
        parts = {
            IDENTIFIER: words(self.id_of(event)),
            IP: words(ip),
            TID: struct.pack("<ii", pid, pid if tid is None else tid),
            TIME: words(self.tick(time)),
            ADDR: words(address),
            ID: words(self.id_of(event)),
            CPU: words(cpu),
            PERIOD: words(period),
            READ: words(len(counts)) + b"".join(
                words(value, self.id_of(member)) for member, value in enumerate(counts)),
            CALLCHAIN: words(len(callchain), *callchain),
            RAW: struct.pack("<I", len(raw)) + raw,
            BRANCH_STACK: (words(len(branches)) + b"".join(branch(*one) for one in branches)
                           + words(*branch_counters)),
            REGS_USER: words(6 if vectors else 2, *registers, *vectors) if registers else words(0),
            STACK_USER: words(len(memory)) + (memory and memory + words(len(memory))),
            WEIGHT: words(weight),
            DATA_SOURCE: words(source),
        }
        fields = self.events[event].fields
        body = b"".join(part for field, part in parts.items() if fields & field)
        self.records.append(record(9, body, IN_KERNEL if ip >= KERNEL_HALF else IN_USER))

    def group(self, leader, size):
        self.features[17] = struct.pack("<I", 1) + counted("{anon_group}") + struct.pack(
            "<II", leader, size)

    def build_ids(self, ids):
        """The table that `buildid-list` prints: hex ids by path."""
        self.features[2] = b"".join(
            record(0, struct.pack("<i24s", -1, bytes.fromhex(each)) + padded(str(path)), IN_USER)
            for path, each in ids.items())

    def all_features(self):
        descriptions = struct.pack("<II", len(self.events), self.events[0].attribute_size)
        for index, event in enumerate(self.events):
            descriptions += event.attribute() + struct.pack("<I", 1) + counted(event.name)
            descriptions += words(self.id_of(index))
        return dict(sorted({7: struct.pack("<II", 64, 64), 12: descriptions,
                            **self.features}.items()))

    def file_bytes(self):
        header_size = 104
        ids = words(*map(self.id_of, range(len(self.events))))
        attributes = b"".join(event.attribute() + words(header_size + 8 * index, 8)
                              for index, event in enumerate(self.events))
        data = b"".join(self.records)
        data_offset = header_size + len(ids) + len(attributes)
        features = self.all_features()
        table, sections = b"", b""
        for section in features.values():
            table += words(data_offset + len(data) + 16 * len(features) + len(sections),
                           len(section))
            sections += section
        header = b"PERFILE2" + words(
            header_size, len(attributes) // len(self.events), header_size + len(ids),
            len(attributes), data_offset, len(data), 0, 0)
        header += sum(1 << bit for bit in features).to_bytes(32, "little")
        return header + ids + attributes + data + table + sections

    def pipe_bytes(self):
        attributes = [record(64, event.attribute() + words(self.id_of(index)))
                      for index, event in enumerate(self.events)]
        features = [record(80, words(bit) + section + bytes(-len(section) % 8))
                    for bit, section in self.all_features().items()]
        return b"PERFILE2" + words(16) + b"".join(attributes + features + self.records)

    def write(self, path):
        path.write_bytes(self.file_bytes())
        return path


def branch(source, target, cycles=0, mispredicted=False):
    return words(source, target, cycles << 4 | (1 if mispredicted else 2))
