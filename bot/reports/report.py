"""What keeps breaking, what the bot does about it today, and whether that helps."""

import math
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

from msgspec import Struct

from bot.reports.causes import Cause, Sighting, gather_causes
from bot.reports.listed_thread import ListedThread
from bot.reports.periods import Periods
from bot.reports.todays_answers import Response, TodaysAnswers
from bot.reports.weeks import Week, weeks_of
from index.results import ScoredFix
from knowledge.errors import read_errors
from knowledge.errors.signatures import cause_id
from knowledge.markup.drafts import fenced
from knowledge.store.tallies import voted_down
from knowledge.viewer import Viewer

DEFAULT_DAYS = 90
DEFAULT_LIMIT = 10
_THREADS_LISTED = 5
_WORTH_CONFIRMING, _MOST_TO_CONFIRM = 0.2, 2
_FEWEST_TO_RISE = 3
_BASELINE_WINDOWS = 4
# Each costs a question. Most causes are seen once, and asking about them all would take minutes.
_ASKED_FOR_TOTALS = 300


class ListedPost(Struct, frozen=True, kw_only=True):
    """Where an error was posted. A question in a chat has no key, title or number."""

    key: str | None
    title: str | None
    post_number: int | None
    error: str  # as it stands there
    url: str | None
    created_at: datetime | None


class CauseRow(Struct, frozen=True, kw_only=True):
    id: str
    error: str
    tool: str | None
    private: bool  # seen only in private
    crash: bool  # a signal, which many different faults end in
    count: int
    in_threads: int
    in_chat: int
    first_seen: datetime | None
    last_seen: datetime | None
    recent: int  # in the report's last `days`
    usual: float  # in as many days, on average over the four such spans before
    history: list[int]  # for each of the report's `periods`
    bot: Response
    fixes: list[ScoredFix]  # what the bot's reply shows
    candidates: list[ScoredFix]
    fixed_in: ListedThread | None  # where its answer comes from
    threads: list[ListedThread]  # the newest
    posts: list[ListedPost]  # the newest

    @property
    def fit_to_confirm(self) -> list[ScoredFix]:
        """The bot's answer, or else the few candidates that are worth a maintainer's time."""
        if self.bot == "answers":
            return self.fixes
        likely = (fix for fix in self.candidates if fix.kind == "note" or fix.confidence >= _WORTH_CONFIRMING)
        return [fix for fix in likely if fix.reach != "general"][:_MOST_TO_CONFIRM]


class VotedDown(Struct, frozen=True, kw_only=True):
    id: str | None  # None for questions that held no error
    error: str | None
    thread: ListedThread
    down: int
    up: int


class Period(Struct, frozen=True, kw_only=True):
    label: str
    with_fix: int
    without_fix: int


class ErrorReport(Struct, frozen=True, kw_only=True):
    made_at: datetime
    until: datetime | None  # the newest sighting, which "recent" counts back from
    days: int
    sightings: int
    causes: int
    recurring_causes: int
    unfixed_causes: int  # of the recurring ones
    periods: list[Period]
    weeks: list[Week]
    recurring: list[CauseRow]
    unfixed: list[CauseRow]
    rising: list[CauseRow]
    voted_down: list[VotedDown]


class Reporter:
    """Reads the index's records and the chat's questions once."""

    def __init__(self, today: TodaysAnswers, viewer: Viewer, days: int = DEFAULT_DAYS) -> None:
        self._today, self._viewer, self._days = today, viewer, days
        self._answerer, self._store = today.answerer, today.answerer.archive.store
        self.causes = gather_causes(today.answerer.archive, viewer)
        self.recurring = [cause for cause in self.causes.by_frequency if len(cause.sightings) > 1]
        self._now = datetime.now(UTC)
        # An archive may be years old, so "lately" ends with its newest error. A wrong clock must not move that.
        dates = [date for cause in self.causes.by_frequency for date in cause.dates if date <= self._now]
        self._until = max(dates, default=None)
        self.periods = Periods.covering(dates)

    def report(self, limit: int = DEFAULT_LIMIT) -> ErrorReport:
        seen = self.causes.by_frequency
        # The rows come first, so that the totals count them as they are shown.
        recurring = [self.row(cause) for cause in self.recurring[:limit]]
        unanswered = (cause for cause in self.recurring if not self.is_answered(cause))
        unfixed = [self.row(cause) for cause in islice(unanswered, limit)]
        asked, rare = seen[:_ASKED_FOR_TOTALS], seen[_ASKED_FOR_TOTALS:]
        answered = {cause.id for cause in asked if self._today.recent_response(cause) == "answers"}
        answered |= {cause.id for cause in rare if cause.has_marked_fix}
        rising = sorted((cause for cause in self.recurring if self._rise(cause)), key=self._rise, reverse=True)
        with_fix = self.periods.counts(date for cause in seen if cause.id in answered for date in cause.dates)
        without = self.periods.counts(date for cause in seen if cause.id not in answered for date in cause.dates)
        return ErrorReport(
            made_at=self._now,
            until=self._until,
            days=self._days,
            sightings=sum(len(cause.sightings) for cause in seen),
            causes=len(seen),
            recurring_causes=len(self.recurring),
            unfixed_causes=sum(cause.id not in answered for cause in self.recurring),
            periods=[
                Period(label=label, with_fix=fixed, without_fix=open_)
                for label, fixed, open_ in zip(self.periods.labels, with_fix, without, strict=True)
            ],
            weeks=weeks_of(self._store, self._viewer, self._now),
            recurring=recurring,
            unfixed=unfixed,
            rising=[self.row(cause) for cause in rising[:limit]],
            voted_down=list(islice(self._voted_down(), limit)),
        )

    def is_answered(self, cause: Cause) -> bool:
        return self._today.to(cause).response == "answers"

    def row(self, cause: Cause, listed: int = _THREADS_LISTED) -> CauseRow:
        dates, (recent, usual), today = cause.dates, self._trend(cause), self._today.to(cause)
        newest_first = sorted(cause.sightings, key=lambda seen: seen.at.timestamp() if seen.at else 0, reverse=True)
        keys = [seen.thread_key for seen in newest_first if seen.thread_key]
        return CauseRow(
            id=cause.id,
            error=cause.common_words if today.is_crash else cause.error,
            tool=cause.tool,
            private=cause.is_private,
            crash=today.is_crash,
            count=len(cause.sightings),
            in_threads=len(keys),
            in_chat=len(cause.sightings) - len(keys),
            first_seen=min(dates, default=None),
            last_seen=max(dates, default=None),
            recent=recent,
            usual=usual,
            history=self.periods.counts(dates),
            bot=today.response,
            fixes=today.fixes,
            candidates=today.candidates,
            fixed_in=self._source_of(today.fixes[0]) if today.response == "answers" else None,
            threads=list(self._listed(keys[:listed])),
            posts=[self._post(seen) for seen in newest_first[:listed]],
        )

    def _source_of(self, fix: ScoredFix) -> ListedThread:
        return ListedThread.offering(fix, self._store.threads.get(fix.key))

    def _trend(self, cause: Cause) -> tuple[int, float]:
        if self._until is None:
            return 0, 0.0
        spans = [(self._until - date) // timedelta(days=self._days) for date in cause.dates]
        return spans.count(0), sum(1 <= span <= _BASELINE_WINDOWS for span in spans) / _BASELINE_WINDOWS

    def _rise(self, cause: Cause) -> float:
        """How far the recent count stands above the usual one, given chance. 0 unless it has at least doubled."""
        recent, usual = self._trend(cause)
        return (recent - usual) / math.sqrt(usual + 1) if recent >= max(_FEWEST_TO_RISE, 2 * usual) else 0.0

    def _post(self, seen: Sighting) -> ListedPost:
        thread = self._store.threads.get(seen.thread_key) if seen.thread_key else None
        if thread is None:
            return ListedPost(
                key=None, title=None, post_number=None, error=seen.error, url=seen.message_url, created_at=seen.at
            )
        post = thread.post(seen.post_number)
        return ListedPost(
            key=thread.key,
            title=thread.title,
            post_number=post.number if post else None,
            error=seen.error,
            url=(post.url if post else None) or thread.url,
            created_at=seen.at,
        )

    def _listed(self, keys: Iterable[str]) -> Iterator[ListedThread]:
        for found in filter(None, (self._answerer.lookup(key, self._viewer) for key in keys)):
            yield ListedThread.of(found, found.fix)

    def _worded_again(self, key: str, cause: Cause | None) -> list[ListedThread]:
        """Advice on a package has no thread: it is worded for the error."""
        errors = read_errors(fenced(self._today.to(cause).asked)) if cause else []
        fixes = self._answerer.fixes([key], self._viewer, errors[0]) if errors else []
        return [ListedThread.offering(fix, None) for fix in fixes]

    def _voted_down(self) -> Iterator[VotedDown]:
        """A vote on an error that the viewer may not see is left out."""
        for signature, key, down, up in voted_down(self._store.database):
            if (cause := self.causes.find(cause_id(signature))) or not signature:
                for thread in [*self._listed([key])] or self._worded_again(key, cause):
                    yield VotedDown(
                        id=cause.id if cause else None,
                        error=cause.error if cause else None,
                        thread=thread,
                        down=down,
                        up=up,
                    )
