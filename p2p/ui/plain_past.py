"""Plain mode's words for looking back at a game. They are answered while the table plays on."""

import asyncio
from collections.abc import Callable

from p2p.games import wording_of
from p2p.kit.view import TableView
from p2p.ui.past_game import (
    NONE_ENDED,
    STORY_TITLE,
    CannotLookBack,
    OpenGame,
    Pulse,
    Shelf,
    hint_for,
    off_the_loop,
)
from p2p.ui.typed import Look


def _story(game: OpenGame) -> list[str]:
    lines = game.story()
    return [f"{STORY_TITLE}.", *lines] if lines else []


def _answer(look: Look, game: OpenGame, pulse: Pulse) -> list[str]:
    match look.topic:
        case "calls":
            calls = game.calls()
            more = "Type explain and a number for one call, or proof and a number for its hashes."
            return [*game.verdict(), *([*calls, more] if calls else ["There have been no calls."])]
        case "explain":
            number = look.call or len(game.audit.calls)
            return [*game.explanation(look.call), f"Type proof {number} for its hashes."]
        case "proof":
            return game.proof(look.call)
        case "story":
            return _story(game) or ["There is nothing more to tell than its calls. Type calls."]
        case "replay":
            from p2p.ui.replay import Replay
            from p2p.ui.replay_lines import all_words

            return [*game.verdict(), *all_words(Replay(game), None)]
        case "save":
            return [game.save()]
    return game.review(pulse, game.own_seat)


class PlainPast:
    def __init__(self, shelf: Shelf, write: Callable[[list[str]], None]) -> None:
        self._shelf, self._write = shelf, write
        self._in_order = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self.is_telling = False  # whether the story of the game that has just ended is on its way

    def ask(self, look: Look, view: TableView) -> None:
        about = view.last_ended if look.needs_an_end else view
        if look.topic == "hint":
            self._hint(view)
        elif game := self._shelf.game(about):
            self._start(lambda pulse: _answer(look, game.open(pulse), pulse))
        else:
            self._write([NONE_ENDED if look.needs_an_end else "The game has not started."])

    def _hint(self, view: TableView) -> None:
        try:
            work = hint_for(view)
        except CannotLookBack as problem:
            return self._write([str(problem)])
        prompt, late = view.prompt, "The table has moved on, so that hint is out of date."

        def hint(pulse: Pulse) -> list[str]:
            words = work(pulse)
            return [words if view.prompt is prompt else late]

        self._start(hint)

    def game_ended(self, view: TableView) -> None:
        if wording_of(view.rules.game).has_story and (game := self._shelf.game(view)):
            self.is_telling = True
            self._start(lambda pulse: _story(game.open(pulse)))

    def _start(self, work: Callable[[Pulse], list[str]]) -> None:
        async def answer() -> None:
            async with self._in_order:
                try:
                    lines = await off_the_loop(work)
                except CannotLookBack as problem:
                    lines = [str(problem)]
                self.is_telling = False
                self._write([line for line in lines if line])

        task = asyncio.create_task(answer())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def finished(self) -> None:
        await asyncio.gather(*self._tasks)
