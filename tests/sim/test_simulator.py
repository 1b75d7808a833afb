"""A few hundred simulated games, and proof that the simulator notices a missing safety rule."""

from collections import Counter
from itertools import count, islice

import pytest

from protocol.crypto import private
from protocol.engine import game, secrets, wills
from protocol.engine.replay import ReplayedReferee
from protocol.games.liars_dice.player import LiarsDicePlayer
from protocol.games.underground import rules as underground
from protocol.games.underground.referee import UndergroundReferee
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


def scheming(*schemes):
    """Games that aim at new deals, with just these cheats."""
    return lambda plan: plan.collects and (*plan.cheats.values(),) == schemes and plan.seats > 3


def judge_claims_unless_somebody_left(referee, played, judge=UndergroundReferee._judge_claims):
    if not referee.unaccounted:
        judge(referee, played)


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
    "a seat that vanishes brings a new deal": (
        *(UndergroundReferee, "unaccounted", []),
        *(scheming(), "crashes outside the window"),
    ),
    "a claimed win needs the secrets of the last deal": (
        *(ReplayedReferee, "secrets_needed", ()),
        *(scheming("forge-and-stay"), "forged dice counts"),
    ),
    "only the seats of the last deal can taint a game": (
        *(ReplayedReferee, "hands_that_count", range(16)),
        *(scheming("forge-and-vanish"), "was gone spoiled"),
    ),
    "a true claim ends the game, whoever walks out on it": (
        *(UndergroundReferee, "_judge_claims", judge_claims_unless_somebody_left),
        *(scheming("walk-out"), "did not end the game"),
    ),
    "a new deal has all its rounds": (
        *(underground, "last_round", lambda rules, first: max(rules.rounds, first)),
        *(scheming("walk-out"), "forced a draw"),
    ),
    "a denial counts from the latest deal": (
        *(underground, "round_of_deal", lambda number, first: number),
        *(scheming(), "P5|ValueError"),
    ),
    "a will's holders are the other players": (
        *(wills, "_has_due_holders", lambda *_: True),
        *(scheming("odd-will"), "gained|forged dice counts"),
    ),
    "wills that hold each other do not stand": (
        *(wills, "_holding_each_other", lambda *_: set()),
        *(scheming("resign-together", "resign-together"), "gained"),
    ),
    "a will is no reason to give no move": (
        *(game, "_removes_somebody", lambda body: bool(body.notices)),
        *(scheming("odd-will"), "P5|KeyError"),
    ),
    "a will in the log answers for its seat": (
        *(secrets, "_answered_for", lambda *_: set()),
        *(scheming("false-key"), "more than its stake"),
    ),
}


# Where to start looking. Any start would do, and these save some minutes.
SHOWN_BY = {
    "an Entry with a choice in it is synced": 99566,
    "a quorum is more than half": 202,
    "save before sending": 167,
    "a vote respects an earlier commit": 561,
    "hold a certificate before committing": 234,
    "clocks stand still without a quorum": 180,
    "a key's pieces wait for a block that lets its move stand": 62,
    "a key that has shown a bid is passed on": 227334,
    "a seat that vanishes brings a new deal": 152,
    "only the seats of the last deal can taint a game": 299,
    "a true claim ends the game, whoever walks out on it": 1999,
    "a denial counts from the latest deal": 2095,
    "a will's holders are the other players": 239,
    "wills that hold each other do not stand": 395,
    "a will in the log answers for its seat": 829,
}


@pytest.mark.parametrize("rule", MUTATIONS)
def test_switching_off_a_safety_rule_makes_the_simulator_fail(rule, monkeypatch):
    owner, name, stand_in, can_show, broken = MUTATIONS[rule]
    seeds = islice((seed for seed in count(SHOWN_BY.get(rule, 0)) if can_show(plan_for(seed))), 300)
    monkeypatch.setattr(owner, name, stand_in)
    with pytest.raises(Broken, match=broken) as failure:
        for seed in seeds:
            simulate(seed)
    assert f"--first {seed} " in str(failure.value)
    monkeypatch.undo()
    simulate(seed)
