import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.reports.periods import Periods
from bot.reports.report import Reporter
from bot.reports.todays_answers import TodaysAnswers
from knowledge.viewer import PUBLIC
from tests.bot.reports.chat import ask_in_chat, vote
from tests.samples import FORUM, SOLVED_PASTE, UNSOLVED_PASTE, WRAPPER_PASTE, header_error, link_error, make_thread

LATELY = datetime(2025, 6, 1, tzinfo=UTC)
NEW, STEADY = header_error("lz4frame_ours.h"), header_error("zstd_ours.h")


@pytest.fixture
def busy(answerer, archive):
    archive.store.threads.put(
        [
            make_thread(1, "Again", f"```\n{link_error('dlopen', 'other')}\n```", f"Me too:\n```\n{SOLVED_PASTE}\n```"),
            make_thread(2, "Only a wrapper", f"```\n{WRAPPER_PASTE}\n```"),
            make_thread(3, "Another wrapper", f"```\n{WRAPPER_PASTE}\n```"),
        ]
    )
    archive.indexer.update()
    ask_in_chat(archive, UNSOLVED_PASTE, at=LATELY)
    for days in range(3):
        ask_in_chat(archive, NEW, at=LATELY - timedelta(days=days))
    for days in range(0, 450, 30):
        ask_in_chat(archive, STEADY, at=LATELY - timedelta(days=days))
    for voter, helpful in (("a", False), ("b", False), ("c", True)):
        vote(archive, SOLVED_PASTE, FORUM[0].key, helpful=helpful, voter=voter)
    vote(archive, "How do I set the icon?", FORUM[3].key, helpful=False)
    vote(archive, NEW, FORUM[1].key, helpful=True)
    return answerer


def named(rows):
    return [re.search(r"dlopen|lz4frame|zstd|shader|snappy", row.error)[0] for row in rows]


def test_errors_are_grouped_by_cause_across_threads_and_chat(busy):
    report = Reporter(TodaysAnswers(busy), PUBLIC).report()
    assert named(report.recurring) == ["zstd", "lz4frame", "shader", "dlopen"]
    assert [(row.in_threads, row.in_chat) for row in report.recurring] == [(0, 15), (0, 3), (1, 1), (2, 0)]
    assert "-ldl" in report.recurring[3].fixed_in.fix.text
    assert named(report.unfixed) == ["zstd", "lz4frame", "shader"]
    assert (report.sightings, report.causes, report.recurring_causes, report.unfixed_causes) == (23, 5, 4, 3)
    assert sum(period.with_fix for period in report.periods) == 3
    assert sum(period.without_fix for period in report.periods) == 20


def test_rising_means_more_than_usual_and_counts_back_from_the_newest_error(busy, archive):
    ask_in_chat(archive, SOLVED_PASTE, at=datetime(9000, 1, 1, tzinfo=UTC))  # a wrong clock
    report = Reporter(TodaysAnswers(busy), PUBLIC).report()
    assert (report.until, named(report.rising)) == (LATELY, ["lz4frame"])
    assert (report.recurring[0].recent, report.recurring[0].usual) == (3, 3)
    assert Reporter(TodaysAnswers(busy), PUBLIC, days=1).report().rising == []


def test_answers_that_were_voted_down_are_listed(busy):
    listed = [
        (vote.thread.title, vote.down, vote.up, bool(vote.error))
        for vote in Reporter(TodaysAnswers(busy), PUBLIC).report().voted_down
    ]
    assert listed == [("Link fails", 2, 1, True), ("How do I change the window icon?", 1, 0, False)]


def test_each_row_says_what_the_bot_does_when_asked(busy, archive):
    doubtful = make_thread(4, "Hangs", f"```\n{UNSOLVED_PASTE}\n```", "Looks like weird locking.", "Thanks, fixed!")
    archive.store.threads.put([doubtful])
    archive.indexer.update()
    report = Reporter(TodaysAnswers(busy), PUBLIC).report()
    for row in report.recurring:
        answer = busy.ask(row.error)
        assert (row.bot == "answers") == (answer.verdict == "answer") == (row not in report.unfixed)
        assert [fix.text for fix in row.fixes] == [fix.text for fix in answer.fixes]
    assert "shader" in named(report.unfixed)


def test_built_in_advice_that_was_voted_down_is_listed_too(answerer, archive):
    paste = header_error("uv.h")
    fix = next(fix for fix in answerer.ask(paste).fixes if fix.kind == "package")
    ask_in_chat(archive, paste)
    vote(archive, paste, fix.key, helpful=False)
    (listed,) = Reporter(TodaysAnswers(answerer), PUBLIC).report().voted_down
    assert listed.thread.fix.text == fix.text


def test_an_error_is_listed_in_its_untranslated_wording(answerer, archive):
    killed = "c++: internal compiler error: {} (program cc1plus)"
    for word in ("Убито", "Killed"):
        ask_in_chat(archive, killed.format(word))
    assert [row.error for row in Reporter(TodaysAnswers(answerer), PUBLIC).report().recurring] == [
        killed.format("Killed")
    ]


def test_a_general_note_is_not_called_accepted(busy, archive):
    for _ in range(20):
        ask_in_chat(archive, link_error("sqrt"))
    row = Reporter(TodaysAnswers(busy), PUBLIC).report().recurring[0]
    assert row.fixes[0].kind in ("builtin", "package")
    assert row.fixed_in is None or row.fixed_in.fix.is_builtin or not row.fixed_in.fix.accepted


@pytest.mark.parametrize("key_is_stored", [True, False])
def test_a_chat_question_and_the_thread_learned_from_it_count_once(answerer, archive, key_is_stored):
    learned = make_thread(1, "No lz4", f"```\n{NEW}\n```", url="https://discord.com/channels/1/2")
    archive.store.threads.put([learned], "discord")
    archive.indexer.update()
    ask_in_chat(archive, NEW, at=learned.created_at, learned_key=learned.key if key_is_stored else None)
    assert Reporter(TodaysAnswers(answerer), PUBLIC).report().recurring == []
    ask_in_chat(archive, NEW, at=LATELY, message_url="https://chat.example.org/7")
    (row,) = Reporter(TodaysAnswers(answerer), PUBLIC).report().recurring
    assert [post.url for post in row.posts] == ["https://chat.example.org/7", learned.posts[0].url]


def test_each_week_says_what_became_of_its_questions(answerer, archive, seenit):
    for state in ("answered", "answered", "fixed", "handed"):
        ask_in_chat(archive, SOLVED_PASTE, at=LATELY, state=state)
    ask_in_chat(archive, NEW, at=LATELY, message_url="https://chat.example.org/7")
    ask_in_chat(archive, STEADY, at=LATELY, audience="maintainers", message_url="https://chat.example.org/8")
    ask_in_chat(archive, "How do I start?", at=LATELY - timedelta(days=14))
    weeks = json.loads(seenit("report", "--json").stdout)["weeks"]
    counts = [[week[name] for name in ("start", "seen", "answered", "fixed", "handed", "open")] for week in weeks]
    assert counts == [["2025-05-26", 5, 3, 1, 1, 1], ["2025-05-19", 0, 0, 0, 0, 0], ["2025-05-12", 1, 0, 0, 0, 1]]
    assert re.search(r"26 May 2025 +5 +3 +1 +1 +1\n", seenit("report").stdout)
    for form in ((), ("--json",), ("--html", "-")):
        output = seenit("report", *form).stdout
        assert "https://chat.example.org/7" in output and "example.org/8" not in output
    assert "https://chat.example.org/8" in seenit("report", "--private").stdout


def test_the_command_gives_tables_json_and_a_page(busy, archive, seenit, tmp_path):
    for _ in range(2):
        ask_in_chat(archive, header_error("embargoed.h"), at=LATELY, audience="discord:7")
    table = seenit("report").stdout
    assert re.search(r"^ +15 +1 Jun 2025 +(?:has nothing|suggests) +.*zstd_ours\.h", table, re.MULTILINE)
    assert "Rising in the 90 days to 1 Jun 2025" in table and FORUM[0].url in table
    assert "embargoed" not in table and "embargoed" in seenit("report", "--private").stdout

    report = json.loads(seenit("report", "--json", "--limit", "1", "--html", tmp_path / "r.html").stdout)
    assert [row["count"] for row in report["recurring"]] == [15]
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "zstd_ours.h" in page and "<svg" in page
    assert not re.search(r'<script|<link|<img|<form|src=|url\(|href="/', page)


def test_an_empty_home_and_a_missing_folder_are_explained(seenit, tmp_path):
    assert "seenit import" in seenit("report").stdout
    assert "No errors have been seen yet" in seenit("report", "--html", "-").stdout
    failed = seenit("report", "--html", tmp_path / "missing" / "r.html")
    assert failed.exit_code == 1 and "r.html" in failed.stderr


@given(st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2029, 1, 1), timezones=st.just(UTC)), min_size=1))
def test_a_charts_periods_hold_every_date(dates):
    periods = Periods.covering(dates)
    assert 12 <= len(set(periods.labels)) == len(periods.labels) <= 60
    assert sum(periods.counts(dates)) == len(dates)


def test_an_error_in_a_reply_counts_on_the_day_of_that_reply(busy, archive):
    thread = make_thread(4, "Old thread", "It does not start.", f"I get:\n```\n{NEW}\n```")
    archive.store.threads.put([replace(thread, posts=(thread.posts[0], replace(thread.posts[1], created_at=LATELY)))])
    archive.indexer.update()
    assert [(row.count, row.recent) for row in Reporter(TodaysAnswers(busy), PUBLIC).report().rising] == [(4, 4)]


def test_an_open_question_whose_solution_was_marked_is_open_no_more(answerer, archive):
    learned = make_thread(9, "No lz4", f"```\n{NEW}\n```", "Run `make fetch`.", accepted=2)
    ask_in_chat(archive, NEW, at=LATELY, learned_key=learned.key)
    assert Reporter(TodaysAnswers(answerer), PUBLIC).report().weeks[0].open == 1
    archive.store.threads.put([learned])
    (week,) = Reporter(TodaysAnswers(answerer), PUBLIC).report().weeks
    assert (week.open, week.handed, week.open_questions) == (0, 1, [])


def test_one_error_is_one_row_and_what_is_no_error_is_none(answerer, archive):
    unit, check = "● pouchd.service - Pouch\n   Active: active", "a_test.cpp:4: Failure\nValue of: r\n  Actual: false"
    logs = ["Method not found", '  "message": "Method not found"', unit, check] * 2
    archive.store.threads.put([make_thread(n, "Help", f"```\n{log}\n```") for n, log in enumerate(logs, 1)])
    archive.indexer.update()
    rows = Reporter(TodaysAnswers(answerer), PUBLIC).report().recurring
    assert [(row.error, row.count) for row in rows] == [("Method not found", 4)]


def test_a_crash_keeps_its_whole_name_however_others_spelled_it(answerer, archive):
    for line in ("Bus error", "Program terminated with signal SIGBUS"):
        ask_in_chat(archive, line)
    assert [row.error for row in Reporter(TodaysAnswers(answerer), PUBLIC).report().recurring] == ["Bus error"]
