"""Pull requests and releases in the store."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
from msgspec.structs import replace

from knowledge.pull_requests import PullRequest, Release, first_release
from knowledge.store.database import Database
from knowledge.store.forgotten import Forgotten
from knowledge.store.merging import FILE_SOURCE
from knowledge.text.addresses import address_key
from knowledge.text.secrets import mask_keys

_PULL_FIELDS = ("url", "number", "title", "state", "merged_at", "author", "branch")
_RELEASE_FIELDS = ("url", "tag", "name", "date", "branch")
_PULLS = f"SELECT {', '.join(_PULL_FIELDS)} FROM pull_requests"
_RELEASES = f"SELECT {', '.join(_RELEASE_FIELDS)} FROM releases"
# A live source outranks any file, and no older copy undoes a merge.
_PUT_PULL = f"""
    INSERT INTO pull_requests (key, repository, source, {", ".join(_PULL_FIELDS)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (key) DO UPDATE SET
        source = excluded.source, url = excluded.url, title = excluded.title,
        state = iif(state = 'merged', state, excluded.state), merged_at = coalesce(excluded.merged_at, merged_at),
        author = coalesce(excluded.author, author), branch = coalesce(excluded.branch, iif(
            state = 'merged' OR excluded.state != 'merged', branch, NULL))
    WHERE excluded.source != '{FILE_SOURCE}' OR source = '{FILE_SOURCE}'"""
_PUT_RELEASE = f"""
    INSERT INTO releases (repository, source, {", ".join(_RELEASE_FIELDS)}) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (repository, tag) DO UPDATE SET
        source = excluded.source, url = excluded.url, name = excluded.name, date = excluded.date,
        branch = coalesce(excluded.branch, branch)
    WHERE excluded.source != '{FILE_SOURCE}' OR source = '{FILE_SOURCE}'"""


def _row(change: PullRequest | Release, fields: tuple[str, ...]) -> list[object]:
    values: list[object] = msgspec.to_builtins([getattr(change, name) for name in fields])
    return values


def _pull(row: tuple[object, ...]) -> PullRequest:
    return msgspec.convert(dict(zip(_PULL_FIELDS, row, strict=True)), PullRequest)


def _release(row: tuple[object, ...]) -> Release:
    return msgspec.convert(dict(zip(_RELEASE_FIELDS, row, strict=True)), Release)


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def describe(self, url: str) -> PullRequest | None:
        """The pull request at an /issues/N or /pull/N address, with the first release that holds it."""
        if not (rows := self._database.rows(f"{_PULLS} WHERE key = ?", (address_key(url),))):
            return None
        pull = _pull(rows[0])
        if not pull.merged_at:
            return pull
        releases = self._database.rows(f"{_RELEASES} WHERE repository = ? ORDER BY date", (pull.repository,))
        query = """SELECT branch, min(merged_at) FROM pull_requests
                   WHERE repository = ? AND branch GLOB '*[0-9]*' AND merged_at NOTNULL GROUP BY branch"""
        merges = self._database.rows(query, (pull.repository,)) if pull.branch and releases else []
        first_merges = {branch: datetime.fromisoformat(first) for branch, first in merges}
        return replace(pull, release=first_release(pull, map(_release, releases), first_merges))

    def put(self, changes: Iterable[PullRequest | Release], source: str = FILE_SOURCE) -> list[PullRequest | Release]:
        """Returns those that were not forgotten on request."""
        kept = []
        with self._database.transaction() as connection:
            forgotten = Forgotten(self._database)
            for change in changes:
                if isinstance(change, Release):
                    connection.execute(_PUT_RELEASE, (change.repository, source, *_row(change, _RELEASE_FIELDS)))
                elif forgotten.covers(change.key, change.author):
                    continue
                else:
                    row = _row(replace(change, title=mask_keys(change.title)), _PULL_FIELDS)
                    connection.execute(_PUT_PULL, (change.key, change.repository, source, *row))
                kept.append(change)
        return kept

    def replace_releases(self, releases: Iterable[Release], source: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM releases WHERE source = ?", (source,))
            self.put(releases, source)

    def release_tags(self, source: str) -> set[str]:
        return {tag for (tag,) in self._database.rows("SELECT tag FROM releases WHERE source = ?", (source,))}

    def merged_without_branch(self, source: str) -> set[int]:
        query = "SELECT number FROM pull_requests WHERE source = ? AND state = 'merged' AND branch ISNULL"
        return {number for (number,) in self._database.rows(query, (source,))}

    def set_branches(self, source: str, branches: dict[int, str]) -> None:
        """By number. An empty name says that the source does not tell."""
        with self._database.transaction() as connection:
            query = "UPDATE pull_requests SET branch = ? WHERE source = ? AND number = ?"
            connection.executemany(query, [(branch, source, number) for number, branch in branches.items()])

    def remove(self, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM pull_requests WHERE key = ?", (key,))

    def leave_source(self, source: str, *, keep: bool) -> None:
        with self._database.transaction() as connection:
            for table in ("pull_requests", "releases"):
                action = f"UPDATE {table} SET source = '{FILE_SOURCE}'" if keep else f"DELETE FROM {table}"
                connection.execute(f"{action} WHERE source = ?", (source,))

    def drop_forgotten(self) -> None:
        with self._database.transaction():
            forgotten = Forgotten(self._database)
            for key, author in self._database.rows("SELECT key, author FROM pull_requests"):
                if forgotten.covers(key, author):
                    self.remove(key)

    def __iter__(self) -> Iterator[PullRequest | Release]:
        yield from map(_pull, self._database.rows(f"{_PULLS} ORDER BY repository, number"))
        yield from map(_release, self._database.rows(f"{_RELEASES} ORDER BY repository, date"))
