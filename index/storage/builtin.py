"""The built-in notes, read and embedded in advance, so that no home's first question waits for that.

`python -m scripts.builtin.cues` writes the file, and a test tells when it is stale.
"""

import gzip
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from index.encoders import Encoder
from index.extract.analysis import Analysis

PREPARED_NOTES = Path(__file__).with_name("builtin.msgpack.gz")
_BATCH = 64


class PreparedNotes(msgspec.Struct, frozen=True):
    model: str
    analyses: list[Analysis]  # their records hold the vectors


def prepare_notes(analyses: Sequence[Analysis], encoder: Encoder) -> PreparedNotes:
    gists = [analysis.gist for analysis in analyses]
    batches = [encoder.encode(gists[start : start + _BATCH]) for start in range(0, len(gists), _BATCH)]
    embedded = [
        analysis._replace(record=msgspec.structs.replace(analysis.record, vector=vector.tobytes()))
        for analysis, vector in zip(analyses, np.concatenate(batches).astype(np.float16), strict=True)
    ]
    return PreparedNotes(encoder.id, embedded)


def notes_for(encoder: Encoder) -> list[Analysis]:
    """Only another model than the default has to embed them."""
    notes = msgspec.msgpack.decode(gzip.decompress(PREPARED_NOTES.read_bytes()), type=PreparedNotes)
    return (notes if notes.model == encoder.id else prepare_notes(notes.analyses, encoder)).analyses
