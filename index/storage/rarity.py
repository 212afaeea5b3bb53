"""How much a term says in this archive. This is how each community's background noise is learned."""

import math
from collections.abc import Iterable
from functools import cache

from index.storage.keywords import Keywords
from knowledge.text.terms import terms_of

# Four threads cannot show which words are common, so every archive starts as if it held some typical ones.
_ASSUMED_THREADS = 300
_ASSUMED_SHARE_OF_COMMON = 0.1
_COMMON_WORDS = (
    "add after again all already argument attribute bad before bin build call cannot cc change check class cmake code "
    "command compile const could cpp create debug default define directory does done during error exception execution "
    "exit expected fail failure false fatal file find first fix follow found function gcc get got help include "
    "information install int invalid issue know last ld lib library like line link load log look main make message "
    "missing module more most must name need new no not now object occurred one only open other output package "
    "problem project py python raise read recent reference release return run same see set should source stack start "
    "status std still such symbol system traceback true try type unable undefined unknown up use user usr value "
    "version void want warning way without work"
)
# No term counts as rarer than this, so that weights mean the same in archives of any size.
_RAREST_SHARE = 1 / 1500
_CACHED_TERMS = 100_000


@cache
def common_terms() -> frozenset[str]:
    return frozenset(terms_of(_COMMON_WORDS))


class Rarity(dict[str, float]):
    """From 0 for a term that every thread holds, to 1 for one that almost none does."""

    def __init__(self, keywords: Keywords, repeats: int = 0) -> None:
        self._keywords, self._repeats = keywords, repeats
        self._threads = max(keywords.size - repeats, 0) + _ASSUMED_THREADS

    def without_repeats(self, repeats: int, terms: Iterable[str]) -> "Rarity":
        """As if so many threads that hold these terms had never been posted: asking often makes no error common."""
        if not repeats:
            return self
        discounted = Rarity(self._keywords, repeats)
        own = {term: discounted[term] for term in terms}
        return _Overlaid(own, self, discounted._threads)

    @property
    def inexperience(self) -> float:
        """Near 1 for a few threads, and near 0 for an archive that is large enough to speak for itself."""
        return _ASSUMED_THREADS / self._threads

    @property
    def is_young(self) -> bool:
        return self._threads < 2 * _ASSUMED_THREADS

    def weight(self, terms: Iterable[str]) -> float:
        return sum(map(self.__getitem__, terms))

    def __missing__(self, term: str) -> float:
        if len(self) > _CACHED_TERMS:
            self.clear()
        assumed = _ASSUMED_THREADS * _ASSUMED_SHARE_OF_COMMON if term in common_terms() else 0
        share = (max(self._keywords.frequency("text", term) - self._repeats, 0) + assumed) / self._threads
        self[term] = rarity = max(0.02, math.log(share + _RAREST_SHARE) / math.log(_RAREST_SHARE))
        return rarity


class _Overlaid(Rarity):
    def __init__(self, own: dict[str, float], base: Rarity, threads: int) -> None:
        self.update(own)
        self._base, self._threads = base, threads

    def __missing__(self, term: str) -> float:
        self[term] = rarity = self._base[term]
        return rarity
