"""Notes are never lost, replaced or published without the maintainer knowing."""

import re
import threading
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from knowledge.notes.editing import version_of
from knowledge.store.note_history import Notes
from tests.bot.reports.chat import ask_in_chat
from tests.bot.web.serving import AS_MAINTAINER, READ_TOKEN, add, change, text_of
from tests.samples import UNKNOWN_PASTE, UNSOLVED_PASTE, make_thread

FIRST, SECOND = "Close the other editor.", "Delete the lock file."


async def save(client, **form):
    return (await change(client, "/note", **{"error": UNSOLVED_PASTE, "fix": FIRST} | form)).url.query["key"]


def fixes_in(archive):
    return sorted(note.posts[1].body for note in Notes(archive.store.database).all())


def hidden(page, name):
    return re.search(rf'name="{name}" value="([^"]*)"', page)[1]


async def test_a_second_note_for_an_error_replaces_the_first_only_on_request(client, archive):
    key = await save(client)
    assert await save(client) == key
    refused = await change(client, "/note", error=f"12:01:07 {UNSOLVED_PASTE}", fix=SECOND)
    page = await refused.text()
    assert refused.status == 409 and FIRST in page and f">{SECOND}</textarea>" in page
    assert fixes_in(archive) == [FIRST]
    await save(client, fix=SECOND, replace=hidden(page, "replace"))
    assert fixes_in(archive) == [SECOND]

    undoing = {"id": hidden(await text_of(client, "/notes"), "id")}
    asked = await change(client, "/note/restore", **undoing)
    assert asked.status == 409 and fixes_in(archive) == [SECOND]
    await change(client, "/note/restore", **undoing, replace=hidden(await asked.text(), "replace"))
    assert fixes_in(archive) == [FIRST]


async def test_editing_the_error_into_another_notes_loses_neither(client, archive):
    await save(client)
    other = await save(client, error=UNKNOWN_PASTE, fix=SECOND)
    assert (await change(client, "/note", key=other, error=UNSOLVED_PASTE, fix=SECOND)).status == 409
    assert fixes_in(archive) == [FIRST, SECOND]


async def test_an_edit_from_a_stale_tab_is_held_back(client, archive):
    key = await save(client)
    opened = {"key": key, "version": hidden(await text_of(client, f"/note?key={key}"), "version")}
    await save(client, **opened, fix=SECOND)
    stale = await change(client, "/note", **opened, error=UNSOLVED_PASTE, fix="Reboot.")
    assert stale.status == 409 and "changed after you opened it" in await stale.text()
    assert fixes_in(archive) == [SECOND]


async def test_a_note_under_an_older_releases_key_is_still_its_errors_one_note(client, archive):
    note = archive.store.threads.get(await save(client))
    archive.store.threads.remove([note.key])
    old = replace(note, id="note/0123456789ab")
    archive.store.threads.put([old], "web")
    assert (await change(client, "/note", error=UNSOLVED_PASTE, fix=SECOND)).status == 409
    assert await save(client, key=old.key, version=version_of(old), fix=SECOND) == old.key
    assert (await client.get("/report/0123456789ab")).status == 200


async def test_a_deleted_note_is_for_maintainers_and_goes_when_its_author_is_forgotten(client, archive, seenit, home):
    await change(client, "/note/delete", key=await save(client, author="ada"))
    assert FIRST in await text_of(client, "/notes") and FIRST not in await text_of(client, "/notes", {})
    assert seenit("forget", "--author", "ada").exit_code == 0
    assert FIRST not in await text_of(client, "/notes")
    assert archive.store.database.rows("SELECT * FROM deleted_notes") == []
    assert (await change(client, "/note/restore", id="1")).status == 404


@contextmanager
def another_writer(archive):
    taken, finished = threading.Event(), threading.Event()

    def write():
        with archive.indexer.writing():
            taken.set()
            finished.wait()

    writer = threading.Thread(target=write)
    writer.start()
    taken.wait()
    try:
        yield
    finally:
        finished.set()
        writer.join()


async def test_a_change_is_called_waiting_while_another_writer_holds_the_index(client, archive):
    with another_writer(archive):
        path = f"/thread?key={await save(client)}"
        for page in (await text_of(client, path), await text_of(client, "/notes")):
            assert "Saved, and waiting" in page and "The bots offer this fix" not in page
    archive.indexer.update()
    assert "The bots offer this fix" in await text_of(client, path)


@pytest.mark.parametrize("source", ["thread", "chat"])
async def test_a_form_filled_from_a_private_channel_says_so_and_needs_consent(client, archive, source):
    error = "RuntimeError: embargoed firmware refused the handshake"
    if source == "thread":
        add(archive, *(make_thread(n, "Port", f"```\n{error}\n```", audience="slack:C9") for n in (1, 2)))
    for _ in range(2 * (source == "chat")):
        ask_in_chat(archive, error, audience="maintainers")
    assert (await (await client.get("/api/report")).json())["recurring"] == []
    (row,) = (await (await client.get("/api/report", headers=AS_MAINTAINER)).json())["recurring"]
    form = await text_of(client, f"/note?cause={row['id']}")
    assert "filled in from a private channel" in form and error in form
    fields = {"error": error, "fix": FIRST, "private": hidden(form, "private")}
    assert (await change(client, "/note", **fields)).status == 422 and fixes_in(archive) == []
    assert (await change(client, "/note", **fields, publish="true")).status == 200


async def test_a_public_wording_is_preferred_to_a_shorter_private_one(client, archive):
    error = "{}.c:3:10: fatal error: pouch.h: No such file or directory"
    public = make_thread(1, "Port", f"```\n{error.format('a_long_public_name')}\n```")
    add(archive, public, make_thread(2, "Port", f"```\n{error.format('embargoed')}\n```", audience="slack:C9"))
    (row,) = (await (await client.get("/api/report", headers=AS_MAINTAINER)).json())["recurring"]
    form = await text_of(client, f"/note?cause={row['id']}")
    assert "a_long_public_name" in form and "embargoed" not in form and "private channel" not in form


async def test_a_draft_outlasts_a_wrong_token_and_the_read_token(tokens_set, client):
    page = await (await client.post("/note", data={"error": UNSOLVED_PASTE, "fix": FIRST})).text()
    draft = hidden(page, "draft").replace("&#34;", '"')
    for token in ("wrong", READ_TOKEN):
        again = await client.post("/sign-in", data={"token": token, "draft": draft})
        assert again.status == 403 and FIRST in await again.text()


async def test_a_page_past_the_last_shows_the_last(client):
    await change(client, "/note", error=UNSOLVED_PASTE, fix=FIRST)
    page = await text_of(client, "/notes?page=9")
    assert FIRST in page and "none yet" not in page
