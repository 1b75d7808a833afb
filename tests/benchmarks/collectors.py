"""How well the bots play Underground Movement, and how often a person meets a cheat or a call."""

from random import Random

from p2p.games import levels_of
from protocol.games import house_rules
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.ring import left_of, right_of
from tests.benchmarks.bot_games import percent, row, wins
from tests.bots.drama import meetings
from tests.bots.fast_table import PassingTable
from tests.bots.reference_players import PassesEveryOddDie, SimplePolicy

RULES = house_rules("underground")
BOTS = levels_of("underground").strategies
GAMES, FEWER_GAMES = 10_000, 3_000
PERSONS_GAMES = 1_000


class Peeper(SimplePolicy):
    """Cheats as no player can: it sees its neighbours' dice.

    Against the simple policy a cheat or a call loses at once, and a second die passed never comes
    back. What is left to skill is which face to collect and which die to pass, so this player
    avoids the face that its right neighbour keeps, and passes what its left one needs least.
    """

    table = None

    def answer(self, prompt):
        hands, hand = self.table.hands, self.random.sample(prompt.dice, len(prompt.dice))
        left, right = hands[left_of(self.seat, hands)], hands[right_of(self.seat, hands)]
        # With one die to come, the right neighbour's likeliest stray is the best face to tie on.
        kept = max(right, key=right.count)
        strays = [die for die in right if die != kept]
        face = max(hand, key=lambda die: (hand.count(die), strays.count(die), die != kept))
        odd = [die for die in hand if die != face]
        if isinstance(prompt, PassPrompt):
            return Pass((min(odd, key=lambda die: (left.count(die), hand.count(die))),))
        return Reroll(tuple(odd))


def peepers_wins():
    shares = []
    for seed in range(GAMES):
        table = PassingTable(RULES, [Peeper] + [SimplePolicy] * 3, Random(seed))
        table.bots[table.entrant_at.index(0)].table = table
        table.play()
        shares.append(table.share(0))
    return percent(shares)


def measure():
    yield "One player against three, so 25% is even"
    for label, player, rival, games in [
        ("strong v simple policy", BOTS["strong"], SimplePolicy, GAMES),
        ("strong v normal", BOTS["strong"], BOTS["normal"], FEWER_GAMES),
        ("simple policy v normal", SimplePolicy, BOTS["normal"], FEWER_GAMES),
        ("normal v easy", BOTS["normal"], BOTS["easy"], FEWER_GAMES),
    ]:
        yield row(label, wins(RULES, player, rival, 4, games))
    yield row("one who sees its neighbours' dice v simple policy", peepers_wins())
    yield "Default games in which an honest person can catch or cover a cheat, or is accused"
    for label, person in [("one odd die", SimplePolicy), ("every odd die", PassesEveryOddDie)]:
        met = [bool(each) for each in meetings(person, 2, PERSONS_GAMES)]
        yield row(f"one who passes {label}", percent(met), "target 80%")
