import io
import os
import subprocess
import sys
import tracemalloc

import pytest

from p2p.ui.lines import MAX_LINE_BYTES, LineWriter, printable, split_lines
from tests.harness.processes import ROOT


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_line_ending_and_encoding_however_the_bytes_are_cut(ending, encoding):
    lines = ["3×4", "", "accuse 李🎲", "no ending"]
    data = ending.join(lines).encode(encoding)
    for size in (2, 3, len(data)):
        chunks = (data[at : at + size] for at in range(0, len(data), size))
        assert list(split_lines(chunks)) == lines


def test_a_line_that_ends_in_a_carriage_return_does_not_wait_for_more():
    def chunks():
        yield b"bluff\r"
        raise AssertionError("read on")

    assert next(split_lines(chunks())) == "bluff"


def test_bytes_that_are_not_utf8_are_read_in_the_input_encoding_or_replaced():
    assert list(split_lines(iter([b"3\xd74\n"]), "cp1252")) == ["3×4"]
    assert list(split_lines(iter([b"3\xd74\nbluff\n"]))) == ["3\ufffd4", "bluff"]


def test_an_endless_line_is_dropped_whole_in_bounded_memory():
    chunks = [b"x" * MAX_LINE_BYTES] * 100 + [b"resign\nbluff\n"]
    tracemalloc.start()
    try:
        assert list(split_lines(iter(chunks))) == [None, "bluff"]
        assert tracemalloc.get_traced_memory()[1] < 20 * MAX_LINE_BYTES
    finally:
        tracemalloc.stop()


def test_output_holds_no_control_character_and_nothing_that_cannot_be_encoded():
    assert printable("a\x1b[2J\x9b\u202e\nb", "utf-8") == "a [2J   b"
    assert printable("李🎲 3×4", "utf-8") == "李🎲 3×4"
    assert printable("李 é 3×4", "cp1252") == "\\u674e é 3×4"
    assert printable("3×4", "ascii") == "3x4"


def test_a_closed_output_is_reported_once_and_never_raises():
    reading, writing = os.pipe()
    os.close(reading)
    reports = []
    with io.TextIOWrapper(io.FileIO(writing, "w"), encoding="utf-8") as stream:
        writer = LineWriter(stream)
        writer.on_broken = lambda: reports.append("broken")
        writer.write("one")
        writer.write("two")
    assert reports == ["broken"]


def test_exit_is_clean_while_the_reader_still_waits_for_input():
    program = (
        "import asyncio\nfrom p2p.ui.lines import LineReader\n"
        "async def main():\n"
        "    reader = LineReader(); reader.start(); print((await reader.next_line()).text)\n"
        "asyncio.run(main())"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, **pipes) as process:
        process.stdin.write(b"hello\n")
        process.stdin.flush()
        assert process.wait(60) == 0
        assert (process.stdout.read().strip(), process.stderr.read()) == (b"hello", b"")
