"""A row of numbers for each post: what it says, where it stands, and how the thread goes on after it."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from knowledge.fixes.conversation.gists import PostGist, gist_of
from knowledge.fixes.conversation.places import Echo, Ending, PostPlace, echoes_in, ending_of, places_in
from knowledge.fixes.conversation.reading import Conversation
from knowledge.fixes.conversation.wording import CUES, Wording

Table = NDArray[np.float32]

_MARKS = ("_pull", "_commit", "_ref", "_thread", "_link", "_block", "_code", "_version", "_name", "?")
_COUNTED = (*CUES, *_MARKS)
_SAID = (*_COUNTED, *PostGist.__struct_fields__)
# The parts of _SAID that matter in the asker's later posts, and in other people's.
_REACTION = (
    *("cured", "fails", "new_trouble", "thanks", "delight", "agrees", "found", "own_fault", "later", "nudge"),
    *("shows_error", "words", "code", "?", "pleased", "stuck", "tells"),
)
_ELSEWHERE = ("cured", "fails", "me_too", "shipped", "change", "glad", "abandoned", "offers")
FEATURES = (
    *_SAID,
    *(f"own.{name}" for name in _SAID),  # again for the asker's posts, where the same words mean something else
    *(f"asker_next.{name}" for name in _REACTION),
    *(f"asker_later.{name}" for name in _REACTION),
    *(f"next.{name}" for name in _ELSEWHERE),
    *(f"others_later.{name}" for name in _ELSEWHERE),
    *(f"earlier.{name}" for name in _ELSEWHERE),
    *PostPlace.__struct_fields__,
    *Echo.__struct_fields__,
    *Ending.__struct_fields__,
)
_COLUMN = {name: position for position, name in enumerate(_SAID)}
_REACTION_COLUMNS = np.array([_COLUMN[name] for name in _REACTION])
_ELSEWHERE_COLUMNS = np.array([_COLUMN[name] for name in _ELSEWHERE])
_STRESS = (0.0, 1.0, 1.4, 1.7)  # by how often a thing is said


def feature_table(conversation: Conversation) -> Table:
    """One row of FEATURES a post."""
    gists = [gist_of(wording) for wording in conversation.wordings]
    count = len(gists)
    said = _said(conversation.wordings, gists)
    reaction, elsewhere = said.take(_REACTION_COLUMNS, axis=1), said.take(_ELSEWHERE_COLUMNS, axis=1)
    by_asker = np.array([*conversation.by_asker, False])[:, None]
    earlier = np.zeros_like(elsewhere[:count])
    earlier[2:] = np.maximum.accumulate(elsewhere[1:count])[:-1]
    ending = astuple(ending_of(conversation, gists))
    standing = zip(places_in(conversation, gists), echoes_in(conversation, gists), strict=True)
    return np.concatenate(
        [
            said[:count],
            (said * by_asker)[:count],
            reaction.take([later[0] if later else count for later in conversation.reactions], axis=0),
            _most_after(reaction * by_asker),
            elsewhere[1:],
            _most_after(elsewhere * ~by_asker),
            earlier,
            np.array([astuple(place) + astuple(echo) + ending for place, echo in standing], dtype=np.float32),
        ],
        axis=1,
    )


def _said(wordings: Sequence[Wording], gists: Sequence[PostGist]) -> Table:
    """One row of _SAID a post, and a last row of zeros that stands for "no such post"."""
    said = np.zeros((len(gists) + 1, len(_SAID)), dtype=np.float32)
    said[:-1, len(_COUNTED) :] = [astuple(gist) for gist in gists]
    for row, wording in zip(said, wordings, strict=False):
        for cue, times in wording.cues.items():
            row[_COLUMN[cue]] = _STRESS[min(times, 3)]
        for mark in wording.counts.keys() & _MARKS:
            row[_COLUMN[mark]] = _STRESS[min(wording.counts[mark], 3)]
    return said


def _most_after(values: Table) -> Table:
    """For each row but the last, the greatest values in the rows below it."""
    return np.maximum.accumulate(values[::-1])[-2::-1]
