"""Renders every pose as the user's camera would see it: on their table, from their angle.

A few photos show each pose from a few sides only, and a network would learn those by heart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading import Box, Pose
from vision.synth.backdrops import Backdrops
from vision.synth.camera import Camera
from vision.synth.layout import Layout
from vision.synth.lights import Lights
from vision.synth.mesh import Body
from vision.synth.paint import linear
from vision.synth.pig import ToyPig
from vision.synth.studio import Rng, Shot, Studio, log_uniform
from vision.synth.tables import Tabletop
from vision.training.pool import Pool
from vision.training.scenes import SCALE, Quality, Scene, Source, close_up, lone_pig

MOULDS = range(60)
"""Fewer than the shipped model saw, since each takes a moment to cast."""
_WELL_LIT = 220
"""A pig's brightest channel, in good light."""
_POSES = np.array([0.18, 0.12, 0.18, 0.18, 0.17, 0.17])
_PAIRS = 0.15
_ANGLE_SPREAD = 6
_USES = 2


@dataclass(frozen=True, eq=False)
class OwnTable(Studio):
    """What one photo shows of the room. Colours are as they would be in good light."""

    top: Pixels = field(kw_only=True)
    skin: Floats = field(kw_only=True)
    exposure: float = field(kw_only=True)
    angle: float | None = field(kw_only=True)
    quality: Quality = field(kw_only=True)

    @classmethod
    def of(cls, photo: Scene) -> "OwnTable":
        boxes, top = [pig.box for pig in photo.subjects], _bare_table(photo)
        skin = np.mean([_skin(photo.pixels, box) for box in boxes], axis=0)
        exposure = float(np.clip(skin.max() / _WELL_LIT, 0.2, 1))
        return cls(
            Backdrops(),
            MOULDS,
            top=np.asarray(cv2.convertScaleAbs(top, alpha=1 / exposure), np.uint8),
            skin=linear(skin / exposure),
            exposure=exposure,
            angle=photo.angle,
            quality=Quality(median(box.side for box in boxes) / SCALE, _noise(top)),
        )

    def scene(self, rng: Rng) -> Scene:
        lying = self.close_pair(rng) if rng.random() < _PAIRS else lone_pig(self, rng, _POSES)
        scene = close_up(self, rng, lying)
        pixels = np.asarray(cv2.convertScaleAbs(scene.pixels, alpha=self.exposure), np.uint8)
        return replace(scene, pixels=pixels, quality=self.quality)

    def pair(self, rng: Rng, poses: Sequence[Pose | None] = (None, None)) -> tuple[ToyPig, ToyPig]:
        skin = self.skin * rng.uniform(0.9, 1.4)
        first, second = (pig.painted(skin) for pig in super().pair(rng, poses))
        return first, second

    def table(self, rng: Rng, pixels_per_length: float, texture_size: int = 256) -> Tabletop:
        texel = log_uniform(rng, 0.8, 1.25) / (self.quality.scale * SCALE)
        x, y = rng.uniform(0, 1000, 2) * texel
        return Tabletop(self.top, texel, rng.uniform(0, 2 * np.pi), (x, y))

    def view(
        self, rng: Rng, target: Floats, scale: float, size: tuple[int, int], steep: float
    ) -> Camera:
        if self.angle is None:
            return super().view(rng, target, scale, size, steep)
        angle = 90 - abs(90 - rng.normal(self.angle, _ANGLE_SPREAD))
        return Camera.over(
            target,
            angle=max(angle, 6),
            distance=log_uniform(rng, 6, 30),
            pixels_per_length=scale,
            size=size,
            bearing=rng.uniform(0, 360),
            roll=rng.normal(0, 4 + angle / 5),
        )

    def shoot(
        self, rng: Rng, lying: Layout, camera: Camera, table: Tabletop, clutter: Sequence[Body] = ()
    ) -> Shot:
        return Shot.of(lying, camera, table, Lights.random(rng), ())


def at_their_table(photos: Sequence[Scene]) -> Source:
    tables = [OwnTable.of(photo) for photo in photos if photo.subjects]
    return Pool(lambda rng: tables[rng.integers(len(tables))].scene(rng), _USES)


def _bare_table(scene: Scene) -> Pixels:
    """The widest strip beside, above or below all the pigs, or else a patch of its colour."""
    boxes = np.array([pig.box for pig in scene.subjects])
    left, top = np.maximum(boxes[:, :2].min(axis=0) - 8, 0).astype(int)
    right, bottom = (boxes[:, 2:].max(axis=0) + 8).astype(int)
    pixels = scene.pixels
    strips = pixels[:top], pixels[bottom:], pixels[:, :left], pixels[:, right:]
    widest = max(strips, key=lambda strip: min(strip.shape[:2]))
    if min(widest.shape[:2]) < 32:
        return np.full((32, 32, 3), np.median([*pixels[0], *pixels[-1]], axis=0), np.uint8)
    return np.ascontiguousarray(widest)


def _skin(pixels: Pixels, box: Box) -> Floats:
    """The middle of a pig's box is nearly always pig."""
    size = max(1, int(box.width * 0.35)), max(1, int(box.height * 0.35))
    middle = cv2.getRectSubPix(pixels, size, box.centre).reshape(-1, 3)
    return np.asarray(np.percentile(np.asarray(middle, np.uint8), 60, axis=0))


def _noise(table: Pixels) -> float:
    fine = table.astype(np.float32) - cv2.GaussianBlur(table.astype(np.float32), (0, 0), 2)
    return float(1.5 * np.median(np.abs(fine)))
