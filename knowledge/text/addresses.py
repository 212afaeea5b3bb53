"""Which thread a URL means, however it is spelled."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import parse_qs, urlsplit

_TOPIC_PATHS = (
    (re.compile(r"(.*?)/t/(?:\d*[^/\d][^/]*/)?(\d+)(?:\.json|/.*)?"), "{}/t/{}"),  # Discourse
    (re.compile(r"(/[^/]+/[^/]+)/(?:issues|pull|discussions)/(\d+)(?:/.*)?"), "{}/issues/{}"),  # one numbering
    (re.compile(r"/(?:q|questions)/(\d+)(?:/.*)?"), "/q/{}"),  # Stack Exchange
)
_DISCORD_HOST = re.compile(r"(?:ptb\.|canary\.)?discord(?:app)?\.com")
_USUAL_PORT = re.compile(r":(?:80|443)$")


def _site(netloc: str) -> str:
    host = _USUAL_PORT.sub("", netloc.rpartition("@")[2].lower()).removeprefix("www.")
    return "discord.com" if _DISCORD_HOST.fullmatch(host) else host


@lru_cache(128)  # a thread is asked for its key dozens of times in a row
def address_key(url: str) -> str:
    """The same for every link to one thread: no scheme, slug or post number."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    host, path = _site(parts.netloc), parts.path.rstrip("/")
    if f".{host}".endswith(".slack.com") and path.startswith("/archives/"):
        if root := parse_qs(parts.query).get("thread_ts"):  # a link to a reply
            path = f"{path.rpartition('/')[0]}/p{root[0].replace('.', '')}"
        return f"slack.com{path}"  # an export does not name its workspace, and channel ids are unique anyway
    for pattern, template in _TOPIC_PATHS:
        if found := pattern.fullmatch(path):
            return host + template.format(*found.groups()).lower()
    return host + path + (f"?{parts.query}" if parts.query else "") + (f"#{parts.fragment}" if parts.fragment else "")


def is_web_address(url: str | None) -> bool:
    """Only these may become live links."""
    if url is None or not re.fullmatch(r"https?://[^\s/<>][^\s<>]*", url, re.IGNORECASE):
        return False
    try:
        return urlsplit(url).port != 0
    except ValueError:  # a broken IPv6 address, or no port number
        return False


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return (host or "").lower() == "localhost"
