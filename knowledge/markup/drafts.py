"""The pieces that every converter writes the same way."""

import re
from typing import NamedTuple
from urllib.parse import urljoin

IMAGE = "[image]"

_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\u200b]")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n"))
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")
_FENCE = re.compile(r"`{3,}")
_LANGUAGE = re.compile(r"[\w+#.-]{1,20}")


class DraftPost(NamedTuple):
    text: str
    quoted_post: int | None = None  # the number of the post whose quote was dropped


def clean_characters(text: str) -> str:
    """LF line ends, and no colour codes or other control characters."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    encoded = text.encode("utf-8", "replace")  # Several times as fast as a regex, and nearly every text is clean.
    if len(encoded.translate(None, _CONTROL_BYTES)) != len(encoded) or "\ufeff" in text or "\u200b" in text:
        text = _CONTROL.sub("", text)
    return text.replace("\xa0", " ")


def fenced(code: str, language: str = "") -> str:
    code = code.strip("\n").rstrip()
    if not code:
        return ""
    fence = "`" * (max(map(len, _FENCE.findall(code))) + 1) if "```" in code else "```"
    return f"{fence}{language if _LANGUAGE.fullmatch(language) else ''}\n{code}\n{fence}"


def quoted(text: str) -> str:
    return "> " + text.replace("\n", "\n> ") if text else ""


def squeeze(text: str) -> str:
    """At most one blank line in a row, and none at either end."""
    return _BLANK_LINES.sub("\n\n", text).rstrip().lstrip("\n")


def absolute(link: str, base: str | None) -> str | None:
    """The web address that a link means, if it means one."""
    link = link.strip()
    if not link.startswith(("https://", "http://")):
        if not link or link.startswith("#"):
            return None
        try:
            link = urljoin(base or "https:", link)
        except ValueError:
            return None
        if not re.match(r"https?://[^/]", link):
            return None
    return link.replace(" ", "%20")


def link_text(label: str, url: str | None) -> str:
    """`[label](url)`, or only one of the two where the other adds nothing."""
    if not url:
        return label
    bare = url.partition("://")[2].rstrip("/")
    shown = label.strip().rstrip("/")
    if shown == bare and "/" not in bare and not bare.startswith("www."):
        return label  # A file name such as setup.py, which the site took for a domain.
    shortened = re.split(r" ?(?:…|\.\.\.)", shown.rpartition("://")[2])[0]
    if not shown or shown == url.rstrip("/") or ("/" in shortened and shortened in bare) or shown == bare:
        return url
    return f"[{' '.join(label.split())}]({url.replace('(', '%28').replace(')', '%29')})"
