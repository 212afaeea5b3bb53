"""Sends a reply between the two records that make it arrive once, whenever the process is killed."""

import asyncio
import logging
from collections.abc import Awaitable

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.reply_gate import Clearance, ReplyGate
from bot.chat.delivery.saved_answer import SavedAnswer, follow_all
from bot.chat.model import Message, Place, PlatformError, Response
from bot.core.forum import where_to_ask
from bot.replies import Reply, list_reply, reply_to
from index.results import Answer
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)


class Replying:
    def __init__(self, context: Context) -> None:
        self._context, self.gate = context, ReplyGate(context)

    async def clear(self, message: Message, saved: SavedAnswer, hush: str | None = None) -> Clearance:
        try:
            return await asyncio.to_thread(self.gate.clear, message, saved, hush)
        except SeenitError as problem:
            # A full disk costs the buttons, but whoever asked still gets the answer.
            log.error("Could not record a question. %s", problem)
            return Clearance(None if message.addressed else "store failed")

    async def send(self, message: Message, sending: Awaitable[None], *, to_asker: bool = True) -> None:
        """For a message that the gate has cleared. Its author's next one waits until the reply is recorded."""
        with self._context.workload.ahead_of_next(message.speaker):
            try:
                await sending
            except PlatformError:
                await self._finish(message, arrived=False)
                raise
            await self._finish(message, arrived=to_asker)

    async def _finish(self, message: Message, *, arrived: bool) -> None:
        try:
            await asyncio.to_thread(self.gate.finish, message, arrived=arrived)
        except SeenitError as problem:
            log.error("Could not record a reply. %s", problem)

    def response(self, reply: Reply, saved: SavedAnswer, token: str | None, place: Place) -> Response:
        if token is None:
            return Response(reply)
        if saved.systems:
            reply = replace(reply, blocks=(*reply.blocks, notices.WHICH_SYSTEM))
        rules = self._context.rules
        # With a moderators' channel alone, a helper is called only once the asker has come back.
        has_no_fix = not saved.quoted_keys and saved.error is not None and saved.error.role == "cause"
        is_stuck = bool(saved.tried or saved.earlier or saved.is_remark or saved.remarks)
        can_call = rules.helper_role(place) or (rules.moderator_channel(place) and is_stuck)
        return Response(reply, saved.buttons(token, helper=bool(can_call and (is_stuck or has_no_fix))))

    def again(self, saved: SavedAnswer, place: Place) -> Reply | None:
        """The reply from the threads as they stand now. None when what it offered is gone. It blocks."""
        answerer, viewer = self._context.answerer, self._context.rules.viewer(place)
        fixes, shown = saved.quoted_fixes(answerer, viewer), follow_all(saved.shown, answerer, viewer)
        if len(fixes) < len(saved.quoted_keys) or (saved.shown and not shown):
            return None
        if saved.verdict is None:
            return list_reply(notices.SEARCH_HEADING, shown)
        errors = [saved.error] if saved.error else []
        answer = Answer(verdict=saved.verdict, reason="", errors=errors, matches=shown, fixes=fixes, suggestions=shown)
        return reply_to(answer, forum=where_to_ask(self._context.archive))
