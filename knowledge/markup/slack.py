"""Slack's message text to what its author typed."""

import re
from collections.abc import Mapping

_MARKUP = re.compile(r"<([^<>|\n]+)(?:\|([^<>\n]*))?>")


def slack_to_plain(text: str, names: Mapping[str, str] | None = None) -> str:
    """Unwraps links and mentions, then decodes the three entities. `names` maps user and channel ids to names.

    The order matters: decoding first would turn `vector&lt;int&gt;` into markup.
    """
    unwrapped = _MARKUP.sub(lambda found: _unwrap(found[1], found[2], names or {}), text)
    return unwrapped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrap(target: str, label: str | None, names: Mapping[str, str]) -> str:
    if target[0] in "@#":
        return target[0] + (label or names.get(target[1:], target[1:]))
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
