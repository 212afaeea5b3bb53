"""Which format a file is in, told from its content."""

import html
import re

from msgspec.structs import replace

from knowledge.markup.drafts import clean_characters
from knowledge.sources.files import texts
from knowledge.sources.files.containers import Items, PlainFile
from knowledge.sources.files.discord_export import DiscordExport
from knowledge.sources.files.discourse_backup import read_backup
from knowledge.sources.files.element_export import ElementExport
from knowledge.sources.files.foreign import refuse_foreign
from knowledge.sources.files.json_records import read_json
from knowledge.sources.files.json_stream import is_json_lines
from knowledge.sources.files.slack_export import SlackExport
from knowledge.sources.files.stack_exchange import StackExchangeDump
from knowledge.sources.gathering import Gatherers
from knowledge.sources.limits import MAX_RECORD_SIZE, MAX_TEXT_SIZE, MEGABYTE
from knowledge.sources.model import BadInputError, Skipped
from knowledge.sources.pages.names import PageFormat, format_of
from knowledge.sources.pages.tutorials import is_gallery_script
from knowledge.sources.records import guarded, one_line
from knowledge.text.decoding import HEAD_SIZE, decode_text

# What exports and mail programs keep beside the data.
_BOOKKEEPING = re.compile(
    r"(?:integration_logs|canvases|file_conversations|huddle_transcripts|lists|content_flags|stream_index)\.json"
    r"|meta\.json|dovecot[.-].*|maildirfolder|maildirsize|subscriptions|courierimap.*|.*\.msf"
)
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|ico|mp[34]|mov|webm|pdf|woff2?|ttf|css)$", re.I)
_PROGRAM_FILE = re.compile(
    r"\.(?:pyc?|[cm]?[jt]sx?|[ch](?:c|h|pp|xx)?|rs|go|java|rb|sh|bat|ps1|cmake|ya?ml|toml|ini|cfg|lock|scss|map|inv|inc|pot?)$"
    r"|^(?:Makefile|Dockerfile|CMakeLists\.txt|requirements[\w-]*\.txt|package(?:-lock)?\.json|.*\.rst\.txt)$"
)
_DATA_NAME = re.compile(r"\.(?:jsonl?|ndjson|xml|mbox|eml|zip|tar|t?gz|bz2|xz)$", re.I)
_MAIL_HEADERS = {"from", "subject", "date", "message-id", "received", "return-path", "delivered-to"}
_OTHER_TABLES = {"badges", "comments", "posthistory", "tags", "votes"}

_JSON = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:[{\[\]"]|$)')
_DISCORD = re.compile(r'\{\s*"(?:guild|channel)"\s*:\s*\{')
_MESSAGES = re.compile(r'\{(?:\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*+"|null)\s*,)*+\s*"messages"\s*:\s*\[')
_POSTGRESQL = re.compile(r"(?:--\n)?-- PostgreSQL database dump|(?:(?:--|SET ).*\n|\n)*+COPY \S+ \(.*\) FROM stdin;")
_DISCOURSE_PAGE = re.compile(r"""<[^<>]{0,300}(?:content=["']Discourse \d|id=["']?main-outlet\b|\bcrawler-post\b)""")
_HTML = re.compile(r"<(?:!doctype html|html|head|body|title|h1)\b", re.I)
_XML_ROOT = re.compile(r"<([A-Za-z][\w.-]*)")
_HEADERS = re.compile(r"(?:From(?: .*)?\n)?(?:[A-Za-z][\w-]*:.*\n(?:(?:[ \t]|>From ).*\n)*)+")
_LIST_PAGE = re.compile(r"^Posted to \S+ by .{0,200}<[^<>\n]+> on ", re.MULTILINE)
_MARKDOWN_START = re.compile(r"#{1,2} \S|---\n\w+:")


def read_entry(entry: PlainFile, gatherers: Gatherers) -> Items:
    """Formats whose threads span files yield nothing here, and leave their records with `gatherers`."""
    if not entry.named and _BOOKKEEPING.fullmatch(entry.name):
        return
    try:
        for item in _reader(entry, gatherers):
            yield _marked_if_foreign(item, entry) if isinstance(item, Skipped) else item
    except BadInputError as error:
        yield _marked_if_foreign(error.at(entry.place), entry)


def _marked_if_foreign(skipped: Skipped, entry: PlainFile) -> Skipped:
    """An empty or HTML file under a data file's name is a failed download, and is named by itself."""
    is_foreign = skipped.reason in ("unknown format", "note without an error") or (
        skipped.reason in ("empty", "web page") and not _DATA_NAME.search(entry.name)
    )
    return replace(skipped, foreign=is_foreign and not entry.named)


def _reader(entry: PlainFile, gatherers: Gatherers) -> Items:
    head = entry.head
    if not entry.named and _ATTACHMENT.search(entry.name):
        return iter([Skipped(place=entry.place, reason="attachment", broken=False)])
    if entry.name.lower().endswith(".py") and is_gallery_script(head):
        return _page(_whole_text(entry), "gallery", entry, gatherers)
    if not entry.named and _PROGRAM_FILE.search(entry.name):
        if len(entry.start) < HEAD_SIZE:
            _page(_whole_text(entry), None, entry, gatherers)
        return iter([Skipped(place=entry.place, reason="source code or settings", broken=False)])
    if not head and len(entry.start) < HEAD_SIZE:
        raise BadInputError("empty", "The file is empty. If it is a download or an export, make it again.")
    if (format := format_of(entry.name)) == "notebook":  # Its pictures make it far larger than its text.
        return _page(entry.text().read(MAX_RECORD_SIZE), format, entry, gatherers)
    if format == "rst" or (format == "html" and head.startswith("<")):
        return _page(_whole_text(entry), format, entry, gatherers)
    if _DISCORD.match(head):
        return gatherers.get(DiscordExport).read(entry)
    if _MESSAGES.match(head) and re.search(r'"(?:room_name|origin_server_ts)"\s*:', head):
        return gatherers.get(ElementExport).read(entry)
    if _MESSAGES.match(head) and re.search(r'"(?:channel_id|slackdump_thread_replies)"\s*:', head):
        return gatherers.get(SlackExport).read_dump(entry)
    if _POSTGRESQL.match(head):
        return read_backup(entry, gatherers.options.base_url)
    if head.startswith(("From: <Saved by Blink>", "From: <Saved by WebKit>")):
        return _page(_page_in_mhtml(_whole_text(entry)), "html", entry, gatherers)
    if _JSON.match(head) or not head:
        return read_json(entry, gatherers)
    if head.startswith("<") and (found := _markup(entry, gatherers)):
        return found
    if _is_mail(head):
        return _mails(entry, gatherers)
    if is_json_lines(head) and re.search(r'"(?:posts|post_stream)"\s*:', head):  # Its first line is broken.
        return read_json(entry, gatherers)
    if len(re.findall(r"[\x00-\x07\x0e-\x1a]", head[:4000])) > 8:
        refuse_foreign(head[:5], "")
        raise BadInputError("unknown format", "It is a binary file, of no kind that seenit reads.")
    return _text(entry, gatherers)


def _markup(entry: PlainFile, gatherers: Gatherers) -> Items | None:
    head = entry.head
    if "<!ENTITY" in head:
        raise BadInputError("XML entities", "It declares XML entities, which no real dump does.")
    root = found[1].lower() if (found := _XML_ROOT.search(head)) else ""
    if root in ("posts", "postlinks", "users"):
        return gatherers.get(StackExchangeDump).read(entry, root)
    if root in _OTHER_TABLES:
        return iter([Skipped(place=entry.place, reason="table with no threads", broken=False)])
    if _is_markdown(entry):
        return None
    if _HTML.search(head, 0, 2000):
        if _DISCOURSE_PAGE.search(head) and not _DATA_NAME.search(entry.name):  # as wget names them
            return _page(_whole_text(entry), "html", entry, gatherers)
        refuse_foreign(head, "")
        title = re.search(r"<(?:title|h1)[^<>]*>([^<]+)", head, re.I)
        named = f' ("{one_line(html.unescape(title[1]), 100)}")' if title else ""
        detail = f"It is a web page{named}, not data. The download probably met an error or a login page."
        raise BadInputError("web page", detail)
    if head.startswith("<?xml") or re.match(r"<[\w.:-]+[^<>]*>\s*<", head):
        raise BadInputError("unknown format", f"It is XML with <{root[:40]}> at the top, not a Stack Exchange dump.")
    return None  # such as "<stdin>:1: error: ..."


def _is_mail(head: str) -> bool:
    if not (headers := _HEADERS.match(head)):
        return False
    names = set(re.findall(r"^([\w-]+):", headers[0].lower(), re.MULTILINE))
    return len(names & _MAIL_HEADERS) >= (1 if head.startswith("From ") else 2)


def _is_markdown(entry: PlainFile) -> bool:
    return format_of(entry.name) == "markdown" or (
        _MARKDOWN_START.match(entry.head) is not None and "\n```" in entry.head
    )


def _mails(entry: PlainFile, gatherers: Gatherers, page: str | None = None) -> Items:
    from knowledge.sources.files.mail.files import mails_in, mails_on_page
    from knowledge.sources.files.mail.threading import MailFiles

    for mail in mails_in(entry, gatherers.options.base_url) if page is None else mails_on_page(page, entry.place):
        if isinstance(mail, Skipped):
            yield mail
        else:
            gatherers.get(MailFiles).add(mail)


def _page(text: str, format: PageFormat | None, entry: PlainFile, gatherers: Gatherers) -> Items:
    from knowledge.sources.files.discourse_pages import SavedPages
    from knowledge.sources.files.page_files import PageFiles

    if format == "html" and _DISCOURSE_PAGE.search(text):
        return filter(None, [guarded(entry.place, gatherers.get(SavedPages).add, text, entry.place)])
    if format == "html":
        refuse_foreign(text.lstrip(), "")
    gatherers.get(PageFiles).add(entry, text, format)
    return iter(())


def _page_in_mhtml(text: str) -> str:
    """A browser's "single file" is laid out as a mail, whose first HTML part is the page."""
    from email import message_from_string

    pages = (part for part in message_from_string(text.lstrip()).walk() if part.get_content_type() == "text/html")
    data = next((part.get_payload(decode=True) for part in pages), None)
    return decode_text(data) if isinstance(data, bytes) else ""


def _whole_text(entry: PlainFile) -> str:
    text = entry.text().read(MAX_TEXT_SIZE + 1)
    if len(text) > MAX_TEXT_SIZE:
        detail = f"It is plain text of more than {MAX_TEXT_SIZE // MEGABYTE} MB. Keep the part around the error."
        raise BadInputError("too large", detail)
    return clean_characters(text)


def _text(entry: PlainFile, gatherers: Gatherers) -> Items:
    if not (texts.is_topic_list(entry.head) or _is_markdown(entry)):
        refuse_foreign(entry.head, entry.name)
    text = _whole_text(entry)
    if _LIST_PAGE.search(text, 0, 2000):
        yield from _mails(entry, gatherers, text)
    elif texts.is_topic_list(text[:HEAD_SIZE]):
        yield from texts.listed_topics(text, entry.place)
    elif _is_markdown(entry):
        yield from _page(text, "markdown", entry, gatherers)
    elif _DATA_NAME.search(entry.name):  # A server's "error: not found" is no one's question.
        detail = f'It holds plain text in place of data: "{one_line(text, 100)}". If it is a download, make it again.'
        raise BadInputError("error reply", detail)
    else:
        yield from _page(text, None, entry, gatherers)
        yield guarded(entry.place, texts.lone_post, text, entry.place)
