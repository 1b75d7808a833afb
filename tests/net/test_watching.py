"""Spectators, in one process."""

import contextlib

import pytest

from p2p.net import errors, finding
from p2p.net.messages import Watch, Welcome
from protocol.table import SignedTable, new_table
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
    assert await spectator.next_table() == endpoint.signed
    assert endpoint.mesh.spectators == {spectator.mesh.key}
    await linked(endpoint.mesh, spectator.mesh)


@on_loop
async def test_any_seat_lets_a_spectator_in_and_gives_it_later_tables(room):
    players, endpoints = await room.table(3)
    await players[0].leave()
    spectator = await room.watch(door_of(endpoints[2]))
    first = (await spectator.next_table()).table
    table = new_table(first.rules, first.entrants[1:], first)
    second = SignedTable(table, tuple(player.keys.sign_table(table) for player in players[1:]))
    endpoints[2].publish(second)
    assert await spectator.next_table() == second


@on_loop
async def test_a_spectator_moves_to_another_seat_until_none_is_left(room, monkeypatch):
    monkeypatch.setattr("p2p.net.watching.RETRY_SECONDS", 1)
    players, endpoints = await room.table(2)
    spectator = await room.watch()
    await spectator.next_table()
    await players[0].leave()
    await linked(endpoints[1].mesh, spectator.mesh)
    await players[1].leave()
    with pytest.raises(errors.Unreachable, match="no seat"):
        await spectator.next_table()


@on_loop
async def test_a_spectator_is_told_when_the_founder_leaves_the_lobby(room):
    ann = await room.open(2)
    spectator = await room.watch()
    await ann.leave()
    with pytest.raises(errors.FounderLeft):
        await spectator.next_table()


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
