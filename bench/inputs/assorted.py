"""The sweep's recordings: one of each kind, each a few seconds of work for perf."""

import shutil
from pathlib import Path

from bench.inputs import programs
from bench.inputs.recordings import HIGH_RATE, sampling
from bench.inputs.store import WORKLOADS, Input, Store, Unavailable, Word, run

TRACED_EVENTS = ("raw_syscalls:sys_enter,raw_syscalls:sys_exit,kmem:kmalloc,kmem:kfree,"
                 "sched:sched_switch,sched:sched_wakeup")


def record_tiny(store: Store, output: Path) -> None:
    store.record(output, *sampling(1000), "-g", "--", *programs.PYTHON)


def record_rust(store: Store, output: Path) -> None:
    store.record(output, *sampling(4000), "--call-graph", "dwarf", "--",
                 store.get(programs.WORD_COUNTS), 200)


def record_node(store: Store, output: Path, flag: str) -> None:
    """Node writes its log and its jitdump into the current folder."""
    folder = output.with_suffix("").with_suffix(".files")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    store.record(output, *sampling(HIGH_RATE), "-g", "-k", "mono", "--",
                 "env", "-C", folder, "node", flag, WORKLOADS / "handlers.js", 3)


def link_to_map(recording: Path) -> Path:
    return recording.with_name("node-map.files") / "map"


def record_node_with_map(store: Store, output: Path) -> None:
    record_node(store, output, "--perf-basic-prof")
    pid = run(store.hotline, "script", "-i", output, "-F", "pid").split()[0]
    link_to_map(output).symlink_to(f"/tmp/perf-{pid}.map")


def inject_jitdump(store: Store, output: Path) -> None:
    source = store.get(NODE_DUMP)
    run("env", f"HOME={source.with_suffix('.files')}", store.perf, "inject", "--jit", "-i", source,
        "-o", output)


def record_recursion(store: Store, output: Path) -> None:
    """perf's own stacks would end after 127 frames."""
    run(store.hotline, "record", "-e", "cpu-clock", "-F", 5000, "-o", output, "--",
        store.get(programs.PARSER), 3)


def record_threads(store: Store, output: Path) -> None:
    store.record(output, *sampling(HIGH_RATE), "-g", "--", store.get(programs.MANY_THREADS), 10_000)


def deep_calls(store: Store) -> list[Word]:
    return [*sampling(HIGH_RATE), "-g", "--", store.get(programs.DEEP_CALLS), 200_000 / HIGH_RATE]


def record_through_pipe(store: Store, output: Path) -> None:
    run(*store.recorder("-"), *deep_calls(store), into=output)


def record_tracepoints(store: Store, output: Path) -> None:
    store.record(output, "-e", TRACED_EVENTS, "-m", "64M", "--", "sh", "-c",
                 "for i in $(seq 100); do find /usr/include -ls; done | head -n 100000 | cksum")


def record_java(store: Store, output: Path) -> None:
    """With -Xcomp, nearly all the time goes to the compilers in libjvm.so."""
    if not (java := next(Path("/usr/lib/jvm").glob("java-17-openjdk-*/bin/java"), None)):
        raise Unavailable("OpenJDK 17 is not installed")
    store.record(output, *sampling(20_000), "-g", "--", java, "-Xcomp", "--list-modules")


def printed(name: str, title: str, *words: Word) -> Input:
    def make(store: Store, output: Path) -> None:
        run(store.hotline, *words, "-i", store.get(COMPRESSED), into=output)

    return Input(name, title, make)


TINY = Input("tiny.data", "a few hundred stacks of Python", record_tiny)
RUST = Input("rust.data", "DWARF stacks of a Rust program", record_rust)
NODE_MAP = Input("node-map.data", "Node, with a JIT map", record_node_with_map,
                 is_whole=lambda recording: link_to_map(recording).exists())
NODE_DUMP = Input("node-dump.data", "Node, with a jitdump",
                  lambda store, output: record_node(store, output, "--perf-prof"))
NODE_INJECTED = Input("node-injected.data", "the same, after perf inject", inject_jitdump)
RECURSION = Input("recursion.data", "15,000 stacks of up to 1,000 frames", record_recursion)
THREADS = Input("threads.data", "10,000 threads", record_threads)
COMPRESSED = Input("compressed.data", "200,000 stacks, compressed",
                   lambda store, output: store.record(output, "-z", *deep_calls(store)))
PIPE = Input("pipe.data", "200,000 stacks, through a pipe", record_through_pipe, is_piped=True)
TRACEPOINTS = Input("tracepoints.data", "six tracepoints", record_tracepoints)
JAVA = Input("java.data", "libjvm.so, with its debug file", record_java)
SCRIPT_TEXT = printed("script.txt", "200,000 stacks as script text", "script")
FOLDED_TEXT = printed("folded.txt", "200,000 stacks, folded", "report", "--format", "folded")
