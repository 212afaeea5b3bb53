"""Is it helping? What became of the chat's questions, week by week."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

from msgspec import Struct

from knowledge.store import Store
from knowledge.store.chat.questions import StoredQuestion
from knowledge.viewer import Viewer

_WEEKS = 12
_OPEN_LISTED = 50


class OpenQuestion(Struct, frozen=True, kw_only=True):
    asked_at: datetime
    platform: str
    error: str | None
    url: str | None


class Week(Struct, frozen=True, kw_only=True):
    """Each question seen is answered, handed or open."""

    start: date  # a Monday, in UTC
    seen: int
    answered: int
    fixed: int  # of the answered ones, by the asker's word
    handed: int  # to a helper, or solved by one
    open: int
    open_questions: list[OpenQuestion]  # the newest


def weeks_of(store: Store, viewer: Viewer, now: datetime) -> list[Week]:
    """Newest first: up to twelve, ending with the last week that had a question."""
    by_week: dict[date, list[StoredQuestion]] = defaultdict(list)
    for asked in store.questions:
        if viewer.may_see(asked.audience) and asked.asked_at <= now + timedelta(days=1):
            day = asked.asked_at.astimezone(UTC).date()
            by_week[day - timedelta(days=day.weekday())].append(asked)
    if not by_week:
        return []
    first, last = min(by_week), max(by_week)
    starts = (last - timedelta(weeks=back) for back in range(min(_WEEKS, (last - first).days // 7 + 1)))
    return [_week(start, [_as_it_stands(asked, store) for asked in by_week[start]]) for start in starts]


def _as_it_stands(asked: StoredQuestion, store: Store) -> StoredQuestion:
    """An open question whose solution was marked later has been dealt with by a helper."""
    thread = store.threads.get(asked.learned_key) if asked.state == "open" and asked.learned_key else None
    return asked._replace(state="handed") if thread and any(post.accepted for post in thread.posts) else asked


def _week(start: date, questions: list[StoredQuestion]) -> Week:
    states = Counter(asked.state for asked in questions)
    still_open = sorted((asked for asked in questions if asked.state == "open"), key=lambda asked: asked.asked_at)
    return Week(
        start=start,
        seen=len(questions),
        answered=states["answered"] + states["fixed"],
        fixed=states["fixed"],
        handed=states["handed"],
        open=states["open"],
        open_questions=[
            OpenQuestion(asked_at=asked.asked_at, platform=asked.platform, error=asked.error, url=asked.message_url)
            for asked in reversed(still_open[-_OPEN_LISTED:])
        ],
    )
