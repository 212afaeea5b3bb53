"""Gathers the toolchains' rules, and finds by their cues the few lines and rules that are worth trying."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from knowledge.errors import general, toolchains
from knowledge.errors.rules import Rule, Toolchain

_BLOCK = 1 << 16  # bytes searched at once, which bounds the list of hits
_LONGEST_CUE = 64

Cues = frozenset[int]


class Entry(NamedTuple):
    rule: Rule
    toolchain: Toolchain


class Candidates(NamedTuple):
    lines: list[Entry]
    phrases: list[Entry]


class Catalog:
    def __init__(self, chains: list[Toolchain]) -> None:
        self.toolchains = chains = sorted(chains, key=lambda chain: (chain.imitated, chain.name))
        self._entries = [Entry(rule, chain) for chain in chains for rule in chain.lines]
        self._first_phrase = len(self._entries)
        self._entries += [Entry(rule, chain) for chain in chains for rule in chain.phrases]
        users: dict[str, list[int]] = {cue: [] for cue in general.CUES.split("|")}
        for number, entry in enumerate(self._entries):
            for cue in entry.rule.cues.split("|"):
                users.setdefault(cue, []).append(number)
        self._users = list(users.values())
        self._search = BytesAhoCorasick([cue.encode() for cue in users], implementation=Implementation.ContiguousNFA)
        self.candidates = lru_cache(maxsize=4096)(self._candidates)

    def cues_in(self, line: str) -> Cues:
        return frozenset(hit[0] for hit in self._search.find_matches_as_indexes(_folded(line), overlapping=True))

    def lines_with_cues(self, text: str) -> Iterator[int]:
        """The places of the lines that hold any cue, in order."""
        data = _folded(text)
        place, counted, line_end = -1, 0, 0
        for start in range(0, len(data), _BLOCK):
            for _, _, end in self._search.find_matches_as_indexes(data[start : start + _BLOCK + _LONGEST_CUE]):
                if start + end > line_end:
                    place += data.count(b"\n", counted, start + end)
                    counted = start + end
                    line_end = data.find(b"\n", counted) % (len(data) + 1)
                    yield place

    def _candidates(self, cues: Cues) -> Candidates:
        numbers = sorted({number for cue in cues for number in self._users[cue]})
        return Candidates(
            [self._entries[number] for number in numbers if number < self._first_phrase],
            [self._entries[number] for number in numbers if number >= self._first_phrase],
        )


def _folded(text: str) -> bytes:
    """A cue that begins with a line break matches at the start of a line."""
    return b"\n" + text.encode("utf-8", "replace").lower()


@cache
def catalog() -> Catalog:
    modules = pkgutil.iter_modules(toolchains.__path__, f"{toolchains.__name__}.")
    return Catalog([importlib.import_module(module.name).TOOLCHAIN for module in modules])
