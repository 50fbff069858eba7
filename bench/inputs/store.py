"""The folder of inputs. Each is made on first use, and kept for later runs."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parents[1] / "workloads"

Word = str | int | float | Path


class Unavailable(Exception):
    """An input or a figure cannot be had here. Its row gives the cause, and the run goes on."""


@dataclass(frozen=True)
class Input:
    """A file of the store. `make` writes it to the path that it is given."""

    name: str
    title: str
    make: Callable[["Store", Path], None]


class Store:
    def __init__(self, folder: Path, perf: str | None) -> None:
        self.folder = folder.resolve()
        self.perf = perf

    def get(self, wanted: Input) -> Path:
        path = self.folder / wanted.name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            # An interrupted run must not leave half an input under the real name.
            partial = path.with_name(f"{path.name}.partial")
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            wanted.make(self, partial)
            partial.rename(path)
        return path

    def record(self, output: Path, *words: Word) -> None:
        """Runs `perf record`, leaving the user's build-id cache alone."""
        if not self.perf:
            raise Unavailable("there is no perf to record the input with")
        run(self.perf, "record", "-N", "--no-bpf-event", "-e", "cpu-clock", "-o", output, *words)


def run(*command: Word) -> str:
    """Runs a step that is not timed, and returns its output."""
    words = [str(word) for word in command]
    try:
        result = subprocess.run(words, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Unavailable(f"{words[0]}: {error.strerror}") from error
    if result.returncode:
        cause = " ".join(result.stderr.split())[:200]
        raise Unavailable(f"{Path(words[0]).name} ended with status {result.returncode}: {cause}")
    return result.stdout
