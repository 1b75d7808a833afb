"""A few simulated evenings, and proof that the simulator notices a missing safety rule."""

from collections import Counter
from dataclasses import replace
from itertools import count, islice

import pytest

from protocol.evening import state
from protocol.evening.ledger import GameResult
from protocol.evening.log import EveningLog
from protocol.evening.people import People
from protocol.evening.results import Results
from protocol.log.members import Members
from tests.sim.evening_world import evening_plan
from tests.sim.promises import Broken
from tests.sim.run import simulate_evening

EVENINGS = 40


def test_the_promises_hold_in_simulated_evenings():
    tally = sum(map(simulate_evening, range(EVENINGS)), Counter())
    assert tally["settled"] > 0.8 * EVENINGS and tally["games"] > 2 * EVENINGS
    assert all(tally[what] for what in ("late guests", "leaves", "breaks", "proposals", "splits"))


class AnyoneIsEnough(Members):
    def is_quorum(self, signers):
        return bool(self.everyone.intersection(signers))


def anyone_is_enough(people, as_quorum=People.as_quorum):
    return AnyoneIsEnough(as_quorum(people).players)


def one_voice_is_enough(results, index, *_):
    if index in results.open:
        results._correct(index, replace(results.games[index], is_excused=True))


def keeping_answers(evening, said, choose=state.Evening._choose):
    before = [(person, person.answer) for person in evening.people.members]
    choose(evening, said)
    for person, answer in before:
        person.answer = answer if person.answer == "choosing" else person.answer


def cheat(family, weather=None):
    return lambda plan: (
        list(plan.cheats.values()) == [family]
        and weather in (None, plan.weather)
        and plan.seats > 2
    )


# The rule: what is put in its place, the evenings that can show the lack, and what then breaks.
MUTATIONS = {
    "the next game needs a quorum": (
        *(People, "as_quorum", anyone_is_enough),
        *(lambda plan: plan.weather == "stormy" and not plan.cheats, "different tables"),
    ),
    "nobody follows those who went on, unasked": (
        *(EveningLog, "_check_final", lambda log, block: log.evening.check_final(block)),
        *(cheat("evening", "calm"), "unasked"),
    ),
    "an unverified win is pending": (
        *(GameResult, "is_pending", False),
        *(cheat("forge-and-vanish"), "forging"),
    ),
    "only all the other players can count it": (
        *(Results, "excuse", one_voice_is_enough),
        *(cheat("forge-and-vanish"), "forging"),
    ),
    "a proposal asks everyone again": (
        *(state.Evening, "_choose", keeping_answers),
        *(cheat("evening"), "consent"),
    ),
    "the next table's signatures are checked": (
        *(state, "signed_by", lambda *_: True),
        *(cheat("evening"), "P8"),
    ),
}


@pytest.mark.parametrize("rule", MUTATIONS)
def test_switching_off_a_safety_rule_makes_the_simulator_fail(rule, monkeypatch):
    owner, name, stand_in, can_show, broken = MUTATIONS[rule]
    seeds = islice((seed for seed in count() if can_show(evening_plan(seed))), 100)
    monkeypatch.setattr(owner, name, stand_in)
    with pytest.raises(Broken, match=broken):
        for seed in seeds:
            simulate_evening(seed)
    monkeypatch.undo()
    simulate_evening(seed)
