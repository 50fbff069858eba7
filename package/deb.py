"""Makes the Debian package of a finished Ninja build, or the sources that go with it.

usage: deb.py binary|sources BUILD_FOLDER OUTPUT_FOLDER

It prints the path of the file that it wrote.
"""

import email.utils
import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from string import Template

from libraries import Library, libraries, output

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
REVISION = 1


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def filled(template: str, fields: dict[str, str]) -> str:
    return Template((HERE / "debian" / template).read_text()).substitute(fields)


def notices(tree: Path, used: list[Library]) -> str:
    parts = {"hotline": (ROOT / "LICENSE").read_text()}
    for library in used:
        how = "linked statically" if library.is_linked else "code from its headers"
        parts[f"{library.source} {library.version} ({how})"] = library.notice
    metrics = tree / "usr/share/hotline/oa-metrics"
    if metrics.is_dir():
        if not (metrics / "LICENSE").exists():
            sys.exit("The OA metric definitions have no licence: give OA_METRICS a whole Mesa or "
                     "IGT tree, or remove oa-metrics from the build folder and give it none")
        title = "Intel's GPU metric definitions, in /usr/share/hotline/oa-metrics"
        parts[title] = (metrics / "LICENSE").read_text()
        (metrics / "LICENSE").unlink()
    rule = "=" * 79
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text}" for title, text in parts.items())


def arrange(tree: Path, fields: dict[str, str], used: list[Library]) -> None:
    """Turns what `cmake --install` made into what Debian's policy asks for."""
    share = tree / "usr/share"
    doc = share / "doc/hotline"
    (share / "zsh/site-functions").rename(share / "zsh/vendor-completions")
    (doc / "CHANGELOG.md").rename(doc / "changelog")
    write(doc / "changelog.Debian", filled("changelog", fields))
    write(doc / "copyright", filled("copyright", fields) + "\n" + notices(tree, used))
    # The README links to it.
    (doc / "LICENSE").unlink()
    (doc / "LICENSE").symlink_to("copyright")
    write(share / "lintian/overrides/hotline", filled("lintian-overrides", fields))
    output("gzip", "-9n", doc / "changelog", doc / "changelog.Debian", *files_in(share / "man"))
    output("strip", "--remove-section=.comment", tree / "usr/bin/hotline")


def shared_libraries(work: Path, program: Path) -> str:
    write(work / "debian/control", "")  # dpkg-shlibdeps insists on it.
    return output("dpkg-shlibdeps", "-O", program, cwd=work).strip().partition("=")[2]


def binary_package(build: Path, work: Path, version: str) -> Path:
    tree = work / "debian/hotline"
    (tree / "DEBIAN").mkdir(parents=True)
    # Naming the one component keeps install_manifest.txt, the list of the user's own installation.
    output("cmake", "--install", build, "--prefix", tree / "usr", "--strip",
           "--component", "Unspecified")
    used = libraries(build)
    name = os.environ.get("DEBFULLNAME", "The hotline authors")
    fields = {
        "version": version,
        "architecture": output("dpkg", "--print-architecture").strip(),
        "maintainer": f"{name} <{os.environ.get('DEBEMAIL', 'hotline@hotline.invalid')}>",
        "date": email.utils.formatdate(int(os.environ["SOURCE_DATE_EPOCH"])).replace("-0", "+0"),
        "depends": shared_libraries(work, tree / "usr/bin/hotline"),
        "built_using": ", ".join(f"{each.source} (= {each.version})" for each in used),
        "copyleft": ", ".join(each.source for each in used if each.is_copyleft()),
    }
    arrange(tree, fields, used)
    files = [file for file in files_in(tree) if not file.is_symlink()]
    fields["size"] = str(sum(-(-file.stat().st_size // 1024) for file in files))
    write(tree / "DEBIAN/control", filled("control", fields))
    write(tree / "DEBIAN/md5sums", "".join(
        f"{hashlib.md5(file.read_bytes()).hexdigest()}  {file.relative_to(tree)}\n"
        for file in files))
    package = work / f"hotline_{version}_{fields['architecture']}.deb"
    output("dpkg-deb", "--root-owner-group", "--build", tree, package)
    return package


def source_archive(build: Path, work: Path, version: str) -> Path:
    folder = work / f"hotline_{version}_sources"
    folder.mkdir()
    # Tracked files only: the archive is for publishing, and others may be private recordings.
    names = output("git", "ls-files", "-z", cwd=ROOT)
    output("tar", "-caf", folder / "hotline.tar.xz", "--owner=0", "--group=0", "-C", ROOT,
           "--transform=s,^,hotline/,S", "--", *names.split("\0")[:-1])
    wanted = [f"{each.source}={each.version}" for each in libraries(build) if each.is_copyleft()]
    output(ROOT / "tools/fetch-debian-sources", "installed", *wanted, cwd=folder)
    output("tar", "-cf", f"{folder}.tar", "--owner=0", "--group=0", folder.name, cwd=work)
    return Path(f"{folder}.tar")


def main() -> None:
    make = {"binary": binary_package, "sources": source_archive}[sys.argv[1]]
    build = Path(sys.argv[2]).resolve()
    os.umask(0o022)
    os.environ.pop("DESTDIR", None)
    os.environ.setdefault("SOURCE_DATE_EPOCH", str(int((build / "hotline").stat().st_mtime)))
    version = f"{output(build / 'hotline', '--version').split()[1]}-{REVISION}"
    with tempfile.TemporaryDirectory() as work:
        made = make(build, Path(work), version)
        print(shutil.move(made, Path(sys.argv[3], made.name)))


if __name__ == "__main__":
    main()
