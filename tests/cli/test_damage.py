"""Files of every format, damaged and cut at random places, give a result or a clear refusal."""

import json
import random
import re

import pytest

from fuzz.formats import ENVIRONMENT, FORMATS, prepare, seeds_of
from support.programs import hotline

ROUNDS = 40
JSON_FORMATS = {f"--format={name}" for name in ("json", "firefox", "speedscope", "trace")}
# What the C++ library says when code of ours failed to check something.
INTERNAL = re.compile(r"std::|basic_string|vector::|json\.exception|bad optional|out of memory")
WITH_COMMANDS = [name for name, form in FORMATS.items() if not form.uses[-1].startswith("parse")]


def damaged(whole, dice):
    raw = bytearray(whole)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(raw))
        edge = dice.choice([b"\0", b"\xff", b"\x80", b"9", b"\n"]) * dice.choice([1, 4, 8, 20])
        piece = dice.choice([edge, edge, dice.randbytes(2)])
        raw[at:at + len(piece)] = piece
    return raw[:dice.randrange(len(raw))] if dice.random() < 0.25 else raw


class Reader:
    def __init__(self, name, folder):
        prepare(folder)
        self.folder, self.form = folder, FORMATS[name]
        self.seeds = seeds_of(self.form, folder)
        self.commands = [use.split() for use in self.form.uses if not use.startswith("parse")]

    def read(self, content, command):
        (self.folder / self.form.path).write_bytes(content)
        result = hotline(*command, cwd=self.folder, env=ENVIRONMENT, status=None)
        assert not INTERNAL.search(result.stderr), result.stderr
        if result.returncode:
            assert result.returncode in (1, 2) and re.fullmatch(r"(hotline: .+\n)+", result.stderr)
        elif result.stdout and JSON_FORMATS & set(command):
            json.loads(result.stdout, parse_constant=pytest.fail)
        return result


@pytest.fixture(params=WITH_COMMANDS)
def reader(request, tmp_path):
    return Reader(request.param, tmp_path)


def test_damage_gives_a_result_or_a_refusal(reader):
    # Or else the damage, and the fuzzer, would only ever meet the first check.
    for seed in reader.seeds:
        assert any(reader.read(seed, command).returncode == 0 for command in reader.commands)
    for command in reader.commands:
        assert any(reader.read(seed, command).returncode == 0 for seed in reader.seeds), command
    dice = random.Random(1)
    for _ in range(ROUNDS):
        reader.read(damaged(dice.choice(reader.seeds), dice), dice.choice(reader.commands))
