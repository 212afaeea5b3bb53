""" "Ask a helper": hands a question to people, with what has been tried."""

import asyncio

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.model import Decision, Person, Place, PlatformError, Responder, Response
from bot.chat.questions.systems import described
from bot.chat.talking.follow_ups import Standing, topic_for
from bot.replies import Reply

_CALLS_PER_PERSON_PER_HOUR = 3


class Helpers:
    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._handled = context, context.rules, context.store.handled

    async def call(
        self, standing: Standing, place: Place, person: Person, responder: Responder, url: str | None = None
    ) -> Decision:
        """`url` is of the message that asked for a person, if one did."""
        channel, role = self._rules.moderator_channel(place), self._rules.helper_role(place)
        key = f"helper {standing.stored.question_id or standing.token}"
        refusal: Response | None
        if not standing.is_for(person):
            refusal, pings = notices.ASKER_ONLY, False
        elif not (channel or role):
            topic = await asyncio.to_thread(topic_for, self._context.archive, standing.saved)
            refusal, pings = Response(Reply(notices.NO_HELPERS.reply.blocks, topic)), False
        else:
            refusal, pings = await asyncio.to_thread(self._take_turn, key, place, person)
        if refusal:
            await responder.tell(refusal)
            return Decision("refused", "helper not called")
        saved, question = standing.saved, standing.question
        viewer = self._rules.moderators_viewer(place) if channel else self._rules.viewer(place)
        tried = await asyncio.to_thread(saved.recall, list(saved.seen), self._context.answerer, viewer)
        call = notices.call_for_help(
            question.message_url if question else url, saved.error, described(saved.setup), tried
        )
        response = Response(call, ping=role if pings else None, signed=True)
        try:
            await (responder.post(channel, response) if channel else responder.reply(response))
        except PlatformError:
            await asyncio.to_thread(self._handled.remove, key)
            raise
        now = self._context.clock.now()
        await asyncio.to_thread(self._context.store.questions.change, question and question.id, now, state="handed")
        await responder.tell(notices.HELPER_CALLED)
        return Decision("handed over", "pinged" if pings and role else "not pinged")

    def _take_turn(self, key: str, place: Place, person: Person) -> tuple[Response | None, bool]:
        """Why no call may be made, and whether it may ping."""
        now = self._context.clock.now()
        with self._context.store.database.transaction():
            if self._handled.has_any(key):
                return notices.ALREADY_CALLED, False
            if not self._handled.count_under(f"calls of {person.digest}", _CALLS_PER_PERSON_PER_HOUR, now):
                return notices.TOO_OFTEN, False
            self._handled.add(key, now=now)
            most = self._rules.chat.helper_pings_per_hour
            return None, self._handled.count_under(f"pings on {place.platform}", most, now)
