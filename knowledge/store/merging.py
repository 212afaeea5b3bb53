"""What is kept when a topic arrives more than once."""

import re
from collections.abc import Hashable

from msgspec.structs import replace

from knowledge.threads import Post, Thread

FILE_SOURCE = "file"

_FORUM_TOPIC = re.compile(r"/t/\d+$")


def merge(stored: Thread, stored_source: str, incoming: Thread, source: str) -> Thread | None:
    """What to store in place of `stored`, or None to keep it because it is the richer copy.

    A live source knows the present state, so it outranks any file. Among files the copy with more posts wins, and
    the later import wins a tie, so that edits arrive. Partial copies add up.
    """
    if not incoming.posts or not stored.posts:
        return (
            incoming
            if (bool(incoming.posts), incoming.reply_count) >= (bool(stored.posts), stored.reply_count)
            else None
        )
    if source != FILE_SOURCE:
        return _joined(stored, incoming, newer=incoming) if incoming.partial else incoming
    if stored_source != FILE_SOURCE:
        return None
    if incoming.kind == "note":
        return incoming
    if stored.partial or incoming.partial:
        merged = _joined(stored, incoming, newer=stored if incoming.partial and not stored.partial else incoming)
        return None if merged == stored and not stored.partial else merged
    if _richness(incoming) >= _richness(stored):
        return _with_marks(incoming, stored)
    merged = _with_marks(stored, incoming)
    return None if merged == stored else merged


def _richness(thread: Thread) -> tuple[int, bool]:
    """A site's own export, which has ids for its posts, says more than a conversion of it."""
    return len(thread.posts), any(post.source_id for post in thread.posts)


def _identity(post: Post, thread: Thread) -> Hashable:
    """A forum numbers its posts. In mail and chat, a number only counts the posts that one copy happens to hold."""
    if _FORUM_TOPIC.search(thread.key):
        return post.number
    return post.source_id or (post.author, post.created_at or post.body)


def _with_marks(thread: Thread, other: Thread) -> Thread:
    """Many exports leave out which post was accepted, so its absence is no news."""
    if any(post.accepted for post in thread.posts):
        return thread
    accepted = [post for post in other.posts if post.accepted]
    marks = {_identity(post, other) for post in accepted} | {
        (post.author, post.created_at) for post in accepted if post.created_at
    }
    posts = (
        replace(post, accepted=True) if {_identity(post, thread), (post.author, post.created_at)} & marks else post
        for post in thread.posts
    )
    return replace(thread, posts=tuple(posts))


def _joined(stored: Thread, incoming: Thread, newer: Thread) -> Thread:
    """The posts of both, with those of `newer` where both have one."""
    older = stored if newer is incoming else incoming
    held = {_identity(post, newer) for post in newer.posts}
    moments = {(post.author, post.created_at) for post in newer.posts if post.created_at and not post.source_id}
    extra = [
        post
        for post in older.posts
        if _identity(post, older) not in held and (post.author, post.created_at) not in moments
    ]
    if not newer.partial:  # What a whole copy lacks before its end was deleted.
        extra = [post for post in extra if _comes_before(newer.posts[-1], post, newer)]
    heading = older if not older.partial or (extra and _comes_before(extra[0], newer.posts[0], newer)) else newer
    joined = replace(
        heading,
        posts=_in_order(newer, older, extra) if extra else newer.posts,
        partial=stored.partial and incoming.partial,
        tagged_solved=stored.tagged_solved or incoming.tagged_solved,
        audience=newer.audience or older.audience,
    )
    return _with_marks(joined, older)


def _comes_before(post: Post, other: Post, thread: Thread) -> bool:
    if _FORUM_TOPIC.search(thread.key):
        return post.number < other.number
    return post.created_at < other.created_at if post.created_at and other.created_at else False


def _in_order(newer: Thread, older: Thread, extra: list[Post]) -> tuple[Post, ...]:
    if _FORUM_TOPIC.search(newer.key):
        return tuple(sorted([*newer.posts, *extra], key=lambda post: post.number))
    # Each copy keeps its own order, which a sender's wrong clock cannot then upset.
    both: list[tuple[Post, Thread]] = []
    waiting = extra[::-1]
    for post in newer.posts:
        while waiting and _comes_before(waiting[-1], post, newer):
            both.append((waiting.pop(), older))
        both.append((post, newer))
    both += [(post, older) for post in reversed(waiting)]
    numbers = {_identity(post, newer): number for number, (post, _) in enumerate(both, 1)}
    renumbered = {
        (id(copy), post.number): numbers.get(_identity(post, copy)) for copy in (newer, older) for post in copy.posts
    }
    return tuple(
        replace(post, number=number, reply_to=renumbered.get((id(copy), post.reply_to or 0)))
        for number, (post, copy) in enumerate(both, 1)
    )
