import pytest

from p2p.cli.group import run
from tests.books.group import Group
from tests.harness.processes import Processes


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def group(tmp_path):
    return Group(tmp_path)


@pytest.fixture
def at(group, capsys, tmp_path, monkeypatch):
    """Runs `undercup` in a home. Gives what it printed, once its status is as expected."""
    monkeypatch.chdir(tmp_path)

    def command(home, *arguments, status=0):
        came = run([*map(str, arguments), "--home", str(group.home(home).path)])
        out, err = capsys.readouterr()
        assert came == status, out + err
        return err if status == 2 else out

    return command
