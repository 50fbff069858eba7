"""A tracepoint's fields are printed as the kernel would, whatever its format says."""

import pytest

from fuzz.recordings import TRACEPOINT, tracepoint_recording
from support.programs import hotline

PLAINLY = "[FAILED TO PARSE] comm=app state={} path=/a pair=ARRAY[01, 00, 02, 00]"
NOT_UNDERSTOOD = [PLAINLY.format(5), PLAINLY.format(0)]


def printed(folder, *format_and_layout):
    """In the two samples, `state` is 5 and 0."""
    path = tracepoint_recording(*format_and_layout).write(folder / "data")
    text = hotline("script", "-i", path, "-F", "trace").stdout
    return [line.strip() for line in text.splitlines()]


CASES = [
    ("%s %s %d %p", "REC->comm, __get_str(path), (REC)->pair[1], (void *)REC->state",
     "app /a 2 0x5"),
    ("%ld %d %d", "REC->state * 1000 / 100 % 7, REC->state - 6 < 0, (u8)(REC->state + 255)",
     "1 1 4"),
    ("%d %llu %d", "(s8)0xff >> 1, 1ULL << 40 | ~0U, -7 / 2 + sizeof(u32) * !0",
     "-1 1103806595071 1"),
    ("[%-4d|%04d|%+d|%#x|%#06X|%o|%.3u|%*d|%c%%]", "1, -2, 3, 16, 171, 8, 7, 3, 9, 'x'",
     "[1   |-002|+3|0x10|0X00AB|10|007|  9|x%]"),
    ("%.*s|%5s|%hhd", "2, REC->comm, REC->state ? \"a\" \"b\" : \"\", 255", "ap|   ab|-1"),
    ("%s", '__print_flags(REC->state | 16, "|", {1, "A"}, {2, "B"}, {1 << 2, "C"}, {})',
     "A|C|0x10"),
    ("%s %s", '__print_symbolic(-REC->state, {-5, "EIO"}), __print_symbolic(0, {UNRESOLVED, "x"})',
     "EIO 0x0"),
    ("%s %s %s", "__print_hex(REC->comm, 2), __print_hex_str(REC->pair, 999), "
     "__print_array(REC->pair, 2, 2)", "61 70 01000200 1 2"),
    ("%pI4 %pM %*pbl %s", "REC->pair, REC->comm, 32, REC->pair, __get_bitmask(pair)",
     "1.0.2.0 61:70:70:00:00:00 0,17 00020001"),
    ("%lld", "(-9223372036854775807LL - 1) / -1", "-9223372036854775808"),
]


def test_c_expressions_and_conversions(tmp_path):
    patterns, arguments, texts = zip(*CASES)
    print_format = f'"{";".join(patterns)}", {", ".join(arguments)}'
    assert printed(tmp_path, print_format)[0].split(";") == list(texts)


def test_a_sample_without_a_value_is_shown_plainly(tmp_path):
    assert printed(tmp_path, '"%d", 10 / REC->state') == ["2", PLAINLY.format(0)]
    assert printed(tmp_path, '"%d", REC->pair[REC->state << 30]') == [PLAINLY.format(5), "1"]


@pytest.mark.parametrize("print_format", [
    '"%d", ' + "(" * 100_000 + "1" + ")" * 100_000, '"%d", REC->state' + " + REC->state" * 10_000,
    '"%d", ' + "1 ? 1 : " * 10_000 + "1", '"%d %d", 1', '"%n", 1', '"%d", REC->absent',
    '"%d", f(1)', '"%pU", REC->pair', '"%'], ids=lambda text: text[:20])
def test_a_format_that_cannot_be_followed_is_shown_plainly(tmp_path, print_format):
    assert printed(tmp_path, print_format) == NOT_UNDERSTOOD


def test_nothing_is_read_outside_the_sample(tmp_path):
    layout = TRACEPOINT.replace("offset:16", "offset:65000").replace("offset:8;", "offset:-8;")
    assert printed(tmp_path, '"%d", REC->state', layout)[0].startswith("[FAILED TO PARSE] state=?")
    assert len(printed(tmp_path, '"a%999999999d", 1')[0]) == 8193
