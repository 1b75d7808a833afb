"""What a home's owner says when a table has vouched that another key is theirs."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from p2p.store.books import Shelved
from p2p.store.database import StoredSeat, StoreError
from p2p.store.files import make_private_folder, write_whole
from p2p.store.home import Home
from protocol.books.summary import EveningSummary, Tie
from protocol.crypto.signatures import SigningKey
from protocol.errors import Malformed
from protocol.evening.facts import Vouch, signed


class Doubt(NamedTuple):
    tie: Tie
    evening: Shelved


def _answer_to(home: Home, tie: Tie) -> str:
    with contextlib.suppress(OSError):
        return (home.path / "vouched" / tie.seat.hex()).read_text("ascii", "replace")
    return ""


def as_we_see_them(
    home: Home, evenings: Sequence[Shelved]
) -> tuple[list[EveningSummary], list[Doubt]]:
    """Without the ties that give our own key to another, unless we have accepted them.

    Whoever is vouched for can run up debts and sign receipts in our name, and we were not there.
    """
    ties = [tie for each in evenings for tie in each.summary.ties]
    answers = {tie: _answer_to(home, tie) for tie in ties}
    ours = {copy.seat for each in evenings for copy in each.copies if copy.name}
    ours |= {tie.seat for tie in ties if answers[tie] == "yes"}
    keys = {a.seat: a.lasting_keys for each in evenings for a in each.summary.attendees}
    ours |= {key for seat in ours for key in keys.get(seat, ())}
    ours |= {seat for seat in keys if not ours.isdisjoint(keys[seat])}
    doubted = {tie for tie in ties if tie.was in ours and tie.seat not in ours}
    summaries = [
        replace(each.summary, ties=tuple(t for t in each.summary.ties if t not in doubted))
        for each in evenings
    ]
    unanswered = (
        Doubt(tie, each)
        for each in evenings
        for tie in each.summary.ties
        if tie in doubted and not answers[tie]
    )
    return summaries, list(unanswered)


def answer(home: Home, doubt: Doubt, is_us: bool) -> bool:
    """Returns whether friends will learn of it: only a seat of that evening can refuse there."""
    seat = next((copy for copy in doubt.evening.copies if copy.name and copy.fingerprint), None)
    if seat and not is_us:
        _refuse(home, seat.folder, doubt.tie)
    try:
        make_private_folder(home.path / "vouched")
        write_whole(home.path / "vouched" / doubt.tie.seat.hex(), [b"yes" if is_us else b"no"])
    except OSError as error:
        raise StoreError(f"your answer cannot be saved in {home.path}: {error.strerror}") from None
    return seat is not None


def _refuse(home: Home, folder: str, tie: Tie) -> None:
    from p2p.store.reopening import Reopened

    with StoredSeat(home.seat_folder(folder)) as stored:
        pen = SigningKey(stored.seat.signing_seed)
    with contextlib.closing(Reopened(home.seat_folder(folder))) as opened:
        refusal = Vouch(pen.public, b"", tie.seat, tie.was, "no", ())
        try:
            opened.past.add_fact(signed(opened.past.pool.id, refusal, pen))
        except Malformed as error:
            raise StoreError(f"that evening cannot record your refusal: {error}") from None
        opened.save()
