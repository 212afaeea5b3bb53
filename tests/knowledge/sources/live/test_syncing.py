from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from knowledge.problems import SeenitError
from knowledge.sources.discourse import topic_to_thread
from knowledge.store.sources import Sources
from knowledge.store.threads import Outcome
from tests.fakes.sites import cut_off, dropped, reply

NO_WALK = {"walk_every": timedelta(days=1)}
WALK = "order=created"


def test_with_nothing_changed_no_topic_is_read(forum, sync):
    forum.add_many(120)
    assert sync(forum.url).outcomes[Outcome.ADDED] == 120
    forum.requests.clear()
    summary = sync(forum.url)
    assert forum.paths("/t/") == []
    assert +summary.outcomes == {Outcome.UNCHANGED: 120}


def test_a_first_sync_counts_each_thread_once(forum, sync):
    forum.add_many(120)
    assert +sync(forum.url).outcomes == {Outcome.ADDED: 120}


def test_new_replies_are_found_past_old_pinned_topics_without_a_walk(forum, sync):
    forum.max_per_page = 5
    forum.add_many(30)
    forum.topics[1]["pinned"] = True
    sync(forum.url)
    for number in range(2, 14):
        forum.post(number, "News")
    forum.requests.clear()
    assert sync(forum.url, **NO_WALK).outcomes[Outcome.CHANGED] == 12
    assert len(forum.paths("/t/")) == 12
    assert len(forum.paths("latest")) == 1 + 3  # one to check the address


def test_a_mark_on_an_old_topic_comes_with_the_walk(forum, sync):
    forum.max_per_page = 5
    forum.add_many(12)
    sync(forum.url)
    forum.accept(1, 2)
    sync(forum.url, **NO_WALK)
    assert not sync.thread(f"{forum.url}/t/1").posts[1].accepted
    sync(forum.url)
    assert sync.thread(f"{forum.url}/t/1").posts[1].accepted


def test_a_long_list_is_walked_over_several_syncs(forum, sync):
    forum.max_per_page = 2
    forum.add_many(16)
    sync(forum.url)
    del forum.topics[3]
    assert [sync(forum.url).removed for _ in range(2)] == [0, 1]


@pytest.mark.parametrize("asked", [True, False])
def test_a_silent_edit_comes_with_a_full_pass_that_is_asked_for_or_due(forum, sync, asked):
    forum.add_many(3)
    sync(forum.url)
    forum.edit(1, 2, "Better.")
    assert sync(forum.url).outcomes[Outcome.CHANGED] == 0
    if not asked:
        Sources(sync.archive.store.database).update(forum.url, reread_at=datetime.now(UTC) - timedelta(days=8))
    assert sync(forum.url, full=asked).outcomes[Outcome.CHANGED] == 1
    assert sync.thread(f"{forum.url}/t/1").posts[1].body == "Better."


def test_a_deleted_topic_goes_and_an_old_file_does_not_bring_it_back(forum, sync):
    forum.add_many(3)
    sync(forum.url)
    from_file = topic_to_thread(forum.saved(2), forum.url)
    del forum.topics[2]
    assert sync(forum.url).removed == 1
    assert sync.archive.store.threads.put([from_file]) == [Outcome.DELETED]
    assert sync.numbers() == [1, 3]


def test_what_was_imported_and_then_deleted_goes_with_the_first_sync(forum, sync):
    forum.add_many(3)
    threads = [topic_to_thread(forum.saved(number), forum.url) for number in (1, 2)]
    sync.archive.store.threads.put([*threads, topic_to_thread(forum.saved(3) | {"id": 9}, "https://other.example.org")])
    del forum.topics[2]
    summary = sync(forum.url)
    assert (summary.removed, summary.outcomes[Outcome.UNCHANGED], summary.outcomes[Outcome.ADDED]) == (1, 1, 1)
    assert sync.numbers() == [1, 3, 9]


def test_a_forgotten_thread_stays_out_and_a_mark_stays_in(forum, sync):
    forum.add_many(2)
    sync(forum.url)
    threads = sync.archive.store.threads
    threads.forget_thread(sync.thread(f"{forum.url}/t/1").key)
    threads.mark_fix(sync.thread(f"{forum.url}/t/2").key, 2)
    forum.post(2, "More")
    sync(forum.url, full=True)
    assert sync.numbers() == [2]
    assert [post.accepted for post in sync.thread(f"{forum.url}/t/2").posts] == [False, True, False]


@pytest.mark.parametrize(
    "fault",
    [reply(500), reply(404), reply(200, b"<html>Down</html>"), reply(200, b'{"topic_list": 1}'), dropped, cut_off],
)
def test_a_failed_listing_deletes_nothing(forum, sync, fault):
    forum.max_per_page = 3
    forum.add_many(8)
    sync(forum.url)
    del forum.topics[1]
    forum.fail(fault, "&page=1")
    with pytest.raises(SeenitError):
        sync(forum.url)
    assert len(sync.numbers()) == 8
    assert Sources(sync.archive.store.database).get(forum.url).problem
    forum.faults.clear()
    assert sync(forum.url).removed == 1
    assert Sources(sync.archive.store.database).get(forum.url).problem is None


def test_a_listing_that_ends_early_deletes_nothing(forum, sync):
    forum.add_many(8)
    sync(forum.url)
    forum.fail(reply(200, b'{"topic_list": {"topics": []}}'), WALK)
    assert sync(forum.url).removed == 0
    assert len(sync.numbers()) == 8


def test_a_cache_that_repeats_one_page_is_named(forum, sync):
    async def same_page(_):
        return web.json_response({"topic_list": {"topics": [{"id": 1}], "more_topics_url": "/latest?page=1"}})

    forum.add_many(1)
    forum.fail(same_page, WALK)
    with pytest.raises(SeenitError, match="same page again"):
        sync(forum.url)


def test_a_site_that_lists_topics_but_serves_none_loses_none(forum, sync):
    forum.add_many(20)
    sync(forum.url)
    forum.fail(reply(404), "/t/")
    with pytest.raises(SeenitError, match="5 threads in a row"):
        sync(forum.url, full=True)
    assert len(sync.numbers()) == 20


def test_broken_topics_are_named_and_hold_up_no_later_sync(forum, sync):
    forum.add_many(9)
    for number in range(3, 9):
        forum.fail(reply(500), f"/t/{number}.json")
    with pytest.raises(SeenitError, match="in a row"):
        sync(forum.url)
    sync(forum.url)
    assert sync.numbers() == [1, 2, 9]
    assert {skipped.place for skipped in sync.broken} == {f"{forum.url}, number {number}" for number in range(3, 9)}
    assert len(sync.broken) == 6
    forum.faults.clear()
    assert sync(forum.url).outcomes[Outcome.ADDED] == 6


@pytest.mark.parametrize(
    ("page_two", "unread", "walked"),
    [("&page=1", range(10, 0, -1), [None, "1", "2", "3"]), ("ascending=true&per_page=100&page=1", [], ["1", "2", "3"])],
)
def test_a_rate_limit_on_page_two_keeps_page_one_and_the_next_sync_goes_on(forum, sync, page_two, unread, walked):
    forum.max_per_page = 4
    forum.add_many(14)
    forum.fail(reply(429, b"Slow down", Retry_After=86_400), page_two, times=1)
    with pytest.raises(SeenitError, match="rate limit"):
        sync(forum.url)
    assert sync.numbers() == list(range(len(unread) + 1, 15))
    forum.requests.clear()
    sync(forum.url)
    assert forum.paths("/t/") == [f"/t/{number}.json" for number in unread]
    assert [seen.query.get("page") for seen in forum.requests if "ascending" in seen.query] == walked


def test_a_sync_ends_when_its_source_is_removed(forum, sync):
    async def remove(_):
        Sources(sync.archive.store.database).remove(forum.url, keep_threads=False)

    forum.add_many(25)
    forum.fail(remove, "/t/8.json")
    with pytest.raises(SeenitError, match="no longer a source"):
        sync(forum.url)
    assert sync.numbers() == []


def go_blank(forum):
    forum.fail(reply(200, b'{"topic_list": {"topics": []}}'), "latest.json")
    forum.fail(reply(404), "/t/")


@pytest.mark.parametrize("count", [3, 150])
def test_a_forum_that_goes_blank_loses_nothing_and_is_not_asked_for_every_topic(forum, sync, count):
    forum.add_many(count)
    sync(forum.url)
    go_blank(forum)
    forum.requests.clear()
    with pytest.raises(SeenitError, match=f"{count} of its {count} threads.*seenit sync {forum.url} --allow-removals"):
        sync(forum.url)
    assert (len(sync.numbers()), len(forum.paths("/t/"))) == (count, min(count, 20))
    forum.faults.clear()
    forum.requests.clear()
    assert (sync(forum.url).removed, forum.paths("/t/")) == (0, [])


def test_many_deletions_wait_for_a_word_and_a_share_does_not(forum, sync):
    forum.add_many(50)
    sync(forum.url)
    for number in range(1, 11):
        del forum.topics[number]
    assert sync(forum.url).removed == 10
    for number in range(11, 20):
        del forum.topics[number]
    forum.post(50, "News")
    for _ in range(2):
        with pytest.raises(SeenitError, match="9 of its 40 threads"):
            sync(forum.url)
    assert (len(sync.numbers()), sync.thread(f"{forum.url}/t/50").reply_count) == (40, 2)
    assert sync(forum.url, allow_removals=True).removed == 9


@pytest.mark.parametrize("order", [WALK, "order=activity"])
def test_a_list_that_repeats_itself_under_rising_page_numbers_ends(forum, sync, order):
    async def same_topics(request):
        following = f"/latest?page={int(request.query.get('page', 0)) + 1}"
        topics = [{"id": 1, "bumped_at": "2025-01-01T00:00:00Z"}]
        return web.json_response({"topic_list": {"topics": topics, "more_topics_url": following}})

    forum.add_many(1)
    sync(forum.url)
    forum.fail(same_topics, order, times=30)
    with pytest.raises(SeenitError, match="same page again"):
        sync(forum.url, full=True)
