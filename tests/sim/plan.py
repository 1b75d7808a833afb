"""What one seed decides before its game starts."""

import random
from dataclasses import dataclass

from protocol.games import GAMES
from protocol.games.liars_dice.options import DUDO
from protocol.games.underground.options import UNDERGROUND
from tests.sim.leavers import SCHEMES

# Calm: every packet arrives well within G. Blackout: calm, but for one outage of the whole LAN.
# Flat: calm, but batteries die for good, and those who are out go home.
WEATHERS = ("calm", "calm", "blackout", "lossy", "stormy", "stormy", "stormy")
TRICKS = ("game", "game", "ballots", "ballots", "twins", "noise")
STAKE = 840  # any number of seats can share it evenly


@dataclass(frozen=True)
class Plan:
    seed: int
    game: str
    seats: int
    rules: dict
    weather: str
    cheats: dict  # signer: the family of tricks that it favours
    version: int
    collects: bool = False  # whether its seats play to win, so that most games end in a claim


def plan_for(seed):
    rng = random.Random(f"plan {seed}")
    game = rng.choice([*GAMES, UNDERGROUND])
    seats = rng.choice([2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 8])
    rules = {"grace": 2, "turn": rng.choice([0, 2, 2])}
    if game != UNDERGROUND:
        rules["dice"] = rng.choice([1, 2]) if seats < 5 else 1
        rules["wild"] = rng.choice(["none", "none", 1])
        for switch in ("lower-face", "spot-on", "out-of-turn"):
            rules[switch] = rng.choice(["on", "on", "on", "off"])
        if rng.random() < 0.5:  # a group's own mix of Liar's Dice and Dudo
            for switch in ("half-wilds", "wild-opening", "calza", "palifico"):
                rules[switch] = rng.choice(["on", "off"])
            rules |= {"opener": rng.choice(["winner", "loser"]), "wild": rng.choice(["none", 1, 6])}
        elif game == DUDO:
            rules = {name: rules[name] for name in ("grace", "turn", "dice")}
    else:
        rules |= {"two-seats": "on", "rounds": rng.choice([2, 3, 4]), "dice": rng.choice([5, 5, 6])}
        rules["pass-limit"] = rng.choice(["first-round", "first-round", "every-round"])
    weather = rng.choice(WEATHERS)
    how_many = 0 if weather == "blackout" else min(rng.choice([0, 1, 1, 1, 2]), seats - 1)
    cheats = {signer: rng.choice(TRICKS) for signer in rng.sample(range(seats), how_many)}
    has_version_1 = game != DUDO and "calza" not in rules
    version = rng.choice([1 if has_version_1 else 3, 2, *[3] * 8])
    if version < 3:
        return Plan(seed, game, seats, rules, weather, cheats, version)
    rules["stake"] = STAKE
    if game != UNDERGROUND or rng.random() < 0.4:
        return Plan(seed, game, seats, rules, weather, cheats, version)
    return _with_leavers(rng, seed, rules | {"dice": 5})


def _with_leavers(rng, seed, rules):
    """Aims at new deals: seats leave by accident and by design, from games that somebody wins."""
    seats, scheme = rng.choice([3, 4, 4, 4, 5, 5, 6]), rng.choice([*SCHEMES, None, None])
    weather = rng.choice(["calm", "flat", "flat", "stormy"] if scheme else ["flat", "stormy"])
    how_many = 0 if not scheme else 2 if scheme == "resign-together" else rng.choice([1, 1, 1, 2])
    friend = scheme if scheme == "resign-together" else rng.choice([*SCHEMES, "game"])
    cheats = dict(zip(rng.sample(range(seats), how_many), (scheme, friend), strict=False))
    return Plan(seed, UNDERGROUND, seats, rules, weather, cheats, 3, collects=True)
