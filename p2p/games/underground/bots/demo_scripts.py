"""Bots that set the scene for `demo`, by legal moves alone, and then play on.

With `--cheat`, the breach of the protocol is the cheating node's own work. These only see to it
that the dice cannot end the game before its chance comes.
"""

from random import Random

from p2p.games.underground.bots.simple import HonestCollector
from p2p.kit.strategy import Strategy
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.events import Event, Prompt, Start
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import pass_limit
from protocol.ring import left_of


class CaughtInTheAct(Strategy):
    """In round one, seat 0 passes an empty cup and is called. Then the bot's own level plays."""

    def __init__(self, start: Start, bot: Strategy) -> None:
        super().__init__(start, bot.random)
        self.bot, self.honest = bot, HonestCollector(start, bot.random)

    def see(self, event: Event) -> None:
        self.bot.see(event)

    def answer(self, prompt: Prompt) -> Move | None:
        if prompt.round > 1:
            move, self.remark = self.bot.answer(prompt), self.bot.remark
            return move
        if isinstance(prompt, PassPrompt):
            # This leaves every hand mixed, so that no cup can win the game before the call.
            return Pass((max(prompt.dice, key=prompt.dice.count),) if self.seat else ())
        return self.honest.answer(prompt)


def emptying_round(rules: UndergroundRules) -> int:
    """When a seat that passes all it may, and receives nothing, first keeps no dice."""
    round_number, held = 0, rules.dice
    while held:
        round_number += 1
        held -= pass_limit(rules, round_number, held)
    return round_number


def rounds_needed(kind: str, rules: UndergroundRules) -> int:
    """The lowest `rounds` rule under which a cheat of this kind can happen."""
    return emptying_round(rules) if kind == "deny-guilt" else 1


class Bystander(HonestCollector):
    """Passes, re-rolls and calls nothing until `last_round` is over, so nobody wins or leaves."""

    def __init__(self, start: Start, random: Random, last_round: int) -> None:
        super().__init__(start, random)
        self.last_round = last_round

    def cup(self, prompt: PassPrompt) -> Dice:
        return () if prompt.round <= self.last_round else super().cup(prompt)

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        return Reroll(()) if prompt.round <= self.last_round else super().reroll(prompt)


class Spendthrift(Bystander):
    def cup(self, prompt: PassPrompt) -> Dice:
        if prompt.round <= self.last_round:
            return prompt.dice[: prompt.limit]
        return super().cup(prompt)


class Accuser(Bystander):
    def __init__(self, start: Start, random: Random, last_round: int, suspect: int) -> None:
        super().__init__(start, random, last_round)
        self.suspect = suspect

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        if prompt.round == self.last_round and self.suspect in prompt.accusable:
            return Reroll((), "no-dice", self.suspect)
        return super().reroll(prompt)


def scripted_strategy(kind: str, cheater_name: str, start: Start, random: Random) -> Strategy:
    honest = HonestCollector(start, random)
    # In the later games of a match the cheat has been sent away.
    if cheater_name not in start.seats or kind not in ("false-win", "deny-guilt"):
        return honest
    cheater, last_round = start.seats.index(cheater_name), rounds_needed(kind, honest.rules)
    if kind == "deny-guilt" and start.seat == cheater:
        return Spendthrift(start, random, last_round)
    if kind == "deny-guilt" and start.seat == left_of(cheater, honest.players):
        return Accuser(start, random, last_round, cheater)
    return Bystander(start, random, last_round)
