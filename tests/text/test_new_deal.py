"""The words, the counting aid, the bots and the coach follow a real game through a new deal."""

from random import Random

import pytest

from p2p import coach
from p2p.games import blank_view
from p2p.games.underground.bots.strong import StrongCollector
from p2p.ui import wording
from p2p.ui.report.text import summary
from protocol import events
from protocol.games.underground.moves import Pass, Reroll
from tests.protocol.scripts import everyone, hand, in_round_two, start


def told(shown):
    view, lines = blank_view(), []
    for event in shown:
        view = view.after(event)
        lines += wording.describe(event, view)
    return lines


def pass_from_seat_0(room, amount):
    everyone(room, {0: Pass(hand(room, 0)[:amount]), 1: Pass(hand(room, 1)[:1])})


@pytest.fixture(scope="module")
def room():
    """Seat 0 gives all its dice away, seat 3 vanishes, and the new deal has two rounds."""
    room = start(4, grace=2, rounds=2)
    pass_from_seat_0(room, 3)
    everyone(room)
    pass_from_seat_0(room, 2)
    room.kill(room.seat(3))
    everyone(room)
    room.run(8)
    for _ in range(2):
        pass_from_seat_0(room, 1)
        everyone(room)
    return room


def test_a_player_is_told_why_and_the_count_and_the_last_round_start_again(room):
    lines, names = told(room.seat(1).events), room.seat(1).node.game.names
    since = lines[lines.index(f"{names[3]} is out: voted out as absent.") + 1 :]
    assert since[0].startswith(f"New deal: {names[3]} went missing, so the dice in play could")
    assert since[1].startswith("Round 3. With no winner after round 4, it is a draw.")
    assert [line for line in since if "has passed you" in line] == [
        f"{names[0]} has passed you 2 dice in 2 rounds, and started this deal with 5: "
        f"{names[0]} kept at least 3, so an accusation would fail."
    ]


def test_nothing_claims_that_the_vanished_seats_dice_were_checked(room):
    partly = "every pass and roll that the result rests on checks out."
    assert f"Verified: {partly}" in told(room.seat(1).events)
    assert partly in summary(room.audit(room.seat(1)))


def test_the_strong_bot_forgets_that_its_neighbour_had_run_out(room):
    first, *rest = room.seat(1).seen(events.Start | events.Out | events.NewDeal | events.RoundEvent)
    bot = StrongCollector(first, Random(0))
    for event in rest:
        bot.see(event)
    assert [len(cup) for cup in bot.feeder.cups] == [1, 1] and min(bot.feeder.kept) == 3


def test_the_coach_asks_each_question_as_the_table_did(room):
    found = room.audit(room.seat(1))
    asked = [
        (p.round, p.dice, getattr(p, "limit", None), getattr(p, "accusable", None))
        for p in room.seat(1).seen(events.Prompt)
    ]
    retold = [
        (p.round, p.dice, getattr(p, "limit", None), getattr(p, "accusable", None))
        for each in coach.report_of("underground").coaching.retell(found, 1)
        if (p := getattr(each, "prompt", None))
    ]
    del asked[3]  # the re-roll that the new deal cut short
    assert retold == asked
    assert [each.round for each in coach.review(found, 1).moves] == [1, 1, 2, 3, 3, 4, 4]


def test_of_two_who_accuse_each_other_the_second_is_told_the_true_reason():
    room = in_round_two()
    everyone(room)
    everyone(room, {0: Reroll((), "no-dice", 1), 1: Reroll((), "no-dice", 0)})
    name = room.seat(1).node.game.names[0]
    assert room.seat(1).seen(events.Lapsed) == [events.Lapsed(2, "no-dice", 1, 0, "lost-call", 0)]
    lapse = f"You call no dice against {name}. The call lapses, because {name} had already lost"
    assert f"{lapse} a call." in told(room.seat(1).events)


def test_a_will_that_anothers_fault_keeps_shut_is_not_said_to_be_owed(room):
    first = room.seat(1).seen(events.Start)[0]
    fault = events.Fault(0, "false-key", 0, "joined with a false key")
    result = told([first, fault, events.End((1,), "rolled", "unverified", "", (2,))])[-1]
    assert "another player's fault" in result and "owes" not in result
