"""What a suite is made of, and what its cases are given.

A suite is a file in suites/. The first line of its docstring is its title, and its list `CASES`
holds a `Race` (race.py) for each comparison of wall time, and a `Figure` for anything else.
It may set its own `EFFORT` (timing.py).
"""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bench.inputs.store import Input, Store, Word
from bench.table import Row
from bench.timing import Command, Effort, Timing, repeat_in_turns, run_once


@dataclass(frozen=True)
class Tool:
    name: str
    path: Path

    def command(self, *words: Word, **environment: str) -> Command:
        return Command(self.name, [self.path, *words], environment)


@dataclass(frozen=True)
class Bench:
    hotline: Tool
    perfs: list[Tool]
    samply: Tool | None
    store: Store
    effort: Effort

    def words(self, line: str, source: Input | None, other: Input | None = None) -> list[str]:
        """Splits a command line, and puts the inputs' paths in place of `{input}` and `{other}`."""
        words = shlex.split(line)
        for mark, wanted in (("{input}", source), ("{other}", other)):
            if wanted:
                path = "-" if wanted.is_piped else str(self.store.cached(wanted))
                words = [word.replace(mark, path) for word in words]
        return words

    def time(self, *commands: Command) -> list[Timing]:
        timings = [run_once(command, self.effort.limit) for command in commands]
        repeat_in_turns(timings, self.effort)
        return timings


class Case(Protocol):
    @property
    def name(self) -> str: ...

    def rows(self, bench: Bench) -> Iterable[Row]:
        """May raise Unavailable, which skips the case."""


@dataclass(frozen=True)
class Figure:
    """A case that measures in its own way."""

    name: str
    measure: Callable[[Bench], Iterable[Row]]

    def rows(self, bench: Bench) -> Iterable[Row]:
        return self.measure(bench)
