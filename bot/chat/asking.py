"""From a message to its reply, or to silence."""

import asyncio
import logging
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from bot.answering import Answerer
from bot.chat import notices
from bot.chat.files import is_image, read_logs
from bot.chat.ledger import OLDEST_MESSAGE, Ledger, Ruling
from bot.chat.model import Message, Responder, Response
from bot.chat.outline import Outline, Pointer
from bot.chat.rules import Rules
from bot.chat.small_talk import is_greeting, is_thanks
from bot.chat.workload import Workload
from bot.replies import Code, Reply, line, list_reply, reply_to
from index.results import Answer
from knowledge.errors import read_errors
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

SEARCH_HEADING = "The nearest threads:"
LISTED = 5


class Decision(NamedTuple):
    decision: str
    reason: str
    verdict: str | None = None


class Asking:
    def __init__(self, answerer: Answerer, rules: Rules, ledger: Ledger, workload: Workload) -> None:
        self._answerer, self._rules, self._ledger, self._workload = answerer, rules, ledger, workload

    async def answer(self, message: Message, via: Responder, *, private: bool) -> Decision:
        if message.sent_at and datetime.now(UTC) - message.sent_at > OLDEST_MESSAGE:
            return Decision("quiet", "old message")
        async with self._workload.turn(asked=message.addressed):
            if await asyncio.to_thread(self._ledger.is_settled, message):
                return Decision("quiet", "duplicate")
            answer, reply = await self._look_up(message)
        if answer is None and not message.addressed:
            return Decision("quiet", "no error")
        outline = Outline.of(answer) if answer else Outline()
        ruling = await self._ruling(message, outline, private=private)
        if ruling.quiet_because:
            return Decision("quiet", ruling.quiet_because, outline.verdict)
        if answer and not message.addressed and self._rules.shadows(message.place):
            await self._shadow(message, answer, reply, via)
            return Decision("shadowed", "unprompted", outline.verdict)
        response = Response(reply, outline.buttons(ruling.token, private=private) if ruling.token else ())
        await (via.tell if private else via.reply)(response)
        return Decision(
            "replied", "command" if private else "asked" if message.addressed else "unprompted", outline.verdict
        )

    async def search(self, message: Message, via: Responder) -> Decision:
        audiences = self._rules.visible(message.place)
        async with self._workload.turn(asked=True):
            matches = await self._workload.compute(lambda: self._answerer.search(message.text, audiences))
        pointers = tuple(map(Pointer.to, matches))
        outline = Outline(shown=pointers[:LISTED], others=pointers[LISTED:])
        ruling = await self._ruling(message, outline, private=True)
        if ruling.quiet_because:
            return Decision("quiet", ruling.quiet_because)
        buttons = outline.buttons(ruling.token, private=True) if ruling.token else ()
        await via.tell(
            Response(list_reply(SEARCH_HEADING, matches[:LISTED]), buttons) if matches else notices.NO_THREADS
        )
        return Decision("replied", "search")

    async def _look_up(self, message: Message) -> tuple[Answer | None, Reply]:
        """With no answer where there was nothing to look up."""
        if not message.files and is_thanks(message.text):
            return None, notices.WELCOME.reply
        if not (message.files or message.about) and is_greeting(message.text):
            return None, self._help(message)
        parts = [message, message.about] if message.about else [message]
        files = [file for part in parts for file in part.files]
        logs = await read_logs(files, self._rules.chat.max_file_mb)
        texts = [text for text in (*(part.text for part in parts), *logs.texts) if text and not text.isspace()]
        screenshot = any(map(is_image, files))
        answer = await self._workload.compute(lambda: self._ask(message, texts)) if texts else None
        remarks = tuple(map(line, logs.remarks))
        if message.about and not (message.about.text or message.about.files) and not (answer and answer.errors):
            return None, notices.CANNOT_SEE_LOG.reply
        if answer:
            reply = reply_to(answer, forum=self._rules.chat.new_topic_url, screenshot=screenshot)
            return answer, replace(reply, blocks=reply.blocks + remarks) if answer.verdict != "answer" else reply
        if remarks:
            return None, Reply(remarks)
        return None, notices.SCREENSHOT.reply if screenshot else self._help(message)

    def _help(self, message: Message) -> Reply:
        return notices.help_for(message.place.platform, learning=self._rules.learns(message.place)).reply

    def _ask(self, message: Message, texts: list[str]) -> Answer | None:
        text = "\n".join(texts)
        # Most of a channel's messages are talk, and need no embedding.
        if not message.addressed and not read_errors(text):
            return None
        return self._answerer.ask(text, self._rules.visible(message.place))

    async def _ruling(self, message: Message, outline: Outline, *, private: bool) -> Ruling:
        try:
            return await asyncio.to_thread(self._ledger.rule, message, outline, private=private)
        except SeenitError as problem:
            # A full disk costs the buttons, but whoever asked still gets the answer.
            log.error("Could not record a question. %s", problem)
            return Ruling(None if message.addressed else "store failed")

    async def _shadow(self, message: Message, answer: Answer, reply: Reply, via: Responder) -> None:
        match = answer.matches[0]
        withheld = bool(match.audience)
        if self._rules.audience(message.place):
            reply = Reply(tuple(block for block in reply.blocks if not isinstance(block, Code)))
            if match.fix and match.fix.leads_to:  # A public thread may point to one that only this channel may see.
                in_public = await asyncio.to_thread(self._answerer.lookup, match.key)
                withheld = not (in_public and in_public.fix and in_public.fix.leads_to == match.fix.leads_to)
        channel = self._rules.moderator_channel(message.place)
        assert channel is not None
        await via.post(channel, notices.shadowed(message.url, None if withheld else reply))
