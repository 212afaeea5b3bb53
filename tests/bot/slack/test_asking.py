"""When the bot speaks in a channel, and when it keeps quiet."""

import pytest

from tests.fakes.slack import ADA, BEN, DIRECT, GENERAL, HELP, MENTION, MODERATORS, FakeSlack
from tests.fakes.slack_limits import buttons, code_blocks, links, shown
from tests.samples import SITE, SOLVED_HEADER_PASTE, SOLVED_PASTE, UNKNOWN_PASTE, UNSOLVED_PASTE, WRAPPER_PASTE

FIX = "Add -ldl after the objects."


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_a_mention_gets_the_error_the_thread_and_the_fix(slack, start, mode):
    bot = await start(mode=mode)
    question = await slack.say(f"{MENTION} help!\n```{SOLVED_PASTE}```", GENERAL)
    await bot.settled()

    (reply,) = slack.posts
    assert (reply["channel"], reply["thread_ts"]) == (GENERAL, question["ts"])
    assert "undefined reference to `dlopen'" in code_blocks(reply)[0]
    assert f"Solved before: Link fails\n{FIX}\nAccepted fix by helper812, 13 Mar 2024" in shown(reply)
    assert links(reply) == [f"{SITE}/t/topic/812", f"{SITE}/t/topic/812/4"]
    assert list(buttons(reply)) == ["This fixed it", "Still fails", "Not my problem", "More matches"]
    assert reply["unfurl_links"] is False


async def test_the_text_without_blocks_has_title_and_link(slack, bot):
    await slack.say(SOLVED_PASTE)
    await bot.settled()
    assert f"Link fails ( {SITE}/t/topic/812 )" in slack.posts[0]["text"]


async def test_a_listed_channel_is_answered_unprompted_and_others_wait_to_be_asked(slack, bot):
    await slack.say(SOLVED_PASTE, GENERAL)
    question = await slack.say(SOLVED_PASTE, HELP)
    await bot.settled()
    assert [reply["thread_ts"] for reply in slack.posts] == [question["ts"]]


async def test_unprompted_it_speaks_only_when_it_is_sure(slack, bot):
    for text in (UNKNOWN_PASTE, UNSOLVED_PASTE, "Good morning", "How do I feed a quokka?"):
        await slack.say(text)
    await bot.settled()
    assert slack.posts == slack.whispers == []


async def test_a_problem_is_answered_once_in_a_thread(slack, bot):
    question = await slack.say(SOLVED_PASTE)
    await bot.settled()
    await slack.say(f"Same here:\n{SOLVED_PASTE}", user=BEN, thread=question)
    await slack.say(SOLVED_HEADER_PASTE, user=BEN, thread=question, subtype="thread_broadcast")
    await bot.settled()
    assert [links(reply)[0] for reply in slack.posts] == [f"{SITE}/t/topic/812", f"{SITE}/t/topic/815"]
    assert {reply["thread_ts"] for reply in slack.posts} == {question["ts"]}


async def test_rate_caps_hold_back_unprompted_answers_but_never_a_mention(slack, start):
    bot = await start(chat={"answers_per_person_per_hour": 1, "answers_per_channel_per_hour": 2})
    questions = []
    for user, text in ((ADA, ""), (ADA, ""), (BEN, ""), ("U0THIRD", ""), (ADA, MENTION)):
        questions.append((await slack.say(f"{text} {SOLVED_PASTE}", user=user))["ts"])
        await bot.settled()
    assert [reply["thread_ts"] for reply in slack.posts] == questions[::2]


async def test_shadow_mode_writes_to_the_moderators_instead(slack, start):
    bot = await start(shadow=True, moderator_channel=MODERATORS)
    question = await slack.say(SOLVED_PASTE)
    await bot.settled()
    (post,) = slack.posts
    assert post["channel"] == MODERATORS
    assert FIX in shown(post)
    assert links(post)[0] == f"https://example.slack.com/archives/{HELP}/p{question['ts'].replace('.', '')}"


async def test_a_direct_message_is_answered_in_line(slack, bot):
    await slack.say(SOLVED_PASTE, DIRECT)
    await bot.settled()
    (reply,) = slack.posts
    assert FIX in shown(reply)
    assert "thread_ts" not in reply


async def test_a_mention_always_gets_a_response(slack, start):
    bot = await start(chat={"new_topic_url": SITE})
    for text in (MENTION, f"{MENTION} {UNKNOWN_PASTE}"):
        await slack.say(text, GENERAL)
        await bot.settled()
    help_, no_fix = slack.posts
    assert "/seenit search" in shown(help_)
    assert "quorum%20ledger" in buttons(no_fix)["Ask on the forum"]["url"]

    await slack.click(no_fix, "Ask on the forum")
    await bot.settled()
    assert slack.whispers == []


async def test_each_verdict_says_what_is_true(slack, bot):
    screenshot = slack.upload(b"", "screen.png", mimetype="image/png")
    for text, files in ((UNSOLVED_PASTE, []), (WRAPPER_PASTE, []), ("", [screenshot])):
        await slack.say(f"{MENTION} {text}", GENERAL, files=files)
        await bot.settled()
    unsolved, wrapper, picture = map(shown, slack.posts)
    assert "reported before, with no fix yet" in unsolved
    assert "lines above" in wrapper
    assert "Send it again as a PNG" in picture


async def test_thanks_under_an_answered_log_do_not_bring_the_fix_again(slack, bot):
    log = await slack.say(SOLVED_PASTE)
    await bot.settled()
    await slack.say(f"Thanks {MENTION}, that worked!", thread=log)
    await bot.settled()
    assert [shown(post) for post in slack.posts[1:]] == ["Glad it works. That counts as a vote for this fix."]


async def test_a_mention_under_a_log_means_the_latest_log_above_it(slack, bot):
    question = slack.write(SOLVED_HEADER_PASTE, GENERAL)
    slack.write(f"Now I get\n{SOLVED_PASTE}", GENERAL, thread=question)
    slack.write("Odd.", GENERAL, BEN, thread=question)
    await slack.say(f"{MENTION} seen this?", GENERAL, BEN, thread=question)
    await bot.settled()
    (reply,) = slack.posts
    assert FIX in shown(reply)
    assert reply["thread_ts"] == question["ts"]


async def test_a_mention_with_its_own_log_means_that_log(slack, bot):
    question = slack.write(SOLVED_HEADER_PASTE, GENERAL)
    await slack.say(f"{MENTION} {SOLVED_PASTE}", GENERAL, BEN, thread=question)
    await bot.settled()
    assert FIX in shown(slack.posts[0])
    assert slack.calls["conversations.replies"] == 0


async def test_a_mention_under_a_build_bots_report_reads_its_attachment(slack, bot):
    report = slack.write("Build failed", GENERAL, None, bot_id="B0CI", attachments=[{"text": SOLVED_PASTE}])
    await slack.say(MENTION, GENERAL, thread=report)
    await bot.settled()
    assert FIX in shown(slack.posts[0])


async def test_an_edit_that_adds_the_log_is_answered_once(slack, bot):
    question = await slack.say("My build fails")
    await bot.settled()
    for text in (f"My build fails\n{SOLVED_PASTE}", f"My build fails on Debian\n{SOLVED_PASTE}"):
        await slack.edit(question, text)
        await bot.settled()
    assert [reply["thread_ts"] for reply in slack.posts] == [question["ts"]]


async def test_an_edit_is_answered_when_app_mention_brings_it_first(slack, bot):
    question = await slack.say(MENTION, GENERAL)
    await bot.settled()
    await slack.event(question | {"type": "app_mention", "text": f"{MENTION} {SOLVED_PASTE}", "edited": {"ts": "1"}})
    await bot.settled()
    await slack.edit(question, f"{MENTION} {SOLVED_PASTE}")
    await bot.settled()
    assert [FIX in shown(reply) for reply in slack.posts] == [False, True]


async def test_a_forwarded_message_is_read_but_a_link_preview_is_not(slack, bot):
    forward = await slack.say("", attachments=[{"is_share": True, "text": SOLVED_PASTE}])
    await slack.say(
        "https://example.org/log", attachments=[{"from_url": "https://example.org/log", "text": SOLVED_HEADER_PASTE}]
    )
    await bot.settled()
    assert [reply["thread_ts"] for reply in slack.posts] == [forward["ts"]]


async def test_an_unlisted_workspace_is_not_served(slack, start, caplog):
    bot = await start(workspaces=["T0OTHER"])
    await slack.say(f"{MENTION} {SOLVED_PASTE}")
    await slack.command(SOLVED_PASTE)
    await bot.settled()
    assert slack.posts == []
    assert ["not set up for this community" in shown(whisper) for whisper in slack.whispers] == [True]
    assert 'workspaces = ["T0TEAM"]' in caplog.text


@pytest.mark.parametrize("name", ["message.txt", "build.log", "Untitled"])
@pytest.mark.parametrize("mimetype", ["text/plain", None])
async def test_a_log_in_a_file_is_read(slack, bot, name, mimetype):
    await slack.say("", files=[slack.upload(SOLVED_PASTE, name, mimetype=mimetype)])
    await bot.settled()
    assert FIX in shown(slack.posts[0])


async def test_a_file_reads_the_same_however_it_was_saved_or_sent(slack, bot):
    from_powershell = slack.upload(SOLVED_PASTE.replace("\n", "\r\n").encode("utf-16"))
    stub = {"id": slack.upload(SOLVED_PASTE)["id"], "file_access": "check_file_info"}
    await slack.say("", files=[from_powershell])
    await slack.say("", files=[stub])
    await slack.say("", attachments=[{"is_share": True, "files": [slack.upload(SOLVED_PASTE)]}])
    await bot.settled()
    assert len(slack.posts) == 3
    assert len({shown(reply) for reply in slack.posts}) == 1


async def test_nothing_is_fetched_from_another_host_or_from_a_url_in_the_text(slack, bot):
    async with FakeSlack() as other:
        await slack.say(MENTION, files=[other.upload(SOLVED_PASTE)])
        await slack.say(MENTION, files=[slack.upload(SOLVED_PASTE, is_external=True)])
        await slack.say(f"{MENTION} {slack.upload(SOLVED_PASTE)['url_private']}")
        await bot.settled()
    assert other.downloads == slack.downloads == []
    assert [FIX in shown(reply) for reply in slack.posts] == [False] * 3


async def test_a_file_past_the_cap_is_refused_whatever_size_it_claims(slack, start):
    bot = await start(chat={"max_file_mb": 1})
    log = SOLVED_PASTE + "\n" * (1 << 20)
    honest, understated = slack.upload(log), slack.upload(log, size=10)
    for file in (honest, understated):
        await slack.say(MENTION, files=[file])
        await bot.settled()
    assert slack.downloads == [understated["id"]]
    assert "up to 1 MB" in shown(slack.posts[0])
    assert "could not fetch" in shown(slack.posts[1])


async def test_slacks_sign_in_page_is_not_taken_for_the_log(slack, start, caplog):
    slack.scopes.remove("files:read")
    bot = await start()
    await slack.say(MENTION, files=[slack.upload(SOLVED_PASTE)])
    await bot.settled()
    assert "build.log: the app needs the scope files:read" in shown(slack.posts[0])
    assert "needs the scope files:read" in caplog.text


async def test_no_message_text_is_kept_or_logged(slack, bot, home, caplog):
    caplog.set_level("DEBUG")
    await slack.say(f"{MENTION} my employer is Zyxwv Ltd\n{SOLVED_PASTE}")
    await bot.settled()
    kept = b"".join(file.read_bytes() for file in home.path.glob("store.sqlite*"))
    assert b"plugins.c" in kept
    assert b"Zyxwv" not in kept
    assert "Zyxwv" not in caplog.text
    assert "made-up" not in caplog.text
