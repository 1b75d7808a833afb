"""Commands for a player to run next, written so that they work as printed."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

HOME_VARIABLE = "UNDERCUP_HOME"


def _for_windows(word: str) -> str:
    """The library quotes for a program's own parser, and not for cmd or PowerShell before it."""
    quoted = subprocess.list2cmdline([word])
    return f'"{quoted}"' if quoted == word and set(word) & set("&;|<>^(){},'") else quoted


def command(*words: str) -> str:
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, ("undercup", *words)))


def command_at_home(*words: str) -> str:
    """For a command that needs this run's saved games, from whichever folder it is typed in."""
    if home := os.environ.get(HOME_VARIABLE):
        return command(*words, "--home", os.path.abspath(os.path.expanduser(home)))
    return command(*words)


def path_argument(path: Path) -> str:
    """So that it is taken for neither an option nor someone's home folder."""
    return os.path.join(os.curdir, path) if str(path).startswith(("-", "~")) else str(path)
