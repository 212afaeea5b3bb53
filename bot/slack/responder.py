"""How the dispatcher's responses reach Slack."""

import itertools
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.model import Address, ChatConversation, Message, Place, Response
from bot.replies import line
from bot.replies.model import one_line
from bot.slack.payloads import SlackMessage
from bot.slack.remedies import SlackError
from bot.slack.rendering import Json, render
from bot.slack.workspace import Workspace

_NOT_JOINED = ("not_in_channel", "channel_not_found")
_USES_OF_A_URL = 5


@dataclass(frozen=True, kw_only=True)
class SlackResponder:
    workspace: Workspace
    channel: str
    user: str
    thread: str | None = None  # where a reply for all to see goes
    in_thread: bool = False  # the person is looking at that thread, so a private reply goes there too
    response_url: str | None = None
    heard: tuple[SlackMessage, Place] | None = None  # the message that it answers
    _uses: Iterator[int] = field(default_factory=itertools.count, init=False)

    async def reply(self, response: Response) -> None:
        answers = self.heard[0].ts if self.heard else None
        content = render(await self._signed(response) if self.response_url else response, self.thread, answers)
        try:
            await self.workspace.api.post(self.channel, content, self.thread)
        except SlackError as problem:
            if problem.code not in _NOT_JOINED or not self.response_url:
                raise
            await self._respond(content | {"response_type": "in_channel", "thread_ts": self.thread})

    async def _signed(self, response: Response) -> Response:
        """Nobody saw the command, and nobody should be able to speak through the bot unnamed."""
        try:
            name = (await self.workspace.directory.user(self.user)).shown_name
        except SlackError:
            name = None
        signature = line(f"Posted for {one_line(name or self.user, 80)}", style="small")
        return replace(response, reply=replace(response.reply, blocks=(*response.reply.blocks, signature)))

    async def tell(self, response: Response) -> None:
        api, content = self.workspace.api, render(response, self.thread)
        thread = self.thread if self.in_thread else None
        ways: list[Callable[[], Awaitable[None]]] = [lambda: api.whisper(self.channel, self.user, content, thread)]
        if self.response_url and next(self._uses) < _USES_OF_A_URL:
            ways.insert(0, lambda: self._respond(content | {"response_type": "ephemeral", "thread_ts": thread}))
        for way in ways:
            try:
                return await way()
            except SlackError:
                continue
        # A direct message is another place, where the buttons would not mean the same.
        return await api.post(self.user, render(Response(response.reply)))

    async def post(self, channel: str, response: Response) -> None:
        await self.workspace.api.post(channel, render(await self._signed(response) if response.signed else response))

    async def reply_to(self, address: Address, response: Response) -> None:
        place, ts = address.place, address.message_id.partition(":")[2]
        await self.workspace.api.post(place.channel, render(response, place.thread, ts), place.thread)

    async def show_working(self) -> None:
        """Slack lets no bot show that it is typing in a channel."""
        await self.tell(notices.WORKING)

    async def earlier(self) -> list[Message]:
        return await self.workspace.earlier(*self.heard) if self.heard else []

    async def take_down(self) -> None:
        await self._respond({"delete_original": True})

    async def remove(self, message_id: str) -> None:
        channel, _, ts = message_id.partition(":")
        try:
            await self.workspace.api.delete(channel, ts)
        except SlackError as problem:
            if problem.code != "message_not_found":
                raise

    async def conversation(self, message_id: str, thread: str | None) -> ChatConversation | None:
        channel, _, ts = message_id.partition(":")
        # Asked afresh: a channel that has just turned private must not be learned from as a public one.
        return await self.workspace.conversation(await self.workspace.api.channel(channel), thread or ts)

    async def _respond(self, body: Json) -> None:
        assert self.response_url is not None
        await self.workspace.api.respond(self.response_url, {"replace_original": False} | body)
