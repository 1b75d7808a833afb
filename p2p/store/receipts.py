"""The receipts in a home, each in a file of its own, so that no two writers meet."""

import contextlib
import os
import time
from collections.abc import Sequence

from p2p.store.books import Shelved
from p2p.store.database import StoredSeat, StoreError
from p2p.store.files import make_private_folder, write_whole
from p2p.store.home import Home
from p2p.store.saved import new_secret
from protocol.books.people import People, Person
from protocol.books.receipts import Receipt, read_receipt
from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.errors import BadSetting, Malformed
from protocol.text import name_key


class ReceiptBox:
    def __init__(self, home: Home) -> None:
        self.receipts: dict[bytes, Receipt] = {}
        self.damaged: list[str] = []
        self._folder = home.path / "receipts"
        self._read: set[str] = set()
        self.refresh()

    def refresh(self) -> bool:
        """Returns whether any is new."""
        names = set[str]()
        with contextlib.suppress(OSError):
            names = {name for name in os.listdir(self._folder) if name.endswith(".receipt")}
        new, self._read = sorted(names - self._read), self._read | names
        for name in new:
            try:
                receipt = read_receipt((self._folder / name).read_bytes())
                # Its signature was checked when it came, and its name is the hash of its words.
                if name != _file_name(receipt):
                    raise Malformed("it has been altered")
                self.receipts[receipt.id] = receipt
            except (OSError, Malformed):
                self.damaged.append(str(self._folder / name))
        return bool(new)

    def keep(self, receipt: Receipt) -> None:
        try:
            make_private_folder(self._folder)
            write_whole(self._folder / _file_name(receipt), [encode(receipt)], 0o600)
        except OSError as error:
            raise StoreError(
                f"a receipt cannot be saved in {self._folder}: {error.strerror}"
            ) from None
        self.receipts[receipt.id] = receipt


def _file_name(receipt: Receipt) -> str:
    return f"{receipt.id.hex()}.receipt"


def sign_receipt(
    home: Home, evenings: Sequence[Shelved], people: People, name: str, payer: Person, chips: int
) -> Receipt:
    """As whoever plays from this home under `name`. Raises `BadSetting`."""
    seats = (c for each in evenings for c in each.copies if name_key(c.name) == name_key(name))
    keyless = [c for c in seats if (me := people.of(c.seat)) and not me.lasting_keys]
    if keyless and not payer.lasting_keys:
        # Both sides of a debt from before lasting keys are names, and only a seat's key is ours.
        with StoredSeat(home.seat_folder(keyless[0].folder)) as stored:
            pen = SigningKey(stored.seat.signing_seed)
    else:
        pen = home.lasting_key(name)
    if (payee := people.of(pen.public)) is None:
        raise BadSetting(f"your books have no evening that you played as {name}")
    if payee is payer:
        raise BadSetting("that is you. Name who paid you; if you paid, it is they who run this")
    return Receipt.made(pen, payer.id, chips, int(time.time()), new_secret())
