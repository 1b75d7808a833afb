"""The rules of a game in words, for `undercup rules` and for the rules key at the table."""

import textwrap

from p2p.games import wording_of
from p2p.games.interface import Section
from protocol.games import GAMES, house_rules
from protocol.options import HouseRules

WIDTH = 76  # leaves room for a border on an 80-column screen


def _house_rules(rules: HouseRules) -> Section:
    settings = dict(rules.settings)
    return (
        "House rules (set with --rule NAME=VALUE)",
        [
            f"{option.name}={settings[option.name]}: {option.meaning}. "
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
