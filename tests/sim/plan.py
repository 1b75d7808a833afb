"""What one seed decides before its game starts."""

import random
from dataclasses import dataclass

from protocol.games import GAMES
from protocol.games.liars_dice.options import DUDO
from protocol.games.underground.options import UNDERGROUND

# Calm: every packet arrives well within G. Blackout: calm, but for one outage of the whole LAN.
WEATHERS = ("calm", "calm", "blackout", "lossy", "stormy", "stormy", "stormy")
TRICKS = ("game", "game", "ballots", "ballots", "twins", "noise")


@dataclass(frozen=True)
class Plan:
    seed: int
    game: str
    seats: int
    rules: dict
    weather: str
    cheats: dict  # signer: the family of tricks that it favours
    version: int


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
    version = 1 if has_version_1 and rng.random() < 0.15 else 2
    return Plan(seed, game, seats, rules, weather, cheats, version)
