"""The public state of a game of Liar's Dice."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from protocol.crypto import rolls
from protocol.crypto.sealing import Sealed, unseal
from protocol.dice import Dice
from protocol.engine.referee import (
    OpenEntry,
    Played,
    Referee,
    Setting,
    decode_move,
    expect_nothing,
    expect_width,
)
from protocol.engine.rolling import Roll, read_key, read_roll_seal
from protocol.errors import Deviation, IllegalMove
from protocol.events import Lapsed
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import call_is_right, count_face, new_round
from protocol.games.liars_dice.steps import (
    CALL_BLUFF,
    MOVE_WIDTH,
    Quote,
    SealedMove,
    read_turn,
    unpack_move,
)


@dataclass(frozen=True)
class Called:
    step: int
    caller: int
    call: Bluff | SpotOn
    bidder: int
    bid: Bid
    on_turn: int
    rivals: tuple[int, ...]  # others who called bluff in the same block


@dataclass
class Deal:
    """One round, with the evidence that the audit explains it by."""

    round: int
    counts: tuple[int, ...]
    roll: Roll
    rules: LiarsDiceRules  # as they hold in this round
    bids: list[tuple[int, BidMade]] = field(default_factory=list)  # each with its sealing step
    called: Called | None = None
    roll_secrets: dict[int, bytes] = field(default_factory=dict)
    settled_at: int | None = None
    showdown: Showdown | None = None


class _OpenedMove(NamedTuple):
    published: bytes  # the key
    move: Bid | Bluff | SpotOn


class LiarsDiceReferee(Referee):
    def __init__(self, setting: Setting[LiarsDiceRules]) -> None:
        super().__init__(setting.table, setting.seats, setting.step, "roll-seal")
        self.rules = setting.rules
        self.bidding = new_round(self.rules, [self.rules.dice] * self.seats, setting.opener)
        self.roll = Roll(self.table, self.step, {})
        self.deals: list[Deal] = []
        self.move_step = self.step
        self._sealed_move = Sealed(b"", b"")

    @property
    def sealing(self) -> bool:
        return self.phase in ("roll-seal", "turn")

    @property
    def choosers(self) -> list[int]:
        return [self.bidding.turn] if self.phase == "turn" else []

    @property
    def bystanders(self) -> list[int]:
        return [seat for seat in self.players if self._may_interrupt(seat)]

    def _may_interrupt(self, seat: int) -> bool:
        return self.phase == "turn" and seat != self.bidding.turn and bool(self.bidding.moves(seat))

    def hurries(self, seat: int, move: bytes | None) -> bool:
        return seat in self.choosers or (move == CALL_BLUFF and self._may_interrupt(seat))

    def hand(self, seat: int, roll_secret: bytes) -> Dice:
        deal = self.deals[-1]
        return rolls.take(deal.roll.faces(self, seat, roll_secret), deal.counts[seat])

    def read(self, seat: int, move: bytes, open_entry: OpenEntry) -> Any:
        match self.phase:
            case "roll-seal":
                return read_roll_seal(move)
            case "roll-open":
                return self.roll.check_share(self, seat, read_key(move))
            case "turn" if seat == self.bidding.turn:
                return self._read_turn(move, open_entry)
            case "turn" if move == CALL_BLUFF and self._may_interrupt(seat):
                return Bluff()
            case "move-open" if seat == self.bidding.turn:
                return self._read_opened_move(seat, read_key(move))
            case "showdown":
                return self._read_roll_secret(seat, read_key(move))
        expect_nothing(move)
        return None

    def _read_turn(self, move: bytes, open_entry: OpenEntry) -> Sealed | tuple[int, bytes]:
        turn = decode_move(read_turn, move)
        match turn:
            case SealedMove(sealed):
                expect_width(sealed, MOVE_WIDTH)
                return sealed
            case Quote(entry):
                caller, quoted = open_entry(entry)
                if quoted != CALL_BLUFF or not self._may_interrupt(caller):
                    raise Deviation("invalid-entry", "yielded its turn, but to no valid call")
                return caller, entry.body

    def _read_opened_move(self, seat: int, key: bytes) -> _OpenedMove:
        move = unpack_move(self.opened(self._sealed_move, key, "move", seat, self.move_step))
        try:
            self.bidding.check(seat, move)
        except IllegalMove as error:
            raise Deviation("illegal-move", f"made an illegal move ({error})") from None
        return _OpenedMove(key, move)

    def _read_roll_secret(self, seat: int, key: bytes) -> bytes:
        binding = self.binding("roll", seat, self.roll.step)
        if unseal(self.roll.seals[seat].roll, key, binding) is None:
            raise Deviation("false-dice", "opened other dice than it had rolled")
        return key

    def play(self, played: Played) -> None:
        if len(self.players) <= 1:
            return
        match self.phase:
            case "roll-seal" if not played.regrouped:
                self.roll = Roll(self.table, self.step, played.moves)
                self.phase = "roll-open"
            case "roll-open":
                self._deal(played)
            case "turn":
                self._take_turn(played)
            case "move-open":
                self._open_move(played)
            case "showdown":
                self._show_down(played)

    def _deal(self, played: Played) -> None:
        self.roll.join(played.moves)
        self.bidding = self.bidding.after_leaving(self.gone)
        deal = Deal(len(self.deals) + 1, self.bidding.counts, self.roll, self.bidding.round_rules)
        self.deals.append(deal)
        self.events.append(
            BiddingRound(deal.round, (), deal.counts, self.bidding.opener, self.bidding.is_palifico)
        )
        self.phase = "turn"

    def _take_turn(self, played: Played) -> None:
        turn = played.moves.get(self.bidding.turn)
        if isinstance(turn, tuple):
            caller, body = turn
            # Two friends could otherwise have this step asked again for ever.
            if played.bodies.get(caller, body) != body:
                detail = f"signed two different Entries for step {self.step}"
                self.blame(caller, Deviation("double-sign", detail))
        callers = [seat for seat, move in played.moves.items() if isinstance(move, Bluff)]
        if callers:
            caller = self.bidding.first_caller(callers)
            self._call(self.step, caller, Bluff(), tuple(sorted(set(callers) - {caller})))
        elif self._somebody_left():
            self.phase = "roll-seal"
        elif isinstance(turn, Sealed) and not played.regrouped:
            self._sealed_move, self.move_step = turn, self.step
            self.phase = "move-open"

    def _open_move(self, played: Played) -> None:
        seat = self.bidding.turn
        move = played.moves[seat].move if seat in played.moves else None
        if isinstance(move, Bluff | SpotOn):
            self._call(self.move_step, seat, move, ())
        elif isinstance(move, Bid) and not self._somebody_left():
            made = BidMade(len(self.deals), seat, move.amount, move.face)
            self.deals[-1].bids.append((self.move_step, made))
            self.events.append(made)
            self.bidding = self.bidding.after_bid(move)
            self.phase = "turn"
        else:
            self.phase = "roll-seal"

    def _somebody_left(self) -> bool:
        return self.players != self.bidding.players

    def _call(self, step: int, caller: int, call: Bluff | SpotOn, rivals: tuple[int, ...]) -> None:
        bidding = self.bidding
        assert bidding.standing and bidding.bidder is not None, "a valid call has a bid"
        self.deals[-1].called = Called(
            step, caller, call, bidding.bidder, bidding.standing, bidding.turn, rivals
        )
        self.phase = "showdown"

    def _show_down(self, played: Played) -> None:
        deal = self.deals[-1]
        called = deal.called
        assert called, "a showdown follows a call"
        self.phase = "roll-seal"
        deal.roll_secrets, deal.settled_at = dict(played.moves), self.step
        hands = tuple(
            self.hand(seat, played.moves[seat]) if seat in played.moves else ()
            for seat in range(self.seats)
        )
        amount, face = called.bid.amount, called.bid.face
        seen = count_face(deal.rules, hands, face)
        unseen = sum(deal.counts) - sum(map(len, hands))
        is_right = call_is_right(called.call, amount, seen, unseen)
        name: Literal["bluff", "spot-on"] = "bluff" if isinstance(called.call, Bluff) else "spot-on"
        parties = (called.caller, called.bidder)
        if is_right is None:
            self.events.append(Lapsed(deal.round, name, *parties))
            return
        shown = (deal.round, name, *parties, amount, face, hands)
        if is_right and name == "spot-on" and self.rules.calza:
            deal.showdown = Showdown(*shown, None, seen, gainer=called.caller)
            self.events.append(deal.showdown)
            self.bidding = self.bidding.after_calza(called.caller)
            return
        winner, loser = parties if is_right else parties[::-1]
        deal.showdown = Showdown(*shown, loser, seen)
        self.events.append(deal.showdown)
        self.bidding = self.bidding.after_loss(loser, winner)
        if not self.bidding.counts[loser]:
            self.put_out(loser, "no-dice-left")
