"""Dudo, and mixes of its rules, in plain mode and in the audit's reports."""

import pytest

from p2p.frontend import Play
from p2p.kit.typed import Call, Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.plain import PlainFrontEnd
from p2p.ui.report.calls import call_text
from p2p.ui.report.page import render
from p2p.ui.report.text import summary
from p2p.ui.rules_text import explain
from p2p.ui.typed import parse
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import count_face
from tests.audit.script import Script
from tests.harness.staging import bid_prompt, dealt, in_loop, staged, start
from tests.text.test_wording import after, last_told


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("Dudo!", Call(Bluff())),
        ("CALZA", Call(SpotOn())),
        ("calza 3 aces", Call(SpotOn(), Bid(3, 1))),
        ("3 aces", Bid(3, 1)),
        ("three Pacos", Bid(3, 1)),
        ("2pacos", Bid(2, 1)),
        ("a paco", Bid(1, 1)),
    ],
)
def test_typed_moves(line, meaning):
    assert parse(line, Situation("dudo")) == meaning


def test_a_hint_uses_the_names_of_the_game():
    with pytest.raises(Unreadable, match="type dudo or calza"):
        parse("call", Situation("dudo"))


@in_loop
async def test_the_question_and_the_odds_follow_the_round():
    async with staged(PlainFrontEnd) as stage:
        told = stage.show(
            start("dudo"), dealt(opener=2), BidMade(1, 2, 5, 4), bid_prompt(1, (5, 4))
        )
        assert "Bid 5 fives or 3 ones or higher, or call dudo or calza." in told[-1]
        # Of 1 4 4 5 6, three count, so two must come from 10 dice at one in three.
        assert "at least 5 fours is 89.6%" in (await stage.type("odds"))[1]
        assert (await stage.type("3 pacos"))[0] == [Play(1, Bid(3, 1))]
        palifico = BiddingRound(2, (1, 4, 4, 5, 6), (5, 9, 1), 2, True)
        told = stage.show(palifico, BidMade(2, 2, 5, 4), bid_prompt(2, (5, 4)))
        assert told[1].startswith("Palifico!") and "Bid 6 fours or more fours" in told[-1]
        # Now two count, and three must come at one in six.
        assert "at least 5 fours is 22.5%" in (await stage.type("odds"))[1]


@pytest.mark.parametrize(
    ("held", "cost"),
    [(4, "You win back a die."), (5, "You have no die to win back, and nobody loses one.")],
)
def test_a_right_calza_wins_back_only_a_lost_die(held, cost):
    showdown = Showdown(1, "spot-on", 0, 1, 2, 4, ((1, 4), (2,), ()), None, 2, gainer=0)
    shown = (start("dudo"), dealt(counts=(held, 3, 3)), showdown)
    assert last_told(*shown)[::2] == [
        "You call calza against Bob's bid of 2 fours.",
        f"There are 2 fours, counting wild ones: the bid was exact. {cost}",
    ]
    assert after(*shown).counts == (5, 3, 3)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("half-wilds=on", "7 fours after 3 ones"),
        ("wild-opening=off", "may not open on ones"),
        ("opener=loser", "The loser of the die opens"),
        ("calza=on", "you win a die back"),
        ("palifico=on", "Palifico: the first time"),
    ],
)
def test_each_difference_is_told_wherever_its_rule_is_on(rule, words):
    def told(game, *rules):
        chosen = house_rules(game, dict(each.split("=") for each in rules))
        return words in " ".join(explain(game, chosen).split())

    assert told("dudo") and told("liars-dice", "wild=1", rule) and not told("liars-dice", "wild=1")


def test_the_reports_tell_a_palifico_round_and_a_regained_die():
    script = Script("dudo", 3, seed=8, dice=2)

    def play(*moves):
        for move in moves:
            script.run_to("turn").move(move)
        script.run_to("showdown").step()

    play(Bid(6, 2), Bluff())
    loser, referee = script.referee.deals[0].showdown.loser, script.run_to("turn").referee
    hands = [player._dice for player in script.players]
    face = max(range(2, 7), key=lambda face: count_face(referee.deals[-1].rules, hands, face))
    exact = count_face(referee.deals[-1].rules, hands, face)
    assert exact == 3, "the seed must let the bidding come round to the opener"
    play(Bid(1, face), Bid(2, face), Bid(3, face), SpotOn())
    found, name = script.finish().audit(), script.name(loser)
    assert found.verdict == "clean"
    assert f"{name} called calza against" in summary(found)
    first, second = call_text(found, 1), call_text(found, 2)
    assert "counting wild ones" in first and "palifico" not in first
    assert "counting wild ones" not in second and "This was a palifico round" in second
    assert f"3 is exactly 3, so {name} won back a die." in second
    page = "".join(render(found))
    assert "palifico</span>" in page and f"so {name} won back a die" in page
