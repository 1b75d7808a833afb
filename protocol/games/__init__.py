"""The one list of games. Shared code reaches each only through its `GameDefinition`."""

from collections.abc import Mapping

from protocol.engine.definition import GameDefinition
from protocol.engine.game import Game
from protocol.errors import BadSetting
from protocol.games.liars_dice.definition import DUDO_GAME, LIARS_DICE_GAME
from protocol.games.underground.definition import UNDERGROUND_GAME
from protocol.options import HouseRules, folded
from protocol.table import Table

GAMES = {game.name: game for game in (LIARS_DICE_GAME, DUDO_GAME, UNDERGROUND_GAME)}
DEFAULT_GAME = next(iter(GAMES))


def game_named(name: str) -> GameDefinition:
    """By its name, its title or a synonym, however those are typed."""
    for game in GAMES.values():
        if folded(name) in map(folded, (game.name, game.title, *game.synonyms)):
            return game
    *most, last = GAMES
    raise BadSetting(f"the game may be {', '.join(most)} or {last}, not {name!r:.40}")


def house_rules(game: str, chosen: Mapping[str, str] | None = None) -> HouseRules:
    """The game's defaults, with `chosen` in their place."""
    return game_named(game).rules(chosen)


def rules_of(table: Table) -> HouseRules:
    return game_named(table.game).rules(dict(table.settings), table.version)


def game_at(table: Table, narrate: bool = False) -> Game:
    """The game before its first block."""
    return Game(table, game_named(table.game), narrate)
