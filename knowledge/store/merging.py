"""Which copy of a topic is kept, when it arrives more than once."""

from knowledge.threads import Thread

FILE_SOURCE = "file"


def _richness(thread: Thread) -> tuple[bool, int, bool]:
    return not thread.partial, len(thread.posts), any(post.accepted for post in thread.posts)


def merge(stored: Thread, stored_source: str, incoming: Thread, source: str) -> Thread | None:
    """What to store in place of `stored`, or None to keep it."""
    if source != FILE_SOURCE:
        return incoming
    if stored_source != FILE_SOURCE:
        return None
    return incoming if _richness(incoming) >= _richness(stored) else None
