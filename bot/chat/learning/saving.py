"""When an asker thanks a helper, offers one button to save that fix."""

import asyncio

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.reply_gate import ReplyGate
from bot.chat.learning.conversations import is_help_with_an_error
from bot.chat.model import ChatConversation, ChatPost, Decision, Message, Responder
from bot.chat.talking.phrases import is_me_too, read_follow_up
from knowledge.text.addresses import address_key


def _thanked(conversation: ChatConversation, thanks: Message) -> ChatPost | None:
    """The helper's message that was replied to, or else the last one that does more than ask."""
    question, *replies = conversation.posts
    earlier = [post for post in replies if not (thanks.sent_at and post.sent_at > thanks.sent_at)]
    helps = [post for post in earlier if not post.bot and post.author_id != question.author_id and post.text]
    if question.author_id != thanks.author.id or not is_help_with_an_error(conversation):
        return None
    if thanks.about:
        helps = [post for post in helps if post.id == thanks.about.id]
    return next((it for it in reversed(helps) if not (it.text.endswith("?") or is_me_too(it.text))), None)


class Saving:
    def __init__(self, context: Context, gate: ReplyGate) -> None:
        self._rules, self._solutions, self._gate = context.rules, context.store.solutions, gate

    async def hear(self, message: Message, responder: Responder) -> Decision | None:
        place, rules = message.place, self._rules
        is_wanted = rules.chat.offer_to_save and rules.learns(place) and not rules.shadows(place)
        if not is_wanted or message.edited or message.to_bot or not (message.in_thread or message.about):
            return None
        said = read_follow_up(message.text)
        if not said or said.outcome not in ("worked", "thanks"):
            return None
        conversation = await responder.conversation(message.id, place.thread)
        if not conversation or not (fix := await asyncio.to_thread(_thanked, conversation, message)):
            return None
        key = address_key(conversation.url)
        if await asyncio.to_thread(lambda: self._solutions.marked(key) or self._solutions.pending(key)):
            return None
        if reason := await asyncio.to_thread(self._gate.clear_remark, message, f"offered to save {key}"):
            return Decision("quiet", reason)
        await responder.tell(notices.offer_to_save(fix.url, fix.id))
        return Decision("replied", "offer to save")
