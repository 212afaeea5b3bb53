"""Looks a question up, with the operator's language model where this place's words may be sent to it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.chat.context import Context
from bot.chat.model import Person, Place, PlatformError, Responder
from bot.core.asker import Asker
from bot.core.sharing import WorkTurn
from index.results import Answer, Hints, Turn
from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.viewer import is_private

log = logging.getLogger(__name__)

_UNNOTICED_SECONDS = 1


class Consulting:
    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._answerer = context, context.rules, context.answerer

    def is_sent(self, place: Place) -> bool:
        has_model = bool(self._context.archive.settings.assistant.url)
        return has_model and self._answerer.assistant.may_read(private=self._rules.is_private(place))

    def may_send(self, fix: Fix) -> bool:
        return self._answerer.assistant.may_read(private=is_private(fix.audience))

    async def answer(
        self,
        text: str,
        errors: list[FoundError],
        hints: Hints,
        place: Place,
        person: Person,
        turn: WorkTurn,
        responder: Responder | None,
        conversation: Sequence[Turn] = (),
    ) -> Answer:
        """With no `responder`, the model is left out."""

        @asynccontextmanager
        async def waiting() -> AsyncIterator[None]:
            await turn.leave()
            # Whoever did not ask may get no reply, so they are promised none.
            showing = asyncio.create_task(_show_working(responder)) if responder and not hints.unprompted else None
            try:
                yield
            finally:
                if showing:
                    showing.cancel()

        asker = Asker(person.digest, self._rules.is_private(place), conversation, waiting) if responder else None
        viewer = self._rules.viewer(place)
        answer = await self._answerer.answer(text, viewer, errors, hints, compute=turn.compute, asker=asker)
        for fix in (*answer.fixes, *answer.alternatives):
            if fix.kind == "generated":
                asked = next(iter(answer.errors), None), self._rules.audience(place), person.digest
                await asyncio.to_thread(self._context.store.suggestions.keep, fix, *asked, self._context.clock.now())
        return answer


async def _show_working(responder: Responder) -> None:
    await asyncio.sleep(_UNNOTICED_SECONDS)
    try:
        await responder.show_working()
    except PlatformError as problem:
        log.warning("Could not show that a reply is on its way. %s", problem)
