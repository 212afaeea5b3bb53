"""Reads a post's light Markdown: fences, backticks and links. All else, `*` and `<` included, is literal.

A CommonMark parser would take `__cxa_throw` for emphasis and `<int>` for a tag.
"""

import re
import textwrap
from collections.abc import Iterator

from bot.replies.model import Code, Line, Link, Mono, Span, Text, link, printable
from knowledge.text.sites import host_and_path

_FENCE = re.compile(r"[ \t]*+(`{3,}+|~{3,}+)([^`]*+)")
_URL = r"https?://(?:[^\s<>()`]|\([^\s<>()`]{0,200}+\)){1,2000}+"
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>.{1,500}?)(?<!`)(?P=ticks)(?!`)"
    rf"|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{{0,100}}+\]){{0,300}}+)\]\((?P<target>{_URL})\)"
    r"|<(?P<bracketed>https?://[^\s<>]{1,2000}+)>"
    rf"|(?P<bare>{_URL})"
)
_LOOKS_LIKE_ADDRESS = re.compile(r"://|^www\.|\w\.(?:[a-z]{2,}/|(?:com|org|net|io|dev)\b)", re.IGNORECASE)


def read_markdown(text: str) -> tuple[Line | Code, ...]:
    blocks: list[Line | Code] = []
    rows = iter(printable(text).strip("\n").split("\n"))
    for row in rows:
        if fence := _FENCE.fullmatch(row):
            if code := _code_until(fence[1], rows):
                blocks.append(Code(code))
        elif row.strip():
            blocks.append(Line(read_spans(row.rstrip())))
        elif blocks and isinstance(blocks[-1], Line) and blocks[-1].spans:
            blocks.append(Line(()))
    # A code block sets itself apart, and a phone has few lines.
    following = [*blocks[1:], Code("")]
    return tuple(
        block for block, after in zip(blocks, following, strict=False) if block != Line(()) or isinstance(after, Line)
    )


def _code_until(fence: str, rows: Iterator[str]) -> str:
    code = []
    for row in rows:
        if row.strip().startswith(fence) and not row.strip().strip(fence[0]):
            break
        code.append(row.rstrip())
    return textwrap.dedent("\n".join(code)).strip("\n")


def read_spans(row: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    position = 0
    for found in _INLINE.finditer(row):
        spans.append(Text(row[position : found.start()]))
        position = found.end()
        if found["code"]:
            spans.append(Mono(found["code"].strip()))
        elif found["target"]:
            spans.append(_labelled(found["label"].replace("`", "").strip(), found["target"]))
        else:
            url = found["bracketed"] or found["bare"].rstrip(".,;:!?'\"*]")
            position -= len(found["bare"] or url) - len(url)
            spans.append(link(url, url))
    spans.append(Text(row[position:]))
    return tuple(span for span in spans if span.text)


def _labelled(label: str, url: str) -> Link | Text:
    """A link shows its real host, and its label must not pass for another address."""
    if not label or _LOOKS_LIKE_ADDRESS.search(label):
        return link(url, url)
    return link(f"{label} ({host_and_path(url)[0]})", url)
