"""Neither a lagging index nor a saved replay shows what the store has withdrawn."""

import re

import pytest
from msgspec.structs import replace

from bot.replay.review import Review
from bot.replay.running import run_replay
from bot.replay.saved_replay import load_replay
from bot.reports.json_form import replay_json
from bot.reports.report import Reporter
from bot.reports.todays_answers import TodaysAnswers
from knowledge.viewer import PUBLIC
from tests.bot.core.test_lagging_index import LINK_FAILS, WITHDRAWALS
from tests.bot.reports.chat import ask_in_chat
from tests.samples import SOLVED_PASTE, header_error, make_thread

withdrawals = pytest.mark.parametrize("withdraw", WITHDRAWALS.values(), ids=WITHDRAWALS)


def reported(answerer):
    """Without the confidences, which rest on how rare words are in the index."""
    text = repr(replace(Reporter(TodaysAnswers(answerer), PUBLIC).report(), made_at=None))
    return re.sub(r"(confidence|probability)=[\d.e-]+", "", text)


@withdrawals
def test_the_report_does_not_wait_for_the_index(answerer, archive, withdraw):
    for _ in range(2):
        ask_in_chat(archive, SOLVED_PASTE, answered_by=LINK_FAILS.key)
    before = reported(answerer)
    withdraw(archive.store.threads)
    lagging = reported(answerer)
    archive.indexer.update()
    assert before != lagging == reported(answerer)


def test_a_forgotten_replys_error_and_fix_leave_the_report_at_once(answerer, archive):
    log = f"```\n{header_error('pouch.h')}\n```"
    archive.store.threads.put([make_thread(1, "Slow", "It is slow.", log), make_thread(2, "Odd", "It is odd.", log)])
    archive.indexer.update()
    for _ in range(2):
        ask_in_chat(archive, SOLVED_PASTE)
    assert "pouch.h" in reported(answerer) and "after the objects" in reported(answerer)
    for author in ("helper1", "helper2", "helper812"):
        archive.store.threads.forget_author(author)
    lagging = reported(answerer)
    assert "dlopen" in lagging and "pouch.h" not in lagging and "after the objects" not in lagging


@withdrawals
def test_a_saved_replay_shows_no_withdrawn_thread(archive, withdraw):
    def shown():
        text = repr(replay_json(Review(archive, load_replay(archive), PUBLIC)))
        return [part in text for part in (LINK_FAILS.key, LINK_FAILS.title, "after the objects")]

    archive.store.threads.put([LINK_FAILS, make_thread(1, "Again", f"```\n{SOLVED_PASTE}\n```", year=2025)])
    run_replay(archive)
    assert shown() == [True] * 3
    withdraw(archive.store.threads)
    assert shown() == [False] * 3
