"""Recordings of a program whose functions a test names freely, with exactly known stacks."""

import shutil

from support import perf_data as pd
from support.programs import compile_program, run

STACKS = pd.USUAL | pd.CALLCHAIN
BUILD_ID = "70" * 20
BASES = {"app": 0x400000, "lib.so": 0x800000}


class ToyProgram:
    """Two modules, app and lib.so, with the same functions. A frame is NAME or (MODULE, NAME)."""

    def __init__(self, folder, names, build_id=BUILD_ID):
        self.folder = folder
        self.build_id = build_id
        source = folder / "toy.s"
        source.write_text("".join(
            f'.text\n.type "{name}",@function\n"{name}": .cfi_startproc\npush %rbp\n'
            f'.cfi_def_cfa_offset 16\n.cfi_offset 6,-16\nmov %rsp,%rbp\n.cfi_def_cfa_register 6\n'
            f'.fill 28,1,0x90\n.cfi_endproc\n.size "{name}",32\n' for name in names))
        program = compile_program(source, folder / "app", "-shared", "-nostdlib",
                                  f"-Wl,--build-id=0x{build_id}", compiler="gcc")
        shutil.copy(program, folder / "lib.so")
        lines = (line.split(maxsplit=2) for line in run("nm", program).stdout.splitlines())
        self.offsets = {name: int(address, 16) for address, _, name in lines}

    def address(self, frame, within=8):
        module, name = ("app", frame) if isinstance(frame, str) else frame
        return BASES[module] + self.offsets[name] + within

    def recording(self, *events, processes=((7, "app"),)):
        data = pd.Recording(*events or [pd.Event(fields=STACKS)])
        for pid, name in processes:
            data.comm(pid, name)
            for module, base in BASES.items():
                data.mmap(pid, base, 0x10000, self.folder / module, build_id=self.build_id)
        return data

    def sample(self, data, path, pid=7, within=8, **fields):
        """`path` runs from the root to the leaf, as a list or as "main;run"."""
        frames = path.split(";") if isinstance(path, str) else path
        stack = [self.address(frame, within) for frame in reversed(frames)]
        data.sample(pid, stack[0], stack=stack, **fields)
