"""A moderator takes a wrong answer out for good, and may put a person's message in its place."""

import asyncio
from contextlib import suppress

from bot.chat import decision_notices, notices
from bot.chat.context import Context
from bot.chat.delivery.saved_answer import SavedAnswer
from bot.chat.learning.conversations import Learning
from bot.chat.learning.marking import objection_to, refuse
from bot.chat.model import ChatConversation, ChatPost, Decision, Person, Place, Responder
from bot.chat.talking.voting import Voting
from knowledge.errors import FoundError
from knowledge.notes.editing import UnusableNoteError, copy_of, make_note, replace_note
from knowledge.store.chat.solutions import Solution
from knowledge.store.threads import Outcome
from knowledge.text.addresses import address_key


class Correcting:
    def __init__(self, context: Context, learning: Learning) -> None:
        self._context, self._rules, self._store = context, context.rules, context.store
        self._learning, self._voting = learning, Voting(context)

    async def correct(self, message_id: str, place: Place, person: Person, responder: Responder) -> Decision:
        """The message is the wrong reply itself, or the one to put in its place."""
        if not self._rules.moderates(person, place):
            return await refuse(responder, notices.MODERATORS_ONLY, "not allowed")
        conversation = await responder.conversation(message_id, place.thread)
        chosen = next((post for post in conversation.posts if post.id == message_id), None) if conversation else None
        if conversation is None or chosen is None:
            return await refuse(responder, notices.MESSAGE_GONE, "not a solution")
        wrong = await asyncio.to_thread(self._wrong_replies, conversation, chosen)
        if not wrong:
            return await refuse(responder, decision_notices.NO_ANSWER_HERE, "no answer")
        if not chosen.bot and (objection := objection_to(conversation, message_id)):
            return await refuse(responder, objection, "not a solution")
        for saved in wrong.values():
            await asyncio.to_thread(self._voting.against_all, saved, person, "moderator")
        told = decision_notices.TAKEN_OUT if chosen.bot else decision_notices.TAKEN_OUT_NOT_LEARNING
        if not chosen.bot and self._rules.learns(place):
            solution = Solution(address_key(conversation.url), message_id, person.digest, approved=True)
            if await self._learning.keep(conversation, solution) is Outcome.FORGOTTEN:
                told = notices.FORGOTTEN
            else:
                await asyncio.to_thread(self._make_note, solution, next(iter(wrong.values())).error)
                told = (
                    decision_notices.REPLACED_PRIVATELY if self._rules.is_private(place) else decision_notices.REPLACED
                )
            await asyncio.to_thread(self._context.archive.indexer.apply_edits)
        for reply_id in wrong:
            await responder.remove(reply_id)
        await responder.tell(told)
        return Decision("corrected", "taken out" if chosen.bot else "replaced")

    def _wrong_replies(self, conversation: ChatConversation, chosen: ChatPost) -> dict[str, SavedAnswer]:
        """By message id: the chosen reply, or all the replies on the error that the chosen message follows."""
        replies = {}
        for post in [chosen] if chosen.bot else conversation.posts:
            stored = self._store.questions.reply(post.reply_token) if post.reply_token else None
            if stored and (saved := SavedAnswer.read(stored.answer)).offered_keys and not saved.withheld:
                replies[post.id] = saved
        earlier = [post.id for post in conversation.posts if post.id in replies and post.sent_at <= chosen.sent_at]
        meant = replies.get(chosen.reply_to or "") or replies.get((earlier or [*replies] or [""])[-1])
        return {one: saved for one, saved in replies.items() if meant and _signature(saved) == _signature(meant)}

    def _make_note(self, solution: Solution, error: FoundError | None) -> None:
        """A note leads for its error. Where none can be made, as in a private channel, the mark serves."""
        thread = self._store.threads.get(solution.thread_key)
        fix = self._context.archive.fix_of(thread) if thread else None
        post = thread.post(fix.post_number) if thread and fix else None
        if thread and fix and post and error:
            with suppress(UnusableNoteError):
                words = copy_of(post, thread, fix.text if fix.joined_post else post.body)
                note = make_note(title=thread.title, error=error.message, fix=words, audience=thread.audience)
                replace_note(self._store, note)


def _signature(saved: SavedAnswer) -> str:
    return saved.error.signature if saved.error else ""
