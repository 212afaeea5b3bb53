"""What people do on purpose: the slash command, its form, message actions and buttons."""

import logging

import msgspec

from bot.chat import notices
from bot.chat.dispatcher import Dispatcher
from bot.chat.model import Message, Person
from bot.slack import payloads
from bot.slack.api import Json
from bot.slack.catch_up import SlackWayBack
from bot.slack.form import FilledForm, FormOrigin, blank_form, read_form
from bot.slack.manifest import CORRECT_ANSWER, FIND_FIX, MARK_SOLUTION, UNMARK_SOLUTION
from bot.slack.remedies import SlackError
from bot.slack.rendering import NEW_TOPIC
from bot.slack.responder import SlackResponder
from bot.slack.workspace import Workspace, message_id

log = logging.getLogger(__name__)


class SlackInteractions:
    """Each method takes the body of a request."""

    def __init__(self, dispatcher: Dispatcher, workspace: Workspace) -> None:
        self._dispatcher, self._workspace = dispatcher, workspace

    def _responder(self, body: Json, thread: str | None = None, *, in_thread: bool = False) -> SlackResponder:
        return SlackResponder(
            workspace=self._workspace,
            channel=body.get("channel_id") or body["channel"]["id"],
            user=body.get("user_id") or body["user"]["id"],
            thread=thread,
            in_thread=in_thread,
            response_url=body["response_url"],
        )

    async def open_command(self, body: Json) -> str | None:
        """Notes a question before it is acknowledged. Returns the id to close it by."""
        if body.get("type") == "view_submission":
            form = read_form(body["view"])
            command_id, text, responder = body["view"]["id"], form.text, self._form_responder(body, form)
        elif body.get("callback_id") == FIND_FIX:
            said = msgspec.convert(body["message"], payloads.SlackMessage)
            command_id, text = body["trigger_id"], self._workspace.plain(said.words)
            responder = self._responder(body, said.root, in_thread=said.is_reply)
        elif "command" in body and (text := self._workspace.plain(body.get("text", ""))):
            command_id, responder = body["trigger_id"], self._responder(body)
        else:
            return None
        way_back = SlackWayBack(responder.channel, responder.response_url or "", responder.thread, responder.in_thread)
        is_new = await self._dispatcher.catching_up.open_command(
            "slack", command_id, Person(responder.user), msgspec.json.encode(way_back).decode(), text
        )
        return command_id if is_new else None

    def _form_responder(self, body: Json, form: FilledForm) -> SlackResponder:
        return self._responder(body | {"channel_id": form.origin.channel, "response_url": form.origin.response_url})

    async def command(self, body: Json) -> None:
        responder, text = self._responder(body), self._workspace.plain(body.get("text", ""))
        if not text:
            await self._open_form(body, responder)
            return
        place = await self._workspace.place_to_answer(responder.channel, responder.user)
        verb, *words = text.split(None, 1)
        question = Message(id=body["trigger_id"], place=place, author=Person(responder.user), text=text)
        match verb.lower(), words:
            case "status", []:
                await self._dispatcher.status(place, responder)
            case "forget", [] | ["me"]:
                await self._dispatcher.offer_deletion(place, responder)
            case "help" | "search", []:
                await self._dispatcher.help(place, responder)
            case "search", _:
                await self._dispatcher.search(msgspec.structs.replace(question, text=words[0]), responder)
            case _:
                await self._dispatcher.ask(question, responder)

    async def _open_form(self, body: Json, responder: SlackResponder) -> None:
        try:
            form = blank_form(FormOrigin(responder.channel, body["response_url"]))
            await self._workspace.api.open_form(body["trigger_id"], form)
        except SlackError as problem:
            log.error("Could not open the form. %s", problem)
            await responder.tell(notices.problem(problem))

    async def form(self, body: Json) -> None:
        form = read_form(body["view"])
        responder = self._form_responder(body, form)
        question = Message(
            id=body["view"]["id"],
            place=await self._workspace.place_to_answer(responder.channel, responder.user),
            author=Person(responder.user),
            text=form.text,
            files=self._workspace.files(form.files),
        )
        await self._dispatcher.ask(question, responder)

    async def shortcut(self, body: Json) -> None:
        said = msgspec.convert(body["message"], payloads.SlackMessage)
        responder = self._responder(body, said.root, in_thread=said.is_reply)
        place = await self._workspace.place_to_answer(responder.channel, responder.user, said.root)
        if body["callback_id"] == FIND_FIX:
            about = self._workspace.message(said, place)
            question = Message(id=body["trigger_id"], place=place, author=Person(responder.user), text="", about=about)
            await self._dispatcher.ask(question, responder)
        elif act := {
            MARK_SOLUTION: self._dispatcher.mark,
            UNMARK_SOLUTION: self._dispatcher.unmark,
            CORRECT_ANSWER: self._dispatcher.correct,
        }.get(body["callback_id"]):
            await act(
                message_id(responder.channel, said.ts), place, await self._workspace.person(responder.user), responder
            )

    async def button(self, body: Json) -> None:
        (button,) = body["actions"]
        if button["action_id"] == NEW_TOPIC:  # a link, which Slack opens by itself
            return
        responder = self._responder(body, button.get("value"), in_thread="thread_ts" in body["container"])
        place = await self._workspace.place_to_answer(responder.channel, responder.user, responder.thread)
        await self._dispatcher.press(
            button["action_id"], place, await self._workspace.person(responder.user), responder
        )

    async def refuse(self, body: Json) -> None:
        """For a workspace that the settings do not list."""
        if "response_url" in body:
            await self._responder(body).tell(notices.NOT_SERVED)
