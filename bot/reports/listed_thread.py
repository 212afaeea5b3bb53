"""A thread with its fix, as the report and the replay list it."""

from datetime import datetime
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from index.results import Match, ScoredFix
from knowledge.fixes import Fix
from knowledge.threads import Thread, ThreadKind


class ListedThread(Struct, frozen=True, kw_only=True):
    key: str
    title: str
    url: str | None
    kind: ThreadKind
    created_at: datetime | None
    fix: Fix | None

    @classmethod
    def of(cls, thread: Thread | Match, fix: Fix | None) -> Self:
        return cls(
            key=thread.key, title=thread.title, url=thread.url, kind=thread.kind, created_at=thread.created_at, fix=fix
        )

    @classmethod
    def offering(cls, fix: ScoredFix, thread: Thread | None) -> Self:
        """`thread` is the fix's, which a built-in text does not have."""
        fix = replace(fix, text=fix.whole_text, change="", chance=fix.confidence)
        if thread:
            return cls.of(thread, fix)
        return cls(key=fix.key, title=fix.title, url=fix.url, kind="builtin", created_at=None, fix=fix)
