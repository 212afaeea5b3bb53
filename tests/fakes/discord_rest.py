"""The fake's HTTP API."""

import json
import re
import time
from datetime import datetime

from aiohttp import web

from tests.fakes import discord_limits as limits
from tests.fakes import specs
from tests.fakes.discord_world import BOT, EPHEMERAL, HISTORY, MOD, SEND, SEND_IN_THREADS, STRANGER, THREAD_TYPES, VIEW


def answer(data, status=200, headers=None):
    # The library takes a body for JSON only when its type has no charset.
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers, content_type="application/json")


class RefusalError(Exception):
    def __init__(self, status, code, message):
        self.response = answer({"code": code, "message": message}, status)


class Rest:
    def __init__(self, world):
        self.world = world
        self.calls = []  # such as "POST /channels/1/messages"
        self.rate_limited = 0
        self._mishaps = []
        self._nonces = {}

    def routes(self):
        handlers = {
            "GET /users/@me": lambda _: self.world.user(BOT),
            "GET /oauth2/applications/@me": self._application,
            "GET /gateway/bot": self._gateway,
            "PUT /applications/{application}/commands": self._set_commands,
            "GET /users/@me/guilds": lambda _: [self.world.guild(guild) for guild in self.world.guilds],
            "POST /users/@me/channels": self._open_direct,
            "GET /guilds/{guild}": lambda call: self.world.guild(call["guild"]),
            "GET /guilds/{guild}/channels": self._channels,
            "GET /guilds/{guild}/members/{user}": self._member,
            "GET /guilds/{guild}/threads/active": self._active_threads,
            "GET /channels/{channel}": lambda call: self.world.channels[call["channel"]],
            "GET /channels/{channel}/threads/archived/public": self._archived_threads,
            "GET /channels/{channel}/messages": self._history,
            "GET /channels/{channel}/messages/{message}": self._message,
            "DELETE /channels/{channel}/messages/{message}": lambda call: self.world.remove_message(
                self._message(call)
            ),
            "POST /channels/{channel}/messages": self._send,
            "POST /channels/{channel}/typing": lambda _: None,
            "POST /interactions/{id}/{token}/callback": self._acknowledge,
            "POST /webhooks/{application}/{token}": self._follow_up,
            "PATCH /webhooks/{application}/{token}/messages/@original": self._edit_original,
            "DELETE /webhooks/{application}/{token}/messages/@original": self._delete_original,
        }
        return [
            web.route(route.split()[0], "/api/v10" + route.split()[1], self._served(route, handler))
            for route, handler in handlers.items()
        ]

    def mishap(self, kind, pattern, times=1, skip=0, retry_after=0.05):
        """For calls that match: 429, another status, or "drop", which does the work and then cuts the connection."""
        self._mishaps.append({"kind": kind, "pattern": pattern, "times": times, "skip": skip, "wait": retry_after})

    def _next_mishap(self, call):
        for mishap in self._mishaps:
            if mishap["times"] and re.search(mishap["pattern"], call):
                mishap["skip"] -= 1
                if mishap["skip"] < 0:
                    mishap["times"] -= 1
                    return mishap
        return {"kind": None}

    def _served(self, route, handler):
        async def serve(request):
            self.calls.append(f"{request.method} {request.path.removeprefix('/api/v10')}")
            mishap = self._next_mishap(self.calls[-1])
            if mishap["kind"] == 429:
                self.rate_limited += 1
                body = {"message": "You are being rate limited.", "retry_after": mishap["wait"], "global": False}
                return answer(body, 429, {"Via": "1.1 google", "Retry-After": "1"})
            if isinstance(mishap["kind"], int):
                return answer({"code": 0, "message": "Trouble"}, mishap["kind"])
            call = dict(request.query) | request.match_info
            call["body"] = await request.json() if request.can_read_body else None
            try:
                self._admit(request, call)
                if specs.FOLDER.is_dir():  # Otherwise the test of this check is reported as skipped.
                    self._check(specs.discord_faults(*route.split(), call["body"]))
                result = handler(call)
            except RefusalError as refusal:
                return refusal.response
            if mishap["kind"] == "drop":
                request.transport.abort()
            return web.Response(status=204) if result is None else answer(result)

        return serve

    def _admit(self, request, call):
        if "token" not in call and request.headers.get("Authorization") != f"Bot {self.world.token}":
            raise RefusalError(401, 0, "401: Unauthorized")
        if "guild" in call and call["guild"] not in self.world.guilds:
            raise RefusalError(404, 10004, "Unknown Guild")
        if "channel" in call and call["channel"] not in self.world.channels:
            raise RefusalError(404, 10003, "Unknown Channel")
        if "channel" in call and not self.world.bot_may(call["channel"], VIEW):
            raise RefusalError(403, 50001, "Missing Access")

    def _check(self, faults):
        self.world.faults += faults
        if faults:
            raise RefusalError(400, 50035, "Invalid Form Body")

    def _application(self, _):
        application = {"id": BOT, "name": "seenit", "description": "", "icon": None, "owner": self.world.user(MOD)}
        flags = self.world.message_content << 19
        return application | {"bot_public": False, "bot_require_code_grant": False, "verify_key": "", "flags": flags}

    def _gateway(self, _):
        limit = {"total": 1000, "remaining": self.world.sessions_left, "reset_after": 3_600_000, "max_concurrency": 1}
        return {"url": self.world.gateway_url, "shards": self.world.shards, "session_start_limit": limit}

    def _set_commands(self, call):
        self._check(limits.command_faults(call["body"]))
        self.world.commands = call["body"]
        return []

    def _channels(self, call):
        return [channel for channel in self.world.channels_of(call["guild"]) if self.world.bot_may(channel["id"], VIEW)]

    def _open_direct(self, call):
        return self.world.channels[self.world.direct_channel(str(call["body"]["recipient_id"]))]

    def _member(self, call):
        if call["user"] == STRANGER:
            raise RefusalError(404, 10007, "Unknown Member")
        return self.world.member(call["user"])

    def _active_threads(self, call):
        return {"threads": self.world.threads_of(call["guild"], archived=False), "members": []}

    def _archived_threads(self, call):
        def archived_at(thread):
            return datetime.fromisoformat(thread["thread_metadata"]["archive_timestamp"])

        if not self.world.bot_may(call["channel"], HISTORY):
            raise RefusalError(403, 50001, "Missing Access")
        threads = self.world.threads_of(self.world.channels[call["channel"]]["guild_id"], archived=True)
        threads = [thread for thread in threads if thread["parent_id"] == call["channel"] and thread["type"] == 11]
        if "before" in call:
            threads = [thread for thread in threads if archived_at(thread) < datetime.fromisoformat(call["before"])]
        limit = min(int(call.get("limit", 50)), 100)
        threads.sort(key=archived_at, reverse=True)
        return {"threads": threads[:limit], "members": [], "has_more": len(threads) > limit}

    def _history(self, call):
        world, limit = self.world, int(call.get("limit", 50))
        self._check(["a page holds at most 100 messages"] * (limit > 100))
        if not world.bot_may(call["channel"], HISTORY):
            return []
        ids = sorted(int(own) for channel, own in world.messages if channel == call["channel"])
        ids = [own for own in ids if int(call.get("after", 0)) < own < int(call.get("before", 1 << 64))]
        page = ids[:limit] if "after" in call else ids[-limit:]
        return [world.as_seen(world.messages[call["channel"], str(own)], world.message_content) for own in page[::-1]]

    def _message(self, call):
        if not self.world.bot_may(call["channel"], HISTORY):
            raise RefusalError(403, 50001, "Missing Access")
        if message := self.world.messages.get((call["channel"], call["message"])):
            return self.world.as_seen(message, self.world.message_content)
        raise RefusalError(404, 10008, "Unknown Message")

    def _send(self, call):
        world, body = self.world, call["body"]
        channel, reference = world.channels[call["channel"]], body.get("message_reference")
        in_thread = channel["type"] in THREAD_TYPES
        if not world.bot_may(channel["id"], SEND_IN_THREADS if in_thread else SEND):
            raise RefusalError(403, 50013, "Missing Permissions")
        if reference and not world.bot_may(channel["id"], HISTORY):
            raise RefusalError(400, 160002, "Cannot reply without permission to read message history")
        if channel["type"] == 1 and channel["recipients"][0]["id"] == STRANGER:
            raise RefusalError(403, 50278, "Cannot send messages to this user due to having no mutual guilds")
        if channel["type"] == 1 and channel["recipients"][0]["id"] in world.closed_to_direct_messages:
            raise RefusalError(403, 50007, "Cannot send messages to this user")
        if in_thread and world.channels[channel["parent_id"]]["type"] == 15 and not channel["message_count"]:
            world.faults.append("it wrote in a forum post before the post's own first message")
            raise RefusalError(403, 40058, "Cannot message this thread until after the author has sent a message")
        self._check(limits.message_faults(body) + ["a forum takes no messages"] * (channel["type"] == 15))
        if body.get("enforce_nonce") and body["nonce"] in self._nonces:
            return self._nonces[body["nonce"]]
        answered = {"id": str(reference["message_id"])} if reference else None
        fields = {"components": body.get("components") or [], "flags": body.get("flags", 0)}
        message = self._nonces[body.get("nonce")] = world.add_message(
            body["content"], channel["id"], BOT, answered, **fields
        )
        message |= {"arrived_at": time.monotonic(), "pinged": limits.pinged_roles(body)}
        world.sent.append(message)
        world.echo(message)
        return message

    def _acknowledge(self, call):
        interaction, body = self.world.interactions[call["token"]], call["body"]
        if interaction.ack:
            raise RefusalError(400, 40060, "Interaction has already been acknowledged.")
        interaction.ack_seconds = time.monotonic() - interaction.sent_at
        if interaction.ack_seconds > 3:
            self.world.faults.append("an acknowledgement took over 3 seconds")
            raise RefusalError(404, 10062, "Unknown interaction")
        allowed = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}[interaction.type]
        self._check([f"response type {body['type']} is not allowed here"] * (body["type"] not in allowed))
        if body["type"] == 9:
            self._check(limits.modal_faults(body["data"]))
        if body["type"] == 8:
            self._check(limits.choice_faults(body["data"]["choices"]))
        interaction.ack = body
        return {"interaction": {"id": interaction.id, "type": interaction.type}}

    def _acknowledged(self, call):
        interaction = self.world.interactions[call["token"]]
        if not interaction.ack:
            raise RefusalError(404, 10015, "Unknown Webhook")
        if time.monotonic() - interaction.sent_at > 900:
            raise RefusalError(401, 50027, "Invalid Webhook Token")
        return interaction

    def _follow_up(self, call):
        interaction, body = self._acknowledged(call), call["body"]
        self._check(limits.message_faults(body))
        flags = body.get("flags", 0)
        if interaction.ack["type"] == 5 and not interaction.replies:
            # The first follow-up takes the placeholder's place, and its privacy.
            flags = flags & ~EPHEMERAL | (interaction.ack.get("data") or {}).get("flags", 0)
        message = self.world.add_message(
            body["content"], interaction.channel, BOT, flags=flags, arrived_at=time.monotonic()
        )
        message["components"] = body.get("components") or []
        if flags & EPHEMERAL:
            self.world.remove_message(message)
        interaction.replies.append(message)
        return message

    def _edit_original(self, call):
        if not (replies := self._acknowledged(call).replies):
            return self._follow_up(call)
        self._check(limits.message_faults(call["body"]))
        replies[0] |= call["body"]
        return replies[0]

    def _delete_original(self, call):
        interaction = self._acknowledged(call)
        message = interaction.message if interaction.ack["type"] == 6 else interaction.replies[0]
        if message.get("taken_down"):
            raise RefusalError(404, 10008, "Unknown Message")
        message["taken_down"] = True
        if not message["flags"] & EPHEMERAL:
            self.world.remove_message(message)
