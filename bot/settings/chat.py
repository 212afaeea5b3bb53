"""The [chat], [discord] and [slack] tables."""

import re
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, structs

from bot.settings.section import Section
from knowledge.addresses import is_web_address

Id = int | str
Count = Annotated[int, Meta(ge=1, le=100_000)]


class ChatSettings(Section, frozen=True):
    new_topic_url: str | None = None  # a Discourse forum, a GitHub repository, or a URL with {title} and {body}
    trust_askers: bool = False  # an asker's own mark needs no moderator
    answers_per_person_per_hour: Count = 3  # unprompted ones
    answers_per_channel_per_hour: Count = 20
    queue_size: Count = 100  # questions that may wait for a search
    max_file_mb: Annotated[int, Meta(ge=1, le=16)] = 8  # of all the files of one message
    keep_days: Annotated[int, Meta(ge=1, le=36_500)] = 180  # for questions, votes and buttons

    def __post_init__(self) -> None:
        if self.new_topic_url is not None and not is_web_address(self.new_topic_url):
            raise ValueError("new_topic_url must be an address that starts with https://")


class PlatformSettings(Section, frozen=True):
    """What both platforms have. Once loaded, every id is a string, however it was written."""

    watch_channels: tuple[Id, ...] = ()  # where errors are answered unprompted
    learn_channels: tuple[Id, ...] = ()  # where "Mark as solution" works
    public_channels: tuple[Id, ...] = ()  # closed to some, yet what is learned there may be shown anywhere
    moderators: tuple[Id, ...] = ()  # besides those whom the platform itself makes moderators
    moderator_channel: Id | None = None  # gets askers' marks to approve, and shadow mode's answers
    shadow: bool = False  # unprompted answers go to `moderator_channel` instead

    id_pattern: ClassVar[str] = ".+"
    id_advice: ClassVar[str] = ""

    def __post_init__(self) -> None:
        self._read_ids("watch_channels", "learn_channels", "public_channels", "moderators")
        if self.moderator_channel is not None:
            structs.force_setattr(self, "moderator_channel", self._id("moderator_channel", self.moderator_channel))
        elif self.shadow:
            raise ValueError("shadow mode needs a moderator_channel to write to")

    def _read_ids(self, *fields: str) -> None:
        for field in fields:
            structs.force_setattr(self, field, tuple(self._id(field, value) for value in getattr(self, field)))

    def _id(self, field: str, value: Id) -> str:
        if not re.fullmatch(self.id_pattern, str(value).strip()):
            raise ValueError(f"{field} holds {value!r}, which is not an id ({self.id_advice})")
        return str(value).strip()


class DiscordSettings(PlatformSettings, frozen=True):
    servers: tuple[Id, ...] = ()  # only these are served
    solved_tags: tuple[str, ...] = ("solved", "resolved", "answered", "fixed")  # names of forum tags
    message_content: bool | None = None  # ask for the privileged intent; unset: when a channel is listed

    id_pattern: ClassVar[str] = r"[1-9][0-9]{0,19}"
    id_advice: ClassVar[str] = "turn on Developer Mode in Discord, right-click it and choose Copy ID"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read_ids("servers")

    @property
    def reads_messages(self) -> bool:
        listed = bool(self.watch_channels or self.learn_channels)
        return listed if self.message_content is None else self.message_content


class SlackSettings(PlatformSettings, frozen=True):
    workspaces: tuple[Id, ...] = ()  # only these are served
    mode: Literal["socket", "http"] = "socket"
    host: str = "127.0.0.1"  # where HTTP mode listens
    port: Annotated[int, Meta(ge=0, le=65_535)] = 3000

    id_pattern: ClassVar[str] = r"[A-Z][A-Z0-9]+"
    id_advice: ClassVar[str] = "ids look like C0123ABCD and stand at the foot of a channel's details"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read_ids("workspaces")
