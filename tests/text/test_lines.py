import asyncio
import io
import json
import os
import subprocess
import sys
import tracemalloc

import pytest

from p2p.frontend import Note, Say
from p2p.ui.json_lines import JsonFrontEnd
from p2p.ui.lines import MAX_LINE_BYTES, LineWriter, printable, split_lines
from tests.harness.processes import ROOT, wait_until
from tests.harness.staging import staged, start


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_however_the_bytes_are_cut(ending):
    lines = [line.encode() for line in ("3×4", "", "accuse 李🎲", "no ending")]
    data = ending.encode().join(lines)
    for size in (2, 3, len(data)):
        chunks = (data[at : at + size] for at in range(0, len(data), size))
        assert list(split_lines(chunks)) == lines


def test_a_line_that_ends_in_a_carriage_return_does_not_wait_for_more():
    def chunks():
        yield b"bluff\r"
        raise AssertionError("read on")

    assert next(split_lines(chunks())) == b"bluff"


def said(data, **input_is):
    """What JSON mode submits for these bytes, and the errors that it shows."""

    async def run():
        async with staged(JsonFrontEnd, **input_is) as stage:
            stage.show(start())
            stage.write(data + b'\n{"move": "say", "text": "done"}\n')
            return (await stage.submitted(-1))[:-1], stage.show()

    return asyncio.run(run())


SAY = '{"move": "say", "text": "3×4"}\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_pipe_is_read_as_utf8_whatever_the_locale(encoding):
    assert said(SAY.encode(encoding), encoding="cp1252") == ([Say("3×4")], [])


def test_a_terminal_is_read_in_its_own_encoding():
    assert said(SAY.encode("cp1252"), terminal=True, encoding="cp1252") == ([Say("3×4")], [])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_another_encoding_is_refused_with_the_cause_and_reading_goes_on(encoding):
    commands, errors = said(SAY.encode(encoding))
    assert commands == [] and errors and all("not UTF-8" in error for error in errors)


def test_an_endless_line_is_dropped_whole_in_bounded_memory():
    chunks = [b"x" * MAX_LINE_BYTES] * 100 + [b"resign\nbluff\n"]
    tracemalloc.start()
    try:
        assert list(split_lines(iter(chunks))) == [None, b"bluff"]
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
        wait_until(lambda: reports)
        writer.write("two")
        writer.flush()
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


def test_unread_output_is_bounded_and_the_reader_is_told_what_it_missed(monkeypatch):
    monkeypatch.setattr("p2p.ui.spool.MAX_BACKLOG", 10_000)
    reading, writing = os.pipe()
    with open(reading) as reader, open(writing, "w") as stream:
        front, count = JsonFrontEnd(False, stdout=stream), 3000
        for number in range(count):
            front.show(Note(f"{number:0200}"))
        shown = [json.loads(reader.readline())["message"]]
        while shown[-1] != f"{count - 1:0200}":
            shown.append(json.loads(reader.readline())["message"])
    kept = [int(message) for message in shown if message.isdigit()]
    dropped = [int(message.split()[0]) for message in shown if "dropped" in message]
    assert kept == sorted(kept) and len(kept) < count / 2
    assert len(kept) + sum(dropped) == count


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lines_keep_their_order_as_a_pipe_fills_and_drains(encoding):
    reading, writing = os.pipe()
    lines = [f"{number} " + "xé"[number % 50 == 49] * (number % 70) for number in range(6000)]
    with open(reading, encoding=encoding) as source, open(writing, "w", encoding=encoding) as sink:
        writer = LineWriter(sink)
        for line in lines:  # far more than the pipe holds, with nobody reading
            writer.write(line)
        assert [source.readline().removesuffix("\n") for _ in lines] == lines
        writer.flush()


def test_a_spool_that_falls_idle_closes_its_descriptor():
    reading, writing = os.pipe()
    with open(reading) as source:
        with open(writing, "w") as sink:
            writer = LineWriter(sink)
            writer.write("one")
            writer.flush()
        assert source.read() == "one\n"  # which ends only once no writer is left
