"""A reply is a small tree of literal text. Nothing in it is markup: a front end escapes every string that it draws."""

import re
from typing import Literal

from msgspec import Struct

from knowledge.text.addresses import is_web_address
from knowledge.text.decoding import well_formed

MAX_URL_LENGTH = 512
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Text(Struct, frozen=True):
    text: str
    strong: bool = False


class Mono(Struct, frozen=True):
    """Inline code."""

    text: str


class Link(Struct, frozen=True):
    text: str  # equal to `url` for a bare address
    url: str  # always http or https
    strong: bool = False


Span = Text | Mono | Link


class Line(Struct, frozen=True):
    """Holds no line break. In a quote, one with no spans is a blank line."""

    spans: tuple[Span, ...]
    style: Literal["body", "item", "small"] = "body"

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Code(Struct, frozen=True):
    text: str


class Quote(Struct, frozen=True):
    """Somebody's own words. Draw its `parts`."""

    blocks: tuple[Line | Code, ...]
    url: str | None = None  # of the whole post
    shortened: bool = False

    @property
    def parts(self) -> tuple[Line | Code, ...]:
        if not self.shortened:
            return self.blocks
        rest = link("read the whole post", self.url)
        return (*self.blocks, line("(shortened: ", rest, ")") if isinstance(rest, Link) else line("(shortened)"))


Block = Line | Code | Quote


class Reply(Struct, frozen=True):
    blocks: tuple[Block, ...]
    new_topic: Link | None = None  # opens a forum topic with the error filled in; a button where there are buttons


def printable(text: str) -> str:
    """Without the characters that move a cursor or turn the writing round."""
    return _CONTROL.sub("", well_formed(text))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def one_line(text: str, length: int) -> str:
    return clip(" ".join(printable(text[: length * 8].replace("\r", " ")).split()), length)


def link(label: str, url: str | None, *, strong: bool = False) -> Link | Text:
    """Plain text where there is no address that may be made live."""
    if url and len(url) <= MAX_URL_LENGTH and is_web_address(url) and url == printable(url):
        return Link(label, url, strong)
    return Text(label, strong)


def line(*spans: Span | str, style: Literal["body", "item", "small"] = "body") -> Line:
    return Line(tuple(Text(span) if isinstance(span, str) else span for span in spans if span), style)


def notice(*spans: Span | str) -> Reply:
    """A reply of one line."""
    return Reply((line(*spans),))
