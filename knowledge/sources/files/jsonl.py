"""Threads as JSON Lines: the form that `seenit export` writes, and the one to convert any other source to."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.markup.drafts import absolute
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.model import BadInputError, Skipped
from knowledge.sources.records import Count, Record, digest, guarded, one_line, shaped, title_from, unclear_date
from knowledge.text.dates import parse_date
from knowledge.threads import Doubt, Post, Thread, ThreadKind

# Marks a record that seenit wrote. Its bodies are already in their final form, and are read back untouched.
VERSION_KEY, VERSION = "seenit_format", 1

_DISCOURSE_TOPIC = re.compile(r"https?://[^?#]+/t/(?:\d*[^/?#\d][^/?#]*/)?\d+")


class _WrittenPost(Struct):
    body: str | None = None
    number: Count | None = None
    format: Literal["html", "markdown", "text"] = "markdown"
    author: str | int | None = None
    created_at: str | float | None = None
    accepted: bool = False
    approved: bool = False
    doubt: Doubt | None = None
    url: str | None = None
    reply_to: Count | None = None
    score: Count = 0
    staff: bool = False
    bot: bool = False
    source_id: str | int | None = None
    author_id: str | int | None = None
    licence: str | None = None


class _Thread(Struct):
    posts: list[_WrittenPost]
    id: str | int | None = None
    title: str | int = ""
    url: str | None = None
    kind: ThreadKind = "thread"
    exact_kind: ThreadKind | None = None  # in exports of 0.1, beside a coarser `kind`
    closed: bool = False
    close_reason: str | None = None
    duplicate_of: str | None = None
    tagged_solved: bool = False
    fix_rejected: bool = False
    tags: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    audience: str | None = None
    partial: bool = False
    listed_at: str | float | None = None
    listed_replies: Count | None = None
    seenit_format: int | None = None


def to_record(thread: Thread) -> dict[str, Any]:
    """Plain JSON values. The basic fields are always there; the others only where they say something."""
    fields = msgspec.to_builtins(thread)
    posts = [
        {"number": None, "author": None, "created_at": None, "format": "markdown"} | post
        for post in fields.pop("posts", ())
    ]
    if thread.headings:
        fields["headings"] = list(thread.headings)
    if thread.tags:
        fields["tags"] = list(thread.tags)
    return {"id": thread.id, "url": None, "title": "", "closed": False, **fields, "posts": posts, VERSION_KEY: VERSION}


def read_record(record: Record, base_url: str | None, place: str) -> Iterator[Thread | Skipped]:
    yield (thread := guarded(place, from_record, record, base_url))
    if isinstance(thread, Thread) and not all(post.created_at for post in thread.posts):
        dates = (post.get("created_at") for post in record["posts"] if post)
        if unclear := next((date for date in dates if date and not parse_date(date)), None):
            yield unclear_date(unclear, place)


def from_record(record: Record, base_url: str | None = None) -> Thread:
    """Raises BadInputError or msgspec.ValidationError; see `records.guarded`."""
    given = shaped(record, _Thread)
    if (given.seenit_format or 0) > VERSION:
        raise BadInputError("newer format", "A newer seenit wrote this record. Upgrade seenit to import it.")
    if any(post and "body" not in post for post in record["posts"]):
        raise BadInputError("broken record", 'One of its posts has no "body".')
    exported = given.seenit_format is not None
    url = given.url if exported else _thread_url(given.url, base_url)
    is_topic = _DISCOURSE_TOPIC.fullmatch(url or "") is not None
    posts = tuple(_post(post, position, url, is_topic, exported) for position, post in enumerate(given.posts, 1))
    if len({post.number for post in posts}) < len(posts):
        raise BadInputError("broken record", "Two of its posts have the same number.")
    title = str(given.title)
    if not exported:
        posts = drop_quotes(sorted(posts, key=lambda post: post.number))
        if not posts and not title.strip():
            raise BadInputError("broken record", "It has neither a title nor a post.")
        title = one_line(title) or title_from(posts[0].body)
    return Thread(
        id=_text(given.id) or url or f"thread:{digest(title, posts[0].body if posts else '')}",
        title=title,
        url=url,
        posts=posts,
        kind=(given.exact_kind or given.kind) if posts or exported else "title",
        closed=given.closed,
        close_reason=given.close_reason,
        duplicate_of=given.duplicate_of,
        tagged_solved=given.tagged_solved,
        fix_rejected=given.fix_rejected,
        tags=given.tags,
        headings=given.headings,
        audience=given.audience,
        partial=given.partial,
        listed_at=parse_date(given.listed_at),
        listed_replies=given.listed_replies,
    )


def _thread_url(url: str | None, base_url: str | None) -> str | None:
    if not url or not url.strip():
        return None
    if base_url and "://" not in url:
        return absolute(url.strip().lstrip("/"), base_url.rstrip("/") + "/")
    return url.strip()


def _post(given: _WrittenPost, position: int, thread_url: str | None, is_topic: bool, exported: bool) -> Post:
    number = position if given.number is None else given.number
    body, quoted_post, url, author = given.body or "", None, given.url, _text(given.author)
    if not exported or given.format == "html":
        body, quoted_post = to_draft(body, given.format, thread_url)
    if not exported and not url and thread_url:
        url = f"{thread_url}/{number}" if number > 1 and is_topic else thread_url
    return Post(
        number=number,
        body=body,
        author=author if exported else one_line(author or "") or None,
        created_at=parse_date(given.created_at),
        accepted=given.accepted,
        approved=given.approved,
        doubt=given.doubt,
        url=url,
        reply_to=quoted_post if given.reply_to is None else given.reply_to,
        score=given.score,
        staff=given.staff,
        bot=given.bot or (not exported and (author or "").endswith("[bot]")),
        source_id=_text(given.source_id),
        author_id=_text(given.author_id),
        licence=given.licence,
    )


def _text(value: str | int | None) -> str | None:
    return None if value is None else str(value)
