"""The evening in plain mode, given events by hand."""

import asyncio
from functools import partial

import pytest

from p2p.frontend import (
    AddBot,
    Back,
    BeReady,
    Break,
    DropBot,
    GiveUp,
    Guest,
    HandOver,
    Hurry,
    Leave,
    Missed,
    Play,
    PlayOn,
    Proposal,
    Queued,
    Roster,
    Say,
    Scores,
    Seated,
    SitOneOut,
    StoodIn,
    TableTalk,
    TakeBreak,
    TurnAway,
)
from p2p.kit.typed import Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.plain import PlainFrontEnd
from p2p.ui.rules_text import in_words
from p2p.ui.typed import parse
from protocol import events
from protocol.errors import BadSetting
from protocol.evening.events import Payment
from protocol.games import GAMES, house_rules
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass
from tests.harness.staging import NAMES, Clock, between, dealt, in_loop, staged, start
from tests.text.test_plain import bid, seated, told_over

END = events.End((1,), "last-seat", "verified", "00")
PENDING = Scores(
    *(NAMES, (0, 0, 0), (2, 0, 0), (0, 1, 0), 1, (), True, (9, 3, -12)),
    payments=(Payment("Cy", "Ann", 9), Payment("Cy", "Bob", 3)),
    owing=("Cy",),
)
HAND = (1, 2, 3, 3, 6)
PASSING = (
    start("underground"),
    events.Round(1, HAND),
    PassPrompt(1, 1, True, ("pass",), HAND, 3, 1),
)


@pytest.mark.parametrize(
    ("lines", "meaning"),
    [
        ("ready|I'm ready!|I am ready|again|Play again|yes", BeReady()),
        (
            "sit out|Sit-out|I'll sit this one out|no|No, thanks.|n|not ready|I'm not ready",
            SitOneOut(),
        ),
        ("break|take a break|PAUSE", TakeBreak()),
        ("back|I'm back|end the break", Back()),
        ("hand over|hand-over|let a bot play", HandOver(True)),
        ("take back|take my seat back", HandOver(False)),
        ("go on|go-on|give up", GiveUp()),
        ("add bot|add-bot|Add a bot.|add another bot", AddBot()),
        ("add easy bot|add an easy bot|add bot easy", AddBot("easy")),
        ("drop bot|drop-bot|remove a bot", DropBot()),
        ("drop bot cy|drop Cy", DropBot("Cy")),
        ("kick bob|turn away #2", TurnAway("Bob")),
        ("propose dudo|Propose: Perudo.|suggest DUDO please", Proposal("dudo")),
        ("propose stake=24|propose stake 24|propose Stake = 24.", Proposal("", {"stake": "24"})),
        (
            "propose liars-dice dice=3 wild=ones|propose Liar's Dice with dice 3, and wild: ones|"
            'propose "Liar’s Dice" --rule dice=3 --rule wild=ones',
            Proposal("liars-dice", {"dice": "3", "wild": "ones"}),
        ),
        (
            "propose underground movement pass-limit=every round rounds=9",
            Proposal("underground", {"pass-limit": "every round", "rounds": "9"}),
        ),
        ("propose out of turn off", Proposal("", {"out of turn": "off"})),
        ("propose steak=3", Proposal("", {"steak": "3"})),  # for the table to refuse
    ],
)
def test_the_evenings_words(lines, meaning):
    for line in lines.split("|"):
        assert parse(line, Situation("underground", NAMES, match_over=True)) == meaning, line


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("propose", "Propose a game"),
        ("propose poker stake=3", "'poker' is no game.*liars-dice, dudo or underground"),
        ("add genius bot", "easy, normal or strong"),
        ("Count the win", "a win is now proved when it is made"),
        ("kick Dee", "Which player"),
        ("идгаа", "keyboard layout"),
    ],
)
def test_a_line_that_names_nothing_gets_a_hint(line, hint):
    with pytest.raises(Unreadable, match=hint):
        parse(line, Situation("liars-dice", NAMES))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_value_of_every_house_rule_has_words_of_its_own(game):
    for option in game.options:
        values = [str(value) for value in option.values[:7]]
        told = in_words(game.name, ((option.name, value) for value in values))
        assert len(set(told)) == len(values)
        assert not {f"{option.name} {value}" for value in values} & set(told)


@in_loop
async def test_an_offer_is_told_whole_and_then_only_what_changes():
    async with seated(start(), dealt(), END, terminal=True) as stage:
        assert stage.show(between("choosing", "ready", "away", wild=1)) == [
            "Next: Liar's Dice, with ones wild.",
            "Bob is ready. You are choosing. Cy is away.",
            "Type ready, sit out, propose and a game or rules, or quit. In 2 minutes you sit out.",
        ]
        assert told_over(stage, 100) == ["30 seconds left, and then you sit out."]
        assert stage.show(between("sitting-out", "ready", "away", wild=1)) == [
            "You are sitting out.",
            "Too few are ready: Liar's Dice takes 2 players.",
            "Type ready, add bot, propose and a game, or quit.",
        ]


@in_loop
async def test_ready_is_for_the_offer_that_was_read():
    async with seated(between(), terminal=True) as stage:
        assert (await stage.type("ready"))[0] == [BeReady(1)]
        stage.clock.ahead = 60
        stage.show(between(offer=2, proposer="Bob", stake=500))
        commands, told = await stage.type("ready")
        assert commands == [] and "only just changed" in told


@in_loop
async def test_another_game_keeps_the_tables_own_rules():
    async with seated(between(wild=1, stake=5, turn=30), terminal=True) as stage:
        assert (await stage.type("propose dudo stake=24\npropose dice=2"))[0] == [
            Proposal("dudo", {"turn": "30", "stake": "24"}),
            Proposal("", {"dice": "2"}),
        ]


@in_loop
async def test_naming_the_game_on_offer_keeps_its_rules():
    async with seated(between(game="dudo", dice=1, stake=5), terminal=True) as stage:
        (sent,), _ = await stage.type("propose Perudo stake=1,000, turn=2m")
        rules = house_rules(sent.game, sent.rules)
        assert (rules.game, rules.dice, rules.stake, rules.turn) == ("dudo", 1, 1000, 120)


@pytest.mark.parametrize(
    ("rule", "typed", "value"),
    [
        ("stake", "1,000|1 000|1_000|1'000|1k|1,000 Chips|１０００", 1000),
        ("stake", "none|0 chips", 0),
        ("turn", "90|90s|90 Seconds|1m30s|1 min 30 sec|1.5m|1:30", 90),
        ("turn", "off|no limit", 0),
        ("grace", "1h|60 minutes|3,600", 3600),
        ("stake", "1,00|1.5|1.000|10,0000|2m|-5|2,000,000|", None),
        ("turn", "1.5|0.5s|2 m m|25h|1:75|m|", None),
        ("dice", "2m|none", None),
    ],
)
def test_numbers_are_read_as_people_write_them_or_refused(rule, typed, value):
    for text in typed.split("|"):
        if value is None:
            with pytest.raises(BadSetting, match=f"{rule} may be"):
                house_rules("dudo", {rule: text})
        else:
            assert (rule, str(value)) in house_rules("dudo", {rule: text}).settings


@in_loop
async def test_a_pending_win_names_who_owes_and_the_scores_say_who_pays_whom():
    end = events.End((1,), "passed", "unverified", "", (0, 2), owing=(2,))
    async with seated(start("underground"), terminal=True) as stage:
        won, why, *scores = stage.show(end, PENDING)
        assert won.endswith("(pending).") and "Cy owes their secret" in why and "Ann" not in why
        assert scores == [
            "Games won so far: Ann 2, Bob 0 (and 1 pending), Cy 0.",
            "Chips: Ann +9, Bob +3, Cy -12.",
            "To settle up: Cy pays Ann 9; Cy pays Bob 3.",
            "Cy owes their secret, and cannot play until it is in.",
        ]
        stage.show(start(), dealt())
        assert "Cy pays Ann 9" in (await stage.type("scores"))[1]


@in_loop
async def test_a_break_stops_the_countdown_and_has_its_own():
    async with seated(start(), dealt(), *bid(2, 3, 4, 1, True)) as stage:
        stage.show(events.Turn((0,), 100))
        assert "Bob's break" in stage.show(Break(1, 600, "Bob"))[0]
        assert told_over(stage, 400) == ["The break ends in 5 minutes."]
        over, asked = stage.show(Break(1, 0, "Bob"))
        assert "is over" in over and "You have 1 minute" in asked


@in_loop
async def test_the_grace_is_told_and_so_is_how_long_the_table_waits_for_one_who_quits():
    async with seated(start(grace=45), dealt(), terminal=True) as stage:
        (told,) = stage.show(events.Waiting((1,), ("Bob",), False, 3, 42.4))
        assert "In 42 seconds they can be voted out. Type break" in told
        commands, told = await stage.type("quit")
        assert commands == [Leave()] and "The table waits 45 seconds" in told


@in_loop
async def test_a_late_guest_watches_talks_and_answers_for_the_next_game():
    async with seated(Seated("Dee"), terminal=True) as stage:
        told = stage.show(Queued(), start(seat=None), dealt(()), TableTalk(None, "hi", "Dee"))
        assert "You are watching this one." in told and told[-1] == "You say: hi"
        commands, told = await stage.type("ready\nbreak\nkick Eve")
        assert commands == [BeReady(), TakeBreak(), TurnAway("eve")]
        assert told == "You are ready for the next game."


@in_loop
async def test_any_seat_can_say_how_a_late_friend_joins():
    seat = Seated("Ann", "7-amber-otter-lamp", "10.0.0.2:4000")
    async with seated(seat, start(), dealt(), terminal=True) as stage:
        _, told = await stage.type("table")
        assert told.endswith("undercup join 7-amber-otter-lamp --at 10.0.0.2:4000")
        stage.show(Seated("Ann", "7-amber-otter-lamp", "10.0.0.9:4000"))
        assert (await stage.type("table"))[1].endswith("--at 10.0.0.9:4000")


@in_loop
async def test_nothing_is_asked_while_a_bot_plays_your_seat():
    async with seated(start(), dealt(), StoodIn(0, "Ann", True, True)) as stage:
        assert stage.show(*bid(2, 3, 4, 1, True)) == ["Cy bids 3 fours."]
        assert "type take back" in (await stage.type("4 4"))[1]
        assert stage.show(StoodIn(0, "Ann", False, True))[-1].startswith("Your turn.")


@in_loop
async def test_a_piped_script_waits_for_each_offer_and_each_game():
    clock = Clock()
    clock.ahead = 60  # the input is there first, however slow this machine is
    async with staged(partial(PlainFrontEnd, clock=clock)) as stage:
        stage.front.stays = True
        stage.write(b"say hi\n1 4\npropose underground\npass 1\nready\n")
        lobby = Roster("liars-dice", {}, 3, (Guest("Ann", ""),), "Ann", True)
        for shown, sent in (
            ([lobby], Say("hi")),
            ([start(), dealt(), bid(2, 1, 2, 1, True)[1]], Play(1, Bid(1, 4))),
            ([END, between()], Proposal("underground")),
            ([between("ready", game="underground", offer=2), *PASSING], Play(1, Pass((1,)))),
            ([END, between(offer=3)], BeReady(3)),
        ):
            stage.commands.clear()
            for event in shown:
                await asyncio.sleep(0.02)
                assert stage.commands == []
                stage.show(event)
            assert await stage.submitted(1) == [sent]


@in_loop
async def test_a_pass_is_confirmed_at_once_and_help_is_for_the_present_phase():
    async with seated(*PASSING) as stage:
        _, told = await stage.type("help")
        assert "pass nothing" in told and "accuse" not in told.replace("accuses", "")
        await stage.type("pass 1 2")
        assert stage.show(events.Closed(1, "answered"))[0].startswith("Your cup holds 1 2.")
        stage.show(RerollPrompt(2, 1, True, ("reroll",), HAND, False, (1,)))
        _, told = await stage.type("help")
        assert "accuse NAME" in told and "pass nothing" not in told
        stage.show(END, between())
        _, told = await stage.type("help\nfoo")
        assert "propose GAME" in told and "reroll" not in told and "Between games, type" in told


@in_loop
async def test_repeat_and_history():
    async with seated(start(), dealt(), *bid(1, 2, 5, 1, False), *bid(2, 3, 4, 2, True)) as stage:
        assert (await stage.type("repeat"))[1].startswith("Cy bids 3 fours. Your turn.")
        assert (await stage.type("history"))[1].endswith("Bob bids 2 fives. Cy bids 3 fours.")


@in_loop
async def test_against_your_own_bots_there_is_no_fingerprint_and_the_end_can_be_skipped_to():
    async with seated() as stage:
        assert "fingerprint" not in " ".join(stage.show(start(bots=True), dealt()))
        assert (await stage.type("skip"))[0] == []
        assert "type skip" in stage.show(events.Out(0, "no-dice-left"))[-1]
        assert (await stage.type("skip"))[0] == [Hurry()]
        assert "fingerprint" in " ".join(stage.show(start()))


@in_loop
async def test_one_word_says_to_play_on_without_a_friend():
    async with seated(start(), dealt(), terminal=True) as stage:
        assert stage.front.is_attended
        assert stage.show(Missed(("Bob",), ("Cy",), 600)) == [
            "Play on without Bob? The table waits until most say yes, or for 10 minutes. "
            "Yes so far: Cy.",
            "Type yes to play on. To wait for them, do nothing.",
        ]
        commands, told = await stage.type("no\nYes!\nplay on")
        assert commands == [PlayOn(), PlayOn()] and "the table waits" in told
        stage.show(Missed(()))
        assert (await stage.type("yes"))[0] == []
