"""What `seenit init` and `seenit doctor` need to know about Discord."""

from collections.abc import Iterator, Sequence

import discord

from bot.chat.model import PlatformError
from bot.discord.reading import channel_ids, place_of
from bot.discord.remedies import INTENT_REMEDY, explained, has_message_content
from bot.discord.rest import RefusedTokenError, logged_in
from bot.discord.token import TOKEN_REMEDY
from bot.maintenance.checks import CheckResult, failed, ok, warning
from bot.settings.chat import DiscordSettings

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
}


def invite_link(application_id: str | int) -> str:
    return discord.utils.oauth_url(application_id, permissions=discord.Permissions(**dict.fromkeys(_NAMES, True)))


async def check_discord(settings: DiscordSettings, token: str) -> list[CheckResult]:
    findings: list[CheckResult] = []
    try:
        async with logged_in(token) as client:
            findings += [ok("Discord token", f"logged in as {client.user}"), *_application(client, settings)]
            with explained("read the bot's servers"):
                findings += await _servers(client, settings)
    except RefusedTokenError:
        findings.append(failed("Discord token", "Discord refused it", TOKEN_REMEDY))
    except PlatformError as problem:
        findings.append(failed("Discord", str(problem), "Run `seenit doctor` again when Discord can be reached."))
    return findings


def _application(client: discord.Client, settings: DiscordSettings) -> Iterator[CheckResult]:
    subject = "Discord message content intent"
    listed = settings.watch_channels or settings.learn_channels
    if listed and not has_message_content(client):
        yield failed(subject, "off, so the listed channels cannot be read", INTENT_REMEDY)
    elif settings.watch_channels and not settings.reads_messages:
        yield warning(subject, "not asked for, so nothing is answered unprompted", "Remove `message_content = false`.")
    elif settings.reads_messages and not has_message_content(client):
        yield warning(subject, "asked for, but off", INTENT_REMEDY)
    else:
        yield ok(subject, "on" if settings.reads_messages else "not needed: the bot answers when asked")
    if client.application and client.application.interactions_endpoint_url:
        yield failed(
            "Discord commands",
            "they are sent to an Interactions Endpoint URL, not to the bot",
            "In the Developer Portal open General Information and clear that URL.",
        )


async def _servers(client: discord.Client, settings: DiscordSettings) -> list[CheckResult]:
    assert client.user is not None and client.application_id is not None
    invitation = f"Invite the bot: {invite_link(client.application_id)}"
    joined = {str(guild.id): guild.name async for guild in client.fetch_guilds(limit=None, with_counts=False)}
    if not settings.servers:
        choices = ", ".join(f"{server} ({name})" for server, name in joined.items())
        remedy = f"Add one to `servers` in [discord]: {choices}." if joined else invitation
        return [failed("Discord servers", "none is listed, so none is served", remedy)]
    findings = []
    members: list[tuple[discord.abc.GuildChannel, discord.Member]] = []
    roles: list[discord.Role] = []
    for server in settings.servers:
        if server not in joined:
            findings.append(failed(f"Discord server {server}", "the bot is not in it", invitation))
            continue
        guild = await client.fetch_guild(int(server), with_counts=False)
        me = await guild.fetch_member(client.user.id)
        members += [(channel, me) for channel in await guild.fetch_channels()]
        roles += guild.roles
        findings.append(ok(f"Discord server {server}", guild.name))
    settings = settings.with_ids(channel_ids(channel for channel, _ in members))
    by_id = {str(channel.id): (channel, me) for channel, me in members}
    used = (*settings.watch_channels, *settings.learn_channels, settings.moderator_channel, *settings.channel_names)
    for channel in (channel for channel in settings.channels if channel in used):
        findings.append(_channel(*by_id[channel], settings) if channel in by_id else _not_found(channel))
    return findings + ([_helper_role(settings, roles)] if settings.helper_role else [])


def _not_found(channel: str) -> CheckResult:
    subject = f"Discord channel {channel}"
    if channel.startswith("#"):
        remedy = "Let the bot view it, or give its id."
        return failed(subject, "no single text or forum channel that the bot can view has that name", remedy)
    remedy = "Let the bot view it, since Discord hides the others. Or copy the id of a text or forum channel again."
    return failed(subject, "not found in a listed server", remedy)


def _helper_role(settings: DiscordSettings, roles: Sequence[discord.Role]) -> CheckResult:
    subject, role = "Discord helper role", discord.utils.get(roles, id=int(settings.helper_role or 0))
    if role is None or role.is_default():
        return failed(subject, "not one of a listed server's own roles", "Copy the role's id to `helper_role` again.")
    if not role.mentionable:
        remedy = 'In the role\'s settings, turn on "Allow anyone to @mention this role".'
        return warning(subject, f"@{role.name} cannot be pinged, so helpers are not notified", remedy)
    return ok(subject, f"@{role.name} can be pinged")


def _channel(channel: discord.abc.GuildChannel, me: discord.Member, settings: DiscordSettings) -> CheckResult:
    subject, channel_id = f"Discord channel #{channel.name}", str(channel.id)
    for_moderators = channel_id == settings.moderator_channel
    if not isinstance(channel, discord.TextChannel if for_moderators else discord.TextChannel | discord.ForumChannel):
        wanted = "a text channel" if for_moderators else "a text or forum channel"
        return failed(subject, f"it is a {channel.type.name} channel", f"List {wanted} instead.")
    needed: Sequence[str] = list(_NAMES)
    if isinstance(channel, discord.ForumChannel):
        needed = [name for name in _NAMES if name != "send_messages"]
    elif channel_id not in (*settings.watch_channels, *settings.learn_channels):
        needed = ["view_channel", "send_messages"]
    may = channel.permissions_for(me)
    if missing := [_NAMES[name] for name in needed if not getattr(may, name)]:
        remedy = "Open the channel's settings, then Permissions, and allow that for the bot's role."
        return failed(subject, f"the bot lacks {', '.join(missing)}", remedy)
    private = place_of(channel).private
    if for_moderators and not private:
        return warning(subject, "every member can read the moderators' channel", "Make it private, or list another.")
    if private and channel_id in settings.learn_channels and channel_id not in settings.public_channels:
        return ok(subject, "private, so what is learned there is shown only there")
    return ok(subject, "the bot has its permissions")
