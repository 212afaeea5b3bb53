"""Puts the front ends together, warms the model, and runs them until a signal."""

import asyncio
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from aiohttp import web

from bot.chat.clock import Clock
from bot.chat.dispatcher import Dispatcher
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.decision_log import CALL_LOGGER, DECISION_LOGGER
from bot.platforms import HOW_TO_CONNECT, PLATFORMS
from bot.serving.health import Health
from bot.serving.indexing import IndexKeeper
from bot.serving.metrics import Metrics
from bot.serving.reloading import reloaded
from bot.serving.supervisor import Supervised, supervise
from bot.sync import webhooks
from bot.sync.timer import SyncTimer
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

STOP_SECONDS = 35  # The chat dispatcher gives its replies 25.
_WARM_UP = "main.c:1:10: fatal error: warm.h: No such file or directory"


class Service:
    """Raises SeenitError for what can be seen to be wrong before anything starts."""

    def __init__(self, archive: Archive) -> None:
        settings = archive.settings
        self._dispatcher: Dispatcher | None = None
        self._answerer = answerer = Answerer(archive)
        self.members = [Supervised(IndexKeeper(archive))]
        clock = Clock()
        health = Health(archive, self.members, clock)
        self._metrics = Metrics(health)
        if connected := [(platform, tokens) for platform in PLATFORMS if (tokens := platform.tokens())]:
            self._dispatcher = dispatcher = Dispatcher(answerer, clock)
            runners = (platform.runner(dispatcher, settings, tokens) for platform, tokens in connected)
            self.members += [Supervised(dispatcher), *(Supervised(runner, answers=True) for runner in runners)]
        elif settings.web.enabled:
            log.warning("No chat token is set, so only the web page answers. %s", HOW_TO_CONNECT)
        else:
            raise SeenitError(
                f"There is nothing to serve: no chat token is set, and web.enabled is off. {HOW_TO_CONNECT}"
            )
        if settings.sync.every_minutes:
            self.members.append(Supervised(SyncTimer(archive)))
        if settings.web.enabled:
            from bot.web.front import WebFront

            routes = [web.get("/healthz", health.respond), web.get("/metrics", self._metrics.respond)]
            front = WebFront(answerer, settings, [*routes, *webhooks.routes(archive)])
            self.members.append(Supervised(front, answers=True))

    def warm_up(self) -> None:
        """Loads the model and the index, so that the first person to ask does not wait for them."""
        started = time.monotonic()
        self._answerer.ask(_WARM_UP)
        self._answerer.ask("how do I build it")  # Plain words need the index of the built-in notes too.
        facts = {
            "threads": self._answerer.archive.store.threads.count(),
            "seconds": round(time.monotonic() - started, 1),
        }
        log.info("ready", extra={"fields": facts})

    async def reload(self) -> None:
        """Takes up the chat, answer and assistant settings of the file. A bad file leaves the old ones running."""
        archive = self._answerer.archive
        try:
            archive.settings = await asyncio.to_thread(reloaded, archive.settings, archive.home.settings_file)
        except (SeenitError, OSError) as problem:
            log.error("The settings were not reloaded, so the old ones hold. %s", problem)
            return
        if self._dispatcher:
            await self._dispatcher.reload()
        log.info("Reloaded the chat and answer settings.")

    async def run(self, stop: asyncio.Event) -> None:
        counted = [logging.getLogger(name) for name in (DECISION_LOGGER, CALL_LOGGER)]
        for logger in counted:
            logger.addHandler(self._metrics)
        try:
            if self._answerer.archive.settings.assistant.url:
                await self._answerer.assistant.is_ready(wait=False)  # starts its test
            await supervise(self.members, stop)
        finally:
            for logger in counted:
                logger.removeHandler(self._metrics)


def _give_up() -> None:
    log.error("Still not stopped after %d seconds, so ending at once. The store and the index are safe.", STOP_SECONDS)
    os._exit(1)


async def _run_until_signal(service: Service) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signals = (signal.SIGINT, signal.SIGTERM)

    def begin_stop() -> None:
        for number in signals:
            # Not the default action, which a container's first process is spared.
            signal.signal(number, lambda second, _: os._exit(128 + second))
        log.info("Stopping when the replies under way are out. A second signal ends it at once.")
        stop.set()
        # A thread that hangs would keep the process alive, whatever the event loop does.
        watchdog = threading.Timer(STOP_SECONDS, _give_up)
        watchdog.daemon = True
        watchdog.start()

    for number in signals:
        try:
            loop.add_signal_handler(number, begin_stop)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(begin_stop))
    reloads: set[asyncio.Task[None]] = set()

    def begin_reload() -> None:
        reloads.add(task := asyncio.create_task(service.reload()))
        task.add_done_callback(reloads.discard)

    if sys.platform != "win32":
        loop.add_signal_handler(signal.SIGHUP, begin_reload)
    await service.run(stop)


def serve(archive: Archive) -> None:
    # As a container's first process it would ignore SIGTERM until there is a handler.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until there is something to reload
    with suppress(KeyboardInterrupt):
        service = Service(archive)
        service.warm_up()
        asyncio.run(_run_until_signal(service))
    log.info("Stopped.")
