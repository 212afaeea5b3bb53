"""Notes: the fixes that maintainers write or confirm. Each is a thread of two posts: the error, then the fix."""

import hashlib
import re
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from knowledge.errors import FoundError
from knowledge.errors.signatures import cause_id
from knowledge.markup.drafts import fenced
from knowledge.notes.own_lines import errors_of_note
from knowledge.problems import SeenitError
from knowledge.store import Store
from knowledge.store.note_history import Notes
from knowledge.threads import Post, Thread
from knowledge.viewer import is_private

SOURCE = "web"


class UnusableNoteError(SeenitError):
    """What was written could not be offered to anyone."""


class NoteConflictError(SeenitError):
    """Saving would replace a note that the writer has not seen."""

    def __init__(self, message: str, other: Thread) -> None:
        super().__init__(message)
        self.other = other


def version_of(note: Thread) -> str:
    """Changes with every edit, so that a form can say what it was filled from."""
    return hashlib.sha256(msgspec.json.encode(note)).hexdigest()[:12]


def error_of(note: Thread) -> str:
    """The text as it was written, without its fence."""
    body = note.posts[0].body
    inside = re.fullmatch(r"(`{3,})\n(.*)\n\1", body, re.DOTALL)
    return inside[2] if inside else body


def signature_of(note: Thread) -> str | None:
    """Read afresh, since a note's key may come from an older release's signature."""
    errors = errors_of_note(note.posts[0].body) if note.posts else []
    return errors[0].signature if errors else None


def keys_by_signature(store: Store) -> dict[str | None, str]:
    """Of the public notes."""
    return {signature_of(note): note.key for note in Notes(store.database).all() if not note.audience}


def copy_of(post: Post, thread: Thread, words: str | None = None) -> Post:
    """A post as a note's fix, with its author's credit and its link."""
    if is_private(thread.audience):
        raise UnusableNoteError("That post is in a private channel, and a note is public. Write the fix yourself.")
    return Post(
        number=2,
        body=words or post.body,
        author=post.author,
        author_id=post.author_id,
        created_at=post.created_at,
        url=post.url or thread.url,
        licence=post.licence,
        source_id=thread.key,
    )


def make_note(*, title: str, error: str, fix: Post, audience: str | None = None) -> Thread:
    """A fix with no date is dated now. An error has one note for each audience.

    `error` may also be a question on one line. That is then the title, by which the same question finds it.
    """
    if re.fullmatch(r".{8,200}\?", question := error.strip()) and not errors_of_note(fenced(question)):
        title, subject = question, question.lower()
    else:
        found = _first_error(error.strip())
        title, subject = " ".join(title.split()) or found.text[:200], found.signature
    if not fix.body.strip():
        raise UnusableNoteError("The fix is empty. Say what to do.")
    moment = fix.created_at or datetime.now(UTC)
    return Thread(
        id=f"note/{cause_id(subject)}" + (f"/{audience}" if audience else ""),
        audience=audience,
        title=title,
        kind="note",
        posts=(
            Post(number=1, body=fenced(error.strip()), created_at=moment),
            replace(fix, number=2, body=fix.body.strip(), created_at=moment, accepted=True, staff=True),
        ),
    )


def _first_error(text: str) -> FoundError:
    errors = errors_of_note(fenced(text))
    if not errors:
        raise UnusableNoteError("No error can be read in that text. Paste only its line, as the tool prints it.")
    if errors[0].role == "wrapper":
        raise UnusableNoteError("That line only says that something else failed. Paste the lines above it too.")
    return errors[0]


def save_note(store: Store, note: Thread, *, editing: str = "", version: str = "", replacing: str = "") -> str:
    """Returns the note's key. An error has one note, and another is replaced only if `replacing` is its version.

    `editing` is the key of the note that this one was made from, and `version` how that one stood then.
    """
    notes, signature = Notes(store.database), signature_of(note)
    with store.database.transaction():
        stored = notes.all()
        edited = next((other for other in stored if other.key == editing), None)
        if edited and version and version_of(edited) not in (version, replacing):
            raise NoteConflictError("This note was changed after you opened it. Nothing was saved.", edited)
        if edited and signature_of(edited) == signature and not edited.url:
            note = replace(note, id=edited.id)
        rivals = [
            other
            for other in stored
            if other is not edited
            and other.audience == note.audience
            and (other.key == note.key or (signature and signature_of(other) == signature))
        ]
        if rivals and _words(rivals[0]) == _words(note) and not edited:
            store.votes.clear(rivals[0].key)
            return rivals[0].key  # sent twice, or confirmed again
        if rivals and replacing not in map(version_of, rivals):
            raise NoteConflictError("That error already has a note. Nothing was saved.", rivals[0])
        for old in rivals:
            notes.delete(old)
        if edited and (edited.key != note.key or version_of(edited) == replacing):
            notes.delete(edited)
        store.threads.put([note], SOURCE)
        store.votes.clear(note.key)
        saved = store.threads.get(note.key)
        if saved is None or saved.post(2) is None:
            raise UnusableNoteError("That note or its author was removed for good with `seenit forget`.")
    return note.key


def replace_note(store: Store, note: Thread) -> str:
    """Saves it in place of any note that its error has, which can be brought back for a while."""
    with store.database.transaction():
        try:
            return save_note(store, note)
        except NoteConflictError as conflict:
            return save_note(store, note, replacing=version_of(conflict.other))


def _words(note: Thread) -> tuple[str | None, ...]:
    return note.title, *(part for post in note.posts[1:] for part in (post.body, post.author))


def delete_note(store: Store, key: str, version: str = "") -> int | None:
    """Returns the id that brings it back. None where the key is not a note's: a thread is its source's to delete.

    `version` is how the note stood when its button was drawn.
    """
    with store.database.transaction():
        note = store.threads.get(key)
        if note is None or note.kind != "note":
            return None
        if version and version != version_of(note):
            raise NoteConflictError("Somebody has changed or replaced that note since. It was not deleted.", note)
        return Notes(store.database).delete(note)


def restore_note(store: Store, deleted_id: int, *, replacing: str = "") -> str | None:
    """Returns the note's key, or None where it is no longer kept."""
    notes = Notes(store.database)
    with store.database.transaction():
        deleted = next((deleted for deleted in notes.deleted() if deleted.id == deleted_id), None)
        if deleted is None:
            return None
        key = save_note(store, deleted.note, replacing=replacing)
        notes.drop_deleted(deleted_id)
    return key
