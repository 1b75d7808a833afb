"""Every game that a seat holds. Behind the scenes it fetches and checks what others hold more of.

Nobody's word is taken for a result. One game is fetched at a time, the latest first, since the
next deal depends on the latest alone.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Annotated

from msgspec import Meta

from protocol.encoding import Bytes32, StepNumber, Wire
from protocol.errors import Malformed
from protocol.evening import limits
from protocol.evening.copies import PROOF_BITS, Evidence, GameCopy
from protocol.evening.facts import Fork
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.storage import KeptGame, Outbox
from protocol.journal import Batch
from protocol.limits import MAX_STEPS
from protocol.log.messages import Block, Secret, read_item, read_packet
from protocol.options import HouseRules

_ASK_AGAIN_SECONDS = 0.3
_PATIENCE_SECONDS = 1.5  # with a peer that sends nothing new
_TURN_SECONDS = 5.0  # for one fetch, so that a peer who drips a long game cannot keep the rest out
_RETRY_SECONDS = 3.0
_DISTRUST_SECONDS = 60.0
_MOST_PEERS = 64
_NO_STEP = MAX_STEPS - 1  # to ask from, when we want no blocks


class Holding(Wire, frozen=True):
    """How much of one game a seat says that it has."""

    table: Bytes32
    steps: StepNumber
    head: Bytes32
    evidence: Annotated[int, Meta(ge=0, lt=2**48)]


@dataclass
class _Fetch:
    link: bytes
    claim: Holding
    copy: GameCopy
    step: int  # the next that we want to see
    started_at: float
    moved_at: float
    asked_at: float = -inf

    @property
    def deadline(self) -> float:
        return min(self.moved_at + _PATIENCE_SECONDS, self.started_at + _TURN_SECONDS)


class Archive:
    def __init__(self, pool: Pool, kept: Iterable[KeptGame], outbox: Outbox) -> None:
        self.kept = {game.signed.table.id: game for game in kept}
        self.played = {table: game.played for table, game in self.kept.items() if game.played}
        self.version = 0  # rises whenever `played` changes
        self._pool = pool
        self._outbox = outbox
        self._claims: dict[bytes, dict[bytes, Holding]] = {}  # by link: where they differ from ours
        self._failed: dict[tuple[bytes, bytes], float] = {}  # by link and table
        self._settled: dict[tuple[bytes, bytes], Holding] = {}  # likewise: no more than we hold
        self._fetch: _Fetch | None = None
        self._served: tuple[bytes, GameCopy] | None = None
        self._forks: list[Fork] = []  # that we have found, for the caller to take
        self._blamed: set[bytes] = set()  # forked games whose proofs we have taken in
        self._steps_held: tuple[int, Counter[bytes]] = (-1, Counter())

    def keep(self, game: DealtGame, **changes: object) -> None:
        """Takes any of the fields of a `KeptGame`."""
        old = self.kept.get(game.id)
        new = replace(old or KeptGame(game.signed, game.time), **changes)  # type: ignore[arg-type]
        if new != old:
            self.kept[game.id], self._served = new, None
            self._outbox.keep(game.id, new)
            self.played.pop(game.id, None)
            self.played.update({game.id: new.played} if new.played else {})
            self.version += new.played != (old and old.played)

    @property
    def last_entered(self) -> DealtGame | None:
        entered = (table for table in reversed(self.kept) if self.kept[table].secret)
        return self._pool.games.get(next(entered, b""))

    @property
    def own_rules(self) -> HouseRules:
        """Whose clocks we keep between games. The latest game's may be a cheat's invention."""
        return (self.last_entered or self._pool.first).rules

    def copy_of(self, table: bytes) -> GameCopy:
        return GameCopy(self._pool.games[table].table, self._outbox.journal(table).keep)

    def judge(self, table: bytes, copy: GameCopy | None = None) -> None:
        """Saves what has been added to a copy, with our own secret if the game is over."""
        game, copy = self._pool.games[table], copy or self.copy_of(table)
        if copy.game.is_over and (secret := table in self.kept and self.kept[table].secret):
            for signer in range(len(game.keys)):  # it fits our own place alone
                copy.take_evidence(Secret(signer, secret))
        if copy.new_rows or table in self.kept:
            self.keep(game, played=copy.played())
            is_over = copy.game.is_over
            self._outbox.save(table, Batch(copy.new_rows, clear_scratch=is_over, must_sync=False))

    def holdings(self) -> list[Holding]:
        return [Holding(table, p.steps, p.head, p.evidence) for table, p in self.played.items()]

    def summary(self) -> list[tuple[bytes, bytes, int]]:
        """Equal for two seats that have nothing to fetch from each other. Of a forked game, each
        keeps the side that it had, and they pool only the proofs."""
        return sorted(
            (table, b"", played.evidence & PROOF_BITS)
            if table in self._pool.forked
            else (table, played.head, played.evidence)
            for table, played in self.played.items()
            if played.steps or played.evidence
        )

    def hear_of(self, link: bytes, holdings: Iterable[Holding]) -> bool:
        """Returns whether there may be more to fetch."""
        self._claims.pop(link, None)
        self._claims[link] = {each.table: each for each in holdings if self._is_news(link, each)}
        if len(self._claims) > _MOST_PEERS:
            self._forget(next(iter(self._claims)))
        return bool(self._claims[link])

    def _forget(self, link: bytes) -> None:
        del self._claims[link]
        self._failed = {at: when for at, when in self._failed.items() if at[0] != link}
        self._settled = {at: claim for at, claim in self._settled.items() if at[0] != link}

    def _is_news(self, link: bytes, claim: Holding) -> bool:
        if claim.table not in self._pool.games or self._settled.get((link, claim.table)) == claim:
            return False
        played = self.played.get(claim.table)
        new_evidence = claim.evidence & ~(played.evidence if played else 0)
        if played and claim.table in self._pool.forked:
            return bool(new_evidence & PROOF_BITS)
        is_news = new_evidence or (claim.steps and not (played and claim.head == played.head))
        return bool(is_news) and self._has_room_for(claim)

    def _has_room_for(self, claim: Holding) -> bool:
        """A cheat can play its puppets for ever, and we would have to keep all of it."""
        games = self._pool.games
        if self._steps_held[0] != self.version:
            self._steps_held = self.version, Counter()
            for table, played in self.played.items():
                self._steps_held[1].update(dict.fromkeys(games[table].keys.values(), played.steps))
        more = claim.steps - (self.played[claim.table].steps if claim.table in self.played else 0)
        least = min(self._steps_held[1][key] for key in games[claim.table].keys.values())
        return more <= 0 or least + more <= limits.MAX_STEPS_EACH

    def _wanted(self) -> Iterator[tuple[bytes, Holding]]:
        for link, claims in self._claims.items():
            yield from ((link, claim) for claim in claims.values() if self._is_news(link, claim))

    def unchecked(self) -> set[bytes]:
        """The games of which somebody who has not failed us says that there is more."""
        liars = self._liars
        return {each.table for link, each in self._wanted() if link not in liars}

    @property
    def _liars(self) -> set[bytes]:
        return {link for link, _ in self._failed}

    @property
    def source(self) -> bytes | None:
        """The link that we are fetching from."""
        return self._fetch.link if self._fetch else None

    def work(self, but: Collection[bytes], links: Collection[bytes], now: float) -> None:
        """Goes on fetching from those `links`, and leaves alone the games that are being played."""
        fetch = self._fetch
        if fetch and fetch.claim.table in but:
            self.stop()
        elif fetch and now >= fetch.deadline:
            self._failed[fetch.link, fetch.claim.table] = now
            self.stop()
        self._failed = {at: t for at, t in self._failed.items() if now < t + _DISTRUST_SECONDS}
        for table in self._pool.forked.keys() - self._blamed - {*but}:
            self.stop()
            copy = self.copy_of(table)
            copy.take_proofs_from(self._pool.forked[table])
            self.judge(table, copy)
            self._blamed.add(table)
        for link in [link for link in self._claims if link not in links]:
            self._forget(link)
        while self._fetch is None and (chosen := self._choose(but, now)):
            link, claim = chosen
            copy = self.copy_of(claim.table)
            # A copy that is no longer than ours, and is not the start of ours, has forked from it.
            is_rival = claim.steps <= copy.steps and not copy.holds(claim.steps, claim.head)
            step = 0 if is_rival else copy.steps
            if copy.steps and claim.table in self._pool.forked:
                claim, step = (
                    Holding(claim.table, 0, claim.head, claim.evidence & PROOF_BITS),
                    _NO_STEP,
                )
            self._fetch = _Fetch(link, claim, copy, step, now, now)
            self._stop_if_whole()
        if (fetch := self._fetch) and now >= fetch.asked_at + _ASK_AGAIN_SECONDS:
            fetch.asked_at = now
            self._outbox.send([(fetch.link, fetch.copy.request(fetch.step))])

    def _choose(self, but: Collection[bytes], now: float) -> tuple[bytes, Holding] | None:
        """Whoever has failed us comes last, so that a liar cannot keep us from the others."""

        def failed_at(link: bytes, claim: Holding) -> float:
            return self._failed.get((link, claim.table), -inf)

        liars = self._liars
        due = (
            (link, claim)
            for link, claim in self._wanted()
            if claim.table not in but and now >= failed_at(link, claim) + _RETRY_SECONDS
        )
        return max(
            due,
            key=lambda at: (
                -failed_at(*at),
                at[0] not in liars,
                self._pool.games[at[1].table].rank,
            ),
            default=None,
        )

    def stop(self) -> None:
        """Keeps what has been fetched so far."""
        if fetch := self._fetch:
            self._fetch = None
            self.judge(fetch.claim.table, fetch.copy)

    def _stop_if_whole(self) -> None:
        assert self._fetch
        link, claim, copy = self._fetch.link, self._fetch.claim, self._fetch.copy
        if copy.holds(claim.steps, claim.head) and not claim.evidence & ~copy.evidence:
            self._settled[link, claim.table] = claim
            self._failed.pop((link, claim.table), None)
            self.stop()

    def is_awaited(self, link: bytes, table: bytes) -> bool:
        return self._fetch is not None and (self._fetch.link, self._fetch.claim.table) == (
            link,
            table,
        )

    def take_answer(self, packet: bytes, now: float) -> None:
        fetch = self._fetch
        assert fetch
        before = fetch.step, fetch.copy.evidence
        with suppress(Malformed):
            for data in read_packet(packet).items:
                item = read_item(data)
                if isinstance(item, Evidence):
                    fetch.copy.take_evidence(item)
                elif isinstance(item, Block) and item.step == fetch.step < fetch.claim.steps:
                    if fork := fetch.copy.take_block(item, data):
                        self._forks.append(fork)
                        return self.stop()
                    fetch.step += 1
        if (fetch.step, fetch.copy.evidence) != before:
            fetch.moved_at, fetch.asked_at = now, -inf
        self._stop_if_whole()

    def take_forks(self) -> list[Fork]:
        forks, self._forks = self._forks, []
        return forks

    def serve(self, link: bytes, table: bytes, packet: bytes) -> None:
        if self._served is None or self._served[0] != table:
            self._served = table, self.copy_of(table)
        if answer := self._served[1].answer(packet):
            self._outbox.send([(link, answer)])
