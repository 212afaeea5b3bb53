"""A Matrix room, as Element's "Export chat" writes it in JSON."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct, field
from msgspec.structs import replace

from knowledge.markup.drafts import IMAGE, clean_characters
from knowledge.markup.fences import chat_to_draft
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.conversations import ExportedMessage, conversations, messages_of, numbered
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import ReadOptions, Skipped
from knowledge.sources.records import Record, guarded, one_line, shaped, title_from
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_REPLY_FALLBACK = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*\n?")
_FILES = ("m.file", "m.video", "m.audio")


class _EventId(Struct):
    event_id: str | None = None


class _Relation(_EventId):
    rel_type: str | None = None
    is_falling_back: bool = False
    in_reply_to: _EventId = field(name="m.in_reply_to", default_factory=_EventId)


class _Words(Struct):
    msgtype: str = ""
    body: str = ""


class _EventContent(_Words):
    relation: _Relation = field(name="m.relates_to", default_factory=_Relation)
    new_content: _Words | None = field(name="m.new_content", default=None)
    displayname: str | None = None
    join_rule: str | None = None
    is_direct: bool = False
    redacts: str | None = None


class _Event(Struct):
    type: str
    event_id: str
    sender: str
    room_id: str
    origin_server_ts: int
    content: _EventContent = field(default_factory=_EventContent)
    state_key: str | None = None
    redacts: str | None = None


class _Room(Struct):
    place: str
    name: str = ""
    is_by_invitation: bool = False
    is_secret: bool = False  # encrypted, or a direct chat


class ElementExport(Gatherer):
    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._rooms: dict[str, _Room] = {}
        self._messages = self.spool(_Event)  # by room
        self._changes = self.spool(_Event)  # edits, reactions and deletions, by the event that they are about
        self._threaded = self.spool(_Event)  # by room and root
        self._names = self.spool(str)  # by room and user

    def read(self, entry: PlainFile) -> Iterator[Skipped]:
        heading: Record = {}
        room = None
        for place, record in messages_of(entry, heading):
            event = guarded(place, shaped, record, _Event) if _is_wanted(record) else None
            if isinstance(event, Skipped):
                yield event
            elif event:
                room = self._rooms.setdefault(event.room_id, _Room(entry.place))
                self._add(event, room)
        if room:
            room.name = one_line(str(heading.get("room_name") or ""))
        else:
            yield Skipped(place=entry.place, reason="empty", detail="The export holds no messages. Export it again.")

    def _add(self, event: _Event, room: _Room) -> None:
        content, relation = event.content, event.content.relation
        room.is_secret |= content.is_direct or event.type in ("m.room.encryption", "m.room.encrypted")
        if content.join_rule:
            room.is_by_invitation = content.join_rule != "public"
        elif event.type == "m.room.member" and content.displayname:
            self._names.put(event.room_id, event.state_key or event.sender, one_line(content.displayname))
        elif event.type == "m.room.redaction" or relation.rel_type in ("m.replace", "m.annotation"):
            self._changes.put(event.redacts or content.redacts or relation.event_id or "", _order(event), event)
        elif event.type == "m.room.message" and relation.rel_type == "m.thread":
            self._threaded.put(f"{event.room_id} {relation.event_id}", _order(event), event)
        elif event.type == "m.room.message":
            self._messages.put(event.room_id, _order(event), event)

    def finish(self) -> Iterator[Thread | Skipped]:
        for room_id, room in self._rooms.items():
            is_private = room.is_secret or room.is_by_invitation
            if is_private and not self.options.include_private:
                yield Skipped(place=room.place, reason="private", broken=False)
                continue
            for posts in map(numbered, self._conversations(room_id)):
                yield Thread(
                    id=f"matrix:{posts[0].source_id}",
                    url=posts[0].url,
                    title=title_from(posts[0].body),
                    posts=posts,
                    tags=(room.name,) if room.name else (),
                    audience=f"matrix:{room_id}" if is_private else None,
                    partial=True,
                )

    def _conversations(self, room_id: str) -> Iterator[list[ExportedMessage]]:
        yield from conversations(self._loose_messages(room_id))
        for group in self._threaded.groups():
            events = self._threaded.values(group) if group.startswith(f"{room_id} ") else ()
            if messages := list(filter(None, map(self._message, events))):
                yield messages

    def _loose_messages(self, room_id: str) -> Iterator[ExportedMessage]:
        """Sets aside those that a thread grew from."""
        for event in self._messages.values(room_id):
            if next(self._threaded.values(group := f"{room_id} {event.event_id}"), None):
                self._threaded.put(group, _order(event), event)
            elif (message := self._message(event)) and not message.post.bot:
                yield message

    def _message(self, event: _Event) -> ExportedMessage | None:
        words: _Words = event.content
        reactions = 0
        for change in self._changes.values(event.event_id):
            if change.type == "m.room.redaction":
                return None
            reactions += change.type == "m.reaction"
            if change.content.new_content and change.sender == event.sender:
                words = change.content.new_content
        if not words.body or words.msgtype == "m.bad.encrypted":
            return None
        post = Post(
            number=0,
            body=chat_to_draft(_REPLY_FALLBACK.sub("", clean_characters(words.body)), languages=True),
            author=self._names.get(event.room_id, event.sender) or event.sender.lstrip("@").partition(":")[0],
            author_id=event.sender,
            created_at=parse_date(event.origin_server_ts),
            url=f"https://matrix.to/#/{quote(event.room_id, safe='!:')}/{quote(event.event_id, safe='$:')}",
            score=reactions,
            bot=words.msgtype == "m.notice",
            source_id=event.event_id,
        )
        if words.msgtype in ("m.image", *_FILES):
            post = replace(post, body=IMAGE if words.msgtype == "m.image" else f"[file: {one_line(words.body)}]")
        relation = event.content.relation
        return ExportedMessage(post, None if relation.is_falling_back else relation.in_reply_to.event_id)


def _is_wanted(record: object) -> bool:
    """Calls, polls and widgets have contents of other shapes."""
    kind = record.get("type") if isinstance(record, dict) else None
    return not isinstance(kind, str) or kind.startswith(("m.room.", "m.reaction"))


def _order(event: _Event) -> str:
    return f"{event.origin_server_ts:020} {event.event_id}"
