"""The parts of Slack's payloads that the bot reads."""

from datetime import UTC, datetime
from typing import Any

from msgspec import Struct, convert

from knowledge.markup.slack import message_text

ANSWERS = "answers:"  # starts the id of a reply's first block. Slack itself does not say what a message answers
_SAID_BY_SOMEONE = (None, "file_share", "thread_broadcast", "me_message", "bot_message")


class SlackFile(Struct, frozen=True):
    id: str = ""
    name: str | None = None
    mimetype: str | None = None
    size: int | None = None
    url_private: str | None = None
    url_private_download: str | None = None
    is_external: bool = False
    file_access: str | None = None  # "check_file_info": a stub, as in a channel shared between workspaces

    @property
    def address(self) -> str | None:
        return self.url_private_download or self.url_private


class Reaction(Struct, frozen=True):
    name: str
    users: tuple[str, ...] = ()


class SlackMessage(Struct, frozen=True):
    ts: str
    text: str | None = None
    user: str | None = None
    bot_id: str | None = None
    subtype: str | None = None
    thread_ts: str | None = None
    reply_count: int = 0
    latest_reply: str | None = None
    edited: dict[str, str] | None = None
    files: tuple[SlackFile, ...] = ()
    blocks: list[Any] | None = None
    attachments: list[dict[str, Any]] | None = None
    reactions: tuple[Reaction, ...] = ()

    @property
    def root(self) -> str:
        """The thread that it is in, or that a reply to it would start."""
        return self.thread_ts or self.ts

    @property
    def is_reply(self) -> bool:
        return self.root != self.ts

    @property
    def is_said(self) -> bool:
        """Not a notice of Slack's own, such as "has joined the channel"."""
        return self.subtype in _SAID_BY_SOMEONE

    @property
    def from_bot(self) -> bool:
        return self.bot_id is not None or self.subtype == "bot_message" or self.user in (None, "USLACKBOT")

    @property
    def answers(self) -> str | None:
        """Of one of the bot's replies: the ts of its question."""
        block_id = str(self.blocks[0].get("block_id", "")) if self.blocks and isinstance(self.blocks[0], dict) else ""
        return block_id.removeprefix(ANSWERS) if block_id.startswith(ANSWERS) else None

    @property
    def reply_token(self) -> str | None:
        """Of one of the bot's replies: what its buttons carry."""
        rows = (block for block in self.blocks or () if isinstance(block, dict) and block.get("type") == "actions")
        actions = (str(button.get("action_id", "")).split(":") for row in rows for button in row.get("elements", ()))
        return next((parts[1] for parts in actions if len(parts) > 1), None)

    @property
    def words(self) -> str:
        """In Slack's markup, with forwarded messages and a build bot's attachments. No link previews."""
        parts = {"text": self.text, "blocks": self.blocks, "attachments": self.attachments}
        return message_text(parts, is_bot=self.from_bot)

    @property
    def all_files(self) -> list[SlackFile]:
        enclosed = (
            it for it in self.attachments or () if it.get("is_share") or it.get("is_msg_unfurl") or self.from_bot
        )
        return [*self.files, *(convert(file, SlackFile) for it in enclosed for file in it.get("files") or ())]

    @property
    def sent_at(self) -> datetime:
        return datetime.fromtimestamp(float(self.ts), UTC)

    @property
    def edited_at(self) -> datetime | None:
        return datetime.fromtimestamp(float(self.edited.get("ts", self.ts)), UTC) if self.edited else None


class Identity(Struct, frozen=True):
    """Who the bot token belongs to."""

    team_id: str
    user_id: str
    url: str
    team: str = ""
    bot_id: str | None = None
    scopes: frozenset[str] = frozenset()

    def link(self, channel: str, ts: str, root: str | None = None) -> str:
        place = f"?thread_ts={root}&cid={channel}" if root and root != ts else ""
        return f"{self.url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}{place}"


class Channel(Struct, frozen=True):
    id: str
    name: str = ""
    is_private: bool = True
    is_member: bool = False
    is_archived: bool = False
    is_im: bool = False
    is_shared: bool = False  # with another workspace, of this organisation or another
    is_ext_shared: bool = False
    is_pending_ext_shared: bool = False

    @property
    def reaches_outside(self) -> bool:
        return self.is_shared or self.is_ext_shared or self.is_pending_ext_shared


class SlackPage(Struct, frozen=True):
    messages: tuple[SlackMessage, ...] = ()
    channels: tuple[Channel, ...] = ()


class Profile(Struct, frozen=True):
    display_name: str | None = None
    real_name: str | None = None


class User(Struct, frozen=True):
    id: str
    team_id: str | None = None
    name: str | None = None
    profile: Profile = Profile()
    is_admin: bool = False
    is_owner: bool = False
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    deleted: bool = False

    @property
    def is_guest(self) -> bool:
        """Of one channel or several."""
        return (self.is_restricted or self.is_ultra_restricted) and not self.deleted

    @property
    def shown_name(self) -> str | None:
        return self.profile.display_name or self.profile.real_name or self.name
