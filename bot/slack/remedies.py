"""What an operator can do about each of Slack's refusals."""

from bot.chat.model import PlatformError
from knowledge.problems import NO_ROOT_CERTIFICATES

REINSTALL = "Update the app from the manifest that `seenit init` prints, then reinstall it in the workspace."
INVITE = "Invite the bot with `/invite @seenit` in that channel."
NEW_BOT_TOKEN = "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the app's OAuth & Permissions page."
NEW_APP_TOKEN = (
    "Set SLACK_APP_TOKEN to an App-Level Token (xapp-…) with the scope connections:write, "
    "from the app's Basic Information page."
)
NEW_SIGNING_SECRET = "Set SLACK_SIGNING_SECRET to the Signing Secret on the app's Basic Information page."
UNREACHABLE = "unreachable"

_BAD_TOKEN = frozenset(
    {"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type"}
)
_REMEDIES = {
    "missing_scope": REINSTALL,
    "not_in_channel": INVITE,
    "channel_not_found": f"Check the channel's id. If it is private: {INVITE}",
    "is_archived": "Unarchive the channel, or take it out of the settings.",
    "restricted_action": "Let the bot post there, under the channel's posting permissions.",
    "ratelimited": "Slack is limiting the app's requests. Try again in a few minutes.",
    UNREACHABLE: f"Check the network and any proxy, then try again. {NO_ROOT_CERTIFICATES}",
}


class SlackError(PlatformError):
    """Slack refused a call, or could not be reached."""

    def __init__(self, method: str, code: str) -> None:
        self.code = code
        for_socket = method == "apps.connections.open"
        self.is_bad_token = code in _BAD_TOKEN or (for_socket and code == "missing_scope")
        self.cause = f"Slack {'could not be reached for' if code == UNREACHABLE else f'answered {code} to'} {method}"
        if self.is_bad_token:
            self.remedy = NEW_APP_TOKEN if for_socket else NEW_BOT_TOKEN
        else:
            self.remedy = _REMEDIES.get(code, "Try again; if it goes on, run `seenit doctor`.")
        super().__init__(f"{self.cause}. {self.remedy}")
