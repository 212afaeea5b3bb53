import re

import pytest

from knowledge.problems import SeenitError
from knowledge.store.sources import Sources
from tests.fakes.discourse import BUILDS, GENERAL, HELP, STAFF, STAFF_KEY, FakeDiscourse
from tests.fakes.sites import reply
from tests.knowledge.sources.files.reading import read


@pytest.fixture
def staff_key(forum, monkeypatch):
    monkeypatch.setenv("DISCOURSE_URL", forum.url)
    monkeypatch.setenv("DISCOURSE_API_KEY", STAFF_KEY)


def source_urls(sync):
    return [source.url for source in Sources(sync.archive.store.database).all()]


@pytest.mark.parametrize("newer_plugin", [False, True])
def test_a_solution_past_the_first_twenty_posts_arrives(forum, sync, newer_plugin):
    forum.lists_solutions = newer_plugin
    forum.add("Long", *(f"Post {number}" for number in range(1, 48)), accepted=44)
    sync(forum.url)
    thread = sync.thread(f"{forum.url}/t/1")
    assert [post.body for post in thread.posts] == [f"Post {number}" for number in range(1, 48)]
    assert [post.number for post in thread.posts if post.accepted] == [44]
    assert not thread.partial
    assert len(forum.paths("/posts.json")) == 2


@pytest.mark.parametrize(("offers_raw", "body"), [(True, "Pass --sysroot"), (False, "Pass the flag")])
def test_raw_text_is_taken_where_it_is_offered(forum, sync, offers_raw, body):
    forum.offers_raw = offers_raw
    forum.add("Flags", "Pass --sysroot")
    forum.topics[1]["posts"][0]["cooked"] = "<p>Pass the flag</p>"
    sync(forum.url)
    assert sync.thread(f"{forum.url}/t/1").posts[0].body == body


@pytest.mark.parametrize("ending", ["", "/", "/latest", "/latest.json", "/categories", "/?utm_source=x#top"])
def test_a_forum_under_a_path_is_one_source_however_it_is_typed(sync, ending):
    with FakeDiscourse(prefix="/community/forum") as forum:
        forum.add("Hello", "First")
        sync(f" {forum.url}{ending} ")
    assert source_urls(sync) == [forum.url]
    assert sync.thread(f"{forum.url}/t/1").url == f"{forum.url}/t/topic-about-1/1"


def test_a_forum_that_moved_is_stored_under_its_new_address(forum, sync):
    forum.add("Hello", "First")
    with FakeDiscourse() as former:
        former.fail(reply(301, Location=f"{forum.url}/latest.json"))
        sync(former.url)
    assert source_urls(sync) == [forum.url]


@pytest.mark.parametrize("path", ["help/5", "help", "5", "old-name/5", "help/5/l/latest"])
def test_a_category_brings_those_under_it_and_no_others(forum, sync, path):
    for category in (GENERAL, HELP, BUILDS):
        forum.add("Topic", "Text", category=category)
    sync(f"{forum.url}/c/{path}")
    assert sync.numbers() == [2, 3]
    assert source_urls(sync) == [f"{forum.url}/c/help/5"]


def test_a_topic_moved_out_of_the_category_goes(forum, sync):
    forum.add_many(2, category=BUILDS)
    sync(f"{forum.url}/c/help/builds")
    forum.topics[1]["category_id"] = GENERAL
    assert sync(f"{forum.url}/c/help/builds").removed == 1
    assert sync.numbers() == [2]


@pytest.mark.parametrize("order", [("help", "general"), ("general", "help")])
def test_a_topic_moved_between_two_followed_categories_stays(forum, sync, order):
    forum.add("Topic", "Text", category=HELP)
    for _ in range(2):
        for slug in order:
            sync(f"{forum.url}/c/{slug}")
        assert sync.numbers() == [1]
        forum.topics[1]["category_id"] = GENERAL


@pytest.mark.parametrize(
    ("ending", "message"),
    [("/c/nothing", "no public category"), ("/c/staff/9", "no public category"), ("/t/hello/1", "one page of a forum")],
)
def test_a_wrong_address_on_the_forum_is_not_stored(forum, sync, ending, message):
    with pytest.raises(SeenitError, match=message):
        sync(forum.url + ending)
    assert source_urls(sync) == []


@pytest.mark.parametrize("unnamed", [set(), {GENERAL, STAFF, 10}])
def test_a_staff_key_lets_in_nothing_that_the_public_cannot_read(forum, sync, staff_key, unnamed):
    forum.unnamed_categories = unnamed
    forum.categories[10] = {"slug": "under-staff", "parent_category_id": STAFF}
    forum.add("Public", "Question")
    forum.post(1, "A whisper", post_type=4)
    forum.post(1, "Flagged", hidden=True)
    forum.post(1, "Answer")
    forum.add("Staff only", "Secret", category=STAFF)
    forum.add("Under staff", "Secret", category=10)
    forum.add("Unknown category", "Secret", category=77)
    forum.add("Message", "Secret", archetype="private_message", category=None)
    forum.add("Unlisted", "Secret", visible=False)
    summary = sync(forum.url)
    assert [[post.body for post in thread.posts] for thread in sync.archive.store.threads] == [["Question", "Answer"]]
    assert summary.skipped == {"private": 4, "unlisted": 1}
    assert summary.broken == 0


def test_a_staff_key_cannot_add_a_private_category(forum, sync, staff_key):
    with pytest.raises(SeenitError, match="is private"):
        sync(f"{forum.url}/c/staff/9")


@pytest.mark.parametrize("with_key", [False, True])
@pytest.mark.parametrize("change", [{"category_id": STAFF}, {"deleted_at": "2024-06-01"}, {"visible": False}])
def test_a_topic_that_leaves_public_view_is_removed(forum, sync, request, with_key, change):
    if with_key:
        request.getfixturevalue("staff_key")
    forum.add_many(2)
    sync(forum.url)
    forum.topics[1] |= change
    assert sync(forum.url).removed == 1
    assert sync.numbers() == [2]


def test_a_forum_behind_a_login_needs_the_key(forum, sync, request):
    forum.login_required = True
    forum.add_many(1)
    with pytest.raises(SeenitError, match=r"403 .*not_logged_in.* Check the key"):
        sync(forum.url)
    request.getfixturevalue("staff_key")
    sync(forum.url)
    assert sync.numbers() == [1]


@pytest.mark.parametrize(("address", "numbers"), [("", range(1, 10)), ("/c/help", range(4, 10))])
@pytest.mark.parametrize("muted", [{BUILDS}, {HELP}, {GENERAL, HELP, BUILDS, STAFF}])
def test_categories_that_are_muted_by_default_are_read_too(forum, sync, muted, address, numbers):
    forum.max_per_page, forum.muted_categories, forum.has_sitemap = 2, muted, False
    for category in (GENERAL, HELP, BUILDS, STAFF):
        forum.add_many(3, category=category)
    sync(forum.url + address)
    assert sync.numbers() == list(numbers)


def test_topics_with_a_muted_tag_come_from_the_sitemap_and_stay_current(forum, sync):
    forum.muted_tags = {"old"}
    forum.add("Plain", "Text")
    number = forum.add("Tagged", "Text", tags=["old"])
    sync(forum.url)
    assert (sync.numbers(), len(forum.paths("/t/"))) == ([1, 2], 2)
    forum.post(number, "News")
    sync(forum.url)
    assert sync.thread(f"{forum.url}/t/{number}").reply_count == 1


def test_a_topic_that_became_a_message_goes(forum, sync):
    forum.add_many(3)
    sync(forum.url)
    forum.topics[2]["archetype"] = "private_message"
    assert (sync(forum.url).removed, sync.numbers()) == (1, [1, 3])


def topics_read(forum):
    return [int(re.search(r"/t/(\d+)", path)[1]) for path in forum.paths("/t/")]


def test_a_first_sync_reads_the_newest_then_the_solved_then_the_recent(forum, sync):
    forum.max_per_page, said = 2, []
    forum.add_many(7)
    forum.accept(1, 2)
    forum.accept(3, 2)
    sync(forum.url, announce=lambda forecast: said.append((forecast, topics_read(forum))))
    sync(forum.url, announce=said.append)
    assert topics_read(forum) == [7, 6, 3, 1, 5, 4, 2]
    ((forecast, read_before),) = said
    assert "about 7 takes some 1 minute" in forecast and read_before == []


def test_a_long_sync_is_indexed_as_it_goes(forum, sync, monkeypatch):
    monkeypatch.setattr("bot.sync.running.FIRST_INDEXING_SECONDS", 0)
    forum.add_many(15, accepted=2)
    sync(forum.url, time_is_up=lambda: len(sync.numbers()) == 15)
    assert sync.archive.index().counts({thread.key for thread in sync.archive.store.threads}).accepted >= 10


def backed_up(forum, tmp_path):
    def table(name, columns, records):
        lines = ["\t".join(str(record[column]) for column in columns.split()) for record in records]
        return "\n".join([f"COPY public.{name} ({columns.replace(' ', ', ')}) FROM stdin;", *lines, "\\.\n"])

    posts = [post for topic in forum.topics.values() for post in topic["posts"]]
    dump = table("posts", "id topic_id post_number raw created_at", posts)
    (tmp_path / "dump.sql").write_text(
        dump + table("topics", "id title slug archetype bumped_at", forum.topics.values())
    )
    return read(tmp_path / "dump.sql", base_url=forum.url).threads


@pytest.mark.parametrize("with_key", [False, True])
def test_after_a_backup_only_what_changed_since_is_read(forum, sync, tmp_path, request, with_key):
    if with_key:
        request.getfixturevalue("staff_key")
    forum.max_per_page = 5
    forum.add_many(20)
    sync.archive.store.threads.put(backed_up(forum, tmp_path))
    forum.post(1, "News")
    forum.accept(2, 2)
    forum.topics[3]["title"] = "Renamed"
    forum.topics[4]["posts"].pop()
    forum.topics[5]["category_id"] = STAFF
    forum.add("New", "Text")
    sync(forum.url)
    sync(forum.url)
    assert sorted(topics_read(forum)) == [1, 2, 3, 4, 5, 21]
    assert 5 not in sync.numbers()
    assert sync.archive.store.sources.thread_count(forum.url) == 20


def test_a_full_sync_does_not_trust_the_backup(forum, sync, tmp_path):
    forum.add_many(3)
    sync.archive.store.threads.put(backed_up(forum, tmp_path))
    sync(forum.url, full=True)
    assert sorted(topics_read(forum)) == [1, 2, 3]


def test_an_edit_that_no_list_shows_is_found_where_a_maintainer_marked_the_fix(forum, sync):
    forum.add("No pouch", "It is missing.", "Install libpouch.", "Thanks.")
    forum.add_many(2)
    sync(forum.url)
    threads = sync.archive.store.threads
    key = next(thread.key for thread in threads if thread.title == "No pouch")
    threads.mark_fix(key, 2)
    forum.edit(1, 2, "Do NOT install that.")
    sync(forum.url)
    assert threads.get(key).post(2).doubt == "lapsed"
    assert sorted(topics_read(forum)) == [1, 1, 2, 3]
