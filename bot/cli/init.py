"""seenit init"""

import json

import click

from bot.cli.home_folder import find_home
from bot.core.home import Home
from bot.discord.token import application_id_of, token_from_environment
from bot.settings.template import settings_template
from bot.slack.manifest import creation_link, manifest
from knowledge.text.addresses import is_web_address

_ASSISTANT_STEPS = """A language model, if you want one
  Without one, seenit only quotes, and no question leaves the machine. A model picks better quotes, and writes
  a suggestion where the archive has no fix. Any OpenAI-compatible server will do, such as Ollama.
  1. Under [assistant] in the settings, set url and model.
  2. If the server needs a key, set SEENIT_ASSISTANT_KEY to it."""


def _application_id(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (value.isascii() and value.isdigit()):
        raise click.BadParameter("give the number under General Information in Discord's Developer Portal.")
    return value


def _public_url(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (is_web_address(value) and value.startswith("https://")):
        raise click.BadParameter("Slack needs an address that starts with https://.")
    return value


@click.command("init")
@click.option(
    "--discord-app",
    metavar="ID",
    callback=_application_id,
    help="The Discord application's id, for the invite link. By default it is read from DISCORD_TOKEN.",
)
@click.option(
    "--slack-url",
    metavar="URL",
    callback=_public_url,
    help="Make the manifest for Slack's HTTP mode: the public address at which Slack reaches the bot.",
)
def command(discord_app: str | None, slack_url: str | None) -> None:
    """Write a commented settings file, and show how to connect Discord and Slack.

    A settings file that is already there is left as it is.
    """
    token = token_from_environment()
    sections = (
        _write_settings(find_home()),
        _discord_steps(discord_app or (token and application_id_of(token))),
        _slack_steps(slack_url),
        _ASSISTANT_STEPS,
        "Then\n  `seenit doctor` checks it all and gives the ids for the settings. `seenit serve` runs the bots.",
    )
    click.echo("\n\n".join(sections))


def _write_settings(home: Home) -> str:
    home.create()
    try:
        with home.settings_file.open("x", encoding="utf-8") as file:
            file.write(settings_template())
    except FileExistsError:
        return f"Kept {home.settings_file} as it is. For a fresh one, move it away and run this again."
    return f"Wrote {home.settings_file}."


def _discord_steps(application_id: str | None) -> str:
    if application_id:
        from bot.discord.checks import invite_link

        invitation = f"Invite the bot, with the least permissions that it needs:\n     {invite_link(application_id)}"
    else:
        invitation = "Run `seenit init` again, or `seenit init --discord-app ID`, for the invite link."
    return f"""Discord
  1. Create an application at https://discord.com/developers/applications.
  2. Under Bot, choose Reset Token, and set DISCORD_TOKEN to the token.
     For unprompted answers and for learning, turn on Message Content Intent there too.
  3. {invitation}"""


def _slack_steps(public_url: str | None) -> str:
    app = manifest(public_url)
    if public_url:
        connection = 'copy the Signing Secret to SLACK_SIGNING_SECRET. Under [slack], set mode = "http".'
    else:
        connection = "create an App-Level Token with the scope connections:write, and set SLACK_APP_TOKEN to it."
    return f"""Slack
  1. At https://api.slack.com/apps, create an app from this manifest:

{json.dumps(app)}

     Or open this link, which has it filled in:

{creation_link(app)}

  2. Under Install App, install it, and set SLACK_BOT_TOKEN to the Bot User OAuth Token.
  3. Under Basic Information, {connection}
  4. In each channel that it should hear, type /invite @seenit."""
