"""Reads what was written while the bot was away, since Slack repeats an event for five minutes only."""

import asyncio
import logging
from datetime import datetime

import msgspec

from bot.chat.dispatcher import Dispatcher
from bot.chat.model import Place, Responder
from bot.slack.events import heard
from bot.slack.payloads import Channel, SlackMessage
from bot.slack.responder import SlackResponder
from bot.slack.workspace import Workspace
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

_LEAST_MESSAGES = 200  # of a channel, since an old one's thread may have new replies
_MOST_MESSAGES = 1000
_SECONDS_A_THREAD = 3  # Slack lets an app read about 50 a minute, and replies and syncs need some


class SlackWayBack(msgspec.Struct, frozen=True):
    channel: str
    response_url: str  # lasts 30 minutes
    thread: str | None
    in_thread: bool


class SlackCatchUp:
    def __init__(self, dispatcher: Dispatcher, workspace: Workspace) -> None:
        self._catching_up, self._rules, self._workspace = dispatcher.catching_up, dispatcher.rules, workspace
        self._dispatcher = dispatcher

    async def run(self) -> None:
        identity = self._workspace.identity
        if identity.team_id not in self._rules.slack.workspaces:
            return
        marks = self._dispatcher.read_marks_again(
            "slack",
            lambda channel: SlackResponder(workspace=self._workspace, channel=channel, user=""),
            pause=_SECONDS_A_THREAD,
            drop_if_gone=False,  # the free plan hides old threads, which nobody deleted
        )
        await asyncio.gather(marks, self._questions())

    async def _questions(self) -> None:
        identity = self._workspace.identity
        await self._catching_up.resume_commands("slack", self._revive)
        if not (since := self._catching_up.since):
            return
        known = [Channel(channel, is_im=True) for channel in await self._catching_up.direct_channels("slack")]
        joined = await self._workspace.api.joined(direct="im:read" in identity.scopes)
        for channel in {channel.id: channel for channel in (*joined, *known) if not channel.is_archived}.values():
            try:
                private, direct = channel.is_private, channel.is_im
                recent = await self._recent(channel.id, since)
                history = [
                    await heard(self._workspace, it, channel.id, private=private, direct=direct) for it in recent
                ]
                await self._catching_up.replay(history)
            except SeenitError as problem:
                log.error("Could not look for missed questions in channel %s. %s", channel.id, problem)

    async def _revive(self, encoded: str) -> tuple[Place, Responder]:
        way_back = msgspec.json.decode(encoded, type=SlackWayBack)
        responder = SlackResponder(workspace=self._workspace, user="", **msgspec.structs.asdict(way_back))
        return await self._workspace.place_to_answer(way_back.channel, None, way_back.thread), responder

    async def _recent(self, channel: str, since: datetime) -> list[SlackMessage]:
        listed: list[SlackMessage] = []
        async for page in self._workspace.api.history(channel):
            listed += page.messages
            if len(listed) >= _MOST_MESSAGES or (len(listed) >= _LEAST_MESSAGES and listed[-1].sent_at < since):
                break
        messages = {message.ts: message for message in listed}
        for opening in listed:
            if float(opening.latest_reply or 0) >= since.timestamp():
                messages |= {message.ts: message for message in await self._workspace.api.thread(channel, opening.ts)}
        return [message for message in messages.values() if message.is_said and message.sent_at >= since]
