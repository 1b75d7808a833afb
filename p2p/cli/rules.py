"""The command that explains a game."""

import click

from p2p.cli import options
from p2p.ui.rules_text import explain


@click.command()
@click.argument("game", type=options.GAME, metavar="GAME")
@options.rule
@options.unused_home
def rules(game: str, settings: tuple[str, ...]) -> None:
    """Explain a game and its house rules.

    GAME is liars-dice or underground.
    """
    click.echo(explain(game, options.chosen_rules(game, settings)))
