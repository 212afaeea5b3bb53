import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from bot.core.archive import Archive
from bot.core.home import Home
from bot.core.indexer import Indexer
from bot.replay import running as replay_module
from bot.replay.review import Review
from bot.replay.running import ask_in_order, run_replay
from bot.replay.saved_replay import load_replay, lock_of
from bot.settings import Settings
from index.results import Caution
from index.storage.analysis_workers import analysed
from knowledge.notes.editing import make_note, save_note
from knowledge.threads import Post, Thread
from knowledge.viewer import MAINTAINER
from tests.samples import FORUM, header_error, link_error

START = datetime(2023, 1, 1, tzinfo=UTC)
FIX = "Start it with `--reset-epoch`."
ERROR = "RuntimeError: the pouch ledger refused the epoch handover"


def thread(number, paste, day, *replies, accepted=None, **fields):
    """Each reply is (day, body)."""
    url = f"https://forum.example.org/t/topic/{number}"
    posts = tuple(
        Post(
            number=place,
            body=body,
            author=f"person{number}.{place}",
            created_at=START + timedelta(days=when),
            accepted=place == accepted,
            url=f"{url}/{place}",
        )
        for place, (when, body) in enumerate([(day, f"The build fails:\n```\n{paste}\n```"), *replies], 1)
    )
    return Thread(**{"id": str(number), "url": url, "title": f"Build fails {number}", "posts": posts} | fields)


FIRST = thread(1, ERROR, 0, (1, "Which system?"), (10, FIX), accepted=3)
TOO_EARLY = thread(2, ERROR, 5, (6, "No idea."))
LINKED = thread(3, ERROR, 20, (23, f"This was solved in {FIRST.url}"), accepted=2)
UNHEARD = thread(4, ERROR, 21)
OTHER = thread(5, "ValueError: tile atlas overflows its spare page", 30)
THREADS = (OTHER, UNHEARD, LINKED, TOO_EARLY, FIRST, FORUM[3])


@pytest.fixture
def forum(archive):
    archive.store.threads.put(THREADS)
    return archive


def answers_in(folder, threads, questions):
    with Archive(Home(folder), Settings()) as archive:
        archive.store.threads.put(threads)
        due = [(question.created_at, question.key) for question in questions]
        return [answer for _, answer in ask_in_order(archive, due, Caution(min_confidence=0.3))]


def test_no_later_post_reaches_an_earlier_question(tmp_path, monkeypatch):
    """Everything that happened after day 5 is taken away, and day 5's answer stays the same to the last digit."""
    monkeypatch.setattr(Indexer, "catch_up", lambda _: False)  # its vectors shift a little with their batch
    later_reply = (7, f"I get this:\n```\n{ERROR}\n```\nResetting the epoch fixed it.")
    unrelated = thread(6, header_error("ledger_pack.h"), 2, later_reply)
    same_moment = thread(7, ERROR, 5, (5, FIX), accepted=2)
    liked = tuple(replace(post, score=9) for post in FIRST.posts)
    ended = replace(FIRST, posts=liked, title=f"[SOLVED] {FIRST.title}", closed=True, tagged_solved=True)
    everything = [ended, unrelated, same_moment, TOO_EARLY, LINKED, UNHEARD, OTHER]
    that_day = [replace(FIRST, posts=FIRST.posts[:2]), replace(unrelated, posts=unrelated.posts[:1])]

    early, late = answers_in(tmp_path / "everything", everything, [TOO_EARLY, UNHEARD])
    assert [early] == answers_in(tmp_path / "that day", [*that_day, TOO_EARLY], [TOO_EARLY])
    assert (early.matches[0].key, early.matches[0].fix) == (FIRST.key, None)
    assert late.verdict == "answer"


def test_reading_in_workers_or_taking_from_the_homes_index_changes_no_answer(forum, monkeypatch):
    due = [(question.created_at, question.key) for question in (TOO_EARLY, LINKED, UNHEARD)]

    def answers():
        return [answer for _, answer in ask_in_order(forum, due, Caution(min_confidence=0.3))]

    taken = answers()
    monkeypatch.setattr(replay_module, "analysis_in", lambda *_: None)
    monkeypatch.setattr(replay_module, "analysed", lambda steps, analyser, _: analysed(steps, analyser, 1))
    assert answers() == taken and taken[-1].fixes[0].text == FIX


def test_a_private_thread_answers_only_its_own_channel(tmp_path):
    asked = [replace(LINKED, audience="slack:C1", posts=LINKED.posts[:1]), UNHEARD]
    inside, outside = answers_in(tmp_path, [replace(FIRST, audience="slack:C1"), *asked], asked)
    assert (inside.verdict, outside.matches) == ("answer", [])


def test_the_replay_says_who_would_have_been_answered_and_how_long_they_waited(forum):
    review = Review(forum, run_replay(forum), MAINTAINER)
    summary = review.summary()
    lowest = summary.levels[0]
    assert (summary.questions, summary.never_solved) == (5, 3)
    assert (lowest.answered, lowest.share, lowest.right, lowest.wrong, lowest.unknown) == (2, 0.4, 1, 0, 1)
    assert (lowest.median_wait_seconds, lowest.never_solved) == (3 * 86400, 1)

    unheard, linked = review.cases(review.answered())
    assert (unheard.question.key, unheard.question.fix, unheard.standing) == (UNHEARD.key, None, "unknown")
    assert (linked.answer.key, linked.answer.fix.text, linked.evidence.kind) == (FIRST.key, FIX, "linked")
    assert linked.question.fix.post_number == 2 and "pouch ledger" in linked.error


def test_a_judgement_outranks_the_evidence_and_outlasts_the_replay(forum):
    run_replay(forum)
    forum.store.judgements.record(LINKED.key, FIRST.key, False)
    review = Review(forum, run_replay(forum), MAINTAINER)
    assert [asked.key for asked in review.answered(standing="wrong")] == [LINKED.key]
    assert review.summary().levels[0].right == 0


def test_a_judgement_of_one_fix_does_not_hold_for_another_of_that_thread(forum):
    replay = run_replay(forum)
    for fix_id, standing in ((f"{FIRST.key} another", "unknown"), (replay.questions[3].offer.fix_id, "wrong")):
        forum.store.judgements.record(UNHEARD.key, FIRST.key, False, fix_id)
        assert [asked.key for asked in Review(forum, replay, MAINTAINER).answered(standing=standing)] == [UNHEARD.key]


def test_a_note_answers_from_the_day_of_its_words_and_hindsight_is_counted_apart(archive):
    error = "RuntimeError: the quorum ledger refused epoch handover"
    archive.store.threads.put([thread(number, error, 10 * number) for number in (1, 2, 3)])
    fix = Post(number=2, body="Restart the ledger.", created_at=START + timedelta(days=25))
    save_note(archive.store, make_note(title="", error=error, fix=fix))
    review = Review(archive, run_replay(archive), MAINTAINER)
    assert (review.summary().current.answered, review.summary().answered_with_notes) == (1, 3)
    assert [case.answer.fix.text for case in review.cases(review.answered())] == [fix.body]


def test_a_built_in_answer_is_shown_too(archive):
    archive.store.threads.put([thread(1, link_error("sqrt"), 0)])
    review = Review(archive, run_replay(archive), MAINTAINER)
    (case,) = review.cases(review.answered())
    assert case.answer.kind == "builtin" and "-lm" in case.answer.fix.text


def test_a_saved_replay_holds_no_text_and_drops_what_is_forgotten(forum, home):
    run_replay(forum)
    assert not any(
        word in (home.path / "replay.json").read_text() for word in ("pouch", "reset-epoch", "Build", "person")
    )
    forum.store.threads.forget_thread(FIRST.key)
    review = Review(forum, load_replay(forum), MAINTAINER)
    assert (review.summary().questions, review.summary().changes_since, review.answered()) == (4, 1, [])


def test_it_shows_the_post_that_would_have_been_quoted_though_another_was_marked_since(forum):
    replay = run_replay(forum)
    forum.store.threads.mark_fix(FIRST.key, 2)
    review = Review(forum, replay, MAINTAINER)
    assert {case.answer.fix.text for case in review.cases(review.answered())} == {FIX}


def test_the_command_prints_answers_beside_what_solved_them(forum, seenit, home):
    home.settings_file.write_text("[answers]\ncaution = 0.3\n")
    forum.store.threads.put([replace(LINKED, title="Build \x1b[2Jfails"), Thread(id="x", title="Undated", posts=(
        Post(number=1, body=header_error("ledger_pack.h")),))])  # fmt: skip
    output = seenit("replay").stdout
    for expected in (
        FIX,
        "Solved after 3 days",
        "linked that thread in post 2",
        "5 error questions",
        "1 error question with no date",
    ):
        assert expected in output
    assert "\x1b" not in output
    assert seenit("replay", "--saved").stdout == output
    result = json.loads(seenit("replay", "--since", "2023-01-22", "--json").stdout)
    assert (result["questions"], [case["answer"]["url"] for case in result["answers"]]) == (2, [FIRST.url])


def test_what_moderators_judged_in_chat_is_told_too(forum, seenit):
    for number, is_right in enumerate((True, True, False)):
        forum.store.judgements.record(f"discord.com/channels/1/{number}", FIRST.key, is_right)
    assert "Of 3 answers to chat questions that moderators judged, they found 2 right." in seenit("replay").stdout


def test_answers_are_judged_in_the_terminal(forum, seenit):
    run_replay(forum)
    assert seenit("replay", "--judge", stdin="y\n").exit_code == 0
    assert forum.store.judgements.all() == {(UNHEARD.key, FIRST.key): True}


def test_the_command_says_what_to_do_when_it_cannot_run(archive, seenit, home):
    assert "seenit import" in seenit("replay").stderr
    (home.path / "replay.json").write_bytes(b'{"store_id": "\xff')
    assert "Run `seenit replay` first" in seenit("replay", "--saved").stderr
    archive.store.threads.put([FORUM[3]])
    assert "nothing to ask" in seenit("replay").stdout
    with lock_of(home):
        assert "Another replay is running" in seenit("replay").stderr
