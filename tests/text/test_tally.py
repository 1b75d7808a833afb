"""What a player of Underground Movement is told of their own cups. They sit in seat 1."""

from random import Random

import pytest

from p2p.games import blank_view
from p2p.games.underground.tally import reroll_chance
from p2p.kit.typed import Ask
from p2p.ui import advice, wording
from protocol.events import Recap, Round
from protocol.games import house_rules
from protocol.games.underground.events import Cup, Passed
from tests.bots.fast_table import play, start_event
from tests.bots.reference_players import RandomPlayer

RULES = house_rules("underground", {"two-seats": "on"})


def view_after(*cups, names=("Ann", "Me", "Cy"), first_round=1):
    view = blank_view().after(start_event(RULES, 1, names))
    for number, cup in enumerate(cups, first_round):
        view.after(Round(number, ()))
        view.after(Passed(number, 2 % len(names), (6,), (3, 3)))
        view.after(Cup(number, 0, cup))
    return view


@pytest.mark.parametrize(
    ("second", "passed", "verdict"),
    [
        ((1,), 4, "Ann kept at least 1, so an accusation would fail."),
        ((1, 2), 5, "to have kept any, Ann must have got 1 die or more in 1 earlier round."),
        ((1, 2, 2, 5), 7, "to have kept any, Ann must have got 3 dice or more in 1 earlier round."),
    ],
)
def test_a_cup_comes_with_the_count_against_its_sender(second, passed, verdict):
    view = view_after((1, 2, 4), second)
    count = f"Ann has passed you {passed} dice in 2 rounds, and started with 5: {verdict}"
    assert wording.describe(view.cup, view)[1:] == [count]


def test_between_two_players_the_count_is_exact():
    assert view_after((1, 2, 4), (1, 2), names=("Ann", "Me")).count.endswith("Ann kept 1 die.")


def test_after_a_resume_it_counts_only_what_it_has_seen_and_that_once():
    view = view_after((1, 2), first_round=4)
    view.after(Recap((view.passed, view.cup)))
    assert view.count == "Ann has passed you 2 dice in 1 round that you have seen."


def test_table_lists_the_cups_so_far():
    assert advice.answer(Ask("table"), view_after((1, 2), ()))[1:3] == [
        "Round 1: you passed 6 to Cy, and got 1 2 from Ann.",
        "Round 2: you passed 6 to Cy, and got an empty cup from Ann.",
    ]


def test_it_never_clears_a_neighbour_who_kept_nothing():
    class Counting(RandomPlayer):
        def __init__(self, start, random):
            super().__init__(start, random)
            self.view = blank_view().after(start)

        def see(self, event):
            self.view.after(event)
            if isinstance(event, Passed):
                kept[event.round, self.seat] = len(event.kept)
            elif isinstance(event, Cup):
                counts[event.round, event.sender] = self.view.count

    cleared = convicted = 0
    for seed in range(300):
        kept, counts = {}, {}
        play(RULES, [Counting] * (2 + seed % 3), Random(seed))
        for key, count in counts.items():
            if "would fail" in count:
                cleared += 1
                assert kept[key] > 0
            elif "with your cups" in count:
                convicted += not kept[key]
                assert f"kept {kept[key]} di" in count
    assert cleared > 100 and convicted > 10


@pytest.mark.parametrize(
    ("hand", "rolled", "said"),
    [
        ((3, 3, 3, 3), (), "0%: you need exactly 5 dice, and hold 4"),
        ((1, 2, 3, 3, 3), (1,), "0%: the dice that you keep differ"),
        ((1, 3, 3, 3, 3), (1,), "16.7%"),
    ],
)
def test_odds_of_nothing_say_why(hand, rolled, said):
    assert reroll_chance(RULES, hand, rolled) == said
