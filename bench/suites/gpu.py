"""OA recordings, and the cost of watching GPUs"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from bench.case import Bench, Case, Figure
from bench.inputs.gpu_files import OA, OA_TENFOLD
from bench.inputs.store import Unavailable
from bench.race import Race
from bench.table import Row, Verdict, describe
from bench.timing import Command

PROCESSES, CLIENTS, WATCH_SECONDS = 1000, 10, 15
CLIENT = "drm-driver: i915\ndrm-client-id: {}\n" + "".join(
    f"drm-engine-{name}: 1 ns\n" for name in ("render", "copy", "video", "video-enhance")
) + "drm-total-system0: 4 KiB\ndrm-resident-system0: 4 KiB\n"


def igt_reader(_: Bench, words: list[str]) -> list[Command]:
    program = shutil.which("i915-perf-reader")
    return [Command("i915-perf-reader", [program, *words[2:]])] if program else []


def memory(bench: Bench) -> Iterator[Row]:
    small, large = bench.time(*(
        bench.hotline.command(*bench.words("gpu report -c all {input}", source))
        for source in (OA, OA_TENFOLD)))
    if not (small.finished and large.finished):
        yield Row(verdict=Verdict.FAILED)
        return
    growth = large.peak_bytes / small.peak_bytes
    yield Row("1M, then 10M OA reports", "`gpu report -c all FILE`",
              f"{describe(small)}, then {describe(large)}", result=f"{growth:.1f}× the memory",
              target="at most 2×", verdict=Verdict.of(growth <= 2))


def cpu_nanos(pid: int) -> int:
    return sum(int(task.read_text().split()[0])
               for task in Path(f"/proc/{pid}/task").glob("*/schedstat"))


def watching(bench: Bench) -> Iterator[Row]:
    """The processes are real; the clients among them are files, so no driver's time is counted."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (root / "proc").mkdir()
        for _ in range(PROCESSES):
            sleeper = stack.enter_context(subprocess.Popen(["sleep", "600"]))
            stack.callback(sleeper.kill)
            os.symlink(f"/proc/{sleeper.pid}", root / f"proc/{sleeper.pid}")
        for client in range(CLIENTS):
            fdinfo = root / f"proc/{10**7 + client}/fdinfo"
            fdinfo.mkdir(parents=True)
            (fdinfo / "3").write_text(CLIENT.format(client))
        words = ["gpu", "top", "-J", "-s", "100", "--sysroot", str(root), "-o", os.devnull]
        top = stack.enter_context(subprocess.Popen([bench.hotline.path, *words]))
        stack.callback(top.kill)
        time.sleep(1)
        start = cpu_nanos(top.pid)
        time.sleep(WATCH_SECONDS)
        share = (cpu_nanos(top.pid) - start) / 1e9 / WATCH_SECONDS
        if top.poll() is not None or not share:
            raise Unavailable("gpu top ended, or the kernel keeps no schedstat")
    yield Row(f"{PROCESSES:,} processes, {CLIENTS} DRM clients", "`gpu top -J -s 100`",
              f"{start / 1e6:.0f} ms CPU in the first second", result=f"then {share:.2%} of a core",
              target="under 0.5%", verdict=Verdict.of(share < 0.005))


CASES: list[Case] = [
    Race("oa-reports", OA, "gpu report -c all -r {input}", 8, "cksum", peers=igt_reader),
    Race("oa-spans", OA, "gpu report -c all {input}", 2, "cksum", peers=igt_reader),
    Figure("oa-memory", memory),
    Figure("gpu-watch", watching),
]
