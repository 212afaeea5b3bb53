import re
from pathlib import Path

import pytest
from msgspec import structs

from bot.settings.chat import ChatSettings, DiscordSettings, SlackSettings
from knowledge.problems import SeenitError


def test_an_id_may_be_a_number_or_text(load):
    discord = load("[discord]\nservers = [12, ' 34 ']\nmoderator_channel = 56").discord
    assert (discord.servers, discord.moderator_channel) == (("12", "34"), "56")


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("[discord]\nwatch_channels = ['#help']", "Copy ID"),
        ("[slack]\nlearn_channels = ['help']", "C0123ABCD"),
        ("[slack]\nshadow = true", "needs a moderator_channel"),
        ("[chat]\nnew_topic_url = 'forum.example.org'", "https://"),
        ("[chat]\nqueue_size = 0", "chat.queue_size"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(load, text, remedy):
    with pytest.raises(SeenitError, match=remedy):
        load(text)


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[3] / "docs" / "chat.md").read_text("utf-8")
    tables = (ChatSettings, DiscordSettings, SlackSettings)
    assert {field.name for table in tables for field in structs.fields(table)} <= set(re.findall(r"`(\w+)`", manual))
