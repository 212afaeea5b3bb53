"""Each verdict says what is true, and no more."""

import re
from datetime import timedelta

import pytest
from msgspec.structs import replace

from bot.replies import Link, reply_to
from bot.replies.wording import age
from index.results import VersionGap
from knowledge.fixes.model import FollowUp
from tests.bot.replies.answers import NOW, URL, answer_of, error_of, fix_of, match_of, offered_from, rows_of
from tests.samples import SITE


def said(*arguments, screenshot=False, **fields):
    return rows_of(reply_to(answer_of(*arguments, **fields), now=NOW, screenshot=screenshot))


def test_an_answer_gives_the_error_the_thread_the_fix_its_author_and_its_age():
    assert said("answer", match_of(fix_of())) == [
        "a.c:1:1: error: it broke",
        "Solved before: It broke",
        "Add the flag.",
        "Accepted fix by ben, 4 May 2023 (2 years ago)",
    ]


def test_an_inferred_fix_says_so_and_what_is_unknown_is_left_out():
    fix = fix_of(accepted=False, author=None, created_at=None)
    assert said("answer", match_of(fix))[-1] == "Inferred fix · nobody confirmed it"


def test_a_marked_pointer_shows_its_own_advice_and_then_the_other_threads_fix():
    other = offered_from(match_of(fix_of("Clear the cache.", author="cy"), title="Stale cache"))
    fix = replace(offered_from(match_of(fix_of("Restart first, then see the other thread."))), leads_to=other)
    rows = said("answer", fixes=[fix])
    assert (rows[2], *rows[4:6]) == (fix.text, "It points to: Stale cache", "Clear the cache.")


def test_a_later_word_and_another_version_are_pointed_out():
    fix = fix_of(follow_up=FollowUp(post_number=5, text="Fixed in 1.4.", author="cy"))
    rows = said("answer", match_of(fix, version_gap=VersionGap("CMake", "3.28", "3.10")))
    assert rows[3:5] == ["Later, from cy: Fixed in 1.4.", "Versions differ: that was CMake 3.10, and you have 3.28."]


def test_a_mailed_quote_names_its_list_and_date():
    credit = reply_to(answer_of("answer", match_of(fix_of(mailing_list="pack-dev")))).blocks[-1]
    assert re.search(r" on pack-dev, \d+ \w{3} \d{4}", credit.text)


def test_a_licensed_quote_names_and_links_its_licence():
    credit = reply_to(answer_of("answer", match_of(fix_of(licence="CC BY-SA 4.0")))).blocks[-1]
    assert credit.text.endswith("· forum.example.org, CC BY-SA 4.0")
    assert credit.spans[-1] == Link("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/")


def test_a_maybe_is_plainly_unsure_and_gives_each_fix_its_source():
    first, second = map(offered_from, [match_of(fix_of()), match_of(fix_of("Clear it.", accepted=False))])
    assert said("maybe", fixes=[first, replace(second, threads=3)])[1:] == [
        "I am not sure, but here are things to try:",
        "Fix 1: It broke",
        "Add the flag.",
        "Accepted fix by ben, 2 years ago",
        "Fix 2: It broke",
        "Clear it.",
        "Inferred fix by ben, 2 years ago · nobody confirmed it, and 3 threads say the same",
    ]


def test_reported_before_is_said_only_of_the_same_problem():
    assert said("maybe", match_of())[1] == "This was reported before, with no fix yet:"
    assert "no fix" not in " ".join(said("maybe", match_of(kind="title"))[1:3])
    assert said("maybe", match_of(same_problem=0.3))[1] == "I have no fix, but this may be worth a look:"


def test_none_shows_the_error_that_was_read_and_what_to_add():
    assert said("none")[:2] == ["a.c:1:1: error: it broke", "I found no fix for this error."]
    assert said("none")[2].startswith("To ask the community")
    wrapper, advice = said("none", error=error_of("make: *** [all] Error 2", role="wrapper"))
    assert wrapper == "make: *** [all] Error 2" and "Paste the lines above it" in advice
    assert "paste its output as text" in said("none", error=None)[-1]
    assert "could not read an error in that picture" in said("none", error=None, screenshot=True)[-1]


def test_a_built_in_note_is_not_passed_off_as_a_thread():
    rows = said("answer", match_of(fix_of(author=None, created_at=None), kind="builtin", url=None))
    assert rows[1:] == ["From seenit's built-in notes: It broke", "Add the flag."]


@pytest.mark.parametrize(("verdict", "offered"), [("answer", False), ("maybe", True), ("none", True)])
def test_a_new_topic_is_offered_when_there_is_no_fix_to_give(verdict, offered):
    assert bool(reply_to(answer_of(verdict, match_of(fix_of())), forum=SITE).new_topic) == offered


@pytest.mark.parametrize("url", ["javascript:alert(1)", f"{URL} x", f"{URL}\u202e", URL + "a" * 600, None])
def test_only_a_plain_web_address_becomes_a_link(url):
    headline = reply_to(answer_of("answer", match_of(fix_of(url=url), url=url))).blocks[1]
    assert headline.text == "Solved before: It broke"
    assert not any(isinstance(span, Link) for span in headline.spans)


@pytest.mark.parametrize(
    ("days", "words"), [(-2, "today"), (0, "today"), (1, "1 day ago"), (61, "2 months ago"), (365, "1 year ago")]
)
def test_ages(days, words):
    assert age(NOW - timedelta(days=days), NOW) == words


def test_a_note_with_nothing_to_credit_ends_with_its_fix():
    fix = fix_of(author=None, created_at=None, url=None)
    assert said("answer", match_of(fix, url=None, kind="note"))[-1] == "Add the flag."
    assert (
        said("answer", match_of(fix_of(created_at=None), kind="note"))[-1]
        == "Confirmed by a maintainer, written by ben"
    )
