"""The public state of a game of Liar's Dice.

Version 1 gives every seal and every opening a step. From version 2 the steps overlap: a move is
sealed only if somebody may call meanwhile, its opening rides in the step that follows it, and each
deal is sealed during the one before and opened in the showdown.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from protocol.crypto import rolls
from protocol.crypto.sealing import Sealed, unseal
from protocol.dice import Dice
from protocol.engine.referee import (
    NOTHING,
    OpenEntry,
    Played,
    Referee,
    Setting,
    decode_move,
    expect_nothing,
    expect_width,
)
from protocol.engine.rolling import Roll, RollSeal, check_roll_seal, read_key, read_roll_seal
from protocol.errors import Deviation, IllegalMove
from protocol.events import Event, Lapsed
from protocol.games.liars_dice import steps
from protocol.games.liars_dice.deal import Called, Deal
from protocol.games.liars_dice.events import BiddingRound, BidMade
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import Bidding, new_round


class Made(NamedTuple):
    """A legal move by the seat on turn."""

    move: Bid | Bluff | SpotOn
    after: Bidding | None = None  # if it is a bid
    key: bytes | None = None  # which opened it, if it was sealed
    then: Any = None  # what the Entry with that key did about it

    @property
    def published(self) -> bytes | None:
        return getattr(self.then, "published", self.key)


@dataclass
class SealedTurn:
    step: int
    sealed: Sealed
    bidding: Bidding  # as it stood then
    opened: Made | None = None  # kept, because several Entries give the same key


class _Yielded(NamedTuple):
    caller: int
    body: bytes


class _Revealed(NamedTuple):
    """At a deal or a showdown. Version 1 gives a roll secret or a share, and nothing else."""

    roll_secret: bytes = b""
    share: bytes = b""
    seal: RollSeal | None = None

    @property
    def published(self) -> bytes:
        return self.roll_secret or self.share


class LiarsDiceReferee(Referee):
    def __init__(self, setting: Setting[LiarsDiceRules]) -> None:
        super().__init__(setting.table, setting.seats, setting.step, "roll-seal")
        self.rules = setting.rules
        self.overlaps = setting.version >= 2
        self.bidding = new_round(self.rules, [self.rules.dice] * self.seats, setting.opener)
        self.next_roll = Roll(self.table, self.step, {})  # sealed, and not yet dealt
        self.deals: list[Deal] = []
        self.sealed_turn: SealedTurn | None = None  # the one that this step opens
        self.previewed: Made | None = None  # with it, `phase` and `bidding` are those that follow
        self._next_shares: dict[int, bytes] = {}

    @property
    def roll(self) -> Roll:
        return self.deals[-1].roll

    @property
    def sealing(self) -> bool:
        return self.phase in ("roll-seal", "turn") and not self.sealed_turn

    @property
    def choosers(self) -> list[int]:
        return [self.bidding.turn] if self.phase == "turn" else []

    @property
    def _awaits_opening(self) -> bool:
        return self.overlaps and self.phase == "move-open"

    @property
    def leaders(self) -> list[int]:
        if self._awaits_opening:
            return [self.bidding.turn, self.bidding.next_turn]
        return self.choosers

    @property
    def bystanders(self) -> list[int]:
        if self._awaits_opening:
            return [seat for seat in self.players if seat != self.bidding.turn]
        return self.bidding.interrupters if self.phase == "turn" else []

    @property
    def is_in_the_clear(self) -> bool:
        """Whether the move on turn needs no seal."""
        return self.overlaps and not self.bidding.interrupters

    def hurries(self, seat: int, move: bytes | None) -> bool:
        if self._awaits_opening:  # so its Entry has failed to open the move
            return seat == self.bidding.turn
        call = steps.following(self.previewed and self.previewed.key, steps.CALL_BLUFF)
        return seat in self.choosers or (move == call and seat in self.bystanders)

    def hand(self, seat: int, roll_secret: bytes) -> Dice:
        deal = self.deals[-1]
        return rolls.take(deal.roll.faces(self, seat, roll_secret), deal.counts[seat])

    def preview(self, seat: int, move: bytes) -> list[Event] | None:
        if self._awaits_opening:
            with suppress(Deviation):
                self.previewed = made = self._read_following(seat, move)
                self.phase = "turn" if made.after else "showdown"
                return [self._raise_to(made.after)] if made.after else []
        return None

    def preview_key(self, key: bytes) -> list[Event] | None:
        """A call is left to its maker's Entry, which shows its dice too."""
        return self.preview(self.bidding.turn, steps.following(key, NOTHING))

    def quiet_move(self, seat: int) -> bytes:
        made = self.previewed
        is_bidder = made and made.after and seat == made.after.bidder
        return steps.following(made.key, NOTHING) if made and is_bidder else NOTHING

    def forget_preview(self) -> None:
        if self.previewed and self.sealed_turn:
            self.previewed, self.phase, self.bidding = None, "move-open", self.sealed_turn.bidding

    def phase_played(self, moves: Mapping[int, Any]) -> str:
        is_call = any(isinstance(m, Made) and isinstance(m.then, _Revealed) for m in moves.values())
        return "showdown" if is_call else self.phase

    def read(self, seat: int, move: bytes, open_entry: OpenEntry) -> Any:
        on_turn = seat == self.bidding.turn
        match self.phase:
            case "roll-seal":
                return read_roll_seal(move)
            case "roll-open":
                return self._read_share(seat, move)
            case "turn" if on_turn and self.is_in_the_clear:
                return self._legal(decode_move(steps.read_clear, move).packed, None)
            case "turn" if on_turn:
                return self._read_turn(move, open_entry)
            case "turn":
                return self._read_interruption(self.bidding, seat, move)
            case "move-open" if self.overlaps and (move or on_turn):
                return self._read_following(seat, move)
            case "move-open" if on_turn:
                return self.open_move(read_key(move))
            case "showdown":
                return self._read_dice(seat, move)
        expect_nothing(move)
        return None

    def _read_share(self, seat: int, move: bytes) -> _Revealed:
        if not self.overlaps:
            return _Revealed(share=self.next_roll.check_share(self, seat, read_key(move)))
        dealt = decode_move(steps.read_dealing, move)
        check_roll_seal(dealt.seal, 0)
        return _Revealed(b"", self.next_roll.check_share(self, seat, dealt.share), dealt.seal)

    def _read_dice(self, seat: int, move: bytes) -> _Revealed:
        if not self.overlaps:
            return _Revealed(self._checked_secret(seat, read_key(move)))
        shown = decode_move(steps.read_showing, move)
        check_roll_seal(shown.seal, 0)
        secret = self._checked_secret(seat, shown.roll_secret)
        return _Revealed(secret, self.next_roll.check_share(self, seat, shown.share), shown.seal)

    def _checked_secret(self, seat: int, key: bytes) -> bytes:
        binding = self.binding("roll", seat, self.roll.step)
        if unseal(self.roll.seals[seat].roll, key, binding) is None:
            raise Deviation("false-dice", "opened other dice than it had rolled")
        return key

    def _read_turn(self, move: bytes, open_entry: OpenEntry) -> Sealed | _Yielded:
        match decode_move(steps.read_turn, move):
            case steps.SealedMove(sealed):
                expect_width(sealed, steps.MOVE_WIDTH)
                return sealed
            case steps.Quote(entry):
                caller, quoted = open_entry(entry)
                if quoted != steps.CALL_BLUFF or caller not in self.bidding.interrupters:
                    raise Deviation("invalid-entry", "yielded its turn, but to no valid call")
                return _Yielded(caller, entry.body)

    def _read_interruption(self, bidding: Bidding, seat: int, move: bytes) -> Bluff | None:
        if move == steps.CALL_BLUFF and seat in bidding.interrupters:
            return Bluff()
        expect_nothing(move)
        return None

    def _read_following(self, seat: int, move: bytes) -> Made:
        """Whoever acts on a move gives its key, so no Entry rests on another in the same block."""
        following = decode_move(steps.read_following, move)
        made, then = self.open_move(following.key), following.then
        if (bidding := made.after) is None:
            return made._replace(then=self._read_dice(seat, then))
        if seat != bidding.turn:
            return made._replace(then=self._read_interruption(bidding, seat, then))
        sealed = decode_move(steps.read_sealed, then).sealed
        expect_width(sealed, steps.MOVE_WIDTH)
        return made._replace(then=sealed)

    def open_move(self, key: bytes) -> Made:
        turn = self.sealed_turn
        assert turn, "only a sealed move is opened"
        if not (turn.opened and turn.opened.key == key):
            packed = self.opened(turn.sealed, key, "move", turn.bidding.turn, turn.step)
            turn.opened = self._legal(packed, key)
        return turn.opened

    def _legal(self, packed: bytes, key: bytes | None) -> Made:
        move = steps.unpack_move(packed)
        try:
            self.bidding.check(self.bidding.turn, move)
        except IllegalMove as error:
            raise Deviation("illegal-move", f"made an illegal move ({error})") from None
        return Made(move, self.bidding.after_bid(move) if isinstance(move, Bid) else None, key)

    def play(self, played: Played) -> None:
        if len(self.players) <= 1:
            return
        match self.phase:
            case "roll-seal" if not played.regrouped:
                self.next_roll = Roll(self.table, self.step, played.moves)
                self.phase = "roll-open"
            case "roll-open":
                self._deal({seat: each.share for seat, each in played.moves.items()}, played.moves)
            case "turn":
                self._take_turn(played.moves, played)
            case "move-open":
                self._open_turn(played)
            case "showdown":
                self._show_down(played.moves)

    def _deal(self, shares: Mapping[int, bytes], revealed: Mapping[int, _Revealed]) -> None:
        self.next_roll.join(shares)
        self.bidding = bidding = self.bidding.after_leaving(self.gone)
        number = len(self.deals) + 1
        self.deals.append(
            Deal(number, bidding.counts, self.next_roll, self.step, bidding.round_rules)
        )
        seals = {seat: each.seal for seat, each in revealed.items() if each.seal}
        self.next_roll, self._next_shares = Roll(self.table, self.step, seals), {}
        self.events.append(
            BiddingRound(number, (), bidding.counts, bidding.opener, bidding.is_palifico)
        )
        self.phase = "turn"

    def _roll_again(self) -> None:
        self.phase = "roll-open" if self.overlaps else "roll-seal"

    def _take_turn(self, moves: Mapping[int, Any], played: Played) -> None:
        turn = moves.get(self.bidding.turn)
        # Two friends could otherwise have this step asked again for ever.
        if isinstance(turn, _Yielded) and played.bodies.get(turn.caller, turn.body) != turn.body:
            detail = f"signed two different Entries for step {self.step}"
            self.blame(turn.caller, Deviation("double-sign", detail))
        if callers := [seat for seat, move in moves.items() if isinstance(move, Bluff)]:
            caller = self.bidding.first_caller(callers)
            rivals = tuple(sorted(set(callers) - {caller}))
            self._call(self.step, caller, Made(Bluff()), rivals, isinstance(turn, Sealed))
        elif isinstance(turn, Made):
            self._make(self.step, turn)
        elif self._somebody_left():
            self._roll_again()
        elif isinstance(turn, Sealed) and not played.regrouped:
            self.sealed_turn = SealedTurn(self.step, turn, self.bidding)
            self.phase = "move-open"

    def _open_turn(self, played: Played) -> None:
        assert self.sealed_turn, "only a sealed move is opened"
        step, self.sealed_turn = self.sealed_turn.step, None
        opened = {seat: made for seat, made in played.moves.items() if made}
        if not opened:
            return self._roll_again()
        made = next(iter(opened.values()))
        self._make(step, made)
        then = {seat: each.then for seat, each in opened.items()}
        if self.overlaps and made.after:
            self._take_turn(then, played)
        elif self.overlaps:
            self._show_down(then)

    def _make(self, step: int, made: Made) -> None:
        if not made.after:
            return self._call(step, self.bidding.turn, made)
        if self.overlaps or not self._somebody_left():
            event = self._raise_to(made.after)
            self.deals[-1].bids.append((step, event))
            self.events.insert(0, event)  # before any departure, as those who saw it early had it
        self.phase = "turn"
        if self._somebody_left():
            self._roll_again()

    def _raise_to(self, after: Bidding) -> BidMade:
        assert after.standing and after.bidder is not None
        self.bidding = after
        return BidMade(len(self.deals), after.bidder, after.standing.amount, after.standing.face)

    def _somebody_left(self) -> bool:
        return self.players != self.bidding.players

    def _call(
        self, step: int, caller: int, made: Made, rivals: tuple[int, ...] = (), beat: bool = False
    ) -> None:
        bidding, call = self.bidding, made.move
        assert bidding.standing and bidding.bidder is not None and not isinstance(call, Bid)
        against = (bidding.bidder, bidding.standing, bidding.turn)
        self.deals[-1].called = Called(step, caller, call, *against, made.key, rivals, beat)
        self.phase = "showdown"

    def _show_down(self, revealed: Mapping[int, _Revealed]) -> None:
        deal = self.deals[-1]
        deal.roll_secrets |= {seat: each.roll_secret for seat, each in revealed.items()}
        self._next_shares |= {seat: each.share for seat, each in revealed.items()}
        if not all(seat in revealed for seat in self.players):
            return  # somebody signed before it saw the call, so all are asked again
        self._settle(deal)
        if not self.overlaps:
            self._roll_again()
        elif len(self.players) > 1:
            # A seat that has lost its last die could keep its share back at no cost.
            counts = self.bidding.counts
            self._deal({s: share for s, share in self._next_shares.items() if counts[s]}, revealed)

    def _settle(self, deal: Deal) -> None:
        secrets = deal.roll_secrets
        hands = tuple(self.hand(s, secrets[s]) if s in secrets else () for s in range(self.seats))
        ruling, deal.settled_at = deal.ruling(hands), self.step
        self.events.append(ruling)
        if isinstance(ruling, Lapsed):
            return
        deal.showdown, loser = ruling, ruling.loser
        if loser is None:
            self.bidding = self.bidding.after_calza(ruling.caller)
            return
        winner = ruling.bidder if loser == ruling.caller else ruling.caller
        self.bidding = self.bidding.after_loss(loser, winner)
        if not self.bidding.counts[loser]:
            self.put_out(loser, "no-dice-left")
