"""Liar's Dice: bids, calls and who loses a die."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from protocol.errors import IllegalMove
from protocol.rules.house import HouseRules
from protocol.rules.moves import FACES, Bid, Bluff, Dice, Move, SpotOn
from protocol.rules.ring import left_of


def legal_bids(rules: HouseRules, standing: Bid | None, total: int) -> Iterator[Bid]:
    """Every bid that may follow `standing`, lowest first."""
    for amount in range(standing.amount if standing else 1, total + 1):
        for face in FACES:
            bid = Bid(amount, face)
            if standing is None or (bid > standing and (rules.lower_face or face >= standing.face)):
                yield bid


def lowest_bid(rules: HouseRules, standing: Bid | None, total: int) -> Bid | None:
    return next(legal_bids(rules, standing, total), None)


def check_bid(rules: HouseRules, standing: Bid | None, total: int, bid: Bid) -> None:
    if bid.face not in FACES:
        reason = "a face is 1 to 6"
    elif bid.amount < 1:
        reason = "an amount is at least 1"
    elif bid.amount > total:
        reason = f"there are only {total} dice on the table"
    elif standing and bid <= standing:
        reason = f"{bid} does not raise {standing}"
    elif standing and bid.face < standing.face and not rules.lower_face:
        reason = f"at this table the face may not fall below {standing.face}"
    else:
        return
    lowest = lowest_bid(rules, standing, total)
    advice = f"the lowest legal bid is {lowest}" if lowest else "only a call remains"
    raise IllegalMove(f"{reason}; {advice}")


def counts_for(rules: HouseRules, die: int, face: int) -> bool:
    return die in (face, rules.wild)


def count_face(rules: HouseRules, hands: Iterable[Dice], face: int) -> int:
    return sum(counts_for(rules, die, face) for hand in hands for die in hand)


def call_is_right(call: Bluff | SpotOn, amount: int, seen: int, unseen: int = 0) -> bool | None:
    """Whether the bidder loses, or None if `unseen` missing dice could change that."""
    possible = {
        found < amount if isinstance(call, Bluff) else found == amount
        for found in range(seen, seen + unseen + 1)
    }
    return possible.pop() if len(possible) == 1 else None


@dataclass(frozen=True)
class Bidding:
    """The public state of one round."""

    rules: HouseRules
    counts: tuple[int, ...]  # dice by seat; 0 for a seat that is out
    opener: int
    turn: int
    standing: Bid | None = None
    bidder: int | None = None

    @property
    def players(self) -> list[int]:
        return [seat for seat, count in enumerate(self.counts) if count]

    @property
    def total(self) -> int:
        return sum(self.counts)

    def moves(self, seat: int) -> tuple[str, ...]:
        """The kinds of move that `seat` may make now."""
        if not self.counts[seat] or seat == self.bidder:
            return ()
        if seat != self.turn:
            return ("bluff",) if self.standing and self.rules.out_of_turn else ()
        kinds = ["bid"] if lowest_bid(self.rules, self.standing, self.total) else []
        if self.standing:
            kinds += ["bluff", "spot-on"] if self.rules.spot_on else ["bluff"]
        return tuple(kinds)

    def check(self, seat: int, move: Move) -> None:
        if not isinstance(move, Bid | Bluff | SpotOn):
            raise IllegalMove("the moves of Liar's Dice are a bid, bluff and spot on")
        if not self.counts[seat]:
            raise IllegalMove("you are out of this game")
        if seat != self.turn and not (isinstance(move, Bluff) and self.rules.out_of_turn):
            raise IllegalMove("it is not your turn")
        if isinstance(move, Bid):
            check_bid(self.rules, self.standing, self.total, move)
        elif self.standing is None:
            raise IllegalMove("there is no bid to call yet")
        elif seat == self.bidder:
            raise IllegalMove("you cannot call your own bid")
        elif isinstance(move, SpotOn) and not self.rules.spot_on:
            raise IllegalMove("spot on is switched off at this table")

    def safe_move(self) -> Bid | Bluff:
        return lowest_bid(self.rules, self.standing, self.total) or Bluff()

    def first_caller(self, out_of_turn: Collection[int]) -> int:
        """Whose bluff counts, among seats that called out of turn at the same time."""
        return left_of(self.turn, out_of_turn)

    def after_bid(self, bid: Bid) -> "Bidding":
        return replace(self, standing=bid, bidder=self.turn, turn=left_of(self.turn, self.players))

    def after_loss(self, loser: int, winner: int) -> "Bidding":
        counts = [count - (seat == loser and count > 0) for seat, count in enumerate(self.counts)]
        return new_round(self.rules, counts, winner)

    def after_leaving(self, seats: Collection[int]) -> "Bidding":
        counts = [0 if seat in seats else count for seat, count in enumerate(self.counts)]
        return new_round(self.rules, counts, self.opener)


def new_round(rules: HouseRules, counts: Iterable[int], opener: int) -> Bidding:
    """A round that `opener` opens, or the next seat to the left if that one is out."""
    state = Bidding(rules, tuple(counts), opener, opener)
    if state.players and not state.counts[opener]:
        opener = left_of(opener, state.players)
    return replace(state, opener=opener, turn=opener)
