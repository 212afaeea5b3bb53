"""A repository's issues, through the REST API, which also serves callers with no token."""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from yarl import URL

from knowledge.dates import parse_date
from knowledge.sources.github import issue_to_thread
from knowledge.sources.live.client import Client
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import BadReplyError, Listed, Order, Page, left_out
from knowledge.sources.model import Skipped
from knowledge.sources.records import Record, digest
from knowledge.threads import Thread

KIND = "github-issues"

_ORDERS = {
    "last changed first": {"sort": "updated", "direction": "desc"},
    "oldest first": {"sort": "created", "direction": "asc"},
}
_ORIGINAL = """
query Original($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    timelineItems(last: 1, itemTypes: [MARKED_AS_DUPLICATE_EVENT]) {
      nodes { ... on MarkedAsDuplicateEvent { canonical { ... on Issue { url } } } }
    }
  } }
}"""


class _Issue(Struct):
    number: int
    html_url: str
    updated_at: str | None = None
    comments: int = 0


class Issues:
    def __init__(self, url: str, client: Client) -> None:
        self.url, self._client = url, client
        self.thread_prefix = f"{url}/"
        self._repository = Repository(URL(url), client)
        self._api = self._repository.api / "issues"

    async def size(self) -> int | None:
        await self._repository.facts()
        newest = (await self._client.fetch(self._api.with_query(state="all", per_page=1))).shaped(list[_Issue])
        return newest[0].number if newest else None

    async def page(self, order: Order, position: str | None) -> Page:
        await self._repository.facts()
        first = self._api.with_query(state="all", per_page=100, **_ORDERS[order])
        reply = await self._client.fetch(URL(position) if position else first)
        entries = [
            Listed(issue.number, _stamp(record), parse_date(issue.updated_at), record)
            for issue, record in zip(reply.shaped(list[_Issue]), filter(None, reply.data), strict=True)
        ]
        return Page(entries, str(Client.link(reply.url, reply.next_link)) if reply.next_link and entries else None)

    async def read(self, listed: Listed) -> Thread | Skipped:
        record = listed.record
        if record is None:
            home = (await self._repository.facts()).html_url
            reply = await self._client.fetch(self._api / str(listed.number))
            if not reply.shaped(_Issue).html_url.lower().startswith(f"{home.lower()}/"):
                return left_out(f"{self.url}/{listed.number}", "moved to another repository")
            record = reply.data
        wanted = record.get("comments") and record.get("pull_request") is None
        comments = await self._comments(listed.number) if wanted else []
        thread = await asyncio.to_thread(issue_to_thread, record, comments)
        if isinstance(thread, Thread) and thread.close_reason == "duplicate" and not thread.duplicate_of:
            return replace(thread, duplicate_of=await self._original(listed.number))
        return thread

    async def _comments(self, number: int) -> list[Record]:
        comments: list[Record] = []
        url, seen = (self._api / str(number) / "comments").with_query(per_page=100), set()
        while url not in seen:
            seen.add(url)
            reply = await self._client.fetch(url)
            comments += reply.shaped(list[Record])
            if reply.next_link and reply.data:
                url = Client.link(reply.url, reply.next_link)
        return comments

    async def _original(self, number: int) -> str | None:
        """REST says that an issue was closed as a duplicate, but only GraphQL says of what."""
        if self._repository.has_token:
            with suppress(BadReplyError, LookupError, TypeError):
                issue = (await self._repository.query(_ORIGINAL, number=number))["repository"]["issue"]
                return str(issue["timelineItems"]["nodes"][0]["canonical"]["url"])
        return None


def _stamp(record: Record) -> str:
    if record.get("pull_request") is not None:
        return "pull request"
    return digest(*(repr(record.get(name)) for name in ("html_url", "updated_at", "comments", "state", "state_reason")))
