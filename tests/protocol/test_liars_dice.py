"""Liar's Dice as it is played over the log."""

import pytest

from protocol import events
from protocol.encoding import encode
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.steps import CALL_BLUFF, ClearMove, Quote, SealedMove
from protocol.games.underground.moves import Pass
from tests.harness.room import Room
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    entry,
    faults,
    on_turn,
    outs,
    puppets,
    referee,
    rewrite,
    with_a_bid,
)


def hands(room):
    return [room.seat(seat).seen(events.Round)[-1].dice for seat in range(len(room.peers))]


def commonest(room):
    dice = [die for hand in hands(room) for die in hand]
    face = max(dice, key=dice.count)
    return dice.count(face), face


@pytest.mark.parametrize(
    ("call", "excess", "bidder_loses"),
    [
        (Bluff(), 1, True),
        (Bluff(), 0, False),
        (Bluff(), -1, False),
        (SpotOn(), 1, False),
        (SpotOn(), 0, True),
        (SpotOn(), -1, False),
    ],
)
def test_a_call_shows_all_dice_costs_one_and_its_winner_opens(call, excess, bidder_loses):
    room = at_first_prompt("liars-dice", 3)
    dealt, (count, face), bidder = hands(room), commonest(room), on_turn(room)
    act(room, bidder, Bid(count + excess, face))
    caller = on_turn(room)
    assert caller is after(room, bidder)
    act(room, caller, call)
    loser, winner = (bidder, caller) if bidder_loses else (caller, bidder)
    for peer in room.alive:
        showdown, following = peer.seen(Showdown)[0], peer.seen(events.Round)[1]
        assert (list(showdown.dice), showdown.count, showdown.loser) == (dealt, count, loser.seat)
        assert following.counts == tuple(5 - (seat == loser.seat) for seat in range(3))
        assert (following.opener, len(following.dice)) == (winner.seat, 5 - (peer is loser))


def test_a_wild_face_counts_at_the_showdown():
    room, _, caller = with_a_bid(3, Bid(1, 4), wild=1, dice=10)
    dice = [die for hand in hands(room) for die in hand]
    act(room, caller, Bluff())
    assert caller.seen(Showdown)[0].count == dice.count(4) + dice.count(1) > dice.count(4)


@pytest.mark.parametrize("move", [Bid(2, 2), Bluff(), SpotOn()])
def test_a_bluff_out_of_turn_beats_any_move_made_at_the_same_time(move):
    room, _, player = with_a_bid(4)
    heckler = after(room, player, 2)
    assert (heckler.prompt.turn, heckler.prompt.moves) == (False, ("bluff",))
    room.play(player, move)
    act(room, heckler, Bluff())
    showdown = player.seen(Showdown)[0]
    assert (showdown.call, showdown.caller, showdown.amount) == ("bluff", heckler.seat, 1)
    assert len(player.seen(BidMade)) == 1


def test_among_several_out_of_turn_the_first_to_the_left_of_the_turn_calls():
    room, _, player = with_a_bid(5)
    room.play(after(room, player, 3), Bluff())
    act(room, after(room, player, 2), Bluff())
    assert player.seen(Showdown)[0].caller == (player.seat + 2) % 5


def test_only_the_first_call_counts():
    room, _, player = with_a_bid(4)
    first, second = after(room, player, 2), after(room, player, 1)
    room.play(first, Bluff())
    room.run(room.LATENCY)
    act(room, second, Bluff())
    assert [each.caller for each in player.seen(Showdown)] == [first.seat]
    assert "too late" in second.seen(events.Error)[0].message


@pytest.mark.parametrize("delay", [1, 100])
def test_a_call_never_lands_on_a_raised_bid(delay):
    room, _, player = with_a_bid(4)
    heckler = after(room, player, 2)
    stale = heckler.prompt.id
    room.play(player, Bid(9, 6))
    room.run(delay * room.LATENCY)
    room.command(heckler, "play", stale, Bluff())
    room.run(0.1)
    assert heckler.seen(events.Error)[0].id == stale
    assert heckler.prompt.bid == (9, 6)
    assert not heckler.seen(Showdown)


def test_nobody_is_offered_a_call_without_a_bid_or_on_their_own():
    room = at_first_prompt("liars-dice", 3)
    opener = on_turn(room)
    assert [peer for peer in room.alive if peer.prompt] == [opener]
    assert opener.prompt.moves == ("bid",)
    act(room, opener, Bid(1, 1))
    assert opener.prompt is None


def test_with_out_of_turn_off_only_the_player_on_turn_is_asked():
    room, _, player = with_a_bid(4, out_of_turn="off", spot_on="off")
    assert [peer.prompt.moves for peer in room.alive if peer.prompt] == [("bid", "bluff")]
    assert player.prompt


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Bid(11, 2), "only 10 dice on the table; the lowest legal bid is 2×6"),
        (Bid(2, 4), "does not raise 2×5; the lowest legal bid is 2×6"),
        (Bid(3, 10**30), "a face is 1 to 6"),
        (Pass(()), "the moves of Liar's Dice"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason_and_the_prompt_stays_open(move, reason):
    room, _, player = with_a_bid(2, Bid(2, 5))
    act(room, player, move)
    assert reason in player.seen(events.Error)[0].message
    act(room, player, Bid(3, 3))
    assert player.seen(BidMade)[-1].amount == 3


@pytest.mark.parametrize("opener_leaves", [False, True])
def test_a_round_is_rolled_again_when_a_player_leaves(opener_leaves):
    room, opener, player = with_a_bid(4)
    leaver = opener if opener_leaves else after(room, player)
    room.command(leaver, "resign")
    room.run(0.1)
    again = player.seen(events.Round)[-1]
    assert (again.round, again.counts[leaver.seat], sum(again.counts)) == (2, 0, 15)
    assert again.opener == (player if opener_leaves else opener).seat


@pytest.mark.parametrize("could_matter", [False, True])
def test_a_call_is_settled_without_missing_dice_only_if_they_could_not_matter(could_matter):
    room = at_first_prompt("liars-dice", 4, nodes=puppets(4), grace=2)
    bidder = on_turn(room)
    caller, hider = after(room, bidder), after(room, bidder, 2)
    shown = [die for seat, hand in enumerate(hands(room)) if seat != hider.seat for die in hand]
    face = max(shown, key=shown.count)
    hider.node.script = lambda node, body: None if node.game.referee.phase == "showdown" else body
    act(room, bidder, Bid(shown.count(face) + could_matter, face))
    act(room, caller, Bluff())
    room.run(8)
    assert outs(caller) == {hider.seat: "absent"}
    losers = [each.loser for each in caller.seen(Showdown)]
    assert losers == ([] if could_matter else [caller.seat])
    assert sum(caller.seen(events.Round)[-1].counts) == 14 + could_matter


def test_a_witness_who_leaves_rerolls_nothing():
    room, _, caller = with_a_bid(4, dice=1)
    act(room, caller, Bluff())
    witness = room.seat(caller.seen(Showdown)[0].loser)
    player = on_turn(room)
    prompt = player.prompt
    room.command(witness, "resign")
    room.run(0.1)
    assert witness.node.ending.resigned
    assert player.prompt is prompt
    assert outs(player) == {witness.seat: "no-dice-left"}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("seats", [2, 3])
def test_an_illegal_bid_that_is_signed_is_a_fault(seats, version):
    room, _, cheat = with_a_bid(seats, nodes=puppets(seats), version=version)
    is_clear = (seats, version) == (2, 2)
    too_many = bytes((1, 16, 2))
    move = SealedMove(cheat.node._player.seal("move", too_many))
    rewrite(cheat, "turn", lambda *_: encode(ClearMove(too_many) if is_clear else move))
    act(room, cheat, Bid(2, 1))
    assert faults(room.audit()) == {(cheat.seat, "illegal-move")}


def test_the_seat_on_turn_cannot_yield_without_a_call():
    room, _, cheat = with_a_bid(3, nodes=puppets(3))
    not_a_call = entry(after(room, cheat).node, b"").entry
    rewrite(cheat, "turn", lambda *_: encode(Quote(not_a_call)))
    act(room, cheat, Bluff())
    assert faults(room.audit()) == {(cheat.seat, "invalid-entry")}


def test_friends_cannot_stall_by_quoting_a_call_that_is_then_withdrawn():
    room, _, cheat = with_a_bid(5, nodes=puppets(5))
    friend = after(room, cheat)
    private_call = entry(friend.node, CALL_BLUFF).entry
    rewrite(cheat, "turn", lambda *_: encode(Quote(private_call)))
    act(room, cheat, Bluff())
    assert faults(room.audit()) == {(friend.seat, "double-sign")}


@pytest.mark.parametrize("seed", range(6))
def test_dice_are_conserved_and_only_seats_with_dice_act(seed):
    room = Room("liars-dice", 2 + seed % 3, seed=seed, dice=2)
    end = room.finish()
    counts = [2] * len(room.peers)
    for event in room.peers[0].events:
        if isinstance(event, events.Round):
            assert list(event.counts) == counts and counts[event.opener]
        elif isinstance(event, BidMade):
            assert counts[event.seat]
        elif isinstance(event, Showdown):
            assert [len(hand) for hand in event.dice] == counts
            counts[event.loser] -= 1
    assert end.winners == tuple(seat for seat, count in enumerate(counts) if count)
    assert len(referee(room).gone) == len(counts) - 1
