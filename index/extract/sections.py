"""A section of the docs in the form that plain questions search: all of its text, under the headings above it."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from msgspec import Struct

from index.extract.terms import term_ids
from knowledge.text.terms import parts_of, terms_of
from knowledge.threads import Thread

_PIECE_CHARACTERS = 250  # with its headings, what the model reads
_MOST_PIECES = 32
_HEADING_COUNTS = 2
_EARLY_REPLIES, _MOST_CITED, _READ = 4, 6, 4000
_BREAK = re.compile(r"\n+|(?<=[.?!]) ")
_MARKUP = re.compile(r"\]\([^)\s]*\)|https?://\S+|```\w*|[\[`*|]")
_SECTION_LINK = re.compile(r"https?://[^\s#<>()]{1,300}#[\w.-]+")


class SectionRecord(Struct, frozen=True, kw_only=True, array_like=True):
    headings: tuple[str, ...]  # from the page's title down to its own
    term_ids: bytes
    pair_ids: bytes  # of neighbouring terms
    heading_ids: bytes
    has_code: bool
    starts: tuple[int, ...]  # of its pieces, in its text
    vectors: bytes = b""  # one for each piece
    vector_digests: tuple[bytes, ...] = ()


def words_of(text: str) -> list[str]:
    plain = _MARKUP.sub(" ", text)
    return terms_of(plain) + parts_of(plain)


def pairs_of(text: str) -> list[str]:
    return list(dict.fromkeys(map(" ".join, pairwise(terms_of(_MARKUP.sub(" ", text))))))


def section_of(thread: Thread) -> tuple[SectionRecord | None, tuple[str, ...]]:
    """With the pieces to embed. A chapter with no text of its own is known by the headings that its one post lists."""
    if not (thread.posts and (thread.headings or thread.kind == "page")):
        return None, ()
    headings, text = thread.headings or (thread.title,), thread.posts[-1].body
    above = ": ".join(headings)
    pieces = list(islice(_pieces(text), _MOST_PIECES))
    record = SectionRecord(
        headings=headings,
        term_ids=term_ids(words_of(above) * _HEADING_COUNTS + words_of(text)).tobytes(),
        pair_ids=term_ids(pairs_of(f"{above} {text}")).tobytes(),
        heading_ids=term_ids(sorted(set(words_of(headings[-1])))).tobytes(),
        has_code="```" in text,
        starts=tuple(start for start, _ in pieces),
    )
    return record, tuple(f"{above}. {piece}" for _, piece in pieces)


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start, piece = 0, ""
    for begin, end in pairwise([0, *(found.end() for found in _BREAK.finditer(text)), len(text)]):
        sentence = " ".join(_MARKUP.sub(" ", text[begin:end]).split())
        if piece and len(piece) + len(sentence) > _PIECE_CHARACTERS:
            yield start, piece
            start, piece = begin, ""
        piece = f"{piece} {sentence}".strip()
    yield start, piece


def citations_of(address: str) -> list[str]:
    """What stays the same across the versions and hosts of docs. A chapter may be shown on its folder's page."""
    page, _, anchor = address.lower().partition("#")
    names = re.sub(r"(?:/index)?\.\w{2,5}$", "", page.partition("?")[0]).rstrip("/").split("/")
    return [f"{name}#{re.sub(r'[^a-z0-9]', '', anchor)}" for name in names[:-3:-1]]


def cited_in(thread: Thread) -> tuple[str, ...]:
    """The sections that its first replies link."""
    replies = thread.posts[1 : 1 + _EARLY_REPLIES] if thread.kind == "thread" else ()
    links = (link for post in replies if "#" in post.body for link in _SECTION_LINK.findall(post.body[:_READ]))
    return tuple(dict.fromkeys(citations_of(link)[0] for link in links))[:_MOST_CITED]
