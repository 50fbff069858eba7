"""What completion suggests, and what Tab then does in real shells."""

import os
import pty
import re
import select
import subprocess

import pytest

from support.manual import COMMANDS, help_of
from support.programs import BUILD, hotline


def suggest(line):
    head, *rows = hotline("completion", "--suggest", "--", *line.split(" ")).stdout.splitlines()
    return (*head.split("\t"), [row.partition("\t")[0] for row in rows])


@pytest.mark.parametrize("line, expected", [
    ("re", ("words", "", ["record", "report"])),
    ("gpu ", ("words", "", ["report", "top", "record"])),
    ("help stat r", ("words", "", ["record", "report"])),
    ("--v", ("words", "", ["--version"])),
    ("doctor ", ("words", "", ["--format", "--help"])),
    ("record -o", ("words", "", ["-o"])),
    ("record -ofi", ("files", "-o", [])),
    ("report --format ", ("words", "", ["text", "json", "csv", "folded"])),
    ("report --form=j", ("words", "--form=", ["json"])),
    ("report -nqs comm,srcf", ("words", "comm,", ["srcfile"])),
    ("report -g graph,0.5,call", ("words", "graph,0.5,", ["caller", "callee"])),
    ("report -g --stdi", ("words", "", ["--stdio"])),
    ("report a.data ", ("files", "", [])),
    ("report --symfs ", ("folders", "", [])),
    ("script -F +pid,-peri", ("words", "+pid,-", ["period"])),
    ("stat -e {cs,task-cl", ("words", "{cs,", ["task-clock"])),
    ("stat -M cpus_u", ("words", "", ["cpus_utilized"])),
    ("stat --per-cache=L", ("words", "--per-cache=", ["L1", "L2", "L3", "L4"])),
    ("stat -p 1,", ("pids", "1,", [])),
    ("stat gre", ("workload", "1", [])),
    ("stat record -o x ls --format ", ("workload", "4", [])),
    ("run -- ", ("workload", "2", [])),
    ("list metricg", ("words", "", ["metricgroup"])),
    ("annotate ", ("words", "", [])),
    ("report --nonsense x", ("words", "", [])),
    ("nonsense -", ("words", "", [])),
])
def test_suggestions(line, expected):
    assert suggest(line) == expected


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_offered_and_every_choice_is_taken(command):
    rows = re.findall(r"^ +(?:-\w, )?(-[\w-]+)(\[=| \[?[A-Z])?", help_of(command), re.M)
    assert suggest(f"{command} --")[2] == [name for name, _ in rows if name.startswith("--")]
    for name in (name for name, value in rows if value and name not in ("--event", "--metrics")):
        choices = [f"{name}={word}" for word in suggest(f"{command} {name}=")[2]]
        if choices:
            hotline(*command.split(), *choices, "--help")


def test_wrong_use():
    assert "bash, zsh, fish" in hotline("completion", "csh", status=2).stderr
    assert "name one shell" in hotline("completion", status=2).stderr


SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source /usr/share/bash-completion/bash_completion; "
             "source <(hotline completion bash); complete -W --mine worker_of_mine"),
    "zsh": (["zsh", "-f", "-i"], "bindkey -e; autoload compinit; compinit -u -D; "
            "source <(hotline completion zsh); "
            "_w() { compadd -- --mine }; compdef _w worker_of_mine"),
    # Without its configuration, fish makes no completions from man pages in the background.
    "fish": (["fish", "--no-config", "-i"],
             "set fish_function_path $__fish_data_dir/functions; fish_default_key_bindings; "
             "hotline completion fish | source; complete -c worker_of_mine -l mine"),
}
TABS = {
    "anno": "annotate",
    "gpu to": "gpu|top",
    "stat report --per-so": "stat|report|--per-socket",
    "report --format fo": "report|--format|folded",
    "report --sort=comm,srcf": "report|--sort=comm,srcfile",
    "stat -e cs:u,task-cl": "stat|-e|cs:u,task-clock",
    "record -e sched:sched_sw": "record|-e|sched:sched_switch",
    "record -e 'sched:sched_sw": "record|-e|sched:sched_switch",
    "run hotline record -e sched:": "run|hotline|record|-e|sched:sched_switch",
    "report -i two": "report|-i|two words.data",
    "report --input=one": "report|--input=one.data",
    "diff one.data fol": "diff|one.data|folder",
    "report --symfs=f": "report|--symfs=folder",
    "run worker_of": "run|worker_of_mine",
    "record --event=cs:u -- worker_of_mine --mi": "record|--event=cs:u|--|worker_of_mine|--mine",
}


def printed_words(terminal):
    screen = b""
    while not (found := re.search(rb"((?:@@[^%@]*@@)+)\r\n", screen)):
        assert select.select([terminal], [], [], 60)[0], screen
        screen += os.read(terminal, 4096)
    return "|".join(word.rstrip("/") for word in re.findall("@@(.*?)@@", found[1].decode()))


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_shell(shell, tmp_path):
    for name in ("one.data", "two words.data", "file", "folder/worker_of_mine",
                 "root/sys/kernel/tracing/events/sched/sched_switch/id"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    command, setup = SHELLS[shell]
    terminal, device = pty.openpty()
    env = {"PATH": f"{BUILD}:{tmp_path}/folder:/usr/bin:/bin", "HOME": tmp_path, "TERM": "xterm",
           "LC_ALL": "C.UTF-8", "HOTLINE_SYSROOT": tmp_path / "root"}
    process = subprocess.Popen(["setsid", "--ctty", *command], cwd=tmp_path, env=env,
                               stdin=device, stdout=device, stderr=device)
    (tmp_path / "folder/show").write_text("#!/bin/sh\nshift; printf '@@%s@@' \"$@\"; echo\n")
    (tmp_path / "folder/show").chmod(0o755)
    try:
        os.write(terminal, f"{setup}; show - ready\n".encode())
        assert printed_words(terminal) == "ready"
        for typed, expected in TABS.items():
            # Ctrl-A goes to the start of the line.
            os.write(terminal, f"hotline {typed}\t\x01show \n".encode())
            assert printed_words(terminal) == expected
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(device)
