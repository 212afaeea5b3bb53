"""The parts of a pasted log that a page shows: the cause with the lines around it, and any other causes."""

from collections.abc import Sequence
from typing import NamedTuple

from knowledge.errors import FoundError, clean_text
from knowledge.text.secrets import mask_secrets

_CONTEXT = 2
_ERRORS_SHOWN = 4
_LONGEST_LINE = 600
_LONGEST_FOLD = 400
_LONGEST_WRAP = 12


class LogLine(NamedTuple):
    number: int
    text: str
    mark: str  # "cause" for the first error, "error" for the others, or ""


class Stretch(NamedTuple):
    lines: list[LogLine]  # empty where there are too many to send
    length: int
    folded: bool


def log_stretches(text: str, errors: Sequence[FoundError]) -> list[Stretch]:
    """The whole log in order, with secrets masked, and folded where it is far from an error."""
    lines = mask_secrets(text.rstrip()).split("\n")
    shown = {error.line: error for error in reversed(errors[:_ERRORS_SHOWN]) if error.line <= len(lines)}

    cause = _lines_of(errors[0], lines) if errors and errors[0].line in shown else range(0)

    def line(number: int) -> LogLine:
        error = shown.get(number)
        whole = lines[number - 1].rstrip("\r")
        # In a log that was flattened onto one line, the start of the line would not hold the error.
        if error and len(whole) > _LONGEST_LINE:
            whole = f"… {error.text}"
        elif error and "\r" in whole:  # nor would the last state of a line that was redrawn
            whole = error.text
        shortened = clean_text(whole[:_LONGEST_LINE]) + ("…" if len(whole) > _LONGEST_LINE else "")
        return LogLine(number, shortened, "cause" if number in cause else "error" if error else "")

    def stretch(first: int, last: int, folded: bool) -> Stretch:
        length = last - first + 1
        sent = not folded or length <= _LONGEST_FOLD
        return Stretch([line(number) for number in range(first, last + 1)] if sent else [], length, folded)

    # Kept short, since the fix comes below it.
    context = {number: 0 for number, error in shown.items() if error.role == "cause"}
    context |= dict.fromkeys(cause, _CONTEXT)
    stretches, done = [], 0
    for first, last in _around(context, len(lines)):
        if first > done + 1:
            stretches.append(stretch(done + 1, first - 1, True))
        stretches.append(stretch(first, last, False))
        done = last
    if stretches and done < len(lines):
        stretches.append(stretch(done + 1, len(lines), True))
    return stretches


def _lines_of(error: FoundError, lines: list[str]) -> range:
    """The error's line, and those that it was wrapped onto: the ones that its text goes on with."""
    text = "".join(error.text.split())
    last = error.line
    pieces = ["".join(clean_text(line[:_LONGEST_LINE]).split()) for line in lines[last - 1 : last + _LONGEST_WRAP]]
    read = next((size for size in range(min(len(text), len(pieces[0])), 0, -1) if pieces[0].endswith(text[:size])), 0)
    for number, piece in enumerate(pieces[1:], last + 1):
        if not piece:  # CMake sets a path apart with blank lines
            continue
        rest = text[read:] if read else ""
        # A tool may put a prefix of its own before each line.
        size = next((size for size in range(min(len(rest), len(piece)), 0, -1) if piece.endswith(rest[:size])), 0)
        if not rest or not (piece.startswith(rest) or 2 * size > len(piece)):
            break
        read, last = read + (size or len(rest)), number
    return range(error.line, last + 1)


def _around(context: dict[int, int], length: int) -> list[tuple[int, int]]:
    """Ranges of lines to show. A gap of one or two lines is not worth folding."""
    ranges: list[tuple[int, int]] = []
    for first, last in sorted((number - lines, number + lines) for number, lines in context.items()):
        if ranges and first <= ranges[-1][1] + 3:
            first, end = ranges.pop()
            last = max(last, end)
        ranges.append((1 if first <= 3 else first, length if last >= length - 2 else last))
    return ranges
