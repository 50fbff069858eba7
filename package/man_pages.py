"""Writes hotline(1) and a man page for each command.

usage: man_pages.py HOTLINE COMMANDS_MD FOLDER

Synopses and options are what the program's --help says. The rest is from docs/commands.md: a
section for each command, and the tables of exit statuses and of the environment.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

LINK = re.compile(r"\[([^]]+)\]\(([^)#]+)[^)]*\)")
EXAMPLES = re.compile(r"```sh\n(.*?)```", re.S)


def escaped(text: str) -> str:
    """Protects what roff would act on, or make typographic and so unfit to copy."""
    glyphs = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "~": r"\(ti", "^": r"\(ha"}
    line = "".join(glyphs.get(character, character) for character in text)
    return r"\&" + line if line.startswith(".") else line


def prose(markdown: str) -> str:
    line = LINK.sub(r"\1 (\2)", " ".join(markdown.split()))
    return re.sub(r"`([^`]+)`", r"\\fB\1\\fR", escaped(line))


def usage(text: str) -> str:
    """What is typed is bold, and what stands for something is italic."""
    def styled(word: re.Match[str]) -> str:
        return rf"\f{'I' if word[0].isupper() and word[0][0] != '-' else 'B'}{escaped(word[0])}\fR"
    return re.sub(r"[\w-]+", styled, text)


def item(tag: str, text: str) -> list[str]:
    return [".TP", tag, text]


def page_name(command: str) -> str:
    return "-".join(["hotline", *command.split()])


def reference(command: str) -> str:
    return rf"\fB{escaped(page_name(command))}\fR(1)"


def columns(help_text: str) -> list[list[str]]:
    """The indented rows of a --help, each as its name and its meaning."""
    return [re.split(r" {2,}", line.strip(), maxsplit=1)
            for line in help_text.splitlines() if line.startswith("  ")]


class Manual:
    def __init__(self, program: str, source: Path):
        self.program = program
        self.version = self.ask("--version").strip()
        changed = int(os.environ.get("SOURCE_DATE_EPOCH", source.stat().st_mtime))
        self.date = time.strftime("%Y-%m-%d", time.gmtime(changed))
        self.summaries = {name: summary for name, summary in columns(self.ask("--help"))}
        first, *rest = re.split(r"^## (.*)\n", source.read_text(), flags=re.M)
        self.sections = {"": first.partition("\n")[2], **dict(zip(rest[::2], rest[1::2]))}
        for command in self.summaries.keys() - self.sections.keys():
            sys.exit(f"{source} needs a section '## {command}'")

    def ask(self, *words: str) -> str:
        return subprocess.check_output([self.program, *words], text=True)

    def table(self, title: str, command: str) -> list[str]:
        """The rows that apply to the command; for hotline(1), all, each with its commands."""
        lines = [f".SH {title.upper()}"]
        for row in re.findall(r"^\| (.*) \|$", self.sections[title], re.M)[1:]:
            name, commands, meaning = row.split(" | ")
            if commands != "all" and not command:
                meaning += f". For {commands}"
            if commands == "all" or not command or f"`{command}`" in commands:
                lines += item(prose(name), prose(meaning + "."))
        return lines

    def examples(self, command: str) -> list[str]:
        lines = [".SH EXAMPLES"]
        for example in "".join(EXAMPLES.findall(self.sections[command])).splitlines():
            typed, _, comment = example.partition(" # ")
            lines += item(rf"\fB{escaped(typed.strip())}\fR",
                          escaped(comment[:1].upper() + comment[1:] + "."))
        return lines

    def see_also(self, command: str) -> list[str]:
        text = " ".join(self.sections[command].split())
        named = [name for name in self.summaries if name != command and f"`hotline {name}`" in text]
        pages = [reference(other) for other in ([""] if command else []) + named]
        return [".SH SEE ALSO", ", ".join([*pages, r"\fBperf\fR(1)"]), ".PP",
                prose("The `.md` pages are the full manual. They are in `share/doc/hotline/docs` "
                      "under the prefix of the installation, such as `/usr` or `/usr/local`.")]

    def page(self, command: str, summary: str, synopsis: str, body: list[str]) -> str:
        name = escaped(page_name(command))
        lines = [f'.TH {name.upper()} 1 {self.date} "{self.version}" "hotline manual"', ".nh",
                 ".ad l", ".SH NAME", rf"{name} \- {escaped(summary[0].lower() + summary[1:])}",
                 ".SH SYNOPSIS", usage(synopsis), ".SH DESCRIPTION"]
        for paragraph in EXAMPLES.sub("", self.sections[command]).strip().split("\n\n"):
            lines += [prose(paragraph), ".PP"]
        lines[-1:] = [*body, *self.examples(command or "run"), *self.table("Environment", command),
                      *self.table("Exit status", command), *self.see_also(command)]
        return "\n".join(lines) + "\n"

    def command_page(self, command: str) -> str:
        help_text = self.ask(*command.split(), "--help")
        body = [".SH OPTIONS"]
        for spelling, meaning in columns(help_text):
            body += item(usage(spelling), escaped(meaning + "."))
        synopsis = help_text.splitlines()[0].removeprefix("Usage: ")
        return self.page(command, self.summaries[command], synopsis, body)

    def main_page(self) -> str:
        body = [".SH COMMANDS"]
        for command, summary in self.summaries.items():
            body += item(usage(command), f"{escaped(summary)}: {reference(command)}.")
        return self.page("", "Profile programs on the CPU and the GPU",
                         "hotline COMMAND [OPTION...]", body)


def main() -> None:
    program, source, folder = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    manual = Manual(program, source)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for command in manual.summaries:
        (folder / f"{page_name(command)}.1").write_text(manual.command_page(command))
    (folder / "hotline.1").write_text(manual.main_page())


if __name__ == "__main__":
    main()
