"""Where the lines of text are."""

from dataclasses import dataclass

import cv2
import numpy as np

from bot.inputs.ocr.models import Network
from bot.inputs.ocr.picture import Pixels

_MOST_PIXELS = 1_200_000  # that the detector looks at
_LONGEST_SIDE = 4000
_STRIDE = 32
_IS_TEXT = 0.3
_LEAST_TILT_DEGREES = 0.4
_EDGE_CONTRAST = 6
_SAME_EDGE = 4  # in thicknesses: a frame has two sides, and a photograph is never quite straight


@dataclass
class TextBox:
    left: int
    right: int
    middle: float
    thickness: float  # of the detector's mark, which is about half the height of the letters
    pane: tuple[int, int] = (0, 0)  # the vertical edges to its left and right


class LineFinder:
    def __init__(self) -> None:
        self._network = Network("det")

    def panes(self, picture: Pixels) -> tuple[Pixels, list[list[TextBox]]]:
        """The picture, straightened, and each pane's lines from top to bottom."""
        marks, tilt = self._marks(picture)
        if abs(tilt) > _LEAST_TILT_DEGREES:
            picture = _turned(picture, tilt)
            marks, _ = self._marks(picture)
        for mark in marks:
            mark.pane = _edges_around(mark, picture)
        panes: list[list[TextBox]] = []
        for mark in sorted(marks, key=lambda mark: mark.pane):
            if panes and mark.pane[0] - panes[-1][-1].pane[0] < _SAME_EDGE * mark.thickness:
                panes[-1].append(mark)
            else:
                panes.append([mark])
        return picture, list(map(_lines, panes))

    def _marks(self, picture: Pixels) -> tuple[list[TextBox], float]:
        height, width = picture.shape[:2]
        scale = min(1, (_MOST_PIXELS / (height * width)) ** 0.5, _LONGEST_SIDE / max(height, width))
        small = cv2.resize(
            picture, (max(1, int(width * scale)), max(1, int(height * scale))), None, 0, 0, cv2.INTER_AREA
        )
        below, beside = (-side % _STRIDE for side in small.shape[:2])
        padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        is_text = (self._network.run(padded)[0] > _IS_TEXT).astype(np.uint8)
        marks, tilts = [], []
        for outline in cv2.findContours(is_text, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            if across < 3 or down < 2:
                continue
            ys, xs = np.nonzero(is_text[y : y + down, x : x + across])
            thickness = len(ys) / across
            if across > 15 * thickness:
                tilts.append(np.degrees(np.arctan(np.polyfit(xs, ys, 1)[0])))
            left, right = int(x / scale), min(width, int((x + across) / scale))
            if left < right and (middle := (y + float(ys.mean()) + 0.5) / scale) < height:
                marks.append(TextBox(left, right, middle, thickness / scale))
        return marks, float(np.median(tilts)) if tilts else 0


def _turned(picture: Pixels, degrees: float) -> Pixels:
    height, width = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    turned: Pixels = cv2.warpAffine(picture, turn, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return turned


def _edges_around(mark: TextBox, picture: Pixels) -> tuple[int, int]:
    """An edge is a change of colour that runs on unbroken, far above or below the line."""
    middle, reach = int(mark.middle), int(mark.thickness * 7) + 1
    height, width = picture.shape[:2]
    is_edge = np.zeros(width, bool)
    for top in {max(0, min(start, height - reach)) for start in (middle - reach, middle)}:
        band = picture[top : top + reach, :, 1].astype(np.int16)
        change = band[:, 2:] - band[:, :-2]
        is_edge[1:-1] |= (change.min(axis=0) > _EDGE_CONTRAST) | (change.max(axis=0) < -_EDGE_CONTRAST)
    edges, overhang = np.flatnonzero(is_edge), min(mark.thickness, (mark.right - mark.left) / 3)
    before, after = edges[edges < mark.left + overhang], edges[edges > mark.right - overhang]
    return int(before[-1]) + 1 if len(before) else 0, int(after[0]) if len(after) else width


def _lines(marks: list[TextBox]) -> list[TextBox]:
    """Joins the marks that stand side by side."""
    rows: list[list[TextBox]] = []
    for mark in sorted(marks, key=lambda mark: mark.middle):
        if rows and mark.middle - rows[-1][0].middle < max(mark.thickness, rows[-1][0].thickness):
            rows[-1].append(mark)
        else:
            rows.append([mark])
    lines = []
    for row in rows:
        longest, last = max(row, key=lambda mark: mark.right - mark.left), max(row, key=lambda mark: mark.right)
        first = min(row, key=lambda mark: mark.left)
        pane = (first.pane[0], last.pane[1])
        if pane[0] < pane[1]:
            lines.append(TextBox(first.left, last.right, longest.middle, longest.thickness, pane))
    return lines
