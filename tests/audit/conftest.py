import pytest

from p2p.cli.group import run


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `undercup` in an empty folder. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNDERCUP_HOME", str(tmp_path / "home"))
    return lambda *arguments: (run([*map(str, arguments)]), *capsys.readouterr())
