"""One script, both platforms: the real bot and its real client, with the people of a fake Discord or Slack.

Each action waits until the bot has dealt with it, and returns what the bot then showed.
"""

import asyncio
from dataclasses import dataclass

import msgspec

from bot.chat.dispatcher import Dispatcher
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.discord.history import sync_history as sync_discord
from bot.discord.runner import DiscordRunner
from bot.settings import Settings
from bot.slack.history import sync_history as sync_slack
from bot.slack.manifest import CORRECT_ANSWER, EVENTS_PATH, MARK_SOLUTION
from bot.slack.runner import SlackRunner
from bot.slack.transports import CONNECTIONS
from tests.fakes import discord, discord_markdown, discord_world, slack, slack_api, slack_limits
from tests.fakes.slack_bot import TOKENS
from tests.waiting import until


@dataclass
class Shown:
    text: str
    buttons: dict
    private: bool
    channel: str
    pings: list
    raw: dict


class Community:
    def __init__(self, home, encoder):
        self.home, self._encoder, self.archive = home, encoder, None
        self._seen = []
        self.last_said = None

    def settings(self, chat=None, tables=None, **table):
        listed = self.listed | {"watch_channels": self.helping, "learn_channels": self.helping} | table
        return msgspec.convert({"chat": chat or {}, self.platform: listed} | (tables or {}), Settings)

    def open(self, **settings):
        self.archive = Archive(self.home, self.settings(**settings))
        self.archive.encoder = self._encoder
        self.store = self.archive.store

    async def start(self, **settings):
        await self.stop()
        self.open(**settings)
        self.dispatcher, self._stopping = Dispatcher(Answerer(self.archive)), asyncio.Event()
        self.runner = self._runner()
        self._tasks = [asyncio.create_task(part.run(self._stopping)) for part in (self.dispatcher, self.runner)]
        await until(lambda: self._is_connected() or self._tasks[1].done())
        return await self.news()

    async def stop(self):
        if self.archive and hasattr(self, "dispatcher"):
            self._stopping.set()
            await asyncio.gather(*self._tasks)
            await self._disconnected()
        if self.archive:
            self.archive.close()
        self.archive = None

    def add(self, *threads):
        self.store.threads.put(threads)
        self.archive.indexer.update()

    async def news(self):
        if self.archive:
            await self._settle()
        new = [raw for raw in self._output() if not any(raw is seen for seen in self._seen)]
        self._seen += new
        return [self._shown(raw) for raw in sorted(new, key=lambda raw: raw["arrived_at"])]

    async def say(self, text, channel=None, by=None, *, under=None, thread=None, mention=False, files=()):
        """`under` is the message that it replies to, and `thread` one in whose thread it is written."""
        under = under.raw if isinstance(under, Shown) else under
        text = f"{self.mention} {text}" if mention else text
        self.last_said = await self._say(text, channel or self.help, by or self.ada, under, thread, files)
        return await self.news()

    async def ask(self, text, channel=None, by=None, **options):
        (reply,) = await self.say(text, channel or self.general, by, mention=True, **options)
        return reply

    async def press(self, shown, label, by=None):
        await self._press(shown.raw, label, by or self.ada)
        return await self.news()

    async def command(self, text, channel=None):
        await self.send_command(text, channel or self.general)
        return await self.news()

    async def mark(self, message, by):
        await self._mark(message, by)
        return await self.news()

    async def correct(self, message, by):
        await self._correct(message, by)
        return await self.news()

    async def edit(self, message, text):
        await self.fake.edit(message, text)
        return await self.news()


class DiscordCommunity(Community):
    platform, mention, helper_role = "discord", discord.MENTION, discord_world.HELPERS_ROLE
    help, general, staff = discord_world.HELP, discord_world.GENERAL, discord_world.STAFF
    moderators, ada, ben, mod = discord_world.MODERATORS, discord_world.ADA, discord_world.BOB, discord_world.MOD

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.fake, self.listed = discord.FakeDiscord(), {"servers": [discord_world.SERVER]}
        self.helping, self.direct = [self.help, discord_world.FORUM], self.fake.direct_channel(self.ada)
        self.faults = self.fake.faults

    def _runner(self):
        return DiscordRunner(self.dispatcher, self.archive.settings, self.fake.token)

    def _is_connected(self):
        return self.runner.connected

    async def _disconnected(self):
        self.fake.gateway.sessions.clear()

    async def _settle(self):
        await self.fake.gateway.delivered()
        await self.dispatcher.drain()

    def _output(self):
        return [*self.fake.sent, *(reply for it in self.fake.interactions.values() for reply in it.replies)]

    def _shown(self, raw):
        text, private = discord_markdown.seen(raw["content"]).text, bool(raw["flags"] & discord_world.EPHEMERAL)
        return Shown(text, discord.buttons_of(raw), private, raw["channel_id"], raw.get("pinged", []), raw)

    async def _say(self, text, channel, by, under, thread, files):
        attached = [self.fake.attachment(name, data, None) for name, data in files]
        channel = (under or thread or {}).get("channel_id", channel)
        return await self.fake.say(text, channel, by, reply_to=under, ping=bool(under), files=attached)

    async def open_thread(self, text, channel=None, by=None, mention=False):
        thread = await self.fake.open_thread("Build trouble", channel or discord_world.FORUM)
        text = f"{self.mention} {text}" if mention else text
        self.last_said = await self.fake.say(text, thread, by or self.ada, id=thread)
        return self.last_said, await self.news()

    async def _press(self, raw, label, by):
        await self.fake.press(label, raw, by)

    async def send_command(self, text, channel):
        await self.fake.command("error", channel, text=text)

    async def _mark(self, message, by):
        await self.fake.use_action("Mark as solution", message, by)

    async def _correct(self, message, by):
        await self.fake.use_action("Correct the answer", message, by)

    def change_unseen(self, message, text):
        """With no `text`, it is deleted."""
        message.update(content=text) if text else self.fake.remove_message(message)

    def still_shows(self, shown):
        return (shown.channel, shown.raw["id"]) in self.fake.messages

    async def sync(self):
        return await sync_discord(self.archive, self.fake.token)


class SlackCommunity(Community):
    platform, mention, helper_role = "slack", slack.MENTION, "S0HELPERS"
    help, general, staff, moderators, direct = slack.HELP, slack.GENERAL, slack.STAFF, slack.MODERATORS, slack.DIRECT
    ada, ben, mod = slack.ADA, slack.BEN, slack.ADMIN

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.fake, self.listed = slack.FakeSlack(), {"workspaces": [slack_api.TEAM], "port": 0}
        self.helping, self.faults = [self.help], self.fake.violations

    def _runner(self):
        return SlackRunner(self.dispatcher, self.archive.settings, TOKENS, self.fake.endpoints)

    def _is_connected(self):
        if self.archive.settings.slack.mode == "socket":
            return self.fake.wire.connections == CONNECTIONS and self.runner.connected
        if self.runner.connected:
            self.fake.wire.request_url = f"http://127.0.0.1:{self.runner.transport.bound_port}{EVENTS_PATH}"
        return self.runner.connected

    async def _disconnected(self):
        await until(lambda: not self.fake.wire.connections)

    async def _settle(self):
        delivered = -1
        while delivered != len(self.fake.wire.deliveries):
            delivered = len(self.fake.wire.deliveries)
            await self.fake.wire.acknowledged()
            await self.dispatcher.drain()

    def _output(self):
        return [*self.fake.posts, *self.fake.whispers]

    def _shown(self, raw):
        text, buttons = slack_limits.shown(raw), slack_limits.buttons(raw)
        return Shown(text, buttons, "to" in raw, raw["channel"], slack_limits.pings(raw), raw)

    async def _say(self, text, channel, by, under, thread, files):
        """On Slack a reply is a message in the thread."""
        above, fields = (
            under or thread,
            {"files": [self.fake.upload(data, name, mimetype=None) for name, data in files]},
        )
        root = above and {"ts": above.get("thread_ts") or above["ts"]}
        message = self.fake.write(text, above["channel"] if above else channel, by, root, **fields if files else {})
        return await self.fake.announce(message) if self.archive else message

    async def open_thread(self, text, channel=None, by=None, mention=False):
        news = await self.say(text, channel, by, mention=mention)
        return self.last_said, news

    async def _press(self, raw, label, by):
        await self.fake.click(raw, label, by)

    async def send_command(self, text, channel):
        await self.fake.command(text, channel)

    async def _mark(self, message, by):
        await self.fake.shortcut(MARK_SOLUTION, message, by)

    async def _correct(self, message, by):
        await self.fake.shortcut(CORRECT_ANSWER, message, by)

    def change_unseen(self, message, text):
        message.update(text=text) if text else self.fake.messages[message["channel"]].pop(message["ts"])

    def still_shows(self, shown):
        return shown.raw["ts"] in self.fake.messages[shown.channel]

    async def sync(self):
        return await sync_slack(self.archive, TOKENS, endpoints=self.fake.endpoints)
