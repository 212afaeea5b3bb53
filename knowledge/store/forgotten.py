"""The threads and authors that must never be stored again."""

import hashlib

from msgspec.structs import replace

from knowledge.store.chat.people import person_digest
from knowledge.store.database import Database
from knowledge.text.decoding import well_formed
from knowledge.threads import Post, Thread


def _thread_digest(key: str) -> str:
    return hashlib.sha256(f"thread:{well_formed(key)}".encode()).hexdigest()


def _title_digest(title: str) -> str:
    return hashlib.sha256(f"title:{well_formed(title).casefold()}".encode()).hexdigest()


def _author_digest(author: str) -> str:
    return hashlib.sha256(f"author:{well_formed(author).casefold().lstrip('@')}".encode()).hexdigest()


class Forgotten:
    """The list as it stood when this object was made."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._digests = {digest for (digest,) in database.rows("SELECT digest FROM forgotten")}

    def add_thread(self, key: str) -> None:
        self._add(_thread_digest(key))

    def add_title(self, title: str) -> None:
        """Keeps out only a title-only topic with no URL, which has nothing else to be known by."""
        self._add(_title_digest(title))

    def add_author(self, author: str) -> None:
        self._add(_author_digest(author))
        self._add(person_digest(author))  # by which a restore leaves out their votes and questions

    def _add(self, digest: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (digest,))
        self._digests.add(digest)

    def covers(self, key: str, author: str | None) -> bool:
        return _thread_digest(key) in self._digests or bool(author and _author_digest(author) in self._digests)

    def _covers(self, post: Post) -> bool:
        return any(name and _author_digest(name) in self._digests for name in (post.author, post.author_id))

    def remainder(self, thread: Thread) -> Thread | None:
        """What may be kept. A thread goes with the person who opened it, since its title is theirs too."""
        if not self._digests:
            return thread
        if _thread_digest(thread.key) in self._digests or any(map(self._covers, thread.posts[:1])):
            return None
        if thread.kind == "title" and not thread.url and _title_digest(thread.title) in self._digests:
            return None
        return replace(thread, posts=tuple(post for post in thread.posts if not self._covers(post)))
