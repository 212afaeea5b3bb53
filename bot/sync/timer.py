"""Syncs every live source now and then, inside `seenit serve`."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import timedelta

from bot.archive import Archive
from bot.summary import ImportSummary
from bot.sync.chats import chat_syncs
from bot.sync.running import sync_source
from knowledge.problems import BusyError, SeenitError
from knowledge.sources.live.syncing import is_due
from knowledge.sources.model import Skipped
from knowledge.store.sources import RemovedSourceError, Source, Sources

log = logging.getLogger(__name__)

_LOOK_SECONDS = 10
_LEAST_TURN_SECONDS = 60


def _report(skipped: Skipped) -> None:
    log.warning("Skipped %s: %s. %s", skipped.place, skipped.reason, skipped.detail)


class SyncTimer:
    """A front end. Each source has a task of its own, so one that waits out a rate limit holds up no other."""

    name = "sync"

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._every = timedelta(minutes=archive.settings.sync.every_minutes)
        self.connected = False

    async def run(self, stop: asyncio.Event) -> None:
        sources = Sources(self._archive.store.database)
        turns: dict[str, asyncio.Task[None]] = {}
        if chat_syncs(self._archive):
            turns["chats"] = asyncio.create_task(self._follow_chats())
        self.connected = True
        try:
            while not stop.is_set():
                with suppress(BusyError):
                    for source in await asyncio.to_thread(sources.all):
                        resting = source.url not in turns or turns[source.url].done()
                        if resting and (source.rereading or is_due(source.synced_at, self._every)):
                            turns[source.url] = asyncio.create_task(self._take_turn(source))
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), min(_LOOK_SECONDS, self._every.total_seconds()))
        finally:
            self.connected = False
            for turn in turns.values():
                turn.cancel()
            await asyncio.gather(*turns.values(), return_exceptions=True)

    async def _follow_chats(self) -> None:
        """Brings what happened while the bot was away. The rest reaches it as events."""
        while True:
            for platform, sync in chat_syncs(self._archive).items():
                try:
                    for problem in (await sync()).problems:
                        log.warning("%s", problem)
                except SeenitError as problem:
                    log.warning("Could not sync %s. %s", platform, problem)
                except Exception:
                    log.exception("The sync of %s crashed.", platform)
            await asyncio.sleep(max(self._every.total_seconds(), self._archive.settings.sync.walk_hours * 3600))

    async def _take_turn(self, source: Source) -> None:
        """A full pass goes in turns, and each turn starts with what has changed lately."""
        summary, started = ImportSummary(), time.monotonic()
        turn_seconds = max(self._every.total_seconds(), _LEAST_TURN_SECONDS)
        try:
            finished = await sync_source(
                self._archive,
                source,
                summary,
                _report,
                walk_every=timedelta(hours=self._archive.settings.sync.walk_hours),
                time_is_up=lambda: time.monotonic() - started > turn_seconds,
            )
            await asyncio.to_thread(self._archive.catch_up)
        except RemovedSourceError:
            return
        except BusyError:
            log.debug("%s is being synced by another process.", source.url)
        except SeenitError as problem:
            log.warning("Could not sync %s. %s", source.url, problem)
        except Exception:
            log.exception("The sync of %s crashed.", source.url)
        else:
            fields = {outcome.value: count for outcome, count in summary.outcomes.items()}
            facts = {"source": source.url, **fields, "removed": summary.removed, "finished": finished}
            log.info("synced", extra={"fields": facts | {"seconds": round(time.monotonic() - started, 1)}})
            return
        await asyncio.sleep(self._every.total_seconds())
