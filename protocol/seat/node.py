"""One seat of one game, or a spectator: the pure core that a process wraps.

Feed it packets, commands and the time; then `take` what it wants saved, sent and shown.
"""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from msgspec.structs import replace

from protocol import events
from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.engine.referee import NOTHING, Move, Player
from protocol.engine.secrets import SecretRecovery
from protocol.engine.wills import holders_for, write_will
from protocol.errors import BadText, Deviation, IllegalMove
from protocol.games import game_at
from protocol.journal import Batch, Born, Chose, Joined, Over, OwnRow, Saved, Saw
from protocol.limits import MAX_CHAT_LINES, MAX_SEATS, MAX_STEPS
from protocol.log.board import Board
from protocol.log.chain import Position
from protocol.log.messages import (
    Block,
    BoardItem,
    Body,
    ChatLine,
    Entry,
    Posted,
    Secret,
    Will,
)
from protocol.log.presence import Presence
from protocol.log.replica import Replica
from protocol.log.signing import UNSIGNED, Pen, resignation
from protocol.seat.countdown import SharedCountdown
from protocol.seat.deadlines import StepDeadlines
from protocol.seat.ending import GameEnding, Stage
from protocol.seat.key_pieces import KeyPieces
from protocol.seat.prompt import PendingPrompt
from protocol.seat.restoring import restore
from protocol.seat.syncing import Syncing
from protocol.table import Keys, Table
from protocol.text import check_chat


class Node:
    def __init__(
        self,
        table: Table,
        keys: Keys | None,
        now: float,
        saved: Saved | None = None,
        narrate: bool = False,
    ) -> None:
        """Without `keys` it is a spectator. Raises `Malformed` if `saved` is damaged."""
        self.game = game_at(table, narrate)
        self.table_id = self.game.position.table
        self.start: events.Start | None = None
        self._keys = keys
        self._pen = None
        if keys:
            self._pen = Pen(self.table_id, keys.signer_at(table), SigningKey(keys.signing_seed))
        self.signer = self._pen.signer if self._pen else None
        rules = self.game.rules
        presence = Presence(self.signer, rules.turn, rules.grace, now)
        board = Board(len(table.entrants))
        self.replica = Replica(self.game.position, self._pen, presence, self, board)
        self._pieces = self.replica.pieces = KeyPieces(self.game, self.replica.relay, self.signer)
        self._clock = self.replica.clock
        self._deadlines = StepDeadlines(self.game, presence, self._clock, now)
        self._pending = PendingPrompt(rules.turn)
        self._secrets = SecretRecovery(self.game)
        self._player = self._new_player()
        self._events: list[events.Event] = []
        self.ending = GameEnding(self.game, self.replica, self._secrets, now)
        self._countdown = SharedCountdown(self.replica, self._deadlines, self._pending, rules.turn)
        self._previewed: Entry | None = None  # which has moved this step on ahead of its block
        self._syncing = Syncing()
        if saved:
            self._restore(saved, now)
        if keys:
            self.replica.life += 1
            self._keep(Born())
        else:
            self.note_sleep()  # a spectator may have come in the middle of a turn
        self.replica.next_beat = now
        self.tick(now)

    @property
    def wake_at(self) -> float:
        return min(self.replica.next_beat, self._clock.when(self._pending.deadline))

    @property
    def end(self) -> events.End | None:
        return self.ending.end

    @property
    def done(self) -> bool:
        return self.ending.stage is Stage.DONE

    @property
    def is_paused(self) -> bool:
        return self._deadlines.is_paused

    @property
    def overdue(self) -> set[int]:
        return self._deadlines.overdue

    @property
    def is_stalled(self) -> bool:
        return self.is_paused or bool(self.overdue)

    def take(self, every_row: bool = False) -> Batch:
        if not (every_row or self._events or self.replica.relay.has_mail):
            return Batch()
        batch = self._syncing.take(self.replica, every_row, self.game.is_over)
        batch.events, self._events = self._events, []
        return batch

    def receive(self, sender: int, packet: bytes, now: float) -> None:
        """`sender` is the signer whose link it came over, or from 16 up for a spectator."""
        self._advance(now)
        self.replica.receive(sender, packet, now)
        self._act(now)

    def tick(self, now: float) -> None:
        self._advance(now)
        self._countdown.adopt(now)
        if now >= self._clock.when(self._pending.deadline):
            self._make_safe_move()
        self._act(now, is_tick=True)
        if now >= self.replica.next_beat:
            self.replica.beat(now)
            self._syncing.is_save_due = True
            self._countdown.tell(now)
            self._pieces.tell(self.replica.audience(now))
            if not self.end:
                self._events += self._deadlines.waiting(self.replica.agreement.entries, now)

    def play(self, prompt_id: int, move: Move, now: float) -> None:
        try:
            self._pending.check(self._player, prompt_id, move)
        except IllegalMove as error:
            self._events.append(events.Error(prompt_id, str(error)))
            return
        self._choose(move, "answered")
        self._advance(now)
        self._act(now)

    def say(self, text: str, now: float) -> None:
        try:
            check_chat(text)
        except BadText as error:
            return self._refuse(str(error))
        if self._pen is None or self.start is None:
            return self._refuse("only players can chat, and only once the game has started")
        number = self.replica.board.count(ChatLine, self._pen.signer)
        if number == MAX_CHAT_LINES:
            return self._refuse(f"a player may say {MAX_CHAT_LINES} lines in one game")
        line = ChatLine(self._pen.signer, number, self.game.position.step, text, UNSIGNED)
        self.replica.offer(self._pen.sign(line))

    def resign(self, now: float) -> None:
        if self._pen is None:
            return self._refuse("a spectator has no seat to resign")
        if self.game.position.takes_wills and self.start and not self.game.is_over:
            self._write_will()  # first, so that whoever carries the resignation has it too
        self.replica.offer(self._pen.sign(resignation(self.table_id, self._pen.signer)))
        self._advance(now)
        self._act(now)

    def give_up(self, now: float) -> None:
        """Stops waiting for a paused table. Nothing is signed: to the others we are absent."""
        if self.end or self.game.is_over or not self._deadlines.is_paused:
            return self._refuse("the table is not paused; you can resign or leave instead")
        self.abandon()

    def abandon(self) -> None:
        """Ends a game that will never have a last block."""
        self._events += [*self._pending.clear(), self.ending.abandon()]

    def finish(self, evidence: Iterable[BoardItem], now: float) -> None:
        """After the last block: takes secrets and wills from elsewhere, and waits for no more."""
        for item in evidence:
            self.replica.offer(item)
        self._act(now)
        self.ending.stop_gathering()
        self._act(now)

    def stop_clocks(self, stopped: bool, now: float) -> None:
        """While they stand, nobody is late and no countdown runs. Moves can still be made."""
        if stopped != self._deadlines.is_stopped:
            self._advance(now)
            self._deadlines.stop(stopped, now)
            self._act(now)

    def spare(self, signers: Collection[int], back: Collection[int], now: float) -> None:
        """We do not vote `signers` out by the clock, and the countdown stands while they are late.

        Those who were spared and are `back` have their time afresh.
        """
        self._deadlines.spare(signers, back, now)

    def note_sleep(self) -> None:
        """Time has passed for the others that `now` leaves out."""
        self._countdown.note_sleep()

    def _keep(self, row: OwnRow) -> None:
        self.replica.batch.keep.append(encode(row))
        self.replica.has_said = True

    def _refuse(self, message: str) -> None:
        self._events.append(events.Error(None, message))

    def _advance(self, now: float) -> None:
        self.replica.presence.advance(self.game.position.members, now)
        if self._deadlines.is_stopped:
            self.replica.presence.restart(now)

    def _choose(self, move: Move, why: Literal["answered", "timed-out"]) -> None:
        if prompt := self._pending.open_prompt:
            self._pending.answer(move)
            if self._previewed:
                self._keep(Saw(self._previewed))
            self._keep(Chose(encode(move)))
            self._events.append(events.Closed(prompt.id, why))

    def _make_safe_move(self) -> None:
        if self._player and (move := self._player.safe_move()):
            self._choose(move, "timed-out")

    def _act(self, now: float, is_tick: bool = False) -> None:
        is_late = (lambda signer: self._deadlines.is_late(signer, now)) if is_tick else None
        while not (self.game.is_over or self.end):
            step = self.game.position.step
            for key in self._pieces.keys_to_try():
                if self._open_by_key(key, now):
                    self.replica.batch.keep.append(encode(Joined(key)))
            if not (self._sign_entry(now) or self.replica.speak(now, is_late)):
                break
            self._countdown.note_signing(step)
        if self.game.is_over:
            self._wind_up(now)
        elif not self.end:
            self._leave_will()
            signed = self.replica.agreement.entries
            self._events += self._deadlines.turn(signed, self._pending, now, is_tick)
        self.ending.linger(self.is_paused, now)

    def _sign_entry(self, now: float) -> bool:
        replica, deadlines, members = self.replica, self._deadlines, self.replica.members
        named = members.intersection(replica.board.notices) if replica.board.notices else ()
        if named:
            deadlines.hurry(now)
        if self.signer not in members or self.signer in replica.agreement.entries:
            return False
        is_standing_by = self.signer in deadlines.bystanders and not self._pending.choice
        may_wait = self._pending.open_prompt or is_standing_by
        if may_wait and not deadlines.must_sign(self.signer, now):
            if not replica.agreement.ballot:
                return False
            self._make_safe_move()
        move: bytes | None = NOTHING
        if self._player and self.signer in self.game.position.members.players:
            move = self._player.move(self._pending.choice, deadlines.urging)
        self._pending.is_signed = self._pending.choice is not None
        if named and self._is_forced and self._syncing.may_have_signed(self.game.position.step):
            named = ()
        notices = tuple(replica.board.notices[signer] for signer in sorted(named))
        return self.post(Body(move, (*notices, *self._wills_to_carry(named))[:MAX_SEATS]), now)

    def _wills_to_carry(self, named: Collection[int]) -> list[Will]:
        """Our own if we have just lost, and that of a player who resigns alone."""
        position, board = self.game.position, self.replica.board
        if not position.takes_wills:
            return []
        resigning = [s for s in named if s in position.members.players and not board.is_proven(s)]
        signers = resigning if len(resigning) == 1 else []
        if self.signer is not None and self.game.owes_will(self.signer):
            self._leave_will()
            signers.append(self.signer)
        return [will for signer in signers for will in self._secrets.wills.get(signer, ())]

    @property
    def _is_forced(self) -> bool:
        is_witness = self.signer not in self.game.position.members.players
        return is_witness or bool(self._player and self._player.is_forced)

    def post(self, body: Body, now: float) -> bool:
        """Signs and sends this step's Entry. Returns whether it did."""
        assert self._pen
        position = self.game.position
        may_forget = not body.notices and self._syncing.may_forget(position.step)
        posted = position.post(self._pen, encode(body))
        key = self._player and not body.notices and self._player.key_to_split()
        if key and self._keys and self.replica.pieces:
            self._pieces.split(key, self._keys.game_secret)
        self.replica.publish(posted, now, is_forced=may_forget and self._is_forced)
        return True

    def _leave_will(self) -> None:
        if self.signer is not None and self._secrets.wants_will(self.signer):
            self._write_will()

    def _write_will(self) -> None:
        pen, game = self._pen, self.game
        if pen and self._keys and holders_for(pen.signer, game.position.members):
            will = write_will(game.table, game.position, pen.signer, self._keys.game_secret)
            self.replica.offer(pen.sign(will))

    def _wind_up(self, now: float) -> None:
        if self.end:
            return
        if self.ending.stage is not Stage.GATHERING:
            self.ending.start_gathering(now)
            self._keep(Over())
            self.publish_secret()
            self.replica.beat(now)
        self._events += self.ending.conclude(now)

    def publish_secret(self) -> None:
        if self._pen and self._keys:
            self.replica.offer(Secret(self._pen.signer, self._keys.game_secret))

    def player_type(self) -> type[Player[Any]]:
        return self.game.player_type

    def _new_player(self) -> Player[Any] | None:
        if self._keys is None or self.signer is None:
            return None
        seat = self.game.seat_of[self.signer]
        return self.player_type()(self.game.referee, seat, self._keys.game_secret)

    def on_block(self, block: Block, now: float) -> Position:
        game = self.game
        told = game.apply(block)
        if game.seating and self.start is None:
            self._player = self._new_player()
            at, start = next((i, e) for i, e in enumerate(told) if isinstance(e, events.Start))
            told[at] = self.start = replace(start, seat=self._player.seat if self._player else None)
        self._previewed = None
        self._pieces.start_step()
        self._go_on(told, now)
        self.replica.is_closed = game.is_over
        return game.position

    def _go_on(self, told: list[events.Event], now: float) -> None:
        game = self.game
        if self._player:
            told = self._player.observe(told)
        if self._player and not game.is_over and self.signer in game.position.members.players:
            prompt_id = game.table.number * MAX_STEPS + game.position.step
            closing, opening = self._pending.ask(self._player, prompt_id, self._clock.read(now))
        else:
            closing, opening = self._pending.clear(), []
        self._events += [*closing, *told, *opening]
        self._syncing.is_save_due |= bool(told or opening)  # or a restart would tell it twice
        self._deadlines.start_step(now)

    def preview(self, signer: int, move: bytes | None, now: float) -> bool:
        """If a move opens what a final block has fixed, tells that and asks what follows."""
        return self._show_early(self.game.preview(signer, move), now)

    def _open_by_key(self, key: bytes, now: float) -> bool:
        if not self._show_early(self.game.preview_key(key), now):
            return False
        self._pieces.untold = key
        return True

    def _show_early(self, told: list[events.Event] | None, now: float) -> bool:
        if told is None:
            return False
        self._go_on(told, now)
        if not self.replica.agreement.ballot:
            self.replica.presence.restart(now)
        for earlier in self.replica.agreement.entries.values():
            self._deadlines.see(earlier, self._body_of(earlier).move, now)
        return True

    def on_entry(self, entry: Entry, now: float) -> None:
        game, body = self.game, self._body_of(entry)
        for notice in body.notices:
            self.replica.offer(notice)
        if self.preview(entry.signer, body.move, now):
            self._previewed = entry
        is_opening = body.move and body.move == game.referee.quiet_move(game.seat_of[entry.signer])
        if entry == self._previewed or (is_opening and not self._previewed):
            posted = encode(Posted(game.position.step, game.position.parent, entry))
            self.replica.relay.make_public(posted, self.replica.members, now)
            self._pieces.untold = None
        self._deadlines.see(entry, body.move, now)

    def _body_of(self, entry: Entry) -> Body:
        try:
            return self.game.position.open(entry)
        except Deviation:
            return Body(None, ())

    def admits(self, item: BoardItem) -> bool:
        return self._secrets.admits(item) or self.game.admits_chat(item)

    def on_posted(self, item: BoardItem) -> None:
        self._secrets.add(item)
        self._syncing.is_save_due = True
        if isinstance(item, ChatLine):
            self._events.append(events.Chat(self.game.seat_of[item.signer], item.text))

    def _restore(self, saved: Saved, now: float) -> None:
        def answer(move: bytes) -> None:
            self._pending.answer(self.game.definition.read_move(move))

        def open_early(row: Saw | Joined) -> None:
            if isinstance(row, Saw):
                self.on_entry(row.entry, now)
            else:
                self._open_by_key(row.key, now)

        restore(self.replica, saved, answer, self._events, now, open_early)
        self._syncing.resume(self.game.position.step)
        self._pending.is_signed = True
        self._events += filter(None, [self._pending.open_prompt])
        self.note_sleep()
