"""The characters of one line, each with its place."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from bot.inputs.ocr.finding import TextBox
from bot.inputs.ocr.models import Network
from bot.inputs.ocr.picture import Pixels

Floats = NDArray[np.float32]

INKED = 0.33  # darker than this is a stroke, not noise
_HEIGHT, _FRAME = 48, 8  # the network takes lines this high, and gives one guess for this many columns
_REACH = 1.35  # above and below a line's middle, in thicknesses
_SQUEEZE = 0.9  # Terminal fonts are wide, and the cost grows with the width.
_WIDEST = 8000


@dataclass
class Strip:
    """A line, cut out and read."""

    line: TextBox
    left: int
    ink: Floats  # for each column of the picture from `left`, how dark it is, from 0 to 1
    characters: list[tuple[str, float]]  # with the column of each, spaces included
    seconds: list[tuple[str, float]]  # for each frame, the likeliest visible character and its probability
    frame_width: float


class Recogniser:
    def __init__(self) -> None:
        self._network = Network("rec")
        listed = self._network.session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet: list[str] = ["", *listed, " "]
        self._ascii = np.array([at for at, letter in enumerate(self._alphabet) if "!" <= letter <= "~"])

    def read(self, picture: Pixels, line: TextBox, thickness: float) -> Strip:
        margin = int(2.5 * thickness)  # The detector often leaves out a lone mark at either end.
        left, right = max(line.pane[0], line.left - margin), min(line.pane[1], line.right + margin)
        reach = _REACH * thickness
        size = (right - left, max(2, round(2 * reach)))
        centre = ((left + right - 1) / 2, line.middle - 0.5)
        ink = _ink(cv2.getRectSubPix(picture, size, centre))
        width = int(np.clip(size[0] * _HEIGHT / size[1] * _SQUEEZE, _HEIGHT, _WIDEST)) // _FRAME * _FRAME
        shrinks = size[1] > _HEIGHT
        scaled = cv2.resize(ink, (width, _HEIGHT), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
        on_white = (255 * (1 - scaled.clip(0, 1))).astype(np.uint8)
        frames = self._network.run(np.repeat(on_white[:, :, None], 3, axis=2))
        frame_width = size[0] / len(frames)
        visible = frames[:, self._ascii]
        seconds = [(self._alphabet[self._ascii[row.argmax()]], float(row.max())) for row in visible]
        trim = size[1] // 8  # where the lines above and below may reach in
        columns = ink[trim : size[1] - trim // 2].max(axis=0)
        characters = [(letter, left + (frame + 0.5) * frame_width) for letter, frame in self._decoded(frames)]
        return Strip(line, left, columns, characters, seconds, frame_width)

    def _decoded(self, frames: Floats) -> list[tuple[str, float]]:
        """A run of frames with one guess is one character, and stands at the run's middle."""
        best = frames.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        ends = [*starts[1:], len(best)]
        return [(self._alphabet[best[a]], (a + b - 1) / 2) for a, b in zip(starts, ends, strict=True) if best[a]]


def _ink(cut: Pixels) -> Floats:
    """How far each pixel is from the background, so that every theme and colour comes out as black on white."""
    colours = cv2.cvtColor(cut, cv2.COLOR_RGB2YCrCb).astype(np.float32)
    away = np.abs(colours - np.median(colours.reshape(-1, 3), axis=0))
    # JPEG blurs colour far more than brightness.
    ink = away[:, :, 0] + 0.25 * away[:, :, 1:].max(axis=2)
    nearby = np.ones((1, 2 * len(cut) + 1), np.uint8)
    strongest = cv2.blur(cv2.dilate(ink.max(axis=0, keepdims=True), nearby), (len(cut), 1))
    scaled: Floats = ink / np.maximum(strongest, max(0.45 * float(ink.max()), 20))
    return scaled
