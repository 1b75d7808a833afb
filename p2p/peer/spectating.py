"""A run of the program without a seat: watching a table on the LAN, or a demo's own."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from p2p.net.addresses import Address, Bind
from p2p.net.code import Code
from p2p.net.endpoint import Show
from p2p.net.watching import watch
from p2p.peer.hub import FrontEndHub
from p2p.peer.loop import Ending
from p2p.peer.spectator_loop import SpectatorLoop
from p2p.store.database import Store, StoreError
from p2p.store.evenings import begin_evening
from p2p.store.home import remove_folder
from p2p.store.saved import SavedSeat


@contextlib.contextmanager
def passing_store() -> Iterator[Store]:
    """A store in a temporary folder of its own, which is removed afterwards."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="undercup-"))
    except OSError as error:
        raise StoreError(f"a temporary folder cannot be made: {error.strerror}") from None
    try:
        with Store(folder / "spectator", SavedSeat.new(""), durable=False) as store:
            yield store
    finally:
        remove_folder(folder)


async def spectate(
    store: Store,
    hub: FrontEndHub,
    code: Code,
    at: Address | None,
    bind: Bind,
    show: Show,
    is_demo: bool = False,
    narrate: bool = False,
) -> Ending:
    spectator = await watch(code, at, bind, show)
    try:
        playing = await spectator.playing()
        begin_evening(store, playing.outset)
        first = (not is_demo and playing.latest) or playing.outset.signed.table.id
        return await hub.attend(
            SpectatorLoop(store, spectator, show, hub.stays and not is_demo, first, narrate)
        )
    finally:
        await spectator.close()
