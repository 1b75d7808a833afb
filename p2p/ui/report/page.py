"""An audit as one web page that holds its record, loads nothing and runs nothing.

Names and chat come from strangers. The templates escape them, and the page's policy would stop
any script or request even if they did not.
"""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import jinja2

from p2p import coach, phrases
from p2p.games import report_of, wording_of
from p2p.kit.report.explanation import HASHES_ADVICE
from p2p.kit.report.facts import working_of
from p2p.kit.report.rounds import rounds_of
from p2p.store import pages
from p2p.ui import rules_text, wording
from p2p.ui.report import evening, findings, review, stakes
from p2p.ui.report.calls import explain
from protocol.audit import Audit
from protocol.audit.copies import without_chat
from protocol.audit.evening_verdict import EveningAudit
from protocol.errors import Malformed
from protocol.events import Event, Settled
from protocol.games import GAMES
from protocol.log.signing import signed_bytes
from protocol.record import MAGIC

T = TypeVar("T")


@dataclass(frozen=True)
class Contents:
    """What a page holds, besides what its audit found."""

    files: Mapping[str, bytes] = field(default_factory=dict)  # the records, by name
    started: Mapping[str, float] = field(default_factory=dict)  # by table, as a home has it
    with_chat: bool = True
    with_coach: bool = False

    def enclosed(self) -> Iterator[str]:
        files = {name: self._chosen(data) for name, data in self.files.items()}
        return pages.enclosed(files)

    def _chosen(self, data: bytes) -> bytes:
        if self.with_chat or not data.startswith(MAGIC):
            return data
        try:
            return without_chat(data)
        except Malformed:
            return b""  # which is as damaged, and holds no chat

    def played(self, table: str, signed: int | None = None) -> str:
        """When, in the words and the time zone of whoever writes the page."""
        started = signed or self.started.get(table)
        return "" if started is None else findings.moment(started)


def copies_named(copies: Iterable[T]) -> dict[str, T]:
    """Not by the names of their files, which are nobody else's business."""
    return {f"copy-{number}.rec": copy for number, copy in enumerate(copies, 1)}


def _kind(event: Event) -> object:
    return "settled" if isinstance(event, Settled) else event.__struct_config__.tag


@cache
def _environment(game: str = "") -> jinja2.Environment:
    packages = filter(None, (game and report_of(game).templates, __package__))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        report_of(game).helpers if game else {},
        coached=review,
        explain=explain,
        findings=findings,
        hashes_advice=HASHES_ADVICE.format(shell="the shell that it is for"),
        kind=_kind,
        phrases=phrases,
        rules_text=rules_text,
        stakes=stakes,
        wording=wording,
    )
    return environment


def _style(games: Iterable[str], *more: str) -> dict[str, str]:
    """The stylesheet holds nothing from the record, so it can be let in by its hash."""
    own = (_environment(game).get_template("game.css").render() for game in games)
    shared = (_environment().get_template(name).render() for name in ("page.css", *more))
    style = "\n".join((*shared, *dict.fromkeys(own)))
    digest = hashlib.sha256(style.encode()).digest()
    return {"style": style, "style_hash": base64.b64encode(digest).decode()}


def _reviews(audit: Audit) -> Iterator[coach.Review]:
    """For each person in a game that has ended."""
    if audit.reason and audit.fingerprint and coach.can_coach(audit.game):
        people = (seat for seat in range(len(audit.seats)) if not findings.run_by(audit, seat))
        yield from (each for seat in people if (each := coach.review(audit, seat)).moves)


def _game(
    audit: Audit, contents: Contents, chips: Mapping[str, int], number: int = 0
) -> Iterator[str]:
    """All that is told of one game. `number` is its place in an evening."""
    rules = working_of(audit).game.rules
    return (
        _environment(audit.game)
        .get_template("one_game.html")
        .generate(
            audit=audit,
            rules=rules,
            aim=report_of(audit.game).how_to_win(rules) or wording_of(audit.game).pitch(rules),
            chips=chips,
            contents=contents,
            game_number=number,
            at=f"game-{number}-" if number else "",  # opens each of its ids
            reviews=_reviews(audit) if contents.with_coach else (),
            rounds=rounds_of(audit),
            signed_bytes=lambda exhibit: signed_bytes(bytes.fromhex(audit.table), exhibit),
        )
    )


def render(audit: Audit, contents: Contents | None = None) -> Iterator[str]:
    """The page, in parts."""
    contents, is_sound = contents or Contents(), audit.working is not None
    return (
        _environment()
        .get_template("page.html")
        .generate(
            _style([audit.game] * is_sound),
            audit=audit,
            contents=contents,
            title=GAMES[audit.game].title if is_sound else "Undercup",
            body=_game(audit, contents, stakes.chips_moved(audit)) if is_sound else (),
        )
    )


def render_plain(name: str, **values: object) -> Iterator[str]:
    """A page that is about no one game, from the template and the stylesheet of that name."""
    return _environment().get_template(f"{name}.html").generate(_style((), f"{name}.css"), **values)


def render_evening(
    audit: EveningAudit, games: Iterable[tuple[int, Audit]], contents: Contents
) -> Iterator[str]:
    """`games` are those whose records are sound, each with its number. They are taken in turn."""

    def body() -> Iterator[str]:
        for number, game in games:
            yield from _game(game, contents, evening.chips_of(audit.games[number - 1]), number)

    template = _environment().get_template("evening.html")
    return template.generate(
        _style(GAMES), audit=audit, contents=contents, told=evening, body=body()
    )
