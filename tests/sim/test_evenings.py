"""A few simulated evenings, and proof that the simulator notices a missing safety rule."""

from collections import Counter
from dataclasses import replace
from itertools import count, islice

import pytest

from protocol.evening import dealing, give_ups, payments, pool, results, seat, standings
from protocol.evening.archive import Archive
from protocol.evening.choosing import Chooser
from protocol.evening.give_ups import GiveUps
from protocol.evening.giving_up import GivingUp
from protocol.evening.identity import Identity
from protocol.evening.witness import Witness
from tests.sim.evening_plan import STORIES, evening_plan
from tests.sim.promises import Broken
from tests.sim.run import simulate_evening


def seeds_where(holds):
    return (seed for seed in count() if holds(evening_plan(seed)))


def story(name, **like):
    def holds(plan):
        facts = {"weather": plan.weather, "people": plan.people, "bots": plan.bots, **plan.rules}
        return plan.story == name and like.items() <= facts.items()

    return holds


@pytest.mark.parametrize("name", STORIES)
def test_the_promises_hold_in_simulated_evenings(name):
    evenings = 14 if name == "quiet" else 2
    tally = sum(map(simulate_evening, islice(seeds_where(story(name)), evenings)), Counter())
    assert tally["came together"] == evenings and tally["games"] >= evenings


def any_side_goes_on(monkeypatch):
    monkeypatch.setattr(dealing, "_can_go_on", lambda *_: True)
    monkeypatch.setattr(standings, "is_most", lambda some, everyone: bool(some))


def one_netting(companies, settle=payments.settle):
    total = Counter()
    for chips in companies.values():
        total.update(chips)
    return settle({frozenset(total): total})


def ends_outrank(self, game, played, judge=standings.Standings._judge):
    everyone = (max(played.signed_until),) * len(game.keys)
    return judge(self, game, replace(played, signed_until=everyone))


def votes_last(self, pool, game, signed_until, init=GiveUps.__init__):
    init(self, pool, game, [at if at == results.TO_THE_END else -1 for at in signed_until])


def takes_any_word(self, gave_up, accusing, now):
    self.steady = set(self._game.voices)
    self.dropped_out = {key for key in self.steady if not self._who._notes.of(key).playing}


def blames_any_silence(self, gave_up, accusing, now):
    self.steady = set(self._who.neighbours(now))
    self.dropped_out = set(self._game.voices) - self.steady


def bots_need_no_yes(monkeypatch, replies_to=dealing.replies_to):
    def as_if_unstaked(question, *rest):
        return replies_to(replace(question, rules=replace(question.rules, stake=0)), *rest)

    monkeypatch.setattr(seat, "replies_to", as_if_unstaked)
    monkeypatch.setattr(Chooser, "_still_want", lambda *_: True)


def offers_end_a_match(last, pool, standings, who, can_go_on=dealing._can_go_on):
    return not any(note.offer for note in who._notes) and can_go_on(last, pool, standings, who)


def crooked(plan):
    return list(plan.cheats.values()) == ["evening"] and plan.people > 2


# The rule: what is put in its place, the evenings that can show the lack, and what then breaks.
MUTATIONS = {
    "only those in block 0 have a stake": (
        (results, "_NEVER_ENTERED", "nobody"),
        story("a signature is held back", weather="calm"),
        "never entered",
    ),
    "most of its people carry a match on": (
        any_side_goes_on,
        story("both sides play", wins=2, people=4),
        "champion",
    ),
    "each carries it into one game": (
        (Chooser, "_may_carry", lambda *_: True),
        story("one changes sides", weather="calm"),
        "champion",
    ),
    "each game has a secret of its own": (
        (Identity, "secret", lambda identity, draw: identity.seed),
        story("quiet", wins=2),
        "one secret",
    ),
    "chips are netted only among a game's own people": (
        (standings, "settle", one_netting),
        story("a puppet"),
        "puppet",
    ),
    "a give-up by most people outranks an end": (
        (standings.Standings, "_judge", ends_outrank),
        story("bots outvote the people", weather="calm"),
        "outvoted",
    ),
    "a give-up by fewer moves no chips": (
        (give_ups, "is_most", lambda some, everyone: bool(some)),
        crooked,
        "forfeit",
    ),
    "one who sits out names only those whom it saw drop out": (
        (Witness, "review", takes_any_word),
        story("a false accusation", weather="calm"),
        "there all along",
    ),
    "an outage of our own is nobody's absence": (
        (Witness, "review", blames_any_silence),
        story("the network dies for all", weather="calm"),
        "there all along",
    ),
    "a vote lapses when its signer plays on": (
        (GiveUps, "__init__", votes_last),
        story("a vote is completed late", weather="calm"),
        "there all along",
    ),
    "a forked game counts for nobody": (
        (Archive, "take_forks", lambda archive: []),
        story("twins", weather="calm"),
        "one table|fork",
    ),
    "a newcomer to a staked match is asked": (
        (Chooser, "_unasked", lambda chooser, question: "ready"),
        crooked,
        "consent",
    ),
    "a bot is staked by its owner's yes": (
        bots_need_no_yes,
        story("a loser walks out", bots=1),
        "consent",
    ),
    "a proposal cannot end a match": (
        (dealing, "_can_go_on", offers_end_a_match),
        lambda plan: crooked(plan) and plan.rules["wins"] == 2,
        "match",
    ),
    "facts are signed": ((pool, "is_authentic", lambda *_: True), crooked, "forged|forfeit"),
    "a table's signatures are checked": (
        (pool, "check_signed_table", lambda signed: None),
        crooked,
        "forged",
    ),
    "a game that its players have left is left": (
        (GivingUp, "_moved_on", lambda *_: set()),
        story("a loser walks out"),
        "one table",
    ),
}


@pytest.mark.parametrize("rule", MUTATIONS)
def test_switching_off_a_safety_rule_makes_the_simulator_fail(rule, monkeypatch):
    change, can_show, broken = MUTATIONS[rule]
    change(monkeypatch) if callable(change) else monkeypatch.setattr(*change)
    with pytest.raises(Broken, match=broken):
        for seed in islice(seeds_where(can_show), 40):
            simulate_evening(seed)
    monkeypatch.undo()
    simulate_evening(seed)
