"""A bot as a front end: it shows nothing, and moves at a pace that people can follow."""

import asyncio
from contextlib import suppress
from random import Random, SystemRandom

from p2p.bots.levels import strategy_for
from p2p.frontend import Play, Say, Submit
from p2p.games import levels_of
from p2p.kit.strategy import Strategy
from protocol.evening.events import Break
from protocol.events import Closed, End, Event, Prompt, Settled, Start

# In multiples of the pace. A call out of turn has to come before the next bot's move.
OUT_OF_TURN_PAUSE = 0.7
READING_PAUSE = 4.0


class BotSeat:
    stays = False

    def __init__(self, level: str, pace: float, random: Random | None = None) -> None:
        self.level = level
        self.pace = pace
        self.random = random or SystemRandom()
        self._strategy: Strategy | None = None
        self._prompt: Prompt | None = None
        self._verdict_on_show = False
        self._moves_on: tuple[type[Event], ...] = ()
        self._is_on_break = self._is_held = False
        self._table = ""
        self._hurried_table: str | None = None
        self._closed = False
        self._changed = asyncio.Event()

    def new_strategy(self, start: Start) -> Strategy:
        return strategy_for(self.level, start, self.random)

    def show(self, event: Event) -> None:
        if isinstance(event, Start):
            self._strategy = None if event.seat is None else self.new_strategy(event)
            self._moves_on, self._table = levels_of(event.game).moves_on, event.table
        elif self._strategy:
            self._strategy.see(event)
        match event:
            case Prompt():
                self._set_prompt(event)
            case Start() | End():
                self._set_prompt(None)
            case Closed() if self._prompt and self._prompt.id == event.id:
                self._set_prompt(None)
            case Break():
                self._is_on_break = event.seconds > 0
                self._changed.set()
            case Settled():
                self._verdict_on_show = True
            case _ if isinstance(event, self._moves_on):
                self._verdict_on_show = False

    async def run(self, submit: Submit) -> None:
        while not self._closed:
            self._changed.clear()
            prompt, strategy = self._prompt, self._strategy
            if prompt and strategy and not (self._is_on_break or self._is_held):
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._pause(prompt, strategy.rules.turn)):
                        await self._changed.wait()
                if self._changed.is_set():
                    continue
                self._verdict_on_show = False
                if move := strategy.answer(prompt):
                    if strategy.remark:
                        submit(Say(strategy.remark))
                    submit(Play(prompt.id, move))
            await self._changed.wait()

    def hold(self, is_held: bool) -> None:
        self._is_held = is_held
        self._changed.set()

    def hurry(self, table: str) -> None:
        """In that game, whose start may reach us after its owner's word does."""
        self._hurried_table = table
        self._changed.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    def _set_prompt(self, prompt: Prompt | None) -> None:
        self._prompt = prompt
        self._changed.set()

    def _pause(self, prompt: Prompt, countdown: int) -> float:
        if self._table == self._hurried_table:
            return 0.0
        pause = self.pace * (READING_PAUSE if self._verdict_on_show else 1)
        if countdown:  # or the safe move would be made in the bot's place
            pause = min(pause, countdown / 2)
        return pause if prompt.turn else pause * OUT_OF_TURN_PAUSE


class DemoSeat(BotSeat):
    def new_strategy(self, start: Start) -> Strategy:
        return levels_of(start.game).in_demo(start, super().new_strategy(start))


class _ScriptedSeat(BotSeat):
    def __init__(self, kind: str, cheater_name: str, pace: float) -> None:
        super().__init__("normal", pace)
        self.kind = kind
        self.cheater_name = cheater_name

    def new_strategy(self, start: Start) -> Strategy:
        if scripted := levels_of(start.game).scripted:
            return scripted(self.kind, self.cheater_name, start, self.random)
        return super().new_strategy(start)


def scripted_bot(kind: str, cheater_name: str, pace: float) -> BotSeat:
    """The front end for every bot of `demo --cheat`, the cheat's own included."""
    return _ScriptedSeat(kind, cheater_name, pace)
