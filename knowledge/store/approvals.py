"""An approval covers the words that were approved. This follows marks and doubts into a newer copy of a thread."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from knowledge.store.database import Database
from knowledge.store.masking import mask_for
from knowledge.store.merging import counterpart
from knowledge.store.note_origins import copies, notes_from
from knowledge.text.edits import kind_of_edit
from knowledge.text.secrets import is_unmasked
from knowledge.threads import Doubt, Post, Thread

# The keys of the threads in which a maintainer marked a post, or confirmed one as a note.
APPROVED_KEYS = """SELECT thread_key FROM marks WHERE post_number NOTNULL UNION
                   SELECT json_extract(CAST(record AS TEXT), '$.posts[1].source_id') FROM threads
                   INDEXED BY notes_by_origin WHERE kind = 'note'"""
_DOUBTS = "SELECT post_number, doubt, noted_at FROM doubts WHERE thread_key = ?"


def with_decisions(thread: Thread, marked: bool, post_number: int | None, doubts: Mapping[int, Doubt]) -> Thread:
    """A maintainer's mark replaces the source's own, and a post in doubt has none. No number means no fix at all."""
    marked = marked and (post_number is None or thread.post(post_number) is not None)

    def decided(post: Post) -> Post:
        if doubt := doubts.get(post.number):
            return replace(post, accepted=False, approved=False, doubt=doubt)
        if marked and post.number == post_number:
            return replace(post, accepted=True, approved=True, doubt=None)
        return replace(post, accepted=False, approved=False) if marked else post

    rejected = post_number is None if marked else thread.fix_rejected
    return replace(thread, posts=tuple(map(decided, thread.posts)), fix_rejected=rejected)


def set_doubt(database: Database, key: str, post_number: int, doubt: Doubt | None) -> None:
    database.rows("DELETE FROM doubts WHERE thread_key = ? AND post_number = ?", (key, post_number))
    if doubt:
        row = (key, post_number, doubt, datetime.now(UTC).isoformat())
        database.rows("INSERT INTO doubts VALUES (?, ?, ?, ?)", row)


def lapsed_posts(database: Database) -> list[tuple[str, int]]:
    """The key and number of each post that waits to be approved again, the newest first."""
    query = "SELECT thread_key, post_number FROM doubts WHERE doubt = 'lapsed' ORDER BY noted_at DESC"
    return [(key, number) for key, number in database.rows(query)]


def follow_edits(
    database: Database, stored: Thread, thread: Thread, *, same_source: bool
) -> tuple[Thread, list[Thread]]:
    """Returns what to store, and the notes whose post no longer says what was confirmed. Neither has marks applied.

    Two sources word one post a little differently, so between them only a maintainer's approval is held to its words.
    """
    key, notes = thread.key, notes_from(database, thread.key)
    marked = database.value("SELECT post_number FROM marks WHERE thread_key = ?", (key,))
    noted = {row[0]: row[1:] for row in database.rows(_DOUBTS, (key,))}
    database.rows("DELETE FROM doubts WHERE thread_key = ?", (key,))
    posts, lapsed_notes, moved_mark = {post.number: post for post in thread.posts}, [], None
    known, approved, mask = set(), set(), mask_for(thread)
    for old, new in _pairs(stored, thread):
        known.add(new.number)
        doubt, noted_at = noted.get(old.number) or (old.doubt, None)
        if doubt != "rejected" and new.accepted and not old.accepted:
            doubt = None
        is_same_copy = same_source and old.source_id == new.source_id
        copying = [note for note in notes if copies(note, old, stored)]
        is_approved = bool(copying) or (not doubt and (old.number == marked or (is_same_copy and old.accepted)))
        is_answered = is_same_copy and old is not stored.posts[0] and old is not stored.posts[-1]
        is_unedited = old.body == new.body or is_unmasked(old.body, new.body)
        edit = "layout" if is_unedited else kind_of_edit(mask(old.body), new.body)
        if edit == "substance" and is_approved:
            doubt, noted_at = "edited" if new.staff else "lapsed", None
            lapsed_notes += copying
        elif edit == "substance" and not doubt and (is_answered or _is_beside(old, stored, marked)):
            doubt = "edited"
        elif edit == "typos" and is_approved:  # one small change after another could add up to anything
            posts[new.number] = replace(new, body=mask(old.body))
        if old.number == marked and doubt in (None, "rejected"):
            moved_mark = new.number
        if doubt:
            row = (key, new.number, doubt, noted_at or datetime.now(UTC).isoformat())
            database.rows("INSERT OR REPLACE INTO doubts VALUES (?, ?, ?, ?)", row)
        elif is_approved:
            approved.add(new.number)
    for earlier, post in zip(thread.posts, thread.posts[1:], strict=False):
        if post.number not in known and earlier.number in approved and post.author == earlier.author:
            set_doubt(database, key, post.number, None if post.accepted else "edited")
    if moved_mark is not None:
        database.rows("UPDATE marks SET post_number = ? WHERE thread_key = ?", (moved_mark, key))
    elif marked is not None:
        database.rows("DELETE FROM marks WHERE thread_key = ?", (key,))
    return replace(thread, posts=tuple(posts.values())), lapsed_notes


def _pairs(stored: Thread, thread: Thread) -> Iterator[tuple[Post, Post]]:
    """Each post with itself in the newer copy. In mail, chat and trackers the numbers shift as posts come and go."""
    by_id = {post.source_id: post for post in thread.posts if post.source_id}
    stored_ids = {post.source_id for post in stored.posts if post.source_id}
    by_words = {(post.number, post.author, post.body): post for post in thread.posts}
    for old in stored.posts:
        new = by_id.get(old.source_id or "") or by_words.get((old.number, old.author, old.body))
        new = new or counterpart(old, thread)
        if new and (new.source_id == old.source_id or new.source_id not in stored_ids):
            yield old, new


def _is_beside(post: Post, thread: Thread, marked: int | None) -> bool:
    """A marked post is quoted together with its author's next one."""
    place = thread.posts.index(post)
    earlier = thread.posts[place - 1]
    return place > 0 and earlier.author == post.author and (earlier.accepted or earlier.number == marked)
