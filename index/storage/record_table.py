"""The records of one index, in SQLite."""

import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from index.extract.records import ThreadRecord
from index.extract.standing import Mention
from knowledge.sqlite import DamagedError, NoRoomError, explained, placeholders

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
CREATE TABLE records (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
    has_error INTEGER NOT NULL, fix_kind TEXT, is_section INTEGER NOT NULL, record BLOB NOT NULL
);
CREATE INDEX records_by_state ON records (has_error, fix_kind);
CREATE INDEX records_of_sections ON records (key) WHERE is_section;
CREATE TABLE credits (number INTEGER NOT NULL, helper TEXT NOT NULL, asker TEXT NOT NULL);
CREATE INDEX credits_by_number ON credits (number);
CREATE INDEX credits_by_helper ON credits (helper);
CREATE TABLE mentions (number INTEGER NOT NULL, site TEXT, person TEXT, by_staff INTEGER, day INTEGER);
CREATE INDEX mentions_by_number ON mentions (number);
CREATE INDEX mentions_by_site ON mentions (site, person);
"""
_PAGE = 500
_APART = "number NOT IN (SELECT number FROM records WHERE key = ?)"


class Counts(NamedTuple):
    threads: int
    with_error: int
    accepted: int
    inferred: int


class RecordTable:
    """One connection, opened at once, so that it still reads after a rebuild has deleted the file."""

    def __init__(self, file: Path | None, *, create: bool = False, only_reading: bool = False) -> None:
        self._file = file or Path(":memory:")
        self._lock = threading.Lock()
        self._decoder = msgspec.msgpack.Decoder(ThreadRecord)
        if file and not create and not file.is_file():
            raise DamagedError(f"{file} is missing.")
        try:
            self._connect(file.absolute().as_uri() if file else ":memory:", _SCHEMA if create else "")
        except NoRoomError:
            if not only_reading:
                raise
            # Even a reader needs room for the file that it shares with writers. It can do without seeing their changes.
            self.close()
            self._connect(f"{self._file.absolute().as_uri()}?immutable=1", "")

    def _connect(self, address: str, schema: str) -> None:
        with self._explained():
            self._connection = sqlite3.connect(address, timeout=30, check_same_thread=False, uri=True)
            self._connection.executescript(f"PRAGMA secure_delete = ON; {schema} SELECT number FROM records LIMIT 1;")

    def _explained(self) -> AbstractContextManager[None]:
        return explained(self._file, "Run `seenit rebuild`.")

    def _rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(query, values).fetchall()

    def _records(self, condition: str, values: Sequence[object]) -> dict[int, ThreadRecord]:
        rows = self._rows(f"SELECT number, record FROM records WHERE {condition}", values)
        try:
            return {number: self._decoder.decode(record) for number, record in rows}
        except (msgspec.DecodeError, ValueError, TypeError) as problem:
            raise DamagedError(f"{self._file} is damaged: {problem}. Run `seenit rebuild`.") from problem

    def by_number(self, numbers: Sequence[int]) -> dict[int, ThreadRecord]:
        return self._records(f"number IN ({placeholders(numbers)})", numbers)

    def by_key(self, keys: Sequence[str]) -> dict[int, ThreadRecord]:
        return self._records(f"key IN ({placeholders(keys)})", keys)

    def sections(self) -> list[ThreadRecord]:
        return list(self._records("is_section ORDER BY key", ()).values())

    def pages(self) -> Iterator[dict[int, ThreadRecord]]:
        last = -1
        while page := self._records(f"number > ? ORDER BY number LIMIT {_PAGE}", (last,)):
            yield page
            last = max(page)

    def counts(self, keys: Collection[str] | None = None) -> Counts:
        """Of all threads, or of the given ones."""
        query = (
            "SELECT count(*), total(has_error), total(fix_kind = 'accepted'), total(fix_kind = 'inferred') FROM records"
        )
        if keys is None:
            return Counts(*map(int, self._rows(query)[0]))
        listed = msgspec.json.encode(list(keys)).decode()
        return Counts(*map(int, self._rows(f"{query} WHERE key IN (SELECT value FROM json_each(?))", (listed,))[0]))

    def askers_helped(self, person: str, apart_from: str = "") -> int:
        """How many people marked or confirmed a fix of theirs. `apart_from` is the key of a thread to leave out."""
        query = f"SELECT count(DISTINCT asker) FROM credits WHERE helper = ? AND {_APART}"
        return int(self._rows(query, (person, apart_from))[0][0])

    def mentions_of(self, site: str, apart_from: str = "") -> list[Mention]:
        """The project's own come first."""
        query = f"SELECT site, person, by_staff, day FROM mentions WHERE site = ? AND {_APART} ORDER BY person LIMIT ?"
        return [Mention(*row) for row in self._rows(query, (site, apart_from, _PAGE))]

    def put(self, number: int, record: ThreadRecord) -> None:
        fix_kind = record.fix and ("accepted" if record.fix.accepted else "inferred")
        row = (number, record.key, bool(record.errors), fix_kind, bool(record.section), msgspec.msgpack.encode(record))
        self.remove(number)
        self._rows("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", row)
        for credit in record.credits:
            self._rows("INSERT INTO credits VALUES (?, ?, ?)", (number, *credit))
        for mention in record.mentions:
            self._rows("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", (number, *mention))

    def remove(self, number: int) -> None:
        for table in ("records", "credits", "mentions"):
            self._rows(f"DELETE FROM {table} WHERE number = ?", (number,))

    def commit(self) -> None:
        with self._lock, self._explained():
            self._connection.commit()

    def close(self) -> None:
        self._connection.close()

    def __del__(self) -> None:
        # A snapshot is dropped, not closed, since another thread may still be answering from it.
        if hasattr(self, "_connection"):
            self.close()
