"""What the settings and the votes do to a verdict."""

from datetime import date

import pytest
from msgspec.structs import replace

from index.results import Hints
from tests.samples import FORUM, SOLVED_PASTE, WRAPPER_PASTE, link_error, make_thread

PASTE = link_error("wombat_dig")


def with_settings(answerer, **answers):
    settings = answerer.archive.settings
    answerer.archive.settings = replace(settings, answers=replace(settings.answers, **answers))
    return answerer


def vote(answerer, paste, key, count):
    signature = answerer.ask(paste).errors[0].signature
    for voter in range(abs(count)):
        answerer.archive.store.votes.cast(signature, key, f"voter{voter}", helpful=count > 0)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ("answer", "confident")),
        ({"caution": 0.999}, ("maybe", "not sure enough")),
        ({"marked_only": True}, ("maybe", "fix not marked")),
        ({"stale_before": date(2024, 1, 1)}, ("answer", "confident")),
        ({"stale_before": date(2025, 1, 1)}, ("maybe", "fix too old")),
    ],
)
def test_the_verdict_follows_the_confidence_and_the_settings(forum, settings, expected):
    thread = make_thread(900, "Link error", PASTE, "You need to add `-lwombat`.", "Thanks, that fixed it!")
    answer = with_settings(forum(thread), **settings).ask(PASTE)
    assert (answer.verdict, answer.reason) == expected
    assert answer.fixes[0].text == "You need to add `-lwombat`."


def test_a_wrapper_alone_is_never_matched(forum):
    answer = forum(make_thread(900, "Make fails", WRAPPER_PASTE, "Run `make clean`.", accepted=2)).ask(WRAPPER_PASTE)
    assert (answer.verdict, answer.reason, answer.fixes, answer.suggestions) == ("none", "only a wrapper", [], [])


def test_votes_reorder_but_never_make_an_answer(forum):
    threads = [
        make_thread(900, "Link error", PASTE, "Add `-lwombat`.", accepted=2),
        make_thread(901, "Link error", PASTE, "Configure with `-DWITH_DIGGING=OFF`.", accepted=2),
    ]
    answerer = with_settings(forum(*threads), caution=0.99)
    last = answerer.ask(PASTE).fixes[1].key
    vote(answerer, PASTE, last, 50)
    answer = answerer.ask(PASTE)
    assert (answer.verdict, answer.fixes[0].key, answer.matches[0].key) == ("maybe", last, last)


def test_votes_can_take_an_answer_away(answerer):
    vote(answerer, SOLVED_PASTE, FORUM[0].key, -2)
    answer = answerer.ask(SOLVED_PASTE)
    assert answer.verdict != "answer" or answer.fixes[0].key != FORUM[0].key


def test_a_setting_keeps_built_in_knowledge_out_of_unprompted_replies(answerer):
    paste, unprompted = link_error("SSL_new"), Hints(unprompted=True)
    assert answerer.ask(paste, hints=unprompted).verdict == "answer"
    with_settings(answerer, builtin_unprompted=False)
    assert (answerer.ask(paste, hints=unprompted).verdict, answerer.ask(paste).verdict) == ("maybe", "answer")


def test_advice_that_the_asker_is_past_is_shown_but_is_no_answer(answerer):
    with_settings(answerer, caution=0.2)
    error = "```\nerror: externally-managed-environment\n```"
    assert answerer.ask(error).verdict == "answer"
    answer = answerer.ask(f"I know that I can create a venv.\n{error}")
    assert (answer.verdict, answer.reason) == ("maybe", "the asker has probably seen this advice")


def test_one_note_can_be_turned_off_by_the_name_that_explain_prints(home, seenit):
    error = "error: remote origin already exists."
    assert 'add "git-remote-exists" to notes_off' in seenit("ask", "--explain", error).stdout
    home.settings_file.write_text('[answers]\nnotes_off = ["git-remote-exists"]\n')
    assert "set-url" not in seenit("ask", error).stdout
    home.settings_file.write_text('[answers]\nnotes_off = ["git-remote-exist"]\n')
    assert "is no built-in note" in seenit("ask", error).output
