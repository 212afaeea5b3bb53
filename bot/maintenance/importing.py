"""From archive files to the store."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from bot.maintenance.import_summary import ImportSummary
from knowledge.pull_requests import PullRequest, Release
from knowledge.sources.model import Item, Skipped
from knowledge.store import Store
from knowledge.threads import Thread

# Each batch is one short transaction, so that a running bot can write between them.
_BATCH_ITEMS = 200
_BATCH_CHARACTERS = 4_000_000
_FOREIGN_FILES_NAMED = 3


def store_all(store: Store, items: Iterable[Item], on_broken: Callable[[Skipped], None]) -> ImportSummary:
    summary = ImportSummary()
    batch: list[Thread | PullRequest | Release] = []
    foreign: list[Skipped] = []
    characters = 0
    for item in items:
        if isinstance(item, Skipped):
            summary.skip(item)
            if item.broken:
                (foreign.append if item.foreign else on_broken)(item)
            continue
        batch.append(item)
        characters += sum(len(post.body) for post in item.posts) if isinstance(item, Thread) else 0
        if len(batch) >= _BATCH_ITEMS or characters >= _BATCH_CHARACTERS:
            _store_batch(store, batch, summary)
            batch, characters = [], 0
    _store_batch(store, batch, summary)
    if 2 * summary.page_sections > summary.outcomes.total():  # Docs come with diagrams, data and samples.
        summary.broken -= len(foreign)
    elif foreign:
        on_broken(_as_one(foreign))
    return summary


def _store_batch(store: Store, batch: list[Thread | PullRequest | Release], summary: ImportSummary) -> None:
    threads = [item for item in batch if isinstance(item, Thread)]
    summary.stored(threads, store.threads.put(threads))
    if len(threads) < len(batch):
        summary.stored_changes(store.changes.put(item for item in batch if not isinstance(item, Thread)))


def _as_one(foreign: list[Skipped]) -> Skipped:
    if len(foreign) == 1:
        return foreign[0]
    named = ", ".join(skipped.place for skipped in foreign[:_FOREIGN_FILES_NAMED])
    detail = f"They hold nothing that seenit reads, as {named}. Import one by its name to see why."
    return replace(foreign[0], place=f"{len(foreign):,} files", reason="unknown format", detail=detail)
