"""A studio that also renders pigs of the user's colour on the user's table."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading import Box
from vision.synth.backdrops import Backdrops
from vision.synth.living_room import LivingRoom
from vision.synth.paint import linear
from vision.training.scenes import Scene

_MOULDS = range(60)
"""Fewer than the shipped model saw, since each takes a moment to cast."""


def own_studio(photos: Sequence[Scene]) -> LivingRoom:
    """Rendering every pose in their colour keeps the classifier from tying colour to pose."""
    tables = [table for scene in photos if min((table := _bare_table(scene)).shape[:2]) >= 48]
    skins = [_skin(scene.pixels, pig.box) for scene in photos for pig in scene.subjects]
    return LivingRoom(
        Backdrops.load(), _MOULDS, tuple(tables), tuple(skins), coloured=0.1, dull=0.1
    )


def _bare_table(scene: Scene) -> Pixels:
    """The widest strip beside, above or below all the pigs."""
    if not scene.subjects:
        return scene.pixels
    boxes = np.array([pig.box for pig in scene.subjects])
    left, top = np.maximum(boxes[:, :2].min(axis=0) - 8, 0).astype(int)
    right, bottom = (boxes[:, 2:].max(axis=0) + 8).astype(int)
    pixels = scene.pixels
    strips = pixels[:top], pixels[bottom:], pixels[:, :left], pixels[:, right:]
    return np.ascontiguousarray(max(strips, key=lambda strip: min(strip.shape[:2])))


def _skin(pixels: Pixels, box: Box) -> Floats:
    """The middle of a pig's box is nearly always pig."""
    size = max(1, int(box.width * 0.35)), max(1, int(box.height * 0.35))
    middle = cv2.getRectSubPix(pixels, size, box.centre).reshape(-1, 3)
    return linear(np.percentile(np.asarray(middle, np.uint8), 60, axis=0))
