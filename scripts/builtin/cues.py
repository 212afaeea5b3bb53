"""Writes knowledge/notes/builtin/cues.json. Run `python -m scripts.builtin.cues` after changing a note."""

import hashlib
from pathlib import Path

import msgspec

from knowledge.cues import cues_of
from knowledge.notes.builtin import builtin_threads, catalog
from knowledge.notes.builtin.cues import CuedNote, CueTable


def make_cue_table() -> CueTable:
    return CueTable(
        digest=hashlib.sha256(msgspec.json.encode(builtin_threads())).hexdigest()[:16],
        notes=tuple(
            CuedNote(note.tool, note.slug, tuple(tuple(cues_of(pattern)) for pattern in note.match))
            for note in catalog.builtin_notes()
        ),
    )


def main() -> None:
    table = make_cue_table()
    lines = b",\n".join(map(msgspec.json.encode, table.notes))  # one note a line, for readable diffs
    path = Path(catalog.__file__).with_name("cues.json")
    path.write_bytes(b'{"digest": "%s", "notes": [\n%s\n]}\n' % (table.digest.encode(), lines))


if __name__ == "__main__":
    main()
