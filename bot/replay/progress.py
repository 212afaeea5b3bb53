"""How far a running replay has come, as a file of the home, so that the page can follow another process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from bot.core.home import Home

_FILE = "replay-progress.json"
_WRITE_EVERY_SECONDS = 1.0
_FEWEST_TO_ESTIMATE = 0.03


class ReplayProgress(Struct, frozen=True):
    done: int
    total: int
    seconds_left: float | None


@contextmanager
def recording_progress(home: Home, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number of questions asked so far."""
    file, started, written = home.path / _FILE, time.monotonic(), float("-inf")

    def record(done: int) -> None:
        nonlocal written
        if (now := time.monotonic()) - written >= _WRITE_EVERY_SECONDS:
            left = (now - started) / done * (total - done) if done > _FEWEST_TO_ESTIMATE * total else None
            partial, written = file.with_suffix(".partial"), now
            partial.write_bytes(msgspec.json.encode(ReplayProgress(done, total, left)))
            with suppress(PermissionError):  # Windows, while the page reads it
                partial.replace(file)

    try:
        record(0)
        yield record
    finally:
        clear_progress(home)


def clear_progress(home: Home) -> None:
    with suppress(FileNotFoundError, PermissionError):
        (home.path / _FILE).unlink()


def read_progress(home: Home) -> ReplayProgress | None:
    """None until the replay has found its questions."""
    try:
        return msgspec.json.decode((home.path / _FILE).read_bytes(), type=ReplayProgress)
    except (OSError, msgspec.DecodeError):
        return None
