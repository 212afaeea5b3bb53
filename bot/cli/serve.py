"""seenit serve"""

import os

import click
import filelock
from msgspec.structs import replace

from bot.cli.home_folder import find_home
from bot.core.archive import Archive
from bot.core.locks import held_or_busy
from bot.serving.logs import set_up_logging
from bot.serving.service import serve
from bot.settings import load_settings


@click.command("serve")
@click.option("--host", envvar="SEENIT_WEB_HOST", help="Where the web page listens, in place of web.host.")
@click.option(
    "--port",
    envvar="SEENIT_WEB_PORT",
    type=click.IntRange(0, 65535),
    help="Its port, in place of web.port. 0 takes any free one.",
)
@click.option(
    "--slack-host", envvar="SEENIT_SLACK_HOST", help="Where Slack's HTTP mode listens, in place of slack.host."
)
@click.option("--log-format", type=click.Choice(["text", "json"]), help="In place of log.format.")
def command(host: str | None, port: int | None, slack_host: str | None, log_format: str | None) -> None:
    """Run the Discord and Slack bots, the web page and the syncs, in one process.

    A bot runs when its tokens are in the environment. SIGTERM or Ctrl-C lets the replies under way finish.
    SIGHUP reloads the chat and answer settings.
    """
    home = find_home()
    settings = load_settings(home.settings_file)
    web = replace(settings.web, host=host or settings.web.host, port=settings.web.port if port is None else port)
    slack = replace(settings.slack, host=slack_host or settings.slack.host)
    set_up_logging(log_format or settings.log.format, settings.log.level, os.environ)
    home.create()
    busy = f"Another seenit is already serving {home.path}. Stop it first, or set SEENIT_HOME to another folder."
    with (
        held_or_busy(filelock.FileLock(home.path / "serve.lock"), busy),
        Archive(home, replace(settings, web=web, slack=slack)) as archive,
    ):
        serve(archive)
