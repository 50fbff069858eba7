"""The folder of inputs. Each is made on first use, and kept for later runs."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "bench" / "workloads"

Word = str | int | float | Path


class Unavailable(Exception):
    """An input or a figure cannot be had here. Its row gives the cause, and the run goes on."""


@dataclass(frozen=True)
class Input:
    """
    make: writes the file to the path that it is given
    is_whole: whether what it needs outside the store is still there. If not, it is made again
    is_piped: tools get it on standard input, from `cat`
    """

    name: str
    title: str
    make: Callable[["Store", Path], None]
    is_whole: Callable[[Path], bool] = Path.exists
    is_piped: bool = False


class Store:
    def __init__(self, folder: Path, hotline: Path, perf: Path | None) -> None:
        self.folder = folder.resolve()
        self.hotline = hotline
        self._perf = perf

    @property
    def perf(self) -> Path:
        if not self._perf:
            raise Unavailable("there is no perf to record the input with")
        return self._perf

    def get(self, wanted: Input) -> Path:
        path = self.folder / wanted.name
        if not (path.exists() and wanted.is_whole(path)):
            print(f"making {path}", file=sys.stderr)
            # An interrupted run must not leave half an input under the real name.
            partial = path.with_name(f"{path.name}.partial")
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            wanted.make(self, partial)
            partial.rename(path)
        return path

    def cached(self, wanted: Input) -> Path:
        """In the page cache: whoever runs first must not pay for the disk."""
        path = self.get(wanted)
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass
        return path

    def recorder(self, output: Word) -> list[Word]:
        """`perf record`, leaving the user's build-id cache alone."""
        return [self.perf, "record", "-N", "--no-bpf-event", "-o", output]

    def record(self, output: Path, *words: Word) -> None:
        run(*self.recorder(output), *words)


def run(*command: Word, into: Path | None = None) -> str:
    """Runs a step that is not timed. Its output is returned, or written `into` a file."""
    words = [str(word) for word in command]
    try:
        with ExitStack() as files:
            result = subprocess.run(
                words, stdout=files.enter_context(into.open("wb")) if into else subprocess.PIPE,
                stderr=subprocess.PIPE, text=True, errors="replace")
    except OSError as error:
        raise Unavailable(f"{words[0]}: {error.strerror}") from error
    if result.returncode:
        cause = " ".join(result.stderr.split())[:200]
        raise Unavailable(f"{Path(words[0]).name} ended with status {result.returncode}: {cause}")
    return result.stdout or ""
