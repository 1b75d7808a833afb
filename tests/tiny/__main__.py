"""`undercup`, with one more game in each of the two lists."""

from p2p.cli import main
from p2p.games import PACKAGES
from protocol.games import GAMES
from tests.tiny.definition import LAST_DIE

GAMES[LAST_DIE.name] = LAST_DIE
PACKAGES[LAST_DIE.name] = "tests.tiny"
main()
