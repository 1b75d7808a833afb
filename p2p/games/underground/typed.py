"""Typed moves of Underground Movement."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from p2p.kit.typed import Situation
from p2p.kit.typed.names import matching, which_player
from p2p.kit.typed.words import (
    LEAD_INS,
    Number,
    Unreadable,
    amount,
    fold,
    number,
    split,
    without_opening,
)
from p2p.phrases import dice_words, face_words
from protocol.dice import FACES, Dice
from protocol.errors import IllegalMove
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import holds, without

_VERBS = {
    **dict.fromkeys(("pass", "give", "send"), "pass"),
    **dict.fromkeys(("reroll", "roll"), "reroll"),
    **dict.fromkeys(("keep", "hold"), "keep"),
}
_NO_DICE = re.compile(r"none|nothing|no(dice|ne)|(0|zero)(dice)?|(an?|the)?empty(cup)?")
_ALL_DICE = re.compile(r"(them)?all(ofthem|(of)?(my|the)?dice)?|everything")
_STAND = ("stand", "stay", "stick", "noreroll", "dontreroll")
_JOINABLE = ("pass", "keep", "reroll", "roll", "all", "none", "nothing")
_MOST_ALIKE = 160

_ACCUSE = re.compile(r"accuse|(?:call\W*|^\W*)no\W*dice(?:\W+(?:on|against)\b)?")
_CHARGE = re.compile(r"^\W*(?:of|has|kept)\W*(?:having|keeping)?\W*no\W*dice")
_HAS_NO_DICE = re.compile(r"(.+) (?:has|kept) no dice\W*")
_EMPTY_CUP = re.compile(r"call\W*(?:an\b|the\b)?\W*empty(?:\W*cup)?|empty\W*cup")

_FACES_HINT = "Name each die by its face, as in {verb} 2 2 5, or type {verb} none."


def _split(text: str) -> list[str]:
    return split(re.sub(r"\bre\W+roll", "reroll", fold(text)), _JOINABLE)


def _face(die: Number) -> int:
    if die.value not in FACES:
        raise IllegalMove("a face is 1 to 6")
    return die.value


def _single_dice(words: Sequence[str], hint: Unreadable) -> Iterator[int]:
    """`2 2 5`, `225`, `two two five` or `a two a five`."""
    if words and len(words) % 2 == 0 and set(words[::2]) == {"one"}:
        raise Unreadable('"One" may be a count or a face. Use digits alone, as in 1 5, or just 5.')
    dice = [number(word) for word in words if word not in ("a", "an")]
    if (words and words[-1] in ("a", "an")) or len({bool(d and d.digits) for d in dice}) > 1:
        raise hint  # `two 5` may be two fives
    for die in dice:
        if die is None:
            raise hint
        for value in map(int, die.digits) if die.digits else [die.value]:
            yield _face(die._replace(value=value))


def _group(words: Sequence[str], hand: Dice, hint: Unreadable) -> Iterator[int]:
    """Dice between two `and`s: single ones, `two fives`, `2x5`, or `fives` for all of them."""
    start = 0
    for at, word in enumerate(words):
        die = number(word)
        if die is None or not (die.plural or words[start:at][-1:] == ["x"]):
            continue
        before = [word for word in words[start:at] if word != "x"]
        if before in ([], ["all"], ["all", "of"], ["both"]):
            if _face(die) not in hand:
                raise IllegalMove(f"you hold no {face_words(die.value)}")
            count: int | None = hand.count(die.value)
        else:
            count = amount(before)
        if count is None or not 0 < count <= _MOST_ALIKE:
            raise hint
        yield from [_face(die)] * count
        start = at + 1
    yield from _single_dice(words[start:], hint)


def _rest(hand: Dice, kept: Dice) -> Dice:
    if not holds(hand, kept):
        raise IllegalMove(f"you do not hold those dice; you have {dice_words(hand)}")
    return without(hand, kept)


def _dice(verb: str, words: Sequence[str], hand: Dice) -> Dice:
    hint = Unreadable(_FACES_HINT.format(verb=verb))
    if _NO_DICE.fullmatch("".join(words)):
        return ()
    if _ALL_DICE.fullmatch("".join(words)):
        return hand
    match words:
        case ["all" | "everything", "but" | "except", *others]:
            return _rest(hand, _dice(verb, others, hand))
    words = [word for word in words if word not in ("my", "the")]
    groups = (list(group) for joins, group in groupby(words, lambda w: w == "and") if not joins)
    dice = sorted(die for group in groups for die in _group(group, hand, hint))
    if not dice:
        raise hint
    return tuple(dice)


def _choice(words: Sequence[str], hand: Dice, passing: bool) -> Pass | Reroll:
    """A pass or a re-roll, with no call. `keep` is whichever of them is being asked for."""
    words = without_opening(words, *LEAD_INS)
    if "".join(words) in _STAND:
        return Reroll(())
    verb = _VERBS.get(words[0]) if words else None
    if verb is None:
        asked = "pass" if passing else "reroll"
        raise Unreadable(
            f"That is not a move. Type {asked} and the dice to {asked}, or keep and the dice to "
            "keep. Type help for more."
        )
    dice = _dice(verb, words[1:], hand)
    if verb == "keep":
        return Pass(_rest(hand, dice)) if passing else Reroll(_rest(hand, dice))
    return Pass(dice) if verb == "pass" else Reroll(dice)


def _rerolled_beside_call(before: str, after: str, hand: Dice) -> Dice:
    """The re-roll on either side of a call. A call alone re-rolls nothing."""
    sides = [without_opening(_split(side), *LEAD_INS) for side in (before, after)]
    while sides[0] and sides[0][-1] in LEAD_INS:
        sides[0].pop()
    if all(sides):
        raise Unreadable("Give one re-roll and one call, as in reroll 1 6 and accuse Ann.")
    if not any(sides):
        return ()
    move = _choice(sides[0] or sides[1], hand, passing=False)
    if isinstance(move, Pass):
        raise IllegalMove("a call goes with the re-roll, not with the pass")
    return move.dice


def _accusation(before: str, after: str, hand: Dice, names: Sequence[str]) -> Reroll:
    """A name may hold spaces, digits and keywords, so every place where it could end is tried."""
    readings: set[Reroll] = set()
    failure: Unreadable | IllegalMove = which_player(names)
    for end in (gap.start() for gap in re.finditer(r"[ ,;.]+|$", after)):
        if not (seats := matching(after[:end], names)):
            continue
        rest = _CHARGE.sub("", after[end:])
        try:
            dice = _rerolled_beside_call(before, rest, hand)
        except (Unreadable, IllegalMove) as error:
            # Without a verb, what follows is more likely the rest of a misspelt name.
            if not re.search(r"\w", rest) or any(verb in rest for verb in (*_VERBS, "call")):
                failure = error
        else:
            readings |= {Reroll(dice, "no-dice", seat) for seat in seats}
    if len(readings) == 1:
        return readings.pop()
    raise which_player(names) if readings else failure


def _read_accusation(line: str, hand: Dice, names: Sequence[str]) -> Reroll | None:
    """Works on the line itself, because a name does not survive being split into words."""
    text = fold(line)
    accuse = _ACCUSE.search(text)
    charged = _HAS_NO_DICE.fullmatch(text)
    if charged and (accuse is None or matching(charged[1], names)):
        return _accusation("", charged[1], hand, names)
    if accuse:
        return _accusation(text[: accuse.start()], text[accuse.end() :], hand, names)
    return None


def read_move(line: str, situation: Situation) -> Pass | Reroll:
    hand = situation.dice
    if accusation := _read_accusation(line, hand, situation.names):
        return accusation
    text = fold(line)
    words = without_opening(_split(text), *LEAD_INS)
    call = _EMPTY_CUP.search(text)
    if call and (call[0].startswith("call") or _VERBS.get(words[0] if words else "") != "pass"):
        dice = _rerolled_beside_call(text[: call.start()], text[call.end() :], hand)
        return Reroll(dice, "empty-cup")
    if words == ["call"]:
        raise Unreadable("There are two calls: type call empty cup, or accuse and a name.")
    return _choice(words, hand, passing="pass" in situation.asked)
