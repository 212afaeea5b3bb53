"""How often, and how much at once."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from bot.core.sharing import QueueFullError
from bot.web.refusals import RefusalError

_CLIENTS_REMEMBERED = 10_000


class RateLimit:
    """A token bucket for each client: a minute's allowance may come at once."""

    def __init__(self, per_minute: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._what, self._clock = per_minute, what, clock
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, client: Hashable) -> None:
        now, per_second = self._clock(), self._per_minute / 60
        left, then = self._buckets.pop(client, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._buckets[client] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _CLIENTS_REMEMBERED:
            self._buckets.popitem(last=False)
        if left < 1:
            wait = math.ceil((1 - left) / per_second)
            message = f"That is over {self._per_minute} {self._what} a minute. Try again in {wait} s."
            raise RefusalError(429, message, retry_after=wait)


class PasteRoom:
    """Bounds the size of the pastes that are in memory at once."""

    def __init__(self, capacity: int) -> None:
        self._free_bytes = capacity

    @contextmanager
    def hold(self) -> Iterator[Callable[[int], None]]:
        """Yields a function that takes room for each piece as it arrives: a packed body's size is not known before."""
        taken = 0

        def take(size: int) -> None:
            nonlocal taken
            if size > self._free_bytes:
                raise QueueFullError
            self._free_bytes -= size
            taken += size

        try:
            yield take
        finally:
            self._free_bytes += taken
