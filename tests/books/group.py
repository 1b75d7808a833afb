"""A weekly group: evenings played in memory, and saved into real homes."""

import dataclasses
from itertools import count

from p2p.peer.bookkeeper import Bookkeeper
from p2p.store.database import Store
from p2p.store.evenings import EveningStorage
from p2p.store.home import Home
from p2p.store.saved import SavedSeat
from p2p.ui.books.book import Book
from protocol.evening.storage import Output
from protocol.journal import Batch
from protocol.log.messages import packet_table
from protocol.provenance import Card
from tests.harness.party import NEW_YEAR, Party

WEEK = 7 * 24 * 3600
NOON = 12 * 3600


class Night(Party):
    """Each player is given by their home, whose name up to any `~` is theirs."""

    def __init__(self, group, homes, game, week, **rules):
        self._group, self._homes = group, iter(homes)
        self._week = week
        self.at_home = {}
        self.sent, self.told = [], []
        super().__init__(game, len(homes), seed=week, **rules)
        self.now = week * WEEK + NOON

    def _add(self, name, run_by="", watches=False):
        home = next(self._homes, name)
        name = home.partition("~")[0]
        laptop = super()._add(name, run_by and next(iter(self.laptops)), watches)
        if not run_by:
            person = self._group.home(home).lasting_key(name)
            card = Card.made(laptop.identity.pen, person, NEW_YEAR + self._week * WEEK + NOON)
            laptop.identity = dataclasses.replace(laptop.identity, card=card)
            self.at_home[home] = laptop
        return laptop

    def __getitem__(self, home):
        return self.at_home[home]

    def games(self, number):
        """Until so many have been played in all."""
        self.run(0)
        self.run_to_between(len(self.alive[0].games) or 1)
        while (played := len(self.alive[0].games)) < number:
            self.deal()
            self.run_to_between(played + 1)
        return self

    def go_home(self, home):
        self.leave(self[home], for_good=True)
        self.run(4)

    def keepers(self):
        here = {home: laptop for home, laptop in self.at_home.items() if laptop.seat}
        return {
            laptop.key: (home, Bookkeeper(self._group.home(home), laptop.name, laptop.seat))
            for home, laptop in here.items()
        }

    def pool(self, keepers, seconds=3):
        """Lets their books talk. Every packet is noted in `sent`, by its receiver's home."""
        for _ in range(round(seconds / 0.05)):
            self.run(0.05)
            for link, (own, keeper) in keepers.items():
                send, notes = keeper.take(self.now)
                self.told += ((own, note) for note in notes)
                for to, packet in send:
                    home, receiver = keepers[to]
                    self.sent.append((home, packet))
                    receiver.reunion.receive(link, packet_table(packet), packet, self.now)

    def save(self, pools=False):
        if pools:
            self.pool(keepers := self.keepers())
            for _, keeper in keepers.values():
                keeper.close()
        for home, laptop in self.at_home.items():
            identity, disk = laptop.identity, laptop.disk
            secrets = identity.first.signing_seed, identity.first.link_secret
            seat = SavedSeat(laptop.name, *secrets, 0.0, closed=True, outset=self.outset)
            rows = [(of, Batch(saved.keep)) for of, saved in disk.journals.items()]
            folder = self._group.home(home).new_seat_folder()
            with Store(folder, seat, durable=False) as store:
                EveningStorage(store).save(Output(disk.kept, rows, disk.results))
        return self


class Group:
    def __init__(self, folder):
        self.folder = folder
        self._weeks = count()

    def home(self, name):
        return Home(self.folder / name.encode().hex())

    def night(self, *homes, game="liars-dice", **rules):
        rules = {"stake": 10} | ({"dice": 1} if game == "liars-dice" else {}) | rules
        return Night(self, homes, game, next(self._weeks), **rules)

    def ledger(self, home):
        return Book(self.home(home)).ledger

    def dues(self, home):
        return {(each.payer.name, each.payee.name): each.chips for each in self.ledger(home).due}

    def games(self, home):
        return {each.person.name: each.games for each in self.ledger(home).records}
