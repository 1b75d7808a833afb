"""The books in sentences and columns."""

import unicodedata
from collections.abc import Iterator, Sequence

from p2p.invocation import command_at_home
from p2p.phrases import counted, listed
from p2p.store.home import SHORT_ID
from p2p.ui.books.book import Book, Tally, day_in_words, day_of
from protocol.books.ledger import Due
from protocol.books.people import Person
from protocol.books.summary import EveningSummary, GameSummary, Status
from protocol.games import GAMES
from protocol.text import name_key

COLUMNS = ("Person", "Games", "Wins", "Expected", "Chips", "Balance")
LEGEND = (
    "Expected: the wins that an even share at those tables would give.",
    "Balance: the chips of every evening, less what has been paid.",
)
_STATUS: dict[Status, str] = {
    "counts": "a draw",
    "pending": "pending until a missing secret comes in",
    "tainted": "tainted, so it does not count",
    "given-up": "given up",
    "forked": "forked, so it counts for nobody",
    "unfinished": "its end has not reached you",
}


def signed(chips: int) -> str:
    return f"{chips:+}" if chips else "0"


def rows(book: Book) -> list[tuple[str, ...]]:
    return [
        (
            r.person.name,
            str(r.games),
            str(r.wins),
            f"{r.expected:.1f}",
            signed(r.chips),
            signed(r.balance),
        )
        for r in book.ledger.records
    ]


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return len(text) + wide - sum(unicodedata.category(each) in ("Mn", "Cf") for each in text)


def _columns(table: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for name, *numbers in table:
        cells = (cell.rjust(width) for cell, width in zip(numbers, widths[1:], strict=True))
        yield "  ".join((name + " " * (widths[0] - _width(name)), *cells))


def due_line(due: Due) -> str:
    return f"{due.payer.name} pays {due.payee.name} {counted(due.chips, 'chip')}."


def chips_line(book: Book, evening: EveningSummary) -> str:
    chips = book.ledger.chips_in(evening)
    if not any(chips.values()):
        return f"{', '.join(person.name for person in chips)}; no chips moved"
    return ", ".join(f"{person.name} {signed(each)}" for person, each in chips.items())


def evening_line(book: Book, evening: EveningSummary) -> str:
    games = counted(len(evening.games), "game")
    return f"{day_of(evening.time)}  {games}: {chips_line(book, evening)}"


def table_of(evening: EveningSummary) -> str:
    """As `export --evening` takes it."""
    return evening.games[0].table.hex()[:SHORT_ID]


def game_line(game: GameSummary) -> str:
    winners = [line.name for line in game.lines if line.outcome == "won"]
    result = f"won by {listed(winners)}" if winners else _STATUS[game.status]
    forfeits = [line.name for line in game.lines if line.outcome == "lost"]
    if game.status == "given-up" and forfeits:
        result += f", and forfeited by {listed(forfeits)}"
    players = (f"{e.name} {signed(e.chips)}" if e.chips else e.name for e in game.lines)
    return f"{GAMES[game.game].title}: {', '.join(players)}; {result}"


def habit_words(tally: Tally) -> str:
    if not tally.chances:
        return f"{tally.label}: {tally.times}"
    return f"{tally.times} of {tally.chances} {tally.label}"


def remarks(book: Book) -> Iterator[str]:
    """Who is who, where that is not plain, and what the sums leave open."""
    ledger, shown = book.ledger, [record.person for record in book.ledger.records]
    if keyless := [person.name for person in shown if not person.lasting_keys]:
        yield f"Known by name alone, with no lasting key: {listed(keyless)}."
    namesakes: dict[str, list[Person]] = {}
    for person in (each for each in shown if each.lasting_keys):
        namesakes.setdefault(name_key(person.given_name), []).append(person)
    for people in (each for each in namesakes.values() if len(each) > 1):
        names = listed(f"{each.name} (id {each.short_id})" for each in people)
        yield f"{names} came under one name with different keys, and are kept apart."
    for person in (each for each in shown if len(each.lasting_keys) > 1):
        yield f"{person.name} has played under {len(person.lasting_keys)} keys, vouched for as one."
    for tie, evening in book.doubts:
        other, vouchers = ledger.people.of(tie.seat), map(ledger.people.of, tie.vouchers)
        if other:
            by = listed(each.name for each in vouchers if each and each is not other)
            day, yes = day_in_words(evening.summary.time), command_at_home("vouch", other.short_id)
            what = f"On {day}, {by} vouched that {other.name} is you on another machine."
            if not tie.vouchers:
                what = f"{other.name} has your name in an old evening, but not a seat of this home."
            yield f"{what} If that was you, run this, and if not, add --no to it: {yes}"
    games = (game for evening in ledger.evenings for game in evening.games)
    if unseen := sum(g.status == "unfinished" and any(e.outcome for e in g.lines) for g in games):
        yield (
            f"You left {counted(unseen, 'game')} before the end, which counts as a loss. The rest "
            "comes when you meet those players again, or import their export."
        )


def _part(title: str, lines: Sequence[str]) -> list[str]:
    return ["", title, *(f"  {line}" for line in lines)] if lines else []


def heading(book: Book) -> str:
    evenings = book.ledger.evenings
    games = counted(sum(len(each.games) for each in evenings), "game")
    since = f" since {day_of(book.since)}" * bool(book.since)
    return f"{counted(len(evenings), 'evening')} and {games}{since}"


def summary(book: Book, with_evenings: bool = True) -> list[str]:
    ledger = book.ledger
    if not (ledger.evenings or book.since):
        return ["The books are empty. They count games with other people, and not practice."]
    lines = [f"The books: {heading(book)}."]
    lines += ["", *_columns([COLUMNS, *rows(book)]), "", *LEGEND] if ledger.records else []
    lines += remarks(book)
    lines += _part("Still to pay:", list(map(due_line, ledger.due)) or ["Nobody owes anything."])
    if ledger.due:
        lines.append(f"  Whoever is paid signs for it: {command_at_home('paid', 'NAME', 'CHIPS')}")
    evenings = [f"{table_of(each)}  {evening_line(book, each)}" for each in ledger.evenings]
    lines += _part("Evenings:", evenings * with_evenings)
    habits = [
        f"{record.person.name}: {'; '.join(map(habit_words, book.habits[record.person]))}."
        for record in ledger.records
        if record.person in book.habits
    ]
    return lines + _part("Habits:", habits)
