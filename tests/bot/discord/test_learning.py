"""Marking solutions, and following what happens to them."""

import pytest

from tests.fakes.discord import buttons_of
from tests.fakes.discord_markdown import seen
from tests.fakes.discord_world import ADA, BOB, GENERAL, HELP, MOD, MODERATORS, SEND, SERVER, STAFF
from tests.samples import SOLVED_PASTE, header_error

PASTE = header_error("quokka/pouch.h")
CURE = "Run `make unpack-pouch` first."


async def solved_post(fake):
    question = await fake.post_in_forum("Pouch header is missing", f"```\n{PASTE}\n```")
    return question, await fake.say(CURE, question["channel_id"], BOB)


async def solved_thread(fake, parent, **fields):
    thread = await fake.open_thread("Pouch header is missing", parent, **fields)
    return await fake.say(PASTE, thread), await fake.say(CURE, thread, BOB)


async def mark(bot, message, user=MOD, action="Mark as solution"):
    return (await bot.after(bot.fake.use_action(action, message, user))).text


async def is_offered(bot, channel=GENERAL):
    return "unpack-pouch" in (await bot.asked(PASTE, channel))["content"]


async def test_a_moderators_mark_answers_the_next_person(bot, fake):
    await bot.start()
    question, solution = await solved_post(fake)
    assert not await is_offered(bot)
    assert "Marked as the solution" in await mark(bot, solution)
    (reply,) = await bot.replies(header_error("quokka/pouch.h", "lib/other.c"), HELP, MOD)
    shown = seen(reply["content"])
    thread_url = f"https://discord.com/channels/{SERVER}/{question['id']}"
    assert CURE in reply["content"] and "Accepted fix by bob" in shown.text
    assert dict(list(shown.links.items())[:2]) == {
        thread_url: "Pouch header is missing",
        f"{thread_url}/{solution['id']}": "Accepted fix",
    }
    assert await bot.replies(PASTE, question["channel_id"], MOD) == []


async def test_a_chain_of_replies_is_learned_and_a_lone_message_is_not(bot, fake):
    await bot.start()
    question = await fake.say(f"No luck:\n{PASTE}")
    assert "cannot tell which question" in await mark(bot, await fake.say(CURE, HELP, BOB))
    await mark(bot, await fake.say(CURE, HELP, BOB, reply_to=await fake.say("Fresh clone.", reply_to=question)))
    reply = seen((await bot.asked(PASTE))["content"])
    assert "quokka/pouch.h" in reply.text.split("Solved before: ")[1].split("\n")[0]


async def test_a_thread_started_from_a_message_with_a_long_log_is_learned(bot, fake):
    await bot.start()
    log = "cc -c filler.c\n" * 5000 + PASTE + "\n" + "cc -c more.c\n" * 5000
    opening = await fake.say("", files=[fake.attachment("message.txt", log)])
    await mark(bot, await fake.say(CURE, await fake.open_thread("Pouch", HELP, opening), BOB))
    assert await is_offered(bot)
    (key,) = bot.archive.store.threads.keys("discord")
    assert len(bot.archive.store.threads.get(key).posts[0].body) < 500


async def test_an_askers_mark_waits_for_a_moderator_across_a_restart(bot, fake):
    await bot.start(moderator_channel=MODERATORS)
    _, solution = await solved_post(fake)
    assert "moderator approves" in await mark(bot, solution, ADA)
    await mark(bot, solution, ADA)
    (request,) = fake.sent_in(MODERATORS)
    assert solution["id"] in request["content"]
    assert bot.archive.store.threads.keys("discord") == []
    await bot.restart(moderator_channel=MODERATORS)
    assert "Only a moderator" in (await bot.after(fake.press("Approve", request, ADA))).text
    assert not await is_offered(bot)
    await bot.after(fake.press("Approve", request, MOD))
    assert await is_offered(bot)
    assert request["taken_down"]
    assert "already decided" in (await bot.after(fake.press("Dismiss", request, MOD))).text


async def test_with_no_moderators_channel_the_request_stands_in_the_thread(bot, fake):
    await bot.start()
    question, solution = await solved_post(fake)
    await mark(bot, solution, ADA)
    (request,) = fake.sent_in(question["channel_id"])
    await bot.after(fake.press("Dismiss", request, MOD))
    await bot.after(fake.press("Approve", request, MOD))
    assert not await is_offered(bot)


async def test_a_mark_that_no_moderator_could_be_asked_about_is_not_kept(bot, fake):
    fake.deny(MODERATORS, SEND)
    await bot.start(moderator_channel=MODERATORS)
    assert "Missing Permissions" in await mark(bot, (await solved_post(fake))[1], ADA)
    assert bot.rows("SELECT * FROM pending_solutions") == []


async def test_trusted_askers_need_no_approval_but_do_not_overrule_a_moderator(bot, fake):
    await bot.start({"trust_askers": True})
    question, solution = await solved_post(fake)
    assert "moderator approves" in await mark(bot, solution, BOB)
    assert not await is_offered(bot)
    await mark(bot, solution, ADA)
    assert await is_offered(bot)
    await mark(bot, solution, MOD)
    assert "moderator approves" in await mark(bot, await fake.say("Reboot.", question["channel_id"]), ADA)
    assert "Only a moderator" in await mark(bot, solution, ADA, "Unmark solution")
    assert await is_offered(bot)


async def test_what_cannot_be_marked(bot, fake):
    await bot.start()
    assert "do not learn from this channel" in await mark(bot, (await solved_thread(fake, GENERAL))[1])
    opening = await bot.after(fake.post_in_forum("Linking", SOLVED_PASTE))
    assert "a person wrote" in await mark(bot, fake.replies_to(opening)[0])
    assert "not marked" in await mark(bot, opening, MOD, "Unmark solution")
    assert bot.archive.store.threads.keys("discord") == []


async def test_marking_without_the_content_intent_names_the_switch(bot, fake):
    fake.message_content = False
    await bot.start(message_content=False)
    assert "Message Content Intent" in await mark(bot, (await solved_post(fake))[1])


async def test_unmarking_removes_it_and_marking_brings_it_back(bot, fake):
    await bot.start()
    _, solution = await solved_post(fake)
    await mark(bot, solution)
    assert "Unmarked" in await mark(bot, solution, MOD, "Unmark solution")
    assert not await is_offered(bot)
    await mark(bot, solution)
    assert await is_offered(bot)


@pytest.mark.parametrize("deleted", ["solution", "question", "in bulk", "thread", "channel"])
async def test_deleting_removes_it(bot, fake, deleted):
    await bot.start()
    question, solution = await solved_thread(fake, HELP)
    await mark(bot, solution)
    await bot.restart()
    bulk = {"ids": [solution["id"]], "channel_id": solution["channel_id"], "guild_id": SERVER}
    deletions = {
        "solution": lambda: fake.delete(solution),
        "question": lambda: fake.delete(question),
        "in bulk": lambda: fake.gateway.dispatch("MESSAGE_DELETE_BULK", bulk),
        "thread": lambda: fake.delete_channel(question["channel_id"]),
        "channel": lambda: fake.delete_channel(HELP),
    }
    await bot.after(deletions[deleted]())
    assert not await is_offered(bot)
    assert bot.archive.store.threads.keys("discord") == []


async def test_edits_and_other_deletions_follow(bot, fake):
    await bot.start()
    question = await fake.post_in_forum("Pouch header is missing", PASTE)
    aside = await fake.say("My phone number is in the footer.", question["channel_id"], MOD)
    solution = await fake.say("Run `git submodul update`.", question["channel_id"], BOB)
    await mark(bot, solution)
    await bot.after(fake.delete(aside))
    await bot.after(fake.edit(solution, CURE))
    (key,) = bot.archive.store.threads.keys("discord")
    assert [(post.number, post.body) for post in bot.archive.store.threads.get(key).posts] == [(1, PASTE), (3, CURE)]
    assert not await is_offered(bot)
    await mark(bot, solution)
    assert await is_offered(bot)


async def test_what_was_learned_in_a_private_channel_is_shown_only_there(bot, fake):
    await bot.start()
    assert "only here" in await mark(bot, (await solved_thread(fake, STAFF))[1])
    assert await is_offered(bot, STAFF)
    assert await is_offered(bot, await fake.open_thread("Again", STAFF))
    for channel in (GENERAL, MODERATORS, fake.direct_channel(ADA)):
        reply = await bot.asked(PASTE, channel)
        more = await bot.after(fake.press(next(it for it in buttons_of(reply) if "More" in it or "Still" in it), reply))
        found = await bot.after(fake.command("search", channel, words="Pouch header is missing"))
        for text in (reply["content"], more.text, found.text):
            assert not any(secret in text for secret in ("Pouch header", "unpack-pouch", "discord.com"))


async def test_a_private_thread_keeps_its_fix_from_its_own_channel(bot, fake):
    await bot.start(public_channels=[HELP])
    question, solution = await solved_thread(fake, HELP, private=True)
    await mark(bot, solution)
    assert not await is_offered(bot, HELP)
    assert await is_offered(bot, question["channel_id"])


async def test_a_channel_can_be_declared_public(bot, fake):
    await bot.start(public_channels=[STAFF])
    await mark(bot, (await solved_thread(fake, STAFF))[1])
    assert await is_offered(bot)


@pytest.mark.parametrize("while_running", [True, False])
async def test_a_channel_that_turns_private_takes_its_fixes_along(bot, fake, while_running):
    await bot.start()
    await mark(bot, (await solved_thread(fake, HELP))[1])
    fake.make_private(HELP)
    await bot.after(fake.gateway.dispatch("CHANNEL_UPDATE", fake.channels[HELP]) if while_running else bot.restart())
    assert not await is_offered(bot)
    assert await is_offered(bot, HELP)


async def test_a_forgotten_author_is_not_learned_again(bot, fake, seenit):
    await bot.start()
    _, solution = await solved_post(fake)
    await mark(bot, solution)
    await bot.after(fake.press("This fixed it", await bot.asked(SOLVED_PASTE, author=BOB), BOB))
    assert "Threads changed: 1. Votes: 1. Waiting marks: 0. Questions: 1." in seenit("forget", "--author", "bob").output
    assert not await is_offered(bot)
    assert "on request" in await mark(bot, solution)
    assert not await is_offered(bot)
