"""Works out what a message in a channel is: a question, a follow-up, thanks to a helper, or talk."""

import asyncio

from msgspec.structs import replace

from bot.chat.context import Context
from bot.chat.delivery.reply_gate import OLDEST_MESSAGE, ReplyGate
from bot.chat.learning.saving import Saving
from bot.chat.model import Decision, Message, Responder
from bot.chat.questions.asking import Asking, is_slow_to_read
from bot.chat.questions.surroundings import earlier_messages, find_log, is_helped_since_reply, is_tool_output
from bot.chat.talking.follow_ups import FollowUps, Standing
from bot.chat.talking.phrases import Feedback, is_advice, is_thanks, prose_of, read_follow_up
from bot.inputs import Reading, has_more_to_read


class Listening:
    def __init__(self, context: Context, gate: ReplyGate, asking: Asking, follow_ups: FollowUps) -> None:
        self._context, self._rules, self._gate = context, context.rules, gate
        self._asking, self._follow_ups, self._saving = asking, follow_ups, Saving(context, gate)

    async def hear(self, message: Message, responder: Responder) -> Decision | None:
        """None for what is none of the bot's business, and not worth a line in the log."""
        standing, is_awaited = await asyncio.to_thread(self._recall, message)
        if not (message.addressed or message.to_bot or is_awaited or standing or self._rules.watches(message.place)):
            return await self._saving.hear(message, responder)
        if message.sent_at and message.edited_at and message.edited_at - message.sent_at > OLDEST_MESSAGE:
            return Decision("quiet", "old message")
        is_called = message.addressed or message.to_bot or is_awaited
        alone = replace(message, about=None)
        async with self._context.workload.turn(asked=is_called or bool(standing), slow=is_slow_to_read(alone)):
            if await asyncio.to_thread(self._gate.is_settled, message):
                return Decision("quiet", "duplicate")
            reading = await self._asking.read(alone, asked=is_called)
            prose = prose_of(message.text, reading.errors)
            said = standing and self._follow_up(message, standing, prose, reading)
            question = (
                None if said else await self._as_question(message, reading, prose, standing, is_called, responder)
            )
            if isinstance(question, Message) and not question.about:
                draft = await self._asking.draft(question, reading)
        if standing and said:
            if await self._is_for_a_helper(message, responder):
                return await self._saving.hear(message, responder) or Decision("quiet", "a person is helping")
            return await self._follow_ups.hear(message, standing, said, responder)
        if not isinstance(question, Message):
            return await self._saving.hear(message, responder) or question
        if question.about:
            async with self._context.workload.turn(asked=True, slow=is_slow_to_read(question)):
                draft = await self._asking.draft(question, await self._asking.read(question, asked=True))
        return await (self._asking.reply if question.addressed else self._asking.volunteer)(question, draft, responder)

    def _recall(self, message: Message) -> tuple[Standing | None, bool]:
        return self._follow_ups.standing(message), self._gate.awaits_log(message)

    @staticmethod
    def _follow_up(message: Message, standing: Standing, prose: str, reading: Reading) -> Feedback | None:
        """Another error is a new question, whatever is said with it."""
        if message.edited or (message.addressed and message.about):
            return None
        said, known = read_follow_up(prose), standing.saved.error
        if is_tool_output(reading.errors):
            is_same = known and reading.errors[0].signature == known.signature
            return said if is_same and said and said.outcome == "failed" else None
        if not (known or standing.saved.quoted_keys):
            return None
        return said if said and said.outcome != "thanks" else None

    async def _as_question(
        self,
        message: Message,
        reading: Reading,
        prose: str,
        standing: Standing | None,
        is_called: bool,
        responder: Responder,
    ) -> Message | Decision:
        """`addressed` if it is owed a reply, and with `about` if its log is elsewhere."""
        alone = replace(message, about=None)
        if message.addressed:
            is_whole = is_tool_output(reading.errors) or message.files or has_more_to_read(message.text)
            if message.about and not message.about.is_blank and is_whole:
                return alone if reading.errors and reading.errors[0].role == "cause" else message
            if is_whole or message.direct or is_thanks(message.text):
                return alone
            earlier = await earlier_messages(message, responder)
            return replace(message, about=await asyncio.to_thread(find_log, message, earlier, self._gate.is_answered))
        if not (reading.errors or (is_called and message.files)):
            return Decision("quiet", "no error")
        if is_advice(prose):
            return Decision("quiet", "advice")
        if is_called and (message.files or is_tool_output(reading.errors)):
            return replace(alone, addressed=True)
        if standing and self._is_next_error(standing, reading) and not await self._is_for_a_helper(message, responder):
            return replace(alone, addressed=True)
        if not self._rules.watches(message.place):
            return Decision("quiet", "not asked")
        if is_advice(prose, in_reply=True) and await self._is_reply_to_another(message, responder):
            return Decision("quiet", "advice")
        return alone

    @staticmethod
    async def _is_reply_to_another(message: Message, responder: Responder) -> bool:
        opening = (await earlier_messages(message, responder))[:1] if message.in_thread else []
        return any(other.author.id != message.author.id for other in (*opening, *filter(None, [message.about])))

    @staticmethod
    def _is_next_error(standing: Standing, reading: Reading) -> bool:
        """Whoever asked the bot once need not call it again in that thread."""
        error, known = reading.errors[0], standing.saved.error
        is_new = (
            is_tool_output(reading.errors) and error.role == "cause" and error.signature != (known and known.signature)
        )
        return is_new and bool(standing.question and standing.question.prompted)

    @staticmethod
    async def _is_for_a_helper(message: Message, responder: Responder) -> bool:
        if message.addressed or message.to_bot:
            return False
        if message.about and message.about.author.id != message.author.id:
            return True
        return await asyncio.to_thread(is_helped_since_reply, message, await earlier_messages(message, responder))
