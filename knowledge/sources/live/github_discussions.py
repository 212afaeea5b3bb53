"""A repository's discussions, through the GraphQL API."""

import asyncio
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from yarl import URL

from knowledge.sources.github import issue_to_thread
from knowledge.sources.live.client import Client
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import BadReplyError, Batch, Listed, Order, Repeats
from knowledge.sources.model import Skipped
from knowledge.sources.records import Record, digest, shaped
from knowledge.text.dates import parse_date
from knowledge.threads import Thread

KIND = "github-discussions"

T = TypeVar("T")

_ORDERS = {
    "last changed first": {"field": "UPDATED_AT", "direction": "DESC"},
    "oldest first": {"field": "CREATED_AT", "direction": "ASC"},
}
_CLOSE_REASONS = {"RESOLVED": "completed", "OUTDATED": "not_planned", "DUPLICATE": "duplicate"}
_MORE = "pageInfo { hasNextPage endCursor }"
_POST = "id url body createdAt upvoteCount authorAssociation author { login type: __typename }"
_LIST = f"""
query Discussions($owner: String!, $name: String!, $order: DiscussionOrder!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussions(first: 100, after: $after, orderBy: $order) {{
    totalCount {_MORE} nodes {{ number url updatedAt closed answer {{ id }} comments {{ totalCount }} }}
  }} }}
}}"""
_DISCUSSION = f"""
query Discussion($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussion(number: $number) {{
    {_POST} title closed stateReason answer {{ id }} labels(first: 20) {{ nodes {{ name }} }}
    comments(first: 50, after: $after) {{ {_MORE} nodes {{
      {_POST} isMinimized deletedAt replies(first: 50) {{ {_MORE} nodes {{ {_POST} isMinimized deletedAt }} }}
    }} }}
  }} }}
}}"""
_REPLIES = f"""
query Replies($owner: String!, $name: String!, $comment: ID!, $after: String) {{
  repository(owner: $owner, name: $name) {{ id }}
  node(id: $comment) {{ ... on DiscussionComment {{
    replies(first: 100, after: $after) {{ {_MORE} nodes {{ {_POST} isMinimized deletedAt }} }}
  }} }}
}}"""


class _PageInfo(Struct, rename="camel"):
    has_next_page: bool = False
    end_cursor: str | None = None


class _Connection(Struct, Generic[T], rename="camel"):
    nodes: list[T] = []
    page_info: _PageInfo = msgspec.field(default_factory=_PageInfo)
    total_count: int | None = None

    def after(self, position: str | None) -> str | None:
        """The cursor that follows `position`."""
        if self.page_info.has_next_page and self.page_info.end_cursor in (None, position):
            raise BadReplyError("unexpected reply", "GitHub gives the same page again and again. Sync again later.")
        return self.page_info.end_cursor if self.page_info.has_next_page else None


class _DiscussionLine(Struct, rename="camel"):
    number: int
    url: str
    updated_at: str
    closed: bool = False
    answer: Record | None = None
    comments: Record | None = None


class _DiscussionPost(Struct, rename="camel", kw_only=True):
    id: str
    url: str
    created_at: str
    body: str = ""
    upvote_count: int = 0
    author_association: str = ""
    author: Record | None = None
    is_minimized: bool = False
    deleted_at: str | None = None

    def in_rest_form(self) -> Record:
        return {
            "id": self.id,
            "html_url": self.url,
            "body": self.body,
            "user": self.author,
            "created_at": self.created_at,
            "author_association": self.author_association,
            "reactions": {"+1": self.upvote_count},
            "isMinimized": self.is_minimized or self.deleted_at is not None,
        }


class _DiscussionComment(_DiscussionPost, kw_only=True):
    replies: _Connection[_DiscussionPost]


class _Discussion(_DiscussionPost, kw_only=True):
    title: str
    comments: _Connection[_DiscussionComment]
    closed: bool = False
    state_reason: str | None = None
    answer: Record | None = None
    labels: _Connection[Record] | None = None


class Discussions:
    def __init__(self, url: str, client: Client) -> None:
        self.url = url
        self.thread_prefix = f"{url}/"
        self._repository = Repository(URL(url), client)

    async def _ask(self, shape: type[T], path: str, query: str, **variables: object) -> T:
        await self._repository.facts()
        data = await self._repository.query(query, **variables)
        try:
            for name in path.split("."):
                data = data[name]
            return shaped(data, shape)
        except (KeyError, TypeError, msgspec.ValidationError) as problem:
            message = f"GitHub's reply for {self.url} has an unexpected form ({problem}). Sync again later."
            raise BadReplyError("unexpected reply", message) from None

    async def _list(self, order: Order, after: str | None) -> _Connection[_DiscussionLine]:
        return await self._ask(
            _Connection[_DiscussionLine], "repository.discussions", _LIST, order=_ORDERS[order], after=after
        )

    async def size(self) -> int | None:
        return (await self._list("oldest first", None)).total_count

    async def page(self, order: Order, position: str | None) -> Batch:
        lines = await self._list(order, position)
        entries = [Listed(line.number, digest(repr(line)), parse_date(line.updated_at)) for line in lines.nodes]
        return Batch(entries, lines.after(position))

    async def keys_in_no_list(self) -> list[str]:
        return []

    async def read(self, listed: Listed) -> Thread | Skipped:
        comments: list[_DiscussionComment] = []
        after, repeats = None, Repeats(f"{self.url}/{listed.number}")
        while True:
            topic = await self._ask(
                _Discussion, "repository.discussion", _DISCUSSION, number=listed.number, after=after
            )
            repeats.check([comment.id for comment in topic.comments.nodes])
            comments += topic.comments.nodes
            if (after := topic.comments.after(after)) is None:
                break
        for comment in comments:
            after = comment.replies.after(None)
            while after:
                more = await self._ask(
                    _Connection[_DiscussionPost], "node.replies", _REPLIES, comment=comment.id, after=after
                )
                repeats.check([reply.id for reply in more.nodes])
                comment.replies.nodes += more.nodes
                after = more.after(after)
        return await asyncio.to_thread(_thread, listed.number, topic, comments)


def _thread(number: int, topic: _Discussion, comments: list[_DiscussionComment]) -> Thread | Skipped:
    """The tree of comments becomes a list in order of time, in which a reply names its comment."""
    parents = {reply.id: comment.id for comment in comments for reply in comment.replies.nodes}
    replies = [post for comment in comments for post in (comment, *comment.replies.nodes)]
    replies.sort(key=lambda post: post.created_at)
    issue = topic.in_rest_form() | {
        "number": number,
        "title": topic.title,
        "state": "closed" if topic.closed else "open",
        "state_reason": _CLOSE_REASONS.get(topic.state_reason or ""),
        "labels": topic.labels.nodes if topic.labels else [],
    }
    thread = issue_to_thread(issue, [post.in_rest_form() for post in replies])
    if isinstance(thread, Skipped):
        return thread
    numbers = {post.source_id: post.number for post in thread.posts}
    answer = (topic.answer or {}).get("id")
    posts = tuple(
        replace(
            post,
            accepted=answer is not None and post.source_id == answer,
            reply_to=post.reply_to or numbers.get(parents.get(post.source_id or "", "")),
        )
        for post in thread.posts
    )
    return replace(thread, posts=posts)
