"""Lines as people type them: each has one meaning, or gets a hint."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p.frontend import BeReady, GiveUp, Leave, Resign, Say, SitOneOut, StartNow, TurnAway
from p2p.games.liars_dice.view import bid_words
from p2p.kit.typed import Ask, Call, Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.typed import parse
from protocol.errors import BadText, IllegalMove
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.underground.moves import Pass, Reroll
from protocol.text import check_name, name_key
from tests.harness.processes import ROOT

NAMES = ("Ann", "Bob Lee", "李🎲", "José", "6", "reroll", "Bob")
HAND = (1, 2, 2, 5, 6)
BIDDING = Situation("liars-dice", NAMES, HAND)
PASSING = Situation("underground", NAMES, HAND, asked=("pass",))
ROLLING = Situation("underground", NAMES, HAND)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def cases(table):
    """Each line of each `a|b|c` string, with its meaning."""
    rows = [(line, meaning) for lines, meaning in table for line in lines.split("|")]
    return pytest.mark.parametrize(("line", "meaning"), rows, ids=[ascii(row[0]) for row in rows])


def retyped(line):
    """The same line in other hands."""
    return (line, line.upper(), f"  {line.replace(' ', '   ')}\t", f"{line}!", f'"{line}."')


@cases(
    [
        ("3 4|three fours|3x4|3 x 4|3×4|3*4|bid 3 4's|bid 3 4’s|3 4s|3 fours|three 4", Bid(3, 4)),
        ("3,4|3-4|3, 4|3/4|03 04|threefours|3fours|bid3x4|three four's|3 of 4|3 ⚃", Bid(3, 4)),
        ("I bid three fours|I'll raise to 3 4|at least three fours|3 times 4", Bid(3, 4)),
        ("３　４|٣ ٤|3\u00a04|\ufeff3 4|three dice showing four|3 4 please", Bid(3, 4)),
        ("a five|one five|1 5|one 5|a single five", Bid(1, 5)),
        ("two sixes|2 six's|2 6es|a pair of sixes|twosixes", Bid(2, 6)),
        ("two aces|two ones", Bid(2, 1)),
        ("twenty ones|20 1|twenty 1", Bid(20, 1)),
        ("twenty-one ones|twenty one one|twentyone 1s", Bid(21, 1)),
        ("sixteen sixes", Bid(16, 6)),
        ("a hundred fours|one hundred 4s", Bid(100, 4)),
        ("one hundred and sixty sixes|hundred sixty 6|160x6", Bid(160, 6)),
        ("3 7|three sevens", Bid(3, 7)),  # readable: it is for the rules to refuse
        ("bluff|liar|call bluff|I call your bluff|you're lying|dudo|callbluff", Call(Bluff())),
        ("Spot on|spot-on|spoton|call spot on|exact|that's spot on", Call(SpotOn())),
        ("bluff 3 4|call bluff on three fours", Call(Bluff(), Bid(3, 4))),
        ("spot on 3 4", Call(SpotOn(), Bid(3, 4))),
        ("odds 3 4|odds of three fours", Ask("odds", Bid(3, 4))),
    ]
)
def test_liars_dice_moves(line, meaning):
    assert {parse(each, BIDDING) for each in retyped(line)} == {meaning}


@cases(
    [
        ("pass 2 2 5|pass 225|pass 5,2,2|pass2 2 5|pass two two five|give 2 2 5", Pass((2, 2, 5))),
        ("pass two twos and a five|pass 2x2 5|pass my twos and the 5|keep 1 6", Pass((2, 2, 5))),
        ("pass all but 1 6|pass ⚁⚁⚄|I'll pass 2, 2 and 5|pass [2, 2, 5]", Pass((2, 2, 5))),
        ("pass nothing|pass none|pass no dice|pass an empty cup|pass 0|keep all", Pass(())),
        ("pass all|pass everything|pass all my dice|keep nothing|passall", Pass(HAND)),
        ("pass one|pass 1|pass a one", Pass((1,))),
        ("pass one two five", Pass((1, 2, 5))),
        ("pass 3 3", Pass((3, 3))),  # not held, which is for the rules to say
    ]
)
def test_passes(line, meaning):
    assert {parse(each, PASSING) for each in retyped(line)} == {meaning}


@cases(
    [
        ("reroll 1 6|re-roll 1 6|re roll 16|roll 6 1|keep 2 2 5", Reroll((1, 6))),
        ("reroll none|reroll nothing|reroll no dice|keep all|stand|no reroll", Reroll(())),
        ("reroll all|keep none", Reroll(HAND)),
        ("call empty cup|empty cup|empty-cup|call the empty cup", Reroll((), "empty-cup")),
        ("reroll 1 6 and call empty cup|empty cup, reroll 1 6", Reroll((1, 6), "empty-cup")),
        ("accuse ann|I accuse Ann|accuse ann of no dice|accuse #1", Reroll((), "no-dice", 0)),
        ("call no dice on ann|no dice ann|ann has no dice|accuseann", Reroll((), "no-dice", 0)),
        ("reroll 1 6 and accuse ann|accuse ann and reroll 1 6", Reroll((1, 6), "no-dice", 0)),
        ("accuse ann, keep 2 2 5|reroll 1 6, accuse ann", Reroll((1, 6), "no-dice", 0)),
        ("accuse bob lee|accuse boblee|accuse bob-lee", Reroll((), "no-dice", 1)),
        ("accuse bob", Reroll((), "no-dice", 6)),
        ("accuse 李🎲|accuse #3", Reroll((), "no-dice", 2)),
        ("accuse josé|accuse jose|accuse jose\u0301", Reroll((), "no-dice", 3)),
        ("reroll 6 accuse 6|accuse 6 reroll 6", Reroll((6,), "no-dice", 4)),
        ("accuse reroll reroll 1|reroll 1 accuse reroll", Reroll((1,), "no-dice", 5)),
    ]
)
def test_rerolls_and_calls(line, meaning):
    assert {parse(each, ROLLING) for each in retyped(line)} == {meaning}


@cases(
    [
        ("resign|I resign", Resign()),
        ("quit|exit|/quit", Leave()),
        ("give up|give-up|I give up", GiveUp()),
        ("again|play again|rematch", BeReady()),
        ("start", StartNow()),
        ("kick bob lee|turn away Bob Lee", TurnAway("Bob Lee")),
        ("help", Ask("help")),
        ("rules", Ask("rules")),
        ("odds", Ask("odds")),
        ("dice|my dice", Ask("dice")),
        ("table|status", Ask("table")),
        ("scores", Ask("scores")),
    ]
)
def test_commands_in_both_games(line, meaning):
    assert {parse(each, at) for each in retyped(line) for at in (BIDDING, ROLLING)} == {meaning}


def test_chat_is_kept_as_typed_and_is_never_a_move():
    assert parse("SAY Three fours? 李🎲!", BIDDING) == Say("Three fours? 李🎲!")
    assert parse("say: accuse ann", ROLLING) == Say("accuse ann")


def test_yes_and_no_answer_only_the_offer_of_a_rematch():
    after = Situation("liars-dice", match_over=True)
    assert (parse("Yes", after), parse("n", after)) == (BeReady(), SitOneOut())
    assert (parse("again", after), parse("quit", after)) == (BeReady(), Leave())
    with pytest.raises(Unreadable):
        parse("no", BIDDING)


@cases(
    [
        ("34", "as in 3 4"),
        ("twenty one|3|three|one hundred and six", "no face"),
        (
            "fours|fours 3|3 4 5|3.5 4|3 4 bluff|not bluff|b|3 4 🎲|1e3 4|!",
            "amount and then the face",
        ),
        ("call", "bluff or spot on"),
        ("pass", "Nobody may pass"),
        ("-3 4|bid -3 4", "negative"),
        ("3 \x1b[3~4|3\x004", "control"),
        ("say|say \x1b[2J|say " + "x" * 281, "Not sent"),
        ("9" * 5000 + " 4", "too long"),
        ("kick|kick zed", "Which player"),
    ]
)
def test_liars_dice_hints(line, meaning):
    with pytest.raises(Unreadable, match=meaning):
        parse(line, BIDDING)


@cases(
    [
        ("pass|reroll|keep|pass 3 dice|pass two 5|pass 1 2 5s|pass a|pass and", "by its face"),
        ("pass one five|pass one five and one six", "count or a face"),
        ("2 2 5|3 4|bluff|none", "not a move"),
        ("call", "two calls"),
        ("accuse|accuse an|accuse lee|accuse 2|accuse #9|accuse ann bob", "Which player"),
        ("reroll 1 accuse ann reroll 2", "one re-roll"),
        ("call empty cup and accuse ann|accuse ann and call empty cup", "."),
    ]
)
def test_underground_hints(line, meaning):
    for situation in (PASSING, ROLLING):
        with pytest.raises(Unreadable, match=meaning):
            parse(line, situation)


@cases(
    [
        ("keep 3 3 3", "you have 1 2 2 5 6"),
        ("pass 7|pass 10", "1 to 6"),
        ("pass my fours", "no fours"),
        ("pass 1 and accuse ann", "goes with the re-roll"),
    ]
)
def test_a_clear_but_impossible_move_is_illegal_rather_than_unreadable(line, meaning):
    with pytest.raises(IllegalMove, match=meaning):
        parse(line, PASSING)


def test_a_name_that_reads_as_a_move_is_not_guessed_at():
    table = Situation("underground", ("Ann", "Ann reroll 1", "ann!"), HAND)
    with pytest.raises(Unreadable, match="Which player"):
        parse("accuse ann reroll 1", table)
    assert parse("accuse #2", table).accused == 1
    assert parse("accuse ann!", table).accused == 2
    assert parse("accuse ann", table).accused == 0


def test_a_name_that_reads_as_a_seat_number_is_not_guessed_at():
    table = Situation("underground", ("#2", "Bob"), HAND)
    with pytest.raises(Unreadable, match="Which player"):
        parse("accuse #2", table)
    assert (parse("accuse #1", table).accused, parse("accuse #02", table).accused) == (0, 1)


def spelt(number):
    small = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    small = ["", *(small + "fifteen sixteen seventeen eighteen nineteen").split()]
    tens = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    if number >= 100:
        return "one hundred" + (f" and {spelt(number - 100)}" if number > 100 else "")
    return small[number] if number < 20 else f"{tens[number // 10]}-{small[number % 10]}"


def test_every_bid_reads_back_as_it_is_printed_and_as_it_is_spoken():
    for amount in range(1, 161):
        for face in range(1, 7):
            bid, printed = Bid(amount, face), bid_words(amount, face)
            spoken = f"{spelt(amount)} {printed.split()[1]}"
            assert {parse(line, BIDDING) for line in (str(bid), printed, spoken)} == {bid}


def is_name(text):
    try:
        check_name(text)
    except BadText:
        return False
    return True


VOCABULARY = (
    "pass keep reroll accuse call empty cup no dice has of and all but a one two fives 5s x 0 1 6 "
    "225 hundred twenty bluff spot on bid odds kick say # #2 , . - ' ann bob lee 李🎲 ⚃ ² ½"
)
lines = st.text(max_size=30) | st.lists(st.sampled_from(VOCABULARY.split()), max_size=8).map(
    " ".join
)
names = st.lists(
    (st.text(min_size=1, max_size=24) | lines).filter(is_name),
    min_size=1,
    max_size=4,
    unique_by=name_key,
)


@seeded
@given(st.lists(lines, min_size=5, max_size=5))
def test_any_line_is_read_or_refused_with_a_message(several):
    for line in several:
        for situation in (BIDDING, PASSING, ROLLING, Situation("underground")):
            try:
                assert parse(line, situation) is not None
            except (Unreadable, IllegalMove) as error:
                assert str(error)


@seeded
@given(names)
def test_any_player_can_be_accused_and_never_another_by_mistake(players):
    table = Situation("underground", tuple(players), HAND)
    for seat, name in enumerate(players):
        assert parse(f"accuse #{seat + 1:025}", table) == Reroll((), "no-dice", seat)
        try:
            by_name = parse(f"accuse {name}", table)
        except Unreadable:
            continue
        assert by_name == Reroll((), "no-dice", seat)


def test_every_example_in_the_manual_is_readable():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    tables = [part for part in manual.split("\n\n") if re.match(r"\|.*\| Type \|", part)]
    cups = Situation("underground", NAMES, (1, 3, 3, 3, 6))
    evening = Situation("dudo", ("Ann", "Bob", "Pip"), match_over=True)
    for table, situation in zip(tables, (evening, cups, BIDDING, cups, BIDDING), strict=True):
        last_column = " ".join(line.split("|")[-2] for line in table.splitlines())
        for example in re.findall(r"`(.+?)`", last_column):
            assert parse(example, situation) is not None
