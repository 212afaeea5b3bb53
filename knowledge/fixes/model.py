"""A fix, wherever it comes from."""

import zlib
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from knowledge.fixes.actions import actions_in, instruction_terms

FixKind = Literal["thread", "note", "page", "builtin", "package", "generated"]
GENERATED_KEY = "id:generated/"  # and a digest of the text
# How often a built-in text is the remedy. "cure": the error decides it. "likely": it is the usual one of several.
# "general": a way to find the cause, which is never an `answer`.
# "familiar": it fits, but the message or the asker has said as much, so it is no `answer` either.
Reach = Literal["cure", "likely", "familiar", "general"]
# Who stands behind a quote, strongest first. Its own thread shows the first five. The policy adds "record", for an
# author with confirmed fixes elsewhere, and "threads", where somebody else gave the same fix in another thread.
Backing = Literal["moderator", "staff", "marked", "merged", "asker", "record", "threads"]


class FollowUp(Struct, frozen=True, kw_only=True):
    """A later word on the fix, such as "merged" or "fixed in 1.4"."""

    post_number: int
    text: str
    url: str | None = None
    author: str | None = None


class Fix(Struct, frozen=True, kw_only=True, array_like=True):
    """One thing to do: a span of one post, one built-in text, or one suggestion of a language model."""

    text: str  # light Markdown

    # Its source. The key of a built-in text is the same in any release: "id:builtin/SLUG" or "id:package/NAME".
    key: str
    kind: FixKind
    title: str
    thread_url: str | None = None
    audience: str | None = None
    is_change: bool = False  # the source is a merged pull request

    # Its place there, and its credit.
    post_number: int = 0
    span: tuple[int, int] = (0, 0)  # characters of the post's body
    joined_post: int | None = None  # the next message, where the span runs on into it
    shortened: bool = False
    url: str | None = None  # of the post, or else of its thread
    author: str | None = None
    person: str = ""  # as `Thread.person` names the author
    created_at: datetime | None = None
    licence: str | None = None
    mailing_list: str | None = None

    # What its conversation says of it.
    accepted: bool = False  # a person marked it, or wrote it as the fix
    backing: Backing | None = None
    chance: float = 1.0  # that its post holds a fix
    worth: float = 0.0  # how much of it reads as something to do
    traits: tuple[str, ...] = ()  # the kinds of thing that it says and holds
    follow_up: FollowUp | None = None
    points_to: str | None = None  # the URL of another thread: all that the post says, unless it is marked
    leads_to: "Fix | None" = None  # that thread's fix, when the archive has it

    # For a built-in text.
    reach: Reach = "cure"
    error_place: int = 0  # which of the paste's errors it answers

    systems: tuple[str, ...] = ()  # those that its commands are for; none for any

    # Derived from the text as it was first cut, so they hold when a reply shortens it.
    id: str = ""  # holds no text, and finds the fix again for as long as these words stand
    terms: str = ""  # separated by spaces
    actions: str = ""  # the flags, packages, commands and changes that it names, separated by spaces

    def __post_init__(self) -> None:
        if not self.id:
            digest = zlib.crc32(self.text.encode(errors="replace"))
            place = f" {self.post_number}:{self.span[0]}-{self.span[1]}:{digest:08x}"
            force_setattr(self, "id", self.key if self.is_builtin or self.kind == "generated" else self.key + place)
            force_setattr(self, "terms", " ".join(instruction_terms(self.text)))
            force_setattr(self, "actions", " ".join(actions_in(self.text)))

    @property
    def is_builtin(self) -> bool:
        return self.kind in ("builtin", "package")

    def is_named_by(self, fix_id: str) -> bool:
        """An id may leave out the span, to name any fix in a post, or the post too, for any in a thread."""
        return fix_id in (self.id, self.key, f"{self.key} {self.post_number}")


class Resolution(Struct, frozen=True, kw_only=True):
    fix: Fix | None  # the thread's own, whatever the question
    solved: float  # the probability that some post holds a fix, also when `fix` is None
    passages: tuple[Fix, ...] = ()  # every span that may be a fix for some question
