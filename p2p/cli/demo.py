"""The command that shows a game among bots, and then audits it."""

import asyncio
import io
import textwrap
from pathlib import Path

import click

from p2p.cli import options
from p2p.cli.front_ends import chosen_ui, conclude, front_end, write_record
from p2p.cli.status import complain
from p2p.frontend import FrontEnd, Submit
from p2p.games import levels_of, narration_of
from p2p.net.loop import run
from p2p.peer.demo import Demo, Plan
from p2p.peer.hub import FrontEndHub
from p2p.peer.spectating import passing_store
from p2p.store.database import Store
from p2p.store.home import record_of
from p2p.ui.narrator import WIDTH, Narrator
from protocol.errors import BadSetting
from protocol.events import Event
from protocol.games import GAMES
from protocol.options import HouseRules
from protocol.seat.cheats import CHEATS

_SEATS = 3
_PACE = 0.25
# Short, since a demo may wait this long for a cheat that has gone silent.
_GRACE_WITH_A_CHEAT = 3


def _rules(
    game: str | None, cheat: str | None, seats: int, settings: tuple[str, ...]
) -> HouseRules:
    games = CHEATS[cheat].games if cheat else tuple(GAMES)
    if game is not None and game not in games:
        raise BadSetting(f"{cheat} is a cheat in {' and '.join(games)}, not in {game}")
    game = game or games[0]
    defaults = dict(narration_of(game).demo_rules)
    if cheat:
        # Many processes that start at once must not be taken for absent.
        defaults["grace"] = str(max(_GRACE_WITH_A_CHEAT, seats))
    rules = options.chosen_rules(game, settings, **defaults)
    rules.check_seats(seats)
    if cheat and seats < CHEATS[cheat].fewest_seats:
        raise BadSetting(f"{cheat} needs at least {CHEATS[cheat].fewest_seats} seats")
    if cheat:
        levels_of(game).check_cheat(cheat, rules)
    return rules


class _Unwatched:
    """A front end that shows nothing."""

    stays = False

    def __init__(self) -> None:
        self._closed = asyncio.Event()

    def show(self, event: Event) -> None:
        pass

    async def run(self, submit: Submit) -> None:
        await self._closed.wait()

    def close(self) -> None:
        self._closed.set()


def _onlooker(ui: str) -> FrontEnd:
    if ui == "tui":
        complain("The bots are playing. In a moment you see their game, with every cup lifted.")
        return _Unwatched()
    return Narrator() if ui == "plain" else front_end(ui, read_input=False)


def _replay(store: Store, pace: float | None) -> None:
    from p2p.ui.past_game import KeptGame
    from p2p.ui.screen.replay import show_replays
    from p2p.ui.screen.replay_state import PACE

    tables = (store.game(index).signed.table.id.hex() for index in store.games)
    games = [KeptGame(store.folder, table).open for table in tables]
    show_replays(games, pace=PACE if pace is None else pace)


def _report(plan: Plan, store: Store) -> None:
    from p2p.ui.report.text import summary
    from protocol.audit import audit

    for index in store.games:
        click.echo("\nThe audit judges the game again, from its record alone.\n")
        click.echo(summary(audit(io.BytesIO(b"".join(record_of(store, index))))))
    if plan.cheat:
        story = f"The cheat, {plan.cheat}, by {plan.cheater}: {CHEATS[plan.cheat].explanation}"
        click.echo(f"\n{textwrap.fill(story, WIDTH)}")


@click.command()
@click.argument("game", type=options.GAME, required=False, metavar="[GAME]")
@click.option("--seats", type=options.SEATS, metavar="N", help="How many bots play.  [default: 3]")
@click.option(
    "--cheat",
    type=click.Choice(tuple(CHEATS), case_sensitive=False),
    help="One bot breaks the protocol in this way, and is caught.",
)
@options.level
@options.rule
@options.ui
@options.pace
@options.record
@options.unused_home
def demo(
    game: str | None,
    seats: int | None,
    cheat: str | None,
    level: str,
    settings: tuple[str, ...],
    ui: str | None,
    pace: float | None,
    record: Path | None,
) -> None:
    """Watch bots play a game, explained and then audited.

    `undercup rules` lists the games. The first is the default.
    """
    seats = seats or max(_SEATS, CHEATS[cheat].fewest_seats if cheat else 0)
    rules, ui = _rules(game, cheat, seats, settings), chosen_ui(ui or "plain")
    # The full screen shows the game afterwards, as a replay, so there the bots need not pause.
    bots_pace = 0 if ui == "tui" else _PACE if pace is None else pace
    plan = Plan(rules, seats, level, bots_pace, cheat or "", ui == "plain")
    hub = FrontEndHub(_onlooker(ui))
    with passing_store() as store:
        try:
            ending = run(hub.run(Demo(plan, store, hub).run))
        finally:
            # A cheat that is caught plays no more of the match, so only the first game shows it.
            recorded = write_record(store, record, 0 if cheat else -1)
        if ending.finished and ui == "tui":
            _replay(store, pace)
        if ending.finished and ui != "json":
            _report(plan, store)
    conclude(ending.finished, ending.why, recorded)
