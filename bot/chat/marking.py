"""Who may mark a solution, and the approval of an asker's mark."""

import asyncio

from bot.archive import Archive
from bot.chat import notices
from bot.chat.asking import Decision
from bot.chat.learned import Learned
from bot.chat.model import Button, Conversation, Person, Place, PlatformError, Responder, Response
from bot.chat.rules import Rules
from knowledge.addresses import address_key
from knowledge.store.solutions import Solution
from knowledge.store.threads import Outcome


async def _refuse(via: Responder, response: Response, reason: str) -> Decision:
    await via.tell(response)
    return Decision("refused", reason)


def _objection(conversation: Conversation | None, message_id: str) -> Response | None:
    posts = conversation.posts if conversation else ()
    post = next((post for post in posts if post.id == message_id), None)
    if post is None:
        return notices.MESSAGE_GONE
    if post.bot or not (post.text.strip() or post.files):
        return notices.NOTHING_TO_QUOTE
    return notices.NO_QUESTION if post is posts[0] else None


class Marking:
    def __init__(self, archive: Archive, rules: Rules, learned: Learned) -> None:
        self._archive, self._rules, self._learned, self._solutions = archive, rules, learned, learned.solutions

    async def mark(self, message_id: str, place: Place, person: Person, via: Responder) -> Decision:
        if not self._rules.learns(place):
            return await _refuse(via, notices.NOT_LEARNING, "not learning here")
        conversation = await via.conversation(message_id, place.thread)
        if objection := _objection(conversation, message_id):
            return await _refuse(via, objection, "not a solution")
        assert conversation is not None
        solution = Solution(address_key(conversation.url), message_id, person.digest, place.thread)
        if self._rules.moderates(person, place):
            return await self._learn(conversation, solution, via, "moderator")
        if person.id != conversation.posts[0].author_id:
            return await _refuse(via, notices.NOT_YOURS_TO_MARK, "not allowed")
        marked = await asyncio.to_thread(self._solutions.marked, solution.thread_key)
        if marked and marked.message_id == message_id:
            return await _refuse(via, notices.ALREADY_MARKED, "duplicate")
        # Even a trusted asker does not overrule a moderator.
        if self._rules.chat.trust_askers and (marked is None or marked.marked_by == person.digest):
            return await self._learn(conversation, solution, via, "asker")
        if not await asyncio.to_thread(self._solutions.pending, message_id):
            await self._ask_moderators(conversation, solution, via)
        await via.tell(notices.AWAITS_MODERATOR)
        return Decision("mark waits", "asker")

    async def _ask_moderators(self, conversation: Conversation, solution: Solution, via: Responder) -> None:
        token = await asyncio.to_thread(self._solutions.propose, solution)
        url = next(post.url for post in conversation.posts if post.id == solution.message_id)
        buttons = (Button("Approve", f"approve:{token}", "primary"), Button("Dismiss", f"dismiss:{token}"))
        request = Response(notices.approval_request(url), buttons)
        channel = self._rules.moderator_channel(conversation.place)
        try:
            await (via.post(channel, request) if channel else via.reply(request))
        except PlatformError:
            await asyncio.to_thread(self._solutions.dismiss, solution.message_id)
            raise

    async def decide(self, token: str, place: Place, person: Person, via: Responder, *, approve: bool) -> Decision:
        if not self._rules.moderates(person, place):
            return await _refuse(via, notices.MODERATORS_ONLY, "not allowed")
        pending = await asyncio.to_thread(self._solutions.pending, token)
        if pending is None:
            decision = await _refuse(via, notices.ALREADY_DECIDED, "expired button")
        elif not approve:
            await via.tell(notices.DISMISSED)
            decision = Decision("mark dismissed", "moderator")
        else:
            conversation = await via.conversation(pending.message_id, pending.chat_thread)
            if objection := _objection(conversation, pending.message_id):
                decision = await _refuse(via, objection, "not a solution")
            else:
                assert conversation is not None
                decision = await self._learn(conversation, pending, via, "approved")
        if pending:
            await asyncio.to_thread(self._solutions.dismiss, pending.message_id)
        await via.take_down()
        return decision

    async def _learn(self, conversation: Conversation, solution: Solution, via: Responder, reason: str) -> Decision:
        if await self._learned.keep(conversation, solution) is Outcome.FORGOTTEN:
            return await _refuse(via, notices.FORGOTTEN, "forgotten")
        await asyncio.to_thread(self._archive.catch_up)
        await via.tell(notices.MARKED_PRIVATELY if self._rules.audience(conversation.place) else notices.MARKED)
        return Decision("marked", reason)

    async def unmark(self, message_id: str, place: Place, person: Person, via: Responder) -> Decision:
        marked = await asyncio.to_thread(self._solutions.of_message, message_id)
        solution = marked or await asyncio.to_thread(self._solutions.pending, message_id)
        if solution is None:
            return await _refuse(via, notices.NOT_MARKED, "not a solution")
        if solution.marked_by != person.digest and not self._rules.moderates(person, place):
            return await _refuse(via, notices.NOT_YOURS_TO_UNMARK, "not allowed")
        if marked:
            await asyncio.to_thread(self._learned.unmark, marked.thread_key)
            await asyncio.to_thread(self._archive.catch_up)
        else:
            await asyncio.to_thread(self._solutions.dismiss, message_id)
        await via.tell(notices.UNMARKED)
        return Decision("unmarked", "asked")
