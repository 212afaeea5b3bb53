"""The part of a section that answers a question in plain words."""

import re
from collections.abc import Iterator

from index.results import ScoredFix
from index.retrieval.retriever import Retrieved
from knowledge.fixes import Resolution
from knowledge.fixes.spans import fix_at

_QUOTED_SECTIONS = 6
_WHOLE, _PART = 1100, 900
_BLOCK = re.compile(r"^```.*?^```[ \t]*$|\S[^\n]*", re.MULTILINE | re.DOTALL)


def section_fixes(found: Retrieved) -> Iterator[ScoredFix]:
    """Beside an error, a section that its words found is only worth a link."""
    for key, section in list(found.sections.items())[: 0 if found.question.errors else _QUOTED_SECTIONS]:
        record, thread = found.by_key[key], found.view.thread(key)
        if fix := record.fix:
            post = thread.post(fix.post_number) if thread else None
            if thread and post and record.section and len(post.body) > _WHOLE:
                span = _around(post.body, record.section.starts[section.piece])
                fix = fix_at(thread, post, *span, Resolution(fix=fix, solved=1.0, passages=(fix,)))
            yield ScoredFix.of(fix, section.confidence)


def _around(text: str, place: int) -> tuple[int, int]:
    """Whole lines and blocks of code from that place on, after the words that lead up to them."""
    blocks = [block.span() for block in _BLOCK.finditer(text)] or [(0, 0)]
    first = last = next((at for at, (_, end) in enumerate(blocks) if end > place), 0)

    def fits(first: int, last: int) -> bool:
        return first >= 0 and last < len(blocks) and blocks[last][1] - blocks[first][0] <= _PART

    if not fits(first, last):  # One long block: it is shown from its lead-in, or else from the line of that place.
        start = blocks[max(first - 1, 0)][0]
        start = start if place - start < _PART / 2 else max(text.rfind("\n", 0, place + 1) + 1, place - _PART // 2)
        end = min(start + _PART, blocks[last][1])
        breaks = (text.rfind(mark, start + _PART // 2, end) for mark in "\n ")
        return start, end if end == blocks[last][1] else next((at for at in breaks if at > 0), end)
    first -= fits(first - 1, last) and (
        text.startswith("```", blocks[first][0]) or text[blocks[first - 1][1] - 1] == ":"
    )
    while fits(first, last + 1):
        last += 1
    if last + 1 < len(blocks) and text[blocks[last][1] - 1] == ":":  # What it announces is the point.
        if (end := text.rfind("\n", blocks[last + 1][0] + 40, blocks[first][0] + _WHOLE)) > 0:
            return blocks[first][0], min(end, blocks[last + 1][1])
        last -= last > first
    while fits(first - 1, last):
        first -= 1
    return blocks[first][0], blocks[last][1]
