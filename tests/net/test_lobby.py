"""Opening and joining a table, in one process."""

import asyncio
import contextlib

import pytest
from msgspec.structs import replace

from p2p.frontend import Guest, Roster, StartNow, TurnAway
from p2p.net import endpoint, errors, finding
from p2p.net.addresses import LOCALHOST, LOOPBACK, Address, Bind
from p2p.net.channel import Channel
from p2p.net.contacts import Contact
from p2p.net.messages import Agreed, Join, Playing, Seating
from protocol.events import Error
from protocol.games import house_rules
from protocol.validity import check_signed_table
from tests.harness.local import dead_address, free_port, linked, new_keys, on_loop, until


async def modified_guest(room, name):
    """Proves the code and asks for a seat. The test does the rest by hand."""
    own = new_keys().entrant(name)
    channel = await finding.enter([room.at], room.code, own.link_key)
    room.stack.callback(channel.close)
    port = dead_address().port
    channel.send(Join(own, Contact(own.link_key, (LOCALHOST,), port, port)))
    return channel


def tamper(monkeypatch, change):
    """Makes every door send `change(channel, message)` instead, or hang up for None."""
    send = Channel.send

    def tampered(channel, message):
        message = change(channel, message)
        return send(channel, message) if message else channel.close()

    monkeypatch.setattr(Channel, "send", tampered)


@on_loop
async def test_everyone_gets_the_same_signed_table_and_live_links(room):
    players = [await room.open(4), *(room.join(name) for name in ("Bob", "李🎲", "Di"))]
    endpoints = await asyncio.gather(*(player.task for player in players))
    check_signed_table(endpoints[0].outset.signed)
    assert all(each.outset.signed == endpoints[0].outset.signed for each in endpoints)
    for player in players:
        roster = player.shown(Roster)[-1]
        assert set(player.names) == {"Ann", "Bob", "李🎲", "Di"}
        assert (roster.you, roster.founder) == (player.name, player.name == "Ann")
        assert roster.rules == dict(house_rules("liars-dice").settings)
    await linked(*(each.mesh for each in endpoints))


@on_loop
async def test_sixteen_may_arrive_at_once(room):
    players = [await room.open(16), *(room.join(f"P{n}") for n in range(15))]
    endpoints = await asyncio.gather(*(player.task for player in players))
    assert len({each.outset.signed.table.id for each in endpoints}) == 1


@on_loop
async def test_a_taken_name_is_refused_however_it_is_typed(room):
    await room.open(3)
    with pytest.raises(errors.NameTaken, match="--name"):
        await room.join("ＡＮＮ").task


@on_loop
async def test_places_and_names_are_kept_for_the_founders_bots(room):
    ann = await room.open(3, bots=["Robo"])
    with pytest.raises(errors.NameTaken):
        await room.join("robo").task
    bob = await room.seat("Bob")
    with pytest.raises(errors.TableFull):
        await room.join("Cy").task
    room.join("Robo", owner=ann)
    await asyncio.gather(ann.task, bob.task)
    assert bob.shown(Roster)[-1].players[-1] == Guest("Robo", run_by="Ann")


@on_loop
async def test_nobody_sits_down_as_the_founders_bot_without_the_founders_ticket(room):
    ann = await room.open(3, bots=["Robo"])
    for name in ("Robo", "Other"):
        with pytest.raises(errors.BadTable):
            await room.join(name, owner=ann, ticket=bytes(32)).task
    assert ann.names == ["Ann"]


@on_loop
async def test_every_seat_says_that_the_game_has_started(room):
    _, endpoints = await room.table(2)
    for each in endpoints:
        with pytest.raises(errors.GameStarted, match="watch"):
            await room.join("Late", at=each.mesh.contact.doors[0]).task


@on_loop
async def test_a_guest_gives_out_no_seats(room):
    await room.open(3)
    port = free_port()
    bob = await room.seat("Bob", bind=Bind(LOCALHOST, port, discovers=False))
    with pytest.raises(errors.NotTheFounder):
        await room.join("Cy", at=Address(LOCALHOST, port)).task
    assert bob.names == ["Ann", "Bob"]


@on_loop
async def test_the_founder_starts_early_but_not_with_too_few(room):
    ann = await room.open(6, game="underground")
    bob = await room.seat("Bob")
    room.lobby.handle(StartNow())
    assert ann.shown(Error) == [Error(None, "the game needs 3 players, and has 2")]
    await room.seat("Cy")
    room.lobby.handle(StartNow())
    assert len((await bob.task).outset.signed.table.entrants) == 3


@on_loop
async def test_an_early_start_waits_for_the_bots(room):
    ann = await room.open(6, bots=["Robo"])
    room.lobby.handle(StartNow())
    with pytest.raises(errors.GameStarted):
        await room.join("Bob").task
    room.join("Robo", owner=ann)
    assert [each.name for each in (await ann.task).outset.signed.table.entrants] == ["Ann", "Robo"]


@on_loop
async def test_a_guest_who_leaves_or_is_turned_away_frees_its_place_and_its_link(room):
    ann = await room.open(4)
    bob, cy = await room.seat("Bob"), await room.seat("Cy")
    room.lobby.handle(TurnAway("Nobody"))
    room.lobby.handle(TurnAway("Ann"))
    assert len(ann.shown(Error)) == 2
    room.lobby.handle(TurnAway("CY"))
    with pytest.raises(errors.TurnedAway):
        await cy.task
    di = await room.seat("Di")
    await di.leave()
    await until(lambda: ann.names == bob.names == ["Ann", "Bob"])
    assert ann.notes == ["Cy was turned away.", "Di left."]
    room.join("Cy"), room.join("Di")
    for each in await asyncio.gather(ann.task, bob.task):
        assert {each.mesh.key, *each.mesh.seats()} == {
            entrant.link_key for entrant in each.outset.signed.table.entrants
        }


@on_loop
async def test_guests_are_told_when_the_founder_leaves(room):
    ann = await room.open(3)
    bob = await room.seat("Bob")
    await ann.leave()
    with pytest.raises(errors.FounderLeft):
        await bob.task


@on_loop
async def test_a_guest_whom_the_dying_founder_missed_gets_the_table_from_another(room, monkeypatch):
    ann = await room.open(3)
    bob = await room.seat("Bob")
    bobs_key, missed = bob.keys.entrant("Bob").link_key, []

    def die_before_bob(channel, message):
        if isinstance(message, Playing) and channel.key == bobs_key and not missed:
            missed.append(asyncio.create_task(ann.leave()))
            return None
        return message

    tamper(monkeypatch, die_before_bob)
    endpoints = await asyncio.gather(bob.task, room.join("Cy").task)
    await missed[0]
    assert endpoints[0].outset.signed == endpoints[1].outset.signed
    await linked(*(each.mesh for each in endpoints))


@on_loop
async def test_nobody_starts_if_the_founder_dies_with_the_signatures(room, monkeypatch):
    ann = await room.open(3)
    tamper(monkeypatch, lambda _, message: None if isinstance(message, Playing) else message)
    guests = room.join("Bob"), room.join("Cy")
    await ann.task
    await ann.leave()
    for guest in guests:
        with pytest.raises(errors.FounderLeft):
            await guest.task


@pytest.mark.parametrize("how", ["leaves", "stalls", "forges"])
@on_loop
async def test_a_guest_who_does_not_sign_is_replaced(room, monkeypatch, how):
    ann = await room.open(3)
    bob = await room.seat("Bob")
    with monkeypatch.context() as patch:
        patch.setattr("p2p.net.founder.SIGNING_SECONDS", 2 if how == "stalls" else 1000)
        cheat = await modified_guest(room, "Cy")
        seating = await cheat.expect(Seating)
        if how == "leaves":
            cheat.close()
        elif how == "forges":
            cheat.send(Agreed(seating.table.id, bytes(64)))
        await until(lambda: ann.notes)
    room.join("Di")
    assert [each.name for each in (await bob.task).outset.signed.table.entrants] == [
        "Ann",
        "Bob",
        "Di",
    ]


@pytest.mark.parametrize("flaw", ["weak", "copied", "link", "name"])
@on_loop
async def test_unfit_keys_and_names_get_no_seat(room, monkeypatch, flaw):
    ann = await room.open(3)
    change = {
        "weak": {"signing_key": bytes(32)},
        "copied": {"secret_hash": ann.keys.entrant("Ann").secret_hash},
        "link": {"link_key": new_keys().entrant("Other").link_key},
        "name": {"name": "\x1b[2J"},
    }[flaw]

    def spoil(_, message):
        if isinstance(message, Join):
            return replace(message, entrant=replace(message.entrant, **change))
        return message

    tamper(monkeypatch, spoil)
    with pytest.raises(errors.BadTable):
        await room.join("Bob").task
    assert ann.names == ["Ann"]


def _with_entrant(table, index, **change):
    entrants = list(table.entrants)
    entrants[index] = replace(entrants[index], **change)
    return replace(table, entrants=tuple(entrants))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: _with_entrant(table, 1, secret_hash=bytes(32)),
        lambda table: _with_entrant(table, 2, name="\x1b[2J"),
        lambda table: _with_entrant(table, 2, signing_key=bytes(32)),
        lambda table: replace(table, settings=house_rules(table.game, {"dice": "1"}).settings),
        lambda table: replace(table, game="chess"),
        lambda table: replace(table, number=5),
    ],
)
@on_loop
async def test_a_guest_neither_shows_nor_signs_an_unfit_table(room, monkeypatch, spoil):
    await room.open(3)
    bob, agreed = await room.seat("Bob"), []

    def cheat(_, message):
        if isinstance(message, Agreed):
            agreed.append(message)
        if isinstance(message, Seating) and message.sign_now:
            return replace(message, table=spoil(message.table))
        return message

    tamper(monkeypatch, cheat)
    await modified_guest(room, "Cy")
    with pytest.raises(errors.BadTable):
        await bob.task
    assert bob.names == ["Ann", "Bob"]
    assert not agreed


@on_loop
async def test_a_table_with_a_false_signature_does_not_start(room, monkeypatch):
    def cheat(_, message):
        if isinstance(message, Playing):
            signed = message.outset.signed
            forged = replace(signed, signatures=(bytes(64), *signed.signatures[1:]))
            return replace(message, outset=replace(message.outset, signed=forged))
        return message

    tamper(monkeypatch, cheat)
    await room.open(2)
    with pytest.raises(errors.BadTable, match="not signed by everyone"):
        await room.join("Bob").task


@on_loop
async def test_a_whole_table_resumes_on_its_old_ports(room):
    players, endpoints = await room.table(3)
    books = [each.mesh.address_book() for each in endpoints]
    for player in players:
        await player.leave()
    meshes = []
    for player, old, book in zip(players, endpoints, books, strict=True):
        new = await endpoint.resume(
            old.outset, player.keys.link_secret, room.code, book, LOOPBACK, print
        )
        room.stack.push_async_callback(new.close)
        meshes.append(new.mesh)
    await linked(*meshes)


@on_loop
async def test_a_seat_whose_ports_are_taken_resumes_on_others(room):
    (_, bob), (anns, old) = await room.table(2)
    book = old.mesh.address_book()
    await bob.leave()
    for port in (old.mesh.contact.door_port, old.mesh.contact.link_port):
        with contextlib.suppress(OSError):  # another test has taken it for us
            squatter = await asyncio.get_running_loop().create_server(
                asyncio.Protocol, LOCALHOST, port
            )
            room.stack.callback(squatter.close)
    new = await endpoint.resume(old.outset, bob.keys.link_secret, room.code, book, LOOPBACK, print)
    room.stack.push_async_callback(new.close)
    await linked(anns.mesh, new.mesh)
    await until(lambda: new.mesh.contact in anns.mesh.contacts())


@on_loop
async def test_a_port_that_was_asked_for_is_not_swapped_for_another(room):
    taken = await room.serve(lambda reader, _: reader.read())
    with pytest.raises(errors.CannotListen, match="in use"):
        await room.open(2, bind=Bind(*taken, discovers=False))


@on_loop
async def test_a_guest_whose_connection_lapses_in_the_lobby_joins_again_by_itself(room):
    ann = await room.open(3)
    bob = await room.seat("Bob")
    room.lobby._guests[0].channel.close()  # as after 15 s of a sleeping guest's silence
    await until(lambda: "Bob left." in ann.notes and ann.names == ["Ann", "Bob"])
    room.join("Cy")
    assert (await bob.task).outset == (await ann.task).outset
