"""The chat's queue of questions, and the count of work under way."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from bot.core.sharing import Sharing

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 25


class Workload(Sharing):
    def __init__(self, queue_size: Callable[[], int]) -> None:
        super().__init__(queue_size)
        self._under_way = 0
        self._idle = asyncio.Event()
        self._idle.set()
        self._ahead: dict[Hashable, set[asyncio.Event]] = {}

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

    async def drain(self) -> None:
        try:
            await asyncio.wait_for(self._idle.wait(), _DRAIN_SECONDS)
        except TimeoutError:
            log.warning("Stopping with %d replies unfinished after %d seconds.", self._under_way, _DRAIN_SECONDS)
