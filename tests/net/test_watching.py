"""Spectators, in one process."""

import contextlib

import pytest

from p2p.net import errors, finding
from p2p.net.messages import Watch, Welcome
from tests.harness.local import linked, on_loop, until


def door_of(endpoint):
    return endpoint.mesh.contact.doors[0]


@on_loop
async def test_a_spectator_may_come_before_the_start_and_takes_no_seat(room):
    ann, notes = await room.open(2), []
    spectator = await room.watch(show=notes.append)
    assert "not started" in notes[0].message
    room.join("Bob")
    endpoint = await ann.task
    assert (await spectator.playing()).outset == endpoint.outset
    assert endpoint.mesh.spectators == {spectator.mesh.key}
    await linked(endpoint.mesh, spectator.mesh)


@on_loop
async def test_any_seat_lets_a_spectator_in_and_says_how_far_the_evening_is(room):
    players, endpoints = await room.table(3)
    await players[0].leave()
    endpoints[2].follow([each.mesh.key for each in endpoints], bytes(32), is_in=True)
    spectator = await room.watch(door_of(endpoints[2]))
    playing = await spectator.playing()
    assert (playing.outset, playing.latest) == (endpoints[1].outset, bytes(32))
    assert spectator.hosts == (endpoints[2].mesh.key,)


@on_loop
async def test_a_spectator_moves_to_another_seat_until_none_is_left(room, monkeypatch):
    monkeypatch.setattr("p2p.net.watching.RETRY_SECONDS", 1)
    players, endpoints = await room.table(2)
    spectator = await room.watch()
    await spectator.playing()
    await players[0].leave()
    await linked(endpoints[1].mesh, spectator.mesh)
    await players[1].leave()
    assert "no seat" in str(await spectator.until_lost())


@on_loop
async def test_a_spectator_is_told_when_the_founder_leaves_the_lobby(room):
    ann = await room.open(2)
    spectator = await room.watch()
    await ann.leave()
    with pytest.raises(errors.FounderLeft):
        await spectator.playing()


@on_loop
async def test_spectators_are_bounded_spill_over_and_free_their_places(room, monkeypatch):
    monkeypatch.setattr("p2p.net.endpoint.MAX_SPECTATORS", 1)
    _, endpoints = await room.table(2)
    channel = await finding.enter([room.at], room.code, bytes(32))
    with contextlib.closing(channel):
        channel.send(Watch())
        await channel.expect(Welcome)
        second = await room.watch()
        assert endpoints[1].mesh.spectators == {second.mesh.key}
        with pytest.raises(errors.TableFull, match="spectators"):
            await room.watch()
    await until(lambda: not endpoints[0].mesh.admits(bytes(32)))
    await room.watch()


@on_loop
async def test_a_spectator_cannot_cut_a_seats_link_by_claiming_its_key(room):
    _, (ann, bob) = await room.table(2)
    channel = await finding.enter([room.at], room.code, bob.mesh.key)
    with contextlib.closing(channel), pytest.raises(errors.BadTable):
        channel.send(Watch())
        await channel.receive()
    await linked(ann.mesh, bob.mesh)
