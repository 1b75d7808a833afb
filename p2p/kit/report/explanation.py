"""What one call's explanation is made of, whether it is then printed or drawn."""

import hashlib
from dataclasses import dataclass, field

import msgpack

from protocol.crypto.hashes import Binding, labelled
from protocol.crypto.sealing import commitment_input
from protocol.dice import Dice
from protocol.engine.game import Game
from protocol.log.messages import Entry

HASHES_ADVICE = (
    "Each input is one msgpack array, whose bytes are spelled out in the command below it. "
    "Paste a command into {shell}, and it prints the hash."
)
_LEFT_BY = {
    "resigned": "resigned",
    "absent": "was voted out as absent",
    "fault": "was put out for a protocol fault",
}


@dataclass(frozen=True)
class Hashed:
    """A hash that a doubter can check without this program."""

    what: str
    data: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def parts(self) -> str:
        return _spelled(msgpack.unpackb(self.data))

    @property
    def posix_command(self) -> str:
        """Linux has `sha256sum`, and macOS `shasum`. POSIX's `printf` knows octal, but no hex."""
        spelled = "".join(
            chr(byte) if bytes([byte]).isalnum() else f"\\{byte:03o}" for byte in self.data
        )
        return f"printf '{spelled}' | (sha256sum || shasum -a 256) 2>/dev/null"

    @property
    def powershell_command(self) -> str:
        spelled = f"[byte[]] -split ('{self.data.hex()}' -replace '..', '0x$& ')"
        return f"(Get-FileHash -InputStream ([IO.MemoryStream]::new({spelled}))).Hash.ToLower()"


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, bytes):
        return value.hex()
    return f'"{value}"' if isinstance(value, str) else str(value)


@dataclass(frozen=True)
class Opened:
    """A hand that a call laid open."""

    name: str
    dice: Dice
    counting: Dice  # those of them that count for the call


@dataclass
class Explanation:
    said: list[str] = field(default_factory=list)
    committed: list[str] = field(default_factory=list)
    opened: list[str | Opened] = field(default_factory=list)
    ruling: list[str] = field(default_factory=list)
    afterwards: list[str] = field(default_factory=list)
    hashes: list[Hashed] = field(default_factory=list)

    @property
    def sections(self) -> list[tuple[str, list[str | Opened]]]:
        titled = (
            ("What was said", self.said),
            ("What had been committed", self.committed),
            ("What was opened", self.opened),
            ("The rule, and who loses", self.ruling),
            ("What the secrets showed afterwards", self.afterwards),
        )
        return [(title, list(lines)) for title, lines in titled if lines]


def commitment(what: str, key: bytes, binding: Binding) -> Hashed:
    return Hashed(
        f"{what}, as committed in step {binding.step}. The input ends with the opened key.",
        commitment_input(key, binding),
    )


def signed_entry(what: str, entry: Entry) -> Hashed:
    return Hashed(f"{what}. Its signature covers this hash.", labelled("entry", entry.body))


def departure(game: Game, seat: int, step: int | None) -> str | None:
    """How a seat left in `step`, to follow its name; None if it only lost, or was still there."""
    gone = game.referee.gone.get(seat)
    return _LEFT_BY.get(gone.reason) if gone and gone.step == step else None
