"""The commented settings file that `seenit init` writes. Its keys and defaults are read from `Settings` itself."""

import json
import textwrap
from collections.abc import Iterator

from msgspec import structs

from bot.settings import Settings

_HEADING = """\
# seenit's settings. Remove the # before a setting to change it, then restart `seenit serve`.
# Values are the defaults, unless marked as an example. `seenit doctor` checks this file.
# Tokens never go here: they are read from the environment.
"""

_PLATFORM = {
    "watch_channels": "Channels where an error is answered unprompted, when seenit is sure.",
    "learn_channels": 'Channels where "Mark as solution" works and whose past threads `seenit sync` reads.',
    "public_channels": "Private channels whose learned threads may be shown anywhere.",
    "moderators": "User ids of moderators, besides the workspace's admins and owners.",
    "moderator_channel": "Gets askers' marks to approve, and shadow mode's answers.",
    "shadow": "Send unprompted answers to moderator_channel instead. A safe way to start.",
}

# In the order of the file: what a new operator needs comes first.
EXPLANATIONS = {
    "discord": {
        "servers": "Ids of the servers to serve. No other is answered. `seenit doctor` lists the bot's servers.",
        **_PLATFORM,
        "moderators": "Ids of users or roles that moderate, besides whoever may manage messages or threads.",
        "solved_tags": "Names of the forum tags that mean solved.",
        "message_content": "Ask for the privileged intent. Unless set, it is asked for when a channel is listed.",
    },
    "slack": {
        "workspaces": "Ids of the workspaces to serve. No other is answered. `seenit doctor` tells you yours.",
        **_PLATFORM,
        "mode": '"socket" needs no public address. With "http", Slack sends signed requests to /slack/events.',
        "host": "The address that HTTP mode listens on.",
        "port": "The port that HTTP mode listens on.",
    },
    "chat": {
        "new_topic_url": "Where to ask when there is no fix: a Discourse forum, a GitHub repository, or an address "
        "with {title} and {body} in it.",
        "trust_askers": "An asker's own mark counts without a moderator.",
        "answers_per_person_per_hour": "The most unprompted answers to one person.",
        "answers_per_channel_per_hour": "The most unprompted answers in one channel.",
        "queue_size": "Questions that may wait for a search. Past that, askers are told that the bot is busy.",
        "max_file_mb": "The most that is read of the files of one message.",
        "keep_days": "How long masked errors, votes and buttons are kept.",
    },
    "answers": {
        "caution": "The confidence that an answer needs. Higher is quieter. `seenit replay` shows the effect.",
        "stale_before": "A fix older than this is never called an answer.",
        "marked_only": "Only a fix that a person marked is called an answer.",
    },
    "sync": {
        "every_minutes": "How often `seenit serve` looks for changes at the live sources. 0 turns that off.",
        "walk_hours": "How often it goes through a source's whole list, and through the chat channels.",
        "full_pass_days": "How often it reads every thread again.",
        "requests_per_minute": "The most requests to each source.",
        "private_repositories": "Allow private repositories. Their issues are then quoted to anyone who can ask.",
    },
    "web": {
        "enabled": "Serve the web page, the JSON API, /healthz and /metrics.",
        "host": "The address to listen on. Any but a loopback address needs SEENIT_WEB_TOKEN.",
        "port": "The port to listen on.",
        "max_paste_mb": "The largest paste.",
        "asks_per_minute": "The most questions from one client.",
        "requests_per_minute": "The most requests of any kind from one client.",
    },
    "model": {
        "name": "The embedding model: a Hugging Face name, or a folder. Changing it builds the index again.",
        "backend": '"auto", "onnx", or "sentence-transformers", which needs the extra `models`.',
    },
    "log": {
        "format": '"text" or "json".',
        "level": '"debug", "info", "warning" or "error".',
    },
}

# For the settings whose default, nothing, does not show how to write one.
_EXAMPLES = {
    "discord.servers": "[123456789012345678]",
    "discord.watch_channels": "[234567890123456789]",
    "discord.moderator_channel": "345678901234567890",
    "discord.message_content": "true",
    "slack.workspaces": '["T0123ABCD"]',
    "slack.watch_channels": '["C0123ABCD"]',
    "slack.moderator_channel": '"C0456EFGH"',
    "chat.new_topic_url": '"https://forum.example.org"',
    "answers.stale_before": "2022-01-01",
}


def settings_template() -> str:
    return "\n".join([_HEADING, *_lines()])


def _lines() -> Iterator[str]:
    defaults = Settings()
    for table, explanations in EXPLANATIONS.items():
        yield f"\n[{table}]"
        values = structs.asdict(getattr(defaults, table))
        for key, explanation in explanations.items():
            example = _EXAMPLES.get(f"{table}.{key}")
            yield textwrap.fill(explanation, 110, initial_indent="# ", subsequent_indent="# ")
            yield f"#{key} = {f'{example}  # an example' if example else json.dumps(values[key])}\n"
