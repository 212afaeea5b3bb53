"""A maintainer's corrections reach the bots at once, and last."""

import asyncio
import html
import re

from msgspec.structs import replace

from bot.replay.saved_replay import lock_of
from knowledge.threads import Post
from tests.bot.web.serving import AS_MAINTAINER, add, change, paste_form
from tests.samples import FORUM, SOLVED_PASTE, UNKNOWN_PASTE, UNSOLVED_PASTE, WRAPPER_PASTE, link_error, make_thread

LINK_FAILS = FORUM[0]
NOTE = {"error": UNSOLVED_PASTE, "fix": "Close the other editor, then delete `cache.lock`.", "author": "ada"}


def fix_for(answerer, paste, key):
    return next(match.fix for match in answerer.ask(paste).matches if match.key == key)


async def test_a_fix_is_changed_rejected_and_restored(client, answerer):
    for post, expected in (("2", 2), ("none", None), ("undo", 4)):
        assert (await change(client, "/thread/fix", key=LINK_FAILS.key, post=post)).status == 200
        fix = fix_for(answerer, SOLVED_PASTE, LINK_FAILS.key)
        assert (fix and fix.post_number) == expected


async def test_corrections_survive_a_sync_and_a_rebuild(client, answerer, archive):
    await change(client, "/thread/fix", key=LINK_FAILS.key, post="2")
    await change(client, "/note", **NOTE)
    grown = replace(LINK_FAILS, posts=(*LINK_FAILS.posts, Post(number=6, body="Same here.")))
    archive.store.threads.put([grown, *FORUM[1:]], "https://forum.example.org")
    archive.indexer.rebuild()
    assert fix_for(answerer, SOLVED_PASTE, LINK_FAILS.key).post_number == 2
    assert answerer.ask(UNSOLVED_PASTE).matches[0].fix.text == NOTE["fix"]


async def test_a_written_fix_answers_at_once_and_can_be_edited_and_deleted(client, answerer):
    assert answerer.ask(UNSOLVED_PASTE).verdict != "answer"
    key = (await change(client, "/note", **NOTE)).url.query["key"]
    answer = answerer.ask(f"Starting the editor\n{UNSOLVED_PASTE}")
    assert (answer.verdict, answer.matches[0].kind, answer.matches[0].fix.author) == ("answer", "note", "ada")

    form = await (await client.get("/note", params={"key": key}, headers=AS_MAINTAINER)).text()
    assert f">{UNSOLVED_PASTE}</textarea>" in form
    moved = (await change(client, "/note", key=key, error=UNKNOWN_PASTE, fix="Clone it.")).url.query["key"]
    assert answerer.ask(UNSOLVED_PASTE).verdict != "answer"
    assert answerer.ask(UNKNOWN_PASTE).matches[0].fix.text == "Clone it."

    await change(client, "/note/delete", key=moved)
    assert answerer.ask(UNKNOWN_PASTE).verdict != "answer"
    assert (await change(client, "/note", **NOTE)).url.query["key"] == key


async def test_a_fix_that_nobody_could_be_offered_comes_back_with_its_text(client, archive):
    before = archive.store.threads.revision
    archive.store.threads.forget_author("gone")
    for fields, cause in (
        ({"error": "It is slow."}, "No error can be read"),
        ({"error": WRAPPER_PASTE}, "lines above it"),
        ({"author": "gone"}, "seenit forget"),
    ):
        response = await change(client, "/note", **NOTE | fields)
        page = await response.text()
        assert response.status == 422 and cause in page and "Close the other editor" in page
    assert archive.store.threads.revision == before


async def test_only_what_exists_is_changed_and_only_a_note_is_deleted(client, archive):
    before = archive.store.threads.revision
    for path, form, status in (
        ("/thread/fix", {"key": LINK_FAILS.key, "post": "99"}, 404),
        ("/thread/fix", {"key": LINK_FAILS.key, "post": "9" * 30}, 400),
        ("/thread/fix", {"key": "nothing", "post": "1"}, 404),
        ("/thread/fix", {"key": "id:builtin/ld-math-library", "post": "none"}, 400),
        ("/note/delete", {"key": LINK_FAILS.key}, 404),
        ("/replay/judge", {"question": "nothing", "answer": LINK_FAILS.key, "judgement": "right"}, 404),
    ):
        assert (await change(client, path, **form)).status == status, form
    assert archive.store.threads.revision == before
    await change(client, "/note", **NOTE, key=LINK_FAILS.key)
    assert archive.store.threads.get(LINK_FAILS.key) == LINK_FAILS


async def test_the_page_runs_the_replay_in_another_process(client, archive):
    add(archive, make_thread(850, "Plugins fail", f"```\n{link_error('dlopen', 'plugins')}\n```", "Any news?"))
    assert "A replay is running" in await (await change(client, "/replay/run")).text()
    async with asyncio.timeout(120):
        while "A replay is running" in (page := await (await client.get("/replay")).text()):  # noqa: ASYNC110
            await asyncio.sleep(1.1)
    assert "Plugins fail" in page and "-ldl" in page


async def test_with_nothing_imported_the_replay_says_to_import(client, archive):
    archive.store.threads.remove(thread.key for thread in FORUM)
    page = await (await change(client, "/replay/run")).text()
    assert "seenit import" in page and "failed" not in page and "is running" not in page


async def test_the_page_knows_of_a_replay_in_a_terminal(client, home):
    with lock_of(home):
        assert "A replay is running" in await (await client.get("/replay")).text()
    assert "A replay is running" not in await (await client.get("/replay")).text()


async def test_writing_a_fix_starts_from_enough_text_to_mean_that_error(client, archive):
    """The line that the report shows for this error means nothing without the heading above it."""
    message = "  The quorum ledger was switched off for this kind of\n  target."
    log = f"-- Found ZLIB: yes\nCMake Error at CMakeLists.txt:7 (message):\n{message}\n\n\n-- Found PNG: yes"
    add(archive, *(make_thread(number, "No build", f"It stops:\n```\n{log}\n```") for number in (880, 881)))

    async def unfixed():
        return (await (await client.get("/api/report")).json())["unfixed"]

    async def prefilled(page):
        link = html.unescape(re.search(r'href="(/note\?[^"]+)"', await page.text())[1])
        form = await (await client.get(link, headers=AS_MAINTAINER)).text()
        return html.unescape(re.search(r'<textarea id="error"[^>]*>(.*?)</textarea>', form, re.DOTALL)[1])

    (row,) = await unfixed()
    assert "CMake Error" not in row["error"]
    error = await prefilled(await client.get("/report"))
    assert error == await prefilled(await client.post("/", data=paste_form(log), headers=AS_MAINTAINER))
    assert "Found" not in error
    await change(client, "/note", error=error, fix="Configure with `-DLEDGER=ON`.")
    assert await unfixed() == []
    assert (await client.get("/note?cause=gone", headers=AS_MAINTAINER)).status == 404
