import numpy as np
from msgspec.structs import replace

from index.extract.analysis import analyse
from index.storage.builtin import notes_for
from index.storage.vectors import unpack
from knowledge.notes.builtin import builtin_threads


class ModelOfLengths:
    def __init__(self, name):
        self.id, self.texts = name, 0

    def encode(self, texts):
        self.texts += len(texts)
        return np.array([[len(text), 1] for text in texts], np.float32)


def test_the_prepared_notes_are_todays(warm_archive):
    notes = notes_for(warm_archive.encoder)
    read = [note._replace(record=replace(note.record, vector=b"")) for note in notes]
    assert read == list(map(analyse, builtin_threads())), "run python -m scripts.builtin.cues"
    sample = notes[::50]
    embedded = warm_archive.encoder.encode([note.gist for note in sample])
    assert (embedded * unpack([note.record.vector for note in sample])).sum(axis=1).min() > 0.97


def test_the_default_model_embeds_no_note(warm_archive):
    encoder = ModelOfLengths(warm_archive.encoder.id)
    assert notes_for(encoder)
    assert encoder.texts == 0


def test_another_model_gives_the_notes_its_own_vectors():
    notes = notes_for(ModelOfLengths("another"))
    assert unpack([note.record.vector for note in notes]).tolist() == [[len(note.gist), 1] for note in notes]
