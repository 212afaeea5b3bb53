"""One sync of a source of pages. Its list comes whole, and each page is stored as one thread for each section."""

import logging
from asyncio import to_thread
from collections.abc import AsyncGenerator
from typing import NamedTuple

from knowledge.sources.live.model import BadReplyError, ListedPage, PageSource, PageText
from knowledge.sources.live.removals import TooManyRemovalsError, most_removals
from knowledge.sources.live.saving import FAILED, Step
from knowledge.sources.live.syncing import Failures, finish_walk
from knowledge.sources.model import Skipped
from knowledge.sources.pages.names import helpful_first
from knowledge.sources.pages.reading import read_page, threads_of
from knowledge.sources.records import digest, guarded
from knowledge.store import Store
from knowledge.store.sources import Entries, Entry, Source
from knowledge.text.addresses import address_key
from knowledge.text.decoding import decode_text
from knowledge.threads import Thread

log = logging.getLogger(__name__)


class _Update(NamedTuple):
    number: int
    key: str
    stamp: str | None  # None: the page is no longer listed
    threads: list[Thread]


class PageSync:
    """Saves each page as it comes. Pages that lose all their sections wait until the end, and are counted first."""

    def __init__(self, store: Store, source: PageSource, *, removed_share: float, most_pages: int) -> None:
        self._store, self._source, self._url = store, source, source.url
        self._entries = Entries(store.database, source.url)
        self._removed_share, self._most_pages = removed_share, most_pages

    async def steps(self, state: Source) -> AsyncGenerator[Step]:
        if state.phase == "idle":
            return
        listing, known = await self._source.listing(), await to_thread(self._entries.all)
        pages = self._chosen(listing.pages)
        losses = [
            _Update(number, entry.key, None, [])
            for number, entry in known.items()
            if entry.key and number not in pages and listing.is_whole
        ]
        failures = Failures("pages")
        for number, page in pages.items():
            entry, key, stamp = known.get(number, Entry()), address_key(page.url), digest(page.url, page.stamp)
            stored = await to_thread(self._store.threads.sections_of, key, self._url)
            if entry.stamp == stamp:
                yield Step(unchanged=len(stored))
                continue
            read = await self._read(page)
            if isinstance(read, Skipped):
                await to_thread(self._entries.put, number, Entry(entry.key, FAILED if read.broken else stamp))
                yield Step(skipped=[read])
            elif stored and set(stored).isdisjoint(thread.key for thread in read):
                losses.append(_Update(number, key, stamp, read))
            else:
                yield await to_thread(self._save, [_Update(number, key, stamp, read)])
            failures.count(read, entry)
        held = sum(entry.key is not None for entry in known.values())
        if len(losses) > most_removals(held, self._removed_share):
            raise TooManyRemovalsError(self._url, len(losses), held, "pages")
        yield await to_thread(self._save, losses)
        await to_thread(self._entries.mark_listed, pages)
        await to_thread(finish_walk, self._store, state)

    def _chosen(self, pages: list[ListedPage]) -> dict[int, ListedPage]:
        """By a number that stands for the address, since a source's entries are known by number."""
        if len(pages) > self._most_pages:
            log.warning(
                "%s has %d pages, of which sync.max_pages lets %d be read, FAQs and install guides first.",
                *(self._url, len(pages), self._most_pages),
            )
        ranked = sorted(pages, key=lambda page: helpful_first(page.path))[: self._most_pages]
        return {int(digest(address_key(page.url))[:15], 16): page for page in ranked}

    async def _read(self, page: ListedPage) -> list[Thread] | Skipped:
        try:
            text = await self._source.read(page)
            read = await to_thread(guarded, page.url, _sections, page, text) if text else []
        except BadReplyError as problem:
            read = Skipped(place=page.url, reason=problem.reason, detail=str(problem))
        # A huge reference page would otherwise fail every sync.
        is_huge = isinstance(read, Skipped) and read.reason in ("too large", "nested too deeply")
        return Skipped(place=page.url, reason="too large", broken=False) if is_huge else read

    def _save(self, updates: list[_Update]) -> Step:
        step, threads = Step(), self._store.threads
        with self._store.database.transaction():
            self._store.sources.get(self._url)
            for update in updates:
                gone = set(threads.sections_of(update.key, self._url)) - {thread.key for thread in update.threads}
                step.removed += threads.remove(gone, files_may_restore=True)
                step.stored += zip(update.threads, threads.put(update.threads, self._url), strict=True)
                self._entries.put(update.number, Entry(update.key if update.threads else None, update.stamp))
        return step


def _sections(listed: ListedPage, text: PageText) -> list[Thread]:
    page = read_page(decode_text(text.data), text.format, listed.path, listed.url)
    return [] if page.outline.noindex else [thread for _, thread in threads_of(page._replace(url=listed.url))]
