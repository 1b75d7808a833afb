"""Evenings for who is who, and for each kind of damage. The stake is 10."""

from msgspec.structs import replace

from protocol.encoding import encode
from protocol.evening.facts import OldEntry
from protocol.evening.format1.messages import Knock
from protocol.evening.record import EVENING_MAGIC
from protocol.log.chain import entry_statement
from protocol.log.messages import Body, Entry
from protocol.log.signing import signed_bytes
from protocol.record import frames
from tests.audit.evening_scores import forked
from tests.audit.night import Night, id_of, story
from tests.audit.script import payloads_of


@story
def guest_and_bot(night):
    """Ann beats Bob. Then Cy wins 30 from them and from Ann's new bot, for which Ann pays."""
    night.play("Ann Bob", "Ann")
    night.admit("Cy", by="Bob")
    night.admit("Bot")
    night.play("Ann Bob Cy Bot", "Cy")
    chips = {"Ann": 0, "Bob": -20, "Cy": 30, "Bot": -10}
    return night.gives({"Ann": 1, "Cy": 1}, chips, "Ann>Cy:20, Bob>Ann:10, Bob>Cy:10")


@story
def guests_who_never_played(night):
    """Cy sits out a game, and no Deal lists Dee. Neither is in any score."""
    night.play("Ann Bob", "Ann")
    night.admit("Cy")
    night.admit("Dee")
    night.play("Ann Bob", "Ann", watching="Cy")
    return night.gives({"Ann": 2}, {"Ann": 20, "Bob": -20}, "Bob>Ann:20")


@story
def two_people_of_one_name(night):
    """A guest asks for the name BOB. Another, who never plays, has `bob 2`, so BOB gets a 3."""
    night.play("Ann Bob", "Bob")
    night.admit("Cy", name="BOB")
    night.admit("Dee", name="bob 2")
    night.play("Ann Cy", "Cy")
    chips = {"Ann": -20, "Bob": 10, "BOB 3": 10}
    return night.gives({"Bob": 1, "BOB 3": 1}, chips, "Ann>Bob:10, Ann>BOB 3:10")


def _a_second_bob(night):
    """Bob loses to Ann. A guest of his name, who is Cy in the cast, then beats her for 30."""
    night.play("Ann Bob", "Ann")
    night.admit("Cy", name="Bob")
    night.play("Ann Cy", "Cy", stake=30)


def _as_one_person(night):
    return night.gives({"Ann": 1, "Bob": 1}, {"Ann": -20, "Bob": 20}, "Ann>Bob:20")


def _as_two_people(night):
    chips = {"Ann": -20, "Bob": -10, "Bob 2": 30}
    return night.gives({"Ann": 1, "Bob 2": 1}, chips, "Ann>Bob 2:30, Bob>Ann:10")


@story
def claim_stands_by_vouches(night):
    """Bob loses 10, and wins 30 under a new key. Ann, the one voter, says that it is he."""
    _a_second_bob(night)
    night.vouch("Cy Ann", "Cy", "Bob", present="Ann")
    return _as_one_person(night)


@story
def claim_stands_by_cards(night):
    """Nobody else votes, but both of Bob's seats have Cards for one lasting key."""
    _a_second_bob(night)
    night.show_cards("Bob Cy")
    night.vouch("Cy", "Cy", "Bob", present="Ann")
    return _as_one_person(night)


@story
def claim_without_a_majority(night):
    """Ann says yes. A Vouch also lists Dee, who says nothing, so that is one voter of two."""
    _a_second_bob(night)
    night.admit("Dee")
    night.vouch("Cy", "Cy", "Bob", present="Dee")
    night.vouch("Ann", "Cy", "Bob")
    return _as_two_people(night)


@story
def claim_that_its_seat_never_made(night):
    """Ann says yes, and the new seat only that it is present."""
    _a_second_bob(night)
    night.vouch("Ann", "Cy", "Bob")
    night.vouch("Cy", "Cy", "Bob", "present")
    return _as_two_people(night)


@story
def claim_that_the_old_seat_refuses(night):
    """The new seat and Ann say yes, and Bob's first seat says no."""
    _a_second_bob(night)
    night.vouch("Cy Ann", "Cy", "Bob")
    night.vouch("Bob", "Cy", "Bob", "no")
    return _as_two_people(night)


@story
def old_entry(night):
    """An evening of release 0.2.0, whose log let Cy in. She wins its first game of version 3."""
    night.play("Ann Bob", "Ann", version=2)
    evening, knock = night.outset.id, Knock(night.keys["Cy"].entrant("Cy"), 0, b"")
    knock = replace(knock, signature=night.pens["Cy"].sign(knock.signed_bytes(evening)))
    entry = Entry(0, encode(Body(encode((knock,)), ())), b"")
    said = signed_bytes(evening, entry_statement(0, evening, entry))
    entry = replace(entry, signature=night.pens["Ann"].sign(said))
    night.facts.append(OldEntry(night.key("Ann"), 0, evening, entry))
    night.play("Ann Cy", "Cy")
    chips = {"Ann": 0, "Bob": -10, "Cy": 10}
    return night.gives({"Ann": 1, "Cy": 1}, chips, "Ann>Cy:10, Bob>Ann:10", needs="format 1")


@story
def missing_game(night):
    """The Contents lists a second game, which has no record."""
    night.play("Ann Bob", "Ann")
    missing, night.records["game-2.rec"] = night.play("Ann Bob", "Bob"), None
    return night.is_damaged("is missing", missing=[id_of(missing).hex()])


@story
def missing_game_that_a_deal_names(night):
    """The Contents leaves out the first game too, but it is the second game's `after`."""
    missing, night.records["game-1.rec"] = night.play("Ann Bob", "Bob"), None
    night.unlisted.append(missing)
    night.play("Ann Bob", "Ann")
    return night.is_damaged("is missing", missing=[id_of(missing).hex()])


@story
def foreign_record(night):
    """A record of another evening lies in the folder."""
    night.play("Ann Bob", "Ann")
    night.records["other.rec"] = Night("another").play("Ann Bob", "Bob").record()
    return night.is_damaged("no game of this evening", foreign=["other.rec"])


@story
def record_shorter_than_listed(night):
    """The Contents says two blocks, and the record has one."""
    game = night.deal("Ann Bob").step()
    night.records["game-1.rec"] = night.record(game)
    night.end(game, "Ann")
    return night.is_damaged("went further than its record shows")


@story
def fork_without_its_fact(night):
    """Two copies part, and there is no Fork."""
    night.records["copy.rec"], _ = forked(night)
    return night.is_damaged("part at a fork")


@story
def fork_of_one_block(night):
    """A Fork holds the same block twice."""
    _, fact = forked(night)
    night.facts.append(replace(fact, other=fact.one))
    return night.is_damaged("no fork of the game")


def _ann_gives_up(night):
    night.give_up(night.deal("Ann Bob").step(), "Ann", "Bob")
    return night.facts[0]


@story
def altered_fact(night):
    """A GaveUp's step was changed. The Contents and the frames' checks are made again."""
    night.facts[0] = replace(_ann_gives_up(night), step=2)
    return night.is_damaged("signature does not match")


@story
def repeated_fact(night):
    """Two seats let in one Badge. The bytes differ, but the second is a repeat."""
    night.deal("Ann Bob").step()
    night.admit("Cy")
    night.admit("Cy", by="Bob")
    return night.is_damaged("a fact is repeated")


@story
def fact_taken_out(night):
    """The frames' checks are made again, but the Contents still covers the fact."""
    _ann_gives_up(night)
    version, outset, _, *rest = payloads_of(night.log())
    night.records["evening.log"] = b"".join(frames([version, outset, *rest], EVENING_MAGIC))
    return night.is_damaged("not what its maker signed")


@story
def deal_before_its_admission(night):
    """Both facts are sound, and they are in the wrong order."""
    night.deal("Ann Bob").step()
    night.admit("Cy")
    night.deal("Ann Cy").step()
    night.facts.reverse()
    return night.is_damaged("was not let in")


@story
def bot_let_in_by_another(night):
    """Its Badge names Ann as its owner, and Bob signs the Admission."""
    night.deal("Ann Bob").step()
    night.admit("Bot", by="Bob")
    return night.is_damaged("only its owner")
