"""A scripted game in a real store, and the events that would end it at a table."""

import io

from msgspec.structs import replace

from p2p.store.database import Store
from p2p.store.home import record_of
from p2p.store.saved import SavedGame, SavedSeat
from p2p.ui.past_game import Shelf
from protocol import events
from protocol.audit import audit
from protocol.encoding import encode
from protocol.journal import Batch, Over
from tests.audit.script import payloads_of


class Kept:
    """Seat 0's copy. Its store stays open, as a running seat's does."""

    def __init__(self, script, folder):
        self.store = Store(folder, SavedSeat.new(""), durable=False)
        self.store.add_game(SavedGame(script.signed, bytes(32), 0.0))
        rows = list(script.rows)
        if script.game.is_over:
            *rows, _ = payloads_of(script.record())[2:]  # with the secrets, and without `Close`
            rows.append(encode(Over()))
        self.store.save(0, Batch(keep=rows))
        self.record = b"".join(record_of(self.store, 0))
        self.audit = found = audit(io.BytesIO(self.record))
        self.store.update_seat(replace(self.store.seat, name=found.seats[0]))
        self.shelf = Shelf(folder)
        start = next(e for _, e in found.working.story if isinstance(e, events.Start))
        self.start = replace(start, seat=0)
        self.end = events.End(found.winners, found.reason, found.result, found.head)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()
