"""A user's data folder: their name, and a store for each time that they sat down."""

import contextlib
import getpass
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import platformdirs

from p2p.invocation import command_at_home
from p2p.store.database import (
    EVENING,
    FORMAT_VERSION,
    SeatInUse,
    Store,
    StoredSeat,
    StoreError,
    last_written,
    was_made,
)
from p2p.store.files import make_private_folder, take_lock, write_whole
from p2p.store.naming import fingerprint_in, is_id, is_spoken_name, name_parts
from p2p.store.saved import SavedGame, SavedSeat, new_secret
from protocol.crypto.hashes import digest
from protocol.crypto.signatures import SigningKey
from protocol.errors import BadSetting, BadText, UndercupError
from protocol.evening.facts import Dealt, read_fact
from protocol.limits import MAX_NAME_LENGTH
from protocol.provenance import Card, Deal, Origin
from protocol.text import check_name, name_key

SHORT_ID = 8  # hex digits of a table's id that are shown

_NO_GAMES = "you have played no game yet; to judge a friend's record, name its file"

# For this long, a guest that was killed in the lobby may turn out to have signed the table.
_LOBBY_SECONDS = 600
_EVENING_SECONDS = 12 * 3600
# Windows cannot move or remove an open file, and a killed bot may hold its files for a moment.
_LETTING_GO_SECONDS = 2.0


@dataclass(frozen=True)
class PastGame:
    folder: Path
    index: int
    game: SavedGame
    resumable: bool
    name: str  # ours at that table
    code: str
    evening: str  # its id

    @property
    def table(self) -> str:
        return self.game.signed.table.id.hex()

    @property
    def was_given_up(self) -> bool:
        return self.game.outcome is not None and self.game.outcome.reason == "abandoned"

    @property
    def is_unfinished(self) -> bool:
        """Whether a game of ours is still in play. An evening that can be reopened is not."""
        game = self.game
        is_over = game.outcome is not None or game.resigned or game.is_left
        return self.resumable and game.secret is not None and not is_over

    @property
    def can_be_reopened(self) -> bool:
        is_recent = time.time() - last_written(self.folder) < _EVENING_SECONDS
        return self.resumable and is_recent and not self.is_unfinished

    @property
    def progress(self) -> tuple[bool, bool, bool]:
        """Orders the copies of one game."""
        outcome = self.game.outcome
        has_ended = outcome is not None and not self.was_given_up
        return has_ended, bool(outcome and not outcome.is_pending), not self.game.resigned

    def record(self, with_secret: bool = False) -> Iterator[bytes]:
        """The chunks of its record file."""
        with StoredSeat(self.folder) as stored:
            return record_of(stored, self.index, with_secret)


def record_of(stored: StoredSeat, index: int, with_secret: bool = False) -> Iterator[bytes]:
    from protocol.record import export

    game = stored.game(index)
    own = stored.seat.keys(game.secret) if with_secret and game.secret else None
    deals, cards = _origins(stored, len(stored.games))
    keys = sorted(entrant.signing_key for entrant in game.signed.table.entrants)
    origin = Origin(deals.get(game.signed.table.id), tuple(cards[k] for k in keys if k in cards))
    return export(game.signed, stored.journal(index), own, origin)


@lru_cache(maxsize=1)
def _origins(stored: StoredSeat, games: int) -> tuple[dict[bytes, Deal | None], dict[bytes, Card]]:
    """By table, and by seat. It is read once for all of an evening's records."""
    rows = stored.journal(EVENING).keep if stored.version == FORMAT_VERSION else []
    facts = list(map(read_fact, rows))
    deals = {each.signed.table.id: each.deal for each in facts if isinstance(each, Dealt)}
    return deals, {each.signer: each for each in facts if isinstance(each, Card)}


def latest_game(stored: StoredSeat) -> int:
    """Its index, or -1. Games that were played without us are saved as they are fetched."""
    tables = {index: stored.game(index).signed.table for index in stored.games}
    return max(tables, key=lambda index: (tables[index].number, index), default=-1)


def remove_folder(folder: Path) -> None:
    """Renames it first, so that nobody takes a half-removed store for a damaged one."""
    deadline = time.monotonic() + _LETTING_GO_SECONDS
    hidden = folder.with_name(f".{folder.name}")
    while True:
        try:
            if folder != hidden:
                folder = folder.rename(hidden)
            return shutil.rmtree(folder)
        except OSError as error:
            if not isinstance(error, PermissionError) or time.monotonic() > deadline:
                return
        time.sleep(0.02)


class Home:
    def __init__(self, path: Path | None = None) -> None:
        usual = platformdirs.user_data_path("undercup", False)
        self.path = Path(os.path.expanduser(path or usual)).absolute()
        self.problems: list[StoreError] = []  # stores that the last look could not read
        self._seats = self.path / "seats"

    def player_name(self, chosen: str | None = None) -> str:
        """`chosen`, which is then remembered; or the last one chosen; or the login name."""
        file = self.path / "name"
        if chosen is not None:
            # A home that cannot be written is reported when the seat is saved.
            with contextlib.suppress(OSError):
                make_private_folder(self.path)
                write_whole(file, [chosen.encode()], 0o600)
            return chosen
        guesses: tuple[Callable[[], str], ...] = (
            lambda: file.read_text("utf-8"),
            lambda: getpass.getuser().capitalize(),
        )
        for guess in guesses:
            with contextlib.suppress(OSError, KeyError, ImportError, UnicodeError, BadText):
                name = guess().strip()[:MAX_NAME_LENGTH]
                check_name(name)
                return name
        return "Player"

    def lasting_key(self, name: str) -> SigningKey:
        """The same every week for whoever plays from this home under this name."""
        folder = self.path / "people"
        file = folder / f"{digest('name', name_key(name)).hex()[:32]}.key"
        try:
            make_private_folder(folder)
            # Two seats may start at once, and must not each make a key.
            lock = take_lock(folder / "lock", _LETTING_GO_SECONDS)
            if lock is None:
                raise StoreError(f"the keys in {folder} are locked by another process")
            with contextlib.closing(lock):
                if not file.exists():
                    write_whole(file, [new_secret()], 0o600)
                return SigningKey(file.read_bytes())
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise StoreError(f"your key in {folder} cannot be saved or read: {cause}") from None
        except ValueError:
            raise StoreError(
                f"your key in {file} is damaged; delete it to make a new one"
            ) from None

    def new_seat_folder(self) -> Path:
        return self._seats / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"

    def seat_folder(self, name: str) -> Path:
        return self._seats / name

    def folders(self) -> list[Path]:
        """The one that was played last comes first."""
        try:
            seats = [each for each in self._seats.iterdir() if each.name[0].isdigit()]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise StoreError(f"the games in {self.path} cannot be read: {error.strerror}") from None
        folders = filter(was_made, seats)
        return sorted(folders, key=lambda folder: (last_written(folder), folder), reverse=True)

    def games(self) -> list[PastGame]:
        """Newest first. A table comes once for each seat that this home had at it."""
        self.problems, games = [], []
        for folder in self.folders():
            try:
                with StoredSeat(folder) as stored:
                    last, seat = latest_game(stored), stored.seat
                    own = seat.name, seat.code, seat.outset.id.hex() if seat.outset else ""
                    games += [
                        PastGame(folder, n, stored.game(n), n == last and _can_resume(stored), *own)
                        for n in stored.games
                    ]
            except StoreError as problem:
                self.problems.append(problem)
        return sorted(games, key=lambda past: past.game.started, reverse=True)

    def last_game(self) -> list[PastGame]:
        """Each copy of the game that was played last, and not only watched or fetched."""
        games = self.games()
        played = [past for past in games if past.game.secret]
        if not played:
            raise self.problems[0] if self.problems else BadSetting(_NO_GAMES)
        # A resumed game began before others that it has outlasted.
        last = max(played, key=lambda p: (max(p.game.started, p.game.taken_up), p.index))
        return [past for past in games if past.table == last.table]

    def find(self, prefix: str) -> list[PastGame]:
        """Each copy of the one game with this fingerprint, or whose id starts with `prefix`.
        A code, or an evening's id, names the last game that was played under it."""
        games, parts = self.games(), name_parts(prefix)
        if is_id(prefix):
            start = prefix.strip().lower()
            last = next((past.table for past in games if past.evening.startswith(start)), None)
            found = [past for past in games if past.table.startswith(start)]
            found = found or [past for past in games if past.table == last]
        elif not is_spoken_name(prefix):
            found = []
        else:
            is_code = parts[0].isdecimal()
            named = (
                past.table
                for past in games
                if name_parts(past.code if is_code else fingerprint_in(past.record())) == parts
            )
            table = next(named, None)
            found = [past for past in games if past.table == table]
        tables = sorted({past.table[:12] for past in found})
        if not found and self.problems:
            raise self.problems[0]
        if not found:
            listing = command_at_home("games")
            raise BadSetting(f"no saved game has the table {prefix!r:.70}; see `{listing}`")
        if len(tables) > 1:
            raise BadSetting(f"{prefix!r} could be the table {' or '.join(tables[:5])}")
        return found

    def seat_at(
        self, code: str, is_ours: Callable[[SavedSeat], bool], is_named: bool = False
    ) -> Store | None:
        """A seat that we hold at the table with this code, and that nobody is playing.

        One that is being played is passed over, unless it `is_named`, which raises `SeatInUse`.
        """
        passed_over = (StoreError,) if is_named else (StoreError, SeatInUse)
        for folder in self.folders():
            with contextlib.suppress(*passed_over):
                with StoredSeat(folder) as stored:
                    is_wanted = stored.games and stored.seat.code == code and is_ours(stored.seat)
                if is_wanted:
                    return Store(folder)
        return None

    def resume(self, prefix: str | None, stays: bool = False) -> Store:
        """The seat played last that is neither over nor being played, at this table or any.

        Failing that, a player who `stays` can go back to a table of tonight that they left.
        """
        if prefix is None:
            folders = self.folders()
            problem: UndercupError = BadSetting("there is no unfinished game to resume")
        else:
            folders = [past.folder for past in self.find(prefix)]
            problem = BadSetting(f"the game at table {prefix} is over for you")
        # A damaged store raises rather than being passed over: it may be the game that is meant.
        for folder in chain(filter(_is_open, folders), filter(_was_left_tonight, folders * stays)):
            try:
                return Store(folder)
            except SeatInUse as refusal:
                problem = refusal
        raise problem


def _can_resume(stored: StoredSeat) -> bool:
    is_recent = time.time() - last_written(stored.folder) < _EVENING_SECONDS
    return not stored.seat.closed or (stored.seat.stepped_away and is_recent)


def _was_left_tonight(folder: Path) -> bool:
    with StoredSeat(folder) as stored:
        _, cards = _origins(stored, len(stored.games))
        is_recent = time.time() - last_written(folder) < _EVENING_SECONDS
        return bool(stored.seat.name) and len(cards) > 1 and is_recent


def _is_open(folder: Path) -> bool:
    with StoredSeat(folder) as stored:
        if stored.games:
            return _can_resume(stored)
        return bool(stored.seat.code) and time.time() - last_written(folder) < _LOBBY_SECONDS
