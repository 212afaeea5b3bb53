"""Confirming a fix for an error makes it that error's note, in its author's words and with their credit."""

import hashlib

from msgspec.structs import replace

from bot.reports.causes import Cause
from bot.reports.error_excerpts import reads_as
from bot.reports.todays_answers import TodaysAnswer
from index.results import ScoredFix
from knowledge.notes.editing import UnusableNoteError, copy_of, make_note
from knowledge.store import Store
from knowledge.threads import Post, Thread


def mark_of(fix: ScoredFix) -> str:
    """Stands for the fix and its very words in a form, so that nothing else is confirmed than what was read."""
    return hashlib.sha256(f"{fix.id}\n{fix.whole_text}".encode(errors="replace")).hexdigest()[:16]


def note_confirming(fix: ScoredFix, cause: Cause, today: TodaysAnswer, store: Store) -> Thread:
    if not reads_as(today.asked, cause.signature):
        raise UnusableNoteError("Only one line of this error is known, and it needs more. Paste the whole error below.")
    return make_note(title=title_of(fix), error=today.asked, fix=replace(source_of(fix, store), body=fix.whole_text))


def title_of(fix: ScoredFix) -> str:
    """A thread may have been opened about something else, so a note taken from one is named after its error."""
    return "" if fix.kind == "thread" else fix.title


def source_of(fix: ScoredFix, store: Store) -> Post:
    """A built-in text has no post behind it."""
    thread = store.threads.get(fix.key)
    post = thread.post(fix.post_number) if thread and thread.kind != "note" else None
    if thread and post:
        return copy_of(post, thread)
    if thread and len(thread.posts) > 1:
        return thread.posts[1]
    return Post(number=2, body=fix.text, url=fix.url, author=fix.author, licence=fix.licence)
