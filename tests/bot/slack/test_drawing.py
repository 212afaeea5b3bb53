"""Whatever an archive holds is drawn within Slack's limits, as written, and pings nobody."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.chat.model import Button, Response
from bot.replies import list_reply, reply_to
from bot.slack.drawing import draw
from index.results import Answer, Match
from knowledge.errors import read_errors
from knowledge.fixes import Fix
from tests.fakes.slack import GENERAL, MENTION
from tests.fakes.slack_limits import check_message, code_blocks, links, pings, shown
from tests.samples import SITE, SOLVED_PASTE, header_error, make_thread

PINGS = "<!channel> <!here> <!subteam^S1> <@U0BEN> @everyone <@&123>"
PIECES = [*PINGS.split(), "```", "\n```\n", "`", "\n", "\n\n", "&", "<", ">", "|", "*", "_", "😀", "\ud800", "\0", " "]
PIECES += ["std::vector<T>", f"[a]({SITE}/{'a' * 450})", f"{SITE}/a_(b) ", "[x](javascript:alert(1))", "[SOLVED]"]
fragments = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=12).map("".join)
texts = st.builds(lambda text, times: text * times, fragments, st.sampled_from([1, 1, 7, 400]))
addresses = st.none() | fragments | fragments.map(lambda path: f"{SITE}/{path}") | st.just(f"{SITE}/{'&' * 480}")


def solved(title, fix, url, author="ben"):
    fix = Fix(post_number=2, url=url, author=author, text=fix, kind="accepted")
    return Match(key="k", title=title, url=url, kind="thread", confidence=0.9, same_problem=0.9, fix=fix)


@settings(max_examples=200)
@given(texts, texts, texts, texts, addresses, st.sampled_from(["answer", "maybe", "none", "list"]))
@example("&" * 500, f"[a]({SITE}/{'a' * 480})" * 300, "😀" * 500, "", f"{SITE}/{'&' * 480}", "answer")
def test_any_reply_is_within_the_limits_and_pings_nobody(title, fix, error_text, author, url, verdict):
    match = solved(title, fix, url, author)
    error = replace(read_errors(SOLVED_PASTE)[0], text=error_text, message=error_text)
    if verdict == "list":
        reply = list_reply("Threads:", [match] * 5)
    else:
        suggestions = [match] * 3 if verdict == "maybe" else []
        answer = Answer(verdict=verdict, reason="", errors=[error], matches=[match], suggestions=suggestions)
        reply = reply_to(answer, forum=SITE)
    message = draw(Response(reply, (Button("This fixed it", "fixed:0", "primary"),)), "1.2")
    check_message(message)
    assert pings(message) == []
    if verdict == "answer":
        assert "Solved before: " in shown(message)
        assert "Accepted fix" in shown(message)


def test_the_fake_would_notice_a_ping_or_an_overlong_message():
    assert pings({"text": "<!channel>", "blocks": [{"type": "mrkdwn", "text": "@here"}]}) == ["<!channel>", "@here"]
    with pytest.raises(Exception, match="section text"):
        check_message({"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "x" * 3001}}]})


@pytest.fixture
def reply_for(slack, bot):
    """The bot's reply, through the real client, when the archive has this thread."""

    async def reply(title, fix, error=header_error("quill.h"), **fields):  # noqa: B008
        archive = bot.desk.answerer.archive
        archive.store.threads.put([make_thread(900, title, f"```\n{error}\n```", fix, accepted=2, **fields)])
        archive.update_index()
        await slack.say(f"{MENTION} {error}", GENERAL)
        await bot.settled()
        return slack.posts[0]

    return reply


@pytest.mark.parametrize("fix", ["word " * 400 + "x", "std::vector<T> " * 194], ids=["2001", "grows"])
async def test_a_long_fix_is_shortened_with_a_link(reply_for, fix):
    reply = await reply_for("Missing header", fix)
    assert fix[:200] in shown(reply)
    assert len(shown(reply)) < 1300
    assert "(shortened: read the whole post)" in shown(reply)
    assert links(reply)[1] == f"{SITE}/t/topic/900/2"


async def test_a_cut_inside_code_leaves_whole_lines_of_code(reply_for):
    commands = [f"sudo apt install libquill-part{number}-dev" for number in range(100)]
    reply = await reply_for("Missing header", "Run:\n```\n" + "\n".join(commands) + "\n```")
    kept = code_blocks(reply)[1].split("\n")
    assert 3 < len(kept) < 100
    assert kept == commands[: len(kept)]
    assert "```" not in shown(reply)


async def test_backticks_in_an_error_stay_inside_its_block(slack, bot):
    error = "lexer.c:1:1: error: stray '```' in program"
    await slack.say(MENTION, GENERAL, files=[slack.upload(error)])
    await bot.settled()
    assert code_blocks(slack.posts[0])[0] == error


async def test_markup_reads_as_written_and_links_work(reply_for):
    literal = "Use <b>std::map<int, T*></b> &amp; __cxa_throw, a*b*c or ~/x~ as in"
    reply = await reply_for("[SOLVED] a|b <c>", f"{literal} {SITE}/wiki/Font_(file)")
    assert literal in shown(reply)
    assert "Solved before: [SOLVED] a|b <c>" in shown(reply)
    assert f"{SITE}/wiki/Font_(file)" in links(reply)
    assert "[SOLVED] a|b &lt;c&gt;" in reply["text"]


async def test_nobody_is_pinged(reply_for):
    reply = await reply_for(PINGS, f"Install the headers. {PINGS}", f"a.c:1:1: error: quill is not set up {PINGS}")
    assert shown(reply).count(PINGS) == 3
    assert pings(reply) == []
