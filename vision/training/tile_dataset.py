"""Tiles for the detector to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.networks.crops import BEYOND, Square
from vision.reading import Box
from vision.synth.lettering import scribble
from vision.synth.living_room import LivingRoom
from vision.synth.sensor import degrade
from vision.synth.studio import Rng, log_uniform
from vision.synth.webcam import through_webcam, turn_hue
from vision.training.scenes import Scene, Sources, Subject

TILE = 160
_TOO_LARGE = 165
"""Pixels. Such a pig is for a smaller level of the pyramid, and its parts are no pigs."""


@dataclass(frozen=True, eq=False)
class Tile:
    pixels: Pixels
    boxes: Floats
    """Centre and size, as fractions of the tile."""
    classes: Sequence[int]

    @classmethod
    def of(cls, pixels: Pixels, boxes: Sequence[Box], classes: Sequence[int]) -> "Tile":
        rows = np.array([(*box.centre, box.width, box.height) for box in boxes], np.float32)
        return cls(pixels, rows.reshape(-1, 4) / len(pixels), classes)


class TileDataset:
    """Of one class."""

    def __init__(
        self, studio: LivingRoom, sources: Sources, photos: Sequence[Scene], real_share: float
    ) -> None:
        self._studio, self._views = studio, sources["views"]
        self._photos, self._real_share = photos, real_share if photos else 0

    def draw(self, rng: Rng) -> Tile:
        backdrops, pick = self._studio.backdrops.photos, rng.random()
        if pick < self._real_share:
            scene = self._photos[int(rng.integers(len(self._photos)))]
        elif pick > 0.93 and backdrops:
            scene = Scene(backdrops[rng.integers(len(backdrops))], real=True)
        else:
            scene = self._views.draw(rng)
        square = _real_square(rng, scene) if scene.real else _rendered_square(rng, scene)
        pixels, pigs = square.cut(scene.pixels, TILE), pigs_in(scene, square, TILE)
        pigs = [pig for pig in pigs if pig.box.side < _TOO_LARGE]
        litter(self._studio, rng, pixels, pigs)
        pixels = filmed(rng, pixels, pigs, scene.real)
        if rng.random() < 0.15:
            # Frames are padded to a multiple of 32 like this.
            right, bottom = (TILE - rng.integers(0, 32, 2)).tolist()
            pixels[bottom:], pixels[:, right:] = BEYOND, BEYOND
            pigs = _inside(pigs, Box(0, 0, right, bottom))
        boxes = [pig.box for pig in pigs]
        if rng.random() < 0.3:  # A box says nothing of left and right, so a mirror is harmless.
            pixels, boxes = pixels[:, ::-1], [box.mirrored(TILE) for box in boxes]
        return Tile.of(pixels, boxes, [0] * len(boxes))


def litter(studio: LivingRoom, rng: Rng, pixels: Pixels, pigs: Sequence[Subject]) -> None:
    """Lays things and hands beside the pigs."""
    free, side = np.ones(pixels.shape[:2], bool), len(pixels)
    for box in (pig.box for pig in pigs):
        free[int(box.top) : int(box.bottom) + 1, int(box.left) : int(box.right) + 1] = False
    if studio.backdrops.cutouts and rng.random() < 0.35:
        for _ in range(rng.integers(1, 3)):
            studio.paste(rng, pixels, rng.random(2) * side, log_uniform(rng, 14, 110), free)
    if studio.backdrops.hands and rng.random() < 0.2:
        pig_length = pigs[0].box.side if pigs else log_uniform(rng, 12, 60)
        studio.lay_hand(rng, pixels, rng.random(2) * side, pig_length, free)


def filmed(
    rng: Rng, pixels: Pixels, pigs: Sequence[Subject], real: bool, webcams: float = 0.5
) -> Pixels:
    """As some camera would give it. A share of the cameras are cheap `webcams`."""
    if rng.random() < 0.06:
        scribble(pixels, rng, rng.uniform(8, 28))
    smallest = min((pig.box.side for pig in pigs), default=40)
    if rng.random() < (0.3 if real else 0.08):
        pixels = turn_hue(pixels, rng.uniform(0, 360), rng.uniform(0.6, 1.8))
    if rng.random() < webcams:
        # A small pig here is a larger one in a frame that has been shrunk.
        return through_webcam(pixels, rng, min(1, smallest / rng.uniform(28, 60)))
    return degrade(pixels, rng, float(np.interp(smallest, (12, 40), (0.45, 1))))


def _rendered_square(rng: Rng, scene: Scene) -> Square:
    size = len(scene.pixels)
    largest = max((subject.box.side for subject in scene.subjects), default=0)
    if largest > 70 and rng.random() < 0.08:
        box = max((subject.box for subject in scene.subjects), key=lambda box: box.side)
        x, y = rng.uniform(box[:2], box[2:])
        return Square(x, y, TILE * largest / log_uniform(rng, 200, 450))
    side = max(size * rng.uniform(0.72, 1.0), min(largest * TILE / 115, size * 1.2))
    if rng.random() < 0.1:
        side = size * rng.uniform(1, 1.35)
    x, y = size / 2 + rng.uniform(-0.5, 0.5, 2) * abs(size - side)
    quarter = rng.integers(4) if scene.steep or rng.random() < 0.1 else 0
    return Square(x, y, side, quarter * np.pi / 2)


def _real_square(rng: Rng, scene: Scene) -> Square:
    rows, columns = scene.pixels.shape[:2]
    if not scene.subjects:
        side = min(rows, columns) * log_uniform(rng, 0.3, 1)
        x, y = rng.uniform((side / 2, side / 2), (columns - side / 2, rows - side / 2))
        return Square(x, y, side, rng.integers(4) * np.pi / 2)
    box = scene.subjects[rng.integers(len(scene.subjects))].box
    side = TILE * box.side / log_uniform(rng, 13, 105)
    x, y = box.centre + rng.uniform(-0.5, 0.5, 2) * (side - box.side)
    return Square(x, y, side, (rng.integers(4) if rng.random() < 0.4 else 0) * np.pi / 2)


def pigs_in(scene: Scene, square: Square, side: int) -> list[Subject]:
    """Those that can be seen in the square, once it is cut to `side` pixels."""

    def moved(box: Box) -> Box:
        # Squares are turned by whole quarters only, so two corners give a box.
        corners = square.from_picture(np.reshape(box, (2, 2))) * side
        return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())

    pigs = [replace(pig, box=moved(pig.box)) for pig in scene.subjects if pig.shown > 0.2]
    rows, columns = scene.pixels.shape[:2]
    return _inside(pigs, moved(Box(0, 0, columns, rows)).intersection(Box(0, 0, side, side)))


def _inside(pigs: Sequence[Subject], frame: Box) -> list[Subject]:
    parts = ((pig, pig.box.intersection(frame)) for pig in pigs)
    return [replace(pig, box=part) for pig, part in parts if part.area > 0.35 * pig.box.area]
