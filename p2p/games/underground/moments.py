"""A game of Underground Movement for the replay: every pass, cup and re-roll that secrets show."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from p2p.games.underground import story
from p2p.games.underground.explainer import AccusationExplainer
from p2p.games.underground.story import SeatRound
from p2p.games.underground.tally import cup_words
from p2p.kit.moments import Cheating, Moment, Moving, Replaying, public_moments
from p2p.kit.report.facts import working_of
from p2p.phrases import dice_words
from protocol.audit import Audit
from protocol.dice import Dice
from protocol.events import Event, Out, Round
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.games.underground.history import CupsSent, Dealt, Happening, Passes, Rerolled
from protocol.games.underground.referee import UndergroundReferee
from protocol.games.underground.revealed import RevealedHands
from protocol.games.underground.rules import together, without

_PASS, _REROLL = range(2)  # a seat's two moves in a round
_NOTES = {"empty-cup": "cheats", "empty-hand": "cheats", "accomplice": "covers"}


def _held(dice: Dice) -> str:
    return dice_words(dice) if dice else "no dice"


class _Teller:
    """Follows every hand through the game, one moment at a time."""

    def __init__(self, audit: Audit, revealed: RevealedHands) -> None:
        self._audit, self._revealed = audit, revealed
        self._story = working_of(audit).story
        rounds = (event.round for _, event in self._story if isinstance(event, Round))
        self._last_round = max(rounds, default=0)
        self._hands: dict[int, Dice] = {}
        self._out: set[int] = set()
        self._round = 0
        self._moves: Sequence[SeatRound] = ()

    def moments(self) -> Iterator[Moment]:
        # What was hidden in a step comes after whatever that step made public.
        for _, each in sorted([*self._story, *self._hidden()], key=lambda each: each[0]):
            match each:
                case Dealt(roll):
                    hands = self._revealed.hands.items()
                    self._hands = {s: h.dealt[roll.step] for s, h in hands if roll.step in h.dealt}
                case Passes():
                    yield self._passed()
                case CupsSent():
                    yield self._received(each)
                case Rerolled():
                    yield self._rolled()
                case Round():
                    yield self._dealt(each)
                case CallSettled():
                    yield self._called(each)
                case Event():
                    self._out |= {each.seat} if isinstance(each, Out) else set()
                    yield Moment((each,), hands=self._hands)

    def _hidden(self) -> Iterator[tuple[int, Happening]]:
        referee = working_of(self._audit).game.referee
        assert isinstance(referee, UndergroundReferee)
        last_call = {
            each.sealed_at: each.settled_at for each in referee.settlements if each.settled
        }
        for each in referee.history:
            if isinstance(each, Dealt):
                yield each.roll.step, each
            elif isinstance(each, Passes):
                yield each.step, each
            elif isinstance(each, CupsSent):
                yield each.passes.step + 1, each
            elif isinstance(each, Rerolled):
                yield last_call.get(each.roll.step) or each.roll.step + 1, each

    def _name(self, seat: int) -> str:
        return self._audit.seats[seat]

    def _dealt(self, event: Round) -> Moment:
        self._round, self._moves = event.round, story.moves_in(self._audit, event.round)
        self._hands = {seat: dice for seat, dice in self._hands.items() if seat not in self._out}
        return Moment(
            (event,),
            as_seen={seat: (replace(event, dice=dice),) for seat, dice in self._hands.items()},
            hands=self._hands,
            name="deal",
            lines=tuple(f"{self._name(s)} holds {_held(dice)}." for s, dice in self._hands.items()),
        )

    def _cheats(self, *kinds: str) -> tuple[Cheating, ...]:
        return tuple(
            Cheating(cheat.seat, _NOTES[cheat.kind], story.cheat_line(self._audit, cheat))
            for cheat in self._audit.permitted
            if cheat.round == self._round and cheat.kind in kinds
        )

    def _passed(self) -> Moment:
        moves = self._moves
        self._hands = {move.seat: move.kept for move in moves if move.kept is not None}
        return Moment(
            as_seen={
                move.seat: (Passed(self._round, move.to, move.passed, move.kept),)
                for move in moves
                if move.passed is not None and move.kept is not None
            },
            hands=self._hands,
            moves=dict.fromkeys(self._hands, _PASS),
            name="pass",
            heading="Everyone fills a cup for the player on their left.",
            lines=tuple(f"{self._name(m.seat)} {story.pass_words(self._audit, m)}." for m in moves),
            cheats=self._cheats("empty-cup", "empty-hand"),
            cups=tuple(Moving(move.seat, move.to, move.passed, False) for move in moves),
        )

    def _received(self, sent: CupsSent) -> Moment:
        passes = sent.passes
        moves = [move for move in self._moves if move.seat in sent.receivers]
        self._hands = {
            m.seat: together(m.kept, m.received or ()) for m in moves if m.kept is not None
        }
        # A hand that has won by passing does not look into its cup.
        winners = self._audit.winners if self._audit.reason == "passed" else ()
        has_won = winners if self._round == self._last_round else ()
        cups = {
            m.seat: Cup(self._round, passes.passer(m.seat), m.received or (), m.received is None)
            for m in moves
            if m.seat in self._hands and m.seat not in has_won
        }
        return Moment(
            as_seen={seat: (cup,) for seat, cup in cups.items()},
            hands=self._hands,
            name="cup",
            heading="The cups move on, and each player looks into one.",
            lines=tuple(
                f"{self._name(seat)} got {'no usable cup' if cup.void else cup_words(cup.dice)}, "
                f"and holds {_held(self._hands[seat])}."
                for seat, cup in cups.items()
            ),
            cheats=self._cheats("accomplice"),
            marked={seat: cup.dice for seat, cup in cups.items()},
            cups=tuple(
                Moving(move.seat, move.to, move.passed, True)
                for move in moves
                if move.to in sent.receivers
            ),
        )

    def _called(self, call: CallSettled) -> Moment:
        return Moment(
            (call,),
            hands=self._hands,
            moves={call.caller: _REROLL},
            summary=" ".join(AccusationExplainer(self._audit, call).explain().afterwards),
            notes={call.caller: "calls", call.accused: "accused"},
        )

    def _rolled(self) -> Moment:
        before, lines, fresh = self._hands, [], {}
        self._hands = {m.seat: m.after_roll for m in self._moves if m.after_roll is not None}
        for move in (move for move in self._moves if move.seat in self._hands):
            seat, rolled = move.seat, move.rerolled or ()
            fresh[seat] = without(self._hands[seat], without(before[seat], rolled))
            did = f"re-rolled {dice_words(rolled)}" if rolled else "re-rolled nothing"
            lines.append(f"{self._name(seat)} {did}, and holds {_held(self._hands[seat])}.")
        return Moment(
            as_seen={seat: (Rolled(self._round, dice),) for seat, dice in self._hands.items()},
            hands=self._hands,
            moves=dict.fromkeys(self._hands, _REROLL),
            name="reroll",
            heading="Everyone rolls again the dice that they chose.",
            lines=tuple(lines),
            marked=fresh,
        )


def _moments(audit: Audit) -> Iterator[Moment]:
    revealed = story.revealed_of(audit)
    return _Teller(audit, revealed).moments() if revealed else public_moments(audit)


REPLAYING = Replaying(_moments)
