"""The one list of games. Shared code reaches each only through the parts in `kit.interface`.

A part is imported when it is first asked for, so that a bot or a plain table loads no screen.
"""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

from p2p.kit.interface import (
    GameBots,
    GameNarration,
    GamePlain,
    GameReport,
    GameScreen,
    GameWording,
)
from p2p.kit.view import TableView
from protocol.games import DEFAULT_GAME, house_rules

PACKAGES = {
    "liars-dice": "p2p.games.liars_dice",
    "dudo": "p2p.games.liars_dice",
    "underground": "p2p.games.underground",
}


def _part(game: str, module: str) -> object:
    return getattr(import_module(f"{PACKAGES[game]}.{module}"), module.upper())


def wording_of(game: str) -> GameWording[Any]:
    return cast(GameWording[Any], _part(game, "wording"))


def plain_of(game: str) -> GamePlain[Any]:
    return cast(GamePlain[Any], _part(game, "plain"))


def narration_of(game: str) -> GameNarration:
    return cast(GameNarration, _part(game, "narration"))


def screen_of(game: str) -> GameScreen[Any]:
    return cast(GameScreen[Any], _part(game, "screen"))


def report_of(game: str) -> GameReport:
    return cast(GameReport, _part(game, "report"))


def levels_of(game: str) -> GameBots:
    return cast(GameBots, _part(game, "levels"))


def _view_of(game: str) -> type[TableView]:
    return wording_of(game).view


def blank_view(clock: Callable[[], float] = time.monotonic) -> TableView:
    """Before the first lobby or game, the default game stands in."""
    return _view_of(DEFAULT_GAME)(house_rules(DEFAULT_GAME), None, clock, _view_of)
