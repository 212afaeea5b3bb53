"""What the bot does with each error today, found by asking it."""

import threading
import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

from bot.core.answering import Answerer
from bot.reports.causes import Cause
from bot.reports.error_excerpts import excerpt_for
from index.deciding.vouching import is_generic
from index.results import Answer, HeldFix, Hints, ScoredFix
from knowledge.markup.drafts import fenced
from knowledge.store.tallies import votes_stamp
from knowledge.viewer import Viewer, is_private

Response = Literal["answers", "suggests", "nothing"]
_CANDIDATES, _HELD = 8, 2
_REMEMBERED = 1000
_RECENT_SECONDS = 3600


class TodaysAnswer(NamedTuple):
    asked: str  # the text that the bot was given
    response: Response
    fixes: list[ScoredFix]  # what its reply shows
    candidates: list[ScoredFix]  # those, and then its alternatives
    is_crash: bool
    held: list[HeldFix]  # for maintainers' eyes only


class TodaysAnswers:
    """Remembers each answer until anything that could change it does. Safe to share between threads."""

    def __init__(self, answerer: Answerer) -> None:
        self.answerer = answerer
        self._known: dict[tuple[str, Viewer], TodaysAnswer] = {}
        self._lately: dict[tuple[str, Viewer, bool], tuple[float, Response]] = {}
        self._for_the_model: set[str] = set()
        self._stamp: object = None
        self._lock = threading.Lock()

    def use_model_for(self, causes: Iterable[Cause]) -> int:
        """Returns the most calls that this can take. It blocks on each, so it is for the terminal."""
        sends_private = self.answerer.archive.settings.assistant.private
        self._for_the_model = {
            one.id for one in causes if sends_private or not any(map(is_private, one.askers.audiences))
        }
        return len(self._for_the_model)

    def to(self, cause: Cause) -> TodaysAnswer:
        archive = self.answerer.archive
        question = excerpt_for(cause, archive.store), cause.askers
        with self._lock:
            store, index = archive.store, archive.index()
            stamp = (store.id, store.threads.revision, index.written_at, votes_stamp(store.database), archive.settings)
            if stamp != self._stamp or len(self._known) > _REMEMBERED:
                self._stamp, self._known = stamp, {}
            if question not in self._known:
                text, viewer = question
                ask = self.answerer.ask_as_operator if cause.id in self._for_the_model else self.answerer.ask
                self._known[question] = _told(text, ask(fenced(text), viewer, hints=Hints(every_candidate=True)))
            self._lately[_identity(cause)] = (time.monotonic(), self._known[question].response)
            return self._known[question]

    def recent_response(self, cause: Cause) -> Response:
        """For totals. On a busy server something changes every minute, and each time they would take many seconds."""
        at, response = self._lately.get(_identity(cause), (0.0, None))
        return response if response and time.monotonic() - at < _RECENT_SECONDS else self.to(cause).response


def _identity(cause: Cause) -> tuple[str, Viewer, bool]:
    return cause.id, cause.askers, cause.has_marked_fix


def _told(asked: str, answer: Answer) -> TodaysAnswer:
    response: Response = "answers" if answer.verdict == "answer" else "suggests" if answer.fixes else "nothing"
    parts = {part.id: part for fix in (*answer.fixes, *answer.alternatives) for part in (fix, fix.leads_to) if part}
    return TodaysAnswer(
        asked,
        response,
        answer.fixes,
        list(parts.values())[:_CANDIDATES],
        any(error.crash or is_generic(error) for error in answer.errors[:1]),
        answer.held[:_HELD],
    )
