"""Each sample gets the name and the mappings that its thread had at its time."""

from support import perf_data as pd
from support.programs import hotline


def places(data, tmp_path, fields="comm,ip,dso"):
    text = hotline("script", "-i", data.write(tmp_path / "data"), "-F", fields).stdout
    return [(line.split()[0], line.split()[-1].strip("()")) for line in text.splitlines()]


def test_address_that_is_mapped_again(tmp_path):
    data = pd.Recording()
    data.comm(7, "app")
    data.sample(7, 0x1800)
    data.mmap(7, 0x1000, 0x3000, "/x/old")
    data.sample(7, 0x1800)
    data.mmap(7, 0x1000, 0x1000, "/x/new")
    data.sample(7, 0x1800)
    data.sample(7, 0x2800)
    data.records.reverse()  # Rings drain in any order; only the times count.
    assert [dso for _, dso in places(data, tmp_path)] == ["[unknown]", "/x/old", "/x/new", "/x/old"]


def test_without_times_the_order_of_records_counts(tmp_path):
    data = pd.Recording(pd.Event(fields=pd.IP | pd.TID, sample_id_all=False))
    for name in "ab":
        data.comm(7, name)
        data.mmap(7, 0x1000, 0x1000, f"/x/{name}")
        data.sample(7, 0x1800)
    assert places(data, tmp_path) == [("a", "/x/a"), ("b", "/x/b")]


def test_fork_exec_and_reuse_of_a_pid(tmp_path):
    data = pd.Recording()
    data.comm(7, "shell")
    data.mmap(7, 0x1000, 0x1000, "/x/shell")
    data.fork(8, 7)
    data.mmap(7, 0x1000, 0x1000, "/x/later")
    data.sample(8, 0x1800)
    data.comm(8, "tool", exec=True)
    data.mmap(8, 0x1000, 0x1000, "/x/tool")
    data.sample(8, 0x1800)
    data.fork(8, 7)
    data.sample(8, 0x1800)
    assert places(data, tmp_path) == [("shell", "/x/shell"), ("tool", "/x/tool"),
                                      ("shell", "/x/later")]


def test_threads_share_mappings_but_not_names(tmp_path):
    data = pd.Recording()
    data.comm(7, "app")
    data.fork(7, 7, tid=9)
    data.comm(7, "worker", tid=9)
    data.mmap(7, 0x1000, 0x1000, "/x/plugin")
    data.sample(7, 0x1800, tid=9)
    data.sample(7, 0x1800)
    data.sample(11, 0x1800)
    assert places(data, tmp_path) == [("worker", "/x/plugin"), ("app", "/x/plugin"),
                                      (":11", "[unknown]")]


def test_thread_keeps_its_name_while_it_exits(tmp_path):
    data = pd.Recording()
    data.comm(7, "app")
    data.add(4, pd.words(7 << 32 | 7, 7 << 32 | 7, 0), pid=7)
    data.sample(7, 0x1800)
    assert places(data, tmp_path) == [("app", "[unknown]")]


def test_32_bit_process_has_another_vdso(tmp_path):
    data = pd.Recording()
    for pid, start in (7, 0x7fff00000000), (8, 0xf7f00000):
        data.mmap(pid, start, 0x2000, "[vdso]")
        data.sample(pid, start + 0x10)
    assert [dso for _, dso in places(data, tmp_path)] == ["[vdso]", "[vdso32]"]


def test_kernel_modules_and_bpf_programs(tmp_path):
    base = 0xffffffff00000000
    data = pd.Recording()
    data.mmap(-1, base, 0x1000, "[kernel.kallsyms]_text", offset=base, build_id="ab" * 20)
    data.mmap(-1, base + 0x1000, 0x1000, "/lib/modules/x/nf-log.ko.xz")
    data.add(17, pd.words(base + 0x2000, 0x100 | 1 << 32) + pd.padded("bpf_prog_1_filter"))
    for offset in 0x10, 0x1010, 0x2010:
        data.sample(0, base + offset)
    assert places(data, tmp_path) == [
        ("swapper", "[kernel.kallsyms]"), ("swapper", "/lib/modules/x/nf-log.ko.xz"),
        ("swapper", "bpf_prog_1_filter")]
    assert places(data, tmp_path, "ip,sym,symoff")[2][1] == "bpf_prog_1_filter+0x10"


def test_first_name_also_stands_for_the_time_before(tmp_path):
    data = pd.Recording()
    data.sample(7, 0x1800)
    data.comm(7, "first")
    data.comm(7, "second")
    data.sample(7, 0x1800)
    data.sample(8, 0x1800)
    data.fork(8, 7)  # Another task, under an id that is used again.
    data.sample(8, 0x1800)
    assert [name for name, _ in places(data, tmp_path)] == ["first", "second", ":8", "second"]
