"""Errors, named for whose mistake they are. Each message is fit to show to a player."""


class UndercupError(Exception):
    """Anything that is reported in a sentence, never with a traceback."""


class BadSetting(UndercupError):
    """A game, house rule, seat count or other option is not among its allowed values."""


class BadText(UndercupError):
    """A name or a line of chat cannot be shown safely."""


class IllegalMove(UndercupError):
    """Our own player asked for a move that the rules do not allow now."""


class Malformed(UndercupError):
    """Bytes from a peer or a file are not what they claim. This proves nothing about anyone."""


class NeedsUpgrade(Malformed):
    """It may be sound, but uses a version, game or rule that this release does not know."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what}: upgrade Undercup")


class Deviation(UndercupError):
    """A seat signed something that an honest program never signs."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
