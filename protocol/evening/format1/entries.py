"""What an Entry of an old log still proves, once its evening goes on as a pool of facts."""

from typing import NamedTuple

from protocol.crypto import signatures
from protocol.errors import Malformed
from protocol.evening.facts import OldEntry
from protocol.evening.format1.messages import Excuse, Knock, read_acts
from protocol.log.chain import entry_statement
from protocol.log.messages import read_body
from protocol.log.signing import signed_bytes
from protocol.table import Entrant


class OldActs(NamedTuple):
    guests: list[Entrant]
    excused: list[int]  # games, counted from the evening's first


def read_old_entry(evening: bytes, old: OldEntry) -> OldActs:
    """Raises `Malformed` unless its signer and each of its guests signed it."""
    said = signed_bytes(evening, entry_statement(old.step, old.parent, old.entry))
    acts = read_acts(read_body(old.entry.body).move or b"")
    knocks = [act for act in acts if isinstance(act, Knock)]
    proofs = [(old.signer, old.entry.signature, said)]
    proofs += [(k.entrant.signing_key, k.signature, k.signed_bytes(evening)) for k in knocks]
    if not all(signatures.verify(*proof) for proof in proofs):
        raise Malformed("its signature does not match")
    excused = [act.game for act in acts if isinstance(act, Excuse)]
    return OldActs([knock.entrant for knock in knocks], excused)
