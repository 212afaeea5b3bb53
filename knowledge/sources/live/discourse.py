"""A Discourse forum, or one of its categories with those under it."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from msgspec import Struct
from yarl import URL

from knowledge.problems import SeenitError
from knowledge.sources.discourse import topic_to_thread
from knowledge.sources.live.client import Client
from knowledge.sources.live.model import BadReplyError, Batch, Listed, MissingError, Order, RefusedError, left_out
from knowledge.sources.live.sitemaps import MappedSite
from knowledge.sources.model import Skipped
from knowledge.sources.records import Record, digest, one_line
from knowledge.text.addresses import address_key
from knowledge.text.dates import parse_date
from knowledge.threads import Thread

KIND = "discourse"
ELSEWHERE = "in another category"

_MUTED = 0
_POSTS_PER_REQUEST = 20
_ORDERS = {"last changed first": {"order": "activity"}, "oldest first": {"order": "created", "ascending": "true"}}
_ORDERS["solved"] = {"order": "activity", "solved": "yes"}  # A forum without the plugin lists every topic.
_STAMPED = ["title", "bumped_at", "posts_count", "highest_post_number", "has_accepted_answer"]
_STAMPED += ["category_id", "closed", "visible", "tags"]
_ADDRESS = re.compile(
    r"(?P<prefix>.*?)(?:/c/(?P<category>.+?)(?:/l/\w+)?|/(?P<page>t|tags?|u)/.+|/latest|/top|/categories)?"
)


class _Category(Struct):
    id: int
    slug: str = ""
    parent_category_id: int | None = None
    read_restricted: bool = True
    notification_level: int | None = None


class _Site(Struct):
    categories: tuple[_Category, ...] = ()


class _CategoryPage(Struct):
    category: _Category


class _Line(Struct):
    id: int
    bumped_at: str | None = None
    pinned: bool = False
    pinned_globally: bool = False
    title: str = ""
    posts_count: int | None = None
    has_accepted_answer: bool | None = None
    category_id: int | None = None
    visible: bool = True


class _List(Struct):
    topics: list[_Line]
    more_topics_url: str | None = None


class _ListPage(Struct):
    topic_list: _List


class _PostId(Struct):
    id: int


class _PostIds(Struct):
    posts: list[_PostId]
    stream: tuple[int, ...] = ()


class _Posts(Struct):
    post_stream: _PostIds
    category_id: int | None = None
    visible: bool = True


def forum_of(source_url: str) -> str:
    return source_url.partition("/c/")[0]


def _path(lineage: list[_Category]) -> str:
    slugs = [category.slug or f"{category.id}-category" for category in reversed(lineage)]
    return "/".join([*slugs, str(lineage[0].id)])


class NotAForumError(BadReplyError):
    """The address may still be a docs site's."""


async def find(address: URL, client: Client) -> str:
    """The source that an address on a forum means, under the name that the forum itself goes by."""
    parts = _ADDRESS.fullmatch(address.path.rstrip("/").removesuffix(".json"))
    assert parts is not None
    forum = address.with_path(parts["prefix"])
    if parts["page"]:
        message = f"{address} is one page of a forum. Give the forum, {forum}, or one of its categories."
        raise NotAForumError("one page", message)
    try:
        reply = await client.fetch(forum / "latest.json")
        reply.shaped(_ListPage)
    except BadReplyError as problem:
        if problem.reason not in ("not found", "unexpected reply", "not JSON", "HTML in place of JSON", "refused"):
            raise
        message = f"{forum} does not answer as a Discourse forum or a GitHub repository does. {problem}"
        raise NotAForumError(problem.reason, message) from problem
    if reply.place.endswith("/latest.json"):
        forum = URL(reply.place.removesuffix("/latest.json"))
    url = str(forum).rstrip("/")
    return f"{url}/c/{await Forum(url, client).category_path(parts['category'])}" if parts["category"] else url


class Forum:
    def __init__(self, url: str, client: Client) -> None:
        self.url, self._client = url, client
        self._base = URL(forum_of(url))
        self._category_id = int(url.rpartition("/")[2]) if url != forum_of(url) else None
        self.thread_prefix = None if self._category_id else f"{url}/t/"
        self._has_key = bool(client.access.headers_for(self._base))
        self.key_prefix = f"{address_key(str(self._base)).lower()}/t/"
        self.seconds_a_request = client.interval_for(self._base)
        self._categories: dict[int, _Category | None] | None = None

    async def size(self) -> int | None:
        if self._category_id is None:
            with suppress(BadReplyError, LookupError, TypeError, ValueError, AttributeError):
                stats = (await self._client.fetch(self._base / "about.json")).data["about"]["stats"]
                return int(stats.get("topics_count") or stats["topic_count"])
        return None

    async def page(self, order: Order, position: str | None) -> Batch:
        """A position is a page's number, with "help/5:" in front in the list of a muted category."""
        category, _, number = (position or "0").rpartition(":")
        own_list = URL(f"{self.url}.json") if self._category_id else self._base / "latest.json"
        url, page_number = self._base / f"c/{category}.json" if category else own_list, int(number)
        query = {**_ORDERS[order], "per_page": "100"} | ({"page": str(page_number)} if page_number else {})
        reply = await self._client.fetch(url.with_query(query))
        listing = reply.shaped(_ListPage).topic_list
        entries = [
            Listed(
                line.id,
                digest(*(repr(record.get(name)) for name in _STAMPED)),
                None if line.pinned or line.pinned_globally else parse_date(line.bumped_at),
                line,
            )
            for line, record in zip(listing.topics, filter(None, reply.data["topic_list"]["topics"]), strict=True)
        ]
        if not entries or not listing.more_topics_url:
            following_list = await self._muted_after(category) if order == "oldest first" else None
            return Batch(entries, following_list and f"{following_list}:0", category)
        following = re.search(r"[?&]page=(\d{1,9})", listing.more_topics_url)
        if not following or int(following[1]) <= page_number:
            raise BadReplyError(
                "unexpected reply",
                f"{reply.place} gives the same page again and again. Check for a cache that ignores query strings.",
            )
        return Batch(entries, f"{category}:{following[1]}".lstrip(":"), category)

    async def _muted_after(self, path: str) -> str | None:
        """A category that is muted by default shows only in its own list."""
        with suppress(RefusedError):
            known = filter(None, (await self._known_categories()).values())
            after = int(path.rpartition("/")[2] or -1)
            for muted in sorted(one.id for one in known if one.notification_level == _MUTED and one.id > after):
                lineage = await self._lineage(muted)
                is_ours = self._category_id in (None, *(one.id for one in lineage[1:]))
                if lineage and is_ours and not any(one.read_restricted for one in lineage):
                    return _path(lineage)
        return None

    async def keys_in_no_list(self) -> list[str]:
        """Topics with a tag that is muted by default show in no list, but in the sitemap."""
        if self._category_id is None:
            with suppress(BadReplyError):
                site = await MappedSite.visit(self._base, self._client)
                sitemap = await site.sitemap([self._base / "sitemap.xml"], self._base / "t")
                return [address_key(str(url)) for url in sitemap.changed]
        return []

    async def read(self, listed: Listed) -> Thread | Skipped:
        if self._has_key:
            await self._known_categories()  # First, since on a topic a refused key looks like a private topic.
        address = self._base / "t" / str(listed.number)
        reply = await self._client.fetch(URL(f"{address}.json").with_query(include_raw="true"))
        topic = reply.shaped(_Posts)
        if reason := await self._reason_to_leave_out(topic):
            return left_out(str(address), reason)
        posts: list[Record] = reply.data["post_stream"]["posts"]
        given = {post.id for post in topic.post_stream.posts}
        wanted = [post_id for post_id in topic.post_stream.stream if post_id not in given]
        for start in range(0, len(wanted), _POSTS_PER_REQUEST):
            query: list[tuple[str, Any]] = [("post_ids[]", id_) for id_ in wanted[start : start + _POSTS_PER_REQUEST]]
            more = await self._client.fetch((address / "posts.json").with_query([*query, ("include_raw", "true")]))
            more.shaped(_Posts)
            posts += more.data["post_stream"]["posts"]
        # Without the stream, a post that was deleted between two requests does not make the thread partial.
        whole = reply.data | {"post_stream": {"posts": posts}}
        return await asyncio.to_thread(topic_to_thread, whole, forum_of(self.url))

    def key_of(self, listed: Listed) -> str:
        return f"{self.key_prefix}{listed.number}"

    async def is_as_backed_up(self, listed: Listed, stored: Thread) -> bool:
        """Whether the list shows nothing that happened to a topic after the backup that brought it."""
        line: _Line = listed.record
        return (
            bool(stored.posts and stored.listed_at and listed.changed_at and listed.changed_at <= stored.listed_at)
            and one_line(line.title) == stored.title
            and (line.posts_count is None or line.posts_count >= len(stored.posts))
            and line.has_accepted_answer in (None, any(post.accepted for post in stored.posts))
            and not await self._reason_to_leave_out(line)
        )

    async def _reason_to_leave_out(self, topic: _Posts | _Line) -> str | None:
        if not topic.visible:
            return "unlisted"
        if not self._has_key and self._category_id is None:
            return None
        lineage = await self._lineage(topic.category_id)
        # A key sees what its user sees, so only a category that is known to be open will do.
        if self._has_key and (not lineage or any(category.read_restricted for category in lineage)):
            return "private"
        if self._category_id not in (None, topic.category_id, *(category.id for category in lineage)):
            return ELSEWHERE
        return None

    async def _known_categories(self) -> dict[int, _Category | None]:
        if self._categories is None:
            site = (await self._client.fetch(self._base / "site.json")).shaped(_Site)
            self._categories = {category.id: category for category in site.categories}
        return self._categories

    async def _lineage(self, category_id: int | None) -> list[_Category]:
        """A category and those above it. Empty if one of them cannot be seen."""
        known = await self._known_categories()
        lineage: list[_Category] = []
        while category_id is not None and all(category.id != category_id for category in lineage):
            if category_id not in known:  # Large forums name only some of their categories up front.
                try:
                    reply = await self._client.fetch(self._base / f"c/{category_id}/show.json")
                    known[category_id] = reply.shaped(_CategoryPage).category
                except MissingError:
                    known[category_id] = None
            if (category := known[category_id]) is None:
                return []
            lineage.append(category)
            category_id = category.parent_category_id
        return lineage

    async def category_path(self, typed: str) -> str:
        """Such as "help/builds/7", from that, from "help/builds" or from "7"."""
        *above, last = typed.split("/")
        known = [category for category in (await self._known_categories()).values() if category]
        for category_id in [int(last)] if re.fullmatch(r"\d{1,9}", last) else [c.id for c in known if c.slug == last]:
            lineage = await self._lineage(category_id)
            if lineage and (last.isdigit() or _path(lineage).split("/")[:-2] == above):
                if any(category.read_restricted for category in lineage):
                    raise SeenitError(f"The category {typed} is private, and seenit quotes only public topics.")
                return _path(lineage)
        raise SeenitError(f"{self.url} has no public category {typed}. Copy the address from the category's page.")
