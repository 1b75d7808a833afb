"""What a modified program can try on the evening itself."""

from protocol import events
from protocol.encoding import encode
from protocol.evening import messages
from protocol.evening.commands import BeReady, GiveUp, Proposal, SitOneOut, TakeBreak, TurnAway
from protocol.evening.events import Break
from protocol.evening.going_on import going_on_block, sign_going_on
from protocol.evening.record import export_evening
from protocol.evening.shelf import EVENING
from protocol.evening.state import Phase
from protocol.log.messages import Elapsed, Memo, Packet
from protocol.log.signing import UNSIGNED
from tests.evening.test_breaks import at_first_prompt
from tests.evening.test_coming_and_going import between
from tests.harness.party import audited


def send(party, cheat, item, *receivers):
    for receiver in receivers:
        replica = cheat.seat.log.replica
        packet = encode(Packet(replica.position.table, (encode(item),)))
        party.at(party.now, party._arrive, cheat, receiver, packet)
    party.run(0.1)


def alone(cheat):
    position, pen = cheat.evening.position, cheat.seat.log.replica.pen
    return going_on_block(position, [(pen.signer, sign_going_on(position, [pen.signer], pen))])


def turned_away(seats):
    party = between(seats)
    for laptop in party.alive[1:]:
        party.do(laptop, TurnAway("p0"))
    party.run_until(lambda: party[0].seat.attendance.refusal)
    return party


def test_a_spectator_is_led_off_by_nobody_but_the_seat_that_let_it_in():
    party = between()
    spectator = party.arrive(party[1], watches=True)
    party.run(1)
    send(party, party[0], alone(party[0]), spectator)
    party.deal()
    party.run_to_between(2)
    assert spectator.scores == party[1].scores


def test_a_spectator_follows_its_own_seat_when_that_goes_on():
    party = between()
    spectator = party.arrive(party[1], watches=True)
    party.run(1)
    party.kill(party[0])
    party.kill(party[2])
    party.run(5)
    party.do(party[1], GiveUp())
    party.run(2)
    assert spectator.states == {"p0": "away", "p1": "choosing", "p2": "away"}


def test_one_who_is_barred_cannot_keep_the_rest_from_going_on():
    party = turned_away(5)
    party.kill(party[3])
    party.kill(party[4])
    party.run(5)
    for number in (1, 2):
        party.do(party[number], GiveUp())
    assert party.deal(party[1], party[2]) == ["p1", "p2"]


def test_one_who_is_barred_cannot_add_to_the_evenings_record():
    party = turned_away(3)
    saved = party[1].disk.journal(EVENING)
    saved.keep.append(encode(alone(party[0])))
    log = b"".join(export_evening(party.outset, saved))
    assert audited(log, party.files(party[1])[1]).verdict == "damaged"


def test_one_false_account_of_a_break_does_not_cut_it_short():
    party = between()
    lie = Elapsed(party[0].evening.position.step, 6000)
    send(party, party[0], lie, party[1], party[2])
    party.do(party[1], TakeBreak())
    for _ in range(10):
        send(party, party[0], lie, party[1], party[2])
    assert [[each.seconds for each in party[n].seen(Break)] for n in (1, 2)] == [[600], [600]]


def test_a_late_account_of_one_break_does_not_shorten_the_next():
    party = between(2)
    send(party, party[0], Elapsed(party[0].evening.position.step, 5990), party[1])
    party.do(party[1], TakeBreak())
    party.run(3)
    assert [each.seconds for each in party[1].seen(Break)] == [600]


def show_a_break_to_one_seat(party):
    pen, step = party[0].seat.log.replica.pen, party[0].evening.position.step
    for content, receivers in ((messages.AskBreak(1), (1,)), (messages.Talk("hi"), (0, 2))):
        memo = pen.sign(Memo(0, 0, step, encode(content), UNSIGNED))
        for number in receivers:
            party[number].seat.log.replica.offer(memo)
            party[number].seat.log.replica.relay.packets()
    party.run(1)
    assert party[1].seen(Break) and not party[2].seen(Break)


def test_a_break_that_is_shown_to_one_seat_alone_does_not_keep_it_from_the_deal():
    party = between()
    show_a_break_to_one_seat(party)
    assert party.deal() == ["p0", "p1", "p2"]


def test_a_break_that_is_shown_to_one_seat_alone_does_not_put_it_out_of_a_match():
    party = at_first_prompt(wins=2)
    show_a_break_to_one_seat(party)
    party.play()
    party.run_until(lambda: len(party[2].evening.tables) == 2)
    assert [each.name for each in party[2].evening.table.entrants] == ["p0", "p1", "p2"]


def test_one_who_declined_a_match_is_not_dealt_into_it_after_a_lost_connection():
    party = between()
    party.do(party[0], Proposal(rules={"stake": 999, "wins": 2}))
    party.run(0.1)
    party.do(party[2], SitOneOut())
    party.plays = False
    party.do(party[1], BeReady())
    party.run_until(lambda: party[0].evening.phase is Phase.PLAYING)
    party.sleep(party[2], 8)
    party.run(12)
    party.play()
    party.run_until(lambda: len(party[0].evening.tables) == 3)
    assert [entrant.name for entrant in party[0].evening.table.entrants] == ["p0", "p1"]
    assert party[2].seat.log.is_member


def test_nobody_is_said_to_be_waited_for_when_a_guest_or_a_bot_comes_in():
    party = between()
    party.run(60)
    party.arrive(party[0])
    party.arrive(party[1], run_by="p1")
    party.run(5)
    assert len(party[2].states) == 5
    assert not any(laptop.seen(events.Waiting) for laptop in party.alive)
