"""Runs hotline in a tmux of its own, types keys, and reads the screen."""

import os
import re
import shlex
import time

from support.programs import HOTLINE, run

PATIENCE = 60
BUSY = ("working", "loading")


class Screen:
    """After the command, the same shell notes its exit status and the terminal's modes."""

    def __init__(self, folder, *words, size=(80, 24), env=None):
        self.folder = folder
        self.server = ["tmux", "-u", "-f", os.devnull, "-S", folder / "tmux"]
        settings = {"LC_ALL": "C.UTF-8", "TERM": "tmux-256color", "NO_COLOR": "", **(env or {})}
        command = shlex.join(["env", *(f"{name}={value}" for name, value in settings.items()),
                              str(HOTLINE), *map(str, words)])
        start = shlex.quote(f"echo $$ >pid; exec {command}")
        script = (f"ulimit -c 0; trap : INT; stty -g >before; sh -c {start}; status=$?; "
                  "stty -g >after; echo ended with $status; exec sleep 600")
        self.tmux("new-session", "-d", "-c", folder, "-x", size[0], "-y", size[1],
                  "sh", "-c", script)

    def tmux(self, *words):
        return run(*self.server, *words, env={"LC_ALL": "C.UTF-8"}).stdout

    def close(self):
        self.tmux("kill-server")

    def text(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def until(self, test):
        deadline = time.monotonic() + PATIENCE
        while True:
            text = self.text()
            if not any(word in text for word in BUSY) and test(text):
                return text
            assert time.monotonic() < deadline, f"the screen stays at:\n{text}"
            time.sleep(0.02)

    def shows(self, *patterns):
        """Waits until each pattern matches some line, and returns the screen."""
        return self.until(lambda text: all(re.search(each, text, re.M) for each in patterns))

    def lacks(self, pattern):
        return self.until(lambda text: not re.search(pattern, text, re.M))

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)
        return self

    def selected(self):
        """The last line that begins in reverse video."""
        lines = [line for line in self.text("-e").splitlines() if re.match(r"(\033\[[\d;]*m)*"
                                                                           r"\033\[(0;)?7m", line)]
        return re.sub(r"\033\[[\d;]*m", "", lines[-1]) if lines else ""

    def selects(self, pattern):
        self.until(lambda _: re.search(pattern, self.selected()))
        return self.selected()

    def pid(self):
        return int((self.folder / "pid").read_text())

    def exit_status(self):
        """Waits for the end, and checks that the terminal is as it was."""
        status = re.search(r"ended with (\d+)", self.shows("ended with"))[1]
        assert (self.folder / "after").read_text() == (self.folder / "before").read_text()
        modes = "#{alternate_on} #{mouse_any_flag} #{keypad_cursor_flag} #{cursor_flag}"
        assert self.tmux("display-message", "-p", modes).split() == ["0", "0", "0", "1"]
        return int(status)


def opener(tmp_path_factory):
    """The body of a fixture: yields a function that opens screens, and closes them afterwards."""
    screens = []

    def open_screen(*words, **options):
        screens.append(Screen(tmp_path_factory.mktemp("screen"), *words, **options))
        return screens[-1]

    yield open_screen
    for screen in screens:
        screen.close()
