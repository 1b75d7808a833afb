"""`undercup replay`: what each step shows, and to whom, in lines and in JSON."""

import json
from pathlib import Path

import pytest

from p2p.ui.json_lines import event_line
from p2p.ui.past_game import OpenGame
from p2p.ui.replay import Replay
from p2p.ui.replay_lines import Stepper, all_words
from protocol import events
from protocol.games.underground.events import Cup, Passed, Rolled
from tests.audit import samples
from tests.audit.script import ABSENT, Script, judged
from tests.harness.room import Room

HERE = Path(__file__).parent
FOLDERS = ("released", "vectors", "vectors/version-*")
RECORDS = sorted(path for folder in FOLDERS for path in HERE.glob(f"{folder}/*.rec"))
PUBLIC = (events.Start, events.Round, events.RoundEvent, events.NewDeal, events.Out, events.End)


def replay_of(found, has_ended=None):
    return Replay(OpenGame((), found, None, bool(found.reason) if has_ended is None else has_ended))


def printed(command, record, *flags):
    Path("game.rec").write_bytes(record)
    status, out, _ = command("replay", "game.rec", *flags)
    return status, out


def as_json(command, record, *flags):
    status, out = printed(command, record, "--ui", "json", *flags)
    return status, [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(("game", "rules"), [("liars-dice", {"dice": 2}), ("underground", {})])
def test_each_player_is_shown_again_just_what_they_were_shown_then(command, game, rules, version):
    room = Room(game, 3, seed=version, version=version, **rules)
    room.finish()
    record = room.record(room.peers[0])
    replay, (status, told) = replay_of(judged(record)), as_json(command, record)
    assert (status, told[0]["event"], told[0]["verdict"]) == (0, "verdict", "clean")
    for peer in room.peers.values():
        lived = [event for event in peer.events if isinstance(event, PUBLIC)]
        steps = range(len(replay.moments))
        assert [e for step in steps for e in replay.seen(step, lived[0].seat).public] == lived
    public = [json.loads(event_line(e)) for e in lived if not isinstance(e, Passed | Cup | Rolled)]
    blank = {"start": {"seat": None}, "round": {"dice": []}}
    spectated = [event | blank.get(event["event"], {}) for event in public]
    assert [event for event in told[1:] if event["event"] != "hands"] == spectated
    dealt = [e["hands"][lived[0].seat] for e in told if e.get("after") == "deal"]
    assert dealt == [
        list(e.dice) or dealt[e.round - 1] for e in lived if isinstance(e, events.Round)
    ]
    assert dealt[0]


def test_every_released_record_and_vector_replays_from_any_step():
    versions = set()
    for path in RECORDS:
        found = judged(path.read_bytes())
        if found.fingerprint:
            versions.add(found.working.game.table.version)
            replay = replay_of(found)
            for viewer in (None, len(found.seats) - 1):
                whole = [scene.words for scene in replay.scenes(0, viewer)]
                assert whole == [replay.scene(n, viewer).words for n in range(replay.last + 1)]
            assert len(replay.calls) == len(found.calls), path
    assert versions >= {1, 2}


def test_a_new_deal_is_told_and_its_hands_are_shown_though_nobody_passed_from_them():
    script = Script("underground", 4, seed=1).run_to("cup").step({3: ABSENT}).run_to("pass")
    second = {seat: samples.hand(script, seat) for seat in range(3)}
    found = script.step({2: ABSENT}).finish().audit(secrets=[0, 1, 2])
    replay = replay_of(found)
    assert replay.moments[replay.rounds[1]].hands == second
    assert replay.scene(replay.last, 0).view.first_round == 3
    words = list(all_words(replay, None))
    assert sum(line.startswith("New deal: ") for line in words) == 2
    assert f"{found.seats[3]} holds" not in " ".join(words)


def test_one_players_view_holds_no_other_hand_cup_or_cheat():
    replay = replay_of(samples.underground().audit())
    assert any(moment.cheats for moment in replay.moments)
    for step in range(replay.last):
        seen = replay.seen(step, 2)
        assert set(seen.hands) | set(seen.marked) <= {2}
        assert not (seen.cheats or seen.lines or seen.summary)
        known = {(cup.passer, cup.has_arrived) for cup in seen.cups if cup.dice is not None}
        assert known <= {(2, False), (2, True), (1, True)}


def test_a_game_that_may_be_in_play_shows_no_dice_even_with_its_secrets(command):
    script = samples.empty_cup_called().step()
    record = script.record(secrets=[0, 1, 2])
    assert judged(record).permitted
    status, told = as_json(command, record)
    assert (status, told[0]["verdict"]) == (3, "unfinished")
    assert [each["event"] for each in told[1:]] == ["start", "round", "call", "out"]
    for flags in ((), ("--name", script.name(1))):
        out = printed(command, record, *flags)[1]
        assert "calls an empty cup" in out or "call an empty cup" in out
        assert not any(words in out for words in (" held ", " holds ", "Your dice: ", " passed "))
    game = OpenGame((), judged(record), None, has_ended=False)
    assert " held " not in " ".join((*game.explanation(1), *game.summary()))
    assert any(moment.hands for moment in replay_of(judged(record), has_ended=True).moments)


def test_a_pipe_gets_the_verdict_first_and_then_the_whole_game(command):
    script = samples.false_dice()
    status, out = printed(command, script.record())
    assert status == 0 and out.startswith("Verdict: faults.")
    assert out.index("bids 1 two") < out.index("Caught by signed") < out.index("wins the game")


def test_a_page_is_replayed_with_the_coach_on_the_named_player(command):
    Path("game.rec").write_bytes(samples.smallest().record())
    command("audit", "game.rec", "--html", "page.html")
    status, out, _ = command("replay", "page.html", "--name", " aNN")
    assert status == 0 and "own wording was not" in out and "Under the cups" not in out
    assert "Your dice: " in out and "Coach: The strong bot would" in out
    status, _, errors = command("replay", "page.html", "--name", "Zed")
    assert status == 2 and "--name may be" in errors


@pytest.mark.parametrize("cut", [0, 10, -20])
def test_a_damaged_record_gets_the_audits_message(command, cut):
    record = samples.smallest().record()[:cut]
    assert printed(command, record) == command("audit", "game.rec")[:2]
    status, (told,) = as_json(command, record)
    assert (status, told["verdict"]) == (2, "damaged")


def test_a_game_that_was_never_seated_has_its_verdict_and_no_more(command):
    Path("game.rec").write_bytes(Script("dudo", 2).record())
    status, out, errors = command("replay", "game.rec")
    assert status == 3 and out.startswith("Verdict: unfinished") and "nothing to replay" in errors


def test_plain_mode_steps_by_enter_and_takes_words_as_people_type_them():
    replay = replay_of(samples.liars_dice().audit())
    stepper = Stepper(replay, None, lambda seat: replay.review(seat, lambda *_: None))

    def said(line):
        return " ".join(stepper.answer(line))

    assert "Press Enter" in stepper.opening()[-1] and said("back") == "This is the start."
    assert said("\r\n").startswith("Round 1. ") and "Under the cups" in said("repeat")
    assert " bids " in said("") and "no call" in said("explain")
    assert "That was call 1." in said("Next call") and "What was said" in said("why?")
    assert said("go to ROUND 3.").startswith("Round 3. ")
    assert said("previous round").startswith("Round 2. ")
    assert said("round 99") == f"This game has {len(replay.rounds)} rounds."
    assert "hash:" in said("proof of call #2") and "call 2." in said("call 2")
    assert "The players were" in said("as Zed") and "what Ann saw" in said("As  ann")
    assert "Coach: " in said("start") + said("play")
    assert "not a word" in said("dance") and "quit leaves" in said("?")
    assert "every cup" in said("all") and not stepper.is_done
    assert said("") == "" and stepper.is_done
