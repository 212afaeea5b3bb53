"""A member has their own data deleted, with no operator involved."""

import asyncio
import logging

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.model import Decision, Person, Responder
from bot.maintenance.forgetting import forget_author
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

_REQUESTS_PER_HOUR = 3  # each reads the whole archive


async def forget_member(context: Context, person: Person, responder: Responder) -> Decision:
    """`person` is whoever pressed the button, so nobody can ask for another."""
    store, indexer = context.store, context.answerer.archive.indexer
    requests = f"deletions of {person.digest}"
    if not await asyncio.to_thread(store.handled.count_under, requests, _REQUESTS_PER_HOUR, context.clock.now()):
        await responder.tell(notices.TOO_OFTEN)
        return Decision("refused", "too often")
    gone = await asyncio.to_thread(forget_author, store, person.id)
    try:
        await responder.tell(notices.deleted(gone))
    finally:
        try:
            if gone.threads:  # Their words are shown no more, but only a new index is free of them.
                await asyncio.to_thread(indexer.rebuild)
        except SeenitError as problem:
            log.warning("Run `seenit rebuild` to wipe a member's deleted words from the index's files. %s", problem)
    return Decision("forgot", "asked")
