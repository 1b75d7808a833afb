"""One honest seat at Underground Movement. The game's two permitted cheats are ordinary moves."""

from collections.abc import Hashable

from msgspec.structs import replace

from protocol.crypto import private
from protocol.dice import Dice
from protocol.encoding import encode
from protocol.engine.referee import NOTHING, Move, Player
from protocol.engine.rolling import open_key, seal_roll
from protocol.errors import IllegalMove
from protocol.events import Event, Prompt, Round
from protocol.games.underground import rules as underground
from protocol.games.underground import steps
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.hand import Hand
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.referee import UndergroundReferee
from protocol.log.messages import Entry
from protocol.ring import left_of


class UndergroundPlayer(Player[UndergroundReferee]):
    def __init__(self, referee: UndergroundReferee, seat: int, secret: bytes) -> None:
        super().__init__(referee, seat, secret)
        self.hand = Hand(referee.rules, referee.history, seat, secret)

    def observe(self, events: list[Event]) -> list[Event]:
        learned = self.hand.follow()
        dice = self.hand.dice if self.seat in self.referee.players else ()
        return [replace(e, dice=dice) if isinstance(e, Round) else e for e in events] + learned

    def question(self, prompt_id: int) -> tuple[Hashable, Prompt] | None:
        referee = self.referee
        if self.seat not in referee.choosers:
            return None
        asked = (prompt_id, referee.round, True, (referee.phase,), self.hand.dice)
        prompt: Prompt
        if referee.phase == "pass":
            prompt = PassPrompt(*asked, self._pass_limit(), left_of(self.seat, referee.players))
        else:
            prompt = RerollPrompt(*asked, self._has_empty_cup(), self._suspects())
        return (referee.round, referee.phase), prompt

    def _pass_limit(self) -> int:
        held = min(len(self.hand.dice), self.referee.dice_dealt)
        return underground.pass_limit(self.referee.rules, self.referee.round_of_deal, held)

    def _has_empty_cup(self) -> bool:
        cup, passer = self.hand.rounds[-1].cup, self.referee.rounds[-1].passer(self.seat)
        return cup is not None and not cup.dice and passer in self.referee.players

    def _suspects(self) -> tuple[int, ...]:
        return underground.accusable(self.referee.round_of_deal, self.seat, self.referee.players)

    def check(self, move: Move) -> None:
        if self.referee.phase == "pass":
            if not isinstance(move, Pass):
                raise IllegalMove("it is time to choose which dice to pass")
            underground.check_pass(self.hand.dice, self._pass_limit(), move)
            return
        if not isinstance(move, Reroll):
            raise IllegalMove("it is time to choose which dice to re-roll")
        underground.check_reroll(self.hand.dice, self._has_empty_cup(), self._suspects(), move)
        if len(move.dice) > self.referee.dice_dealt:
            raise IllegalMove(f"only {self.referee.dice_dealt} dice were dealt at this table")

    def safe_move(self) -> Move | None:
        return underground.safe_pass(self.hand.dice) if self.referee.phase == "pass" else Reroll(())

    @property
    def is_forced(self) -> bool:
        # Cups and denials are encrypted, which comes out differently each time.
        return self.referee.phase not in ("pass", "reroll", "cup", "answer")

    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        referee = self.referee
        match referee.phase:
            case "roll-seal":
                return encode(seal_roll(self))
            case "roll-open":
                return open_key(self, "share", referee.roll.step)
            case "pass":
                return self.seal_pass(choice.dice) if isinstance(choice, Pass) else None
            case "cup":
                return self.send_cup()
            case "claim" | "claim-rolled":
                return self.claim()
            case "reroll":
                return self._seal_reroll(choice) if isinstance(choice, Reroll) else None
            case "reroll-open":
                return self._open_reroll()
            case "show-cup" if self.seat == referee.settling.call.caller:
                return self._show_cup()
            case "answer" if self.seat == referee.settling.call.accused:
                return self.answer()
            case "verdict" if self.seat == referee.settling.call.caller:
                return self._judge_denial()
        return NOTHING

    def seal_pass(self, dice: Dice) -> bytes:
        count = self.seal("count", bytes((len(dice),)))
        faces = self.seal("faces", steps.pack_dice(dice))
        cup_key = private.public_key(self.key("cup-key", self.referee.step))
        return encode(steps.SealedPass(count, faces, cup_key))

    def send_cup(self) -> bytes:
        passes = self.referee.rounds[-1]
        keys = self.key("count", passes.step) + self.key("faces", passes.step)
        cup_key = passes.sealed[passes.receiver(self.seat)].cup_key
        message = private.encrypt(keys, cup_key, passes.binding("cup", self.seat))
        return encode(steps.CupMessage(message))

    def claim(self) -> bytes:
        if self.hand.win:
            return encode(steps.WinClaim(self.secret))
        return self._show_cup() if self.hand.has_malformed_cup else NOTHING

    def _show_cup(self) -> bytes:
        return encode(steps.Show(self.key("cup-key", self.referee.rounds[-1].step)))

    def _seal_reroll(self, move: Reroll) -> bytes:
        roll = seal_roll(self, steps.pack_dice(move.dice))
        return encode(steps.SealedReroll(roll, self.seal("call", steps.pack_call(move))))

    def _open_reroll(self) -> bytes:
        step = self.referee.roll.step
        call_key = self.key("call", step)
        call = self.referee.open_call(self.seat, call_key)
        is_accusation = call is not None and call.kind == "no-dice"
        answer_key = private.public_key(self.key("answer-key", step)) if is_accusation else None
        return encode(steps.OpenedReroll(self.key("share", step), call_key, answer_key))

    def answer(self) -> bytes:
        """Saying nothing concedes."""
        return self.deny() if self.hand.rounds[-1].kept else NOTHING

    def deny(self) -> bytes:
        settlement = self.referee.settling
        keys = b""
        tallied = settlement.rounds_tallied(self.referee.rounds)
        for passes, played in zip(tallied, self.hand.rounds[-len(tallied) :], strict=True):
            keys += self.key("count", passes.step)
            if passes is not settlement.passes:
                keys += played.cup.count_key if played.cup else bytes(steps.KEY_BYTES)
        assert settlement.answer_key, "a no-dice call carries a key"
        message = private.encrypt(keys, settlement.answer_key, settlement.denial_binding())
        return encode(steps.Denial(message))

    def _judge_denial(self) -> bytes:
        referee, settlement = self.referee, self.referee.settling
        key = self.key("answer-key", settlement.sealed_at)
        is_innocent = settlement.dice_kept(referee.rounds, referee.rules.dice, key)
        return NOTHING if is_innocent else encode(steps.Show(key))
