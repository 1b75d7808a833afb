"""A sealed bid is shown with its own block, and no sooner, when its key comes in pieces."""

import pytest

from protocol import events
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.log.messages import KeyPiece, Kind, Statement, WholeKey
from tests.harness.room import items_in
from tests.protocol.scripts import act, after, outs, puppets, referee, tell, with_a_bid


def step(room):
    return room.alive[0].node.game.position.step


def last_bid(peer):
    bid = peer.seen(BidMade)[-1]
    return bid.amount, bid.face


def tap(room):
    """Every packet that holds a piece, from now on, as its sender, receiver and items."""
    heard = []

    def link(sender, receiver, packet):
        if KeyPiece in map(type, items := items_in(packet)):
            heard.append((sender, receiver, items))
        return [room.LATENCY]

    room.link = link
    return heard


def releases(heard):
    return [
        (sender, items)
        for sender, _, items in heard
        if any(type(item) is KeyPiece and item.holder == sender for item in items)
    ]


@pytest.mark.parametrize("seats", [3, 4, 8])
def test_a_sealed_bid_is_shown_after_three_hops(seats):
    room, _, mover = with_a_bid(seats)
    for amount in (2, 3):  # the second is sealed in the step that opens the first
        room.play(mover, Bid(amount, 2))
        room.run(2.5 * room.LATENCY)
        assert all(last_bid(peer) == (amount - 1, 2) for peer in room.alive)
        room.run(room.LATENCY)
        assert all(last_bid(peer) == (amount, 2) for peer in room.alive)
        room.run(0.1)
        mover = after(room, mover)


def test_an_answer_at_once_is_shown_as_soon_as_the_bid_before_it():
    room, _, mover = with_a_bid(3)
    room.play(mover, Bid(2, 2))
    room.run(3.1 * room.LATENCY)
    room.play(after(room, mover), Bid(3, 2))
    room.run(3.1 * room.LATENCY)
    assert all(last_bid(peer) == (3, 2) for peer in room.alive)


def test_a_piece_goes_to_its_holder_alone_and_is_sent_on_only_with_a_commit():
    room, _, mover = with_a_bid(4)
    spectator = room.add_spectator()
    room.run(1)
    heard = tap(room)
    act(room, mover, Bid(2, 2))
    for sender, receiver, items in heard:
        assert receiver in room.peers and receiver != spectator.signer
        assert all(i.holder in (sender, receiver) for i in items if type(i) is KeyPiece)
    assert len(releases(heard)) == 4 * 3
    for _, items in releases(heard):
        assert any(type(item) is Statement and item.kind == Kind.COMMIT for item in items)


def test_a_move_that_a_call_beats_stays_sealed():
    room, _, mover = with_a_bid(4)
    heard, caller = tap(room), after(room, mover)
    room.play(mover, Bid(2, 2))
    act(room, caller, Bluff())
    assert mover.seen(Showdown)[0].amount == 1 and heard and not releases(heard)


def test_a_move_stays_sealed_in_a_block_that_removes_somebody():
    room, _, mover = with_a_bid(4)
    heard, leaver = tap(room), after(room, mover)
    room.play(mover, Bid(2, 2))
    room.command(leaver, "resign")
    room.run(1)
    assert outs(mover) == {leaver.seat: "resigned"} and heard and not releases(heard)


def test_a_false_piece_only_delays_the_bid_until_its_makers_entry():
    room, liar, mover = with_a_bid(3)
    victim = after(room, mover)
    liar.node.replica.pieces = None
    tell(room, liar, [victim], KeyPiece(step(room), liar.signer, bytes(32)))
    room.play(mover, Bid(2, 2))
    room.run(3.5 * room.LATENCY)
    assert last_bid(victim) == (1, 2)
    room.run(room.LATENCY)
    assert last_bid(victim) == (2, 2) and victim.prompt.turn and not outs(victim)


def test_a_piece_from_a_seat_that_is_not_on_turn_does_not_displace_the_true_one():
    room, liar, mover = with_a_bid(3)
    victim = after(room, mover)
    room.play(mover, Bid(2, 2))
    tell(room, liar, [victim], KeyPiece(step(room), victim.signer, bytes(32)))
    room.run(3.5 * room.LATENCY)
    assert all(last_bid(peer) == (2, 2) for peer in room.alive)


def test_pieces_for_other_steps_are_not_kept():
    room, liar, victim = with_a_bid(3)
    flood = [KeyPiece(number, liar.signer, bytes(32)) for number in range(200)]
    tell(room, liar, [victim], *flood)
    room.run(0.1)
    assert len(victim.node.replica.pieces._released) <= 3


def shown_by_pieces_alone():
    room, bidder, mover = with_a_bid(4, grace=2)
    room.play(mover, Bid(2, 2))
    room.run(2.5 * room.LATENCY)
    room.kill(mover)  # after its Commit, and before the block is final
    room.run(0.1)
    assert all(last_bid(peer) == (2, 2) for peer in room.alive)
    return room, bidder, mover


def test_a_bid_whose_maker_died_after_its_commit_can_be_called():
    room, bidder, mover = shown_by_pieces_alone()
    room.play(bidder, Bluff())
    room.run(8)
    called = referee(room).deals[0].called
    assert (called.caller, called.bid) == (bidder.seat, Bid(2, 2))
    assert outs(bidder) == {mover.seat: "absent"} and not room.audit().faults


def test_its_maker_can_come_back_and_play_on():
    room, bidder, mover = shown_by_pieces_alone()
    room.start(mover)
    room.run(1)
    act(room, after(room, mover), Bid(3, 2))
    assert last_bid(mover) == last_bid(bidder) == (3, 2) and not outs(bidder)


def test_a_seat_that_resumes_before_any_entry_has_the_key_is_asked_again():
    room, _, mover = shown_by_pieces_alone()
    peer = after(room, mover)
    prompt, peer.events[:] = peer.prompt, []
    room.start(peer)
    room.start(mover)
    room.run(1)
    assert peer.prompt == prompt and len(peer.seen(events.Recap)[0].events) == 2
    assert not peer.seen(BidMade)


@pytest.mark.parametrize(("seats", "turn", "delay"), [(3, 60, 0), (4, 0, 0), (4, 60, 5.5)])
def test_a_mover_that_shows_its_bid_to_the_next_player_alone_cannot_cut_that_turn(
    seats, turn, delay
):
    room, _, mover = with_a_bid(seats, nodes=puppets(seats), turn=turn, grace=6)
    victim, spectator, sealing = after(room, mover), room.add_spectator(), step(room)
    room.run(1)
    node = mover.node
    node.script = lambda _, body: body if node.game.position.step == sealing else None

    def link(sender, receiver, packet):
        if sender != mover.signer:
            return [room.LATENCY]
        for item in items_in(packet):
            if type(item) is KeyPiece and item.holder == sender:
                room.at(room.now + delay, tell, room, mover, [victim], item)
            elif type(item) is not WholeKey:
                tell(room, mover, [room.peers[receiver]], item)
        return []

    room.link = link
    room.play(mover, Bid(2, 2))
    for _ in range(50):
        room.run(1)
        timeout = node.game.position.statement(node.replica.pen, Kind.TIMEOUT, 0)
        tell(room, mover, [peer for peer in room.alive if peer is not mover], timeout)
    assert victim.prompt.turn and victim.prompt.bid == (2, 2)
    assert all(last_bid(peer) == (2, 2) for peer in (*room.alive, spectator))


def test_a_false_whole_key_shows_nothing():
    room, liar, mover = with_a_bid(3, nodes=puppets(3))
    sealing, mover.node.replica.pieces = step(room), None
    mover.node.script = lambda node, body: body if node.game.position.step == sealing else None
    act(room, mover, Bid(2, 2))
    victim = after(room, mover)
    tell(room, liar, [victim], WholeKey(sealing + 1, bytes(32)))
    room.run(0.1)
    assert step(room) == sealing + 1 and last_bid(victim) == (1, 2)
