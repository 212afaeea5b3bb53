"""Mentions, direct messages, unprompted answers and edits."""

import pytest

from tests.bot.discord.running import FIX, THREAD_URL
from tests.fakes.discord import MENTION, buttons_of
from tests.fakes.discord_markdown import seen
from tests.fakes.discord_world import (
    ADA,
    BOB,
    BOT_ROLE,
    ELSEWHERE,
    GENERAL,
    HELP,
    MOD,
    MODERATORS,
    OTHER_BOT,
    STAFF,
    STRANGER,
)
from tests.samples import (
    SOLVED_HEADER_PASTE,
    SOLVED_PASTE,
    UNKNOWN_PASTE,
    UNSOLVED_PASTE,
    WRAPPER_PASTE,
    header_error,
    make_thread,
)


async def test_a_mention_gets_the_error_the_thread_and_the_credited_fix(bot):
    await bot.start()
    reply = await bot.asked(f"why?\n```\n{SOLVED_PASTE}\n```")
    shown = seen(reply["content"])
    assert "undefined reference to `dlopen'" in shown.code[0]
    assert shown.links[THREAD_URL] == "Link fails"
    assert f"> {FIX}" in reply["content"]
    assert "Accepted fix by helper812, 13 Mar 2024" in shown.text
    assert list(buttons_of(reply)) == ["This fixed it", "Still fails", "Not my problem", "More matches"]
    assert bot.decisions == [("replied", "asked")]


@pytest.mark.parametrize("wrap", ["```{}```", "```text\n{}```", "it says ```{}``` help"])
async def test_fences_are_read_as_discord_reads_them(bot, wrap):
    await bot.start()
    reply = await bot.asked(wrap.format(SOLVED_HEADER_PASTE))
    assert "libsnappy-dev" in reply["content"]
    assert "`" not in seen(reply["content"]).code[0]


async def test_a_mention_is_answered_whatever_the_verdict(bot):
    await bot.start({"new_topic_url": "https://forum.example.org"})
    unsolved, unknown, wrapper = [await bot.asked(paste) for paste in (UNSOLVED_PASTE, UNKNOWN_PASTE, WRAPPER_PASTE)]
    assert "reported before, with no fix yet" in unsolved["content"]
    assert "This fixed it" not in buttons_of(unsolved)
    assert "found no fix" in unknown["content"]
    assert "/new-topic?title=" in buttons_of(unknown)["Ask on the forum"]["url"]
    assert "quorum%20ledger" in buttons_of(unknown)["Ask on the forum"]["url"]
    assert "lines above" in wrapper["content"]
    assert "/seenit error" in (await bot.asked("", author=BOB))["content"]


async def test_a_mention_of_the_bots_own_role_counts(bot):
    await bot.start()
    (reply,) = await bot.replies(f"<@&{BOT_ROLE}> {SOLVED_PASTE}", GENERAL)
    assert FIX in reply["content"]


async def test_direct_messages_are_for_members_of_listed_servers(bot, fake):
    await bot.start()
    (reply,) = await bot.replies(SOLVED_PASTE, fake.direct_channel(ADA))
    assert FIX in reply["content"]
    assert bot.rows("SELECT audience FROM questions") == [("maintainers",)]
    assert await bot.replies(SOLVED_PASTE, fake.direct_channel(STRANGER), STRANGER) == []


async def test_an_unlisted_server_is_not_served(bot, fake):
    await bot.start(watch_channels=[ELSEWHERE])
    assert await bot.replies(f"{MENTION} {SOLVED_PASTE}", ELSEWHERE) == []
    command = await bot.after(fake.command("error", ELSEWHERE, text=SOLVED_PASTE))
    assert "not set up for this community" in command.text
    assert "Not serving the server 'Somewhere Else'" in bot.complaints


async def test_a_mention_in_reply_to_a_log_looks_that_log_up(bot, fake):
    await bot.start()
    assert FIX in (await bot.asked("", author=BOB, reply_to=await fake.say(SOLVED_PASTE, GENERAL)))["content"]
    report = await fake.say("", GENERAL, OTHER_BOT, embeds=[{"type": "rich", "description": SOLVED_HEADER_PASTE}])
    assert "libsnappy-dev" in (await bot.asked("any idea?", reply_to=report))["content"]


async def test_a_bare_mention_in_a_thread_looks_up_its_opening(bot, fake):
    await bot.start(watch_channels=[])
    opening = await fake.post_in_forum("It will not link", SOLVED_PASTE)
    assert FIX in (await bot.asked("", opening["channel_id"], BOB))["content"]
    thread = await fake.open_thread("Packer", GENERAL, await fake.say(SOLVED_HEADER_PASTE, GENERAL))
    assert "libsnappy-dev" in (await bot.asked("", thread, BOB))["content"]


async def test_a_reply_to_the_bot_is_a_question_only_when_it_brings_a_log(bot):
    await bot.start()
    advice = await bot.asked(WRAPPER_PASTE)
    (reply,) = await bot.replies(SOLVED_PASTE, GENERAL, reply_to=advice, ping=True)
    assert FIX in reply["content"]
    (remark,) = await bot.replies("good bot", GENERAL, reply_to=reply, ping=True)
    assert FIX not in remark["content"]


async def test_without_the_content_intent_every_way_of_asking_works(bot, fake):
    fake.message_content = False
    await bot.start(watch_channels=[], learn_channels=[])
    assert FIX in (await bot.asked(SOLVED_PASTE))["content"]
    assert FIX in (await bot.replies(SOLVED_PASTE, fake.direct_channel(ADA)))[0]["content"]
    log = await fake.say(SOLVED_PASTE, GENERAL, BOB)
    assert "Find the fix" in (await bot.asked("what is this?", reply_to=log))["content"]
    assert FIX in (await bot.after(fake.use_action("Find the fix", log))).text
    assert fake.gateway.identifies == 1


async def test_it_speaks_unprompted_only_in_listed_channels_and_only_with_an_answer(bot):
    await bot.start()
    for unsure in (UNSOLVED_PASTE, UNKNOWN_PASTE, WRAPPER_PASTE, "Good morning, all!"):
        assert await bot.replies(unsure) == []
    assert await bot.replies(SOLVED_PASTE, GENERAL) == []
    (reply,) = await bot.replies(SOLVED_PASTE)
    assert FIX in reply["content"]
    assert bot.decisions == [("quiet", "not sure")] * 3 + [("quiet", "no error"), ("replied", "unprompted")]


async def test_one_problem_is_answered_once_in_a_thread_even_across_a_restart(bot, fake):
    await bot.start()
    opening = await bot.after(fake.post_in_forum("It will not link", SOLVED_PASTE))
    thread = opening["channel_id"]
    assert len(fake.sent_in(thread)) == 1
    await bot.restart()
    assert await bot.replies(f"same here\n{SOLVED_PASTE}", thread, BOB) == []
    assert len(await bot.replies(SOLVED_HEADER_PASTE, thread, BOB)) == 1
    assert "no other fix" in (await bot.asked(SOLVED_PASTE, thread))["content"]
    assert len(fake.replies_to(await bot.after(fake.post_in_forum("Mine too", SOLVED_PASTE, BOB)))) == 1


async def test_outside_a_thread_each_person_gets_it_once(bot):
    await bot.start()
    assert [len(await bot.replies(SOLVED_PASTE, HELP, author)) for author in (ADA, ADA, BOB)] == [1, 0, 1]


async def test_a_thread_started_from_an_answered_message_does_not_get_it_again(bot, fake):
    await bot.start()
    thread = await fake.open_thread("Linking", HELP, await bot.after(fake.say(SOLVED_PASTE)))
    assert await bot.replies(SOLVED_PASTE, thread) == []


async def test_a_forum_post_with_its_error_in_the_title_is_answered(bot, fake):
    await bot.start()
    opening = await bot.after(fake.post_in_forum(header_error("snappy-c.h").split("\n")[0], "What now?"))
    assert "libsnappy-dev" in fake.replies_to(opening)[0]["content"]


async def test_the_caps_hold_across_a_restart_and_spare_those_who_ask(bot):
    caps = {"answers_per_person_per_hour": 1, "answers_per_channel_per_hour": 2}
    await bot.start(caps)
    assert len(await bot.replies(SOLVED_PASTE)) == 1
    await bot.restart(caps)
    assert await bot.replies(SOLVED_HEADER_PASTE) == []
    assert len(await bot.replies(SOLVED_PASTE, HELP, BOB)) == 1
    assert await bot.replies(SOLVED_PASTE, HELP, MOD) == []
    assert [reason for decision, reason in bot.decisions if decision == "quiet"] == ["person cap", "channel cap"]
    assert FIX in (await bot.asked(SOLVED_PASTE, HELP))["content"]


async def test_shadow_mode_writes_to_the_moderators_instead(bot, fake):
    await bot.start(shadow=True, moderator_channel=MODERATORS)
    message = await bot.after(fake.say(SOLVED_PASTE))
    (shadow,) = fake.sent
    assert shadow["channel_id"] == MODERATORS
    assert FIX in shadow["content"]
    assert f"/{HELP}/{message['id']}" in shadow["content"]
    assert FIX in (await bot.asked(SOLVED_PASTE, HELP, BOB))["content"]


async def test_shadow_mode_carries_nothing_out_of_a_private_channel(bot, fake):
    await bot.start(shadow=True, moderator_channel=MODERATORS, watch_channels=[STAFF], answers={"caution": 0.05})
    paste = header_error("vault-key.h")
    bot.add(make_thread(9, "Vault", paste, "Fetch it from the safe.", accepted=2, audience=f"discord:{STAFF}"))
    await bot.replies(paste, STAFF)
    await bot.replies(SOLVED_PASTE, STAFF)
    learned, public = (sent["content"] for sent in fake.sent_in(MODERATORS))
    assert "vault" not in learned.lower() and "safe" not in learned
    assert FIX in public and "plugins" not in public


@pytest.mark.parametrize(("prefix", "replies_before"), [("", 0), (MENTION, 1)])
async def test_an_edit_that_adds_the_log_is_answered_once(bot, fake, prefix, replies_before):
    await bot.start()
    message = await bot.after(fake.say(f"{prefix} my build is broken"))
    await bot.after(fake.edit(message, f"{prefix} my build is very broken"))
    assert len(fake.replies_to(message)) == replies_before
    await bot.after(fake.edit(message, f"{prefix} my build is broken\n{SOLVED_PASTE}"))
    await bot.restart()
    await bot.after(fake.edit(message, f"{prefix} it is broken\n{SOLVED_HEADER_PASTE}"))
    assert len(fake.replies_to(message)) == replies_before + 1
    assert FIX in fake.replies_to(message)[-1]["content"]


async def test_an_edit_that_adds_the_lines_above_a_wrapper_is_answered(bot, fake):
    await bot.start()
    message = await bot.after(fake.say(f"{MENTION} {WRAPPER_PASTE}"))
    await bot.after(fake.edit(message, f"{MENTION} {SOLVED_PASTE}"))
    assert [FIX in reply["content"] for reply in fake.replies_to(message)] == [False, True]


async def test_an_edit_of_an_old_message_is_left_alone(bot, fake):
    await bot.start()
    await bot.after(fake.edit(fake.add_message("broken", id=fake.new_id(days_ago=30)), SOLVED_PASTE))
    assert fake.sent == []
    assert bot.decisions == [("quiet", "old message")]
