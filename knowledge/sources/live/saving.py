"""Writes what a live source gave. Threads and their stamps go in one transaction, so a kill loses neither alone."""

from msgspec import Struct
from msgspec.structs import replace

from knowledge.pull_requests import PullRequest, Release
from knowledge.sources.live.model import Listed, PullRequestRead, Result
from knowledge.sources.model import Skipped
from knowledge.store import Store
from knowledge.store.sources import Entries, Entry
from knowledge.store.threads import Outcome
from knowledge.threads import Thread

FAILED = ""  # the stamp of what could not be read, which no list ever shows


class SourceReading(Struct, frozen=True):
    listed: Listed
    result: Result
    started_at: float

    @property
    def is_gone(self) -> bool:
        return isinstance(self.result, Skipped) and not self.result.broken


class Step(Struct, kw_only=True):
    """A part of a sync that is now in the store."""

    stored: list[tuple[Thread, Outcome]] = []
    skipped: list[Skipped] = []
    changes: list[PullRequest | Release] = []
    removed: int = 0
    unchanged: int = 0  # by the list's word; they were not read

    @property
    def size(self) -> int:
        return len(self.stored) + len(self.skipped) + len(self.changes) + self.removed + self.unchanged


def save(store: Store, url: str, readings: list[SourceReading], *, announced: bool = False) -> Step:
    """`announced` readings come from a webhook. An older reading that arrives after one is dropped."""
    step, entries = Step(), Entries(store.database, url)
    with store.database.transaction():
        store.sources.get(url)
        known = entries.among([reading.listed.number for reading in readings])
        for reading in readings:
            result, entry = reading.result, known.get(reading.listed.number, Entry())
            if reading.started_at < entry.announced_at:
                continue
            if isinstance(result, Skipped) and result.broken:
                step.skipped.append(result)
                entries.put(reading.listed.number, replace(entry, stamp=FAILED))
                continue
            key = None if isinstance(result, Skipped) else result.key
            removed = entries.remove_thread(entry.key) if entry.key and entry.key != key else 0
            step.removed += removed
            if isinstance(result, Thread):
                step.stored.append((result, store.threads.put([result], url)[0]))
            elif isinstance(result, PullRequestRead):
                _put_pull_request(store, url, result, step)
            elif not removed:
                step.skipped.append(result)
            announced_at = reading.started_at if announced else 0
            entries.put(reading.listed.number, Entry(key, reading.listed.stamp, announced_at))
    return step


def _put_pull_request(store: Store, url: str, read: PullRequestRead, step: Step) -> None:
    step.changes += store.changes.put([read.pull], url)
    if read.thread:
        step.stored.append((read.thread, store.threads.put([read.thread], url)[0]))
    elif store.threads.get(read.key):
        store.threads.remove([read.key])
