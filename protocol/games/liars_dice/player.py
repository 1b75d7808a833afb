"""One honest seat at Liar's Dice."""

from collections.abc import Hashable

from msgspec.structs import replace

from protocol.dice import Dice
from protocol.encoding import encode
from protocol.engine.referee import NOTHING, Move, Player
from protocol.engine.rolling import open_key, seal_roll
from protocol.events import Event, Prompt, Round
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.steps import CALL_BLUFF, Quote, SealedMove, pack_move
from protocol.log.messages import Entry


class LiarsDicePlayer(Player[LiarsDiceReferee]):
    _dice: Dice = ()

    def observe(self, events: list[Event]) -> list[Event]:
        return [self._see_dice(event) if isinstance(event, Round) else event for event in events]

    def _see_dice(self, event: Round) -> Round:
        self._dice = self.referee.hand(self.seat, self.key("roll", self.referee.roll.step))
        return replace(event, dice=self._dice)

    def question(self, prompt_id: int) -> tuple[Hashable, Prompt] | None:
        bidding, number = self.referee.bidding, len(self.referee.deals)
        if self.referee.phase != "turn" or not (moves := bidding.moves(self.seat)):
            return None
        bid = (bidding.standing.amount, bidding.standing.face) if bidding.standing else None
        on_turn = self.seat == bidding.turn
        raises = tuple((each.amount, each.face) for each in bidding.raises)
        prompt = BidPrompt(
            prompt_id, number, on_turn, moves, self._dice, bid, bidding.total, raises
        )
        return (number, bid), prompt

    def check(self, move: Move) -> None:
        self.referee.bidding.check(self.seat, move)

    def safe_move(self) -> Move | None:
        return self.referee.bidding.safe_move() if self.seat in self.referee.choosers else None

    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        referee = self.referee
        on_turn = self.seat == referee.bidding.turn
        match referee.phase:
            case "roll-seal":
                return encode(seal_roll(self))
            case "roll-open":
                return open_key(self, "share", referee.roll.step)
            case "turn" if on_turn and choice:
                return encode(SealedMove(self.seal("move", pack_move(choice))))
            case "turn" if on_turn:
                return encode(Quote(urging)) if urging else None
            case "turn" if choice:
                return CALL_BLUFF
            case "move-open" if on_turn:
                return open_key(self, "move", referee.move_step)
            case "showdown":
                return open_key(self, "roll", referee.roll.step)
        return NOTHING
