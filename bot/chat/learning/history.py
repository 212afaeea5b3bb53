"""What reading a channel's past threads is like on every platform."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable

from bot.chat.learning.conversations import Learning
from bot.chat.learning.privacy import Privacy, PrivateChannel
from bot.chat.model import ChatConversation, Platform
from bot.chat.rules import Rules
from bot.core.archive import Archive
from bot.maintenance.import_summary import ImportSummary
from knowledge.sources.model import Skipped
from knowledge.store.threads import Outcome

log = logging.getLogger(__name__)


class HistorySync:
    """Writes the store, not the index. A channel that fails is logged, counts as `broken`, and loses nothing.

    Only `full` reads a thread again that shows no change, and so catches edits made while no bot was running.
    """

    platform: Platform
    lists_dead_threads = False  # a thread stays in its channel's listing after its question is deleted

    def __init__(self, archive: Archive, *, full: bool) -> None:
        self._archive, self._full = archive, full
        self._rules, self._solutions = Rules(archive.settings), archive.store.solutions
        self._learning, self._privacy = Learning(archive, self._rules), Privacy(archive, self._rules)
        self.summary = ImportSummary()

    async def _stored_threads(self, channel: str) -> dict[str, str | None]:
        return await asyncio.to_thread(self._solutions.threads_in, self.platform, channel)

    async def _sync_thread(
        self, key: str, stamp: str, read: ChatConversation | Callable[[], Awaitable[ChatConversation | None]]
    ) -> None:
        """`stamp` is how the thread stands in its channel's listing."""
        if not self._full and await asyncio.to_thread(self._solutions.is_synced, key, stamp):
            self.summary.outcomes[Outcome.UNCHANGED] += 1
            return
        conversation = read if isinstance(read, ChatConversation) else await read()
        await self._learning.sync(key, conversation, self.summary)
        if conversation is not None or self.lists_dead_threads:
            await asyncio.to_thread(self._solutions.note_synced, key, stamp)

    async def _remove(self, keys: Iterable[str]) -> None:
        self.summary.removed += await asyncio.to_thread(self._learning.remove, keys)

    async def _hide(self, channels: Iterable[PrivateChannel]) -> None:
        await asyncio.to_thread(self._privacy.follow, self.platform, channels)

    def _failed(self, place: str, problem: object) -> None:
        log.error("Could not read %s. %s", place, problem)
        self.summary.skip(Skipped(place=place, reason=self._not_read, detail=str(problem)))

    _not_read = "channel not read"
