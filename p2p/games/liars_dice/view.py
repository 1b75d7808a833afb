"""What one player knows of a game of Liar's Dice or Dudo."""

from p2p.kit.sentences import BY_CLOCK, by_clock, who
from p2p.kit.view import TableView
from p2p.phrases import dice_count, face_words
from protocol import events
from protocol.engine.referee import Move
from protocol.events import Event
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import Bidding
from protocol.ring import left_of


def bid_words(amount: int, face: int) -> str:
    """`3 fours`: unlike 3×4, this cannot be read the wrong way round."""
    return f"{amount} {face_words(face, amount != 1)}"


class BiddingView(TableView):
    rules: LiarsDiceRules

    def _new_round(self, event: events.Round) -> None:
        super()._new_round(event)
        if not isinstance(event, BiddingRound):  # before the first roll
            event = BiddingRound(0, (), (self.rules.dice,) * len(self.names), 0)
        self.counts, self.opener, self.palifico = event.counts, event.opener, event.palifico
        self.round_rules = self.rules.in_round(event.palifico)
        self.bids: list[BidMade] = []
        self._by_clock: tuple[BidMade, ...] = ()
        self.regained = False  # whether this round's calza won back a die

    def _apply(self, event: Event) -> None:
        super()._apply(event)
        match event:
            case BidMade():
                self.bids.append(event)
                self._by_clock += (event,) * bool(by_clock(self, event.seat))
            case Showdown(loser=int(loser)):
                self.on_turn = ()
                self._set_count(loser, max(self.counts[loser] - 1, 0))
            case Showdown(gainer=int(gainer)):
                self.on_turn, self.regained = (), 0 < self.counts[gainer] < self.rules.dice
                self._set_count(gainer, self.counts[gainer] + self.regained)
            case events.Out():
                self._set_count(event.seat, 0)

    def _set_count(self, seat: int, count: int) -> None:
        self.counts = (*self.counts[:seat], count, *self.counts[seat + 1 :])

    def holding(self, seat: int) -> str:
        return dice_count(self.counts[seat])

    def round_so_far(self) -> list[str]:
        bids = (
            f"{who(self, bid.seat)} {bid_words(bid.amount, bid.face)}"
            + BY_CLOCK * (bid in self._by_clock)
            for bid in self.bids
        )
        return [f"Bids so far: {', '.join(bids)}."] if self.bids else []

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def standing(self) -> Bid | None:
        return Bid(self.bids[-1].amount, self.bids[-1].face) if self.bids else None

    def check_call(self, call: Move) -> None:
        """Raises `IllegalMove` with the referee's own reason, if the rules refuse it now."""
        if self.seat is not None and self.playing:
            bidder = self.bids[-1].seat if self.bids else None
            turn = self.opener if bidder is None else left_of(bidder, self.players)
            bidding = Bidding(
                self.round_rules, self.counts, self.opener, turn, self.standing, bidder
            )
            bidding.check(self.seat, call)
