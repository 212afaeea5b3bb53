"""What the report reads of the askers' votes."""

from typing import NamedTuple

from knowledge.fixes.reception import VOTED_DOWN
from knowledge.store.database import Database


class VoteTally(NamedTuple):
    signature: str  # empty for questions that held no error
    thread_key: str
    down: int
    up: int


def votes_stamp(database: Database) -> tuple[object, ...]:
    """Changes whenever a vote does."""
    return tuple(database.rows("SELECT count(*), max(voted_at), total(helpful) FROM votes")[0])


def voted_down(database: Database) -> list[VoteTally]:
    """The worst first."""
    query = """SELECT signature, thread_key, sum(NOT helpful) AS down, sum(helpful) AS up FROM votes
               GROUP BY signature, thread_key HAVING down ORDER BY down - up DESC, down DESC, signature"""
    return [VoteTally(*row) for row in database.rows(query)]


class Dispute(NamedTuple):
    signature: str
    error: str | None
    thread_key: str
    fix_id: str
    askers: int  # who voted against it
    bystanders: int
    up: int
    is_veto: bool

    @property
    def is_silenced(self) -> bool:
        return self.up - self.askers <= VOTED_DOWN


def disputes(database: Database, signature: str | None = None) -> list[Dispute]:
    """The texts that a moderator took out, or that two more people are against than for. The newest first."""
    query = """SELECT signature, max(error), thread_key, fix_id, sum(NOT helpful AND role = 'asker'),
                      sum(NOT helpful AND role = 'bystander'), sum(helpful), max(role = 'moderator') AS is_veto
               FROM votes WHERE coalesce(signature = ?, TRUE) GROUP BY signature, thread_key, fix_id
               HAVING is_veto OR sum(2 * helpful - 1) <= -2 ORDER BY is_veto, max(voted_at) DESC"""
    return [Dispute(*row) for row in database.rows(query, (signature,))]
