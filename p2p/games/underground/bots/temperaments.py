"""The normal player of Underground Movement, in four temperaments. Each has its tells."""

from random import Random
from typing import NamedTuple

from p2p.games.underground.bots.simple import HonestCollector
from protocol.dice import Dice
from protocol.events import Event, Start
from protocol.games.underground.events import Cup, PassPrompt, RerollPrompt
from protocol.games.underground.moves import Reroll
from protocol.ring import left_of, right_of


class Temperament(NamedTuple):
    """The numbers other than `cup` are chances."""

    name: str
    cup: int = 1  # the most odd dice that it passes honestly
    empty_cups: float = 0.0
    all_ins: float = 0.0
    covers: bool = False
    suspicion: tuple[float, ...] = (0.0,)  # that it accuses, by the size of the cup from 1 up
    motto: str = ""  # said in round one
    boast: str = ""  # said mostly when it has passed everything


MISER = Temperament("miser", empty_cups=0.85, motto="Every die I give away hurts.")
GAMBLER = Temperament("gambler", cup=2, all_ins=0.85, boast="Fortune favours the bold!")
ACCOMPLICE = Temperament("accomplice", covers=True, motto="I never look closely at a cup.")
ACCUSER = Temperament("accuser", suspicion=(0.1, 0.4, 0.9), motto="I am counting every die.")
CHEATS, JUDGES = (MISER, GAMBLER), (ACCOMPLICE, ACCUSER)

TELLS = 0.8  # the chance that a motto, or a true boast, is said
IDLE_BOASTS = 0.3
TEMPTING = 3  # so many alike make a miser cheat even in round one


def temperament_for(start: Start, random: Random) -> Temperament:
    """A person sees only the cups from their right, and is judged only from their left, so those
    two seats get the temperaments that show there."""
    assert start.seat is not None
    seats = range(len(start.seats))
    if not start.run_by[left_of(start.seat, seats)]:
        return random.choice(CHEATS if any(start.run_by) else CHEATS + JUDGES)
    is_judge = not start.run_by[right_of(start.seat, seats)]
    return random.choice(JUDGES if is_judge else CHEATS + JUDGES)


class NormalCollector(HonestCollector):
    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self.temperament = temperament_for(start, random)
        self._cup: Cup | None = None
        self._in_debt = False  # its last cup was empty, and nobody called it

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, Cup):
            self._cup = event

    def forget_the_dice(self) -> None:
        self._cup, self._in_debt = None, False

    def cup(self, prompt: PassPrompt) -> Dice:
        cup, temperament = super().cup(prompt), self.temperament
        self._in_debt = not cup
        if prompt.round == 1:
            self.remark = temperament.motto * self._by_chance(TELLS)
        else:
            is_all_in = 0 < len(cup) == len(prompt.dice)
            self.remark = temperament.boast * self._by_chance(TELLS if is_all_in else IDLE_BOASTS)
        return cup

    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        temperament, held = self.temperament, len(prompt.dice)
        if self._in_debt:
            return max(1, min(odd, temperament.cup + 1))
        # Once a rival has been put out, the last two play it straight.
        if len(self.players) > 2 or self.rules.two_seats:
            is_tempted = prompt.round > self.first_round or held - odd >= TEMPTING
            if is_tempted and self._by_chance(temperament.empty_cups):
                return 0
            is_short = held < self.rules.dice
            if is_short and held <= prompt.limit and self._by_chance(temperament.all_ins):
                return held
            return max(1, min(odd, temperament.cup))
        return super().amount_to_pass(prompt, odd)

    def calls_empty_cup(self, prompt: RerollPrompt) -> bool:
        return not self.temperament.covers or len(self.players) == 2

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        move, cup, self.remark = super().reroll(prompt), self._cup, ""
        if cup and cup.dice and cup.sender in prompt.accusable:
            chance = self.temperament.suspicion[: len(cup.dice)][-1]
            if self._by_chance(chance):
                return Reroll(move.dice, "no-dice", cup.sender)
        return move

    def _by_chance(self, chance: float) -> bool:
        return self.random.random() < chance
