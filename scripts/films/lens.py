"""What a video camera adds: drift, flicker, noise, and a focus and an exposure that hunt."""

from dataclasses import dataclass

import cv2
import numpy as np

from films.moments import Moment
from vision.common.arrays import Pixels

_GRAINS = 64


@dataclass(frozen=True)
class Flaws:
    drift: float = 0.0
    """About how far the camera wanders, in widths of the picture."""
    noise: float = 3.0
    """In levels of 255."""
    flicker: float = 0.01
    light: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """The gain of blue, green and red."""
    hunting: float = 0.0
    """From 0 to 1, how far the focus and the exposure stray every few seconds."""


EVENING = (0.22, 0.36, 0.46)


class Lens:
    def __init__(self, size: tuple[int, int], flaws: Flaws, rng: np.random.Generator) -> None:
        self._size, self._flaws, self._rng = size, flaws, rng
        shape = size[1] + _GRAINS, size[0] + _GRAINS, 3
        self._grain = np.clip(128.5 + 32 * rng.standard_normal(shape, np.float32), 0, 255).astype(
            np.uint8
        )
        self._phases = rng.uniform(0, 7, (3, 4))
        self._hertz = np.array([0.11, 0.37, 1.3, 5.0]) * rng.uniform(0.7, 1.3, (3, 4))

    def shoot(self, time: float, picture: Pixels, moment: Moment) -> Pixels:
        """A picture larger than the frame is cropped."""
        (width, height), flaws = self._size, self._flaws
        wander = np.sin(2 * np.pi * self._hertz * time + self._phases) @ [0.7, 0.4, 0.12, 0.03]
        x, y, roll = wander * flaws.drift * (1, 0.6, 60) + moment.jolt
        move = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1))
        move[:, 2] += x * width, y * width
        margin = (picture.shape[1] - width) // 2
        move[:, 2] -= move[:, :2] @ (margin, margin)
        shot: cv2.typing.MatLike = picture[margin : margin + height, margin : margin + width]
        if x or y or roll:
            shot = cv2.warpAffine(picture, move, self._size, borderMode=cv2.BORDER_REFLECT)
        focus, exposure = (
            flaws.hunting * np.sin(np.array([1.1, 1.7]) * time + self._phases[0, :2]) ** 9
        )
        if focus > 0.15:
            shot = cv2.GaussianBlur(shot, (0, 0), focus * width / 400)
        light = np.multiply(moment.light, flaws.light)
        if (light != 1).any():
            shot = cv2.transform(shot, np.diag(light))
        top, left = self._rng.integers(_GRAINS, size=2)
        grain, strength = self._grain[top : top + height, left : left + width], flaws.noise / 32
        gain = 1 + 0.25 * exposure + flaws.flicker * self._rng.normal()
        shot = cv2.addWeighted(shot, gain, grain, strength, -128 * strength)
        return np.asarray(shot, np.uint8)
