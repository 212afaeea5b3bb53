"""Threads in the store: writing, removing, marking and reading what has changed."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from typing import get_args

import msgspec
from msgspec.structs import replace

from knowledge.problems import SeenitError
from knowledge.sqlite import placeholders
from knowledge.store.approvals import follow_edits, set_doubt, with_decisions
from knowledge.store.changes import Changes
from knowledge.store.database import Database
from knowledge.store.forgotten import Forgotten
from knowledge.store.masking import masked
from knowledge.store.merging import FILE_SOURCE, merge
from knowledge.store.note_origins import keep_deleted, orphaned_notes
from knowledge.text.decoding import well_formed
from knowledge.threads import Doubt, Thread, ThreadKind

_PAGE = 200
_WHOLE_KINDS = tuple(kind for kind in get_args(ThreadKind) if kind not in ("title", "page", "change"))
_MARKED = """SELECT number, revision, record, thread_key IS NOT NULL, post_number,
             (SELECT json_group_object(CAST(post_number AS TEXT), doubt) FROM doubts WHERE thread_key = key)
             FROM threads LEFT JOIN marks ON thread_key = key"""


class Outcome(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    POORER = "a richer copy is stored"
    FORGOTTEN = "forgotten on request"
    DELETED = "deleted at its source"


class Revision(msgspec.Struct, frozen=True):
    number: int  # the thread's own, for as long as the store lives
    revision: int
    thread: Thread | None  # None: removed


def _encodable(thread: Thread) -> Thread:
    """Any field can hold a lone surrogate, from a mail header or a file's name."""
    try:
        msgspec.json.encode(thread)
    except UnicodeEncodeError:
        record = well_formed(json.dumps(msgspec.to_builtins(thread), ensure_ascii=False))
        return msgspec.json.decode(record, type=Thread)
    return thread


def _decoded(record: bytes, marked: bool = False, post_number: int | None = None, doubts: str = "{}") -> Thread:
    thread = msgspec.json.decode(record, type=Thread)
    if not marked and doubts == "{}":
        return thread
    return with_decisions(thread, marked, post_number, msgspec.json.decode(doubts, type=dict[int, Doubt]))


def _next_revision(connection: sqlite3.Connection) -> int:
    connection.execute("UPDATE state SET revision = revision + 1")
    return int(connection.execute("SELECT revision FROM state").fetchone()[0])


class Threads:
    """Whatever is read here has the maintainers' marks applied."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def revision(self) -> int:
        return int(self._database.value("SELECT revision FROM state"))

    def put(self, threads: Iterable[Thread], source: str = FILE_SOURCE) -> list[Outcome]:
        """Stores a batch in one transaction. `source` is "file", a live source's URL, "discord", "slack" or "web"."""
        prepared = [masked(_encodable(thread)) for thread in threads]
        with self._database.transaction() as connection:
            forgotten = Forgotten(self._database)
            outcomes = []
            for thread in prepared:
                if allowed := forgotten.remainder(thread):
                    outcomes.append(self._put(connection, allowed, source))
                else:
                    self._forget_title(forgotten, thread.title)
                    outcomes.append(Outcome.FORGOTTEN)
            return outcomes

    def _forget_title(self, forgotten: Forgotten, title: str) -> None:
        forgotten.add_title(title)
        query = """SELECT key FROM threads WHERE kind = 'title' AND title = ? COLLATE NOCASE
                   AND NOT removed AND key GLOB 'id:*'"""
        self.remove(key for (key,) in self._database.rows(query, (title,)))

    def _put(self, connection: sqlite3.Connection, thread: Thread, source: str) -> Outcome:
        key = thread.key
        row = connection.execute("SELECT source, record FROM threads WHERE key = ?", (key,)).fetchone()
        stored_source, stored = row or (FILE_SOURCE, None)
        same_source = source == stored_source
        if stored:
            merged = merge(_decoded(stored), stored_source, thread, source)
            if merged is None:
                return Outcome.POORER
            thread = merged
            if source == FILE_SOURCE:
                source = stored_source  # a live source keeps its thread, or files could undo its deletions
        elif source == FILE_SOURCE and stored_source != FILE_SOURCE:
            return Outcome.DELETED
        if not self._settle_bare_titles(thread):
            return Outcome.POORER
        if stored and msgspec.json.encode(thread) != stored:
            thread, lapsed_notes = follow_edits(self._database, _decoded(stored), thread, same_source=same_source)
            for note in lapsed_notes:
                if self.remove([note.key]):
                    keep_deleted(self._database, note)
        record = msgspec.json.encode(thread)
        if record == stored:
            if source != stored_source:
                connection.execute("UPDATE threads SET source = ? WHERE key = ?", (source, key))
            return Outcome.UNCHANGED
        connection.execute(
            """INSERT INTO threads (key, source, kind, title, revision, record) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT (key) DO UPDATE
               SET source = ?2, kind = ?3, title = ?4, revision = ?5, record = ?6, removed = 0""",
            (key, source, thread.kind, thread.title, _next_revision(connection), record),
        )
        if stored:
            self._withdraw_copies(key, thread)
        return Outcome.CHANGED if stored else Outcome.ADDED

    def _withdraw_copies(self, key: str, now: Thread | None) -> None:
        """A note that copies a post goes with that post."""
        if orphans := orphaned_notes(self._database, key, now):
            self.remove(orphans)

    def _settle_bare_titles(self, thread: Thread) -> bool:
        """A title-only topic may have no URL, so its title is what the whole thread replaces it by."""
        if thread.kind == "title":
            return not self._namesakes(thread, _WHOLE_KINDS)
        if thread.kind in _WHOLE_KINDS:
            self.remove(self._namesakes(thread, ("title",)))
        return True

    def _namesakes(self, thread: Thread, kinds: tuple[ThreadKind, ...]) -> list[str]:
        """Two topics that each have a URL of their own are two topics, whatever they are called."""
        query = f"""SELECT key FROM threads WHERE kind IN ({placeholders(kinds)}) AND title = ? COLLATE NOCASE
                    AND key != ? AND NOT removed AND (? OR key GLOB 'id:*')"""
        return [key for (key,) in self._database.rows(query, (*kinds, thread.title, thread.key, not thread.url))]

    def remove(self, keys: Iterable[str], *, files_may_restore: bool = False) -> int:
        """Returns how many there were. What a live source deleted stays out, even if an old file holds it."""
        removed, deleted_titles = 0, []
        with self._database.transaction() as connection:
            for key in keys:
                if not files_may_restore:
                    query = "SELECT title FROM threads WHERE key = ? AND source != ? AND NOT removed"
                    deleted_titles += [title for (title,) in connection.execute(query, (key, FILE_SOURCE))]
                removed += connection.execute(
                    """UPDATE threads SET removed = 1, record = NULL, title = '', revision = ?,
                       source = coalesce(?, source) WHERE key = ? AND NOT removed""",
                    (_next_revision(connection), FILE_SOURCE if files_may_restore else None, key),
                ).rowcount
                self._withdraw_copies(key, None)
            if deleted_titles:
                forgotten = Forgotten(self._database)
                for title in deleted_titles:
                    forgotten.add_title(title)
        return removed

    def change_audience(self, keys: Iterable[str], *, old: str | None, new: str | None) -> int:
        """Only of those whose audience is `old`. Returns how many there were."""

        def due(key: str) -> Thread | None:
            record = self._database.value("SELECT record FROM threads WHERE key = ? AND NOT removed", (key,))
            return thread if record and (thread := _decoded(record)).audience == old else None

        # Most calls change nothing, and those must not wait for an import's write lock.
        changing = list(filter(due, keys))
        if changing:
            with self._database.transaction() as connection:
                for thread in filter(None, map(due, changing)):
                    self._rewrite(connection, replace(thread, audience=new))
        return len(changing)

    def _rewrite(self, connection: sqlite3.Connection, thread: Thread) -> None:
        connection.execute(
            "UPDATE threads SET record = ?, revision = ? WHERE key = ?",
            (msgspec.json.encode(thread), _next_revision(connection), thread.key),
        )
        self._withdraw_copies(thread.key, thread)

    def mark_fix(self, key: str, post_number: int | None) -> None:
        """A maintainer's word, which outlasts syncs: this post is the fix, or (None) no post is."""
        with self._database.transaction() as connection:
            thread = self.get(key)
            if thread is None or (post_number is not None and thread.post(post_number) is None):
                raise SeenitError("That thread or post is no longer in the archive. Look the thread up again.")
            now = datetime.now(UTC).isoformat()
            connection.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", (key, post_number, now))
            if post_number is not None:
                self.lift_doubts(key, post_number)
            connection.execute("UPDATE threads SET revision = ? WHERE key = ?", (_next_revision(connection), key))

    def doubt(self, key: str, post_number: int, doubt: Doubt | None) -> None:
        """It outlasts syncs. None takes it back, and so brings back a mark that the post had."""
        with self._database.transaction() as connection:
            set_doubt(self._database, key, post_number, doubt)
            connection.execute("UPDATE threads SET revision = ? WHERE key = ?", (_next_revision(connection), key))

    def lift_doubts(self, key: str, post_number: int) -> None:
        """For a post that has just been approved, and its author's messages beside it, which are quoted with it."""
        thread = self.get(key)
        approved = thread and thread.post(post_number)
        for post in thread.posts if thread else ():
            is_beside = approved and post.author == approved.author and abs(post.number - post_number) == 1
            if post.doubt and (post is approved or (is_beside and post.doubt == "edited")):
                self.doubt(key, post.number, None)

    def unmark(self, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM marks WHERE thread_key = ?", (key,))
            connection.execute("UPDATE threads SET revision = ? WHERE key = ?", (_next_revision(connection), key))

    def is_marked(self, key: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM marks WHERE thread_key = ?", (key,)))

    def forget_thread(self, key: str) -> int:
        """Removes it for good. Returns how many stored threads that changed."""
        with self._database.transaction() as connection:
            forgotten = Forgotten(self._database)
            forgotten.add_thread(key)
            if thread := self.get(key):
                forgotten.add_title(thread.title)
            for table in ("marks", "doubts"):
                connection.execute(f"DELETE FROM {table} WHERE thread_key = ?", (key,))
            Changes(self._database).remove(key)
            return self.remove([key])

    def forget_author(self, author: str) -> int:
        """Removes for good the posts of a name or a chat user id. Returns how many stored threads that changed."""
        changed = 0
        with self._database.transaction() as connection:
            forgotten = Forgotten(self._database)
            forgotten.add_author(author)
            Changes(self._database).drop_forgotten()
            for (key,) in self._database.rows("SELECT key FROM threads WHERE NOT removed"):
                if not (record := self._database.value("SELECT record FROM threads WHERE key = ?", (key,))):
                    continue  # a note that went with its post meanwhile
                thread = _decoded(record)
                remainder = forgotten.remainder(thread)
                changed += remainder != thread
                if remainder is None:
                    self.remove([key])
                    forgotten.add_title(thread.title)
                    if not thread.partial:  # A copy without its first post would not show whose thread it is.
                        forgotten.add_thread(key)
                elif remainder != thread:
                    self._rewrite(connection, remainder)
        return changed

    def get(self, key: str) -> Thread | None:
        rows = self._database.rows(f"{_MARKED} WHERE key = ? AND NOT removed", (key,))
        return _decoded(*rows[0][2:]) if rows else None

    def keys(self, source: str) -> list[str]:
        return [
            key for (key,) in self._database.rows("SELECT key FROM threads WHERE source = ? AND NOT removed", (source,))
        ]

    def sections_of(self, page_key: str, source: str) -> list[str]:
        """The keys of one page's sections, from this source or from a file."""
        query = """SELECT key FROM threads WHERE key >= ?1 || '#' AND key < ?1 || '$'
                   AND +kind = 'page' AND +source IN (?2, ?3) AND NOT removed"""
        starts = (page_key, f"id:page:{page_key}")
        return [key for start in starts for (key,) in self._database.rows(query, (start, source, FILE_SOURCE))]

    def under(self, prefix: str) -> list[tuple[str, str, str | None]]:
        """The key, id and first tag of each thread whose key starts so. The prefix holds no wildcard."""
        query = """SELECT key, json_extract(CAST(record AS TEXT), '$.id'),
                   json_extract(CAST(record AS TEXT), '$.tags[0]') FROM threads WHERE key GLOB ? AND NOT removed"""
        return [(key, thread_id, tag) for key, thread_id, tag in self._database.rows(query, (f"{prefix}*",))]

    def count(self) -> int:
        """A pull request that quotes an error is stored as a thread, but nobody would count it as one."""
        return int(self._database.value("SELECT count(*) FROM threads WHERE NOT removed AND kind != 'change'"))

    def count_changes(self, after: int) -> int:
        return int(self._database.value("SELECT count(*) FROM threads WHERE revision > ?", (after,)))

    def changes(self, after: int = 0) -> Iterator[Revision]:
        """In order of revision, a page at a time, so that no read stays open."""
        while rows := self._database.rows(f"{_MARKED} WHERE revision > ? ORDER BY revision LIMIT {_PAGE}", (after,)):
            for number, after, record, *mark in rows:
                yield Revision(number, after, _decoded(record, *mark) if record else None)

    def __iter__(self) -> Iterator[Thread]:
        return (change.thread for change in self.changes() if change.thread)
