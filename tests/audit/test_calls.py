"""`--call N` for every kind of call and every way that one can end."""

import platform
import re
import shutil
import subprocess

import pytest

from p2p.kit.report.explanation import Hashed
from p2p.ui.report.calls import call_text
from p2p.ui.report.page import render
from p2p.ui.report.text import summary
from protocol.dice import FACES
from protocol.encoding import encode
from protocol.errors import BadSetting
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.steps import Quote
from protocol.games.underground.moves import Reroll
from protocol.games.underground.steps import Denial, Show, denial_bytes
from tests.audit import samples
from tests.audit.script import ABSENT, Script


def told(script, number=1):
    return call_text(script.audit(), number)


def hands(script):
    roll = script.referee.roll
    return [script.referee.hand(p.seat, p.key("roll", roll.step)) for p in script.players]


def dealt(**rules):
    """A table, its opener, and the commonest face with its count."""
    script = Script("liars-dice", 3, **rules).run_to("turn")
    dice = sum(hands(script), ())
    face = max(FACES, key=dice.count)
    return script, script.referee.bidding.turn, face, dice.count(face)


@pytest.mark.parametrize(
    ("call", "more", "relation", "bidder_loses"),
    [
        (Bluff(), 1, "fewer than", True),
        (Bluff(), 0, "exactly", False),
        (Bluff(), -1, "more than", False),
        (SpotOn(), 1, "fewer than", False),
        (SpotOn(), 0, "exactly", True),
        (SpotOn(), -1, "more than", False),
    ],
)
def test_a_call_on_turn_gives_the_dice_the_count_and_the_loser(call, more, relation, bidder_loses):
    script, bidder, face, count = dealt()
    dice = hands(script)
    script.move(Bid(count + more, face))
    caller = script.referee.bidding.turn
    text = told(samples.called(script, call).step())
    loser = script.name(bidder if bidder_loses else caller)
    word = "bluff" if call == Bluff() else "spot on"
    assert f"Step 4: {script.name(bidder)} bid {count + more} " in text
    assert f"Step 5: {script.name(caller)} called {word}, on turn" in text
    assert "Step 2, before any bid" in text and f"On {word}, the bidder loses" in text
    assert f"{count} is {relation} {count + more}, so {loser} loses a die." in text
    for seat, hand in enumerate(dice):
        assert f"{script.name(seat)}: {' '.join(map(str, hand))} (counting" in text


def test_wild_dice_are_counted_and_named():
    script = samples.bidding(bid=(1, 2), wild=1)
    dice = sum(hands(script), ())
    assert 1 in dice
    count = dice.count(1) + dice.count(2)
    text = told(samples.called(script).step())
    assert f"The count of twos is {count}, counting wild ones." in text


def test_a_call_out_of_turn_that_was_yielded_to():
    script = samples.bidding()
    on_turn, (caller,) = script.referee.bidding.turn, script.referee.bystanders
    quote = encode(Quote(script.post(caller, Bluff()).entry))
    text = told(script.step({caller: Bluff(), on_turn: quote}).step())
    assert f"{script.name(caller)} called bluff, out of turn. It was {script.name(on_turn)}" in text
    assert "same step" not in text


def test_calls_at_the_same_time():
    script = samples.bidding(seats=4)
    on_turn = script.referee.bidding.turn
    first, second = (on_turn + 1) % 4, (on_turn + 2) % 4
    text = told(script.step({on_turn: SpotOn(), first: Bluff(), second: Bluff()}).step())
    assert f"{script.name(on_turn)} sealed a move in the same step" in text
    assert f"{script.name(second)} called bluff in the same step" in text
    assert f"counts, and that is {script.name(first)}." in text


@pytest.mark.parametrize("how", ["was voted out as absent", "was put out for a protocol fault"])
def test_missing_dice_that_could_not_change_the_call(how):
    script = samples.called(samples.bidding(bid=(15, 6)))
    called = script.referee.deals[0].called
    (third,) = {0, 1, 2} - {called.caller, called.bidder}
    move = ABSENT if "absent" in how else samples.false_showing(script, third)
    text = told(script.step({third: move}))
    assert f"{script.name(third)} {how}, so 5 dice stayed unseen." in text
    assert "Every such count gives the same loser" in text


def test_a_lapsed_call_is_listed_but_has_no_number():
    script, bidder, face, count = dealt()
    seen = count - hands(script)[bidder].count(face)
    script.move(Bid(seen + 1, face))
    samples.called(script).step({bidder: ABSENT})
    found = script.audit()
    assert re.search(r"-  Round 1: .* The call lapsed", summary(found))
    with pytest.raises(BadSetting, match="this game has no calls"):
        call_text(found, 1)


def test_an_empty_cup_that_was_shown():
    script = samples.empty_cup_called().step().finish()
    text = told(script)
    assert "open it to a count of 0 dice" in text and "The call was true." in text
    assert f"So {script.name(0)} loses the call" in text


def test_an_empty_cup_whose_caller_walked_out():
    script = samples.empty_cup_called().step({1: ABSENT})
    text = told(script)
    assert f"{script.name(1)} was voted out as absent, and showed no empty cup." in text
    assert f"So {script.name(1)} loses the call" in text


def unreadable_denial(script):
    return script.step({1: encode(Denial(bytes(denial_bytes(2))))}).step()


def false_complaint(script):
    key = script.players[0].key("answer-key", script.referee.roll.step)
    return script.step().step({0: encode(Show(key))})


@pytest.mark.parametrize(
    ("guilty", "play", "words", "loser"),
    [
        (True, lambda s: s.step(), "{1} conceded, by signing an empty answer", 1),
        (False, lambda s: s.step().step(), "{0} accepted the proof, and so conceded", 0),
        (
            True,
            lambda s: s.step({1: s.players[1].deny()}).step(),
            "{1} started with 5, passed 1, received 1, passed 5. That leaves 0 dice.",
            1,
        ),
        (True, unreadable_denial, "does not open the sealed counts", 1),
        (False, lambda s: s.step({1: ABSENT}), "{1} was voted out as absent, and gave no", 1),
        (False, lambda s: s.step({0: s.resigning(0)}), "{0} resigned, and showed no flaw", 0),
        (False, lambda s: s.step().step({0: ABSENT}), "{0} was voted out as absent, and", 0),
        (False, false_complaint, "{0} was put out for a protocol fault, and showed no", 0),
    ],
)
def test_each_end_of_an_accusation(guilty, play, words, loser):
    script = play(samples.accusing(guilty=guilty, rounds=2)).finish()
    text = told(script)
    assert words.format(*script.game.names) in text
    assert f"So {script.name(loser)} loses the call" in text
    assert f"The call was {'true' if guilty else 'false'}." in text


def test_without_the_secret_a_private_answer_stays_private():
    text = told(samples.accusing(guilty=False).step().step())
    assert "the truth is not known" in text and " held " not in text


def accusing_each_other():
    script = Script("underground", 4, seed=2, rounds=2).at("pass").at("pass")
    calls = {0: Reroll((), "no-dice", 1), 1: Reroll((), "no-dice", 0)}
    return script.at("reroll", calls).finish()


def test_of_two_who_accuse_each_other_the_second_call_lapses_for_its_true_reason():
    found = accusing_each_other().audit()
    first, second = found.seats[:2]
    line = (
        f"{second} called no dice on {first}. The call lapsed and cost nobody, because {first} "
        "was already out, having lost a call that was settled first."
    )
    assert f"-  Round 2: {line}" in summary(found)
    assert f"Lapsed, round 2</a>: {line}" in "".join(render(found))
    assert [(call["caller"], call["accused"]) for call in found.to_json()["lapsed"]] == [(1, 0)]


def test_a_call_that_lapses_for_want_of_a_cup_names_who_took_it_away():
    script = samples.called(samples.bidding(bid=(5, 2)))
    bidder = script.referee.bidding.bidder
    found = script.step({bidder: ABSENT}).audit()
    assert found.lapsed and f"because {found.seats[bidder]} had been voted out as" in summary(found)


@pytest.mark.parametrize("guilty", [True, False])
@pytest.mark.parametrize("has_ended", [True, False])
def test_a_no_dice_call_shows_the_seals_of_the_pass_in_dispute(guilty, has_ended):
    script = samples.accusing(guilty=guilty, rounds=2).step()
    script = script.finish() if has_ended else script.run_to("claim-rolled")
    sealed, text = script.referee.rounds[1].sealed[1], call_text(script.audit(), 1)
    for seal in (sealed.count, sealed.faces):
        assert f"the seal {seal.commitment.hex()}" in text
        assert (f"hash:  {seal.commitment.hex()}" in text) == has_ended


POWERSHELL = shutil.which("powershell") or shutil.which("pwsh")
SETTLED = (
    samples.smallest,
    samples.liars_dice,
    samples.underground,
    samples.false_denial,
)


@pytest.mark.skipif(not shutil.which("sh"), reason="there is no POSIX shell")
@pytest.mark.parametrize("sample", SETTLED)
def test_each_printed_command_gives_the_printed_hash(sample):
    text = told(sample())
    commands = re.findall(r"^ +(printf .*)$", text, re.MULTILINE)
    printed = subprocess.run(["sh"], input="\n".join(commands), capture_output=True, text=True)
    hashes = re.findall(r"hash: +(\w{64})", text)
    assert len(hashes) >= 4 and re.findall(r"\w{64}", printed.stdout) == hashes


@pytest.mark.skipif(not shutil.which("shasum"), reason="shasum is not installed")
def test_a_printed_command_needs_only_what_a_mac_has(tmp_path):
    (tmp_path / "shasum").symlink_to(shutil.which("shasum"))
    hashed = Hashed("Every byte", bytes(range(256)))
    command = [shutil.which("sh"), "-c", hashed.posix_command]
    assert (
        subprocess.check_output(command, env={"PATH": str(tmp_path)}, text=True).split()[0]
        == hashed.digest
    )


@pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not installed")
def test_on_windows_the_printed_commands_are_for_powershell(monkeypatch):
    if not subprocess.check_output([POWERSHELL, "-NoProfile", "-Command", "1"]):
        pytest.skip("Wine's PowerShell is a stub")
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    text = told(samples.smallest())
    commands = "\n".join(re.findall(r"^ +(\(Get-FileHash .*)$", text, re.MULTILINE))
    printed = subprocess.check_output([POWERSHELL, "-NoProfile", "-Command", commands], text=True)
    assert printed.split() == re.findall(r"hash: +(\w{64})", text)


@pytest.mark.parametrize("sample", SETTLED)
def test_the_printed_hashes_are_the_ones_that_the_game_used(sample):
    script = sample()
    found, record = script.audit(), script.record()
    for number, call in enumerate(found.calls, 1):
        text = call_text(found, number)
        commitments = re.findall(r"as committed.*\n +hash: +(\w{64})", text)
        assert commitments and all(bytes.fromhex(each) in record for each in commitments)
        if found.game == "liars-dice":
            (beacon,) = re.findall(r"The beacon.*\n +hash: +(\w{64})", text)
            assert beacon == script.referee.deals[call.round - 1].roll.beacon.hex()
            derived = [sorted(map(int, d.split())) for d in re.findall(r"gives? ([\d ]+)\.", text)]
            assert derived == [list(dice) for dice in call.dice if dice]
