"""One family's table, rendered: one mould, one table top, one lamp, and a fixed, steep webcam."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.common.arrays import Pixels
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reading import Pose
from vision.synth import layout
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.lights import Lights
from vision.synth.mould import mould
from vision.synth.paint import Paint, skin_colour
from vision.synth.pig import ToyPig
from vision.synth.studio import UNSEEN_SEEDS, Rng, Shot
from vision.synth.tables import Tabletop, texture

_SIZE, _PIG_LENGTH, _ANGLE = (640, 480), 48, 72
_SPAN = 7
"""Of the square in which the pigs land, in pig lengths."""
_EVENING = 0.46, 0.36, 0.22
"""What a dim, warm lamp leaves of red, green and blue."""
_BLUR, _NOISE, _QUALITY = 0.9, 5, 60


@dataclass(frozen=True)
class FamilyTable:
    seed: int

    def lesson(self, number: int) -> Shot:
        """Both pigs in one pose, well apart, going round the poses as the Teach page does."""
        rng, pose = np.random.default_rng([self.seed, 1, number]), tuple(Pose)[number % len(Pose)]
        return self._shot(rng, layout.scattered(rng, *self._pigs(rng, pose, pose), _SPAN))

    def throw(self, number: int) -> Shot:
        """In poses as common as they are in play."""
        rng = np.random.default_rng([self.seed, 2, number])
        poses = (tuple(Pose)[k] for k in rng.choice(len(Pose), 2, p=layout.THROWN))
        return self._shot(rng, layout.scattered(rng, *self._pigs(rng, *poses), _SPAN))

    @cached_property
    def _room(self) -> tuple[Paint, Tabletop, Lights, Camera]:
        rng = np.random.default_rng([self.seed, 0])
        camera = Camera.over(
            (0, 0, 0),
            angle=_ANGLE,
            distance=18,
            pixels_per_length=_PIG_LENGTH,
            size=_SIZE,
            bearing=rng.uniform(0, 360),
        )
        paint = replace(Paint.random(rng), skin=(skin := skin_colour(rng)), stain=0.85 * skin)
        table = Tabletop(texture("wood", UNSEEN_SEEDS[self.seed]), 0.03)
        return paint, table, Lights.random(rng), camera

    def _pigs(self, rng: Rng, first: Pose, second: Pose) -> tuple[ToyPig, ToyPig]:
        cast, paint = mould(UNSEEN_SEEDS[self.seed]), self._room[0]
        return layout.any_pig(rng, cast, paint, first), layout.any_pig(rng, cast, paint, second)

    def _shot(self, rng: Rng, lying: Layout) -> Shot:
        _, table, lights, camera = self._room
        shot = Shot.of(lying, camera, table, lights, ())
        return replace(shot, pixels=_in_the_evening(shot.pixels, rng))


def _in_the_evening(pixels: Pixels, rng: Rng) -> Pixels:
    dim = cv2.GaussianBlur(pixels, (0, 0), _BLUR) * np.array(_EVENING)
    noisy = dim + cv2.GaussianBlur(rng.normal(0, 2 * _NOISE, dim.shape), (0, 0), 0.6)
    return Picture.from_bytes(to_jpeg(noisy.clip(0, 255).astype(np.uint8), _QUALITY)).pixels()
