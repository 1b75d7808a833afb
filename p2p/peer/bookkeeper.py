"""A home's books, open beside tonight's table."""

import msgspec
from msgspec.structs import replace

from p2p.phrases import counted
from p2p.store.books import Copy, Shelved, shelved
from p2p.store.home import SHORT_ID, Home
from p2p.store.receipts import sign_receipt
from p2p.store.reopening import HomeShelves
from p2p.store.vouched import as_we_see_them
from protocol.books.company import Company
from protocol.books.ledger import Ledger
from protocol.books.reunion import Reunion
from protocol.books.summary import EveningSummary, summarise
from protocol.evening.events import Payment
from protocol.evening.seat import EveningSeat
from protocol.text import place_of_name

_LOOK_SECONDS = 1.0  # between looks for a receipt that was signed in another terminal


class Bookkeeper:
    def __init__(self, home: Home, name: str, seat: EveningSeat) -> None:
        """Slow, and safe to make on another thread."""
        self._home, self._name, self._seat = home, name, seat
        self._shelves = HomeShelves(home, shelved(home, but=seat.pool.id), name)
        self.reunion = Reunion(self._shelves)
        self._told = set(self._shelves.receipts)
        self._told_lacking: set[bytes] = set()  # links
        self._reviewed: tuple[object, ...] = ()
        self._next_look = 0.0

    def _evenings(self) -> list[EveningSummary]:
        """As we see them, with tonight's last."""
        me, whole = self._seat.notes.own.signer, self._tonight()
        tonight = Shelved(whole, (Copy("", self._name, me, None),), {}, msgspec.Raw())
        *past, seen = as_we_see_them(self._home, [*self._shelves.evenings, tonight])[0]
        # A friend who used to play from this home has a key here, and we have just spoken for them.
        ties = tuple(tie for tie in whole.ties if tie in seen.ties or me in tie.vouchers)
        return [*past, replace(seen, ties=ties)]

    def _tonight(self) -> EveningSummary:
        pool, kept = self._seat.pool, self._seat.archive.kept
        started = dict.fromkeys(kept, max((card.time for card in pool.cards.values()), default=0))
        return summarise(pool, self._seat.archive.played, started, {})

    def _ledger(self) -> Ledger:
        return Ledger(self._evenings(), self._shelves.receipts.values())

    def _review(self) -> None:
        seat, pool = self._seat, self._seat.pool
        vouches = sum(map(len, pool.claims.vouches.values()))
        state = len(pool.cards), vouches, self._shelves.version, len(seat.door.dropped)
        if state == self._reviewed or not seat.is_in:
            return
        self._reviewed = state
        *past, tonight = self._evenings()
        company = Company(past, tonight, seat.notes.own.signer)
        shares = company.shares(pool).items()
        friends = {link: each for link, each in shares if link not in seat.door.dropped}
        self.reunion.meet(friends, company.known, company.own_keys)
        seat.vouching.has_no_past = company.has_no_past
        for namesake in company.namesakes():
            seat.vouching.know_another(*namesake)

    def take(self, now: float) -> tuple[list[tuple[bytes, bytes]], list[str]]:
        """The packets to send, and what to tell the player."""
        self._review()
        if now >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            self._shelves.box.refresh()
        send, shelves = self.reunion.take(now), self._shelves
        notes = [f"Warning: {problem}." for problem in shelves.problems]
        shelves.problems.clear()
        if len(self._told) < len(shelves.receipts):
            notes += self._new_receipts()
        return send, notes + self._lacking_evenings()

    def _lacking_evenings(self) -> list[str]:
        """As an old machine does, when its owner has played on under a key that was vouched for."""
        pool, notes = self._seat.pool, []
        for link, evening in self.reunion.unproven:
            if link not in self._told_lacking and (name := pool.name_at(link)):
                self._told_lacking.add(link)
                export = f"undercup export {evening.hex()[:SHORT_ID]} DIR --evening"
                notes.append(
                    f"{name}'s books have an evening of yours that this machine lacks. If you were "
                    f"there on another machine, import what {name} gets from: {export}"
                )
        return notes

    def _new_receipts(self) -> list[str]:
        """Only those that are to our credit."""
        ledger, receipts, notes = self._ledger(), self._shelves.receipts, []
        me = ledger.people.of(self._seat.notes.own.signer)
        for receipt in (receipts[made] for made in receipts.keys() - self._told):
            payer, payee = map(ledger.people.of, (receipt.payer, receipt.payee))
            if me and payee and payer is me:
                paid = f"{payee.name} has signed for {counted(receipt.chips, 'chip')} from you."
                notes.append(f"{paid} {ledger.standing(me, payee)}")
        self._told = set(receipts)
        return notes

    def sign(self, payer_name: str, chips: int) -> str:
        """Raises `BadSetting` or `StoreError`. A name at tonight's table means who sits there."""
        people, pool = self._ledger().people, self._seat.pool
        seats = [key for key in pool.names if people.of(key)]
        place = place_of_name([pool.names[key] for key in seats], payer_name)
        payer = people.named(payer_name) if place is None else people[seats[place]]
        receipt = sign_receipt(self._home, self._shelves.evenings, people, self._name, payer, chips)
        self._shelves.box.keep(receipt)
        self.reunion.hurry()
        ledger = self._ledger()
        now = ledger.standing(ledger.people[receipt.payee], ledger.people[receipt.payer])
        return f"You have signed for {counted(chips, 'chip')} from {payer.name}. {now}"

    def own_dues(self) -> tuple[Payment, ...]:
        ledger = self._ledger()
        me = ledger.people.of(self._seat.notes.own.signer)
        return tuple(
            Payment(each.payer.name, each.payee.name, each.chips)
            for each in ledger.due
            if me in (each.payer, each.payee)
        )

    def names(self) -> dict[bytes, str]:
        """Of the others at tonight's table, as the books have them."""
        people, seat = self._ledger().people, self._seat
        me = people.of(seat.notes.own.signer)
        known = {key: people.of(key) for key in seat.pool.names}
        return {key: person.name for key, person in known.items() if person and person is not me}

    def is_busy(self, now: float) -> bool:
        seat = self._seat
        links = {seat.pool.members[key].link_key for key in seat.who.neighbours(seat.now, 1.0)}
        return self.reunion.is_busy(links, now)

    def close(self) -> None:
        self.reunion.close()
