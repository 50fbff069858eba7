"""Describes the machine, without which the figures mean little."""

import os
import platform
import re
from pathlib import Path


def cpu_count() -> int:
    return len(os.sched_getaffinity(0))


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (f"{model[1] if model else platform.machine()}, {cpu_count()} CPUs, "
            f"{memory / 2**30:.0f} GiB, Linux {platform.release()}, "
            f"load {os.getloadavg()[0]:.1f} at the start")
