"""A SQLite file that several threads and processes share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from knowledge.problems import BusyError, SeenitError

_BUSY_SECONDS = 30


class DamagedError(SeenitError):
    """The file is not a readable database."""


class NoRoomError(SeenitError):
    """The disk is full, or cannot be written."""


@contextmanager
def explained(path: Path, remedy_for_damage: str) -> Iterator[None]:
    """Turns SQLite's failures into messages with a remedy."""
    try:
        yield
    except sqlite3.DatabaseError as problem:
        name = getattr(problem, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise BusyError(f"Another process holds {path}. Try again when it has finished.") from problem
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise NoRoomError(
                f"Cannot write {path}: {problem}. Free some disk space and run the command again; "
                "what was stored before is safe."
            ) from problem
        if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            raise SeenitError(f"Cannot use {path}: {problem}. Check the folder's permissions.") from problem
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or "no such table" in str(problem):
            raise DamagedError(f"{path} is damaged: {problem}. {remedy_for_damage}") from problem
        raise


class SqliteFile:
    """Gives each thread its own connection."""

    remedy_for_damage = "Run `seenit rebuild`."
    synchronous = "NORMAL"

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections: dict[int, sqlite3.Connection] = {}

    @property
    def connection(self) -> sqlite3.Connection:
        connection = self._connections.get(threading.get_ident())
        if connection is None:
            connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._connections[threading.get_ident()] = connection
            connection.execute(f"PRAGMA synchronous = {self.synchronous}")
            connection.execute("PRAGMA secure_delete = ON")
        return connection

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self.explained():
            return self.connection.execute(query, values).fetchall()

    def value(self, query: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One opened inside another joins it."""
        with self.explained():
            connection = self.connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.commit()
            finally:
                connection.rollback()

    def explained(self) -> AbstractContextManager[None]:
        return explained(self.path, self.remedy_for_damage)

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()


def placeholders(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))
