"""A picture's text, as it would have been pasted."""

from itertools import pairwise
from statistics import median

from bot.inputs.ocr.finding import LineFinder, TextBox
from bot.inputs.ocr.grid import find_grid, on_grid
from bot.inputs.ocr.picture import Pixels
from bot.inputs.ocr.recognising import INKED, Recogniser, Strip
from bot.inputs.ocr.repair import Row, repaired

_MOST_CHARACTERS = 8000  # about ten seconds
_THICKNESSES_A_CHARACTER = 1.25
_LARGER_FONT = 1.4
_WIDE_GAP = 1.5  # in thicknesses


class Reader:
    def __init__(self) -> None:
        self._finder, self._recogniser = LineFinder(), Recogniser()

    def text_of(self, picture: Pixels) -> str:
        picture, panes = self._finder.panes(picture)
        return "\n\n".join(text for pane in _within_budget(panes) if (text := self._pane_text(picture, pane)))

    def _pane_text(self, picture: Pixels, lines: list[TextBox]) -> str:
        usual = median(line.thickness for line in lines if 2 * _length(line) >= max(map(_length, lines)))
        strips = [
            self._recogniser.read(picture, line, line.thickness if line.thickness > _LARGER_FONT * usual else usual)
            for line in lines
        ]
        strips = [strip for strip in strips if any(letter != " " for letter, _ in strip.characters)]
        return repaired(_rows(strips, usual)) if strips else ""


def _length(line: TextBox) -> float:
    """In characters, roughly."""
    return (line.right - line.left) / line.thickness / _THICKNESSES_A_CHARACTER


def _within_budget(panes: list[list[TextBox]]) -> list[list[TextBox]]:
    """Of a crowded picture, the fullest pane comes first, and of a pane its end."""
    left: float = _MOST_CHARACTERS
    kept = []
    for pane in sorted(panes, key=lambda pane: -sum(map(_length, pane))):
        lines = []
        for line in reversed(pane):
            left -= _length(line) + 5
            if left > 0:
                lines.append(line)
        kept += [lines[::-1]] * bool(lines)
    return kept


def _off_grid(strip: Strip, thickness: float) -> str:
    """The network gives no space for a wide gap, as between the columns of a table."""
    text, before = "", strip.characters[0][1]
    for letter, column in strip.characters:
        blank = (strip.ink[int(before) - strip.left : int(column) - strip.left] < INKED).sum()
        is_apart = blank > _WIDE_GAP * thickness and letter != " " and not text.endswith(" ")
        text, before = text + " " * bool(is_apart) + letter, column
    return text.strip()


def _rows(strips: list[Strip], thickness: float) -> list[Row]:
    grid = find_grid(strips)
    pitch = grid.pitch if grid else thickness * _THICKNESSES_A_CHARACTER
    starts_and_texts, regular_starts = [], []
    for strip in strips:
        if grid and (placed := on_grid(strip, grid)):
            starts_and_texts.append((grid.middle(placed[0]), placed[1]))
            regular_starts.append(grid.middle(placed[0]))
        else:
            start = next(column for letter, column in strip.characters if letter != " ")
            starts_and_texts.append((start, _off_grid(strip, thickness)))
    margin = min(regular_starts or [start for start, _ in starts_and_texts])
    steps = [lower.line.middle - upper.line.middle for upper, lower in pairwise(strips)]
    spacing = min((step for step in steps if step > 1.8 * thickness), default=1)
    rows = []
    for strip, (start, text), step in zip(strips, starts_and_texts, [0, *steps], strict=True):
        rows += [Row("", False)] * (step > 1.6 * spacing)
        room = (strip.line.pane[1] - start) / pitch - len(text)
        rows.append(Row(" " * round((start - margin) / pitch) + text, grid is not None and room < 4))
    return rows
