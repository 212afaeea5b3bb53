"""`seenit serve`, with Discord's and Slack's addresses replaced. `benchmarks.served` starts it.

python -m benchmarks.serve_on_fakes DISCORD_URL SLACK_URL
"""

import sys

import discord
from msgspec.structs import force_setattr
from yarl import URL

from bot.cli.main import main
from bot.slack.api import SLACK


def redirect(discord_url: str, slack_url: str) -> None:
    discord.http.Route.BASE = f"{discord_url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL(discord_url).with_scheme("ws") / "gateway"
    discord.Asset.BASE = discord_url
    force_setattr(SLACK, "api", f"{slack_url}/api/")
    force_setattr(SLACK, "files", slack_url)


if __name__ == "__main__":
    redirect(*sys.argv[1:])
    sys.argv[1:] = ["serve", "--host", "127.0.0.1", "--port", "0", "--log-format", "json"]
    main()
