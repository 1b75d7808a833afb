"""An audit as one web page that loads nothing and runs nothing.

Names and chat come from strangers. The templates escape them, and the page's policy would stop
any script or request even if they did not.
"""

import base64
import hashlib
from collections.abc import Iterator

import jinja2

from p2p import coach, phrases
from p2p.games import report_of
from p2p.kit.interface import GameReport
from p2p.kit.report.explanation import HASHES_ADVICE
from p2p.kit.report.rounds import rounds_of
from p2p.ui import wording
from p2p.ui.report import evening, findings, review
from p2p.ui.report.calls import explain
from protocol.audit import Audit
from protocol.audit.evening import EveningAudit
from protocol.events import Event, Settled
from protocol.games import GAMES
from protocol.log.signing import signed_bytes


def _kind(event: Event) -> object:
    return "settled" if isinstance(event, Settled) else event.__struct_config__.tag


def _environment(game: GameReport) -> jinja2.Environment:
    packages = filter(None, (game.templates, __package__))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(game.helpers)
    # The stylesheet holds nothing from the record, so it can be let in by its hash.
    style = environment.get_template("page.css").render()
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    environment.globals.update(style=style, style_hash=style_hash)
    return environment


def _reviews(audit: Audit) -> Iterator[coach.Review]:
    """For each person in a game that has ended."""
    if audit.reason and audit.fingerprint and coach.can_coach(audit.game):
        people = (seat for seat in range(len(audit.seats)) if not findings.run_by(audit, seat))
        yield from (each for seat in people if (each := coach.review(audit, seat)).moves)


def render_evening(audit: EveningAudit) -> Iterator[str]:
    template = _environment(GameReport({})).get_template("evening.html")
    return template.generate(audit=audit, told=evening)


def render(audit: Audit) -> Iterator[str]:
    """The page, in parts."""
    environment = _environment(report_of(audit.game) if audit.game else GameReport({}))
    environment.globals.update(
        audit=audit,
        findings=findings,
        phrases=phrases,
        wording=wording,
        explain=explain,
        kind=_kind,
        hashes_advice=HASHES_ADVICE,
        signed_bytes=lambda exhibit: signed_bytes(bytes.fromhex(audit.table), exhibit),
    )
    return environment.get_template("page.html").generate(
        title=GAMES[audit.game].title if audit.game else "Undercup",
        reviews=_reviews(audit),
        coached=review,
        rounds=rounds_of(audit) if audit.working else [],
    )
