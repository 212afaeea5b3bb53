"""What is answered and what is not, through the real model and the shipped weights."""

import math

import pytest

from index.results import Hints
from index.retrieval.features import PARTS
from index.weights import load_weights
from tests.samples import (
    SITE,
    SOLVED_HEADER_PASTE,
    SOLVED_PASTE,
    UNKNOWN_PASTE,
    UNSOLVED_PASTE,
    WRAPPER_PASTE,
    header_error,
    link_error,
    make_thread,
)

CHATTY_BUILD = "\n".join(
    f"[{step}0%] Building C object src/CMakeFiles/wombat.dir/part{step}.c.o" for step in range(1, 9)
)


def first(answer):
    return answer.verdict, int(answer.matches[0].url.rpartition("/")[2])


@pytest.mark.parametrize(
    ("paste", "expected"),
    [(SOLVED_PASTE, ("answer", 812)), (SOLVED_HEADER_PASTE, ("answer", 815)), (UNSOLVED_PASTE, ("maybe", 820))],
)
def test_an_error_from_another_machine_finds_its_thread(answerer, paste, expected):
    assert first(answerer.ask(paste)) == expected


@pytest.mark.parametrize("paste", [UNKNOWN_PASTE, WRAPPER_PASTE, "Good morning, everyone!", "?", "\0\ud800"])
def test_what_the_archive_does_not_know_is_none(answerer, paste):
    assert answerer.ask(paste).verdict == "none"


def test_a_question_in_plain_words_finds_its_thread(answerer):
    answer = answerer.ask("how can I use a custom icon for my window")
    assert answer.verdict != "none" and answer.matches[0].title == "How do I change the window icon?"


@pytest.mark.parametrize(
    ("error", "name", "other"),
    [(link_error, "wombat_dig", "numbat_climb"), (header_error, "wombat/burrow.h", "wombat/pouch.h")],
)
def test_another_name_is_no_answer_however_alike_the_rest_of_the_log_is(forum, error, name, other):
    log = f"Building wombat on Debian fails:\n{CHATTY_BUILD}\n{error(name)}"
    answerer = forum(make_thread(900, "Building wombat fails", log, "Install libwombat-dev.", accepted=2))
    assert first(answerer.ask(log)) == ("answer", 900)
    assert answerer.ask(log.replace(name, other)).verdict != "answer"


def test_of_threads_with_the_same_error_the_solved_one_leads(forum):
    paste = link_error("wombat_dig")
    answerer = forum(
        make_thread(900, "Link error", paste, "Same here."),
        make_thread(901, "Link error", paste, "Add `-lwombat`.", accepted=2),
        make_thread(902, "Link error", paste, "Any update?"),
    )
    assert first(answerer.ask(paste)) == ("answer", 901)


def test_the_askers_platform_decides_between_two_fixes(forum):
    paste = header_error("wombat.h")
    answerer = forum(
        make_thread(900, "Header is missing", f"On macOS:\n{paste}", "Install it with Homebrew.", accepted=2),
        make_thread(901, "Header is missing", f"On Ubuntu:\n{paste}", "Install its package.", accepted=2),
    )
    assert first(answerer.ask(f"I use Debian.\n{paste}"))[1] == 901
    assert first(answerer.ask(f"I use a MacBook.\n{paste}"))[1] == 900


def test_an_error_in_a_late_reply_is_found(forum):
    chat = ("It does not work.", "What does it print?", link_error("wombat_dig"), "Add `-lwombat`.")
    assert first(forum(make_thread(900, "Help", *chat, accepted=4)).ask(link_error("wombat_dig")))[1] == 900


def test_one_message_with_many_different_fixes_is_no_answer(forum):
    noise = "ERROR: could not open the wombat telemetry socket"
    alone = forum(make_thread(900, "Sound stutters", noise, "Raise the buffer.", accepted=2)).ask(noise)
    cures = ("Swap the cable.", "Rename the level.", "Turn shadows off.", "Pick another font.", "Unplug the joystick.")
    others = (make_thread(number, f"Trouble {number}", noise, cure, accepted=2) for number, cure in enumerate(cures))
    among_many = forum(*others).ask(noise)
    assert (among_many.verdict, len(among_many.fixes)) == ("maybe", 3)
    assert among_many.fixes[0].confidence < alone.fixes[0].confidence - 0.1


def test_a_thread_that_only_points_elsewhere_leads_to_that_fix(forum):
    pointer = make_thread(
        900, "Plug-ins do not link", link_error("load_plugin"), f"See {SITE}/t/link-fails/812", accepted=2
    )
    fix = forum(pointer).ask(link_error("load_plugin")).matches[0].fix
    assert (fix.post_number, fix.leads_to.text) == (2, "Add `-ldl` after the objects.")


def test_different_versions_are_named(forum):
    paste = link_error("wombat_dig")
    answerer = forum(make_thread(900, "Link error", f"With LLVM 9.0.1:\n{paste}", "Add `-lwombat`.", accepted=2))
    gap = answerer.ask(f"I have LLVM 17.0.6.\n{paste}").matches[0].version_gap
    assert (gap.name, gap.asked, gap.thread) == ("llvm", "17.0", "9.0")
    assert answerer.ask(f"I have LLVM 9.0.0.\n{paste}").matches[0].version_gap is None


@pytest.mark.parametrize("paste", [SOLVED_PASTE, link_error("dlsym"), "window icon"])
def test_the_parts_of_an_explanation_add_up_to_the_confidence(answerer, paste):
    for match in answerer.ask(paste, hints=Hints(explained=True)).matches:
        assert 1 / (1 + math.exp(-sum(match.reasons.values()))) == pytest.approx(match.confidence)


def test_every_weight_has_a_part_and_the_weights_say_what_they_were_fitted_on():
    weights = load_weights()
    weighted = {
        name for model in (weights.errors, weights.plain_words) for name in model.alike.weights | model.solves.weights
    }
    assert weighted == {name for names in PARTS.values() for name in names}
    assert len({kind.split()[0] for kind in weights.fitted_on}) >= 7
