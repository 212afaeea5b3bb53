"""Which chat front ends the environment asks for. A platform's library is imported only when it is one of them."""

from bot.answering import Answerer
from bot.discord.token import token_from_environment as discord_token
from bot.frontend import FrontEnd
from bot.slack.tokens import SlackTokens

HOW_TO_CONNECT = (
    "To run the bots, set DISCORD_TOKEN, or SLACK_BOT_TOKEN and SLACK_APP_TOKEN. `seenit init` shows how to get them."
)


def chat_fronts(answerer: Answerer) -> tuple[FrontEnd | None, list[FrontEnd]]:
    """The desk and the platforms that hand it their events. Raises SeenitError for one that is half set up."""
    token, slack_tokens = discord_token(), SlackTokens.from_environment()
    if not token and not slack_tokens:
        return None, []
    from bot.chat.desk import Desk

    desk, settings = Desk(answerer), answerer.archive.settings
    platforms: list[FrontEnd] = []
    if token:
        from bot.discord.front import DiscordFront

        platforms.append(DiscordFront(desk, settings, token))
    if slack_tokens:
        from bot.slack.front import SlackFront

        platforms.append(SlackFront(desk, settings, slack_tokens))
    return desk, platforms
