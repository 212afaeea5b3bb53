"""What `seenit doctor` checks of Slack. It posts nothing."""

from contextlib import suppress

from bot.maintenance.checks import CheckResult, failed, ok, warning
from bot.settings.chat import SlackSettings
from bot.slack.api import SLACK, Endpoints, SlackApi, check_app_token
from bot.slack.manifest import EVENTS_PATH, LATER_SCOPES, SCOPES
from bot.slack.payloads import Identity
from bot.slack.remedies import INVITE, REINSTALL, SlackError
from bot.slack.tokens import MissingSecretError, SlackTokens
from bot.slack.workspace import channel_ids


async def check_slack(settings: SlackSettings, tokens: SlackTokens, endpoints: Endpoints = SLACK) -> list[CheckResult]:
    api = SlackApi(tokens.bot, endpoints)
    try:
        identity = await api.identity()
    except SlackError as problem:
        return [failed("Slack bot token", problem.cause, problem.remedy)]
    with suppress(SlackError):  # The names are then reported as not found, beside the scope that is missing.
        settings = settings.with_ids(await channel_ids(api, by_name=bool(settings.channel_names)))
    listed = (*settings.watch_channels, *settings.learn_channels, settings.moderator_channel, *settings.channel_names)
    return [
        ok("Slack bot token", f"belongs to {identity.user_id} in {identity.team}"),
        await _connection(settings, tokens, endpoints),
        unlisted_workspace(identity, settings) or ok("Slack workspace", f"{identity.team_id} is listed"),
        _scopes(identity),
        *[await _channel(api, str(channel), settings) for channel in dict.fromkeys(listed) if channel],
    ]


def unlisted_workspace(identity: Identity, settings: SlackSettings) -> CheckResult | None:
    if identity.team_id in settings.workspaces:
        return None
    return failed(
        "Slack workspace",
        f"The workspace {identity.team} is not listed, so nobody there is answered",
        f'Under [slack] in settings.toml, set workspaces = ["{identity.team_id}"].',
    )


async def _connection(settings: SlackSettings, tokens: SlackTokens, endpoints: Endpoints) -> CheckResult:
    subject = "Slack signing secret" if settings.mode == "http" else "Slack app token"
    try:
        secret = tokens.secret_for(settings.mode)
        if settings.mode == "http":
            address = f"http://{settings.host}:{settings.port}{EVENTS_PATH}"
            return ok(subject, f"is set; only a request from Slack to {address} can show that it is the right one")
        await check_app_token(secret, endpoints)
    except (MissingSecretError, SlackError) as problem:
        return failed(subject, problem.cause, problem.remedy)
    return ok(subject, "opens Socket Mode connections")


def _scopes(identity: Identity) -> CheckResult:
    if missing := [f"{purpose} ({scope})" for scope, purpose in SCOPES.items() if scope not in identity.scopes]:
        return failed("Slack scopes", f"The bot cannot {', '.join(missing)}", REINSTALL)
    if missing := [f"{purpose} ({scope})" for scope, purpose in LATER_SCOPES.items() if scope not in identity.scopes]:
        return warning("Slack scopes", f"The bot works, but cannot {', '.join(missing)}", REINSTALL)
    return ok("Slack scopes", "all are granted")


async def _channel(api: SlackApi, channel_id: str, settings: SlackSettings) -> CheckResult:
    subject = f"Slack channel {channel_id}"
    if channel_id.startswith("#"):
        return failed(subject, "The bot has joined no channel of that name", INVITE)
    try:
        channel = await api.channel(channel_id)
    except SlackError as problem:
        return failed(subject, problem.cause, problem.remedy)
    if channel.is_archived:
        return failed(subject, f"#{channel.name} is archived", "Unarchive it, or take it out of the settings.")
    if not channel.is_member:
        return failed(subject, f"The bot has not joined #{channel.name}", INVITE)
    if channel_id == settings.moderator_channel and not channel.is_private:
        remedy = "Make it private, or name another moderator_channel."
        return warning(subject, f"Anyone can read the moderators' channel, #{channel.name}", remedy)
    return ok(subject, f"the bot has joined #{channel.name}{', which is private' if channel.is_private else ''}")
