"""The plain audit: verdicts, faults with their evidence, absence, debts and the whole story."""

import inspect
import re
from pathlib import Path

import pytest

import protocol.games
from p2p.games import narration_of, report_of
from p2p.ui import narrator
from p2p.ui.report import findings
from p2p.ui.report.text import summary
from protocol.crypto import signatures
from protocol.encoding import encode
from protocol.engine.replay import PermittedCheat
from protocol.games import GAMES
from protocol.games.liars_dice.moves import Bluff
from protocol.games.liars_dice.steps import Quote
from protocol.games.underground.moves import Pass, Reroll
from protocol.log.messages import Body
from protocol.seat.cheats import CHEATS
from tests.audit import samples
from tests.audit.script import ABSENT, Script, judged
from tests.harness.room import Room


def test_the_verdict_comes_first_and_then_who_played():
    script = samples.liars_dice()
    found = script.audit()
    text = summary(found)
    assert text.startswith("Verdict: clean.")
    assert f"{script.name(*script.referee.outcome.winners)} won" in text
    assert f"Fingerprint: {script.game.seating.fingerprint}" in text and "wild=1" in text
    for seat in range(3):
        assert f"key {script.pen(seat).key.public.hex()}: {script.name(seat)}" in text
    numbers = re.findall(r"^  (\d+)\. Round", text, re.MULTILINE)
    assert numbers == [str(n + 1) for n in range(len(found.calls))] and len(numbers) >= 4


def test_a_record_made_up_under_the_same_names_shows_other_keys():
    real, made_up = (Script("liars-dice", 2, seed=n, dice=1).finish().audit() for n in (1, 2))
    assert set(real.seats) == set(made_up.seats)
    assert not set(real.keys) & set(made_up.keys) and real.fingerprint != made_up.fingerprint


def quoted_and_withdrawn():
    script = samples.bidding(dice=1)
    on_turn, (caller,) = script.referee.bidding.turn, script.referee.bystanders
    return script.step({on_turn: encode(Quote(script.post(caller, Bluff()).entry))})


def false_will():
    script = samples.empty_cup_called(rounds=1).step()
    return script.step({0: Body(b"", (script.will(0, bytes(range(32))),))}).finish()


def garbage_before_the_seating():
    return Script("liars-dice", 3, dice=1).step({1: Body(b"junk", ())})


@pytest.mark.parametrize(
    ("sample", "kind", "exhibits"),
    [
        (samples.false_dice, "false-dice", 1),
        (samples.double_signed, "double-sign", 2),
        (quoted_and_withdrawn, "double-sign", 2),
        (samples.forged_cup, "forge-cup", 1),
        (samples.false_win, "false-win", 1),
        (samples.false_denial, "deny-guilt", 1),
        (false_will, "false-will", 1),
        (garbage_before_the_seating, "invalid-entry", 1),
    ],
)
def test_a_fault_comes_with_words_that_its_seat_signed(sample, kind, exhibits):
    found = sample().audit()
    (fault,) = found.to_json()["faults"]
    text = summary(found)
    assert (found.verdict, fault["kind"], len(fault["evidence"])) == ("faults", kind, exhibits)
    assert f"shows that {found.seats[fault['seat']]} broke" in text.splitlines()[0]
    key = bytes.fromhex(found.keys[fault["seat"]])
    for each in fault["evidence"]:
        assert signatures.verify(key, *map(bytes.fromhex, (each["signature"], each["signed"])))
        assert each["signature"] in text


@pytest.mark.parametrize("kind", sorted(CHEATS.keys() - {"deny-guilt"}))
def test_a_live_cheat_is_reported(kind):
    room = Room(CHEATS[kind].games[0], 3, nodes={2: CHEATS[kind].node}, grace=1)
    room.autoplay()
    room.run_until(lambda: room.peers[0].end)
    found = room.audit(room.peers[0])
    expected = "p2 was voted out as absent" if kind == "withhold" else f"({kind}, step"
    assert expected in summary(found)
    assert all(found.working.exhibits.values())


def test_every_kind_of_fault_and_step_has_its_words():
    folder = Path(inspect.getfile(protocol.games)).parent
    source = "".join(path.read_text("utf-8") for path in folder.parent.rglob("*.py"))
    named = r'(?:Deviation\(|_forgery\(|Fault\([\w.\[\]]+,)\s*"([a-z-]+)"'
    reports = [report_of(game) for game in GAMES]
    assert set(re.findall(named, source)) == set(findings.GROUNDS).union(
        *(r.grounds for r in reports)
    )
    phases = set(re.findall(r'phase = "([a-z-]+)"', source))
    assert phases <= set(findings.DUTIES).union(*(report.duties for report in reports))
    assert phases <= set(narrator.PHASES).union(*(narration_of(game).phases for game in GAMES))


def test_absence_is_never_called_cheating():
    script = samples.withheld()
    found = script.audit()
    assert (found.verdict, found.absent, found.faults) == ("clean", (2,), ())
    assert f"{script.name(2)} was voted out as absent" in summary(found)
    assert "cheat" not in summary(found).lower() and "Protocol faults" not in summary(found)


def test_an_unfinished_game_says_who_owed_what():
    script = samples.called(samples.bidding())
    found = judged(script.record(posted=[script.post(seat, None) for seat in (0, 2)]))
    assert (found.verdict, found.owed) == ("unfinished", (7, "showdown", "entry", (1,)))
    assert f"{script.name(1)} owed an Entry for the showdown" in summary(found)


def test_those_who_wait_for_the_seat_on_turn_owe_nothing():
    script = samples.bidding()
    bidder, on_turn = script.referee.bidding.bidder, script.referee.bidding.turn
    assert judged(script.record(posted=[script.post(bidder, None)])).owed.seats == (on_turn,)


def test_a_game_that_stopped_before_its_seating():
    text = summary(Script("underground", 3).audit())
    assert "Ann, Bob and Cy owed a sealed share" in text and "Fingerprint: none" in text


def test_the_story_names_every_empty_cup_empty_hand_and_accomplice():
    script = samples.underground()
    found = script.audit()
    assert found.verdict == "clean"
    assert found.permitted == (
        PermittedCheat(1, 0, "empty-cup", 1),
        PermittedCheat(1, 1, "accomplice", 0),
        PermittedCheat(2, 0, "empty-cup", 1, caught_by=1),
        PermittedCheat(2, 2, "empty-hand", 0),
    )
    text = summary(found)
    assert f"Round 1: {script.name(1)} kept quiet about {script.name(0)}'s empty cup" in text
    assert f"Round 2: {script.name(2)} kept no dice, and was not caught." in text
    first = script.players[0].hand.rounds[0]
    assert f"{script.name(0)} held {' '.join(map(str, first.held))}, passed an empty cup" in text


def test_permitted_cheats_are_kept_apart_from_faults():
    text = summary(samples.false_denial().audit())
    faults, permitted = (
        next(part for part in text.split("\n\n") if part.startswith(title))
        for title in ("Protocol faults", "Permitted cheats")
    )
    assert "deny-guilt" in faults and "was caught by" not in faults
    assert "kept no dice, and was caught by" in permitted and "deny-guilt" not in permitted


@pytest.mark.parametrize(
    "rest",
    [
        pytest.param(lambda s: s.at("cup", {1: ABSENT}), id="the receiver left"),
        pytest.param(lambda s: s.run_to("claim").step({0: s.resigning(0)}), id="the passer left"),
        pytest.param(lambda s: s.at("reroll-open", {1: ABSENT}), id="the call stayed sealed"),
        pytest.param(
            lambda s: s.at("reroll", {1: Reroll((), "empty-cup")}).step({0: ABSENT}),
            id="the call lapsed",
        ),
    ],
)
def test_nobody_is_an_accomplice_without_choosing_silence(rest):
    script = rest(Script("underground", 3, rounds=1).at("pass", {0: Pass(())}))
    found = script.run_to("claim-rolled").step().audit()
    assert [cheat.kind for cheat in found.permitted] == ["empty-cup"]


def test_an_empty_cup_is_known_from_its_receivers_secret_alone():
    script = Script("underground", 3, rounds=1).at("pass", {0: Pass(())})
    found = script.run_to("claim-rolled").step().audit(secrets=[1])
    assert [(c.kind, c.seat) for c in found.permitted] == [("empty-cup", 0), ("accomplice", 1)]
    assert "from a hand that is not known" in summary(found)


def test_forged_dice_taint_the_game():
    found = samples.forged_cup().audit()
    assert found.result == "tainted" and "does not count" in summary(found)


def test_a_secret_proves_a_forgery_in_an_unfinished_game_too():
    script = Script("underground", 3).run_to("pass")
    script.step({0: Pass((min(range(1, 7), key=samples.hand(script, 0).count),) * 3)})
    assert script.audit().verdict == "unfinished"
    assert [fault.kind for fault in script.audit(secrets=[0]).faults] == ["forge-cup"]
    assert script.audit(secrets=[1, 2]).verdict == "unfinished"
