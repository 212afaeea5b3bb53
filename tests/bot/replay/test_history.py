from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.replay.history import Timeline, as_of
from knowledge.threads import Post, Thread

START = datetime(2024, 1, 1, tzinfo=UTC)


def at(hours):
    return START + timedelta(hours=hours)


def thread_at(*hours, name="a", **fields):
    posts = tuple(
        Post(number=number, body="text", score=3, created_at=None if hour is None else at(hour))
        for number, hour in enumerate(hours, 1)
    )
    return Thread(**{"id": name, "title": "Link fails", "posts": posts} | fields)


def test_what_has_no_date_of_its_own_arrives_with_the_last_post():
    thread = thread_at(
        0, 1, 5, closed=True, close_reason="duplicate", duplicate_of="https://example.org/1", tagged_solved=True,
        tags=("solved",), title="[SOLVED] Link fails",
    )  # fmt: skip
    posts = tuple(replace(post, score=0) for post in thread.posts[:2])
    assert as_of(thread, at(5)) == Thread(id="a", title="Link fails", posts=posts)
    assert as_of(thread, at(6)) == thread
    assert as_of(thread, at(0)) is None


def test_what_cannot_be_placed_in_time_is_left_out():
    assert as_of(thread_at(None, 1), at(9)) is None
    assert [post.number for post in as_of(thread_at(0, None, 2), at(9)).posts] == [1, 3]


@pytest.mark.parametrize(
    "title",
    ["[Solved] X", "X (solved)", "SOLVED: X", "X - Resolved", "✅ X", "[fixed in 1.2] X", "*solved* X", "X SOLVED"],
)
def test_a_title_does_not_give_the_ending_away(title):
    assert as_of(thread_at(0, 5, title=title), at(1)).title == "X"


@pytest.mark.parametrize("title", ["Fixed timestep drifts", "Unresolved symbol (Windows)", "Host cannot be resolved"])
def test_other_titles_stay_as_they_are(title):
    assert as_of(thread_at(0, 5, title=title), at(1)).title == title


@given(
    st.lists(st.lists(st.none() | st.integers(0, 20), min_size=1, max_size=5), max_size=6), st.lists(st.integers(0, 22))
)
def test_walking_forwards_gives_the_archive_as_it_stood(hours, stops):
    threads = {thread.key: thread for thread in (thread_at(*each, name=str(n)) for n, each in enumerate(hours))}
    timeline, held = Timeline(threads.values(), threads.get), {}
    for moment in map(at, sorted(stops)):
        held |= {thread.key: thread for thread in timeline.advance(moment)}
        assert held == {key: then for key, thread in threads.items() if (then := as_of(thread, moment))}
        assert all(post.created_at < moment for thread in held.values() for post in thread.posts)
