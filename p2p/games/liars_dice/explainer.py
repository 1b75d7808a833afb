"""Explains a call of Liar's Dice or Dudo."""

import hashlib
from collections.abc import Iterator
from itertools import count

from p2p.games.liars_dice.rules_text import PALIFICO, call_name
from p2p.games.liars_dice.view import bid_words
from p2p.games.liars_dice.wording import counting_wilds
from p2p.kit.report.explanation import (
    Explanation,
    Hashed,
    Opened,
    commitment,
    departure,
    signed_entry,
)
from p2p.kit.report.facts import names, working_of
from p2p.phrases import dice_count, dice_words, face_words, listed
from protocol.audit import Audit
from protocol.audit.exhibits import entry_of
from protocol.crypto import rolls
from protocol.games.liars_dice.deal import Deal
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.rules import counts_for
from protocol.log.messages import Entry

_FIRST_UNUSABLE_BYTE = 252


def _deal_of(audit: Audit, showdown: Showdown) -> Deal:
    referee = working_of(audit).game.referee
    assert isinstance(referee, LiarsDiceReferee)
    return referee.deals[showdown.round - 1]


def gain(audit: Audit, showdown: Showdown) -> str:
    """What came of a right calza."""
    deal, caller = _deal_of(audit, showdown), audit.seats[showdown.caller]
    if deal.counts[showdown.caller] < deal.rules.dice:
        return f"{caller} won back a die"
    return f"nobody lost a die, and {caller} had none to win back"


class ShowdownExplainer:
    def __init__(self, audit: Audit, showdown: Showdown) -> None:
        self._audit, self._showdown = audit, showdown
        working = working_of(audit)
        self._game, self._blocks = working.game, working.blocks
        self._deal = _deal_of(audit, showdown)
        assert self._deal.called, "a showdown follows a call"
        self._called = self._deal.called
        self._caller = audit.seats[showdown.caller]
        self._call_name = call_name(audit.game, showdown.call)

    def explain(self) -> Explanation:
        return Explanation(
            said=list(self._said()),
            committed=list(self._committed()),
            opened=list(self._opened()),
            ruling=list(self._ruling()),
            hashes=list(self._hashes()),
        )

    def _entry(self, seat: int, step: int) -> Entry | None:
        return entry_of(self._blocks[step], self._game.signers[seat])

    def _said(self) -> Iterator[str]:
        audit, called = self._audit, self._called
        for step, bid in self._deal.bids:
            yield f"Step {step}: {audit.seats[bid.seat]} bid {bid_words(bid.amount, bid.face)}."
        call = f"Step {called.step}: {self._caller} called {self._call_name}"
        if called.caller == called.on_turn:
            sealed = f" The move was sealed, and opened in step {called.step + 1}."
            yield f"{call}, on turn.{sealed if called.key else ''}"
            return
        on_turn = audit.seats[called.on_turn]
        yield f"{call}, out of turn. It was {on_turn}'s turn."
        if called.beat_a_move:
            yield (
                f"{on_turn} sealed a move in the same step, which is what 'at the same time' "
                f"means here. A {self._call_name} called out of turn beats it, so it was never "
                "opened."
            )
        if called.rivals:
            yield (
                f"{names(audit, called.rivals)} called {self._call_name} in the same step. "
                f"Of such callers, the first to the left of {on_turn} counts, "
                f"and that is {self._caller}."
            )

    def _committed(self) -> Iterator[str]:
        step = self._deal.roll.step
        yield (
            f"Step {step}, before any bid: every player signed the hash of a private roll secret, "
            "and the hash of a share."
        )
        yield (
            f"Step {self._deal.dealt_at}: the shares were opened and hashed into a beacon. "
            "Each hand follows from the beacon and its roll secret, so nobody could choose it or "
            "change it later."
        )

    def _opened(self) -> Iterator[str | Opened]:
        deal, showdown, rules = self._deal, self._showdown, self._deal.rules
        yield f"Step {deal.settled_at}: these roll secrets matched their hashes, and give:"
        for seat, dice in enumerate(showdown.dice):
            if dice:
                counting = tuple(die for die in dice if counts_for(rules, die, showdown.face))
                yield Opened(self._audit.seats[seat], dice, counting)
        for seat, held in enumerate(deal.counts):
            if held and not showdown.dice[seat]:
                left = (
                    departure(self._game, seat, step)
                    for step in range(self._called.step, (deal.settled_at or 0) + 1)
                )
                yield (
                    f"{self._audit.seats[seat]} {next(filter(None, left), 'left')}, so "
                    f"{dice_count(held)} stayed unseen."
                )

    def _ruling(self) -> Iterator[str]:
        showdown, rules = self._showdown, self._deal.rules
        amount, found, faces = showdown.amount, showdown.count, face_words(showdown.face)
        if rules.one_face:
            yield f"This was a palifico round: {PALIFICO}."
        yield (
            f"The bid was {bid_words(amount, showdown.face)}. "
            f"The count of {faces} is {found}{counting_wilds(rules, showdown.face)}."
        )
        if unseen := sum(self._deal.counts) - sum(map(len, showdown.dice)):
            yield (
                f"With the unseen dice it is between {found} and {found + unseen}. Every such "
                "count gives the same loser, so the call is settled all the same."
            )
        if showdown.call == "bluff":
            rule = "the bidder loses a die if there are fewer than bid; else the caller"
        elif rules.calza:
            rule = "the caller wins back a lost die if the bid is exact, and else loses one"
        else:
            rule = "the bidder loses a die if the bid is exact; else the caller"
        yield f"On {self._call_name}, {rule}."
        relation = "fewer than" if found < amount else "more than" if found > amount else "exactly"
        if showdown.loser is None:
            yield f"{found} is {relation} {amount}, so {gain(self._audit, showdown)}."
            return
        loser = self._audit.seats[showdown.loser]
        last = ", the last one" if self._deal.counts[showdown.loser] == 1 else ""
        yield f"{found} is {relation} {amount}, so {loser} loses a die{last}."

    def _hashes(self) -> Iterator[Hashed]:
        roll, binding, called = self._deal.roll, self._game.referee.binding, self._called
        if entry := self._entry(called.caller, called.step):
            yield signed_entry(f"{self._caller}'s Entry for step {called.step}, the call", entry)
        if called.key:
            sealed = binding("move", called.caller, called.step)
            yield commitment(f"The key to {self._caller}'s sealed call", called.key, sealed)
        for seat, share in sorted(roll.shares.items()):
            what = f"{self._audit.seats[seat]}'s share"
            yield commitment(what, share, binding("share", seat, roll.step))
        yield Hashed(
            "The beacon, from the shares above.",
            rolls.beacon_input(roll.table, roll.step, roll.shares),
        )
        for seat, secret in sorted(self._deal.roll_secrets.items()):
            what = f"{self._audit.seats[seat]}'s roll secret"
            yield commitment(what, secret, binding("roll", seat, roll.step))
            yield from self._dice(seat, secret)

    def _dice(self, seat: int, secret: bytes) -> Iterator[Hashed]:
        roll, wanted = self._deal.roll, self._deal.counts[seat]
        binding = self._game.referee.binding("roll", seat, roll.step)
        for counter in count():
            data = rolls.dice_input(secret, roll.beacon, binding, counter)
            stream = hashlib.sha256(data).digest()
            used = [byte for byte in stream if byte < _FIRST_UNUSABLE_BYTE][:wanted]
            yield Hashed(
                f"{self._audit.seats[seat]}'s dice. A byte below fc gives its remainder by 6, plus "
                f"1: {listed(f'{byte:02x}' for byte in used)} "
                f"give{'s' * (len(used) == 1)} {dice_words(tuple(b % 6 + 1 for b in used))}.",
                data,
            )
            wanted -= len(used)
            if not wanted:
                return
