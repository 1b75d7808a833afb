"""The rules of a game in words, for `undercup rules` and for the rules key at the table."""

import textwrap
from collections.abc import Callable, Iterable

from p2p.games import wording_of
from p2p.kit.interface import Section
from p2p.phrases import counted, duration, listed
from protocol.games import GAMES, house_rules
from protocol.options import HouseRules

WIDTH = 76  # leaves room for a border on an 80-column screen

_TABLE_RULE_WORDS: dict[str, Callable[[str], str]] = {
    "turn": lambda value: f"{duration(int(value))} to choose" if int(value) else "no time limit",
    "grace": lambda value: f"{duration(int(value))} of grace",
    "wins": lambda value: f"matches to {counted(int(value), 'win')}",
    "stake": lambda value: (
        f"a stake of {counted(int(value), 'chip')}" if int(value) else "no stake"
    ),
}


def in_words(game: str, settings: Iterable[tuple[str, str]]) -> list[str]:
    """What each setting means: `ones wild` for `wild=1`."""
    wording = wording_of(game)
    words = {**_TABLE_RULE_WORDS, **wording.rule_words}
    told = (words[name](value) if name in words else f"{name} {value}" for name, value in settings)
    return [wording.own_words(game, each) for each in told]


def changes_in_words(rules: HouseRules) -> str:
    """Follows "with"."""
    return listed(in_words(rules.game, rules.changed)) if rules.changed else "standard rules"


def _house_rules(rules: HouseRules) -> Section:
    settings, own_words = dict(rules.settings), wording_of(rules.game).own_words
    return (
        "House rules (set with --rule NAME=VALUE)",
        [
            f"{option.name}={settings[option.name]}: {own_words(rules.game, option.meaning)}. "
            f"Values: {option.allowed}. Default: {option.default}."
            for option in GAMES[rules.game].options
        ],
    )


def explain(game: str, rules: HouseRules | None = None, width: int = WIDTH) -> str:
    """The rules as they stand under `rules`, or under the defaults."""
    rules = rules or house_rules(game)
    sections = wording_of(game).rules(rules)
    wrapper = textwrap.TextWrapper(
        width, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )
    lines = [GAMES[game].title]
    for title, points in (*sections, _house_rules(rules)):
        lines += ["", title, *map(wrapper.fill, points)]
    return "\n".join(lines)


def list_games() -> str:
    lines, width = [], max(map(len, GAMES)) + 2
    for name, game in GAMES.items():
        lines += [f"{name:{width}}{game.title}", " " * width + wording_of(name).pitch(game.rules())]
    return "\n".join((*lines, "", "For the rules of one: undercup rules GAME"))
