"""An open index, for reading."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Self

from index.extract.records import ThreadRecord
from index.storage.library import Library
from index.storage.rarity import Rarity
from index.storage.record_table import Counts
from index.storage.writing import Parts
from knowledge.harm import Harm
from knowledge.text.terms import terms_of


class Snapshot:
    def __init__(self, parts: Parts, revision: int, written_at: datetime) -> None:
        self.table, self.keywords, self.vectors = parts
        self.revision, self.written_at = revision, written_at
        self.rarity = Rarity(self.keywords)
        self.askers_helped = cache(self.table.askers_helped)
        self.known_sites: dict[str, bool] = {}  # whether the project uses each site that its members have linked
        self.known_harms: dict[int, Harm | None] = {}  # by a text's hash, since the same quotes keep coming up

    @classmethod
    def empty(cls) -> Self:
        return cls(Parts.in_memory(), 0, datetime.now(UTC))

    @property
    def is_empty(self) -> bool:
        return not self.vectors.size

    @cached_property
    def library(self) -> Library | None:
        """Loaded at the first question in plain words. None with no docs."""
        sections = self.table.sections()
        return Library(sections) if sections else None

    def records(self) -> Iterator[ThreadRecord]:
        return (record for page in self.table.pages() for record in page.values())

    def counts(self, keys: Collection[str] | None = None) -> Counts:
        return self.table.counts(keys)

    def titled(self, typed: str, limit: int) -> list[ThreadRecord]:
        """The threads whose titles complete what has been typed so far, best first."""
        *whole, last = typed[:200].split() or [""]
        # The last word may be cut short, or be whole and differ from its stem.
        beginnings = [start for start in (last.lower(), *terms_of(last)[-1:]) if start.isalnum()]
        if last.isalnum() and whole and not terms_of(last):
            beginnings = []
        numbers = self.keywords.complete(terms_of(" ".join(whole)), beginnings, limit)
        records = self.table.by_number(numbers)
        return [records[number] for number in numbers if number in records]
