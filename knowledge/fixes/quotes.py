"""The part of a post that holds the fix."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from knowledge.fixes.wording import read_wording

QUOTE_CHARS = 700
GAP = "…"
_READ_CHARS = 12_000
_EDIT_CHARS, _EDITS_READ = 2500, 6
# A link or a line of code is never cut, unless it alone is longer than any chat message.
_UNCUT_CHARS = 1500

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_UNBROKEN = r"``[^\n]{1,600}?``|`[^`\n]{1,600}`|\[[^\[\]\n]{0,200}\]\([^\s]{1,1200}\)"
_WORD = re.compile(rf"(?:{_UNBROKEN}|\S)+\s*")
_SENTENCE_END = re.compile(rf"{_UNBROKEN}|(?P<end>(?<!e\.g)(?<!i\.e)(?<!\d)[.!?] +(?=[^a-z\s])|\n\s*)")
_PLEASANTRY = re.compile(
    r"(?:hi|hello|hey|dear|best|cheers|thanks|thank you|(?:best |kind )?regards|welcome to (?:the|our) forums?)"
    r"(?:[ ,]+[@\w.-]+){0,2}[\s,.!:-]*|sorry for the (?:delay|late|slow)[\w ]{0,20}[.!]\s*",
    re.IGNORECASE,
)
# Not a heading: "## Solution" is where issue templates ask for a proposal.
_EDIT_LABEL = re.compile(
    r"\n[ *_\[(]{0,5}(?:(?:edit|update|upd|solution|solved|resolved|fixed|workaround)[ \d*_]{0,5}[:\])\n-]"
    r"|never ?mind\b|i (?:have )?(?:solved|fixed|figured) (?:it|this)\b)",
    re.IGNORECASE,
)
_RELEASE = re.compile(
    r"\b(?:merged|landed|backported)\b(?! into an existing| again| them)"
    r"|\b(?:is|was|been) (?:now )?(?:released|integrated)\b"
    r"|\b(?:fixed|resolved|included|available|shipped|released) (?:in|since|as of|with|on|by) "
    r"(?:the |version |release )?[`\[*]*(?:[a-z]+[ -])?"
    r"(?:v?\d+\.\d|r\d{4}|#\d|master|main\b|trunk|nightly|latest|next|https?://\S+/(?:pull|commit)/)",
    re.IGNORECASE,
)
_RELEASE_WORDS = (
    *("merged", "landed", "backported", "released", "integrated"),
    *("fixed ", "resolved ", "included ", "available ", "shipped "),
)
_NOT_YET = frozenset(
    {"not", "if", "when", "once", "until", "till", "before", "after", "wait", "waiting", "hope", "gets"}
    | {"could", "might", "may", "would", "who", "rather"}
)
_CUE_WORTH = {
    "shipped": 3, "advises": 2.5, "commands": 2.5, "remedy": 2.5, "found": 2.5, "edited": 2.5, "cured": 2,
    "harmless": 2, "should_cure": 2, "explains": 1.5, "own_fault": 1, "asks_if_cured": 1, "thanks": -1, "later": -1,
    "fails": -1, "asks_details": -1.5, "nudge": -2, "me_too": -1, "glad": -1,
}  # fmt: skip
_MARK_WORTH = {"_pull": 3, "_commit": 3, "_ref": 2, "_code": 1.5, "_link": 1, "_thread": 1, "?": -1}


class _Piece(NamedTuple):
    text: str  # with the space that follows it
    is_code: bool


def quote_of(body: str, limit: int = QUOTE_CHARS) -> str:
    """The sentences and code that say most about the fix, in their order, with "…" where some are left out."""
    body = body.strip()
    if len(body) <= limit:
        return body
    pieces = list(_pieces(body[:_READ_CHARS], limit))
    if len(body) > _READ_CHARS and len(pieces) > 1 and not pieces[-1].is_code:
        pieces.pop()  # it may end in half a link
    worth = _worth(pieces)
    kept: dict[int, str] = {}
    room = limit
    for position in sorted(range(len(pieces)), key=lambda position: -worth[position]):
        piece = pieces[position]
        if kept and worth[position] < 0:
            break
        beside_kept = position - 1 in kept or position + 1 in kept
        must_show = not kept or (piece.is_code and beside_kept and room > limit / 3)
        if must_show and piece.is_code and len(piece.text) > room:
            piece = _Piece(_first_lines(piece.text, room), True)
        if must_show or (len(piece.text) + 4 <= room and (beside_kept or worth[position] > 1)):
            kept[position] = piece.text
            room -= len(piece.text) + 4 * (not beside_kept)
    return _joined(pieces, kept, cut_short=len(body) > _READ_CHARS)


def answer_edited_in(question: str) -> str | None:
    """Of a question that holds its own answer, the answer: from where the asker says that they have one."""
    start = max(len(question) - _EDIT_CHARS, 0)
    for label in islice(_EDIT_LABEL.finditer(question, start), _EDITS_READ):
        in_code = question.count("```", 0, label.start()) % 2
        answer = question[label.start() :].strip()
        if not in_code and _holds_answer(answer, label[0].lower()):
            return answer
    return None


def news_of_release(body: str) -> str | None:
    """The first sentence that says that the fix is merged or released."""
    opening = body[:2000]
    if not any(map(opening.lower().__contains__, _RELEASE_WORDS)):  # far quicker than the pattern
        return None
    for piece in _pieces(opening, 300):
        sentence = piece.text.strip()
        news = None if piece.is_code or sentence.endswith("?") else _RELEASE.search(sentence)
        if news and _NOT_YET.isdisjoint(read_wording(sentence[: news.start()]).counts):
            return sentence
    return None


def _holds_answer(edit: str, label: str) -> bool:
    wording = read_wording(edit)
    said = wording.cues.keys()
    if wording.outcome < 0 or not said.isdisjoint(("nudge", "new_trouble")) or wording.words[-1] == "?":
        return False
    return wording.outcome > 0 or "own_fault" in said or any(word in label for word in ("sol", "workaround", "figured"))


def _pieces(body: str, limit: int) -> Iterator[_Piece]:
    start = 0
    for block in _FENCED.finditer(body):
        yield from _sentences(body[start : block.start()], limit)
        code = block[0].rstrip()
        closed = "\n" in code and code.rpartition("\n")[2].strip().startswith(block[1])
        yield _Piece(f"{code}\n" if closed else f"{code}\n{block[1]}\n", True)
        start = block.end()
    yield from _sentences(body[start:], limit)


def _sentences(prose: str, limit: int) -> Iterator[_Piece]:
    prose = prose.lstrip("\n")
    ends = [found.end() for found in _SENTENCE_END.finditer(prose) if found["end"]]
    for start, end in zip([0, *ends], [*ends, len(prose)], strict=True):
        sentence = prose[start:end]
        if len(sentence) > limit:
            yield from _parts(sentence, limit // 2)
        elif sentence.strip():
            yield _Piece(sentence, False)


def _parts(sentence: str, size: int) -> Iterator[_Piece]:
    part = ""
    for word in _WORD.findall(sentence):
        if part and len(part) + len(word) > size:
            yield _Piece(part, False)
            part = ""
        part += word if len(word) <= _UNCUT_CHARS else f"{word[:size]}{GAP} "
    if part:
        yield _Piece(part, False)


def _worth(pieces: list[_Piece]) -> list[float]:
    own = [1.5 if piece.is_code else _sentence_worth(piece.text) for piece in pieces]
    worth = []
    for position, piece in enumerate(pieces):
        before, after = own[position - 1] if position else 0, own[position + 1] if position + 1 < len(own) else 0
        # Code is worth as much as the words that bring it in, and those words make no sense without it.
        if piece.is_code:
            value = own[position] + before * 0.7
        elif piece.text.rstrip().endswith(":") or (after and pieces[position + 1].is_code):
            value = max(own[position], 0) + max(after, 0)
        else:
            value = own[position] + 0.3 * max(before, 0) + 0.15 * max(after, 0)
        worth.append(-1 if _is_pleasantry(piece) else value + 1 / (position + 2))
    return worth


def _sentence_worth(sentence: str) -> float:
    wording = read_wording(sentence)
    return min(
        sum(_CUE_WORTH.get(cue, 0) for cue in wording.cues)
        + sum(worth for mark, worth in _MARK_WORTH.items() if mark in wording.counts),
        6.0,
    )


def _is_pleasantry(piece: _Piece) -> bool:
    return len(piece.text) < 60 and _PLEASANTRY.fullmatch(piece.text) is not None


def _first_lines(block: str, room: int) -> str:
    opening, *lines, closing = block.rstrip("\n").split("\n")
    room -= len(opening) + len(closing) + 10
    kept: list[str] = []
    for line in lines:
        room -= len(line) + 1
        if kept and room < 0:
            break
        kept.append(line if len(line) <= _UNCUT_CHARS else line[:QUOTE_CHARS] + GAP)
    return "\n".join([opening, *kept, *[GAP] * (len(kept) < len(lines)), closing, ""])


def _joined(pieces: list[_Piece], kept: dict[int, str], cut_short: bool) -> str:
    quote, skipped = "", False
    for position, piece in enumerate(pieces):
        if position not in kept:
            skipped = skipped or not _is_pleasantry(piece)
            continue
        quote += f"{GAP} " * skipped
        if piece.is_code and quote and not quote.endswith("\n"):
            quote = quote.rstrip(" ") + "\n"
        quote, skipped = quote + kept[position], False
    return (quote + GAP * (skipped or cut_short)).strip()
