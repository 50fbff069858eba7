"""The installed tree and the Debian package."""

import re
import shutil
import sys

import pytest

from support.manual import COMMANDS, help_of, write_oa_recording
from support.programs import BUILD, ROOT, hotline, run

VERSION = hotline("--version").stdout.split()[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and then moved to another."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--strip",
        "--component", "Unspecified")
    return (folder / "first").rename(folder / "moved here")


def man(prefix, page):
    result = run("man", "--warnings=w", "-M", prefix / "share/man", page,
                 env={"MANWIDTH": "80", "LC_ALL": "C.UTF-8"})
    assert result.stderr == ""
    return result.stdout


def test_the_changelog_begins_with_this_version():
    assert re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1] == VERSION


def test_the_program_finds_its_metric_definitions(prefix, tmp_path):
    folder = prefix / "share/hotline/oa-metrics"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "oa-tglgt2.xml").write_text("""<metrics><set symbol_name="RenderBasic">
        <counter symbol_name="Installed" data_type="uint64" equation="41 1 UADD"/>
        </set></metrics>""")
    write_oa_recording(tmp_path / "oa.record")
    (tmp_path / "link").symlink_to(prefix / "bin/hotline")
    result = run(tmp_path / "link", "gpu", "report", "oa.record", "-c", "Installed", cwd=tmp_path)
    assert "Installed: 42" in result.stdout


def test_each_command_has_a_man_page_with_all_its_options(prefix):
    overview = man(prefix, "hotline")
    for command in COMMANDS:
        name = "-".join(["hotline", *command.split()])
        assert f"{name}(1)" in overview
        page = man(prefix, name)
        assert re.findall(r"^[A-Z][A-Z ]*$", page, re.M)[:8] == [
            "NAME", "SYNOPSIS", "DESCRIPTION", "OPTIONS", "EXAMPLES", "ENVIRONMENT", "EXIT STATUS",
            "SEE ALSO"]
        assert f"hotline {command}" in page.partition("EXAMPLES")[2].partition("ENVIRONMENT")[0]
        for line in help_of(command).splitlines()[3:]:
            assert "".join(line.split()) in "".join(page.split())


def test_the_man_page_names_every_variable_that_is_read(prefix):
    sources = "".join(file.read_text() for file in (ROOT / "src").rglob("*.cpp"))
    read = set(re.findall(r'getenv\("(\w+)"\)', sources)) - {"HOME"}
    assert read and read <= set(man(prefix, "hotline").split())


def test_shells_load_the_installed_completion(prefix):
    share = prefix / "share"
    env = {"XDG_DATA_DIRS": str(share), "PATH": f"{prefix}/bin:/usr/bin:/bin"}
    load = ("source /usr/share/bash-completion/bash_completion; __load_completion hotline; "
            "complete -p hotline")
    assert "-F _hotline" in run("bash", "-c", load, env=env).stdout
    load = 'fpath=($0 $fpath); autoload compinit; compinit -u -D; print $_comps[hotline]'
    assert run("zsh", "-fc", load, share / "zsh/site-functions").stdout == "_hotline\n"
    env["HOME"] = str(prefix.parent)
    assert run("fish", "-c", "complete -C 'hotline anno'", env=env).stdout.startswith("annotate\t")


def test_the_debian_package(tmp_path):
    if not (BUILD / "build.ninja").exists():
        pytest.skip("the package is made from a Ninja build")
    package = run(sys.executable, ROOT / "package/deb.py", "binary", BUILD, tmp_path,
                  env={"DPKG_DEB_COMPRESSOR_TYPE": "none"}).stdout.strip()
    fields = dict(re.findall(r"^([\w-]+): (.*)", run("dpkg-deb", "--field", package).stdout, re.M))
    assert fields["Version"] == f"{VERSION}-1"
    assert "libtbb12 (>=" in fields["Depends"]
    tree = tmp_path / "tree"
    run("dpkg-deb", "--raw-extract", package, tree)
    run("md5sum", "--check", "DEBIAN/md5sums", cwd=tree)
    assert VERSION in run(tree / "usr/bin/hotline", "--version").stdout
    assert ".symtab" not in run("readelf", "--sections", tree / "usr/bin/hotline").stdout
    assert ".TH HOTLINE 1" in run("zcat", tree / "usr/share/man/man1/hotline.1.gz").stdout

    notices = (tree / "usr/share/doc/hotline/copyright").read_text()
    for source, installed in ("elfutils", "libdw-dev"), ("nlohmann-json3", "nlohmann-json3-dev"):
        assert f"{source} (= " in fields["Built-Using"]
        with open(f"/usr/share/doc/{installed}/copyright") as notice:
            assert notice.read() in notices
    assert ("Intel's GPU metric definitions" in notices) == (BUILD / "oa-metrics").exists()
