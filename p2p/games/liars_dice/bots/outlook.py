"""What the strong bot's network is shown of a round, one face at a time.

Training calls `first_amount` and `features` with arrays in place of numbers, for thousands of
rounds at once, so both keep to arithmetic and never branch.
"""

from collections.abc import Callable
from typing import NamedTuple

AMOUNTS = 4  # how many amounts of each face are weighed, from `first_amount` upwards


class Outlook(NamedTuple):
    # The table.
    own_dice: int
    next_dice: int  # of the player who answers our bid
    last_dice: int  # of the player whose bid we answer
    total: int
    players: int
    # The chance that each is a plain player, as the rest of the table sees it.
    own_trust: float
    next_trust: float
    last_trust: float
    # The round's rules.
    has_wild: bool
    half_wilds: bool
    lower_face: bool
    one_face: bool
    spot_on: bool
    calza: bool
    calza_worth: float
    # The standing bid.
    bids_made: int
    standing: int  # its amount, or 0 before the first bid
    standing_held: int
    standing_chance: float
    jump: int  # how far its amount went above the lowest that was legal
    # This face.
    face: int
    chance: float  # that an unseen die counts for it
    held: int
    is_wild: bool
    is_standing: bool
    was_raised: bool  # the standing bid answered a bid on this face
    first: int  # the first amount that is weighed, or 0 if none is legal
    own_claim: int  # the highest amount bid on it in this round, or 0
    next_claim: int
    last_claim: int
    last_repeats: int  # how many of the last bidder's bids named it
    backers: int  # rivals who have named it


def first_amount(lowest: int, total: int, chance: float) -> int:
    """Skips the amounts that nobody would doubt, so that a large table does not crawl."""
    sure: int = (total * chance - (total * chance * (1 - chance)) ** 0.5 + 1e-4) // 1
    return (lowest > 0) * (lowest + (sure > lowest) * (sure - lowest))


def _squashed(number: float) -> float:
    return number / (1 + abs(number) / 3)


def features(seen: Outlook, at_least: Callable[[int, int, float], float]) -> list[float]:
    unseen = seen.total - seen.own_dice
    spread = (seen.total * seen.chance * (1 - seen.chance)) ** 0.5
    is_open, has_bid = seen.first > 0, seen.standing > 0
    needed, standing_needed = seen.first - seen.held, seen.standing - seen.standing_held

    def height(amount: int) -> float:
        return (amount > 0) * _squashed((amount - seen.total * seen.chance) / spread)

    claims = (seen.own_claim, seen.next_claim, seen.last_claim)
    dice = (seen.own_dice, seen.next_dice, seen.last_dice)
    return [
        *(is_open * at_least(needed + more, unseen, seen.chance) for more in range(-2, AMOUNTS)),
        *(is_open * (needed == count) for count in (-1, 0, 1, 2)),
        is_open,
        height(seen.first),
        is_open * _squashed(seen.first - seen.standing) / 2,
        _squashed(seen.held - seen.own_dice * seen.chance),
        *(seen.held > count for count in range(3)),
        (seen.face - 3.5) / 2.5,
        seen.is_wild,
        seen.is_standing,
        seen.was_raised,
        *(claim > 0 for claim in claims),
        *(height(claim) for claim in claims),
        seen.last_repeats > 1,
        _squashed(seen.backers) / 2,
        has_bid,
        *(
            has_bid * at_least(standing_needed + more, unseen, seen.standing_chance)
            for more in range(-2, 2)
        ),
        *(has_bid * (standing_needed == count) for count in (0, 1, 2)),
        seen.jump > 0,
        seen.bids_made == 1,
        _squashed(seen.bids_made / seen.players) / 2,
        *(1 / count for count in dice),
        *(count / 5 - 0.6 for count in dice),
        0.7 / spread,
        seen.own_dice / seen.total,
        2 / seen.players,
        seen.players == 2,
        *(2 * trust for trust in (seen.own_trust, seen.next_trust, seen.last_trust)),
        seen.has_wild,
        seen.half_wilds,
        seen.lower_face,
        seen.one_face,
        seen.spot_on,
        seen.calza,
        seen.calza_worth,
    ]
