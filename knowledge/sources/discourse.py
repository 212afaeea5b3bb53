"""Discourse's own JSON: a topic with its posts, and a page of the topic list."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.markup.quotes import drop_quotes
from knowledge.sources.model import Skipped
from knowledge.sources.records import Count, Record, digest, guarded, one_line, shaped
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_REGULAR_POST, LIKE = 1, 2


class _Action(Struct):
    id: int = 0
    count: Count = 0


class _Post(Struct):
    post_number: Count
    id: int | None = None
    post_type: int = _REGULAR_POST
    username: str | None = None
    user_id: int | None = None
    created_at: str | None = None
    raw: str | None = None
    cooked: str | None = None
    reply_to_post_number: Count | None = None
    accepted_answer: bool | None = False
    actions_summary: tuple[_Action, ...] = ()
    staff: bool = False
    moderator: bool = False
    admin: bool = False
    hidden: bool = False
    user_deleted: bool = False
    deleted_at: str | None = None


class _Stream(Struct):
    posts: list[_Post]
    stream: tuple[int, ...] = ()


class _Solution(Struct):
    post_number: int | None = None


class _Tag(Struct):
    name: str


class _Listed(Struct, kw_only=True):
    id: int
    title: str
    slug: str | None = None
    archetype: str = "regular"
    created_at: str | None = None
    closed: bool = False
    tags: tuple[str | _Tag, ...] = ()
    posts_count: Count | None = None
    has_accepted_answer: bool = False


class _Topic(_Listed, kw_only=True):
    post_stream: _Stream
    deleted_at: str | None = None
    accepted_answer: _Solution | bool | None = None
    accepted_answers: list[_Solution] | None = None


def topic_to_thread(topic: Record, base_url: str | None) -> Thread | Skipped:
    """`topic` is the reply to /t/{id}.json. It gives a partial thread unless every post in its stream is there."""
    place = f"topic {topic.get('id')}"
    return guarded(place, _thread, topic, base_url, place)


def listed_threads(page: Record, base_url: str | None, place: str) -> Iterator[Thread | Skipped]:
    """Title-only topics from a reply to /latest.json."""
    listing = page["topic_list"]
    topics = listing.get("topics") if isinstance(listing, dict) else None
    for topic in topics if isinstance(topics, list) else [None]:
        yield guarded(place, _title_only, topic, base_url, place)


def _title_only(record: Record, base_url: str | None, place: str) -> Thread | Skipped:
    topic = shaped(record, _Listed)
    if topic.archetype == "private_message":
        return Skipped(place=place, reason="private", broken=False)
    replies = max(topic.posts_count - 1, 0) if topic.posts_count else None
    return Thread(
        **_heading(topic, base_url), kind="title", listed_at=parse_date(topic.created_at), listed_replies=replies
    )


def _heading(topic: _Listed, base_url: str | None) -> dict[str, Any]:
    url = f"{base_url.rstrip('/')}/t/{topic.slug or 'topic'}/{topic.id}" if base_url else None
    return {
        # With no address, the time of creation tells topic 12 of one forum from topic 12 of another.
        "id": str(topic.id) if url else f"discourse:{topic.id}:{digest(str(parse_date(topic.created_at)))[:8]}",
        "url": url,
        "title": one_line(topic.title),
        "closed": topic.closed,
        "tags": tuple(tag if isinstance(tag, str) else tag.name for tag in topic.tags),
    }


def _thread(record: Record, base_url: str | None, place: str) -> Thread | Skipped:
    topic = shaped(record, _Topic)
    if topic.archetype not in ("regular", "banner"):
        return Skipped(place=place, reason="private", broken=False)
    given = {post.post_number: post for post in topic.post_stream.posts}
    visible = [post for _, post in sorted(given.items()) if _is_visible(post)]
    if topic.deleted_at or not visible:
        return Skipped(place=place, reason="deleted", broken=False)
    heading = _heading(topic, base_url)
    solutions = [*(topic.accepted_answers or ()), topic.accepted_answer]
    accepted = {solution.post_number for solution in solutions if isinstance(solution, _Solution)}
    posts = drop_quotes(_post(post, heading["url"], post.post_number in accepted) for post in visible)
    if posts[0].number != 1 and 1 in given:  # The question is hidden, and a reply must not pass for it.
        posts = (Post(number=1, body="", created_at=parse_date(topic.created_at), url=heading["url"]), *posts)
    return Thread(
        **heading,
        posts=posts,
        partial=not {post.id for post in given.values()}.issuperset(topic.post_stream.stream),
    )


def _is_visible(post: _Post) -> bool:
    return post.post_type == _REGULAR_POST and not (post.hidden or post.user_deleted or post.deleted_at)


def _post(post: _Post, topic_url: str | None, accepted: bool) -> Post:
    draft = to_draft(post.raw, "markdown", topic_url) if post.raw else to_draft(post.cooked or "", "html", topic_url)
    return Post(
        number=post.post_number,
        body=draft.text,
        author=post.username,
        created_at=parse_date(post.created_at),
        accepted=accepted or bool(post.accepted_answer),
        url=f"{topic_url}/{post.post_number}" if topic_url and post.post_number > 1 else topic_url,
        reply_to=post.reply_to_post_number or draft.quoted_post,
        score=sum(action.count for action in post.actions_summary if action.id == LIKE),
        staff=post.staff or post.moderator or post.admin,
        bot=(post.user_id or 0) < 0,  # The system user and discobot.
        source_id=None if post.id is None else str(post.id),
    )
