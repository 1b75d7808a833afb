"""What covers the table until it has been read, while play goes on behind it."""

from dataclasses import dataclass

from p2p.kit.view import TableView
from protocol import events


@dataclass(frozen=True)
class Story:
    """What a game had hidden, told once it has ended."""

    lines: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Card:
    event: events.Start | events.Settled | events.End | Story
    view: TableView  # as it was then
