"""zulip-archive's JSON: a folder for each channel, and in it a list of messages for each topic."""

import posixpath
import re
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from knowledge.markup import to_draft
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.conversations import MAX_LOOSE_POSTS, ExportedMessage, conversations, numbered
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import ReadOptions
from knowledge.sources.records import Record, one_line, shaped, title_from
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_PAUSE = timedelta(days=3)  # A topic waits for its answer, as a channel does not.
_TICK = "✔ "
_NO_TOPIC = ("", "(no topic)", "general chat")
_CHANNEL = re.compile(r"\d{1,9}-?(.+)")
_ESCAPE = re.compile(r"\.(?=[0-9A-F]{2})")
_SAID = re.compile(r'<p><span class="user-mention silent"[^<]*</span> <a href="[^"]*/near/(\d+)">[^<]*</a>:</p>')
_PARAGRAPH = re.compile(r"<p>[^<]*")  # Every line end in a message is a line break.
_MARKED = re.compile(r"has marked this topic as (un)?resolved")
_NOTIFIER = "Notification Bot"


class _ZulipMessage(Struct):
    id: int
    sender_full_name: str
    content: str
    timestamp: float | None = None


class ZulipArchive(Gatherer):
    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._messages = self.spool(ExportedMessage)  # by folder and topic
        self._ticked: set[str] = set()

    def add(self, record: Record, entry: PlainFile) -> None:
        """An archive that is kept up to date holds a resolved topic twice, without its tick and with it."""
        given, stem = shaped(record, _ZulipMessage), entry.name.removesuffix(".json")
        name = unquote(_ESCAPE.sub("%", stem))
        topic = f"{entry.folder}\n{name.removeprefix(_TICK)}"
        marked = _MARKED.search(given.content) if given.sender_full_name == _NOTIFIER else None
        if marked and marked[1]:
            self._ticked.discard(topic)
        elif marked or name.startswith(_TICK):
            self._ticked.add(topic)
        if given.sender_full_name == _NOTIFIER:
            return
        said = _SAID.search(given.content)
        html = _PARAGRAPH.sub(lambda found: found[0].replace("\n", "<br>"), _SAID.sub("", given.content))
        post = Post(
            number=0,
            body=to_draft(html, "html", self.options.base_url).text,
            author=one_line(given.sender_full_name),
            author_id=given.sender_full_name,
            created_at=parse_date(given.timestamp),
            url=self._link(posixpath.basename(entry.folder), stem, name, given.id),
            source_id=str(given.id),
        )
        self._messages.put(topic, f"{given.id:020}", ExportedMessage(post, said[1] if said else None))

    def _link(self, channel: str, stem: str, name: str, message_id: int) -> str | None:
        """An address with a path is the published archive's. Zulip itself follows a message to its present topic."""
        if not self.options.base_url or not _CHANNEL.fullmatch(channel):
            return None
        site = self.options.base_url.rstrip("/")
        if urlsplit(site).path:
            return f"{site}/stream/{quote(channel)}/topic/{quote(stem)}.html#{message_id}"
        topic = quote(name.removeprefix(_TICK), safe="").replace(".", "%2E").replace("%", ".")
        return f"{site}/#narrow/stream/{quote(channel)}/topic/{topic}/near/{message_id}"

    def finish(self) -> Iterator[Thread]:
        for topic in self._messages.groups():
            folder, _, name = topic.partition("\n")
            channel, is_ticked = _CHANNEL.fullmatch(posixpath.basename(folder)), topic in self._ticked
            messages = list(self._messages.values(topic))
            # Members cut their talk into topics themselves, except in the few that run on for ever.
            is_one = is_ticked or (name not in _NO_TOPIC and len(messages) <= MAX_LOOSE_POSTS)
            has_title = is_one and (channel or " " in name) and name not in _NO_TOPIC
            for posts in map(numbered, [messages] if is_one else conversations(messages, _PAUSE)):
                yield Thread(
                    id=f"zulip:{posts[0].source_id}:{posts[0].created_at and int(posts[0].created_at.timestamp())}",
                    url=posts[0].url,
                    title=one_line(name) if has_title else title_from(posts[0].body),
                    posts=posts,
                    tagged_solved=is_ticked,
                    tags=(channel[1],) if channel else (),
                    partial=True,
                )
