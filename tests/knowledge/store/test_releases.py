"""Stored data opens in every later release. Add to `released/` and to `RELEASED`; never change what is there."""

import hashlib
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib import resources
from pathlib import Path

import msgspec
import pytest

from bot.chat.delivery.saved_answer import SavedAnswer
from knowledge.sources.live.syncing import plan
from knowledge.store import Store
from knowledge.store.chat.people import person_digest
from knowledge.store.copying import prepare_copy
from knowledge.store.database import migrations
from knowledge.store.sources import Entries, Entry
from knowledge.store.threads import Outcome
from knowledge.threads import Post, Thread
from tests.samples import SITE, make_thread

DUMP = Path(__file__).with_name("released") / "schema-5.sql"
RELEASED = [
    *("d12b1b48bd2f31d9", "2a970b696028bf28", "b52515ac65308bd4", "66113c2c883cfe0c", "e944d2a1ba0cc1dd"),
    *("ff0070e5025e5467", "d20e018314daad32", "4acef5a0b9f25461", "41dc72250d1eb26f", "76058cca5e1ff88d"),
]
TOPIC, CHAT = "forum.example.org/t/812", "slack.com/archives/C1/p1700000000000100"


def row_counts(file):
    with closing(sqlite3.connect(file)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {table: connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for (table,) in tables}


@pytest.fixture
def old_file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection:
        connection.executescript(DUMP.read_text("utf-8"))
    return tmp_path / "old.sqlite"


@pytest.fixture(params=[Store, lambda file: prepare_copy(file, "The backup")], ids=["opened", "restored"])
def store(request, old_file):
    with closing(request.param(old_file)) as opened:
        yield opened


def test_released_migrations_do_not_change():
    digests = [hashlib.sha256(script.encode()).hexdigest()[:16] for script in migrations()]
    assert digests[: len(RELEASED)] == RELEASED, "Put a change in a new script, and add that script's digest."


def test_migrations_are_numbered_without_a_gap_or_a_tie():
    scripts = resources.files("knowledge.store").joinpath("migrations").iterdir()
    assert sorted(int(script.name.partition("_")[0]) for script in scripts) == list(range(1, len(migrations()) + 1))


def test_no_row_is_lost(old_file):
    before = row_counts(old_file)
    Store(old_file).close()
    assert all(before.values())
    assert before.items() <= row_counts(old_file).items()


def test_every_field_of_a_thread_is_still_read(store):
    for key, record in store.database.rows("SELECT key, record FROM threads WHERE NOT removed"):
        thread = msgspec.json.decode(record, type=Thread)
        assert msgspec.json.decode(msgspec.json.encode(thread)) == msgspec.json.decode(record)
        assert thread.key == key
    topic = store.threads.get(TOPIC)
    assert [(post.author, post.accepted) for post in topic.posts] == [("ada", False), ("bö", False), ("cy", True)]
    assert topic.created_at == datetime(2024, 3, 1, tzinfo=UTC)
    assert store.threads.get(CHAT).audience == "slack:C1"


def test_what_was_forgotten_or_deleted_stays_out(store):
    by_dee = Thread(id="1", title="Slow start", posts=(Post(number=1, body="It is slow.", author="Dee"),))
    threads = [by_dee, make_thread(13, "Forgotten", "Text."), make_thread(14, "Deleted", "Text.")]
    assert store.threads.put(threads) == [Outcome.FORGOTTEN, Outcome.FORGOTTEN, Outcome.DELETED]


def test_the_chat_tables_are_still_understood(store):
    ada, solutions = person_digest("U0ADA"), store.solutions
    assert store.votes.tally("undefined reference to dlopen") == {TOPIC: 1}
    assert store.handled.has_any("slack:C1:1700000000.000100")
    assert solutions.marked(CHAT).message_id == "1700000099.000200"
    assert solutions.pending("1700000199.000300").marked_by == ada
    assert solutions.threads_with("slack", "1700000099.000200") == [CHAT]
    assert solutions.is_synced(CHAT, "one reply")
    reply = store.questions.reply("00112233aabbccdd")
    saved = SavedAnswer.read(reply.answer)
    assert (reply.asker, [(fix.id, fix.key) for fix in saved.fixes], saved.shown) == (ada, [(TOPIC, TOPIC)], ())


def test_sources_and_judgements_are_still_understood(store):
    (source,) = store.sources.all()
    assert (source.url, source.phase, source.synced_at) == (SITE, "listing", datetime(2024, 3, 1, tzinfo=UTC))
    assert Entries(store.database, SITE).among([812]) == {812: Entry(TOPIC, "three posts", 1.5)}
    assert store.judgements.all() == {(CHAT, TOPIC): True}


@pytest.mark.parametrize(
    ("fix", "is_reread"), [("Use -p[redacted].", True), ("See /home/user/a.", True), ("Go.", False)]
)
def test_a_source_whose_threads_were_masked_is_read_again(tmp_path, fix, is_reread):
    record = msgspec.json.encode(make_thread(1, "Fails", "It fails.", fix))
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
        connection.executescript("\n".join([*migrations()[:10], "PRAGMA user_version = 10;"]))
        connection.execute("INSERT INTO threads VALUES (1, 'k', ?, 'thread', '', 1, 0, ?)", (SITE, record))
        now = datetime.now(UTC).isoformat()
        connection.execute("INSERT INTO sources (url, kind, reread_at) VALUES (?, 'discourse', ?)", (SITE, now))
    with closing(Store(tmp_path / "old.sqlite")) as store:
        assert plan(store, SITE, walk_every=timedelta(days=1), reread_every=timedelta(days=7)).rereading == is_reread


def test_the_parts_of_a_post_become_that_post(tmp_path):
    key, note = "id:build log 1.5", "id:package/python 3.12"
    old = {
        "fixes": [[f"{key} 10.0", key], [note, note], [f"{key} 10.1", key]],
        "alternatives": [[f"{key} {part}", key] for part in ("2.1", "10.2", "3.0", "2.0")],
        "tried": [f"{TOPIC} 20.10", "id:builtin/ld-math-library"],
    }
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
        connection.executescript("\n".join([*migrations()[:10], "PRAGMA user_version = 10;"]))
        connection.execute("INSERT INTO replies VALUES ('t', '', NULL, 'ada', NULL, ?)", (msgspec.json.encode(old),))
        connection.execute("INSERT INTO judgements VALUES (?, ?, TRUE, '', ?)", (CHAT, key, f"{key} 10.1"))
    with closing(Store(tmp_path / "old.sqlite")) as store:
        saved = SavedAnswer.read(store.questions.reply("t").answer)
        judged = [
            store.judgements.of(CHAT, key, f"{key} {post}") for post in ("10", "10:5-80:abcd", "100:5-80:abcd", "1")
        ]
    assert [fix.id for fix in saved.fixes] == [f"{key} 10", note, f"{key} 10"]
    assert [(fix.id, fix.key) for fix in saved.alternatives] == [(f"{key} 2", key), (f"{key} 3", key)]
    assert saved.tried == (f"{TOPIC} 20", "id:builtin/ld-math-library")
    assert judged == [True, True, None, None]
