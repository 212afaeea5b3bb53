"""An approval covers the words that were approved, whatever the source."""

import pytest
from msgspec.structs import replace

from knowledge.fixes.resolving import resolve
from knowledge.notes.editing import copy_of, make_note, save_note
from knowledge.sources.files.jsonl import from_record, to_record
from knowledge.store import Store
from knowledge.store.note_history import Notes
from tests.samples import SITE, header_error, make_thread

ERROR, CURE = header_error("pouch.h"), "You need to install the headers: `apt install libpouch-dev`"
THREAD = make_thread(7, "No pouch", f"```\n{ERROR}\n```", CURE, "Thanks, that fixed it!")
ACCEPTED = make_thread(7, "No pouch", *(post.body for post in THREAD.posts), accepted=2)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "store.sqlite")
    yield store
    store.close()


def saying(thread, body, **fields):
    return replace(thread, posts=(thread.posts[0], replace(thread.posts[1], body=body, **fields), thread.posts[2]))


def quotes(store):
    return [passage for thread in store.threads for passage in resolve(thread).passages]


@pytest.mark.parametrize("source", ["file", SITE])
@pytest.mark.parametrize("approval", ["the source's mark", "a maintainer's mark", "a note"])
def test_a_rewritten_fix_is_not_quoted_until_it_is_confirmed_again(store, source, approval):
    thread = ACCEPTED if approval == "the source's mark" else THREAD
    store.threads.put([thread], source)
    if approval == "a maintainer's mark":
        store.threads.mark_fix(thread.key, 2)
    if approval == "a note":
        save_note(store, make_note(title="", error=ERROR, fix=copy_of(thread.posts[1], thread)))
    for body in (f"Do NOT run this. {CURE}", f"Do NOT run this! {CURE}"):
        store.threads.put([saying(thread, body)], source)
        assert quotes(store) == [] and resolve(store.threads.get(thread.key)).fix is None
    assert len(Notes(store.database).deleted()) == (approval == "a note")
    exported = store.threads.get(thread.key)
    assert from_record(to_record(exported)) == exported
    store.threads.mark_fix(thread.key, 2)
    assert [quote.backing for quote in quotes(store)] == ["moderator"]


def test_a_source_can_accept_the_new_words(store):
    for thread in (ACCEPTED, saying(ACCEPTED, f"{CURE} `-y`"), saying(THREAD, f"{CURE} `-y`")):
        store.threads.put([thread], SITE)
    assert quotes(store) == []
    store.threads.put([saying(ACCEPTED, f"{CURE} `-y`")], SITE)
    assert [quote.backing for quote in quotes(store)] == ["marked"]


def test_small_edits_cannot_add_up(store):
    for word in ("headers", "leaders", "loaders"):
        store.threads.put([saying(ACCEPTED, CURE.replace("headers", word))], SITE)
        assert [quote.text for quote in quotes(store)] == ([] if word == "loaders" else [CURE])


def test_thanks_do_not_cover_words_that_came_later(store):
    store.threads.put([THREAD], SITE)
    assert [quote.backing for quote in quotes(store)] == ["asker"]
    store.threads.put([saying(THREAD, CURE.replace("pouch", "other"))], SITE)
    assert [quote.backing for quote in quotes(store)] == [None]


def test_staff_stand_behind_their_own_rewrite(store):
    for body in (CURE, CURE.replace("pouch", "other")):
        store.threads.put([saying(ACCEPTED, body, staff=True)], SITE)
    assert [(quote.backing, quote.accepted) for quote in quotes(store)] == [("staff", False)]


def test_a_rejection_follows_its_post_when_the_numbers_shift(store):
    url, bodies = "https://github.com/o/r/issues/1", (ERROR, "Hello.", CURE, "Pass `--no-pouch` to configure.")
    posts = [replace(post, source_id=post.body) for post in make_thread(1, "", *bodies).posts]
    thread = replace(THREAD, url=url, posts=tuple(posts))
    store.threads.put([thread], url)
    store.threads.doubt(thread.key, 3, "rejected")
    del posts[1]
    shifted = tuple(replace(post, number=number) for number, post in enumerate(posts, 1))
    store.threads.put([replace(thread, posts=shifted)], url)
    assert [quote.text for quote in quotes(store)] == [bodies[3]]
