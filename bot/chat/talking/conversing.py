"""With a language model, the asker's next words are answered from the thread as the platform has it."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.saved_answer import SavedAnswer
from bot.chat.model import Message, Person, Place, Responder
from bot.chat.questions.consulting import Consulting
from bot.chat.questions.surroundings import earlier_messages
from bot.replies import Reply, fixes_reply
from index.results import Hints, Turn

_STILL_FAILS = Turn("asker", "I tried that, and it still fails.")


async def conversation_up_to(message: Message, first_url: str | None, responder: Responder) -> list[Message]:
    """From the question on. Outside a thread, other people's talk is no part of it and stays on the platform."""
    earlier = await earlier_messages(message, responder)
    first = next((place for place, it in enumerate(earlier) if it.url == first_url), None)
    if message.in_thread:
        return [it for it in earlier[first or 0 :] if it.own or not it.bot] + [message]
    kept: dict[str | None, Message] = {}
    for it in earlier[first:] if first is not None else ():
        is_theirs = it.author.id == message.author.id and (it.addressed or it.to_bot)
        if not kept or is_theirs or (it.own and it.reply_to in kept):
            kept[it.id] = it
    return [*kept.values(), message]


def turns_of(conversation: Sequence[Message]) -> list[Turn]:
    asker = conversation[-1].author.id
    return [Turn("bot" if it.own else "asker" if it.author.id == asker else "helper", it.text) for it in conversation]


class Conversing:
    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._consulting = context, context.rules, Consulting(context)

    def has_turns_left(self, saved: SavedAnswer, place: Place) -> bool:
        return self._consulting.is_sent(place) and saved.turns < self._context.archive.settings.assistant.turns

    def is_used_up(self, saved: SavedAnswer) -> bool:
        return saved.turns >= max(1, self._context.archive.settings.assistant.turns)

    async def respond(
        self, saved: SavedAnswer, conversation: Sequence[Message], place: Place, person: Person, responder: Responder
    ) -> tuple[Reply | None, SavedAnswer] | None:
        """No conversation stands for "Still fails". None if the model gave no reply, and no Reply if nothing new."""
        opening = conversation[0].text if len(conversation) > 1 else ""
        turns = turns_of(conversation[1:] or conversation) if conversation else [_STILL_FAILS]
        error = saved.error.message if saved.error else ""
        text = "\n".join(
            filter(None, ("" if error in opening else error, opening, turns[-1].text * bool(conversation)))
        )
        if not text:
            return None
        line = text.count("\n", 0, text.find(error)) + 1
        errors = [replace(saved.error, line=line)] if saved.error else []
        hints = Hints(said=saved.setup, tried=saved.tried, prefer=self._rules.preferred_sources(place))
        async with self._context.workload.turn(person.digest) as turn:
            if not any(it.speaker == "bot" for it in turns):
                shown = await asyncio.to_thread(saved.quoted_fixes, self._context.answerer, self._rules.viewer(place))
                turns[-1:-1] = [Turn("bot", fix.text) for fix in shown if self._consulting.may_send(fix)]
            answer = await self._consulting.answer(text, errors, hints, place, person, turn, responder, turns)
        if not answer.assisted:
            return None
        saved = replace(saved, turns=saved.turns + 1)
        new = [fix for fix in answer.fixes if not any(map(fix.is_named_by, saved.seen))]
        if not new:
            return None, saved
        fix = next((fix for fix in new if fix.kind == "generated"), new[0])  # It is worded for what they just said.
        heading = notices.next_fix(None, after_failure=True) if saved.tried == saved.seen else notices.MAY_ANSWER
        return fixes_reply(heading, [fix]), saved.going_on_with(fix)
