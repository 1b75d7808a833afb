"""The links, between meshes in one process."""

import asyncio
import secrets
import time

import pytest
import zmq
from msgspec.structs import replace
from zmq.utils import z85

from p2p.net import loop
from p2p.net.addresses import LOOPBACK, Address
from p2p.net.contacts import AddressBook, Contact, read_address_book
from p2p.net.mesh import MAX_BACKLOG, Mesh
from p2p.net.sockets import QUEUE_LENGTH, Sockets
from protocol.crypto.private import public_key
from protocol.encoding import encode
from protocol.limits import MAX_MESSAGE_BYTES
from tests.harness.local import Inbox, dead_address, linked, on_loop, reaches, until

pytestmark = pytest.mark.usefixtures("quick_beats")


def introduce(*meshes):
    for mesh in meshes:
        for other in meshes:
            mesh.admit(other.key)
            if other.contact:
                mesh.learn(other.key, other.contact)


def raw_dealer(room, target, secret, routing_id=None):
    """A modified client."""
    context = zmq.Context()
    room.stack.callback(context.destroy, 0)
    dealer = context.socket(zmq.DEALER)
    if secret:
        dealer.curve_secretkey = z85.encode(secret)
        dealer.curve_publickey = z85.encode(public_key(secret))
        dealer.curve_serverkey = z85.encode(target.key)
    if routing_id:
        dealer.routing_id = routing_id
    room.stack.callback(dealer.close, 0)
    dealer.sndtimeo = 0
    dealer.connect(f"tcp://{target.contact.links[0]}")
    return dealer


@on_loop
async def test_packets_arrive_whole_under_their_senders_key(room):
    ann, bob = room.mesh(), room.mesh()
    introduce(ann, bob)
    await linked(ann, bob)
    inbox = Inbox(bob)
    packets = [b"\x92%d" % n for n in range(200)] + [bytes(MAX_MESSAGE_BYTES)]
    while not {(ann.key, packet) for packet in packets} <= set(inbox):
        for packet in packets:
            ann.send(bob.key, packet)
        await asyncio.sleep(0.3)


@on_loop
async def test_a_send_that_swallows_the_signal_of_a_waiting_message_does_not_strand_it(room):
    server, client = (Sockets(secrets.token_bytes(32), lambda key: True) for _ in range(2))
    room.stack.callback(server.close), room.stack.callback(client.close)
    routes, received = [], []
    router = server.listen(lambda key, route, message: routes.append(route))
    port = router.bind_to_random_port("tcp://127.0.0.1")
    dealer = client.dial(server.key, received.append)
    client.connect(dealer, Address("127.0.0.1", port))
    await until(lambda: routes)
    await asyncio.sleep(0.1)
    server.send(router, b"waiting", routes[0])
    time.sleep(0.3)  # it arrives while the loop is not looking
    client.send(dealer, b"reply")
    await until(lambda: received == [b"waiting"])


@on_loop
async def test_an_exchange_needs_no_beat_to_keep_it_going(room, monkeypatch):
    """A missed edge on ZeroMQ's descriptor would stall it for good."""
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 1000)
    ann, bob = room.mesh(), room.mesh()
    introduce(ann, bob)
    await linked(ann, bob)
    rallies = []

    def returner(mesh):
        def receive(burst):
            for key, packet in burst:
                if packet == b"ball":
                    rallies.append(key)
                    mesh.send(key, packet)

        mesh.deliver_to(receive)

    returner(ann), returner(bob)
    ann.send(bob.key, b"ball")
    bob.send(ann.key, b"ball")
    await until(lambda: len(rallies) > 3000)


@on_loop
async def test_strangers_are_not_heard(room):
    ann, bob, stranger = room.mesh(), room.mesh(), room.mesh()
    introduce(ann, bob)
    stranger.admit(ann.key)
    stranger.learn(ann.key, ann.contact)
    plain = raw_dealer(room, ann, secret=None)
    plain.send(b"no CURVE")
    heard, overheard = Inbox(ann), Inbox(stranger)
    while len(heard) < 30:
        stranger.send(ann.key, b"unknown key")
        ann.send(stranger.key, b"game")
        bob.send(ann.key, b"seat")
        await asyncio.sleep(0.02)
    assert set(heard) == {(bob.key, b"seat")}
    assert not overheard


@on_loop
async def test_an_expelled_key_is_no_longer_heard_on_its_open_link(room):
    ann, bob, cy = room.mesh(), room.mesh(), room.mesh()
    introduce(ann, bob, cy)
    await linked(ann, bob, cy)
    ann.expel(cy.key)
    heard = Inbox(ann)
    while heard.count((bob.key, b"later")) < 10:
        cy.send(ann.key, b"later")
        bob.send(ann.key, b"later")
        await asyncio.sleep(0.02)
    assert (cy.key, b"later") not in heard


@on_loop
async def test_a_routing_id_is_no_identity_and_extra_frames_are_dropped(room):
    ann, bob, secret = room.mesh(), room.mesh(), secrets.token_bytes(32)
    introduce(ann, bob)
    ann.admit(public_key(secret))
    inbox = Inbox(ann)
    cheat = raw_dealer(room, ann, secret, routing_id=bob.key)
    cheat.send_multipart([b"many", bob.key, b"frames"])
    cheat.send(b"\xc1junk for gossip")
    cheat.send(b"I am Bob")
    assert await until(lambda: inbox) == [(public_key(secret), b"I am Bob")]


@on_loop
async def test_a_dial_that_was_refused_is_made_again(room):
    ann, bob = room.mesh(), room.mesh(listen=False)
    bob.admit(ann.key)
    bob.learn(ann.key, ann.contact)
    await asyncio.sleep(0.5)
    ann.admit(bob.key)
    await linked(ann, bob)


@on_loop
async def test_an_oversize_packet_is_dropped_and_the_link_comes_back(room):
    ann, bob = room.mesh(), room.mesh(listen=False)
    introduce(ann, bob)
    await linked(ann, bob)
    inbox = Inbox(bob)
    ann.send(bob.key, bytes(2 * MAX_MESSAGE_BYTES))
    while (ann.key, b"after") not in inbox:
        ann.send(bob.key, b"after")
        await asyncio.sleep(0.02)
    assert max(len(packet) for _, packet in inbox) < MAX_MESSAGE_BYTES


@pytest.mark.parametrize("same_port", [True, False])
@on_loop
async def test_a_restarted_peer_is_linked_again(room, same_port):
    ann, secret = room.mesh(), secrets.token_bytes(32)
    bob = Mesh(secret)
    old = bob.listen(LOOPBACK, dead_address().port)
    introduce(ann, bob)
    await linked(ann, bob)
    bob.close()
    bob = room.mesh(secret, port=old.link_port if same_port else ann.contact.link_port)
    bob.admit(ann.key)
    if not same_port:
        bob.learn(ann.key, ann.contact)
    await linked(ann, bob)
    books = []
    ann.on_moved = lambda: books.append(read_address_book(ann.address_book()))
    await until(lambda: books and books[-1].claims == ((bob.key, bob.contact),))


@on_loop
async def test_sending_to_a_vanished_peer_spoils_no_packet_for_another(room, monkeypatch):
    """A ROUTER that refuses a route must not take the next route for that message's body."""
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 1000)
    ann, bob, cy = room.mesh(), room.mesh(listen=False), Mesh(secrets.token_bytes(32))
    introduce(ann, bob, cy)
    await linked(ann, bob), await linked(ann, cy)
    cy.close()
    inbox = Inbox(bob)
    for _ in range(20):
        ann.send(cy.key, b"lost")
        ann.send(bob.key, b"kept")
        await asyncio.sleep(0.01)
    await until(lambda: inbox.count((ann.key, b"kept")) == 20)
    assert (ann.key, b"lost") not in inbox


@on_loop
async def test_a_third_seat_tells_two_others_where_to_find_each_other(room):
    ann, bob, cy = room.mesh(), room.mesh(), room.mesh()
    introduce(ann, bob)
    introduce(ann, cy)
    bob.admit(cy.key)
    cy.admit(bob.key)
    await linked(bob, cy)


@on_loop
async def test_a_liar_cannot_replace_a_seats_own_address(room):
    ann, bob, liar = room.mesh(), room.mesh(listen=False), room.mesh()
    introduce(ann, bob, liar)
    for port in (dead_address(n).port for n in range(60)):
        bob.learn(liar.key, replace(ann.contact, link_port=port, door_port=port))
    await linked(ann, bob)
    assert ann.contact in bob.contacts()


@on_loop
async def test_a_seat_that_keeps_changing_its_address_costs_few_sockets(room, monkeypatch):
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 1000)
    ann, liar = room.mesh(), room.mesh()
    introduce(ann, liar)
    await linked(ann, liar)
    dials, dial = [], ann._sockets.dial
    monkeypatch.setattr(ann._sockets, "dial", lambda *given: dials.append(1) or dial(*given))
    moves = [replace(liar.contact, link_port=dead_address(n).port) for n in range(16)]
    for start in range(100):
        ann._receive(ann._peers[liar.key], b"\xc1" + encode(moves[start % 2 :][:15]))
    assert 0 < len(dials) <= 3


@on_loop
async def test_what_waits_for_a_receiver_is_kept_but_bounded(room):
    ann, bob = room.mesh(), room.mesh()
    introduce(ann, bob)
    await until(lambda: not ann.silent() and not bob.silent())
    for _ in range(30):
        for _ in range(100):
            ann.send(bob.key, b"early")
        await asyncio.sleep(0.02)
    bursts = []
    bob.deliver_to(bursts.append)
    assert len((await until(lambda: bursts))[0]) == MAX_BACKLOG


@on_loop
async def test_full_queues_drop_packets_and_do_not_hold_the_loop(room, monkeypatch):
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 1000)
    ann, bob = room.mesh(), room.mesh()
    introduce(ann, bob)
    await linked(ann, bob)
    inbox, bursts, sent = [], [], 8000
    bob.deliver_to(lambda burst: (inbox.extend(burst), bursts.append(len(burst))))
    for _ in range(sent):  # the loop is held, so Bob reads nothing meanwhile
        ann.send(bob.key, bytes(16384))
    while (ann.key, b"last") not in inbox[-5:]:
        ann.send(bob.key, b"last")
        await asyncio.sleep(0.02)
    assert QUEUE_LENGTH <= len(inbox) < sent / 2
    assert max(bursts) <= QUEUE_LENGTH  # the loop had its turns while the queues were emptied


@on_loop
async def test_dead_ends_take_no_share_of_the_packets(room, monkeypatch):
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 1000)
    ann, bob = room.mesh(), room.mesh(listen=False)
    mute = await room.serve(lambda reader, _: reader.read())
    ann.admit(bob.key)
    bob.admit(ann.key)
    bob.learn(b"one", replace(ann.contact, link_port=mute.port))
    bob.learn(b"two", replace(ann.contact, link_port=dead_address().port))
    bob.learn(b"three", ann.contact)
    await reaches(bob, ann)
    inbox = Inbox(ann)
    for _ in range(20):
        bob.send(ann.key, b"each")
    await until(lambda: inbox.count((bob.key, b"each")) == 20)


@pytest.mark.parametrize("host", ["example.org", "127.0.0.1:1;127.0.0.1", "*", "224.0.0.1"])
def test_a_contact_holds_numeric_addresses_alone(host):
    def book(host):
        return read_address_book(encode(((bytes(32), (host,), 1, 2), ())))

    assert book("10.0.0.1").own == Contact(bytes(32), ("10.0.0.1",), 1, 2)
    assert book(host) == AddressBook()


def test_links_work_where_the_default_loop_cannot_watch_sockets(monkeypatch):
    """As on Windows."""
    monkeypatch.setattr(asyncio.events, "new_event_loop", asyncio.BaseEventLoop)

    async def main():
        Mesh(bytes(32)).close()
        return asyncio.get_running_loop()

    assert isinstance(loop.run(main()), asyncio.SelectorEventLoop)
