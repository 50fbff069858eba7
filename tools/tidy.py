"""Runs clang-tidy on each C++ file that has not already passed with the same contents.

usage: tidy.py BUILD_FOLDER [PATH_PREFIX...]

A pass is remembered under a hash of the file, the project headers that it includes, its flags,
and clang-tidy's version and settings, so a fresh clone reuses earlier verdicts.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-22"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hotline-tidy"


@cache
def direct_includes(path: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+?)"', path.read_text(), re.MULTILINE)
    folders = (path.parent, ROOT / "src", ROOT / "tests")
    return [folder / name for name in names for folder in folders if (folder / name).is_file()]


def verdict_key(source: Path, command: str, version: bytes) -> str:
    files = [source]
    for path in files:
        files += [header for header in direct_includes(path) if header not in files]
    flags = command.replace(str(ROOT), "").replace(" -Werror", "")
    digest = hashlib.sha256(version + flags.encode())
    for path in [ROOT / ".clang-tidy", *files]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def passes(build: Path, source: Path, key: str) -> bool:
    if (CACHE / key).exists():
        return True
    command = [TIDY, "--quiet", "-p", str(build), "--extra-arg=-w", str(source)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        (CACHE / key).touch()
    else:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main(build: Path, prefixes: list[str]) -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY, "--version"]).split(b"Host CPU")[0]
    wanted = tuple(str(ROOT / prefix) for prefix in prefixes) or str(ROOT)
    keys = {
        Path(entry["file"]): verdict_key(Path(entry["file"]), entry["command"], version)
        for entry in json.loads((build / "compile_commands.json").read_text())
        if entry["file"].startswith(wanted) and not Path(entry["file"]).is_relative_to(build)
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda item: passes(build, *item), keys.items()))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files are clean")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
