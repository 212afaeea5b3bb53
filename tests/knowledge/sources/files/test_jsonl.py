from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json, structs

from knowledge.sources.files.jsonl import from_record, to_record
from knowledge.threads import Post, Thread
from tests.knowledge.sources.files.reading import SAMPLES, SITE, accepted, bodies, read, record


def test_each_format_of_body_becomes_light_markdown():
    solved, unsolved = read(SAMPLES / "threads.jsonl").threads
    assert bodies(solved) == ["I get:\n\n```\nundefined reference to `dlopen'\n```", "Add `-ldl` after the objects."]
    assert (solved.closed, accepted(solved), solved.posts[1].reply_to) == (True, [3], 1)
    assert solved.posts[1].url == f"{SITE}/t/link-fails/812/3"
    assert unsolved.created_at == datetime(2024, 4, 2, 8, 15, tzinfo=UTC)


def test_bodies_are_all_that_a_thread_needs(write):
    thread = read(write("a.jsonl", '{"posts": [{"body": "Hi,\\nKeyError: \'size\'"}, {"body": "Set it."}]}')).thread
    assert (thread.title, [post.number for post in thread.posts]) == ("KeyError: 'size'", [1, 2])


def test_a_title_made_from_prose_has_words_and_no_markup(write):
    body = "```\n{\n```\nSee [my config](https://example.org/c)"
    assert read(write("a.jsonl", record(1, body, title=""))).thread.title == "See my config"


def test_values_may_be_spelled_as_converters_spell_them(write):
    posts = [
        {"number": "2", "body": "Fix", "accepted": "true", "author": 7},
        {"number": 1, "body": None, "score": None},
    ]
    thread = read(write("a.jsonl", record(5, *posts, title=404, closed=None, unknown_field=1))).thread
    assert (thread.id, thread.title, bodies(thread), accepted(thread)) == ("5", "404", ["", "Fix"], [2])


def test_a_relative_link_gets_the_base_url(write):
    assert (
        read(write("a.jsonl", record(1, url="/t/a/1")), base_url=f"{SITE}/forum/").thread.url == f"{SITE}/forum/t/a/1"
    )


def test_an_array_and_records_with_no_line_breaks_are_read_too(write):
    array = write("a.json", f"[{record(1)},{record(2)}]")
    run_together = write("b.json", record(3).strip() + record(4))
    assert [thread.id for thread in read(array, run_together).threads] == ["1", "2", "3", "4"]


def test_half_an_emoji_and_a_raw_tab_cost_nothing(write):
    assert bodies(read(write("a.jsonl", '{"posts": [{"body": "a\tb \\ud83d"}]}')).thread) == ["a\tb ?"]


@pytest.mark.parametrize("date", ["03/04/2024", "last week"])
def test_an_unclear_date_is_named_and_the_thread_is_kept(write, date):
    result = read(write("a.jsonl", record(1, {"body": "It fails.", "created_at": date})))
    assert (result.threads[0].created_at, result.reasons) == (None, ["unclear date"])
    assert date in result.skipped[0].detail


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (record(1, {"text": "Under another name"}), '"body"'),
        (record(1, {"body": "a", "number": 1}, {"body": "b", "number": 1}), "same number"),
        (record(1, {"body": "a", "format": "rst"}), "posts[0].format"),
        (record(1, {"body": "a", "score": 10**30}), "posts[0].score"),
        ('{"posts": []}', "neither"),
        (record(1, seenit_format=2), "Upgrade"),
    ],
)
def test_a_record_that_cannot_be_a_thread_says_why(write, line, said):
    result = read(write("a.jsonl", line))
    assert result.threads == []
    assert said in result.skipped[0].detail


def test_a_tag_filter_ignores_case(write):
    result = read(write("a.jsonl", record(1, tags=["Build"]) + record(2)), tags=("BUILD",))
    assert ([thread.id for thread in result.threads], result.reasons) == (["1"], ["other tags"])


def test_every_field_of_the_model_survives_an_export():
    moment = datetime(2024, 3, 1, 9, 0, 0, 123456, UTC)
    post = Post(
        **dict.fromkeys(["body", "author", "url", "source_id", "author_id", "licence"], "> <b>&amp;"),
        **dict.fromkeys(["accepted", "approved", "staff", "bot"], True),
        doubt="edited",
        **dict.fromkeys(["number", "reply_to", "score"], 4),
        created_at=moment,
    )
    thread = Thread(
        **dict.fromkeys(["id", "title", "url", "close_reason", "duplicate_of", "audience"], " a  b "),
        **dict.fromkeys(["closed", "tagged_solved", "fix_rejected", "partial"], True),
        posts=(post,),
        kind="note",
        tags=("a",),
        headings=("a", "b"),
        listed_at=moment,
        listed_replies=2,
    )
    assert all(structs.astuple(post) + structs.astuple(thread)), "set the new field above"
    assert from_record(json.decode(json.encode(to_record(thread)))) == thread


@given(st.lists(st.text(), max_size=3))
def test_any_body_survives_an_export(texts):
    thread = Thread(id="1", title="T", posts=tuple(Post(number=n, body=text) for n, text in enumerate(texts, 1)))
    assert from_record(json.decode(json.encode(to_record(thread)))) == thread


def test_an_array_as_python_and_javascript_write_it(write):
    records = '[{"posts": [{"body": "a \\udc00 \\ud83d\\ude00 \\\\udc00 \\": NaN"}], "weight": NaN, "ratio": 0.5}]'
    assert bodies(read(write("a.json", f"{records}\ufeff[]")).thread) == ['a ? 😀 \\udc00 ": NaN']


def test_a_comma_after_an_arrays_last_record(write):
    assert bodies(read(write("a.json", '[\n{"posts": [{"body": "[1, ]"}]},\n]\n')).thread) == ["[1, ]"]
