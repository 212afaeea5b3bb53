"""What an earlier release stored of questions and replies still works."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from knowledge.store import Store
from knowledge.store.database import migrations
from knowledge.viewer import is_private
from tests.samples import SOLVED_PASTE

ROWS = Path(__file__).with_name("released") / "questions-5.sql"


@pytest.fixture
def old_store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection:
        connection.executescript("\n".join([*migrations()[:5], ROWS.read_text("utf-8"), "PRAGMA user_version = 5;"]))
    with closing(Store(tmp_path / "old.sqlite")) as store:
        yield store


def test_the_errors_of_its_private_commands_are_for_maintainers_only(old_store):
    questions = list(old_store.questions)
    assert {it.id: it.audience for it in questions if is_private(it.audience)} == dict.fromkeys(
        (1, 4, 7), "maintainers"
    )
    assert [it.id for it in questions if it.state == "answered"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("question", "key", "fix"), [(1, "forum.example.org/t/812", "-ldl"), (7, "id:builtin/ld-math-library", "-lm")]
)
async def test_its_buttons_work(chat, old_store, question, key, fix):
    await chat.start()
    (reply,) = await chat.command(SOLVED_PASTE)
    old_answer = old_store.questions.reply(old_store.questions.get(question).last_token).answer
    chat.store.database.rows("UPDATE replies SET outline = ?", (old_answer,))
    await chat.press(reply, "This fixed it")
    assert chat.store.database.rows("SELECT thread_key, helpful FROM votes") == [(key, 1)]
    (more,) = await chat.press(reply, next(label for label in reply.buttons if label.startswith("More")))
    assert "Cannot build the packer" in more.text
    (shared,) = await chat.press(reply, "Share")
    assert fix in shared.text and not shared.private
    (after,) = await chat.press(shared, "Still fails")
    assert after.text != shared.text
    await chat.press(reply, "Not my problem")
    assert chat.store.database.rows("SELECT thread_key, helpful FROM votes") == [(key, 0)]
