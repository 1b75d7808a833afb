"""How well the bots play Underground Movement, and how often a person meets a cheat or a call."""

from p2p.games import levels_of
from protocol.games import house_rules
from tests.benchmarks.bot_games import percent, row, wins
from tests.bots.drama import meetings
from tests.bots.reference_players import PassesEveryOddDie, SimplePolicy
from tests.training.collecting import chance_to_win

RULES = house_rules("underground")
BOTS = levels_of("underground").strategies
GAMES, FEWER_GAMES = 10_000, 3_000
PERSONS_GAMES = 1_000


def measure():
    yield "One player against three, so 25% is even"
    for label, player, rival, games in [
        ("strong v simple policy", BOTS["strong"], SimplePolicy, GAMES),
        ("strong v normal", BOTS["strong"], BOTS["normal"], FEWER_GAMES),
        ("simple policy v normal", SimplePolicy, BOTS["normal"], FEWER_GAMES),
        ("normal v easy", BOTS["normal"], BOTS["easy"], FEWER_GAMES),
    ]:
        yield row(label, wins(RULES, player, rival, 4, games))
    for label, plays_best in [("the simple policy", False), ("the best play there is", True)]:
        yield row(f"{label}, by calculation", f"{chance_to_win(RULES.rounds, plays_best):.1%}")
    yield "Default games in which an honest person can catch or cover a cheat, or is accused"
    for label, person in [("one odd die", SimplePolicy), ("every odd die", PassesEveryOddDie)]:
        met = [bool(each) for each in meetings(person, 2, PERSONS_GAMES)]
        yield row(f"one who passes {label}", percent(met), "target 80%")
