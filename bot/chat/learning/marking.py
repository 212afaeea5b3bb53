"""Who may mark a solution, and the approval of a member's mark."""

import asyncio

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.learning.conversations import Learning
from bot.chat.model import Button, ChatConversation, Decision, Person, Place, PlatformError, Responder, Response
from knowledge.store.chat.solutions import Solution
from knowledge.store.threads import Outcome
from knowledge.text.addresses import address_key

_PROPOSALS_AN_HOUR = 10


async def _refuse(responder: Responder, response: Response, reason: str) -> Decision:
    await responder.tell(response)
    return Decision("refused", reason)


def _objection(conversation: ChatConversation | None, message_id: str) -> Response | None:
    posts = conversation.posts if conversation else ()
    post = next((post for post in posts if post.id == message_id), None)
    if post is None:
        return notices.MESSAGE_GONE
    if post.bot or not (post.text.strip() or post.files):
        return notices.NOTHING_TO_QUOTE
    return notices.NO_QUESTION if post is posts[0] else None


class Marking:
    def __init__(self, context: Context, learning: Learning) -> None:
        self._archive, self._rules, self._clock = context.archive, context.rules, context.clock
        self._learning, self._solutions = learning, context.store.solutions

    async def mark(self, message_id: str, place: Place, person: Person, responder: Responder) -> Decision:
        if not self._rules.learns(place):
            return await _refuse(responder, notices.NOT_LEARNING, "not learning here")
        conversation = await responder.conversation(message_id, place.thread)
        if objection := _objection(conversation, message_id):
            return await _refuse(responder, objection, "not a solution")
        assert conversation is not None
        solution = Solution(address_key(conversation.url), message_id, person.digest, place.thread)
        if self._rules.moderates(person, place):
            return await self._learn(conversation, solution, responder, "moderator")
        is_asker = person.id == conversation.posts[0].author_id
        marked = await asyncio.to_thread(self._solutions.marked, solution.thread_key)
        if marked and marked.message_id == message_id:
            return await _refuse(responder, notices.ALREADY_MARKED, "duplicate")
        # Even a trusted asker does not overrule a moderator.
        if is_asker and self._rules.chat.trust_askers and (marked is None or marked.marked_by == person.digest):
            return await self._learn(conversation, solution, responder, "asker")
        waiting = await asyncio.to_thread(self._solutions.pending, solution.thread_key)
        if not (waiting and waiting.message_id == message_id):
            if waiting and not is_asker and waiting.marked_by != person.digest:
                return await _refuse(responder, notices.ANOTHER_WAITS, "another mark waits")
            cap = (f"proposals of {person.digest}", _PROPOSALS_AN_HOUR, self._clock.now())
            if not await asyncio.to_thread(self._archive.store.handled.count_under, *cap):
                return await _refuse(responder, notices.TOO_OFTEN, "person cap")
            await self._ask_moderators(conversation, solution, responder, by_asker=is_asker)
        await responder.tell(notices.AWAITS_MODERATOR)
        return Decision("mark waits", "asker" if is_asker else "member")

    async def _ask_moderators(
        self, conversation: ChatConversation, solution: Solution, responder: Responder, *, by_asker: bool
    ) -> None:
        token = await asyncio.to_thread(self._solutions.propose, solution)
        url = next(post.url for post in conversation.posts if post.id == solution.message_id)
        buttons = (Button("Approve", f"approve:{token}", "primary"), Button("Dismiss", f"dismiss:{token}"))
        request = Response(notices.approval_request(url, by_asker=by_asker), buttons)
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
            return await _refuse(responder, notices.MODERATORS_ONLY, "not allowed")
        pending = await asyncio.to_thread(self._solutions.pending, token)
        if pending is None:
            decision = await _refuse(responder, notices.ALREADY_DECIDED, "expired button")
        elif not approve:
            await responder.tell(notices.DISMISSED)
            decision = Decision("mark dismissed", "moderator")
        else:
            conversation = await responder.conversation(pending.message_id, pending.chat_thread)
            if objection := _objection(conversation, pending.message_id):
                decision = await _refuse(responder, objection, "not a solution")
            else:
                assert conversation is not None
                decision = await self._learn(conversation, pending, responder, "approved")
        if pending:
            await asyncio.to_thread(self._solutions.dismiss, pending.message_id)
        await responder.take_down()
        return decision

    async def _learn(
        self, conversation: ChatConversation, solution: Solution, responder: Responder, reason: str
    ) -> Decision:
        if await self._learning.keep(conversation, solution) is Outcome.FORGOTTEN:
            return await _refuse(responder, notices.FORGOTTEN, "forgotten")
        await asyncio.to_thread(self._archive.indexer.apply_edits)
        await responder.tell(notices.MARKED_PRIVATELY if self._rules.audience(conversation.place) else notices.MARKED)
        return Decision("marked", reason)

    async def unmark(self, message_id: str, place: Place, person: Person, responder: Responder) -> Decision:
        marked = await asyncio.to_thread(self._solutions.of_message, message_id)
        solution = marked or await asyncio.to_thread(self._solutions.pending, message_id)
        if solution is None:
            return await _refuse(responder, notices.NOT_MARKED, "not a solution")
        if solution.marked_by != person.digest and not self._rules.moderates(person, place):
            return await _refuse(responder, notices.NOT_YOURS_TO_UNMARK, "not allowed")
        if marked:
            await asyncio.to_thread(self._learning.unmark, marked.thread_key)
            await asyncio.to_thread(self._archive.indexer.apply_edits)
        else:
            await asyncio.to_thread(self._solutions.dismiss, message_id)
        await responder.tell(notices.UNMARKED)
        return Decision("unmarked", "asked")
