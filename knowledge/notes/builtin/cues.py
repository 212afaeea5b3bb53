"""Reads cues.json, which tells which notes a text may fit, so that an answer parses only those."""

from functools import cache
from importlib.resources import files

import msgspec
from ahocorasick_rs import AhoCorasick, Implementation


class CuedNote(msgspec.Struct, frozen=True, array_like=True):
    tool: str
    slug: str
    cues: tuple[tuple[str, ...], ...]  # for each of its patterns


class CueTable(msgspec.Struct, frozen=True):
    """Made from the notes by `python -m scripts.builtin.cues`."""

    notes: tuple[CuedNote, ...]  # in the catalog's order


@cache
def cue_table() -> CueTable:
    return msgspec.json.decode(files(__package__).joinpath("cues.json").read_bytes(), type=CueTable)


@cache
def cue_searcher() -> tuple[AhoCorasick, list[tuple[int, int]]]:
    """A searcher for every cue, and for each cue the note and the pattern that it belongs to."""
    cues = [
        (cue, (order, number))
        for order, note in enumerate(cue_table().notes)
        for number, cues in enumerate(note.cues)
        for cue in cues
    ]
    # The quickest kind to build, which matters more than its speed on a few thousand characters.
    searcher = AhoCorasick([cue for cue, _ in cues], implementation=Implementation.NoncontiguousNFA)
    return searcher, [owner for _, owner in cues]
