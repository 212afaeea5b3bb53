"""What a source yields besides threads."""

from msgspec import Struct


class Skipped(Struct, frozen=True, kw_only=True):
    """A record or a file that did not become a thread."""

    place: str  # such as "forum.zip: topics/12.json, line 3"
    reason: str  # short and alike for its kind, so that a summary can count by it
    detail: str = ""  # the cause and the remedy
    broken: bool = True  # False when left out on purpose, as a pull request is
