"""Several players' copies of one game."""

from itertools import permutations

from p2p.ui.report.calls import call_text
from p2p.ui.report.page import render
from p2p.ui.report.text import summary
from protocol.events import Chat
from tests.audit import samples
from tests.audit.script import ABSENT, Script, judged
from tests.harness.room import Room


def test_a_longer_copy_completes_a_shorter_one():
    script = Script("liars-dice", 3, dice=1)
    copies = [script.record(), script.run_to("turn").record(), script.finish().record()]
    assert judged(*copies[:2]).verdict == "unfinished"
    for order in permutations(copies):
        assert judged(*order) == judged(copies[-1]) and judged(*order).verdict == "clean"


def test_a_late_secret_verifies_the_game():
    script, left_behind = samples.walked_out()
    theirs = script.record(secrets=[0, 1])
    alone = judged(theirs)
    assert (alone.verdict, alone.unverified, alone.absent) == ("unverified", (2,), (2,))
    assert "--with-secret" in summary(alone)
    assert judged(theirs, left_behind.record()).verdict == "unverified"
    both = judged(left_behind.record(secrets=[2]), theirs)
    assert (both.verdict, both.result, both.unverified) == ("clean", "verified", ())


def test_a_late_secret_from_a_real_journal():
    room = Room("underground", 3, grace=1, version=2)
    room.run_to("pass")
    gone = room.peers[2]
    room.kill(gone)
    assert room.finish().result == "unverified"
    assert gone.keys.game_secret not in room.record(gone)
    merged = judged(room.record(room.peers[0]), room.record(gone, with_secret=True))
    assert (merged.verdict, merged.result) == ("clean", "verified")


def test_a_will_stands_in_for_a_secret():
    found = samples.underground().audit(secrets=[1, 2])
    assert (found.verdict, found.unverified) == ("clean", ())


def test_a_fork_names_its_cheat_alone_and_has_no_result():
    one, other = samples.forked()
    assert {judged(side.record()).verdict for side in (one, other)} == {"clean"}
    found = judged(one.record(), other.record())
    assert found == judged(other.record(), one.record())
    assert [(fault.seat, fault.kind) for fault in found.faults] == [(2, "double-sign")]
    assert (found.fork, found.winners, found.calls, found.absent) == (2, (), (), ())
    assert "The copies fork at step 2" in summary(found)
    assert len(found.working.exhibits[found.faults[0]]) == 2


def test_a_fork_before_the_seating_names_the_right_player():
    one = Script("underground", 3, rounds=1)
    other = samples.twin_of(one)
    one.step({1: ABSENT}, voters=(0, 2)).finish()
    other.step({0: ABSENT}, voters=(1, 2)).finish()
    found = judged(one.record(), other.record())
    assert [found.seats[fault.seat] for fault in found.faults] == ["Cy"]
    assert found.fingerprint is None and "fork at step 0" in "".join(render(found))


def test_calls_before_a_fork_are_still_explained():
    one = samples.called(samples.bidding()).step()
    other = samples.twin_of(one)
    one.step({1: ABSENT}, voters=(0, 2)).finish()
    other.step({0: ABSENT}, voters=(1, 2))
    found = judged(other.record(), one.record())
    assert len(found.calls) == 1 and "\nCall 1 of 1, round 1" in call_text(found, 1)


def test_an_entry_in_a_short_copy_convicts_one_who_signed_another():
    script = Script("liars-dice", 2, dice=1).run_to("roll-seal")
    short = script.record(posted=[script.post(1, b"another")])
    found = judged(short, script.finish().record())
    assert [(fault.seat, fault.kind) for fault in found.faults] == [(1, "double-sign")]
    assert found.fork is None and found.winners


def test_one_block_agreed_twice_is_no_fork_but_votes_against_commits_are_faults():
    one = Script("liars-dice", 3, dice=1).run_to("roll-seal")
    other = samples.twin_of(one)
    found = judged(one.step().finish().record(), other.step(voters=(0, 1)).record())
    assert (found.verdict, found.fork) == ("faults", None)
    assert {fault.seat for fault in found.faults} == {0, 1}


def test_chat_from_every_copy_is_told_once():
    one = samples.bidding().say(0, "hello")
    other = samples.twin_of(one).say(1, "goodbye")
    story = judged(one.record(), other.record()).working.story
    assert [e.text for _, e in story if isinstance(e, Chat)] == ["hello", "goodbye"]


def test_copies_of_different_games_are_refused():
    found = judged(samples.smallest().record(), samples.false_dice().record())
    assert (found.verdict, found.faults) == ("damaged", ())
    assert "different games" in found.message


def test_a_damaged_copy_is_named():
    record = samples.smallest().record()
    assert judged(record, record[:-40] + bytes(40)).message.startswith("copy 2 cannot be used")
