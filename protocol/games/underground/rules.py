"""Underground Movement: hands, passes, calls and the winning hand."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from protocol.dice import FACES, Dice
from protocol.errors import IllegalMove
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.options import UndergroundRules

PASS_LIMIT = 3


class Call(NamedTuple):
    kind: Literal["empty-cup", "no-dice"]
    caller: int
    accused: int


def is_win(rules: UndergroundRules, hand: Dice) -> bool:
    return len(hand) == rules.dice and len(set(hand)) == 1


def opening_hand(rules: UndergroundRules, faces: Iterator[int]) -> Dice:
    while is_win(rules, hand := tuple(sorted(islice(faces, rules.dice)))):
        pass
    return hand


def round_of_deal(round_number: int, first_round: int) -> int:
    """The rules count rounds from the latest deal, whose `first_round` is their round 1."""
    return round_number - first_round + 1


def last_round(rules: UndergroundRules, first_round: int) -> int:
    """Each deal has all its rounds, or a seat that is losing could force a draw by walking out."""
    return first_round + rules.rounds - 1


def pass_limit(rules: UndergroundRules, round_of_deal: int, held: int) -> int:
    """The most dice that may be passed from a hand of `held`."""
    return min(held, PASS_LIMIT) if round_of_deal == 1 or rules.limit_every_round else held


def holds(hand: Dice, dice: Dice) -> bool:
    return Counter(dice) <= Counter(hand)


def without(hand: Dice, dice: Dice) -> Dice:
    return tuple(sorted((Counter(hand) - Counter(dice)).elements()))


def together(hand: Dice, dice: Dice) -> Dice:
    return tuple(sorted(hand + dice))


def _check_held(hand: Dice, dice: Dice) -> None:
    if not holds(hand, dice):
        yours = " ".join(map(str, hand)) or "none"
        raise IllegalMove(f"you do not hold those dice; you have {yours}")


def check_pass(hand: Dice, limit: int, move: Pass) -> None:
    """An empty cup and an emptied hand are both allowed: they are the game's own cheats."""
    _check_held(hand, move.dice)
    if len(move.dice) > limit:
        raise IllegalMove(f"you may pass at most {limit} dice in this round")


def accusable(round_of_deal: int, seat: int, players: Iterable[int]) -> tuple[int, ...]:
    return tuple(other for other in players if other != seat) if round_of_deal > 1 else ()


def check_reroll(hand: Dice, empty_cup: bool, suspects: Collection[int], move: Reroll) -> None:
    _check_held(hand, move.dice)
    if move.call == "no-dice":
        if not suspects:
            raise IllegalMove("nobody can be accused in round one, or straight after a new deal")
        if move.accused not in suspects:
            raise IllegalMove("a no-dice call must name another player who is still in")
    elif move.accused is not None:
        raise IllegalMove("only a no-dice call names a seat")
    elif move.call == "empty-cup" and not empty_cup:
        raise IllegalMove("you have no empty cup to call")


def safe_pass(hand: Dice) -> Pass:
    """One die if there is one: the rarest face, which costs the least."""
    return Pass(tuple(sorted(hand, key=hand.count)[:1]))


def in_settling_order(calls: Iterable[Call]) -> list[Call]:
    return sorted(calls, key=lambda call: (call.kind != "empty-cup", call.caller))


def reroll_odds(rules: UndergroundRules, hand: Dice, rerolled: Dice) -> float:
    """The chance that re-rolling `rerolled` out of `hand` wins at once."""
    kept_faces = set(without(hand, rerolled))
    if len(hand) != rules.dice or len(kept_faces) > 1:
        return 0.0
    # With nothing kept, the first die may show any face.
    must_match = len(rerolled) if kept_faces else len(rerolled) - 1
    return (1 / len(FACES)) ** must_match
