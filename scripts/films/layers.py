"""Cut-outs, so that only what moves has to be rendered again."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading import Point


@dataclass(frozen=True, eq=False)
class Layer:
    """Colour already multiplied by its fourth channel, the opacity. `pivot` is in its pixels."""

    pixels: Pixels
    pivot: Point

    @classmethod
    def of(cls, colour: Pixels | Floats, opacity: Floats, pivot: Point) -> "Layer":
        opaque = np.full((*opacity.shape, 4), 255, np.uint8)
        opaque[..., :3] = colour
        cover = cv2.merge([cv2.convertScaleAbs(opacity, alpha=255)] * 4)
        return cls(np.asarray(cv2.multiply(opaque, cover, scale=1 / 255), np.uint8), pivot)

    def streaked(self, by: Floats) -> "Layer":
        """As a shutter smears it while it moves `by` so many pixels."""
        reach = int(np.abs(by).max() / 2)
        if not reach:
            return self
        kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
        x, y = np.rint(by / 2).astype(int).clip(-reach, reach).tolist()
        cv2.line(kernel, (reach - x, reach - y), (reach + x, reach + y), (1,))
        padded = cv2.copyMakeBorder(self.pixels, reach, reach, reach, reach, cv2.BORDER_CONSTANT)
        smeared = np.asarray(cv2.filter2D(padded, -1, kernel / kernel.sum()), np.uint8)
        return Layer(smeared, (self.pivot[0] + reach, self.pivot[1] + reach))

    def draw(self, picture: Pixels, at: Point, zoom: float = 1.0, turn: float = 0.0) -> None:
        """With its pivot `at` that place, turned by so many degrees."""
        move = np.asarray(cv2.getRotationMatrix2D(self.pivot, turn, zoom))
        move[:, 2] += np.subtract(at, self.pivot)
        rows, columns = self.pixels.shape[:2]
        corners = move @ [[0, columns, 0, columns], [0, 0, rows, rows], [1, 1, 1, 1]]
        left, top = np.maximum(corners.min(axis=1), 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(axis=1), picture.shape[1::-1]).astype(int).tolist()
        if right <= left or bottom <= top:
            return
        move[:, 2] -= left, top
        laid = cv2.warpAffine(self.pixels, move, (right - left, bottom - top))
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(laid, 3)), cv2.COLOR_GRAY2BGR)
        under = cv2.multiply(picture[top:bottom, left:right], clear, scale=1 / 255)
        picture[top:bottom, left:right] = cv2.add(under, cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR))

    def cover(self, x: float, y: float) -> float:
        """The opacity at this offset from the pivot."""
        column, row = round(self.pivot[0] + x), round(self.pivot[1] + y)
        rows, columns = self.pixels.shape[:2]
        inside = 0 <= column < columns and 0 <= row < rows
        return float(self.pixels[row, column, 3]) / 255 if inside else 0.0
