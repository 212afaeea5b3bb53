"""The operator's language model: when it is called, and what the asker gets when it fails."""

import asyncio
import hashlib
import logging
import os
import time
from datetime import UTC, datetime

import msgspec

from bot.core.archive import Archive
from bot.core.asker import Asker
from bot.core.decision_log import CALL_LOGGER
from bot.settings.assistant import AssistantSettings
from index.assistant.check import CheckOutcome, check_model, check_requests
from index.assistant.client import Completion, ModelError, ModelServer
from index.assistant.reply import fixes_in
from index.assistant.request import ModelRequest

log = logging.getLogger(__name__)

_CACHED = 256
_WAITING_FOR_EACH = 4  # past so many for each call under way, an asker does better without the model
_CHECK_AGAIN_SECONDS = 120


class Assistant:
    """For one event loop at a time."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._use(archive.settings.assistant)

    def _use(self, settings: AssistantSettings) -> None:
        self._settings = settings
        self._server = ModelServer(settings.url or "", settings.model or "", os.environ.get("SEENIT_ASSISTANT_KEY"))
        self._turns, self._under_way = asyncio.Semaphore(settings.at_once), 0
        self._replies: dict[tuple[str, str], str] = {}
        self._checking: asyncio.Task[None] | None = None
        self._passed: bool | None = None if settings.check else True
        self._check_after = 0.0

    @property
    def settings(self) -> AssistantSettings:
        """As they stand, since they can be reloaded."""
        if self._archive.settings.assistant != self._settings:
            self._use(self._archive.settings.assistant)
        return self._settings

    def may_read(self, *, private: bool) -> bool:
        """Whether a question from such a place is sent to a model."""
        return bool(self.settings.url) and self._passed is not False and (self.settings.private or not private)

    async def is_ready(self, *, wait: bool) -> bool:
        """Starts the model's test if it has not been taken. Members do not `wait` for that."""
        if self.settings.url and self._passed is None and time.monotonic() >= self._check_after:
            if stored := await asyncio.to_thread(self._archive.store.model_calls.checked, self._subject):
                self._note(msgspec.json.decode(stored, type=CheckOutcome))
            elif self._checking is None or self._checking.done():
                self._checking = asyncio.create_task(self._check_quietly())
        if wait and self._checking and not self._checking.done():
            await self._checking
        return bool(self.settings.url and self._passed)

    async def check(self) -> CheckOutcome:
        """Tests the model now, and keeps the outcome. Raises ModelError where its server fails."""
        settings, subject = self.settings, self._subject
        cases = await asyncio.to_thread(list, check_requests(settings.context, writes=settings.writes != "never"))
        outcome = await check_model(self._complete, cases)
        await asyncio.to_thread(self._archive.store.model_calls.record_check, subject, msgspec.json.encode(outcome))
        return outcome

    async def _check_quietly(self) -> None:
        subject = self._subject
        try:
            outcome = await self.check()
        except ModelError as problem:
            self._check_after = time.monotonic() + _CHECK_AGAIN_SECONDS
            log.warning("%s", problem)
        else:
            if subject == self._subject:
                self._note(outcome)

    def _note(self, outcome: CheckOutcome) -> None:
        self._passed = not outcome.failed_at
        if outcome.failed_at:
            remedy = "Choose another, or run `seenit doctor` to test it again, and then restart."
            log.warning("The language model is not used: it failed the test of %s. %s", outcome.failed_at, remedy)

    @property
    def _subject(self) -> str:
        settings = self.settings
        tested = settings.url, settings.model, settings.context, settings.timeout, settings.writes == "never"
        return hashlib.sha256(msgspec.json.encode(tested)).hexdigest()

    async def reply_to(self, request: ModelRequest, asker: Asker) -> str | None:
        """A reply that `fixes_in` can read, or None. The reason for that is logged."""
        settings, key = self.settings, (request.instructions, request.material)
        if key in self._replies:
            _log_call("cached")
            return self._replies[key]
        if self._under_way >= settings.at_once * (1 + _WAITING_FOR_EACH):
            _log_call("busy")
            return None
        self._under_way += 1
        try:
            caps = settings.per_day, settings.per_person
            if not await asyncio.to_thread(
                self._archive.store.model_calls.spend, asker.person, datetime.now(UTC), *caps
            ):
                _log_call("over budget")
                return None
            async with asker.waiting():
                reply = await self._call(request)
        finally:
            self._under_way -= 1
        if reply:
            self._replies[key] = reply
            if len(self._replies) > _CACHED:
                del self._replies[next(iter(self._replies))]
        return reply

    async def _call(self, request: ModelRequest) -> str | None:
        started, completion = time.monotonic(), Completion("", 0, 0)
        try:
            completion = await self._complete(request)
            await asyncio.to_thread(fixes_in, completion.text, request)
        except ModelError as problem:
            log.warning("%s", problem)
            _log_call(problem.failure, time.monotonic() - started, completion)
            return None
        _log_call("answered", time.monotonic() - started, completion)
        return completion.text

    async def _complete(self, request: ModelRequest) -> Completion:
        return await self._server.complete(request.body, request.tokens, self._settings.timeout, self._turns)


def _log_call(outcome: str, seconds: float | None = None, completion: Completion | None = None) -> None:
    """The metrics count these records. They hold no text."""
    fields: dict[str, object] = {"outcome": outcome}
    if seconds is not None and completion:
        fields |= {
            "seconds": round(seconds, 3),
            "prompt_tokens": completion.prompt_tokens,
            "reply_tokens": completion.reply_tokens,
        }
    logging.getLogger(CALL_LOGGER).info("model call", extra={"fields": fields})
