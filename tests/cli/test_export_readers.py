"""Each export in its real reader, where that is on PATH: docs/internals.md lists them."""

import json
import os
import re
import time
from pathlib import Path

import pytest

from support.exports import export
from support.named_recording import NamedRecording, write_recording
from support.naming import tool
from support.programs import ROOT, hotline_json, run

ODD_NAME = 'say "a, b" \\ é'
OLD = {"main;parse;parse": 30, "main;draw": 20, f"main;libc.so!{ODD_NAME}": 10}
NEW = {"main;parse;parse": 90, "main;draw": 20, "main": 5}


@pytest.fixture
def recordings(tmp_path):
    return [write_recording(tmp_path / "old1.data", OLD, host="web1"),
            write_recording(tmp_path / "old2.data", OLD | {"main;draw": 30}, host="0012"),
            write_recording(tmp_path / "new.data", NEW, host="web1", build=1)]


def reported(*files):
    """Self and total cost by name, in milliseconds."""
    (event,) = hotline_json("report", *files, "-s", "dso,symbol")["events"]
    return {row["symbol"]: (row["period"] / 1e6, row["total_period"] / 1e6)
            for row in event["rows"]}


def test_go_pprof_shows_our_totals(recordings, tmp_path):
    out = export("pprof", tmp_path, *recordings)

    def top(*words):
        text = run(tool("go"), "tool", "pprof", "-top", "-unit=ms", *words, out, timeout=900).stdout
        rows = re.findall(r"^ *(\d+)(?:ms)? +\S+% +\S+% +(\d+)ms +\S+%  (.*)$", text, re.MULTILINE)
        return {name: (int(own), int(total)) for own, total, name in rows}

    assert top() == reported(*recordings)
    assert top("-tagfocus=host=web1") == reported(recordings[0], recordings[2])


@pytest.mark.parametrize("form", ["speedscope", "trace"])
def test_speedscope_shows_our_totals(form, recordings, tmp_path):
    release = Path(tool("speedscope")).resolve().parents[1] / "dist" / "release"
    tool("chromium")
    out = export(form, tmp_path, recordings[0]).rename(tmp_path / "out.json")
    run("esbuild", ROOT / "web" / "test" / "speedscope.ts", "--bundle", "--platform=node",
        "--external:playwright-core", f"--outfile={tmp_path}/speedscope.cjs")
    rows = run("node", tmp_path / "speedscope.cjs", release / "index.html", out,
               env={"NODE_PATH": str(ROOT / "web" / "node_modules")}).stdout
    assert {name: (float(re.match(r"[\d.]+", own)[0]), float(total.split("ms")[0]))
            for total, own, name in json.loads(rows)} == reported(recordings[0])
    if form == "speedscope":
        schema = json.loads((release / "file-format-schema.json").read_text())
        pytest.importorskip("jsonschema").validate(json.loads(out.read_text()), schema)


@pytest.fixture
def firefox_profiler(tmp_path):
    program = tool("profiler-cli")
    env = {"PROFILER_CLI_SESSION_DIR": str(tmp_path / "s")}

    def ask(path, *words):
        # On a busy machine `load` stops waiting for its daemon, which goes on loading.
        loading = run(program, "load", path, "--session", "t", env=env, status=None)
        for _ in range(30):
            answer = run(program, *words, "--session", "t", env=env, status=None)
            if answer.returncode == 0:
                return answer.stdout
            time.sleep(1)
        pytest.fail(loading.stderr + answer.stderr)

    yield ask
    run(program, "stop", "t", env=env, status=None)


def test_the_firefox_profiler_shows_our_totals(firefox_profiler, recordings, tmp_path):
    out = export("firefox", tmp_path, recordings[0])
    result = json.loads(firefox_profiler(out, "thread", "functions", "--thread", "t-0", "--json"))
    assert {row["name"]: (row["selfSamples"], row["totalSamples"])
            for row in result["functions"]} == reported(recordings[0])


def test_the_firefox_profiler_reads_a_trace(firefox_profiler, recordings, tmp_path):
    out = export("trace", tmp_path, recordings[0])
    markers = firefox_profiler(out, "thread", "markers", "--thread", "t-0")
    assert "parse" in markers and "draw" in markers


def duckdb(views, queries, folder):
    return [[line.split("\t") for line in run(
        tool("duckdb"), "-list", "-noheader", "-separator", "\t", "-c", views + query,
        cwd=folder).stdout.splitlines()] for query in queries]


def spark(views, queries, folder):
    if os.environ.get("HOTLINE_TEST_SPARK") != "1":
        pytest.skip("Spark runs only with HOTLINE_TEST_SPARK=1")
    (folder / "all.sql").write_text(views + "SELECT 'next';\n".join(queries))
    text = run(tool("spark-sql"), "-S", "--master", "local[1]", "--conf", "spark.ui.enabled=false",
               "--conf", "spark.sql.shuffle.partitions=1", "-f", "all.sql", cwd=folder, timeout=900,
               env={"SPARK_LOCAL_IP": "127.0.0.1", "LC_ALL": "C.UTF-8"}).stdout
    return [[line.split("\t") for line in part.splitlines()] for part in text.split("next\n")]


@pytest.mark.parametrize("engine", [duckdb, spark])
def test_the_documented_queries_agree_with_report_and_diff(engine, recordings, tmp_path):
    for recording in recordings:
        out = export("tables", tmp_path, recording)
    out.rename(tmp_path / "fleet")
    page = (ROOT / "docs" / "fleet.md").read_text()
    for build, word in enumerate(["OLD_BUILD", "NEW_BUILD"]):
        page = page.replace(word, NamedRecording(build=build).build_id("app"))
    sql = dict(re.findall(r"```sql (\w+)\n(.*?)```", page, re.DOTALL))
    queries = [sql["top"], sql["totals"], sql["regression"]]
    top, totals, rises = engine(sql[engine.__name__], queries, tmp_path)
    costs = reported(*recordings)
    assert {row[2]: int(row[3]) / 1e6 for row in top} == {name: it[0] for name, it in costs.items()}
    assert {row[2]: int(row[3]) / 1e6 for row in totals} == {
        name: it[1] for name, it in costs.items()}
    diff = hotline_json("diff", "--before", recordings[0], "--before", recordings[1], "--after",
                        recordings[2])["functions"]
    assert {row[2]: (float(row[3]), float(row[4])) for row in rises} == {
        row["name"]: (row["before"], row["after"]) for row in diff}
    assert rises[0][2] == "parse"
