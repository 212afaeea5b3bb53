import logging
import shutil

import pytest

from bot.archive import Archive
from bot.home import Home
from bot.settings import Settings
from tests.bot.discord.running import Bot
from tests.fakes.discord import FakeDiscord
from tests.samples import FORUM


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """The sample forum, embedded once for all the tests."""
    with Archive(Home(tmp_path_factory.mktemp("indexed")), Settings()) as archive:
        archive.store.threads.put(FORUM)
        archive.update_index()
        archive.notes()
    return archive


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake
    assert fake.faults == []


@pytest.fixture
async def bot(fake, home, indexed, caplog):
    """Not started yet, so that a test can choose its settings."""
    caplog.set_level(logging.INFO, "seenit.decision")
    shutil.copytree(indexed.home.path, home.path)
    bot = Bot(fake, home, indexed.encoder, caplog)
    yield bot
    await bot.stop()
    assert [record.exc_text for record in caplog.get_records("call") if record.exc_info] == []
