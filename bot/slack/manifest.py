"""The app manifest, from which a community creates its own Slack app."""

import json
from typing import Any
from urllib.parse import quote, urlencode

EVENTS_PATH = "/slack/events"
FIND_FIX, MARK_SOLUTION, UNMARK_SOLUTION = "find_fix", "mark_solution", "unmark_solution"
CORRECT_ANSWER = "correct_answer"

# scope: what the bot cannot do without it
SCOPES = {
    "app_mentions:read": "hear mentions",
    "channels:history": "read public channels that it has joined",
    "channels:read": "tell public channels from private ones",
    "chat:write": "reply",
    "commands": "offer the slash command and the message actions",
    "files:read": "read attached logs",
    "groups:history": "read private channels that it has joined",
    "groups:read": "tell private channels from public ones",
    "im:history": "read direct messages",
    "users:read": "name a fix's author and recognise admins",
}
# An app that was installed without these works, with less.
LATER_SCOPES = {"im:read": "find a first direct message that was sent while it was down"}
_EVENTS = (
    *("app_mention", "message.channels", "message.groups", "message.im"),
    *("channel_deleted", "group_deleted", "channel_id_changed"),
)
_SHORTCUTS = (
    (FIND_FIX, "Find the fix", "Looks up the error in this message"),
    (MARK_SOLUTION, "Mark as solution", "Offers this message to the next person who asks"),
    (UNMARK_SOLUTION, "Unmark solution", "Stops offering this message"),
    (CORRECT_ANSWER, "Correct the answer", "Takes out or replaces the bot's answer"),
)


def manifest(public_url: str | None = None) -> dict[str, Any]:
    """For Socket Mode, or for HTTP mode when given the address at which Slack reaches the bot."""
    url = public_url and public_url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    requests = {"request_url": url} if url else {}
    command = {
        "command": "/seenit",
        "description": "Find the fix for an error",
        "usage_hint": "[error] | search [words] | status | forget | help",
        "should_escape": False,
    }
    return {
        "display_information": {
            "name": "seenit",
            "description": "Answers a pasted build error with the thread where this community solved it",
        },
        "features": {
            "bot_user": {"display_name": "seenit", "always_online": True},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
            "slash_commands": [command | ({"url": url} if url else {})],
            "shortcuts": [
                {"type": "message", "callback_id": callback, "name": name, "description": description}
                for callback, name, description in _SHORTCUTS
            ],
        },
        "oauth_config": {"scopes": {"bot": [*SCOPES, *LATER_SCOPES]}},
        "settings": {
            "event_subscriptions": {"bot_events": list(_EVENTS), **requests},
            "interactivity": {"is_enabled": True, **requests},
            "socket_mode_enabled": url is None,
        },
    }


def creation_link(app: dict[str, Any]) -> str:
    """Opens Slack's page for a new app, with the manifest filled in."""
    query = {"new_app": 1, "manifest_json": json.dumps(app, separators=(",", ":"))}
    return f"https://api.slack.com/apps?{urlencode(query, quote_via=quote)}"
