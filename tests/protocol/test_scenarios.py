"""Situations that break simpler designs of the log. F is a cheat; A, B and C are honest."""

import pytest
from msgspec.structs import replace

from protocol import events
from protocol.encoding import encode
from protocol.games import GAMES
from protocol.games.liars_dice.events import BidMade
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.moves import Pass
from protocol.log.chain import block_hash, signatures_of
from protocol.log.messages import (
    NO_BALLOT,
    Block,
    Body,
    Certificate,
    Kind,
    Packet,
    Posted,
    Proposal,
    Statement,
    Status,
)
from protocol.log.signing import resignation
from tests.harness.room import Peer, Room, items_in
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    cut,
    entry,
    everyone,
    faults,
    heads,
    heal,
    on_turn,
    outs,
    puppets,
    tell,
    with_a_bid,
)
from tests.sim.promises import blocks_of


def ballots(room):
    return {peer.node.replica.agreement.ballot for peer in room.alive}


def has_said(peer, kind):
    said = peer.node.replica.agreement.statements()
    return any((each.kind, each.signer) == (kind, peer.signer) for each in said)


def hold_back(peer, phase):
    peer.node.script = lambda node, body: None if node.game.referee.phase == phase else body


def test_an_entry_held_back_until_one_seat_has_timed_out_costs_that_seat_nothing():
    room = at_first_prompt("underground", 3, nodes=puppets(3), grace=6)
    a, b, f = room.peers.values()
    hold_back(f, "cup")
    everyone(room)
    room.run(3)
    room.start(b)  # which restarts its clocks, so that A times out alone
    room.run_until(lambda: has_said(a, Kind.TIMEOUT))
    assert not has_said(b, Kind.TIMEOUT)
    f.node.script = None
    room.run(1)
    assert a.prompt.moves == ("reroll",)
    assert outs(a) == {}
    assert len(heads(room)) == 1


def test_stalling_over_a_bad_roll_and_returning_leaves_the_same_roll():
    undisturbed = at_first_prompt("liars-dice", 3, seed=4, grace=6)
    room = Room("liars-dice", 3, seed=4, nodes=puppets(3), grace=6)
    room.run(0)
    hold_back(room.peers[2], "roll-open")
    room.run(5)
    assert not room.peers[0].seen(events.Round)
    room.peers[2].node.script = None
    room.run(1)
    for signer, peer in room.peers.items():
        assert peer.seen(events.Round) == undisturbed.peers[signer].seen(events.Round) != []


def test_a_second_entry_for_a_final_step_names_its_signer_and_changes_nothing():
    room = at_first_prompt("underground", 3)
    a, b, f = room.peers.values()
    second = entry(f.node, b"something else")
    everyone(room)
    before = blocks_of(a)
    tell(room, f, [b], second)
    room.run(1)
    assert blocks_of(a)[: len(before)] == before == blocks_of(b)[: len(before)]
    assert outs(a) == outs(b) == {f.seat: "fault"}
    assert faults(room.audit(a)) == {(f.seat, "double-sign")}


def test_endless_timeouts_and_ballot_numbers_open_no_ballot():
    room = at_first_prompt("liars-dice", 3)
    a, b, f = room.peers.values()
    position, pen = f.node.game.position, f.node.replica.pen
    room.run(1)  # what has been accepted is saved with the next Status
    held = len(a.saved.scratch)
    for ballot in range(200):
        tell(room, f, [a, b], position.statement(pen, Kind.TIMEOUT, ballot))
        tell(room, f, [a, b], position.statement(pen, Kind.VOTE, ballot + 1, bytes(32)))
    room.run(5)
    assert ballots(room) == {0}
    assert len(a.saved.scratch) == held + 1  # the one Timeout for the ballot that is open


def knock_out(room):
    """With one die each, a showdown knocks its loser out. Returns that peer."""
    bidder = on_turn(room)
    act(room, bidder, Bid(1, 1))
    watcher = on_turn(room)
    known = len(watcher.seen(events.Out))
    room.play(watcher, Bluff())
    room.run_until(lambda: len(watcher.seen(events.Out)) > known)
    return room.seat(watcher.seen(events.Out)[-1].seat)


def test_a_knock_out_and_a_crash_at_one_moment_leave_the_rest_playing():
    room = at_first_prompt("liars-dice", 4, dice=1, grace=2)
    loser = knock_out(room)
    crashed = next(peer for peer in room.alive if peer is not loser)
    room.kill(crashed)
    end = room.finish()
    assert outs(loser)[crashed.seat] == "absent"
    assert len(end.winners) == 1
    assert len(heads(room)) == 1


def test_two_witnesses_who_vanish_together_leave_the_two_players_playing():
    room = at_first_prompt("liars-dice", 4, dice=1, grace=30)
    witnesses = []
    for _ in range(2):
        witnesses.append(knock_out(room))
        room.run(0.1)
    for witness in witnesses:
        room.kill(witness)
    started = room.now
    assert room.finish().reason == "last-seat"
    assert room.now - started < 15  # they are not owed a player's grace
    assert (room.audit().verdict, room.audit().absent) == ("clean", ())


def test_a_witness_lets_the_last_two_vote_out_one_who_walks_away():
    room = at_first_prompt("liars-dice", 3, dice=1, grace=2)
    witness = knock_out(room)
    room.run(0.1)
    walker, stayer = (peer for peer in room.alive if peer is not witness)
    room.kill(walker)
    assert room.finish().winners == (stayer.seat,)


@pytest.mark.parametrize("commit_delay", [0, 1.7])
def test_a_leader_with_two_votes_and_matching_commits_gets_one_block_and_is_named(commit_delay):
    room = at_first_prompt("underground", 3, grace=6)
    position = room.peers[0].node.game.position
    f = room.peers[position.members.leader(position.step, 1)]
    a, b = (peer for peer in room.alive if peer is not f)
    pen, own = f.node.replica.pen, entry(f.node, b"").entry
    room.kill(f)
    everyone(room)
    room.run_until(lambda: ballots(room) == {1})
    room.run(1.5)
    honest = list(a.node.replica.agreement.entries.values())
    for dupe, entries in ((a, honest), (b, [*honest, own])):
        in_order = tuple(sorted(entries, key=lambda each: each.signer))
        block = Block(position.step, position.parent, in_order, (), ())
        subject = block_hash(position.table, block)
        vote = position.statement(pen, Kind.VOTE, 1, subject, NO_BALLOT)
        commit = position.statement(pen, Kind.COMMIT, 1, subject)
        tell(room, f, [dupe], Proposal(vote, block))
        room.at(room.now + commit_delay, tell, room, f, [dupe], commit)
    room.run(0.0015)
    assert len({peer.node.replica.agreement.certified[1].hash for peer in (a, b)}) == 2
    room.run(5)
    room.finish()
    assert len(heads(room)) == 1
    assert (f.seat, "double-sign") in faults(room.audit(a))
    assert {seat for seat, _ in faults(room.audit(a, b))} == {f.seat}


def test_a_friends_resignation_does_not_excuse_a_missing_share():
    room = Room("liars-dice", 4, nodes=puppets(4))
    room.run(0)
    a, _, f, friend = room.peers.values()
    notice = friend.node.replica.pen.sign(resignation(room.signed.table.id, friend.signer))
    f.node.script = lambda node, body: (
        Body(None, (notice,)) if node.game.referee.phase == "roll-open" else body
    )
    room.run(1)
    assert outs(a) == {f.seat: "fault", friend.seat: "resigned"}
    assert faults(room.audit(a)) == {(f.seat, "invalid-entry")}


@pytest.mark.parametrize("last_words", [Posted, Statement])
def test_a_seat_that_dies_having_reached_one_peer_leaves_one_block(last_words):
    room = at_first_prompt("underground", 4, grace=2)
    a, *_, dying = room.peers.values()
    step = a.node.game.position.step
    cut(
        room,
        lambda sender, receiver, items: (
            sender == dying.signer
            and receiver != a.signer
            and any(isinstance(item, last_words) for item in items)
        ),
    )
    for peer in room.alive:
        room.play(peer, Pass(()))
    if last_words is Statement:
        room.run_until(lambda: has_said(dying, Kind.COMMIT))
    room.kill(dying)
    room.finish()
    assert len(heads(room)) == 1
    assert len(blocks_of(a)[step].entries) == 4


@pytest.mark.parametrize("game", GAMES)
def test_a_lan_that_is_down_for_longer_than_turn_removes_nobody(game):
    room = at_first_prompt(game, 4, turn=10, grace=2)
    cut(room, lambda *_: True)
    room.run(60)
    assert all(peer.seen(events.Waiting)[-1].paused for peer in room.alive)
    heal(room)
    room.finish()
    assert not any({"absent", "fault"} & set(outs(peer).values()) for peer in room.alive)


def forked_room(game):
    """F runs twice: once for A and once for B, who are cut off from each other."""
    room = at_first_prompt(game, 3, grace=2)
    a, b, f = room.peers.values()
    twin = Peer(f.signer, f.keys, f.node_type)
    twin.saved.keep, twin.saved.scratch = list(f.saved.keep), list(f.saved.scratch)
    facing = {(a, f.signer): f, (f, a.signer): a, (b, f.signer): twin, (twin, b.signer): b}
    deliver = room.deliver

    def split(peer, batch):
        sends, batch.send = batch.send, []
        for receiver, packet in sends:
            if target := facing.get((peer, receiver)):
                room.at(room.now + room.LATENCY, room._arrive, peer.signer, target, packet)
        deliver(peer, batch)

    room.deliver = split
    room.start(twin)
    room.finish()
    return room


@pytest.mark.parametrize("game", GAMES)
def test_the_two_records_of_a_fork_name_the_seat_that_voted_with_both(game):
    room = forked_room(game)
    a, b, f = room.peers.values()
    assert a.end.head != b.end.head
    assert not room.audit(a).faults and not room.audit(b).faults
    both = room.audit(a, b)
    assert faults(both) == {(f.seat, "double-sign")}
    assert (both.verdict, both.winners, both.absent) == ("faults", (), ())


def test_a_sole_winner_cannot_add_a_block_after_the_last():
    room = at_first_prompt("liars-dice", 2, dice=1)
    winner = room.seat(room.finish().winners[0])
    loser = next(peer for peer in room.alive if peer is not winner)
    position, pen = winner.node.game.position, winner.node.replica.pen
    block = Block(position.step, position.parent, (entry(winner.node, b"").entry,), (), ())
    subject = block_hash(position.table, block)
    vote, commit = (position.statement(pen, kind, 1, subject) for kind in (Kind.VOTE, Kind.COMMIT))
    certificate = Certificate(1, NO_BALLOT, signatures_of([vote]))
    extra = replace(block, certificates=(certificate,), commits=signatures_of([commit]))
    position.check_final(extra)
    tell(room, winner, [loser], Proposal(vote, block), extra)
    room.run(1)
    assert room.audit(loser).verdict == "clean"


def test_an_unreadable_entry_from_the_seat_on_turn_does_not_hold_up_the_table():
    room, bidder, cheat = with_a_bid(4, turn=0)
    cheat.node.replica.publish(
        cheat.node.game.position.post(cheat.node.replica.pen, b"?"), room.now
    )
    room.run(1)
    assert outs(bidder) == {cheat.seat: "fault"}


def test_a_packet_full_of_statuses_is_answered_once():
    room = at_first_prompt("liars-dice", 3)
    a, _, f = room.peers.values()
    behind = encode(Status(0, bytes(32), b"", NO_BALLOT, (), (), False))
    a.node.receive(f.signer, encode(Packet(room.signed.table.id, (behind,) * 200)), room.now)
    assert [items_in(packet) for _, packet in a.node.take().send] == [blocks_of(a)]


def test_nothing_is_forwarded_among_seats_that_all_reach_each_other():
    room, relayed = Room("underground", 5), []

    def note(sender, _, items):
        relayed.extend(i for i in items if isinstance(i, Posted) and i.entry.signer != sender)

    cut(room, note)
    room.run(0.1)
    assert all(peer.prompt for peer in room.alive)
    # The first Statuses cross the first Entries in flight, so those are sent again.
    assert [posted for posted in relayed if posted.step > 0] == []


def test_two_seats_that_cannot_reach_each_other_are_relayed_at_once():
    room, _, player = with_a_bid(4, turn=0, grace=2)
    deaf = {player.signer, after(room, player).signer}
    cut(room, lambda sender, receiver, _: {sender, receiver} == deaf)
    room.run(30)
    assert not any(peer.seen(events.Waiting) for peer in room.alive)
    room.play(player, Bid(2, 2))
    room.run(12 * room.LATENCY)
    assert all(len(peer.seen(BidMade)) == 2 for peer in room.alive)
    room.finish()
    room.run(0.5)
    assert all(peer.node.done for peer in room.alive)
