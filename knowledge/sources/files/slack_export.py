"""A Slack workspace export: lists of channels and users, and a folder of day files for each channel."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from knowledge.markup.drafts import IMAGE, clean_characters, fenced
from knowledge.markup.fences import chat_to_draft
from knowledge.markup.slack import message_text, slack_to_plain
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.conversations import ExportedMessage, conversations, messages_of, numbered
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Count, Record, guarded, shaped, title_from
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_WRITTEN = {None, "bot_message", "file_share", "thread_broadcast", "me_message"}


class _Profile(Struct):
    display_name: str = ""
    real_name: str = ""


class _SlackListed(Struct):
    """A user or a channel."""

    id: str
    name: str = ""
    profile: _Profile | None = None
    is_admin: bool = False
    is_bot: bool = False
    is_private: bool = False


class _SlackFile(Struct):
    mimetype: str = ""
    preview: str = ""


class _SlackReaction(Struct):
    count: Count = 0


class _SlackMessage(Struct):
    ts: str
    text: str = ""
    subtype: str | None = None
    thread_ts: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    files: tuple[_SlackFile, ...] = ()
    file: _SlackFile | None = None
    reactions: tuple[_SlackReaction, ...] = ()
    slackdump_thread_replies: tuple[Record, ...] = ()


class SlackExport(Gatherer):
    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._messages = self.spool(_SlackMessage)  # by channel folder
        self._threads = self.spool(_SlackMessage)
        self._users = self.spool(_SlackListed)
        self._names = self.spool(str)
        self._channels: dict[str, _SlackListed] = {}  # by folder
        self._dumps: dict[str, _SlackListed] = {}  # by file
        self._places: dict[str, str] = {}

    def add(self, record: Record, entry: PlainFile) -> None:
        if "ts" in record:
            self._add_message(record, entry.folder)
            self._places.setdefault(entry.folder, entry.place.removesuffix(entry.name).rstrip("/\\: "))
            return
        listed = shaped(record, _SlackListed)
        self._names.put("", listed.id, _name(listed.profile) or listed.name)
        if entry.name.endswith("users.json"):
            self._users.put("", listed.id, listed)
        else:
            listed.is_private |= entry.name != "channels.json"
            self._channels[posixpath.join(entry.folder, listed.name or listed.id)] = listed

    def _add_message(self, given: object, folder: str) -> None:
        record = shaped(given, Record)
        is_bot = bool(record.get("bot_id")) or record.get("subtype") == "bot_message"
        message = shaped(record | {"text": message_text(record, is_bot=is_bot)}, _SlackMessage)
        if message.subtype in _WRITTEN:
            self._messages.put(folder, message.ts.zfill(20), message)
        for reply in message.slackdump_thread_replies:
            self._add_message(reply, folder)

    def read_dump(self, entry: PlainFile) -> Iterator[Skipped]:
        """slackdump's file of one channel or thread, with the replies inside their first message."""
        heading: Record = {}
        for place, record in messages_of(entry, heading):
            if skipped := guarded(place, self._add_message, record, entry.path):
                yield skipped
        channel_id, name = heading.get("channel_id"), str(heading.get("name") or "")
        if not isinstance(channel_id, str):
            raise BadInputError("broken record", 'It starts like slackdump\'s dump, but has no "channel_id".')
        is_private = not channel_id.startswith("C") or name.startswith("mpdm-")
        self._dumps[entry.path] = _SlackListed(id=channel_id, name=name, is_private=is_private)
        self._places[entry.path] = entry.place

    def finish(self) -> Iterator[Thread | Skipped]:
        listed = {channel.id: channel for channel in self._channels.values()}  # A list knows better what is private.
        self._channels |= {file: listed.get(channel.id, channel) for file, channel in self._dumps.items()}
        for folder, place in self._places.items():
            channel = self._channels.get(folder) or self._channels.get(_as_zipped(folder))
            if channel is None:
                detail = "No channels.json lists it, so it may be private. Import the whole Slack export."
                yield Skipped(place=place, reason="unlisted channel", detail=detail)
            elif channel.is_private and not self.options.include_private:
                yield Skipped(place=place, reason="private", broken=False)
            else:
                yield from self._channel_threads(folder, channel)

    def _channel_threads(self, folder: str, channel: _SlackListed) -> Iterator[Thread | Skipped]:
        for conversation in conversations(self._loose_messages(folder, channel)):
            yield self._thread(conversation, channel, str(conversation[0].post.source_id))
        for thread_ts in self._threads.groups():
            given = self._threads.values(thread_ts)
            if messages := [found for message in given if (found := self._message(message, channel))]:
                yield self._thread(messages, channel, thread_ts)
        self._threads.clear()

    def _loose_messages(self, folder: str, channel: _SlackListed) -> Iterator[ExportedMessage]:
        """Sets the threaded ones aside."""
        for given in self._messages.values(folder):
            if given.thread_ts:
                self._threads.put(given.thread_ts, given.ts.zfill(20), given)
            elif (message := self._message(given, channel)) and not message.post.bot:
                yield message

    def _thread(self, messages: list[ExportedMessage], channel: _SlackListed, ts: str) -> Thread:
        posts = numbered(messages)
        return Thread(
            id=f"slack:{channel.id}:{ts}",
            url=self._link(channel, ts),
            title=title_from(posts[0].body),
            posts=posts,
            tags=(channel.name,) if channel.name else (),
            audience=f"slack:{channel.id}" if channel.is_private else None,
            partial=True,
        )

    def _link(self, channel: _SlackListed, ts: str) -> str:
        site = (self.options.base_url or "https://slack.com").rstrip("/")
        return f"{site}/archives/{channel.id}/p{ts.replace('.', '')}"

    def _message(self, given: _SlackMessage, channel: _SlackListed) -> ExportedMessage | None:
        user = self._users.get("", given.user or "") or _SlackListed(id="")
        is_bot = bool(given.bot_id) or user.is_bot or given.subtype == "bot_message"
        parts = [chat_to_draft(slack_to_plain(clean_characters(given.text), self._name_of))]
        for file in filter(None, [*given.files, given.file]):
            parts.append(IMAGE if file.mimetype.startswith("image/") else fenced(clean_characters(file.preview)))
        if not any(parts):
            return None
        post = Post(
            number=0,
            body="\n\n".join(filter(None, parts)),
            author=_name(user.profile) or user.name or _name(given.user_profile) or given.username,
            author_id=given.user or given.bot_id,
            created_at=parse_date(given.ts),
            url=self._link(channel, given.ts),
            score=sum(reaction.count for reaction in given.reactions),
            staff=user.is_admin,
            bot=is_bot,
            source_id=given.ts,
        )
        if given.thread_ts not in (None, given.ts):
            post = replace(post, url=f"{post.url}?thread_ts={given.thread_ts}&cid={channel.id}")
        return ExportedMessage(post)

    def _name_of(self, identifier: str) -> str | None:
        return self._names.get("", identifier)


def _name(profile: _Profile | None) -> str:
    return profile.display_name or profile.real_name if profile else ""


def _as_zipped(folder: str) -> str:
    """Slack writes names in UTF-8 without saying so, and a zip reader then takes them for code page 437."""
    parent, name = posixpath.split(folder)
    return posixpath.join(parent, name.encode("cp437", "replace").decode(errors="replace"))
