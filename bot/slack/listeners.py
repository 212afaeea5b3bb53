"""The Bolt app. Each listener acknowledges at once, and leaves the work to a task of its own."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult

from bot.chat.dispatcher import Dispatcher
from bot.core.decision_log import log_decision
from bot.slack.api import Json, library_logger, web_client
from bot.slack.events import Events
from bot.slack.form import EMPTY_FORM_ERRORS, FORM, read_form
from bot.slack.interactions import SlackInteractions
from bot.slack.payloads import Identity
from bot.slack.workspace import Workspace
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

Handler = Callable[[Json], Coroutine[Any, Any, None]]
_ANY = re.compile("")


class Listeners:
    def __init__(self, dispatcher: Dispatcher, workspace: Workspace) -> None:
        self._dispatcher, self._api = dispatcher, workspace.api
        self.events, self._interactions = Events(dispatcher, workspace), SlackInteractions(dispatcher, workspace)
        self._tasks: set[asyncio.Task[None]] = set()
        self.app = AsyncApp(
            name="seenit",
            logger=library_logger(),
            client=web_client(None, workspace.api.endpoints),
            authorize=_authorizer(workspace.identity),
            process_before_response=True,
            request_verification_enabled=False,  # HttpTransport has checked the signature
        )
        self.app.event(re.compile("^(message|app_mention)$"))(self._listener(self.events.message))
        self.app.event(re.compile("^(channel|group)_deleted$"))(self._listener(self.events.channel_deleted))
        self.app.event("channel_id_changed")(self._listener(self.events.channel_moved))
        self.app.event(_ANY)(_ignore)  # Slack repeats what is not acknowledged, and in the end switches events off
        self.app.command(_ANY)(self._listener(self._interactions.command))
        self.app.message_shortcut(_ANY)(self._listener(self._interactions.shortcut))
        self.app.block_action(_ANY)(self._listener(self._interactions.button))
        self.app.view_submission(FORM, middleware=[_refuse_empty_form])(self._listener(self._interactions.form))

    def _listener(self, handle: Handler) -> Callable[..., Awaitable[None]]:
        async def listen(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            if context.team_id in self._dispatcher.rules.slack.workspaces:
                body = self._with_first_id(body.get("event", body))
                with self._dispatcher.workload.under_way():
                    command_id = await self._interactions.open_command(body)
                    await ack()
                    self.start(self._then_close(handle(body), command_id))
            else:
                await ack()
                log_decision("slack", "quiet", "unlisted community", community=context.team_id)
                self.start(self._interactions.refuse(body))

        return listen

    async def _then_close(self, work: Awaitable[None], command_id: str | None) -> None:
        await work
        if command_id:
            await self._dispatcher.catching_up.close_command("slack", command_id)

    def _with_first_id(self, body: Json) -> Json:
        first_id, channel = self._api.first_id, body.get("channel")
        if isinstance(channel, dict):
            return body | {"channel": channel | {"id": first_id(channel["id"])}}
        return body | {field: first_id(body[field]) for field in ("channel", "channel_id") if field in body}

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """From this moment, a shutdown waits for `work`."""
        under_way = ExitStack()
        under_way.enter_context(self._dispatcher.workload.under_way())
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        task.add_done_callback(lambda _: under_way.close())

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        problem = None if task.cancelled() else task.exception()
        if isinstance(problem, SeenitError):
            log.error("%s", problem)
        elif problem:
            log.error("Could not handle a Slack event, through a fault in seenit. Please report it.", exc_info=problem)


def _authorizer(me: Identity) -> Callable[..., Awaitable[AuthorizeResult]]:
    """Bolt's own would call Slack at the first event, before acknowledging it."""

    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(enterprise_id=None, team_id=me.team_id, bot_user_id=me.user_id, bot_id=me.bot_id)

    return authorize


async def _ignore() -> None:
    pass


async def _refuse_empty_form(ack: AsyncAck, view: Json, next_: Callable[[], Awaitable[Any]]) -> Any:
    form = read_form(view)
    if form.text.strip() or form.files:
        return await next_()
    return await ack(response_action="errors", errors=EMPTY_FORM_ERRORS)
