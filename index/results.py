"""What a search gives back."""

from datetime import date, datetime
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import asdict

from index.defaults import DEFAULT_MIN_CONFIDENCE
from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.harm import Harm
from knowledge.questions.asker import NOTHING_SAID, AskersSetup
from knowledge.questions.log_facts import VersionGap
from knowledge.questions.setups import Setup
from knowledge.threads import ThreadKind

Verdict = Literal["answer", "maybe", "none"]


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


class ScoredFix(Fix, frozen=True, kw_only=True):
    """A fix as it was judged for one question."""

    confidence: float = 0.0  # the probability that this text solves the question
    is_elsewhere: bool = False  # it is for another problem of its thread
    picked: bool = False  # by the language model
    vetoed: bool = False  # the language model passed it over
    threads: int = 1  # how many threads give this same fix
    change: str = ""  # what became of the pull request that it names, as a sentence in light Markdown
    version_gap: VersionGap | None = None
    leads_to: "ScoredFix | None" = None  # shown after it

    @classmethod
    def of(cls, fix: Fix, confidence: float = 0.0, *, is_elsewhere: bool = False) -> Self:
        judged: dict[str, Any] = {"confidence": confidence, "is_elsewhere": is_elsewhere, "leads_to": None}
        return cls(**asdict(fix) | judged)

    @property
    def whole_text(self) -> str:
        return f"{self.text}\n\n{self.change}" if self.change else self.text


class HeldFix(Struct, frozen=True):
    """Harmful advice that no moderator has approved. Only maintainers may see it."""

    fix: ScoredFix
    harm: Harm


class Turn(Struct, frozen=True):
    """One message of a conversation, for the language model to read."""

    speaker: Literal["asker", "bot", "helper"]
    text: str


class Hints(Struct, frozen=True, kw_only=True):
    """What a front end knows of a question besides its text."""

    said: AskersSetup = NOTHING_SAID  # what the asker told later, which outweighs the log
    tried: tuple[str, ...] = ()  # the ids of fixes that failed. Others that say the same are left out too
    prefer: tuple[str, ...] = ()  # beginnings of thread keys, such as "github.com/ourorg/core"
    unprompted: bool = False
    every_candidate: bool = False  # for a maintainer to choose from: `alternatives` also holds the unlikely ones
    misread: bool = False  # the text came from a picture
    explained: bool = False  # each match gets its `reasons`


NO_HINTS = Hints()


class Caution(Struct, frozen=True, kw_only=True):
    """When a match may be called an answer."""

    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    stale_before: date | None = None  # an older fix is at most a `maybe`
    marked_only: bool = False  # an inferred fix is at most a `maybe`
    builtin_unprompted: bool = True  # built-in knowledge may answer someone who did not ask
    trusts_generated: bool = False  # the operator lets a language model's own text be an answer


class Answer(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    reason: str  # why this verdict, in a few words that hold no user's text
    errors: list[FoundError]
    matches: list[Match]  # the archive's ten best, whatever the verdict
    fixes: list[ScoredFix] = []  # what the reply shows: one for an `answer`, up to three for a `maybe`
    alternatives: list[ScoredFix] = []  # other, different fixes, best first
    suggestions: list[Match] = []  # what the reply links: the first matches that it does not quote
    held: list[HeldFix] = []
    setup: Setup = Setup()  # the asker's, as far as the question or the hints tell
    assisted: bool = False  # the language model chose the fixes
    indexing: bool = False  # the archive was not searched, since its index is being made
