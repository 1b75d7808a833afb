"""The one interface through which shared code reaches a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any

from protocol.encoding import Decoder
from protocol.engine.referee import Move, Player, Referee, Setting
from protocol.errors import BadSetting
from protocol.limits import PROTOCOL_VERSION
from protocol.options import EVERY_TABLE, HouseRules, Option, folded


@dataclass(frozen=True)
class DemoCheat:
    """A modified program for `demo --cheat`, which breaks one rule so that it is seen caught."""

    fewest_seats: int  # with fewer, the rest are no quorum and the table would pause
    explanation: str
    player: type[Player[Any]] | None = None  # takes the honest player's place
    silent_in: str = ""  # a phase in which it signs nothing


@dataclass(frozen=True)
class GameDefinition:
    name: str
    title: str
    own_options: tuple[Option, ...]
    rules_type: type[HouseRules]  # with a field for each option: `pass_limit` for `pass-limit`
    referee: Callable[[Setting[Any]], Referee]
    player: type[Player[Any]]
    moves: tuple[type[Move], ...]
    # Whether play is checked only afterwards, from the game secrets. See `ReplayedReferee`.
    has_secrets: bool = False
    cheats: Mapping[str, DemoCheat] = field(default_factory=dict)
    synonyms: tuple[str, ...] = ()
    since: int = 2  # the first protocol version that has it

    @property
    def options(self) -> tuple[Option, ...]:
        return (*self.own_options, *EVERY_TABLE)

    @cached_property
    def read_move(self) -> Decoder[Move]:
        return Decoder(reduce(or_, self.moves))

    def rules(
        self, chosen: Mapping[str, str] | None = None, version: int = PROTOCOL_VERSION
    ) -> HouseRules:
        """The defaults, with `chosen` in their place."""
        known = {folded(each.name): each for each in self.options if each.since <= version}
        values = {option.name: option.default for option in self.options}
        for name, value in (chosen or {}).items():
            if (option := known.get(folded(name))) is None:
                names = ", ".join(each.name for each in known.values())
                raise BadSetting(f"{self.title} has no house rule {name!r:.40}; it has {names}")
            values[option.name] = option.tidy(value)
        listed = [(option, values[option.name]) for option in known.values()]
        fields: dict[str, Any] = {
            option.name.replace("-", "_"): option.typed(values[option.name])
            for option in self.options
        }
        return self.rules_type(
            game=self.name,
            title=self.title,
            settings=tuple((option.name, value) for option, value in listed),
            changed=tuple((each.name, value) for each, value in listed if value != each.default),
            **fields,
        )
