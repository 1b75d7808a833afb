"""Typed lines that name something: a game and rules to propose, a bot, or a player."""

import re
from collections.abc import Sequence
from contextlib import suppress

from p2p.bots import LEVELS
from p2p.frontend import AddBot, DropBot, Paid, Proposal, TurnAway, VouchFor
from p2p.kit.typed.names import matching, which_player
from p2p.kit.typed.words import Unreadable, split
from p2p.phrases import listed, standing_alone
from protocol.books.receipts import name_and_chips
from protocol.errors import BadSetting
from protocol.games import GAMES, game_named
from protocol.options import EVERY_TABLE, HouseRules

_KICK = re.compile(r"\W*(?:kick|turn\W*away)\b(.*)")
_VOUCH = re.compile(r"\W*(?:i\W+)?vouch\b(?:\s+for\b)?(.*)")
_PAID = re.compile(r"\W*paid\b:?(.*?)[.!]?")
_PROPOSE = re.compile(r"\W*(?:i\W+)?(?:propose|suggest)\b(.*)")
_ADD_BOT = re.compile(r"\W*add\W*(?:an?\b|another\b)?(.*?)bot\b(.*)")
_DROP_BOT = re.compile(r"\W*(?:drop|remove)\W*(?:a\b|the\b)?\W*(?:bot\b)?(.*)")
_FILLER = re.compile(r"\b(?:with|and|please)\b|--rule\b|[\"“”;]|,(?![0-9])|[.!]+ *$")


def _rule_names() -> re.Pattern[str]:
    """A known name with or without its `=`, or any other word before one."""
    names = {option.name for game in GAMES.values() for option in game.options}
    known = "|".join(name.replace("-", "[ _-]*") for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<![\w-])((?:{known})(?![^\W\d]|-)|[^\W\d][\w-]*(?= *=)) *[=:]?")


def _proposal(text: str) -> Proposal:
    words, game = _FILLER.sub(" ", text).strip(" :").split(), ""
    for length in range(len(words), 0, -1):
        with suppress(BadSetting):
            game, words = game_named(" ".join(words[:length])).name, words[length:]
            break
    stray, *parts = (part.strip() for part in _rule_names().split(" ".join(words)))
    if stray or not (game or parts):
        unknown = f"{stray!r:.30} is no game or rule. " * bool(stray)
        raise Unreadable(
            f"{unknown}Propose a game ({listed(GAMES, 'or')}), house rules or both, as in "
            f"propose {list(GAMES)[-1]} stake=10. Type rules for the house rules' names."
        )
    return Proposal(game, dict(zip(parts[::2], parts[1::2], strict=True)))


def keeping_the_tables_rules(proposal: Proposal, now: HouseRules) -> Proposal:
    """A change of game leaves the clocks, the length of a match and the stake as they are.

    Naming the game that is on offer is no change, and leaves all of its rules.
    """
    own = {option.name for option in EVERY_TABLE} if proposal.game else ()
    kept = {name: value for name, value in now.changed if name in own or proposal.game == now.game}
    return Proposal(proposal.game, {**kept, **proposal.rules})


def _bot(words: Sequence[str]) -> AddBot:
    match words:
        case []:
            return AddBot()
        case ["easy" | "normal" | "strong" as level]:
            return AddBot(level)
    raise Unreadable(f"Type add bot, alone or with a level: {listed(LEVELS, 'or')}.")


def _player(text: str, names: Sequence[str], lists_everyone: bool) -> str:
    found = matching(text, names)
    if len(found) == 1:
        return names[found.pop()]
    if found or lists_everyone or not text.strip():
        raise which_player(names)
    return text.strip()


def _paid(text: str, names: Sequence[str]) -> Paid:
    """The payer may be anybody in the books, and need not be here."""
    try:
        name, chips = name_and_chips(text)
    except BadSetting as error:
        raise Unreadable(standing_alone(str(error))) from None
    return Paid(_player(name, names, lists_everyone=False), chips)


def read_naming(
    folded: str, names: Sequence[str], lists_everyone: bool
) -> Proposal | AddBot | DropBot | TurnAway | VouchFor | Paid | None:
    """A game's seats leave out whoever only watches it. The table knows those names."""
    if found := _PROPOSE.fullmatch(folded):
        return _proposal(found[1])
    if found := _ADD_BOT.fullmatch(folded):
        return _bot(split(f"{found[1]} {found[2]}"))
    if found := _VOUCH.fullmatch(folded):
        return VouchFor(_player(found[1].rstrip(".! "), names, lists_everyone=False))
    if found := _PAID.fullmatch(folded):
        return _paid(found[1], names)
    if found := _KICK.fullmatch(folded):
        return TurnAway(_player(found[1], names, lists_everyone))
    if (found := _DROP_BOT.fullmatch(folded)) and ("bot" in folded or matching(found[1], names)):
        return DropBot(_player(found[1], names, lists_everyone) if split(found[1]) else "")
    return None
