"""The view and the sentences that both the plain and the full-screen table use."""

import re

import pytest

from p2p.frontend import StoodIn
from p2p.games import blank_view, wording_of
from p2p.ui.rules_text import explain
from p2p.ui.wording import describe
from protocol import events
from protocol.games import GAMES, house_rules
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.events import Cup, Passed
from tests.harness.processes import ROOT
from tests.harness.staging import bid_prompt, dealt, start


def after(*shown):
    view = blank_view()
    for event in shown:
        view = view.after(event)
    return view


def last_told(*shown):
    return describe(shown[-1], after(*shown))


@pytest.mark.parametrize(
    ("call", "count", "loser", "verdict"),
    [
        ("bluff", 0, 1, "There are no fours: fewer than 3, so it was a bluff. Bob loses a die."),
        ("bluff", 3, 0, "There are 3 fours: the bid was good. You lose a die."),
        ("spot-on", 3, 1, "There are 3 fours: the bid was exact. Bob loses a die."),
        ("spot-on", 1, 0, "There is 1 four: not exactly 3. You lose a die."),
    ],
)
def test_a_showdown_gives_the_count_who_loses_and_why(call, count, loser, verdict):
    showdown = Showdown(1, call, 0, 1, 3, 4, ((1, 4), (2,), ()), loser, count)
    assert last_told(start(), dealt(), showdown) == [
        f"You call {'bluff on' if call == 'bluff' else 'spot on against'} Bob's bid of 3 fours.",
        "The dice: you 1 4; Bob 2.",
        verdict,
    ]
    assert after(start(), dealt(), showdown).counts[loser] == 4


def test_a_wild_face_is_named_in_the_count():
    showdown = Showdown(1, "bluff", 0, 1, 2, 4, ((1, 4), (2,), ()), 0, 2)
    assert "2 fours, counting wild ones" in last_told(start(wild=1), dealt(), showdown)[2]


def test_a_recap_restores_the_round():
    recap = events.Recap((events.Out(2, "absent"), BidMade(1, 1, 3, 6)))
    shown = (start(), dealt(counts=(5, 5, 0)), recap)
    view = after(*shown)
    assert (view.players, view.standing, view.total) == ([0, 1], Bid(3, 6), 10)
    assert last_told(*shown) == ["Cy is out: voted out as absent.", "Bob bids 3 sixes."]


def test_only_its_own_closing_ends_a_prompt():
    shown = (start(), dealt(), bid_prompt(2, None), events.Closed(1, "overtaken"))
    assert after(*shown).prompt.id == 2
    assert after(*shown, events.Closed(2, "answered")).prompt is None


def test_the_hand_follows_the_cups_and_the_ring_closes():
    view = after(
        start("underground", names=("Ann", "Bob", "Cy", "Di")),
        events.Round(1, (1, 2, 3, 3, 6)),
        Passed(1, 1, (1, 2), (3, 3, 6)),
        Cup(1, 3, (3,)),
        events.Out(1, "lost-call"),
    )
    assert (view.dice, view.left, view.right) == ((3, 3, 3, 6), 2, 3)


def test_a_new_game_forgets_the_last_but_not_the_evening():
    view = after(
        start(), dealt(), StoodIn(1, "Bob", True), events.Out(2, "resigned"), start(seat=2)
    )
    assert (view.out, view.dice, view.seat, view.evening.stood_in) == ({}, (), 2, {"Bob"})


@pytest.mark.parametrize(
    ("end", "told"),
    [
        (events.End((0,), "passed", "verified", ""), "You win the game, with 5 alike after pass"),
        (events.End((1, 2), "rolled", "verified", ""), "Bob and Cy share the win"),
        (events.End((), "round-limit", "verified", ""), "A draw: nobody won in 20 rounds."),
        (events.End((), "last-seat", "verified", ""), "A draw: nobody is left."),
        (events.End((1,), "received", "unverified", "", (2,)), "Cy owes their secret"),
        (events.End((1,), "received", "tainted", ""), "does not count"),
        (events.End((), "abandoned", "unverified", ""), "unfinished"),
    ],
)
def test_the_end_says_who_won_how_and_whether_it_counts(end, told):
    assert told in " ".join(last_told(start("underground"), end))


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_fit_the_screen_and_list_every_house_rule(game):
    text = explain(game)
    assert max(map(len, text.splitlines())) <= 80
    assert "Rulings" in text
    for option in GAMES[game].options:
        values = f"Values: {option.allowed}. Default: {option.default}."
        meaning = wording_of(game).own_words(game, option.meaning)
        assert f"{option.name}={option.default}: {meaning}. {values}" in " ".join(text.split())


def test_the_rules_at_a_table_follow_its_house_rules():
    chosen = {"spot-on": "off", "out-of-turn": "off", "lower-face": "off", "dice": "1"}
    text = " ".join(explain("liars-dice", house_rules("liars-dice", chosen)).split())
    assert "start with 1 die each" in text and "Spot on is switched off" in text
    assert "no raise may name a lower face" in text and "called out of turn" not in text


def test_the_manual_lists_every_house_rule_with_its_default():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    for game in GAMES:
        for option in GAMES[game].options:
            assert re.search(rf"\| `{option.name}` \|( `\S+` \|)? `{option.default}` \|", manual)
