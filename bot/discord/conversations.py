"""Reads the conversation round a message: its thread, or outside a thread the exchange of replies that holds it."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

import discord

from bot.chat.model import ChatConversation, ChatPost
from bot.discord.reading import SPOKEN, files_of, message_id, place_of, text_of, token_in
from bot.settings.chat import DiscordSettings
from knowledge.sources.files.discord_export import SOLUTION_FIELD

_LONGEST_THREAD = 1000
_LONGEST_CHAIN = 20
_AFTER_A_QUESTION = 200  # messages among which its replies are sought
_SAME_BREATH = timedelta(minutes=2)


class Conversations:
    """Its methods return None for what is gone, and let the library's other exceptions through."""

    def __init__(self, client: discord.Client, settings: DiscordSettings) -> None:
        assert client.user is not None
        self._client, self._own_id = client, client.user.id
        self._solved_tags = {_tag_words(tag) for tag in settings.solved_tags}

    async def around(self, wanted: str, parent: discord.abc.GuildChannel | None = None) -> ChatConversation | None:
        channel_id, own_id = map(int, wanted.split(":"))
        try:
            channel = parent if parent and parent.id == channel_id else await self._channel(channel_id)
            if not isinstance(channel, discord.abc.Messageable):
                return None
            message = await channel.fetch_message(own_id)
            if isinstance(channel, discord.Thread):
                return await self.of_thread(channel, parent or channel.parent, message)
            if message.flags.has_thread and not message.reference:
                thread = await self._channel(own_id)
                assert isinstance(thread, discord.Thread) and isinstance(channel, discord.abc.GuildChannel)
                return await self.of_thread(thread, channel)
        except discord.NotFound:
            return None
        return await self._of_exchange(message)

    async def _channel(self, channel_id: int) -> object:
        return self._client.get_channel(channel_id) or await self._client.fetch_channel(channel_id)

    async def of_thread(
        self, thread: discord.Thread, parent: discord.abc.GuildChannel | None, including: discord.Message | None = None
    ) -> ChatConversation | None:
        messages = [message async for message in thread.history(limit=_LONGEST_THREAD, oldest_first=True)]
        if including and including not in messages:
            messages.append(including)
        if isinstance(parent, discord.ForumChannel):
            if not messages or messages[0].id != thread.id:
                return None
        elif isinstance(parent, discord.TextChannel) and messages[:1] and _is_pointer_to_opening(messages[0]):
            try:
                messages[0] = await parent.fetch_message(thread.id)
            except discord.NotFound:
                return None
        posts = tuple(self._post(message) for message in messages if message.type in SPOKEN)
        # The public `applied_tags` needs the forum in the library's cache, which a sync does not fill.
        tags = tuple(tag.name for tag in getattr(parent, "available_tags", ()) if tag.id in thread._applied_tags)
        conversation = ChatConversation(
            place=place_of(thread, parent),
            url=thread.jump_url,
            title=thread.name,
            posts=posts,
            tags=tags,
            tagged_solved=any(_tag_words(tag) in self._solved_tags for tag in tags),
            solution_id=_marked_by_another_bot(messages),
        )
        return conversation if posts else None

    async def _of_exchange(self, last: discord.Message) -> ChatConversation:
        chain = [last]
        while len(chain) < _LONGEST_CHAIN and chain[-1].type is discord.MessageType.reply:
            reference = chain[-1].reference
            if reference is None or reference.message_id is None:
                break
            try:
                chain.append(await last.channel.fetch_message(reference.message_id))
            except discord.NotFound:
                break
        # The log often comes in the message before or after the words that were replied to.
        before = [it async for it in last.channel.history(limit=_LONGEST_CHAIN, before=chain[-1])]
        after = [it async for it in last.channel.history(limit=_AFTER_A_QUESTION, after=chain[-1])]
        return self.of_exchange(next(it for it in exchanges([*before, *chain, *after]) if last in it))

    def of_exchange(self, messages: Sequence[discord.Message]) -> ChatConversation:
        posts = tuple(map(self._post, messages))
        return ChatConversation(place=place_of(messages[0].channel), url=messages[0].jump_url, posts=posts)

    def _post(self, message: discord.Message) -> ChatPost:
        answered = message.reference if message.type is discord.MessageType.reply else None
        return ChatPost(
            id=message_id(message.channel.id, message.id),
            author_id=str(message.author.id),
            author=message.author.display_name,
            text=text_of(message, self._own_id),
            sent_at=message.created_at,
            url=message.jump_url,
            files=files_of(message),
            reply_to=message_id(answered.channel_id, answered.message_id or 0) if answered else None,
            bot=message.author.bot,
            reply_token=token_in(message) if message.author.id == self._own_id else None,
        )


def _marked_by_another_bot(messages: Sequence[discord.Message]) -> str | None:
    """Unless its author rewrote it after the mark."""
    by_id = {str(message.id): message for message in messages}
    for mark in reversed(messages):
        for field in (field for embed in mark.embeds for field in embed.fields if mark.author.bot):
            if field.name == SOLUTION_FIELD and (marked := by_id.get(str(field.value))):
                is_rewritten = marked.edited_at is not None and marked.edited_at > mark.created_at
                return None if is_rewritten else message_id(marked.channel.id, marked.id)
    return None


def exchanges(messages: Iterable[discord.Message]) -> list[list[discord.Message]]:
    """A channel's messages, held together by replies. A person's next message, straight after, goes with their last."""
    found: dict[int, list[discord.Message]] = {}
    previous = None
    for message in sorted({message for message in messages if message.type in SPOKEN}, key=lambda message: message.id):
        if message.type is discord.MessageType.reply:
            follows = message.reference and message.reference.message_id
        else:
            follows = previous.id if previous and _goes_on(previous, message, found[previous.id]) else None
        found[message.id] = found.get(follows or 0, [])
        found[message.id].append(message)
        previous = message
    return [exchange for first, exchange in found.items() if exchange[0].id == first]


def _goes_on(previous: discord.Message, message: discord.Message, exchange: list[discord.Message]) -> bool:
    """Once an asker has had a reply, what they write next with no reply of its own is a new matter."""
    is_answered_asker = message.author == exchange[0].author and any(it.author != message.author for it in exchange)
    is_soon = message.created_at - previous.created_at <= _SAME_BREATH
    return previous.author == message.author and is_soon and not is_answered_asker and not previous.flags.has_thread


def _is_pointer_to_opening(message: discord.Message) -> bool:
    """A thread that was started from a message holds only a pointer to it."""
    return message.type is discord.MessageType.thread_starter_message


def _tag_words(name: str) -> str:
    """Tags are often decorated, as in "✅ Solved"."""
    return "".join(filter(str.isalnum, name.casefold())) or name
