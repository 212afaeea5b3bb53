"""A note that confirms a post is a public copy of it, so it must go when that post goes or becomes private."""

from datetime import UTC, datetime

import msgspec

from knowledge.store.database import Database
from knowledge.threads import Post, Thread
from knowledge.viewer import is_private


def origin_of(note: Thread) -> str | None:
    """The key of the thread that the note's fix was taken from."""
    return note.posts[1].source_id if len(note.posts) > 1 else None


def still_public(copy: Post, origin: Thread | None) -> bool:
    if origin is None or is_private(origin.audience):
        return False
    return any(copy.url == (post.url or origin.url) for post in origin.posts)


def copies(note: Thread, post: Post, origin: Thread) -> bool:
    """Whether the note's fix came from this post. It may run over two, and posts may share their thread's link."""
    copy = note.posts[1]
    is_linked = copy.url == (post.url or origin.url)
    if is_linked and sum((other.url or origin.url) == copy.url for other in origin.posts) == 1:
        return True
    words, copied = post.body.strip(), copy.body.strip()
    is_quoted = bool(words) and (words in copied or copied[:40] in words)
    return copy.author == post.author and (is_quoted or (is_linked and copy.created_at == post.created_at))


def notes_from(database: Database, key: str) -> list[Thread]:
    query = """SELECT record FROM threads INDEXED BY notes_by_origin
               WHERE kind = 'note' AND json_extract(CAST(record AS TEXT), '$.posts[1].source_id') = ?"""
    return [msgspec.json.decode(record, type=Thread) for (record,) in database.rows(query, (key,))]


def orphaned_notes(database: Database, key: str, now: Thread | None) -> list[str]:
    """The keys of the notes that may not stay, given what the thread with this key has become."""
    return [note.key for note in notes_from(database, key) if not still_public(note.posts[1], now)]


def keep_deleted(database: Database, note: Thread) -> int:
    """Returns the id under which it can be brought back."""
    row = (datetime.now(UTC).isoformat(), msgspec.json.encode(note))
    return int(database.value("INSERT INTO deleted_notes (deleted_at, record) VALUES (?, ?) RETURNING id", row))
