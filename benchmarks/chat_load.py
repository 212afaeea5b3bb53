"""Does a busy community get every answer, once, with every acknowledgement in time?

    python -m benchmarks.chat_load [--home FOLDER --pastes FILE...] [--messages 2000] [--rate 20] [--flood]

A real `seenit serve` process meets the fake Discord and the fake Slack at once. Askers follow up, and some send
screenshots. Some messages are delivered twice, some replies meet a 429, and connections are closed or cut.
With --flood, one member sends the largest logs allowed while others ask small questions, which must wait under 2 s.
Without --home the archive is the tests' sample forum.
"""

import argparse
import asyncio
import gzip
import itertools
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.served import Served, served
from bot.chat import notices
from bot.core.archive import Archive
from bot.core.home import Home
from bot.settings import Settings
from bot.slack.payloads import ANSWERS
from bot.slack.transports import CONNECTIONS
from tests import samples
from tests.fakes import discord as fake_discord
from tests.fakes import slack as fake_slack
from tests.fakes.slack_limits import buttons, shown
from tests.fakes.slack_wire import ACK_SECONDS, Delivery
from tests.screenshots import screenshot

# Far more of these are questions than in any real channel.
KINDS = {"talk": 0.35, "unprompted": 0.2, "mention": 0.22, "command": 0.13, "follow-up": 0.09, "screenshot": 0.01}
EXPLICIT = ("mention", "command", "follow-up", "screenshot")
DUPLICATED = 0.1
RATE_LIMIT_EVERY, RECONNECT_EVERY = 20, 100  # messages on one platform
_CHANNELS, _PEOPLE = 12, 300
_COMMAND_LENGTH = 3000
_QUIET_SECONDS = 3
_LONGEST_WAIT_SECONDS = 120
_TALK = ("Good morning!", "Has anyone tried the new release?", "I will look at it tonight.", "That did it, thanks.")
_FOLLOW_UPS = ("tried that, still fails", "I'm on Windows", "thanks, that worked")
_PICTURES = 4
_FLOOD_LOGS, _SMALL_QUESTIONS, _SMALL_SECONDS = 16, 20, 2
_SAMPLE_PASTES = (samples.SOLVED_PASTE, samples.SOLVED_HEADER_PASTE, samples.UNSOLVED_PASTE, samples.UNKNOWN_PASTE)
_EXCUSES = [notice.reply.blocks[0].text for notice in (notices.BUSY, notices.BROKEN, notices.STOPPING)]
_NOT_TAKEN_IN = {"follow-up": "I found no error in that", "screenshot": "I did not read"}


@dataclass
class Sent:
    platform: str
    kind: str
    at: float
    replies: Callable[[], list[tuple[float, str]]]  # when each arrived, and its text
    message: dict | None = None


class DiscordCrowd:
    def __init__(self) -> None:
        self.fake = fake_discord.FakeDiscord()
        self.channels = [str(610_000_000_000_000_000 + number) for number in range(_CHANNELS)]
        self.people = [str(810_000_000_000_000_000 + number) for number in range(_PEOPLE)]
        for channel in self.channels:
            self.fake.add_channel(channel, f"help-{channel}")

    async def send(self, kind: str, text: str, channel: str, person: str, *, twice: bool) -> Sent:
        at, fake = time.monotonic(), self.fake
        if kind == "command":
            command = await fake.command("error", channel, person, deliveries=1 + twice, text=text)
            return Sent("discord", kind, at, lambda: [(it["arrived_at"], it["content"]) for it in command.replies])
        message = await fake.paste(text, channel, person, mention=kind == "mention", deliveries=1 + twice)
        return self._sent(kind, at, message)

    async def send_file(self, kind: str, name: str, data: bytes, channel: str, person: str, *, twice: bool) -> Sent:
        files = [self.fake.attachment(name, data, None)]
        return await self._say(kind, fake_discord.MENTION, channel, person, 1 + twice, files=files)

    def has_fix(self, question: dict) -> bool:
        return any("Still fails" in fake_discord.buttons_of(reply) for reply in self.fake.replies_to(question))

    async def follow_up(self, question: dict, text: str, *, twice: bool) -> Sent:
        where = (question["channel_id"], question["author"]["id"], 1 + twice)
        return await self._say("follow-up", text, *where, reply_to=self.fake.replies_to(question)[0], ping=True)

    async def _say(self, kind: str, *arguments: object, **fields: object) -> Sent:
        at = time.monotonic()
        return self._sent(kind, at, await self.fake.say(*arguments, **fields))

    def _sent(self, kind: str, at: float, message: dict) -> Sent:
        def replies() -> list[tuple[float, str]]:
            return [(reply["arrived_at"], reply["content"]) for reply in self.fake.replies_to(message)]

        return Sent("discord", kind, at, replies, message)

    def rate_limit(self) -> None:
        for call in ("POST /channels", "POST /webhooks"):
            self.fake.rest.mishap(429, call, retry_after=1)

    async def reconnect(self, *, politely: bool) -> None:
        if politely:
            await self.fake.gateway.ask_to_reconnect()
        else:
            self.fake.gateway.drop()

    def ack_seconds(self) -> list[float | None]:
        return [interaction.ack_seconds for interaction in self.fake.interactions.values()]


class SlackCrowd:
    def __init__(self) -> None:
        self.fake = fake_slack.FakeSlack()
        self.fake.paces_posts = True
        self.channels = [f"C0LOAD{number}" for number in range(_CHANNELS)]
        self.people = [f"U0LOAD{number}" for number in range(_PEOPLE)]
        for channel in self.channels:
            self.fake.add_channel(channel, channel.lower())
        for person in self.people:
            self.fake.add_user(person, person.lower())

    async def send(self, kind: str, text: str, channel: str, person: str, *, twice: bool) -> Sent:
        at, fake = time.monotonic(), self.fake
        if kind == "command":
            command = await fake.command(text, channel, person)
            if twice:
                await fake.wire.again(command)
            return Sent("slack", kind, at, lambda: self._read(self._responses(command)))
        prefix = f"{fake_slack.MENTION} " if kind == "mention" else ""
        content, files = ("", [fake.upload(text)]) if len(text) > _COMMAND_LENGTH else (text, [])
        return await self._say(kind, prefix + content, channel, person, twice=twice, files=files)

    async def send_file(self, kind: str, name: str, data: bytes, channel: str, person: str, *, twice: bool) -> Sent:
        files = [self.fake.upload(data, name, mimetype=None)]
        return await self._say(kind, fake_slack.MENTION, channel, person, twice=twice, files=files)

    def has_fix(self, question: dict) -> bool:
        return any("Still fails" in buttons(reply) for reply in self._answers(question))

    async def follow_up(self, question: dict, text: str, *, twice: bool) -> Sent:
        where = (question["channel"], question["user"], question)
        return await self._say("follow-up", f"{fake_slack.MENTION} {text}", *where, twice=twice)

    async def _say(self, kind: str, *arguments: object, twice: bool, **fields: object) -> Sent:
        at, message = time.monotonic(), await self.fake.say(*arguments, **fields)
        if twice:
            await self.fake.announce(message)
        return Sent("slack", kind, at, lambda: self._read(self._answers(message)), message)

    def _answers(self, message: dict) -> list[dict]:
        return [post for post in self.fake.posts if post["blocks"][0].get("block_id") == ANSWERS + message["ts"]]

    def _responses(self, command: Delivery) -> list[dict]:
        return [whisper for whisper in self.fake.whispers if whisper.get("answers") == command.payload["response_url"]]

    @staticmethod
    def _read(replies: list[dict]) -> list[tuple[float, str]]:
        return [(reply["arrived_at"], shown(reply)) for reply in replies]

    def rate_limit(self) -> None:
        for method in ("chat.postMessage", "response_url"):
            self.fake.throttles[method].append(1)

    async def reconnect(self, *, politely: bool) -> None:
        """A cut takes whatever is in flight with it, which no client could help, so it waits for a gap."""
        wire = self.fake.wire
        if wire.connections < CONNECTIONS:
            return
        if politely:
            await wire.ask_to_reconnect()
        else:
            with suppress(TimeoutError):
                await wire.acknowledged()
            wire.cut()

    def ack_seconds(self) -> list[float | None]:
        return [delivery.ack_seconds for delivery in self.fake.wire.deliveries]


@dataclass
class Outcome:
    """Of one platform."""

    counts: Counter[str] = field(default_factory=Counter)
    ack_seconds: list[float] = field(default_factory=list)
    reply_seconds: list[float] = field(default_factory=list)

    FAULTS = (
        *("questions unanswered", "questions put off", "follow-ups not taken in", "screenshots not taken in"),
        *("replies doubled", "replies to talk", "late acks"),
    )

    def add(self, sent: Sent) -> None:
        replies = sent.replies()
        self.counts["messages"] += 1
        self.counts["replies doubled"] += len(replies) > 1
        if sent.kind in EXPLICIT:
            self.counts["questions"] += 1
            self.counts["questions unanswered"] += not replies
            self.counts["questions put off"] += any(text in _EXCUSES for _, text in replies)
            if not_taken_in := _NOT_TAKEN_IN.get(sent.kind):
                self.counts[f"{sent.kind}s"] += 1
                self.counts[f"{sent.kind}s not taken in"] += any(not_taken_in in text for _, text in replies)
            self.reply_seconds += [at - sent.at for at, _ in replies[:1]]
        else:
            self.counts["replies to talk" if sent.kind == "talk" else "unprompted answers"] += bool(replies)

    def add_acks(self, seconds: list[float | None]) -> None:
        self.ack_seconds = [taken for taken in seconds if taken is not None]
        self.counts["acks due"] = len(seconds)
        self.counts["late acks"] = sum(taken is None or taken > ACK_SECONDS for taken in seconds)

    @property
    def passed(self) -> bool:
        return not any(self.counts[fault] for fault in (*self.FAULTS, "limits broken"))


class Load:
    def __init__(self, pastes: list[str], messages: int, rate: float, seed: int = 1) -> None:
        self._pastes, self._messages, self._rate, self._chance = pastes, messages, rate, random.Random(seed)
        self._discord, self._slack = DiscordCrowd(), SlackCrowd()
        self._sent: list[Sent] = []
        self._followed_up: set[int] = set()
        ends = (paste[-600:] for paste in self._chance.sample(pastes, min(_PICTURES, len(pastes))))
        self._pictures = [screenshot(end) for end in ends]
        self.outcomes = {"discord": Outcome(), "slack": Outcome()}
        self.seconds = self.peak_mb = 0.0
        self.errors: list[str] = []

    async def run(self, home: Path) -> None:
        crowds = {"discord": self._discord, "slack": self._slack}
        settings = {platform: {"watch_channels": crowd.channels} for platform, crowd in crowds.items()}
        async with served(home, settings, self._discord.fake, self._slack.fake) as bot:
            await self._play(crowds)
            await self._settle(bot)
            self.peak_mb = bot.resident_mb(peak=True)
            if status := await bot.stop():
                self.errors.append(f"seenit serve ended with status {status}")
            self.errors += [row["event"] for row in bot.log() if row["level"] == "error"]
        self._count(crowds)

    async def _play(self, crowds: dict[str, DiscordCrowd | SlackCrowd]) -> None:
        started, chance = time.monotonic(), self._chance
        for number, platform in zip(range(self._messages), itertools.cycle(crowds)):
            await asyncio.sleep(started + number / self._rate - time.monotonic())
            crowd, turn = crowds[platform], number // len(crowds) + 1
            if turn % RATE_LIMIT_EVERY == 0:
                crowd.rate_limit()
            reconnects, since = divmod(turn + RECONNECT_EVERY // 2, RECONNECT_EVERY)
            if not since:
                await crowd.reconnect(politely=reconnects % 2 == 0)
            (kind,) = chance.choices(list(KINDS), list(KINDS.values()))
            text = chance.choice(_TALK if kind == "talk" else self._pastes)
            twice = chance.random() < DUPLICATED
            self.outcomes[platform].counts["delivered twice"] += twice
            channel, person = chance.choice(crowd.channels), chance.choice(crowd.people)
            text = text[-_COMMAND_LENGTH:] if kind == "command" else text
            if kind == "screenshot":
                sending = crowd.send_file(
                    kind, "terminal.png", chance.choice(self._pictures), channel, person, twice=twice
                )
            elif kind == "follow-up" and (question := self._to_follow_up(platform, crowd)):
                sending = crowd.follow_up(question, chance.choice(_FOLLOW_UPS), twice=twice)
            else:
                sending = crowd.send("mention" if kind == "follow-up" else kind, text, channel, person, twice=twice)
            self._sent.append(await sending)
        self.seconds = time.monotonic() - started

    def _to_follow_up(self, platform: str, crowd: DiscordCrowd | SlackCrowd) -> dict | None:
        """The latest question that got a fix, and no follow-up yet."""
        for number, sent in reversed(list(enumerate(self._sent))):
            is_open = sent.platform == platform and sent.kind == "mention" and number not in self._followed_up
            if is_open and sent.message and crowd.has_fix(sent.message):
                self._followed_up.add(number)
                return sent.message
        return None

    async def _settle(self, bot: Served) -> None:
        """Waits for each question's reply, and a little longer for any second one."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                for sent in self._sent:
                    if sent.kind in EXPLICIT:
                        await bot.until(sent.replies)
        await asyncio.sleep(_QUIET_SECONDS)

    def _count(self, crowds: dict[str, DiscordCrowd | SlackCrowd]) -> None:
        for sent in self._sent:
            self.outcomes[sent.platform].add(sent)
        for platform, crowd in crowds.items():
            self.outcomes[platform].add_acks(crowd.ack_seconds())
        discord, slack = self._discord.fake, self._slack.fake
        self.outcomes["discord"].counts.update(
            {
                "429s": discord.rest.rate_limited,
                "reconnects": discord.gateway.resumes + discord.gateway.identifies - 1,
                "limits broken": len(discord.faults),
            }
        )
        self.outcomes["slack"].counts.update(
            {
                "429s": slack.throttled,
                "reconnects": slack.wire.connections_opened - CONNECTIONS,
                "limits broken": len(slack.violations),
            }
        )


def _largest_log() -> bytes:
    """Every other line is an error of its own, which is the most work for the reader."""
    rows = (
        f"[{n}/99999] Building src/part{n}.o\nsrc/part{n}.cc:{n % 997}:5: error: 'item{n}' was not declared\n"
        for n in range(200_000)
    )
    return "".join(rows).encode()[: int(Settings().chat.max_file_mb * 2**20)]


async def _flood(home: Path, crowd: DiscordCrowd | SlackCrowd, pastes: list[str]) -> bool:
    """Half of the small questions are files. They are spread over channels, since Slack paces a channel's posts."""
    log, (flooder, *others), (flooded, *calm) = _largest_log(), crowd.people, crowd.channels
    files = itertools.cycle([("build.log.gz", gzip.compress(log)), ("build.log", log)])
    platform = "discord" if isinstance(crowd, DiscordCrowd) else "slack"
    async with served(home, **{platform: crowd.fake}) as bot:
        await bot.ask_on_discord(pastes[0])  # The first question loads the model.
        large = [
            await crowd.send_file("flood", *next(files), flooded, flooder, twice=False) for _ in range(_FLOOD_LOGS)
        ]
        small = []
        for number, paste, channel in zip(range(_SMALL_QUESTIONS), itertools.cycle(pastes), itertools.cycle(calm)):
            if number % 2:
                sending = crowd.send_file("mention", "a.log", paste.encode(), channel, others[number], twice=False)
            else:
                sending = crowd.send("mention", paste, channel, others[number], twice=False)
            small.append(await sending)
            await asyncio.sleep(0.3)
        # On Slack, whoever is put off is told in private.
        await bot.until(lambda: sum(not it.replies() for it in (*small, *large)) <= len(bot.slack.whispers), 600)
        peak_mb = bot.resident_mb(peak=True)
    answered = [
        [(it.at, at) for it in group for at, text in it.replies() if text not in _EXCUSES] for group in (small, large)
    ]
    waits, ended = [at - sent_at for sent_at, at in answered[0]], max(at for _, at in answered[1])
    put_off = [len(small) - len(answered[0]), len(large) - len(answered[1])]
    print(
        f"{platform.capitalize()}: {len(small)} small questions, {sum(it.at < ended for it in small)} during the flood,"
        f" waited {statistics.median(waits):.2f} s at the median and {max(waits):.2f} s at most; {put_off[0]} put off."
        f" {len(large)} large logs took {ended - large[0].at:.0f} s; {put_off[1]} put off. Peak: {peak_mb:.0f} MB."
    )
    return max(waits) < _SMALL_SECONDS and not put_off[0]


def _report(load: Load) -> None:
    def row(label: str, figure: Callable[[Outcome], str]) -> None:
        print(f"{label:<34}" + "".join(f"{figure(outcome):>10}" for outcome in load.outcomes.values()))

    print(f"{'':<34}" + "".join(f"{platform.capitalize():>10}" for platform in load.outcomes))
    counted = ("messages", "questions", "follow-ups", "screenshots")
    conditions = (*counted, "delivered twice", "429s", "reconnects", "acks due", "unprompted answers")
    for name in (*conditions, *Outcome.FAULTS, "limits broken"):
        row(name.capitalize(), lambda outcome, name=name: f"{outcome.counts[name]:,}")
    for name, times in (("Ack", "ack_seconds"), ("Reply", "reply_seconds")):
        for measure, of in (("median", statistics.median), ("slowest", max)):
            row(
                f"{name}, {measure} (s)",
                lambda outcome, of=of, times=times: f"{of(getattr(outcome, times) or [0]):.3f}",
            )
    print(f"Sent in {load.seconds:.0f} s. Peak resident memory: {load.peak_mb:.0f} MB.")
    for error, count in Counter(load.errors).most_common(10):
        print(f"Logged {count} times: {error}")


def _sample_home(path: Path) -> Path:
    with Archive(Home(path), Settings()) as archive:
        archive.store.threads.put(samples.FORUM)
        archive.indexer.update()
        archive.notes()
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", type=Path, metavar="FOLDER", help="a home with an archive; a copy of it is served")
    parser.add_argument("--pastes", type=Path, nargs="+", default=[], metavar="FILE", help='JSON Lines with a "text"')
    parser.add_argument("--messages", type=int, default=2000)
    parser.add_argument("--rate", type=float, default=20, help="messages a second, over both platforms")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flood", action="store_true", help="one member floods, in place of the busy community")
    arguments = parser.parse_args()
    rows = [row for file in arguments.pastes for row in file.read_bytes().splitlines() if row.strip()]
    pastes = [json.loads(row)["text"] for row in rows] or list(_SAMPLE_PASTES)
    with tempfile.TemporaryDirectory() as scratch:
        home = arguments.home or _sample_home(Path(scratch))
        if arguments.flood:
            passed = [asyncio.run(_flood(home, crowd(), pastes)) for crowd in (DiscordCrowd, SlackCrowd)]
            raise SystemExit(0 if all(passed) else 1)
        load = Load(pastes, arguments.messages, arguments.rate, arguments.seed)
        asyncio.run(load.run(home))
    _report(load)
    raise SystemExit(0 if all(outcome.passed for outcome in load.outcomes.values()) else 1)


if __name__ == "__main__":
    main()
