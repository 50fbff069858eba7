"""Reading `annotate`, and the traced program that the tests of branch records share."""

import platform

import pytest

from support.branch_trace import Trace
from support.programs import BUILD, compile_program, hotline_json

needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the workload is x86-64 code")


def trace_branches(folder, *flags):
    program = compile_program("branches.c", folder / "branches", "-O1", "-g",
                              "-fcf-protection=none", *flags)
    return Trace(BUILD / "single_step", program)


def annotated(recording, *words):
    """The functions of `annotate --format json`, by name."""
    functions = hotline_json("annotate", "-i", recording, *words)["functions"]
    return {function["name"]: function for function in functions}


def paths_of(function):
    """(instructions, runs, cycles) by (start, end)."""
    return {(int(path["start"], 16), int(path["end"], 16)):
            (path["instructions"], path["runs"], path["cycles"]) for path in function["paths"]}


def instructions_of(function):
    return {int(each["address"], 16): each for each in function["instructions"]}


def the_instruction(function, mnemonic):
    (found,) = [each for each in function["instructions"] if each["text"].startswith(mnemonic)]
    return found
