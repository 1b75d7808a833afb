"""Judges a game again from its record alone, with the same referee that judged it live.

`audit` and the documented fields of `Audit` are Undercup's only public Python API.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from protocol.audit.exhibits import Exhibit, exhibits_for
from protocol.audit.merge import Copy, Damaged, Merge, Progress, Told
from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.engine.replay import PermittedCheat, ReplayedReferee, Revealed
from protocol.engine.secrets import Conclusion, SecretRecovery
from protocol.events import Chat, Fault, Lapsed, Settled, Start
from protocol.log.messages import Block, ChatLine, FaultProof, Kind
from protocol.log.signing import signed_bytes
from protocol.provenance import Origin

Verdict = Literal["damaged", "faults", "unfinished", "unverified", "clean"]


class Owed(NamedTuple):
    """Who had not signed the step at which a game stopped, as far as the record's makers saw."""

    step: int
    phase: str
    what: Literal["entry", "commit"]
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Working:
    """What the reports explain a verdict by. It is not part of the public API."""

    game: Game
    conclusion: Conclusion | None  # of a game that ended
    story: Sequence[Told]  # public events and chat, in order
    blocks: Mapping[int, Block]  # by step: those that the calls rest on, at least
    exhibits: Mapping[Fault, tuple[Exhibit, ...]]
    revealed: Revealed | None  # in a game with secrets, unless its history forked


@dataclass(frozen=True)
class Audit:
    """A damaged record has a `verdict` and a `message`, and nothing else."""

    verdict: Verdict
    message: str = ""
    table: str = ""
    head: str = ""
    game: str = ""
    rules: Mapping[str, str] = field(default_factory=dict)
    seats: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    fingerprint: str | None = None
    winners: tuple[int, ...] = ()
    reason: str | None = None
    result: str | None = None
    calls: tuple[Settled, ...] = ()
    lapsed: tuple[Lapsed, ...] = ()
    faults: tuple[Fault, ...] = ()
    permitted: tuple[PermittedCheat, ...] = ()
    absent: tuple[int, ...] = ()
    unverified: tuple[int, ...] = ()
    owing: tuple[int, ...] = ()  # of `unverified`, those who left no will to answer for them
    owed: Owed | None = None
    fork: int | None = None  # the step at which two copies part; the rest is told up to there
    played: int | None = None  # in seconds since 1970, by its players' clocks
    people: tuple[str | None, ...] = ()  # by seat: its lasting key, if the record has one
    working: Working | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """What `undercup audit --json` prints."""
        if self.working is None:
            return {"verdict": self.verdict, "message": self.message}
        shown = {k: value for k, value in vars(self).items() if k not in ("message", "working")}
        shown["owed"] = self.owed._asdict() if self.owed else None
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(shown))
        table = bytes.fromhex(self.table)
        for fault, written in zip(self.faults, plain["faults"], strict=True):
            written["evidence"] = [
                {"signed": signed_bytes(table, each).hex(), "signature": each.signature.hex()}
                for each in self.working.exhibits[fault]
            ]
        return plain


def audit(*copies: BinaryIO, progress: Progress | None = None) -> Audit:
    """Judges one game from one or more players' records, each a file open for binary reading.

    Whatever the bytes are, it gives a verdict. It raises `OSError` if they cannot be read.
    """
    if not copies:
        raise ValueError("there is no record to audit")
    if not all(hasattr(copy, "read") for copy in copies):
        raise TypeError("a record is given as an open file, as in: audit(open(path, 'rb'))")
    try:
        return _judge(Merge(copies, progress))
    except Damaged as error:
        return Audit("damaged", str(error))


def _judge(merge: Merge) -> Audit:
    # The head breaks a tie between the sides of a fork, so that the order of copies is no matter.
    longest = max(merge.copies, key=lambda c: (c.game.position.step, c.game.position.parent))
    game, fork = longest.game, merge.fork
    secrets = SecretRecovery(game)
    for copy in merge.copies:
        for item in copy.items:
            secrets.add(item)
    # Also of an unfinished game: a secret that its owner has shown can prove a forgery.
    replay = None if fork else secrets.conclude()
    outcome = None if fork else game.referee.outcome
    exhibits = _faults(merge, longest, secrets, replay)
    faults = tuple(sorted(exhibits, key=lambda f: (f.step, f.seat, f.kind, f.detail)))
    conclusion = replay if outcome else None
    unverified = conclusion.unverified if conclusion else ()
    story = _story(merge, longest)
    revealed = None
    if replay and isinstance(game.referee, ReplayedReferee):
        revealed = game.referee.reveal(replay.hands)
    absent = [
        seat
        for seat in game.gone_for("absent")
        if not (fork and game.referee.gone[seat].step >= fork.step)
        and all(fault.seat != seat for fault in faults)
    ]
    seating = game.seating if any(isinstance(told.event, Start) for told in story) else None
    verdict: Verdict = "unverified" if unverified else "clean"
    if faults or not outcome:
        verdict = "faults" if faults else "unfinished"
    origin, keys = _origin(merge), [game.position.keyring.keys[each] for each in game.signers]
    people = {card.signer: card.person.hex() for card in origin.cards}
    return Audit(
        verdict=verdict,
        table=game.position.table.hex(),
        head=(fork or game.position).parent.hex(),
        game=game.rules.game,
        rules=dict(game.rules.settings),
        seats=game.names,
        keys=tuple(key.hex() for key in keys),
        fingerprint=seating.fingerprint if seating else None,
        winners=outcome.winners if outcome else (),
        reason=outcome.reason if outcome else None,
        result=conclusion.result if conclusion else None,
        calls=tuple(t.event for t in story if isinstance(t.event, Settled)),
        lapsed=tuple(t.event for t in story if isinstance(t.event, Lapsed)),
        faults=faults,
        permitted=tuple(revealed.cheats()) if revealed else (),
        absent=tuple(absent),
        unverified=unverified,
        owing=conclusion.owing if conclusion else (),
        owed=None if outcome or fork else _owed(merge, game),
        fork=fork.step if fork else None,
        played=origin.time,
        people=tuple(map(people.get, keys)),
        working=Working(game, conclusion, story, longest.exhibits, exhibits, revealed),
    )


def _origin(merge: Merge) -> Origin:
    origins = [copy.reader.origin for copy in merge.copies]
    cards = sorted((card for each in origins for card in each.cards), key=encode, reverse=True)
    deal = next((each.deal for each in origins if each.deal), None)
    return Origin(deal, tuple({card.signer: card for card in cards}.values()))


def _story(merge: Merge, longest: Copy) -> list[Told]:
    lines = {
        (item.signer, item.number): item
        for copy in merge.copies
        for item in copy.items
        if isinstance(item, ChatLine)
    }
    seat_of = longest.game.seat_of
    chat = [Told(line.step, Chat(seat_of[line.signer], line.text)) for line in lines.values()]
    played = [told for told in longest.story if not merge.fork or told.step < merge.fork.step]
    # A line of chat names the step that was not final yet, so it comes before that step's events.
    return sorted([*chat, *played], key=lambda told: told.step)


def _faults(
    merge: Merge, longest: Copy, secrets: SecretRecovery, replay: Conclusion | None
) -> dict[Fault, tuple[Exhibit, ...]]:
    """Each fault, with what it rests on. Seats are as `longest` numbers them."""
    found = [(copy, fault) for copy in merge.copies for fault in copy.game.referee.faults]
    found += [(longest, fault) for fault in (replay.faults if replay else ())]
    items = [item for copy in merge.copies for item in copy.items]
    proofs = [proof for proof in (*merge.proofs, *items) if isinstance(proof, FaultProof)]
    is_placed = longest.game.is_placed
    proofs.sort(key=lambda p: (not is_placed(p.first), p.first.step, p.first.kind, p.second.kind))
    named = {copy.game.signers[fault.seat] for copy, fault in found if fault.kind == "double-sign"}
    for proof in proofs:
        if proof.signer not in named:
            named.add(proof.signer)
            found.append((longest, longest.game.fault_from(proof)))
    faults = {}
    for copy, fault in found:
        # A short copy may have no seating yet, and two sides of a fork may have drawn their own.
        seat = longest.game.seat_of[copy.game.signers[fault.seat]]
        faults[replace(fault, seat=seat)] = exhibits_for(fault, copy, proofs, secrets.all_wills)
    return faults


def _owed(merge: Merge, game: Game) -> Owed:
    position = game.position
    said = [s for copy in merge.copies for s in copy.pending() if s.parent == position.parent]

    def silent(kind: Kind) -> tuple[int, ...]:
        signers = position.members.everyone - {each.signer for each in said if each.kind == kind}
        return tuple(sorted(game.seat_of[signer] for signer in signers))

    if missing := silent(Kind.ENTRY):
        # Until the seat on turn has moved, those who only wait for it owe nothing.
        referee = game.referee
        awaited = [seat for seat in referee.leaders if seat in missing][:1]
        idle = referee.bystanders if awaited else []
        owing = tuple(seat for seat in missing if seat in awaited or seat not in idle)
        return Owed(position.step, referee.phase, "entry", owing)
    return Owed(position.step, game.referee.phase, "commit", silent(Kind.COMMIT))
