"""A payee's signed word that they were paid. The payer signs nothing, and so can claim nothing."""

import re
import unicodedata
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from protocol.crypto import signatures
from protocol.crypto.hashes import digest, labelled
from protocol.encoding import Bytes32, Decoder, Signature, Wire
from protocol.errors import BadSetting
from protocol.evening.facts import ID_BYTES
from protocol.options import whole_number
from protocol.provenance import Time

MOST_CHIPS = 1_000_000_000
MAX_RECEIPTS_EACH = 2000  # that a home takes from the table, signed by one person
MAX_RECEIPTS_A_NIGHT = 10_000  # from everyone, since a cheat can make up people


class Receipt(Wire, frozen=True, tag=90):
    payee: Bytes32
    payer: Bytes32
    chips: Annotated[int, Meta(ge=1, le=MOST_CHIPS)]
    time: Time
    nonce: Bytes32  # so that two equal payments are two receipts
    signature: Signature

    @classmethod
    def made(
        cls, payee: signatures.SigningKey, payer: bytes, chips: int, time: int, nonce: bytes
    ) -> Self:
        receipt = cls(payee.public, payer, checked_chips(chips), time, nonce, b"")
        return replace(receipt, signature=payee.sign(receipt._said))

    @property
    def _said(self) -> bytes:
        return labelled("receipt", self.payee, self.payer, self.chips, self.time, self.nonce)

    @property
    def id(self) -> bytes:
        return digest("receipt-id", self._said)[:ID_BYTES]

    @property
    def is_authentic(self) -> bool:
        return signatures.verify(self.payee, self.signature, self._said)


read_receipt: Decoder[Receipt] = Decoder(Receipt)


def checked_chips(chips: int) -> int:
    if not 1 <= chips <= MOST_CHIPS:
        raise BadSetting(
            f"the amount must be from 1 to {MOST_CHIPS} chips. To undo a receipt, the other "
            "person signs one to you"
        )
    return chips


def name_and_chips(typed: str) -> tuple[str, int]:
    """From `Mary Ann 20`, or `Mary Ann 20 chips`. Raises `BadSetting`."""
    words = unicodedata.normalize("NFKC", typed).split()
    if len(words) > 2 and words[-1].casefold() in ("chip", "chips"):
        words.pop()
    if len(words) < 2:
        raise BadSetting("say who paid you and how many chips, as in: paid Bob 20")
    words[-1] = str(whole_number(words[-1]) or words[-1])
    if not re.fullmatch(r"[+-]?\d{1,20}", words[-1]):
        raise BadSetting(
            f"{words[-1]!r:.30} is no amount: give whole chips last, as in: paid Bob 1500"
        )
    return " ".join(words[:-1]), checked_chips(int(words[-1]))
