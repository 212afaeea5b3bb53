"""Which fixes a reply offers, through the real model and the shipped weights."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from bot.core.answer_json import answer_json
from bot.core.answering import Answerer
from index.results import Hints
from knowledge.pull_requests import PullRequest, Release
from knowledge.questions.asker import AskersSetup
from tests.samples import SITE, SOLVED_PASTE, UNKNOWN_PASTE, header_error, link_error, make_thread

PASTE = header_error("quokka.h")
REPOSITORY = "https://github.com/acme/rocket"
OUT_OF_MEMORY = "c++: fatal error: Killed signal terminated program cc1plus\ncompilation terminated."


def solved(number, fix, paste=PASTE, **fields):
    return make_thread(number, "The build fails", f"I ran make and got:\n```\n{paste}\n```", fix, accepted=2, **fields)


def texts(answer):
    return [fix.text for fix in answer.fixes]


def test_three_hundred_unanswered_repeats_leave_the_accepted_fix_the_answer(forum):
    alone = forum(solved(900, "Run `make unpack` first.")).ask(PASTE)
    repeats = (
        make_thread(1000 + number, "The build fails", f"I ran make and got:\n```\n{PASTE}\n```")
        for number in range(300)
    )
    crowded = forum(*repeats).ask(PASTE)
    assert (crowded.verdict, texts(crowded)) == ("answer", ["Run `make unpack` first."])
    assert crowded.fixes[0].confidence > alone.fixes[0].confidence - 0.1


def test_threads_that_say_the_same_are_one_surer_fix(forum):
    one = forum(solved(900, "Configure with `-DWITH_QUOKKA=OFF`.")).ask(PASTE)
    three = forum(solved(901, "Pass -DWITH_QUOKKA=OFF to cmake."), solved(902, "Use `cmake -DWITH_QUOKKA=OFF ..`")).ask(
        PASTE
    )
    assert (three.verdict, three.fixes[0].threads) == ("answer", 3)
    assert not any("WITH_QUOKKA" in fix.text for fix in three.alternatives)
    assert three.fixes[0].confidence > one.fixes[0].confidence


def test_a_long_thread_answers_each_error_with_its_own_fix(forum):
    other = link_error("numbat_climb")
    talk = (PASTE, "Run `make unpack` first.", other, "You need to add `-lnumbat` for that.", "That worked, thanks.")
    answerer = forum(make_thread(900, "Many troubles", *talk))
    for paste, fix in ((PASTE, talk[1]), (other, talk[3])):
        assert answerer.ask(paste).matches[0].fix.text == fix


@pytest.mark.parametrize(
    ("talk", "marked"), [(("Slow start", "Reboot.", PASTE), 2), (("Slow start", PASTE, "Hm.", "Reboot."), 4)]
)
def test_a_mark_is_no_answer_for_a_later_error_or_a_bystanders(forum, talk, marked):
    assert forum(make_thread(900, "Help", *talk, accepted=marked)).ask(PASTE).verdict != "answer"


def test_a_fix_for_another_system_is_not_offered(forum):
    answerer = forum(solved(900, "Run `brew install quokka`."), solved(901, "Run `sudo apt install libquokka-dev`."))

    def offered(text, said=""):
        answer = answerer.ask(text, hints=Hints(said=AskersSetup.said_in(said)))
        return [
            fix.systems for fix in answer.fixes + answer.alternatives if "quokka" in fix.text and fix.kind == "thread"
        ]

    assert sorted(offered(PASTE)) == [("linux",), ("macos",)]
    assert offered(f"On Ubuntu 24.04:\n{PASTE}") == [("linux",)]
    assert offered(f"On Ubuntu 24.04:\n{PASTE}", said="I'm on macOS") == [("macos",)]


def test_what_the_asker_has_tried_is_not_offered_first(forum):
    fixes = ("Run `git submodule update --init`.", "Configure with `-DWITH_QUOKKA=OFF`.")
    answerer = forum(solved(900, fixes[0]), solved(901, fixes[0]), solved(902, fixes[1]))
    assert "submodule" in texts(answerer.ask(PASTE))[0]
    assert texts(answerer.ask(f"I already tried updating the submodules.\n\n{PASTE}"))[0] == fixes[1]


def test_a_fix_that_failed_is_never_offered_again_in_other_words(forum):
    answerer = forum(
        solved(900, "Add `-DQUOKKA=OFF`."), solved(901, "Try -DQUOKKA=OFF"), solved(902, "Run `make unpack`.")
    )
    first = answerer.ask(PASTE).fixes[0]
    assert texts(answerer.ask(PASTE, hints=Hints(tried=(first.id,))))[0] == "Run `make unpack`."
    assert [fix.text for fix in answerer.fixes([first.id, "gone 2.0"])] == [first.text]


def test_a_mark_shows_its_own_advice_and_then_the_fix_that_it_points_to(forum):
    paste, own = link_error("wombat_dig"), f"Run `make clean`, then do as in {SITE}/t/link-fails/812"
    answer = forum(solved(900, own, paste)).ask(paste)
    assert [fix["text"] for fix in answer_json(answer)["fixes"]][:2] == [own, "Add `-ldl` after the objects."]


def test_a_bare_number_becomes_the_pull_request_and_its_release(forum, archive):
    merged, released = datetime(2024, 5, 3, tzinfo=UTC), datetime(2024, 6, 1, tzinfo=UTC)
    pull = PullRequest(url=f"{REPOSITORY}/pull/41", number=41, title="Ship quokka.h", state="merged", merged_at=merged)
    archive.store.changes.put(
        [pull, Release(url=f"{REPOSITORY}/releases/tag/v1.2", tag="v1.2", name="", date=released)]
    )
    text = answer_json(forum(solved(40, "Fixed by #41", url=f"{REPOSITORY}/issues/40")).ask(PASTE))["fixes"][0]["text"]
    assert all(part in text for part in ("Ship quokka.h", "merged on 3 May 2024", "`v1.2`"))


def test_a_named_repository_is_preferred_and_else_the_channels(forum):
    fixes = {"core": "Configure with `-DCORE_QUOKKA=ON`.", "py": "Run `pip install rocket[quokka]`."}
    answerer = forum(
        *(solved(7, fix, url=f"https://github.com/acme/{name}/issues/7", id=name) for name, fix in fixes.items())
    )
    for name, fix in fixes.items():
        assert texts(answerer.ask(f"building acme/{name} fails\n{PASTE}"))[0] == fix
        assert texts(answerer.ask(PASTE, hints=Hints(prefer=(f"github.com/acme/{name}",))))[0] == fix


def test_a_misread_character_still_finds_the_fix_and_the_line_stays_as_read(forum):
    answerer, misread = forum(solved(900, "Add `-lwombat`.", link_error("wombat_dig"))), link_error("wornbat_dig")
    assert answerer.ask(misread).verdict != "answer"
    answer = answerer.ask(misread, hints=Hints(misread=True))
    assert (answer.verdict, texts(answer)) == ("answer", ["Add `-lwombat`."])
    assert "wornbat_dig" in answer.errors[0].text


def test_plain_words_get_a_quoted_fix(answerer):
    answer = answerer.ask("how can I use a custom icon for my window")
    assert texts(answer)[0] == "Call `set_window_icon` before the first frame."


def test_a_page_answers_the_question_in_its_heading(forum):
    page = make_thread(
        900, "Which compilers are supported?", "Which compilers are supported?", "GCC 9 or later.", accepted=2
    )
    answer = forum(replace(page, kind="page")).ask("which compilers are supported")
    assert (answer.verdict, answer.fixes[0].kind, texts(answer)) == ("answer", "page", ["GCC 9 or later."])


@pytest.mark.parametrize(
    ("paste", "kind", "word"), [(OUT_OF_MEMORY, "builtin", "-j"), (link_error("SSL_new"), "package", "-lssl")]
)
def test_a_specific_built_in_fix_answers_beside_an_archive_and_is_no_match(answerer, paste, kind, word):
    answer = answerer.ask(paste)
    assert (answer.verdict, answer.fixes[0].kind) == ("answer", kind)
    assert word in answer.fixes[0].text
    assert {match.kind for match in answer.matches} == {"thread"}


@pytest.mark.parametrize("paste", [link_error("wombat_dig"), header_error("wombat.h"), UNKNOWN_PASTE])
def test_general_advice_is_never_an_answer(archive, paste):
    assert Answerer(archive).ask(paste).verdict != "answer"


def test_the_communitys_own_fix_leads_a_built_in_one_that_says_the_same(answerer):
    assert answerer.ask(SOLVED_PASTE).fixes[0].kind == "thread"


def test_a_reply_holds_three_fixes_and_1200_characters_at_most(forum):
    steps = [f"Set `OPTION_{number}_{step}` to the path of part {step}." for number in range(5) for step in range(24)]
    answerer = forum(*(solved(900 + number, " ".join(steps[24 * number : 24 * number + 24])) for number in range(5)))
    shown = answer_json(answerer.ask(PASTE))["fixes"]
    assert 1 <= len(shown) <= 3 and sum(len(fix["text"]) for fix in shown) <= 1200


def test_plain_words_find_a_built_in_note_that_is_clearly_about_them(answerer):
    answer = answerer.ask("how to fix a docker socket permission problem")
    assert (answer.verdict, answer.fixes[0].kind) == ("maybe", "builtin") and "docker" in answer.fixes[0].text
    assert answerer.ask("good morning everyone").verdict == "none"
