"""`top` on real processes, and the browser of `gpu top` on a described machine."""

import os
import re
import signal
import subprocess
import threading
import time

import pytest

from support.gpu_machine import Machine
from support.programs import compile_program, hotline, may_record
from support.screen import opener

pytestmark = pytest.mark.skipif(not may_record(), reason="sampling is not permitted here")

CLOCK = ("-e", "cpu-clock:u", "-d", "0.2")


@pytest.fixture
def browse(tmp_path_factory):
    yield from opener(tmp_path_factory)


@pytest.fixture
def phases(tmp_path):
    """Spins in before() until it gets SIGUSR1, and then in after(). Its file is deleted."""
    program = compile_program("two_phases.c", tmp_path / "phases", "-O1")
    with subprocess.Popen([program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        program.unlink()
        yield process
        process.kill()


@pytest.fixture
def gpu(tmp_path, phases):
    """A GPU whose render engine works for that process all the time."""
    machine = Machine(tmp_path / "machine")
    machine.card("i915")
    done = threading.Event()

    def work():
        machine.client(phases.pid, "drm-driver: i915\ndrm-pdev: 0000:00:02.0\ndrm-client-id: 1\n"
                       f"drm-engine-render: {time.monotonic_ns()} ns", name="phases")

    def keep_working():
        while not done.wait(0.01):
            work()

    work()
    thread = threading.Thread(target=keep_working)
    thread.start()
    yield machine
    done.set()
    thread.join()


def test_text_names_a_deleted_program_and_its_load(phases):
    text = hotline("top", "-p", phases.pid, *CLOCK, "--iterations", 5, "-E", 1).stdout
    assert text.count("new samples") == 5
    assert re.search(r"^ +\d+\.\d\d% +phases +phases.* \[\.\] before$", text, re.M)
    assert re.search(rf"^# +\d+\.\d% +- +{phases.pid}  phases$", text, re.M)


def test_stacks_are_complete_without_frame_pointers(phases):
    text = hotline("top", "-p", phases.pid, *CLOCK, "-g", "--iterations", 5).stdout
    assert re.search(r"^ +100.00% +0.00% .* main$", text, re.M)


def test_user_code_can_be_hidden_but_is_still_load(phases):
    text = hotline("top", "-p", phases.pid, *CLOCK, "-U", "--iterations", 5).stdout
    assert "before" not in text and f"{phases.pid}  phases" in text


def test_it_ends_with_its_target():
    with subprocess.Popen(["sleep", "1"]) as sleeper:
        assert "new samples" in hotline("top", "-p", sleeper.pid, *CLOCK).stdout


@pytest.mark.parametrize("words, cause", [
    (["-K", "-U"], "leave nothing"), (["-d", "0.001"], "shortest"), (["-s", "srcline"], "sorts by"),
    (["--call-graph", "lbr"], "lbr")])
def test_wrong_use(words, cause):
    assert cause in hotline("top", *words, status=2).stderr


def test_old_samples_fade_and_a_pause_holds_the_screen(browse, phases):
    screen = browse("top", "-p", phases.pid, *CLOCK, "-g")
    screen.selects("before")
    screen.press("Enter").shows("← main")
    held = screen.press("f").shows("paused")
    phases.send_signal(10)
    time.sleep(1)
    assert screen.text() == held
    screen.press("f").shows(r"▸ after\b(.|\n)*▾ before")
    screen.press("z").shows("no decay")
    screen.lacks("before")
    phases.kill()
    screen.shows("ended")
    assert screen.press("q").exit_status() == 0


def test_names_are_kept_and_an_overload_that_turns_up_later_is_told_apart(browse, tmp_path):
    program = compile_program("two_overloads.cpp", tmp_path / "overloads", "-O1", "-g")
    with subprocess.Popen([program], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            screen = browse("top", "-p", process.pid, *CLOCK, "-g", "--inline")
            screen.shows(r"▸ work +overloads", r"spin_while \(inlined\)")
            process.send_signal(signal.SIGUSR1)
            screen.shows(r"▸ work\(long\)", r"▸ work\(int\)")
        finally:
            process.kill()


def test_counts_fade_by_an_eighth(phases):
    text = hotline("top", "-p", phases.pid, *CLOCK, "-n", "-s", "pid", "--iterations", 10).stdout
    new = [int(count) for count in re.findall(r"(\d+) new samples", text)]
    shown = [int(count) for count in re.findall(r"^ +100.00% +(\d+) ", text, re.M)]
    faded = sum(count * (7 / 8) ** age for age, count in enumerate(reversed(new)))
    assert shown[-1] == pytest.approx(faded, abs=8)


def test_the_terminal_is_restored_after_a_signal_that_the_recorder_handles(browse, phases):
    screen = browse("top", "-p", phases.pid, *CLOCK, "-g")
    screen.selects("before")
    os.kill(screen.pid(), signal.SIGBUS)
    assert screen.exit_status() == 128 + signal.SIGBUS


def test_gpu_load_stands_beside_cpu_load(browse, phases, gpu):
    screen = browse("top", "-p", phases.pid, *CLOCK, *gpu.flags)
    screen.shows("CPU +GPU +PID +Process", r"^GPU .*now [1-9]\d+%",
                 rf"\d+\.\d% +[1-9]\d+\.\d% +{phases.pid}  phases$")


def test_gpu_top_opens_the_browser(browse, phases, gpu):
    screen = browse("gpu", "top", "-s", 100, *gpu.flags)
    screen.shows("^i915 0000:00:02.0$", r"render busy +[1-9]\d+\.\d% +.*[▅▆▇█]$",
                 rf"{phases.pid} phases +[1-9]\d+\.\d%$")
    screen.press("f").shows("paused")
    assert screen.press("q").exit_status() == 0
