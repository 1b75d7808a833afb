"""What one seed decides before its evening starts."""

from dataclasses import dataclass
from random import Random

# Each story is one way to come apart: how often it is told, and its people, bots and `wins`.
STORIES = {
    "quiet": (14, (2, 2, 3, 3, 3, 4), (0, 0, 0, 1), (1, 1, 1, 2)),
    "most die between games": (4, (3,), (0,), (1, 1, 2)),
    "a founder dies with its bots": (2, (3,), (2,), (1,)),
    "both sides play": (4, (2, 4), (0,), (1, 2)),
    "everyone quits": (4, (2, 3, 3), (0, 0, 1), (1, 1, 2)),
    "a split at the signing": (4, (3, 3, 4), (0,), (1, 2)),
    "one changes sides": (0.5, (5,), (0,), (2,)),
    "a loser walks out": (3, (3,), (0, 0, 0, 1), (1,)),
    "a false accusation": (2, (3,), (0, 0, 1), (1,)),
    "the network dies for all": (1.5, (3,), (0,), (1,)),
    "a vote is completed late": (1, (3,), (1,), (1,)),
    "a signature is held back": (1.5, (2,), (2,), (1,)),
    "bots outvote the people": (1, (3,), (2,), (1,)),
    "a puppet": (2, (2, 3), (0,), (1,)),
    "twins": (1.5, (3,), (0,), (1,)),
}
# In these, p0 is a cheat.
CROOKED = ("a signature is held back", "bots outvote the people", "a puppet", "twins")
CROOKED += ("a false accusation",)
CHEATS = ("game", "ballots", "evening", "evening", "evening", "withhold")


@dataclass(frozen=True)
class EveningPlan:
    seed: int
    story: str
    people: int
    bots: int  # p0's
    game: str
    rules: dict
    weather: str
    cheats: dict  # name: its family of tricks


def short_game(rng, wins=1):
    # Nearly every game of one round is drawn, so such a match would never end.
    game = rng.choice(["liars-dice", "liars-dice", "dudo", *["underground"] * (wins == 1)])
    rules = {"rounds": 1, "two-seats": "on"} if game == "underground" else {"dice": 1}
    return game, rules | {"grace": 2, "turn": 2, "stake": rng.choice([0, 7, 24]), "wins": wins}


def evening_plan(seed):
    rng = Random(f"evening {seed}")
    (story,) = rng.choices(list(STORIES), [each[0] for each in STORIES.values()])
    people, bots, wins = map(rng.choice, STORIES[story][1:])
    weather = rng.choice(["calm", "calm", "lossy", "stormy"])
    cheats = {"p0": "story"} if story in CROOKED else {}
    if story == "a vote is completed late":
        cheats = {"p2": "story"}
    if story == "quiet":
        how_many = min(rng.choice([0, 1, 1, 1, 2]), people - 1)
        cheats = {
            f"p{number}": rng.choice(CHEATS) for number in rng.sample(range(people), how_many)
        }
    game, rules = short_game(rng, wins)
    if story != "quiet":
        rules["stake"] = rng.choice([7, 24])
    return EveningPlan(seed, story, people, bots, game, rules, weather, cheats)
