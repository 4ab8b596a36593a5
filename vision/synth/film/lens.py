"""What a video camera adds: the drift of a hand that holds it, flicker and noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.reading import Box
from vision.synth.film.moments import Moment
from vision.synth.film.stage import Seen

_GRAINS = 64


@dataclass(frozen=True)
class Flaws:
    drift: float = 0.0
    """About how far the camera wanders, in widths of the picture."""
    noise: float = 3.0
    """In levels of 255."""
    flicker: float = 0.01


class Lens:
    def __init__(self, size: tuple[int, int], flaws: Flaws, rng: np.random.Generator) -> None:
        self._size, self._flaws, self._rng = size, flaws, rng
        shape = size[1] + _GRAINS, size[0] + _GRAINS, 3
        self._grain = np.clip(128.5 + 32 * rng.standard_normal(shape, np.float32), 0, 255).astype(
            np.uint8
        )
        self._phases = rng.uniform(0, 7, (3, 4))
        self._hertz = np.array([0.11, 0.37, 1.3, 5.0]) * rng.uniform(0.7, 1.3, (3, 4))

    def shoot(
        self, time: float, picture: Pixels, seen: Sequence[Seen], moment: Moment
    ) -> tuple[Pixels, list[Seen]]:
        """The frame, and the pigs' boxes in it. A picture larger than the frame is cropped."""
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
        if moment.light != (1, 1, 1):
            shot = cv2.transform(shot, np.diag(moment.light))
        top, left = self._rng.integers(_GRAINS, size=2)
        grain, strength = self._grain[top : top + height, left : left + width], flaws.noise / 32
        gain = 1 + flaws.flicker * self._rng.normal()
        shot = cv2.addWeighted(shot, gain, grain, strength, -128 * strength)

        in_view = []
        for box, pose in seen:
            dx, dy = (move @ (*box.centre, 1) - box.centre).tolist()
            box = Box(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy)
            inside = box.intersection(Box(0, 0, width, height))
            if inside.area > 0.5 * box.area:
                in_view.append(Seen(inside, pose))
        return np.asarray(shot, np.uint8), in_view
