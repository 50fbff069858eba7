"""Names that look like markup, formulas or terminal commands, through every writer."""

import csv
import gzip
import io
import json
import re
import shlex
import xml.etree.ElementTree as xml

import pytest

from support import perf_data as pd
from support.naming import build, build_id_of, offsets_of, symbols_of
from support.programs import hotline, run
from support.recorder import need

TRAP = "=1+1,\"';</script><trap x='&'>\x1b[2J\x07\x9b\r\n@trap"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]|\n@trap")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its recording has the trap as host, command, event, thread, module, function and source."""
    folder = tmp_path_factory.mktemp("trap")
    name = TRAP.replace("/", "")
    spelt = "".join(f"\\{byte:03o}" for byte in name.encode())
    (folder / "a.c").write_text(f'#line 1 "{folder}/{spelt}.c"\nint main(void) {{ return 7; }}\n')
    (folder / f"{name}.c").write_text(TRAP)
    binary = build(folder / name, "-g", source=folder / "a.c")
    (offset,) = offsets_of(binary, [symbols_of(binary)["main"][0]])
    run("objcopy", "--redefine-sym", f"main={TRAP.replace('=', '+')}", binary)
    data = pd.Recording(pd.Event(TRAP, fields=pd.USUAL | pd.CALLCHAIN))
    data.features[3] = data.features[4] = data.features[8] = pd.counted(TRAP)
    data.features[11] = (1).to_bytes(4, "little") + pd.counted(TRAP)
    data.comm(7, TRAP)
    data.mmap(7, 0x400000, 1 << 20, binary, build_id=build_id_of(binary))
    data.mmap(7, 0x800000, 1 << 20, f"/absent/{TRAP}", build_id="12" * 20)
    for address in (0x400000 + offset, 0x800000) * 10:
        data.sample(7, address, stack=[address, 0x400001 + offset])
    data.build_ids({str(binary): build_id_of(binary)})
    data.write(folder / "in.data")
    (folder / "gpu.log").write_text("timestamp, index, name, utilization.gpu [%]\n" + "".join(
        f"2025/06/13 23:59:5{second}.500, 0, =trap\x1b[2J, 10 %\n" for second in range(3)))
    return folder


def output(folder, command):
    result = hotline(*command.split(), cwd=folder, text=False)
    text = result.stdout.decode()
    assert "trap" in text and not CONTROL.search(text + result.stderr.decode())
    return text


REPORT = "report -i in.data --sort comm,dso,sym,srcfile,srcline"
TABLES = [REPORT, "annotate -i in.data", "diff in.data in.data", "gpu report gpu.log"]


@pytest.mark.parametrize("command", [
    *TABLES, f"{REPORT} -H", f"{REPORT} -t ,", "report -i in.data --header", "evlist -v -i in.data",
    "report -i in.data --stats", "report -i in.data --format folded", "annotate -l -P -i in.data",
    "buildid-list -i in.data", "script -i in.data -F +srcline --header --show-task-events "
    "--show-mmap-events"])
def test_text(folder, command):
    output(folder, command)


def check_cells(text):
    rows = list(csv.reader(io.StringIO(text)))
    assert len({len(row) for row in rows}) == 1
    assert not [cell for row in rows for cell in row if "trap" in cell and cell[0] in "=+-@"]


@pytest.mark.parametrize("command", TABLES)
def test_csv(folder, command):
    check_cells(output(folder, f"{command} --format csv"))


def test_tables_for_sql(folder, tmp_path):
    hotline("export", "--format", "tables", folder / "in.data", "-o", tmp_path)
    files = list(tmp_path.glob("*/host=*/recording=*/data.csv.gz"))
    assert len(files) == 5
    for path in files:
        assert re.fullmatch(r"host=[\w%.\x9b-]+", path.parent.parent.name)
        check_cells(gzip.decompress(path.read_bytes()).decode())


@pytest.mark.parametrize("command", [
    *(f"{command} --format json" for command in TABLES),
    *(f"export in.data -o - --format {name}" for name in ("firefox", "speedscope", "trace"))])
def test_json(folder, command):
    text = output(folder, command)
    assert json.loads(text) and "</script" not in text


def test_svg(folder):
    picture = xml.fromstring(output(folder, "export in.data -o - --format svg"))
    assert not [element for element in picture.iter() if re.search("trap|script", element.tag)]
    assert "<trap x='&'>" in "".join(picture.itertext())


@pytest.mark.parametrize("command", ["html -i in.data -o -", "diff in.data in.data --html -"])
def test_pages(folder, command):
    assert "<trap" not in hotline(*command.split(), cwd=folder).stdout


def test_a_suggested_command_can_be_pasted(tmp_path):
    need()
    advice = hotline("run", "-o", "it's $(my) page.html", "true", cwd=tmp_path).stderr
    command = advice.split("in the terminal: ")[1]
    assert shlex.split(command) == ["hotline", "report", "-i", "it's $(my) page.data"]
