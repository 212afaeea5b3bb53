import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from bot.cli.main import cli
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.home import Home
from bot.settings import Settings
from knowledge.errors.teaching import NO_LESSONS, teach
from tests.samples import FORUM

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
    teach(NO_LESSONS)
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def warm_archive(tmp_path_factory):
    """Loads the model and indexes the built-in notes once for all tests."""
    with Archive(Home(tmp_path_factory.mktemp("warm")), Settings()) as opened:
        opened.notes()
        yield opened


@pytest.fixture
def archive(home, warm_archive):
    builtin = warm_archive.home.index_folder / "builtin"
    shutil.copytree(builtin, home.index_folder / "builtin", dirs_exist_ok=True)
    with Archive(home, Settings()) as opened:
        opened.encoder = warm_archive.encoder
        yield opened


@pytest.fixture
def answerer(archive):
    """Answers from the sample forum, through the real model and FAISS."""
    archive.store.threads.put(FORUM)
    archive.indexer.update()
    return Answerer(archive)


@pytest.fixture
def seenit():
    """Runs a command as a user would, and fails on anything that would be a traceback."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(cli, [str(argument) for argument in arguments], stdin, catch_exceptions=False)

    return run
