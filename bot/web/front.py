"""The web front end."""

import asyncio
import logging
from collections.abc import Iterable

from aiohttp import web

from bot.core.answering import Answerer
from bot.settings import Settings
from bot.web.guards import add_safety_headers, guard
from bot.web.pages import ask, assets, mcp, note_editor, queue, replay, report, sign_in, suggestions, threads
from bot.web.site import SITE, Site
from bot.web.tokens import Tokens
from knowledge.problems import SeenitError
from knowledge.text.addresses import is_loopback

log = logging.getLogger(__name__)

PAGES = (ask, assets, mcp, note_editor, queue, replay, report, sign_in, suggestions, threads)
_FINISH_SECONDS = 10


class WebFront:
    """Raises SeenitError when it would listen beyond loopback with no token."""

    name = "web"

    def __init__(
        self, answerer: Answerer, settings: Settings, extra_routes: Iterable[web.AbstractRouteDef] = ()
    ) -> None:
        self._answerer, self._settings, self._extra_routes = answerer, settings.web, list(extra_routes)
        self.tokens = Tokens.load(answerer.archive.home, settings.web.host, loopback=is_loopback(settings.web.host))
        self.url: str | None = None  # where it listens, while it does

    @property
    def connected(self) -> bool:
        return self.url is not None

    async def run(self, stop: asyncio.Event) -> None:
        site = Site(self._answerer, self._settings, self.tokens)
        # No access log: an address can name a private thread.
        runner = web.AppRunner(
            self._application(site), access_log=None, auto_decompress=False, shutdown_timeout=_FINISH_SECONDS
        )
        await runner.setup()
        try:
            await self._listen(runner)
            await stop.wait()
        finally:
            self.url = None
            await runner.cleanup()
            await site.close()

    def _application(self, site: Site) -> web.Application:
        application = web.Application(middlewares=[guard])
        application[SITE] = site
        application.on_response_prepare.append(add_safety_headers)
        for page in PAGES:
            application.add_routes(page.routes)
        application.add_routes(self._extra_routes)
        return application

    async def _listen(self, runner: web.AppRunner) -> None:
        host, port = self._settings.host.strip("[]"), self._settings.port
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as problem:
            raise SeenitError(
                f"The web page cannot listen on {host}, port {port}: {getattr(problem, 'strerror', None) or problem}. "
                "Set another `host` or `port` under [web] in the settings, or `enabled = false`."
            ) from problem
        host, port = runner.addresses[0][:2]
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        signing_in = (
            f" To change things there, sign in with the token in {self.tokens.file}" if self.tokens.file else ""
        )
        log.info("The web page is at %s/%s", self.url, signing_in)
