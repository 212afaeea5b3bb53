"""The [chat], [discord] and [slack] tables."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta, field, structs

from bot.settings.section import FIRST, SettingsSection
from knowledge.text.addresses import is_web_address

Id = int | str
Count = Annotated[int, Meta(ge=1, le=100_000)]
_CHANNEL_LISTS = ("watch_channels", "learn_channels", "public_channels")
_CHANNEL_NAME = re.compile(r"#?[^\s#<>/][^#<>/]{0,99}")


def ids_by_name(channels: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From ids with their names. A name that two channels share stands for neither."""
    named = [(f"#{name.casefold()}", channel) for channel, name in channels]
    uses = Counter(name for name, _ in named)
    return {name: channel for name, channel in named if uses[name] == 1}


class ChatSettings(SettingsSection, frozen=True):
    new_topic_url: Annotated[
        str | None,
        Meta(
            description="Where to ask when there is no fix: a Discourse forum, a GitHub repository, or an address "
            "with {title} and {body} in it.",
            examples=['"https://forum.example.org"'],
        ),
    ] = None
    trust_askers: Annotated[bool, Meta(description="An asker's own mark counts without a moderator.")] = False
    answers_per_person_per_hour: Annotated[Count, Meta(description="The most unprompted answers to one person.")] = 3
    answers_per_channel_per_hour: Annotated[Count, Meta(description="The most unprompted answers in one channel.")] = 20
    queue_size: Annotated[
        Count,
        Meta(description="Questions that may wait for a search. Past that, askers are told that the bot is busy."),
    ] = 100
    max_file_mb: Annotated[int, Meta(ge=1, le=16, description="The most that is read of the files of one message.")] = 8
    keep_days: Annotated[
        int, Meta(ge=1, le=36_500, description="How long masked errors, votes and buttons are kept.")
    ] = 180
    catch_up_minutes: Annotated[
        int,
        Meta(
            ge=0,
            le=1440,
            description="Questions that were put while the bot was down are answered if they are no older than this.",
        ),
    ] = 180
    offer_above: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(
            description="In watched channels, offer an unsure fix of at least this confidence, in one line with a "
            "button that shows it privately. Unless set, there are no such offers.",
            examples=["0.4"],
        ),
    ] = None
    offer_to_save: Annotated[
        bool, Meta(description="In learn_channels, offer to save a helper's fix when the asker thanks them.")
    ] = True
    helper_pings_per_hour: Annotated[
        int, Meta(ge=0, le=1000, description='How often "Ask a helper" may ping helper_role.')
    ] = 5

    def __post_init__(self) -> None:
        if self.new_topic_url is not None and not is_web_address(self.new_topic_url):
            raise ValueError("new_topic_url must be an address that starts with https://")


class PlatformSettings(SettingsSection, frozen=True):
    """What both platforms have. Once loaded, every id is a string, and every name starts with "#"."""

    watch_channels: Annotated[
        tuple[Id, ...],
        Meta(description="Channels, by id or name, where an error is answered unprompted, when seenit is sure."),
    ] = ()
    learn_channels: Annotated[
        tuple[Id, ...],
        Meta(description='Channels where "Mark as solution" works and whose past threads `seenit sync` reads.'),
    ] = ()
    public_channels: Annotated[
        tuple[Id, ...], Meta(description="Channels whose threads anyone may see, also outside the community.")
    ] = ()
    moderators: Annotated[
        tuple[Id, ...], Meta(description="User ids of moderators, besides the workspace's admins and owners.")
    ] = ()
    moderator_channel: Annotated[
        Id | None, Meta(description="Gets proposed solutions, calls for a helper, and shadow mode's answers.")
    ] = None
    shadow: Annotated[
        bool, Meta(description="Send unprompted answers to moderator_channel instead. A safe way to start.")
    ] = False
    helper_role: Annotated[
        Id | None, Meta(description='The id of the one role or user group that "Ask a helper" may ping.')
    ] = None
    prefer_sources: Annotated[
        dict[str, tuple[str, ...]],
        Meta(
            description="For a channel, the forums or repositories whose fixes come first there.",
            examples=['{ "#python" = ["https://github.com/example/bindings"] }'],
        ),
    ] = field(default_factory=dict)

    id_pattern: ClassVar[str] = ".+"
    id_advice: ClassVar[str] = ""

    def __post_init__(self) -> None:
        self._read_ids("moderators")
        if self.helper_role is not None:
            structs.force_setattr(self, "helper_role", self._id("helper_role", self.helper_role))
        if self.moderator_channel is None and self.shadow:
            raise ValueError("shadow mode needs a moderator_channel to write to")
        if not all(is_web_address(source) for sources in self.prefer_sources.values() for source in sources):
            raise ValueError("prefer_sources takes addresses that start with https://")
        self._read_channels({})

    def with_ids(self, ids: Mapping[str, str]) -> Self:
        """`ids` gives a channel's id for each other way to write it."""
        copy = structs.replace(self)
        copy._read_channels(ids)
        return copy

    @property
    def channels(self) -> list[str]:
        """All that are named anywhere in the table."""
        listed = (channel for setting in _CHANNEL_LISTS for channel in getattr(self, setting))
        return list(dict.fromkeys(map(str, filter(None, (*listed, self.moderator_channel, *self.prefer_sources)))))

    @property
    def channel_names(self) -> list[str]:
        return [channel for channel in self.channels if channel.startswith("#")]

    def _read_channels(self, ids: Mapping[str, str]) -> None:
        def read(setting: str, value: Id) -> str:
            written = str(value).strip()
            is_id = written.isdigit() or re.fullmatch(self.id_pattern, written) or not _CHANNEL_NAME.fullmatch(written)
            channel = self._id(setting, value) if is_id else f"#{written.removeprefix('#').casefold()}"
            return ids.get(channel, channel)

        for setting in _CHANNEL_LISTS:
            structs.force_setattr(self, setting, tuple(read(setting, value) for value in getattr(self, setting)))
        if self.moderator_channel is not None:
            structs.force_setattr(self, "moderator_channel", read("moderator_channel", self.moderator_channel))
        preferred = {read("prefer_sources", channel): sources for channel, sources in self.prefer_sources.items()}
        structs.force_setattr(self, "prefer_sources", preferred)

    def _read_ids(self, *fields: str) -> None:
        for setting in fields:
            structs.force_setattr(self, setting, tuple(self._id(setting, value) for value in getattr(self, setting)))

    def _id(self, setting: str, value: Id) -> str:
        if not re.fullmatch(self.id_pattern, str(value).strip()):
            raise ValueError(f"{setting} holds {value!r}, which is not an id ({self.id_advice})")
        return str(value).strip()


class DiscordSettings(PlatformSettings, frozen=True):
    servers: Annotated[
        tuple[Id, ...],
        Meta(
            description="Ids of the servers to serve. No other is answered. `seenit doctor` lists the bot's servers.",
            examples=["[123456789012345678]"],
            extra=FIRST,
        ),
    ] = ()
    moderators: Annotated[
        tuple[Id, ...],
        Meta(description="Ids of users or roles that moderate, besides whoever may manage messages or threads."),
    ] = ()
    solved_tags: Annotated[tuple[str, ...], Meta(description="Names of the forum tags that mean solved.")] = (
        "solved",
        "resolved",
        "answered",
        "fixed",
    )
    message_content: Annotated[
        bool | None,
        Meta(
            description="Ask for the privileged intent. Unless set, it is asked for when a channel is listed.",
            examples=["true"],
        ),
    ] = None

    id_pattern: ClassVar[str] = r"[1-9][0-9]{0,19}"
    id_advice: ClassVar[str] = "turn on Developer Mode in Discord, right-click it and choose Copy ID"
    examples: ClassVar[dict[str, str]] = {
        "watch_channels": "[234567890123456789]",
        "moderator_channel": '"#moderators"',
        "helper_role": "456789012345678901",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read_ids("servers")
        if self.helper_role in self.servers:
            raise ValueError("helper_role holds the server's id, which stands for @everyone")

    @property
    def reads_messages(self) -> bool:
        listed = bool(self.watch_channels or self.learn_channels)
        return listed if self.message_content is None else self.message_content


class SlackSettings(PlatformSettings, frozen=True):
    workspaces: Annotated[
        tuple[Id, ...],
        Meta(
            description="Ids of the workspaces to serve. No other is answered. `seenit doctor` tells you yours.",
            examples=['["T0123ABCD"]'],
            extra=FIRST,
        ),
    ] = ()
    mode: Annotated[
        Literal["socket", "http"],
        Meta(
            description='"socket" needs no public address. With "http", Slack sends signed requests to /slack/events.'
        ),
    ] = "socket"
    host: Annotated[str, Meta(description="The address that HTTP mode listens on.")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65_535, description="The port that HTTP mode listens on.")] = 3000

    id_pattern: ClassVar[str] = r"[A-Z][A-Z0-9]+"
    id_advice: ClassVar[str] = "ids look like C0123ABCD and stand at the foot of a channel's details"
    examples: ClassVar[dict[str, str]] = {
        "watch_channels": '["C0123ABCD"]',
        "moderator_channel": '"#moderators"',
        "helper_role": '"S0789IJKL"',
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read_ids("workspaces")
