"""What cheats and calls come to in Underground Movement among the default bots."""

from random import Random

from p2p.games.underground.bots.temperaments import NormalCollector
from protocol.games import house_rules
from protocol.games.underground.events import RerollPrompt
from protocol.ring import right_of
from tests.bots.fast_table import play


def meetings(person, bots, games):
    """For each game, what the person met. A cheat counts only if it was their right neighbour's,
    and the game went on to a prompt at which they could call it."""
    for seed in range(games):
        entrants = [person] + [NormalCollector] * bots
        table = play(house_rules("underground"), entrants, Random(seed), people=1)
        seat, met = table.entrant_at.index(0), set()
        for prompt in (p for by, p, _ in table.moves if by == seat and isinstance(p, RerollPrompt)):
            if prompt.empty_cup:
                met.add("empty cup")
            elif (
                prompt.accusable
                and (prompt.round, right_of(seat, prompt.accusable)) in table.cheats
            ):
                met.add("no dice")
        if any(getattr(event, "accused", None) == seat for event in table.public):
            met.add("accused")
        yield met


def is_decided_by_foul_play(table):
    """A call left the winner alone, or the winner had cheated and got away with it."""
    return table.reason == "last-seat" or any(seat in table.winners for _, seat in table.cheats)
