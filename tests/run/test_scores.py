from p2p.peer.scores import Standing

from p2p.store.saved import Outcome
from tests.run.helpers import signed_table

TABLE = signed_table(wins=2).table


def won(*winners, result="verified"):
    return Outcome(winners, "passed", result)


def test_a_match_goes_to_the_first_with_enough_wins_and_the_evening_goes_on():
    standing = Standing([(TABLE, won("Ann")), (TABLE, won())])
    assert not standing.add(TABLE, won("Bob")).match_over
    final = standing.add(TABLE, won("Ann", "Bob"))
    assert (final.wins, final.champions, final.match_over) == ((2, 2, 0), ("Ann", "Bob"), True)
    rematch = standing.add(TABLE, won("Cy"))
    assert (rematch.wins, rematch.evening, rematch.match_over) == ((0, 0, 1), (2, 2, 1), False)


def test_a_tainted_game_does_not_count_and_an_unverified_one_is_marked():
    standing = Standing([(TABLE, won("Ann", result="tainted"))])
    scores = standing.add(TABLE, won("Bob", result="unverified"))
    assert (scores.evening, scores.unverified) == ((0, 1, 0), (0, 1, 0))


def test_a_single_game_ends_its_match_even_when_drawn():
    scores = Standing().add(signed_table().table, won())
    assert (scores.champions, scores.match_over) == ((), True)


def test_a_late_spectator_carries_on_from_a_score_sheet():
    standing, late = Standing([(TABLE, won("Ann"))]), Standing()
    late.adopt(TABLE, standing.sheet(TABLE))
    assert late.add(TABLE, won("Ann")) == standing.add(TABLE, won("Ann"))
