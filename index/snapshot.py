"""An open index, for reading."""

from collections.abc import Collection, Iterator
from datetime import datetime

from index.card_table import Counts
from index.cards import Card
from index.rarity import Rarity
from index.results import Match
from index.terms import terms_of
from index.writing import Parts
from knowledge.addresses import address_key
from knowledge.fixes import Fix, follow
from knowledge.threads import Thread

Audiences = Collection[str] | None  # the private channels whose threads may be shown; None for all


def is_visible(thread: Card | Thread, audiences: Audiences) -> bool:
    return thread.audience is None or audiences is None or thread.audience in audiences


class Snapshot:
    def __init__(self, parts: Parts, revision: int, written_at: datetime) -> None:
        self.table, self.keywords, self.vectors = parts
        self.revision, self.written_at = revision, written_at
        self.rarity = Rarity(self.keywords)

    @property
    def is_empty(self) -> bool:
        return not self.vectors.size

    def cards(self) -> Iterator[Card]:
        return (card for page in self.table.pages() for card in page.values())

    def counts(self, keys: Collection[str] | None = None) -> Counts:
        return self.table.counts(keys)

    def card(self, key: str, audiences: Audiences = ()) -> Card | None:
        return next((card for card in self.table.by_key([key]).values() if is_visible(card, audiences)), None)

    def fix_of(self, card: Card, audiences: Audiences = ()) -> Fix | None:
        """With `leads_to` filled in, where the fix only points to another thread that the asker may see."""

        def fix_at(url: str) -> Fix | None:
            other = self.card(address_key(url), audiences)
            return other.fix if other else None

        return follow(card.fix, fix_at) if card.fix and card.fix.points_to else card.fix

    def match(self, card: Card, audiences: Audiences = ()) -> Match:
        """The thread as a match, before any question is held against it."""
        return Match(
            key=card.key,
            title=card.title,
            url=card.url,
            kind=card.kind,
            confidence=0.0,
            same_problem=0.0,
            fix=self.fix_of(card, audiences),
            created_at=card.created_at,
            reply_count=card.reply_count,
            audience=card.audience,
        )

    def lookup(self, key: str, audiences: Audiences = ()) -> Match | None:
        card = self.card(key, audiences)
        return self.match(card, audiences) if card else None

    def titled(self, typed: str, audiences: Audiences, limit: int) -> list[Card]:
        """The threads whose titles complete what has been typed so far, best first."""
        *whole, last = typed[:200].split() or [""]
        # The last word may be cut short, or be whole and differ from its stem.
        beginnings = [start for start in (last.lower(), *terms_of(last)[-1:]) if start.isalnum()]
        if last.isalnum() and whole and not terms_of(last):
            beginnings = []
        numbers = self.keywords.complete(terms_of(" ".join(whole)), beginnings, limit)
        cards = self.table.by_number(numbers)
        return [cards[number] for number in numbers if number in cards and is_visible(cards[number], audiences)]
