"""Syncs every live source now and then, inside `seenit serve`."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from bot.core.archive import Archive
from bot.core.waiting import rest
from bot.maintenance.import_summary import ImportSummary
from bot.platforms import ChatPlatform
from bot.sync.running import platforms_with_history, sync_chat, sync_source
from knowledge.problems import BusyError, SeenitError
from knowledge.sources.live.syncing import is_due
from knowledge.sources.model import Skipped
from knowledge.store.sources import RemovedSourceError, Source
from knowledge.store.threads import Outcome

log = logging.getLogger(__name__)

_LOOK_SECONDS = 10
LEAST_TURN_SECONDS = 60


def _report(skipped: Skipped) -> None:
    log.warning("Skipped %s: %s. %s", skipped.place, skipped.reason, skipped.detail)


class SyncTimer:
    """A front end. Each source has a task of its own, so one that waits out a rate limit holds up no other."""

    name = "sync"

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._every = timedelta(minutes=archive.settings.sync.every_minutes)
        self._walk_every = timedelta(hours=archive.settings.sync.walk_hours)
        self.connected = False

    async def run(self, stop: asyncio.Event) -> None:
        sources = self._archive.store.sources
        turns: dict[str, asyncio.Task[None]] = {}
        for platform in platforms_with_history(self._archive):
            turns[platform.name] = asyncio.create_task(self._follow_chat(platform))
        self.connected = True
        try:
            while not stop.is_set():
                with suppress(SeenitError):  # A store that cannot be read may recover. The index keeper logs it.
                    for source in await asyncio.to_thread(sources.all):
                        resting = source.url not in turns or turns[source.url].done()
                        if resting and (source.rereading or is_due(source.synced_at, self._every)):
                            turns[source.url] = asyncio.create_task(self._take_turn(source))
                await rest(stop, min(_LOOK_SECONDS, self._every.total_seconds()))
        finally:
            self.connected = False
            for turn in turns.values():
                turn.cancel()
            await asyncio.gather(*turns.values(), return_exceptions=True)

    async def _follow_chat(self, platform: ChatPlatform[Any]) -> None:
        """Brings what happened while the bot was away. The rest reaches it as events."""
        while True:
            await self._attempt(platform.name, sync_chat(self._archive, platform))
            await asyncio.sleep(max(self._every, self._walk_every).total_seconds())

    async def _take_turn(self, source: Source) -> None:
        """A full pass goes in turns, and each turn starts with what has changed lately."""
        ends = time.monotonic() + max(self._every.total_seconds(), LEAST_TURN_SECONDS)

        async def sync() -> ImportSummary:
            summary = ImportSummary()
            await sync_source(
                self._archive,
                source,
                summary,
                _report,
                walk_every=self._walk_every,
                time_is_up=lambda: time.monotonic() > ends,
            )
            return summary

        if not await self._attempt(source.url, sync()):
            await asyncio.sleep(self._every.total_seconds())

    async def _attempt(self, name: str, sync: Awaitable[ImportSummary]) -> bool:
        started = time.monotonic()
        try:
            summary = await sync
            await asyncio.to_thread(self._archive.indexer.catch_up)
        except (RemovedSourceError, BusyError) as problem:
            log.info("%s", problem)
        except (SeenitError, OSError) as problem:
            log.warning("Could not sync %s. %s", name, problem)
        except Exception:
            log.exception("The sync of %s crashed.", name)
        else:
            counts = {outcome.value: summary.outcomes[outcome] for outcome in (Outcome.ADDED, Outcome.CHANGED)}
            counts |= {"removed": summary.removed, "broken": summary.broken}
            facts = {"source": name, **counts, "seconds": round(time.monotonic() - started, 1)}
            log.log(logging.INFO if any(counts.values()) else logging.DEBUG, "synced", extra={"fields": facts})
            return True
        return False
