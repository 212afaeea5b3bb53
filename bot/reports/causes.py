"""The archive's and the chat's errors, grouped by cause."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.core.archive import Archive
from bot.core.visibility import LiveView
from index.extract.records import RecordedError, ThreadRecord
from knowledge.errors import read_errors
from knowledge.errors.signatures import cause_id
from knowledge.store import Store
from knowledge.store.chat.questions import StoredQuestion
from knowledge.viewer import PUBLIC, Viewer

CHAT_SITES = ("discord.com/", "slack.com/")
_SAME_MESSAGE = timedelta(minutes=2)
_ONLY_A_VARIABLE = re.compile(r"Value of: !?\w+")  # how any test of any program can fail


class Sighting(NamedTuple):
    at: datetime | None
    audience: str | None
    error: str
    thread_key: str | None = None  # None for a question in a chat
    post_number: int = 0  # 0 is the title
    message_url: str | None = None  # of a question in a chat


@dataclass(slots=True)
class Cause:
    id: str
    signature: str
    tool: str | None = None
    sightings: list[Sighting] = field(default_factory=list)
    has_marked_fix: bool = False  # a note, or the accepted post of a thread that opens with it

    @property
    def is_private(self) -> bool:
        return all(seen.audience for seen in self.sightings)

    @property
    def quotable(self) -> list[Sighting]:
        """The public sightings, where there are any."""
        return [seen for seen in self.sightings if not seen.audience] or self.sightings

    @property
    def error(self) -> str:
        """Its shortest wording, which has the least of one machine's paths and prefixes, but no translation."""
        return min((seen.error for seen in self.quotable), key=lambda text: (_is_translated(text), len(text)))

    @property
    def common_words(self) -> str:
        """For an error that ends many different faults: its line, less the words that only some of them have."""
        lines = [f"{seen.error.lower()} {self.signature}" for seen in self.quotable]
        shared = (word for word in self.error.split() if all(word.lower().strip("'\".:") in line for line in lines))
        return " ".join(shared) or self.error

    @property
    def askers(self) -> Viewer:
        """Those who meet it: a private thread that answers it is no help in a public channel."""
        return Viewer.of(*(seen.audience for seen in self.sightings)) if self.is_private else PUBLIC

    @property
    def dates(self) -> list[datetime]:
        return [seen.at for seen in self.sightings if seen.at]


class Causes:
    def __init__(self, causes: list[Cause], store: Store) -> None:
        self._store = store
        self.by_frequency = sorted(causes, key=_by_count)
        self._by_id = {cause.id: cause for cause in causes}

    def find(self, key: str) -> Cause | None:
        """Also by the id that it had when its note was written, whatever has become of its signature since."""
        if key not in self._by_id and (note := self._store.threads.get(f"id:note/{key}")) and note.posts:
            key = next((cause_id(error.signature) for error in read_errors(note.posts[0].body)), key)
        return self._by_id.get(key)


def gather_causes(archive: Archive, viewer: Viewer) -> Causes:
    """Only what `viewer` may see is counted or quoted."""
    causes: dict[str, Cause] = {}

    def cause_of(signature: str) -> Cause:
        return causes.get(signature) or causes.setdefault(signature, Cause(cause_id(signature), signature))

    index = archive.index()
    view = LiveView(archive.store, index, viewer)
    for record in filter(None, map(view.standing, index.records())):
        for error in _reported(record):
            cause, opens = cause_of(error.signature), error.post_number <= record.first_post_number
            cause.tool = cause.tool or error.tool
            cause.has_marked_fix |= opens and record.fix is not None and record.fix.accepted
            if record.kind in ("thread", "title"):
                at = record.created_at if opens else _posted_at(archive, record, error)
                cause.sightings.append(Sighting(at, record.audience, error.text, record.key, error.post_number))

    in_threads = {signature: list(cause.sightings) for signature, cause in causes.items()}
    for asked in archive.store.questions:
        if not (asked.signature and asked.error and viewer.may_see(asked.audience)):
            continue
        if not any(_was_learned_as(asked, seen) for seen in in_threads.get(asked.signature, ())):
            sighting = Sighting(asked.asked_at, asked.audience, asked.error, message_url=asked.message_url)
            cause_of(asked.signature).sightings.append(sighting)
    return Causes([cause for cause in causes.values() if cause.sightings], archive.store)


def _was_learned_as(asked: StoredQuestion, seen: Sighting) -> bool:
    """A question from before its conversation's key was stored is known by its moment."""
    if asked.learned_key:
        return asked.learned_key == seen.thread_key
    from_chat = (seen.thread_key or "").startswith(CHAT_SITES)
    return from_chat and seen.at is not None and abs(seen.at - asked.asked_at) <= _SAME_MESSAGE


def _reported(record: ThreadRecord) -> list[RecordedError]:
    """Each post's first cause. A title counts only where no post holds an error, since it is a paraphrase."""
    causes = [error for error in record.errors if error.place == 0 and (error.role == "cause" or record.kind == "note")]
    causes = [error for error in causes if not _ONLY_A_VARIABLE.fullmatch(error.text)]
    return [error for error in causes if error.post_number] or causes


def _posted_at(archive: Archive, record: ThreadRecord, error: RecordedError) -> datetime | None:
    """An error that is on the rise often shows as new replies to an old thread."""
    thread = archive.store.threads.get(record.key)
    post = thread.post(error.post_number) if thread else None
    return (post.created_at if post else None) or record.created_at


def _is_translated(text: str) -> bool:
    return any(character.isalpha() and not character.isascii() for character in text)


def _by_count(cause: Cause) -> tuple[int, float, str]:
    return -len(cause.sightings), -max((date.timestamp() for date in cause.dates), default=0), cause.id
