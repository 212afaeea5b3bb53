"""Slack's messages, channels and people, as the dispatcher knows them."""

import asyncio
import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import aclosing

from msgspec.structs import replace

from bot.chat.model import ChatConversation, ChatPost, File, Message, Person, Place
from bot.chat.rules import Rules
from bot.inputs.links import links_in
from bot.settings.chat import ids_by_name
from bot.slack import payloads
from bot.slack.api import SlackApi
from bot.slack.directory import Directory
from bot.slack.files import readable
from bot.slack.remedies import SlackError
from knowledge.markup.fences import chat_to_draft
from knowledge.markup.slack import slack_to_plain, with_whole_links

log = logging.getLogger(__name__)

# Slack has no tags. A tick on the question is how its users say "solved".
SOLVED_REACTIONS = ("white_check_mark", "heavy_check_mark", "ballot_box_with_check", "solved")
_MENTIONED_USER = re.compile(r"<@([A-Z0-9]+)>")
_MOST_NAMES = 50
_LOOK_BACK = 50
_LOOK_BACK_SECONDS = 3


def message_id(channel: str, ts: str) -> str:
    return f"{channel}:{ts}"


async def channel_ids(api: SlackApi, *, by_name: bool) -> dict[str, str]:
    named = ids_by_name((channel.id, channel.name) for channel in await api.joined()) if by_name else {}
    return named | {current: first for first, current in api.moves.items()}


class Workspace:
    def __init__(self, api: SlackApi, identity: payloads.Identity, rules: Rules) -> None:
        self.api, self.identity, self._rules = api, identity, rules
        self.directory = Directory(api)
        self._own_mention = re.compile(rf"<@{re.escape(identity.user_id)}(?:\|[^<>]*)?>")

    async def name_channels(self) -> None:
        """Only a channel that the bot has joined is known by its name. One that moved is known by both ids."""
        self._rules.name_channels("slack", await channel_ids(self.api, by_name=self._rules.names_channels("slack")))

    def files(self, files: Iterable[payloads.SlackFile]) -> tuple[File, ...]:
        return readable(self.api, files, has_scope="files:read" in self.identity.scopes)

    def mentions_bot(self, said: payloads.SlackMessage) -> bool:
        return self._own_mention.search(said.text or "") is not None

    async def place(self, channel: str, thread: str | None = None, *, private: bool | None = None) -> Place:
        """A channel that the bot cannot look at counts as private."""
        if private is None:
            try:
                private = channel.startswith("D") or (await self.directory.channel(channel)).is_private
            except SlackError:
                private = True
        url = self.identity.link(channel, thread) if thread else None
        return Place(platform="slack", channel=channel, thread=thread, private=private, url=url)

    async def place_to_answer(
        self, channel: str, user: str | None, thread: str | None = None, *, private: bool | None = None
    ) -> Place:
        """Also knows who reads along. In doubt, an outsider does."""
        place = await self.place(channel, thread, private=private)
        try:
            outsiders = await self._has_outsiders(channel, user)
        except SlackError:
            outsiders = True
        return replace(place, outsiders=outsiders)

    async def _has_outsiders(self, channel: str, user: str | None) -> bool:
        if user and ((asker := await self.directory.user(user)).is_guest or asker.team_id != self.identity.team_id):
            return True
        if channel.startswith("D"):
            return not user
        return (await self.directory.channel(channel)).reaches_outside or await self.directory.has_guest(channel)

    async def person(self, user: str) -> Person:
        """In a shared channel, another workspace's admins are no moderators here."""
        try:
            found = await self.directory.user(user)
        except SlackError as problem:
            log.warning("Could not tell whether %s is an admin. %s", user, problem)
            return Person(user)
        return Person(user, (found.is_admin or found.is_owner) and found.team_id == self.identity.team_id)

    def plain(self, text: str, names: dict[str, str] | None = None) -> str:
        text = with_whole_links(self._own_mention.sub("", text), self._leads_to_a_log)
        return chat_to_draft(slack_to_plain(text, (names or {}).get))

    def _leads_to_a_log(self, address: str) -> bool:
        return any(link.target for link in links_in(address, self._rules.inputs.paste_sites))

    def _text(self, said: payloads.SlackMessage, names: dict[str, str] | None = None) -> str:
        return self.plain(said.words, names)

    def message(self, said: payloads.SlackMessage, place: Place, *, direct: bool = False) -> Message:
        own = said.user == self.identity.user_id
        return Message(
            id=message_id(place.channel, said.ts),
            place=place,
            author=Person(said.user or said.bot_id or ""),
            text=self._text(said),
            files=self.files(said.all_files),
            addressed=direct or self.mentions_bot(said),
            direct=direct,
            in_thread=said.is_reply,
            bot=said.from_bot,
            own=own,
            reply_to=message_id(place.channel, said.answers) if own and said.answers else None,
            sent_at=said.sent_at,
            edited_at=said.edited_at,
            url=self.identity.link(place.channel, said.ts, said.root),
        )

    async def earlier(self, said: payloads.SlackMessage, place: Place) -> list[Message]:
        """A reply does without them rather than sit out Slack's rate limit."""
        try:
            before = await asyncio.wait_for(self._before(said, place.channel), _LOOK_BACK_SECONDS)
        except TimeoutError:
            raise SlackError("a look at earlier messages", "ratelimited") from None
        near = [other for other in before[:1] + before[1:][-_LOOK_BACK:] if other.is_said]
        return await asyncio.to_thread(lambda: [self.message(other, place) for other in near])

    async def _before(self, said: payloads.SlackMessage, channel: str) -> list[payloads.SlackMessage]:
        if said.is_reply:
            return [other for other in await self.api.thread(channel, said.root) if other.ts < said.ts]
        async with aclosing(self.api.history(channel, said.ts)) as pages:
            return list((await anext(pages)).messages[::-1])

    async def conversation(self, channel: payloads.Channel, root: str) -> ChatConversation | None:
        """None when its question is gone."""
        try:
            thread = await self.api.thread(channel.id, root)
        except SlackError as problem:
            if problem.code == "thread_not_found":
                return None
            raise
        if not thread or not thread[0].is_said:
            return None
        said = [message for message in thread if message.is_said]
        names = await self._names(said)
        authors = {message.user for message in said if message.user and not message.from_bot}
        moderators = {user for user in authors if (await self.person(user)).moderator}
        return ChatConversation(
            place=await self.place(channel.id, root, private=channel.is_private),
            url=self.identity.link(channel.id, root),
            posts=await asyncio.to_thread(
                lambda: tuple(self._post(channel.id, message, names, moderators) for message in said)
            ),
            tagged_solved=await self.is_ticked(thread[0]),
        )

    async def is_ticked(self, question: payloads.SlackMessage) -> bool:
        """By its asker or a moderator."""
        for user in {user for tick in question.reactions if tick.name in SOLVED_REACTIONS for user in tick.users}:
            if user == question.user or user in self._rules.slack.moderators or (await self.person(user)).moderator:
                return True
        return False

    async def _names(self, said: Sequence[payloads.SlackMessage]) -> dict[str, str]:
        authors = {message.user for message in said if message.user and not message.from_bot}
        mentioned = [user for message in said for user in _MENTIONED_USER.findall(message.text or "")]
        users = [await self.directory.user(user) for user in authors.union(mentioned[:_MOST_NAMES])]
        return {user.id: user.shown_name for user in users if user.shown_name}

    def _post(self, channel: str, said: payloads.SlackMessage, names: dict[str, str], moderators: set[str]) -> ChatPost:
        return ChatPost(
            id=message_id(channel, said.ts),
            author_id=said.user or said.bot_id or "",
            author=names.get(said.user or ""),
            text=self._text(said, names),
            sent_at=said.sent_at,
            url=self.identity.link(channel, said.ts, said.root),
            files=self.files(said.all_files),
            bot=said.from_bot,
            by_moderator=said.user in moderators,
            reply_token=said.reply_token if said.user == self.identity.user_id else None,
        )
