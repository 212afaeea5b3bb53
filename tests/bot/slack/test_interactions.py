"""The slash command, its form, "Find the fix" and the buttons."""

import pytest
from msgspec.structs import replace

from bot.slack.manifest import FIND_FIX
from tests.fakes.slack import ADA, ADMIN, BEN, ELSEWHERE, GENERAL, MENTION, MODERATOR
from tests.fakes.slack_limits import buttons, links, shown
from tests.samples import SITE, SOLVED_PASTE, header_error, make_thread

FIX = "Add -ldl after the objects."


@pytest.fixture
async def reply(slack, bot):
    await slack.say(SOLVED_PASTE)
    await bot.settled()
    return slack.posts[0]


def votes(bot):
    return [
        row[0] for row in bot.dispatcher.answerer.archive.store.database.rows("SELECT helpful FROM votes ORDER BY 1")
    ]


@pytest.mark.parametrize("mode", ["socket", "http"])
@pytest.mark.parametrize("channel", [GENERAL, ELSEWHERE])
async def test_a_command_is_answered_in_private_until_it_is_shared(slack, start, mode, channel):
    bot = await start(mode=mode)
    await slack.command(SOLVED_PASTE, channel)
    await bot.settled()
    (private,) = slack.whispers
    assert (private["to"], slack.posts) == (ADA, [])
    assert FIX in shown(private)

    await slack.click(private, "Share")
    await bot.settled()
    (shared,) = slack.posts
    assert (shared["channel"], shown(shared)) == (channel, f"{shown(private)}\nPosted for ada")
    assert "Share" not in buttons(shared)
    assert slack.whispers == []


async def test_search_status_and_help(slack, bot):
    for text in ("search window icon", "Status", "help", "search"):
        await slack.command(text)
        await bot.settled()
    search, status, help_, bare_search = map(shown, slack.whispers)
    assert search.split("\n")[1].startswith("• How do I change the window icon? (solved")
    assert "I know 4 threads" in status
    assert "Find the fix" in help_
    assert bare_search == help_
    assert slack.posts == []


async def test_an_error_that_starts_like_a_subcommand_is_looked_up(slack, bot):
    await slack.command(f"help me please\n{SOLVED_PASTE}")
    await bot.settled()
    assert FIX in shown(slack.whispers[0])


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_the_form_takes_text_or_a_file_and_insists_on_one(slack, start, mode):
    bot = await start(mode=mode)
    await slack.command("")
    await bot.settled()
    (form,) = slack.views
    empty = await slack.submit(form, " ")
    await slack.submit(form, SOLVED_PASTE)
    await slack.submit(form, files=[slack.upload(SOLVED_PASTE)])
    await bot.settled()
    assert empty.answer["response_action"] == "errors"
    assert [(whisper["channel"], FIX in shown(whisper)) for whisper in slack.whispers] == [(GENERAL, True)] * 2


async def test_a_form_that_cannot_open_is_explained(slack, bot):
    slack.failures["views.open"] = "fatal_error"
    await slack.command("")
    await bot.settled()
    assert "fatal_error" in shown(slack.whispers[0])


async def test_find_the_fix_answers_in_private_and_shares_into_the_logs_thread(slack, bot):
    log = slack.write("", GENERAL, files=[slack.upload(SOLVED_PASTE)])
    await slack.shortcut(FIND_FIX, log, BEN)
    await bot.settled()
    (private,) = slack.whispers
    assert private["to"] == BEN
    assert "thread_ts" not in private  # in a thread with no replies, nobody would see it

    await slack.click(private, "Share", BEN)
    await bot.settled()
    assert [(post["thread_ts"], FIX in shown(post)) for post in slack.posts] == [(log["ts"], True)]


async def test_find_the_fix_inside_a_thread_answers_there(slack, bot):
    question = slack.write("It fails", GENERAL)
    await slack.shortcut(FIND_FIX, slack.write(SOLVED_PASTE, GENERAL, thread=question))
    await bot.settled()
    assert slack.whispers[0]["thread_ts"] == question["ts"]


async def test_each_person_has_one_vote(slack, bot, reply):
    before = shown(reply)
    for user in (ADA, ADA, BEN):
        await slack.click(reply, "This fixed it", user)
    await bot.settled()
    assert votes(bot) == [1, 1]
    await slack.click(reply, "Not my problem", BEN)
    await bot.settled()
    assert votes(bot) == [0, 1]
    assert shown(reply) == before
    assert {whisper["thread_ts"] for whisper in slack.whispers} == {reply["thread_ts"]}


@pytest.mark.parametrize(
    ("user", "stays"), [(ADA, False), (MODERATOR, False), (ADMIN, False), (BEN, True), ("U0GUEST", True)]
)
async def test_only_the_asker_or_a_moderator_takes_a_reply_down(slack, bot, reply, user, stays):
    slack.add_user("U0GUEST", "admin of another workspace", is_admin=True, team_id="T0OTHER")
    await slack.click(reply, "Not my problem", user)
    await bot.settled()
    assert (reply["ts"] in slack.messages[reply["channel"]]) == stays
    assert [whisper["to"] for whisper in slack.whispers] == [user]


async def asked(slack, bot, text):
    await slack.say(f"{MENTION} {text}", GENERAL)
    await bot.settled()
    return slack.posts[-1]


async def test_votes_reorder_later_matches(slack, bot):
    paste, archive = header_error("quill.h"), bot.dispatcher.answerer.archive
    twins = [make_thread(number, "Quill", f"```\n{paste}\n```", "Install quill.", accepted=2) for number in (1, 2)]
    archive.store.threads.put(twins)
    archive.indexer.update()
    first = await asked(slack, bot, paste)
    for user in (BEN, ADA):
        await slack.click(first, "Not my problem", user)
    await bot.settled()
    second = await asked(slack, bot, paste)
    assert {links(first)[0], links(second)[0]} == {f"{SITE}/t/topic/1", f"{SITE}/t/topic/2"}


async def test_votes_never_make_an_answer(slack, bot, reply):
    for user in (ADA, BEN, MODERATOR, ADMIN):
        await slack.click(reply, "This fixed it", user)
    await bot.settled()
    answerer = bot.dispatcher.answerer
    unvoted = answerer.ask(SOLVED_PASTE).fixes[0].confidence
    settings = answerer.archive.settings
    answerer.archive.settings = replace(settings, answers=replace(settings.answers, caution=(unvoted + 1) / 2))
    assert votes(bot) == [1] * 4
    assert "I am not sure" in shown(await asked(slack, bot, SOLVED_PASTE))


async def test_buttons_survive_a_restart(slack, bot, reply, start):
    await bot.stop()
    bot = await start()
    await slack.click(reply, "More matches", BEN)
    await slack.click(reply, "This fixed it")
    await bot.settled()
    (more,) = (shown(whisper) for whisper in slack.whispers if whisper["to"] == BEN)
    assert "Cannot build the packer" in more
    assert "Link fails" not in more
    assert votes(bot) == [1]
