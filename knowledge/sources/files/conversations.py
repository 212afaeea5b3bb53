"""Chat messages that are in no thread, cut into conversations."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from knowledge.markup.quotes import drop_quotes
from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.json_stream import JsonStream
from knowledge.sources.records import Record, error_title
from knowledge.threads import Post

PAUSE = timedelta(hours=1)
MAX_LOOSE_POSTS = 50
_REPLY_WINDOW = 5000  # messages; an older conversation is closed, so that memory stays flat


class ExportedMessage(Struct):
    post: Post  # not numbered yet, with a draft for a body and the message's id as `source_id`
    answers: str | None = None  # the id of the message that it replies to


def messages_of(entry: PlainFile, heading: Record) -> Iterator[tuple[str, object]]:
    """An export's messages one by one, each with its place. Its other fields go into `heading` as they come."""
    for name, value in JsonStream(entry.text()).fields(streamed="messages"):
        if isinstance(value, Iterator):
            yield from ((f"{entry.place}, message {number}", record) for number, record in enumerate(value, 1))
        else:
            heading[name] = value


def numbered(messages: Iterable[ExportedMessage]) -> tuple[Post, ...]:
    numbers: dict[str | None, int] = {}
    posts = []
    for number, message in enumerate(messages, 1):
        reply_to = numbers.get(message.answers) if message.answers else None
        posts.append(replace(message.post, number=number, reply_to=reply_to))
        numbers[message.post.source_id] = number
    return drop_quotes(posts)


def conversations(messages: Iterable[ExportedMessage], pause: timedelta = PAUSE) -> Iterator[list[ExportedMessage]]:
    """A reply joins the message it answers, however late. Any other message joins the talk that is going on,
    unless that has paused or grown long, or the message brings an error from someone other than its asker.
    """
    by_message: dict[str | None, list[ExportedMessage]] = {}
    current: list[ExportedMessage] = []
    for message in messages:
        if message.answers and message.answers in by_message:
            current = by_message[message.answers]
        elif not current or _starts_another(message.post, current, pause):
            current = []
        current.append(message)
        by_message[message.post.source_id] = current
        if len(by_message) > _REPLY_WINDOW:
            oldest = next(iter(by_message.values()))
            for member in oldest:
                by_message.pop(member.post.source_id, None)
            current = [] if oldest is current else current
            yield oldest
    yield from {id(conversation): conversation for conversation in by_message.values()}.values()


def _starts_another(post: Post, current: list[ExportedMessage], pause: timedelta) -> bool:
    first, last = current[0].post, current[-1].post
    if len(current) >= MAX_LOOSE_POSTS or (
        post.created_at and last.created_at and post.created_at - last.created_at > pause
    ):
        return True
    return post.author_id != first.author_id and error_title(post.body) is not None
