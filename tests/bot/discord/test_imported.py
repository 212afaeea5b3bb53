"""Threads that came from an export follow their channel's privacy."""

import json

import pytest
from msgspec.structs import replace

from bot.discord.history import sync_history
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from tests.fakes.discord_world import GENERAL, HELP, SERVER

OPEN = f"open:discord:{SERVER}"


@pytest.fixture
def exported(fake, tmp_path):
    """In each of two channels, a thread and a conversation outside any thread."""
    for parent in (HELP, GENERAL):
        name = fake.channels[parent]["name"]
        loose = {"id": str(parent), "type": "GuildTextChat", "name": name}
        thread = {"id": f"{parent}7", "type": "GuildPublicThread", "name": "Pouch", "category": name}
        for channel in (loose, thread):
            question = {"id": f"{channel['id']}1", "author": {"id": "1", "name": "ada"}, "content": "Why no pouch?"}
            reply = {"id": f"{channel['id']}2", "author": {"id": "2", "name": "bob"}, "content": "Unpack it."}
            messages = [question, reply | {"type": "Reply", "reference": {"messageId": question["id"]}}]
            export = {"guild": {"id": str(SERVER)}, "channel": channel, "messages": messages}
            (tmp_path / "export").mkdir(exist_ok=True)
            (tmp_path / "export" / f"{channel['id']}.json").write_text(json.dumps(export))
    return [replace(thread, audience=OPEN) for thread in read_paths([tmp_path / "export"], ReadOptions())]


def audiences(bot, exported, channel):
    name = bot.fake.channels[channel]["name"]
    return [bot.archive.store.threads.get(thread.key).audience for thread in exported if thread.tags == (name,)]


@pytest.mark.parametrize("learning", [[], [HELP]])
@pytest.mark.parametrize("while_running", [True, False])
async def test_they_turn_private_with_it(bot, fake, exported, while_running, learning, seenit, tmp_path):
    await bot.start(learn_channels=learning)
    bot.add(*exported)
    fake.make_private(HELP)
    if while_running:
        await bot.after(fake.gateway.dispatch("CHANNEL_UPDATE", fake.channels[HELP]))
    else:
        await bot.after(bot.restart(learn_channels=learning))
    assert seenit("import", tmp_path / "export").exit_code == 0
    assert audiences(bot, exported, HELP) == [f"discord:{HELP}"] * 2
    assert audiences(bot, exported, GENERAL) == [OPEN] * 2


async def test_they_turn_private_when_it_is_renamed_in_the_same_change(bot, fake, exported):
    await bot.start()
    bot.add(*exported)
    fake.make_private(HELP)
    await bot.after(fake.gateway.dispatch("CHANNEL_UPDATE", fake.channels[HELP] | {"name": "attic"}))
    assert audiences(bot, exported, HELP) == [f"discord:{HELP}"] * 2


async def test_a_sync_hides_them_and_public_channels_brings_them_back(bot, fake, exported):
    bot.open(learn_channels=[])
    bot.add(*exported)
    fake.make_private(HELP)
    await sync_history(bot.archive, fake.token)
    assert audiences(bot, exported, HELP) == [f"discord:{HELP}"] * 2
    await bot.after(bot.restart(public_channels=[HELP]))
    assert audiences(bot, exported, HELP) == [None] * 2
