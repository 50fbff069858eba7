"""Writes Intel OA recordings whose true counts are known, for the benchmarks and the tests.

The counters are 64-bit lanes of one integer, so that a step of the GPU is a single addition.
"""

import random
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import BinaryIO

NO_CONTEXT = 0xFFFFFFFF
FIRST_REASON_BIT = 19


@dataclass(frozen=True)
class Gpu:
    pci_id: int
    generation: int
    layout: str
    timestamp_hz: int
    slices: int = 1
    subslices: int = 3
    eus: int = 8
    # DG2 and Meteor Lake stamp reports at twice the rate.
    stamps_per_tick: int = 1
    # As recorders have done since Linux 6.2.
    stores_stamp_rate: bool = True


HSW = Gpu(0x0412, 7, "haswell", 12_500_000, subslices=2, eus=10)
BDW = Gpu(0x1626, 8, "gen8", 12_500_000, slices=2)
SKL = Gpu(0x1912, 9, "gen8", 12_000_000)
ICL = Gpu(0x8A52, 11, "gen8", 12_000_000, subslices=8)
TGL = Gpu(0x9A49, 12, "gen8", 19_200_000, subslices=6, eus=16)
DG2 = Gpu(0x56A0, 12, "xehpg", 19_200_000, subslices=32, eus=16, stamps_per_tick=2)
MTL = Gpu(0x7D55, 12, "xehpg", 19_200_000, subslices=8, eus=16, stamps_per_tick=2)
MTL_MEDIA = Gpu(0x7D55, 12, "media", 19_200_000, subslices=8, eus=16, stamps_per_tick=2)
LNL = Gpu(0x64A0, 20, "xe2", 19_200_000, subslices=8)

# The format's number in i915 and in xe, and the size of each bank.
LAYOUTS = {
    "haswell": (5, 0, {"A": 45, "B": 8, "C": 8}),
    "gen8": (10, 4, {"A": 36, "B": 8, "C": 8}),
    "xehpg": (12, 6, {"A": 38, "B": 8, "C": 8}),
    "media": (14, 10, {"A": 8, "B": 8, "C": 8}),
    "xe2": (0, 11, {"PEC": 64}),
}


def counter_names(gpu: Gpu) -> list[str]:
    return [f"{bank}{n}" for bank, size in LAYOUTS[gpu.layout][2].items() for n in range(size)]


def mask(bits: int) -> bytes:
    return ((1 << bits) - 1).to_bytes((bits + 7) // 8, "little")


@dataclass(frozen=True)
class Step:
    """What happens between two reports."""

    ticks: int
    cycles: int
    lanes: int


class Writer:
    """The CPU's clock runs evenly with the GPU's. Counters start anywhere, so that they wrap."""

    def __init__(self, file: BinaryIO, gpu: Gpu, driver: str = "i915",
                 ticks: int = 1 << 20) -> None:
        self.file, self.gpu, self.driver = file, gpu, driver
        self.names = counter_names(gpu)
        self.ticks = self.first_ticks = ticks
        self.random = random.Random(gpu.pci_id)
        self.cycles = self.random.getrandbits(40)
        self.lanes = self.step(0, 0, {n: self.random.getrandbits(44) for n in self.names}).lanes

    def cpu_time(self, ticks: int | None = None) -> int:
        elapsed = (self.ticks if ticks is None else ticks) - self.first_ticks
        return 10**12 + elapsed * 10**9 // self.gpu.timestamp_hz

    def step(self, ticks: int, cycles: int, counts: Mapping[str, int]) -> Step:
        lanes = sum(counts.get(name, 0) << 64 * i for i, name in enumerate(self.names))
        return Step(ticks, cycles, lanes)

    def advance(self, step: Step) -> None:
        self.ticks += step.ticks
        self.cycles += step.cycles
        self.lanes += step.lanes

    def record(self, kind: int, payload: bytes = b"") -> None:
        self.file.write(struct.pack("<IHH", kind, 0, 8 + len(payload)) + payload)

    def extra(self, index: int, payload: bytes) -> None:
        self.record((0x10000 if self.driver == "i915" else 4) + index, payload)

    def header(self, symbol: str, guid: str, topology: bool = True) -> None:
        gpu = self.gpu
        i915_format, xe_format, _ = LAYOUTS[gpu.layout]
        rate = gpu.timestamp_hz * (gpu.stamps_per_tick if gpu.stores_stamp_rate else 1)
        self.extra(0, struct.pack("<II", 1, 0))
        self.extra(1, struct.pack(
            "<Q7I256s40sI", rate, gpu.pci_id, 3, 300_000_000, 1_300_000_000, 0, 0,
            i915_format if self.driver == "i915" else xe_format, symbol.encode(), guid.encode(), 0))
        if topology:
            slices, subslices, eus = mask(gpu.slices), mask(gpu.subslices), mask(gpu.eus)
            payload = struct.pack("<8H", 0, gpu.slices, gpu.subslices, gpu.eus, len(slices),
                                  len(subslices), len(slices + subslices * gpu.slices), len(eus))
            payload += slices + subslices * gpu.slices + eus * gpu.slices * gpu.subslices
            self.extra(2, payload + bytes(-len(payload) % 8))

    def correlate(self, ahead: int = 0) -> None:
        ticks = self.ticks + ahead
        self.extra(3, struct.pack("<QQ", self.cpu_time(ticks), ticks % (1 << 36)))

    def report(self, context: int = 1, reasons: int = 1) -> None:
        first = reasons << FIRST_REASON_BIT
        if context != NO_CONTEXT and self.gpu.generation < 12:
            first |= 1 << (25 if self.gpu.generation == 8 else 16)
        fields = (first, self.ticks * self.gpu.stamps_per_tick, context, self.cycles)
        self.record(1, self._encode(fields, self.lanes.to_bytes(8 * len(self.names), "little")))

    def _encode(self, fields: tuple[int, ...], lanes: bytes) -> bytes:
        layout = self.gpu.layout
        if layout == "xe2":
            return struct.pack("<4Q", *fields) + lanes + bytes(32)
        low = memoryview(lanes).cast("I")[::2].tobytes()
        if layout == "media":
            return struct.pack("<4Q", *fields) + low
        head = struct.pack("<4I", *(field % (1 << 32) for field in fields))
        if layout == "haswell":
            return head[:12] + low
        fifth = lanes[4:256:8]
        if layout == "xehpg":
            fifth = low[144:148] + fifth[4:24] + low[148:152] + fifth[28:]
        return head + low[:144] + fifth + low[-64:]
