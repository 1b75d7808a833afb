"""Liar's Dice and Dudo, as shared code sees them."""

from dataclasses import replace

from protocol.engine.definition import GameDefinition
from protocol.games.liars_dice import options
from protocol.games.liars_dice.cheats import CHEATS
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.player import LiarsDicePlayer
from protocol.games.liars_dice.referee import LiarsDiceReferee

LIARS_DICE_GAME = GameDefinition(
    name=options.LIARS_DICE,
    title="Liar's Dice",
    own_options=options.OPTIONS,
    rules_type=options.LiarsDiceRules,
    referee=LiarsDiceReferee,
    player=LiarsDicePlayer,
    moves=(Bid, Bluff, SpotOn),
    cheats=CHEATS,
    since=1,
)
DUDO_GAME = replace(
    LIARS_DICE_GAME,
    name=options.DUDO,
    title="Dudo",
    own_options=options.DUDO_OPTIONS,
    synonyms=("perudo",),
    since=2,
)
