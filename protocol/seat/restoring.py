"""Brings a seat back from its journal, and says what a returning player needs to be told."""

from collections.abc import Callable

from protocol import events
from protocol.errors import Malformed
from protocol.journal import Born, Chose, Joined, Over, Saved, Saw, read_row, read_scratch
from protocol.log.messages import Block
from protocol.log.replica import Replica
from protocol.seat.recap import Recapper


def restore(
    replica: Replica,
    saved: Saved,
    on_choice: Callable[[bytes], None],
    told: list[events.Event],
    now: float,
    on_opening: Callable[[Saw | Joined], None],
) -> None:
    """`told` is where the replica's listener puts its events. A recap takes their place.

    Our own journal's signatures were checked when they came, and are not checked again.
    """
    recap = Recapper()
    for data in saved.keep:
        match row := read_row(data):
            case Block():
                position = replica.position
                if (row.step, row.parent) != (position.step, position.parent):
                    raise Malformed(f"the saved game breaks off at step {position.step}")
                replica.follow(row, data, now)
            case Chose():
                on_choice(row.move)
            case Saw() | Joined():
                on_opening(row)
            case Born():
                replica.life += 1
            case Over():
                pass
            case _:
                replica.pin(row, data)
        recap.add(told)
        told.clear()
    for data in saved.scratch:
        replica.restore(read_scratch(data), data, now)
    replica.batch.scratch.clear()
    recap.add(told)
    told[:] = recap.events()
