"""The bots of Underground Movement."""

from p2p.games.underground.bots.demo_scripts import CaughtInTheAct, rounds_needed, scripted_strategy
from p2p.games.underground.bots.simple import EasyCollector
from p2p.games.underground.bots.strong import StrongCollector
from p2p.games.underground.bots.temperaments import NormalCollector
from p2p.kit.interface import GameBots
from protocol.errors import BadSetting
from protocol.games.underground.options import UndergroundRules


def _check_cheat(kind: str, rules: UndergroundRules) -> None:
    if rules.rounds < (needed := rounds_needed(kind, rules)):
        raise BadSetting(f"{kind} needs at least rounds={needed}")


LEVELS = GameBots(
    {"easy": EasyCollector, "normal": NormalCollector, "strong": StrongCollector},
    in_demo=CaughtInTheAct,
    scripted=scripted_strategy,
    check_cheat=_check_cheat,
)
