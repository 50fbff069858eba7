"""The Debian packages whose code is inside the program, from what Ninja compiled and linked."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# The C and C++ runtimes are shared libraries. Their licences ask nothing of a program for their
# headers and start-up files, and nor does the kernel's for its headers.
RUNTIME = re.compile(r"glibc|linux|gcc-\d+")
COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/L?GPL")


def output(*command: str | Path, cwd: Path | None = None) -> str:
    result = subprocess.run(command, text=True, cwd=cwd, stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(f"{Path(command[0]).name} failed, so nothing was written")
    return result.stdout


@dataclass(frozen=True)
class Library:
    """One source package."""

    source: str
    version: str
    is_linked: bool  # Else only its headers were compiled in.
    notice: str

    def is_copyleft(self) -> bool:
        return self.is_linked and COMMON_LICENCE.search(self.notice) is not None


def outside_files(build: Path) -> set[Path]:
    """The archives that the program is linked with, and the headers that its objects include."""
    ninja = ("ninja", "-C", build, "-t")
    commands = output(*ninja, "commands", "hotline")
    objects = re.findall(r" -o (\S+\.o) ", commands)
    headers = re.findall(r"^ +(\S.*)$", output(*ninja, "deps", *objects), re.M)
    archives = re.findall(r"\S+\.a\b", commands.splitlines()[-1])
    checkout = Path(__file__).resolve().parents[1]
    files = {(build / name).resolve() for name in {*headers, *archives}}
    return {file for file in files if not {checkout, build.resolve()} & set(file.parents)}


def libraries(build: Path) -> list[Library]:
    """Fails on a file that no package owns, since its licence is then unknown."""
    is_linked: dict[str, bool] = {}
    for line in output("dpkg-query", "--search", *outside_files(build)).splitlines():
        package, _, file = line.partition(": ")
        is_linked[package] = is_linked.get(package, False) or file.endswith(".a")
    found: dict[str, Library] = {}
    fields = "${binary:Package} ${Package} ${source:Package} ${source:Version}\n"
    for line in output("dpkg-query", "--show", "--showformat", fields, *is_linked).splitlines():
        package, name, source, version = line.split()
        if not RUNTIME.fullmatch(source) and (is_linked[package] or source not in found):
            notice = Path("/usr/share/doc", name, "copyright").read_text()
            found[source] = Library(source, version, is_linked[package], notice)
    return [found[source] for source in sorted(found)]
