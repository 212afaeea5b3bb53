"""Locks that keep two seenits from doing one job at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from knowledge.problems import BusyError

if TYPE_CHECKING:
    from filelock import BaseFileLock


@contextmanager
def held_or_busy(lock: "BaseFileLock", busy: str, wait: float = 0) -> Iterator[None]:
    """Raises BusyError with the words `busy` if another holder keeps the lock for `wait` seconds."""
    try:
        lock.acquire(wait)
    except TimeoutError:
        raise BusyError(busy) from None
    try:
        yield
    finally:
        lock.release()
