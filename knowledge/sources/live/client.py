"""A polite HTTP client: one request at a time, paced, patient with rate limits and careful with credentials."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Self

import aiohttp
from yarl import URL

from knowledge.downloads import download, onward, proxy_for
from knowledge.problems import NO_ROOT_CERTIFICATES
from knowledge.sources.limits import MAX_RECORD_SIZE, MEGABYTE
from knowledge.sources.live.access import Access
from knowledge.sources.live.model import BadReplyError, MissingError, SourceError
from knowledge.sources.live.replies import HttpReply, PassingError
from knowledge.text.addresses import is_loopback

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.2, 1.0, 3.0, 8.0)
MAX_WAIT_SECONDS = 3700  # GitHub's limits last an hour.
MAX_WAITS = 10  # for one request
MAX_REDIRECTS = 5
MAX_CRAWL_DELAY_SECONDS = 60
# All of a forum's admin keys share 60 requests a minute, so half is left for its other integrations.
_SECONDS_BETWEEN_KEYED_REQUESTS = 2
_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=15, sock_read=45)


# By origin and for the whole process, since a site counts the requests of all our sources and webhooks together.
_next_turns: dict[URL, float] = {}


class Client:
    def __init__(self, access: Access, requests_per_minute: float) -> None:
        self.access = access
        self._interval = 60 / requests_per_minute
        self._crawl_delays: dict[URL, float] = {}
        self._sparing_until: dict[URL, float] = {}

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            timeout=_TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Accept": "application/json", "User-Agent": f"seenit/{version('seenit')}"},
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def fetch(self, url: URL, posted: object = None) -> HttpReply:
        """A GET, or a POST of `posted` as JSON. Returns only a reply that holds JSON."""
        return await self._patiently(lambda: self._follow(url, posted), HttpReply.check)

    async def fetch_file(self, url: URL, may_visit: Callable[[URL], bool], most_bytes: int) -> HttpReply:
        """A GET of anything. Raises MissingError rather than ask for an address that may not be visited."""
        return await self._patiently(lambda: self._follow(url, None, may_visit, most_bytes), HttpReply.check_file)

    def slow_down(self, origin: URL, seconds: float) -> None:
        self._crawl_delays[origin] = min(seconds, MAX_CRAWL_DELAY_SECONDS)

    async def _patiently(
        self, ask: Callable[[], Awaitable[HttpReply]], check: Callable[[HttpReply], None]
    ) -> HttpReply:
        pauses, waits = iter(RETRY_SECONDS), 0
        while True:
            try:
                reply = await ask()
                if (seconds := reply.seconds_to_wait()) is None:
                    if "Authorization" in self.access.headers_for(reply.url) and (spared := reply.seconds_to_spare()):
                        self._sparing_until[reply.url.origin()] = time.monotonic() + min(spared, MAX_WAIT_SECONDS)
                    check(reply)
                    return reply
                waits += 1
                await self._sit_out(reply, seconds, waits)
            except PassingError:
                if (pause := next(pauses, None)) is None:
                    raise
                await asyncio.sleep(pause)

    async def _sit_out(self, reply: HttpReply, seconds: float, waits: int) -> None:
        anonymous = "x-ratelimit-limit" in reply.headers and not self.access.headers_for(reply.url)
        advice = " Set GITHUB_TOKEN for a higher limit." if anonymous else ""
        if seconds > MAX_WAIT_SECONDS or waits > MAX_WAITS:
            raise SourceError(
                f"{reply.url.host} holds to its rate limit, and asks for a wait of {seconds:.0f} seconds. "
                f"Sync again later, or lower sync.requests_per_minute; it goes on where it stopped.{advice}"
            )
        if seconds >= 5:
            log.warning("Reached the rate limit of %s. Waiting %.0f seconds.%s", reply.url.host, seconds, advice)
        await asyncio.sleep(seconds)

    async def _follow(
        self, url: URL, posted: object, may_visit: Callable[[URL], bool] | None = None, most_bytes: int | None = None
    ) -> HttpReply:
        """Redirects are followed here, since aiohttp would pass Discourse's key on to any host."""
        for _ in range(MAX_REDIRECTS + 1):
            if may_visit and not may_visit(url):
                raise MissingError("out of bounds", f"{url} is on another site, or robots.txt forbids it.")
            reply = await self._request(url, posted, most_bytes or MAX_RECORD_SIZE, wants_json=may_visit is None)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return reply
            url = self.link(url, reply.headers["location"])
        raise BadReplyError("redirect loop", f"{reply.place} redirects in a circle. Check the address.")

    @staticmethod
    def link(base: URL, target: str) -> URL:
        """Where a redirect or a next-page link leads."""
        if url := onward(base, target):
            return url
        message = f"{base.with_query(None)} leads to an address that is not safe to follow. Check the site's set-up."
        raise BadReplyError("bad redirect", message)

    def interval_for(self, url: URL) -> float:
        """The seconds between two requests to its site."""
        for_key = _SECONDS_BETWEEN_KEYED_REQUESTS if "Api-Key" in self.access.headers_for(url) else 0
        return max(self._interval, for_key, self._crawl_delays.get(url.origin(), 0))

    async def _spare_the_token(self, url: URL) -> None:
        if (seconds := self._sparing_until.pop(url.origin(), 0) - time.monotonic()) > 0:
            log.warning("Waiting %.0f seconds, to leave some of the hourly limit of %s for links.", seconds, url.host)
            await asyncio.sleep(seconds)

    async def _take_turn(self, url: URL) -> None:
        if is_loopback(url.host):
            return
        origin, now = url.origin(), time.monotonic()
        turn = max(now, _next_turns.get(origin, now))
        _next_turns[origin] = turn + self.interval_for(url)
        await asyncio.sleep(turn - now)

    async def _request(self, url: URL, posted: object, most_bytes: int, wants_json: bool) -> HttpReply:
        await self._spare_the_token(url)
        await self._take_turn(url)
        place = url.with_query(None)
        try:
            response, body = await download(
                self._session,
                url,
                most_bytes,
                method="GET" if posted is None else "POST",
                json=posted,
                headers=self.access.headers_for(url) if wants_json else {"Accept": "text/html, */*"},
                proxy=proxy_for(url),
            )
        except aiohttp.ClientSSLError as problem:
            message = f"No secure connection to {url.host}: {problem}. Check its certificate. {NO_ROOT_CERTIFICATES}"
            raise SourceError(message) from problem
        except aiohttp.ClientConnectorError as problem:
            cause = problem.os_error.strerror or "no connection"
            message = f"Cannot reach {url.origin()} ({cause}). Check the address and the network."
            raise PassingError("unreachable", message) from problem
        except TimeoutError as problem:
            raise PassingError("no reply", f"{place} did not answer in time. Sync again later.") from problem
        except aiohttp.ClientError as problem:
            message = f"The reply from {place} was cut off. Check the connection and sync again."
            raise PassingError("cut off", message) from problem
        if body is None:
            message = f"The reply from {place} is over {most_bytes // MEGABYTE} MB. Check the address."
            raise BadReplyError("too large", message)
        return await asyncio.to_thread(
            HttpReply.parse, url, response.status, response.headers, _next_link(response), body
        )


def _next_link(response: aiohttp.ClientResponse) -> str | None:
    try:
        return str(link["url"]) if (link := response.links.get("next")) else None
    except (ValueError, IndexError):
        message = f"{response.url.with_query(None)} sends a broken Link header. Check the site's set-up."
        raise BadReplyError("unexpected reply", message) from None
