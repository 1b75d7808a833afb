"""Evenings for each rule of scoring. What they give is worked out from docs/evening-record.md.

The stake is 10 unless a story says otherwise.
"""

from protocol.encoding import encode
from protocol.evening.facts import Fork
from protocol.log.messages import read_block
from tests.audit.night import id_of, story
from tests.audit.points import proof_against
from tests.audit.points_deal import forging
from tests.audit.samples import twin_of
from tests.audit.script import ABSENT

THREE = "Ann Bob Cy"
NO_CHIPS = {"Ann": 0, "Bob": 0, "Cy": 0}
CY_IS_FINED = {"Ann": 15, "Bob": 15, "Cy": -30}, "Cy>Ann:15, Cy>Bob:15"


@story
def smallest(night):
    """Ann wins Bob's stake."""
    night.play("Ann Bob", "Ann")
    return night.gives({"Ann": 1}, {"Ann": 10, "Bob": -10}, "Bob>Ann:10")


@story
def two_sides_of_a_split(night):
    """Bob wins 30. Then Cy beats Bob on one side, and Ann beats her bot on the other. Both games
    count, and Cy's win cancels her debt. All four meet again for a game with no stake."""
    first = night.play("Ann Bob Cy Bot", "Bob")
    sides = night.play("Bob Cy", "Cy"), night.play("Ann Bot", "Ann", after=first)
    night.play("Ann Bob Cy Bot", "Bot", after=max(sides, key=id_of), stake=0)
    chips = {"Ann": 0, "Bob": 20, "Cy": 0, "Bot": -20}
    return night.gives(dict.fromkeys(chips, 1), chips, "Ann>Bob:20")


@story
def two_fines_are_pooled(night):
    """At a stake of 1, Bob wins 4, and Cy and Dee are fined 5 each. The 10 go 4, 3 and 3 to Eve,
    Ann and Bob, in play order. Cy and Dee owe alike, so Cy, who has the lower key, pays first."""
    night.play("Ann Bob Cy Dee Eve", "Bob", "Cy Dee", order="Eve Cy Ann Dee Bob", stake=1)
    chips = {"Eve": 3, "Cy": -6, "Ann": 2, "Dee": -6, "Bob": 7}
    paid = "Cy>Bob:6, Dee>Eve:3, Dee>Ann:2, Dee>Bob:1"
    return night.gives({"Bob": 1}, chips, paid, "faults", ["faults"], at_fault=["Cy", "Dee"])


@story
def late_proof_against_the_winner(night):
    """It is in a second copy. Ann keeps her win and its 20 chips, and is fined 30."""
    game = twin_of(night.play(THREE, "Ann"))
    game.rows.append(encode(proof_against(game, night.seat(game, "Ann"))))
    night.records["copy.rec"] = night.record(game)
    chips, paid = {"Ann": -10, "Bob": 5, "Cy": 5}, "Ann>Bob:5, Ann>Cy:5"
    return night.gives({"Ann": 1}, chips, paid, "faults", ["faults"], at_fault=["Ann"])


@story
def copies_contradict_and_hold_no_proof(night):
    """An unfinished copy has another Entry of Bob's. That is the game's verdict, but no fine."""
    game = night.deal("Ann Bob").step()
    night.records["copy.rec"] = night.record(game, posted=[game.post(1, b"another")])
    night.end(game, "Ann")
    return night.gives({"Ann": 1}, {"Ann": 10, "Bob": -10}, "Bob>Ann:10", "faults", ["faults"])


@story
def absent_at_step_0(night):
    """Cy never entered, so she stakes nothing, and a proof against her brings no fine."""
    game = night.deal(THREE)
    game.rows.append(encode(proof_against(game, 2)))
    night.end(game.step({2: ABSENT}, voters=(0, 1)).step(), "Ann")
    return night.gives({"Ann": 1}, {"Ann": 10, "Bob": -10}, "Bob>Ann:10", "faults", ["faults"])


@story
def secret_is_owed(night):
    """Ann wins and shows no secret. Her win is pending, no stake moves, and she is fined 30."""
    game = night.end(night.deal(THREE, game="underground").run_to("roll-seal"), "Ann")
    night.records["game-1.rec"] = night.record(game, secrets=())
    chips, paid = {"Ann": -30, "Bob": 15, "Cy": 15}, "Ann>Bob:15, Ann>Cy:15"
    owed = {"pending": {"Ann": 1}, "owing": ["Ann"]}
    return night.gives({}, chips, paid, "unverified", ["unverified"], **owed)


@story
def late_secret(night):
    """The same, but a shorter copy brings her secret. Her win counts, and there is no fine."""
    game = night.deal(THREE, game="underground").step()
    night.records["copy.rec"] = night.record(game, secrets=[0])
    night.end(game.run_to("roll-seal"), "Ann")
    night.records["game-1.rec"] = night.record(game, secrets=())
    return night.gives({"Ann": 1}, {"Ann": 20, "Bob": -10, "Cy": -10}, "Bob>Ann:10, Cy>Ann:10")


def _cy_forges(night):
    game = night.deal(THREE, game="underground").run_to("pass")
    return forging(game, night.seat(game, "Cy")).step()


@story
def tainted(night):
    """Cy passes dice that she does not hold. Ann's win does not count, and Cy is fined 30."""
    night.end(_cy_forges(night), "Ann")
    return night.gives({}, *CY_IS_FINED, "faults", ["faults"], at_fault=["Cy"])


@story
def forgery_in_a_game_without_an_end(night):
    """Cy's secret shows it, and that is the game's verdict. But only an ended game is replayed
    for the scores, so there is no fine."""
    game = _cy_forges(night)
    night.records["game-1.rec"] = night.record(game, secrets=[night.seat(game, "Cy")])
    return night.gives({}, NO_CHIPS, "", "faults", ["faults"])


def forked(night):
    """Cy signs both Ann's win and Bob's. Gives Bob's record, and the Fork."""
    ours = night.deal(THREE).step()
    theirs = night.end(twin_of(ours), "Bob", absent="Ann")
    night.end(ours, "Ann", absent="Bob")
    blocks = (read_block(side.rows[-1]) for side in (ours, theirs))
    return night.record(theirs), Fork(id_of(ours), *blocks)


@story
def fork(night):
    """The folder has one side, which is clean by itself. By the Fork nobody wins, and Cy, who
    signed both sides, is fined 30."""
    night.facts.append(forked(night)[1])
    return night.gives({}, *CY_IS_FINED, "faults", at_fault=["Cy"])


@story
def fork_with_both_records(night):
    """The scores are those of `fork`."""
    night.records["copy.rec"], fact = forked(night)
    night.facts.append(fact)
    return night.gives({}, *CY_IS_FINED, "faults", ["faults"], at_fault=["Cy"])


@story
def given_up_with_a_forfeit(night):
    """Ann and Bob name Cy, who forfeits her stake of 5. No seating was drawn, so the odd chip
    goes to Bob, the first signer."""
    night.give_up(night.deal("Bob Ann Cy", stake=5).step(), "Ann Bob", "Cy")
    chips = {"Bob": 3, "Ann": 2, "Cy": -5}
    return night.gives({}, chips, "Cy>Bob:3, Cy>Ann:2", verdicts=["unfinished"])


@story
def given_up_without_a_majority(night):
    """Ann is one of two people, and her bot's word does not count."""
    night.give_up(night.deal("Ann Bob Bot").step(), "Ann Bot", "Bob")
    return night.gives({}, {"Ann": 0, "Bob": 0, "Bot": 0}, verdicts=["unfinished"])


@story
def given_up_with_one_who_sits_out(night):
    """Cy is one of the second game's three people, so she and Ann are most. Bob forfeits 10."""
    night.play("Ann Bob", "Bob", stake=0)
    night.admit("Cy")
    night.give_up(night.deal("Ann Bob", watching="Cy").step(), "Ann Cy", "Bob")
    chips = {"Ann": 10, "Bob": -10}
    return night.gives({"Bob": 1}, chips, "Bob>Ann:10", verdicts=["clean", "unfinished"])


@story
def everyone_names_everyone(night):
    """The network died for all, but Cy's GaveUp was never pooled. Ann and Bob both name her,
    and also each other, so she forfeits nothing."""
    game = night.deal(THREE).step()
    night.give_up(game, "Ann", "Bob Cy")
    night.give_up(game, "Bob", "Ann Cy")
    return night.gives({}, NO_CHIPS, verdicts=["unfinished"])


@story
def given_up_at_two_steps(night):
    """Cy was named at step 1, and Ann at step 2. Ann alone forfeits."""
    game = night.deal(THREE).step().step()
    night.give_up(game, "Ann Bob", "Cy")
    night.give_up(game, "Bob Cy", "Ann", step=2)
    chips = {"Ann": -10, "Bob": 5, "Cy": 5}
    return night.gives({}, chips, "Ann>Bob:5, Ann>Cy:5", verdicts=["unfinished"])


@story
def given_up_by_those_who_signed_the_end(night):
    """Bob and Cy name Ann, but her win stands."""
    night.give_up(night.play(THREE, "Ann"), "Bob Cy", "Ann")
    return night.gives({"Ann": 1}, {"Ann": 20, "Bob": -10, "Cy": -10}, "Bob>Ann:10, Cy>Ann:10")


def _ended_by_ann_and_her_bots(night):
    return night.end(night.deal("Ann Bob Cy Bot Cog").step(), "Ann", absent="Bob Cy")


@story
def given_up_and_ended_by_bots(night):
    """Ann and her two bots are a quorum, and she wins. Bob and Cy are most of the people, and name
    all three, who forfeit 30 in all."""
    night.give_up(_ended_by_ann_and_her_bots(night), "Bob Cy", "Ann Bot Cog")
    chips = {"Ann": -10, "Bob": 15, "Cy": 15, "Bot": -10, "Cog": -10}
    return night.gives({}, chips, "Ann>Bob:15, Ann>Cy:15")


@story
def given_up_apart_and_ended_by_bots(night):
    """Bob and Cy are a step apart, and also name each other. Nobody forfeits, and Ann's win still
    does not count."""
    game = _ended_by_ann_and_her_bots(night)
    night.give_up(game, "Bob", "Ann Cy Bot Cog")
    night.give_up(game, "Cy", "Ann Bob Bot Cog", step=2)
    return night.gives({}, NO_CHIPS | {"Bot": 0, "Cog": 0})


@story
def given_up_together_with_a_closer(night):
    """All three people name a bot. Ann signed the end, but Bob and Cy are enough without her."""
    night.give_up(_ended_by_ann_and_her_bots(night), THREE, "Bot")
    chips = {
        "Ann": 3,
        "Bob": 2,
        "Cy": 3,
        "Bot": -10,
        "Cog": 2,
    }  # Cy and Ann are first in play order
    return night.gives({}, chips, "Ann>Cy:3, Ann>Bob:2")


@story
def given_up_by_those_who_only_watched(night):
    """Three who sat out are most of the people, and name the winner of a game that has ended."""
    night.play("Ann Bob Cy Dee Eve", "Ann")
    game = night.play("Ann Bob", "Bob", watching="Cy Dee Eve")
    night.give_up(game, "Cy Dee Eve", "Bob")
    chips = {"Ann": 30, "Bob": 0, "Cy": -10, "Dee": -10, "Eve": -10}
    return night.gives({"Ann": 1, "Bob": 1}, chips, "Cy>Ann:10, Dee>Ann:10, Eve>Ann:10")


@story
def given_up_by_one_who_played_on(night):
    """Bob and Cy name Ann at step 0, but block 1 holds their Entries, so their votes lapsed."""
    night.give_up(night.deal(THREE).step().step(), "Bob Cy", "Ann", step=0)
    return night.gives({}, NO_CHIPS, verdicts=["unfinished"])


@story
def given_up_by_watchers_at_a_step_gone_by(night):
    """Three who sat out name Bob at step 0, and the game has a later block."""
    night.play("Ann Bob Cy Dee Eve", "Ann", stake=0)
    game = night.deal("Ann Bob", watching="Cy Dee Eve").step().step()
    night.give_up(game, "Cy Dee Eve", "Bob", step=0)
    chips = NO_CHIPS | {"Dee": 0, "Eve": 0}
    return night.gives({"Ann": 1}, chips, verdicts=["clean", "unfinished"])


@story
def given_up_after_the_end(night):
    """Bob and Cy signed the last block. It is no use that they name a later step."""
    night.give_up(night.play(THREE, "Ann"), "Bob Cy", "Ann", step=99)
    return night.gives({"Ann": 1}, {"Ann": 20, "Bob": -10, "Cy": -10}, "Bob>Ann:10, Cy>Ann:10")


@story
def still_playing(night):
    """The Contents names the game, which has no end."""
    night.playing = night.deal("Ann Bob").step()
    return night.gives({}, {"Ann": 0, "Bob": 0}, "", "unfinished", ["unfinished"])


@story
def netted_only_within_companies(night):
    """Ann beats Bob, and Bob beats Cy. Cy never played Ann, so she pays Bob."""
    night.play("Ann Bob", "Ann")
    night.admit("Cy")
    night.play("Bob Cy", "Bob")
    chips = {"Ann": 10, "Bob": 0, "Cy": -10}
    return night.gives({"Ann": 1, "Bob": 1}, chips, "Bob>Ann:10, Cy>Bob:10")


@story
def game_without_chips_makes_no_company(night):
    """Ann wins with Dee there, and Bob wins 20 from each with Eve there. A game of Ann, Bob and
    Cy moves no chips, so what those three owe each other is not settled afresh."""
    night.play("Ann Bob Cy Dee", "Ann")
    night.admit("Eve")
    night.play("Ann Bob Cy Eve", "Bob", stake=20)
    night.play(THREE, "Cy", stake=0)
    chips = {"Ann": 10, "Bob": 50, "Cy": -30, "Dee": -10, "Eve": -20}
    paid = "Cy>Bob:20, Eve>Bob:20, Ann>Bob:10, Cy>Ann:10, Dee>Ann:10"
    return night.gives({"Ann": 1, "Bob": 1, "Cy": 1}, chips, paid)


@story
def circle_of_two(night):
    """Five play for 4, 5 and 1. Ann's chips and Dee's sum to nothing, so they settle first."""
    for winner, stake in (("Ann", 4), ("Bob", 5), ("Cy", 1)):
        night.play("Ann Bob Cy Dee Eve", winner, stake=stake)
    chips = {"Ann": 10, "Bob": 15, "Cy": -5, "Dee": -10, "Eve": -10}
    return night.gives({"Ann": 1, "Bob": 1, "Cy": 1}, chips, "Dee>Ann:10, Eve>Bob:10, Cy>Bob:5")


MATCH = {"wins": 2, "stake": 0}


@story
def match_with_a_champion(night):
    """The first to two: Ann, Bob, and Ann again."""
    game = None
    for winner in ("Ann", "Bob", "Ann"):
        game = night.play("Ann Bob", winner, extends=game, **MATCH)
    match = {"wins": {"Ann": 2, "Bob": 1}, "champions": ["Ann"]}
    return night.gives(match["wins"], {"Ann": 0, "Bob": 0}, match=match)


@story
def match_with_two_successors(night):
    """Both carry the match into two games. Ann wins all three, and neither goes on with it."""
    first = night.play("Ann Bob", "Ann", **MATCH)
    for _ in range(2):
        night.play("Ann Bob", "Ann", after=first, extends=first, **MATCH)
    match = {"wins": {"Ann": 1}, "champions": []}
    return night.gives({"Ann": 3}, {"Ann": 0, "Bob": 0}, match=match)


def _two_of_four_play_on(night, is_waived, match):
    first = night.play("Ann Bob Cy Dee", "Ann", **MATCH)
    night.stand_down(first, "Cy", is_waived)
    night.play("Ann Bob", "Ann", extends=first, **MATCH)
    return night.gives({"Ann": 2}, NO_CHIPS | {"Dee": 0}, match=match)


@story
def stood_down_and_waived(night):
    """Cy waives the match, so Ann and Bob are two of its three carriers, and go on with it."""
    return _two_of_four_play_on(night, True, {"wins": {"Ann": 2}, "champions": ["Ann"]})


@story
def stood_down_and_not_waived(night):
    """Cy is still a carrier. Ann and Bob are two of four, and start from nothing."""
    return _two_of_four_play_on(night, False, {"wins": {"Ann": 1}, "champions": []})
