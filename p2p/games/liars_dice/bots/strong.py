"""The strong player of Liar's Dice."""

from math import ceil, exp
from random import Random

from p2p.games.liars_dice.bots.literal import LiteralRival
from p2p.games.liars_dice.bots.network import Network, shipped_network
from p2p.games.liars_dice.bots.outlook import AMOUNTS, Outlook, features, first_amount
from p2p.games.liars_dice.bots.reading import FIRST_TRUST, TRUSTED, evidence, revised
from p2p.games.liars_dice.bots.simple import Bidder, cheapest_raises, standing_bid
from p2p.games.liars_dice.bots.solutions import ENDGAME, chances_in, game_key, shipped_solution
from p2p.games.liars_dice.bots.stakes import calza_worth
from p2p.kit.strategy import Advice, Adviser
from protocol.dice import FACES
from protocol.engine.referee import Move
from protocol.events import Event, Prompt, Start
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import at_least, bid_odds, face_chance
from protocol.games.liars_dice.rules import count_face, lowest_raises
from protocol.ring import left_of, right_of

STAKE = 2  # once leaning on a rival has lost so many more rounds than it has won, it stops
LITERAL_BIDS = 4  # after so many, and never another kind, a last rival is taken to be literal
RAREST_MOVE = 0.03  # against the likeliest; rarer ones are left over from training's mixing
# Somebody loses a die whoever calls, so a call out of turn is worth only a small risk.
RISK_OF_WAITING = 0.05
BIDDERS_SHARE = 0.5  # of their dice are taken to back a bid, before it is called out of turn


class StrongBidder(Bidder, Adviser):
    """Draws its moves from a strategy near equilibrium, and leans on rivals who play plainly."""

    COST_UNIT = "losing the round"

    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self.network: Network = shipped_network()
        self.trust = dict.fromkeys(self.players, FIRST_TRUST)
        self._stake = STAKE
        self._literal_bids = dict.fromkeys(self.players, 0)  # of those who have made no other
        self._counts: dict[int, int] = {}
        self._bids: list[tuple[int, Bid]] = []  # of this round, each with its seat

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, BiddingRound):
            self._counts = {seat: count for seat, count in enumerate(event.counts) if count}
            self._bids = []
        elif isinstance(event, BidMade):
            self._bids.append((event.seat, Bid(event.amount, event.face)))
        elif isinstance(event, Showdown):
            self._read(event)

    def _read(self, showdown: Showdown) -> None:
        if (self._leans or self._faces_a_literal_rival) and showdown.loser is not None:
            self._stake += -1 if showdown.loser == self.seat else 1
        total, bids = sum(self._counts.values()), [bid for _, bid in self._bids]
        for made, (seat, bid) in enumerate(self._bids):
            if hand := showdown.dice[seat]:
                odds = evidence(self.round_rules, hand, total, bids[:made], bid)
                self.trust[seat] = revised(self.trust[seat], odds)
                if seat in self._literal_bids:
                    self._literal_bids[seat] += 1
                    literal = LiteralRival(self.round_rules, len(hand), total)
                    if not literal.would_bid(hand, bids[made - 1] if made else None, bid):
                        del self._literal_bids[seat]

    @property
    def _faces_a_literal_rival(self) -> bool:
        rivals = self._counts.keys() - {self.seat}
        if len(rivals) != 1 or not self._stake:
            return False
        return self._literal_bids.get(rivals.pop(), 0) >= LITERAL_BIDS

    @property
    def _leans(self) -> bool:
        """Whether it leaves the solution in this round, to profit from a last rival's habits."""
        if len(self._counts) != 2 or sum(self._counts.values()) <= ENDGAME or not self._stake:
            return False
        return any(self.trust[seat] >= TRUSTED for seat in self._counts.keys() - {self.seat})

    def on_turn(self, prompt: BidPrompt) -> Move:
        chances = self.chances(prompt)
        return self.random.choices(list(chances), list(chances.values()))[0]

    def out_of_turn(self, prompt: BidPrompt) -> Bluff | None:
        return Bluff() if self._risk_of_interrupting(prompt) < RISK_OF_WAITING else None

    def chances(self, prompt: BidPrompt) -> dict[Move, float]:
        """How often it makes each move here."""
        rival_dice, bids = prompt.total - len(prompt.dice), [bid for _, bid in self._bids]
        if self._faces_a_literal_rival:
            rival = LiteralRival(self.round_rules, rival_dice, prompt.total)
            if wins := rival.winning_chances(prompt.dice, bids):
                return {max(wins, key=wins.__getitem__): 1.0}
        if len(self._counts) == 2 and not self._leans:
            solution = shipped_solution(game_key(self.round_rules, len(prompt.dice), rival_dice))
            if solved := chances_in(solution, prompt.dice, rival_dice, bids):
                return solved
        logits, _ = self._weigh(prompt)
        best = max(logits.values())
        odds = {move: exp(logit - best) for move, logit in logits.items()}
        odds = {move: chance for move, chance in odds.items() if chance >= RAREST_MOVE}
        return {move: chance / sum(odds.values()) for move, chance in odds.items()}

    def advise(self, prompt: Prompt, move: Move | None = None) -> Advice:
        """Advises its likeliest move. Any move that it also makes at times costs nothing."""
        assert isinstance(prompt, BidPrompt)
        if not prompt.turn:
            extra_risk = self._risk_of_interrupting(prompt) - RISK_OF_WAITING
            return Advice(self.out_of_turn(prompt), max(0.0, extra_risk if move else -extra_risk))
        chances = self.chances(prompt)
        advice = max(chances, key=chances.__getitem__)
        if move is None or move in chances:
            return Advice(advice, 0.0)
        _, scores = self._weigh(prompt)
        loss = self._score(prompt, advice, scores) - self._score(prompt, move, scores)
        return Advice(advice, min(1.0, max(0.0, loss * (1 - 1 / len(self._counts)))))

    def _score(self, prompt: BidPrompt, move: Move, scores: dict[Move, float]) -> float:
        """The network's estimate, held to what the bare odds make certain."""
        won = 1 / (len(self._counts) - 1)
        if not isinstance(move, Bid):
            odds = bid_odds(self.round_rules, prompt.dice, prompt.total, self._bids[-1][1])
            is_hopeless = odds.at_least == 1 if move == Bluff() else odds.exactly == 0
            return -1.0 if is_hopeless else min(won, max(-1.0, scores[move]))
        weighed = [bid for bid in scores if isinstance(bid, Bid) and bid.face == move.face]
        nearest = min(weighed, key=lambda bid: abs(bid.amount - move.amount))
        score = min(won, max(-1.0, scores[nearest]))
        true = bid_odds(self.round_rules, prompt.dice, prompt.total, move).at_least
        if move.amount > nearest.amount:  # so high that it will be called
            return min(score, true * won - (1 - true))
        # Among several rivals, a true bid passes the risk on. The network seldom saw timid ones.
        return max(score, true - 1) if len(self._counts) > 2 else score

    def _risk_of_interrupting(self, prompt: BidPrompt) -> float:
        bidder, bid = self._bids[-1]
        granted = ceil(self._counts[bidder] * BIDDERS_SHARE)
        needed = bid.amount - count_face(self.round_rules, [prompt.dice], bid.face) - granted
        unseen = prompt.total - len(prompt.dice) - granted
        return at_least(needed, unseen, face_chance(self.round_rules, bid.face))

    def _weigh(self, prompt: BidPrompt) -> tuple[dict[Move, float], dict[Move, float]]:
        """The log odds of each move that the network weighs, and its expected score."""
        outlooks = self.outlooks(prompt)
        rows = self.network.outputs([features(outlook, at_least) for outlook in outlooks])
        logits: dict[Move, float] = {}
        scores: dict[Move, float] = {}
        for outlook, row in zip(outlooks, rows, strict=True):
            amounts = range(outlook.first, prompt.total + 1)[:AMOUNTS] if outlook.first else ()
            moves: dict[int, Move] = {n: Bid(each, outlook.face) for n, each in enumerate(amounts)}
            if outlook.is_standing:
                moves[AMOUNTS] = Bluff()
                if outlook.spot_on:
                    moves[AMOUNTS + 1] = SpotOn()
            for place, move in moves.items():
                logits[move], scores[move] = row[place], row[len(row) // 2 + place]
        return logits, scores

    def outlooks(self, prompt: BidPrompt) -> list[Outlook]:
        rules, own, total = self.round_rules, len(prompt.dice), prompt.total
        after, before = left_of(self.seat, self._counts), right_of(self.seat, self._counts)
        standing = standing_bid(prompt) or Bid(0, FACES[0])
        raised = self._bids[-2][1] if self._bids[1:] else None
        floors = {bid.face: bid.amount for bid in lowest_raises(rules, raised, total)}
        lowest = {bid.face: bid.amount for bid in cheapest_raises(prompt)}

        def outlook(face: int) -> Outlook:
            named = [(seat, bid.amount) for seat, bid in self._bids if bid.face == face]
            claims, chance = dict(named), face_chance(rules, face)
            return Outlook(
                own_dice=own,
                next_dice=self._counts[after],
                last_dice=self._counts[before],
                total=total,
                players=len(self._counts),
                own_trust=0.0,
                next_trust=self.trust[after],
                last_trust=self.trust[before],
                has_wild=rules.wild is not None,
                half_wilds=rules.halved_face is not None,
                lower_face=rules.lower_face or rules.one_face,
                one_face=rules.one_face,
                spot_on=rules.spot_on,
                calza=rules.calza and rules.spot_on,
                calza_worth=calza_worth(rules, own, total - own),
                bids_made=len(self._bids),
                standing=standing.amount,
                standing_held=count_face(rules, [prompt.dice], standing.face),
                standing_chance=face_chance(rules, standing.face),
                jump=standing.amount and standing.amount - floors[standing.face],
                face=face,
                chance=chance,
                held=count_face(rules, [prompt.dice], face),
                is_wild=face == rules.wild,
                is_standing=standing.amount > 0 and face == standing.face,
                was_raised=raised is not None and face == raised.face,
                first=int(first_amount(lowest.get(face, 0), total, chance)),
                own_claim=claims.get(self.seat, 0),
                next_claim=claims.get(after, 0),
                last_claim=claims.get(before, 0),
                last_repeats=sum(seat == before for seat, _ in named),
                backers=len(claims.keys() - {self.seat}),
            )

        return [outlook(face) for face in FACES]
