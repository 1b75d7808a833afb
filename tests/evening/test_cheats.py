"""What a modified program can try on the evening itself."""

from itertools import count

from msgspec.structs import replace

from protocol import events
from protocol.encoding import encode
from protocol.evening import limits
from protocol.evening.archive import Holding
from protocol.evening.commands import BeReady, GiveUp, Say, SitOneOut, TakeBreak, TurnAway
from protocol.evening.events import Between, Break, TableTalk
from protocol.evening.facts import Admission, Dealt, Fork, GaveUp, OldEntry, StoodDown, signed
from protocol.evening.format1.messages import Knock
from protocol.evening.identity import Identity, badge_for
from protocol.evening.notes import Offer, Rests
from protocol.evening.seat import State
from protocol.evening.sync import Hello, Inventory
from protocol.log.chain import block_hash, entry_statement, signatures_of
from protocol.log.messages import (
    NO_BALLOT,
    Body,
    Certificate,
    Entry,
    FaultProof,
    Kind,
    Packet,
    read_block,
    read_packet,
)
from protocol.log.signing import Pen, signed_bytes
from protocol.provenance import Deal, Present
from protocol.table import SignedTable
from tests.evening.test_coming_and_going import between
from tests.evening.test_scores import by_name
from tests.harness.party import Party
from tests.harness.room import make_keys


def send(party, cheat, items, *receivers):
    for receiver in receivers:
        for start in range(0, len(items), 200):
            packet = Packet(party.outset.id, tuple(map(encode, items[start : start + 200])))
            party._arrive(cheat, receiver, encode(packet))
    party.run(0.1)


def by(party, laptop, said):
    return signed(party.outset.id, replace(said, signer=laptop.identity.key), laptop.identity.pen)


def test_one_who_is_barred_loses_its_links_and_cannot_keep_the_rest_from_going_on():
    party = between(5)
    for laptop in party.alive[1:]:
        party.do(laptop, TurnAway("p0"))
    party.run(4)
    assert party[0].seat.is_barred and party[0].key not in party[1].seat.door.links
    party.kill(party[3])
    party.kill(party[4])
    party.run(5)
    for number in (1, 2):
        party.do(party[number], GiveUp())
    assert party.deal(party[1], party[2]) == ["p1", "p2"]


def test_one_false_account_of_a_break_does_not_cut_it_short():
    party = between()
    lie = Hello(party[0].identity.key, bytes(32), (), (party[1].identity.key, 1, 5990))
    party.do(party[1], TakeBreak())
    for _ in range(10):
        send(party, party[0], [lie], party[1], party[2])
    assert [[each.seconds for each in party[n].seen(Break)] for n in (1, 2)] == [[600], [600]]


def test_a_break_that_is_shown_to_one_seat_alone_reaches_everyone():
    party = between()
    rests = Rests(party.outset.signed.table.id, 1)
    note = by(party, party[0], replace(party[0].seat.notes.own, count=999, rests=rests))
    send(party, party[0], [note], party[1])
    party.run(1)
    assert party[1].seen(Break) and party[2].seen(Break)


def test_an_offer_from_a_modified_program_does_not_end_a_match():
    party = Party("liars-dice", 3, dice=1, wins=3)
    party.run(0)
    while not (party[1].seen(events.End) and party[1].scores.champions):
        party.step()
        party[0].seat.notes.change(offer=Offer(party[0].seat.question.after.id, "dudo", (), ()))
    assert max(party[1].scores.wins) == 3 and party[1].scores.wins == party[1].scores.evening


def test_a_loser_cannot_undo_a_match_by_standing_down_from_games_that_it_played_on_from():
    party = Party("liars-dice", 3, dice=1, grace=2, wins=2)
    party.run(0)
    while not party[2].seat.node.game.is_over:
        party.step()
    party.kill(party[2])
    party.run_until(lambda: party[0].seen(events.End) and party[0].scores.champions)
    party.run(1)
    (champion,), scores = party[0].scores.champions, party[0].scores
    (loser,) = (each for each in party.alive if each.name != champion)
    late = [by(party, loser, StoodDown(b"", b"", each.game.id, True)) for each in loser.games]
    send(party, loser, late, party.laptops[champion])
    party.run(1)
    assert party.laptops[champion].scores == scores


def test_one_who_never_signs_is_named_and_then_dealt_without():
    party = between()
    party[2].seat.chooser._gather_signatures = lambda *_: []
    party.do(party[2], BeReady())
    assert party.deal(party[0], party[1]) == ["p0", "p1"]
    assert ("p2",) in [each.names for each in party[0].seen(events.Waiting)]


def test_one_who_keeps_changing_the_table_is_dealt_without_and_gathers_few_signatures():
    party, signed_tables = between(grace=30), set()
    party[2].seat.chooser._gather_signatures = lambda *_: []
    for laptop in party.alive:
        party.do(laptop, BeReady())
    for _ in range(40):
        party[2].seat.notes.change(secret_hash=party.rng.randbytes(32))
        party.do(party[2], Say("any moment now"))
        party.run(0.02)
        signed_tables.add(party[0].seat.notes.own.signs)
    assert sorted(party[0].seen(events.Start)[-1].seats) == ["p0", "p1"] and len(signed_tables) < 16


def test_nobody_can_take_over_anothers_bot():
    party = between()
    bot = party.arrive(party[0], "Pip", run_by="p0")
    party.run(1)
    badge = badge_for(bot.identity.entrant, bot.identity.first, party[0].identity.key)
    facts = len(party[2].seat.pool.facts)
    for thief in (party[1], party[2]):
        send(party, thief, [by(party, thief, Admission(b"", b"", badge))], *party.alive)
    assert len(party[2].seat.pool.facts) == facts
    assert {each.seen(Between)[-1].players[-1].run_by for each in party.alive} == {"p0"}


def test_an_old_entry_cannot_make_a_puppet_somebody_elses_bot():
    party = between(version=2)
    cheat, evening = party[2].identity, party.outset.id
    puppet = Identity("Pup", "p0", make_keys(party.rng), b"")
    knock = Knock(puppet.entrant, 0, b"")
    knock = replace(knock, signature=puppet.pen.sign(knock.signed_bytes(evening)))
    entry = Entry(0, encode(Body(encode((knock,)), ())), b"")
    said = signed_bytes(evening, entry_statement(0, bytes(32), entry))
    old = OldEntry(cheat.key, 0, bytes(32), replace(entry, signature=cheat.pen.sign(said)))
    send(party, party[2], [old], party[0])
    assert party[0].seat.pool.members[puppet.key].owner == b""


def test_a_loser_who_signs_a_rival_block_with_its_bots_pays_and_a_late_guest_sees_why():
    for seed in count():
        party = between(5, bots=("p1", "p2"), stake=10, seed=seed)
        if party[0].scores.champions == ("p3",):
            break
    table = party.outset.signed.table.id
    copy = party[0].seat.archive.copy_of(table)
    position, one = copy._replayed(2).position, read_block(copy._blocks[2])
    other = replace(one, entries=one.entries[:3], commits=())

    def three(kind):
        pens = (Pen(table, number, party[number].identity.pen) for number in range(3))
        return signatures_of(position.statement(p, kind, 1, block_hash(table, other)) for p in pens)

    votes = Certificate(1, NO_BALLOT, three(Kind.VOTE))
    fork = Fork(table, one, replace(other, certificates=(votes,), commits=three(Kind.COMMIT)))
    party.run(6)
    send(party, party[0], [fork], party[3])
    guest = party.arrive(party[3])
    party.run(3)
    assert by_name(party[4].scores, "chips") == {"p3": 75, "p4": 75} | dict.fromkeys(
        ("p0", "p1", "p2"), -50
    )
    assert guest.scores == party[4].scores == party.audit(guest).scores


def test_a_flood_of_facts_stops_at_the_limit_bars_its_maker_and_silences_nobody(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FACTS_EACH", 20)
    party = between()
    cheat, table = party[2], party.outset.signed.table.id
    party.kill(cheat)
    for number in (0, 1):
        steps = range(100 * number, 100 * number + 50)
        votes = [by(party, cheat, GaveUp(b"", b"", table, step, ())) for step in steps]
        party._arrive(cheat, party[number], encode(Packet(party.outset.id, (*map(encode, votes),))))
    party.kill(party[0])
    party.start(party[0])
    party.run(2)
    party.do(party[1], Say("still there?"))
    party.run(1)
    assert [len(each.seat.pool.facts) for each in party.alive] == [21, 21]
    assert party[0].seen(TableTalk) and "p2" not in party[1].states
    assert party.deal() == ["p0", "p1"]


def test_a_flood_of_notes_and_chat_is_kept_to_a_few_of_each():
    party = between()
    cheat = party[0].seat.notes
    flood = [by(party, party[0], replace(cheat.own, count=999 + n)) for n in range(600)]
    send(party, party[0], flood, party[1])
    assert party[1].seat.notes.of(cheat.own.signer).count < 999 + 250
    talk = [cheat.say(f"spam {n}") for n in range(250)]
    party._arrive(party[0], party[1], encode(Packet(party.outset.id, tuple(talk))))
    assert len(party[1].seen(TableTalk)) == limits.CHAT_HEARD.at_once
    assert len(party[1].seat.notes.items) == 3 + limits.CHAT_KEPT


def test_games_past_a_seats_share_of_steps_are_not_fetched(monkeypatch):
    party = between(2)
    steps = party[0].seat.archive.played[party.outset.signed.table.id].steps
    party.deal()
    party.run_to_between(2)
    monkeypatch.setattr(limits, "MAX_STEPS_EACH", steps + 3)
    guest = party.arrive(party[0])
    party.run(2)
    assert len(guest.games) == 1


def test_two_seats_that_each_hold_a_proof_which_the_other_lacks_both_get_both():
    party = between(4, stake=10)
    table = party.outset.signed.table.id
    party.kill(party[2]), party.kill(party[3])
    party.cuts.append({"p0"})
    for holder, cheat in ((0, 2), (1, 3)):
        pen, archive = Pen(table, cheat, party[cheat].identity.pen), party[holder].seat.archive
        copy = archive.copy_of(table)
        position = copy._replayed(1).position
        said = (position.statement(pen, Kind.COMMIT, 0, bytes([n]) * 32) for n in range(2))
        copy.take_evidence(FaultProof(*said))
        archive.judge(table, copy)
    party.run(1)
    party.cuts.clear()
    party.run(1.2)
    assert [len(each.seat.standings.at_fault) for each in party.alive] == [2, 2]


def test_a_host_who_has_let_in_its_last_guest_says_so_and_is_no_flooder(monkeypatch):
    monkeypatch.setattr(limits, "MAX_GUESTS_EACH", 3)
    party = between()
    refusals = [party.arrive(party[0], f"g{number}").refusal for number in range(5)]
    party.run(1)
    assert refusals == [None, None, None, "full", "full"]
    assert not party[1].seat.pool.flooders and party.arrive(party[1], "g5").refusal is None


def test_a_seat_stops_at_its_last_fact_and_is_no_flooder(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FACTS_EACH", 3)
    party = between()
    table = party.outset.signed.table.id
    for step in range(5):
        party[0].seat._offer(by(party, party[0], GaveUp(b"", b"", table, step, ())))
    party.run(1)
    assert len(party[1].seat.pool.facts) == 3 and not party[1].seat.pool.flooders
    assert any("at most 3 facts" in note for note in party[0].notes)


def test_a_bot_is_not_staked_by_a_deal_that_was_held_back_until_its_owner_sat_out():
    party = between(3, bots=("p2",), stake=10)
    cheat, held, before = party[1].seat, [], party[0].scores
    publish, cheat.chooser._publish, sign = cheat.chooser._publish, held.append, cheat.notes.sign
    cheat.notes.sign = lambda: cheat.notes.change(signs=None) or sign()
    party.do(party[0], BeReady())
    party.do(party[1], BeReady())
    party.run(0.5)
    party.do(party[0], SitOneOut())
    party.run(5)
    publish(held[-1])
    party.run(15)
    assert held[-1].signed.table.id in party[2].seat.pool.games
    assert sum(bool(kept.secret) for kept in party[2].disk.games()) == 1
    assert party[0].scores == before


def _deals_with_its_bot(party, cheat, bot, how_many):
    pair, first = sorted((cheat, bot), key=lambda each: each.identity.key), party.outset.signed
    owners = {cheat: None, bot: cheat.identity.key}
    present = tuple(Present(each.identity.key, owners[each], False, 0) for each in pair)
    entrants = tuple(each.identity.entrant for each in pair)
    for _ in range(how_many):
        deal = Deal(party.outset.id, first.table.id, None, party.rng.randbytes(32), present)
        table = replace(first.table, entrants=entrants, number=1, previous=deal.id)
        signatures = tuple(each.identity.first.sign_table(table) for each in pair)
        yield Dealt(SignedTable(table, signatures), deal)


def test_claims_to_many_games_that_are_never_served_do_not_hold_the_table():
    party = between(4, bots=("p3",))
    deals = list(_deals_with_its_bot(party, party[0], party[3], 60))
    party.kill(party[0])
    party.kill(party[3])
    send(party, party[0], deals, party[1], party[2])
    party.run(8)
    claims = tuple(Holding(each.signed.table.id, 5, bytes(32), 0) for each in deals)
    states = []
    for _ in range(70):
        send(party, party[0], [Inventory(b"", b"", claims, True)], party[1], party[2])
        states.append(party[1].seat.state)
        party.run(0.9)
    assert states[0] is State.CATCHING_UP and set(states[2:]) == {State.CHOOSING}


def test_one_who_drips_a_game_is_named_and_then_not_waited_for():
    party = between(dice=4)
    cheat, archive = party[0], party[0].seat.archive

    def serve_one_block(link, table, packet):
        answer = archive.copy_of(table).answer(packet)
        one = encode(Packet(table, read_packet(answer).items[:1]))
        party.at(party.now + 1, party._arrive, cheat, party._by_key[link], one)

    archive.serve = serve_one_block
    party.cuts = [{"p0", "p3"}]
    guest = party.arrive(cheat)
    party.run(4.5)
    assert guest.seat.state is State.CATCHING_UP
    assert any("while you check games from p0" in note for note in guest.notes)
    party.run(2)
    assert guest.seat.state is State.CHOOSING
