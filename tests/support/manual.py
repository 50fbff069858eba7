"""What the tests of the manual, the installation and completion share."""

import re

from bench.inputs.oa_writer import TGL, Writer
from support.programs import hotline

COMMANDS = re.findall(r"^  (\S+(?: \S+)?)  ", hotline("--help").stdout, re.M)


def help_of(command):
    return hotline("help", *command.split()).stdout


def write_oa_recording(path, is_stream=False):
    """Tiger Lake's RenderBasic. A stream has the reports alone, as the kernel gives them."""
    with open(path, "wb") as file:
        writer = Writer(file, TGL, ticks=5000)
        if not is_stream:
            writer.header("RenderBasic", "")
        for _ in range(10):
            if not is_stream:
                writer.correlate()
            writer.report()
            writer.advance(writer.step(100, 9600, {}))
