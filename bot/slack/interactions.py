"""What people do on purpose: the slash command, its form, message actions and buttons."""

import logging

import msgspec

from bot.chat import notices
from bot.chat.desk import Desk
from bot.chat.model import Message, Person
from bot.slack import payloads
from bot.slack.api import Json
from bot.slack.drawing import NEW_TOPIC
from bot.slack.files import readable
from bot.slack.form import Origin, blank_form, read_form
from bot.slack.manifest import FIND_FIX, MARK_SOLUTION, UNMARK_SOLUTION
from bot.slack.remedies import SlackError
from bot.slack.responder import SlackResponder
from bot.slack.workspace import Workspace, message_id

log = logging.getLogger(__name__)


class Interactions:
    """Each method takes the body of a request that has been acknowledged."""

    def __init__(self, desk: Desk, workspace: Workspace) -> None:
        self._desk, self._workspace = desk, workspace

    def _responder(self, body: Json, thread: str | None = None, *, in_thread: bool = False) -> SlackResponder:
        return SlackResponder(
            workspace=self._workspace,
            channel=body.get("channel_id") or body["channel"]["id"],
            user=body.get("user_id") or body["user"]["id"],
            thread=thread,
            in_thread=in_thread,
            response_url=body["response_url"],
        )

    async def command(self, body: Json) -> None:
        via, text = self._responder(body), self._workspace.plain(body.get("text", ""))
        if not text:
            await self._open_form(body, via)
            return
        place = await self._workspace.place(via.channel)
        verb, *words = text.split(None, 1)
        question = Message(id=body["trigger_id"], place=place, author=Person(via.user), text=text)
        match verb.lower(), words:
            case "status", []:
                await self._desk.status(place, via)
            case "help" | "search", []:
                await self._desk.help(place, via)
            case "search", _:
                await self._desk.search(msgspec.structs.replace(question, text=words[0]), via)
            case _:
                await self._desk.ask(question, via)

    async def _open_form(self, body: Json, via: SlackResponder) -> None:
        try:
            form = blank_form(Origin(via.channel, body["response_url"]))
            await self._workspace.api.open_form(body["trigger_id"], form)
        except SlackError as problem:
            log.error("Could not open the form. %s", problem)
            await via.tell(notices.problem(problem))

    async def form(self, body: Json) -> None:
        form = read_form(body["view"])
        via = self._responder(body | {"channel_id": form.origin.channel, "response_url": form.origin.response_url})
        question = Message(
            id=body["view"]["id"],
            place=await self._workspace.place(via.channel),
            author=Person(via.user),
            text=form.text,
            files=readable(self._workspace.api, form.files),
        )
        await self._desk.ask(question, via)

    async def shortcut(self, body: Json) -> None:
        said = msgspec.convert(body["message"], payloads.Message)
        via = self._responder(body, said.root, in_thread=said.is_reply)
        place = await self._workspace.place(via.channel, said.root)
        if body["callback_id"] == FIND_FIX:
            about = self._workspace.message(said, place)
            question = Message(id=body["trigger_id"], place=place, author=Person(via.user), text="", about=about)
            await self._desk.ask(question, via)
        elif act := {MARK_SOLUTION: self._desk.mark, UNMARK_SOLUTION: self._desk.unmark}.get(body["callback_id"]):
            await act(message_id(via.channel, said.ts), place, await self._workspace.person(via.user), via)

    async def button(self, body: Json) -> None:
        (button,) = body["actions"]
        if button["action_id"] == NEW_TOPIC:  # a link, which Slack opens by itself
            return
        via = self._responder(body, button.get("value"), in_thread="thread_ts" in body["container"])
        place = await self._workspace.place(via.channel, via.thread)
        await self._desk.press(button["action_id"], place, await self._workspace.person(via.user), via)

    async def refuse(self, body: Json) -> None:
        """For a workspace that the settings do not list."""
        if "response_url" in body:
            await self._responder(body).tell(notices.NOT_SERVED)
