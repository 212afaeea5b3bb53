"""From a question to its reply, or to silence."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.replying import Replying
from bot.chat.delivery.saved_answer import Pointer, SavedAnswer
from bot.chat.model import Button, Decision, Message, PlatformError, Responder, Response
from bot.chat.questions.consulting import Consulting
from bot.chat.questions.surroundings import earlier_messages, helpers_messages
from bot.chat.talking.phrases import is_greeting, is_thanks
from bot.core.forum import where_to_ask
from bot.core.sharing import Load, WorkTurn
from bot.inputs import Reading, has_more_to_read, inputs_of
from bot.replies import Code, Reply, line, list_reply, reply_to
from index.results import Answer, Hints, Turn
from knowledge.errors import read_errors
from knowledge.text.decoding import well_formed

LISTED = 5


class Draft(NamedTuple):
    reply: Reply
    saved: SavedAnswer = SavedAnswer()
    answer: Answer | None = None


def _parts(message: Message) -> list[Message]:
    return [message, message.about] if message.about else [message]


def load_of(message: Message) -> Load:
    parts = _parts(message)
    if any(part.has_picture or (not part.files and has_more_to_read(part.text)) for part in parts):
        return "slow"
    return "files" if any(part.files for part in parts) else "text"


class Asking:
    def __init__(self, context: Context, replying: Replying) -> None:
        self._context, self._rules, self._replying = context, context.rules, replying
        self._consulting = Consulting(context)

    async def command(self, message: Message, responder: Responder) -> Decision:
        async with self._context.workload.turn(message.author.digest, load=load_of(message)) as turn:
            if await asyncio.to_thread(self._replying.gate.is_settled, message):
                return Decision("quiet", "duplicate")
            draft = await self.draft(message, await self.read(message, turn, asked=True), turn, responder)
        return await self.reply(message, draft._replace(saved=replace(draft.saved, private=True)), responder)

    async def search(self, message: Message, responder: Responder) -> Decision:
        viewer, workload = self._rules.viewer(message.place), self._context.workload
        async with workload.turn(message.author.digest) as turn:
            matches = await turn.compute(lambda: self._context.answerer.search(message.text, viewer))
        pointers = tuple(map(Pointer.to, matches))
        saved = SavedAnswer(shown=pointers[:LISTED], others=pointers[LISTED:], private=True)
        reply = list_reply(notices.SEARCH_HEADING, matches[:LISTED]) if matches else notices.NO_THREADS.reply
        decision = await self.reply(message, Draft(reply, saved), responder)
        return decision._replace(reason="search") if decision.decision == "replied" else decision

    async def read(self, message: Message, turn: WorkTurn, *, asked: bool) -> Reading:
        """With the message that it is about."""
        text = well_formed("\n".join(part.text for part in _parts(message) if part.text))
        files = [file for part in _parts(message) for file in part.files]
        if not files and not has_more_to_read(text):  # Most messages are talk, which must not wait behind searches.
            return Reading(text, await asyncio.to_thread(read_errors, text))
        inputs, max_mb = inputs_of(self._context.archive), self._rules.chat.max_file_mb
        return await inputs.read(text, files, max_mb, asked=asked, compute=turn.compute, weigh=turn.weigh)

    async def draft(
        self,
        message: Message,
        reading: Reading,
        turn: WorkTurn,
        responder: Responder | None,
        conversation: Sequence[Turn] = (),
    ) -> Draft:
        """The language model is used only where there is a `responder` to show that it is working."""
        if not reading.errors:
            if message.about and message.about.is_blank:
                return Draft(notices.CANNOT_SEE_LOG.reply)
            if reading.remarks and len(reading.text.split()) < 4:
                return Draft(Reply(tuple(map(line, reading.remarks))))
            if is_thanks(reading.text):
                return Draft(notices.WELCOME.reply)
            if is_greeting(reading.text):
                assistant, learning = self._context.archive.settings.assistant, self._rules.learns(message.place)
                return Draft(notices.help_for(message.place.platform, assistant, learning=learning).reply)
        place = message.place
        hints = Hints(
            prefer=self._rules.preferred_sources(place), unprompted=not message.addressed, misread=reading.misread
        )
        asked = reading.text, reading.errors, hints, place, message.author
        answer = await self._consulting.answer(*asked, turn, responder, conversation)
        return await asyncio.to_thread(self._worded, answer, reading)

    def _worded(self, answer: Answer, reading: Reading) -> Draft:
        is_sure = answer.verdict == "answer"
        reply = reply_to(answer, forum=None if is_sure else where_to_ask(self._context.archive))
        if not is_sure:
            reply = replace(reply, blocks=(*reply.blocks, *map(line, reading.remarks)))
        elif reading.misread:
            reply = replace(reply, blocks=(*reply.blocks, line(reading.remarks[-1], style="small")))
        return Draft(reply, replace(SavedAnswer.of(answer), misread=reading.misread), answer)

    async def reply(self, message: Message, draft: Draft, responder: Responder) -> Decision:
        """To someone who asked."""
        saved, replying = draft.saved, self._replying
        clearance = await replying.clear(message, saved)
        if clearance.quiet_because:
            return Decision("quiet", clearance.quiet_because, saved.verdict)
        response = replying.response(draft.reply, saved, clearance.token, message.place)
        await replying.send(message, (responder.tell if saved.private else responder.reply)(response))
        return Decision("replied", "command" if saved.private else "asked", saved.verdict)

    async def volunteer(self, message: Message, draft: Draft, responder: Responder) -> Decision:
        """To someone who did not ask: the answer, a quiet offer, or nothing."""
        if draft.answer is None or not (draft.answer.errors or draft.answer.verdict == "answer"):
            return Decision("quiet", "not sure", draft.saved.verdict)
        answer, saved, replying = draft.answer, draft.saved, self._replying
        is_sure, shadows = answer.verdict == "answer", self._rules.shadows(message.place)
        if shadows or not is_sure:
            saved = replace(saved, withheld=message.address)
        clearance = await replying.clear(message, saved, await self._reason_to_hush(message, answer, responder))
        if clearance.quiet_because or not (token := clearance.token):
            return Decision("quiet", clearance.quiet_because or "", saved.verdict)
        if shadows:
            await replying.send(message, self._shadow(message, draft, token, responder), to_asker=False)
            return Decision("shadowed", "unprompted", saved.verdict)
        offer = notices.offer(len(answer.fixes), token)
        response = replying.response(draft.reply, saved, token, message.place) if is_sure else offer
        await replying.send(message, responder.reply(response))
        return Decision("replied", "unprompted" if is_sure else "offer", saved.verdict)

    async def _reason_to_hush(self, message: Message, answer: Answer, responder: Responder) -> str | None:
        least = self._rules.chat.offer_above
        is_worth_offering = least is not None and bool(answer.fixes) and answer.fixes[0].confidence >= least
        if not (answer.verdict == "answer" or is_worth_offering):
            return "not sure"
        earlier = await earlier_messages(message, responder) if message.in_thread else []
        return (
            "a person is helping" if earlier and await asyncio.to_thread(helpers_messages, message, earlier) else None
        )

    async def _shadow(self, message: Message, draft: Draft, token: str, responder: Responder) -> None:
        reply: Reply | None = draft.reply
        if self._rules.is_private(message.place):
            answerer, viewer = self._context.answerer, self._rules.viewer(message.place)
            here = await asyncio.to_thread(draft.saved.quoted_fixes, answerer, viewer)
            in_public = await asyncio.to_thread(
                draft.saved.quoted_fixes, answerer, self._rules.moderators_viewer(message.place)
            )
            without_error = tuple(block for block in draft.reply.blocks if not isinstance(block, Code))
            reply = Reply(without_error) if in_public and here == in_public else None
        channel = self._rules.moderator_channel(message.place)
        if channel is None:
            raise PlatformError("Shadow mode cannot find moderator_channel by its name. Give its id.")
        buttons = (Button("Post", f"post:{token}", "primary"), Button("Reject", f"reject:{token}"))
        await responder.post(channel, Response(notices.shadowed(message.url, reply).reply, buttons))
