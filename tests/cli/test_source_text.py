"""Which files a listing or a page takes for the recorded source."""

import os
import tempfile
from pathlib import Path

import pytest

from support.annotation import annotated
from support.naming import build, record_functions, tool
from support.page_parts import part
from support.programs import hotline, run

SECRET = "the password"
STRANGER = 54321
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


@pytest.fixture
def folder():
    """One that every user can reach."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def record_claiming(folder, path, *flags):
    """A program whose DWARF says that it was built from `path`."""
    (folder / "main.c").write_text(f'#line 1 "{path}"\nint main(void) {{ return 7; }}\n')
    return record_functions(build(folder / "app", "-g", *flags, source=folder / "main.c"), ["main"])


def write_secret(path, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{SECRET}\n" * 3)
    path.chmod(mode)
    return path


def doubt(recording, text=SECRET):
    """Why `text` is in neither listing nor page; None if it is in both."""
    listing = hotline("annotate", "-i", recording).stdout
    page = recording.with_suffix(".html")
    told = hotline("html", "-i", recording, "-o", page).stderr
    in_page = part(page, "listings").decode()
    withheld = annotated(recording)["main"]["withheld_sources"]
    assert (text in listing) == (text in in_page) == (not withheld)
    assert ("so its text is left out" in told) == bool(withheld)
    if not withheld:
        return None
    cause = listing.split(f"Warning: {withheld[0]} ")[1].split(",")[0]
    assert cause in in_page
    return cause


@pytest.mark.parametrize("name", [
    "shadow", ".ssh/id_rsa", ".env", "notes.txt", "include/.netrc", "passwords.in"])
def test_a_file_that_is_not_named_as_source_is_withheld(folder, name):
    recording = record_claiming(folder, write_secret(folder / name))
    assert doubt(recording) == "is not named as source code is"
    assert SECRET not in hotline("annotate", "-i", recording, "--prefix", "/").stdout


@pytest.mark.parametrize("name", [
    "a.c", "a.CPP", "kernel.cu", "parser.y", "include/c++/vector", "window.moc", "loops.c.src"])
def test_ones_own_private_source_is_shown(folder, name):
    assert doubt(record_claiming(folder, write_secret(folder / name, 0o600))) is None


def test_a_link_cannot_pass_a_file_off_as_source(folder):
    (folder / "innocent.c").symlink_to(write_secret(folder / "key"))
    assert doubt(record_claiming(folder, folder / "innocent.c")) == "is not named as source code is"


@needs_root
@pytest.mark.parametrize("closed", ["file", "folder"])
def test_a_strangers_binary_shows_only_what_the_stranger_could_read(folder, closed):
    source = write_secret(folder / "project/secret.c")
    recording = record_claiming(folder, source)
    os.chown(folder / "app", STRANGER, STRANGER)
    assert doubt(recording) is None
    (source if closed == "file" else source.parent).chmod(0o700)
    assert doubt(recording) == "is closed to the binary's owner"

    def under(prefix, strip):
        return hotline("annotate", "-i", recording, "--prefix", prefix, "--prefix-strip", strip)
    assert "if it lies under --prefix" in hotline("annotate", "-i", recording).stdout
    assert SECRET in under(source.parent, len(source.parts) - 2).stdout
    assert SECRET not in under("/", 0).stdout


@needs_root
def test_root_does_not_open_a_users_private_file_for_its_own_binary(folder, monkeypatch):
    source = write_secret(folder / "secret.c", 0o600)
    os.chown(source, STRANGER, STRANGER)
    recording = record_claiming(folder, source)
    assert doubt(recording) == "is closed to the binary's owner"
    monkeypatch.setenv("SUDO_UID", str(STRANGER))
    monkeypatch.setenv("SUDO_GID", str(STRANGER))
    assert doubt(recording) is None


def test_without_a_checksum_a_newer_file_is_withheld(folder):
    source = write_secret(folder / "a.c")
    recording = record_claiming(folder, source)
    os.utime(source, (0, (folder / "app").stat().st_mtime + 5))
    assert doubt(recording) == "is newer than the binary"
    listing = hotline("annotate", "-i", recording, "--prefix", "/").stdout
    assert SECRET in listing and "its lines may not match" in listing
    hotline("html", "-i", recording, "--symfs", "/", "-o", folder / "page")
    assert SECRET.encode() in part(folder / "page", "listings")


@pytest.mark.parametrize("flags", [[], ["-fno-integrated-as"], ["-gsplit-dwarf"]])
def test_a_checksum_settles_it(folder, flags):
    source = folder / "program.any"
    source.write_text("int main(void) { return 1234; }\n")
    binary = folder / "app"
    run(tool("clang"), "-gdwarf-5", *flags, "-Wl,--build-id", "-xc", source, "-o", binary,
        cwd=folder)
    recording = record_functions(binary, ["main"])
    os.utime(source, (0, binary.stat().st_mtime + 5))
    assert doubt(recording, "return 1234") is None
    write_secret(source)
    os.utime(source, (0, 0))
    assert doubt(recording) == "differs from the file that was compiled"


@pytest.mark.parametrize("target", ["/dev/zero", "/proc/self/pagemap", "/proc/self/environ"])
def test_a_device_or_a_file_of_the_kernel_is_not_read(folder, target):
    (folder / "a.c").symlink_to(target)
    recording = record_claiming(folder, folder / "a.c")
    assert "Cannot read" in hotline("annotate", "-i", recording, timeout=60).stdout
