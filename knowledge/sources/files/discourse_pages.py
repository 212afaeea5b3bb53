"""A Discourse topic's page: as crawlers and archives get it, as its source, or as a browser saves it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.markup.html import check_nesting
from knowledge.sources.discourse import LIKE, topic_to_thread
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import Record, digest
from knowledge.threads import Thread

_TOPIC = re.compile(
    r"(?:https?://web\.archive\.org)?(?:/web/\w+/)?(?P<site>https?://[^?#]*?|/[^?#]*?|)/t/(?P<slug>[^/?#]+)/(?P<id>\d{1,9})\b"
)
_ADDRESSES = (
    ("link[rel=canonical]", "href"),
    ("meta[property='og:url']", "content"),
    ("[itemprop=mainEntityOfPage]", "href"),
    ("#topic-title h1 a", "href"),
)
_BOTS = {"system": -1, "discobot": -2}  # their user ids


class _SavedTopic(Struct):
    place: str
    record: Record  # as the forum's JSON has it
    site: str | None
    has_address: bool = True
    is_whole: bool = True


class SavedPages(Gatherer):
    """Mirrors rewrite some of their pages' links, so a page that does not name its forum takes its neighbours'."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._topics = self.spool(_SavedTopic)
        self._sites: set[str] = set()

    def add(self, html: str, place: str) -> Skipped | None:
        """Raises BadInputError or TooLargeError."""
        topic = _read(html, place)
        if isinstance(topic, Skipped):
            return topic
        self._topics.put("", place, topic)
        self._sites.update(filter(None, [topic.site]))
        return None

    def finish(self) -> Iterator[Thread | Skipped]:
        only_site = min(self._sites) if len(self._sites) == 1 else None
        for topic in self._topics.values(""):
            site = self.options.base_url or topic.site or only_site
            thread = topic_to_thread(topic.record, site if topic.has_address else None)
            if isinstance(thread, Skipped):
                yield replace(thread, place=topic.place)
            else:
                yield replace(thread, partial=thread.partial or not topic.is_whole)


def _read(html: str, place: str) -> _SavedTopic | Skipped:
    check_nesting(html, "The page")
    page = LexborHTMLParser(html)
    if page.css_first("body.archetype-private_message"):
        return Skipped(place=place, reason="private", broken=False)
    links = (_attribute(page.root, *where) for where in _ADDRESSES)
    address = next(filter(None, map(_TOPIC.match, links)), None)
    site = address["site"] if address and address["site"].startswith("http") else None
    # A browser saves the data of the first topic that the visit opened, beside the topic that it shows.
    record = _preloaded(page, address["id"]) if address else None
    posts = list(_posts(page))
    if record and len(posts) <= len(record["post_stream"]["posts"]):
        return _SavedTopic(place, record, site)
    if not posts:
        if address or page.css_first("#topic-title"):
            raise BadInputError("broken page", "It is a topic's page with no posts. Save it again once it has loaded.")
        return Skipped(place=place, reason="forum page with no topic", broken=False)
    title = _text(page.root, "#topic-title h1") or _text(page.root, "h1") or _text(page.root, "title")
    record = {
        "id": address["id"] if address else int(digest(title)[:7], 16),
        "slug": address and address["slug"],
        "title": title,
        "created_at": posts[0]["created_at"],
        "tags": list(dict.fromkeys(tag.text(strip=True) for tag in page.css("#topic-title .discourse-tag"))),
        "accepted_answer": {"post_number": _marked_in_data(page)},
        "post_stream": {"posts": posts},
    }
    has_more = page.css_first("[rel=next], .topic-post") or "</html>" not in html[-5000:].lower()
    return _SavedTopic(place, record, site, address is not None, posts[0]["post_number"] == 1 and not has_more)


def _preloaded(page: LexborHTMLParser, topic_id: str) -> Record | None:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        data = _attribute(page.root, "#data-preloaded", "data-preloaded") or _text(page.root, "#data-preloaded")
        topic: Record = msgspec.json.decode(json.loads(data)[f"topic_{topic_id}"])
        return topic if isinstance(topic["post_stream"]["posts"], list) else None
    return None


def _marked_in_data(page: LexborHTMLParser) -> int | None:
    """Until 2026 the Solved plugin named the solution only in a block of JSON-LD."""
    for script in page.css("script[type='application/ld+json']"):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return int(json.loads(script.text())["mainEntity"]["acceptedAnswer"]["url"].rpartition("/")[2])
    return None


def _posts(page: LexborHTMLParser) -> Iterator[Record]:
    number = 0
    for node in page.css(".topic-post:not(.whisper):not(.deleted):not(.post-hidden)") or page.css(".crawler-post"):
        if not (body := node.css_first(".cooked, .post")) or node.css_first(".whisper"):
            continue
        for repeated in body.css(".accepted-answer, .accepted-answers, .cooked-selection-barrier"):
            repeated.remove()
        place = _attribute(node, "[id^=post_]", "id") or _text(node, "[itemprop=position]")
        number = _number(place) or number + 1
        author = _text(node, ".creator [itemprop=name], .creator b") or _attribute(
            node, "[data-user-card]", "data-user-card"
        )
        likes = _attribute(node, "[itemprop=interactionType][content$=LikeAction] + meta", "content")
        yield {
            "post_number": number,
            "username": author or None,
            "user_id": _BOTS.get(author),
            "created_at": _attribute(node, "time[datetime]", "datetime")
            or _attribute(node, ".post-date [data-time]", "data-time"),
            "cooked": body.inner_html,
            "staff": node.css_first(".names .staff, .names .moderator, .names .admin") is not None,
            "accepted_answer": node.css_first("[itemprop=acceptedAnswer], .accepted-text") is not None,
            "actions_summary": [{"id": LIKE, "count": _number(likes or _text(node, ".post-likes, .like-count"))}],
        }


def _attribute(node: LexborNode | None, selector: str, name: str) -> str:
    found = node and node.css_first(selector)
    return (found and found.attributes.get(name)) or ""


def _text(node: LexborNode | None, selector: str) -> str:
    found = node and node.css_first(selector)
    return found.text().strip() if found else ""


def _number(text: str) -> int:
    return int(found[0]) if (found := re.search(r"\d{1,9}", text)) else 0
