"""What a player can fairly work out: what their own cups imply, and the odds of a re-roll."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p.phrases import counted, dice_count, dice_words, percent
from protocol.dice import Dice
from protocol.games.underground.events import Cup, Passed
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import reroll_odds, round_of_deal, without


def cup_words(dice: Dice) -> str:
    return dice_words(dice) if dice else "an empty cup"


class _Count(NamedTuple):
    """What the cups of one deal say of the latest one's sender."""

    rounds: int  # of the deal, so far
    cups: int  # that came from them
    passed: int  # dice in those
    least_kept: int  # in the latest pass; under 1, they may have kept none
    is_exact: bool  # whether every die that they got came from you
    needed: int  # from all their earlier cups, to have kept any


def _count(
    rules: UndergroundRules, sent: Sequence[Passed], received: Sequence[Cup], first_round: int
) -> _Count:
    latest = received[-1]
    rounds = round_of_deal(latest.round, first_round)
    cups = [cup for cup in received if cup.sender == latest.sender and not cup.void]
    passed = sum(len(cup.dice) for cup in cups)
    given = [len(own.dice) for own in sent if own.to == latest.sender and own.round < latest.round]
    least_kept, is_exact = rules.dice + sum(given) - passed, len(given) == rounds - 1
    return _Count(rounds, len(cups), passed, least_kept, is_exact, passed - rules.dice + 1)


def implied(
    rules: UndergroundRules,
    name: str,
    sent: Sequence[Passed],
    received: Sequence[Cup],
    first_round: int = 1,
) -> str:
    """The count against `name`, who sent the latest cup, and what it says of that pass.

    It starts from the latest deal, whose `first_round` no cup here is older than.
    """
    count = _count(rules, sent, received, first_round)
    words = f"{name} has passed you {dice_count(count.passed)} in {counted(count.cups, 'round')}"
    if count.cups < count.rounds:  # they passed to someone else before
        return f"{words} that you have seen."
    words += f", and started {'this deal ' * (first_round > 1)}with {rules.dice}"
    if count.is_exact:
        return f"{words}: with your cups, {name} kept {dice_count(max(count.least_kept, 0))}."
    if count.least_kept > 0:
        return f"{words}: {name} kept at least {count.least_kept}, so an accusation would fail."
    needed, earlier = dice_count(count.needed), counted(count.rounds - 1, "earlier round")
    return f"{words}: to have kept any, {name} must have got {needed} or more in {earlier}."


def implied_briefly(
    rules: UndergroundRules,
    name: str,
    sent: Sequence[Passed],
    received: Sequence[Cup],
    first_round: int = 1,
) -> str:
    """As `implied`, without the working. It is empty if the cups say nothing."""
    count = _count(rules, sent, received, first_round)
    if count.cups < count.rounds:
        return ""
    if count.is_exact:
        return f"{name} kept {dice_count(max(count.least_kept, 0))}"
    if count.least_kept > 0:
        return f"{name} kept at least {count.least_kept}"
    return f"{name} kept none, unless they got {count.needed}+ in all"


def why_no_win(rules: UndergroundRules, hand: Dice, rolled: Dice) -> str:
    """Why this re-roll cannot win, if it cannot."""
    if len(hand) != rules.dice:
        return f"you need exactly {rules.dice} dice, and hold {len(hand)}"
    return "the dice that you keep differ" if len(set(without(hand, rolled))) > 1 else ""


def reroll_chance(rules: UndergroundRules, hand: Dice, rolled: Dice) -> str:
    reason = why_no_win(rules, hand, rolled)
    return f"0%: {reason}" if reason else percent(reroll_odds(rules, hand, rolled))
