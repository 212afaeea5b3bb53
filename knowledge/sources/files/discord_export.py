"""DiscordChatExporter's JSON: one file for each channel or thread, or several where it was partitioned."""

from collections.abc import Iterator

from msgspec import Struct

from knowledge.markup.drafts import IMAGE, clean_characters
from knowledge.markup.fences import chat_to_draft
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.conversations import ExportedMessage, conversations, numbered
from knowledge.sources.files.json_stream import JsonStream
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Count, Record, guarded, one_line, shaped, title_from
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

SOLUTION_FIELD = "Solution Message ID"  # in the embed with which Answer Overflow confirms a mark
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class _Guild(Struct):
    id: str


class _Channel(Struct):
    id: str
    type: str = ""
    name: str = ""
    category: str = ""
    guild_id: str = ""

    @property
    def is_thread(self) -> bool:
        return self.type.endswith("Thread")

    @property
    def is_private(self) -> bool:
        return self.type.startswith("Direct") or "Private" in self.type


class _Author(Struct, rename="camel"):
    id: str | None = None
    name: str | None = None
    nickname: str | None = None
    is_bot: bool = False


class _Attachment(Struct, rename="camel"):
    file_name: str = ""


class _Emoji(Struct):
    name: str = ""


class _Reaction(Struct):
    count: Count = 0
    emoji: _Emoji | None = None
    users: tuple[_Author, ...] = ()


class _EmbedField(Struct):
    name: str = ""
    value: str = ""


class _Embed(Struct):
    fields: tuple[_EmbedField, ...] = ()


class _Reference(Struct, rename="camel"):
    message_id: str | None = None


class _Content(Struct):
    content: str = ""


class _DiscordMessage(Struct, rename="camel"):
    id: str
    author: _Author
    type: str = "Default"
    timestamp: str | None = None
    content: str = ""
    attachments: tuple[_Attachment, ...] = ()
    embeds: tuple[_Embed, ...] = ()
    stickers: tuple[object, ...] = ()
    reactions: tuple[_Reaction, ...] = ()
    reference: _Reference | None = None
    forwarded_message: _Content | None = None


class DiscordExport(Gatherer):
    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._channels = self.spool(_Channel)
        self._messages = self.spool(_DiscordMessage)  # by channel

    def read(self, entry: PlainFile) -> Iterator[Skipped]:
        """A busy channel's file can run to gigabytes, so its messages are taken one by one."""
        heading: Record = {}
        channel = None
        for name, value in JsonStream(entry.text()).fields(streamed="messages"):
            if not isinstance(value, Iterator):
                heading[name] = value
                continue
            channel = guarded(entry.place, _channel, heading)
            if isinstance(channel, Skipped):
                yield channel
                return
            if channel.is_private and not self.options.include_private:
                yield Skipped(place=entry.place, reason="private", broken=False)
                return
            self._channels.put("", channel.id, channel)
            yield from self._read_messages(value, channel, entry.place)
        if channel is None:
            raise BadInputError("broken record", "It starts like a Discord export, but has no messages.")

    def _read_messages(self, records: Iterator[object], channel: _Channel, place: str) -> Iterator[Skipped]:
        blank = written = 0
        for number, record in enumerate(records, 1):
            message = guarded(f"{place}, message {number}", shaped, record, _DiscordMessage)
            if isinstance(message, Skipped):
                yield message
            elif message.type in ("Default", "Reply"):
                self._messages.put(channel.id, _order(message), message)
                written += not message.author.is_bot
                blank += not (message.author.is_bot or _says_something(message))
        if blank == written > 0:
            detail = (
                "Every member's message in it is empty. Switch on the Message Content intent for the exporting bot, "
                "in Discord's Developer Portal, and export again."
            )
            yield Skipped(place=place, reason="empty", detail=detail)

    def finish(self) -> Iterator[Thread | Skipped]:
        for channel in self._channels.values(""):
            if not channel.is_thread:
                for conversation in conversations(self._loose_messages(channel)):
                    yield _thread(conversation, channel)
        for channel in self._channels.values(""):
            if channel.is_thread and (messages := list(_written([*self._messages.values(channel.id)], channel))):
                yield _thread(messages, channel)

    def _loose_messages(self, channel: _Channel) -> Iterator[ExportedMessage]:
        for given in self._messages.values(channel.id):
            if given.id != channel.id and self._channels.get("", given.id):
                self._messages.put(given.id, _order(given), given)  # A thread has the id of the message it grew from.
            elif not given.author.is_bot:
                yield from _written([given], channel)


def _channel(heading: Record) -> _Channel:
    channel = shaped(heading.get("channel"), _Channel)
    channel.guild_id = "@me" if channel.type.startswith("Direct") else shaped(heading.get("guild"), _Guild).id
    return channel


def _says_something(message: _DiscordMessage) -> bool:
    return any((message.content, message.attachments, message.embeds, message.stickers, message.forwarded_message))


def _marked_solutions(messages: list[_DiscordMessage]) -> Iterator[str]:
    """Answer Overflow names the message that a person marked in an embed, or puts its own tick on it."""
    for position, message in enumerate(messages):
        fields = (field for embed in message.embeds for field in embed.fields if message.author.is_bot)
        yield from (field.value for field in fields if field.name == SOLUTION_FIELD)
        ticks = (tick for tick in message.reactions if position and tick.emoji and tick.emoji.name == "✅")
        if any(user.is_bot and user.name == "Answer Overflow" for tick in ticks for user in tick.users):
            yield message.id


def _order(message: _DiscordMessage) -> str:
    return f"{parse_date(message.timestamp)} {message.id:>20}"


def _link(channel: _Channel, *message_id: str) -> str:
    return "/".join(["https://discord.com/channels", channel.guild_id, channel.id, *message_id])


def _written(messages: list[_DiscordMessage], channel: _Channel) -> Iterator[ExportedMessage]:
    solutions = set(_marked_solutions(messages))
    for given in messages:
        texts = [given.content, given.forwarded_message.content if given.forwarded_message else ""]
        parts = [chat_to_draft(clean_characters(text), languages=True) for text in texts]
        # An attachment's link expires, and the export does not hold its text.
        names = (attachment.file_name for attachment in given.attachments)
        parts += [IMAGE if name.lower().endswith(_IMAGES) else f"[file: {one_line(name)}]" for name in names]
        if any(parts):
            post = Post(
                number=0,
                body="\n\n".join(filter(None, parts)),
                author=given.author.nickname or given.author.name,
                author_id=given.author.id,
                created_at=parse_date(given.timestamp),
                accepted=given.id in solutions,
                url=_link(channel, given.id),
                score=sum(reaction.count for reaction in given.reactions),
                bot=given.author.is_bot,
                source_id=given.id,
            )
            yield ExportedMessage(post, given.reference.message_id if given.reference else None)


def _thread(messages: list[ExportedMessage], channel: _Channel) -> Thread:
    posts = numbered(messages)
    parent = channel.category if channel.is_thread else channel.name
    return Thread(
        id=f"discord:{channel.id if channel.is_thread else posts[0].source_id}",
        url=_link(channel) if channel.is_thread else posts[0].url,
        title=(channel.is_thread and one_line(channel.name)) or title_from(posts[0].body),
        posts=posts,
        tags=(parent,) if parent else (),
        audience=f"discord:{channel.id}" if channel.is_private else None,
        partial=True,
    )
