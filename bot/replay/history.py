"""The archive as it stood at an earlier time."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from knowledge.threads import Thread

_DONE = r"(?:(?:re)?solved|fixed|closed|answered|done|duplicate)"
_DONE_IN_TITLE = re.compile(
    rf"[\[({{*][^\])}}]{{0,16}}?\b{_DONE}\b[^\])}}]{{0,40}}[\])}}*]|^\W*{_DONE} ?[:!|–—-]|[:|–—-] ?{_DONE}\W*$"
    r"|(?-i:\b(?:(?:RE)?SOLVED|FIXED)\b)|[✅✔☑]\ufe0f?",
    re.IGNORECASE,
)


def as_of(thread: Thread, moment: datetime) -> Thread | None:
    """The thread just before `moment`, or None if it had not been opened. Posts with no date are left out.

    Sources give no date for closing, tags, scores or a "[SOLVED]" in the title. They arrive with the last post.
    """
    if thread.created_at is None or thread.created_at >= moment:
        return None
    posts = tuple(post for post in thread.posts if post.created_at and post.created_at < moment)
    if len(posts) == len(thread.posts):
        return thread
    return replace(
        thread,
        title=" ".join(_DONE_IN_TITLE.sub(" ", thread.title).split()),
        posts=tuple(replace(post, score=0) for post in posts),
        closed=False,
        close_reason=None,
        duplicate_of=None,
        tagged_solved=False,
        tags=(),
    )


class Timeline:
    """Walks forwards through the archive. It holds only dates and keys, and fetches each thread when it is due."""

    def __init__(self, threads: Iterable[Thread], fetch: Callable[[str], Thread | None]) -> None:
        events = {
            (moment, thread.key)
            for thread in threads
            for moment in (thread.created_at, *(post.created_at for post in thread.posts))
            if moment
        }
        self._events, self._fetch = deque(sorted(events)), fetch

    def advance(self, moment: datetime) -> Iterator[Thread]:
        """The threads that were opened or grew since the last call, as they stood just before `moment`."""
        due: dict[str, None] = {}
        while self._events and self._events[0][0] < moment:
            due[self._events.popleft()[1]] = None
        for key in due:
            if (thread := self._fetch(key)) and (then := as_of(thread, moment)):
                yield then
