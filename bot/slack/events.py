"""What happens in channels: messages, edits, deletions, and a channel turning private."""

import asyncio
import logging

import msgspec
from msgspec.structs import replace

from bot.chat.dispatcher import Dispatcher
from bot.chat.learning.privacy import PrivateChannel
from bot.chat.model import Message
from bot.slack.api import Json
from bot.slack.payloads import SlackMessage
from bot.slack.remedies import SlackError
from bot.slack.responder import SlackResponder
from bot.slack.workspace import Workspace, message_id

log = logging.getLogger(__name__)


class Events:
    def __init__(self, dispatcher: Dispatcher, workspace: Workspace) -> None:
        self._dispatcher, self._workspace = dispatcher, workspace

    async def message(self, event: Json) -> None:
        """Takes `message` and `app_mention` alike. The dispatcher knows the two for one."""
        channel = event["channel"]
        match event.get("subtype"):
            case "message_deleted":
                await self._deleted(channel, event["deleted_ts"])
            case "message_changed":
                await self._changed(event)
            case "channel_convert_to_private":
                await self._follow(channel, private=True)
            case "channel_name" | "group_name":
                await self._workspace.name_channels()
            case "channel_join" | "group_join" if event.get("user") == self._workspace.identity.user_id:
                await self._workspace.name_channels()
            case "channel_join" | "group_join":
                self._workspace.directory.forget_channel(channel)  # Whoever joins may be from another organisation.
                await self._workspace.directory.note_joined(channel, event["user"])
            case _:
                said = msgspec.convert(event, SlackMessage)
                await self._said(event, said, edited=said.edited is not None)

    async def channel_deleted(self, event: Json) -> None:
        await self._dispatcher.channel_deleted("slack", event["channel"])

    async def channel_moved(self, event: Json) -> None:
        """Slack gives a private channel a new id when it is shared. Settings, links and audiences keep the first."""
        api, current = self._workspace.api, event["new_channel_id"]
        first = api.first_id(event["old_channel_id"])
        api.moves[first] = current
        await asyncio.to_thread(self._dispatcher.answerer.archive.store.channels.note_move, "slack", first, current)
        log.warning("Slack has changed the id of channel %s to %s. Put the new one in the settings.", first, current)
        await self._workspace.name_channels()

    async def review_channels(self) -> None:
        """A channel may have been deleted, made private or listed in `public_channels` while the bot was away."""
        learn_channels = [it for it in map(str, self._dispatcher.rules.slack.learn_channels) if not it.startswith("#")]
        stored = await asyncio.to_thread(self._dispatcher.privacy.stored_channels, "slack")
        found, not_found = set(), []
        for channel in dict.fromkeys((*learn_channels, *stored)):
            try:
                await self._follow(channel, private=(await self._workspace.api.channel(channel)).is_private)
                found.add(channel)
            except SlackError as problem:
                log.warning("Could not look at channel %s. %s", channel, problem)
                if problem.code == "channel_not_found":
                    not_found.append(channel)
        # An export of which Slack knows no channel at all is another workspace's.
        is_own_export = not found.isdisjoint(stored)
        await self._follow(*(one for one in not_found if is_own_export or one in learn_channels), private=True)
        await asyncio.to_thread(self._dispatcher.privacy.set_apart, () if is_own_export else not_found)

    async def _follow(self, *channels: str, private: bool) -> None:
        for channel in channels:
            self._workspace.directory.forget_channel(channel)
        places = [await self._workspace.place(channel, private=private) for channel in channels]
        await self._dispatcher.channels_private("slack", [PrivateChannel(place) for place in places])

    async def _deleted(self, channel: str, ts: str) -> None:
        await self._dispatcher.messages_deleted("slack", [message_id(channel, ts)])

    async def _changed(self, event: Json) -> None:
        said = msgspec.convert(event["message"], SlackMessage)
        before = msgspec.convert(event.get("previous_message"), SlackMessage | None)
        if said.subtype == "tombstone":  # what stays of a deleted message that has replies
            await self._deleted(event["channel"], said.ts)
        elif (said.text, said.files) != (before.text, before.files) if before else said.edited is not None:
            await self._said(event, said, edited=True)

    async def _said(self, event: Json, said: SlackMessage, *, edited: bool) -> None:
        if said.from_bot or not said.is_said:
            return
        kind = event.get("channel_type")
        message, responder = await heard(
            self._workspace, said, event["channel"], private=kind and kind != "channel", direct=kind == "im"
        )
        await self._dispatcher.hear(replace(message, edited=edited), responder)


async def heard(
    workspace: Workspace, said: SlackMessage, channel: str, *, private: bool | None, direct: bool
) -> tuple[Message, SlackResponder]:
    thread = said.thread_ts if direct else said.root
    place = await workspace.place_to_answer(channel, said.user, thread, private=private)
    responder = SlackResponder(
        workspace=workspace,
        channel=channel,
        user=said.user or "",
        thread=thread,
        in_thread=said.is_reply,
        heard=(said, place),
    )
    return workspace.message(said, place, direct=direct), responder
