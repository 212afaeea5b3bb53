"""Gathers the toolchains' rules, and finds by their cues the few lines and rules that are worth trying."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from knowledge.errors import general, toolchains
from knowledge.errors.rules import Rule, Toolchain

_BLOCK = 1 << 16  # bytes searched at once, which bounds the list of hits
_LONGEST_CUE = 64


class CatalogEntry(NamedTuple):
    rule: Rule
    toolchain: Toolchain


class Candidates(NamedTuple):
    """What is worth trying on one line."""

    lines: list[CatalogEntry]
    phrases: list[CatalogEntry]
    general: bool


class Catalog:
    def __init__(self, chains: list[Toolchain]) -> None:
        self.toolchains = chains = sorted(chains, key=lambda chain: (chain.imitated, chain.name))
        self._entries = [CatalogEntry(rule, chain) for chain in chains for rule in chain.lines]
        self._first_phrase = len(self._entries)
        phrases = [CatalogEntry(rule, chain) for chain in chains for rule in chain.phrases]
        self._entries += sorted(phrases, key=lambda entry: entry.rule.role == "wrapper")  # a cause beside one wins
        general_cues = list(dict.fromkeys(general.CUES.split("|")))
        self._general_cues = len(general_cues)
        users: dict[str, list[int]] = {cue: [] for cue in general_cues}
        for number, entry in enumerate(self._entries):
            for cue in entry.rule.cues.split("|"):
                users.setdefault(cue, []).append(number)
        self._users = list(users.values())
        self._in_clean_line = _searcher(users, Implementation.ContiguousNFA)
        # Rules that only dismiss a line or adjust a finding are no reason to look at it.
        waking = [cue for rule, _ in self._entries if rule.score for cue in rule.cues.split("|")]
        forms = {form for cue in general_cues + waking for form in _damaged_forms(cue)}
        self._in_raw_text = _searcher(forms, Implementation.DFA)  # slower to build, but it sees every byte
        self._candidates = lru_cache(maxsize=4096)(self._gather)

    def candidates_for(self, line: str) -> Candidates:
        hits = self._in_clean_line.find_matches_as_indexes(_folded(line), overlapping=True)
        return self._candidates(frozenset([hit[0] for hit in hits]))

    def has_cue(self, raw_line: str) -> bool:
        return bool(self._in_raw_text.find_matches_as_indexes(_folded(raw_line)))

    def lines_with_cues(self, text: str) -> Iterator[int]:
        """The places of the lines that may hold an error, in order."""
        data = _folded(text)
        place, counted, line_end = -1, 0, 0
        for start in range(0, len(data), _BLOCK):
            for _, _, end in self._in_raw_text.find_matches_as_indexes(data[start : start + _BLOCK + _LONGEST_CUE]):
                if start + end > line_end:
                    place += data.count(b"\n", counted, start + end)
                    counted = start + end
                    line_end = data.find(b"\n", counted) % (len(data) + 1)
                    yield place

    def _gather(self, cues: frozenset[int]) -> Candidates:
        numbers = sorted({number for cue in cues for number in self._users[cue]})
        return Candidates(
            [self._entries[number] for number in numbers if number < self._first_phrase],
            [self._entries[number] for number in numbers if number >= self._first_phrase],
            any(cue < self._general_cues for cue in cues),
        )


def _searcher(cues: Iterable[str], implementation: Implementation) -> BytesAhoCorasick:
    return BytesAhoCorasick([cue.encode() for cue in cues], implementation=implementation)


def _folded(text: str) -> bytes:
    """A cue that begins with a line break matches at the start of a line."""
    return b"\n" + text.encode("utf-8", "replace").lower()


def _damaged_forms(cue: str) -> list[str]:
    """How a cue may look before its line is cleaned: behind a margin, or in a forum's typography."""
    forms = [cue]
    if cue.startswith("\n"):
        is_like_hex = len(cue) == 3 and cue[-1].isdigit()
        forms += [margin + cue[1:] for margin in (("> ", ">", "z ", "] ") if is_like_hex else " \t\r>")]
    for plain, fancy in (("'", "‘"), ("'", "’"), ('"', "“"), ('"', "”"), ("--", "–"), (">", "&gt;")):
        if plain in cue:
            forms.append(cue.replace(plain, fancy))
    return forms


@cache
def catalog() -> Catalog:
    modules = pkgutil.iter_modules(toolchains.__path__, f"{toolchains.__name__}.")
    return Catalog([importlib.import_module(module.name).TOOLCHAIN for module in modules])
