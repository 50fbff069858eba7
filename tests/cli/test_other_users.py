"""Root among other users' links and files, whatever the fs.protected_* settings say."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.gpu_machine import Machine
from support.naming import PID, build, names, new_recording, record_functions, verdict
from support.programs import hotline
from support.recorder import need

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")

STRANGER = 54321
MAP = "10000 100 secret\n"


class Site:
    """`tmp` is as /tmp is, and `vault` is root's alone."""

    def __init__(self, root):
        self.root, self.tmp, self.vault = root, root / "tmp", root / "vault"
        for folder, mode in ((self.tmp, 0o1777), (self.vault, 0o700)):
            folder.mkdir()
            folder.chmod(mode)
        self.secret = self.vault / "secret"
        self.secret.write_text(MAP)
        self.secret.chmod(0o600)
        Machine(root / "machine").card("i915", gt_act_freq_mhz=300)
        data = new_recording()
        data.mmap(PID, 0x10000, 0x1000, "//anon")
        data.sample(PID, 0x10000, stack=[0x10000])
        self.recording = data.write(root / "in.data")

    def plant(self, kind, name):
        """A path that ends in `name`, and by which a stranger would lead us into the vault."""
        if kind == "hard link":
            os.link(self.secret, self.tmp / name)
            return self.tmp / name
        if kind == "folder on the way":
            give_link(self.tmp / "way", self.vault)
            os.link(self.secret, self.vault / name)
            return self.tmp / "way" / name
        folder = self.tmp
        if kind == "link in their folder":
            folder = give_folder(self.tmp / "theirs")
        return give_link(folder / name, self.vault / "new" if kind == "dangling" else self.secret)

    def vault_contents(self):
        return {path.name: path.read_text() for path in self.vault.iterdir()}


def give_link(path, target):
    path.symlink_to(target)
    os.lchown(path, STRANGER, STRANGER)
    return path


def give_folder(path):
    path.mkdir()
    os.chown(path, STRANGER, STRANGER)
    return path


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


LINKS = ["link", "link in their folder", "folder on the way"]
REPLACING = ["html -i in.data -o {}", "export in.data --format svg -o {}",
             "diff in.data in.data --html {}", "record -o {} true", "run -o {} true",
             "stat record -e task-clock -o {} true"]
IN_PLACE = ["stat -e task-clock -o {} true", "stat -e task-clock --append -o {} true",
            "gpu top --sysroot machine -n 1 -s 1ms -o {}"]


def attempt(site, command, path, **options):
    if command.endswith("true"):
        need()
    return hotline(*command.format(path).split(), cwd=site.root, timeout=60, **options)


@pytest.mark.parametrize("kind", [*LINKS, "dangling"])
@pytest.mark.parametrize("command", [*REPLACING, *IN_PLACE, "export in.data --format tables -o {}",
                                     "record --control fifo:{} true"])
def test_nothing_is_written_through_a_planted_link(site, command, kind):
    path = site.plant(kind, "out")
    before = site.vault_contents()
    errors = attempt(site, command, path, status=1).stderr
    assert errors.count("\n") == 1 and "another user's link" in errors
    assert site.vault_contents() == before


@pytest.mark.parametrize("command", [*REPLACING, *IN_PLACE])
def test_nothing_is_written_through_a_hard_link(site, command):
    result = attempt(site, command, site.plant("hard link", "out"), status=int(command in IN_PLACE))
    assert ("hard link" in result.stderr) == (command in IN_PLACE)
    assert site.vault_contents() == {"secret": MAP}


@pytest.mark.parametrize("command", [command for command in REPLACING + IN_PLACE
                                     if not command.startswith("run")])
def test_a_strangers_fifo_or_file_gets_none_of_our_output(site, command):
    os.mkfifo(site.tmp / "fifo")
    os.chown(site.tmp / "fifo", STRANGER, STRANGER)
    assert "belongs to another user" in attempt(site, command, "tmp/fifo", status=1).stderr

    with open(site.tmp / "file", "w+") as theirs:
        os.fchown(theirs.fileno(), STRANGER, STRANGER)
        os.fchmod(theirs.fileno(), 0o666)
        attempt(site, command, "tmp/file", status=int(command in IN_PLACE))
        assert theirs.read() == ""
    assert command in IN_PLACE or (site.tmp / "file").stat().st_mode & 0o777 == 0o600


def test_the_default_names_are_guarded_too(site):
    need()
    hotline("record", "true", cwd=site.tmp)
    site.plant("link", "perf.data.old")
    hotline("record", "true", cwd=site.tmp)
    assert not (site.tmp / "perf.data.old").is_symlink()
    site.plant("link", "hotline.html")
    hotline("html", "-i", site.recording, cwd=site.tmp, status=1)
    assert site.vault_contents() == {"secret": MAP}


@pytest.mark.parametrize("kind", [*LINKS, "hard link"])
@pytest.mark.parametrize("command", [
    "report -i {}", "gpu report {}", "report -i in.data -S file://{}",
    "report -i in.data --kallsyms {}"])
def test_no_input_is_read_through_a_planted_link(site, command, kind):
    assert "another user" in attempt(site, command, site.plant(kind, "in"), status=1).stderr


@pytest.mark.parametrize("kind", ["link", "hard link"])
def test_a_planted_perf_map_lends_no_names(site, kind):
    path = site.plant(kind, f"perf-{PID}.map")
    assert names(site.recording, "--symfs", site.root) == ["[unknown]"]
    path.unlink()
    path.write_text(MAP)
    os.chown(path, STRANGER, STRANGER)
    assert names(site.recording, "--symfs", site.root) == ["secret"]


@pytest.mark.parametrize("runs_as, name", [
    (STRANGER, "secret"), (0, "[unknown]"), (1, "[unknown]")])
def test_a_strangers_perf_map_names_only_a_process_of_theirs(site, runs_as, name):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=runs_as) as process:
        data = new_recording()
        data.mmap(process.pid, 0x10000, 0x1000, "//anon")
        data.sample(process.pid, 0x10000, stack=[0x10000])
        recording = data.write(site.root / "live.data")
        path = site.tmp / f"perf-{process.pid}.map"
        path.write_text(MAP)
        os.chown(path, STRANGER, STRANGER)
        assert names(recording, "--symfs", site.root) == [name]
        assert ("another user" in verdict(recording, "--symfs", site.root)) == (name != "secret")


def test_under_sudo_run_suggests_a_command_that_can_read_its_recording(site):
    need()
    result = hotline("run", "true", cwd=site.root, env={"SUDO_UID": str(STRANGER), "SUDO_GID": "1"})
    assert "terminal: sudo hotline report -i hotline.data" in result.stderr


def test_a_recorded_binary_is_not_sought_through_a_planted_link(site):
    binary = build(site.vault / "app")
    (site.tmp / "own").symlink_to(site.vault)
    assert names(record_functions(binary, ["after"], path=site.tmp / "own/app")) == ["after"]
    give_link(site.tmp / "way", site.vault)
    assert "Permission denied" in verdict(record_functions(binary, ["after"],
                                                           path=site.tmp / "way/app"))


def test_the_link_of_whoever_ran_sudo_is_followed(site):
    path = site.plant("dangling", "out")
    attempt(site, REPLACING[1], path, env={"SUDO_UID": str(STRANGER), "SUDO_GID": "1"})
    assert site.vault_contents()["new"].startswith("<")


def test_outside_shared_folders_a_link_goes_as_far_as_its_owner_could():
    with tempfile.TemporaryDirectory(dir="/run") as name:
        os.chmod(name, 0o755)
        site = Site(Path(name))
        site.recording.chmod(0o644)
        home = give_folder(site.root / "home")
        attempt(site, "report -i {}", give_link(home / "public", site.recording))
        attempt(site, REPLACING[1], give_link(home / "own", "picture"))
        assert (home / "picture").exists()
        shutil.copy(site.recording, site.vault)
        for command, target in (("report -i {}", site.vault / "in.data"),
                                ("report -i {}", f"/proc/self/root{site.recording}"),
                                (REPLACING[1], site.root / "new"), (IN_PLACE[2], site.recording)):
            errors = attempt(site, command, give_link(home / "link", target), status=1).stderr
            assert "another user's link leads" in errors
            (home / "link").unlink()
