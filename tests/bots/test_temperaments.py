"""Each tell that the rules name is true of the bots."""

from collections import Counter
from random import Random

import pytest

from p2p.games.underground.bots import temperaments
from p2p.games.underground.bots.temperaments import ACCOMPLICE, ACCUSER, GAMBLER, MISER
from protocol.games import house_rules
from protocol.games.underground.events import Cup, PassPrompt, RerollPrompt
from tests.bots.drama import meetings
from tests.bots.fast_table import start_event
from tests.bots.reference_players import SimplePolicy

RULES = house_rules("underground")


def bots(temperament):
    for seed in range(200):
        bot = temperaments.NormalCollector(start_event(RULES, 1, "abcd"), Random(seed))
        bot.temperament = temperament
        yield bot


def cup(bot, hand, round_number=2):
    return bot.answer(PassPrompt(1, round_number, True, ("pass",), hand, len(hand), 2)).dice


def call(bot, received):
    bot.see(Cup(2, 0, received))
    prompt = RerollPrompt(1, 2, True, ("reroll",), (1, 3, 3, *received), not received, (0, 2, 3))
    return bot.answer(prompt).call


def test_a_person_meets_a_cheat_or_an_accusation_in_four_default_games_of_five():
    met = list(meetings(SimplePolicy, 2, 400))
    assert sum(map(bool, met)) >= 0.8 * len(met)
    assert set().union(*met) == {"empty cup", "no dice", "accused"}


def test_a_miser_passes_one_die_or_none_and_pays_for_silence():
    sizes = Counter(
        (len(cup(bot, (1, 2, 4, 4, 6))), len(cup(bot, (1, 2, 4, 4, 5, 6), 3)))
        for bot in bots(MISER)
    )
    assert sizes.keys() == {(0, 2), (1, 0), (1, 1)} and sizes[0, 2] > 150


def test_a_gamblers_boast_is_evidence_but_no_proof():
    hands = [(1, 2, 4, 4), (1, 2, 4, 4, 6)]
    seen = Counter(
        (len(cup(bot, hand)) == len(hand), bot.remark == GAMBLER.boast)
        for hand in hands
        for bot in bots(GAMBLER)
    )
    assert len(seen) == 4 and seen[True, True] > seen[False, True] + 20


@pytest.mark.parametrize("temperament", [MISER, ACCOMPLICE, ACCUSER])
def test_a_motto_is_said_in_round_one_alone(temperament):
    def remarks(round_number):
        return {(cup(bot, (1, 2, 4), round_number), bot.remark)[1] for bot in bots(temperament)}

    assert remarks(1) == {"", temperament.motto} and remarks(2) == {""}


def test_only_an_accomplice_covers():
    assert {call(bot, ()) for bot in bots(ACCOMPLICE)} == {None}
    assert {call(bot, ()) for each in (MISER, GAMBLER, ACCUSER) for bot in bots(each)} == {
        "empty-cup"
    }


def test_a_fuller_cup_makes_an_accuser_likelier_to_accuse():
    counts = [sum(bool(call(bot, (2,) * size)) for bot in bots(ACCUSER)) for size in (1, 2, 5)]
    assert 0 < counts[0] < counts[1] < counts[2]
    assert not any(call(bot, (2,) * 5) for bot in bots(MISER))


def test_a_cheat_sits_on_a_persons_right_and_a_judge_on_their_left():
    def drawn(seat):
        start = start_event(RULES, seat, "abcd", people=[1])
        return {temperaments.temperament_for(start, Random(seed)) for seed in range(40)}

    assert drawn(0) == {MISER, GAMBLER} and drawn(2) == {ACCOMPLICE, ACCUSER} and len(drawn(3)) == 4
