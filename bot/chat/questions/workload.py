"""The bounded queue before the searches, and the count of work under way."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")

_SEARCH_THREADS = 2
_AT_ONCE = 6  # questions whose files may be in memory
_SLOW_AT_ONCE = 16  # those with a picture or a link, which mostly wait
_DRAIN_SECONDS = 25


class QueueFullError(Exception):
    pass


class Workload:
    def __init__(self, queue_size: Callable[[], int]) -> None:
        self._queue_size = queue_size
        self.queued = 0
        self._under_way = 0
        self._idle = asyncio.Event()
        self._idle.set()
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._slow_turns = asyncio.Semaphore(_SLOW_AT_ONCE)
        self._ahead: dict[Hashable, set[asyncio.Event]] = {}
        self._searchers = ThreadPoolExecutor(_SEARCH_THREADS, "search")

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Marks work that a shutdown waits for."""
        self._under_way += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._idle.set()

    @asynccontextmanager
    async def turn(self, *, asked: bool, slow: bool = False) -> AsyncIterator[None]:
        """Raises QueueFullError at once. Half of the queue is kept for people who asked."""
        if self.queued >= (self._queue_size() if asked else (self._queue_size() + 1) // 2):
            raise QueueFullError
        self.queued += 1
        try:
            async with self._slow_turns if slow else self._turns:
                yield
        finally:
            self.queued -= 1

    @contextmanager
    def ahead_of_next(self, speaker: Hashable) -> Iterator[None]:
        """Marks work that this speaker's next message may depend on."""
        done = asyncio.Event()
        self._ahead.setdefault(speaker, set()).add(done)
        try:
            yield
        finally:
            done.set()
            self._ahead[speaker].remove(done)
            if not self._ahead[speaker]:
                del self._ahead[speaker]

    def ahead_of(self, speaker: Hashable) -> list[asyncio.Event]:
        return list(self._ahead.get(speaker, ()))

    async def compute(self, work: Callable[[], T]) -> T:
        """On threads of their own, so that slow searches hold up neither buttons nor name look-ups."""
        return await asyncio.get_running_loop().run_in_executor(self._searchers, work)

    async def drain(self) -> None:
        try:
            await asyncio.wait_for(self._idle.wait(), _DRAIN_SECONDS)
        except TimeoutError:
            log.warning("Stopping with %d replies unfinished after %d seconds.", self._under_way, _DRAIN_SECONDS)
