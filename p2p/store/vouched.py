"""What a home's owner says when a table has vouched that another key is theirs."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from p2p.store.books import Shelved
from p2p.store.database import StoredSeat, StoreError
from p2p.store.files import make_private_folder, write_whole
from p2p.store.home import Home
from protocol.books.people import name_ids, own_keys
from protocol.books.summary import EveningSummary, Tie
from protocol.crypto.signatures import SigningKey
from protocol.errors import Malformed
from protocol.evening.facts import Vouch, signed


class Doubt(NamedTuple):
    tie: Tie  # with no vouchers, if only its name in an old evening says that the seat is us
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
    So can a seat under our name in an evening from before lasting keys, which anyone can make up.
    """
    summaries = [each.summary for each in evenings]
    seats = {copy.seat for each in evenings for copy in each.copies if copy.name}
    by_name = name_ids(summaries)
    # Only a home that played under a name then can tell that an old seat of that name is not its.
    our_names = {by_name[seat] for seat in seats & by_name.keys()}
    namesakes = {
        seat: Tie(seat, name_id, ())
        for seat, name_id in by_name.items()
        if name_id in our_names and seat not in seats
    }
    ties = [*namesakes.values(), *(tie for each in summaries for tie in each.ties)]
    answers = {tie: _answer_to(home, tie) for tie in ties}
    ours = own_keys(summaries, seats | {tie.seat for tie in ties if answers[tie] == "yes"})
    doubted = {tie for tie in ties if tie.was in ours and tie.seat not in ours}
    seen, unanswered = [], list[Doubt]()
    for each in evenings:
        summary = each.summary
        named = {a.seat: t for a in summary.attendees if (t := namesakes.get(a.seat)) in doubted}
        attendees = tuple(
            replace(a, goes_by_name=False) if a.seat in named else a for a in summary.attendees
        )
        kept = tuple(tie for tie in summary.ties if tie not in doubted)
        seen.append(replace(summary, attendees=attendees, ties=kept))
        asked = (*summary.ties, *(namesakes[seat] for seat in named))
        unanswered += (Doubt(tie, each) for tie in asked if tie in doubted and not answers[tie])
    return seen, unanswered


def answer(home: Home, doubt: Doubt, is_us: bool) -> bool:
    """Returns whether friends will learn of it: only a seat of that evening can refuse there."""
    copies = doubt.evening.copies if doubt.tie.vouchers else ()
    seat = next((copy for copy in copies if copy.name and copy.fingerprint), None)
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
            opened.past.add_fact(signed(opened.past.pool.id, refusal, pen), is_ours=True)
        except Malformed as error:
            raise StoreError(f"that evening cannot record your refusal: {error}") from None
        opened.save()
