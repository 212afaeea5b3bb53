"""A long text whole, over as many messages as it needs."""

import textwrap
from collections.abc import Iterator

from bot.replies.markdown import read_markdown
from bot.replies.model import Quote, Reply
from knowledge.markup.drafts import fenced
from knowledge.markup.fences import split_fences

# Well inside what `fit` leaves alone, even where escaping doubles the length.
_CHARACTERS, _LINES = 850, 25
_MOST_MESSAGES = 10


def in_full(text: str) -> list[Reply]:
    pages: list[str] = []
    for part in _parts(text):
        if pages and _fits(joined := f"{pages[-1]}\n{part}"):
            pages[-1] = joined
        else:
            pages.append(part)
    pages = [page for page in pages if page.strip()]
    return [
        Reply((Quote(read_markdown(page), shortened=number == _MOST_MESSAGES < len(pages)),))
        for number, page in enumerate(pages[:_MOST_MESSAGES], 1)
    ]


def _fits(text: str) -> bool:
    return len(text) <= _CHARACTERS and text.count("\n") < _LINES


def _parts(text: str) -> Iterator[str]:
    """Lines of prose, and blocks of code that each fit a message."""
    for piece in split_fences(text):
        rows = [
            part
            for row in piece.text.split("\n")
            for part in ([row] if _fits(row) else textwrap.wrap(row, _CHARACTERS, break_on_hyphens=False))
        ]
        if piece.language is None:
            yield from rows
            continue
        block: list[str] = []
        for row in rows:
            if block and not _fits("\n".join([*block, row])):
                yield fenced("\n".join(block))
                block = []
            block.append(row)
        yield fenced("\n".join(block))
