"""Who forfeits when a game is given up: one who walked out, and nobody who stayed."""

import pytest
from msgspec.structs import replace

from protocol import events
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.commands import GiveUp, Proposal, SitOneOut, TakeBreak, obey
from protocol.evening.facts import Admission, GaveUp, signed
from protocol.evening.identity import Identity, badge_for
from protocol.log.chain import block_hash
from protocol.log.messages import Kind, Packet, Signed, read_block
from protocol.log.signing import Pen
from tests.evening.test_cheats import by, send
from tests.evening.test_coming_and_going import between, leave
from tests.harness.party import Party
from tests.harness.room import make_keys


def two_play_and_p2_sits_out(people=3, **rules):
    party = between(people, stake=10, **rules)
    party.plays = False
    for laptop in party.alive[2:]:
        party.do(laptop, SitOneOut())
    party.deal(party[0], party[1])
    party.run(1)
    return party


def naming(party, laptop, *missing):
    step = laptop.seat.node.game.position.step
    return by(party, laptop, GaveUp(b"", b"", laptop.seat.current.last.id, step, missing))


def forfeits(party):
    """In the latest game, once everyone has had time to say what they saw."""
    party.run(8)
    (told,) = {each.games[-1].result.forfeits for each in party.alive}
    return told


def stall(cheat):
    """It goes on saying Hello, and plays no more."""
    cheat.seat.current.sitting.flush = lambda every_row=False: []


@pytest.mark.parametrize("seconds", [2.5, 10])
def test_a_loser_who_pulls_the_cable_and_gives_up_forfeits(seconds):
    party = two_play_and_p2_sits_out()
    party.cuts = [{"p0"}]
    party.run(seconds)
    party.do(party[0], GiveUp())
    party.run(0.5)
    party.cuts = []
    assert forfeits(party) == ("p0",)


@pytest.mark.parametrize("sitter_gives_up", [False, True])
def test_one_who_names_its_opponent_and_walks_out_wins_nothing(sitter_gives_up):
    party = two_play_and_p2_sits_out()
    seat = party[0].seat
    seat._sync.publish(naming(party, party[0], party[1].identity.key))
    party.run(0.5)
    if sitter_gives_up:
        party.do(party[2], GiveUp())
    seat.current._abandon(seat.current.sitting)
    assert forfeits(party) == ()


@pytest.mark.parametrize("then", ["nothing", "the sitter gives up", "the opponent goes home"])
def test_one_who_stalls_until_its_opponent_gives_up_wins_nothing(then):
    party = two_play_and_p2_sits_out()
    stall(party[0])
    lie = naming(party, party[0], party[1].identity.key)
    party.run(10)
    party.do(party[1], GiveUp())
    party.run(0.5)
    if then == "the opponent goes home":
        leave(party, party[1])
    party[0].seat._sync.publish(lie)
    party.run(2)
    if then == "the sitter gives up":
        party.do(party[2], GiveUp())
    party.run(8)
    assert "p1" not in party[2].games[-1].result.forfeits


@pytest.mark.parametrize(("seconds", "who_pays"), [(5, ()), (20, ("p0",))])
def test_a_sitter_backs_a_hasty_give_up_only_once_grace_has_passed(seconds, who_pays):
    party = two_play_and_p2_sits_out(grace=12)
    party.kill(party[0])
    party.run(4)
    party.do(party[1], GiveUp())
    party.run(seconds - 4)
    party.start(party[0])
    assert forfeits(party) == who_pays


def test_a_sitter_who_gave_up_before_it_saw_anything_adds_its_word_later():
    party = two_play_and_p2_sits_out()
    party.kill(party[0])
    party[1].seat._sync.publish(naming(party, party[1], party[0].identity.key))
    party.run(0.1)
    party.do(party[2], GiveUp())
    assert [vote.missing for vote in party[2].seat.current.votes_to_give_up][1:] == [()]
    assert forfeits(party) == ("p0",)


@pytest.mark.parametrize("lag", [1, 1.5, 3])
def test_a_friend_who_is_soon_back_does_not_forfeit_when_one_link_is_slower(lag):
    party = two_play_and_p2_sits_out(grace=12)
    party.cuts = [{"p1"}]
    party.run(4)
    party.do(party[0], GiveUp())
    party.run(1)
    party.cuts, delays = [], party.delays
    party.delays = lambda *pair: () if party[0] not in pair else delays(*pair)
    party.run(lag)
    party.delays = delays
    assert forfeits(party) == ()


@pytest.mark.parametrize("is_modified", [False, True])
def test_a_player_who_steps_out_during_a_break_does_not_forfeit(is_modified):
    party = two_play_and_p2_sits_out()
    party.do(party[1], TakeBreak())
    party.run(1)
    party.kill(party[1])
    party.run(5)
    party.do(party[0], GiveUp())
    assert "on a break" in party[0].errors[-1]
    if is_modified:
        party[0].seat._sync.publish(naming(party, party[0], party[1].identity.key))
    party.run(15)
    votes = party[2].seat.pool.give_ups[party[0].seat.current.last.id]
    assert [vote.signer for vote in votes] == [party[0].identity.key] * is_modified


@pytest.mark.parametrize("back_after", [1.6, 1.9, 2.2])
def test_a_sitter_remembers_who_walked_out_first(back_after):
    party = two_play_and_p2_sits_out()
    party.cuts = [{"p0"}]
    party.run(5)
    party.do(party[0], GiveUp())
    party.run(6)
    party.kill(party[1])
    party.run(back_after)
    party.cuts = []
    party.run(15)
    assert party[2].games[-1].result.forfeits == ()


def test_a_sitter_waits_for_this_games_grace_and_not_for_that_of_its_own_last():
    party = between(stake=10)
    party.plays = False
    party.do(party[0], Proposal(rules={"grace": 12}))
    party.run(1)
    party.do(party[2], SitOneOut())
    party.deal(party[0], party[1])
    party.run(1)
    party.kill(party[0])
    party.run(4)
    party.do(party[1], GiveUp())
    party.run(10)
    assert forfeits(party) == ("p0",)


def test_a_short_outage_is_not_held_against_a_player_who_is_stalled_later():
    party = two_play_and_p2_sits_out()
    party.cuts = [{"p1"}]
    party.run(2.5)
    party.cuts = []
    stall(party[0])
    party.run(4)
    party.do(party[1], GiveUp())
    party[0].seat._sync.publish(naming(party, party[0], party[1].identity.key))
    party.run(8)
    assert party[2].games[-1].result.forfeits == ()


def test_to_give_up_first_does_not_excuse_a_walkout_to_those_who_play():
    party = Party("liars-dice", 5, bots=("p3", "p4"), dice=2, grace=3, turn=0, stake=10)
    party.plays = False
    party.run(1)
    send(party, party[0], [naming(party, party[0], party[1].identity.key)], party[1], party[2])
    for number in (0, 3, 4):
        party.kill(party[number])
    party.run(6)
    for number in (1, 2):
        party.do(party[number], GiveUp())
    assert sorted(forfeits(party)) == ["p0", "p3", "p4"]


@pytest.mark.parametrize("wait", [0, 0.2])
@pytest.mark.parametrize("lag", [0, 0.5, 2])
@pytest.mark.parametrize("people", [3, 4])
def test_when_the_network_dies_for_both_players_a_sitter_makes_neither_forfeit(people, wait, lag):
    party = two_play_and_p2_sits_out(people)
    party.cuts = [{"p0"}, {"p1"}]
    party.run(10)
    party.do(party[0], GiveUp())
    party.do(party[1], GiveUp())
    party.run(1 + wait)
    party.cuts = [{"p1"}]
    party.run(lag)
    party.cuts = []
    assert forfeits(party) == ()


def test_a_vote_that_has_lapsed_cannot_be_made_a_majority_later():
    party = Party("liars-dice", 4, bots=("p3",), dice=3, grace=3, turn=0, stake=10)
    party.plays = False
    party.run(1)
    party.cuts = [{"p0", "p3"}]
    party.run(6)
    party.do(party[1], GiveUp())
    (honest,) = party[1].seat.current.votes_to_give_up
    party.cuts = []
    party.play()
    party.run_until(lambda: party[1].seat.node.game.position.step > honest.step + 4)
    party.plays = False
    send(party, party[2], [by(party, party[2], honest)], party[0], party[1])
    party.kill(party[1])
    party.start(party[1])
    party.run(3)
    assert all(each.seat.is_in_a_game for each in party.alive)
    party.play()
    party.run_to_between(1)
    assert party[1].games[0].result.counts and party.audit(party[1]).scores == party[1].scores


def test_a_commit_that_only_one_copy_of_the_last_block_holds_changes_no_score():
    party = Party("liars-dice", 5, bots=("p3", "p4"), dice=1, grace=2, stake=10)
    party.plays = False
    party.run(1)
    party.cuts = [{"p1"}]
    party.run(5)
    party.do(party[1], GiveUp())
    party.play()
    party.run_to_between(1, among=[party[0]])
    table = party.outset.signed.table.id
    theirs = party[0].seat.archive.copy_of(table)
    *blocks, end = map(read_block, theirs._blocks)
    position = theirs._replayed(len(blocks)).position
    pen = Pen(table, 1, party[1].identity.pen)
    commit = position.statement(pen, Kind.COMMIT, 0, block_hash(table, end))
    padded = replace(end, commits=(Signed(1, commit.signature), *end.commits))
    copies = [type(theirs)(theirs._table, map(encode, [*blocks, each])) for each in (end, padded)]
    assert copies[0].played() == copies[1].played()


def test_a_sitter_signs_nobody_elses_names_and_can_resume():
    party = two_play_and_p2_sits_out()
    junk = sorted(party.rng.randbytes(32) for _ in range(16))
    send(party, party[0], [naming(party, party[0], *junk)], party[1], party[2])
    party.kill(party[1])
    party.run(5)
    party.do(party[2], GiveUp())
    party.kill(party[2])
    party.start(party[2])
    votes = party[2].seat.pool.give_ups[party[0].seat.current.last.id]
    (own,) = [vote.missing for vote in votes if vote.signer == party[2].identity.key]
    assert party[1].identity.key in own and set(junk).isdisjoint(own)


def test_a_fact_that_could_not_be_read_back_is_never_saved():
    party = two_play_and_p2_sits_out()
    too_many = naming(party, party[0], *(party.rng.randbytes(32) for _ in range(17)))
    facts = dict(party[0].seat.pool.facts)
    with pytest.raises(Malformed):
        party[0].seat._sync.publish(too_many)
    assert party[0].seat.pool.facts == facts


def test_a_give_up_may_come_in_one_burst_with_a_strangers_vote():
    party = two_play_and_p2_sits_out()
    puppet = Identity("Pup", "", make_keys(party.rng), b"")
    badge = badge_for(puppet.entrant, puppet.first, None)
    vote = signed(party.outset.id, replace(naming(party, party[0]), signer=puppet.key), puppet.pen)
    items = map(encode, (by(party, party[0], Admission(b"", b"", badge)), vote))
    party[2].seat.receive(party[0].key, encode(Packet(party.outset.id, (*items,))), party.now)
    obey(party[2].seat, GiveUp(), party.now)
    party.run(3)
    assert not party[2].seen(events.End)[1:] and party[1].seat.is_in_a_game
