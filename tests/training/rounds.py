"""Thousands of rounds of Liar's Dice at once, at random tables and under random house rules."""

from dataclasses import replace
from itertools import product

import numpy as np

from p2p.games.liars_dice.bots.outlook import AMOUNTS, Outlook, features, first_amount
from p2p.games.liars_dice.bots.reading import MOST_TRUST
from p2p.games.liars_dice.bots.stakes import calza_worth
from protocol.dice import FACES
from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import at_least, face_chance
from protocol.games.liars_dice.rules import lowest_raises
from protocol.limits import MAX_SEATS
from tests.training.habits import believers_chances, odds_players_chances

MOST_DICE = 10
MOST = MAX_SEATS * MOST_DICE
BIDS = len(FACES) * AMOUNTS  # a move is a number: these bids, then bluff, then spot on
BLUFF, SPOT_ON = BIDS, BIDS + 1
SEATS = {2: 52, 3: 17, 4: 16, 5: 6, 6: 4, 8: 3, 12: 1, 16: 1}  # in a hundred rounds
DEFAULT_SHARES = {"liars-dice": 0.38, "dudo": 0.3}  # the other rounds mix the rules
PALIFICO_SHARE = 0.12
LEARNS, BELIEVES, GOES_BY_ODDS, CALLS_FIRST = range(4)
HABITS = {BELIEVES: 0.45, GOES_BY_ODDS: 0.4, CALLS_FIRST: 0.15}  # among plain players
TRUSTING_SHARE = 0.5  # of rounds have seats that may be plain players


class Tables:
    """Everything that the real rules decide, as arrays."""

    def __init__(self):
        self.defaults = [house_rules(game) for game in DEFAULT_SHARES]
        plain = self.defaults[0]
        mixes = [
            replace(plain, wild=wild, lower_face=lower, half_wilds=half, wild_opening=opening)
            for wild, lower, half, opening in product((None, *FACES), *[(True, False)] * 3)
            if wild or (opening and not half)
        ]
        self.orders = [*self.defaults, plain.in_round(palifico=True), *mixes]
        self.mix_odds = np.array([{None: 10, 1: 4}.get(rules.wild, 1) for rules in mixes], float)
        self.lowest = np.zeros((len(self.orders), MOST + 1, 6, 6), np.int32)
        for number, rules in enumerate(self.orders):
            for amount, face in product(range(MOST + 1), FACES):
                for bid in lowest_raises(rules, Bid(amount, face) if amount else None, MOST):
                    self.lowest[number, amount, face - 1, bid.face - 1] = bid.amount
        self.chance = np.float32([[face_chance(r, face) for face in FACES] for r in self.orders])
        self.wild = np.array([rules.wild or 0 for rules in self.orders])
        self.halved = np.array([bool(rules.halved_face) for rules in self.orders])
        self.lower_face = np.array([rules.lower_face for rules in self.orders])
        self.one_face = np.array([rules.one_face for rules in self.orders])
        counts = range(MOST + 2)
        self.tails = np.float32(
            [[[at_least(k, n, p) for k in counts] for n in counts] for p in (1 / 6, 2 / 6)]
        )
        calza = replace(plain, calza=True, dice=MOST_DICE + 1)
        self.calza_worth = np.float32([calza_worth(calza, 1, rivals) for rivals in counts])

    def at_least(self, amount, unseen, chance):
        row = ((chance > 0.25) * (MOST + 2) + unseen.astype(np.int32)) * (MOST + 2)
        return self.tails.take(row + np.clip(amount, 0, MOST + 1).astype(np.int32))


class Rounds:
    """Seat 0 opens every round, so after `step` bids it is the turn of `step % players`."""

    def __init__(self, tables, size, random):
        self.tables, self.step, self.live = tables, 0, np.arange(size)
        self.players = random.choice(list(SEATS), size, p=np.array([*SEATS.values()]) / 100)
        self._choose_rules(size, random)
        self._deal(size, random)
        self._seat_plain_players(size, random)
        self.amount, self.face, self.jump = np.zeros((3, size), int)
        self.raised = np.full(size, -1)
        self.claims, self.repeats = np.zeros((2, size, MAX_SEATS, 6), np.int16)
        self.backers = np.zeros((size, 6), np.int16)

    def _choose_rules(self, size, random):
        tables, shares = self.tables, list(DEFAULT_SHARES.values())
        kind = random.choice(len(shares) + 1, size, p=[*shares, 1 - sum(shares)])
        mixed, odds = kind == len(shares), tables.mix_odds
        mix = len(shares) + 1 + random.choice(len(odds), size, p=odds / odds.sum())
        self.order = np.where(mixed, mix, kind)
        self.spot_on = ~mixed | (random.random(size) < 0.6)
        calza = np.array([rules.calza for rules in tables.defaults] + [False])[kind]
        self.calza = self.spot_on & (calza | mixed & (random.random(size) < 0.4))
        palifico = (self.players > 2) & (kind > 0) & (random.random(size) < PALIFICO_SHARE)
        self.order[palifico] = len(shares)
        self.most = np.where(mixed & (random.random(size) < 0.3), random.integers(1, 11, size), 5)

    def _deal(self, size, random):
        # Players tend to hold about as many dice as each other, and a game starts with all of them.
        fewest = random.integers(1, self.most + 1) ** (random.random(size) < 0.4)
        dice = random.integers(fewest[:, None], self.most[:, None] + 1, (size, MAX_SEATS))
        dice[self.tables.one_face[self.order] & (random.random(size) < 0.8), 0] = 1
        self.dice = dice * (np.arange(MAX_SEATS) < self.players[:, None])
        self.total = self.dice.sum(1)
        owners = np.repeat(np.arange(size * MAX_SEATS), self.dice.ravel())
        faces = owners * 6 + random.integers(0, 6, len(owners))
        shown = np.bincount(faces, minlength=size * MAX_SEATS * 6).reshape(size, MAX_SEATS, 6)
        wild = self.tables.wild[self.order]
        self.is_wild = wild[:, None] == np.array(FACES)
        wilds = shown[np.arange(size), :, wild - 1] * (wild > 0)[:, None]
        self.held = shown + wilds[:, :, None] * ~self.is_wild[:, None, :]
        self.found = self.held.sum(1)

    def _seat_plain_players(self, size, random):
        """Everyone knows each seat's trust. A trusted seat that is not plain learns to abuse it."""
        trust = np.minimum(random.uniform(0, 1.25 * MOST_TRUST, (size, MAX_SEATS)), MOST_TRUST)
        trust[np.arange(size), random.integers(0, self.players)] = 0
        self.trust = trust * (random.random((size, 1)) < TRUSTING_SHARE)
        habit = random.choice(list(HABITS), trust.shape, p=list(HABITS.values()))
        self.habit = np.where(random.random(trust.shape) < self.trust, habit, LEARNS)

    def with_habits(self, chances, legal):
        """The network's chances, with those of the plain players put in."""
        habit = self.habit[self.live, self.step % self.players[self.live]]
        view = self.seen, self.tables.at_least, legal
        plain = np.where(
            (habit == BELIEVES)[:, None],
            believers_chances(*view),
            odds_players_chances(*view, habit == CALLS_FIRST),
        )
        return np.where((habit == LEARNS)[:, None], chances, np.float32(plain))

    def look(self):
        """For the seat on turn in each live round: features, legal moves and the calls' scores."""
        tables, live, players = self.tables, self.live, self.players[self.live]
        seat, after, before = ((self.step + offset) % players for offset in (0, 1, -1))
        order, amount, face, total = (
            each[live] for each in (self.order, self.amount, self.face, self.total)
        )
        own, chance, faces = self.dice[live, seat], tables.chance[order], np.arange(6)
        lowest = tables.lowest[order, amount, face]
        self.lowest = lowest * (lowest <= total[:, None])
        self.first = first_amount(self.lowest, total[:, None], chance).astype(int)
        worth = self.calza[live] * (own < self.most[live]) * tables.calza_worth[total - own]
        has_bid = amount > 0
        per_round = {
            "own_dice": own,
            "next_dice": self.dice[live, after],
            "last_dice": self.dice[live, before],
            "total": total,
            "players": players,
            "own_trust": self.trust[live, seat],
            "next_trust": self.trust[live, after],
            "last_trust": self.trust[live, before],
            "has_wild": tables.wild[order] > 0,
            "half_wilds": tables.halved[order],
            "lower_face": tables.lower_face[order] | tables.one_face[order],
            "one_face": tables.one_face[order],
            "spot_on": self.spot_on[live],
            "calza": self.calza[live],
            "calza_worth": worth,
            "bids_made": np.full(len(live), self.step),
            "standing": amount,
            "standing_held": self.held[live, seat, face],
            "standing_chance": tables.chance[order, face],
            "jump": self.jump[live],
        }
        per_face = {
            "face": faces[None] + 1,
            "chance": chance,
            "held": self.held[live, seat],
            "is_wild": self.is_wild[live],
            "is_standing": (face[:, None] == faces) & has_bid[:, None],
            "was_raised": self.raised[live, None] == faces,
            "first": self.first,
            "own_claim": self.claims[live, seat],
            "next_claim": self.claims[live, after],
            "last_claim": self.claims[live, before],
            "last_repeats": self.repeats[live, before],
            "backers": self.backers[live] - (self.claims[live, seat] > 0),
        }
        fields = per_round | {name: value.T for name, value in per_face.items()}
        seen = Outlook(**{k: np.ascontiguousarray(v, np.float32) for k, v in fields.items()})
        columns = features(seen, tables.at_least)
        inputs = np.empty((len(columns), 6, len(live)), np.float32)
        for row, column in zip(inputs, columns, strict=True):
            row[:] = column
        amounts = self.first[:, :, None] + np.arange(AMOUNTS)
        bids = (self.first[:, :, None] > 0) & (amounts <= total[:, None, None])
        legal = np.column_stack([bids.reshape(-1, BIDS), has_bid, has_bid & self.spot_on[live]])
        self.seen = seen
        return inputs.transpose(2, 1, 0), legal, self._call_scores(seat, before, worth)

    def _call_scores(self, caller, bidder, worth):
        """By round, call and seat."""
        live, seats = self.live, np.arange(MAX_SEATS)
        found, amount = self.found[live, self.face[live]], self.amount[live]
        share = np.float32(1 / (self.players[live, None] - 1))
        caller_loses, bidder_loses = (
            np.where(seats == loser[:, None], np.float32(-1), share) for loser in (caller, bidder)
        )
        spot_on_wins = np.where(
            self.calza[live, None], -np.float32(worth[:, None]) * caller_loses, bidder_loses
        )
        bluff = np.where((found < amount)[:, None], bidder_loses, caller_loses)
        return np.stack(
            [bluff, np.where((found == amount)[:, None], spot_on_wins, caller_loses)], 1
        )

    def play(self, moves):
        """A call ends its round."""
        rows = np.flatnonzero(moves < BIDS)
        live, (face, more) = self.live[rows], np.divmod(moves[rows], AMOUNTS)
        seat, amount = self.step % self.players[live], self.first[rows, face] + more
        self.raised[live] = self.face[live] if self.step else -1
        self.amount[live], self.face[live] = amount, face
        self.jump[live] = amount - self.lowest[rows, face]
        self.backers[live, face] += self.claims[live, seat, face] == 0
        self.claims[live, seat, face] = amount
        self.repeats[live, seat, face] += 1
        self.live, self.step = live, self.step + 1
