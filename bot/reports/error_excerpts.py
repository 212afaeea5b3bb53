"""The shortest part of a log in which the reader finds a given error, for a maintainer to write a note under.

The one line that lists show is often not enough: a crash is known by its frames, and a CMake error by its heading.
"""

from collections.abc import Iterator

from bot.reports.causes import Cause
from knowledge.errors import FoundError, clean_text, read_errors
from knowledge.markup.drafts import fenced
from knowledge.problems import TooLargeError
from knowledge.store import Store
from knowledge.text.secrets import mask_secrets

_LONGEST = 4_000
_POSTS_TRIED = 10
_LINES_BEFORE = (0, 1, 2, 4, 8, 16)
_LINES_AFTER = (0, 1, 2, 4, 8, 16, 32)


def reads_as(text: str, signature: str) -> bool:
    found = read_errors(fenced(text))
    return bool(found) and found[0].signature == signature


def excerpt_of(error: FoundError, text: str, longest: int) -> str | None:
    """`error` was read from `text`. None where nothing that short reads the same."""
    for candidate in (error.text, error.message, *sorted(_windows(text, error.line, longest), key=len)):
        if len(candidate) <= longest and reads_as(candidate, error.signature):
            return candidate
    return None


def excerpt_for(cause: Cause, store: Store) -> str:
    """Its own line where that is enough, or else from one of the posts that hold it: a public one, if any is."""
    if reads_as(cause.error, cause.signature):
        return cause.error
    in_threads = [(seen.thread_key, seen.post_number) for seen in cause.quotable if seen.thread_key]
    for key, number in in_threads[-_POSTS_TRIED:]:
        post = thread.post(number) if (thread := store.threads.get(key)) else None
        if post and (excerpt := _excerpt_in(post.body, cause.signature)):
            return excerpt
    return next((seen.error for seen in cause.quotable if reads_as(seen.error, cause.signature)), cause.error)


def _excerpt_in(body: str, signature: str) -> str | None:
    try:
        error = next((error for error in read_errors(body) if error.signature == signature), None)
    except TooLargeError:
        return None
    return excerpt_of(error, body, _LONGEST) if error else None


def _windows(text: str, line: int, longest: int) -> Iterator[str]:
    lines = text.split("\n", line + _LINES_AFTER[-1])
    for before in _LINES_BEFORE:
        for after in _LINES_AFTER:
            window = lines[max(0, line - 1 - before) : line + after]
            if sum(map(len, window)) <= 2 * longest:  # cleaning shortens it
                kept = (one for one in window if not one.lstrip().startswith("```"))
                yield mask_secrets(clean_text("\n".join(kept))).strip()
