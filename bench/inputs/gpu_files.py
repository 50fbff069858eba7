"""Seeded OA recordings and GPU logs."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path

from bench.inputs.oa_writer import TGL, Writer
from bench.inputs.store import Input, Store

RENDER_BASIC = ("RenderBasic", "0fc397c0-4833-492c-9ccd-4929d574d5b8")
# i915-perf-reader aborts at some wraps of the timestamp, so a recording ends before the first.
TICKS_PER_REPORT = 4096
SMI_HEADER = ("timestamp, index, name, utilization.gpu [%], utilization.memory [%], "
              "memory.used [MiB], power.draw [W], temperature.gpu, clocks.current.sm [MHz]\n")


def oa_recording(name: str, reports: int) -> Input:
    def make(_: Store, path: Path) -> None:
        rng = random.Random(1)
        with path.open("wb", buffering=1 << 20) as file:
            writer = Writer(file, TGL, ticks=10**6)
            writer.header(*RENDER_BASIC)
            steps = [writer.step(TICKS_PER_REPORT, cycles, {
                name: rng.randrange(cycles) for name in writer.names
            }) for cycles in (rng.randrange(100_000, 270_000) for _ in range(5003))]
            writer.correlate(-1)
            for number in range(reports):
                writer.report(number // 100 % 7)
                writer.advance(steps[number % len(steps)])
                if number % 5000 == 4999 or number == reports - 1:
                    writer.correlate(-1)

    return Input(name, f"{reports:,} OA reports, 100 to a span", make)


def smi_log(name: str, gpus: int, samples: int) -> Input:
    """Each GPU is idle for a third of each second."""
    def make(_: Store, path: Path) -> None:
        rng = random.Random(1)
        with path.open("w") as file:
            file.write(SMI_HEADER)
            for number in range(samples):
                time = datetime(2025, 3, 20) + timedelta(milliseconds=100 * number)
                for gpu in range(gpus):
                    busy = rng.randrange(60, 100) if number % 10 > 2 else 0
                    file.write(f"{time:%Y/%m/%d %H:%M:%S}.{number % 10}00, {gpu}, NVIDIA H200, "
                               f"{busy} %, {busy // 3} %, {9000 + busy} MiB, "
                               f"{80 + 6.1 * busy:.2f} W, {40 + busy // 4}, 1980 MHz\n")

    return Input(name, f"nvidia-smi's CSV, {gpus * samples:,} rows", make)


def write_intel_log(_: Store, path: Path) -> None:
    rng = random.Random(1)
    engines = ("Render/3D", "Blitter", "Video", "VideoEnhance")

    def sample() -> dict[str, object]:
        return {
            "period": {"duration": rng.uniform(100, 101), "unit": "ms"},
            "frequency": {"requested": 1300.0, "actual": rng.uniform(300, 1300), "unit": "MHz"},
            "rc6": {"value": rng.uniform(0, 100), "unit": "%"},
            "power": {"GPU": rng.uniform(0, 15), "Package": rng.uniform(15, 28), "unit": "W"},
            "engines": {f"{name}/0": {"busy": rng.uniform(0, 100), "sema": 0.0, "wait": 0.0,
                                      "unit": "%"} for name in engines},
            "clients": {str(pid): {"name": "ffmpeg", "pid": str(pid), "engine-classes": {
                name: {"busy": f"{rng.uniform(0, 50):f}", "unit": "%"} for name in engines
            }} for pid in (4001, 4002)}}

    path.write_text(json.dumps([sample() for _ in range(10_000)], indent="\t"))


OA_TINY = oa_recording("oa-1k.record", 1000)
OA = oa_recording("oa-1m.record", 10**6)
OA_TENFOLD = oa_recording("oa-10m.record", 10**7)
SMI_MINUTE = smi_log("smi-minute.csv", 1, 600)
SMI_HOUR = smi_log("smi-hour.csv", 8, 36_000)
INTEL_LOG = Input("intel-top.json", "intel_gpu_top's JSON, 10,000 samples", write_intel_log)
