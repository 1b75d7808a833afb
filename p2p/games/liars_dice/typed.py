"""Typed moves of Liar's Dice and Dudo."""

import re
from collections.abc import Sequence

from p2p.games.liars_dice.rules_text import call_name
from p2p.kit.typed import Ask, Call, Situation
from p2p.kit.typed.words import LEAD_INS, Unreadable, amount, number, split, without_opening
from p2p.phrases import listed
from protocol.games import GAMES
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn

_BID_HINT = "To bid, give the amount and then the face, such as 3 4 or three fours."

_BID_OPENINGS = ("bid", "bids", "bet", "raise", "say", "there", "are", "is", "at", "least")
_BETWEEN = ("x", "times", "by", "dice", "die", "showing", "of", "face", "with")
_BLUFF = re.compile(
    r"(you|youre|youare|thats|thatis|its)?(a|your|the|that)?"
    r"(bluff(ing)?|li[ae]r(liar)?|lies?|lying|challenge|doubt(it)?|dudo|bs|bullshit)"
)
_SPOT_ON = re.compile(r"(thats|thatis|its)?(spot(on)?|exact(ly)?|calza)")


def _read_bid(words: Sequence[str]) -> Bid | None:
    """The bid that `words` spell, legal or not."""
    *before, last = words or [""]
    face = number(last)
    if face is None or len(face.digits) > 6:
        return None
    if not face.plural and (whole := amount(words)) is not None:
        if not before and len(face.digits) > 1:
            raise Unreadable(
                f"Put a space between the amount and the face, as in {last[:-1]} {last[-1]}."
            )
        raise Unreadable(f"That reads as the number {whole}, with no face. {_BID_HINT}")
    while before and before[-1] in _BETWEEN:
        before.pop()
    count = amount(before)
    return Bid(count, face.value) if count is not None and count < 10**6 else None


def _read_call(words: Sequence[str]) -> Call | None:
    words = without_opening(words, "call")
    for cut in range(len(words), 0, -1):
        said = "".join(words[:cut]).removeprefix("call")
        move = Bluff() if _BLUFF.fullmatch(said) else SpotOn() if _SPOT_ON.fullmatch(said) else None
        if move is not None:
            if cut == len(words):
                return Call(move)
            bid = _read_bid(without_opening(words[cut:], "on"))
            return Call(move, bid) if bid else None
    return None


def read_move(line: str, situation: Situation) -> Bid | Call | Ask:
    words = split(line, ("bid", "raise", "bluff"))
    if words[:1] == ["odds"] and (bid := _read_bid(without_opening(words[1:], "of", "on"))):
        return Ask("odds", bid)
    words = without_opening(words, *LEAD_INS)
    move = _read_call(words) or _read_bid(without_opening(words, *LEAD_INS, *_BID_OPENINGS))
    if move is not None:
        return move
    calls = [call_name(situation.game, call) for call in ("bluff", "spot-on")]
    if words == ["call"]:
        raise Unreadable(f"There are two calls: type {listed(calls, 'or')}.")
    if words == ["pass"]:
        raise Unreadable(
            f"Nobody may pass in {GAMES[situation.game].title}: raise the bid, or call it."
        )
    raise Unreadable(
        f"That is not a move. {_BID_HINT} The calls are {listed(calls)}. Type help for more."
    )
