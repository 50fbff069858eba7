"""A recording made by any release opens, whole, in every later one. Never remake these files."""

from support.programs import ROOT, hotline


def test_version_1(tmp_path):
    # Made from workloads/call_tree.c. With an empty --symfs, names can only come from the file.
    words = ["report", "-i", ROOT / "tests/recordings/version-1.data", "--format", "folded",
             "--symfs", tmp_path, "--event"]
    start = "call_tree;_start;__libc_start_main@@GLIBC_2.34;__libc_start_call_main;main"
    running = hotline(*words, "cpu-clock:u", "--no-inline")
    assert running.stdout == f"{start};trunk 4004004\n{start};trunk;branch 9009009\n"
    assert running.stderr == ""
    assert hotline(*words, "offcpu-time").stdout.startswith(f"{start};usleep;")
