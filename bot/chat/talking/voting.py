"""Votes on what a reply showed, a moderator's veto, and word to the moderators of a disputed fix."""

import asyncio
import logging
from collections.abc import Iterable

from bot.chat import decision_notices
from bot.chat.context import Context
from bot.chat.delivery.saved_answer import FixPointer, SavedAnswer
from bot.chat.model import Person, Place, PlatformError, Responder, Response
from knowledge.store.chat.votes import Role
from knowledge.store.tallies import disputes

log = logging.getLogger(__name__)


class Voting:
    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._store = context, context.rules, context.store

    def cast(self, saved: SavedAnswer, on: Iterable[FixPointer], person: Person, role: Role, *, helpful: bool) -> None:
        """It blocks."""
        signature, error = (saved.error.signature, saved.error.message) if saved.error else ("", "")
        for fix in on:
            cast = self._store.votes.cast
            cast(signature, fix.key, person.digest, helpful=helpful, error=error, fix_id=fix.id, role=role)
            if helpful and role == "asker":
                self._store.suggestions.confirm(fix.key, person.digest, self._context.clock.now())

    def against_all(self, saved: SavedAnswer, person: Person, role: Role) -> None:
        """The texts that it showed, or else the threads that it linked. It blocks."""
        links = [FixPointer("", pointer.key) for pointer in saved.shown]
        self.cast(saved, saved.fixes or links, person, role, helpful=False)

    async def report_disputes(self, saved: SavedAnswer, place: Place, responder: Responder) -> None:
        """Once for each fix that a person had marked or written, and that people now say is wrong."""
        if channel := self._rules.moderator_channel(place):
            for response in await asyncio.to_thread(self._new_disputes, saved, place):
                try:
                    await responder.post(channel, response)
                except PlatformError as problem:
                    log.error("Could not tell the moderators of a disputed fix. %s", problem)

    def _new_disputes(self, saved: SavedAnswer, place: Place) -> list[Response]:
        if saved.error is None:
            return []
        signature, now = saved.error.signature, self._context.clock.now()
        disputed = {one.fix_id: one for one in disputes(self._store.database, signature) if not one.is_veto}
        ids = [fix.id for fix in saved.fixes if fix.id in disputed]
        return [
            decision_notices.disputed(fix, disputed[fix.id].askers, disputed[fix.id].bystanders)
            for fix in saved.recall(ids, self._context.answerer, self._rules.viewer(place))
            if fix.accepted
            and not fix.is_builtin
            and fix.id in disputed
            and self._store.handled.add(f"disputed {signature} {fix.id} {disputed[fix.id].askers > 1}", now=now)
        ]
