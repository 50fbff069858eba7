"""Recordings that carry their own names, as hotline's do, so that a test needs no binary.

    write_recording(path, {"main;parse": 30, "main;draw": 10})

A stack runs from the root to the leaf. A frame is SYMBOL, in /bin/app, or MODULE!SYMBOL.
"""

import hashlib
import struct

from support import perf_data as pd

MILLISECOND = 10**6
STACKS = pd.USUAL | pd.CALLCHAIN
SYMBOLS_NOTE, SERIES_NOTE, SPAN_NOTE = 2, 3, 4
FUNCTION_SIZE = 64


def text(value):
    return value.encode(errors="surrogateescape") + b"\0"


def frames_of(stack):
    return stack.split(";") if isinstance(stack, str) else stack


class NamedRecording(pd.Recording):
    """`build` makes the build ids, and moves the code, as a rebuild would."""

    def __init__(self, *events, host="example", build=0, program="app"):
        super().__init__(*events or [pd.clock_event(fields=STACKS)])
        self.features[3] = pd.counted(host)
        self.build, self.program = build, program
        self.modules, self.addresses, self.mapped = {}, {}, set()

    def note(self, kind, body):
        header = b"HOTLINE\0" + struct.pack("<HHI", 1, kind, len(body))
        self.records.append(pd.record(65, header + body + bytes(-len(body) % 8)))

    def build_id(self, module):
        return hashlib.sha1(text(f"{module} {self.build}")).hexdigest()

    def address(self, frame, pid=7):
        module, _, symbol = frame.rpartition("!")
        module = module or self.program
        base = self.modules.setdefault(module, (len(self.modules) + 1) << 32)
        if (pid, module) not in self.mapped:
            self.mapped.add((pid, module))
            self.mmap(pid, base, 1 << 24, f"/bin/{module}", build_id=self.build_id(module),
                      time=self.now)
        if frame not in self.addresses:
            offset = (len(self.addresses) + self.build + 1) * FUNCTION_SIZE
            self.addresses[frame] = base + offset
            if symbol:
                self.note(SYMBOLS_NOTE, text(f"/bin/{module}") + b"\x14"
                          + bytes.fromhex(self.build_id(module))
                          + pd.words(0, 0, offset, FUNCTION_SIZE) + text(symbol))
        return self.addresses[frame]

    def run(self, stack, count=1, period=MILLISECOND, pid=7, comm="app", **fields):
        """Samples that follow each other by `period`."""
        if (pid, fields.get("tid"), comm) not in self.mapped:
            self.mapped.add((pid, fields.get("tid"), comm))
            self.comm(pid, comm, tid=fields.get("tid"), time=self.now)
        frames = [self.address(frame, pid) + 8 for frame in reversed(frames_of(stack))]
        for _ in range(count):
            self.sample(pid, frames[0], period, frames, time=self.now + period, **fields)
        return self

    def series(self, device, name, unit, readings):
        """Each reading is (begin, end, value)."""
        self.note(SERIES_NOTE, text(name) + text(unit) + text(device)
                  + struct.pack("<BiQ", 1, -1, 0)
                  + b"".join(struct.pack("<QQd", *reading) for reading in readings))

    def span(self, device, label, begin, end):
        self.note(SPAN_NOTE, pd.words(begin, end) + text(device) + text(label))


def write_recording(path, counts, period=MILLISECOND, **description):
    data = NamedRecording(**description)
    for stack, count in counts.items():
        data.run(stack, count, period)
    return data.write(path)
