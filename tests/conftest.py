import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from bot.home import Home

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shared():
    """The folder of real archives and labels, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("../shared is not here")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the developer's tokens."""
    for name in list(os.environ):
        if name.startswith(("SEENIT_", "DISCORD_", "SLACK_", "GITHUB_TOKEN", "GH_TOKEN", "DISCOURSE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SEENIT_HOME", str(tmp_path / "home"))
    return Home(tmp_path / "home")


@pytest.fixture
def archive(home):
    from bot.archive import Archive
    from bot.settings import Settings

    with Archive(home, Settings()) as opened:
        yield opened


@pytest.fixture
def answerer(archive):
    """Answers from the sample forum, through the real model and FAISS."""
    from bot.answering import Answerer
    from tests.samples import FORUM

    archive.store.threads.put(FORUM)
    archive.update_index()
    return Answerer(archive)


@pytest.fixture
def seenit():
    """Runs a command as a user would, and fails on anything that would be a traceback."""
    from bot.cli.main import cli

    def run(*arguments, stdin=None):
        return CliRunner().invoke(cli, [str(argument) for argument in arguments], stdin, catch_exceptions=False)

    return run
