"""A will lets a seat go home: its game secret, in pieces that the other players' secrets open."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce

from protocol.crypto import private
from protocol.crypto.hashes import Binding, derive, xor
from protocol.log.chain import Position
from protocol.log.members import Members
from protocol.log.messages import Piece, Will
from protocol.log.signing import UNSIGNED
from protocol.table import Table, will_private_key


def holders_for(signer: int, members: Members) -> list[int]:
    return [player for player in members.players if player != signer]


def write_will(table: Table, position: Position, signer: int, secret: bytes) -> Will:
    """Unsigned. It takes the secret of every other player who is still in to open it."""
    holders = holders_for(signer, position.members)
    binding = Binding(position.table, "will", signer, position.step)
    parts = [derive(secret, "piece", *binding, holder) for holder in holders[1:]]
    parts.insert(0, reduce(xor, parts, secret))
    pieces = tuple(
        Piece(holder, private.encrypt(part, table.entrants[holder].will_key, binding))
        for holder, part in zip(holders, parts, strict=True)
    )
    return Will(signer, position.step, pieces, UNSIGNED)


def open_will(table: bytes, will: Will, secrets: Mapping[int, bytes]) -> bytes | None:
    """`secrets` has each holder's, by signer. None if a piece cannot be decrypted."""
    binding = Binding(table, "will", will.signer, will.step)
    secret = bytes(32)
    for piece in will.pieces:
        part = private.decrypt(piece.message, will_private_key(secrets[piece.holder]), binding)
        if part is None:
            return None
        secret = xor(secret, part)
    return secret


def standing_wills(
    carried: Iterable[Will], members: Members, resigning: Collection[int]
) -> dict[int, Will]:
    """Of a block's wills, those that excuse their signers from staying to the end, by signer."""
    standing: dict[int, Will] = {}
    for will in carried:
        is_leaving = will.signer in members.witnesses or will.signer in resigning
        if is_leaving and _has_due_holders(will, members):
            standing.setdefault(will.signer, will)
    circle = _holding_each_other(standing, members)
    return {signer: will for signer, will in standing.items() if signer not in circle}


def _has_due_holders(will: Will, members: Members) -> bool:
    """Any other holder might be one whose secret never has to come."""
    return [piece.holder for piece in will.pieces] == holders_for(will.signer, members)


def _holding_each_other(signers: Iterable[int], members: Members) -> set[int]:
    """Players who resign together hold pieces of each other's wills, so none would ever open."""
    players = set(signers).intersection(members.players)
    return players if len(players) > 1 else set()
