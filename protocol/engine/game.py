"""One table's game, from its final blocks: who is a member, who sits where, and what happened.

The log counts signers and the games count seats. This is the one place that knows both.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from protocol.engine.definition import GameDefinition
from protocol.engine.referee import Played, Player, Referee, Setting, expect_nothing
from protocol.engine.replay import FIRST_TO_DEAL_AGAIN
from protocol.engine.seating import Seating, SeatingPlayer, SeatingReferee
from protocol.engine.wills import standing_wills
from protocol.errors import Deviation
from protocol.events import Event, Fault, OutReason, Start, Step
from protocol.log import evidence
from protocol.log.chain import Position, block_hash, entry_statement
from protocol.log.members import Members
from protocol.log.messages import (
    Block,
    BoardItem,
    Body,
    ChatLine,
    Entry,
    FaultProof,
    Notice,
    Statement,
    Will,
)
from protocol.log.signing import Keyring
from protocol.table import Table, secret_hash
from protocol.text import is_valid_chat

_HASH_BYTES = 32


def _removes_somebody(body: Body) -> bool:
    """So that its step is asked again, and a move that it lacks is not missed."""
    return any(not isinstance(notice, Will) for notice in body.notices)


class Game:
    def __init__(self, table: Table, definition: GameDefinition, narrate: bool = False) -> None:
        self.table = table
        self.definition = definition
        self.rules = definition.rules(dict(table.settings), table.version)
        size = len(table.entrants)
        keyring = Keyring(table.id, tuple(entrant.signing_key for entrant in table.entrants))
        takes_wills = definition.has_secrets and table.version >= FIRST_TO_DEAL_AGAIN
        self.position = Position(
            keyring, 0, keyring.table, Members(tuple(range(size))), takes_wills
        )
        self.referee: Referee = SeatingReferee(keyring.table, size)
        self.seating: Seating | None = None
        self.signers = tuple(range(size))  # by seat
        self.seat_of = tuple(range(size))  # by signer
        self.resigned: set[int] = set()  # signers
        self.last_signed = [-1] * size  # by signer: the latest block that holds its Entry
        self.misquoted: list[FaultProof] = []  # a quoted Entry, and another in the same block
        self._quoted: list[Entry] = []
        self._narrate = narrate
        self._parents = bytearray(keyring.table)  # of every step so far, run together
        self._previewed: list[Event] = []

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.table.entrants[signer].name for signer in self.signers)

    @property
    def is_over(self) -> bool:
        return self.referee.outcome is not None

    @property
    def player_type(self) -> type[Player[Any]]:
        return self.definition.player if self.seating else SeatingPlayer

    def is_secret_of(self, seat: int, secret: bytes) -> bool:
        entrant = self.table.entrants[self.signers[seat]]
        return secret_hash(entrant.signing_key, secret) == entrant.secret_hash

    def admits_chat(self, item: BoardItem) -> bool:
        if not (isinstance(item, ChatLine) and self.seating and is_valid_chat(item.text)):
            return False
        return self.position.keyring.is_authentic(item)

    def preview(self, signer: int, move: bytes | None) -> list[Event] | None:
        """What an Entry lets this seat tell ahead of its block, if it opens anything."""
        seat = self.seat_of[signer]
        told = self.referee.preview(seat, move) if move and seat in self.referee.players else None
        self._previewed += told or ()
        return told

    def preview_key(self, key: bytes) -> list[Event] | None:
        told = self.referee.preview_key(key)
        self._previewed += told or ()
        return told

    def apply(self, block: Block) -> list[Event]:
        """Plays a block that is known to be final here. Returns its public events not yet told."""
        referee, position = self.referee, self.position
        referee.forget_preview()
        head = block_hash(position.table, block)
        self._quoted = []
        moves, removed, wills = self._read(block)
        self._note_misquotes(block)
        told = [self._narration(block, head, moves)] if self._narrate else []
        before = len(referee.faults)
        bodies = {self.seat_of[entry.signer]: entry.body for entry in block.entries}
        referee.advance(Played(moves, bodies, regrouped=bool(removed), wills=self._standing(wills)))
        removed.update(self.signers[fault.seat] for fault in referee.faults[before:])
        if isinstance(referee, SeatingReferee):
            # Until there are seats, nothing can be said about one.
            referee.events.clear()
            if referee.seating:
                self._sit_down(referee, referee.seating)
        members = self._members(removed)
        self.position = replace(position, step=position.step + 1, parent=head, members=members)
        self._parents += head
        events = [event for event in self.referee.events if event not in self._previewed]
        self.referee.events, self._previewed = [], []
        return [*told, *events]

    def _members(self, removed: set[int]) -> Members:
        members = self.position.members
        if not removed and len(members.players) == len(self.referee.players):
            return members
        players = {self.signers[seat] for seat in self.referee.players}
        return Members(tuple(sorted(players)), tuple(sorted(members.everyone - removed - players)))

    def _standing(self, wills: list[Will]) -> dict[int, Will]:
        """By seat."""
        if not wills:
            return {}
        resigning = [self.signers[seat] for seat in self.gone_for("resigned")]
        standing = standing_wills(wills, self.position.members, resigning)
        return {self.seat_of[signer]: will for signer, will in standing.items()}

    def owes_will(self, signer: int) -> bool:
        """Whether it has just lost, so that this step's block must carry its will."""
        position = self.position
        if not (position.takes_wills and signer in position.members.witnesses):
            return False
        return self.referee.gone[self.seat_of[signer]].step == position.step - 1

    def _read(self, block: Block) -> tuple[dict[int, Any], set[int], list[Will]]:
        """The valid moves by seat, the signers whom it removes and puts out, and its wills."""
        referee = self.referee
        moves: dict[int, Any] = {}
        notices: dict[int, Notice] = {}
        wills: list[Will] = []
        invalid: dict[int, Deviation] = {}
        for entry in block.entries:
            self.last_signed[entry.signer] = block.step
            try:
                body = self.position.open(entry)
                for notice in body.notices:
                    if isinstance(notice, Will):
                        wills.append(notice)
                    elif not isinstance(notices.get(notice.signer), FaultProof):
                        notices[notice.signer] = notice
                self._read_move(self.seat_of[entry.signer], body, moves)
            except Deviation as deviation:
                invalid[entry.signer] = deviation
        absent = self.position.members.everyone - {entry.signer for entry in block.entries}
        removed = {*invalid, *notices, *absent}
        for signer in sorted(removed):
            seat, named = self.seat_of[signer], notices.get(signer)
            if isinstance(named, FaultProof):
                referee.blame(seat, *self._double_signing(named, block.step))
            elif named:
                self.resigned.add(signer)
            if signer in invalid:
                referee.blame(seat, invalid[signer])
            referee.put_out(seat, "resigned" if named else "absent")
        return moves, removed, wills

    def _read_move(self, seat: int, body: Body, moves: dict[int, Any]) -> None:
        if body.move is None:
            if not (self.referee.sealing and _removes_somebody(body)):
                raise Deviation("invalid-entry", "signed an Entry without the move that it owed")
        elif seat in self.referee.players:
            moves[seat] = self.referee.read(seat, body.move, self.open_entry)
        else:
            expect_nothing(body.move)

    def open_entry(self, entry: Entry) -> tuple[int, bytes | None]:
        """The seat and move of an Entry that another Entry quotes."""
        if not self.position.is_authentic(entry):
            raise Deviation("invalid-entry", "quoted an Entry that was never signed")
        self._quoted.append(entry)
        return self.seat_of[entry.signer], self.position.open(entry).move

    def _note_misquotes(self, block: Block) -> None:
        said = partial(entry_statement, block.step, block.parent)
        self.misquoted += (
            FaultProof(said(quoted), said(entry))
            for quoted in self._quoted
            for entry in block.entries
            if entry.signer == quoted.signer and entry.body != quoted.body
        )

    def _sit_down(self, before: SeatingReferee, seating: Seating) -> None:
        self.seating, self.signers = seating, seating.signers
        self.seat_of = tuple(map(seating.signers.index, range(before.seats)))
        self.referee = referee = self.definition.referee(
            Setting(
                *(before.table, self.table.version, self.rules, before.seats, before.step),
                *(seating.opener, self.is_secret_of),
            )
        )
        referee.events.append(self._start(seating))
        for fault in before.faults:
            referee.blame(self.seat_of[fault.seat], Deviation(fault.kind, fault.detail), fault.step)
        for signer, departure in before.gone.items():
            referee.put_out(self.seat_of[signer], departure.reason)
            referee.gone[self.seat_of[signer]] = departure
        referee.end_if_deserted()

    def _start(self, seating: Seating) -> Start:
        return Start(
            table=self.position.table.hex(),
            game=self.rules.game,
            seat=None,
            seats=self.names,
            fingerprint=seating.fingerprint,
            rules=dict(self.rules.settings),
            run_by=tuple(self.table.entrants[signer].run_by for signer in self.signers),
        )

    def gone_for(self, *reasons: OutReason) -> list[int]:
        return sorted(seat for seat, gone in self.referee.gone.items() if gone.reason in reasons)

    def fault_from(self, proof: FaultProof) -> Fault:
        """For a proof that no block carried."""
        deviation, step = self._double_signing(proof, self.last_step)
        return Fault(self.seat_of[proof.signer], deviation.kind, step, str(deviation))

    @property
    def last_step(self) -> int:
        return max(0, self.position.step - 1)

    @property
    def trusts_cheats(self) -> bool:
        """Version 1 takes a cheat's word for the step of its fault, and for its will's holders."""
        return self.table.version == 1

    def is_placed(self, statement: Statement) -> bool:
        """Whether the step that it names is believed."""
        at = statement.step * _HASH_BYTES
        is_after_the_end = self.is_over and statement.step > self.last_step
        is_here = self._parents.startswith(statement.parent, at) and not is_after_the_end
        return self.trusts_cheats or is_here

    def _double_signing(self, proof: FaultProof, found_at: int) -> tuple[Deviation, int]:
        if self.is_placed(proof.first):
            return Deviation("double-sign", evidence.describe(proof)), proof.first.step
        detail = "contradicted itself about a step that is no part of this game"
        return Deviation("double-sign", detail), found_at

    def _narration(self, block: Block, head: bytes, moves: dict[int, Any]) -> Step:
        shown = tuple(
            (self.names[seat], value[:32].hex())
            for seat, read in moves.items()
            if (value := self.referee.published(read))
        )
        return Step(block.step, self.referee.phase_played(moves), head.hex(), shown)
