"""Writes what is prepared from the built-in notes: their cues, and their records and vectors.

Run `python -m scripts.builtin.cues` after changing a note, or the way that one is read.
"""

import gzip
from pathlib import Path

import msgspec

from index.encoders import load_encoder
from index.extract.analysis import analyse
from index.storage.builtin import PREPARED_NOTES, prepare_notes
from knowledge.cues import cues_of
from knowledge.notes.builtin import builtin_threads, catalog
from knowledge.notes.builtin.cues import CuedNote, CueTable


def make_cue_table() -> CueTable:
    return CueTable(
        notes=tuple(
            CuedNote(note.tool, note.slug, tuple(tuple(cues_of(pattern)) for pattern in note.match))
            for note in catalog.builtin_notes()
        ),
    )


def main() -> None:
    table = make_cue_table()
    lines = b",\n".join(map(msgspec.json.encode, table.notes))  # one note a line, for readable diffs
    path = Path(catalog.__file__).with_name("cues.json")
    path.write_bytes(b'{"notes": [\n%s\n]}\n' % lines)
    notes = prepare_notes(list(map(analyse, builtin_threads())), load_encoder())
    PREPARED_NOTES.write_bytes(gzip.compress(msgspec.msgpack.encode(notes), mtime=0))


if __name__ == "__main__":
    main()
