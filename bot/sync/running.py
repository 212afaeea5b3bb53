"""Runs one source's sync against a home."""

import hashlib
import math
import os
import time
from asyncio import to_thread
from collections.abc import Callable
from contextlib import AbstractContextManager, aclosing, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import filelock

from bot.core.archive import Archive
from bot.core.home import Home
from bot.core.locks import held_or_busy
from bot.maintenance.import_summary import ImportSummary
from bot.platforms import PLATFORMS, ChatPlatform
from bot.settings.sync import SyncSettings
from index.progress import Progress, no_progress
from knowledge.problems import SeenitError
from knowledge.sources.live.access import Access
from knowledge.sources.live.client import Client
from knowledge.sources.live.discourse import Forum
from knowledge.sources.live.github_issues import Issues
from knowledge.sources.live.kinds import find_sources, open_source
from knowledge.sources.live.model import PageSource
from knowledge.sources.live.page_syncing import PageSync
from knowledge.sources.live.saving import Step
from knowledge.sources.live.syncing import Sync, plan
from knowledge.sources.model import Skipped
from knowledge.store.sources import Entries, Source
from knowledge.store.threads import Outcome

FIRST_INDEXING_SECONDS = 20
LONGEST_INDEXING_GAP_SECONDS = 120


def new_client(settings: SyncSettings) -> Client:
    access = Access.from_environment(os.environ, private_repositories=settings.private_repositories)
    return Client(access, settings.requests_per_minute)


async def add_sources(archive: Archive, address: str) -> list[Source]:
    async with new_client(archive.settings.sync) as client:
        found = await find_sources(address, client)
    for source in found:
        await to_thread(archive.store.sources.add, source.url, source.kind)
    return found


def alone_on(home: Home, url: str) -> AbstractContextManager[None]:
    """A lock of the source's own. The index's stays free, so a sync of hours keeps nothing else waiting."""
    lock = filelock.FileLock(home.path / f"sync-{hashlib.sha256(url.encode()).hexdigest()[:12]}.lock")
    busy = f"Another seenit is syncing {url} right now, perhaps `seenit serve`. Try again when it has finished."
    return held_or_busy(lock, busy)


def _add_up(summary: ImportSummary, step: Step, report: Callable[[Skipped], object]) -> None:
    summary.stored([thread for thread, _ in step.stored], [outcome for _, outcome in step.stored])
    summary.outcomes[Outcome.UNCHANGED] += step.unchanged
    summary.stored_changes(step.changes)
    summary.removed += step.removed
    for skipped in step.skipped:
        summary.skip(skipped)
        if skipped.broken:
            report(skipped)


def _duration(minutes: int) -> str:
    return f"{minutes / 60:.1f} hours" if minutes >= 90 else f"{minutes} minute{'s' * (minutes != 1)}"


async def _issues_forecast(issues: Issues, entries: Entries, size: int) -> str:
    unread = max(size - await to_thread(entries.count), 1)
    minutes = math.ceil(await issues.seconds_to_read(unread) / 60)
    start = f"{issues.url} has about {size:,} issues and pull requests. Reading them takes some {_duration(minutes)}."
    if issues.repository.has_token:
        return start
    return f"{start} Set GITHUB_TOKEN, which raises GitHub's limit from 60 requests an hour to 5,000."


def _forum_forecast(forum: Forum, entries: Entries, topics: int) -> str:
    backed_up = entries.count_backed_up(forum.key_prefix)
    unread = max(topics - backed_up - entries.count(), 0)
    minutes = math.ceil((unread + topics / 100 * (1 if backed_up else 3)) * forum.seconds_a_request / 60)
    start = f"{forum.url} has {topics:,} topics. Reading about {unread:,} takes some {_duration(minutes)}."
    if backed_up:
        return f"{start} The rest come from its backup, unless they have changed since."
    advice = " Importing a backup of the forum first is much faster." * (minutes > 15)
    return f"{start} Solved and recent ones come first, and are answered from as they arrive.{advice}"


async def sync_source(
    archive: Archive,
    source: Source,
    summary: ImportSummary,
    report: Callable[[Skipped], object],
    *,
    full: bool = False,
    allow_removals: bool = False,
    walk_every: timedelta = timedelta(0),
    progress: Progress = no_progress,
    time_is_up: Callable[[], bool] = lambda: False,
    announce: Callable[[str], object] | None = None,
) -> None:
    """Stores what has changed. A long sync indexes as it goes, and leaves the last of that to the caller.

    Raises SeenitError, and records it for `seenit sources`. `report` gets each thread that could not be read.
    """
    settings, database = archive.settings.sync, archive.store.database
    sources = archive.store.sources
    with alone_on(archive.home, source.url):
        try:
            async with new_client(settings) as client:
                live = open_source(source, client)
                reread_every = timedelta(days=0 if full else settings.full_pass_days)
                state = await to_thread(
                    plan, archive.store, source.url, walk_every=walk_every, reread_every=reread_every
                )
                share, total = 1 if allow_removals else settings.max_removed_share, None
                sync: Sync | PageSync
                if isinstance(live, PageSource):
                    sync = PageSync(archive.store, live, removed_share=share, most_pages=settings.max_pages)
                else:
                    sync = Sync(archive.store, live, removed_share=share, trusts_backup=not full)
                    total = await live.size() if state.rereading and (announce or progress is not no_progress) else None
                if total and announce and state.reread_at is None:
                    if isinstance(live, Forum):
                        announce(await to_thread(_forum_forecast, live, Entries(database, source.url), total))
                    elif isinstance(live, Issues):
                        announce(await _issues_forecast(live, Entries(database, source.url), total))
                indexed_at, gap = time.monotonic(), FIRST_INDEXING_SECONDS
                if total:
                    total = max(total - await to_thread(Entries(database, source.url).count_listed), 1)
                with progress(source.url.partition("://")[2], total) as advance:
                    async with aclosing(sync.steps(state)) as steps:
                        async for step in steps:
                            _add_up(summary, step, report)
                            advance(step.size)
                            if time_is_up() and (step.stored or step.removed):
                                return
                            if step.stored and time.monotonic() - indexed_at > gap:
                                await to_thread(archive.indexer.catch_up)
                                indexed_at, gap = time.monotonic(), min(2 * gap, LONGEST_INDEXING_GAP_SECONDS)
        except SeenitError as problem:
            with suppress(SeenitError):  # The problem may be a full disk.
                await to_thread(sources.update, source.url, problem=str(problem))
            raise
        await to_thread(sources.update, source.url, synced_at=datetime.now(UTC), problem=None)


def platforms_with_history(archive: Archive) -> list[ChatPlatform[Any]]:
    return [platform for platform in PLATFORMS if platform.has_history(archive.settings)]


async def sync_chat(archive: Archive, platform: ChatPlatform[Any], *, full: bool = False) -> ImportSummary:
    """The past threads of the channels that the bot learns from. Leaves the index to the caller."""
    with alone_on(archive.home, platform.name):
        return await platform.sync_history(archive, full=full)
