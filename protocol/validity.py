"""Whether a table may be played or audited. Each is judged by its own protocol version."""

from collections.abc import Sequence

from protocol.errors import BadSetting, Malformed, NeedsUpgrade
from protocol.games import GAMES
from protocol.limits import OLDEST_VERSION, PROTOCOL_VERSION
from protocol.options import HouseRules
from protocol.table import SignedTable, Table, check_entrant, signed_by


def checked_rules(
    game: str, settings: Sequence[tuple[str, str]], version: int = PROTOCOL_VERSION
) -> HouseRules:
    """The rules as a table writes them. Raises `Malformed`, or its kind `NeedsUpgrade`."""
    definition = GAMES.get(game)
    try:
        if definition is None or definition.since > version:
            raise BadSetting(f"this program knows no game {game!r:.40}")
        rules = definition.rules(dict(settings), version)
    except BadSetting as error:
        # Version 1 is closed. Later releases add games, rules and values to the others.
        if version == 1:
            raise Malformed(str(error)) from None
        raise NeedsUpgrade(f"{error}. It may come from a later release") from None
    if version == 1:
        is_tidy = tuple(settings) == rules.settings
    else:
        is_tidy = list(settings) == sorted(set(settings).intersection(rules.settings))
    if not is_tidy:
        raise Malformed("the table's house rules are not in their one valid form")
    return rules


def check_version(version: int) -> None:
    if version > PROTOCOL_VERSION:
        raise NeedsUpgrade(
            f"its game used protocol version {version}, and this program knows "
            f"up to {PROTOCOL_VERSION}"
        )
    if version < OLDEST_VERSION:
        raise Malformed(f"there is no protocol version {version}")


def check_table(table: Table) -> None:
    """Raises `Malformed` unless this is a table that an honest seat may have signed."""
    check_version(table.version)
    try:
        checked_rules(table.game, table.settings, table.version).check_seats(len(table.entrants))
    except BadSetting as error:
        raise Malformed(str(error)) from None
    for signer, entrant in enumerate(table.entrants):
        check_entrant(entrant, table.entrants[:signer], allow_copies=table.number > 0)


def check_signed_table(signed: SignedTable) -> None:
    check_table(signed.table)
    if len(signed.signatures) != len(signed.table.entrants) or not all(
        signed_by(signed.table, signer, signature)
        for signer, signature in enumerate(signed.signatures)
    ):
        raise Malformed("the table is not signed by everyone at it")
