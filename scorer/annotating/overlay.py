"""What is drawn over a recording: the pigs' marks, the scoreboard and the latest move."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from scorer.annotating import lettering
from scorer.annotating.storyboard import Panel, PigMark
from scorer.rules import State
from vision.common.arrays import Pixels
from vision.pictures.annotate import CREAM, NIGHT, SURE, Colour
from vision.reading import Box

_PLAYER_COLOURS: Sequence[Colour] = (  # Those of the page.
    (255, 157, 180), (127, 212, 255), (255, 203, 71), (155, 229, 139),
    (201, 166, 255), (255, 163, 107), (111, 227, 210), (243, 240, 138),
)  # fmt: skip


class Overlay:
    """Draws a panel only when it changes; every other frame costs one masked copy."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._unit = max(11, round(sum(size) / 70))
        self._drawn: tuple[Panel, Pixels, Pixels] | None = None

    def draw(self, bgr: Pixels, panel: Panel) -> None:
        if self._drawn is None or self._drawn[0] != panel:
            layer = Image.new("RGBA", self._size)
            pen = ImageDraw.Draw(layer)
            for mark in panel.marks:
                self._mark(pen, mark)
            self._scoreboard(pen, panel.state)
            if panel.caption:
                self._pill(
                    pen, self._clear_of(panel.marks), panel.caption, NIGHT, CREAM, self._size[0]
                )
            rgba = np.asarray(layer)
            self._drawn = panel, rgba[..., 2::-1].copy(), rgba[..., 3].copy()
        cv2.copyTo(self._drawn[1], self._drawn[2], bgr)

    def _clear_of(self, marks: Sequence[PigMark]) -> tuple[float, float]:
        """The lowest line on which no pig or label lies."""
        (width, height), unit = self._size, self._unit
        lines = np.arange(height - 1.3 * unit, 3 * unit, -unit).tolist() or [height / 2]
        spans = [(m.box.top * height - 2.3 * unit, m.box.bottom * height + unit) for m in marks]
        free = (y for y in lines if not any(top < y < bottom for top, bottom in spans))
        return width / 2, next(free, lines[0])

    def _mark(self, pen: ImageDraw.ImageDraw, mark: PigMark) -> None:
        unit = self._unit
        box = Box(*np.multiply(mark.box, self._size * 2) + np.array([-1, -1, 1, 1]) * unit / 5)
        pen.rounded_rectangle(box, unit / 3, outline=SURE, width=max(2, unit // 8))
        above = box.top - 0.7 * unit
        centre = box.centre[0], above if above > 3 * unit else box.bottom + 0.7 * unit
        self._pill(pen, centre, mark.label, SURE, NIGHT, self._size[0], 0.7)

    def _scoreboard(self, pen: ImageDraw.ImageDraw, state: State) -> None:
        seated = [player for player in state.seating if not state.players[player].left]
        columns = min(len(seated), max(1, self._size[0] // (7 * self._unit)))
        room = min(self._size[0] / columns, 12 * self._unit)
        for place, player in enumerate(seated):
            row, column = divmod(place, columns)
            one, colour = state.players[player], _PLAYER_COLOURS[player % len(_PLAYER_COLOURS)]
            up = player == state.current
            score = "out" if one.out else str(one.total)
            score += f" + {state.turn_points}" if up and state.throws else ""
            name = one.name if len(one.name) <= 14 else f"{one.name[:13]}…"
            centre = (
                self._size[0] / 2 + (column - (columns - 1) / 2) * room,
                (1.3 + 1.9 * row) * self._unit,
            )
            fill, ink = (colour, NIGHT) if up or player in state.winners else (NIGHT, colour)
            self._pill(pen, centre, f"{name}  {score}", fill, ink, room)

    def _pill(
        self,
        pen: ImageDraw.ImageDraw,
        centre: tuple[float, float],
        text: str,
        fill: Colour,
        ink: Colour,
        room: float,
        scale: float = 1.0,
    ) -> None:
        """Words on a rounded panel, made smaller if need be to fit `room` pixels."""
        height = self._unit * scale
        squeeze = min(1.0, (room - 1.5 * height) / lettering.length(text, round(height)))
        size = max(6, int(height * squeeze))
        half = lettering.length(text, size) / 2 + 0.6 * height
        x, y = min(max(centre[0], half), self._size[0] - half), centre[1]
        pen.rounded_rectangle(
            (x - half, y - 0.8 * height, x + half, y + 0.8 * height), height, fill
        )
        lettering.write(pen, (x, y), text, size, ink)
