"""discord.py's objects as the dispatcher's."""

import re
from collections.abc import Iterable, Iterator

import discord

from bot.chat.model import File, Message, Person, Place
from bot.discord.files import file_of
from bot.discord.rendering import BUTTON_PREFIX
from bot.settings.chat import DiscordSettings, ids_by_name
from knowledge.markup.drafts import fenced

# The rest are notices such as "pinned a message".
SPOKEN = (discord.MessageType.default, discord.MessageType.reply)

_CODE_BLOCK = re.compile(r"```(?:([a-z0-9+#-]{1,12})\n)?(.+?)```", re.DOTALL)
_TAG = re.compile(r"<(@[!&]?|#|a?:\w{2,32}:)(\d{1,20})>")


def message_id(channel_id: int, own_id: int) -> str:
    """Holds all that it takes to fetch the message again."""
    return f"{channel_id}:{own_id}"


def place_of(channel: object, parent: discord.abc.GuildChannel | None = None) -> Place:
    """`parent` is for a thread whose channel is not in the library's cache. What is unknown counts as private."""
    if isinstance(channel, discord.Thread):
        return Place(
            platform="discord",
            channel=str(channel.parent_id),
            thread=str(channel.id),
            private=_is_private(parent or channel.parent),
            private_thread=channel.is_private(),
            server=str(channel.guild.id),
            url=channel.jump_url,
        )
    assert isinstance(channel, discord.abc.Snowflake)
    server = str(channel.guild.id) if isinstance(channel, discord.abc.GuildChannel) else None
    return Place(platform="discord", channel=str(channel.id), private=_is_private(channel), server=server)


def is_hidden(channel: discord.abc.GuildChannel) -> bool:
    """What the gateway sends in place of a channel that the bot cannot view. The library drops its flag."""
    return channel.name == "___hidden___"


def _is_private(channel: object) -> bool:
    if not isinstance(channel, discord.abc.GuildChannel) or is_hidden(channel):
        return True
    everyone = channel.guild.get_role(channel.guild.id)
    return everyone is None or not channel.permissions_for(everyone).view_channel


def person_of(interaction: discord.Interaction, settings: DiscordSettings) -> Person:
    user, may = interaction.user, interaction.permissions
    if not isinstance(user, discord.Member):
        return Person(str(user.id))
    listed = any(user.get_role(int(role)) for role in settings.moderators)
    return Person(str(user.id), listed or may.administrator or may.manage_messages or may.manage_threads)


def text_of(message: discord.Message, own_id: int) -> str:
    """With each code fence on a line of its own, names for mentions, and none of the bot itself."""
    pieces = []
    for content in _contents(message):
        parts = _CODE_BLOCK.split(content)
        for place in range(0, len(parts), 3):
            pieces.append(_TAG.sub(lambda tag: _name(tag[1], int(tag[2]), message, own_id), parts[place]).strip())
            if place + 2 < len(parts):
                pieces.append(fenced(parts[place + 2], parts[place + 1] or ""))
    return "\n".join(filter(None, pieces))


def _contents(message: discord.Message) -> Iterator[str]:
    sources: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    for source in sources:
        yield source.content
        # A build server's report is a rich embed. The other kinds are link previews.
        for embed in source.embeds:
            if embed.type == "rich" and (source is not message or message.author.bot):
                yield from filter(None, (embed.title, embed.description, *(field.value for field in embed.fields)))


def _name(kind: str, tagged: int, message: discord.Message, own_id: int) -> str:
    if kind.endswith(":"):
        return kind.removeprefix("a")
    if kind == "#":
        # A channel's name may be private, and its link opens only for those who may see it.
        return f"https://discord.com/channels/{message.guild.id}/{tagged}" if message.guild else "#channel"
    if kind == "@&":
        role = message.guild and message.guild.get_role(tagged)
        return "" if role and is_own_role(role, own_id) else f"@{role.name if role else 'role'}"
    names = {user.id: user.display_name for user in message.mentions}
    return "" if tagged == own_id else f"@{names.get(tagged, 'someone')}"


def is_own_role(role: discord.Role, own_id: int) -> bool:
    """Discord gives each bot a role of its name, which people pick by mistake when they mention it."""
    return role.tags is not None and role.tags.bot_id == own_id


def channel_ids(channels: Iterable[discord.abc.GuildChannel]) -> dict[str, str]:
    written_in = (it for it in channels if isinstance(it, discord.TextChannel | discord.ForumChannel))
    return ids_by_name((str(channel.id), channel.name) for channel in written_in)


def files_of(message: discord.Message) -> tuple[File, ...]:
    forwarded = (attachment for snapshot in message.message_snapshots for attachment in snapshot.attachments)
    return tuple(map(file_of, (*message.attachments, *forwarded)))


def message_of(message: discord.Message, place: Place, own_id: int) -> Message:
    text, channel = text_of(message, own_id), message.channel
    is_titled = message.id == channel.id and bool(text or message.attachments)
    if is_titled and isinstance(channel, discord.Thread):
        text = f"{channel.name}\n{text}"
    reference = message.reference if message.type is discord.MessageType.reply else None
    answered = reference.resolved if reference and isinstance(reference.resolved, discord.Message) else None
    to_bot = answered is not None and answered.author.id == own_id
    direct = message.guild is None and not getattr(channel, "guild_id", None)
    return Message(
        id=message_id(channel.id, message.id),
        place=place,
        author=Person(str(message.author.id)),
        text=text,
        files=files_of(message),
        addressed=direct or _mentions_bot(message, own_id),
        direct=direct,
        titled=is_titled,
        in_thread=place.thread is not None and place.thread != str(message.id),
        bot=message.author.bot or message.webhook_id is not None,
        own=message.author.id == own_id,
        reply_to=message_id(channel.id, reference.message_id) if reference and reference.message_id else None,
        to_bot=to_bot,
        reply_token=token_in(answered) if answered and to_bot else None,
        sent_at=message.created_at,
        edited_at=message.edited_at,
        url=message.jump_url,
        would_open=None if place.thread else str(message.id),
        about=message_of(answered, place, own_id) if answered and not to_bot else None,
    )


def _mentions_bot(message: discord.Message, own_id: int) -> bool:
    """Not `mentioned_in`, which is true for @everyone too, and for every reply to the bot."""
    return own_id in message.raw_mentions or any(is_own_role(role, own_id) for role in message.role_mentions)


def token_in(reply: discord.Message) -> str | None:
    buttons = (button for row in getattr(reply, "components", ()) for button in getattr(row, "children", ()))
    ids = (button.custom_id for button in buttons if (button.custom_id or "").startswith(BUTTON_PREFIX))
    return next((custom_id.split(":")[2] for custom_id in ids), None)
