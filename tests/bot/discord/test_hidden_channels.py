"""Discord leaves out, or disguises, the channels that a bot cannot view."""

import pytest

from bot.discord.history import sync_history
from knowledge.viewer import is_private
from tests.bot.discord.test_history import past_thread, stored
from tests.bot.discord.test_imported import OPEN, audiences, exported  # noqa: F401
from tests.fakes import specs
from tests.fakes.discord_world import FORUM, GENERAL, HELP, VIEW


@pytest.mark.parametrize("found_by", ["event", "start", "sync"])
async def test_what_was_learned_or_exported_there_turns_private(bot, fake, exported, found_by):  # noqa: F811
    await bot.start()
    past_thread(fake, parent=HELP, archived=True)
    await sync_history(bot.archive, fake.token)
    bot.add(*exported)
    fake.deny(HELP, VIEW)
    if found_by == "event":
        await bot.after(fake.gateway.dispatch("CHANNEL_UPDATE", fake.as_sent(fake.channels[HELP])))
    elif found_by == "start":
        await bot.after(bot.restart())
    else:
        await sync_history(bot.archive, fake.token)
    assert stored(bot)["Pouch"].audience == f"discord:{HELP}"
    assert all(map(is_private, audiences(bot, exported, HELP)))
    assert audiences(bot, exported, GENERAL) == [OPEN] * 2


async def test_the_export_of_a_channel_that_was_only_renamed_stays_open(bot, fake, exported):  # noqa: F811
    bot.open(learn_channels=[FORUM])
    bot.add(*exported)
    fake.add_thread(HELP, "Pouch", f"{HELP}7", archived=True)
    fake.channels[HELP]["name"] = "support"
    await sync_history(bot.archive, fake.token)
    assert [bot.archive.store.threads.get(thread.key).audience for thread in exported] == [OPEN] * 4


def test_discords_schema_would_notice_a_bad_request():
    route = "/channels/{channel}/messages"
    assert specs.discord_faults("POST", route, {"content": "x"}) == []
    assert specs.discord_faults("POST", route, {"content": "x", "allowed_mentions": {"parse": ["nobody"]}})
    assert specs.discord_faults("POST", "/channels/{channel}/mesages", None)
