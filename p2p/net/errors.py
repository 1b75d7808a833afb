"""Why a table could not be reached or joined. Each message says what to do about it."""

import errno
import os
import sys

from protocol.errors import UndercupError

_FIRST_WINSOCK_CODE = 10000  # `os.strerror` knows none of these
_CAUSES = {
    errno.ENETDOWN: "the network is down",
    errno.ENETUNREACH: "the network is unreachable",
    errno.EHOSTUNREACH: "no route to host",
    errno.ETIMEDOUT: "no answer",
    errno.ECONNRESET: "the connection was reset",
    errno.ECONNABORTED: "the connection was aborted",
}
_PERMISSIONS = {
    "darwin": "On this Mac, switch your terminal on in System Settings > Privacy & Security > "
    "Local Network, and start it again",
    "win32": "If Windows asked whether to let Python through its firewall, it needs a yes, for "
    "public networks too: see Windows Security > Firewall > Allow an app through firewall",
}


def with_permission_hint(advice: str) -> str:
    """Adds the setting with which this system can cut a program off from the LAN."""
    hint = _PERMISSIONS.get(sys.platform)
    return f"{advice}. {hint}" if hint else advice


def cause_of(error: OSError) -> str:
    """By its code, since asyncio replaces the system's words with the call that failed."""
    code = error.errno or 0
    if code < _FIRST_WINSOCK_CODE:
        return _CAUSES.get(code) or os.strerror(code).lower()
    return _CAUSES.get(code) or f"network error {errno.errorcode.get(code, code)}"


class JoinError(UndercupError):
    """Any of the errors below."""


class CannotListen(JoinError):
    """The address or port to listen on is not ours to use."""


class NoDiscovery(JoinError):
    """mDNS cannot be used from this address."""


class DiscoveryPortInUse(NoDiscovery):
    """Another program holds the mDNS port, and does not share it."""


class NotFound(JoinError):
    """No table with the code's number answered on the LAN."""


class Unreachable(JoinError):
    """Nothing that speaks Undercup answers at an address, or it stopped answering."""


class NothingListens(Unreachable):
    """The machine is there, and has no table on that port."""


class OtherVersion(JoinError):
    """The table speaks another version of the protocol."""


class WrongCode(JoinError):
    """The code is not this table's."""


class TooManyGuesses(JoinError):
    """Wrong codes from this machine have used up its turns for now."""


class TableFull(JoinError):
    """There is no place left, to play or to watch."""


class GameStarted(JoinError):
    """The table is signed, so nobody else can sit down."""


class NameTaken(JoinError):
    """Someone at the table has this name."""


class NotTheFounder(JoinError):
    """The address is that of a guest, who cannot give out seats."""


class TurnedAway(JoinError):
    """The founder, or most of the table, does not want this player."""


class FounderLeft(JoinError):
    """The founder went away before the game started."""


class BadTable(JoinError):
    """The other side knows the code, but sent something that no honest program sends."""
