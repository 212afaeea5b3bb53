"""Marking solutions, and what becomes of them."""

import pytest

from bot.slack.manifest import MARK_SOLUTION, UNMARK_SOLUTION
from tests.fakes.slack import ADA, ADMIN, BEN, DIRECT, GENERAL, HELP, MENTION, MODERATOR, MODERATORS, STAFF
from tests.fakes.slack_limits import buttons, code_blocks, links, shown
from tests.samples import header_error

ERROR = header_error("quillfont.h")
CURE = "apt install libquillfont-dev"


def solved_thread(slack, channel=HELP):
    question = slack.write(f"The build stops:```{ERROR}```Any idea?", channel)
    slack.write("Which system?", channel, BEN, question)
    return question, slack.write(f"Run ```{CURE} && make``` and retry.", channel, BEN, question)


async def act(slack, bot, action, message, user=MODERATOR):
    await slack.shortcut(action, message, user)
    await bot.settled()
    return shown(slack.whispers[-1])


async def ask(slack, bot, channel=GENERAL):
    await slack.say(f"{MENTION} {ERROR}", channel, "U0NEXT")
    await bot.settled()
    return slack.posts[-1]


@pytest.fixture
async def learned(slack, bot):
    question, solution = solved_thread(slack)
    await act(slack, bot, MARK_SOLUTION, solution)
    assert CURE in shown(await ask(slack, bot))
    return question, solution


@pytest.mark.parametrize("user", [MODERATOR, ADMIN])
async def test_a_moderators_mark_answers_the_next_person(slack, bot, user):
    question, solution = solved_thread(slack)
    assert "Marked as the solution" in await act(slack, bot, MARK_SOLUTION, solution, user)
    await slack.say(ERROR, user="U0NEXT")
    await bot.settled()

    (reply,) = slack.posts
    assert code_blocks(reply)[1] == f"{CURE} && make"
    assert "Accepted fix by ben" in shown(reply)
    thread, post = (
        f"https://example.slack.com/archives/{HELP}/p{m['ts'].replace('.', '')}" for m in (question, solution)
    )
    assert links(reply)[:2] == [thread, f"{post}?thread_ts={question['ts']}&cid={HELP}"]


async def test_a_long_thread_with_its_log_in_a_file_is_learned(slack, bot):
    slack.page_size = 2
    question = slack.write("It stops", files=[slack.upload(ERROR)])
    for _ in range(4):
        slack.write("Hmm.", user=BEN, thread=question)
    solution = slack.write("", user=BEN, thread=question)
    solution["text"] = f"<@{ADA}> run `{CURE}`"
    await act(slack, bot, MARK_SOLUTION, solution)
    assert f"run {CURE}" in shown(await ask(slack, bot))
    threads = bot.dispatcher.answerer.archive.store.threads
    assert threads.get(*threads.keys("slack")).posts[-1].body.startswith("@ada run")


@pytest.mark.parametrize(("button", "is_learned"), [("Approve", True), ("Dismiss", False)])
async def test_an_askers_mark_waits_for_a_moderator(slack, start, button, is_learned):
    bot = await start(moderator_channel=MODERATORS)
    assert "as soon as a moderator" in await act(slack, bot, MARK_SOLUTION, solved_thread(slack)[1], ADA)
    (request,) = slack.posts
    assert request["channel"] == MODERATORS
    await slack.click(request, "Approve", ADA)
    await bot.settled()
    assert CURE not in shown(await ask(slack, bot))

    await slack.click(request, button, MODERATOR)
    await bot.settled()
    assert (CURE in shown(await ask(slack, bot))) == is_learned
    assert slack.messages[MODERATORS] == {}


async def test_a_trusted_askers_mark_counts_at_once(slack, start):
    bot = await start(chat={"trust_askers": True})
    await act(slack, bot, MARK_SOLUTION, solved_thread(slack)[1], ADA)
    assert CURE in shown(await ask(slack, bot))


async def test_marks_that_are_refused(slack, bot):
    question, solution = solved_thread(slack)
    assert "cannot tell which question" in await act(slack, bot, MARK_SOLUTION, question)
    assert "do not learn from this channel" in await act(slack, bot, MARK_SOLUTION, solved_thread(slack, GENERAL)[1])
    slack.channels[HELP]["is_member"] = False
    assert "/invite" in await act(slack, bot, MARK_SOLUTION, solution)
    assert CURE not in shown(await ask(slack, bot))


async def test_unmarking_removes_it(slack, bot, learned):
    await act(slack, bot, UNMARK_SOLUTION, learned[1])
    assert CURE not in shown(await ask(slack, bot))


@pytest.mark.parametrize("which", [0, 1], ids=["question", "solution"])
async def test_deleting_a_message_removes_it(slack, bot, learned, which):
    await slack.delete(learned[which])
    await bot.settled()
    assert HELP not in str(links(await ask(slack, bot)))


async def test_deleting_the_channel_removes_it(slack, bot, learned):
    await slack.event({"type": "channel_deleted", "channel": HELP})
    await bot.settled()
    assert HELP not in str(links(await ask(slack, bot)))


async def test_an_edit_of_the_solution_is_followed(slack, bot, learned):
    await slack.edit(learned[1], "Run `apt install libquillfont2-dev` instead.")
    await bot.settled()
    assert "libquillfont" not in shown(await ask(slack, bot))
    await act(slack, bot, MARK_SOLUTION, learned[1])
    assert "libquillfont2-dev" in shown(await ask(slack, bot))


async def test_what_was_learned_in_private_is_shown_only_there(slack, bot):
    await act(slack, bot, MARK_SOLUTION, solved_thread(slack, STAFF)[1])
    for channel in (GENERAL, DIRECT, MODERATORS):
        reply = await ask(slack, bot, channel)
        await slack.click(reply, next(it for it in buttons(reply) if "More" in it or "Still" in it))
        await slack.command("search quillfont", channel)
        await bot.settled()
    elsewhere = str([*slack.posts, *slack.whispers[1:]])
    assert STAFF not in elsewhere
    assert CURE not in elsewhere

    await slack.command(ERROR, STAFF)
    assert CURE in shown(await ask(slack, bot, STAFF))
    assert CURE in shown(slack.whispers[-1])


@pytest.mark.parametrize("while_away", [False, True])
async def test_a_channel_that_turns_private_takes_its_threads_with_it(slack, bot, learned, start, while_away):
    slack.channels[HELP]["is_private"] = True
    if while_away:
        await bot.stop()
        bot = await start()
    else:
        await slack.say("made this channel private", subtype="channel_convert_to_private")
        await bot.settled()
    assert CURE not in shown(await ask(slack, bot))
    assert CURE in shown(await ask(slack, bot, HELP))


async def test_a_forgotten_author_is_not_learned_from_again(slack, bot, learned):
    bot.dispatcher.answerer.archive.store.threads.forget_author(BEN)
    assert "removed from my archive" in await act(slack, bot, MARK_SOLUTION, learned[1])
