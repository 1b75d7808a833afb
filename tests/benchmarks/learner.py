"""What a player wins who has studied the strong bidder, and one who has studied 0.1.0's."""

from functools import partial

from protocol.games import house_rules
from tests.benchmarks.bidders import QuickBidder
from tests.benchmarks.bot_games import games, row, wins
from tests.benchmarks.released_bot import ReleasedBidder
from tests.bots.learner import Baiter, Experience, Learner

LESSONS = 20_000
BAITERS_LESSONS = 5_000
GAMES = 1_000
CURIOSITY = (0.25, 0.03)  # from the first lesson to the last


def learners_wins(rival, kind=Learner, lessons=LESSONS):
    rules, experience = house_rules("liars-dice"), Experience()
    learner = partial(kind, experience)
    for done, _ in enumerate(games(rules, [learner, rival], lessons, "lesson")):
        experience.curiosity = CURIOSITY[0] + (CURIOSITY[1] - CURIOSITY[0]) * done / lessons
    experience.curiosity, experience.is_frozen = 0.0, True
    return wins(rules, learner, rival, 2, GAMES)


def measure():
    yield f"A learner after {LESSONS:,} games, frozen for {GAMES:,} more"
    yield row("against 0.1.0's strong", learners_wins(ReleasedBidder), "target over 90%")
    yield row("against strong", learners_wins(QuickBidder), "target at most 60%")
    baited = learners_wins(QuickBidder, Baiter, BAITERS_LESSONS)
    yield row(f"one that baits strong's trust, after {BAITERS_LESSONS:,}", baited)
