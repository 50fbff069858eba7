"""Asking hotline what it calls chosen addresses of a binary, through recordings made to order."""

import os
import re
import shutil

import pytest

from support.perf_data import CALLCHAIN, USUAL, Event, Recording, counted
from support.programs import compile_program, hotline, run

LOAD_ADDRESS = 0x7000_0000_0000
PID = 7_000_007  # Above any real one, whose namespaces perf would enter.


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def build(output, *flags, source="naming/calls.c", compiler=None):
    return compile_program(source, output, "-O2", "-Wl,--build-id", *flags,
                           compiler=compiler and tool(compiler))


def build_id_of(binary):
    found = re.search(r"Build ID: (\w+)", run("readelf", "-n", binary, status=None).stdout)
    return found and found[1]


def symbols_of(binary, *flags):
    """Name to (address, size)."""
    rows = (line.split() for line in run("nm", "-P", "--defined-only", *flags, binary)
            .stdout.splitlines())
    return {row[0]: (int(row[2], 16), int(row[3], 16) if row[3:] else 0) for row in rows
            if row[2:] and len(row[1]) == 1}


def offsets_of(binary, addresses):
    pattern = r"LOAD +(\w+) (\w+) \w+ (\w+)"
    segments = [[int(field, 16) for field in row]
                for row in re.findall(pattern, run("readelf", "-lW", binary).stdout)]
    return [next(offset + address - start for offset, start, size in segments
                 if start <= address < start + size) for address in addresses]


def new_recording(arch="x86_64", host=os.uname().nodename):
    data = Recording(Event(fields=USUAL | CALLCHAIN), arch=arch)
    data.features[3] = counted(host)
    data.comm(PID, "app")
    return data


def record_addresses(binary, addresses, path=None, data=None, **identity):
    """One sample at each ELF address of `binary`, which is recorded as lying at `path`."""
    data = data or new_recording()
    data.mmap(PID, LOAD_ADDRESS, 1 << 32, path or binary,
              **(identity or {"build_id": build_id_of(binary)}))
    for offset in offsets_of(binary, addresses):
        data.sample(PID, LOAD_ADDRESS + offset)
    return data.write(binary.with_name(binary.name + ".data"))


def record_functions(binary, names, **options):
    symbols = symbols_of(binary)
    return record_addresses(binary, [symbols[name][0] + 1 for name in names], **options)


def script(recording, *flags, env=None, **options):
    env = {"PERF_BUILDID_DIR": str(recording.parent / "cache"), **(env or {})}
    return hotline("script", "-i", recording, *flags, env=env, **options)


def names(recording, *flags, **options):
    """The function of each sample."""
    text = script(recording, "-F", "ip,sym", "--no-inline", *flags, **options).stdout
    return [line.split(None, 1)[1] for line in text.splitlines() if line.strip()]


def verdict(recording, *flags):
    env = {"PERF_BUILDID_DIR": str(recording.parent / "cache")}
    return hotline("report", "--stdio", "-i", recording, *flags, env=env).stderr
