"""The record file: a run of checksummed frames, read as a stream.

The checksums only find accidents and say where they are. What stops a forger is that everything
which could blame a seat is signed.
"""

import hashlib
import io
from collections.abc import Iterable, Iterator
from typing import Annotated, BinaryIO, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta

from protocol.encoding import PER_SEAT, Decoder, Wire, encode
from protocol.errors import Malformed, NeedsUpgrade
from protocol.games import game_named
from protocol.journal import Over, Saved, read_row, read_scratch
from protocol.limits import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from protocol.log.chain import entry_statement
from protocol.log.messages import Block, ChatLine, FaultProof, Kind, Posted, Secret, Statement, Will
from protocol.provenance import Origin
from protocol.table import Keys, SignedTable
from protocol.validity import check_version

# Format 3 adds an `Origin`, and a record that has none is still written as format 1. There is no
# format 2, because the published test vectors use that number for one that must be refused.
RECORD_VERSION = 3
MAGIC = b"undercup record\n"
# About four times the longest game that 16 seats with ten dice each can play.
MAX_RECORD_BYTES = 4 * 1024**3
_LENGTH_BYTES = 4
_CHECK_BYTES = 8
# What people send in place of a record, by how it begins.
_OTHER_FILES = {
    b"PK\x03\x04": "it is a zip archive; unpack it, and audit the record inside",
    b"\x1f\x8b": "it is compressed with gzip; unpack it, and audit the record inside",
    b"<!doctype html>": "it is a web page; `undercup audit` takes out any record inside",
    b"SQLite format 3": "it is a saved game; `undercup export` writes its record",
    b"undercup evening": "it is part of an evening; audit its folder, with --evening",
}


class Unfinished(Wire, frozen=True, tag=30):
    """For the step that never became final: the Entries and first Commits that had arrived.

    Only their hashes are here, because an Entry can hold a secret.
    """

    entries: Annotated[tuple[Statement, ...], PER_SEAT]
    commits: Annotated[tuple[Statement, ...], PER_SEAT]


class Close(Wire, frozen=True, tag=31):
    pass


Content: TypeAlias = Block | FaultProof | ChatLine | Will | Secret | Unfinished

_read_version: Decoder[int] = Decoder(Annotated[int, Meta(ge=1)])
_read_table: Decoder[SignedTable] = Decoder(SignedTable)
_read_origin: Decoder[Origin] = Decoder(Origin)
_read_content: Decoder[Content | Close] = Decoder(Content | Close)


class _AnyTable(msgspec.Struct, array_like=True):
    version: int


class _AnySignedTable(msgspec.Struct, array_like=True):
    table: _AnyTable


def _read_table_version(frame: bytes) -> int:
    try:
        return msgspec.msgpack.decode(frame, type=_AnySignedTable).table.version
    except (msgspec.DecodeError, RecursionError):
        return PROTOCOL_VERSION  # whose reader then says what is wrong


def _check(previous: bytes, framed: bytes) -> bytes:
    return hashlib.sha256(previous + framed).digest()[:_CHECK_BYTES]


def frames(payloads: Iterable[bytes], magic: bytes = MAGIC) -> Iterator[bytes]:
    """A whole file, in chunks."""
    yield magic
    check = magic
    for payload in payloads:
        framed = len(payload).to_bytes(_LENGTH_BYTES, "big") + payload
        check = _check(check, framed)
        yield framed + check


def export(
    signed: SignedTable, saved: Saved, own: Keys | None = None, origin: Origin | None = None
) -> Iterator[bytes]:
    """A journal as a record. An unfinished one holds no secret but that of `own`, if given."""
    return frames(_payloads(signed, saved, own, origin))


def _payloads(
    signed: SignedTable, saved: Saved, own: Keys | None, origin: Origin | None
) -> Iterator[bytes]:
    has_origin = origin is not None and origin != Origin()
    yield from map(encode, (RECORD_VERSION, signed, origin) if has_origin else (1, signed))
    is_over = encode(Over()) in saved.keep
    public = (Block, FaultProof, ChatLine, *((Will, Secret) if is_over else ()))
    steps = 0
    for data in saved.keep:
        if isinstance(row := read_row(data), public):
            steps += isinstance(row, Block)
            yield data
    if not is_over:
        if own and game_named(signed.table.game).has_secrets:
            yield encode(Secret(own.signer_at(signed.table), own.game_secret))
        yield encode(_unfinished(saved, steps))
    yield encode(Close())


def _unfinished(saved: Saved, step: int) -> Unfinished:
    """A seat that has left a game may have fetched blocks past the step that it was in."""
    items = [read_scratch(data) for data in saved.scratch]
    entries = [entry_statement(i.step, i.parent, i.entry) for i in items if isinstance(i, Posted)]
    commits = [
        i for i in items if isinstance(i, Statement) and (i.kind, i.ballot) == (Kind.COMMIT, 0)
    ]
    entries, commits = ([each for each in said if each.step == step] for said in (entries, commits))
    return Unfinished(tuple(entries), tuple(commits))


class Place(NamedTuple):
    frame: int
    offset: int

    def __str__(self) -> str:
        if not self.frame:
            return "from byte 0"
        return f"frame {self.frame}, which starts at byte {self.offset}"


class Reader:
    """Raises `Malformed` at the first thing that is wrong; `place` then says where it is."""

    def __init__(self, stream: BinaryIO, magic: bytes = MAGIC) -> None:
        self.place = Place(0, 0)
        self.bytes_read = 0
        self.origin = Origin()  # unchecked, once `table` has been read
        self._stream = stream
        self._frames = 0
        self._magic = self._last_check = magic

    def _begin(self, latest_version: int) -> int:
        if (start := self._up_to(len(self._magic))) != self._magic:
            kinds = (kind for mark, kind in _OTHER_FILES.items() if start.startswith(mark))
            raise Malformed(next(kinds, "it does not begin as an Undercup record does"))
        if self._stream.seekable():
            here = self._stream.tell()
            _check_size(len(self._magic) + self._stream.seek(0, io.SEEK_END) - here)
            self._stream.seek(here)
        version = _read_version(self._frame())
        if version > latest_version:
            raise NeedsUpgrade(
                f"it is in record format {version}, and this program reads up to {latest_version}"
            )
        return version

    def table(self) -> SignedTable:
        """Call it once, before `contents`."""
        if (version := self._begin(RECORD_VERSION)) == 2:
            raise NeedsUpgrade("it is in record format 2, which this program does not know")
        # First the version alone: a later one may lay out the rest of its table differently.
        table = self._frame()
        check_version(_read_table_version(table))
        signed = _read_table(table)
        if version > 1:
            self.origin = _read_origin(self._frame())
        return signed

    def contents(self) -> Iterator[Content]:
        while not isinstance(content := _read_content(self._frame()), Close):
            yield content
        self.place = Place(self._frames + 1, self.bytes_read)
        if self._stream.read(1):
            raise Malformed("there is more after its end")

    def _frame(self) -> bytes:
        self._frames += 1
        self.place = Place(self._frames, self.bytes_read)
        header = self._exactly(_LENGTH_BYTES)
        length = int.from_bytes(header, "big")
        if length > MAX_MESSAGE_BYTES:
            raise Malformed(f"a frame claims more than the limit of {MAX_MESSAGE_BYTES} bytes")
        _check_size(self.bytes_read + length + _CHECK_BYTES)
        payload = self._exactly(length)
        self._last_check = _check(self._last_check, header + payload)
        if self._exactly(_CHECK_BYTES) != self._last_check:
            raise Malformed("a checksum does not match")
        return payload

    def _up_to(self, size: int) -> bytes:
        """An unbuffered pipe or socket may give less than it is asked for."""
        data = self._stream.read(size)
        while len(data) < size and (more := self._stream.read(size - len(data))):
            data += more
        self.bytes_read += len(data)
        return data

    def _exactly(self, size: int) -> bytes:
        data = self._up_to(size)
        if len(data) < size:
            raise Malformed("it is cut short")
        return data


def _check_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise Malformed(f"it is larger than the limit of {MAX_RECORD_BYTES} bytes")
