"""The half that would stand in `protocol/games/`."""

from dataclasses import dataclass

from protocol.engine.definition import GameDefinition
from protocol.engine.referee import NOTHING, Move, Outcome, Player, Referee, expect_nothing
from protocol.errors import Deviation, IllegalMove
from protocol.events import Prompt, Round, RoundEvent
from protocol.options import HouseRules, Option
from protocol.ring import left_of


@dataclass(frozen=True)
class LastDieRules(HouseRules):
    pile: int


class Take(Move, frozen=True, tag="take"):
    count: int


class Taken(RoundEvent, frozen=True, tag="taken"):
    seat: int
    count: int


class LastDieReferee(Referee):
    sealing = True  # no step opens anything

    def __init__(self, setting):
        super().__init__(setting.table, setting.seats, setting.step, "begin")
        self.pile, self.turn = setting.rules.pile, setting.opener

    @property
    def choosers(self):
        return [self.turn] if self.phase == "take" else []

    @property
    def counts(self):
        return range(1, min(3, self.pile) + 1)

    def read(self, seat, move, open_entry):
        if seat not in self.choosers:
            return expect_nothing(move)
        if len(move) != 1 or move[0] not in self.counts:
            raise Deviation("illegal-move", "took what may not be taken")
        return move[0]

    def play(self, played):
        if self.phase == "begin":
            self.phase = "take"
            self.events.append(Round(1, ()))
        if count := played.moves.get(self.turn):
            self.pile -= count
            self.events.append(Taken(1, self.turn, count))
        if not self.pile:
            self.outcome = Outcome((self.turn,), "last-die")
        elif self.players and (count or self.turn not in self.players):
            self.turn = left_of(self.turn, self.players)


class LastDiePlayer(Player):
    def question(self, prompt_id):
        if self.seat in self.referee.choosers:
            return self.referee.pile, Prompt(prompt_id, 1, True, ("take",), ())
        return None

    def check(self, move):
        if not isinstance(move, Take) or move.count not in self.referee.counts:
            raise IllegalMove(f"take at most {self.referee.counts[-1]}")

    def safe_move(self):
        return Take(1) if self.seat in self.referee.choosers else None

    def move(self, choice, urging):
        if self.seat not in self.referee.choosers:
            return NOTHING
        return bytes([choice.count]) if choice else None


LAST_DIE = GameDefinition(
    name="last-die",
    title="Last Die",
    own_options=(Option("pile", "7", range(1, 100), "dice in the pile"),),
    rules_type=LastDieRules,
    referee=LastDieReferee,
    player=LastDiePlayer,
    moves=(Take,),
)
