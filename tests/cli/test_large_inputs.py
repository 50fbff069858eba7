"""Recordings that exceed the memory allowed, and files that change while they are read."""

import ctypes
import os
import resource
import subprocess

import pytest

from support import perf_data as pd
from support.programs import HOTLINE, SANITIZED, hotline

MEGABYTE = 1 << 20
ALLOWED = 160 * MEGABYTE
needs_limits = pytest.mark.skipif(SANITIZED, reason="ASan reserves terabytes of addresses")


def report_within(limit, folder, *words, **options):
    """The rows of a report by process, as (share, samples, name)."""
    result = hotline("report", "--stdio", "-q", "-n", "--no-children", "-g", "none", "-s", "comm",
                     *words, env={"TMPDIR": str(folder), "HOTLINE_THREADS": "2"},
                     preexec_fn=lambda: resource.setrlimit(limit, (ALLOWED, ALLOWED)), **options)
    return [line.split() for line in result.stdout.splitlines() if line], result.stderr


def two_processes(event, **fields):
    """The recording, and four of its samples for the caller to repeat."""
    data = pd.Recording(event)
    data.comm(7, "most")
    data.comm(8, "rest")
    for pid in 7, 7, 8, 7:
        data.sample(pid, 0x1000, **fields)
    block = b"".join(data.records[2:])
    del data.records[2:]
    return data, block


def compressed(records):
    zstd = ctypes.CDLL("libzstd.so.1")
    packed = ctypes.create_string_buffer(60_000)
    size = zstd.ZSTD_compress(packed, len(packed), records, len(records), 1)
    assert size > 0
    return pd.record(81, packed.raw[:size])


@needs_limits
@pytest.mark.parametrize("form", ["file", "pipe", "compressed"])
def test_recording_larger_than_the_address_space(form, tmp_path):
    data, block = two_processes(pd.Event(fields=pd.USUAL | pd.RAW), raw=os.urandom(8004))
    data.records += [compressed(block * 60) if form == "compressed" else block * 60] * 100
    assert len(block) * 6000 > ALLOWED
    path = tmp_path / "data"
    path.write_bytes(data.pipe_bytes() if form == "pipe" else data.file_bytes())
    with subprocess.Popen(["cat", path if form == "pipe" else os.devnull],
                          stdout=subprocess.PIPE) as pipe:
        rows, _ = report_within(resource.RLIMIT_AS, tmp_path, "-i", "-" if form == "pipe" else path,
                                stdin=pipe.stdout)
    assert rows == [["75.00%", "18000", "most"], ["25.00%", "6000", "rest"]]
    path.unlink()
    assert not list(tmp_path.iterdir())


@needs_limits
def test_tables_larger_than_the_memory(tmp_path):
    data, block = two_processes(pd.Event(fields=pd.IP | pd.TID))
    data.records.append(block * 1_500_000)  # A sample's row takes 32 bytes.
    path = data.write(tmp_path / "data")
    rows, _ = report_within(resource.RLIMIT_DATA, tmp_path, "-i", path)
    assert rows == [["75.00%", "4500000", "most"], ["25.00%", "1500000", "rest"]]
    assert report_within(resource.RLIMIT_DATA, tmp_path / "absent", "-i", path, status=1) == (
        [], "hotline: out of memory\n")
    path.unlink()


def empty(path):
    os.truncate(path, 0)


def cut_last_page(path):
    os.truncate(path, path.stat().st_size - 8)


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(8192)
        file.write(bytes(4096))


@pytest.mark.parametrize("change, cause", [
    (empty, "shrank, or its disk failed,"), (cut_last_page, "changed"), (overwrite, "changed")])
def test_file_that_changes_while_it_is_mapped(change, cause, tmp_path):
    data, block = two_processes(pd.Event())
    data.records += [block] * 1000
    path = data.write(tmp_path / "old")
    os.mkfifo(tmp_path / "new")
    # It opens both before it reads the samples of either.
    with subprocess.Popen([HOTLINE, "report", path, tmp_path / "new"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as report:
        with (tmp_path / "new").open("wb") as pipe:
            change(path)
            pipe.write(data.pipe_bytes())
        assert report.communicate() == ("", f"hotline: {path} {cause} while it was being read\n")
    assert report.returncode == 1
