"""The bot token. Reading it imports no chat library."""

import base64
import os

TOKEN_VARIABLE = "DISCORD_TOKEN"
TOKEN_REMEDY = f"In the Developer Portal open your application, then Bot, then Reset Token, and set {TOKEN_VARIABLE}."


def token_from_environment() -> str | None:
    """Forgives the quotes and the "Bot " that get copied along with it."""
    return os.environ.get(TOKEN_VARIABLE, "").strip().strip("\"'").removeprefix("Bot ").strip() or None


def application_id_of(token: str) -> str | None:
    """A token starts with the bot's id in base64, and that is its application's id too."""
    try:
        decoded = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
    except ValueError:
        return None
    return decoded.decode() if decoded.isdigit() else None
