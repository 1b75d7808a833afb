"""The public state of a game of Underground Movement."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from protocol.crypto import private
from protocol.engine.referee import (
    NOTHING,
    OpenEntry,
    Outcome,
    Played,
    Setting,
    decode_move,
    expect_nothing,
    expect_width,
)
from protocol.engine.replay import ReplayedReferee
from protocol.engine.rolling import Roll, check_roll_seal, read_key, read_roll_seal
from protocol.errors import Deviation
from protocol.events import Lapsed, NewDeal, Round
from protocol.games.underground import rules as underground
from protocol.games.underground import steps
from protocol.games.underground.events import CallSettled
from protocol.games.underground.hand import FALSE_DENIAL, Hand, WinReason
from protocol.games.underground.history import (
    Claims,
    CupsSent,
    Dealt,
    Denied,
    Happening,
    Passes,
    Rerolled,
    Settlement,
)
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.revealed import RevealedHands


class _Opened(NamedTuple):
    share: bytes
    settlement: Settlement | None

    @property
    def published(self) -> bytes:
        return self.share


def _expect_strong(key: bytes) -> None:
    if private.is_weak(key):
        raise Deviation("weak-key", "published a key that nothing can be encrypted to")


def _expect_pair(private_key: bytes, public_key: bytes | None) -> None:
    if private.public_key(private_key) != public_key:
        raise Deviation("false-opening", "showed another key than it had published")


class UndergroundReferee(ReplayedReferee):
    def __init__(self, setting: Setting[UndergroundRules]) -> None:
        super().__init__(setting, "roll-seal")
        self.rules = setting.rules
        self.round = 0
        self.first_round = 1  # of the latest deal
        self.roll = Roll(self.table, self.step, {})
        self.history: list[Happening] = []
        self.rounds: list[Passes] = []
        self.reroll_of: dict[int, Roll] = {}  # by round, once sealed, even if it was never played
        self.settlements: list[Settlement] = []  # every call that was opened, in settling order
        self._is_secret_of = setting.is_secret_of
        self._sealed_calls: Mapping[int, steps.SealedReroll] = {}
        self._settled = 0

    @property
    def sealing(self) -> bool:
        return self.phase in ("roll-seal", "pass", "reroll")

    @property
    def choosers(self) -> list[int]:
        return self.players if self.phase in ("pass", "reroll") else []

    @property
    def settling(self) -> Settlement:
        return self.settlements[self._settled]

    @property
    def round_of_deal(self) -> int:
        return underground.round_of_deal(self.round, self.first_round)

    @property
    def last_round(self) -> int:
        return underground.last_round(self.rules, self.first_round)

    @property
    def unaccounted(self) -> list[int]:
        """The seats that are out with no will in the log, so that a new deal is due.

        One that loses a call in this block has the next in which to give its will.
        """
        out = self.dealt_in.difference(self.players, self.wills) if self.deals_again else ()
        return sorted(seat for seat in out if self.gone[seat] != (self.step, "lost-call"))

    @property
    def dice_dealt(self) -> int:
        """No honest choice names more dice than this, which lets a count fit one byte."""
        return self.rules.dice * self.seats

    def replay(self, seat: int, secret: bytes) -> Hand:
        hand = Hand(self.rules, self.history, seat, secret)
        hand.follow()
        return hand

    def reveal(self, hands: Mapping[int, Hand]) -> RevealedHands:
        return RevealedHands(self, hands)

    def open_call(self, seat: int, key: bytes) -> underground.Call | None:
        packed = self.opened(self._sealed_calls[seat].call, key, "call", seat, self.roll.step)
        return steps.unpack_call(packed, seat, self.rounds[-1].passer(seat))

    def read(self, seat: int, move: bytes, open_entry: OpenEntry) -> Any:
        match self.phase:
            case "roll-seal":
                return read_roll_seal(move)
            case "roll-open":
                return self.roll.check_share(self, seat, read_key(move))
            case "pass":
                return self._read_pass(move)
            case "cup":
                return decode_move(steps.read_cup, move).message
            case "claim" if move != NOTHING:
                return self._read_claim(seat, decode_move(steps.read_claim, move))
            case "reroll":
                return self._read_reroll(move)
            case "reroll-open":
                return self._read_opened(seat, decode_move(steps.read_opened, move))
            case "show-cup" if seat == self.settling.call.caller:
                return self._read_empty_cup(seat, decode_move(steps.read_show, move).key)
            case "answer" if seat == self.settling.call.accused and move != NOTHING:
                return self._read_denial(move)
            case "verdict" if seat == self.settling.call.caller and move != NOTHING:
                return self._read_shown_denial(decode_move(steps.read_show, move).key)
            case "claim-rolled" if move != NOTHING:
                return self._read_claim(seat, decode_move(steps.read_win, move))
        expect_nothing(move)
        return None

    def _read_pass(self, move: bytes) -> steps.SealedPass:
        sealed = decode_move(steps.read_pass, move)
        expect_width(sealed.count, steps.COUNT_WIDTH)
        expect_width(sealed.faces, steps.DICE_WIDTH)
        _expect_strong(sealed.cup_key)
        return sealed

    def _read_claim(
        self, seat: int, claim: steps.WinClaim | steps.Show
    ) -> steps.WinClaim | steps.Show:
        if isinstance(claim, steps.WinClaim):
            if not self._is_secret_of(seat, claim.game_secret):
                raise Deviation("false-win", "claimed a win with a secret that is not its own")
            return claim
        passes = self.rounds[-1]
        _expect_pair(claim.key, passes.sealed[seat].cup_key)
        if seat not in passes.cups or passes.open_cup(seat, claim.key):
            raise Deviation("false-complaint", "called a cup malformed that was not")
        return claim

    def _read_reroll(self, move: bytes) -> steps.SealedReroll:
        sealed = decode_move(steps.read_reroll, move)
        check_roll_seal(sealed.roll, steps.DICE_WIDTH)
        expect_width(sealed.call, steps.CALL_WIDTH)
        return sealed

    def _read_opened(self, seat: int, opened: steps.OpenedReroll) -> _Opened:
        share = self.roll.check_share(self, seat, opened.share)
        passes, sealed, step = self.rounds[-1], self._sealed_calls[seat].call, self.roll.step
        call = self.open_call(seat, opened.call_key)
        is_accusation = call is not None and call.kind == "no-dice"
        if (opened.answer_key is not None) != is_accusation:
            raise Deviation("invalid-entry", "gave a key for an answer that does not fit its call")
        if call is None:
            return _Opened(share, None)
        if opened.answer_key is not None:
            _expect_strong(opened.answer_key)
            suspects = underground.accusable(self.round_of_deal, seat, self.roll.seals)
            is_legal = call.accused in suspects
        else:
            is_legal = seat in passes.cups
        if not is_legal:
            raise Deviation("illegal-move", f"made a {call.kind} call that was not open to it")
        evidence = (step, sealed.commitment, opened.call_key, opened.answer_key)
        return _Opened(share, Settlement(call, passes, *evidence))

    def _read_empty_cup(self, seat: int, key: bytes) -> bytes:
        passes = self.rounds[-1]
        _expect_pair(key, passes.sealed[seat].cup_key)
        cup = passes.open_cup(seat, key)
        if cup is None or cup.dice:
            raise Deviation("false-complaint", "called a cup empty that was not")
        return key

    def _read_denial(self, move: bytes) -> bytes:
        denial = decode_move(steps.read_denial, move).message
        if len(denial) != steps.denial_bytes(self.round_of_deal):
            raise Deviation("deny-guilt", "answered an accusation with a proof of the wrong size")
        return denial

    def _read_shown_denial(self, key: bytes) -> bytes:
        _expect_pair(key, self.settling.answer_key)
        if self.settling.dice_kept(self.rounds, self.rules.dice, key):
            raise Deviation("false-complaint", "rejected a true proof that the accused kept dice")
        return key

    def play(self, played: Played) -> None:
        if self.phase in ("pass", "cup", "reroll") and self.unaccounted:
            return self._deal_again()
        if self.sealing and played.regrouped:
            return
        match self.phase:
            case "roll-seal":
                self.roll = Roll(self.table, self.step, played.moves)
                self.phase = "roll-open"
            case "roll-open":
                self.roll.join(played.moves)
                self.history.append(Dealt(self.roll))
                self.dealt_in, self.first_round = frozenset(self.players), self.round + 1
                self._start_round()
            case "pass":
                self._seal_passes(played)
            case "cup":
                self._send_cups(played)
            case "claim":
                self._judge_claims(played)
                self.phase = "reroll"
                if self.unaccounted:
                    self._deal_again()
            case "reroll":
                self._sealed_calls = played.moves
                seals = {seat: sealed.roll for seat, sealed in played.moves.items()}
                self.roll = self.reroll_of[self.round] = Roll(self.table, self.step, seals)
                self.phase = "reroll-open"
            case "reroll-open":
                self._open_calls(played)
            case "show-cup" | "verdict":
                self._judge_showing(played)
            case "answer":
                self._judge_answer(played)
            case "claim-rolled":
                self._judge_claims(played)
                self._start_round()

    def _start_round(self) -> None:
        self.end_if_deserted()
        if self.outcome is None and self.round == self.last_round:
            self.outcome = Outcome((), "round-limit")
        if self.unaccounted:
            self._deal_again()
        elif self.outcome is None:
            self.round += 1
            self.events.append(Round(self.round, ()))
            self.phase = "pass"

    def _deal_again(self) -> None:
        self.end_if_deserted()
        if self.outcome is None:
            seats = tuple(self.unaccounted)
            reasons = tuple(self.gone[seat].reason for seat in seats)
            self.events.append(NewDeal(self.round + 1, seats, reasons))
            self.phase = "roll-seal"

    def _seal_passes(self, played: Played) -> None:
        limit = underground.pass_limit(self.rules, self.round_of_deal, self.dice_dealt)
        numbers = (self.round, self.round_of_deal, self.step)
        self.rounds.append(Passes(self.table, *numbers, limit, played.moves))
        self.history.append(self.rounds[-1])
        self.phase = "cup"

    def _send_cups(self, played: Played) -> None:
        passes = self.rounds[-1]
        for passer in self.players:
            if passes.receiver(passer) in self.players:
                passes.cups[passes.receiver(passer)] = played.moves[passer]
        self.history.append(CupsSent(passes, frozenset(self.players)))
        self.phase = "claim"

    def _judge_claims(self, played: Played) -> None:
        passes = self.rounds[-1]
        wins: dict[int, WinReason] = {}
        for seat, claim in played.moves.items():
            if isinstance(claim, steps.Show):
                del passes.cups[seat]
                detail = f"sent a malformed cup in round {self.round}"
                self.blame(passes.passer(seat), Deviation("malformed-cup", detail), passes.step + 1)
            elif isinstance(claim, steps.WinClaim):
                self.claimed_secrets[seat] = claim.game_secret
                hand = self.replay(seat, claim.game_secret)
                if hand.win and not hand.forged:
                    wins[seat] = hand.win
                else:
                    self.blame(seat, Deviation("false-win", "claimed a win that it did not have"))
        silent = frozenset(seat for seat, claim in played.moves.items() if claim is None)
        self.history.append(Claims(self.step, silent))
        blamed = {fault.seat for fault in self.faults}
        for reason in ("passed", "received", "rolled"):
            winners = tuple(seat for seat in sorted(wins.keys() - blamed) if wins[seat] == reason)
            if winners:
                self.outcome = Outcome(winners, wins[winners[0]])
                return

    def _open_calls(self, played: Played) -> None:
        self.roll.join({seat: opened.share for seat, opened in played.moves.items()})
        made = {o.settlement.call: o.settlement for o in played.moves.values() if o.settlement}
        self.settlements += [made[call] for call in underground.in_settling_order(made)]
        self._next_call()

    def _next_call(self) -> None:
        while self._settled < len(self.settlements):
            kind, caller, accused = self.settling.call
            if caller in self.players and accused in self.players:
                self.phase = "show-cup" if kind == "empty-cup" else "answer"
                return
            self._lapse(accused if caller in self.players else caller)
        if self.unaccounted:
            return self._deal_again()
        if len(self.players) > 1:
            self.history.append(Rerolled(self.roll, frozenset(self.players)))
        self.phase = "claim-rolled"

    def _lapse(self, out: int) -> None:
        reason: Literal["left", "lost-call"]
        reason = "lost-call" if self.gone[out].reason == "lost-call" else "left"
        self.events.append(Lapsed(self.round, *self.settling.call, reason, out))
        self._settled += 1

    def _judge_answer(self, played: Played) -> None:
        settlement = self.settling
        _, caller, accused = settlement.call
        settlement.denial = played.moves.get(accused)
        if settlement.denial is None:
            self._settle(accused)
            return
        settlement.denied_at = self.step
        self.history.append(Denied(self.step, accused))
        if caller in self.players:
            self.phase = "verdict"
        else:
            self._settle(caller)

    def _judge_showing(self, played: Played) -> None:
        """The caller has shown a key that proves it right, or else it loses."""
        settlement = self.settling
        kind, caller, accused = settlement.call
        settlement.shown_key = played.moves.get(caller)
        if settlement.shown_key and kind == "no-dice":
            self.blame(accused, Deviation("deny-guilt", FALSE_DENIAL), settlement.denied_at)
        self._settle(accused if settlement.shown_key else caller)

    def _settle(self, loser: int) -> None:
        settlement = self.settling
        settlement.settled_at = self.step
        settlement.settled = CallSettled(self.round, *settlement.call, loser)
        self.events.append(settlement.settled)
        self.put_out(loser, "lost-call")
        self._settled += 1
        self._next_call()
