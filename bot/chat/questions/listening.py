"""Works out what a message in a channel is: a question, a follow-up, thanks to a helper, or talk."""

import asyncio

from msgspec.structs import replace

from bot.chat.context import Context
from bot.chat.delivery.reply_gate import OLDEST_MESSAGE
from bot.chat.delivery.replying import Replying
from bot.chat.learning.saving import Saving
from bot.chat.model import Decision, Message, Responder
from bot.chat.questions.asking import Asking, load_of
from bot.chat.questions.surroundings import earlier_messages, find_log, is_helped_since_reply, is_tool_output
from bot.chat.talking.follow_ups import FollowUps, Standing
from bot.chat.talking.phrases import Feedback, is_advice, is_thanks, prose_of, read_follow_up, topic_of, wants_help
from bot.chat.talking.talking_back import TalkingBack
from bot.inputs import Reading, has_more_to_read
from knowledge.errors import read_errors
from knowledge.questions.account import Account


def _is_reply(message: Message) -> bool:
    return message.to_bot or message.in_thread or message.direct


class Listening:
    def __init__(self, context: Context, replying: Replying, asking: Asking, follow_ups: FollowUps) -> None:
        self._context, self._rules, self._gate = context, context.rules, replying.gate
        self._asking, self._follow_ups, self._saving = asking, follow_ups, Saving(context, replying.gate)
        self._talking_back = TalkingBack(context, replying, asking, follow_ups)

    async def hear(self, message: Message, responder: Responder) -> Decision | None:
        """None for what is none of the bot's business, and not worth a line in the log."""
        standing, is_awaited = await asyncio.to_thread(self._recall, message)
        if not (message.addressed or message.to_bot or is_awaited or standing or self._rules.watches(message.place)):
            return await self._saving.hear(message, responder)
        if message.sent_at and message.edited_at and message.edited_at - message.sent_at > OLDEST_MESSAGE:
            return Decision("quiet", "old message")
        is_called = message.addressed or message.to_bot or is_awaited
        alone, person = replace(message, about=None), message.author.digest
        async with self._context.workload.turn(person, asked=is_called or bool(standing), load=load_of(alone)) as turn:
            if await asyncio.to_thread(self._gate.is_settled, message):
                return Decision("quiet", "duplicate")
            reading = await self._asking.read(alone, turn, asked=is_called)
            prose = prose_of(message.text, reading.errors)
            said = None if message.edited else read_follow_up(prose)
            meant = await self._meant(message, reading, prose, said, standing, is_called, responder)
            if isinstance(meant, Message) and not meant.about:
                so_far = await self._talking_back.so_far(meant, standing, responder) if _is_reply(message) else []
                draft = await self._asking.draft(meant, reading, turn, responder, so_far)
        if meant is None:
            return await self._talking_back.call_helper(message, standing, responder)
        if isinstance(meant, Standing):
            if is_tool_output(reading.errors) and not (said and said.outcome in ("failed", "person")):
                said = Feedback("failed")  # The same error again.
            return await self._talking_back.hear(message, meant, said, reading, responder)
        if isinstance(meant, Decision):
            return await self._saving.hear(message, responder) or meant
        if meant.about:
            async with self._context.workload.turn(person, load=load_of(meant)) as turn:
                draft = await self._asking.draft(
                    meant, await self._asking.read(meant, turn, asked=True), turn, responder
                )
        return await (self._asking.reply if meant.addressed else self._asking.volunteer)(meant, draft, responder)

    def _recall(self, message: Message) -> tuple[Standing | None, bool]:
        return self._follow_ups.standing(message), self._gate.awaits_log(message)

    async def _meant(
        self,
        message: Message,
        reading: Reading,
        prose: str,
        said: Feedback | None,
        standing: Standing | None,
        is_called: bool,
        responder: Responder,
    ) -> Message | Standing | Decision | None:
        """A question to look up, the reply that it talks back to, a reason to keep quiet, or None for a person."""
        is_to_bot, has_log = message.addressed or message.to_bot, is_tool_output(reading.errors)
        if is_to_bot and said and said.outcome == "person" and not (has_log or message.files):
            return None
        if standing and self._goes_on(message, standing, said, reading):
            if await self._is_for_a_helper(message, responder):
                return Decision("quiet", "a person is helping")
            if not (is_to_bot or said or any(it.own for it in await earlier_messages(message, responder))):
                return Decision("quiet", "nothing to add")  # It was written before the reply came.
            if has_log or not is_to_bot or (said and said.outcome != "thanks"):
                return standing
        if not is_to_bot or (message.edited and not message.addressed):
            return await self._overheard(message, reading, prose, standing, is_called, responder)
        question = await self._with_its_log(replace(message, addressed=True), reading, responder)
        if has_log or message.files or message.edited or has_more_to_read(message.text):
            return question
        return await asyncio.to_thread(self._reply_to_go_on_from, question, standing) or question

    @staticmethod
    def _goes_on(message: Message, standing: Standing, said: Feedback | None, reading: Reading) -> bool:
        """Another error is a new question, whatever is said with it."""
        if message.edited or (message.addressed and message.about):
            return False
        if not is_tool_output(reading.errors):
            return not (message.files or has_more_to_read(message.text)) or bool(said and not message.files)
        known, has_failed = standing.saved.error, said and said.outcome == "failed"
        is_same = known is not None and reading.errors[0].signature == known.signature
        is_reply = message.to_bot or (message.in_thread and message.addressed)
        return is_same and standing.is_for(message.author) and bool(has_failed or is_reply)

    def _reply_to_go_on_from(self, question: Message, standing: Standing | None) -> Standing | None:
        """None when these words point to a log that has had no reply. It blocks."""
        if (about := question.about) is None:
            return standing
        if about.is_blank or read_errors(about.text) or has_more_to_read(about.text, about.files):
            is_theirs = standing and standing.question and standing.question.message_url == about.url
            if not (is_theirs or self._gate.is_answered(about)):
                return None
            if not (standing or question.in_thread):
                return None
        return standing or self._follow_ups.standing(replace(question, author=about.author))

    async def _with_its_log(self, message: Message, reading: Reading, responder: Responder) -> Message:
        """It has `about` if its log is elsewhere."""
        alone = replace(message, about=None)
        is_whole = is_tool_output(reading.errors) or message.files or has_more_to_read(message.text)
        if message.about and not message.about.is_blank and is_whole:
            return alone if reading.errors and reading.errors[0].role == "cause" else message
        if is_whole or message.direct or is_thanks(message.text):
            return alone
        earlier = await earlier_messages(message, responder)
        return replace(message, about=await asyncio.to_thread(find_log, message, earlier, self._gate.is_answered))

    async def _overheard(
        self,
        message: Message,
        reading: Reading,
        prose: str,
        standing: Standing | None,
        is_called: bool,
        responder: Responder,
    ) -> Message | Decision:
        """It is `addressed` if it is owed a reply all the same."""
        alone = replace(message, about=None)
        if not (reading.errors or (is_called and message.files) or self._is_plain_question(message)):
            return Decision("quiet", "no error")
        if is_advice(prose):
            return Decision("quiet", "advice")
        if not is_called and Account(message.text).is_over:
            return Decision("quiet", "error is over")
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
    def _is_plain_question(message: Message) -> bool:
        """Talk must cost no search. A forum post is a question by its place, and a reply is for someone else."""
        if message.in_thread or message.about or message.text.startswith("@"):
            return False
        return (message.titled or wants_help(message.text)) and bool(topic_of(message.text))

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
        if message.text.startswith("@") or (message.about and message.about.author.id != message.author.id):
            return True
        return await asyncio.to_thread(is_helped_since_reply, message, await earlier_messages(message, responder))
