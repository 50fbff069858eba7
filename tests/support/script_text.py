"""Writes `perf script` text and GPU logs whose contents a test knows exactly."""

MILLISECOND = 10**6


def sample(time, stack, comm="app", pid=7, tid=None, period=10 * MILLISECOND, event="cpu-clock",
           inlined=()):
    """`stack` is root first. A frame is a name, or a name and its module.

    `inlined` names the functions that were inlined in the leaf, the outermost first.
    """
    text = f"{comm} {pid}/{tid or pid} [000] {time:.6f}: {period:10} {event}: \n"
    text += "".join(f"\t{0x401000:16x} {name}+0x10 (inlined)\n" for name in reversed(inlined))
    for depth, frame in enumerate(reversed(stack)):
        name, module = (frame, "/bin/app") if isinstance(frame, str) else frame
        text += f"\t{0x401000 + depth:16x} {name}+0x10 ({module})\n"
    return text + "\n"


def running(begin, end, stack, **who):
    """A sample in the middle of each 10 ms."""
    return "".join(sample(begin + step / 100 + 0.005, stack, **who)
                   for step in range(round((end - begin) * 100)))


def waiting(begin, end, stack, call="read", **who):
    below = [(call, "/lib/libc.so.6"), ("schedule", "[kernel.kallsyms]")]
    return sample(begin, [*stack, *below], period=round((end - begin) * 1e9), event="offcpu-time",
                  **who)


def gpu_log(*loads, first_second=0):
    """nvidia-smi's CSV from 2024-03-01 12:00:00: a list of loads for each GPU, one a second.

    A row tells of the second before it. A load of None is one that the driver did not know.
    """
    text = "timestamp, index, utilization.gpu [%]\n"
    for step, row in enumerate(zip(*loads)):
        minute, second = divmod(first_second + step + 1, 60)
        for index, load in enumerate(row):
            value = "[N/A]" if load is None else f"{load} %"
            text += f"2024/03/01 12:{minute:02}:{second:02}.000, {index}, {value}\n"
    return text
