"""Links to other threads: finding the replies that are only that, and following them."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from knowledge.fixes.conversation.wording import link_kind, read_wording
from knowledge.fixes.model import Fix
from knowledge.text.addresses import address_key
from knowledge.threads import Thread

MAX_HOPS = 4
_POINTER_WORDS = 40

_TRACKER = re.compile(r"(https?://[^/\s]+/[^/\s]+/[^/\s]+(?:/-)?)/(?:issues|discussions)/\d+")
_LINK = re.compile(r"https?://[^\s<>()\[\]`]+")
# Code and links are matched too, so that a "#12" inside them is left alone.
_NUMBER = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]+`|\[[^\[\]\n]{0,200}\]\([^\s)]{0,1200}\)|https?://\S+"
    r"|(?<![\w&#/])(?<!frame )(?<!step )(?<!line )(?<!post )#(?P<number>[1-9]\d{0,6})\b(?! +0x)",
    re.DOTALL | re.IGNORECASE,
)
_POINTING = frozenset({"see", "same", "duplicate", "dupe", "dup", "related", "similar", "answered", "favor", "favour"})
_OWN_SUBSTANCE = ("commands", "harmless", "found", "shipped")
_SPLIT_NOTICE = "split to a new topic"  # it leads to another question


def link_numbers(text: str, thread: Thread) -> str:
    """On a tracker "#12" is a link, and in a chat it would be nothing."""
    tracker = _TRACKER.match(thread.url or "")
    if tracker is None or "#" not in text:
        return text
    return _NUMBER.sub(
        lambda found: f"[{found[0]}]({tracker[1]}/issues/{found['number']})" if found["number"] else found[0], text
    )


def pointer_in(body: str, thread: Thread) -> str | None:
    """The URL of another thread, if the post adds nothing of its own to that link."""
    if "#" not in body and link_kind(body) != "_thread":
        return None
    wording = read_wording(body)
    marks, duplicate = wording.counts.keys(), "duplicate" in wording.cues
    if marks.isdisjoint(("_thread", "_ref")) or not marks.isdisjoint(("_pull", "_commit", "_block")):
        return None
    # Issues and pull requests share their numbers. A bare number, or one said to fix it, is the pull request.
    if "_thread" not in marks and marks.isdisjoint(_POINTING):
        return None
    if len(wording.words) > _POINTER_WORDS * (1 + duplicate):
        return None
    if "_code" in marks or not wording.cues.keys().isdisjoint(_OWN_SUBSTANCE):
        return None
    others = _other_threads(link_numbers(body[:4000], thread), thread)
    return next((link for link in others if duplicate or _same_site(link, thread)), None)


def thread_linked_in(text: str, thread: Thread) -> str | None:
    """The first other thread of its own site that the text links to."""
    return next((link for link in _other_threads(text, thread) if _same_site(link, thread)), None)


def _other_threads(text: str, thread: Thread) -> list[str]:
    links = (link.rstrip(".,;:!?") for link in _LINK.findall("" if _SPLIT_NOTICE in text else text))
    return [link for link in links if link_kind(link) == "_thread" and address_key(link) != thread.key]


def _same_site(link: str, thread: Thread) -> bool:
    """Another site's answer is not in the archive, so the link itself is all that can be offered."""
    return thread.url is None or address_key(link).partition("/")[0] == thread.key.partition("/")[0]


def follow(fix: Fix, lookup: Callable[[str], Fix | None]) -> Fix:
    """Fill `leads_to` with the fix at the end of the pointers. `lookup` gives the own fix of the thread at a URL."""
    seen: set[str] = set()
    url = fix.points_to
    while url and len(seen) < MAX_HOPS and (key := address_key(url)) not in seen:
        seen.add(key)
        target = lookup(url)
        if target is None:
            break
        if not target.points_to:
            return replace(fix, leads_to=target)
        url = target.points_to
    return replace(fix, leads_to=None)
