"""MIME to a Mail."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from knowledge.markup import to_draft
from knowledge.markup.drafts import clean_characters, fenced
from knowledge.sources.files.containers import CUT_OFF
from knowledge.sources.files.mail import trimming
from knowledge.sources.files.mail.archive_links import archive_link
from knowledge.sources.files.mail.model import Mail
from knowledge.sources.files.mail.subjects import plain_subject
from knowledge.sources.limits import MAX_ATTACHED_LOG, MAX_MIME_NESTING
from knowledge.sources.model import BadInputError
from knowledge.sources.records import digest, one_line
from knowledge.text.addresses import is_web_address
from knowledge.text.dates import parse_date
from knowledge.text.decoding import decode_text, well_formed

_UNTELLING_CHARSETS = (None, "us-ascii", "utf-8")
_MAX_HEADER = 20_000
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bqBQ]\?[^?]*\?=)*")
_STRAY_SEPARATOR = re.compile(rb"\A((?:.+\n){0,200}?)>?From (?!:).*\n")  # Thunderbird leaves one among the headers.
_CONTAINER = re.compile(rb"^content-type:\s{0,9}(?:multipart|message)/", re.I | re.MULTILINE)


def parse_mail(data: bytes, place: str, is_last: bool, base_url: str | None, file_name: str) -> Mail:
    """Raises BadInputError. Only the last mail of a file can have been cut off."""
    if len(_CONTAINER.findall(data)) > MAX_MIME_NESTING:
        raise BadInputError("nested too deeply", f"The mail has more than {MAX_MIME_NESTING} nested parts.")
    try:
        message = message_from_bytes(_STRAY_SEPARATOR.sub(rb"\1", data.replace(b"\r\n", b"\n")))
        body = _body(message)
    except (TypeError, ValueError, LookupError) as error:  # The email package lets these out.
        raise BadInputError("broken record", "The mail's MIME headers are malformed.") from error
    headers = {name.lower(): _header(value) for name, value in reversed(list(message.raw_items()))}
    if is_last and (b"\n\n" not in data.replace(b"\r", b"") or _lacks_its_end(message)):
        raise BadInputError("cut off", CUT_OFF)
    if "from" not in headers and "subject" not in headers:
        raise BadInputError("broken record", "The mail has neither a From nor a Subject header.")
    sent_at = None
    with suppress(ValueError, OverflowError, IndexError):
        sent_at = parsedate_to_datetime(headers.get("date", ""))
    ancestors = _ids(headers.get("references", ""))
    ancestors += [parent for parent in _ids(headers.get("in-reply-to", ""))[:1] if parent not in ancestors[-1:]]
    link = headers.get("archived-at", "").strip("<> ")
    mail = compose(
        body,
        subject=headers.get("subject", ""),
        sender=headers.get("from", ""),
        list_id=headers.get("list-id", ""),
        place=place,
    )
    mail.sent_at = parse_date(sent_at or headers.get("date"))
    mail.id = (_ids(headers.get("message-id", "")) or [digest(mail.id, str(mail.sent_at))])[0]
    mail.ancestors = tuple(ancestor for ancestor in ancestors if ancestor != mail.id)
    mail.url = link if is_web_address(link) and trimming.without_addresses(link) == link else None
    if base_url and not mail.url:
        message_id = next(iter(_MESSAGE_ID.findall(headers.get("message-id", ""))), "")
        mail.url = archive_link(base_url, message_id, mail.list_name, file_name)
    mail.from_bot = not mail.topic_url and headers.get("auto-submitted", "no").lower() != "no"
    return mail


def compose(text: str, *, subject: str, sender: str, list_id: str, place: str) -> Mail:
    """A mail from its readable parts. Its id is made from them, for want of a Message-ID."""
    text = clean_characters(text)
    forum = trimming.forum_post(text)
    topic_url = forum.topic_url if forum else None
    draft = to_draft(forum.text, "markdown", topic_url) if forum else to_draft(trimming.without_endings(text), "text")
    subject, is_reply = plain_subject(one_line(subject), list_id, topic_url)
    author, body = trimming.sender_name(one_line(sender)), trimming.without_addresses(draft.text)
    return Mail(
        id=digest(sender, subject, draft.text),
        place=place,
        subject=trimming.without_addresses(subject),
        body=body if forum else trimming.without_contact_details(body, author),
        author=author,
        is_reply=is_reply,
        list_name=one_line(list_id.rpartition("<")[2].strip("> ").replace("@", "."), 100),
        topic_url=topic_url,
        post_number=forum.number if forum else None,
        quoted_post=draft.quoted_post,
    )


def _lacks_its_end(message: Message) -> bool:
    return any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)


def _ids(header: str) -> list[str]:
    return [digest(found) for found in _MESSAGE_ID.findall(header) or header.split()[:1]]


def _header(raw: str) -> str:
    text = _decode(raw[:_MAX_HEADER].encode("utf-8", "surrogateescape"), None)
    return _ENCODED_WORDS.sub(_decode_words, " ".join(text.split()))


def _decode_words(words: re.Match[str]) -> str:
    try:
        parts = decode_header(words[0])
    except (HeaderParseError, ValueError):
        return words[0]
    return "".join(part if isinstance(part, str) else _decode(part, charset) for part, charset in parts)


def _decode(data: bytes, charset: str | None) -> str:
    """Valid UTF-8 beyond ASCII is UTF-8, whatever the header says: editors re-save files, and mailers lie."""
    with suppress(UnicodeDecodeError):
        if not data.isascii() or charset in _UNTELLING_CHARSETS:
            return data.decode()
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "ks_c_5601-1987": "cp949"}
    if charset not in _UNTELLING_CHARSETS:
        with suppress(LookupError, ValueError):
            return well_formed(data.decode(wider.get(str(charset), str(charset)), "replace"))
    return decode_text(data)


def _body(message: Message) -> str:
    words, logs = _parts(message)
    if not logs:
        return "\n\n".join(words)
    # Logs go after the trimming, which looks for the signature at the end.
    return "\n\n".join([trimming.without_endings(clean_characters("\n\n".join(words))), *logs])


def _parts(part: Message) -> tuple[list[str], list[str]]:
    """The mail's own text, and its attached logs as code blocks."""
    if part.is_multipart():
        parts = [child for child in part.get_payload() if isinstance(child, Message)]
        if part.get_content_subtype() == "alternative":
            parts.sort(key=lambda child: not _is_good_plain_text(child))
            return next((found for found in map(_parts, parts) if "".join(found[0]).strip()), ([], []))
        found = [_parts(child) for child in parts]
        return [text for words, _ in found for text in words], [log for _, logs in found for log in logs]
    kind, name = part.get_content_type(), _file_name(part)
    if name or part.get_content_disposition() == "attachment":
        is_log = kind in ("text/plain", "text/x-log") or name.endswith((".log", ".txt"))
        return [], [fenced(clean_characters(_text(part)[-MAX_ATTACHED_LOG:]))] if is_log else []
    if kind == "text/html":
        return [to_draft(_text(part), "html").text], []
    if kind != "text/plain":
        return [], []
    if str(part.get_param("format")).lower() == "flowed":
        return [_unflowed(_text(part), str(part.get_param("delsp")).lower() == "yes")], []
    return [_text(part)], []


def _file_name(part: Message) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return (part.get_filename() or "").lower()
    return ""


def _is_good_plain_text(part: Message) -> bool:
    """Some phones run the whole mail, quotes and all, into a line or two. Their HTML is sound."""
    return part.get_content_type() == "text/plain" and not re.search(r"-{4} ?(?:From:|To unsub)", _text(part))


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    return _decode(payload, part.get_content_charset()).replace("\r\n", "\n") if isinstance(payload, bytes) else ""


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, so a wrapped error becomes one line again."""
    pieces: list[str] = []
    open_marks = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        marks = line[: len(line) - len(content)]
        content = content.removeprefix(" ")
        if marks != open_marks or content == "-- ":
            pieces.append(f"\n{marks} " if marks else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        open_marks = marks if flows else None
    return "".join(pieces)[1:]
