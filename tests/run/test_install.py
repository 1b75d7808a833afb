"""The program as a user installs it, away from its source."""

import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.harness.processes import ROOT

SOURCES = ("pyproject.toml", "README.md", ".gitignore", "protocol", "p2p")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Copy the source")):
        call("git", *identity, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_plays_both_demos(processes, tmp_path, source, package):
    environment = tmp_path / "environment"
    venv.create(environment)
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    # The dependencies are borrowed, so that no network is needed. A path named in a .pth file has
    # its own .pth files ignored, so an editable install of the checkout is not borrowed with them.
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = shutil.which("python", path=paths["scripts"])
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    call(python, "-m", "pip", "install", *offline, package(source), cwd=tmp_path)
    shutil.rmtree(source)
    undercup = shutil.which("undercup", path=paths["scripts"])
    installed = {"program": (undercup,), "env": {"PYTHONPATH": None}}
    for game in ("liars-dice", "underground"):
        assert "clean" in processes.run("demo", game, "--pace=0", **installed).stdout.lower()
    assert processes.run("--version", **installed).stdout.split()[1][0].isdigit()
    for needed in (ROOT / "p2p").rglob("*"):
        if needed.is_file() and "__pycache__" not in needed.parts:
            assert Path(paths["purelib"], needed.relative_to(ROOT)).exists()
