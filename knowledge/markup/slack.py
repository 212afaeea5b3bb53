"""Slack's message text to what its author typed."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

_MARKUP = re.compile(r"<([^<>|\n]+)(?:\|([^<>\n]*))?>")


def slack_to_plain(text: str, name_of: Callable[[str], str | None] = lambda identifier: None) -> str:
    """Unwraps links and mentions, then decodes the three entities. `name_of` looks up a user or channel id.

    The order matters: decoding first would turn `vector&lt;int&gt;` into markup.
    """
    unwrapped = _MARKUP.sub(lambda found: _unwrap(found[1], found[2], name_of), text)
    return unwrapped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_whole_links(text: str, is_wanted: Callable[[str], bool]) -> str:
    """Drops the labels of these links. One that was typed with no scheme would otherwise unwrap to a mere word."""
    return _MARKUP.sub(lambda found: f"<{found[1]}>" if is_wanted(found[1]) else found[0], text)


def _unwrap(target: str, label: str | None, name_of: Callable[[str], str | None]) -> str:
    if target[0] in "@#":
        return target[0] + (label or name_of(target[1:]) or target[1:])
    if target[0] == "!":
        return label or "@" + target[1:].partition("^")[0]
    if not re.match(r"[a-z][a-z0-9+.-]*:(?!:)", target):
        return f"<{target}>" if label is None else f"<{target}|{label}>"
    if target.startswith(("mailto:", "tel:")):
        return label or target.partition(":")[2]
    if not label:
        return target
    # Slack makes a link of whatever looks like a domain, such as setup.py.
    if label.rstrip("/") in (target.rstrip("/"), target.partition("://")[2].rstrip("/")):
        return label
    return f"[{label}]({target})"


def message_text(message: Mapping[str, Any], *, is_bot: bool = False) -> str:
    """All that a message says, in Slack's markup, which `slack_to_plain` takes.

    A person's `text` mirrors their blocks. A program's is often only the line for the notification.
    """
    text, blocks = _text_of(message.get("text")), _blocks_text(message.get("blocks"))
    has_layout = any(block.get("type") != "rich_text" for block in _records(message.get("blocks")))
    parts = [blocks if blocks and (has_layout or not text.strip()) else text]
    for attachment in _records(message.get("attachments")):
        is_preview = bool(attachment.get("from_url") or attachment.get("original_url"))
        if is_bot or not is_preview or attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            parts.append(_attachment_text(attachment))
    return _lines(dict.fromkeys(parts))


def _records(value: object) -> list[Mapping[str, Any]]:
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def _text_of(value: object) -> str:
    """Of a string or a text object."""
    text = value.get("text") if isinstance(value, Mapping) else value
    return text if isinstance(text, str) else ""


def _lines(parts: Iterable[str]) -> str:
    return "\n".join(part for part in parts if part.strip())


def _attachment_text(attachment: Mapping[str, Any]) -> str:
    forwarded = [shared.get("message") for shared in _records(attachment.get("message_blocks"))]
    body = _text_of(attachment.get("text")) or _lines(
        _blocks_text(holder.get("blocks")) for holder in _records([attachment, *forwarded])
    )
    fields = [_text_of(field.get(name)) for field in _records(attachment.get("fields")) for name in ("title", "value")]
    parts = [_text_of(attachment.get("pretext")), _text_of(attachment.get("title")), body, *fields]
    return _lines(parts if body or any(fields) else [_text_of(attachment.get("fallback"))]) or _lines(parts)


def _blocks_text(blocks: object) -> str:
    parts: list[str] = []
    for block in _records(blocks):
        if block.get("type") == "rich_text":
            parts += map(_rich_text, _records(block.get("elements")))
        elif block.get("type") in ("section", "header", "markdown", "context"):
            parts += map(
                _text_of, [block.get("text"), *_records(block.get("fields")), *_records(block.get("elements"))]
            )
    return _lines(parts)


def _rich_text(part: Mapping[str, Any]) -> str:
    if part.get("type") == "rich_text_list":
        items = enumerate(map(_spans, _records(part.get("elements"))), 1)
        return _lines(f"{number}. {item}" if part.get("style") == "ordered" else f"• {item}" for number, item in items)
    if part.get("type") == "rich_text_quote":
        return "&gt; " + _spans(part).replace("\n", "\n&gt; ")
    return f"```{_spans(part)}```" if part.get("type") == "rich_text_preformatted" else _spans(part).rstrip("\n")


def _spans(part: Mapping[str, Any]) -> str:
    return "".join(map(_span, _records(part.get("elements"))))


def _span(span: Mapping[str, Any]) -> str:
    text, style = html.escape(_text_of(span), quote=False), span.get("style")
    match span.get("type"):
        case "link":
            url = html.escape(_text_of(span.get("url")), quote=False)
            return f"<{url}|{text}>" if text else f"<{url}>"
        case "user":
            return f"<@{span.get('user_id')}>"
        case "channel":
            return f"<#{span.get('channel_id')}>"
        case "emoji":
            return f":{span.get('name')}:"
    return f"`{text}`" if isinstance(style, Mapping) and style.get("code") else text
