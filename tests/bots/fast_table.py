"""A table with no network or cryptography, which tells strategies what a real one would.

Every move is checked by `protocol.rules`, so an illegal one raises `IllegalMove`.
"""

from itertools import count
from random import Random

from protocol import events
from protocol.dice import FACES
from protocol.games.liars_dice import rules as liars_dice
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.underground import rules as underground
from protocol.games.underground.events import (
    CallSettled,
    Cup,
    Passed,
    PassPrompt,
    RerollPrompt,
    Rolled,
)
from protocol.games.underground.moves import Pass, Reroll
from protocol.ring import left_of, right_of


def start_event(rules, seat, names, people=()):
    names = tuple(names)
    run_by = tuple("" if each in people else "owner" for each in range(len(names)))
    return events.Start("", rules.game, seat, names, "", dict(rules.settings), run_by)


def bid_prompt(state, seat, hand, prompt_id=1, round_number=1):
    standing = state.standing and (state.standing.amount, state.standing.face)
    on_turn, kinds = seat == state.turn, state.moves(seat)
    raises = tuple((bid.amount, bid.face) for bid in state.raises) if on_turn else ()
    return BidPrompt(prompt_id, round_number, on_turn, kinds, hand, standing, state.total, raises)


def bidder_after(strategy, rules, counts, hand, bids, seat=None):
    """A bot that has heard `bids` in a round that seat 0 opened, and its prompt."""
    seat = len(bids) % sum(map(bool, counts)) if seat is None else seat
    bot = strategy(start_event(rules, seat, map(str, counts)), Random(0))
    state = liars_dice.new_round(rules, counts, 0)
    bot.see(BiddingRound(1, hand, state.counts, 0))
    for bid in bids:
        bot.see(BidMade(1, state.turn, bid.amount, bid.face))
        state = state.after_bid(bid)
    return bot, bid_prompt(state, seat, hand)


def play(rules, entrants, random, people=0):
    """Plays one game among `entrants`, each a callable like a `Strategy` class.

    The first `people` entrants are announced as people, and the others as bots.
    """
    kind = BiddingTable if isinstance(rules, LiarsDiceRules) else PassingTable
    table = kind(rules, entrants, random, people)
    table.play()
    return table


class Table:
    def __init__(self, rules, entrants, random, people=0):
        self.rules, self.random = rules, random
        self.entrant_at = random.sample(range(len(entrants)), len(entrants))
        names = [f"entrant {number}" for number in self.entrant_at]
        seats = [self.entrant_at.index(number) for number in range(people)]
        self.bots = [
            entrants[number](start_event(rules, seat, names, seats), Random(random.getrandbits(64)))
            for seat, number in enumerate(self.entrant_at)
        ]
        self.ids = count(1)
        self.round = 0
        self.public = []
        self.moves = []  # (seat, prompt, move)
        self.winners, self.reason = [], None

    def share(self, entrant):
        """How much of the win is this entrant's."""
        won = self.entrant_at.index(entrant) in self.winners
        return 1 / len(self.winners) if won else 0.0

    def roll(self, amount):
        return tuple(sorted(self.random.choices(FACES, k=amount)))

    def announce(self, event):
        self.public.append(event)
        for bot in self.bots:
            bot.see(event)

    def ask(self, seat, prompt):
        self.bots[seat].see(prompt)
        move = self.bots[seat].answer(prompt)
        if move is not None:
            self.moves.append((seat, prompt, move))
        return move


class BiddingTable(Table):
    def play(self):
        seats = len(self.bots)
        opener = self.random.randrange(seats)
        state = liars_dice.new_round(self.rules, [self.rules.dice] * seats, opener)
        while len(state.players) > 1:
            state = self.play_round(state)
        self.winners, self.reason = state.players, "last-seat"

    def play_round(self, state):
        self.round += 1
        hands = tuple(map(self.roll, state.counts))
        for bot, hand in zip(self.bots, hands, strict=True):
            bot.see(BiddingRound(self.round, hand, state.counts, state.opener, state.is_palifico))
        while True:
            seat, move = self.next_move(state, hands)
            if not isinstance(move, Bid):
                return self.showdown(state, hands, seat, move)
            state = state.after_bid(move)
            self.announce(BidMade(self.round, seat, move.amount, move.face))

    def next_move(self, state, hands):
        """Everyone chooses at the same time, so a call out of turn beats the seat on turn."""
        chosen = {}
        for seat in state.players:
            if state.moves(seat):
                on_turn = seat == state.turn
                prompt = bid_prompt(state, seat, hands[seat], next(self.ids), self.round)
                move = self.ask(seat, prompt)
                if on_turn or move is not None:
                    state.check(seat, move)
                    chosen[seat] = move
        callers = chosen.keys() - {state.turn}
        seat = state.first_caller(callers) if callers else state.turn
        return seat, chosen[seat]

    def showdown(self, state, hands, caller, call):
        bid, bidder = state.standing, state.bidder
        found = liars_dice.count_face(state.round_rules, hands, bid.face)
        right = liars_dice.call_is_right(call, bid.amount, found)
        loser, winner = (bidder, caller) if right else (caller, bidder)
        kind = "bluff" if isinstance(call, Bluff) else "spot-on"
        shown = (self.round, kind, caller, bidder, bid.amount, bid.face, hands)
        if right and kind == "spot-on" and self.rules.calza:
            self.announce(Showdown(*shown, None, found, caller))
            return state.after_calza(caller)
        self.announce(Showdown(*shown, loser, found))
        state = state.after_loss(loser, winner)
        if not state.counts[loser]:
            self.announce(events.Out(loser, "no-dice-left"))
        return state


class PassingTable(Table):
    def play(self):
        self.cheats = []  # (round, seat)
        faces = (self.random.choice(FACES) for _ in count())
        self.hands = {
            seat: underground.opening_hand(self.rules, faces) for seat in range(len(self.bots))
        }
        while self.reason is None and self.round < self.rules.rounds:
            self.round += 1
            self.play_round()
        self.reason = self.reason or "round-limit"

    def play_round(self):
        for seat, bot in enumerate(self.bots):
            bot.see(events.Round(self.round, self.hands.get(seat, ())))
        cups = {seat: self.ask_pass(seat) for seat in self.hands}
        kept = {seat: underground.without(self.hands[seat], cups[seat]) for seat in cups}
        self.cheats += [(self.round, seat) for seat in cups if not (cups[seat] and kept[seat])]
        senders = {seat: right_of(seat, cups) for seat in cups}
        for seat, sender in senders.items():
            self.bots[seat].see(Passed(self.round, left_of(seat, cups), cups[seat], kept[seat]))
            self.bots[seat].see(Cup(self.round, sender, cups[sender]))
            self.hands[seat] = underground.together(kept[seat], cups[sender])
        if self.won("passed", kept) or self.won("received", self.hands):
            return
        rerolls = {seat: self.ask_reroll(seat, not cups[senders[seat]]) for seat in cups}
        self.settle(rerolls, senders, kept)
        if len(self.hands) == 1:
            self.winners, self.reason = list(self.hands), "last-seat"
            return
        for seat, hand in self.hands.items():
            dice = rerolls[seat].dice
            self.hands[seat] = underground.together(
                underground.without(hand, dice), self.roll(len(dice))
            )
            self.bots[seat].see(Rolled(self.round, self.hands[seat]))
        self.won("rolled", self.hands)

    def won(self, reason, hands):
        self.winners = [seat for seat in hands if underground.is_win(self.rules, hands[seat])]
        self.reason = reason if self.winners else None
        return bool(self.winners)

    def ask_pass(self, seat):
        hand, to = self.hands[seat], left_of(seat, self.hands)
        limit = underground.pass_limit(self.rules, self.round, len(hand))
        prompt = PassPrompt(next(self.ids), self.round, True, ("pass",), hand, limit, to)
        move = self.ask(seat, prompt)
        assert isinstance(move, Pass)
        underground.check_pass(hand, limit, move)
        return tuple(sorted(move.dice))

    def ask_reroll(self, seat, empty_cup):
        hand, suspects = self.hands[seat], underground.accusable(self.round, seat, self.hands)
        prompt = RerollPrompt(
            next(self.ids), self.round, True, ("reroll",), hand, empty_cup, suspects
        )
        move = self.ask(seat, prompt)
        assert isinstance(move, Reroll)
        underground.check_reroll(hand, empty_cup, suspects, move)
        return move

    def settle(self, rerolls, senders, kept):
        calls = [
            underground.Call(
                move.call, seat, senders[seat] if move.accused is None else move.accused
            )
            for seat, move in rerolls.items()
            if move.call
        ]
        for kind, caller, accused in underground.in_settling_order(calls):
            if caller not in self.hands or accused not in self.hands:
                self.announce(events.Lapsed(self.round, kind, caller, accused))
                continue
            loser = caller if kind == "no-dice" and kept[accused] else accused
            del self.hands[loser]
            self.announce(CallSettled(self.round, kind, caller, accused, loser))
            self.announce(events.Out(loser, "lost-call"))
