"""What the coach needs of Underground Movement."""

from collections.abc import Iterator

from p2p.games.underground.story import revealed_of
from p2p.games.underground.tally import reroll_chance
from p2p.games.underground.view import PassingView
from p2p.kit.interface import Chosen, Coaching
from p2p.kit.report.facts import working_of
from p2p.phrases import dice_count, dice_words, percent
from protocol.audit import Audit
from protocol.dice import FACES
from protocol.events import Event, Round
from protocol.games.underground.events import Cup, Passed, PassPrompt, RerollPrompt
from protocol.games.underground.history import Passes
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.revealed import RevealedHands
from protocol.games.underground.rules import accusable, pass_limit, together, without


def _retell(audit: Audit, seat: int) -> Iterator[Event | Chosen]:
    """Without the seat's secret, there are no moves to judge."""
    working, revealed = working_of(audit), revealed_of(audit)
    rules = working.game.rules
    assert isinstance(rules, UndergroundRules)
    told: list[tuple[int, Event | Chosen]] = list(working.story)
    if revealed:
        for passes in revealed.referee.rounds:
            told += _own_round(rules, revealed, passes, seat)
    # A seat chooses before the block of that step tells it anything.
    told.sort(key=lambda each: (each[0], not isinstance(each[1], Chosen)))
    return (each for _, each in told)


def _own_round(
    rules: UndergroundRules, revealed: RevealedHands, passes: Passes, seat: int
) -> Iterator[tuple[int, Event | Chosen]]:
    if (played := revealed.played(passes, seat)) is None:
        return
    number, passer = passes.round, passes.passer(seat)
    limit = pass_limit(rules, passes.round_of_deal, len(played.held))
    asked = PassPrompt(0, number, True, ("pass",), played.held, limit, played.to)
    yield passes.step - 1, Round(number, played.held)
    yield passes.step, Chosen(asked, Pass(played.passed))
    yield passes.step, Passed(number, played.to, played.passed, played.kept)
    if chosen := revealed.reroll(passes, seat):
        (roll, move), cup = chosen, played.cup.dice if played.cup else ()
        is_empty = played.cup is not None and not cup and passer in roll.seals
        dice = together(played.kept, cup)
        suspects = accusable(passes.round_of_deal, seat, sorted(roll.seals))
        prompt = RerollPrompt(0, number, True, ("reroll",), dice, is_empty, suspects)
        yield roll.step - 1, Cup(number, passer, cup, void=played.cup is None)
        yield roll.step, Chosen(prompt, move)


def _words(view: PassingView, move: Pass | Reroll) -> str:
    if isinstance(move, Pass):
        return f"pass {dice_words(move.dice) if move.dice else 'an empty cup'}"
    reroll = f"re-roll {dice_words(move.dice) if move.dice else 'nothing'}"
    if move.accused is not None:
        return f"{reroll} and accuse {view.name(move.accused)}"
    if view.cup and not view.cup.void and not view.cup.dice:
        return f"{reroll} and {'call' if move.call else 'keep quiet about'} the empty cup"
    return reroll


def _odds(view: PassingView, move: Pass | Reroll) -> str:
    if isinstance(move, Reroll):
        chance = reroll_chance(view.rules, view.dice, move.dice)
        return f"The chance that this re-roll wins is {chance}. {view.count}".strip()
    kept, needed = without(view.dice, move.dice), view.rules.dice
    alike, room = max(map(kept.count, kept), default=0), needed - len(kept)
    if not kept:
        return "This keeps no dice, so any accusation is right."
    if alike == needed == len(kept):
        return "This wins at once."
    if room <= 0:
        return f"This keeps {dice_count(len(kept))}, so any die in the cup is one too many to win."
    # A kept odd die has one roll to match. One from the cup may also match as it comes.
    miss = 1 - 1 / len(FACES)
    wins = (1 - miss) ** (len(kept) - alike) * (1 - miss**2) ** room
    return f"If the cup brings {dice_count(room)}, the chance to win this round is {percent(wins)}."


COACHING = Coaching(_retell, _words, _odds)
