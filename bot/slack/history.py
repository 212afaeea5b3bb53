"""Reads the past threads of the channels that the bot learns from."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from bot.chat.learning.history import HistorySync
from bot.chat.learning.privacy import PrivateChannel
from bot.chat.model import ChatConversation
from bot.core.archive import Archive
from bot.maintenance.import_summary import ImportSummary
from bot.slack.api import SLACK, Endpoints, SlackApi
from bot.slack.checks import unlisted_workspace
from bot.slack.payloads import Channel, Identity, SlackMessage
from bot.slack.remedies import SlackError
from bot.slack.tokens import SlackTokens
from bot.slack.workspace import Workspace
from knowledge.problems import SeenitError
from knowledge.text.addresses import address_key

# Slack lets an app read about 50 threads a minute, and the running bot needs some of them for its replies.
THREADS_IN_A_BURST, BURST_SECONDS = 15, 30.0


async def sync_history(
    archive: Archive, tokens: SlackTokens, *, full: bool = False, endpoints: Endpoints = SLACK
) -> ImportSummary:
    api, settings = SlackApi(tokens.bot, endpoints), archive.settings.slack
    identity = await api.identity()
    if finding := unlisted_workspace(identity, settings):
        raise SeenitError(f"{finding.detail}. {finding.remedy}")
    api.moves = await asyncio.to_thread(archive.store.channels.moves, "slack")
    sync = _SlackSync(archive, api, identity, full=full)
    await sync.run()
    return sync.summary


class _SlackSync(HistorySync):
    platform = "slack"

    def __init__(self, archive: Archive, api: SlackApi, identity: Identity, *, full: bool) -> None:
        super().__init__(archive, full=full)
        self._workspace = Workspace(api, identity, self._rules)
        self._read_at: deque[float] = deque(maxlen=THREADS_IN_A_BURST)

    async def run(self) -> None:
        await self._workspace.name_channels()
        for channel in map(str, self._rules.slack.learn_channels):
            try:
                await self._channel(channel)
            except SlackError as problem:
                self._failed(channel, problem)

    async def _channel(self, channel_id: str) -> None:
        channel = await self._look_at(channel_id)
        try:
            await self._read(channel)
        except SlackError:
            with suppress(SlackError):
                await self._look_at(channel_id)
            raise
        await self._look_at(channel_id)  # It may have turned private while it was being read.

    async def _read(self, channel: Channel) -> None:
        unlisted = await self._stored_threads(channel.id)
        oldest = "~"  # sorts after every ts
        with self._archive.indexer.progress(f"#{channel.name}", None) as advance:
            async for page in self._workspace.api.history(channel.id):
                for question in page.messages:
                    oldest = min(oldest, question.ts)
                    if question.reply_count and question.is_said and not question.is_reply:
                        key = address_key(self._workspace.identity.link(channel.id, question.ts))
                        unlisted.pop(key, None)
                        await self._thread(key, channel, question)
                        advance(1)
        # The free plan hides old history, and a retention policy drops it unannounced. Nobody deleted that.
        deleted = [key for key, root in unlisted.items() if (root or "") >= oldest]
        await self._remove(deleted)

    async def _look_at(self, channel_id: str) -> Channel:
        """A deleted channel and one that turned private without the bot look alike, and neither may be quoted."""
        try:
            channel = await self._workspace.api.channel(channel_id)
        except SlackError as problem:
            if problem.code == "channel_not_found":
                await self._follow(channel_id, private=True)
            raise
        await self._follow(channel_id, private=channel.is_private)
        return channel

    async def _follow(self, channel_id: str, *, private: bool) -> None:
        await self._hide([PrivateChannel(await self._workspace.place(channel_id, private=private))])

    async def _thread(self, key: str, channel: Channel, question: SlackMessage) -> None:
        audience = self._learning.rules.audience(await self._workspace.place(channel.id, private=channel.is_private))
        ticked = await self._workspace.is_ticked(question)
        stamp = repr((question.text, question.reply_count, question.latest_reply, ticked, audience))
        await self._sync_thread(key, stamp, lambda: self._paced_conversation(channel, question.ts))

    async def _paced_conversation(self, channel: Channel, root: str) -> ChatConversation | None:
        if len(self._read_at) == THREADS_IN_A_BURST:
            await asyncio.sleep(self._read_at[0] + BURST_SECONDS - time.monotonic())
        self._read_at.append(time.monotonic())
        return await self._workspace.conversation(channel, root)
