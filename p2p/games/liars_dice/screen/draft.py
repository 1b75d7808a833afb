"""The bid that a player is putting together."""

from p2p.kit.screen.draft import FACE_KEYS, SIDEWAYS, Draft
from p2p.phrases import standing_alone
from protocol.errors import IllegalMove
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import check_bid, legal_bids


class BidDraft(Draft):
    def __init__(self, prompt: BidPrompt, rules: LiarsDiceRules) -> None:
        self._stakes = rules, Bid(*prompt.bid) if prompt.bid else None, prompt.total
        self.legal = legal_bids(*self._stakes)
        self.bid = self.legal[0]

    @property
    def move(self) -> Bid:
        return self.bid

    def edit(self, action: str) -> str:
        match action.split():
            case ["left" | "right"]:
                self.step(SIDEWAYS[action])
            case ["up" | "down"]:
                self.change_amount(1 if action == "up" else -1)
            case ["bid", amount, face]:
                self.choose(Bid(int(amount), int(face)))
            case [key] if key in FACE_KEYS:
                return self.choose_face(FACE_KEYS[key])
        return ""

    def step(self, steps: int) -> None:
        """Moves along the legal bids, and stops at either end."""
        index = self.legal.index(self.bid) + steps
        self.bid = self.legal[min(max(index, 0), len(self.legal) - 1)]

    def change_amount(self, change: int) -> None:
        self.choose(Bid(self.bid.amount + change, self.bid.face))

    def choose_face(self, face: int) -> str:
        """The lowest legal bid on `face`, or the reason why it has none."""
        self.bid = next((bid for bid in self.legal if bid.face == face), self.bid)
        try:
            check_bid(*self._stakes, Bid(self._stakes[-1], face))
        except IllegalMove as reason:
            return standing_alone(str(reason))
        return ""

    def choose(self, bid: Bid) -> None:
        if bid in self.legal:
            self.bid = bid
