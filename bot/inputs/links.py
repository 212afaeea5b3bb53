"""What a pasted link stands for. Only ids are kept: no request is ever made to the address as it was pasted."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

_ADDRESS = re.compile(r"https?://[^\s<>|\"'`()\[\]]{1,500}", re.IGNORECASE)
_MOST_ADDRESSES = 50
_ACTIONS_PATH = re.compile(
    r"/(?P<repository>[\w.-]+/[\w.-]+)(?:/actions/runs/(?P<run>\d{1,20})(?:/attempts/(?P<attempt>\d{1,4}))?"
    r"(?:/job/(?P<job>\d{1,20}))?|/(?:runs|commit/\w+/checks)/(?P<check>\d{1,20})"
    r"|/(?:pull/\d+|commit/\w+)/checks\?(?:.*&)?check_run_id=(?P<asked_check>\d{1,20}))(?:[/?&].*)?",
    re.ASCII,
)
_GIST_HOSTS = ("gist.github.com", "gist.githubusercontent.com")
_GIST_PATH = re.compile(r"(?:/[\w-]+)?/([0-9a-f]{20,32}|\d{1,10})(?:/raw/(?:\w+/)?([^/]+)|/.*)?", re.ASCII)
_GIST_ANCHOR = re.compile(r"file-(.+?)(?:-L\d+){0,2}")
_PASTE_ID = re.compile(r"(?!raw$|plain$|view$|download$)([A-Za-z0-9][\w-]{2,63})(?:\.\w{1,10})?", re.ASCII)


class ActionsRun(NamedTuple):
    repository: str  # owner/name
    run: int | None
    attempt: int | None
    job: int | None


class GistLink(NamedTuple):
    id: str
    file: str = ""  # the one that the link names, perhaps in an anchor's spelling


class PasteLink(NamedTuple):
    address: str  # the operator's, with the id put in


class LogLink(NamedTuple):
    host: str
    target: ActionsRun | GistLink | PasteLink | None  # None for a link that is never opened


def links_in(text: str, paste_sites: Sequence[str] = (), github_links: bool = True) -> list[LogLink]:
    """Each once, in the order of the text."""
    site = os.environ.get("GITHUB_SERVER_URL", "").strip() or "github.com"
    github_site = site if "://" in site else f"https://{site}"
    links: dict[LogLink, None] = {}
    for found, _ in zip(_ADDRESS.finditer(text), range(_MOST_ADDRESSES), strict=False):
        try:
            address = urlsplit(found[0].rstrip(".,;:!?*"))
            on_github = (_actions_run(address, github_site) or _gist(address, github_site)) if github_links else None
            target = on_github or _paste(address, paste_sites)
        except ValueError:
            continue
        if address.hostname:
            links[LogLink(address.hostname, target)] = None
    return list(links)


def _site(address: SplitResult) -> tuple[str, int | None]:
    return (address.hostname or "").removeprefix("www."), address.port


def _actions_run(address: SplitResult, github_site: str) -> ActionsRun | None:
    found = _ACTIONS_PATH.fullmatch(f"{address.path}?{address.query}")
    if not found or _site(address) != _site(urlsplit(github_site)):
        return None
    ids = (found["run"], found["attempt"], found["job"] or found["check"] or found["asked_check"])
    return ActionsRun(found["repository"].lower(), *(int(number) if number else None for number in ids))


def _gist(address: SplitResult, github_site: str) -> GistLink | None:
    """GitHub Enterprise Server keeps its gists under /gist."""
    site = _site(urlsplit(github_site))
    if site[0] == "github.com":
        path = address.path if address.hostname in _GIST_HOSTS else ""
    else:
        path = address.path[5:] if _site(address) == site and address.path.startswith("/gist/") else ""
    if not (found := _GIST_PATH.fullmatch(path)):
        return None
    anchor = _GIST_ANCHOR.fullmatch(address.fragment)
    return GistLink(found[1], unquote(found[2] or (anchor[1] if anchor else "")))


def _paste(address: SplitResult, paste_sites: Sequence[str]) -> PasteLink | None:
    for site in paste_sites:
        if _site(urlsplit(site)) == _site(address):
            ids = (found[1] for part in reversed(address.path.split("/")) if (found := _PASTE_ID.fullmatch(part)))
            if paste_id := next(ids, None):
                return PasteLink(site.replace("{id}", paste_id))
    return None
