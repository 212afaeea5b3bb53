"""Cuts a post into the pieces that a quote keeps or drops whole: sentences, code, pasted logs and numbered steps."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_LONGEST_SENTENCE = 600
_LONGEST_STEP = 700

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_UNBROKEN = r"``[^\n]{1,600}?``|`[^`\n]{1,600}`|\[[^\[\]\n]{0,200}\]\([^\s]{1,1200}\)"
_WORD = re.compile(rf"(?:{_UNBROKEN}|\S)+\s*")
# Before a small letter, a line break is only the wrapping of a mail.
_SENTENCE_END = re.compile(
    rf"(?=[`\[.!?\n])(?:{_UNBROKEN}|(?P<end>[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!^\d\.)(?<!\.\.) +(?=[^a-z\s])"
    r"|(?<![a-z,])\n\s*|\n(?![a-z])\s*))",
    re.MULTILINE,
)
_STEP = re.compile(r"[ \t*]*(?:[Ss]tep )?\(?(\d{1,2})[.):]\s")
# In two halves: a search skips ahead only where every branch starts with a letter.
_PRINTED_WORDS = re.compile(
    "|".join(
        rf"{word}(?: [A-Z]+\d+|\[\w+\])?(?:: |\] | at \S+:\d)"
        for word in ("rror", "ERROR", "arning", "WARNING", "atal", "FATAL", "xception")
    )
    + r"|Traceback \(most|undefined reference to"
)
_PRINTED_LINE = re.compile(
    r"\n(?:#\d+ +0x|\s*File \".*line \d|\[ *\d+%\]|make(?:\[\d+\])?: |\W?\d{4}-\w+-\d\d[ T]\d|\s+at [\w.$]+\("
    r"|-- [A-Z]\w+ .*\w|\S*/[\w.+-]+: \S|CMake (?:Error|Warning)|Call Stack \(|\[(?:New )?(?:LWP|Thread) "
    r"|Program (?:terminated|received) )"
)
_PERSONAL = re.compile(r"\b(?:I|[Yy]our?|[Ww]e|[Mm]y|[Tt]ry|[Pp]lease)\b|`[^`']+`")
_LOG_LINES = 4
_PATCH = re.compile(r"^(?:@@ |\+\+\+ |diff -)", re.MULTILINE)

Kind = Literal["sentence", "code", "log", "steps"]


class Piece(NamedTuple):
    text: str  # with the space that follows it
    kind: Kind
    start: int  # in the post

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip())


def pieces_of(body: str, longest_steps: int = 1000) -> list[Piece]:
    pieces: list[Piece] = []
    start = 0
    for block in _FENCED.finditer(body) if "```" in body or "~~~" in body else ():
        pieces += _sentences(body[start : block.start()], start)
        code = block[0].rstrip()
        closed = "\n" in code and code.rpartition("\n")[2].strip().startswith(block[1])
        is_log = _printed_from(code[:2000]) is not None and not _PATCH.search(code, 0, 2000)
        text = f"{code}\n" if closed else f"{code}\n{block[1]}\n"
        pieces.append(Piece(text, "log" if is_log else "code", block.start()))
        start = block.end()
    pieces += _sentences(body[start:], start)
    pieces = _with_logs_whole(pieces)
    return list(_with_steps_joined(pieces, longest_steps))


def _printed_from(text: str) -> int | None:
    """Where it first reads as a program's output."""
    words, line = _PRINTED_WORDS.search(text), _PRINTED_LINE.search(f"\n{text}")
    return min(found.start() for found in (words, line) if found) if words or line else None


def _sentences(text: str, offset: int) -> Iterator[Piece]:
    prose = text.lstrip("\n")
    offset += len(text) - len(prose)
    ends = [found.end() for found in _SENTENCE_END.finditer(prose) if found["end"]]
    for start, end in zip([0, *ends], [*ends, len(prose)], strict=True):
        sentence = prose[start:end]
        if not sentence.strip():
            continue
        # Words that lead up to an error make it part of a person's sentence.
        printed = _printed_from(sentence[:1000])
        if printed is not None and sentence.count(" ", 0, printed) < 4:
            yield Piece(sentence, "log", offset + start)
        elif len(sentence) > _LONGEST_SENTENCE:
            yield from _parts(sentence, offset + start)
        else:
            yield Piece(sentence, "sentence", offset + start)


def _with_logs_whole(pieces: list[Piece]) -> list[Piece]:
    """A log that was pasted with no fence also has lines that read as sentences. None of them speaks to anybody."""
    start = 0
    for end, piece in enumerate(pieces, 1):
        if piece.kind == "code" or "\n\n" in piece.text or end == len(pieces):
            paragraph = pieces[start:end]
            is_printed = any(
                one.kind == "log" and not one.text.lstrip().startswith(("```", "~~~")) for one in paragraph
            )
            if is_printed and len(paragraph) >= _LOG_LINES:
                first = next(place for place, one in enumerate(paragraph) if one.kind == "log")
                for place, one in enumerate(paragraph):
                    is_lead_in = place == 0 and first == 1
                    if one.kind == "sentence" and not is_lead_in and not _PERSONAL.search(one.text):
                        pieces[start + place] = one._replace(kind="log")
            start = end
    return pieces


def _parts(sentence: str, start: int) -> Iterator[Piece]:
    part, start = "", start + len(sentence) - len(sentence.lstrip())
    for word in _WORD.findall(sentence):
        if part and len(part) + len(word) > _LONGEST_SENTENCE // 2:
            yield Piece(part, "sentence", start)
            part, start = "", start + len(part)
        part += word
    yield Piece(part, "sentence", start)


def _with_steps_joined(pieces: list[Piece], longest: int) -> Iterator[Piece]:
    place = 0
    while place < len(pieces):
        ends = _step_ends(pieces, place)
        if len(ends) < 2:
            yield pieces[place]
            place += 1
            continue
        # Of a list that is too long, the first steps are kept, and each of them whole.
        lists = ["".join(piece.text for piece in pieces[place:end]) for end in ends]
        kept = max(sum(len(steps) <= longest for steps in lists), 1)
        yield Piece(lists[kept - 1], "steps", pieces[place].start)
        if kept < len(ends):
            yield Piece(lists[-1][len(lists[kept - 1]) :], "log", pieces[ends[kept - 1]].start)
        place = ends[-1]


def _step_ends(pieces: list[Piece], first: int) -> list[int]:
    """Where each step ends, of a numbered list that starts at `first`."""
    opening = _STEP.match(pieces[first].text)
    if not opening or int(opening[1]) > 1:
        return []
    starts, since = [first], 0
    for place in range(first + 1, len(pieces)):
        since += len(pieces[place - 1].text)
        if since > _LONGEST_STEP:
            break
        if pieces[place - 1].text.rstrip(" \t").endswith("\n") and _STEP.match(pieces[place].text):
            starts.append(place)
            since = 0
    end = starts[-1] + 1
    while end < len(pieces) and (pieces[end].kind == "code" or _runs_on(pieces[end - 1])):
        end += 1
    return [*starts[1:], end]


def _runs_on(piece: Piece) -> bool:
    return piece.kind == "sentence" and ("\n\n" not in piece.text or piece.text.rstrip().endswith(":"))
