"""The command that explains a game."""

import click

from p2p.cli import options
from p2p.ui.rules_text import explain, list_games


@click.command()
@click.argument("game", type=options.GAME, required=False, metavar="[GAME]")
@options.rule
@options.unused_home
def rules(game: str | None, settings: tuple[str, ...]) -> None:
    """List the games, or explain one and its house rules."""
    if game is None and settings:
        raise click.UsageError("--rule needs a GAME")
    click.echo(explain(game, options.chosen_rules(game, settings)) if game else list_games())
