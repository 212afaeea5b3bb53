"""What is kept of the language model's work: its calls, its test, and the suggestions that chat has shown."""

from datetime import datetime
from typing import NamedTuple

from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.store.database import Database
from knowledge.viewer import Viewer

_FIX = "key, text, title, url, audience"


class ModelCalls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def spend(self, person: str | None, now: datetime, per_day: int, per_person: int) -> bool:
        """Counts a call, if both caps have room. The operator, who is no `person`, has only the day's."""
        day = now.date().isoformat()
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM model_calls WHERE day != ?", (day,))
            query = "SELECT count(*), total(person = ?) FROM model_calls"
            everyones, theirs = connection.execute(query, (person,)).fetchone()
            has_room = bool(everyones < per_day and (person is None or theirs < per_person))
            if has_room:
                connection.execute("INSERT INTO model_calls VALUES (?, ?)", (day, person))
            return has_room

    def checked(self, subject: str) -> bytes | None:
        outcome: bytes | None = self._database.value("SELECT outcome FROM model_checks WHERE subject = ?", (subject,))
        return outcome

    def record_check(self, subject: str, outcome: bytes) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO model_checks VALUES (?, ?)", (subject, outcome))


class ConfirmedSuggestion(NamedTuple):
    fix: Fix
    error: str  # the masked message, or nothing for a question in plain words
    confirmed_at: datetime


class Suggestions:
    """Unlike a quote, a generated text cannot be found again, so it is kept for its buttons and the queue."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, fix: Fix, error: FoundError | None, audience: str | None, person: str, now: datetime) -> None:
        """`audience` is that of the place where it was asked, since it repeats the asker's names."""
        row = (fix.key, fix.text, fix.title, fix.url, audience, error.message if error else "")
        with self._database.transaction() as connection:
            query = "INSERT OR IGNORE INTO suggestions VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)"
            connection.execute(query, (*row, person, now.isoformat()))

    def get(self, key: str, viewer: Viewer) -> Fix | None:
        fixes = [_fix(*row) for row in self._database.rows(f"SELECT {_FIX} FROM suggestions WHERE key = ?", (key,))]
        return next((fix for fix in fixes if viewer.may_see(fix.audience)), None)

    def confirm(self, key: str, person: str, now: datetime) -> None:
        """Counts only from the one who asked."""
        with self._database.transaction() as connection:
            query = "UPDATE suggestions SET confirmed_at = ? WHERE key = ? AND person = ?"
            connection.execute(query, (now.isoformat(), key, person))

    def confirmed(self) -> list[ConfirmedSuggestion]:
        """Those that wait for a maintainer, newest first."""
        query = f"SELECT error, confirmed_at, {_FIX} FROM suggestions WHERE confirmed_at NOT NULL ORDER BY 2 DESC"
        rows = self._database.rows(query)
        return [ConfirmedSuggestion(_fix(*fix), error, datetime.fromisoformat(at)) for error, at, *fix in rows]

    def drop(self, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM suggestions WHERE key = ?", (key,))

    def forget(self, person: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM suggestions WHERE person = ?", (person,))

    def forget_thread(self, url: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM suggestions WHERE url = ?", (url,))


def _fix(key: str, text: str, title: str, url: str | None, audience: str | None) -> Fix:
    return Fix(text=text, key=key, kind="generated", title=title, url=url, thread_url=url, audience=audience)
