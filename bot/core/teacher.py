"""Teaches the reader a home's own errors, from its settings and its notes, and knows whether the index has them."""

import msgspec
from msgspec.structs import replace

from bot.core.home import Home
from bot.settings.errors import ErrorSettings
from index.storage.manifest import write_whole
from knowledge.errors.teaching import NO_LESSONS, Lessons, teach
from knowledge.notes.own_lines import own_line
from knowledge.store import Store
from knowledge.store.note_history import Notes


class _Kept(msgspec.Struct, frozen=True):
    """Kept beside the index, so that a command need not read every note."""

    noted: tuple[str, ...] = ()
    indexed: Lessons = NO_LESSONS


class Teacher:
    def __init__(self, home: Home, settings: ErrorSettings) -> None:
        self._file = home.index_folder / "lessons.json"
        self._of_settings = Lessons(errors=settings.causes, wrappers=settings.wrappers)
        self._last_indexed: Lessons | None = None

    def teach(self) -> Lessons:
        """With the notes as they stood at the last `read_notes`, by any process."""
        lessons = replace(self._of_settings, noted=self._kept().noted)
        teach(lessons)
        return lessons

    def read_notes(self, store: Store) -> Lessons:
        """For the holder of the writer's lock, as is `indexed`."""
        bodies = (note.posts[0].body for note in Notes(store.database).all() if note.posts and not note.audience)
        self._keep(replace(self._kept(), noted=tuple(sorted({line for body in bodies if (line := own_line(body))}))))
        return self.teach()

    def is_indexed(self, lessons: Lessons) -> bool:
        """Stays true when a process with other settings builds the index again, so as not to fight it."""
        indexed = self._kept().indexed
        if indexed == lessons:
            self._last_indexed = lessons
        return self._last_indexed == lessons and indexed.noted == lessons.noted

    def indexed(self, lessons: Lessons) -> None:
        self._keep(replace(self._kept(), indexed=lessons))

    def _kept(self) -> _Kept:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Kept)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return _Kept()

    def _keep(self, kept: _Kept) -> None:
        if kept != self._kept():
            self._file.parent.mkdir(exist_ok=True)
            write_whole(self._file, msgspec.json.encode(kept))
