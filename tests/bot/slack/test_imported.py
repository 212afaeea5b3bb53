"""Threads that came from an export follow their channel's privacy."""

import pytest

from tests.fakes.slack import GENERAL, HELP
from tests.samples import make_thread

UNSEEN = "C0UNSEEN"


def exported(channel):
    url = f"https://slack.com/archives/{channel}/p1700000000000100"
    return make_thread(
        1,
        "Pouch",
        "Why no pouch?",
        "Unpack it.",
        id=f"slack:{channel}:1",
        url=url,
        partial=True,
        audience=f"open:slack/{channel}",
    )


def put(bot, *channels):
    bot.dispatcher.answerer.archive.store.threads.put(map(exported, channels))


def audience(bot, channel):
    return bot.dispatcher.answerer.archive.store.threads.get(exported(channel).key).audience


@pytest.mark.parametrize("while_away", [False, True])
async def test_they_turn_private_with_it(slack, bot, start, while_away):
    put(bot, HELP, GENERAL)
    slack.channels[HELP]["is_private"] = True
    if while_away:
        await bot.stop()
        bot = await start(learn_channels=[])
    else:
        await slack.say("made this channel private", subtype="channel_convert_to_private")
        await bot.settled()
    assert (audience(bot, HELP), audience(bot, GENERAL)) == (f"slack:{HELP}", f"open:slack/{GENERAL}")


@pytest.mark.parametrize(
    ("others", "expected"), [([GENERAL], f"slack:{UNSEEN}"), ([], f"open:slack:elsewhere/{UNSEEN}")]
)
async def test_a_channel_that_slack_hides_is_private_unless_the_export_is_from_elsewhere(bot, start, others, expected):
    put(bot, UNSEEN, *others)
    await bot.stop()
    assert audience(await start(), UNSEEN) == expected
