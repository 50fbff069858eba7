"""Running hotline, perf and compilers from tests."""

import functools
import json
import lzma
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HOTLINE_BUILD", ROOT / "build"))
HOTLINE = BUILD / "hotline"
SANITIZED = "HOTLINE_SANITIZE" in os.environ
WORKLOADS = ROOT / "tests" / "workloads"


def run(*command, status=0, env=None, text=True, timeout=300, **options):
    """Runs a command and checks its exit status, unless `status` is None."""
    if text:
        options["errors"] = "surrogateescape"
    result = subprocess.run(
        [str(word) for word in command], capture_output=True, text=text, timeout=timeout,
        env={**os.environ, "DEBUGINFOD_URLS": "", **(env or {})}, **options)
    assert status is None or result.returncode == status, (result.returncode, result.stderr)
    return result


def hotline(*words, **options):
    return run(HOTLINE, *words, **options)


def hotline_json(*words, **options):
    return json.loads(hotline(*words, "--format", "json", **options).stdout)


def shared(relative):
    """A path among the outside test files, which lie beside the checkout."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path


def corpus_recording(name, folder):
    """Unpacks a real recording into `folder`."""
    path = folder / f"{name}.data"
    path.write_bytes(lzma.decompress(shared(f"corpus/perf/{name}.perf.data.xz").read_bytes()))
    return path


@functools.cache
def current_perf():
    """A perf of the 7.x series, whose text we follow."""
    # Tests run side by side, and the first call unpacks it.
    launcher = shared("tools/current-perf")
    return run("flock", launcher, "bash", launcher, timeout=900).stdout.strip()


def compile_program(source, output, *flags, compiler=None):
    """Builds a file of tests/workloads, or any other path."""
    source = WORKLOADS / source
    run(compiler or ("gcc" if source.suffix == ".c" else "g++"), source, "-o", output, *flags)
    return output


@functools.cache
def may_record():
    probe = ["perf", "stat", "-e", "cpu-clock:u", "true"]
    return bool(shutil.which("perf")) and run(*probe, status=None).returncode == 0


def perf_record(output, *words, perf="perf", **options):
    """Records with perf, without touching the user's build-id cache."""
    if not may_record():
        pytest.skip("perf may not record here")
    run(perf, "record", "-q", "-N", "--no-bpf-event", "-o", output, *words, **options)
    return output
