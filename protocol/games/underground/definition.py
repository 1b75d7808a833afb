"""Underground Movement, as shared code sees it."""

from protocol.engine.definition import GameDefinition
from protocol.games.underground import options
from protocol.games.underground.cheats import CHEATS
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.player import UndergroundPlayer
from protocol.games.underground.referee import UndergroundReferee

UNDERGROUND_GAME = GameDefinition(
    name=options.UNDERGROUND,
    title="Underground Movement",
    own_options=options.OPTIONS,
    rules_type=options.UndergroundRules,
    referee=UndergroundReferee,
    player=UndergroundPlayer,
    moves=(Pass, Reroll),
    has_secrets=True,
    cheats=CHEATS,
    since=1,
)
