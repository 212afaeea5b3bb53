"""Fetches what a link stands for. The token goes to GitHub's API alone, and no redirect is followed by itself."""

import logging
from collections.abc import Collection
from typing import TypeVar

import aiohttp
import msgspec
from msgspec import Struct
from yarl import URL

from bot.inputs.links import ActionsRun, GistLink, PasteLink
from bot.inputs.model import OversizeError, UnreadError
from knowledge.downloads import download, onward, proxy_for
from knowledge.sources.live.access import Access

log = logging.getLogger(__name__)

Shape = TypeVar("Shape")

_TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=10)
_MOST_JSON_BYTES = 16 << 20
_JOBS_A_PAGE, _MOST_JOB_PAGES = 100, 3
_MOST_GIST_FILES = 5
_LONGEST_JOB_LOG = 8  # times the size limit. Only its end is kept, where a failed job stops
_INSTEAD = "Paste the error as text."


class _Repository(Struct):
    private: bool


class _CiJob(Struct):
    id: int
    conclusion: str | None = None
    completed_at: str | None = None


class _Jobs(Struct):
    jobs: list[_CiJob]


class _GistFile(Struct):
    size: int
    raw_url: str
    content: str = ""
    truncated: bool = False


class _Gist(Struct):
    files: dict[str, _GistFile]


async def fetch(
    target: ActionsRun | GistLink | PasteLink, access: Access, followed: Collection[str], room: int
) -> bytes:
    """`followed` holds repositories as owner/name, in lower case. Raises UnreadError."""
    if isinstance(target, ActionsRun) and target.repository not in followed:
        raise UnreadError(f"I open runs only of the repositories that I follow. {_INSTEAD}")
    try:
        async with aiohttp.ClientSession(
            timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar(), headers={"User-Agent": "seenit"}
        ) as session:
            fetcher = _Fetcher(session, access, room)
            if isinstance(target, PasteLink):
                return await fetcher.plain_text(URL(target.address))
            return await (fetcher.gist(target) if isinstance(target, GistLink) else fetcher.job_log(target))
    except (aiohttp.ClientError, TimeoutError) as problem:
        log.warning("Could not fetch a linked log: %s.", type(problem).__name__)  # Its text may hold a signed address.
        raise UnreadError(f"the site did not answer. {_INSTEAD}") from problem


def _letters(name: str) -> str:
    """What a file's name and its anchor have in common."""
    return "".join(filter(str.isalnum, name.lower()))


class _Fetcher:
    def __init__(self, session: aiohttp.ClientSession, access: Access, room: int) -> None:
        self._session, self._room = session, room
        self._api = access.github_api
        self._token = access.headers_for(self._api)

    async def plain_text(self, url: URL) -> bytes:
        response, body = await self._get(url, self._room)
        if response.content_type == "text/html":
            raise UnreadError(f"the site sent a page, not the plain text. {_INSTEAD}")
        return body

    async def gist(self, gist: GistLink) -> bytes:
        files = (await self._json(self._api / "gists" / gist.id, _Gist)).files
        named = [file for name, file in files.items() if gist.file and _letters(name) == _letters(gist.file)]
        wanted = (named or list(files.values()))[:_MOST_GIST_FILES]
        if sum(file.size for file in wanted) > self._room:
            raise OversizeError
        contents = [
            await self.plain_text(self._named_by_github(file.raw_url)) if file.truncated else file.content.encode()
            for file in wanted
        ]
        return b"\n".join(contents)

    async def job_log(self, run: ActionsRun) -> bytes:
        repository = self._api / "repos" / run.repository
        # Asked each time, since the token may read a repository that has been made private.
        if (await self._json(repository, _Repository)).private:
            raise UnreadError(f"its repository is private. {_INSTEAD}")
        job = run.job if run.job is not None else await self._first_failed_job(repository, run)
        response, _ = await self._get(repository / "actions/jobs" / str(job) / "logs", to_api=True, status=302)
        storage = self._named_by_github(response.headers.get("Location", ""))
        _, end = await self._get(storage, _LONGEST_JOB_LOG * self._room, keep=self._room + 1)
        return end[end.find(b"\n") + 1 or 1 :] if len(end) > self._room else end

    async def _first_failed_job(self, repository: URL, run: ActionsRun) -> int:
        url = repository / "actions/runs" / str(run.run)
        url = url / "attempts" / str(run.attempt) / "jobs" if run.attempt else url / "jobs"
        failed: list[_CiJob] = []
        for page in range(1, _MOST_JOB_PAGES + 1):
            jobs = (await self._json(url.with_query(per_page=_JOBS_A_PAGE, page=page), _Jobs)).jobs
            failed += [job for job in jobs if job.conclusion in ("failure", "timed_out")]
            if len(jobs) < _JOBS_A_PAGE:
                break
        if not failed:
            raise UnreadError("no job of that run has failed. Link to the job that you mean.")
        return min(failed, key=lambda job: job.completed_at or "").id

    def _named_by_github(self, address: str) -> URL:
        if url := onward(self._api, address, signed=True):
            return url
        raise UnreadError(f"GitHub pointed to an address that is not safe to follow. {_INSTEAD}")

    async def _json(self, url: URL, shape: type[Shape]) -> Shape:
        _, body = await self._get(url, to_api=True)
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as problem:
            raise UnreadError(f"GitHub's reply made no sense to me. {_INSTEAD}") from problem

    async def _get(
        self, url: URL, most_bytes: int = _MOST_JSON_BYTES, *, to_api: bool = False, status: int = 200, keep: int = 0
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        token = self._token if to_api else None
        response, body = await download(self._session, url, most_bytes, keep=keep, headers=token, proxy=proxy_for(url))
        if response.status != status:
            raise UnreadError(f"{self._refusal(response, to_api=to_api)}. {_INSTEAD}")
        if body is None:
            raise OversizeError
        return response, body

    def _refusal(self, response: aiohttp.ClientResponse, *, to_api: bool) -> str:
        status = response.status
        if status in (404, 410):
            return "it is gone, or is not public"
        if to_api and self._token and (status == 429 or response.headers.get("x-ratelimit-remaining") == "0"):
            log.warning("GitHub's rate limit is spent, so a linked log was not read. Is GITHUB_TOKEN used elsewhere?")
            return "I have reached GitHub's limit for now"
        if to_api and status in (401, 403, 429):
            log.warning("GitHub answered %d for a linked log. Set GITHUB_TOKEN to one that may read Actions.", status)
            return "GitHub refused my GITHUB_TOKEN for now" if self._token else "GitHub wants a GITHUB_TOKEN from me"
        return "it leads elsewhere" if 300 <= status < 400 else f"the site answered {status}"
