"""The last replay's result, as a file of the home.

It holds keys and numbers but no text, so what is forgotten or deleted later is gone from the replay too.
"""

from datetime import datetime
from typing import Literal

import filelock
import msgspec
from msgspec import Struct

from bot.core.archive import Archive
from bot.core.home import Home
from bot.replay.evidence import Evidence


class Offer(Struct, frozen=True, kw_only=True):
    """The answer that the bot would have given."""

    key: str
    post_number: int
    confidence: float
    evidence: Evidence | None = None
    fix_id: str
    built_in: bool = False


class Replayed(Struct, frozen=True, kw_only=True):
    key: str
    asked_at: datetime
    solved: bool  # in its own thread, in the end
    waited: float | None = None  # seconds until the post that solved it
    offer: Offer | None = None
    cause: str | None = None  # the id of its error


class SavedReplay(Struct, frozen=True, kw_only=True):
    format: Literal[2]  # goes up when a field changes its meaning
    store_id: str
    revision: int
    ran_at: datetime
    lowest_caution: float
    undated: int  # error questions that could not be placed in time
    questions: list[Replayed]
    assisted: bool = False  # the language model was asked too


def lock_of(home: Home) -> filelock.BaseFileLock:
    return filelock.FileLock(home.path / "replay.lock")


def is_running(home: Home) -> bool:
    try:
        with lock_of(home).acquire(timeout=0):
            return False
    except filelock.Timeout:
        return True


def save_replay(home: Home, replay: SavedReplay) -> None:
    partial = home.path / "replay.json.partial"
    partial.write_bytes(msgspec.json.encode(replay))
    partial.replace(home.path / "replay.json")


def load_replay(archive: Archive) -> SavedReplay | None:
    """None also for a file that is damaged, in another format or of another store: running the replay mends each."""
    try:
        replay = msgspec.json.decode((archive.home.path / "replay.json").read_bytes(), type=SavedReplay)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return None
    return replay if replay.store_id == archive.store.id else None
