import logging
import shutil

import pytest

from tests.bot.discord.running import Bot
from tests.fakes.discord import FakeDiscord


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake
    assert fake.faults == []


@pytest.fixture
async def bot(fake, home, indexed_forum, caplog):
    """Not started yet, so that a test can choose its settings."""
    caplog.set_level(logging.INFO, "seenit.decision")
    shutil.copytree(indexed_forum.home.path, home.path)
    bot = Bot(fake, home, indexed_forum.encoder, caplog)
    yield bot
    await bot.stop()
    assert [record.exc_text for record in caplog.get_records("call") if record.exc_info] == []
