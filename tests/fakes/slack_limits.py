"""What Slack refuses in a message or a form, and what a reader of an accepted one sees."""

import re


class Refused(Exception):
    """`code` is the error that Slack's API gives."""

    def __init__(self, code, detail=""):
        super().__init__(f"{code}: {detail}" if detail else code)
        self.code = code


def _require(holds, detail):
    if not holds:
        raise Refused("invalid_blocks", detail)


def _length(text):
    """In UTF-16 units, the stricter reading of "characters"."""
    return len(text.encode("utf-16-le")) // 2


def _sized(text, most, what):
    _require(isinstance(text, str) and 1 <= _length(text) <= most, f"{what} must have 1 to {most} characters")


def _text_object(text, most, what, plain=False):
    _require(text["type"] in (("plain_text",) if plain else ("plain_text", "mrkdwn")), f"type of {what}")
    _sized(text["text"], most, what)


def _address(url, what):
    _sized(url, 3000, what)
    _require(re.fullmatch(r"https?://\S+", url, re.IGNORECASE), f"{what} is not a web address")


def _button(button):
    _require(button["type"] == "button", "only buttons are modelled")
    _text_object(button["text"], 75, "button text", plain=True)
    _sized(button["action_id"], 255, "action_id")
    if "value" in button:
        _sized(button["value"], 2000, "button value")
    if "url" in button:
        _address(button["url"], "button url")
    _require(button.get("style") in (None, "primary", "danger"), "button style")


def _rich_text(block):
    _require(block["elements"], "empty rich text")
    for part in block["elements"]:
        _require(part["type"] in ("rich_text_section", "rich_text_quote", "rich_text_preformatted"), part["type"])
        _require(part["elements"], "empty rich text part")
        for leaf in part["elements"]:
            if leaf["type"] == "link":
                _address(leaf["url"], "link")
            if leaf["type"] == "text" or "text" in leaf:
                _sized(leaf["text"], 12000, "rich text")
            _require(set(leaf.get("style", ())) <= {"bold", "italic", "strike", "code"}, "text style")
            _require(leaf["type"] in ("text", "link") or part["type"] != "rich_text_preformatted", "leaf in code")


def _input(block):
    _text_object(block["label"], 2000, "label", plain=True)
    element = block["element"]
    _require(element["type"] in ("plain_text_input", "file_input"), element["type"])
    _require(element.get("max_length", 3000) <= 3000, "a text input holds 3,000 characters")
    _require(1 <= element.get("max_files", 10) <= 10, "max_files")
    if "placeholder" in element:
        _text_object(element["placeholder"], 150, "placeholder", plain=True)


def _block(block):
    match block["type"]:
        case "section":
            _text_object(block["text"], 3000, "section text")
        case "context":
            _require(1 <= len(block["elements"]) <= 10, "a context holds 1 to 10 elements")
            for element in block["elements"]:
                _text_object(element, 3000, "context text")
        case "actions":
            names = [button["action_id"] for button in block["elements"]]
            _require(1 <= len(names) <= 25 and len(set(names)) == len(names), "1 to 25 distinct action_ids")
            for button in block["elements"]:
                _button(button)
        case "rich_text":
            _rich_text(block)
        case "input":
            _input(block)
        case kind:
            _require(kind == "divider", f"unknown block {kind}")


def check_message(message):
    blocks = message.get("blocks") or []
    if not message.get("text") and not blocks:
        raise Refused("no_text")
    if _length(message.get("text", "")) > 4000:
        raise Refused("msg_too_long")  # Slack would split or cut it
    _require(len(blocks) <= 50, "at most 50 blocks")
    for block in blocks:
        _block(block)
    if sum(_length(node["text"]) for node in _nodes(blocks) if isinstance(node.get("text"), str)) > 12000:
        raise Refused("msg_blocks_too_long")


def check_view(view):
    for name in ("title", "submit", "close"):
        if name == "title" or name in view:
            _text_object(view[name], 24, name, plain=True)
    _require(_length(view.get("private_metadata", "")) <= 3000, "private_metadata")
    _require(1 <= len(view["blocks"]) <= 100, "1 to 100 blocks")
    _require("submit" in view or all(block["type"] != "input" for block in view["blocks"]), "inputs need submit")
    for block in view["blocks"]:
        _block(block)


def _nodes(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _nodes(item)


def pings(message):
    """Everything in a message that would notify someone."""
    found = re.findall(r"<[@!][^>]*>", message.get("text", ""))
    if message.get("link_names") or message.get("parse") == "full":
        found += re.findall(r"@\w+", message.get("text", ""))
    for node in _nodes(message.get("blocks", [])):
        if node.get("type") in ("user", "usergroup", "broadcast"):
            found.append(node["type"])
        elif node.get("type") == "mrkdwn":
            found += re.findall(r"<[@!][^>]*>" if node.get("verbatim") else r"<[@!][^>]*>|@\w+", node["text"])
    return found


def escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _read_mrkdwn(text):
    text = re.sub(r"<([^|>]*)(?:\|([^>]*))?>", lambda found: found[2] or found[1], text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def shown(message):
    """The words on the screen, buttons apart. With blocks, `text` is only the notification."""
    lines = [] if message.get("blocks") else [_read_mrkdwn(message.get("text", ""))]
    for block in message.get("blocks") or []:
        if block["type"] == "rich_text":
            for part in block["elements"]:
                lines.append("".join(leaf.get("text") or leaf.get("url", "") for leaf in part["elements"]))
        elif block["type"] in ("section", "context"):
            for text in block.get("elements") or [block["text"]]:
                lines.append(_read_mrkdwn(text["text"]) if text["type"] == "mrkdwn" else text["text"])
    return "\n".join(lines)


def links(message):
    return [node["url"] for node in _nodes(message.get("blocks", [])) if "url" in node]


def code_blocks(message):
    parts = (node for node in _nodes(message.get("blocks", [])) if node.get("type") == "rich_text_preformatted")
    return ["".join(leaf["text"] for leaf in part["elements"]) for part in parts]


def buttons(message):
    """By label."""
    return {node["text"]["text"]: node for node in _nodes(message.get("blocks", [])) if node.get("type") == "button"}
