"""Judges a game again from its record alone, with the same referee that judged it live."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, BinaryIO, Literal, NamedTuple

import msgspec

from protocol.errors import Malformed
from protocol.events import CallSettled, Chat, Event, Fault, Showdown
from protocol.games.ending import Conclusion, Estate
from protocol.games.game import Game
from protocol.log.board import Board
from protocol.log.chain import statements_in
from protocol.log.evidence import contradictions, is_valid_notice
from protocol.log.messages import Block, BoardItem, ChatLine, FaultProof, Kind, Statement
from protocol.record import Reader, Unfinished
from protocol.table import check_signed_table

Verdict = Literal["damaged", "faults", "unfinished", "unverified", "clean"]
Progress = Callable[[int], None]  # is told how many bytes have been read


class Told(NamedTuple):
    step: int
    event: Event


class Owed(NamedTuple):
    """Who had not signed the step at which a game stopped, as far as the record's makers saw."""

    step: int
    phase: str
    what: Literal["entry", "commit"]
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Audit:
    """A damaged record has a `verdict` and a `message`, and nothing else."""

    verdict: Verdict
    message: str = ""
    table: str = ""
    head: str = ""
    game: str = ""
    seats: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    fingerprint: str | None = None
    winners: tuple[int, ...] = ()
    reason: str | None = None
    result: str | None = None
    calls: tuple[Showdown | CallSettled, ...] = ()
    faults: tuple[Fault, ...] = ()
    absent: tuple[int, ...] = ()
    unverified: tuple[int, ...] = ()
    owed: Owed | None = None
    fork: int | None = None  # the step at which two copies part; the rest is told up to there
    # The working behind the verdict, for reports. Not part of the public API.
    replayed: Game | None = field(default=None, repr=False)
    conclusion: Conclusion | None = field(default=None, repr=False)
    story: tuple[Told, ...] = field(default=(), repr=False)  # public events and chat, in order
    proofs: tuple[FaultProof, ...] = field(default=(), repr=False)

    def to_json(self) -> dict[str, Any]:
        """What `undercup audit --json` prints."""
        if self.verdict == "damaged":
            return {"verdict": self.verdict, "message": self.message}
        working = ("message", "replayed", "conclusion", "story", "proofs")
        shown = {name: value for name, value in vars(self).items() if name not in working}
        shown["owed"] = self.owed._asdict() if self.owed else None
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(shown))
        return plain


class _Copy:
    """One player's record, checked as it is read."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.signed = reader.table()
        check_signed_table(self.signed)
        self.game = Game(self.signed.table)
        self.story: list[Told] = []
        self.items: list[BoardItem] = []
        self.unfinished: Unfinished | None = None
        self._board = Board(len(self.game.signers))
        self._estate = Estate(self.game)

    def blocks(self) -> Iterator[Block]:
        game = self.game
        for content in self.reader.contents():
            if self.unfinished or (game.is_over and isinstance(content, Block | Unfinished)):
                raise Malformed("it goes on after the game has stopped")
            if isinstance(content, Block):
                game.position.check_final(content)
                self.story += [Told(content.step, event) for event in game.apply(content)]
                yield content
            elif isinstance(content, Unfinished):
                self._check_unfinished(content)
                self.unfinished = content
            else:
                self._check_item(content)
                self._board.post(content, b"")
                self.items.append(content)

    def _check_item(self, item: BoardItem) -> None:
        if not self._board.is_next(item):
            raise Malformed("something is repeated or out of order")
        if isinstance(item, FaultProof):
            is_valid = is_valid_notice(self.game.position.keyring, item)
        else:
            is_valid = self._estate.admits(item) or self.game.admits_chat(item)
        if not is_valid:
            raise Malformed("a signature or a secret does not match")

    def _check_unfinished(self, unfinished: Unfinished) -> None:
        position = self.game.position
        for kind, said in ((Kind.ENTRY, unfinished.entries), (Kind.COMMIT, unfinished.commits)):
            for each in said:
                expected = (kind, position.step, position.parent)
                if (each.kind, each.step, each.parent) != expected or not (
                    position.keyring.is_authentic(each)
                ):
                    raise Malformed("a signature in the last step does not match")

    def pending(self) -> tuple[Statement, ...]:
        return self.unfinished.entries + self.unfinished.commits if self.unfinished else ()


class _Damaged(Exception):
    pass


class _Merge:
    """Reads several copies side by side, a step at a time."""

    def __init__(self, streams: Sequence[BinaryIO], progress: Progress | None) -> None:
        self.copies: list[_Copy] = []
        self.proofs: list[FaultProof] = []
        self.fork: int | None = None
        self._readers = [Reader(stream) for stream in streams]
        for reader in self._readers:
            try:
                self.copies.append(_Copy(reader))
            except Malformed as error:
                raise self._damage(reader, error) from None
        if len({copy.game.position.table for copy in self.copies}) > 1:
            raise _Damaged("these are records of different games, so they cannot be merged")
        unread = {copy: copy.blocks() for copy in self.copies}
        while unread:
            blocks = {copy: self._next(copy, rest) for copy, rest in unread.items()}
            if len(blocks) > 1:
                self._compare(blocks)
            unread = {copy: rest for copy, rest in unread.items() if blocks[copy]}
            if progress:
                progress(sum(reader.bytes_read for reader in self._readers))

    def _damage(self, reader: Reader, error: Malformed) -> _Damaged:
        several = len(self._readers) > 1
        which = f"copy {self._readers.index(reader) + 1}" if several else "the record"
        return _Damaged(f"{which} cannot be used: {error} ({reader.place})")

    def _next(self, copy: _Copy, rest: Iterator[Block]) -> Block | None:
        try:
            return next(rest, None)
        except Malformed as error:
            raise self._damage(copy.reader, error) from None

    def _compare(self, blocks: dict[_Copy, Block | None]) -> None:
        table = self.copies[0].game.position.table
        said = {
            block or copy: list(statements_in(table, block) if block else copy.pending())
            for copy, block in blocks.items()
        }
        for ones, others in combinations(said.values(), 2):
            self.proofs += contradictions(ones, others)
        heads = {copy.game.position.parent: block for copy, block in blocks.items() if block}
        if len(heads) > 1 and self.fork is None:
            self.fork = next(iter(heads.values())).step


def audit(*copies: BinaryIO, progress: Progress | None = None) -> Audit:
    """Judges one game from one or more players' records, each a file open for binary reading."""
    if not copies:
        raise ValueError("there is no record to audit")
    try:
        return _judge(_Merge(copies, progress))
    except _Damaged as error:
        return Audit("damaged", str(error))


def _judge(merge: _Merge) -> Audit:
    longest = max(merge.copies, key=lambda copy: copy.game.position.step)
    game, items = longest.game, [item for copy in merge.copies for item in copy.items]
    outcome = game.referee.outcome if merge.fork is None else None
    horizon = game.position.step if merge.fork is None else merge.fork
    conclusion = _conclude(game, items) if outcome else None
    proofs = {p.signer: p for p in (*merge.proofs, *items) if isinstance(p, FaultProof)}
    faults = _faults(merge, game, conclusion, list(proofs.values()))
    unverified = conclusion.unverified if conclusion else ()
    story = [told for told in longest.story if told.step < horizon]
    lines = {(item.signer, item.number): item for item in items if isinstance(item, ChatLine)}
    story += [
        Told(line.step, Chat(game.seat_of[line.signer], line.text)) for line in lines.values()
    ]
    absent = [seat for seat in game.gone_for("absent") if game.referee.gone[seat].step < horizon]
    verdict: Verdict = "unverified" if unverified else "clean"
    if faults or not outcome:
        verdict = "faults" if faults else "unfinished"
    return Audit(
        verdict=verdict,
        table=game.position.table.hex(),
        head=game.position.parent.hex(),
        game=game.rules.game,
        seats=game.names,
        keys=tuple(game.position.keyring.keys[signer].hex() for signer in game.signers),
        fingerprint=game.seating.fingerprint if game.seating else None,
        winners=outcome.winners if outcome else (),
        reason=outcome.reason if outcome else None,
        result=conclusion.result if conclusion else None,
        calls=tuple(t.event for t in story if isinstance(t.event, Showdown | CallSettled)),
        faults=faults,
        absent=tuple(seat for seat in absent if all(fault.seat != seat for fault in faults)),
        unverified=unverified,
        owed=_owed(merge, game) if not outcome and merge.fork is None else None,
        fork=merge.fork,
        replayed=game,
        conclusion=conclusion,
        story=tuple(sorted(story, key=lambda told: told.step)),
        proofs=tuple(proofs.values()),
    )


def _conclude(game: Game, items: Sequence[BoardItem]) -> Conclusion:
    estate = Estate(game)
    for item in items:
        estate.add(item)
    return estate.conclude()


def _faults(
    merge: _Merge, game: Game, conclusion: Conclusion | None, proofs: Sequence[FaultProof]
) -> tuple[Fault, ...]:
    # Two sides of a fork may have drawn different seatings.
    found = [
        msgspec.structs.replace(fault, seat=game.seat_of[copy.game.signers[fault.seat]])
        for copy in merge.copies
        for fault in copy.game.referee.faults
    ]
    found += conclusion.faults if conclusion else ()
    named = {fault.seat for fault in found if fault.kind == "double-sign"}
    found += [fault for fault in map(game.fault_from, proofs) if fault.seat not in named]
    return tuple(sorted(set(found), key=lambda fault: (fault.step, fault.seat, fault.kind)))


def _owed(merge: _Merge, game: Game) -> Owed:
    position = game.position
    said = [s for copy in merge.copies for s in copy.pending() if s.parent == position.parent]

    def silent(kind: Kind) -> tuple[int, ...]:
        signers = position.members.everyone - {each.signer for each in said if each.kind == kind}
        return tuple(sorted(game.seat_of[signer] for signer in signers))

    if missing := silent(Kind.ENTRY):
        # Until the seat on turn has moved, those who only wait for it owe nothing.
        referee = game.referee
        idle = referee.bystanders if set(referee.choosers) <= set(missing) else []
        owing = tuple(seat for seat in missing if seat not in idle)
        return Owed(position.step, referee.phase, "entry", owing)
    return Owed(position.step, game.referee.phase, "commit", silent(Kind.COMMIT))
