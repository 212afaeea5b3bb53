"""Votes and questions follow their errors when the reader words a signature anew."""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from knowledge.errors import read_errors, resigning
from knowledge.store import Store
from knowledge.store.chat import signing
from knowledge.store.chat.questions import SavedReply
from knowledge.store.database import migrations
from knowledge.threads import Post, Thread

DUMP = Path(__file__).with_name("released") / "schema-5.sql"
THEN = "2024-03-01T00:00:00+00:00"
CHECK = "CUDAError: Check failed: ret == 0 (-1 vs. 0) : cuInit(0) failed with error: CUDA_ERROR_NO_DEVICE"
FRENCH = "/usr/bin/ld : ne peut pas trouver -lfrob : Aucun fichier ou dossier de ce type"
# A paste, with the signature and the line that the release with schema 5 stored for it.
STORED = {
    "an outer check": (CHECK, "check failed ret == cuinit failed with error cuda_error_no_device", CHECK),
    "a name that was lost": (
        "ERROR: Missing prebuilt package for 'reed/1.4.2@marsh/stable'",
        "missing prebuilt package for marsh stable",
        "ERROR: Missing prebuilt package for 'reed/1.4.2@marsh/stable'",
    ),
    "another language": (
        "h.c:1:10: fatal error: frob.h: 没有那个文件或目录",
        "frob.h 没有那个文件或目录",
        "h.c:1:10: fatal error: frob.h: 没有那个文件或目录",
    ),
    "a name on the next line": (
        "! Undefined control sequence.\nl.31 \\marshtitle",
        "undefined control sequence",
        "! Undefined control sequence.",
    ),
    "a line that was wrapped": (
        "AttributeError: module 'lantern.tuning._ffi_api' has no\nattribute 'GreedyModel'",
        "module lantern.tuning._ffi_api has no",
        "AttributeError: module 'lantern.tuning._ffi_api' has no",
    ),
    "a heading that was taken for the cause": (
        "error: Failed to fetch: `https://example.org/reed/`\n  Caused by: invalid peer certificate: UnknownIssuer",
        "failed to fetch example.org",
        "error: Failed to fetch: `https://example.org/reed/`",
    ),
    "unchanged, and more than its line": (
        "A.java:3: error: cannot find symbol\n  total();\n  ^\n  symbol: method total()",
        "cannot find symbol total",
        "A.java:3: error: cannot find symbol",
    ),
}


def released_store(tmp_path, votes, questions=(), solved=""):
    """`solved` is the paste of the thread that the votes are on."""
    thread = Thread(id="1", title="It fails", posts=(Post(number=1, body=f"```\n{solved}\n```"),))
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
        connection.executescript(DUMP.read_text("utf-8"))
        connection.execute(
            "UPDATE threads SET key = 'thread', record = ? WHERE key = 'forum.example.org/t/812'",
            (msgspec.json.encode(thread),),
        )
        connection.executemany("INSERT INTO votes VALUES (?, 'thread', ?, ?, ?)", votes)
        connection.executemany(
            f"INSERT INTO questions VALUES (NULL, '{THEN}', 'slack', NULL, ?, ?, 'answer', 'thread')", questions
        )
    return closing(Store(tmp_path / "old.sqlite"))


@pytest.mark.parametrize("kind", STORED)
def test_a_released_vote_still_counts_for_its_error(tmp_path, kind, monkeypatch):
    paste, signature, line = STORED[kind]
    with released_store(tmp_path, [(signature, "ada", True, THEN)], [(signature, line)], paste) as store:
        assert store.votes.tally(read_errors(paste)[0].signature) == {"thread": 1}
        assert store.votes.tally("another error") == {}
    monkeypatch.setattr(signing, "reader_checksum", lambda: 1)
    with closing(Store(tmp_path / "old.sqlite")) as store:
        assert store.votes.tally(read_errors(paste)[0].signature) == {"thread": 1}


def test_a_released_vote_does_not_take_the_error_of_an_unlike_thread(tmp_path):
    paste, signature, line = STORED["an outer check"]
    with released_store(tmp_path, [(signature, "ada", False, THEN)], [(signature, line)], FRENCH) as store:
        assert store.votes.tally(read_errors(paste)[0].signature) == {"thread": -1}


def test_a_vote_cast_today_counts_only_for_its_own_signature(tmp_path, monkeypatch):
    paste, signature, line = STORED["a name on the next line"]
    with released_store(tmp_path, [], solved=paste) as store:
        store.votes.cast(signature, "thread", "ada", helpful=True, error=line)
    monkeypatch.setattr(signing, "reader_checksum", lambda: 1)
    with closing(Store(tmp_path / "old.sqlite")) as store:
        assert store.votes.tally(read_errors(paste)[0].signature) == {}
        assert store.votes.tally(signature) == {"thread": 1}


def test_a_vote_stays_with_its_paste_where_its_message_alone_reads_differently(tmp_path, monkeypatch):
    of_paste, of_message = "the quorum ledger is stale", read_errors(CHECK)[0].signature
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
        connection.executescript("\n".join([*migrations()[:10], "PRAGMA user_version = 10;"]))
        connection.execute("UPDATE signing SET changed_at = ?", (THEN,))
        connection.execute(
            "INSERT INTO questions (asked_at, platform, signature, verdict) VALUES (?, 'slack', ?, 'answer')",
            (THEN, of_paste),
        )
        connection.execute(
            "INSERT INTO votes VALUES (?, 'thread', 'ada', 1, ?, ?, ?)", (of_message, THEN, CHECK, of_paste)
        )
    with closing(Store(tmp_path / "old.sqlite")) as store:
        store.votes.cast(of_paste, "thread", "bo", helpful=True, error=CHECK)
    monkeypatch.setattr(signing, "reader_checksum", lambda: 1)
    with closing(Store(tmp_path / "old.sqlite")) as store:
        assert store.votes.tally(of_paste) == {"thread": 2}


def test_a_released_question_is_signed_again(tmp_path):
    paste, signature, line = STORED["an outer check"]
    with released_store(tmp_path, [], [(signature, line)]) as store:
        stored = store.database.value("SELECT signature FROM questions WHERE error = ?", (line,))
    assert stored == read_errors(paste)[0].signature != signature


def test_of_one_persons_votes_on_what_is_now_one_error_the_later_counts(tmp_path):
    _, old, line = STORED["an outer check"]
    new = read_errors(line)[0].signature
    votes = [(old, "ada", False, "2024-03-02T00:00:00+00:00"), (new, "ada", True, THEN)]
    with released_store(tmp_path, votes, [(old, line)]) as store:
        assert store.votes.tally(new) == {"thread": -1}


def test_a_stored_reply_is_signed_again_so_that_its_buttons_vote_for_todays_signature(tmp_path, monkeypatch):
    _, old, line = STORED["an outer check"]
    reply = SavedReply("ada", None, msgspec.json.encode({"error": {"signature": old, "message": line}}))
    with closing(Store(tmp_path / "store.sqlite")) as store:
        token = store.questions.save_reply(None, reply)
    monkeypatch.setattr(signing, "reader_checksum", lambda: 1)
    with closing(Store(tmp_path / "store.sqlite")) as store:
        error = msgspec.json.decode(store.questions.reply(token).answer)["error"]
    assert error == {"signature": read_errors(line)[0].signature, "message": line}


def test_a_later_reader_signs_the_votes_again(tmp_path, monkeypatch):
    error = read_errors(FRENCH)[0]
    with closing(Store(tmp_path / "store.sqlite")) as store:
        store.votes.cast(error.signature, "thread", "ada", helpful=True, error=error.message)
    monkeypatch.setattr(signing, "reader_checksum", lambda: 1)
    monkeypatch.setattr(resigning, "signatures_in", lambda text: ["library frob is missing"] * ("-lfrob" in text))
    with closing(Store(tmp_path / "store.sqlite")) as store:
        assert store.votes.tally("library frob is missing") == {"thread": 1}


def test_a_forgotten_question_leaves_no_text_in_other_peoples_votes(tmp_path):
    _, old, line = STORED["an outer check"]
    with released_store(tmp_path, [(old, "bo", True, THEN)], [(old, line)]) as store:
        assert store.database.value("SELECT error FROM votes WHERE voter = 'bo'") == line
        store.database.rows("DELETE FROM questions")
        assert store.database.rows("SELECT error FROM votes WHERE voter = 'bo'") == [(None,)]
        assert store.votes.tally(read_errors(line)[0].signature) == {"thread": 1}
