"""Shares the work on questions among the people who ask, so that nobody can keep the others waiting."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

Result = TypeVar("Result")
# What a question has besides its text: files take memory, and pictures and links mostly wait.
Load = Literal["text", "files", "slow"]

MOST_PER_PERSON = 12  # questions, waiting or under way
_LARGE = 200_000  # characters
_PLACES: dict[Load, int] = {"files": 6, "slow": 16}
_THREADS_PER_PERSON = 2
# A search gives up the interpreter at each query, and a large text's reader keeps it for this long.
_SWITCH_SECONDS = 0.001


class QueueFullError(Exception):
    pass


class _Share:
    """One person's. They wait here before they join any common line, so people are served in turn."""

    def __init__(self) -> None:
        self.queued = 0
        self.places = {load: asyncio.Lock() for load in _PLACES}
        self.small, self.large = asyncio.Semaphore(_THREADS_PER_PERSON), asyncio.Semaphore()


class WorkTurn:
    def __init__(
        self, held: AsyncExitStack, share: _Share, small: ThreadPoolExecutor, large: ThreadPoolExecutor
    ) -> None:
        self._lane, self._large_lane = (share.small, small), (share.large, large)
        self._held = held

    async def leave(self) -> None:
        """Gives up its place in the queue, before a long wait for something else. It can still compute."""
        await self._held.aclose()

    def weigh(self, characters: int) -> None:
        """Call it whenever the text has grown. A packed file's size is known only once it is unpacked."""
        if characters > _LARGE:
            self._lane = self._large_lane

    async def compute(self, work: Callable[[], Result], /) -> Result:
        """On threads of their own, so that slow searches hold up neither buttons nor name look-ups."""
        own_line, threads = self._lane
        async with own_line:
            return await asyncio.get_running_loop().run_in_executor(threads, work)


class Sharing:
    """Large texts have one thread, and small ones pass them on the others."""

    def __init__(self, queue_size: Callable[[], int]) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._queue_size, self.queued = queue_size, 0
        self._shares: WeakValueDictionary[Hashable, _Share] = WeakValueDictionary()
        self._places = {load: asyncio.Semaphore(count) for load, count in _PLACES.items()}
        self._threads = ThreadPoolExecutor(_THREADS_PER_PERSON + 1, "search"), ThreadPoolExecutor(1, "large")

    @asynccontextmanager
    async def turn(self, person: Hashable, *, asked: bool = True, load: Load = "text") -> AsyncIterator[WorkTurn]:
        """Raises QueueFullError at once. Half of the queue, and of each person's share, is kept for what is asked."""
        share, part = self._shares.setdefault(person, _Share()), 1 if asked else 2
        if self.queued * part >= self._queue_size() or share.queued * part >= MOST_PER_PERSON:
            raise QueueFullError
        async with AsyncExitStack() as held:
            self._count(share, 1)
            held.callback(self._count, share, -1)
            if load != "text":
                await held.enter_async_context(share.places[load])
                await held.enter_async_context(self._places[load])
            yield WorkTurn(held, share, *self._threads)

    def _count(self, share: _Share, change: int) -> None:
        self.queued += change
        share.queued += change
