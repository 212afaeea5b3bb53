"""What a platform hands to the dispatcher, and how the dispatcher talks back."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from bot.inputs import is_picture
from bot.replies import Reply
from knowledge.problems import SeenitError
from knowledge.store.chat.people import person_digest
from knowledge.text.addresses import address_key

Platform = Literal["discord", "slack"]


class PlatformError(SeenitError):
    """The platform refused a call. Its text names the cause and the remedy, and may be shown to the asker."""


class Place(Struct, frozen=True, kw_only=True):
    platform: Platform
    channel: str  # as the settings list it: of a thread, its parent
    thread: str | None = None  # the thread that a reply lands in
    private: bool = False  # a direct message, or a channel that not every member can read
    private_thread: bool = False  # has fewer readers than its channel
    server: str | None = None  # on Discord; of a direct message, the one that its writer is a member of
    outsiders: bool = False  # a guest or another organisation reads along, who cannot read the other open channels
    url: str | None = None  # of the thread, so that it is not offered as its own answer


class Person(Struct, frozen=True):
    id: str
    moderator: bool = False  # by the platform's own roles; the dispatcher adds the ids in `moderators`
    known_digest: str | None = None  # in place of the id, which the store does not keep

    @property
    def digest(self) -> str:
        return self.known_digest or person_digest(self.id)


class File(Struct, frozen=True, kw_only=True):
    name: str
    size: int
    content_type: str | None
    # Is given the most bytes to accept. Fetches only from the platform's own hosts. Raises SeenitError.
    fetch: Callable[[int], Awaitable[bytes]]

    async def read(self, most_bytes: int, /) -> bytes:
        return await self.fetch(most_bytes)


class Address(Struct, frozen=True):
    """Enough to reply to a message later."""

    place: Place
    message_id: str
    url: str | None


class Message(Struct, frozen=True, kw_only=True):
    """What a person wrote. For a command or a form, `id` is the interaction's own."""

    id: str  # unique on its platform, such as "<channel>:<ts>"
    place: Place
    author: Person
    text: str  # plain, without the platform's markup and the bot's mention; with any forwarded text
    files: tuple[File, ...] = ()
    addressed: bool = False  # a mention or a direct message
    direct: bool = False
    titled: bool = False  # it opens a forum post, whose title is the first line of `text`
    in_thread: bool = False  # and not its opening
    bot: bool = False  # only in history, since bots are not heard
    own: bool = False  # seenit's
    reply_to: str | None = None  # the id of the message that it answers
    to_bot: bool = False  # it answers one of seenit's
    reply_token: str | None = None  # from that one's buttons
    late: bool = False  # found in history after the bot was away
    cut_off: bool = False  # its reply was cleared, and never arrived
    edited: bool = False
    sent_at: datetime | None = None  # when it was first sent; like all times here, by the platform's clock
    edited_at: datetime | None = None
    url: str | None = None
    would_open: str | None = None  # outside a thread: the id that a thread started from it would get
    about: "Message | None" = None  # the message that it replies to, or that a message action was used on

    @property
    def address(self) -> Address:
        return Address(self.place, self.id, self.url)

    @property
    def speaker(self) -> tuple[str, str, str]:
        return self.place.platform, self.place.channel, self.author.id

    @property
    def is_blank(self) -> bool:
        """As Discord shows a message to a bot that may not read it."""
        return not (self.text or self.files)

    @property
    def has_picture(self) -> bool:
        return any(map(is_picture, self.files))


class ChatPost(Struct, frozen=True, kw_only=True):
    """A message of a conversation that may be learned."""

    id: str  # as in `Message`
    author_id: str
    author: str | None  # the name to credit
    text: str  # light Markdown
    sent_at: datetime
    url: str | None = None
    files: tuple[File, ...] = ()
    reply_to: str | None = None
    bot: bool = False
    by_moderator: bool = False  # where the platform's history tells
    reply_token: str | None = None  # for one of seenit's, from its buttons


class ChatConversation(Struct, frozen=True, kw_only=True):
    place: Place
    url: str  # the same whichever message it was reached from
    posts: tuple[ChatPost, ...]  # the question first
    title: str | None = None  # where the platform has none, the error or the opening words serve
    tags: tuple[str, ...] = ()
    tagged_solved: bool = False
    solution_id: str | None = None  # of the post that someone marked through another bot

    def stored_as(self, key: str) -> "ChatConversation | None":
        """An exchange of replies may have been learned from a later message on, and then keeps that beginning."""
        if address_key(self.url) == key:
            return self
        for place, post in enumerate(() if self.place.thread else self.posts):
            if post.url and address_key(post.url) == key:
                return replace(self, url=post.url, posts=self.posts[place:])
        return None


class Button(Struct, frozen=True):
    label: str
    action: str  # "<verb>:<token>", at most 80 characters; hand it to `Dispatcher.press`
    style: Literal["plain", "primary"] = "plain"


class Response(Struct, frozen=True):
    """Render `reply.new_topic` as a link button after the others."""

    reply: Reply
    buttons: tuple[Button, ...] = ()
    ping: str | None = None  # the id of a role or user group. Nothing else in a response ever notifies anyone
    signed: bool = False  # names the person whose press made it


class Decision(NamedTuple):
    decision: str
    reason: str
    verdict: str | None = None


class Responder(Protocol):
    """Made by a platform for one event, after acknowledging it. Each method may raise PlatformError."""

    async def reply(self, response: Response) -> None:
        """For all to see, where the event happened: as a reply, or in the thread."""

    async def tell(self, response: Response) -> None:
        """For the person alone where the platform allows it, and otherwise by any way that reaches them."""

    async def post(self, channel: str, response: Response) -> None:
        """In another channel."""

    async def reply_to(self, address: Address, response: Response) -> None:
        """To another message than the one that the event is about."""

    async def show_working(self) -> None:
        """Lets the person know that a reply is on its way. It may go on until it is cancelled."""

    async def earlier(self) -> list[Message]:
        """Oldest first: a thread's opening and latest messages before this one, or outside a thread the channel's."""

    async def take_down(self) -> None:
        """Removes the message whose button was pressed."""

    async def remove(self, message_id: str) -> None:
        """Another of the bot's own messages, if it is still there."""

    async def conversation(self, message_id: str, thread: str | None) -> ChatConversation | None:
        """The whole thread around a message, as it stands now. None when it is gone."""
