"""Fewer, better quotes, and reasons not to be sure."""

import pytest
from msgspec.structs import replace

from bot.core.answering import Answerer
from tests.samples import header_error, link_error, make_thread

PASTE = header_error("quokka.h")
THANKS = "Thanks, that fixed it!"


def solved(number, fix, paste=PASTE, title="The build fails"):
    return make_thread(number, title, f"I ran make and got:\n```\n{paste}\n```", fix, accepted=2)


def quotes(answer):
    return [fix.text for fix in answer.fixes + answer.alternatives if fix.key.endswith("/900")]


@pytest.mark.parametrize(
    "text",
    [
        "We will fix it ASAP",
        "A post was merged into an existing topic: [Headers](https://forum.example.org/t/headers/77)",
        "Try removing that completely and try again.",
        "I fixed it thanks for helping.",
        "| You need to install quokka.h, it says,\n| and I do not know how to do that",
    ],
)
@pytest.mark.parametrize("marked", [None, 2])
def test_words_that_mean_nothing_alone_are_no_fix(forum, text, marked):
    assert quotes(forum(make_thread(900, "The build fails", PASTE, text, THANKS, accepted=marked)).ask(PASTE)) == []


@pytest.mark.parametrize(
    "text",
    ["https://example.org/notes/7", "I had to define a path!\nI used the following command:\n\nI hope it helps you."],
)
def test_a_quote_whose_point_is_elsewhere_is_no_answer(forum, text):
    assert forum(solved(900, text)).ask(PASTE).verdict == "maybe"


def test_one_post_is_never_two_fixes(forum):
    story = " The weather was fine that day and the office was quiet." * 14
    post = f"You need to run `make unpack` first.{story} You can also set `-DWITH_QUOKKA=OFF` as a workaround."
    answer = forum(solved(900, post), solved(901, "Run `pip install quokka-headers`.")).ask(PASTE)
    posts = [(fix.key, fix.post_number) for fix in answer.fixes]
    assert posts and len(posts) == len(set(posts))


def test_a_quote_for_another_askers_size_is_no_answer(forum):
    paste = "ValueError: cannot fold a quokka of size {} into pouches"
    answerer = forum(solved(900, "Set the pouch size to 2048 in `quokka.toml`.", paste.format(2048)))
    assert answerer.ask(paste.format(2048)).verdict == "answer"
    assert answerer.ask(paste.format(512)).reason == "the quote is for other values"


def test_a_built_in_text_is_no_answer_where_the_communitys_threads_ended_otherwise(forum):
    paste = link_error("SSL_new")
    assert forum().ask(paste).verdict == "answer"
    answer = forum(solved(900, "Configure with `-DUSE_BUNDLED_TLS=ON`.", paste)).ask(paste)
    assert answer.verdict == "maybe" or answer.fixes[0].kind == "thread"
    assert "BUNDLED" in " ".join(fix.text for fix in answer.fixes)


def test_two_confirmed_causes_of_one_error_are_both_shown(forum):
    answer = forum(solved(900, "Run `make unpack` first."), solved(901, "Configure with `-DQUOKKA=OFF`.")).ask(PASTE)
    assert (answer.verdict, [fix.kind for fix in answer.fixes[:2]]) == ("maybe", ["thread", "thread"])


def test_a_fix_for_another_header_is_not_worth_the_askers_time(answerer):
    assert [fix.kind for fix in answerer.ask(PASTE).fixes] == ["builtin"]


def test_a_generic_error_is_not_answered_on_its_signature_alone(forum):
    paste = "Segmentation fault (core dumped)"
    assert forum(solved(900, "Run `make unpack` first.", paste)).ask(paste).verdict != "answer"


@pytest.mark.parametrize("repeats", [0, 300])
@pytest.mark.parametrize("marked", [None, 2])
def test_the_very_same_error_with_a_confirmed_fix_is_an_answer(archive, repeats, marked):
    question = solved(900, "").posts[0].body
    fixed = make_thread(900, "The build fails", question, "Run `make unpack` first.", THANKS, accepted=marked)
    archive.store.threads.put([fixed, *(make_thread(1000 + n, fixed.title, question) for n in range(repeats))])
    archive.indexer.update()
    answer = Answerer(archive).ask(PASTE)
    assert (answer.verdict, answer.fixes[0].text) == ("answer", "Run `make unpack` first.")


def test_an_announcement_is_not_called_solved(forum):
    news = make_thread(900, "Quokka 2.0 released", "It is faster.", "Use `pip install -U quokka`.")
    assert forum(news).lookup(news.key).fix is None


def test_an_askers_own_story_is_an_answer_only_in_a_young_archive(forum):
    made = make_thread(900, "The build fails", PASTE, "I fixed it by running `make unpack` first. It works now.")
    question, story = made.posts
    answerer = forum(replace(made, posts=(question, replace(story, author=question.author))))
    assert answerer.ask(PASTE).verdict == "answer"
    forum(*(make_thread(1000 + n, "Hello", "Nice to meet you.") for n in range(300)))
    assert answerer.ask(PASTE).verdict == "maybe"
