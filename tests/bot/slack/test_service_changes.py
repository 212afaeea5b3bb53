"""What Slack does that a first reading of its documentation misses."""

import pytest

from bot.slack.manifest import FIND_FIX, MARK_SOLUTION, manifest
from tests.fakes import specs
from tests.fakes.slack import ADMIN, BEN, ELSEWHERE, MENTION, STAFF, FakeSlack
from tests.fakes.slack_limits import shown
from tests.samples import SOLVED_PASTE, header_error

FIX = "after the objects"
PREFORMATTED = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": SOLVED_PASTE}]}
BLOCKS = [{"type": "rich_text", "elements": [PREFORMATTED]}]


def test_the_manifest_fits_slacks_schema_which_would_notice_a_mistake():
    assert specs.manifest_faults(manifest()) == specs.manifest_faults(manifest("https://bot.example.org")) == []
    assert specs.manifest_faults(manifest() | {"setings": {}})


async def test_a_file_where_the_bot_was_not_added_needs_an_invitation_or_the_form(slack, bot):
    await slack.shortcut(FIND_FIX, slack.write("", ELSEWHERE, files=[slack.upload(SOLVED_PASTE)]))
    await bot.settled()
    told = shown(slack.whispers[0])
    assert "/invite @seenit" in told and "form" in told and "reinstall" not in told


async def test_a_redirect_is_followed_only_to_slacks_signed_host_and_without_the_token(slack, bot):
    async with FakeSlack() as other:
        other.files = slack.files
        for target in (slack.signed_url, other.url):
            await slack.say(MENTION, files=[slack.upload(SOLVED_PASTE, redirects_to=target)])
            await bot.settled()
    assert [FIX in shown(reply) for reply in slack.posts] == [True, False]


@pytest.mark.parametrize(
    "fields",
    [
        {"blocks": BLOCKS},
        {"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": f"```{SOLVED_PASTE}```"}}], "bot_id": "B1"},
        {"attachments": [{"is_share": True, "message_blocks": [{"message": {"blocks": BLOCKS}}]}]},
        {"attachments": [{"fields": [{"title": "Log", "value": SOLVED_PASTE}]}], "bot_id": "B1"},
    ],
)
async def test_a_log_that_is_only_in_blocks_or_attachments_is_read(slack, bot, fields):
    await slack.shortcut(FIND_FIX, slack.write("", **fields))
    await bot.settled()
    assert FIX in shown(slack.whispers[0])


async def test_a_channel_that_gets_a_new_id_keeps_its_settings_and_its_private_threads(slack, start, caplog):
    bot, paste = await start(), header_error("vault/key.h")
    question = slack.write(paste, STAFF)
    await slack.shortcut(MARK_SOLUTION, slack.write("Run `make fetch-keys` first.", STAFF, BEN, question), ADMIN)
    await bot.settled()
    await slack.change_id(STAFF, "C0SHARED")
    await bot.settled()
    assert "Put the new one in the settings" in caplog.text
    for settings in ({}, {"watch_channels": ["C0SHARED"]}):
        await bot.stop()
        bot = await start(**settings)
        asked = await slack.say(paste, "C0SHARED", BEN)
        await bot.settled()
        assert "fetch-keys" in shown(slack.replies_to(asked)[0])
