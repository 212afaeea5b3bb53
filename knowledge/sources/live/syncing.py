"""One sync of one source: what changed lately, then a stretch of the walk through its whole list.

The walk finds what a source does not announce: deletions, and marks on old threads. A full pass is a walk that
reads every thread again. A thread is removed only after a whole walk has missed it and the source, asked for it
by number, has said that it is gone, and not too many are.
"""

import itertools
import time
from asyncio import to_thread
from collections.abc import AsyncGenerator, AsyncIterator, Container
from datetime import UTC, datetime, timedelta

from knowledge.sources.live.discourse import Forum
from knowledge.sources.live.github_issues import Issues
from knowledge.sources.live.github_releases import sync_releases
from knowledge.sources.live.model import (
    BadReplyError,
    Listed,
    LiveSource,
    MissingError,
    Order,
    RefusedError,
    Repeats,
    SourceError,
    left_out,
)
from knowledge.sources.live.removals import TooManyRemovalsError, most_removals
from knowledge.sources.live.saving import FAILED, SourceReading, Step, save
from knowledge.sources.model import Skipped
from knowledge.store import Store
from knowledge.store.sources import Entries, Entry, Source

BATCH = 10
MAX_FAILURES_IN_A_ROW = 5
# One sync walks a page for so many known threads: the whole list at 100 a page, and about 1% of a full pass's requests.
THREADS_PER_WALKED_PAGE = 80
MIN_WALKED_PAGES = 5
GONE_IN_A_ROW = 20  # of too many that no list shows: enough not to ask for all the others


def is_due(last: datetime | None, every: timedelta) -> bool:
    """A time in the future means that the clock was set back."""
    return last is None or not timedelta(0) <= datetime.now(UTC) - last < every


async def read_thread(source: LiveSource, listed: Listed) -> SourceReading:
    """Missing counts as deleted only for what no list shows: a site in trouble gives 404 too."""
    started_at, place = time.time(), f"{source.url}, number {listed.number}"
    try:
        return SourceReading(listed, await source.read(listed), started_at)
    except BadReplyError as problem:
        if isinstance(problem, MissingError) and listed.stamp is None:
            return SourceReading(listed, left_out(place, "deleted"), started_at)
        return SourceReading(listed, Skipped(place=place, reason=problem.reason, detail=str(problem)), started_at)


def plan(store: Store, url: str, *, walk_every: timedelta, reread_every: timedelta) -> Source:
    """Starts a walk or a full pass if one is due."""
    state, entries = store.sources.get(url), Entries(store.database, url)
    if not state.rereading and is_due(state.reread_at, reread_every):
        entries.begin_walk(rereading=True)
    elif state.phase == "idle" and is_due(state.walked_at, walk_every):
        entries.begin_walk(rereading=False)
    return store.sources.get(url)


def finish_walk(store: Store, state: Source) -> None:
    Entries(store.database, state.url).drop_unlisted()
    now = datetime.now(UTC)
    reread_at = now if state.rereading else state.reread_at
    store.sources.update(state.url, phase="idle", rereading=False, walked_at=now, reread_at=reread_at)


class Failures:
    """Tells a site that is down from a few threads or pages that never load, which must not stop every later sync."""

    def __init__(self, what: str) -> None:
        self._what, self._in_a_row = what, 0

    def count(self, result: object, entry: Entry) -> None:
        if not isinstance(result, Skipped) or not result.broken:
            self._in_a_row = 0
        elif entry.stamp != FAILED:
            self._in_a_row += 1
            if self._in_a_row >= MAX_FAILURES_IN_A_ROW:
                raise SourceError(f"{self._in_a_row} {self._what} in a row could not be read. {result.detail}")


class Sync:
    """Saves as it goes, so it may be stopped or killed at any step, and the next one goes on from there."""

    def __init__(self, store: Store, source: LiveSource, *, removed_share: float, trusts_backup: bool = True) -> None:
        self._store, self._source, self._url = store, source, source.url
        self._sources, self._entries = store.sources, Entries(store.database, source.url)
        self._failures, self._removed_share = Failures("threads"), removed_share
        self._trusts_backup, self._has_backup = trusts_backup, False
        self._has_more = False  # than the first page of the list
        self._met: set[int] = set()  # Both orders of the list show the same threads.

    async def steps(self, state: Source) -> AsyncGenerator[Step]:
        async for step in self._recent(state):
            yield step
        is_first = state.reread_at is None and state.phase == "listing" and state.position is None
        if is_first and isinstance(self._source, Forum) and self._has_more and not self._has_backup:
            async for step in self._most_useful_first():
                yield step
        if state.phase == "listing":
            async for step in self._walk(state):
                yield step
        if (await to_thread(self._sources.get, self._url)).phase == "checking":
            async for step in self._check_unlisted(state):
                yield step
        if isinstance(self._source, Issues):
            yield await sync_releases(self._store, self._url, self._source.repository, full=state.rereading)

    async def _recent(self, state: Source) -> AsyncIterator[Step]:
        since, newest, position = state.newest_change, state.newest_change, None
        repeats = Repeats(self._url)
        while True:
            page = await self._source.page("last changed first", position)
            repeats.check([listed.number for listed in page.entries])
            async for step in self._read_changed(page.entries):
                yield step
            self._has_more |= page.next is not None
            times = [listed.changed_at for listed in page.entries if listed.changed_at]
            newest = max([*times, newest] if newest else times, default=None)
            if since is None or page.next is None or not times or min(times) < since:
                break
            position = page.next
        await to_thread(self._sources.update, self._url, newest_change=newest and min(newest, datetime.now(UTC)))

    async def _most_useful_first(self) -> AsyncIterator[Step]:
        """A first sync can take hours. The walk comes after this, and reads only what these lists missed."""
        orders: tuple[Order, ...] = ("solved", "last changed first")
        for order in orders:
            position, repeats = None, Repeats(self._url)
            while True:
                page = await self._source.page(order, position)
                repeats.check([listed.number for listed in page.entries])
                async for step in self._read_changed(page.entries):
                    yield step
                if (position := page.next) is None:
                    break

    async def _walk(self, state: Source) -> AsyncIterator[Step]:
        position, repeats = state.position, Repeats(self._url)
        pages = max(MIN_WALKED_PAGES, await to_thread(self._entries.count) // THREADS_PER_WALKED_PAGE)
        for _ in itertools.count() if state.rereading or self._removed_share == 1 else range(pages):
            try:
                page = await self._source.page("oldest first", position)
                repeats.check([listed.number for listed in page.entries], page.part)
            except RefusedError:
                await to_thread(self._sources.update, self._url, position=None)  # A saved cursor can expire.
                raise
            async for step in self._read_changed(page.entries):
                yield step
            position = page.next
            await to_thread(self._pass_page, page.entries, position)
            if position is None:
                return

    def _pass_page(self, entries: list[Listed], position: str | None) -> None:
        with self._store.database.transaction():
            self._entries.mark_listed(listed.number for listed in entries)
            self._sources.update(self._url, position=position, phase="listing" if position else "checking")

    async def _check_unlisted(self, state: Source) -> AsyncIterator[Step]:
        """A list that shifts while it is read can miss a thread, so each missed one is asked for."""
        if state.rereading and self._source.thread_prefix:
            await to_thread(self._entries.adopt_imported, self._source.thread_prefix)
            await to_thread(self._entries.adopt, await self._source.keys_in_no_list())
        numbers = await to_thread(self._entries.unlisted_threads)
        held = await to_thread(self._entries.stored_numbers)
        most, doubted = most_removals(len(held), self._removed_share), len(held.intersection(numbers))
        gone: list[SourceReading] = []
        asked = 0
        for start in range(0, len(numbers), BATCH):
            batch = numbers[start : start + BATCH]
            known = await to_thread(self._entries.among, batch)
            async for step in self._read([Listed(number) for number in batch], known, held, gone):
                yield step
            asked += len(held.intersection(batch))
            if len(gone) > most or (len(gone) == asked >= GONE_IN_A_ROW and doubted > most):
                # The list may be back by the next sync, and reading it costs far less than asking for each thread.
                await to_thread(self._sources.update, self._url, phase="listing", position=None)
                raise TooManyRemovalsError(self._url, doubted - asked + len(gone), len(held), "threads")
            waiting = {reading.listed.number for reading in gone}
            await to_thread(self._entries.mark_listed, set(batch) - waiting)
        yield await to_thread(save, self._store, self._url, gone)
        await to_thread(finish_walk, self._store, state)

    async def _read_changed(self, page: list[Listed]) -> AsyncIterator[Step]:
        distinct = {listed.number: listed for listed in page if listed.number not in self._met}
        self._met.update(distinct)
        known = await to_thread(self._entries.among, list(distinct))
        changed = [listed for number, listed in distinct.items() if known.get(number, Entry()).stamp != listed.stamp]
        backed_up = await self._take_from_backup([listed for listed in changed if listed.number not in known])
        changed = [listed for listed in changed if listed.number not in backed_up]
        yield Step(unchanged=sum(one.is_thread for one in distinct.values()) - sum(one.is_thread for one in changed))
        async for step in self._read(changed, known):
            yield step

    async def _take_from_backup(self, unread: list[Listed]) -> Container[int]:
        """The numbers of the topics that need no request, since an imported backup holds them as they are."""
        forum = self._source
        if not (isinstance(forum, Forum) and unread):
            return ()
        copies = await to_thread(lambda: [self._store.threads.get(forum.key_of(listed)) for listed in unread])
        held = {}  # One with no stamp is read, and goes if it has become private.
        for listed, stored in zip(unread, copies, strict=True):
            if stored and stored.listed_at:
                is_current = self._trusts_backup and await forum.is_as_backed_up(listed, stored)
                held[listed.number] = Entry(stored.key, listed.stamp if is_current else None)
                self._has_backup |= is_current
        if held:
            await to_thread(self._entries.take_over, held)
        return {number for number, entry in held.items() if entry.stamp}

    async def _read(
        self,
        wanted: list[Listed],
        known: dict[int, Entry],
        held: Container[int] = (),
        gone: list[SourceReading] | None = None,
    ) -> AsyncIterator[Step]:
        """A reading that would remove one of the `held` threads goes to `gone`, unsaved."""
        for start in range(0, len(wanted), BATCH):
            readings: list[SourceReading] = []
            stopped_by = None
            try:
                for listed in wanted[start : start + BATCH]:
                    readings.append(await read_thread(self._source, listed))
                    self._failures.count(readings[-1].result, known.get(listed.number, Entry()))
            except SourceError as problem:
                stopped_by = problem
            if gone is not None:
                gone += [reading for reading in readings if reading.is_gone and reading.listed.number in held]
                readings = [reading for reading in readings if not reading.is_gone or reading.listed.number not in held]
            yield await to_thread(save, self._store, self._url, readings)
            if stopped_by:
                raise stopped_by
