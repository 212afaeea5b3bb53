"""The store's file, its schema version and its migrations."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path

from knowledge.problems import SeenitError
from knowledge.sqlite import DamagedError, SqliteFile

_SMALLEST_PAGE = 512


def migrations() -> list[str]:
    """The script at position n takes the schema from version n to n + 1. A released script never changes."""
    scripts = resources.files("knowledge.store").joinpath("migrations").iterdir()
    return [file.read_text("utf-8") for file in sorted(scripts, key=lambda file: int(file.name.partition("_")[0]))]


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit halfway, so a migration runs statement by statement."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


class Database(SqliteFile):
    remedy_for_damage = "Bring back a backup with `seenit restore`, or move the file away and import again."
    synchronous = "FULL"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if not path.exists():
            self._create()
        self.require_content()
        try:
            self._migrate(migrations())
        except BaseException:
            self.close()
            raise

    def _create(self) -> None:
        """The file appears with its header in it, so that an empty one is always a damaged one."""
        import filelock

        new = self.path.with_name(f"{self.path.name}.new")
        with filelock.FileLock(f"{new}.lock"), self.explained():
            if not self.path.exists():
                # The journal of a store that was deleted would be taken for this one's.
                for left in (new, Path(f"{self.path}-wal"), Path(f"{self.path}-shm")):
                    left.unlink(missing_ok=True)
                with closing(sqlite3.connect(new)) as connection:
                    connection.execute("PRAGMA journal_mode = WAL")
                new.replace(self.path)
        with suppress(OSError):
            Path(f"{new}.lock").unlink()

    def require_content(self) -> None:
        """SQLite takes an emptied file for a new database, and an open connection goes on from its cache."""
        with suppress(FileNotFoundError):  # moved aside by a restore
            if self.path.stat().st_size < _SMALLEST_PAGE:
                raise DamagedError(f"{self.path} is damaged: the file is empty. {self.remedy_for_damage}")

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _migrate(self, scripts: list[str]) -> None:
        if self.version > len(scripts):
            raise SeenitError(
                f"{self.path} was written by a newer seenit (schema {self.version}; this one reads up to "
                f"{len(scripts)}). It was left untouched. Upgrade seenit."
            )
        if self.version == len(scripts):
            return
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            for script in scripts[self.version :]:
                for statement in _statements(script):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(scripts)}")
