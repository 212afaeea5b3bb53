"""A list of titles brings back no thread that was forgotten or deleted."""

import pytest
from msgspec.structs import replace

from knowledge.store import Store
from knowledge.store.threads import Outcome
from knowledge.threads import Thread
from tests.samples import FORUM, SITE

WHOLE = FORUM[0]
BARE = Thread(id="listed", title=WHOLE.title.upper(), kind="title")
NAMESAKE = replace(WHOLE, url=f"{SITE}/t/topic/9", posts=FORUM[1].posts)
REMOVALS = {
    "forgotten": lambda threads: threads.forget_thread(WHOLE.key),
    "author forgotten": lambda threads: threads.forget_author("asker812"),
    "deleted": lambda threads: threads.remove([WHOLE.key]),
}


@pytest.fixture
def threads(tmp_path):
    store = Store(tmp_path / "store.sqlite")
    yield store.threads
    store.close()


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
def test_its_title_stays_out_and_its_namesakes_do_not(threads, remove):
    threads.put([WHOLE], SITE)
    remove(threads)
    assert threads.put([BARE]) == [Outcome.FORGOTTEN]
    assert threads.put([replace(BARE, url=NAMESAKE.url), NAMESAKE]) == [Outcome.ADDED, Outcome.CHANGED]


def test_a_title_goes_once_it_turns_out_to_be_a_forgotten_threads(threads):
    threads.forget_thread(WHOLE.key)
    assert threads.put([BARE, WHOLE, BARE]) == [Outcome.ADDED, Outcome.FORGOTTEN, Outcome.FORGOTTEN]
    assert threads.count() == 0


def test_a_forgotten_title_stays_out_under_another_id(threads):
    threads.put([BARE])
    threads.forget_thread(BARE.key)
    assert threads.put([replace(BARE, id="listed again")]) == [Outcome.FORGOTTEN]


def test_a_title_may_return_when_its_source_was_only_removed(threads):
    threads.put([WHOLE], SITE)
    threads.remove([WHOLE.key], files_may_restore=True)
    assert threads.put([BARE]) == [Outcome.ADDED]
