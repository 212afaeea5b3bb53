"""A Slack workspace on loopback. Its methods are what people do there; the real client sees the results.

It follows Slack's documentation, so it shows how the bot and its libraries behave, not how Slack does.
"""

import asyncio
import itertools
import re
import time

from aiohttp import web

from bot.slack.api import Endpoints
from bot.slack.manifest import manifest
from tests.fakes.slack_api import BOT_USER, TEAM, Api
from tests.fakes.slack_limits import buttons, escape
from tests.fakes.slack_wire import Wire

HELP, GENERAL, STAFF, MODERATORS, ELSEWHERE, DIRECT = "C0HELP", "C0GENERAL", "C0STAFF", "C0MODS", "C0ELSE", "D0ADA"
ADA, BEN, MODERATOR, ADMIN = "U0ADA", "U0BEN", "U0MOD", "U0ADMIN"
MENTION = f"<@{BOT_USER}>"


class FakeSlack(Api):
    def __init__(self):
        app = manifest()
        super().__init__(app["oauth_config"]["scopes"]["bot"])
        self.subscribed = {event.partition(".")[0] for event in app["settings"]["event_subscriptions"]["bot_events"]}
        self.wire = Wire(self.now)
        self.team = TEAM
        self._numbers = itertools.count(1)
        self._echoes = set()
        for user, name in ((ADA, "ada"), (BEN, "ben"), (MODERATOR, "mo"), (ADMIN, "root")):
            self.add_user(user, name, is_admin=user == ADMIN)
        self.add_channel(HELP, "help")
        self.add_channel(GENERAL, "general")
        self.add_user("U0NEXT", "nat")
        self.add_channel(STAFF, "staff", is_private=True)
        self.add_channel(MODERATORS, "moderators", is_private=True)
        self.add_channel(ELSEWHERE, "elsewhere", is_member=False)
        self.add_channel(DIRECT, "", is_private=True, is_im=True)

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self.call)
        app.router.add_get("/link", self.wire.accept)
        app.router.add_post("/hooks/{number}", self.respond)
        app.router.add_get("/files-pri/{file}/{name}", self.download)
        app.router.add_get("/signed/{file}", self.download_signed)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        for _ in range(2):
            await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url, self.signed_url = (f"http://127.0.0.1:{port}" for _, port in self._runner.addresses)
        return self

    async def __aexit__(self, *_):
        for echo in self._echoes:
            echo.cancel()
        await self.wire.close()
        await self._runner.cleanup()

    @property
    def endpoints(self):
        return Endpoints(api=f"{self.url}/api/", files=self.url, signed_files=self.signed_url)

    def add_user(self, user, name, **flags):
        self.users[user] = {"id": user, "team_id": TEAM, "name": name, "profile": {"display_name": name}} | flags

    def add_channel(self, channel, name, **flags):
        self.channels[channel] = {"id": channel, "name": name, "is_private": False, "is_im": False, "is_member": True}
        self.channels[channel] |= flags

    def upload(self, content, name="build.log", **fields):
        data = content.encode() if isinstance(content, str) else content
        file_id = f"F{next(self._numbers)}"
        file = {"id": file_id, "name": name, "mimetype": "text/plain", "size": len(data), "is_external": False}
        file |= {"url_private": f"{self.url}/files-pri/{file_id}/{name}"} | fields
        self.files[file_id] = (file, data)
        return file

    def _channel_type(self, channel):
        channel = self.channels[channel]
        return "im" if channel["is_im"] else "group" if channel["is_private"] else "channel"

    async def event(self, event):
        body = {"type": "event_callback", "team_id": self.team, "event_id": f"Ev{next(self._numbers)}"}
        if event["type"] == "message":
            event = event | {"channel_type": self._channel_type(event["channel"])}
        return await self.wire.deliver("events_api", body | {"event": event})

    async def echo(self, message):
        if self.wire.connections and message["channel"] in self.channels:
            task = asyncio.create_task(self.event(message))
            self._echoes.add(task)
            task.add_done_callback(self._echoes.discard)

    def write(self, text, channel=HELP, user=ADA, thread=None, **fields):
        """Adds a message to the history, with no event. MENTION in `text` becomes a real mention."""
        message = {"type": "message", "channel": channel, "user": user, "ts": self.next_ts(), "text": _sent(text)}
        message |= {"thread_ts": thread["ts"]} if thread else {}
        message |= {"subtype": "file_share"} if fields.get("files") else {}
        self.shared_in |= {file["id"]: channel for file in fields.get("files", ())}
        self.messages[channel][message["ts"]] = message | fields
        return self.messages[channel][message["ts"]]

    async def say(self, text, channel=HELP, user=ADA, thread=None, **fields):
        return await self.announce(self.write(text, channel, user, thread, **fields))

    async def announce(self, message):
        """A mention in a channel arrives twice: as `message` and as `app_mention`."""
        await self.event(message)
        if MENTION in message["text"] and not self.channels[message["channel"]]["is_im"]:
            await self.event({name: value for name, value in message.items() if name != "subtype"} | _APP_MENTION)
        return message

    async def edit(self, message, text=None, **fields):
        """With no `text`, it is Slack that changes the message, as for a link preview."""
        before = dict(message)
        message |= fields | ({} if text is None else {"text": _sent(text), "edited": {"ts": self.next_ts()}})
        await self._hidden(message, "message_changed", message=_inner(message), previous_message=_inner(before))

    async def delete(self, message):
        """A message with replies leaves a tombstone in its place."""
        if self.replies_to(message):
            await self.edit(message, subtype="tombstone", user="USLACKBOT", hidden=True)
            message["text"] = "This message was deleted."
        else:
            del self.messages[message["channel"]][message["ts"]]
            await self._hidden(message, "message_deleted", deleted_ts=message["ts"], previous_message=_inner(message))

    async def change_id(self, old, new):
        """As when a private channel is shared with another workspace."""
        self.channels[new] = self.channels.pop(old) | {"id": new}
        self.messages[new] = {ts: message | {"channel": new} for ts, message in self.messages.pop(old).items()}
        if "channel_id_changed" in self.subscribed:
            await self.event({"type": "channel_id_changed", "old_channel_id": old, "new_channel_id": new})

    async def _hidden(self, about, subtype, **fields):
        event = {"type": "message", "subtype": subtype, "hidden": True, "channel": about["channel"]}
        await self.event(event | {"ts": self.next_ts()} | fields)

    def _invitation(self, channel, user, clicked=None):
        """What Slack gives the bot to answer one interaction with."""
        trigger, url = f"trigger{next(self._numbers)}", f"{self.url}/hooks/{len(self.hooks)}"
        self.triggers[trigger] = time.monotonic()
        self.hooks.append({"url": url, "channel": channel, "user": user, "clicked": clicked, "uses": 0})
        return {"trigger_id": trigger, "response_url": url}

    def _interaction(self, kind, channel, user, clicked=None):
        who = {"type": kind, "team": {"id": self.team}, "user": {"id": user, "team_id": self.team}}
        return who | {"channel": {"id": channel}} | self._invitation(channel, user, clicked)

    async def command(self, text, channel=GENERAL, user=ADA, name="/seenit"):
        payload = {"command": name, "text": _sent(text), "team_id": self.team, "channel_id": channel, "user_id": user}
        return await self.wire.deliver("slash_commands", payload | self._invitation(channel, user))

    async def shortcut(self, callback_id, message, user=ADA):
        payload = self._interaction("message_action", message["channel"], user)
        return await self.wire.deliver(
            "interactive", payload | {"callback_id": callback_id, "message": _inner(message)}
        )

    async def click(self, message, label, user=ADA):
        """Of a private message, Slack tells the bot only where it is."""
        private = "to" in message
        container = {"type": "message", "message_ts": message["ts"], "channel_id": message["channel"]}
        container |= {"is_ephemeral": private} | ({"thread_ts": message["thread_ts"]} if "thread_ts" in message else {})
        payload = self._interaction("block_actions", message["channel"], user, message)
        payload |= {"container": container, "actions": [buttons(message)[label] | {"block_id": "buttons"}]}
        return await self.wire.deliver("interactive", payload | ({} if private else {"message": _inner(message)}))

    async def submit(self, view, text=None, files=(), user=ADA):
        """Fills in a form. Unlike a message's, its text is not escaped."""
        values = {}
        for block in view["blocks"]:
            if element := block.get("element"):
                value = {"files": list(files)} if element["type"] == "file_input" else {"value": text}
                values[block["block_id"]] = {element["action_id"]: {"type": element["type"]} | value}
        payload = {"type": "view_submission", "team": {"id": self.team}, "user": {"id": user, "team_id": self.team}}
        submitted = view | {"id": f"V{next(self._numbers)}", "state": {"values": values}}
        return await self.wire.deliver("interactive", payload | {"view": submitted})


_APP_MENTION = {"type": "app_mention"}


def _sent(text):
    """Slack makes a link of an address that was typed with no scheme, and keeps what was typed as its label."""
    escaped = MENTION.join(escape(part) for part in text.split(MENTION))
    return re.sub(r"(?<!\S)((?:(?:[a-z]+\.)+(?:com|org)|127\.0\.0\.1:\d+)/[\w/-]+)(?!\S)", r"<http://\1|\1>", escaped)


def _inner(message):
    return {name: value for name, value in message.items() if name != "channel"}
