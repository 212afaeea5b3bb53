import sqlite3

import pytest
from msgspec.structs import replace

from knowledge.problems import SeenitError
from knowledge.store import Store, database
from knowledge.store.threads import Outcome
from knowledge.threads import Post, Thread
from tests.samples import FORUM, SITE, make_thread

LINK_FAILS = FORUM[0]


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path / "store.sqlite")
    opened.threads.put(FORUM)
    yield opened
    opened.close()


def accepted(store, key=LINK_FAILS.key):
    return [post.number for post in store.threads.get(key).posts if post.accepted]


def test_threads_come_back_as_they_went_in(store):
    assert tuple(store.threads) == FORUM


def test_storing_twice_changes_nothing(store):
    revision = store.threads.revision
    assert set(store.threads.put(FORUM)) == {Outcome.UNCHANGED}
    assert store.threads.revision == revision


def test_changes_list_edits_and_removals_in_order(store):
    revision = store.threads.revision
    edited = replace(FORUM[1], title="Cannot build the packer on Debian")
    store.threads.remove([LINK_FAILS.key])
    store.threads.put([edited], SITE)
    assert [change.thread for change in store.threads.changes(revision)] == [None, edited]


def test_secrets_are_masked_before_they_are_stored(store):
    token = "ghp_" + "a1B2" * 9
    thread = make_thread(5, "Clone fails", f"git clone https://{token}@example.org/a.git")
    store.threads.put([thread])
    assert token not in store.threads.get(thread.key).posts[0].body


@pytest.mark.parametrize(
    ("changes", "is_kept"),
    [
        ({}, True),
        ({"url": None, "id": "mail:1@example.org"}, True),
        ({"url": None, "id": "text:1"}, False),
        ({"url": "https://team.slack.com/archives/C1/p1"}, False),
        ({"url": "https://discord.com/channels/1/2"}, False),
        ({"audience": "zulip:7"}, False),
    ],
)
def test_only_a_published_fix_is_stored_as_written(store, changes, is_kept):
    fix = "Mail ada@example.org, or run `DB_PASSWORD=raspberry /home/builder/setup.sh`."
    thread = replace(make_thread(5, "Setup fails", "It fails.", fix), **changes)
    store.threads.put([thread])
    assert (store.threads.get(thread.key).posts[1].body == fix) == is_kept


def test_an_old_file_does_not_bring_back_what_the_forum_deleted(store):
    store.threads.put([LINK_FAILS], SITE)
    store.threads.remove([LINK_FAILS.key])
    assert store.threads.put([LINK_FAILS]) == [Outcome.DELETED]
    assert store.threads.put([LINK_FAILS], SITE) == [Outcome.ADDED]


def test_a_mark_outlasts_a_sync_and_can_be_taken_back(store):
    store.threads.mark_fix(LINK_FAILS.key, 2)
    store.threads.put([replace(LINK_FAILS, title="Link fails again")], SITE)
    assert accepted(store) == [2]
    store.threads.mark_fix(LINK_FAILS.key, None)
    assert accepted(store) == []
    assert store.threads.get(LINK_FAILS.key).fix_rejected
    store.threads.unmark(LINK_FAILS.key)
    assert accepted(store) == [4]


def test_a_post_that_is_not_there_cannot_be_marked(store):
    with pytest.raises(SeenitError, match="no longer in the archive"):
        store.threads.mark_fix(LINK_FAILS.key, 99)


def test_a_forgotten_author_stays_out(store):
    assert store.threads.forget_author("Helper812") == 1
    store.threads.put([LINK_FAILS], SITE)
    assert [post.number for post in store.threads.get(LINK_FAILS.key).posts] == [1, 3, 5]


def test_a_forgotten_thread_stays_out(store):
    store.threads.forget_thread(LINK_FAILS.key)
    assert store.threads.put([LINK_FAILS], SITE) == [Outcome.FORGOTTEN]
    assert store.threads.get(LINK_FAILS.key) is None


def test_the_whole_thread_replaces_its_bare_title(store):
    bare = Thread(id="list/1", title="Slow start", kind="title")
    whole = make_thread(6, "Slow start", "It takes a minute to start.")
    store.threads.put([bare, whole])
    assert store.threads.put([bare]) == [Outcome.POORER]
    assert [thread for thread in store.threads if thread.title == "Slow start"] == [whole]


def test_a_batch_that_fails_leaves_nothing_behind(store):
    with pytest.raises(KeyboardInterrupt), store.database.transaction():
        store.threads.put([make_thread(7, "Half written", "text")])
        raise KeyboardInterrupt
    assert tuple(store.threads) == FORUM


def test_an_older_store_is_migrated_with_its_threads(tmp_path, monkeypatch):
    scripts = database.migrations()
    with monkeypatch.context() as older:
        older.setattr(database, "migrations", lambda: scripts[:1])
        older.setattr("knowledge.store.sign_again", lambda _: None)
        store = Store(tmp_path / "old.sqlite")
        store.threads.put(FORUM)
        store.close()
    store = Store(tmp_path / "old.sqlite")
    store.votes.cast("signature", LINK_FAILS.key, "voter", helpful=True)
    assert (store.database.version, tuple(store.threads)) == (len(scripts), FORUM)


def test_a_store_from_a_newer_version_is_refused_untouched(tmp_path):
    file = tmp_path / "new.sqlite"
    connection = sqlite3.connect(file)
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    before = file.read_bytes()
    with pytest.raises(SeenitError, match=r"newer seenit.*Upgrade"):
        Store(file)
    assert file.read_bytes() == before


def test_a_damaged_store_names_the_remedy(tmp_path):
    (tmp_path / "bad.sqlite").write_text("not a database " * 100)
    with pytest.raises(SeenitError, match="seenit restore"):
        Store(tmp_path / "bad.sqlite")


def test_lone_surrogates_are_replaced_in_every_field(store):
    post = Post(number=1, body="b\udfff", author="ada\udc80", url="https://a.org/\udc80")
    thread = Thread(id="caf\udce9.txt", title="t\ud800", tags=("\udc80",), posts=(post,))
    store.threads.put([thread])
    assert store.threads.get(thread.key).posts[0].author == "ada\ufffd"
    assert store.threads.forget_author("ada\udc80") == 1


def test_a_title_is_cut_before_it_could_stop_the_index(store):
    thread = make_thread(6, "word " * 1000, "It fails.")
    store.threads.put([thread])
    assert store.threads.get(thread.key).title == "word " * 200


@pytest.mark.parametrize("order", [1, -1])
def test_a_title_with_an_address_of_its_own_is_another_topic(store, order):
    bare = Thread(id="7", title="Slow start", kind="title", url=f"{SITE}/t/7")
    both = [bare, make_thread(6, "Slow start", "It takes a minute to start.")][::order]
    store.threads.put(both)
    assert [thread for thread in store.threads if thread.title == "Slow start"] == both


def test_storing_a_thread_costs_no_more_when_many_share_its_title(store):
    def steps_to_store(number):
        steps = []
        store.database.connection.set_progress_handler(lambda: steps.append(1), 1)
        store.threads.put([make_thread(number, "Help", "It fails.")])
        return len(steps)

    first = steps_to_store(1)
    store.threads.put(make_thread(number, "Help", "It fails.") for number in range(2, 300))
    assert steps_to_store(300) < 2 * first


def test_the_thread_of_a_forgotten_author_does_not_come_back_in_parts(store):
    store.threads.forget_author("asker812")
    parts = [replace(LINK_FAILS, posts=(), kind="title"), replace(LINK_FAILS, posts=LINK_FAILS.posts[1:], partial=True)]
    assert store.threads.put(parts) == [Outcome.FORGOTTEN] * 2


def test_a_file_that_fills_in_a_live_thread_does_not_take_it_over(store):
    whole = make_thread(6, "Slow start", "It takes a minute.", "Clear the cache.")
    store.threads.put([replace(whole, posts=whole.posts[:1], partial=True)], SITE)
    assert store.threads.put([whole]) == [Outcome.CHANGED]
    assert store.threads.keys(SITE) == [whole.key]


MAIL = make_thread(6, "Slow start", "It is slow.", "Which disk?", "A fast one.", "Clear the cache.", url=None)


def mail_with(*places, **fields):
    posts = (replace(MAIL.posts[place], number=number) for number, place in enumerate(places, 1))
    return replace(MAIL, posts=tuple(posts), **fields)


def test_a_mark_follows_its_post_when_earlier_posts_arrive(store):
    store.threads.put([mail_with(2, 3, partial=True)])
    store.threads.mark_fix(MAIL.key, 2)
    store.threads.put([mail_with(0, 1, partial=True)])
    assert accepted(store, MAIL.key) == [4]


def test_a_mark_does_not_pass_to_the_post_that_takes_a_deleted_ones_number(store):
    store.threads.put([MAIL], SITE)
    store.threads.mark_fix(MAIL.key, 2)
    store.threads.put([mail_with(0, 2, 3)], SITE)
    assert accepted(store, MAIL.key) == []
