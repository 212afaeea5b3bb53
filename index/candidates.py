"""The few dozen threads that are worth a close look: by signature, by keywords and from FAISS."""

from collections import Counter
from collections.abc import Iterable

from index.cards import Card
from index.keywords import Field, signature_term
from index.question import Question
from index.snapshot import Audiences, Snapshot, is_visible

_BY_SIGNATURE = 12
_BY_ERROR_TERMS = 15
_BY_TEXT = 20
_BY_VECTOR = 20
_TEXT_TERMS = 32
_ERROR_TERMS = 16
_LINKED = 10


def _most_telling(terms: Iterable[str], index: Snapshot, limit: int) -> list[str]:
    counts = Counter(terms)
    known = (term for term in counts if index.rarity[term] < 1)
    return sorted(known, key=lambda term: -index.rarity[term] * min(counts[term], 3) ** 0.5)[:limit]


def gather(question: Question, index: Snapshot, audiences: Audiences) -> list[Card]:
    error_terms = _most_telling((term for cause in question.causes[:2] for term in cause.terms), index, _ERROR_TERMS)
    text_terms = _most_telling(question.terms + question.prose + question.parts + question.places, index, _TEXT_TERMS)
    by_error: tuple[Field, ...] = ("errors", "text", "title")
    by_text: tuple[Field, ...] = ("text", "title")
    signatures = (signature_term(cause.found.signature) for cause in question.causes)
    numbers = [
        *index.keywords.search((("signatures", signature) for signature in signatures), _BY_SIGNATURE),
        *index.keywords.search(((field, term) for term in error_terms for field in by_error), _BY_ERROR_TERMS),
        *index.keywords.search(((field, term) for term in text_terms for field in by_text), _BY_TEXT),
        *index.vectors.search(question.vector, _BY_VECTOR),
    ]
    found = index.table.by_number(list(set(numbers)))
    linked = Counter(key for card in found.values() if is_visible(card, audiences) for key in card.links)
    found |= index.table.by_key([key for key, _ in linked.most_common(_LINKED)])
    return [card for card in found.values() if is_visible(card, audiences)]
