"""Strangers at the door, and doors that are not what a joiner hoped for."""

import asyncio
import contextlib
import itertools
import random
import time

import pytest

from p2p.net import doctor, errors, finding, handshake, joiner, listener
from p2p.net.addresses import LOOPBACK, Address
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.messages import Banner, Confirm, Pake
from protocol.limits import PROTOCOL_VERSION
from protocol.words import WORDS
from tests.harness.local import dead_address, linked, new_keys, on_loop, until


def wrong(code):
    other = next(word for word in WORDS if word != code.words[-1])
    return Code(code.number, (*code.words[:-1], other))


async def tap(room, target, change=lambda data: data):
    """A forwarded port. Returns its address, and all the bytes that pass."""
    seen = bytearray()

    async def pump(reader, writer):
        with contextlib.closing(writer):
            while data := await reader.read(65536):
                seen.extend(data)
                writer.write(change(data))

    async def forward(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*target)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    return await room.serve(forward), seen


@on_loop
async def test_a_wrong_code_is_shown_learns_nothing_and_leaves_the_table_open(room):
    ann = await room.open(3)
    await room.seat("Bartholomew")
    at, seen = await tap(room, room.at)
    stranger = room.join("Mallory", code=wrong(room.code), at=at)
    with pytest.raises(errors.WrongCode):
        await stranger.task
    assert ann.notes == ["Someone at 127.0.0.1 tried a wrong code."]
    assert not stranger.events
    assert 0 < len(seen) < 350  # greetings, the sign, two SPAKE2 messages, a proof and a refusal
    assert b"Bartholomew" not in seen and b"Mallory" not in seen
    await room.join("Cy").task


@on_loop
async def test_a_wrong_number_spends_no_guess(room):
    ann = await room.open(2)
    with pytest.raises(errors.WrongCode, match=f"is number {room.code.number}"):
        await room.join("Bob", code=Code(room.code.number + 1, room.code.words)).task
    assert not ann.notes


@on_loop
async def test_guesses_made_at_once_are_answered_one_by_one(room, monkeypatch):
    monkeypatch.setattr(listener, "PENALTY_SECONDS", 0.3)
    monkeypatch.setattr(listener, "_QUEUE_SECONDS", 2)
    await room.open(2)
    answered, put_off = [], []

    async def guess():
        try:
            await finding.enter([room.at], wrong(room.code), bytes(32))
        except errors.WrongCode:
            answered.append(time.monotonic())
        except errors.TooManyGuesses as error:
            put_off.append(error)

    await asyncio.gather(*(guess() for _ in range(15)))
    assert answered and put_off
    assert all(later - earlier >= 0.29 for earlier, later in itertools.pairwise(answered))
    await room.join("Bob").task


@on_loop
async def test_someone_in_the_middle_cannot_swap_a_link_key(room):
    ann = await room.open(2)
    key, swapped = ann.keys.entrant("Ann").link_key, new_keys().entrant("Eve").link_key
    at, _ = await tap(room, room.at, lambda data: data.replace(key, swapped))
    with pytest.raises(errors.WrongCode):
        await room.join("Bob", at=at).task
    assert ann.names == ["Ann"]


@on_loop
async def test_a_door_that_does_not_know_the_code_is_told_no_name(room):
    await room.open(2)
    afterwards = asyncio.Future()

    async def impostor(reader, writer):
        channel = Channel(reader, writer)
        writer.write(await channel.read(len(handshake.greeting())))
        channel.send(Banner(room.code.number, bytes(32), None))
        await channel.expect(Pake)
        channel.send(Pake(bytes(32), handshake.SPAKE2_B(b"guess").start()))
        channel.send(await channel.expect(Confirm))
        afterwards.set_result(await reader.read())

    with pytest.raises(errors.WrongCode):
        await room.join("Bob", at=await room.serve(impostor)).task
    assert await afterwards == b""


@pytest.mark.parametrize(
    "element", [bytes(33), b"A" + bytes(32), b"A\x01" + bytes(31), b"A" + b"\xff" * 32, b"B" * 33]
)
@on_loop
async def test_an_invalid_spake2_message_is_hung_up_on(room, monkeypatch, element):
    monkeypatch.setattr(listener, "PENALTY_SECONDS", 0)
    await room.open(2)
    channel, _ = await finding.knock([room.at])
    with contextlib.closing(channel), pytest.raises(errors.Unreachable):
        channel.send(Pake(bytes(32), element))
        await channel.expect(Pake)
        await channel.receive()
    await room.join("Bob").task


@on_loop
async def test_junk_at_both_ports_disturbs_nothing(room):
    players, endpoints = await room.table(2)
    contact, chance = endpoints[0].mesh.contact, random.Random(1)
    zmtp = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"CURVE".ljust(52, b"\0")
    for address in (*contact.doors, *contact.links):
        for start in (b"", b"GET / HTTP/1.1\r\n\r\n", handshake.greeting(), b"\xff", zmtp):
            for size in (0, 3, 100, 200_000):
                _, writer = await asyncio.open_connection(*address)
                writer.write(start + chance.randbytes(size))
                with contextlib.closing(writer), contextlib.suppress(OSError):
                    await writer.drain()
    await linked(*(each.mesh for each in endpoints))
    assert not players[0].notes


@on_loop
async def test_idle_callers_are_bounded_and_then_dropped(room, monkeypatch):
    monkeypatch.setattr(listener, "_STEP_SECONDS", 2)
    monkeypatch.setattr(listener, "MAX_CALLERS_PER_HOST", 5)
    await room.open(2)
    idlers = [await asyncio.open_connection(*room.at) for _ in range(5)]
    with pytest.raises(errors.Unreachable):
        await finding.knock([room.at])
    for reader, writer in idlers:
        assert await reader.read() == b""
        writer.close()
    await room.join("Bob").task


@on_loop
async def test_the_door_alone_carries_a_link_when_no_other_port_is_open(
    room, monkeypatch, quick_beats
):
    ann = await room.open(2)
    at, seen = await tap(room, room.at)
    connect = "p2p.net.sockets.Sockets.connect"
    monkeypatch.setattr(connect, lambda _, dealer, to: to == at and dealer.connect(f"tcp://{at}"))
    endpoints = await asyncio.gather(ann.task, room.join("Bob", at=at).task)
    await linked(*(each.mesh for each in endpoints))
    assert b"CURVE" in seen


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (b"undercup" + (PROTOCOL_VERSION + 1).to_bytes(2), errors.OtherVersion, "you need to"),
        (b"undercup" + bytes(2), errors.OtherVersion, "its founder needs to upgrade"),
        (b"HTTP/1.1 400 Bad Request\r\n", errors.Unreachable, "not an Undercup table"),
        (handshake.greeting() + b"\0\1?", errors.Unreachable, "unreadable"),
        (b"", errors.Unreachable, "stopped answering"),
    ],
)
@on_loop
async def test_something_else_at_the_address_is_named(room, answer, error, words):
    async def reply(reader, writer):
        await reader.readexactly(len(handshake.greeting()))
        writer.write(answer)

    with pytest.raises(error, match=words):
        await finding.knock([await room.serve(reply)])


@on_loop
async def test_a_door_tells_another_version_its_own_and_no_more(room):
    await room.open(2)
    reader, writer = await asyncio.open_connection(*room.at)
    writer.write(handshake.MAGIC + (PROTOCOL_VERSION + 1).to_bytes(2))
    assert await reader.read() == handshake.greeting()
    writer.close()


@on_loop
async def test_the_address_that_answers_is_chosen_among_dead_ends(room):
    await room.open(2)
    mute = await room.serve(lambda reader, _: reader.read())
    by_name = Address("localhost", room.at.port)
    channel, _ = await finding.knock([mute, dead_address(), by_name], room.code.number)
    channel.close()
    assert channel.address == room.at


@on_loop
async def test_dialling_ends_by_itself_or_when_cancelled(room):
    await room.open(2)
    calls = []

    async def stay_mute(reader, _):
        calls.append("connected")
        await reader.read()
        calls.append("closed")

    mute = await room.serve(stay_mute)
    bob = room.join("Bob", at=mute)
    await until(lambda: calls)
    await bob.leave()
    assert bob.task.cancelled()
    await until(lambda: "closed" in calls)
    with pytest.raises(errors.Unreachable, match="no answer"):
        await finding.knock([mute], seconds=0.1)
    with pytest.raises(errors.Unreachable, match="nothing listens"):
        await room.join("Bob", at=dead_address()).task


@on_loop
async def test_without_discovery_nothing_is_searched_for_or_advertised(room, monkeypatch):
    started = []
    monkeypatch.setattr("p2p.net.discovery.AsyncZeroconf", lambda *args, **_: started.append(args))
    await room.table(2)
    with pytest.raises(errors.NoDiscovery, match="--at"):
        await joiner.join(room.code, None, "Bob", new_keys(), LOOPBACK, print)
    with pytest.raises(errors.NoDiscovery, match="switched off"):
        await finding.open_tables(LOOPBACK)
    assert all(finding.ok for finding in await doctor.examine(LOOPBACK))
    assert not started


@on_loop
async def test_the_doctor_checks_a_table_without_taking_a_seat(room):
    ann = await room.open(2)

    async def verdict(code, at):
        return (await doctor.examine(LOOPBACK, code, at))[-1]

    assert "accepts the code" in (await verdict(room.code, room.at)).text
    assert "is open" in (await verdict(None, room.at)).text
    assert not (await verdict(wrong(room.code), room.at)).ok
    assert "firewall" in str(await verdict(room.code, dead_address()))
    assert ann.names == ["Ann"]
