"""The form for a whole log, which `/seenit` opens when it is given no text."""

import msgspec

from bot.slack.payloads import SlackFile
from bot.slack.rendering import Json, plain_text

FORM = "look_up"
EMPTY_FORM_ERRORS = {"log": "Paste the output here, or attach it below."}


class FormOrigin(msgspec.Struct, frozen=True):
    """Where the command was given. Slack hands it back with the form."""

    channel: str
    response_url: str


class FilledForm(msgspec.Struct, frozen=True):
    origin: FormOrigin
    text: str  # as typed: unlike a message's, it has no markup
    files: tuple[SlackFile, ...]


def _input(name: str, label: str, element: Json) -> Json:
    block = {"type": "input", "block_id": name, "optional": True, "label": plain_text(label)}
    return block | {"element": element | {"action_id": name}}


def blank_form(origin: FormOrigin) -> Json:
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": msgspec.json.encode(origin).decode(),
        "title": plain_text("Find the fix"),
        "submit": plain_text("Look up"),
        "blocks": [
            _input("log", "The output, from the first error on", {"type": "plain_text_input", "multiline": True}),
            _input("file", "Or the whole log, as a file", {"type": "file_input", "max_files": 1}),
        ],
    }


def read_form(view: Json) -> FilledForm:
    values = view["state"]["values"]
    return FilledForm(
        msgspec.json.decode(view["private_metadata"], type=FormOrigin),
        values["log"]["log"].get("value") or "",
        msgspec.convert(values["file"]["file"].get("files") or (), tuple[SlackFile, ...]),
    )
