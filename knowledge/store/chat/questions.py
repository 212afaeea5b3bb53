"""What is kept of questions asked in a chat, and of the replies to them."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from knowledge.errors import FoundError
from knowledge.store.database import Database

# "answered": a fix was shown. "fixed": the asker said that it is solved. "handed": a helper was called.
State = Literal["open", "answered", "fixed", "handed"]

# The audience of a private command's error. No channel has this name, so only a viewer who sees all is shown it.
MAINTAINERS = "maintainers"
_PERSONAL_TABLES = ("open_commands", "awaited_logs", "direct_channels")


class Origin(NamedTuple):
    """Who asked, and where."""

    prompted: bool | None = None
    asker: str | None = None
    channel: str | None = None
    chat_thread: str | None = None  # the thread that it is in, or that would start from it
    message_id: str | None = None
    message_url: str | None = None
    learned_key: str | None = None


class StoredQuestion(NamedTuple):
    id: int
    asked_at: datetime
    platform: str
    audience: str | None
    signature: str | None
    error: str | None
    verdict: str
    thread_key: str | None  # of the first thread offered, or of the one that fixed it
    state: State
    changed_at: datetime | None
    prompted: bool | None  # None where an older release stored it
    message_url: str | None
    learned_key: str | None  # the key that its conversation has, or would have, as a thread in the store
    last_token: str | None  # None until a reply has reached the asker


class SavedReply(NamedTuple):
    asker: str
    log_author: str | None  # when the question was about somebody else's message
    answer: bytes  # a saved answer, as JSON
    question_id: int | None = None


_SELECT = """SELECT id, asked_at, platform, audience, signature, error, verdict, thread_key, state, changed_at,
             prompted, message_url,
             coalesce((SELECT learned.thread_key FROM learned_messages AS learned
                       WHERE learned.platform = questions.platform AND learned.message_id = questions.message_id),
                      learned_key),
             last_token FROM questions"""


class Questions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        platform: str,
        audience: str | None,
        error: FoundError | None,
        verdict: str,
        thread_key: str | None,
        origin: Origin | None = None,
        now: datetime | None = None,
    ) -> int:
        """One person's question about one error in one message counts once, however often it is looked up."""
        origin, found = origin or Origin(), (error.signature, error.text) if error else (None, None)
        with self._database.transaction() as connection:
            known = self._database.value(
                "SELECT id FROM questions WHERE asker = ? AND channel = ? AND message_id = ? AND signature IS ?",
                (origin.asker, origin.channel, origin.message_id, found[0]),
            )
            if known:
                connection.execute("UPDATE questions SET prompted = prompted OR ? WHERE id = ?", (origin[0], known))
                return int(known)
            added = connection.execute(
                f"""INSERT INTO questions (asked_at, platform, audience, signature, error, verdict, thread_key,
                    {", ".join(Origin._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                ((now or datetime.now(UTC)).isoformat(), platform, audience, *found, verdict, thread_key, *origin),
            )
            return added.lastrowid or 0

    def __iter__(self) -> Iterator[StoredQuestion]:
        return self._select("ORDER BY id", ())

    def get(self, question_id: int | None) -> StoredQuestion | None:
        return next(self._select("WHERE id = ?", (question_id,)), None)

    def latest(
        self, person: str, channel: str, chat_thread: str | None, since: datetime, until: datetime
    ) -> StoredQuestion | None:
        """The last to get a reply, of those that they asked or whose log they wrote. No thread: in any."""
        where = """WHERE asked_at BETWEEN ?4 AND ?5 AND channel = ?2 AND (?3 IS NULL OR chat_thread = ?3)
                   AND EXISTS (SELECT 1 FROM replies WHERE token = last_token AND ?1 IN (replies.asker, log_author))
                   ORDER BY changed_at DESC LIMIT 1"""
        return next(self._select(where, (person, channel, chat_thread, since.isoformat(), until.isoformat())), None)

    def _select(self, clauses: str, values: tuple[object, ...]) -> Iterator[StoredQuestion]:
        for row in self._database.rows(f"{_SELECT} {clauses}", values):
            raw = StoredQuestion(*row)
            yield raw._replace(
                asked_at=datetime.fromisoformat(row[1]),
                changed_at=row[9] and datetime.fromisoformat(row[9]),
                prompted=None if raw.prompted is None else bool(raw.prompted),
            )

    def change(self, question_id: int | None, now: datetime, **columns: str | None) -> None:
        """`columns` are any of `state`, `last_token`, `thread_key`, `audience` and `chat_thread`."""
        assignments = "".join(f", {column} = ?" for column in columns)
        with self._database.transaction() as connection:
            values = (now.isoformat(), *columns.values(), question_id)
            connection.execute(f"UPDATE questions SET changed_at = ?{assignments} WHERE id = ?", values)

    def hide_channel(self, platform: str, channel: str, audience: str) -> None:
        wider = "WHERE platform = ?1 AND channel = ?2 AND audience IS NOT ?3 AND coalesce(audience GLOB 'open:*', TRUE)"
        if self._database.value(f"SELECT 1 FROM questions {wider}", (platform, channel, audience)):
            with self._database.transaction() as connection:
                connection.execute(f"UPDATE questions SET audience = ?3 {wider}", (platform, channel, audience))

    def save_reply(self, question_id: int | None, reply: SavedReply, now: datetime | None = None) -> str:
        """Returns the token for its buttons. It is random, so an old button never meets a newer store's reply."""
        token = secrets.token_hex(8)
        with self._database.transaction() as connection:
            row = (token, (now or datetime.now(UTC)).isoformat(), question_id, *reply[:3])
            connection.execute("INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?)", row)
        return token

    def reply(self, token: str | None) -> SavedReply | None:
        query = "SELECT asker, log_author, outline, question_id FROM replies WHERE token = ?"
        return next((SavedReply(*row) for row in self._database.rows(query, (token,))), None)

    def forget(self, person: str) -> int:
        """Returns how many questions there were."""
        theirs = "FROM replies WHERE ?1 IN (asker, log_author)"
        with self._database.transaction() as connection:
            gone = connection.execute(
                f"DELETE FROM questions WHERE asker = ?1 OR id IN (SELECT question_id {theirs})", (person,)
            ).rowcount
            connection.execute(f"DELETE {theirs}", (person,))
            for table in _PERSONAL_TABLES:
                connection.execute(f"DELETE FROM {table} WHERE asker = ?", (person,))
            return gone
