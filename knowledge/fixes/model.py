"""What solves a thread, and how sure that is."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class FollowUp(Struct, frozen=True, kw_only=True):
    """A later word on the fix, such as "merged" or "fixed in 1.4"."""

    post_number: int
    text: str
    url: str | None = None
    author: str | None = None


class Fix(Struct, frozen=True, kw_only=True):
    post_number: int
    text: str  # the part of the post that holds the fix, in light Markdown
    kind: Literal["accepted", "inferred"]
    probability: float  # that this post holds a fix; 1 when a person marked it
    url: str | None = None
    author: str | None = None
    created_at: datetime | None = None
    shortened: bool = False
    licence: str | None = None
    follow_up: FollowUp | None = None
    points_to: str | None = None  # the URL of another thread, when the post only points there
    leads_to: "Fix | None" = None  # that thread's fix, when the archive has it


class Resolution(Struct, frozen=True, kw_only=True):
    fix: Fix | None
    solved: float  # the probability that some post holds a fix, also when `fix` is None
    post_scores: dict[int, float]  # by post number: the probability that the post holds a fix
