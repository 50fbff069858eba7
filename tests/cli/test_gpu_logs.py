"""gpu report on the logs of intel_gpu_top and nvidia-smi."""

import csv
import json
import os
import pty
import re
import subprocess

import pytest

from support.programs import HOTLINE, hotline, hotline_json, shared

QUERY = """\
timestamp, index, name, utilization.gpu [%], memory.used [MiB], power.draw [W]
2025/06/13 23:59:58.500, 0, T4, 10 %, 1024 MiB, 20.50 W
2025/06/13 23:59:58.502, 1, T4, 0 %, 1 MiB, [N/A]
2025/06/13 23:59:59.500, 0, T4, 20 %, 2048 MiB, 30.25 W
2025/06/13 23:59:59.502, 1, T4, 0 %, 1 MiB, [N/A]
2025/06/14 00:00:00.500, 0, T4, 30 %, 3072 MiB, 40.00 W
2025/06/14 00:00:00.502, 1, T4, 0 %, 1 MiB, [N/A]
2025/06/14 00:00:02.500, 0, T4, 70 %, 4096 MiB, 50.00 W
2025/06/14 00:00:02.502, 1, T4, 0 %, 1 MiB, [N/A]
"""


@pytest.fixture
def report(tmp_path):
    def of(content, *flags):
        path = tmp_path / "log"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return hotline_json("gpu", "report", path, *flags)
    return of


def figures(result):
    return {(s["device"], s["name"]): (s["unit"], s["min"], s["max"], round(s["mean"], 6))
            for s in result["series"]}


def by_name(result):
    return {name: values for (_, name), values in figures(result).items()}


CORPUS = [
    ("intel_gpu_top/brackets-no-commas.json", None, "rc6", None),
    ("intel_gpu_top/client-memory-mixed-commas.json", 8.184, "ffmpeg[1234] Video busy", 61.334159),
    ("intel_gpu_top/no-brackets-no-commas.json", 0.001, "VideoEnhance/0 busy", 4),
    ("intel_gpu_top/old-power-key.json", 25.007, "power GPU", None),
    ("intel_gpu_top/one-object-busy-client.json", 1.056, "ffmpeg[2727837] Video busy", 159.292435),
    ("intel_gpu_top/dg2-classes.csv", 3, "imc-bandwidth writes", 24.573318),
    ("intel_gpu_top/dg2-classes.txt", 3, "imc-bandwidth writes", 37),
    ("intel_gpu_top/mtl-two-gts.csv", 3, "power Package", 11.337693),
    ("intel_gpu_top/mtl-two-gts.txt", 3, "rc6-gt1", 100),
    ("intel_gpu_top/one-row-busy.txt", 1, "RCS busy", 42.43),
    ("intel_gpu_top/legacy-2011-format.log", 32.21, "render busy", 47),
    ("nvidia-smi/h100-compute-apps.csv", 1, "./gpu_burn[11345] used_gpu_memory", 15690),
    ("nvidia-smi/h100-dmon.log", 5, "pclk", 1980),
    ("nvidia-smi/h100-query-all-fields.csv", 1, "memory.used", 19818),
    ("nvidia-smi/l40s-dmon.log", 5, "mclk", 9001),
    ("nvidia-smi/l40s-pmon.log", 5, "ffmpeg[20038] enc", 49),
    ("nvidia-smi/noheader-every-5s.csv", 1504.933, "column 2", 44),
    ("nvidia-smi/p100-nounits.csv", 1, "power.draw", 28.16),
    ("nvidia-smi/v100-every-second.csv", 107.054, "utilization.gpu", 19),
]


@pytest.mark.parametrize("name, seconds, series, highest", CORPUS)
def test_real_logs_open_also_from_windows(name, seconds, series, highest, report):
    text = shared(f"corpus/gpu/{name}").read_text()
    result = report(text)
    assert seconds is None or round(result["duration_s"], 3) == seconds
    assert by_name(result)[series][2] == highest or highest is None
    assert not any("skipped" in note or "not numbers" in note for note in result["notes"]
                   if "mixed-commas" not in name)
    windows = text.replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert report(windows.encode(encoding)) == result


@pytest.mark.parametrize("name", [row[0] for row in CORPUS if not row[0].endswith(".json")])
@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ","), ("\t", ",")])
def test_real_tables_open_from_a_spreadsheet(name, separator, mark, report):
    text = shared(f"corpus/gpu/{name}").read_text()
    rows = [line.split("," if name.endswith(".csv") else None) for line in text.splitlines()]
    width = max(map(len, rows))
    lines = [separator.join([re.sub(r"^ ?(\d+)\.(\d+)( W)?$", rf"\1{mark}\2\3", cell)
                             for cell in row] + [""] * (width - len(row)))
             for row in [["Run of Tuesday"], [], *rows, []]]
    assert figures(report("\r\n".join(lines))) == figures(report(text))


def test_means_are_weighted_by_time_for_each_gpu(report):
    result = report(QUERY)
    assert (result["duration_s"], result["notes"]) == (5, [])
    assert figures(result) == {
        ("T4 #0", "utilization.gpu"): ("%", 10, 70, 40),
        ("T4 #0", "memory.used"): ("MiB", 1024, 4096, 2867.2),
        ("T4 #0", "power.draw"): ("W", 20.5, 50, 38.15),
        ("T4 #1", "utilization.gpu"): ("%", 0, 0, 0),
        ("T4 #1", "memory.used"): ("MiB", 1, 1, 1)}


def twelve_hours(match):
    hour = int(match[4])
    return (f"{int(match[2])}/{int(match[3])}/{match[1]} {hour % 12 or 12}:{match[5]}:{match[6]} "
            + ("PM" if hour >= 12 else "AM"))


@pytest.mark.parametrize("spelling", [
    r"\1-\2-\3T\4:\5:\6", r"\1-\2-\3T\4:\5:\6+02:00", r"\3.\2.\1 \4:\5:\6", r"\3/\2/\1 \4:\5:\6",
    r"\3-Jun-\1 \4:\5:\6", r'"Jun \3, \1 \4:\5:\6"', r"\4:\5:\6", r"\5:\6", twelve_hours])
def test_dates_in_any_spelling(spelling, report):
    text = re.sub(r"(\d{4})/(\d\d)/(\d\d) (\d\d):(\d\d):([\d.]+)", spelling, QUERY)
    assert report(text) == report(QUERY)


def test_a_date_that_reads_two_ways_moves_by_a_day(report):
    text = QUERY.replace("2025/06/13", "03/04/2025")
    assert report(text.replace("2025/06/14", "04/04/2025"))["duration_s"] == 5
    assert report(text.replace("2025/06/14", "03/05/2025"))["duration_s"] == 5


def test_times_without_seconds_give_an_estimate_and_say_so(report):
    rows = [f"6/13/2025 0:{27 + n // 12},5" for n in range(3, 40)]
    result = report("\n".join(["timestamp,utilization.gpu [%]", *rows]))
    assert result["duration_s"] == 37 * 5 and "--interval" in result["notes"][0]


@pytest.mark.parametrize("row, separator", [
    ('"2,048",20.5', ","), ("2.048;20,5", ";"), ("2\u00a0048;20,5", ";"),
    ("2.048E+03\t20.5", "\t")])
def test_grouped_digits(row, separator, report):
    result = report(f"memory.used [MiB]{separator}power.draw [W]\n{row}\n")
    assert [s["mean"] for s in result["series"]] == [2048, 20.5]


def test_a_missing_interval_is_assumed_aloud(report):
    dmon = "# gpu sm\n# Idx %\n 0 10\n 1 0\n# gpu sm\n# Idx %\n 0 30\n 1 -\n"
    assert report(dmon)["duration_s"] == 2 and "--interval" in report(dmon)["notes"][0]
    for interval in ("0.25", "250ms"):
        result = report(dmon, "--interval", interval)
        assert (result["duration_s"], result["notes"]) == (0.5, [])
    assert figures(result)["NVIDIA GPU #0", "sm"] == ("%", 10, 30, 20)


def test_dmon_with_date_and_time(report):
    result = report("#Date Time gpu sm\n#YYYYMMDD HH:MM:SS Idx %\n"
                    " 20250613 23:59:59 0 10\n 20250614 00:00:00 0 20\n")
    assert (result["duration_s"], result["notes"]) == (2, [])


def test_pmon_samples_end_where_a_process_repeats_or_none_runs(report):
    result = report("# gpu pid sm command\n# Idx # % name\n0 - - -\n0 7 10 my app\n0 8 20 b\n"
                    "0 7 30 my app\n0 - - -\n0 9 5 c\n")
    assert result["duration_s"] == 4
    assert by_name(result)["my app[7] sm"] == ("%", 10, 30, 20)


def test_missing_names_are_asked_for_and_taken(report):
    header, bare = QUERY.split("\n", 1)
    assert "--columns" in report(bare)["notes"][0]
    assert by_name(report(bare))["column 5"][0] == "MiB"
    assert report(bare, "--columns", re.sub(r" \[.*?]", "", header)) == report(QUERY)
    assert "6 columns" in hotline("gpu", "report", "-", "--columns", "a,b", input=bare,
                                  status=2).stderr


def test_gpus_without_an_index_are_told_apart_by_their_times(report):
    result = report(re.sub(r", (index|0|1),", ",", QUERY))
    assert figures(result) == figures(report(QUERY))


def test_a_pause_is_a_gap_and_a_cut_row_is_told(report):
    rows = "".join(f"2025/06/13 0{hour}:00:0{second}, {hour}0 %\n"
                   for hour in (1, 3) for second in range(4))
    result = report(f"timestamp, utilization.gpu [%]\n{rows}2025/06/13 03:0")
    assert result["series"][0]["mean"] == 20 and "skipped: 1" in result["notes"][0]


def intel_sample(milliseconds, busy, name='a "b", {c}'):
    clients = ", ".join(
        f'"{client}": {{ "name": "{name}",\n"pid": "5", "engine-classes": '
        f'{{ "Video": {{ "busy": "{busy / 2}", "unit": "%" }} }} }}' for client in (1, 2))
    return (f'{{\n"period": {{ "duration": {milliseconds}, "unit": "ms" }},\n"engines": '
            f'{{ "Video": {{ "busy": {busy}, "unit": "%" }} }},\n"clients": {{ {clients} }} }}')


@pytest.mark.parametrize("form", ["[{},{}]", "{}{}", "[\n{}\n{},\n", "{},{},{cut}", "{}{cut}[{}"])
def test_intel_json_with_any_brackets_commas_and_cuts(form, report):
    result = report(form.format(intel_sample(10, 100), intel_sample(990, 10),
                                cut=intel_sample(500, 77)[:90] + "\n"))
    assert result["duration_s"] == 1 and bool(result["notes"]) == ("cut" in form)
    assert by_name(result) == {"Video busy": ("%", 10, 100, 10.9),
                               'a "b", {c}[5] Video busy': ("%", 10, 100, 10.9)}


def test_text_csv_and_the_plot_on_a_terminal(tmp_path):
    text = hotline("gpu", "report", "-", input=QUERY).stdout
    assert text.startswith("nvidia-smi CSV log, 5.000 s\n")
    assert re.search(r"utilization.gpu +10.00 +70.00 +40.00 %\n", text)
    rows = csv.DictReader(hotline("gpu", "report", "-", "--format", "csv", input=QUERY)
                          .stdout.splitlines())
    assert next(rows)["mean"] == "40"
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen:
        subprocess.run([HOTLINE, "gpu", "report", "-"], input=QUERY.encode(), stdout=theirs)
        assert re.search("% +▂+▃+▄?▅?▆+\r", screen.read(1 << 16).decode())
    os.close(theirs)


@pytest.mark.parametrize("content, cause", [
    ("", "empty"), ("hello, world\n1, 2\n", "neither"), (QUERY.split("\n")[0], "no whole sample")])
def test_what_is_no_log_gets_one_line(content, cause):
    result = hotline("gpu", "report", "-", input=content, status=1)
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_full_width_digits_are_read_and_other_scripts_are_not_guessed_at(report):
    wide = QUERY.replace("2048", "２０４８").replace("70 %", "7０ ％").replace("30.25", "30．２5")
    assert report(wide) == report(QUERY)
    for cell in ("7٠", "٧٠"):
        result = report(QUERY.replace("70 %", f"{cell} %"))
        assert figures(result)["T4 #0", "utilization.gpu"][2] == 30
        assert cell in result["notes"][0]


def test_json_that_another_program_saved_again(report):
    client = {"name": "Bi\u00eb", "pid": "7", "engine-classes": {"Video": {"busy": "5"}}}
    result = report(json.dumps([{"period": {"duration": duration}, "clients": {"1": client}}
                                for duration in (1000, None)]))
    assert list(by_name(result)) == ["Bi\u00eb[7] Video busy"]
    assert result["notes"] == ["samples without a duration were skipped: 1"]
