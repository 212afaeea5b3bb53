"""Slack's message text to what its author typed."""

import re
from collections.abc import Callable

_MARKUP = re.compile(r"<([^<>|\n]+)(?:\|([^<>\n]*))?>")


def slack_to_plain(text: str, name_of: Callable[[str], str | None] = lambda identifier: None) -> str:
    """Unwraps links and mentions, then decodes the three entities. `name_of` looks up a user or channel id.

    The order matters: decoding first would turn `vector&lt;int&gt;` into markup.
    """
    unwrapped = _MARKUP.sub(lambda found: _unwrap(found[1], found[2], name_of), text)
    return unwrapped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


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
