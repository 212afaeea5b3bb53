"""A repository's issues, through the REST API, which also serves callers with no token."""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from yarl import URL

from knowledge.sources.github import issue_to_thread
from knowledge.sources.github_changes import is_pull_request, read_pull_request
from knowledge.sources.live.client import Client
from knowledge.sources.live.github import Repository
from knowledge.sources.live.model import BadReplyError, Batch, Listed, Order, PullRequestRead, Result, left_out
from knowledge.sources.model import Skipped
from knowledge.sources.records import Record, digest, guarded
from knowledge.text.addresses import address_key
from knowledge.text.dates import parse_date
from knowledge.threads import Thread

KIND = "github-issues"

_ORDERS = {
    "last changed first": {"sort": "updated", "direction": "desc"},
    "oldest first": {"sort": "created", "direction": "asc"},
}
# "Close as duplicate" fills the first field, which older servers lack. A comment fills the second.
_ORIGINALS = {
    field: f"""
query Original($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{ issue(number: $number) {{
    timelineItems(last: 5, itemTypes: [{item_type}]) {{
      nodes {{ ... on {event} {{ {field} {{ ... on Issue {{ url }} }} }} }}
    }}
  }} }}
}}"""
    for field, event, item_type in (
        ("duplicateOf", "ClosedEvent", "CLOSED_EVENT"),
        ("canonical", "MarkedAsDuplicateEvent", "MARKED_AS_DUPLICATE_EVENT"),
    )
}


class _ListedIssue(Struct):
    number: int
    html_url: str
    updated_at: str | None = None
    comments: int = 0


class Issues:
    def __init__(self, url: str, client: Client) -> None:
        self.url, self._client = url, client
        self.thread_prefix = f"{url}/"
        self.repository = Repository(URL(url), client)
        self._api = self.repository.api / "issues"

    async def size(self) -> int | None:
        await self.repository.facts()
        newest = (await self._client.fetch(self._api.with_query(state="all", per_page=1))).shaped(list[_ListedIssue])
        return newest[0].number if newest else None

    async def seconds_to_read(self, unread: int) -> float:
        """Judged by the newest hundred. Beside the list, only an issue with comments costs a request."""
        reply = await self._client.fetch(self._api.with_query(state="all", per_page=100))
        sample = reply.shaped(list[Record])
        commented = sum(bool(record.get("comments")) and not is_pull_request(record) for record in sample)
        requests = unread * (commented / max(len(sample), 1) + 2 / 100)  # the lists of issues and of pull requests
        seconds = requests * self._client.interval_for(self._api)
        limit = reply.allowance("limit")
        return max(seconds, requests / limit * 3600) if limit and requests > limit else seconds

    async def page(self, order: Order, position: str | None) -> Batch:
        await self.repository.facts()
        first = self._api.with_query(state="all", per_page=100, **_ORDERS[order])
        reply = await self._client.fetch(URL(position) if position else first)
        entries = [
            Listed(issue.number, _stamp(record), parse_date(issue.updated_at), record, not is_pull_request(record))
            for issue, record in zip(reply.shaped(list[_ListedIssue]), filter(None, reply.data), strict=True)
        ]
        return Batch(entries, str(Client.link(reply.url, reply.next_link)) if reply.next_link and entries else None)

    async def keys_in_no_list(self) -> list[str]:
        return []

    async def read(self, listed: Listed) -> Result:
        record = listed.record
        if record is None:
            home = (await self.repository.facts()).html_url
            reply = await self._client.fetch(self._api / str(listed.number))
            if not reply.shaped(_ListedIssue).html_url.lower().startswith(f"{home.lower()}/"):
                return left_out(f"{self.url}/{listed.number}", "moved to another repository")
            record = reply.data
        if is_pull_request(record):
            pull = await asyncio.to_thread(guarded, str(record.get("html_url")), read_pull_request, record)
            return pull if isinstance(pull, Skipped) else PullRequestRead(*pull)
        comments = await self._comments(listed.number) if record.get("comments") else []
        thread = await asyncio.to_thread(issue_to_thread, record, comments)
        if isinstance(thread, Thread) and thread.close_reason == "duplicate" and not thread.duplicate_of:
            return replace(thread, duplicate_of=await self._original(listed.number, thread.key))
        return thread

    async def _comments(self, number: int) -> list[Record]:
        comments: list[Record] = []
        async for reply in self.repository.pages((self._api / str(number) / "comments").with_query(per_page=100)):
            comments += reply.shaped(list[Record])
        return comments

    async def _original(self, number: int, key: str) -> str | None:
        """REST says that an issue was closed as a duplicate, but only GraphQL says of what."""
        for field, query in _ORIGINALS.items() if self.repository.has_token else ():
            with suppress(BadReplyError, LookupError, TypeError, AttributeError):
                issue = (await self.repository.query(query, number=number))["repository"]["issue"]
                for event in reversed(issue["timelineItems"]["nodes"]):
                    # The original's own timeline has the event too.
                    if (url := (event.get(field) or {}).get("url")) and address_key(url) != key:
                        return str(url)
        return None


def _stamp(record: Record) -> str:
    return digest(*(repr(record.get(name)) for name in ("html_url", "updated_at", "comments", "state", "state_reason")))
