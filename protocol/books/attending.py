"""Proof that a lasting key played at an evening, for a home that has the key and not the evening.

Anyone can make up an evening, but not one with a table that we signed for it.
"""

from collections.abc import Collection
from typing import Self

from protocol.encoding import Wire
from protocol.evening.facts import Dealt, Outset
from protocol.evening.pool import Pool
from protocol.provenance import Card
from protocol.table import signed_by


class Attended(Wire, frozen=True):
    card: Card
    dealt: Dealt

    @classmethod
    def by_one_of(cls, keys: Collection[bytes], pool: Pool) -> Self | None:
        cards = (card for card in pool.cards.values() if card.person in keys)
        proofs = (
            cls(card, Dealt(game.signed, game.deal))
            for card in cards
            for game in pool.games.values()
            if card.signer in game.keys.values() and (game.deal or game is pool.first)
        )
        return next(proofs, None)

    def holds_for(self, keys: Collection[bytes], outset: Outset) -> bool:
        signed, deal = self.dealt.signed, self.dealt.deal
        table = signed.table
        if deal:
            is_of_it = (deal.evening, deal.id) == (outset.id, table.previous)
        else:  # a cheat could start an evening from any later game
            is_of_it = outset == Outset(signed) and table.number == 0
        seats = enumerate(zip(table.entrants, signed.signatures, strict=False))
        has_signed = any(
            entrant.signing_key == self.card.signer and signed_by(table, signer, signature)
            for signer, (entrant, signature) in seats
        )
        return is_of_it and has_signed and self.card.person in keys and self.card.is_authentic
