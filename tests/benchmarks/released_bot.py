"""Release 0.1.0's strong bidder, taken from the git history, as a player at today's table."""

import importlib
import sys
from functools import cache

import msgspec

from p2p.kit.strategy import Strategy
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from tests.harness.release import PACKAGES, unpacked_release


def _unload():
    names = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
    return {name: sys.modules.pop(name) for name in names}


@cache
def _released_modules():
    """Its packages have the same names as today's, which step aside while it is imported."""
    with unpacked_release() as release:
        folder = str(release)
        todays = _unload()
        sys.path.insert(0, folder)
        try:
            return [*map(importlib.import_module, ["p2p.bots.strong_bidder", "protocol.events"])]
        finally:
            sys.path.remove(folder)
            _unload()
            sys.modules.update(todays)


def _as(kind, event, **changes):
    fields = {name: getattr(event, name) for name in kind.__struct_fields__}
    return kind(**fields | changes)


class ReleasedBidder(Strategy):
    """Plays Liar's Dice under the default rules."""

    def __init__(self, start, random):
        super().__init__(start, random)
        bots, self.events = _released_modules()
        self.bot = bots.StrongBidder(_as(self.events.Start, start, rules={}), random)
        self.kinds = {
            BiddingRound: self.events.Round,
            BidMade: self.events.BidMade,
            Showdown: self.events.Showdown,
        }

    def see(self, event):
        if kind := self.kinds.get(type(event)):
            self.bot.see(_as(kind, event))

    def answer(self, prompt):
        move = self.bot.answer(_as(self.events.BidPrompt, prompt))
        return move and msgspec.convert(msgspec.to_builtins(move), Bid | Bluff | SpotOn)
