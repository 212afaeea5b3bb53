"""Answers what was asked while the bot was down, or whose reply a crash cut off."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.chat import notices
from bot.chat.context import Context
from bot.chat.delivery.reply_gate import ReplyGate
from bot.chat.model import Message, Person, Place, Platform, Responder
from knowledge.errors import read_errors
from knowledge.problems import SeenitError
from knowledge.store.chat.underway import OpenCommand

log = logging.getLogger(__name__)

Handler = Callable[[Message, Responder], Awaitable[None]]

_BEFORE_ACK_SECONDS = 0.5  # of the three that a platform allows


def _has_human_reply(message: Message, later: Sequence[Message]) -> bool:
    thread = message.place.thread or message.would_open
    others = (it for it in later if not it.bot and it.author.id != message.author.id)
    return any(it.reply_to == message.id or (thread and it.place.thread == thread) for it in others)


class CatchingUp:
    """The platform's own history tells which messages have a reply, so none gets two."""

    def __init__(self, context: Context, gate: ReplyGate, hear: Handler, ask: Handler) -> None:
        self._context, self._underway = context, context.store.underway
        self._gate, self._hear, self._ask = gate, hear, ask
        self._commands: dict[tuple[Platform, str], asyncio.Task[None]] = {}

    @property
    def since(self) -> datetime | None:
        """None when catching up is turned off."""
        minutes = self._context.rules.chat.catch_up_minutes
        return self._context.clock.now() - timedelta(minutes=minutes) if minutes else None

    async def direct_channels(self, platform: Platform) -> list[str]:
        return await asyncio.to_thread(self._context.store.channels.direct, platform)

    async def replay(self, history: Sequence[tuple[Message, Responder]]) -> None:
        """Takes the recent messages of a channel and its threads, the bot's own among them."""
        if not history or not (since := self.since):
            return
        history = sorted(history, key=lambda said: said[0].sent_at or since)
        messages = [message for message, _ in history]
        answered = {message.reply_to for message in messages if message.own}
        unsent = await asyncio.to_thread(self._underway.unsent, messages[0].place.platform)
        for place, (message, responder) in enumerate(history, 1):
            if message.id in answered:
                if message.id in unsent:
                    await asyncio.to_thread(self._gate.finish, message, arrived=True)
                continue
            is_for_the_bot = message.addressed or message.to_bot or not _has_human_reply(message, messages[place:])
            if is_for_the_bot and not message.bot and (message.sent_at or since) >= since:
                await self._hear(replace(message, late=True, cut_off=message.id in unsent), responder)

    async def open_command(self, platform: Platform, command_id: str, person: Person, way_back: str, text: str) -> bool:
        """Call it before acknowledging, and if it says True, `close_command` afterwards. No history holds commands."""

        def note() -> None:
            error = next((error.message for error in read_errors(text)), None)
            with suppress(SeenitError):  # The reply itself will say what is wrong with the store.
                command = OpenCommand(command_id, person.digest, way_back, error)
                self._underway.open_command(platform, command, self._context.clock.now())

        if (platform, command_id) in self._commands:
            return False
        noting = self._commands[platform, command_id] = asyncio.create_task(asyncio.to_thread(note))
        await asyncio.wait([noting], timeout=_BEFORE_ACK_SECONDS)
        return True

    async def close_command(self, platform: Platform, command_id: str) -> None:
        with suppress(SeenitError):
            if noting := self._commands.get((platform, command_id)):
                await noting
            await asyncio.to_thread(self._underway.close_command, platform, command_id)
        self._commands.pop((platform, command_id), None)

    async def resume_commands(
        self, platform: Platform, revive: Callable[[str], Awaitable[tuple[Place, Responder]]]
    ) -> None:
        """`revive` is given a command's `way_back`."""
        running = set(self._commands)
        for command in await asyncio.to_thread(self._underway.open_commands, platform):
            if (platform, command.id) in running | self._commands.keys():
                continue
            try:
                place, responder = await revive(command.way_back)
                if command.error:
                    asker = Person("", known_digest=command.asker)
                    message = Message(id=command.id, place=place, author=asker, text=command.error, cut_off=True)
                    await self._ask(message, responder)
                else:
                    await responder.tell(notices.INTERRUPTED)
            except SeenitError as problem:
                log.warning("Could not answer a command from before the restart. %s", problem)
            await self.close_command(platform, command.id)
