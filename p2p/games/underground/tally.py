"""What a player can fairly work out: what their own cups imply, and the odds of a re-roll."""

from collections.abc import Sequence

from p2p.phrases import counted, dice_count, dice_words, percent
from protocol.dice import Dice
from protocol.games.underground.events import Cup, Passed
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import reroll_odds, round_of_deal, without


def cup_words(dice: Dice) -> str:
    return dice_words(dice) if dice else "an empty cup"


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
    latest = received[-1]
    rounds = round_of_deal(latest.round, first_round)
    cups = [cup for cup in received if cup.sender == latest.sender and not cup.void]
    passed = sum(len(cup.dice) for cup in cups)
    count = f"{name} has passed you {dice_count(passed)} in {counted(len(cups), 'round')}"
    if len(cups) < rounds:  # they passed to someone else, or before a resume
        return f"{count} that you have seen."
    count += f", and started {'this deal ' * (first_round > 1)}with {rules.dice}"
    given = [len(own.dice) for own in sent if own.to == latest.sender and own.round < latest.round]
    least_kept = rules.dice + sum(given) - passed
    if len(given) == rounds - 1:
        return f"{count}: with your cups, {name} kept {dice_count(max(least_kept, 0))}."
    if least_kept > 0:
        return f"{count}: {name} kept at least {least_kept}, so an accusation would fail."
    needed = dice_count(sum(given) - least_kept + 1)
    earlier = counted(rounds - 1, "earlier round")
    return f"{count}: to have kept any, {name} must have got {needed} or more in {earlier}."


def why_no_win(rules: UndergroundRules, hand: Dice, rolled: Dice) -> str:
    """Why this re-roll cannot win, if it cannot."""
    if len(hand) != rules.dice:
        return f"you need exactly {rules.dice} dice, and hold {len(hand)}"
    return "the dice that you keep differ" if len(set(without(hand, rolled))) > 1 else ""


def reroll_chance(rules: UndergroundRules, hand: Dice, rolled: Dice) -> str:
    reason = why_no_win(rules, hand, rolled)
    return f"0%: {reason}" if reason else percent(reroll_odds(rules, hand, rolled))
