"""Faults that other chat bots have shipped."""

import pytest

from tests.bot.discord.running import FIX, THREAD_URL
from tests.fakes.discord import MENTION
from tests.fakes.discord_markdown import seen
from tests.fakes.discord_world import ADA, GENERAL, HELP, HISTORY, OTHER_BOT, SEND, STAFF, STRANGER
from tests.samples import SOLVED_PASTE, header_error, make_thread
from tests.waiting import until

PASTE = header_error("quokka/pouch.h")


async def reply_quoting(bot, fix, title="Pouch", **fields):
    await bot.start(answers={"caution": 0.05})  # These are tests of drawing, and their fixes are nonsense.
    bot.add(make_thread(7, title, f"```\n{PASTE}\n```", fix, accepted=2, **fields))
    return (await bot.asked(PASTE))["content"]


@pytest.mark.parametrize("prefix", ["", MENTION])
async def test_a_message_delivered_again_gets_one_reply(bot, fake, prefix):
    await bot.start()
    with bot.searches_held() as begun:
        message = await fake.say(f"{prefix} {SOLVED_PASTE}")
        await until(lambda: begun)
        await fake.deliver(message)
        await fake.gateway.delivered()
    await bot.after(fake.deliver(message))
    await bot.restart()
    await bot.after(fake.deliver(message))
    assert len(fake.sent) == 1
    assert bot.decisions.count(("quiet", "duplicate")) == 3
    assert len(bot.rows("SELECT * FROM questions")) == 1


async def test_a_command_delivered_twice_gets_one_reply(bot, fake):
    await bot.start()
    assert len((await bot.after(fake.command("error", text=SOLVED_PASTE, deliveries=2))).replies) == 1


async def test_a_mention_in_a_watched_channel_gets_one_reply(bot):
    await bot.start()
    assert len(await bot.replies(f"{MENTION} {SOLVED_PASTE}", HELP)) == 1


async def test_link_previews_and_unchanged_edits_are_no_questions(bot, fake):
    await bot.start()
    earlier = fake.add_message(f"{MENTION} {SOLVED_PASTE}")
    message = await bot.after(fake.say(f"{MENTION} what is https://example.org?"))
    for previewed in (earlier, message, fake.sent[0]):
        previewed["embeds"] = [{"type": "link", "description": SOLVED_PASTE}]
        await fake.deliver(previewed, "MESSAGE_UPDATE")
    await bot.after(fake.edit(message, message["content"]))
    assert len(fake.sent) == 1


async def test_bots_and_webhooks_get_no_reply(bot, fake):
    await bot.start()
    (own,) = await bot.replies(SOLVED_PASTE)
    await fake.say(f"{MENTION} {own['content']}", author=OTHER_BOT)
    await bot.after(fake.say(f"{MENTION} {own['content']}", author="700000000000000001", webhook_id="1"))
    assert fake.sent == [own]
    assert bot.decisions == [("replied", "unprompted")]


async def test_a_broadcast_is_no_mention(bot):
    await bot.start()
    assert await bot.replies("@everyone the build is broken") == []
    assert await bot.replies(f"@everyone {SOLVED_PASTE}", GENERAL) == []


@pytest.mark.parametrize("fix", [("Set the flag " * 200)[:2001], "std::vector<T>" * 207], ids=["long", "grows"])
async def test_a_long_fix_is_shortened_with_a_link(bot, fix):
    shown = seen(await reply_quoting(bot, fix))
    assert fix[:200] in shown.text
    assert "(shortened: read the whole post)" in shown.text
    assert "https://forum.example.org/t/topic/7/2" in shown.links


async def test_a_cut_inside_a_code_block_keeps_whole_lines_and_balanced_fences(bot):
    commands = [f"rm -rf /opt/build/cache/part-{number}" for number in range(200)]
    shown = seen(await reply_quoting(bot, "Run:\n```sh\n" + "\n".join(commands) + "\n```"))
    assert shown.stray == []
    assert set(shown.code[1].split("\n")) - {"…"} < set(commands)


async def test_backticks_in_an_error_line_stay_inside_their_block(bot, fake):
    error, command = "doc.c:3:1: error: stray ``` in quokka_pouch", "sed -i 's/```//' doc.c"
    await bot.start()
    bot.add(make_thread(7, "Pouch", f"````\n{error}\n````", f"Delete them:\n````\n{command}\n````", accepted=2))
    shown = seen((await bot.asked("", files=[fake.attachment("build.log", error)]))["content"])
    assert shown.code[0].endswith("in quokka_pouch")
    assert (shown.code[1:], shown.stray) == ([command], [])


async def test_the_plain_content_has_title_and_link(bot):
    await bot.start()
    assert f"[Link fails](<{THREAD_URL}>)" in (await bot.asked(SOLVED_PASTE))["content"]


async def test_markup_reads_as_written(bot):
    fix = "Use <b>a*b*c</b> &amp; __cxa_throw || ~~x~~, see [the page](https://example.org/wiki/Make_(software))."
    shown = seen(await reply_quoting(bot, fix, "[SOLVED] a](b) std::id::id", url="https://example.org/t_(7)"))
    assert "Use <b>a*b*c</b> &amp; __cxa_throw || ~~x~~, see the page (example.org)." in shown.text
    assert "[SOLVED] a](b) std::id::id" in shown.text
    assert {"https://example.org/wiki/Make_%28software%29", "https://example.org/t_%287%29"} < set(shown.links)
    assert shown.stray == []


async def test_nobody_is_pinged(bot, fake):
    pings = "@everyone @here <@&123> <@456> <!channel>"
    error = f"pouch.c:1:1: error: quokka broke for {pings}"
    await bot.start()
    bot.add(make_thread(7, pings, f"```\n{error}\n```", f"Tell {pings}", accepted=2))
    shown = seen((await bot.asked("", files=[fake.attachment("build.log", error)]))["content"])
    assert shown.text.count(pings) == 3
    assert shown.mentions == []


async def test_a_staff_only_thread_is_not_shown_in_public(bot):
    content = await reply_quoting(bot, "Fetch it from the safe.", "Vault", audience=f"discord:{STAFF}")
    assert not any(secret in content for secret in ("Vault", "safe", "topic/7"))
    assert "safe" in (await bot.asked(PASTE, STAFF))["content"]


async def test_a_forum_post_is_answered_after_its_first_message(bot, fake):
    await bot.start()
    thread = await bot.after(fake.open_thread(SOLVED_PASTE.split("\n")[1]))
    assert (fake.sent, bot.decisions) == ([], [])
    assert len(await bot.replies(SOLVED_PASTE, thread, id=thread)) == 1


async def test_a_thread_that_the_bot_has_not_heard_of_is_looked_up(bot, fake):
    await bot.start()
    assert len(await bot.replies(SOLVED_PASTE, fake.add_thread(HELP, "Reopened"))) == 1


async def test_heartbeats_and_acknowledgements_go_on_while_searches_block(bot, fake):
    fake.gateway.heartbeat_interval = 50
    await bot.start()
    with bot.searches_held() as begun:
        commands = [await fake.command("error", text=SOLVED_PASTE) for _ in range(12)]
        await until(lambda: begun and all(command.ack for command in commands))
        beats = fake.gateway.heartbeats
        status = await fake.command("status")
        await until(lambda: status.replies and fake.gateway.heartbeats > beats + 2)
        assert not any(command.replies for command in commands)
    await bot.settle()
    assert all(FIX in command.text for command in commands)


async def test_a_command_is_acknowledged_before_its_search_starts(bot, fake):
    await bot.start()
    fake.rest.mishap(429, "/callback", retry_after=0.3)
    with bot.searches_held() as begun:
        command = await fake.command("error", text=SOLVED_PASTE)
        await until(lambda: begun)
        assert command.ack == {"type": 5, "data": {"flags": 64}}


async def test_huge_and_odd_input_is_answered(bot, fake):
    await bot.start()
    huge = "[ 12%] Building C object src/CMakeFiles/app.dir/filler.c.o\n" * 88_000 + SOLVED_PASTE
    assert FIX in (await bot.asked("", files=[fake.attachment("huge.log", huge)]))["content"]
    one_line = "a.c:1:1: error: no match for " + "std::vector<" * 17_000
    assert "no match for" in (await bot.asked("", files=[fake.attachment("line.log", one_line)]))["content"]
    assert seen((await bot.asked("`" * 4000))["content"]).stray == []


async def test_where_sending_is_forbidden_the_log_has_the_remedy_and_an_asker_is_told(bot, fake):
    fake.deny(HELP, SEND)
    await bot.start()
    await bot.replies(SOLVED_PASTE)
    assert fake.sent == []
    assert "Give the bot View Channel, Send Messages" in bot.complaints
    await bot.replies(f"{MENTION} {SOLVED_PASTE}")
    (told,) = fake.sent_in(fake.direct_channel(ADA))
    assert "Missing Permissions" in told["content"]
    fake.closed_to_direct_messages.add(ADA)
    await bot.replies(f"{MENTION} {SOLVED_PASTE}")
    assert "takes no direct messages" in bot.complaints


async def test_without_the_history_permission_the_answer_is_a_plain_message(bot, fake):
    fake.deny(HELP, HISTORY)
    await bot.start()
    await bot.replies(SOLVED_PASTE)
    assert FIX in fake.sent_in(HELP)[0]["content"]


async def test_an_unreadable_index_is_logged_and_an_asker_is_told(bot, fake, home):
    await bot.start()
    home.index_folder.rename(home.path / "moved")
    home.index_folder.write_text("a file where the folder should be")
    await bot.restart()
    assert await bot.replies(SOLVED_PASTE) == []
    told = [(await bot.asked(SOLVED_PASTE))["content"], (await bot.after(fake.command("error", text="why"))).text]
    assert all("tell whoever runs me" in text and str(home.path) not in text for text in told)
    assert "seenit doctor" in bot.complaints


async def test_a_command_that_outlasts_its_token_is_logged_with_the_remedy(bot, fake):
    await bot.start()
    with bot.searches_held() as begun:
        command = await fake.command("error", text=SOLVED_PASTE)
        await until(lambda: begun)
        command.sent_at -= 1000
    await bot.settle()
    assert "more than 15 minutes ago" in bot.complaints


async def test_someone_who_has_left_cannot_be_told(bot, fake):
    await bot.start()
    fake.deny(HELP, SEND)
    await bot.replies(f"{MENTION} {SOLVED_PASTE}", HELP, STRANGER)
    assert "shares no server with the bot" in bot.complaints
