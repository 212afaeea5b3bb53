"""What is kept when a topic arrives more than once."""

import re
from collections.abc import Hashable

from msgspec.structs import replace

from knowledge.threads import Post, Thread

FILE_SOURCE = "file"

_FORUM_TOPIC = re.compile(r"/t/\d+$|^id:discourse:")


def merge(stored: Thread, stored_source: str, incoming: Thread, source: str) -> Thread | None:
    """What to store in place of `stored`, or None to keep it because it is the richer copy.

    A live source knows the present state, so it outranks any file. Among files the copy with more posts wins, and
    the later import wins a tie, so that edits arrive. Partial copies add up.
    """
    if not incoming.posts or not stored.posts:
        is_richer = incoming.posts or (not stored.posts and incoming.reply_count >= stored.reply_count)
        return incoming if is_richer else None
    if source != FILE_SOURCE:
        return _joined(incoming, stored) if incoming.partial else incoming
    if stored_source != FILE_SOURCE:
        merged = _joined(stored, incoming) if stored.partial else stored
    elif incoming.kind in ("note", "page", "change"):
        return incoming
    elif incoming.partial and not stored.partial:
        merged = _joined(stored, incoming)
    elif stored.partial:
        return _joined(incoming, stored)
    elif incoming.listed_at and stored.listed_at:  # Of two backups the later is believed, since posts get deleted.
        return incoming if incoming.listed_at >= stored.listed_at else None
    elif _richness(incoming) >= _richness(stored):
        return _completed(incoming, stored)
    else:
        merged = _completed(stored, incoming)
    return None if merged == stored else merged


def counterpart(post: Post, thread: Thread) -> Post | None:
    """The same post in a newer copy of its thread, where it may have been edited or have another number."""
    if _has_own_numbers(thread):
        return thread.post(post.number)

    def likeness(other: Post) -> tuple[bool, ...]:
        same_id = bool(post.source_id) and other.source_id == post.source_id
        same_time = bool(post.created_at) and (other.author, other.created_at) == (post.author, post.created_at)
        same_place = other.number == post.number
        only_edited = same_place and not post.source_id and not post.created_at and other.author == post.author
        return same_id, same_time, other.body == post.body, only_edited

    alike = (other for other in thread.posts if any(likeness(other)))
    return max(alike, key=lambda other: (likeness(other), other.number == post.number), default=None)


def _richness(thread: Thread) -> tuple[int, bool]:
    """A site's own export, which has ids for its posts, says more than a conversion of it."""
    return len(thread.posts), any(post.source_id for post in thread.posts)


def _has_own_numbers(thread: Thread) -> bool:
    """A forum numbers its posts. In mail and chat, a number only counts the posts that one copy happens to hold."""
    return _FORUM_TOPIC.search(thread.key) is not None


def _twins(thread: Thread, other: Thread) -> dict[int, int]:
    """For each post of `other` that `thread` also holds, its number there."""
    by_number = _has_own_numbers(thread)

    def signs(post: Post) -> list[Hashable]:
        if by_number:
            return [post.number]
        found: list[Hashable] = [post.source_id] if post.source_id else []
        return [*found, (post.author, post.created_at or post.body)]

    numbers = {sign: post.number for post in thread.posts for sign in signs(post)}
    return {post.number: numbers[sign] for post in other.posts for sign in reversed(signs(post)) if sign in numbers}


def _completed(thread: Thread, other: Thread) -> Thread:
    """Many exports leave out who may see a thread and which post was accepted, so their absence is no news."""
    thread = replace(thread, audience=thread.audience or other.audience)
    if thread.fix_rejected or any(post.accepted for post in thread.posts):
        return thread
    twins = _twins(thread, other)
    accepted = {twins.get(post.number) for post in other.posts if post.accepted}
    return replace(thread, posts=tuple(replace(post, accepted=post.number in accepted) for post in thread.posts))


def _joined(main: Thread, other: Thread) -> Thread:
    """The posts of both. Where both have a post, `main` is believed."""
    by_number = _has_own_numbers(main)
    twins = _twins(main, other)
    extra = [post for post in other.posts if post.number not in twins]
    if not main.partial:  # What a whole copy lacks before its end was deleted.
        extra = [post for post in extra if _comes_before(main.posts[-1], post, by_number)]
    if by_number:
        posts = tuple(sorted([*main.posts, *extra], key=lambda post: post.number))
    else:
        posts = _interleaved(main, extra, twins) if extra else main.posts
    other_starts = bool(extra) and _comes_before(extra[0], main.posts[0], by_number)
    joined = replace(
        other if other_starts or (main.partial and not other.partial) else main,
        posts=posts,
        partial=main.partial and other.partial,
        tagged_solved=main.tagged_solved or other.tagged_solved,
        audience=main.audience or other.audience,
    )
    return _completed(joined, other)


def _comes_before(post: Post, other: Post, by_number: bool) -> bool:
    if by_number:
        return post.number < other.number
    return post.created_at < other.created_at if post.created_at and other.created_at else False


def _interleaved(main: Thread, extra: list[Post], twins: dict[int, int]) -> tuple[Post, ...]:
    """By date, numbered afresh. Each copy keeps its own order, which a sender's wrong clock cannot then upset."""
    both: list[tuple[bool, Post]] = []  # whether it is from `main`, and the post
    waiting = extra[::-1]
    for post in main.posts:
        while waiting and _comes_before(waiting[-1], post, by_number=False):
            both.append((False, waiting.pop()))
        both.append((True, post))
    both += [(False, post) for post in reversed(waiting)]
    numbers: dict[tuple[bool, int | None], int] = {
        (is_main, post.number): number for number, (is_main, post) in enumerate(both, 1)
    }
    numbers |= {(False, theirs): numbers[True, ours] for theirs, ours in twins.items()}
    return tuple(
        replace(post, number=number, reply_to=numbers.get((is_main, post.reply_to)))
        for number, (is_main, post) in enumerate(both, 1)
    )
