"""Reading past threads."""

import pytest

from bot.chat.learning.conversations import Learning
from bot.discord.history import sync_history
from knowledge.problems import SeenitError
from knowledge.store.threads import Outcome
from knowledge.viewer import MEMBER
from tests.fakes.discord_world import BOB, BOT, BUG_TAG, FORUM, GENERAL, HELP, HISTORY, MOD, SERVER, SOLVED_TAG, STAFF
from tests.samples import header_error

PASTE = header_error("quokka/pouch.h")
CURE = "Run `make unpack-pouch` first."


def past_thread(fake, name="Pouch", parent=FORUM, paste=PASTE, **fields):
    thread = fake.add_thread(parent, name, **fields)
    question = fake.add_message(paste, thread, id=thread)
    solution = fake.add_message(CURE, thread, BOB)
    fake.add_message("Thanks, that fixed it!", thread)
    return question, solution


async def sync(bot, **options):
    summary = await sync_history(bot.archive, bot.fake.token, **options)
    bot.archive.indexer.update()
    return summary


def stored(bot):
    threads = bot.archive.store.threads
    return {thread.title: thread for thread in map(threads.get, threads.keys("discord"))}


async def test_active_and_archived_threads_of_listed_channels_are_read_with_their_tags(bot, fake):
    bot.open()
    question, _ = past_thread(fake, tags=[SOLVED_TAG, BUG_TAG], archived=True)
    fake.add_message("Solved before: something else", question["channel_id"], BOT)
    for name, parent in (("Active", FORUM), ("In help", HELP), ("Staff only", STAFF), ("Unlisted", GENERAL)):
        past_thread(fake, name, parent, "A question in words.")
    past_thread(fake, "Private thread", HELP, private=True)
    assert (await sync(bot)).outcomes == {Outcome.ADDED: 4}
    threads = stored(bot)
    assert {title: (thread.tagged_solved, thread.audience) for title, thread in threads.items()} == {
        "Pouch": (True, f"open:discord:{SERVER}"),
        "Active": (False, f"open:discord:{SERVER}"),
        "In help": (False, f"open:discord:{SERVER}"),
        "Staff only": (False, f"discord:{STAFF}"),
    }
    assert [post.author for post in threads["Pouch"].posts] == ["ada", "bob", "ada"]
    fix = bot.answerer.ask(PASTE, MEMBER).matches[0].fix
    assert (fix.text, fix.accepted) == (CURE, False)
    assert fake.gateway.identifies == 0


async def test_pages_are_followed_through_a_rate_limit_and_not_read_twice(bot, fake):
    bot.open(learn_channels=[FORUM])
    for number in range(104):
        question, _ = past_thread(fake, f"Thread {number}", archived=True)
    for number in range(120):
        fake.add_message(f"Reply {number}", question["channel_id"])
    fake.rest.mishap(429, "/archived/", skip=1)
    assert (await sync_history(bot.archive, fake.token)).outcomes == {Outcome.ADDED: 104}
    assert fake.rest.rate_limited == 1
    assert len(stored(bot)["Thread 103"].posts) == 123
    fake.rest.calls.clear()
    assert (await sync_history(bot.archive, fake.token)).outcomes == {Outcome.UNCHANGED: 104}
    assert not any("/messages" in call for call in fake.rest.calls)


@pytest.mark.parametrize(
    ("marker", "edited", "counts"), [(BOT, None, True), (MOD, None, False), (BOT, "2099-01-01T00:00:00+00:00", False)]
)
async def test_answer_overflows_mark_is_a_solution(bot, fake, marker, edited, counts):
    bot.open()
    question, solution = past_thread(fake)
    solution["edited_timestamp"] = edited
    embed = {"fields": [{"name": "Solution Message ID", "value": str(solution["id"])}]}
    fake.add_message("", question["channel_id"], marker, embeds=[embed])
    await sync(bot)
    assert stored(bot)["Pouch"].posts[1].accepted == counts


async def test_later_tags_replies_and_edits_arrive(bot, fake):
    bot.open()
    question, solution = past_thread(fake)
    await sync(bot)
    fake.channels[question["id"]]["applied_tags"] = [SOLVED_TAG]
    await sync(bot)
    assert stored(bot)["Pouch"].tagged_solved
    fake.add_message("For me too.", question["id"], MOD)
    await sync(bot)
    assert len(stored(bot)["Pouch"].posts) == 4
    solution["content"] = "Clone it again."
    await sync(bot, full=True)
    assert stored(bot)["Pouch"].posts[1].body == "Clone it again."


@pytest.mark.parametrize("deleted", ["thread", "question", "channel"])
async def test_what_was_deleted_at_discord_is_never_served_again(bot, fake, deleted):
    bot.open()
    question, _ = past_thread(fake)
    await sync(bot)
    if deleted == "question":
        fake.remove_message(question)
    else:
        del fake.channels[question["id"]]
    if deleted == "channel":
        del fake.channels[FORUM]
    assert (await sync(bot)).removed == 1
    assert "Pouch" not in [match.title for match in bot.answerer.ask(PASTE).matches]


@pytest.mark.parametrize("trouble", ["outage", "permission"])
async def test_a_failed_listing_removes_nothing_and_the_other_channels_go_on(bot, fake, trouble):
    bot.open()
    past_thread(fake, parent=HELP)
    await sync(bot)
    past_thread(fake, "New")
    fake.rest.mishap(503, f"{HELP}/threads") if trouble == "outage" else fake.deny(HELP, HISTORY)
    summary = await sync(bot, full=True)
    assert (summary.broken, summary.removed) == (1, 0)
    assert set(stored(bot)) == {"Pouch", "New"}
    assert "could not read #help" in bot.complaints


async def test_marks_outlast_a_sync_until_their_message_is_gone(bot, fake):
    await bot.start()
    _, in_thread = past_thread(fake)
    in_chain = fake.add_message(CURE, HELP, BOB, reply_to=fake.add_message("How do I build it?"))
    for solution in (in_thread, in_chain):
        await bot.after(fake.use_action("Mark as solution", solution, MOD))
    await sync(bot, full=True)
    assert [thread.posts[1].accepted for thread in stored(bot).values()] == [True, True]
    fake.remove_message(in_thread)
    fake.remove_message(in_chain)
    await sync(bot)
    assert [[post.accepted for post in thread.posts] for thread in stored(bot).values()] == [[False, False]]


async def test_an_unmarked_fix_is_not_inferred_again(bot, fake):
    await bot.start()
    _, solution = past_thread(fake, tags=[SOLVED_TAG])
    for action in ("Mark as solution", "Unmark solution"):
        await bot.after(fake.use_action(action, solution, MOD))
    await sync(bot)
    assert "unpack-pouch" not in (await bot.asked(PASTE))["content"]


async def test_a_forgotten_thread_stays_out(bot, fake, seenit):
    bot.open()
    past_thread(fake)
    await sync(bot)
    assert "Forgot the thread" in seenit("forget", stored(bot)["Pouch"].posts[1].url).output
    assert (await sync(bot, full=True)).skipped == {"forgotten on request": 1}
    assert stored(bot) == {}


async def test_without_the_intent_or_the_token_it_stops_with_the_remedy(bot, fake):
    bot.open()
    with pytest.raises(SeenitError, match="Reset Token"):
        await sync_history(bot.archive, "wrong")
    fake.message_content = False
    with pytest.raises(SeenitError, match="Message Content Intent"):
        await sync(bot)


async def test_a_channel_that_turns_private_during_a_sync_ends_up_private(bot, fake, monkeypatch):
    bot.open()
    past_thread(fake)
    keep = Learning.keep

    async def keep_late(*arguments):
        fake.make_private(FORUM)
        return await keep(*arguments)

    monkeypatch.setattr(Learning, "keep", keep_late)
    await sync(bot)
    assert stored(bot)["Pouch"].audience == f"discord:{FORUM}"
