"""True branch stacks without the hardware.

single_step lists each instruction that a program ran, and objdump says what they are. Each
instruction gets a known cost, so a test knows every figure that should come out of the recording.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from support.naming import build_id_of
from support.perf_data import BRANCH_ANY, BRANCH_STACK, BRANCH_USER, USUAL, Event, Recording
from support.programs import run

PID = 77
DEPTH = 32
COSTS = {"idiv": 20, "lock": 18, "imul": 3}


@dataclass(frozen=True)
class Instruction:
    address: int
    size: int
    text: str
    function: str

    @property
    def mnemonic(self):
        return self.text.split()[0]


@dataclass(frozen=True)
class Run:
    """Instructions that ran one after the other, the last of them a taken branch."""

    start: int
    instructions: tuple[Instruction, ...]
    target: int

    @property
    def last(self):
        return self.instructions[-1]

    @property
    def cycles(self):
        return sum(COSTS.get(each.mnemonic[:4], 1) for each in self.instructions)


def output_of(*command):
    return run(*command).stdout


def disassemble(binary, *flags, objdump="objdump"):
    """objdump's instructions by ELF address."""
    instructions, function = {}, ""
    for line in output_of(objdump, "-dz", "--insn-width=16", *flags, binary).splitlines():
        if fields := re.match(r" *([0-9a-f]+):\t([0-9a-f ]+)\t(.+)", line):
            address, size = int(fields[1], 16), len(fields[2].replace(" ", "")) // 2
            instructions[address] = Instruction(address, size, fields[3], function)
        elif label := re.match(r"[0-9a-f]+ <(.+)>:", line):
            function = label[1]
    return instructions


def branch_event(branch_filter=BRANCH_ANY, **changes):
    return Event(fields=USUAL | BRANCH_STACK, branch_filter=BRANCH_USER | branch_filter, **changes)


class Trace:
    """The traced stretch must stay within the program's own file."""

    def __init__(self, single_step: Path, program: Path):
        self.program = program
        self.code = disassemble(program)
        self.build_id = build_id_of(program)
        maps, steps = output_of(single_step, program).split("\n\n")
        own = [line.split() for line in maps.splitlines() if line.endswith(str(program))]
        is_movable = "DYN" in output_of("readelf", "-h", program)
        self.bias = int(own[0][0].split("-")[0], 16) if is_movable else 0
        bounds, _, offset, *_ = next(fields for fields in own if "x" in fields[1])
        start, end = (int(bound, 16) for bound in bounds.split("-"))
        self.mapping = (start, end - start, program, int(offset, 16))
        self.runs = list(self.split([int(step, 16) - self.bias for step in steps.split()]))

    def instruction_at(self, address):
        """Only a jump over a `lock` prefix lands within one."""
        return self.code.get(address) or self.code[address - 1]

    def split(self, addresses):
        start, ran = addresses[0], []
        for address, following in zip(addresses, addresses[1:]):
            if following == address:  # A `rep` instruction traps on each round.
                continue
            instruction = self.instruction_at(address)
            ran.append(instruction)
            if (following != instruction.address + instruction.size
                    or instruction.mnemonic in ("jmp", "call", "ret")):
                yield Run(start, tuple(ran), following)
                start, ran = following, []

    def entry(self, run, cycles=None, mispredicted=False):
        return (run.last.address + self.bias, run.target + self.bias,
                run.cycles if cycles is None else cycles, mispredicted)

    def recording(self, stacks, *events):
        """`stacks` are lists of entries, oldest first. A sample lies at the newest one's target."""
        data = Recording(*events or [branch_event()])
        data.comm(PID, self.program.name)
        data.mmap(PID, *self.mapping, build_id=self.build_id)
        for stack in stacks:
            data.sample(PID, stack[-1][1], branches=stack[::-1])
        return data


def tile(entries):
    """Stacks that overlap by one entry, so that each path lies in exactly one of them."""
    return [entries[at:at + DEPTH] for at in range(0, len(entries) - 1, DEPTH - 1)]
