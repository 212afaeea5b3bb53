"""The records of one index, in SQLite."""

import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from index.extract.records import ThreadRecord
from knowledge.sqlite import DamagedError, NoRoomError, explained, placeholders

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
CREATE TABLE records (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
    has_error INTEGER NOT NULL, fix_kind TEXT, record BLOB NOT NULL
);
CREATE INDEX records_by_state ON records (has_error, fix_kind);
"""
_PAGE = 500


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

    def put(self, number: int, record: ThreadRecord) -> None:
        fix_kind = record.fix and ("accepted" if record.fix.accepted else "inferred")
        row = (number, record.key, bool(record.errors), fix_kind, msgspec.msgpack.encode(record))
        self._rows("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", row)

    def remove(self, number: int) -> None:
        self._rows("DELETE FROM records WHERE number = ?", (number,))

    def commit(self) -> None:
        with self._lock, self._explained():
            self._connection.commit()

    def close(self) -> None:
        self._connection.close()

    def __del__(self) -> None:
        # A snapshot is dropped, not closed, since another thread may still be answering from it.
        if hasattr(self, "_connection"):
            self.close()
