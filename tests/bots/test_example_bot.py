import re
import subprocess
import sys

import pytest

from protocol.games import GAMES
from tests.harness.processes import PROGRAM, ROOT, Processes


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_in_the_manual_finishes_a_game_with_no_move_refused(game, tmp_path):
    page = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    [source] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    script = tmp_path / "bot.py"
    script.write_text(source, encoding="utf-8")
    # With no calls out of turn nothing can close a prompt early, so any error is the bot's.
    rules = ("--rule", "dice=2", "--rule", "out-of-turn=off") if game != "underground" else ()
    with Processes(tmp_path) as processes:
        bot = processes.start(
            *("play", game, "--bots", 2, "--pace", 0, *rules),
            program=(sys.executable, script, *PROGRAM),
            stdin=subprocess.DEVNULL,
        )
        assert bot.wait() == 0, bot.describe()
    assert bot.all("error") == []
    assert [end["result"] for end in bot.all("end")] == ["verified"]
