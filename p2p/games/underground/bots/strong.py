"""The strong player of Underground Movement."""

from collections import Counter
from random import Random

from p2p.games.underground.bots.counting import CUP_SIZES, Feeder
from p2p.games.underground.bots.race import HORIZON, Race, after_cup, after_pass
from p2p.games.underground.bots.simple import Collector
from p2p.kit.strategy import Advice, Adviser
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.events import Event, Prompt, Start
from protocol.games.underground.events import CallSettled, Cup, Passed, PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import is_win, last_round, without
from protocol.ring import right_of

# Guesses at other players' habits.
COVERS, COVERS_AGAIN = 0.05, 0.95  # the chance that an empty cup is not called
OVERLOOKS = 0.7  # that nobody accuses a player who has passed everything
STRANGERS_GUILT = 0.03  # that a player whose cups we do not see has passed everything
CAUTION = 0.01  # how much better than the plain move a cheat, a cover or an accusation must look


def _most_alike(dice: Dice) -> int:
    return max(map(dice.count, dice), default=0)


class StrongCollector(Collector, Adviser):
    """Counts its neighbour's dice, and makes the move that is likeliest to win the race."""

    COST_UNIT = "winning the game"

    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self._sent_empty_to: set[int] = set()
        self.forget_the_dice()

    def forget_the_dice(self) -> None:
        self.feeder: Feeder | None = None
        self._dice_in_play = len(self.players) * self.rules.dice  # at most
        self._sent: Passed | None = None
        self._given_away: Counter[int] = Counter()

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, Passed):
            self._sent = event
            self._given_away.update(event.dice)
            if not event.dice:
                self._sent_empty_to.add(event.to)
        elif isinstance(event, Cup) and not event.void:
            self._count(event)
        elif isinstance(event, CallSettled) and self._sent and self._sent.to == event.loser:
            self._dice_in_play -= len(self._sent.dice)  # they leave with at least our last cup

    def _count(self, cup: Cup) -> None:
        if self.feeder is None or self.feeder.seat != cup.sender:
            dice = self.rules.dice
            sizes = [dice] if cup.round == self.first_round else range(2, 3 * dice)
            self.feeder = Feeder(cup.sender, dict.fromkeys(sizes, 1 / len(sizes)))
        received, most_kept = CUP_SIZES, self._dice_in_play - len(cup.dice)
        if self._sent and self._sent.round == cup.round:
            most_kept -= len(self._sent.dice) + len(self._sent.kept)
            if self._sent.to == cup.sender:
                received = {len(self._sent.dice): 1.0}
        self.feeder.passed(cup.dice, received, most_kept)

    def split(self, hand: Dice) -> tuple[Dice, Dice]:
        """Among equals, collects a face that the feeder gives away. Pairs are passed last, and
        then faces that it has passed before, which the next player may have begun to collect.
        """
        given = (
            Counter(die for cup in self.feeder.cups for die in cup) if self.feeder else Counter()
        )
        dice = self.random.sample(hand, len(hand))
        face = max(dice, key=lambda die: (hand.count(die), given[die]), default=None)
        dice.sort(key=lambda die: (hand.count(die), self._given_away[die]))
        return tuple(d for d in dice if d == face), tuple(d for d in dice if d != face)

    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        alike, strays = self.split(prompt.dice)

        def appeal(amount: int) -> float:
            is_plain = 0 < amount < len(prompt.dice)
            return self._pass_chance(prompt, (strays + alike)[:amount]) - CAUTION * (not is_plain)

        return max([*range(1, prompt.limit + 1), 0], key=appeal)

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        plain = super().reroll(prompt)
        daring = [Reroll(plain.dice)] if plain.call else []
        if self.feeder and self.feeder.seat in prompt.accusable:
            accusation = Reroll(plain.dice, "no-dice", self.feeder.seat)
            if self.feeder.kept.keys() == {0} and not plain.call:
                return accusation
            daring.append(accusation)
        return max(
            [plain, *daring],
            key=lambda move: self._reroll_chance(prompt, move) - CAUTION * (move != plain),
        )

    def advise(self, prompt: Prompt, move: Move | None = None) -> Advice:
        advice = self.answer(prompt)
        loss = self._chance(prompt, advice) - self._chance(prompt, move or advice)
        return Advice(advice, max(0.0, loss))

    def _chance(self, prompt: Prompt, move: Move) -> float:
        if isinstance(prompt, PassPrompt) and isinstance(move, Pass):
            return self._pass_chance(prompt, move.dice)
        assert isinstance(prompt, RerollPrompt) and isinstance(move, Reroll)
        return self._reroll_chance(prompt, move)

    def _race(self, prompt: Prompt, without_seat: int | None = None) -> Race:
        rivals, usual_cup = self.players - {self.seat, without_seat}, 1
        if self.feeder and self.feeder.seat in rivals:
            usual_cup = round(self.feeder.usual_cup)
            if not self.feeder.is_threat(self.rules.dice) and len(rivals) > 1:
                rivals.remove(self.feeder.seat)
        rounds = min(last_round(self.rules, self.first_round) - prompt.round, HORIZON)
        return Race(self.rules.dice, self.rules.limit_every_round, usual_cup, len(rivals), rounds)

    def _pass_chance(self, prompt: PassPrompt, cup: Dice) -> float:
        kept, safety = without(prompt.dice, cup), 1.0
        if is_win(self.rules, kept):
            return 1.0
        if not cup:
            # We are still in, so a neighbour who has had an empty cup from us kept quiet about it.
            safety = COVERS_AGAIN if prompt.to in self._sent_empty_to else COVERS
            safety *= len(self.players) > 2
        if not kept:
            safety *= OVERLOOKS
        return after_pass(self._race(prompt), len(kept), _most_alike(kept), safety)

    def _reroll_chance(self, prompt: RerollPrompt, move: Reroll) -> float:
        accused, guilt = move.accused, 1.0
        if move.call == "empty-cup":
            accused = right_of(self.seat, self.players)
        elif self.feeder and accused == self.feeder.seat:
            guilt = self.feeder.kept.get(0, 0.0)
        elif move.call:
            guilt = STRANGERS_GUILT
        if move.call and len(self.players) == 2:
            return guilt
        kept = without(prompt.dice, move.dice)
        free = int(not kept and bool(move.dice))  # with nothing kept, the first die sets the face
        race, held = self._race(prompt, accused), len(prompt.dice)
        return guilt * after_cup(race, held, _most_alike(kept) + free, len(move.dice) - free)
