"""What every page needs: the answering service, a way off the event loop, and the templates."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, ParamSpec, TypeVar

import msgspec
from aiohttp import web

from bot.core.answering import Answerer
from bot.core.sharing import Sharing, WorkTurn
from bot.reports.todays_answers import TodaysAnswers
from bot.settings.web import WebSettings
from bot.web.access import client_of, is_maintainer, page_of, role_of
from bot.web.limits import PasteRoom, RateLimit
from bot.web.locality import is_local
from bot.web.rendering import templates
from bot.web.replayer import Replayer
from bot.web.sessions import Sessions
from bot.web.tokens import Role, Tokens
from knowledge.store.note_history import Notes

if TYPE_CHECKING:
    from mcp.server import MCPServer

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_MOST_ASKS_AT_ONCE = 32


class Site:
    def __init__(self, answerer: Answerer, settings: WebSettings, tokens: Tokens) -> None:
        self.answerer, self.archive = answerer, answerer.archive
        self.settings, self.tokens = settings, tokens
        self.sessions = Sessions(tokens, self.archive.home.path / "web-signed-out")
        self.paste_bytes = int(settings.max_paste_mb * 2**20)
        self.requests = RateLimit(settings.requests_per_minute, "requests")
        self.asks = RateLimit(settings.asks_per_minute, "questions and reports")
        self.sign_ins = RateLimit(10, "tries")
        self._pastes = PasteRoom(self.paste_bytes + 4 * 2**20)
        self._sharing = Sharing(lambda: _MOST_ASKS_AT_ONCE)
        self.todays_answers = TodaysAnswers(answerer)
        self.replayer = Replayer(self.archive.home)
        self.mcp: MCPServer | None = None
        self._one_at_a_time = asyncio.Lock()
        # Threads of its own, so that a busy page never keeps the chat bots waiting for one.
        self._workers = ThreadPoolExecutor(2, "web")

    async def work(
        self, job: Callable[_Arguments, _Result], *arguments: _Arguments.args, **named: _Arguments.kwargs
    ) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._workers, partial(job, *arguments, **named))

    async def costly(self, request: web.Request, job: Callable[[], _Result]) -> _Result:
        """For a job that reads the whole archive. It counts as a question, and leaves a thread free for the others."""
        self.asks.spend((client_of(request), role_of(request)))
        async with self._one_at_a_time:
            return await self.work(job)

    @asynccontextmanager
    async def question(self, request: web.Request) -> AsyncIterator[tuple[WorkTurn, Callable[[int], None]]]:
        """Counts one, and yields the client's share of the work with a function that takes room for its paste."""
        client = client_of(request), role_of(request)
        self.asks.spend(client)
        async with self._sharing.turn(client) as turn:
            with self._pastes.hold() as take_room:
                yield turn, take_room

    def waiting(self) -> set[str]:
        """The keys of the threads and notes whose last change has not reached the bots. Call it off the event loop."""
        return Notes(self.archive.store.database).changed_after(self.archive.index().revision)

    def render(self, request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
        everywhere = {
            "path": request.path,
            "here": page_of(request),
            "admitted": bool(role_of(request)),
            "reader": role_of(request) >= Role.READER,
            "maintainer": is_maintainer(request),
            "signed_in": bool(self.sessions.role_of(request.cookies.get(self.sessions.cookie_name, ""))),
            "token_file": self.tokens.file if template == "sign_in.html" and is_local(request) else None,
        }
        page = templates().get_template(template).render(everywhere | values)
        return web.Response(text=page, status=status, content_type="text/html")

    async def page(self, request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
        return await self.work(self.render, request, template, status, **values)

    async def close(self) -> None:
        await self.replayer.stop()
        await asyncio.to_thread(self._workers.shutdown, cancel_futures=True)


SITE = web.AppKey("site", Site)


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value) + b"\n", status=status, content_type="application/json")


def redirect(place: str, fallback: str = "/") -> web.Response:
    """To a page of this site only, since `place` may come from a link that someone else wrote."""
    ours = place.startswith("/") and not place.startswith("//") and all("!" <= c <= "~" and c != "\\" for c in place)
    return web.Response(status=303, headers={"Location": place if ours else fallback})
