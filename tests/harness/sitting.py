"""A full-screen table with no terminal: shown events, sent keys, and read back as cells."""

import asyncio
import functools
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events as terminal

from p2p.ui.screen.app import TableApp
from p2p.ui.screen.table import ScreenFrontEnd
from protocol import events
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt
from protocol.games.underground.events import Cup, Passed, PassPrompt, RerollPrompt

NAMES = ("Ann", "Bob", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana")
NAMES += ("Ivo", "Jo", "Kit", "Lena", "Max", "Nia", "Otto", "Pia")
FINGERPRINT = "amber otter lamp fox"


def in_a_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def rows(app):
    return app.screen._compositor.render_strips()


def screen_text(app):
    return "\n".join(strip.text for strip in rows(app))


def place_of(app, words):
    for y, strip in enumerate(rows(app)):
        if words in strip.text:
            return cell_len(strip.text[: strip.text.index(words)]), y
    raise AssertionError(f"{words!r} is not on the screen:\n{screen_text(app)}")


class Sitting:
    """Its clock moves only in `wait`."""

    def __init__(self, read_input):
        self.now = 1000.0
        self.front = ScreenFrontEnd(read_input, lambda: self.now)
        self.commands = []
        self.on_command = self.commands.append
        self.app = self.front.app = TableApp(self.front.state, lambda c: self.on_command(c))
        self.pilot = None

    async def settle(self):
        """Returns once every change has been laid out and painted."""
        async with asyncio.timeout(30):
            quiet = 0
            while quiet < 2:
                await self.pilot.pause(0)
                quiet = 0 if self._busy() else quiet + 1

    def _busy(self):
        nodes = self.app.screen.walk_children(with_self=True)
        return (
            not self.front.state.was_steady(self.now + 60)
            or any(node.message_queue_size for node in (self.app, *nodes))
            or any(node._layout_required or node._refresh_styles_required for node in nodes)
        )

    async def show(self, *shown):
        for event in shown:
            self.front.show(event)
        await self.settle()

    async def wait(self, seconds=5):
        self.now += seconds
        self.app.tick()
        await self.settle()

    async def press(self, *keys):
        # Pilot.press sleeps until the process looks idle, which is too slow for whole games.
        for key in keys:
            self.app.post_message(terminal.Key(key, key if len(key) == 1 else None))
            await self.settle()

    async def click(self, words):
        await self.pilot.click(offset=place_of(self.app, words))
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        async with asyncio.timeout(30):
            while self.app.screen.size != (width, height):
                await self.pilot.pause(0.02)
        await self.settle()

    async def begin(self, *shown):
        """Starts a game, and gets past the welcome."""
        await self.show(*shown)
        await self.wait(31)

    @property
    def text(self):
        return screen_text(self.app)

    @property
    def words(self):
        return " ".join(self.text.split())

    def panel(self, name):
        x, y, width, height = self.app.query_one(f"#{name}").region
        return "\n".join(strip.crop(x, x + width).text for strip in rows(self.app)[y : y + height])


@asynccontextmanager
async def sitting(size=(80, 24), read_input=True):
    table = Sitting(read_input)
    async with table.app.run_test(size=size) as table.pilot:
        await table.settle()
        yield table


def start(game="liars-dice", seats=3, seat=0, names=NAMES, bots=False, **rules):
    rules = {name.replace("_", "-"): str(value) for name, value in rules.items()}
    run_by = ("", *[names[0] * bots] * (seats - 1))
    return events.Start("ab" * 32, game, seat, names[:seats], FINGERPRINT, rules, run_by)


def bidding(seats=3, dice=(1, 2, 2, 5, 6), **options):
    return start(seats=seats, **options), BiddingRound(1, dice, (len(dice),) * seats, seats - 1)


def bid(id, seat, amount, face, turn=True, total=15, dice=(1, 2, 2, 5, 6)):
    """`seat` bids, and seat 0 is asked."""
    moves = ("bid", "bluff", "spot-on") if turn else ("bluff",)
    return (
        BidMade(1, seat, amount, face),
        events.Turn((0 if turn else seat + 1,), 120.0),
        BidPrompt(id, 1, turn, moves, dice, (amount, face), total),
    )


def passing(dice=(1, 2, 2, 5, 6), limit=None, seats=3, **options):
    return (
        start("underground", seats, **options),
        events.Round(2, dice),
        events.Turn(tuple(range(seats)), 120.0),
        PassPrompt(1, 2, True, ("pass",), dice, len(dice) if limit is None else limit, 1),
    )


def rerolling(cup=(4,), kept=(2, 2, 5, 6)):
    """Follows `passing` at a table of three."""
    hand = tuple(sorted(kept + cup))
    return (
        events.Closed(1, "answered"),
        Passed(2, 1, (1,), kept),
        Cup(2, 2, cup),
        events.Turn((0, 1, 2), 120.0),
        RerollPrompt(2, 2, True, ("reroll",), hand, not cup, (1, 2)),
    )
