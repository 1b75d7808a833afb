"""Version 2's overlapping steps on real nodes: a move is shown a step before its block."""

import pytest

from protocol import events
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.moves import Reroll
from protocol.log.messages import Posted
from tests.harness.room import items_in
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    cut,
    cuttable_disk,
    everyone,
    heads,
    heal,
    on_turn,
    outs,
    puppets,
    referee,
    with_a_bid,
)


def step(room):
    return room.alive[0].node.game.position.step


def bids(peer):
    return [(bid.amount, bid.face) for bid in peer.seen(BidMade)]


def keeps_its_key(mover):
    """So that only its next Entry can open its move."""
    mover.node.replica.pieces = None


def count_syncs(peer):
    """A list that grows by one for each of the peer's syncs."""
    syncs, add = [], peer.saved.add

    def counting(batch):
        syncs.extend([batch] * (batch.must_sync and bool(batch.keep or batch.scratch)))
        add(batch)

    peer.saved.add = counting
    return syncs


@pytest.mark.parametrize(
    ("seats", "rules"), [(2, {}), (4, {}), (4, {"out_of_turn": "off"}), (4, {"version": 1})]
)
def test_what_a_bid_costs(seats, rules):
    room, bidder, _ = with_a_bid(seats, **rules)
    first, syncs = step(room), count_syncs(bidder)
    for amount in range(2, 10):
        act(room, on_turn(room), Bid(amount, 2))
    steps = 16 if "version" in rules else 8
    assert step(room) - first == steps and steps <= len(syncs) <= steps + 8
    assert all(len(bids(peer)) == 9 for peer in room.alive)


def test_a_call_its_showdown_and_the_next_deal_take_two_steps():
    room, _, caller = with_a_bid(4)
    first = step(room)
    act(room, caller, Bluff())
    assert step(room) == first + 2 and caller.seen(events.Round)[-1].round == 2


def test_a_round_of_underground_movement_takes_nine_syncs_at_most():
    room = at_first_prompt("underground", 4, dice=10)
    syncs = count_syncs(room.peers[0])
    everyone(room)
    everyone(room)
    assert room.peers[0].prompt.round == 2 and 6 <= len(syncs) <= 9


def test_both_versions_tell_the_same_events_in_the_same_order():
    def told(version):
        room, _, mover = with_a_bid(3, version=version)
        act(room, mover, Bid(2, 2))
        act(room, on_turn(room), Bid(15, 6))
        act(room, on_turn(room), Bluff())
        seen = (event for event in mover.events if not isinstance(event, events.Turn))
        return [(type(e), getattr(e, "why", None), getattr(e, "turn", None)) for e in seen]

    assert told(1) == told(2)


def test_a_spectator_is_shown_a_bid_while_the_next_player_thinks():
    room, _, mover = with_a_bid(3)
    early = room.add_spectator()
    room.run(1)
    act(room, mover, Bid(2, 2))
    assert bids(early) == [(1, 2), (2, 2)]
    late = room.add_spectator()
    room.run(1)
    assert bids(late) == bids(early)
    act(room, on_turn(room), Bid(3, 2))
    assert bids(early) == bids(late) == [(1, 2), (2, 2), (3, 2)]


def test_the_next_player_has_its_whole_turn_however_late_the_opening_comes():
    room, _, mover = with_a_bid(3, nodes=puppets(3), turn=10, grace=6)
    following, opens_at = after(room, mover), room.now + 5
    keeps_its_key(mover)
    mover.node.script = lambda node, body: (
        None if node.game.referee.sealed_turn and room.now < opens_at else body
    )
    act(room, mover, Bid(2, 2))
    room.run(14)
    assert following.prompt.turn and following.prompt.bid == (2, 2) and not outs(following)
    room.run(2)
    assert bids(mover)[-1] == (2, 3) and not outs(following)


def test_a_bystander_that_had_given_up_on_an_opening_is_told_that_its_call_was_too_late():
    room, bystander, mover = with_a_bid(3, grace=6)
    following, opens_at = after(room, mover), room.now + 6.1
    keeps_its_key(mover)

    def is_lost(_, receiver, items):
        is_opening = any(isinstance(i, Posted) and i.step > sealing for i in items)
        return is_opening and receiver == bystander.signer and room.now < opens_at

    sealing = step(room)
    cut(room, is_lost)
    act(room, mover, Bid(2, 2))
    room.run(8)
    act(room, bystander, Bluff())
    act(room, following, Bid(3, 2))
    assert "too late" in bystander.seen(events.Error)[0].message
    assert bids(bystander)[-1] == (3, 2) and not outs(bystander)


def dies_after_opening_to(room, mover, told):
    keeps_its_key(mover)
    sealing = step(room)

    def is_lost(sender, receiver, items):
        is_opening = any(isinstance(item, Posted) and item.step > sealing for item in items)
        return is_opening and (sender != mover.signer or receiver not in told)

    cut(room, is_lost)
    act(room, mover, Bid(2, 2))
    room.kill(mover)
    heal(room)


def test_a_mover_that_dies_before_it_opens_is_absent_and_the_dice_are_rolled_again():
    room, bidder, mover = with_a_bid(4, grace=2)
    dies_after_opening_to(room, mover, ())
    room.run(8)
    assert outs(bidder) == {mover.seat: "absent"} and bids(bidder) == [(1, 2)]
    assert bidder.seen(events.Round)[-1].round == 2 and not room.audit().faults


def test_dice_shown_for_a_call_that_the_majority_never_saw_are_thrown_again_at_once():
    room, bidder, mover = with_a_bid(5, grace=2)
    shower, sealing = after(room, mover), step(room)
    apart = {mover.signer, shower.signer}

    def is_lost(sender, receiver, _):
        is_opening = room.peers[sender].node.game.position.step > sealing
        return is_opening and (sender in apart) != (receiver in apart)

    cut(room, is_lost)
    act(room, mover, Bluff())
    assert shower.node.game.referee.phase == "showdown"
    room.run(10)
    assert outs(bidder) == {mover.seat: "absent", shower.seat: "absent"}
    assert bidder.seen(events.Round)[-1].round == 2 and not bidder.seen(Showdown)


def test_a_bid_that_reached_one_seat_reaches_all_and_can_be_called_after_its_maker_died():
    room, bidder, mover = with_a_bid(4, grace=2)
    dies_after_opening_to(room, mover, [bidder.signer])
    room.run(1)
    assert all(bids(peer) == [(1, 2), (2, 2)] for peer in room.alive)
    room.play(bidder, Bluff())
    room.run(8)
    called = referee(room).deals[0].called
    assert (called.caller, called.bid) == (bidder.seat, Bid(2, 2)) and len(heads(room)) == 1


@pytest.mark.parametrize("by_pieces", [True, False])
@pytest.mark.parametrize("places", range(3))
def test_a_seat_that_resumes_after_an_early_bid_is_told_it_once_and_asked_again(places, by_pieces):
    room, _, mover = with_a_bid(3)
    if not by_pieces:
        keeps_its_key(mover)
    peer = after(room, mover, places)
    act(room, mover, Bid(2, 2))
    prompt, peer.events[:] = peer.prompt, []
    room.start(peer)
    assert peer.prompt == prompt
    room.run(1)
    recapped = [bid for recap in peer.seen(events.Recap) for bid in recap.events]
    assert len(recapped) == 2 and not peer.seen(BidMade) and peer.prompt == prompt
    act(room, on_turn(room), Bluff())
    assert peer.seen(Showdown)[0].amount == 2


@pytest.mark.parametrize("by_pieces", [True, False])
def test_an_answer_to_an_early_prompt_outlives_a_restart(by_pieces):
    room, _, mover = with_a_bid(3)
    if not by_pieces:
        keeps_its_key(mover)
    act(room, mover, Bid(2, 2))
    peer = on_turn(room)
    cut(room, lambda *_: True)
    act(room, peer, Bid(3, 2))
    peer.events.clear()
    room.start(peer)
    heal(room)
    room.run(1)
    assert not peer.seen(events.Prompt | events.Error) and bids(mover)[-1] == (3, 2)


def test_a_next_player_that_feigns_ignorance_is_asked_again_once():
    room, bidder, mover = with_a_bid(3, nodes=puppets(3))
    cheat = after(room, mover)
    act(room, mover, Bid(2, 2))
    cheat.node.script = lambda node, body: type(body)(b"", ())
    act(room, cheat, Bid(3, 2))
    assert outs(bidder) == {cheat.seat: "fault"} and bids(bidder) == [(1, 2), (2, 2)]


def test_a_seat_that_loses_its_last_die_cannot_change_the_next_deal_by_walking_out():
    def next_hands(walks_out):
        room, loser, caller = with_a_bid(3, Bid(3, 6), nodes=puppets(3), dice=1, grace=1, seed=1)
        if walks_out:
            loser.node.script = lambda n, body: None if n.game.referee.previewed else body
        act(room, caller, Bluff())
        room.run(5)
        assert outs(caller) == {loser.seat: "absent" if walks_out else "no-dice-left"}
        return referee(room).roll.beacon

    assert next_hands(True) == next_hands(False)


def test_a_power_cut_and_a_notice_do_not_change_an_entry_that_was_never_synced():
    room = at_first_prompt("underground", 3)
    everyone(room)
    victim, leaver, _ = room.peers.values()
    synced, signed = cuttable_disk(victim), set()

    def link(sender, _, packet):
        posts = [i for i in items_in(packet) if isinstance(i, Posted) and i.step == opening]
        signed.update(post for post in posts if post.entry.signer == victim.signer)
        return [] if posts and is_cut else [room.LATENCY]

    room.link, opening, is_cut = link, step(room) + 1, True
    everyone(room, {0: Reroll(())})
    room.run(0.5)
    assert len(signed) == 1 and synced != victim.saved
    victim.saved = synced
    room.command(leaver, "resign")
    room.start(victim)
    victim.node.replica.offer(leaver.node.replica.board.notices[leaver.signer])
    room.run(1)
    is_cut = False
    room.finish()
    assert len(signed) == 1 and not room.audit().faults
