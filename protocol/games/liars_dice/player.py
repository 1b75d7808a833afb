"""One honest seat at Liar's Dice."""

from collections.abc import Hashable
from contextlib import suppress

from msgspec.structs import replace

from protocol.dice import Dice
from protocol.encoding import encode
from protocol.engine.referee import NOTHING, Move, Player
from protocol.engine.rolling import Opening, seal_roll
from protocol.errors import Deviation
from protocol.events import Event, Prompt, Round
from protocol.games.liars_dice import steps
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.rules import Bidding
from protocol.log.messages import Entry


def bid_prompt(prompt_id: int, number: int, bidding: Bidding, seat: int, dice: Dice) -> BidPrompt:
    bid = (bidding.standing.amount, bidding.standing.face) if bidding.standing else None
    raises = tuple((each.amount, each.face) for each in bidding.raises)
    on_turn, moves = seat == bidding.turn, bidding.moves(seat)
    return BidPrompt(prompt_id, number, on_turn, moves, dice, bid, bidding.total, raises)


class LiarsDicePlayer(Player[LiarsDiceReferee]):
    _dice: Dice = ()

    def observe(self, events: list[Event]) -> list[Event]:
        return [self._see_dice(event) if isinstance(event, Round) else event for event in events]

    def _see_dice(self, event: Round) -> Round:
        self._dice = self.referee.hand(self.seat, self.key("roll", self.referee.roll.step))
        return replace(event, dice=self._dice)

    def question(self, prompt_id: int) -> tuple[Hashable, Prompt] | None:
        bidding, number = self.referee.bidding, len(self.referee.deals)
        if self.referee.phase != "turn" or not bidding.moves(self.seat):
            return None
        prompt = bid_prompt(prompt_id, number, bidding, self.seat, self._dice)
        return (number, prompt.bid), prompt

    def check(self, move: Move) -> None:
        self.referee.bidding.check(self.seat, move)

    def safe_move(self) -> Move | None:
        return self.referee.bidding.safe_move() if self.seat in self.referee.choosers else None

    @property
    def is_forced(self) -> bool:
        referee = self.referee
        if referee.overlaps and referee.sealed_turn:
            return self.seat == referee.sealed_turn.bidding.turn
        return self.seat not in (*referee.choosers, *referee.bystanders)

    def key_to_split(self) -> bytes | None:
        referee = self.referee
        is_sealing = self.seat in referee.choosers and not referee.is_in_the_clear
        return self.key("move", referee.step) if referee.overlaps and is_sealing else None

    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        referee = self.referee
        if referee.sealed_turn and self.seat == referee.sealed_turn.bidding.turn:
            return self._open_move(self.key("move", referee.sealed_turn.step))
        if referee.previewed:
            # Here the seat on turn may yield with nothing, and is then asked again.
            move = self._move_in_phase(choice, None)
            return steps.following(referee.previewed.key, move) if move else NOTHING
        return self._move_in_phase(choice, urging)

    def _move_in_phase(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        referee = self.referee
        on_turn = self.seat == referee.bidding.turn
        match referee.phase:
            case "roll-seal":
                return encode(seal_roll(self))
            case "roll-open" if referee.overlaps:
                return encode(steps.Dealing(self._share(), seal_roll(self)))
            case "roll-open":
                return encode(Opening(self._share()))
            case "turn" if on_turn and choice and referee.is_in_the_clear:
                return encode(steps.ClearMove(steps.pack_move(choice)))
            case "turn" if on_turn and choice:
                return encode(steps.SealedMove(self.seal("move", steps.pack_move(choice))))
            case "turn" if on_turn:
                return encode(steps.Quote(urging)) if urging else None
            case "turn" if choice:
                return steps.CALL_BLUFF
            case "showdown":
                return self._show_dice()
        return NOTHING

    def _open_move(self, key: bytes) -> bytes:
        referee = self.referee
        if not referee.overlaps:
            return encode(Opening(key))
        is_bid = True
        with suppress(Deviation):  # the table, and not this seat, is the judge of what it sealed
            is_bid = isinstance(referee.open_move(key).move, Bid)
        return steps.following(key, NOTHING if is_bid else self._show_dice())

    def _share(self) -> bytes:
        return self.key("share", self.referee.next_roll.step)

    def roll_secret(self) -> bytes:
        return self.key("roll", self.referee.roll.step)

    def _show_dice(self) -> bytes:
        if not self.referee.overlaps:
            return encode(Opening(self.roll_secret()))
        return encode(steps.Showing(self.roll_secret(), self._share(), seal_roll(self)))
