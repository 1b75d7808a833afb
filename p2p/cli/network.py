"""The commands that look at the LAN without taking a seat: watch, tables and doctor."""

import click

from p2p.cli import options
from p2p.cli.front_ends import chosen_ui, conclude, front_end
from p2p.cli.status import Status
from p2p.net.addresses import Bind, parse_address
from p2p.net.loop import run


@click.command()
@options.code
@options.at
@options.bind
@options.stay
@options.ui
@options.unused_home
def watch(code: tuple[str, ...], at: str | None, where: Bind, stay: bool, ui: str | None) -> None:
    """Follow a table's public events, without a seat."""
    from p2p.peer.hub import FrontEndHub
    from p2p.peer.spectating import passing_store, spectate
    from p2p.ui.past_game import Shelf

    table, address = options.table_named(code, at)
    ui = chosen_ui(ui)
    with passing_store() as store:
        shown = front_end(ui, read_input=True, is_spectator=True, shelf=Shelf(store.folder))
        shown.stays |= stay
        hub = FrontEndHub(shown)
        ending = run(hub.run(lambda: spectate(store, hub, table, address, where, hub.show)))
    conclude(ending.finished, ending.why)


@click.command()
@options.bind
@options.unused_home
def tables(where: Bind) -> None:
    """List the open tables on the LAN."""
    from p2p.net.finding import open_tables

    found = run(open_tables(where))
    for table in found:
        click.echo(str(table))
    if not found:
        click.echo("No open table answers. If there should be one, run: undercup doctor")


@click.command()
@click.argument("code", nargs=-1, metavar="[CODE]")
@options.at
@options.bind
@options.unused_home
@click.pass_context
def doctor(context: click.Context, code: tuple[str, ...], at: str | None, where: Bind) -> None:
    """Check the network, and say what to change.

    With a CODE or --at, also checks that this table can be reached.
    """
    from p2p.net.doctor import examine

    named = options.table_named(code, at) if code else (None, parse_address(at) if at else None)
    findings = run(examine(where, *named))
    for finding in findings:
        click.echo(str(finding))
    context.exit(Status.DONE if all(finding.ok for finding in findings) else Status.UNREACHABLE)
