"""Pieces that the scenario tests are written with."""

from protocol import events
from protocol.encoding import encode
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.journal import Saved
from protocol.log.messages import Body, Packet
from protocol.seat.node import Node
from tests.harness.room import Room, items_in


def at_first_prompt(game, seats, **options):
    room = Room(game, seats, **options)
    room.run(0.1)
    assert any(peer.prompt for peer in room.alive)
    return room


def referee(room):
    return room.alive[0].node.game.referee


def on_turn(room):
    return room.seat(referee(room).bidding.turn)


def after(room, peer, places=1):
    """The peer so many places to the left, among those still in."""
    players = referee(room).players
    return room.seat(players[(players.index(peer.seat) + places) % len(players)])


def act(room, peer, move):
    room.play(peer, move)
    room.run(0.1)


def with_a_bid(seats, bid=Bid(1, 2), **options):  # noqa: B008
    """A game of Liar's Dice, with the bidder and the seat that is now on turn."""
    room = at_first_prompt("liars-dice", seats, **options)
    bidder = on_turn(room)
    act(room, bidder, bid)
    return room, bidder, on_turn(room)


def everyone(room, moves=None):
    """Answers this step's Underground prompts: by seat from `moves`, or else with no dice."""
    for peer in [peer for peer in room.alive if peer.prompt]:
        idle = Pass(()) if isinstance(peer.prompt, PassPrompt) else Reroll(())
        room.play(peer, (moves or {}).get(peer.seat, idle))
    room.run(0.1)


def outs(peer):
    return {event.seat: event.reason for event in peer.seen(events.Out)}


def heads(room):
    return {peer.node.game.position.parent for peer in room.alive}


def cut(room, lost):
    """Loses every packet for which `lost(sender, receiver, items)` is true."""
    room.link = lambda sender, receiver, packet: (
        [] if lost(sender, receiver, items_in(packet)) else [room.LATENCY]
    )


def heal(room):
    cut(room, lambda *_: False)


def cuttable_disk(peer):
    """What a power cut would leave of the peer's journal, kept up to date from now on."""
    synced, add = Saved(list(peer.saved.keep), peer.saved.scratch), peer.saved.add

    def saving(batch):
        add(batch)
        if batch.must_sync and (batch.keep or batch.scratch):
            synced.keep, synced.scratch = list(peer.saved.keep), peer.saved.scratch

    peer.saved.add = saving
    return synced


def tell(room, sender, receivers, *items):
    """Sends items in a peer's name, past its own node and the test's network."""
    packet = encode(Packet(room.signed.table.id, tuple(map(encode, items))))
    for receiver in receivers:
        room.at(room.now + room.LATENCY, room._arrive, sender.signer, receiver, packet)


def entry(node, move, *notices):
    return node.game.position.post(node.replica.pen, encode(Body(move, notices)))


class Puppet(Node):
    """Honest, but for `script(node, body)`, which may replace an Entry's body or hold it back."""

    script = None

    def post(self, body, now):
        body = self.script(self, body) if self.script else body
        return body is not None and super().post(body, now)


def puppets(seats):
    return dict.fromkeys(range(seats), Puppet)


def rewrite(peer, phase, move):
    """Makes a puppet sign `move(node, honest_move)` in every step of this phase."""
    peer.node.script = lambda node, body: (
        Body(move(node, body.move), body.notices) if node.game.referee.phase == phase else body
    )


def faults(verdict):
    return {(fault.seat, fault.kind) for fault in verdict.faults}


def start(seats=3, **options):
    """Underground Movement, among puppets."""
    return at_first_prompt("underground", seats, nodes=puppets(seats), **options)


def in_round_two(seats=3, **options):
    room = start(seats, **options)
    everyone(room)
    everyone(room)
    return room


def hand(room, seat):
    return room.seat(seat).node._player.hand.dice


FOUR_TWOS, FOUR_SIXES, MIXED = (2, 2, 2, 2, 5), (1, 6, 6, 6, 6), (1, 2, 3, 4, 6)
