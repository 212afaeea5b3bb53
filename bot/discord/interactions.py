"""Slash commands, message actions, the form and the buttons. Each is acknowledged before any other work."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord
import msgspec
from discord import app_commands
from msgspec.structs import replace

from bot.chat import notices
from bot.chat.dispatcher import Dispatcher
from bot.chat.model import File, Message, Person, Place, PlatformError
from bot.core.decision_log import log_decision
from bot.discord.files import file_at, file_of
from bot.discord.membership import Membership
from bot.discord.reading import message_id, message_of, person_of
from bot.discord.remedies import explained
from bot.discord.rendering import BUTTON_PREFIX
from bot.discord.responders import DiscordWayBack, InteractionResponder
from bot.replies.model import one_line
from bot.settings.chat import DiscordSettings

log = logging.getLogger(__name__)

_FORM = "seenit-form"
_CHOICE_LENGTH = 100
_ALREADY_ACKNOWLEDGED = 40060

Work = Callable[[Place, Person, InteractionResponder], Awaitable[None]]


def _form() -> discord.ui.Modal:
    form = discord.ui.Modal(title="Look up an error", custom_id=_FORM, timeout=None)
    text: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text", style=discord.TextStyle.paragraph, required=False, max_length=4000
    )
    form.add_item(discord.ui.Label(text="Paste the output", description="From the first error on.", component=text))
    upload: discord.ui.FileUpload[discord.ui.Modal] = discord.ui.FileUpload(custom_id="file", required=False)
    form.add_item(discord.ui.Label(text="Or attach the whole log", component=upload))
    # As with buttons, the submission is routed by its id, so an open form survives a restart.
    form.stop()
    return form


def _filled_in(data: dict[str, Any]) -> tuple[str, tuple[File, ...]]:
    inputs = [part for row in data["components"] for part in row.get("components") or [row.get("component", {})]]
    uploads = data.get("resolved", {}).get("attachments", {}).values()
    files = tuple(file_at(file["url"], file["filename"], file["size"], file.get("content_type")) for file in uploads)
    return "".join(part.get("value") or "" for part in inputs), files


class DiscordInteractions:
    def __init__(self, dispatcher: Dispatcher, membership: Membership) -> None:
        self._dispatcher, self._membership = dispatcher, membership

    @property
    def _settings(self) -> DiscordSettings:
        return self._dispatcher.rules.discord

    def add_commands(self, tree: app_commands.CommandTree[Any]) -> None:
        dispatcher = self._dispatcher
        group = app_commands.Group(name="seenit", description="Find the thread where an error was solved")
        tree.add_command(group)

        @group.command(description="Look up an error. With no option, opens a form for a whole log")
        @app_commands.describe(text="The error, or a question", file="A log file")
        async def error(
            interaction: discord.Interaction,
            text: app_commands.Range[str, 1, 6000] | None = None,
            file: discord.Attachment | None = None,
        ) -> None:
            if text or file:
                await self._ask(interaction, text or "", (file_of(file),) if file else ())
            else:
                await _acknowledge(interaction.response.send_modal(_form()))

        @group.command(description="Find threads by words")
        @app_commands.describe(words="Words from a title or a problem")
        @app_commands.autocomplete(words=self._titles)
        async def search(interaction: discord.Interaction, words: app_commands.Range[str, 1, 500]) -> None:
            await self._serve(
                interaction,
                lambda place, person, responder: dispatcher.search(
                    Message(id=str(interaction.id), place=place, author=person, text=words), responder
                ),
                question="",
            )

        @group.command(description="Show what I know, and what I do in this channel")
        async def status(interaction: discord.Interaction) -> None:
            await self._serve(interaction, lambda place, _, responder: dispatcher.status(place, responder))

        @group.command(description="Show the ways to ask")
        async def help(interaction: discord.Interaction) -> None:
            await self._serve(interaction, lambda place, _, responder: dispatcher.help(place, responder))

        @group.command(description="Delete what I have stored about you")
        async def forget(interaction: discord.Interaction) -> None:
            await self._serve(interaction, lambda place, _, responder: dispatcher.offer_deletion(place, responder))

        @tree.context_menu(name="Find the fix")
        async def find_the_fix(interaction: discord.Interaction, target: discord.Message) -> None:
            await self._ask(interaction, "", (), target)

        @tree.context_menu(name="Correct the answer")
        @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
        async def correct(interaction: discord.Interaction, target: discord.Message) -> None:
            chosen = message_id(target.channel.id, target.id)
            await self._serve(interaction, lambda *context: dispatcher.correct(chosen, *context))

        self.offer_marking(tree)

    def offer_marking(self, tree: app_commands.CommandTree[Any]) -> bool:
        """Once a channel is learned from. Tells whether the commands are new."""
        if not self._settings.learn_channels or tree.get_command(
            "Mark as solution", type=discord.AppCommandType.message
        ):
            return False

        @tree.context_menu(name="Mark as solution")
        @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
        async def mark(interaction: discord.Interaction, target: discord.Message) -> None:
            marked = message_id(target.channel.id, target.id)
            await self._serve(interaction, lambda *context: self._dispatcher.mark(marked, *context))

        @tree.context_menu(name="Unmark solution")
        @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
        async def unmark(interaction: discord.Interaction, target: discord.Message) -> None:
            marked = message_id(target.channel.id, target.id)
            await self._serve(interaction, lambda *context: self._dispatcher.unmark(marked, *context))

        return True

    async def receive(self, interaction: discord.Interaction) -> None:
        """Buttons and forms. Commands come through the command tree."""
        data: dict[str, Any] = dict(interaction.data or {})
        custom_id = data.get("custom_id", "")
        if interaction.type is discord.InteractionType.modal_submit and custom_id == _FORM:
            await self._ask(interaction, *_filled_in(data))
        elif interaction.type is discord.InteractionType.component and custom_id.startswith(BUTTON_PREFIX):
            action = custom_id.removeprefix(BUTTON_PREFIX)
            await self._serve(interaction, lambda *context: self._dispatcher.press(action, *context))

    async def _ask(
        self, interaction: discord.Interaction, text: str, files: tuple[File, ...], about: discord.Message | None = None
    ) -> None:
        assert interaction.client.user is not None
        target = (
            replace(message_of(about, self._place(interaction), interaction.client.user.id), about=None)
            if about
            else None
        )

        async def work(place: Place, person: Person, responder: InteractionResponder) -> None:
            if target and (target.text or target.files):
                question = Message(id=str(interaction.id), place=place, author=person, text="", about=target)
            else:
                question = Message(id=str(interaction.id), place=place, author=person, text=text, files=files)
            await self._dispatcher.ask(question, responder)

        await self._serve(interaction, work, question=target.text if target else text)

    async def _titles(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        if not await self._membership.serves(interaction.guild_id, interaction.user.id):
            return []
        titles = await self._dispatcher.titles(typed, self._place(interaction))
        names = dict.fromkeys(one_line(title, _CHOICE_LENGTH) for title in titles)
        return [app_commands.Choice(name=name, value=name) for name in names if name]

    async def _serve(self, interaction: discord.Interaction, work: Work, question: str | None = None) -> None:
        """With the text of a `question`, it is answered even if the process is killed first."""
        catching_up, command_id = self._dispatcher.catching_up, str(interaction.id)
        with self._dispatcher.workload.under_way():
            is_open = False
            if question is not None and self._membership.is_known(interaction.guild_id, interaction.user.id):
                way_back = msgspec.json.encode(DiscordWayBack(interaction.token, self._place(interaction))).decode()
                person = Person(str(interaction.user.id))
                is_open = await catching_up.open_command("discord", command_id, person, way_back, question)
            await self._acknowledge_and_do(interaction, work)
            if is_open:
                await catching_up.close_command("discord", command_id)

    async def _acknowledge_and_do(self, interaction: discord.Interaction, work: Work) -> None:
        # A button's deferral shows nothing, and leaves its message as the one that can be taken down.
        thinking = interaction.type is not discord.InteractionType.component
        if not await _acknowledge(interaction.response.defer(ephemeral=True, thinking=thinking)):
            return
        responder = InteractionResponder(interaction, self._settings)
        try:
            with explained("tell whether a person is a member"):
                served = await self._membership.serves(interaction.guild_id, interaction.user.id)
            if served:
                await work(self._place(interaction), person_of(interaction, self._settings), responder)
            else:
                log_decision("discord", "refused", "not listed", server=str(interaction.guild_id))
                await responder.tell(notices.NOT_SERVED)
        except PlatformError as problem:
            log.error("%s", problem)

    def _place(self, interaction: discord.Interaction) -> Place:
        channel = interaction.channel or discord.Object(interaction.channel_id or 0)
        return self._membership.place_of(channel, interaction.guild_id, interaction.user.id)


async def _acknowledge(response: Awaitable[object]) -> bool:
    try:
        with explained("acknowledge a command"):
            await response
    except PlatformError as problem:
        if getattr(problem.__cause__, "code", None) == _ALREADY_ACKNOWLEDGED:
            log_decision("discord", "quiet", "duplicate")
        else:
            log.error("%s", problem)
            log_decision("discord", "failed", "not acknowledged")
        return False
    return True
