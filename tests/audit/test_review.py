"""The coach: `undercup review`, its part of the page, and hints."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from p2p import coach
from p2p.cli.group import run
from p2p.games import report_of
from p2p.kit.interface import Chosen
from protocol.events import Start
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.moves import Reroll
from tests.audit import samples
from tests.audit.script import Script


@pytest.fixture
def review(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNDERCUP_HOME", str(tmp_path / "home"))

    def command(record, *arguments, name="review"):
        Path("game.rec").write_bytes(record)
        return run([name, "game.rec", *arguments]), *capsys.readouterr()

    return command


def reckless():
    """Two seats, whose opener bids every die at the table, on a face that it does not hold."""
    script = Script("liars-dice", 2, dice=2).run_to("turn")
    seat = script.referee.bidding.turn
    held = script.players[seat].question(0)[1].dice
    face = next(face for face in range(2, 7) if face not in held)
    return samples.called(script.move(Bid(4, face))).finish(), seat, face


def test_a_hopeless_bid_is_among_the_costliest_moves(review):
    script, seat, face = reckless()
    name = f" {script.game.names[seat].upper()} "
    status, out, _ = review(script.record(), "--name", name, "--json")
    first = json.loads(out)["moves"][0]
    assert (status, first["round"]) == (0, 1) and first["cost"] > 0.25
    assert first["move"] == {"move": "bid", "amount": 4, "face": face} != first["advice"]
    assert "is 0%" in first["odds"]
    lessons = review(script.record(), "--name", name)[1].split("The moves that cost most:")[1]
    assert "Round 1." in lessons and first["advice_words"] in lessons
    review(script.record(), "--html", "page.html", "--coach", name="audit")
    assert first["odds"] in Path("page.html").read_text("utf-8")


class Noted(Script):
    """Keeps what each seat was really asked, with its answer."""

    def random_choices(self):
        choices = super().random_choices()
        for seat, move in choices.items():
            self.noted.append((seat, Chosen(self.players[seat].question(0)[1], move)))
        return choices


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", ["liars-dice", "dudo", "underground"])
def test_the_coach_sees_each_move_as_its_player_did(game, seed):
    rules = {"rounds": 6} if game == "underground" else {"dice": 2, "out_of_turn": "off"}
    script = Noted(game, 3, seed=seed, **rules)
    script.noted = []
    found = script.finish().audit()
    for seat in range(3):
        lived = [chosen for mover, chosen in script.noted if mover == seat]
        told = report_of(game).coaching.retell(found, seat)
        retold = [each for each in told if isinstance(each, Chosen)]
        assert [(p, in_order(m)) for p, m in lived] == retold
        judged = coach.review(found, seat)
        assert judged == coach.review(found, seat) and len(judged.moves) == len(lived)
        assert all(0 <= each.cost <= 1 for each in judged.moves)
        assert all(each.cost == 0 for each in judged.moves if each.move == each.advice)


def in_order(move):
    return replace(move, dice=tuple(sorted(move.dice))) if hasattr(move, "dice") else move


def test_a_hint_is_the_move_that_the_review_advises():
    script, seat, _ = reckless()
    found = script.audit()
    start = next(each for each in script.events if isinstance(each, Start))
    helper = coach.Coach(replace(start, seat=seat))
    for each in report_of(found.game).coaching.retell(found, seat):
        if isinstance(each, Chosen):
            break
        helper.see(each)
    advised = coach.review(found, seat).moves[0].advice_words
    assert helper.hint(each.prompt).startswith(f"The strong bot would {advised}. ")


def test_a_wrong_accusation_is_reviewed_though_its_maker_went_out():
    script = samples.accusing(guilty=False).finish()
    last = coach.review(script.audit(), 0).moves[-1]
    assert last.move == Reroll((), "no-dice", 1) != last.advice and last.cost > 0


def test_a_game_in_play_is_refused(review):
    status, out, errors = review(samples.bidding().record(), "--name", "Ann")
    assert (status, out) == (3, "") and "has not ended" in errors


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_damaged_record_gets_the_audits_message(review, flags):
    record = samples.smallest().record()[:-9]
    assert review(record, *flags) == review(record, *flags, name="audit")
    assert review(record, *flags)[0] == 2


def test_an_unknown_name_lists_those_who_played(review):
    status, _, errors = review(samples.smallest().record(), "--name", "Zed")
    assert status == 2 and "nobody played as 'Zed'" in errors and "Ann" in errors


def test_a_name_is_found_however_it_is_typed(review):
    record = samples.smallest().record()
    clean = review(record, "--name", "Ann")
    assert clean[0] == 0
    assert all(review(record, "--name", name) == clean for name in (" ANN ", "\uff21nn", "A nn"))
