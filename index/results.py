"""What a search gives back."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from index.defaults import DEFAULT_MIN_CONFIDENCE
from knowledge.errors import FoundError
from knowledge.fixes import Fix, FollowUp
from knowledge.questions.log_facts import VersionGap
from knowledge.threads import ThreadKind

Verdict = Literal["answer", "maybe", "none"]
FixKind = Literal["thread", "note", "page", "builtin", "package"]


class Match(Struct, frozen=True, kw_only=True):
    key: str
    title: str
    url: str | None
    kind: ThreadKind
    confidence: float  # the probability that this thread solves the question
    same_problem: float  # the probability that it is the same problem, solved or not
    fix: Fix | None
    created_at: datetime | None = None
    reply_count: int = 0
    audience: str | None = None
    version_gap: VersionGap | None = None
    reasons: dict[str, float] = {}  # what each part of the ranking added, in log-odds

    @property
    def final_fix(self) -> Fix | None:
        """The fix to quote: the other thread's, where this one's only points there."""
        return self.fix and (self.fix.leads_to or self.fix)


class OfferedFix(Struct, frozen=True, kw_only=True):
    """One thing to do: one source's words, or one built-in text."""

    id: str  # holds no text, and finds the fix again for as long as its post stands
    key: str  # of its thread, note or package
    kind: FixKind
    text: str  # light Markdown
    confidence: float  # the probability that this text solves the question
    title: str
    url: str | None = None  # of the post, or else of its thread
    thread_url: str | None = None
    post_number: int = 0
    author: str | None = None
    created_at: datetime | None = None
    licence: str | None = None
    audience: str | None = None
    accepted: bool = False  # a person marked it or wrote it as the fix
    is_change: bool = False  # it is a merged pull request itself
    shortened: bool = False
    threads: int = 1  # how many threads give this same fix
    systems: tuple[str, ...] = ()  # those that its commands are for; none for any
    change: str = ""  # what became of the pull request that it names, as a sentence in light Markdown
    follow_up: FollowUp | None = None
    version_gap: VersionGap | None = None
    leads_to: "OfferedFix | None" = None  # shown after it: the fix of the thread that a marked post points to

    @property
    def whole_text(self) -> str:
        return f"{self.text}\n\n{self.change}" if self.change else self.text


class Hints(Struct, frozen=True, kw_only=True):
    """What a front end knows of a question besides its text."""

    said: str = ""  # later words on the asker's system or versions, which outweigh the log
    tried: tuple[str, ...] = ()  # the ids of fixes that failed. Others that say the same are left out too
    prefer: tuple[str, ...] = ()  # beginnings of thread keys, such as "github.com/ourorg/core"
    unprompted: bool = False
    every_candidate: bool = False  # for a maintainer to choose from: `alternatives` also holds the unlikely ones
    misread: bool = False  # the text came from a picture


NO_HINTS = Hints()


class Caution(Struct, frozen=True, kw_only=True):
    """When a match may be called an answer."""

    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    stale_before: date | None = None  # an older fix is at most a `maybe`
    marked_only: bool = False  # an inferred fix is at most a `maybe`
    builtin_unprompted: bool = True  # built-in knowledge may answer someone who did not ask


class Answer(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    reason: str  # why this verdict, in a few words that hold no user's text
    errors: list[FoundError]
    matches: list[Match]  # the ten best, whatever the verdict
    fixes: list[OfferedFix] = []  # what the reply shows: one for an `answer`, up to three for a `maybe`
    alternatives: list[OfferedFix] = []  # other, different fixes, best first
    suggestions: list[Match] = []  # for a `maybe` with nothing to quote: the one to three threads worth a link
    systems: tuple[str, ...] = ()  # the asker's, where the question or the hints name one
    note: Match | None = None  # a fitting built-in note, when no thread answers
    indexing: bool = False  # the archive was not searched, since its index is being made
