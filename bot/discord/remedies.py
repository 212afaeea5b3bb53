"""Discord's refusals, each with its remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.chat.model import PlatformError
from knowledge.problems import NO_ROOT_CERTIFICATES

NETWORK_ERRORS = (aiohttp.ClientError, OSError)
INTENT_REMEDY = (
    "In the Developer Portal open your application, then Bot, and turn on Message Content Intent. "
    "From 10,000 users you must apply for it there, and renew it each year."
)

_PERMISSIONS = (
    "Give the bot View Channel, Send Messages, Send Messages in Threads and Read Message History there; "
    "`seenit doctor` names what is missing."
)
_REMEDIES = {
    10003: "The channel is gone. Check its id in the settings.",
    10015: "The command was given more than 15 minutes ago. Ask again.",
    50007: "That person takes no direct messages.",
    50027: "The command was given more than 15 minutes ago. Ask again.",
    50083: "The thread is archived. Write in it to open it again.",
    50278: "That person shares no server with the bot any more, so it cannot write to them.",
    160005: "The thread is locked. A moderator can unlock it.",
    200000: "AutoMod blocked the message. Exempt the bot's role from that rule.",
}


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """`attempt` finishes the sentence "I could not ..."."""
    try:
        yield
    except discord.HTTPException as problem:
        fallback = _PERMISSIONS if problem.status == 403 else "Try again in a while."
        remedy = _REMEDIES.get(problem.code, fallback)
        cause = problem.text[:200] if problem.code else f"status {problem.status}"
        raise PlatformError(f"I could not {attempt} on Discord ({cause}). {remedy}") from problem
    except NETWORK_ERRORS as problem:
        # The exception's own text can hold an address with an interaction's token in it.
        hint = f" {NO_ROOT_CERTIFICATES}" if isinstance(problem, aiohttp.ClientSSLError) else ""
        raise PlatformError(
            f"I could not {attempt} on Discord ({type(problem).__name__}). Check the network and try again.{hint}"
        ) from problem


def has_message_content(client: discord.Client) -> bool:
    """Whether the Developer Portal's switch is on. Without it other people's messages come empty, with no error."""
    flags = client.application_flags
    return flags.gateway_message_content or flags.gateway_message_content_limited
