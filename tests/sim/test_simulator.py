"""A few hundred simulated games, and proof that the simulator notices a missing safety rule."""

from collections import Counter
from itertools import count, islice

import pytest

from protocol.crypto import private
from protocol.games.liars_dice.player import LiarsDicePlayer
from protocol.journal import Saved
from protocol.log.agreement import Agreement
from protocol.log.members import Members
from protocol.log.presence import Presence
from protocol.log.relay import Relay
from protocol.log.signing import Keyring
from protocol.seat.key_pieces import KeyPieces
from tests.sim.plan import plan_for
from tests.sim.promises import Broken
from tests.sim.run import simulate

BATCHES = 6
ORDINARY_GAMES, FAVOURING_GAMES = 50, 10  # in each batch


def share(seeds, batch, size):
    return islice(seeds, batch * size, (batch + 1) * size)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_the_promises_hold_in_simulated_games(batch):
    # A cheat seldom gets to lead a ballot, so each batch also has games that favour it.
    favours_it = one_cheat("ballots", seats=3)
    favouring = (seed for seed in count(BATCHES * ORDINARY_GAMES) if favours_it(plan_for(seed)))
    seeds = [*share(count(), batch, ORDINARY_GAMES), *share(favouring, batch, FAVOURING_GAMES)]
    tally = sum(map(simulate, seeds), Counter())
    assert tally["ended"] > 0.8 * len(seeds)
    assert all(tally[what] for what in ("crashes", "partitions", "2 cheats", "crooked-leader"))


def test_a_seed_gives_the_same_game_again():
    seed = next(seed for seed in count() if plan_for(seed).weather == "stormy")
    assert simulate(seed) == simulate(seed)


def half_is_enough(members, signers):
    return 2 * len(set(signers) & set(members.players)) >= len(members.players)


def forget_the_open_step(saved, batch):
    saved.keep += batch.keep


def one_cheat(family, weather=None, seats=None, game=None):
    return lambda plan: (
        list(plan.cheats.values()) == [family]
        and weather in (None, plan.weather)
        and seats in (None, plan.seats)
        and game in (None, plan.game)
    )


def untimed_and_sealed(is_wanted):
    rules = {"turn": 0, "dice": 2, "out-of-turn": "on"}
    return lambda plan: is_wanted(plan) and rules.items() <= plan.rules.items() and plan.seats > 2


def storm(*seats):
    return lambda plan: plan.weather == "stormy" and not plan.cheats and plan.seats in seats


# The rule: what is put in its place, the games that can show the lack, and what then breaks.
MUTATIONS = {
    "a quorum is more than half": (Members, "is_quorum", half_is_enough, storm(2, 4), "P4"),
    "save before sending": (Saved, "add", forget_the_open_step, storm(2, 3), "P7"),
    "a vote respects an earlier commit": (
        *(Agreement, "_respects_lock", lambda *_: True),
        *(one_cheat("ballots", seats=3), "P7"),
    ),
    "a fresh block leaves nobody out": (
        *(Agreement, "_leaves_nobody_out", lambda *_: True),
        *(one_cheat("ballots", "calm", 3), "voted out in fair weather"),
    ),
    "hold a certificate before committing": (
        *(Agreement, "_may_commit", lambda *_: True),
        *(one_cheat("ballots", "calm", 3), "P4"),
    ),
    "only a quorum opens a ballot": (
        *(Agreement, "_opens_ballot", lambda *_: True),
        *(one_cheat("noise", "calm"), "a ballot opened"),
    ),
    "clocks stand still without a quorum": (
        *(Presence, "advance", lambda *_: None),
        *(lambda plan: plan.weather == "blackout", "P6"),
    ),
    "signatures are checked": (Keyring, "is_authentic", lambda *_: True, one_cheat("noise"), "P"),
    "weak keys are refused": (
        *(private, "is_weak", lambda _: False),
        *(one_cheat("game", game="underground"), "P5|ValueError"),
    ),
    "an Entry with a choice in it is synced": (
        *(LiarsDicePlayer, "is_forced", True),
        *(lambda plan: storm(3, 4)(plan) and plan.game == "liars-dice", "P7"),
    ),
    "a key's pieces wait for a block that lets its move stand": (
        *(KeyPieces, "_lets_it_stand", lambda *_: True),
        *(lambda plan: plan.game == "liars-dice" and plan.seats > 2, "did not stand"),
    ),
    "a key that has shown a bid is passed on": (
        *(KeyPieces, "tell", lambda *_: None),
        *(untimed_and_sealed(one_cheat("game", "calm", game="liars-dice")), "cut short"),
    ),
    "lost messages are sent again": (Relay, "_lacking", lambda *_: iter(()), storm(3), "stuck"),
}


@pytest.mark.parametrize("rule", MUTATIONS)
def test_switching_off_a_safety_rule_makes_the_simulator_fail(rule, monkeypatch):
    owner, name, stand_in, can_show, broken = MUTATIONS[rule]
    seeds = islice((seed for seed in count() if can_show(plan_for(seed))), 300)
    monkeypatch.setattr(owner, name, stand_in)
    with pytest.raises(Broken, match=broken) as failure:
        for seed in seeds:
            simulate(seed)
    assert f"--first {seed} " in str(failure.value)
    monkeypatch.undo()
    simulate(seed)
