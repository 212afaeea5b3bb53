"""The fake Slack's Web API, response URLs and file host."""

import json
import math
import time
from collections import Counter, defaultdict, deque
from email.utils import formatdate

from aiohttp import web

from tests.fakes.slack_limits import Refused, check_message, check_view

BOT_TOKEN, APP_TOKEN = "xoxb-made-up", "xapp-made-up"
TEAM, BOT_USER, BOT_ID = "T0TEAM", "U0SEENIT", "B0SEENIT"
WORKSPACE_URL = "https://example.slack.com/"
POST_BURST = 5
_MALFORMED = {"invalid_blocks", "no_text", "msg_too_long", "msg_blocks_too_long", "expired_trigger_id", "used_url"}
_SCOPE_OF = {"chat": "chat:write", "users.info": "users:read", "users.list": "users:read", "files": "files:read"}


class _SlowDown(Exception):
    """Its argument is the number of seconds to wait."""


def _kind(channel):
    return "im" if channel["is_im"] else "groups" if channel["is_private"] else "channels"


class Api:
    """Holds the workspace. `violations` lists each request that broke one of Slack's limits."""

    def __init__(self, scopes):
        self.url = None
        self.scopes = set(scopes)
        self.users, self.channels, self.files = {}, {}, {}
        self.messages = defaultdict(dict)  # channel: {ts: message}
        self.posts, self.whispers, self.views = [], [], []  # what the bot sent: in public, to one person, as forms
        self.calls, self.downloads, self.violations = Counter(), [], []
        self.failures = {}  # method: the error that it gives
        self.throttles = defaultdict(deque)  # method: for each coming call, None or the seconds of a 429
        self.throttled = 0
        self.rate_limits = {}  # method: so many calls in so many seconds
        self._called_at = defaultdict(list)
        self.paces_posts = False  # one post a second in each channel, after a short burst
        self.page_size = 200
        self.hides_before = ""  # a ts: older history is hidden by the free plan, or dropped by a retention policy
        self.is_free = True
        self.triggers, self.hooks = {}, []
        self._post_allowance = {}
        self._last_ts = 0
        self.days_behind = 0  # Slack's clock is right, so this is how far the bot's is ahead
        self.signed_url = None  # the host that some files redirect to
        self.guests = defaultdict(list)  # channel: the guests in it
        self.shared_in = {}  # file: the channel of its message

    def now(self):
        return time.time() - self.days_behind * 86_400

    def next_ts(self):
        self._last_ts = max(self._last_ts + 1, int(self.now() * 1e6))
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06}"

    async def echo(self, message):
        """Slack sends a bot's own posts back to it."""

    async def call(self, request):
        method = request.match_info["method"]
        self.calls[method] += 1
        body = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **body}
        for name in ("blocks", "view"):
            if isinstance(arguments.get(name), str):
                arguments[name] = json.loads(arguments[name])
        token = arguments.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            self._admit(method, token)
            result = {"ok": True} | await getattr(self, "_" + method.replace(".", "_").lower())(arguments)
        except _SlowDown as wait:
            return self._too_many(wait)
        except Refused as refusal:
            result = self._refuse(refusal)
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes)), "Date": formatdate(self.now(), usegmt=True)}
        return web.json_response(result, headers=headers)

    def _too_many(self, wait):
        self.throttled += 1
        return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": str(wait)})

    def _refuse(self, refusal):
        if refusal.code in _MALFORMED:
            self.violations.append(str(refusal))
        return {"ok": False, "error": refusal.code}

    def _throttle(self, method):
        if self.throttles[method] and (seconds := self.throttles[method].popleft()) is not None:
            raise _SlowDown(seconds)
        most, window = self.rate_limits.get(method, (math.inf, 0))
        if sum(time.monotonic() - then < window for then in self._called_at[method]) >= most:
            raise _SlowDown(math.ceil(window))
        self._called_at[method].append(time.monotonic())

    def _admit(self, method, token):
        if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
            raise Refused("not_allowed_token_type" if token in (APP_TOKEN, BOT_TOKEN) else "invalid_auth")
        self._throttle(method)
        if method in self.failures:
            raise Refused(self.failures[method])
        self._need(_SCOPE_OF.get(method) or _SCOPE_OF.get(method.partition(".")[0]))

    def _need(self, scope):
        if scope and scope not in self.scopes:
            raise Refused("missing_scope")

    def _channel(self, arguments, scope=None, member=True):
        channel = self.channels.get(arguments.get("channel"))
        if channel is None or (channel["is_private"] and not channel["is_member"]):
            raise Refused("channel_not_found")
        if scope:
            self._need(f"{_kind(channel)}:{scope}")
        if member and not channel["is_member"]:
            raise Refused("not_in_channel")
        return channel

    def _pace(self, channel):
        now = time.monotonic()
        allowance, then = self._post_allowance.get(channel, (POST_BURST, now))
        allowance = min(POST_BURST, allowance + now - then)
        if allowance < 1:
            raise _SlowDown(math.ceil(1 - allowance))
        self._post_allowance[channel] = (allowance - 1, now)

    async def _publish(self, channel, content):
        message = content | {"type": "message", "channel": channel, "ts": self.next_ts()}
        message |= {"user": BOT_USER, "bot_id": BOT_ID, "arrived_at": time.monotonic()}
        self.messages[channel][message["ts"]] = message
        self.posts.append(message)
        await self.echo(message)
        return message

    def _whisper(self, channel, user, content):
        whisper = {"channel": channel, "to": user, "ts": self.next_ts(), "arrived_at": time.monotonic()}
        self.whispers.append(content | whisper)

    def _page(self, messages, arguments):
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments.get("limit", 100)), self.page_size)
        more = end < len(messages)
        page = [self._with_replies(message) for message in messages[start:end]]
        return {"messages": page, "has_more": more, "response_metadata": {"next_cursor": str(end) if more else ""}}

    def replies_to(self, message):
        others = self.messages[message["channel"]].values()
        return [other for other in others if other.get("thread_ts") == message["ts"] != other["ts"]]

    def _with_replies(self, message):
        replies = self.replies_to(message)
        thread = {"thread_ts": message["ts"], "reply_count": len(replies)}
        listed = message | (thread | {"latest_reply": replies[-1]["ts"]} if replies else {})
        return {name: value for name, value in listed.items() if name != "channel"}

    async def _auth_test(self, _):
        return {"url": WORKSPACE_URL, "team": "Example", "team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}

    async def _apps_connections_open(self, _):
        return {"url": self.url.replace("http", "ws", 1) + "/link"}

    async def _chat_postmessage(self, arguments):
        channel = arguments["channel"] if arguments["channel"] in self.users else self._channel(arguments)["id"]
        if self.channels.get(channel, {}).get("is_read_only"):
            raise Refused("restricted_action")
        check_message(arguments)
        if self.paces_posts:
            self._pace(channel)
        return {"channel": channel, "ts": (await self._publish(channel, arguments))["ts"]}

    async def _chat_delete(self, arguments):
        if self.messages[self._channel(arguments)["id"]].pop(arguments["ts"], None) is None:
            raise Refused("message_not_found")
        return {}

    async def _chat_postephemeral(self, arguments):
        check_message(arguments)
        self._whisper(self._channel(arguments)["id"], arguments["user"], arguments)
        return {}

    async def _conversations_info(self, arguments):
        return {"channel": self._channel(arguments, "read", member=False)}

    async def _conversations_history(self, arguments):
        messages = self.messages[self._channel(arguments, "history")["id"]].values()
        top = [message for message in messages if message.get("thread_ts", message["ts"]) == message["ts"]]
        top = [message for message in top if message["ts"] < arguments.get("latest", "~")]
        shown = [message for message in top if message["ts"] >= self.hides_before]
        return self._page(shown[::-1], arguments) | ({"is_limited": True} if shown != top and self.is_free else {})

    async def _conversations_replies(self, arguments):
        first = self.messages[self._channel(arguments, "history")["id"]].get(arguments["ts"])
        if first is None:
            raise Refused("thread_not_found")
        return self._page([first, *self.replies_to(first)], arguments)

    async def _users_conversations(self, arguments):
        kinds = {"public_channel": "channels", "private_channel": "groups", "im": "im"}
        wanted = [kinds[kind] for kind in arguments.get("types", "public_channel").split(",")]
        for kind in wanted:
            self._need(f"{kind}:read")
        return {"channels": [it for it in self.channels.values() if it["is_member"] and _kind(it) in wanted]}

    def _listing(self, everybody, arguments):
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments.get("limit", 100)), self.page_size)
        cursor = str(end) if end < len(everybody) else ""
        return {"members": everybody[start:end], "response_metadata": {"next_cursor": cursor}}

    async def _users_list(self, arguments):
        return self._listing([user for user in self.users.values() if user["team_id"] == TEAM], arguments)

    async def _conversations_members(self, arguments):
        """Full members are in every channel, and a guest only where `guests` says so."""
        channel = self._channel(arguments, "read", member=False)["id"]
        members = [user["id"] for user in self.users.values() if not user.get("is_restricted")]
        return self._listing([*members, *self.guests[channel]], arguments)

    async def _users_info(self, arguments):
        if arguments["user"] not in self.users:
            raise Refused("user_not_found")
        return {"user": self.users[arguments["user"]]}

    async def _files_info(self, arguments):
        if arguments["file"] not in self.files:
            raise Refused("file_not_found")
        return {"file": self.files[arguments["file"]][0]}

    async def _views_open(self, arguments):
        if time.monotonic() - self.triggers.pop(arguments["trigger_id"], -math.inf) > 3:
            raise Refused("expired_trigger_id")
        check_view(arguments["view"])
        self.views.append(arguments["view"])
        return {}

    async def respond(self, request):
        """A response URL: it takes no token, works where the bot is no member, and lasts for five uses."""
        hook, content = self.hooks[int(request.match_info["number"])], await request.json()
        try:
            self._throttle("response_url")
            hook["uses"] += 1
            if hook["uses"] > 5:
                raise Refused("used_url")
            await self._follow(hook, content)
        except _SlowDown as wait:
            return self._too_many(wait)
        except Refused as refusal:
            return web.json_response(self._refuse(refusal), status=400)
        return web.Response(text="ok")

    async def _follow(self, hook, content):
        clicked = hook["clicked"]
        if content.get("delete_original"):
            if clicked in self.whispers:
                self.whispers.remove(clicked)
            elif clicked:
                self.messages[hook["channel"]].pop(clicked["ts"], None)
            return
        check_message(content)
        content |= {"answers": hook["url"]}
        if clicked and content.get("replace_original", True):  # Slack's default after a click
            clicked.update(content)
        elif content.get("response_type") == "in_channel":
            await self._publish(hook["channel"], content)
        else:
            self._whisper(hook["channel"], hook["user"], content)

    async def download(self, request):
        """An app reads a file only in the conversations that it was added to."""
        file_id = request.match_info["file"]
        self.downloads.append(file_id)
        is_added = file_id not in self.shared_in or self.channels[self.shared_in[file_id]]["is_member"]
        is_bot = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not (is_bot and is_added and "files:read" in self.scopes):
            return web.Response(text="<!DOCTYPE html><title>Sign in</title>", content_type="text/html")
        if file_id not in self.files:
            raise web.HTTPNotFound
        if target := self.files[file_id][0].get("redirects_to"):
            raise web.HTTPFound(f"{target}/signed/{file_id}")
        return web.Response(body=self.files[file_id][1], content_type="text/plain")

    async def download_signed(self, request):
        if "Authorization" in request.headers:
            self.violations.append("the token followed a redirect")
        return web.Response(body=self.files[request.match_info["file"]][1], content_type="text/plain")
