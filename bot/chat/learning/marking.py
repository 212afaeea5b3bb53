"""Who may mark a solution, and the approval of a member's mark."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from bot.chat import decision_notices, notices
from bot.chat.context import Context
from bot.chat.learning.conversations import Learning
from bot.chat.model import Button, ChatConversation, Decision, Person, Place, PlatformError, Responder, Response
from bot.replies import Reply
from knowledge.store.chat.solutions import LearnedThread, Solution
from knowledge.store.threads import Outcome
from knowledge.text.addresses import address_key
from knowledge.text.edits import words_digest

log = logging.getLogger(__name__)

_PROPOSALS_AN_HOUR = 10


async def refuse(responder: Responder, response: Response, reason: str) -> Decision:
    await responder.tell(response)
    return Decision("refused", reason)


def objection_to(conversation: ChatConversation | None, message_id: str) -> Response | None:
    posts = conversation.posts if conversation else ()
    post = next((post for post in posts if post.id == message_id), None)
    if post is None:
        return notices.MESSAGE_GONE
    if post.bot or not (post.text.strip() or post.files):
        return notices.NOTHING_TO_QUOTE
    return notices.NO_QUESTION if post is posts[0] else None


def _words(conversation: ChatConversation, message_id: str) -> str:
    """With its author's messages beside it, which may be quoted with it."""
    posts = [post for post in conversation.posts if not post.bot or post.id == message_id]
    place = next(place for place, post in enumerate(posts) if post.id == message_id)
    own = (post for post in posts[max(place - 1, 1) : place + 2] if post.author_id == posts[place].author_id)
    return words_digest("\n".join(f"{post.text} {[file.name for file in post.files]}" for post in own))


class Marking:
    def __init__(self, context: Context, learning: Learning) -> None:
        self._archive, self._rules, self._clock = context.archive, context.rules, context.clock
        self._learning, self._solutions = learning, context.store.solutions

    async def mark(self, message_id: str, place: Place, person: Person, responder: Responder) -> Decision:
        if not self._rules.learns(place):
            return await refuse(responder, notices.NOT_LEARNING, "not learning here")
        conversation = await responder.conversation(message_id, place.thread)
        if objection := objection_to(conversation, message_id):
            return await refuse(responder, objection, "not a solution")
        assert conversation is not None
        solution = Solution(address_key(conversation.url), message_id, person.digest, place.thread)
        if self._rules.moderates(person, place):
            return await self._learn(conversation, solution._replace(approved=True), responder, "moderator")
        is_asker = person.id == conversation.posts[0].author_id
        marked = await asyncio.to_thread(self._solutions.marked, solution.thread_key)
        if marked and marked.message_id == message_id:
            return await refuse(responder, notices.ALREADY_MARKED, "duplicate")
        # Even a trusted asker does not overrule a moderator.
        if is_asker and self._rules.chat.trust_askers and (marked is None or marked.marked_by == person.digest):
            return await self._learn(conversation, solution, responder, "asker")
        waiting = await asyncio.to_thread(self._solutions.pending, solution.thread_key)
        if not (waiting and (waiting.message_id, waiting.words) == (message_id, _words(conversation, message_id))):
            if waiting and waiting.message_id != message_id and not is_asker and waiting.marked_by != person.digest:
                return await refuse(responder, notices.ANOTHER_WAITS, "another mark waits")
            cap = (f"proposals of {person.digest}", _PROPOSALS_AN_HOUR, self._clock.now())
            if not await asyncio.to_thread(self._archive.store.handled.count_under, *cap):
                return await refuse(responder, notices.TOO_OFTEN, "person cap")
            await self._ask_moderators(
                conversation, solution, responder, partial(notices.approval_request, by_asker=is_asker)
            )
        await responder.tell(notices.AWAITS_MODERATOR)
        return Decision("mark waits", "asker" if is_asker else "member")

    async def _ask_moderators(
        self,
        conversation: ChatConversation,
        solution: Solution,
        responder: Responder,
        wording: Callable[[str | None], Reply],
    ) -> None:
        solution = solution._replace(words=_words(conversation, solution.message_id))
        token = await asyncio.to_thread(self._solutions.propose, solution)
        url = next(post.url for post in conversation.posts if post.id == solution.message_id)
        buttons = (Button("Approve", f"approve:{token}", "primary"), Button("Dismiss", f"dismiss:{token}"))
        request = Response(wording(url), buttons)
        channel = self._rules.moderator_channel(conversation.place)
        try:
            await (responder.post(channel, request) if channel else responder.reply(request))
        except PlatformError:
            await asyncio.to_thread(self._solutions.dismiss, solution.message_id)
            raise

    async def decide(
        self, token: str, place: Place, person: Person, responder: Responder, *, approve: bool
    ) -> Decision:
        if not self._rules.moderates(person, place):
            return await refuse(responder, notices.MODERATORS_ONLY, "not allowed")
        pending = await asyncio.to_thread(self._solutions.pending, token)
        if pending is None:
            decision = await refuse(responder, notices.ALREADY_DECIDED, "expired button")
        elif not approve:
            await responder.tell(notices.DISMISSED)
            decision = Decision("mark dismissed", "moderator")
        else:
            conversation = await responder.conversation(pending.message_id, pending.chat_thread)
            if objection := objection_to(conversation, pending.message_id):
                decision = await refuse(responder, objection, "not a solution")
            elif conversation and pending.words not in (None, _words(conversation, pending.message_id)):
                decision = await refuse(responder, decision_notices.CHANGED_SINCE_PROPOSED, "rewritten")
            else:
                assert conversation is not None
                decision = await self._learn(conversation, pending._replace(approved=True), responder, "approved")
        if pending:
            await asyncio.to_thread(self._solutions.dismiss, pending.message_id)
        await responder.take_down()
        return decision

    async def _learn(
        self, conversation: ChatConversation, solution: Solution, responder: Responder, reason: str
    ) -> Decision:
        if await self._learning.keep(conversation, solution) is Outcome.FORGOTTEN:
            return await refuse(responder, notices.FORGOTTEN, "forgotten")
        await asyncio.to_thread(self._archive.indexer.apply_edits)
        await responder.tell(notices.MARKED_PRIVATELY if self._rules.is_private(conversation.place) else notices.MARKED)
        return Decision("marked", reason)

    async def read_again(self, learned: LearnedThread, responder: Responder, *, drop_if_gone: bool = False) -> bool:
        """Follows edits in a learned thread. Tells whether it changed."""
        key, thread = learned.key, learned.chat_thread
        marked = await asyncio.to_thread(self._solutions.marked, key)
        found = await responder.conversation(marked.message_id if marked else learned.message_id, thread)
        conversation = found and found.stored_as(key)
        if marked and (all(post.id != marked.message_id for post in found.posts) if found else drop_if_gone):
            return await asyncio.to_thread(self._learning.remove, [key]) > 0
        if conversation is None or await asyncio.to_thread(self._learning.has_words_of, conversation):
            return False
        await self._learning.keep(conversation)
        has_lapsed = marked and not await asyncio.to_thread(self._solutions.marked, key)
        if marked and has_lapsed and self._rules.moderator_channel(conversation.place):
            try:
                again = marked._replace(chat_thread=thread)
                await self._ask_moderators(conversation, again, responder, decision_notices.lapsed)
            except PlatformError as problem:
                log.error("Could not tell the moderators of a rewritten fix. %s", problem)
        return True

    async def unmark(self, message_id: str, place: Place, person: Person, responder: Responder) -> Decision:
        marked = await asyncio.to_thread(self._solutions.of_message, message_id)
        solution = marked or await asyncio.to_thread(self._solutions.pending, message_id)
        if solution is None:
            return await refuse(responder, notices.NOT_MARKED, "not a solution")
        if solution.marked_by != person.digest and not self._rules.moderates(person, place):
            return await refuse(responder, notices.NOT_YOURS_TO_UNMARK, "not allowed")
        if marked:
            await asyncio.to_thread(self._learning.unmark, marked.thread_key)
            await asyncio.to_thread(self._archive.indexer.apply_edits)
        else:
            await asyncio.to_thread(self._solutions.dismiss, message_id)
        await responder.tell(notices.UNMARKED)
        return Decision("unmarked", "asked")
