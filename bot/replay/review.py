"""A saved replay, read with today's threads and the maintainers' judgements."""

import math
import zlib
from collections.abc import Container, Iterable
from datetime import datetime
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.replay.caution import LEVELS, CautionAdvice, GivenAnswer, Level, Standing, advise, level_at
from bot.replay.evidence import Evidence
from bot.replay.history import as_of
from bot.replay.saved_replay import Offer, Replayed, SavedReplay
from bot.reports.causes import CHAT_SITES
from bot.reports.listed_thread import ListedThread
from index.results import ScoredFix
from knowledge.errors import read_errors
from knowledge.errors.signatures import cause_id
from knowledge.fixes.resolving import fix_in_post
from knowledge.notes.editing import keys_by_signature
from knowledge.questions.setups import read_setup
from knowledge.threads import Thread
from knowledge.viewer import Viewer


class Summary(Struct, frozen=True, kw_only=True):
    ran_at: datetime
    assisted: bool
    changes_since: int  # threads that have changed since
    questions: int
    undated: int
    first_asked_at: datetime | None
    last_asked_at: datetime | None
    median_wait_seconds: float | None
    never_solved: int
    caution: float  # the setting
    levels: list[Level]
    advice: CautionAdvice
    judged_right_in_chat: int  # such as with Post and Reject, in shadow mode
    judged_wrong_in_chat: int
    answered_with_notes: int  # at the setting, had all of today's notes been there from the start

    @property
    def current(self) -> Level:
        return min(self.levels, key=lambda level: abs(level.caution - self.caution))


class Case(Struct, frozen=True, kw_only=True):
    """An answer that the bot would have given, beside what in fact solved the question."""

    question: ListedThread
    error: str
    waited_seconds: float | None
    answer: ListedThread
    fix_id: str
    confidence: float
    standing: Standing
    evidence: Evidence | None
    judged: bool


def short_id(question_key: str) -> str:
    return f"{zlib.crc32(question_key.encode()):08x}"


class Review:
    """It is as if the threads that `viewer` may not see had never been there."""

    def __init__(self, archive: Archive, replay: SavedReplay, viewer: Viewer) -> None:
        self._archive, self._replay, self._viewer = archive, replay, viewer
        self._judgements, self._answerer = archive.store.judgements, Answerer(archive)
        self._questions = [asked for asked in replay.questions if self._thread(asked.key)]
        self._answered = [
            (asked, offer)
            for asked in self._questions
            if (offer := asked.offer) and (offer.built_in or self._thread(offer.key))
        ]

    def summary(self) -> Summary:
        replay, caution = self._replay, self._archive.settings.answers.caution
        given = [self._given(asked, offer) for asked, offer in self._answered]
        waits = [asked.waited for asked in self._questions if asked.waited is not None]
        cautions = sorted({*LEVELS, max(caution, replay.lowest_caution)})
        noted = {cause_id(signature) for signature in keys_by_signature(self._archive.store) if signature}
        answered = {asked.key for asked, offer in self._answered if offer.confidence >= caution}
        in_chat = [right for (key, _), right in self._judgements.all().items() if key.startswith(CHAT_SITES)]
        return Summary(
            ran_at=replay.ran_at,
            assisted=replay.assisted,
            changes_since=self._archive.store.threads.count_changes(replay.revision),
            questions=len(self._questions),
            undated=replay.undated,
            first_asked_at=self._questions[0].asked_at if self._questions else None,
            last_asked_at=self._questions[-1].asked_at if self._questions else None,
            median_wait_seconds=median(waits) if waits else None,
            never_solved=sum(not asked.solved for asked in self._questions),
            caution=caution,
            levels=[level_at(level, given, len(self._questions)) for level in cautions],
            advice=advise(given),
            judged_right_in_chat=in_chat.count(True),
            judged_wrong_in_chat=in_chat.count(False),
            answered_with_notes=sum(asked.cause in noted or asked.key in answered for asked in self._questions),
        )

    def answered(
        self,
        caution: float = 0,
        standing: Standing | None = None,
        below: float | None = None,
        kept: Container[str] = (),
    ) -> list[Replayed]:
        """Newest first. Those whose `short_id` is `kept` are listed whatever their standing."""
        return [
            asked
            for asked, offer in reversed(self._answered)
            if caution <= offer.confidence < (below or math.inf)
            and (standing in (None, self._given(asked, offer).standing) or short_id(asked.key) in kept)
        ]

    def cases(self, answered: Iterable[Replayed]) -> list[Case]:
        return [case for asked in answered if asked.offer and (case := self._case(asked, asked.offer))]

    def _thread(self, key: str) -> Thread | None:
        thread = self._archive.store.threads.get(key)
        return thread if thread and thread.posts and self._viewer.may_see(thread.audience) else None

    def _given(self, asked: Replayed, offer: Offer) -> GivenAnswer:
        judgement = self._judgements.of(asked.key, offer.key, offer.fix_id)
        standing: Standing = "wrong" if judgement is False else "right" if judgement or offer.evidence else "unknown"
        return GivenAnswer(offer.confidence, standing, judgement is not None, asked.solved, asked.waited)

    def _case(self, asked: Replayed, offer: Offer) -> Case | None:
        question, source = self._thread(asked.key), self._thread(offer.key)
        if not question or not (source or offer.built_in):
            return None
        error, given = next(iter(read_errors(question.posts[0].body)), None), self._given(asked, offer)
        if source:
            shown = self._quoted(source, offer, asked.asked_at)
        else:
            setup = read_setup(question.posts[0].body)
            shown = next(iter(self._answerer.fixes([offer.fix_id], self._viewer, error, setup)), None)
        if shown:
            answer = ListedThread.offering(replace(shown, confidence=offer.confidence), source)
        elif source:
            answer = ListedThread.of(source, None)
        else:
            return None
        return Case(
            question=ListedThread.of(question, self._archive.fix_of(question)),
            error=error.text if error else "",
            waited_seconds=asked.waited,
            answer=answer,
            fix_id=offer.fix_id,
            confidence=round(offer.confidence, 3),
            standing=given.standing,
            evidence=offer.evidence,
            judged=given.judged,
        )

    def _quoted(self, thread: Thread, offer: Offer, moment: datetime) -> ScoredFix | None:
        """The words that the bot would have shown that day, even if another post has been marked since."""
        then = as_of(thread, moment)
        if then and (fix := self._archive.fix_in(then, offer.fix_id)):
            # Only the live index knows what a pointer leads to, and what became of a pull request.
            today = next(iter(self._answerer.fixes([offer.fix_id], self._viewer)), None)
            return replace(ScoredFix.of(fix), leads_to=today and today.leads_to, change=today.change if today else "")
        post = thread.post(offer.post_number)
        return ScoredFix.of(fix_in_post(thread, post, 0.0)) if post else None
